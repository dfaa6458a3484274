; passes: assert-scev
; remark: checked
; The sum overflows, and is then poison, of which nothing is claimed.
define void @f(i8 %k) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = add nsw i8 %i, %k
  %wide = sext i8 %sum to i16
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 9
  br i1 %more, label %loop, label %done
done:
  ret void
}
