; A large expression is written with its shared parts named.
define i64 @f(i64 %x0) {
  %third0 = udiv i64 %x0, 3
  %x1 = add i64 %third0, %x0
  %third1 = udiv i64 %x1, 3
  %x2 = add i64 %third1, %x1
  %third2 = udiv i64 %x2, 3
  %x3 = add i64 %third2, %x2
  %third3 = udiv i64 %x3, 3
  %x4 = add i64 %third3, %x3
  %third4 = udiv i64 %x4, 3
  %x5 = add i64 %third4, %x4
  %third5 = udiv i64 %x5, 3
  %x6 = add i64 %third5, %x5
  ret i64 %x6
}
