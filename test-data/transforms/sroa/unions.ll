; passes: sroa
; count: 0 alloca
define i32 @high_word(double %x) {
  %v = alloca double
  store double %x, ptr %v
  %high = getelementptr i8, ptr %v, i64 4
  %result = load i32, ptr %high
  ret i32 %result
}

define i32 @joined(i16 %low, i16 %high) {
  %v = alloca i32
  store i16 %low, ptr %v
  %upper = getelementptr i8, ptr %v, i64 2
  store i16 %high, ptr %upper
  %result = load i32, ptr %v
  ret i32 %result
}
