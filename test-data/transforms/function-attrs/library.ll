; passes: globalopt,function-attrs,gvn,dse
; count: 0 call in @f
; count: 1 call in @no_builtins
target datalayout = "e-i64:64-n8:16:32:64"

@word = private constant [6 x i8] c"hello\00"

declare i64 @strlen(ptr)
declare ptr @malloc(i64)
declare void @free(ptr)

define i64 @f() {
  %length = call i64 @strlen(ptr @word)
  %box = call ptr @malloc(i64 8)
  store i64 %length, ptr %box
  %again = load i64, ptr %box
  call void @free(ptr %box)
  ret i64 %again
}

define i64 @no_builtins() "no-builtins" {
  %length = call i64 @strlen(ptr @word)
  ret i64 %length
}
