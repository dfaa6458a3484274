; passes: function-attrs,gvn
; count: 1 load in @f
; The two write nothing, so the second load goes. Nothing shows that they end.
define i32 @even(ptr %p, i4 %n) {
entry:
  %is_zero = icmp eq i4 %n, 0
  br i1 %is_zero, label %done, label %deeper
deeper:
  %less = add i4 %n, -1
  %y = call i32 @odd(ptr %p, i4 %less)
  ret i32 %y
done:
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @odd(ptr %p, i4 %n) {
  %y = call i32 @even(ptr %p, i4 %n)
  ret i32 %y
}

define i32 @f(ptr %p, i4 %n) {
  %before = load i32, ptr %p
  %y = call i32 @even(ptr %p, i4 %n)
  %after = load i32, ptr %p
  %both = mul i32 %before, %after
  %sum = add i32 %both, %y
  ret i32 %sum
}
