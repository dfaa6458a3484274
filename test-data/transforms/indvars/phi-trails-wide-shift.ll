; passes: indvars
; count: 0 %bits in @leading
; call: @trailing_shift(200)
; call: @trailing_power(200)
; A shift is zero after as many steps as it has bits, but a phi that trails it needs one more.

define i128 @trailing_shift(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %bits = phi i128 [ -1, %entry ], [ %half, %loop ]
  %earlier = phi i128 [ 0, %entry ], [ %bits, %loop ]
  %half = lshr i128 %bits, 1
  %next = add i64 %i, 1
  %again = icmp ne i64 %i, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i128 %earlier
}

define i128 @trailing_power(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %bit = phi i128 [ 1, %entry ], [ %twice, %loop ]
  %earlier = phi i128 [ 0, %entry ], [ %bit, %loop ]
  %twice = shl i128 %bit, 1
  %next = add i64 %i, 1
  %again = icmp ne i64 %i, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i128 %earlier
}

define i128 @leading(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %bits = phi i128 [ -1, %entry ], [ %half, %loop ]
  %half = lshr i128 %bits, 1
  %next = add i64 %i, 1
  %again = icmp ne i64 %i, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i128 %half
}
