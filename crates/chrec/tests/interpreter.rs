//! The interpreter finds what the LangRef forbids, and allows what comes close to it.

use std::fs;

use chrec::Session;
use chrec::interpret::{Baseline, edge_case_arguments};

/// Each function in these files follows a line `; gives: TEXT`, where the text is its result or a
/// part of the reason why it has none.
#[test]
fn functions_give_what_their_comments_say() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../test-data/semantics");
    let mut checked = 0;
    for entry in fs::read_dir(folder).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        let session = Session::new(&text);
        let program = session.program().unwrap();
        for case in text.split("; gives: ").skip(1) {
            let (expected, function) = case.split_once('\n').unwrap();
            let name = &function[function.find('@').unwrap()..];
            let name = name.split_once('(').unwrap().0;
            match program.observe(name, &[], 20_000_000).result {
                Ok(value) => assert_eq!(value.to_string(), expected, "{name}"),
                Err(failure) => {
                    assert!(failure.stop.to_string().ends_with(expected), "{name}: {failure}")
                }
            }
            checked += 1;
        }
    }
    assert!(checked > 50);
}

/// Whether the second body may replace the first.
fn refines(before: &str, after: &str) -> bool {
    let [before, after] = [before, after].map(|body| {
        Session::new(&format!(
            "@g = global i8 0\ndeclare void @seen(i8)\ndefine i8 @f(i8 %x, ptr %p) {{ {body} }}"
        ))
    });
    let (before, mut baseline) = (before.program().unwrap(), Baseline::default());
    for arguments in edge_case_arguments(before.functions().next().unwrap().1.body, 0).take(200) {
        baseline.add(&before, "@f", arguments, 10_000);
    }
    assert!(!baseline.runs.is_empty());
    baseline.check(&after.program().unwrap()).is_ok()
}

#[test]
fn refinement_goes_one_way() {
    let weaker_and_stronger = [
        ("%y = add nsw i8 %x, 1  ret i8 %y", "%y = add i8 %x, 1  ret i8 %y"),
        ("ret i8 poison", "ret i8 undef"),
        ("ret i8 undef", "ret i8 5"),
        ("ret i8 %x", "%y = freeze i8 %x  ret i8 %y"),
        ("%y = udiv i8 1, %x  ret i8 0", "ret i8 0"),
        ("store i8 poison, ptr %p  ret i8 0", "ret i8 0"),
    ];
    for (weaker, stronger) in weaker_and_stronger {
        assert!(refines(weaker, stronger), "{weaker}");
        assert!(!refines(stronger, weaker), "{stronger}");
    }
}

#[test]
fn effects_must_be_kept_in_order() {
    let different = [
        ("call void @seen(i8 %x)  ret i8 0", "ret i8 0"),
        (
            "store i8 1, ptr @g  call void @seen(i8 0)  store i8 2, ptr @g  ret i8 0",
            "call void @seen(i8 0)  store i8 2, ptr @g  ret i8 0",
        ),
        (
            "call void @seen(i8 0)  %y = load i8, ptr @g  ret i8 %y",
            "%y = load i8, ptr @g  call void @seen(i8 0)  ret i8 %y",
        ),
        ("%y = load volatile i8, ptr %p  ret i8 0", "ret i8 0"),
        ("store i8 %x, ptr %p  ret i8 0", "ret i8 0"),
        ("br label %spin  spin: br label %spin", "ret i8 0"),
    ];
    for (one, other) in different {
        assert!(refines(one, one), "{one}");
        assert!(!refines(one, other) && !refines(other, one), "{one}");
    }
}

/// Whether the second module may replace the first, as far as a call of `@f` shows.
fn module_refines(before: &str, after: &str) -> bool {
    let [before, after] = [before, after].map(Session::new);
    let mut baseline = Baseline::default();
    assert!(baseline.add(&before.program().unwrap(), "@f", Vec::new(), 100).is_none());
    baseline.check(&after.program().unwrap()).is_ok()
}

#[test]
fn an_address_does_not_depend_on_other_objects() {
    let module = |extra: &str, allocation: &str, stored: &str| {
        format!(
            "{extra}  @a = global ptr null  @b = global ptr null  declare ptr @malloc(i64)
             define ptr @f() {{
               {allocation}  %new = call ptr @malloc(i64 4)
               store ptr %new, ptr @a  store ptr {stored}, ptr @b  ret ptr @f
             }}"
        )
    };
    let before = module("@dead = internal global i64 0", "call ptr @malloc(i64 9)", "@a");
    assert!(module_refines(&before, &module("", "", "@a")));
    assert!(!module_refines(&before, &module("", "", "@b")));
    assert!(!module_refines(&before, &module("", "", "%new")));
}

#[test]
fn an_unknown_call_writes_only_what_it_can_name() {
    for (linkage, may_fold) in [("internal", true), ("", false)] {
        let [before, after] = ["%x", "77"].map(|result| {
            format!(
                "@g = {linkage} global i8 77  declare void @unknown()
                 define i8 @f() {{ call void @unknown()  %x = load i8, ptr @g  ret i8 {result} }}"
            )
        });
        assert_eq!(module_refines(&before, &after), may_fold, "{linkage}");
    }
}

#[test]
fn a_run_that_loads_the_address_of_a_variable_as_a_number_binds_no_other() {
    let is_binding = |ty: &str| {
        let session = chrec::Session::new(&format!(
            "define void @f() {{ %v = alloca ptr  store ptr %v, ptr %v  load {ty}, ptr %v  ret void }}"
        ));
        session.program().unwrap().observe("@f", &[], 100).is_binding()
    };
    assert_eq!(["ptr", "i32"].map(is_binding), [true, false]);
}
