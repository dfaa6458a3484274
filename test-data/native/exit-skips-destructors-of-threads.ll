; `exit` ends the other threads without destroying their data.
@key = global i32 0
@started = global [4 x i64] zeroinitializer
@text = constant [8 x i8] c"exiting\00"

declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_key_create(ptr, ptr)
declare i32 @pthread_setspecific(i32, ptr)
declare i32 @__cxa_thread_atexit_impl(ptr, ptr, ptr)
declare i32 @sem_init(ptr, i32, i32)
declare i32 @sem_post(ptr)
declare i32 @sem_wait(ptr)
declare i32 @pause()
declare i32 @puts(ptr)
declare void @exit(i32) noreturn

define void @crash(ptr %unused) {
  store volatile i8 0, ptr inttoptr (i64 8 to ptr)
  ret void
}

define ptr @work(ptr %unused) {
  %key = load i32, ptr @key
  call i32 @pthread_setspecific(i32 %key, ptr @text)
  call i32 @__cxa_thread_atexit_impl(ptr @crash, ptr null, ptr @key)
  call i32 @sem_post(ptr @started)
  br label %wait
wait:
  call i32 @pause()
  br label %wait
}

define i32 @main() {
  %thread = alloca i64
  call i32 @sem_init(ptr @started, i32 0, i32 0)
  call i32 @pthread_key_create(ptr @key, ptr @crash)
  call i32 @pthread_create(ptr %thread, ptr null, ptr @work, ptr null)
  call i32 @sem_wait(ptr @started)
  call i32 @puts(ptr @text)
  call void @exit(i32 0)
  unreachable
}
