; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; remark: after 1 check
; call: @f(buffer0+0, buffer1+0, 1, 12)
; A stride that the caller gives is tested for being one.

define void @f(ptr noalias %a, ptr noalias %b, i64 %stride, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = mul nsw i64 %i, %stride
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
