//! Exceptions that reach the host, and unwind tables through edits.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use chrec::jit::TrapKind;

use crate::{call, in_own_process, trap, with_libc};

const THROWING: &str = r#"
@_ZTIi = external constant ptr
@_ZTIl = external constant ptr
@cleanups = global i8 0
@text = constant [9 x i8] c"too long\00"
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @__gxx_personality_v0(...)
declare i32 @_ZSt19uncaught_exceptionsv()
declare void @_ZSt20__throw_length_errorPKc(ptr)
declare void @_ZSt9terminatev()
declare void @pthread_exit(ptr)

define void @throw(i32 %n) noinline {
  %e = call ptr @__cxa_allocate_exception(i64 4)
  store i32 %n, ptr %e
  call void @__cxa_throw(ptr %e, ptr @_ZTIi, ptr null)
  unreachable
}
define void @from_library(i32) { call void @_ZSt20__throw_length_errorPKc(ptr @text)  unreachable }
define void @leave_thread(i32) { call void @pthread_exit(ptr null)  unreachable }
define void @terminate(i32) { call void @_ZSt9terminatev()  unreachable }
define i32 @in_flight() { %n = call i32 @_ZSt19uncaught_exceptionsv()  ret i32 %n }

define void @guard(ptr %work) personality ptr @__gxx_personality_v0 {
  invoke void %work(i32 1) to label %fine unwind label %pad
fine:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  store i8 1, ptr @cleanups
  resume { ptr, i32 } %e
}

define i32 @filter(ptr %work) personality ptr @__gxx_personality_v0 {
  invoke void %work(i32 1) to label %fine unwind label %pad
fine:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } filter [2 x ptr] [ptr @_ZTIl, ptr @_ZTIi]
  %object = extractvalue { ptr, i32 } %e, 0
  %selector = extractvalue { ptr, i32 } %e, 1
  call ptr @__cxa_begin_catch(ptr %object)
  call void @__cxa_end_catch()
  ret i32 %selector
}
"#;

/// It gives what `@throw` has thrown. The versions differ in their sizes and in the registers they
/// save.
fn catcher(version: usize) -> String {
    let kept = 0..version % 7;
    let loads: String =
        kept.clone().map(|n| format!("%k{n} = load volatile i8, ptr @cleanups\n")).collect();
    let stores: String =
        kept.map(|n| format!("store volatile i8 %k{n}, ptr @cleanups\n")).collect();
    format!(
        "define i32 @catch(i32 %n) personality ptr @__gxx_personality_v0 {{
           {loads} invoke void @throw(i32 %n) to label %fine unwind label %pad
         fine: ret i32 {version}
         pad:
           %e = landingpad {{ ptr, i32 }} catch ptr @_ZTIi
           {stores} %object = extractvalue {{ ptr, i32 }} %e, 0
           %number = call ptr @__cxa_begin_catch(ptr %object)
           %r = load i32, ptr %number
           call void @__cxa_end_catch()
           ret i32 %r }}"
    )
}

#[test]
fn what_reaches_the_host_is_an_error_after_the_cleanups() {
    let mut jit = with_libc(THROWING);
    let uncaught = |what: &str| TrapKind::Uncaught(format!("a C++ exception of type {what}"));
    for (work, kind) in [
        ("throw", uncaught("int")),
        ("from_library", uncaught("std::length_error: too long")),
        ("leave_thread", TrapKind::Exited(0)),
    ] {
        jit.write("cleanups", &[0]).unwrap();
        let work = jit.address(work).unwrap() as i128;
        assert_eq!(trap(&mut jit, "guard", &[work]), kind);
        assert_eq!(
            (jit.read("cleanups", 1).unwrap(), call(&mut jit, "in_flight", &[])),
            (vec![1], 0)
        );
    }
}

#[test]
fn an_exception_that_is_thrown_from_a_pointer_keeps_its_message() {
    const RETHROW: &str = "@_ZSt17rethrow_exceptionNSt15__exception_ptr13exception_ptrE";
    let mut jit = with_libc(&format!(
        "{THROWING}
         declare void @_ZSt17current_exceptionv(ptr sret(ptr))
         declare void {RETHROW}(ptr)
         define void @again() personality ptr @__gxx_personality_v0 {{
           %kept = alloca ptr
           invoke void @from_library(i32 0) to label %fine unwind label %pad
         fine: ret void
         pad:
           %e = landingpad {{ ptr, i32 }} catch ptr null
           %object = extractvalue {{ ptr, i32 }} %e, 0
           call ptr @__cxa_begin_catch(ptr %object)
           call void @_ZSt17current_exceptionv(ptr sret(ptr) %kept)
           call void @__cxa_end_catch()
           call void {RETHROW}(ptr %kept)
           unreachable }}"
    ));
    let described = "a C++ exception of type std::length_error: too long".to_owned();
    assert_eq!(trap(&mut jit, "again", &[]), TrapKind::Uncaught(described));
}

