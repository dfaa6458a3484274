; A table of 32-bit distances leads to a function and to a variable of some megabytes.
@format = constant [7 x i8] c"%d %d\0A\00"
@large = global { i32, [4000000 x i8] } { i32 7, [4000000 x i8] zeroinitializer }
@table = constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @five to i64), i64 ptrtoint (ptr @table to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr @large to i64), i64 ptrtoint (ptr @table to i64)) to i32)]
declare i32 @printf(ptr, ...)

define i32 @five() { ret i32 5 }

define i32 @main() {
  %function = call ptr @llvm.load.relative.i32(ptr @table, i32 0)
  %variable = call ptr @llvm.load.relative.i32(ptr @table, i32 4)
  %first = call i32 %function()
  %second = load i32, ptr %variable
  call i32 (ptr, ...) @printf(ptr @format, i32 %first, i32 %second)
  ret i32 0
}
