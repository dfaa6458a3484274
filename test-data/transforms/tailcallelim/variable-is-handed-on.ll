; passes: tailcallelim
; changes: no
; The callee reads its caller's variable after it has written its own.
define i8 @f(ptr %outer, i2 %n) {
entry:
  %own = alloca i8
  %wide = zext i2 %n to i8
  store i8 %wide, ptr %own
  %is_zero = icmp eq i2 %n, 0
  br i1 %is_zero, label %done, label %deeper
deeper:
  %less = add i2 %n, -1
  %y = call i8 @f(ptr %own, i2 %less)
  ret i8 %y
done:
  %x = load i8, ptr %outer
  ret i8 %x
}
