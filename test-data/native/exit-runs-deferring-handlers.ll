; What `pthread_cleanup_push_defer_np` is in C without exceptions: one handler is popped, and `pthread_exit` runs the other.
@popped = constant [7 x i8] c"popped\00"
@pushed = constant [7 x i8] c"pushed\00"

declare i32 @__sigsetjmp(ptr, i32) returns_twice
declare void @__pthread_register_cancel_defer(ptr)
declare void @__pthread_unregister_cancel_restore(ptr)
declare void @__pthread_unwind_next(ptr) noreturn
declare void @pthread_exit(ptr) noreturn
declare i32 @puts(ptr)

define void @guarded(ptr %text, i1 %exits) noinline {
entry:
  %buffer = alloca [32 x i64], align 16
  %again = call i32 @__sigsetjmp(ptr %buffer, i32 0) returns_twice
  %is_first = icmp eq i32 %again, 0
  br i1 %is_first, label %push, label %handle
push:
  call void @__pthread_register_cancel_defer(ptr %buffer)
  br i1 %exits, label %exit, label %pop
pop:
  call void @__pthread_unregister_cancel_restore(ptr %buffer)
  ret void
exit:
  call void @pthread_exit(ptr null)
  unreachable
handle:
  call i32 @puts(ptr %text)
  call void @__pthread_unwind_next(ptr %buffer)
  unreachable
}

define i32 @main() {
  call void @guarded(ptr @popped, i1 false)
  call void @guarded(ptr @pushed, i1 true)
  ret i32 1
}
