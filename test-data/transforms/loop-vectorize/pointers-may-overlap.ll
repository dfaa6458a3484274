; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; remark: after 1 check
; call: @f(buffer0+1020, buffer0+1024, 19)
; call: @f(buffer0+1024, buffer0+1024, 19)
; call: @f(buffer0+1025, buffer0+1024, 19)
; call: @f(buffer0+1028, buffer0+1024, 19)
; call: @f(buffer0+1036, buffer0+1024, 19)
; call: @f(buffer0+1039, buffer0+1024, 19)
; call: @f(buffer0+1040, buffer0+1024, 19)
; One comparison keeps the store from landing on a load of the same vector.

define void @f(ptr %a, ptr %b, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %x.at, align 1
  %y = add i32 %x, 1
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %y, ptr %to, align 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
