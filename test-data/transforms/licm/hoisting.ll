; passes: licm
; remark: hoisted 3 instructions
; count: 0 !noundef
; count: 1 !range
; The first load always runs and keeps its promises. The second may run early only without them.
define void @f(ptr noalias %out, ptr %always, ptr align 4 dereferenceable(8) %sometimes, i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %a = load i32, ptr %always, align 4, !range !0
  %scaled = mul i32 %a, %x
  %odd = trunc i64 %i to i1
  br i1 %odd, label %write, label %latch
write:
  %b = load i32, ptr %sometimes, align 4, !noundef !{}
  %narrow = trunc i64 %i to i32
  %mixed = add i32 %narrow, %b
  %sum = add i32 %scaled, %mixed
  %address = getelementptr i32, ptr %out, i64 %i
  store i32 %sum, ptr %address
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!0 = !{i32 0, i32 16}
