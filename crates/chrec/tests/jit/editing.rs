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
    let unsupported = "module asm \"\"\n!named = !{}\n@new = global i8 0\ndefine i64 @step() { %x = call i64 asm \"rdtsc\", \"=r\"()  ret i64 %x }";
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

#[test]
fn tail_calls_reach_a_redefinition_and_take_no_stack() {
    let version = |result: i64| {
        format!(
            "define i64 @ping(i64 %n) {{
               %is_done = icmp eq i64 %n, 0  br i1 %is_done, label %done, label %more
             done: ret i64 {result}
             more: %less = sub i64 %n, 1  %r = musttail call i64 @pong(i64 %less)  ret i64 %r }}"
        )
    };
    let pong = "declare void @visit(i64)
        define i64 @pong(i64 %n) { call void @visit(i64 %n)  %r = musttail call i64 @ping(i64 %n)  ret i64 %r }";
    let (mut jit, barrier) = (Jit::new(&(version(1) + pong)), Arc::new(Barrier::new(2)));
    let inside = Arc::clone(&barrier);
    let visit = move |n: i64| {
        if n == 500_000 {
            _ = (inside.wait(), inside.wait());
        }
    };
    jit.register("visit", visit).unwrap();
    let ping = jit.function::<(i64,), i64>("ping").unwrap();
    let caller = std::thread::spawn(move || ping.call((1_000_000,)));
    barrier.wait();
    jit.define(&version(2)).unwrap();
    barrier.wait();
    assert_eq!(caller.join().unwrap(), Ok(2));
}

#[test]
fn a_stored_label_keeps_its_meaning_through_edits() {
    let version = |labels: &[&str], factor: usize| {
        let targets: Vec<String> = labels.iter().map(|label| format!("label %{label}")).collect();
        let block = |label: &&str| {
            format!(
                "{label}: store volatile ptr blockaddress(@jump, %{label}), ptr @last  ret i64 {}\n",
                label.len() * factor
            )
        };
        format!(
            "define i64 @jump() {{ %to = load ptr, ptr @saved  indirectbr ptr %to, [{}]\n{} }}",
            targets.join(", "),
            labels.iter().map(block).collect::<String>()
        )
    };
    let variables = "@saved = global ptr blockaddress(@jump, %bb)  @last = global ptr null\n";
    let mut jit = Jit::new(&(variables.to_owned() + &version(&["bb", "ccc"], 1)));
    assert_eq!(call(&mut jit, "jump", &[]), 2);
    let stored = jit.read("last", 8).unwrap();

    jit.define(&version(&["a", "ccc", "bb"], 10)).unwrap();
    jit.write("saved", &stored).unwrap();
    assert_eq!(call(&mut jit, "jump", &[]), 20);
    for number in [0, 99_u64] {
        jit.write("saved", &number.to_le_bytes()).unwrap();
        assert_eq!(trap(&mut jit, "jump", &[]), crate::TrapKind::Unreachable);
    }
}

#[test]
fn an_address_follows_its_functions_alignment_and_the_old_one_still_works() {
    let mut jit = Jit::new(
        "define i64 @f() { ret i64 1 }  @pointer = global ptr @f
         define i64 @through(ptr %f) { %r = call i64 %f()  ret i64 %r }",
    );
    let old = jit.address("f").unwrap();
    jit.address("pointer").unwrap();
    jit.define("define i64 @f() align 8192 { ret i64 2 }").unwrap();
    let new = jit.address("f").unwrap();
    assert_eq!((new % 8192, jit.read("pointer", 8).unwrap()), (0, new.to_le_bytes().to_vec()));
    assert_eq!([old, new].map(|address| call(&mut jit, "through", &[address as i128])), [2, 2]);
    assert_mentions(
        jit.define("define i64 @f() prologue i8 144 { ret i64 3 }"),
        &["cannot", "`prologue`"],
    );
}
