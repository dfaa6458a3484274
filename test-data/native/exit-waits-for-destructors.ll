; After `pthread_exit` on the main thread, the program exits only when the destructors of its last thread have run.
@key = global i32 0
@variable_text = constant [9 x i8] c"variable\00"
@key_text = constant [4 x i8] c"key\00"
@exit_text = constant [5 x i8] c"exit\00"

declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_key_create(ptr, ptr)
declare i32 @pthread_setspecific(i32, ptr)
declare void @pthread_exit(ptr) noreturn
declare i32 @__cxa_thread_atexit_impl(ptr, ptr, ptr)
declare i32 @atexit(ptr)
declare i32 @usleep(i32)
declare i32 @puts(ptr)

define void @destroy(ptr %text) {
  call i32 @usleep(i32 30000)
  call i32 @puts(ptr %text)
  ret void
}

define void @leave() {
  call i32 @puts(ptr @exit_text)
  ret void
}

define ptr @work(ptr %unused) {
  %key = load i32, ptr @key
  call i32 @pthread_setspecific(i32 %key, ptr @key_text)
  call i32 @__cxa_thread_atexit_impl(ptr @destroy, ptr @variable_text, ptr @key)
  ret ptr null
}

define i32 @main() {
  %thread = alloca i64
  call i32 @atexit(ptr @leave)
  call i32 @pthread_key_create(ptr @key, ptr @destroy)
  call i32 @pthread_create(ptr %thread, ptr null, ptr @work, ptr null)
  call void @pthread_exit(ptr null)
  unreachable
}
