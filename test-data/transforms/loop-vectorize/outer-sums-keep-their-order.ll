; passes: loop-vectorize
; options: forced_interleave_count=2
; count: 3 fadd <4 x float>
; call: @f(buffer0+0, buffer1+0, 19)
; call: @f(buffer0+1028, buffer0+1024, 9)
; Each lane sums a column of its own.

define void @f(ptr %a, ptr %b, i32 noundef %size) {
entry:
  %n = sext i32 %size to i64
  %any = icmp sgt i32 %size, 0
  br i1 %any, label %outer, label %done

outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner

inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %sum = phi float [ 0.0, %outer ], [ %new, %inner ]
  %row = mul nsw i64 %k, %n
  %index = add nsw i64 %row, %j
  %from = getelementptr inbounds float, ptr %b, i64 %index
  %x = load float, ptr %from, align 4
  %new = fadd float %sum, %x
  %k.next = add nsw i64 %k, 1
  %more = icmp slt i64 %k.next, %n
  br i1 %more, label %inner, label %latch

latch:
  %to = getelementptr inbounds float, ptr %a, i64 %j
  store float %new, ptr %to, align 4
  %j.next = add nsw i64 %j, 1
  %again = icmp slt i64 %j.next, %n
  br i1 %again, label %outer, label %done

done:
  ret void
}
