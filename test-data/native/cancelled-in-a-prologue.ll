; Threads are cancelled while they call a function with a large frame, and so mostly while its prologue probes the stack.
@spinning = global i8 0
@callee = global ptr @large
@done = constant [5 x i8] c"done\00"

declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_setcanceltype(i32, ptr)
declare i32 @pthread_cancel(i64)
declare i32 @pthread_join(i64, ptr)
declare i32 @usleep(i32)
declare i32 @puts(ptr)

; It leaves addresses that lead nowhere where the probes will be.
define void @soil() noinline {
  %room = alloca [100000 x i8]
  call void @llvm.memset.p0.i64(ptr %room, i8 65, i64 100000, i1 true)
  ret void
}

define void @large() noinline {
  %room = alloca [60000 x i8]
  store volatile i8 0, ptr %room
  ret void
}

define ptr @work(ptr %unused) {
entry:
  call void @soil()
  ; PTHREAD_CANCEL_ASYNCHRONOUS
  call i32 @pthread_setcanceltype(i32 1, ptr null)
  br label %loop
loop:
  store atomic volatile i8 1, ptr @spinning monotonic, align 1
  %function = load volatile ptr, ptr @callee
  call void %function()
  br label %loop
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
  %more = icmp ult i32 %next, 50
  br i1 %more, label %start, label %report
report:
  call i32 @puts(ptr @done)
  ret i32 0
}
