; passes: mem2reg
; changes: no
declare void @use(ptr)

define i32 @f(i32 %x) {
  %escapes = alloca i32
  %volatile = alloca i32
  %punned = alloca i32
  store i32 %x, ptr %escapes
  call void @use(ptr %escapes)
  %a = load i32, ptr %escapes
  store volatile i32 %a, ptr %volatile
  %b = load i32, ptr %volatile
  store i32 %b, ptr %punned
  %c = load i16, ptr %punned
  %result = zext i16 %c to i32
  ret i32 %result
}
