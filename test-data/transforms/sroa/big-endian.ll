; passes: sroa
; count: 0 alloca
; count: 1 lshr i32 %x, 24
target datalayout = "E"

define i8 @first_byte(i32 %x) {
  %v = alloca i32
  store i32 %x, ptr %v
  %result = load i8, ptr %v
  ret i8 %result
}
