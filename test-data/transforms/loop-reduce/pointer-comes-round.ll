; passes: loop-reduce
; not-run: @f The interpreter has no memory at fixed addresses.
; count: 0 icmp ne ptr
; The four addresses need not lie in one object, so the pointer may take each many times.
target datalayout = "e-p:16:16-n8:16"

define void @f(i16 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i16 [ 0, %entry ], [ %next, %loop ]
  %p = phi ptr [ inttoptr (i16 2 to ptr), %entry ], [ %p.next, %loop ]
  %old = load i8, ptr %p
  %new = add i8 %old, 1
  store i8 %new, ptr %p
  %p.next = getelementptr i8, ptr %p, i16 16384
  %next = add i16 %i, 1
  %again = icmp ne i16 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
