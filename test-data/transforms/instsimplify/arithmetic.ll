; passes: instsimplify
; count: 1 add nsw i8 %x, -3
; count: 1 add i8 %x, -128
; count: 1 shl nuw i8 %x, 7
; count: 0 sdiv in @never_negative
; count: 1 sdiv in @maybe_negative
; count: 0 zext in @promoted
define i8 @subtraction(i8 %x) {
  %result = sub nuw nsw i8 %x, 3
  ret i8 %result
}

define i8 @least(i8 %x) {
  %result = sub nsw i8 %x, -128
  ret i8 %result
}

define i8 @product(i8 %x) {
  %result = mul nuw nsw i8 -128, %x
  ret i8 %result
}

define i8 @sums(i8 %x, i8 %y) {
  %a = add nsw i8 %x, 100
  %b = add nsw i8 100, %a
  %c = add i8 %b, %y
  %result = sub i8 %c, %y
  ret i8 %result
}

define i64 @never_negative(i8 %x) {
  %wide = zext i8 %x to i32
  %masked = and i32 %wide, 511
  %quarter = sdiv i32 %masked, 4
  %result = sext i32 %quarter to i64
  ret i64 %result
}

define i8 @maybe_negative(i8 %x) {
  %result = sdiv i8 %x, 4
  ret i8 %result
}

define i8 @promoted(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %sum = add nsw i32 %a, %b
  %result = trunc i32 %sum to i8
  ret i8 %result
}

define i32 @floats() {
  %third = fdiv float 1.0, 3.0
  %wide = fpext float %third to double
  %scaled = fmul double %wide, 3.0e9
  %result = fptosi double %scaled to i32
  ret i32 %result
}
