//! Calls that end without a result.

use std::os::unix::process::ExitStatusExt;
use std::sync::mpsc;

use chrec::jit::{Jit, TrapKind};

use crate::{call, child_argument, run_child, trap};

const ACCIDENTS: &str = "
declare void @exit(i32)
declare i64 @strlen(ptr)
declare i32 @sleep(i32)
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @host()
define i32 @divide(i32 %a, i32 %b) { %r = sdiv i32 %a, %b  ret i32 %r }
define i128 @divide_wide(i128 %a, i128 %b) { %r = urem i128 %a, %b  ret i128 %r }
define void @dead_end() { unreachable }
define void @give_up() { call void @llvm.trap()  ret void }
define void @leave() { call void @exit(i32 3)  ret void }
define i64 @read(ptr %p) { %r = load i64, ptr %p  ret i64 %r }
define i64 @measure(ptr %p) { %r = call i64 @strlen(ptr %p)  ret i64 %r }
define void @jump(ptr %p) { call void %p()  ret void }
define void @recurse() { call void @recurse()  ret void }
define void @recurse_widely() {
  %room = alloca [300000 x i8]
  store volatile i8 0, ptr %room
  call void @recurse_widely()
  ret void
}
define void @recurse_with_host() { call void @host()  call void @recurse_with_host()  ret void }
define void @recurse_with_malloc() {
  %block = call ptr @malloc(i64 5000)
  call void @free(ptr %block)
  call void @recurse_with_malloc()
  ret void
}
define void @reserve_words(i64 %n) { %room = alloca i64, i64 %n  store volatile i8 0, ptr %room  ret void }
define void @reserve(i64 %n) { %room = alloca i8, i64 %n  store volatile i8 0, ptr %room  ret void }
define void @spin() { call void @host()  br label %loop  loop: br label %loop }
define void @doze() { call void @host()  br label %loop  loop: call i32 @sleep(i32 1000)  br label %loop }
";

fn accidents(host: impl Fn() + Send + Sync + 'static) -> Jit {
    let mut jit = Jit::new(ACCIDENTS);
    jit.enable_libc().unwrap();
    jit.register("host", host).unwrap();
    jit
}

#[test]
fn accidents_come_back_as_errors() {
    let cases: [(&str, &[i128], TrapKind); 15] = [
        ("divide", &[1, 0], TrapKind::DivisionByZero),
        ("divide", &[i32::MIN.into(), -1], TrapKind::DivisionOverflow),
        ("divide_wide", &[1, 0], TrapKind::DivisionByZero),
        ("dead_end", &[], TrapKind::Unreachable),
        ("give_up", &[], TrapKind::Aborted),
        ("leave", &[], TrapKind::Exited(3)),
        ("read", &[16], TrapKind::BadAddress(16)),
        ("measure", &[0], TrapKind::BadAddress(0)),
        ("jump", &[8], TrapKind::BadAddress(8)),
        ("recurse", &[], TrapKind::StackOverflow),
        ("recurse_widely", &[], TrapKind::StackOverflow),
        ("recurse_with_host", &[], TrapKind::StackOverflow),
        ("reserve", &[1 << 40], TrapKind::StackOverflow),
        ("reserve", &[-1], TrapKind::StackOverflow),
        ("reserve_words", &[1 << 61], TrapKind::StackOverflow),
    ];
    let mut jit = accidents(|| _ = std::hint::black_box([0_u8; 20_000]));
    for (name, arguments, expected) in cases {
        assert_eq!(trap(&mut jit, name, arguments), expected, "@{name}");
        assert_eq!(call(&mut jit, "divide", &[-9, 2]), -4);
    }
    let trap = jit.function::<(i32, i32), i32>("divide").unwrap().call((1, 0)).unwrap_err();
    assert_eq!(trap.to_string(), "division by zero (in @divide)");
}

/// An overflow inside `malloc` would leave its lock held, and the next allocation would hang.
#[test]
fn the_stack_overflows_before_a_call_of_c_and_not_inside_it() {
    let mut jit = accidents(|| {});
    assert_eq!(trap(&mut jit, "recurse_with_malloc", &[]), TrapKind::StackOverflow);
    assert_eq!(std::hint::black_box(vec![1_u8; 5000]).len(), 5000);
}

