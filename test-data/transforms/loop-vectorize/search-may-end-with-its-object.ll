; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; changes: no
; remark: may lie outside
; Only 29 of the 30 are known to be there.

define i64 @f(ptr dereferenceable(116) %a, i32 %wanted) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at, align 1
  %hit = icmp eq i32 %x, %wanted
  br i1 %hit, label %found, label %latch

latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, 30
  br i1 %more, label %loop, label %done

done:
  ret i64 -1

found:
  ret i64 %i
}
