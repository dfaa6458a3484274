; The shift amount must not wrap at a count that only a closed form can reach.
define i64 @f(i64 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %rest = phi i64 [ %x, %entry ], [ %shifted, %loop ]
  %shifted = lshr i64 %rest, 16
  %next = add i64 %i, 1
  %more = icmp ne i64 %i, 1152921504606846976
  br i1 %more, label %loop, label %done
done:
  ret i64 %rest
}
