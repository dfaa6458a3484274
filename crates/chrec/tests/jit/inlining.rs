//! Hot reload where a callee may be a part of its caller's code.

use std::sync::{Arc, Barrier};

use chrec::jit::{Jit, TrapKind};
use chrec::{ErrorKind, Pipeline};

use crate::{assert_mentions, call, trap};

fn callee(linkage: &str, result: i64) -> String {
    format!("define {linkage} i64 @callee() {{ ret i64 {result} }}")
}

/// `@outer` reaches `@callee` only through another function that may be inlined.
fn module(linkage: &str, inline_externals: bool) -> Jit {
    let mut jit = Jit::new(&format!(
        "{}
         declare void @wait()
         define i64 @waiting() {{ call void @wait()  %x = call i64 @callee()  ret i64 %x }}
         define internal i64 @middle() {{ %x = call i64 @callee()  %y = add i64 %x, 10  ret i64 %y }}
         define i64 @outer() {{ %x = call i64 @middle()  ret i64 %x }}",
        callee(linkage, 1)
    ));
    let mut pipeline = Pipeline::default();
    pipeline.options.inline_externals = inline_externals;
    jit.set_pipeline(pipeline).unwrap();
    jit
}

/// A callee's linkage, whether external functions may be inlined, and whether that one then is.
const CALLEES: [(&str, bool, bool); 4] = [
    ("", false, false),
    ("", true, true),
    ("internal", false, true),
    ("linkonce_odr", false, true),
];

#[test]
fn a_running_call_reaches_a_redefinition_unless_it_has_inlined_the_old_code() {
    for (linkage, inline_externals, is_inlined) in CALLEES {
        let (mut jit, barrier) = (module(linkage, inline_externals), Arc::new(Barrier::new(2)));
        let inside = Arc::clone(&barrier);
        jit.register("wait", move || _ = (inside.wait(), inside.wait())).unwrap();
        let waiting = jit.function::<(), i64>("waiting").unwrap();
        std::thread::scope(|scope| {
            let running = scope.spawn(|| waiting.call(()));
            barrier.wait();
            let defined = jit.define(&callee(linkage, 2));
            barrier.wait();
            defined.unwrap();
            assert_eq!(running.join().unwrap(), Ok(if is_inlined { 1 } else { 2 }), "{linkage}");
        });
        jit.register("wait", || ()).unwrap();
        assert_eq!(waiting.call(()), Ok(2), "{linkage}");
    }
}

#[test]
fn redefining_or_removing_a_callee_reaches_its_callers_in_the_same_step() {
    for (linkage, inline_externals, _) in CALLEES {
        let mut jit = module(linkage, inline_externals);
        // Unlike `Jit::call`, a handle compiles nothing.
        let outer = jit.function::<(), i64>("outer").unwrap();
        assert_eq!(outer.call(()), Ok(11));
        jit.define(&callee(linkage, 2)).unwrap();
        assert_eq!(outer.call(()), Ok(12), "{linkage}");
        jit.remove("callee").unwrap();
        let kind = outer.call(()).unwrap_err().kind;
        assert!(matches!(kind, TrapKind::Unavailable(_)), "{linkage}: {kind:?}");
        jit.define(&callee(linkage, 3)).unwrap();
        assert_eq!(outer.call(()), Ok(13), "{linkage}");
        let text = jit.session().text().replace("ret i64 3", "ret i64 4");
        jit.set_text(&text).unwrap();
        assert_eq!(outer.call(()), Ok(14), "{linkage}");
    }
}

#[test]
fn a_caller_assumes_nothing_of_an_external_callee() {
    let mut jit = Jit::new(
        "@count = global i64 0
         define void @step() noinline { ret void }
         define i64 @f() { store i64 5, ptr @count  call void @step()  %x = load i64, ptr @count  ret i64 %x }",
    );
    let f = jit.function::<(), i64>("f").unwrap();
    jit.define("define void @step() noinline { store i64 6, ptr @count  ret void }").unwrap();
    assert_eq!(f.call(()), Ok(6));
}

#[test]
fn the_host_may_call_an_internal_function_with_other_arguments_than_the_module_does() {
    let mut jit = Jit::new(
        "define internal i64 @share(i64 %n) noinline { %x = udiv i64 12, %n  ret i64 %x }
         define i64 @f() { %x = call i64 @share(i64 3)  ret i64 %x }",
    );
    assert_eq!((call(&mut jit, "f", &[]), call(&mut jit, "share", &[6])), (4, 2));
    assert_eq!(trap(&mut jit, "share", &[0]), TrapKind::DivisionByZero);
}

#[test]
fn the_host_writes_variables_and_defines_constants_anew() {
    let mut jit = Jit::new(
        "@fixed = constant i8 1
         @same = alias i8, ptr @fixed
         @only_read = internal global i8 10
         define i8 @f() { %a = load i8, ptr @fixed  %b = load i8, ptr @only_read  %c = add i8 %a, %b  ret i8 %c }",
    );
    let f = jit.function::<(), i8>("f").unwrap();
    for name in ["fixed", "same"] {
        let errors = jit.write(name, &[2]).unwrap_err();
        assert_eq!(errors.kind(), ErrorKind::Request);
        assert_mentions(errors, &["is a constant"]);
    }
    jit.write("only_read", &[20]).unwrap();
    assert_eq!(f.call(()), Ok(21));
    jit.define("@fixed = constant i8 2").unwrap();
    assert_eq!(f.call(()), Ok(22));
}

#[test]
fn a_cycle_of_tail_calls_still_takes_no_stack_once_a_link_is_inlined() {
    // The two shared returns put two jumps behind the inlined tail call.
    for variable in ["alloca i64", "alloca i64, i64 %count"] {
        let mut jit = Jit::new(&format!(
            "@seen = global ptr null
             define void @show(ptr %p) noinline {{ store volatile ptr %p, ptr @seen  ret void }}
             define internal i64 @link(i64 %n) alwaysinline {{
             entry:
               %count = and i64 %n, 7
               %variable = {variable}
               call void @show(ptr %variable)
               %is_done = icmp eq i64 %n, 0
               br i1 %is_done, label %exit, label %again
             again:
               %less = sub i64 %n, 1
               %deeper = tail call i64 @start(i64 %less)
               br label %exit
             exit:
               %result = phi i64 [ 7, %entry ], [ %deeper, %again ]
               ret i64 %result
             }}
             define i64 @start(i64 %n) noinline {{ %r = tail call i64 @checked(i64 %n)  ret i64 %r }}
             define i64 @checked(i64 %n) noinline {{
             entry:
               %is_negative = icmp slt i64 %n, 0
               br i1 %is_negative, label %exit, label %valid
             valid:
               %linked = tail call i64 @link(i64 %n)
               br label %exit
             exit:
               %result = phi i64 [ 9, %entry ], [ %linked, %valid ]
               ret i64 %result
             }}"
        ));
        assert_eq!(call(&mut jit, "start", &[1_000_000]), 7, "{variable}");
        assert_eq!(call(&mut jit, "start", &[-1]), 9, "{variable}");
    }
}
