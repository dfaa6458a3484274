; A thread that allows asynchronous cancellation has returned, and is cancelled while its data is destroyed.
@key = global i32 0
@destroying = global [4 x i64] zeroinitializer
@cancelled = global [4 x i64] zeroinitializer
@text = constant [7 x i8] c"joined\00"

declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_key_create(ptr, ptr)
declare i32 @pthread_setspecific(i32, ptr)
declare i32 @pthread_setcanceltype(i32, ptr)
declare i32 @pthread_cancel(i64)
declare i32 @pthread_join(i64, ptr)
declare i32 @sem_init(ptr, i32, i32)
declare i32 @sem_post(ptr)
declare i32 @sem_wait(ptr)
declare i32 @puts(ptr)

define void @destroy(ptr %unused) {
  call i32 @sem_post(ptr @destroying)
  call i32 @sem_wait(ptr @cancelled)
  ret void
}

define ptr @work(ptr %unused) {
  %key = load i32, ptr @key
  call i32 @pthread_setspecific(i32 %key, ptr @text)
  call i32 @pthread_setcanceltype(i32 1, ptr null)
  ret ptr null
}

define i32 @main() {
  %thread = alloca i64
  call i32 @sem_init(ptr @destroying, i32 0, i32 0)
  call i32 @sem_init(ptr @cancelled, i32 0, i32 0)
  call i32 @pthread_key_create(ptr @key, ptr @destroy)
  call i32 @pthread_create(ptr %thread, ptr null, ptr @work, ptr null)
  %id = load i64, ptr %thread
  call i32 @sem_wait(ptr @destroying)
  call i32 @pthread_cancel(i64 %id)
  call i32 @sem_post(ptr @cancelled)
  call i32 @pthread_join(i64 %id, ptr null)
  call i32 @puts(ptr @text)
  ret i32 0
}
