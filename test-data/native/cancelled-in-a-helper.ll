; Threads are cancelled while they do what the JIT needs helpers for. It counts the pads that run and
; find the right value.
@spinning = global i8 0
@length = global i64 256
@long_double = global x86_fp80 0xK3FFF8000000000000000
@wide = global i128 -12345
@expected = global i64 1000
@right = global i32 0
@callee = global ptr @spin
@format = constant [4 x i8] c"%d\0A\00"

declare i32 @__gcc_personality_v0(...)
declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_setcanceltype(i32, ptr)
declare i32 @pthread_cancel(i64)
declare i32 @pthread_join(i64, ptr)
declare i32 @usleep(i32)
declare i32 @printf(ptr, ...)

define void @spin() noinline {
entry:
  br label %loop
loop:
  store atomic volatile i8 1, ptr @spinning monotonic, align 1
  %stack = call ptr @llvm.stacksave.p0()
  %bytes = load volatile i64, ptr @length
  %array = alloca i8, i64 %bytes
  store volatile i8 0, ptr %array
  call void @llvm.stackrestore.p0(ptr %stack)
  %float = load volatile x86_fp80, ptr @long_double
  %square = fmul x86_fp80 %float, %float
  store volatile x86_fp80 %square, ptr @long_double
  %dividend = load volatile i128, ptr @wide
  %divisor = load volatile i128, ptr @wide
  %quotient = sdiv i128 %dividend, %divisor
  store volatile i128 %quotient, ptr @wide
  br label %loop
}

define ptr @work(ptr %unused) personality ptr @__gcc_personality_v0 {
entry:
  %kept = load volatile i64, ptr @expected
  ; PTHREAD_CANCEL_ASYNCHRONOUS
  call i32 @pthread_setcanceltype(i32 1, ptr null)
  %function = load volatile ptr, ptr @callee
  invoke void %function() to label %done unwind label %pad
done:
  ret ptr null
pad:
  %exception = landingpad { ptr, i32 } cleanup
  %is_right = icmp eq i64 %kept, 1000
  %one = zext i1 %is_right to i32
  atomicrmw add ptr @right, i32 %one monotonic
  resume { ptr, i32 } %exception
}

define i32 @main() {
entry:
  %place = alloca i64
  br label %start
start:
  %round = phi i32 [ 0, %entry ], [ %next, %cancel ]
  store atomic i8 0, ptr @spinning monotonic, align 1
  call i32 @pthread_create(ptr %place, ptr null, ptr @work, ptr null)
  br label %wait
wait:
  call i32 @usleep(i32 100)
  %seen = load atomic i8, ptr @spinning monotonic, align 1
  %is_early = icmp eq i8 %seen, 0
  br i1 %is_early, label %wait, label %cancel
cancel:
  %thread = load i64, ptr %place
  call i32 @pthread_cancel(i64 %thread)
  call i32 @pthread_join(i64 %thread, ptr null)
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %start, label %report
report:
  %count = load i32, ptr @right
  call i32 (ptr, ...) @printf(ptr @format, i32 %count)
  ret i32 0
}
