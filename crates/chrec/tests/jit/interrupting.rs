//! An interrupt that has found a call ends it, wherever it is.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc;
use std::time::Duration;

use chrec::jit::{Error, Interrupter, Jit, TrapKind};

use crate::{call, in_own_process, trap, wait_until, with_libc};

const WAITS: &str = r#"
@finished = global i8 0
@buffer = global [1000000 x i8] zeroinitializer
@all = global [128 x i8] zeroinitializer
@mutex = global [40 x i8] zeroinitializer
@condition = global [48 x i8] zeroinitializer
@ends = global [2 x i32] zeroinitializer
@stream = global ptr null
@sleep.name = constant [6 x i8] c"sleep\00"
@mode = constant [2 x i8] c"r\00"
declare i32 @sleep(i32)
declare i32 @usleep(i32)
declare ptr @dlsym(ptr, ptr)
declare i32 @sigfillset(ptr)
declare i32 @sigprocmask(i32, ptr, ptr)
declare i32 @sigsuspend(ptr)
declare i32 @pthread_mutex_lock(ptr)
declare i32 @pthread_cond_wait(ptr, ptr)
declare i32 @pipe(ptr)
declare ptr @fdopen(i32, ptr)
declare i32 @fgetc(ptr)
declare i32 @ftrylockfile(ptr)
declare i32 @_setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32)
declare void @host()

define void @sleep_once() { call void @host()  call i32 @sleep(i32 1000)  store volatile i8 1, ptr @finished  ret void }
define void @sleep_through_pointer() {
  %sleep = call ptr @dlsym(ptr null, ptr @sleep.name)
  call void @host()
  call i32 %sleep(i32 1000)
  store volatile i8 1, ptr @finished
  ret void
}
define void @fill() {
  call void @host()
  br label %loop
loop:
  call void @llvm.memset.p0.i64(ptr @buffer, i8 1, i64 1000000, i1 true)
  br label %loop
}
define void @hide() {
  call i32 @sigfillset(ptr @all)
  call i32 @sigprocmask(i32 0, ptr @all, ptr null)
  call void @host()
  br label %loop
loop:
  br label %loop
}
define void @suspend() { call i32 @sigfillset(ptr @all)  call void @host()  call i32 @sigsuspend(ptr @all)  ret void }
define void @wait_for_condition() {
  call i32 @pthread_mutex_lock(ptr @mutex)
  call void @host()
  call i32 @pthread_cond_wait(ptr @condition, ptr @mutex)
  store volatile i8 1, ptr @finished
  ret void
}
define void @wait_for_input() {
  call i32 @pipe(ptr @ends)
  %input = load i32, ptr @ends
  %stream = call ptr @fdopen(i32 %input, ptr @mode)
  store ptr %stream, ptr @stream
  call void @host()
  call i32 @fgetc(ptr %stream)
  store volatile i8 1, ptr @finished
  ret void
}
define i32 @lock_stream() { %stream = load ptr, ptr @stream  %error = call i32 @ftrylockfile(ptr %stream)  ret i32 %error }
define i32 @jump() {
  %again = call i32 @_setjmp(ptr @buffer) returns_twice
  %is_first = icmp eq i32 %again, 0
  br i1 %is_first, label %go, label %back
go:
  call void @longjmp(ptr @buffer, i32 7)
  unreachable
back:
  ret i32 %again
}
define i32 @nap() { %error = call i32 @usleep(i32 20000)  ret i32 %error }
define void @nothing() { ret void }
"#;

