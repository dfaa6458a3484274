//! A call leaves the host's thread and process as it found them.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use chrec::jit::{TrapKind, Value};

use crate::{call, in_own_process, trap, with_libc};

/// Rounding up gives another result, and the exception for an inexact one would fire.
fn third() -> u64 {
    (black_box(1.0_f64) / black_box(3.0)).to_bits()
}

#[test]
fn the_floating_point_mode_is_the_programs_only_in_its_own_code() {
    const NEAREST: u64 = 0x3FD5_5555_5555_5555;
    const UPWARD: &str = if cfg!(target_arch = "x86_64") { "0x800" } else { "0x400000" };
    let mut jit = with_libc(
        &"@one = global double 1.0
        declare i32 @fesetround(i32)
        declare i32 @fegetround()
        declare i32 @feenableexcept(i32)
        declare i64 @third()
        define i64 @divide() {
          %one = load volatile double, ptr @one  %x = fdiv double %one, 3.0  %bits = bitcast double %x to i64
          ret i64 %bits }
        define i64 @round_up(ptr %p) {
          call i32 @fesetround(i32 uUPWARD)
          %hosts = call i64 @third()
          %own = call i64 @divide()
          load volatile i8, ptr %p
          %difference = sub i64 %own, %hosts
          ret i64 %difference }
        define i64 @strict() { call i32 @feenableexcept(i32 32)  call i64 @third()  %x = call i64 @divide()  ret i64 %x }
        define i32 @x87_mode() { %mode = call i32 @fegetround()  ret i32 %mode }".replace("UPWARD", UPWARD),
    );
    jit.register("third", third).unwrap();
    let one = jit.address("one").unwrap() as i128;
    assert_eq!((call(&mut jit, "round_up", &[one]), third()), (1, NEAREST));
    assert_eq!(call(&mut jit, "x87_mode", &[]), 0);
    assert_eq!((trap(&mut jit, "round_up", &[8]), third()), (TrapKind::BadAddress(8), NEAREST));
    // Few of Arm's processors can trap on a float.
    #[cfg(target_arch = "x86_64")]
    assert_eq!((trap(&mut jit, "strict", &[]), third()), (TrapKind::Signalled(8), NEAREST));
    assert_eq!(call(&mut jit, "x87_mode", &[]), 0);
}

#[test]
fn the_signal_mask_comes_back_without_what_waited_behind_it() {
    let mask = || {
        let status = std::fs::read_to_string("/proc/thread-self/status").unwrap();
        status.lines().find(|line| line.starts_with("SigBlk")).unwrap().to_owned()
    };
    in_own_process(|| {
        let mut jit = with_libc(
            "@all = global [128 x i8] zeroinitializer
            declare i32 @sigfillset(ptr)
            declare i32 @sigprocmask(i32, ptr, ptr)
            declare i32 @raise(i32)
            declare ptr @signal(i32, ptr)
            declare void @exit(i32)
            define void @block() { call i32 @sigfillset(ptr @all)  call i32 @sigprocmask(i32 0, ptr @all, ptr null)  call i32 @raise(i32 15)  ret void }
            define void @crash() { call void @block()  store volatile i8 0, ptr inttoptr (i64 8 to ptr)  ret void }
            define void @exit_in_handler() { call ptr @signal(i32 10, ptr @exit)  call i32 @raise(i32 10)  ret void }
            define void @reset_and_crash() { call ptr @signal(i32 11, ptr null)  call void @crash()  ret void }",
        );
        let before = mask();
        assert_eq!((jit.call("block", &[]), mask()), (Ok(Value::Void), before.clone()));
        for (name, expected) in [
            ("crash", TrapKind::BadAddress(8)),
            ("exit_in_handler", TrapKind::Exited(10)),
            ("reset_and_crash", TrapKind::BadAddress(8)),
        ] {
            assert_eq!((trap(&mut jit, name, &[]), mask()), (expected, before.clone()));
        }
    });
}

const FORKING: &str = "
@status = global i32 0
declare i32 @fork()
declare i32 @wait(ptr)
declare void @exit(i32)
declare i64 @syscall(i64, ...)
define i32 @split() { %id = call i32 @fork()  ret i32 %id }
define i32 @join() { call i32 @wait(ptr @status)  %status = load i32, ptr @status  ret i32 %status }
define void @leave() { call void @exit(i32 3)  ret void }
define i32 @f() { ret i32 1 }
";

/// The call that forks returns in both processes, each of which then has a host.
#[test]
fn a_forked_host_has_its_own_code_and_keeps_its_traps() {
    in_own_process(|| {
        let mut jit = with_libc(FORKING);
        let f = jit.function::<(), i32>("f").unwrap();
        if call(&mut jit, "split", &[]) == 0 {
            jit.define("define i32 @f() { ret i32 2 }").unwrap();
            let is_right =
                f.call(()) == Ok(2) && trap(&mut jit, "leave", &[]) == TrapKind::Exited(3);
            std::process::exit(if is_right { 7 } else { 1 });
        }
        assert_eq!((call(&mut jit, "join", &[]) >> 8, f.call(())), (7, Ok(1)));
    });
}

#[test]
fn a_child_inherits_no_lock_from_another_thread() {
    in_own_process(|| {
        let (mut jit, is_done) = (with_libc(FORKING), AtomicBool::new(false));
        let [split, join] = ["split", "join"].map(|name| jit.function::<(), i32>(name).unwrap());
        let leave = jit.function::<(), ()>("leave").unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                while !is_done.load(SeqCst) {
                    jit.register("unused", || {}).unwrap();
                }
            });
            let fork_and_trap = |_| {
                if split.call(()) == Ok(0) {
                    std::process::exit(if leave.call(()).is_err() { 7 } else { 1 });
                }
                join.call(())
            };
            let statuses: Vec<_> = (0..50).map(fork_and_trap).collect();
            is_done.store(true, SeqCst);
            assert_eq!(statuses, vec![Ok(7 << 8); 50]);
        });
    });
}
