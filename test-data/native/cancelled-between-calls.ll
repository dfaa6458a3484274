; The thread is cancelled in its loop, before the `invoke`. So the pad must not run.
@spinning = global i8 0
@goes_on = global i1 true
@wrong = constant [13 x i8] c"the pad runs\00"
@joined = constant [7 x i8] c"joined\00"

declare i32 @__gcc_personality_v0(...)
declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_setcanceltype(i32, ptr)
declare i32 @pthread_cancel(i64)
declare i32 @pthread_join(i64, ptr)
declare i32 @puts(ptr)

define ptr @spin(ptr %unused) personality ptr @__gcc_personality_v0 {
entry:
  ; PTHREAD_CANCEL_ASYNCHRONOUS
  call i32 @pthread_setcanceltype(i32 1, ptr null)
  br label %loop
loop:
  store atomic volatile i8 1, ptr @spinning monotonic, align 1
  %again = load volatile i1, ptr @goes_on
  br i1 %again, label %loop, label %call
call:
  invoke i32 @pthread_setcanceltype(i32 0, ptr null) to label %done unwind label %pad
done:
  ret ptr null
pad:
  %exception = landingpad { ptr, i32 } cleanup
  call i32 @puts(ptr @wrong)
  resume { ptr, i32 } %exception
}

define i32 @main() {
entry:
  %place = alloca i64
  call i32 @pthread_create(ptr %place, ptr null, ptr @spin, ptr null)
  br label %wait
wait:
  %seen = load atomic i8, ptr @spinning monotonic, align 1
  %is_early = icmp eq i8 %seen, 0
  br i1 %is_early, label %wait, label %cancel
cancel:
  %thread = load i64, ptr %place
  call i32 @pthread_cancel(i64 %thread)
  call i32 @pthread_join(i64 %thread, ptr null)
  call i32 @puts(ptr @joined)
  ret i32 0
}
