; passes: ipsccp
; count: 1 %differs in @mix
; count: 0 %same in @mix
define internal i32 @mix(i32 %same, i32 %differs) {
  %y = sub i32 %same, %differs
  ret i32 %y
}

define i32 @f() {
  %a = call i32 @mix(i32 5, i32 1)
  %b = call i32 @mix(i32 5, i32 2)
  %y = mul i32 %a, %b
  ret i32 %y
}
