; A timer's handler walks the stack, as a profiler does, while `qsort` calls two tiny functions. So it
; often starts at a `ret` or a tail call, where the frame pointer is the caller's again.
@ticks = global i32 0
@numbers = global [1000 x i32] zeroinitializer
@every_200_microseconds = constant [4 x i64] [i64 0, i64 200, i64 0, i64 200]
@never = constant [4 x i64] zeroinitializer
@text = constant [5 x i8] c"done\00"

declare i32 @backtrace(ptr, i32)
declare ptr @signal(i32, ptr)
declare i32 @setitimer(i32, ptr, ptr)
declare void @qsort(ptr, i64, i64, ptr)
declare i32 @puts(ptr)

define void @sample(i32 %signal) {
  %frames = alloca [64 x ptr]
  call i32 @backtrace(ptr %frames, i32 64)
  atomicrmw add ptr @ticks, i32 1 monotonic
  ret void
}

define i32 @compare(ptr %left, ptr %right) noinline {
  %a = load i32, ptr %left
  %b = load i32, ptr %right
  %difference = sub i32 %a, %b
  ret i32 %difference
}

define i32 @forward(ptr %left, ptr %right) noinline {
  %order = musttail call i32 @compare(ptr %left, ptr %right)
  ret i32 %order
}

define i32 @main() {
entry:
  ; The first walk loads a library, which a handler must not do.
  call void @sample(i32 0)
  ; SIGALRM
  call ptr @signal(i32 14, ptr @sample)
  call i32 @setitimer(i32 0, ptr @every_200_microseconds, ptr null)
  br label %sort
sort:
  call void @qsort(ptr @numbers, i64 1000, i64 4, ptr @forward)
  %count = load atomic i32, ptr @ticks monotonic, align 4
  %more = icmp ult i32 %count, 1000
  br i1 %more, label %sort, label %report
report:
  call i32 @setitimer(i32 0, ptr @never, ptr null)
  call i32 @puts(ptr @text)
  ret i32 0
}
