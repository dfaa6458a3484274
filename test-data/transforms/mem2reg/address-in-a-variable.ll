; passes: mem2reg
; count: 0 alloca
define i32 @f(i32 %x) {
  %value = alloca i32
  %reference = alloca ptr
  store ptr %value, ptr %reference
  %address = load ptr, ptr %reference
  store i32 %x, ptr %address
  %result = load i32, ptr %value
  ret i32 %result
}
