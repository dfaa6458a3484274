; passes: assert-scev
; call: @f(poison)
; The count names the step, which may be poison since the loop ends before it is used.
define void @f(i8 range(i8 1, 6) %step) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, %step
  %more = icmp slt i8 %i, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
