; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; count: 1 shufflevector
; call: @f(buffer0+1020, buffer0+1024, 19)
; call: @f(buffer0+1024, buffer0+1024, 19)
; call: @f(buffer0+1025, buffer0+1024, 19)
; call: @f(buffer0+1028, buffer0+1024, 19)
; call: @f(buffer0+1036, buffer0+1024, 19)
; call: @f(buffer0+1039, buffer0+1024, 19)
; call: @f(buffer0+1040, buffer0+1024, 19)
; The streams move towards each other, so their whole ranges must be apart.

define void @f(ptr %a, ptr %b, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = sub nsw i64 %n, %i
  %x.at = getelementptr inbounds i32, ptr %b, i64 %j
  %x = load i32, ptr %x.at, align 1
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %to, align 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
