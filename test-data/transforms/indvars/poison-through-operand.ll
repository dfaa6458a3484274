; passes: indvars
; count: 0 nsw
; The reused product has no flag itself, but its operand has.
define i8 @f(ptr %p, i8 noundef %a, i8 noundef %n) {
entry:
  %bumped = add nsw i8 %a, 100
  %product = mul i8 %bumped, %n
  store i8 %product, ptr %p
  %step = add i8 %a, 100
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %sum.next, %loop ]
  %sum.next = add i8 %sum, %step
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %sum.next
}
