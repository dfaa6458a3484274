; A thread's destructors run in the rounding mode that its function has left.
@key = global i32 0
@kept = constant [5 x i8] c"kept\00"
@lost = constant [5 x i8] c"lost\00"

declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_key_create(ptr, ptr)
declare i32 @pthread_setspecific(i32, ptr)
declare i32 @pthread_join(i64, ptr)
declare i32 @fesetround(i32)
declare i32 @fegetround()
declare i32 @puts(ptr)

define void @destroy(ptr %unused) {
  %mode = call i32 @fegetround()
  %is_default = icmp eq i32 %mode, 0
  %text = select i1 %is_default, ptr @lost, ptr @kept
  call i32 @puts(ptr %text)
  ret void
}

define ptr @work(ptr %unused) {
  %key = load i32, ptr @key
  call i32 @pthread_setspecific(i32 %key, ptr @key)
  ; `FE_UPWARD` on x86-64, and on aarch64. Each refuses the other's.
  call i32 @fesetround(i32 u0x800)
  call i32 @fesetround(i32 u0x400000)
  ret ptr null
}

define i32 @main() {
  %thread = alloca i64
  call i32 @pthread_key_create(ptr @key, ptr @destroy)
  call i32 @pthread_create(ptr %thread, ptr null, ptr @work, ptr null)
  %id = load i64, ptr %thread
  call i32 @pthread_join(i64 %id, ptr null)
  ret i32 0
}
