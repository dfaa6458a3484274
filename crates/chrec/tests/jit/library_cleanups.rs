//! The clean-ups that C's library keeps on a list of its own, when their frames are unwound.

use chrec::jit::TrapKind;

use crate::unwinding::THROWING;
use crate::{call, in_own_process, trap, with_libc};

/// `@print_with` runs its work inside `fprintf`, which has an entry on the thread's list of
/// clean-ups meanwhile. `@jump` overwrites that frame, and has `longjmp` go through the list.
const PRINTING: &str = r#"
declare ptr @fopencookie(ptr, ptr, ptr byval([4 x ptr]))
declare i32 @setvbuf(ptr, ptr, i32, i64)
declare i32 @fprintf(ptr, ptr, ...)
declare i32 @ftrylockfile(ptr)
declare void @funlockfile(ptr)
declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_join(i64, ptr)
declare i32 @_setjmp(ptr) returns_twice
declare void @_longjmp(ptr, i32)
@mode = constant [2 x i8] c"w\00"
@format = constant [4 x i8] c"%d\0A\00"
@buffer = global [256 x i8] zeroinitializer
@functions = constant [4 x ptr] [ptr null, ptr @on_write, ptr null, ptr null]
@pending = global ptr null
@stream = global ptr null

define i64 @on_write(ptr, ptr, i64 %size) {
  %work = atomicrmw xchg ptr @pending, ptr null monotonic
  %is_done = icmp eq ptr %work, null
  br i1 %is_done, label %done, label %first
first:
  call void %work(i32 1)
  br label %done
done:
  ret i64 %size
}
define void @print(i32) {
  %stream = call ptr @fopencookie(ptr null, ptr @mode, ptr byval([4 x ptr]) @functions)
  store ptr %stream, ptr @stream
  call i32 @setvbuf(ptr %stream, ptr @buffer, i32 1, i64 256)
  call i32 (ptr, ptr, ...) @fprintf(ptr %stream, ptr @format, i32 1)
  ret void
}
define void @print_deep(i32) {
  %room = alloca [16384 x i8]
  store volatile i8 0, ptr %room
  call void @print(i32 0)
  store volatile i8 0, ptr %room
  ret void
}
define void @print_with(ptr %work) {
  store ptr %work, ptr @pending
  call void @guard(ptr @print_deep)
  ret void
}

define void @jump_from_deep(ptr %target) noinline {
  %room = alloca [65536 x i8]
  call void @llvm.memset.p0.i64(ptr %room, i8 65, i64 65536, i1 true)
  call void @_longjmp(ptr %target, i32 1)
  unreachable
}
define i32 @jump() {
  %target = alloca [64 x i64]
  %n = call i32 @_setjmp(ptr %target)
  %is_first = icmp eq i32 %n, 0
  br i1 %is_first, label %first, label %again
first:
  call void @jump_from_deep(ptr %target)
  unreachable
again:
  ret i32 %n
}

define ptr @try_lock(ptr %stream) {
  %error = call i32 @ftrylockfile(ptr %stream)
  %is_free = icmp eq i32 %error, 0
  br i1 %is_free, label %free, label %held
free:
  call void @funlockfile(ptr %stream)
  ret ptr null
held:
  ret ptr %stream
}
define i32 @is_locked() {
  %place = alloca i64
  %stream = load ptr, ptr @stream
  call i32 @pthread_create(ptr %place, ptr null, ptr @try_lock, ptr %stream)
  %thread = load i64, ptr %place
  call i32 @pthread_join(i64 %thread, ptr %place)
  %held = load ptr, ptr %place
  %is_held = icmp ne ptr %held, null
  %r = zext i1 %is_held to i32
  ret i32 %r
}
"#;

/// AArch64 passes a large struct by a plain pointer.
fn printing() -> String {
    let text = THROWING.to_owned() + PRINTING;
    if cfg!(target_arch = "aarch64") { text.replace(" byval([4 x ptr])", "") } else { text }
}

