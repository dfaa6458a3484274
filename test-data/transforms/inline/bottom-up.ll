; passes: inline,gvn,globaldce
; count: 0 call
; remark: inlined, since
; The innermost callee comes along with the one that calls it, and both then go.
define internal i32 @square(i32 %x) {
  %y = mul i32 %x, %x
  ret i32 %y
}

define internal i32 @distance(i32 %x, i32 %y) {
  %a = call i32 @square(i32 %x)
  %b = call i32 @square(i32 %y)
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @f(i32 %x) {
  %d = call i32 @distance(i32 %x, i32 3)
  ret i32 %d
}
