; passes: indvars
; count: 1 sub i8
; The difference wraps if the two uses of %x disagree, and its extension is still below 256.
target datalayout = "e-n8:16:32:64"

define void @f(ptr %out) {
entry:
  %slot = alloca i8
  %unset = load i8, ptr %slot
  %x = and i8 %unset, 7
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = add i8 %i, %x
  %difference = sub i8 %sum, %x
  %wide = zext i8 %difference to i64
  store i64 %wide, ptr %out
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 2
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
