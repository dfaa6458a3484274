; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; changes: yes
; call: @f(buffer0+0, 200)
; Of equal minima in several lanes, the first wins.

define i64 @f(ptr %a, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %least = phi i32 [ 9, %entry ], [ %least.new, %loop ]
  %at = phi i64 [ -1, %entry ], [ %at.new, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at, align 1
  %less = icmp slt i32 %x, %least
  %least.new = select i1 %less, i32 %x, i32 %least
  %at.new = select i1 %less, i64 %i, i64 %at
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i64 %at.new
}
