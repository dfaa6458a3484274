; passes: loop-unroll
; changes: no
; call: @f(-6)
; The counter moves away from its bound, but the loop ends when the bound wraps.
define i8 @f(i8 %start) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %bound = phi i8 [ %start, %entry ], [ %lower, %loop ]
  %lower = add i8 %bound, -1
  %next = add nsw i8 %i, 1
  %more = icmp sgt i8 %next, %lower
  br i1 %more, label %loop, label %done
done:
  ret i8 %i
}