#[test]
fn a_host_panic_is_a_trap() {
    let mut jit = accidents(|| panic!("on purpose"));
    assert_eq!(trap(&mut jit, "spin", &[]), TrapKind::HostPanic("on purpose".to_owned()));
}

#[test]
fn a_running_call_can_be_interrupted() {
    let (started, has_started) = mpsc::channel();
    let mut jit = accidents(move || started.send(()).unwrap());
    let interrupter = jit.interrupter();
    assert!(!interrupter.interrupt());
    for name in ["spin", "doze"] {
        let function = jit.function::<(), ()>(name).unwrap();
        let caller = std::thread::spawn(move || function.call(()));
        has_started.recv().unwrap();
        // Not needed for the result: it only makes it likely that the call is in its loop by now.
        std::thread::sleep(std::time::Duration::from_millis(20));
        assert!(interrupter.interrupt());
        assert_eq!(caller.join().unwrap().unwrap_err().kind, TrapKind::Interrupted);
    }
    assert_eq!(call(&mut jit, "divide", &[6, 3]), 2);
}

/// Rust's own handler reports a stack overflow, so its message shows that the signal got there.
#[test]
fn the_hosts_faults_reach_the_hosts_handlers() {
    fn descend(depth: u64) -> u64 {
        if depth == 0 { 0 } else { std::hint::black_box(descend(depth - 1)) + 1 }
    }
    if child_argument().is_some() {
        let result = accidents(|| _ = descend(u64::MAX)).call("spin", &[]);
        panic!("the process lives on, with {result:?}");
    }
    let output = run_child("");
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.signal().is_some() && errors.contains("overflowed its stack"),
        "{output:?}"
    );
}

#[test]
fn the_passes_keep_every_trap_that_is_promised() {
    let text = "
        define i32 @unused(i32 %x) ATTRIBUTES { %q = udiv i32 1, %x  ret i32 0 }
        define i32 @assumed(i32 %x) ATTRIBUTES {
          %c = icmp slt i32 %x, 0  br i1 %c, label %bad, label %ok  bad: unreachable  ok: ret i32 %x }
        define i128 @wide(i128 %x, i128 %y) ATTRIBUTES { %q = sdiv i128 %x, %y  ret i128 %q }
        define i5 @narrow(i5 %x, i5 %y) ATTRIBUTES { %q = sdiv i5 %x, %y  ret i5 %q }
        define i32 @rest(i32 %x) ATTRIBUTES { %r = srem i32 %x, -1  ret i32 %r }
        define i8 @lanes(i8 %x) ATTRIBUTES {
          %v = insertelement <2 x i8> splat (i8 1), i8 %x, i32 1  %q = urem <2 x i8> splat (i8 5), %v  ret i8 0 }";
    let cases: [(&str, &[i128], &[i128], TrapKind); 6] = [
        ("unused", &[1], &[0], TrapKind::DivisionByZero),
        ("assumed", &[1], &[-1], TrapKind::Unreachable),
        ("wide", &[i128::MIN, 1], &[i128::MIN, -1], TrapKind::DivisionOverflow),
        ("narrow", &[-15, -1], &[-16, -1], TrapKind::DivisionOverflow),
        ("rest", &[5], &[i32::MIN.into()], TrapKind::DivisionOverflow),
        ("lanes", &[2], &[0], TrapKind::DivisionByZero),
    ];
    for attributes in ["", "noinline optnone"] {
        let mut jit = Jit::new(&text.replace("ATTRIBUTES", attributes));
        let mut pipeline = chrec::Pipeline::default();
        pipeline.options.verify_each = true;
        jit.set_pipeline(pipeline).unwrap();
        for (name, good, bad, kind) in &cases {
            crate::call(&mut jit, name, good);
            assert_eq!(trap(&mut jit, name, bad), *kind, "@{name} {attributes}");
        }
    }
}
