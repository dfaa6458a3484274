; passes: dse
; count: 1 store in @overwritten
; count: 2 store in @may_unwind
; count: 2 store in @may_be_read
; count: 2 store in @partly
; count: 0 alloca in @never_read
declare void @throws() memory(none)

define void @overwritten(ptr %p) {
  store i16 1, ptr %p
  store i32 2, ptr %p
  ret void
}

define void @may_unwind(ptr %p) {
  store i32 1, ptr %p
  call void @throws()
  store i32 2, ptr %p
  ret void
}

define i32 @may_be_read(ptr %p, ptr %q) {
  store i32 1, ptr %p
  %x = load i32, ptr %q
  store i32 2, ptr %p
  ret i32 %x
}

define void @partly(ptr %p) {
  store i32 1, ptr %p
  store i16 2, ptr %p
  ret void
}

define void @never_read(i2 %i) {
  %array = alloca [4 x i8]
  %index = zext i2 %i to i64
  %at = getelementptr i8, ptr %array, i64 %index
  store i8 1, ptr %at
  ret void
}
