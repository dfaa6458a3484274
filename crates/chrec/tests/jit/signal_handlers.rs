//! Signal handlers of the program that throw, fault or end the call.

use chrec::jit::TrapKind;

use crate::unwinding::{THROWING, catcher};
use crate::{call, in_own_process, trap, with_libc};

/// Handlers of `SIGSEGV` that throw. The second to run does so on top of the first in `@nested`.
const FAULTING: &str = r#"
declare ptr @signal(i32, ptr)
declare i32 @sigprocmask(i32, ptr, ptr)
@segv = constant { i64, [15 x i64] } { i64 1024, [15 x i64] zeroinitializer }
@nowhere = global ptr null
@work = global ptr @fault
define void @fault(i32) noinline {
  %p = load volatile ptr, ptr @nowhere
  load volatile i8, ptr %p
  ret void
}
define void @unblock_and_fault(i32) {
  call ptr @signal(i32 11, ptr @throw)
  call i32 @sigprocmask(i32 1, ptr @segv, ptr null)
  call void @fault(i32 0)
  ret void
}
define i32 @catch_fault(ptr %handler) personality ptr @__gxx_personality_v0 {
  call ptr @signal(i32 11, ptr %handler)
  %work = load volatile ptr, ptr @work
  invoke void %work(i32 0) to label %fine unwind label %pad
fine:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %object = extractvalue { ptr, i32 } %e, 0
  call ptr @__cxa_begin_catch(ptr %object)
  call void @__cxa_end_catch()
  ret i32 1
}
define i32 @nested() { %n = call i32 @catch_fault(ptr @unblock_and_fault)  ret i32 %n }
define i32 @fault_twice() { %n = call i32 @catch_fault(ptr @fault)  ret i32 %n }
define void @then_trap() {
  call i32 @catch_fault(ptr @throw)
  call ptr @signal(i32 11, ptr null)
  call void @fault(i32 0)
  ret void
}
"#;

#[test]
fn a_handler_that_throws_leaves_no_fault_blocked() {
    in_own_process(|| {
        let mut jit = with_libc(&(THROWING.to_owned() + FAULTING));
        assert_eq!(call(&mut jit, "nested", &[]), 1);
        assert_eq!(trap(&mut jit, "fault_twice", &[]), TrapKind::BadAddress(0));
        assert_eq!(trap(&mut jit, "then_trap", &[]), TrapKind::BadAddress(0));
    });
}

const JUMPING: &str = r#"
declare i32 @_setjmp(ptr) returns_twice
declare void @_longjmp(ptr, i32)
define void @jump_in_place() {
  %target = alloca [64 x i64]
  %n = call i32 @_setjmp(ptr %target)
  %is_first = icmp eq i32 %n, 0
  br i1 %is_first, label %first, label %again
first:
  call void @_longjmp(ptr %target, i32 1)
  unreachable
again:
  ret void
}
"#;

/// Handlers of `SIGSEGV` that catch or jump within their own frames, and then fault.
const STAYING: &str = r#"
define void @catch_and_fault(i32) {
  call i32 @catch(i32 1)
  call void @fault(i32 0)
  ret void
}
define void @jump_and_fault(i32) {
  call void @jump_in_place()
  call void @fault(i32 0)
  ret void
}
"#;

#[test]
fn a_handler_that_keeps_faulting_ends_the_call_and_not_the_host() {
    in_own_process(|| {
        let mut jit = with_libc(&[THROWING, FAULTING, JUMPING, STAYING, &catcher(0)].concat());
        for name in ["catch_and_fault", "jump_and_fault"] {
            let handler = jit.address(name).unwrap() as i128;
            assert_eq!(trap(&mut jit, "catch_fault", &[handler]), TrapKind::BadAddress(0));
        }
    });
}

/// On x86-64 the constant spells `mov al, 8; nop; pop rbp`, and lies just before the load.
const LIKE_AN_EPILOGUE: &str = r#"
define void @fault_after_constant(i32) {
  %room = alloca [4 x i64]
  %p = load volatile ptr, ptr @nowhere
  store volatile i32 u0x5D9008B0, ptr %room
  load volatile i8, ptr %p
  ret void
}
define i32 @after_constant() {
  store ptr @fault_after_constant, ptr @work
  %n = call i32 @catch_fault(ptr @throw)
  ret i32 %n
}
"#;

#[test]
fn a_constant_before_a_fault_is_not_taken_for_an_epilogue() {
    in_own_process(|| {
        let mut jit = with_libc(&[THROWING, FAULTING, LIKE_AN_EPILOGUE].concat());
        assert_eq!(call(&mut jit, "after_constant", &[]), 1);
    });
}

#[test]
fn a_handler_that_ends_the_call_leaves_no_lock_of_malloc_or_the_unwinder_held() {
    in_own_process(|| {
        let mut jit = with_libc(&format!(
            "{THROWING}{}
             declare ptr @signal(i32, ptr)
             declare i32 @ualarm(i32, i32)
             declare void @_exit(i32)
             declare ptr @calloc(i64, i64) nobuiltin
             declare void @free(ptr) nobuiltin
             define void @on_alarm(i32) {{ call void @_exit(i32 0)  unreachable }}
             define void @until_alarm() {{
               call ptr @signal(i32 14, ptr @on_alarm)
               call i32 @ualarm(i32 1000, i32 0)
               br label %again
             again:
               call i32 @catch(i32 1)
               %block = call ptr @calloc(i64 100000, i64 1)
               call void @free(ptr %block)
               br label %again }}",
            catcher(0)
        ));
        for _ in 0..300 {
            assert_eq!(trap(&mut jit, "until_alarm", &[]), TrapKind::ExitedAtOnce(0));
            assert_eq!(call(&mut jit, "catch", &[7]), 7);
        }
    });
}

/// `rand` holds a lock for much of its time, and the handler of `SIGALRM` catches and jumps first.
const CATCHING_IN_A_HANDLER: &str = r#"
declare ptr @signal(i32, ptr)
declare i32 @ualarm(i32, i32)
declare void @_exit(i32)
declare i32 @rand()
define void @on_alarm(i32) {
  call i32 @catch(i32 1)
  call void @jump_in_place()
  call void @_exit(i32 0)
  unreachable
}
define void @until_alarm() {
  call ptr @signal(i32 14, ptr @on_alarm)
  call i32 @ualarm(i32 1000, i32 0)
  br label %again
again:
  call i32 @rand()
  br label %again
}
define i32 @draw() { %n = call i32 @rand()  ret i32 %n }
"#;

#[test]
fn a_signal_handler_that_has_caught_and_jumped_still_lets_the_library_finish() {
    in_own_process(|| {
        let mut jit = with_libc(&[THROWING, JUMPING, CATCHING_IN_A_HANDLER, &catcher(0)].concat());
        for _ in 0..100 {
            assert_eq!(trap(&mut jit, "until_alarm", &[]), TrapKind::ExitedAtOnce(0));
            assert!(call(&mut jit, "draw", &[]) >= 0);
        }
    });
}