#[test]
fn an_exception_whose_destructor_throws_ends_the_call_and_not_the_host() {
    in_own_process(|| {
        let mut jit = with_libc(&format!(
            "{THROWING}
             define void @destroy(ptr) {{ call void @throw(i32 1)  ret void }}
             define void @uncaught() {{
               %e = call ptr @__cxa_allocate_exception(i64 8)
               call void @__cxa_throw(ptr %e, ptr @_ZTIl, ptr @destroy)
               unreachable }}
             define void @discard() personality ptr @chrec.personality {{
               invoke void @uncaught() to label %fine unwind label %pad
             fine: ret void
             pad:
               %e = landingpad {{ ptr, i32 }} catch ptr null
               %object = extractvalue {{ ptr, i32 }} %e, 0
               call void @chrec.discard(ptr %object)
               ret void }}"
        ));
        for name in ["uncaught", "discard"] {
            let second = "a C++ exception of type int".to_owned();
            assert_eq!(trap(&mut jit, name, &[]), TrapKind::Uncaught(second));
        }
    });
}

/// The child exits with 7 from its handler of `std::terminate`, or with 8 if a clean-up has run.
const FORKING: &str = r#"
declare i32 @fork()
declare i32 @waitpid(i32, ptr, i32)
declare void @_exit(i32)
declare ptr @_ZSt13set_terminatePFvvE(ptr)
define void @on_terminate() {
  %ran = load i8, ptr @cleanups
  %wide = zext i8 %ran to i32
  %status = add i32 %wide, 7
  call void @_exit(i32 %status)
  unreachable
}
define i32 @throw_in_child() {
  %status = alloca i32
  %id = call i32 @fork()
  %is_child = icmp eq i32 %id, 0
  br i1 %is_child, label %child, label %parent
child:
  call ptr @_ZSt13set_terminatePFvvE(ptr @on_terminate)
  call void @guard(ptr @throw)
  unreachable
parent:
  call i32 @waitpid(i32 %id, ptr %status, i32 0)
  %r = load i32, ptr %status
  ret i32 %r
}
"#;

#[test]
fn what_nothing_catches_in_a_forked_child_goes_to_terminate() {
    in_own_process(|| {
        let mut jit = with_libc(&(THROWING.to_owned() + FORKING));
        assert_eq!(call(&mut jit, "throw_in_child", &[]), 7 << 8);
    });
}

#[test]
fn terminate_ends_the_call_and_not_the_host() {
    in_own_process(|| {
        assert_eq!(trap(&mut with_libc(THROWING), "terminate", &[0]), TrapKind::Aborted)
    });
}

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

/// Handlers of `SIGSEGV` that catch or jump within their own frames, and then fault.
const STAYING: &str = r#"
declare i32 @_setjmp(ptr) returns_twice
declare void @_longjmp(ptr, i32)
define void @catch_and_fault(i32) {
  call i32 @catch(i32 1)
  call void @fault(i32 0)
  ret void
}
define void @jump_and_fault(i32) {
  %target = alloca [64 x i64]
  %n = call i32 @_setjmp(ptr %target)
  %is_first = icmp eq i32 %n, 0
  br i1 %is_first, label %first, label %again
first:
  call void @_longjmp(ptr %target, i32 1)
  unreachable
again:
  call void @fault(i32 0)
  ret void
}
"#;

#[test]
fn a_handler_that_keeps_faulting_ends_the_call_and_not_the_host() {
    in_own_process(|| {
        let mut jit = with_libc(&[THROWING, FAULTING, STAYING, &catcher(0)].concat());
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
fn a_filter_stops_what_it_does_not_list() {
    let mut jit = with_libc(THROWING);
    let [listed, other] = ["throw", "from_library"].map(|name| jit.address(name).unwrap() as i128);
    assert!(matches!(trap(&mut jit, "filter", &[listed]), TrapKind::Uncaught(_)));
    assert!(call(&mut jit, "filter", &[other]) < 0);
}

#[test]
fn tables_go_with_their_code_while_another_thread_throws() {
    let mut jit = with_libc(&(THROWING.to_owned() + &catcher(0)));
    let (catch, size) = (jit.function::<(i32,), i32>("catch").unwrap(), jit.code_size());
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for number in (0..).take_while(|_| !is_done.load(SeqCst)) {
                assert_eq!(catch.call((number,)), Ok(number));
            }
        });
        for version in 1..=7 * 30 {
            jit.define(&catcher(version)).unwrap();
            assert_eq!(catch.call((-5,)), Ok(-5));
        }
        is_done.store(true, SeqCst);
    });
    assert_eq!(jit.code_size(), size);
}

/// `@outer` calls the host inside its handler of a 1, and gives what `throw;` then throws.
const NESTED: &str = r#"
declare void @__cxa_rethrow()
declare void @call_back(i32)
declare void @fail()

