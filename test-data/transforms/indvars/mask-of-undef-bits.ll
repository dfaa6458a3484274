; passes: indvars
; changes: no
; The difference is the counter only if both uses of %x agree, so its mask has to stay.
define void @f(ptr %out) {
entry:
  %slot = alloca i32
  %x = load i32, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = add i32 %i, %x
  %difference = sub i32 %sum, %x
  %low = and i32 %difference, 255
  store i32 %low, ptr %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 20
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
