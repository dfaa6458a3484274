//! Exceptions that reach the host, and unwind tables through edits.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use chrec::jit::TrapKind;

use crate::{call, in_own_process, trap, with_libc};

pub(crate) const THROWING: &str = r#"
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
pub(crate) fn catcher(version: usize) -> String {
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

#[test]
fn a_filter_stops_what_it_does_not_list() {
    let mut jit = with_libc(THROWING);
    let [listed, other] = ["throw", "from_library"].map(|name| jit.address(name).unwrap() as i128);
    assert!(matches!(trap(&mut jit, "filter", &[listed]), TrapKind::Uncaught(_)));
    assert!(call(&mut jit, "filter", &[other]) < 0);
}

#[test]
fn a_null_in_a_filter_allows_every_exception() {
    for list in ["[1 x ptr] zeroinitializer", "[2 x ptr] [ptr @_ZTIl, ptr null]"] {
        let mut jit = with_libc(&THROWING.replace("[2 x ptr] [ptr @_ZTIl, ptr @_ZTIi]", list));
        let work = jit.address("throw").unwrap() as i128;
        let uncaught = TrapKind::Uncaught("a C++ exception of type int".to_owned());
        assert_eq!(trap(&mut jit, "filter", &[work]), uncaught);
    }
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
