; passes: sroa,instsimplify
; With no data layout the triple gives the byte order, so the first byte is the highest.
target triple = "powerpc64-unknown-linux-gnu"

define i8 @first_byte() {
  %word = alloca i32
  store i32 u0x01020304, ptr %word
  %byte = load i8, ptr %word
  ret i8 %byte
}
