; The destructors of a thread that calls `pthread_exit` run when its frames are gone.
@key = global i32 0
@text = constant [10 x i8] c"destroyed\00"

declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_key_create(ptr, ptr)
declare i32 @pthread_setspecific(i32, ptr)
declare i32 @pthread_attr_init(ptr)
declare i32 @pthread_attr_setstacksize(ptr, i64)
declare i32 @pthread_join(i64, ptr)
declare void @pthread_exit(ptr) noreturn
declare ptr @strcpy(ptr, ptr)
declare i32 @puts(ptr)

define void @destroy(ptr %text) {
  %buffer = alloca [600000 x i8]
  call ptr @strcpy(ptr %buffer, ptr %text)
  call i32 @puts(ptr %buffer)
  ret void
}

define ptr @work(ptr %unused) {
  %buffer = alloca [600000 x i8]
  %key = load i32, ptr @key
  call i32 @pthread_setspecific(i32 %key, ptr @text)
  call void @pthread_exit(ptr %buffer)
  unreachable
}

define i32 @main() {
  %thread = alloca i64
  %attributes = alloca [8 x i64]
  call i32 @pthread_key_create(ptr @key, ptr @destroy)
  call i32 @pthread_attr_init(ptr %attributes)
  call i32 @pthread_attr_setstacksize(ptr %attributes, i64 1048576)
  call i32 @pthread_create(ptr %thread, ptr %attributes, ptr @work, ptr null)
  %id = load i64, ptr %thread
  call i32 @pthread_join(i64 %id, ptr null)
  ret i32 0
}
