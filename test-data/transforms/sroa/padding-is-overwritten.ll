; passes: sroa
; count: 0 alloca
; call: @low_byte(poison, 7)
; Storing a struct makes its padding undef, so the poison that lay there is gone.
target datalayout = "e-n8:16:32:64"

define i32 @low_byte(i32 %old, i8 %tag) {
  %pair = alloca { i8, i32 }
  store i32 %old, ptr %pair
  %value = insertvalue { i8, i32 } zeroinitializer, i8 %tag, 0
  store { i8, i32 } %value, ptr %pair
  %word = load i32, ptr %pair
  %low = and i32 %word, 255
  ret i32 %low
}
