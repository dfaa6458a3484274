; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; remark: of 2 lanes
; a[i + 2] needs a[i] from two iterations before.

define void @f(ptr %a, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at, align 1
  %j = add nsw i64 %i, 2
  %to = getelementptr inbounds i32, ptr %a, i64 %j
  store i32 %x, ptr %to, align 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
