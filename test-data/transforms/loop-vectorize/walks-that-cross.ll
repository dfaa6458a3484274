; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; remark: after 1 check at run time
; call: @f(buffer0+308, buffer0+256)
; One check covers both loads, although one is before the store and one after it. The second walks
; towards the store, so the check must grow with the count on that side.

define i32 @f(ptr %a, ptr %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %ahead = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %ahead
  %marked = add i32 %x, 100
  %to = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 %marked, ptr %to
  %minus = sub nsw i64 0, %i
  %behind = getelementptr inbounds i32, ptr %a, i64 %minus
  %y = load i32, ptr %behind
  %sum.next = add i32 %sum, %y
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 32
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum.next
}
