; passes: default
; Under "no-builtins", `strlen` may be anything, wherever the call ends up.
@text = constant [4 x i8] c"abc\00"
declare i64 @strlen(ptr)

define i64 @own(ptr %p) "no-builtins" {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}

define i64 @standard(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  ret i64 %n
}

define i64 @standard_caller() {
  %n = call i64 @own(ptr @text)
  ret i64 %n
}

; What one callee knows of the name must not reach the other's call.
define i64 @own_caller(ptr %p) "no-builtins" {
  %n = call i64 @own(ptr @text)
  %m = call i64 @standard(ptr %p)
  %sum = add i64 %n, %m
  ret i64 %sum
}