#[test]
fn a_thread_s_exit_runs_the_cleanups_of_c_s_library() {
    in_own_process(|| {
        let mut jit = with_libc(&printing());
        let work = jit.address("leave_thread").unwrap() as i128;
        assert_eq!(trap(&mut jit, "print_with", &[work]), TrapKind::Exited(0));
        assert_eq!(call(&mut jit, "is_locked", &[]), 0);
        assert_eq!(call(&mut jit, "jump", &[]), 1);
    });
}

/// `@exit_above` exits inside `fprintf`, in a coroutine whose stack lies above the thread's.
/// `@push_and_exit` first pushes a handler as C does.
const COROUTINE: &str = r#"
declare ptr @mmap(ptr, i64, i32, i32, i32, i64)
declare i32 @getcontext(ptr) returns_twice
declare void @makecontext(ptr, ptr, i32, ...)
declare i32 @setcontext(ptr)
declare void @__pthread_register_cancel(ptr)
declare void @__pthread_unwind_next(ptr)
@context = global [640 x i64] zeroinitializer, align 16

define ptr @map_above(ptr %address) {
entry:
  %start = call ptr @llvm.ptrmask.p0.i64(ptr %address, i64 -1048576)
  br label %again
again:
  %last = phi ptr [ %start, %entry ], [ %next, %again ]
  %next = getelementptr i8, ptr %last, i64 1048576
  ; MAP_FIXED_NOREPLACE, MAP_ANONYMOUS and MAP_PRIVATE
  %given = call ptr @mmap(ptr %next, i64 262144, i32 3, i32 u0x100022, i32 -1, i64 0)
  %is_there = icmp eq ptr %given, %next
  br i1 %is_there, label %done, label %again
done:
  ret ptr %given
}
define void @coroutine() { call void @print_with(ptr @leave_thread)  ret void }
define void @exit_above() {
  %here = alloca i8
  %stack = call ptr @map_above(ptr %here)
  call i32 @getcontext(ptr @context)
  store ptr %stack, ptr getelementptr (i8, ptr @context, i64 16)
  store i64 262144, ptr getelementptr (i8, ptr @context, i64 32)
  call void (ptr, ptr, i32, ...) @makecontext(ptr @context, ptr @coroutine, i32 0)
  call i32 @setcontext(ptr @context)
  unreachable
}
define void @push_and_exit() {
  %buffer = alloca [64 x i64], align 16
  %n = call i32 @_setjmp(ptr %buffer)
  %is_first = icmp eq i32 %n, 0
  br i1 %is_first, label %first, label %handler
first:
  call void @__pthread_register_cancel(ptr %buffer)
  call void @exit_above()
  unreachable
handler:
  atomicrmw or ptr @cleanups, i8 2 monotonic
  call void @__pthread_unwind_next(ptr %buffer)
  unreachable
}
"#;

#[test]
fn an_exit_on_a_stack_above_the_thread_s_skips_no_cleanup() {
    let test = || {
        let mut jit = with_libc(&(printing() + COROUTINE));
        for (name, cleanups) in [("exit_above", 1), ("push_and_exit", 3)] {
            jit.write("cleanups", &[0]).unwrap();
            assert_eq!(trap(&mut jit, name, &[]), TrapKind::Exited(0));
            assert_eq!(jit.read("cleanups", 1).unwrap(), [cleanups]);
            assert_eq!(call(&mut jit, "is_locked", &[]), 0);
        }
    };
    // There is no room above the stack of the main thread.
    in_own_process(|| std::thread::spawn(test).join().unwrap());
}

#[test]
fn an_exception_leaves_no_cleanup_of_c_s_library_in_a_frame_that_has_gone() {
    in_own_process(|| {
        let mut jit = with_libc(&printing());
        let work = jit.address("throw").unwrap() as i128;
        assert!(matches!(trap(&mut jit, "print_with", &[work]), TrapKind::Uncaught(_)));
        assert_eq!(call(&mut jit, "jump", &[]), 1);
    });
}
