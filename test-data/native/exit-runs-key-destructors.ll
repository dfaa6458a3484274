; `pthread_exit` on the main thread runs the destructors of its keys, but not that of a deleted one.
@kept = constant [5 x i8] c"kept\00"
@deleted = constant [8 x i8] c"deleted\00"

declare i32 @pthread_key_create(ptr, ptr)
declare i32 @pthread_key_delete(i32)
declare i32 @pthread_setspecific(i32, ptr)
declare void @pthread_exit(ptr) noreturn
declare i32 @puts(ptr)

define void @destroy(ptr %text) {
  call i32 @puts(ptr %text)
  ret void
}

define i32 @new_key(ptr %text) {
  %place = alloca i32
  call i32 @pthread_key_create(ptr %place, ptr @destroy)
  %key = load i32, ptr %place
  call i32 @pthread_setspecific(i32 %key, ptr %text)
  ret i32 %key
}

define i32 @main() {
  call i32 @new_key(ptr @kept)
  %key = call i32 @new_key(ptr @deleted)
  call i32 @pthread_key_delete(i32 %key)
  call void @pthread_exit(ptr null)
  unreachable
}