define void @inner(i32 %way) personality ptr @__gxx_personality_v0 {
  %fails = icmp eq i32 %way, 0
  br i1 %fails, label %fail, label %throw
fail:
  call void @fail()
  ret void
throw:
  invoke void @throw(i32 2) to label %fail unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %object = extractvalue { ptr, i32 } %e, 0
  call ptr @__cxa_begin_catch(ptr %object)
  unreachable
}

define i32 @outer(i32 %way) personality ptr @__gxx_personality_v0 {
  invoke void @throw(i32 1) to label %never unwind label %pad
never:
  unreachable
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  %object = extractvalue { ptr, i32 } %e, 0
  call ptr @__cxa_begin_catch(ptr %object)
  call void @call_back(i32 %way)
  invoke void @__cxa_rethrow() to label %never unwind label %again
again:
  %e2 = landingpad { ptr, i32 } catch ptr null
  %object2 = extractvalue { ptr, i32 } %e2, 0
  call void @__cxa_end_catch()
  %number = call ptr @__cxa_begin_catch(ptr %object2)
  %r = load i32, ptr %number
  call void @__cxa_end_catch()
  ret i32 %r
}
"#;

#[test]
fn a_trap_in_an_inner_call_leaves_the_outer_handler_its_exception() {
    let mut jit = with_libc(&(THROWING.to_owned() + NESTED));
    jit.register("fail", || Err::<(), _>("it fails")).unwrap();
    let inner = jit.function::<(i32,), ()>("inner").unwrap();
    jit.register("call_back", move |way: i32| assert!(inner.call((way,)).is_err())).unwrap();
    let outer = jit.function::<(i32,), i32>("outer").unwrap();
    assert_eq!([0, 1].map(|way| outer.call((way,)).map_err(|trap| trap.kind)), [Ok(1), Ok(1)]);
}

#[test]
fn a_trap_has_no_frames_of_an_exception_that_a_cleanup_has_stopped() {
    let mut jit = with_libc(&format!(
        "{THROWING}
        define i32 @divide(i32 %n) {{ %x = udiv i32 1, %n  ret i32 %x }}
        define i32 @stop(i32 %n) personality ptr @chrec.personality {{
          invoke void @throw(i32 1) to label %fine unwind label %pad
        fine: ret i32 0
        pad:
          %e = landingpad {{ ptr, i32 }} cleanup
          %object = extractvalue {{ ptr, i32 }} %e, 0
          call void @chrec.discard(ptr %object)
          %x = call i32 @divide(i32 %n)
          ret i32 %x }}"
    ));
    let [stop, divide] = ["stop", "divide"].map(|name| jit.function::<(i32,), i32>(name).unwrap());
    assert_eq!(stop.call((1,)), Ok(1));
    for function in [divide, stop] {
        let trap = function.call((0,)).unwrap_err();
        assert_eq!(&*trap.backtrace.frames()[0].function, "@divide");
    }
}

#[test]
fn no_pass_changes_which_pads_a_thread_s_exit_runs() {
    let (cleans, catches) = ("cleanup", "catch ptr null");
    // Each pad notes that it has run.
    let function = |head: &str, callee: &str, pad: &str, bit: u8| {
        format!(
            "define {head} personality ptr @chrec.personality {{
               invoke void {callee} to label %fine unwind label %pad
             fine: ret void
             pad:
               %e = landingpad {{ ptr, i32 }} {pad}
               atomicrmw or ptr @cleanups, i8 {bit} monotonic
               {} }}\n",
            if pad == cleans { "resume { ptr, i32 } %e" } else { "ret void" }
        )
    };
    let mut found = Vec::new();
    for (inner, attribute, outer) in
        [(cleans, "", catches), (catches, "", cleans), (catches, "noinline", cleans)]
    {
        let head = format!("internal void @inner() {attribute}");
        let mut jit = with_libc(&format!(
            "{THROWING}{}{}",
            function(&head, "@leave_thread(i32 0)", inner, 1),
            function("void @outer()", "@inner()", outer, 2)
        ));
        assert_eq!(trap(&mut jit, "outer", &[]), TrapKind::Exited(0));
        found.extend(jit.read("cleanups", 1).unwrap());
    }
    assert_eq!(found, [1, 2, 2]);
}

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

#[test]
fn a_thread_s_exit_runs_the_cleanups_of_c_s_library() {
    in_own_process(|| {
        let mut jit = with_libc(&(THROWING.to_owned() + PRINTING));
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
        let mut jit = with_libc(&[THROWING, PRINTING, COROUTINE].concat());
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
        let mut jit = with_libc(&(THROWING.to_owned() + PRINTING));
        let work = jit.address("throw").unwrap() as i128;
        assert!(matches!(trap(&mut jit, "print_with", &[work]), TrapKind::Uncaught(_)));
        assert_eq!(call(&mut jit, "jump", &[]), 1);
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
