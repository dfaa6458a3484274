; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; changes: yes
; Each lane takes its neighbour's value.

define i32 @f(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %before = phi i32 [ 0, %entry ], [ %x, %loop ]
  %x.at = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %x.at, align 1
  %delta = sub i32 %x, %before
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %delta, ptr %to, align 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %before
}