/// Calls `name` on this thread, and has another one `stop` it once it has called `@host`.
fn assert_stopped(jit: &mut Jit, name: &str, stop: fn(&Interrupter) -> bool) {
    let ((started, has_started), interrupter) = (mpsc::channel(), jit.interrupter());
    jit.register("host", move || started.send(()).unwrap()).unwrap();
    let stopper = std::thread::spawn(move || {
        has_started.recv().unwrap();
        // Not needed for the result: it only makes it likely that the call is waiting by now.
        std::thread::sleep(Duration::from_millis(20));
        stop(&interrupter)
    });
    assert_eq!(trap(jit, name, &[]), TrapKind::Interrupted, "@{name}");
    assert!(stopper.join().unwrap());
    assert_eq!(jit.read("finished", 1).unwrap(), [0], "@{name}");
    // No signal is left over to cut the next call's sleep short.
    assert_eq!(call(jit, "nap", &[]), 0);
}

#[test]
fn a_call_goes_no_further_after_a_native_function() {
    let mut jit = with_libc(WAITS);
    for name in ["sleep_once", "sleep_through_pointer", "fill", "hide", "suspend"] {
        assert_stopped(&mut jit, name, Interrupter::interrupt);
    }
}

#[test]
fn force_takes_a_call_out_of_a_wait_and_leaves_the_library_usable() {
    in_own_process(|| {
        let mut jit = with_libc(WAITS);
        assert_stopped(&mut jit, "wait_for_condition", Interrupter::force);
        // `longjmp` walks the list of clean-ups, on which `pthread_cond_wait` had an entry.
        assert_eq!(call(&mut jit, "jump", &[]), 7);
        assert_stopped(&mut jit, "wait_for_input", Interrupter::force);
        let lock_stream = jit.function::<(), i32>("lock_stream").unwrap();
        assert_eq!(std::thread::spawn(move || lock_stream.call(())).join().unwrap(), Ok(0));
    });
}

#[test]
fn an_interrupt_names_the_function_that_it_has_stopped() {
    let mut jit = Jit::new(
        "@on = global i8 0  define void @spin() { store volatile i8 1, ptr @on  br label %l  l: br label %l }",
    );
    let spin = jit.function::<(), ()>("spin").unwrap();
    let caller = std::thread::spawn(move || spin.call(()));
    wait_until(|| jit.read("on", 1).unwrap() == [1]);
    assert!(jit.interrupter().interrupt());
    assert_eq!(caller.join().unwrap().unwrap_err().to_string(), "interrupted (in @spin)");
}

#[test]
fn a_host_function_may_interrupt_its_own_call() {
    let mut jit = with_libc(WAITS);
    let interrupter = jit.interrupter();
    jit.register("host", move || assert!(interrupter.interrupt())).unwrap();
    assert_eq!(trap(&mut jit, "sleep_once", &[]), TrapKind::Interrupted);
}

#[test]
fn an_interrupt_during_the_compiling_ends_the_call() {
    let steps: String =
        (0..3000).map(|n| format!("%x{} = mul i64 %x{n}, %x{n}\n", n + 1)).collect();
    let mut jit = Jit::new(&format!(
        "define void @f() {{ %x0 = load volatile i64, ptr @f\n{steps} br label %l  l: br label %l }}"
    ));
    let interrupter = jit.interrupter();
    let stopper = std::thread::spawn(move || wait_until(|| interrupter.interrupt()));
    assert!(
        matches!(jit.call("f", &[]), Err(Error::Trap(trap)) if trap.kind == TrapKind::Interrupted)
    );
    stopper.join().unwrap();
}

#[test]
fn exactly_the_calls_that_an_interrupt_has_found_are_interrupted() {
    let mut jit = with_libc(WAITS);
    let (nothing, interrupter) = (jit.function::<(), ()>("nothing").unwrap(), jit.interrupter());
    let (interrupted, is_done) = (AtomicUsize::new(0), AtomicBool::new(false));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_done.load(SeqCst) {
                if nothing.call(()).is_err() {
                    interrupted.fetch_add(1, SeqCst);
                }
            }
        });
        let mut found = 0;
        while found < 300 {
            found += usize::from(interrupter.interrupt());
            wait_until(|| interrupted.load(SeqCst) >= found);
        }
        is_done.store(true, SeqCst);
    });
    assert_eq!(interrupted.into_inner(), 300);
}
