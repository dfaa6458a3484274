; A table of distances, as clang makes of a switch over strings; an alias, a weak symbol that is
; missing, and the `va_arg` instruction.

@zero = private constant [5 x i8] c"zero\00"
@one = private constant [4 x i8] c"one\00"
@table = private constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr @zero to i64), i64 ptrtoint (ptr @table to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr @one to i64), i64 ptrtoint (ptr @table to i64)) to i32)
]
@format = private constant [13 x i8] c"%s %s %d %g\0A\00"
@ero = alias i8, getelementptr (i8, ptr @zero, i64 1)
@also_last = alias double (i32, ...), ptr @last

declare i32 @printf(ptr, ...)
declare extern_weak void @absent()

; Takes `n` pairs of an integer and a float, and adds up the last.
define double @last(i32 %n, ...) {
entry:
  %list = alloca [24 x i8], align 8
  call void @llvm.va_start.p0(ptr %list)
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %i.next, %loop ]
  %whole = va_arg ptr %list, i32
  %fraction = va_arg ptr %list, double
  %i.next = add i32 %i, 1
  %done = icmp eq i32 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  %converted = sitofp i32 %whole to double
  %sum = fadd double %converted, %fraction
  ret double %sum
}

define i32 @main() {
  %name = call ptr @llvm.load.relative.i64(ptr @table, i64 4)
  %is_missing = icmp eq ptr @absent, null
  %missing = zext i1 %is_missing to i32
  %sum = call double (i32, ...) @also_last(i32 6, i32 1, double 0.0, i32 2, double 0.0, i32 3, double 0.0, i32 4, double 0.0, i32 5, double 0.0, i32 6, double 0.25)
  call i32 (ptr, ...) @printf(ptr @format, ptr %name, ptr @ero, i32 %missing, double %sum)
  ret i32 0
}
