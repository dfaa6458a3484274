; What `pthread_cleanup_push` is in C without exceptions, twice, and then `pthread_exit` on the main thread.
@inner = constant [6 x i8] c"inner\00"
@outer = constant [6 x i8] c"outer\00"
@popped = constant [7 x i8] c"popped\00"

declare i32 @__sigsetjmp(ptr, i32) returns_twice
declare void @__pthread_register_cancel(ptr)
declare void @__pthread_unregister_cancel(ptr)
declare void @__pthread_unwind_next(ptr) noreturn
declare void @pthread_exit(ptr) noreturn
declare i32 @puts(ptr)

define void @guarded(ptr %text, ptr %work) noinline {
entry:
  %buffer = alloca [32 x i64], align 16
  %again = call i32 @__sigsetjmp(ptr %buffer, i32 0) returns_twice
  %is_first = icmp eq i32 %again, 0
  br i1 %is_first, label %run, label %handle
run:
  call void @__pthread_register_cancel(ptr %buffer)
  call void %work()
  call void @__pthread_unregister_cancel(ptr %buffer)
  ret void
handle:
  call i32 @puts(ptr %text)
  call void @__pthread_unwind_next(ptr %buffer)
  unreachable
}

define void @nothing() {
  ret void
}

define void @leave() {
  call void @pthread_exit(ptr null)
  unreachable
}

define void @middle() {
  call void @guarded(ptr @popped, ptr @nothing)
  call void @guarded(ptr @inner, ptr @leave)
  ret void
}

define i32 @main() {
  call void @guarded(ptr @outer, ptr @middle)
  ret i32 1
}
