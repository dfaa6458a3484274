; passes: irce
; remark: split off a main loop without 2 range checks
; call: @f(0, poison, 9)
; The second bound may be poison when the first check fails at once, and nothing branches on it then.
define i8 @f(i8 %first, i8 %second, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %one = icmp ult i8 %i, %first
  br i1 %one, label %check, label %exit
check:
  %two = icmp ult i8 %i, %second
  br i1 %two, label %latch, label %exit
latch:
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i8 [ %i, %loop ], [ -2, %check ], [ -1, %latch ]
  ret i8 %result
}
