//! Definitions that change under their callers.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::SeqCst};
use std::sync::{Arc, Barrier};

use chrec::Session;
use chrec::jit::Jit;

use crate::{assert_mentions, call, trap};

const COUNTER: &str = "
@count = global i64 0
@indirect = global ptr @step
define i64 @step() { ret i64 1 }
define i64 @advance() {
  %direct = call i64 @step()
  %callee = load ptr, ptr @indirect
  %again = call i64 %callee()
  %old = load i64, ptr @count
  %half = add i64 %old, %direct
  %new = add i64 %half, %again
  store i64 %new, ptr @count
  ret i64 %new
}
";

fn step(size: i64) -> String {
    format!("define i64 @step() {{ ret i64 {size} }}")
}

#[test]
fn callers_reach_new_code_and_globals_keep_their_values() {
    let mut jit = Jit::from_session(Session::with_log(COUNTER));
    let advance = jit.function::<(), i64>("advance").unwrap();
    assert_eq!(advance.call(()), Ok(2));
    jit.session().take_log();
    jit.define(&step(10)).unwrap();
    assert_eq!(advance.call(()), Ok(22));
    assert_eq!(jit.session().take_log().executed.of("machine_code"), 1);

    jit.set_text(&COUNTER.replace("i64 1 }", "i64 100 }")).unwrap();
    jit.set_pipeline("none".parse().unwrap()).unwrap();
    assert_eq!(advance.call(()), Ok(222));
    drop(jit);
    assert_eq!(advance.call(()), Ok(422));
}

#[test]
fn a_global_that_is_defined_anew_starts_again() {
    let mut jit = Jit::new(COUNTER);
    assert_eq!(call(&mut jit, "advance", &[]), 2);
    jit.define("@count = global i64 50").unwrap();
    assert_eq!(call(&mut jit, "advance", &[]), 52);
    // It has to move, and so must the code's and the data's addresses of it.
    jit.define("@pointer = global ptr @count").unwrap();
    jit.address("pointer").unwrap();
    jit.define("@count = global { i64, [99 x i64] } { i64 70, [99 x i64] zeroinitializer }")
        .unwrap();
    assert_eq!(call(&mut jit, "advance", &[]), 72);
    assert_eq!(jit.read("pointer", 8).unwrap(), jit.address("count").unwrap().to_le_bytes());
}

#[test]
fn a_failed_edit_keeps_the_old_version() {
    let mut jit = Jit::new(COUNTER);
    let step = jit.function::<(), i64>("step").unwrap();
    assert_mentions(jit.define("define i64 @step() { ret i64 %nothing }"), &["%nothing"]);
    let unsupported =
        "@new = global i8 0\ndefine i64 @step() { %x = call i64 asm \"\", \"=r\"()  ret i64 %x }";
    assert_mentions(jit.define(unsupported), &["@step", "inline assembly"]);
    assert_eq!((step.call(()), jit.session().text().as_str()), (Ok(1), COUNTER));

    assert_mentions(jit.set_text(&COUNTER.replace("ret i64 1", "ret i64")), &["error"]);
    assert_eq!(step.call(()), Ok(1));
    jit.set_text(&COUNTER.replace("ret i64 1", "ret i64 4")).unwrap();
    assert_eq!(step.call(()), Ok(4));
}

#[test]
fn handles_survive_removal_and_another_signature() {
    let mut jit = Jit::new(COUNTER);
    let handle = jit.function::<(), i64>("step").unwrap();
    assert_eq!(call(&mut jit, "advance", &[]), 2);
    jit.remove("step").unwrap();
    assert_mentions(handle.call(()), &["@step is not defined"]);
    assert_mentions(trap(&mut jit, "advance", &[]), &["@step is not defined"]);

    jit.define("define i8 @step(ptr %p) { ret i8 0 }").unwrap();
    assert_mentions(handle.call(()), &["@step is `i8 (ptr)`, but is called as `i64 ()`"]);
    jit.define(&step(3)).unwrap();
    assert_eq!((handle.call(()), call(&mut jit, "advance", &[])), (Ok(3), 8));
}

#[test]
fn a_function_works_once_what_it_lacked_is_defined() {
    let mut jit = Jit::new("define i64 @f() { %r = call i64 @step()  ret i64 %r }");
    assert_mentions(jit.signature("f"), &["`@step` is not defined"]);
    jit.define(&step(6)).unwrap();
    assert_eq!(call(&mut jit, "f", &[]), 6);
}

#[test]
fn old_code_stays_until_the_calls_in_it_have_ended() {
    let version = |result: i64| {
        format!("declare void @wait()\ndefine i64 @f() {{ call void @wait()  ret i64 {result} }}")
    };
    let (mut jit, barrier) = (Jit::new(&version(0)), Arc::new(Barrier::new(2)));
    let inside = Arc::clone(&barrier);
    jit.register("wait", move || _ = (inside.wait(), inside.wait())).unwrap();
    let (f, size) = (jit.function::<(), i64>("f").unwrap(), jit.code_size());
    let caller = std::thread::spawn(move || f.call(()));
    barrier.wait();
    (1..=20).for_each(|result| jit.define(&version(result)).unwrap());
    assert!(jit.code_size() > size);
    barrier.wait();
    assert_eq!(caller.join().unwrap(), Ok(0));
    assert_eq!(jit.code_size(), size);
}

#[test]
fn other_threads_always_get_a_current_answer() {
    let mut jit = Jit::new(&step(0));
    let (handle, size) = (jit.function::<(), i64>("step").unwrap(), jit.code_size());
    let (installed, done) = (AtomicI64::new(0), AtomicBool::new(false));
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                while !done.load(SeqCst) {
                    let (before, answer) = (installed.load(SeqCst), handle.call(()).unwrap());
                    assert!((before..=installed.load(SeqCst) + 1).contains(&answer));
                    std::thread::yield_now();
                }
            });
        }
        for version in 1..=300 {
            jit.define(&step(version)).unwrap();
            installed.store(version, SeqCst);
        }
        done.store(true, SeqCst);
    });
    assert_eq!(jit.code_size(), size);
}
