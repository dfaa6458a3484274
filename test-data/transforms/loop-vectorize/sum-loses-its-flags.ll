; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=2
; count: 0 add nsw <4 x i32>
; changes: yes
; A lane's own sum may overflow where the whole does not.

define i32 @f(ptr %a, i32 %first, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %first, %entry ], [ %new, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at, align 1
  %new = add nsw i32 %sum, %x
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %new
}
