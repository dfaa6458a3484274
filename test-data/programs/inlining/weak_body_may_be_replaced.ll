; A `weak` or `linkonce` body is only a default. So neither body may be inlined or have its
; effects inferred, even through an alias that is itself weak.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format.0 = private constant [10 x i8] c"%d %d %d\0A\00"
@input.0 = global i32 21
@input.1 = global i32 5

declare i32 @printf(ptr, ...)

@count = global i32 0
@by_alias = weak alias i32 (i32), ptr @fallback

define weak i32 @scale(i32 %v) {
entry:
  ret i32 %v
}

define linkonce void @hook() {
entry:
  ret void
}

define internal i32 @fallback(i32 %v) {
entry:
  ret i32 0
}

define i32 @main() {
entry:
  store i32 1, ptr @count
  call void @hook()
  %seen = load i32, ptr @count
  %in.1 = load volatile i32, ptr @input.0
  %a = call i32 @scale(i32 %in.1)
  %in.2 = load volatile i32, ptr @input.1
  %b = call i32 @by_alias(i32 %in.2)
  %printed.1 = call i32 (ptr, ...) @printf(ptr @format.0, i32 %seen, i32 %a, i32 %b)
  ret i32 0
}
