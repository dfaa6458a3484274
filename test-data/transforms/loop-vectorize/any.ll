; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; count: 0 select <4 x i64>
; changes: yes
; Only whether a lane was assigned is kept.

define i64 @f(ptr %a, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %found = phi i64 [ 0, %entry ], [ %new, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at, align 1
  %match = icmp eq i32 %x, 3
  %new = select i1 %match, i64 77, i64 %found
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i64 %new
}
