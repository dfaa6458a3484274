//! Each way to edit a session, and what it gives while parts of the module are broken.

use chrec::Session;
use expect_test::expect;

use crate::{MODULE, logged, pipeline, replaced};

const ONE: &str = "define i32 @one() {\n  ret i32 1\n}\n";
const TWO: &str = "define i32 @two() {\n  ret i32 2\n}\n";

#[test]
fn a_broken_function_leaves_the_others_usable() {
    let pipeline = pipeline("default");
    let good = Session::new(MODULE);
    for (old, new) in
        [("%got = call", "%got = cal"), ("  ret i32 %got\n}", ""), ("%got = call", "\"")]
    {
        let broken = Session::new(&replaced(MODULE, old, new));
        assert_eq!(broken.check_function("calls"), broken.check());
        assert!(broken.check().is_err());
        for name in ["fields", "lookup", "plain"] {
            let expected = good.optimize_function(name, &pipeline).unwrap();
            assert_eq!(broken.optimize_function(name, &pipeline), Ok(expected));
        }
    }
}

#[test]
fn the_caller_of_a_broken_function_is_usable() {
    let caller = "define i32 @caller() {\n  %x = call i32 @one()\n  ret i32 %x\n}\n";
    let session = Session::new(&[&replaced(ONE, "ret", "rat"), caller].concat());
    assert_eq!(session.optimize_function("caller", &pipeline("none")).unwrap(), caller);
}

#[test]
fn define_adds_and_replaces_and_remove_removes() {
    let mut session = Session::new(ONE.trim_end());
    session.define(TWO.trim_end()).unwrap();
    assert_eq!(session.text(), [ONE, TWO].concat());
    session.define(&replaced(ONE, "i32 1", "i32 11")).unwrap();
    assert_eq!(session.text(), [&replaced(ONE, "i32 1", "i32 11"), TWO].concat());
    session.remove("one").unwrap();
    assert_eq!(session.text(), TWO);
    assert_eq!(session.functions().collect::<Vec<_>>(), ["two"]);
    session.remove("@two").unwrap();
    assert_eq!(session.text(), "");
}

#[test]
fn a_failed_definition_keeps_the_old_one_and_points_into_the_given_text() {
    let mut session = Session::new(ONE.trim_end());
    let errors =
        session.define(&[TWO, &replaced(ONE, "i32 1", "i32 %x"), TWO].concat()).unwrap_err();
    expect![[r#"
        error: `%x` is not defined
         --> input:5:11
          |
        5 |   ret i32 %x
          |           ^^
        error: `@two` is defined twice
         --> input:7:12
          |
        7 | define i32 @two() {
          |            ^^^^
    "#]]
    .assert_eq(&errors.to_string());
    assert_eq!(session.text(), ONE.trim_end());
    assert_eq!(session.check(), Ok(()));
}

#[test]
fn functions_that_call_each_other_are_defined_together() {
    let calls = |one: &str, other: &str| {
        format!("define void @{one}() {{ call void @{other}() ret void }}")
    };
    let mut session = Session::new("");
    assert!(session.define(&calls("ping", "pong")).is_err());
    session.define(&[calls("ping", "pong"), calls("pong", "ping")].concat()).unwrap();
    session.remove("pong").unwrap();
    expect![[r#"
        error: `@pong` is not defined
         --> input:1:33
          |
        1 | define void @ping() { call void @pong() ret void }
          |                                 ^^^^^
    "#]]
    .assert_eq(&session.check().unwrap_err().to_string());
}

#[test]
fn the_target_and_types_go_where_llvm_needs_them() {
    let mut session = Session::new(ONE);
    session.define("%T = type { i8 }\ntarget triple = \"x86_64\"\n%U = type { %T }").unwrap();
    let expected =
        ["target triple = \"x86_64\"\n%T = type { i8 }\n%U = type { %T }\n", ONE].concat();
    assert_eq!(session.text(), expected);
}

#[test]
fn names_may_need_quotes() {
    let mut session = Session::new(&replaced(ONE, "@one", "@\"one two\""));
    for name in ["one two", "\"one two\"", "@\"one\\20two\""] {
        assert_eq!(session.check_function(name), Ok(()));
    }
    session.remove("one two").unwrap();
}

#[test]
fn bad_requests_are_errors_and_change_nothing() {
    let text = format!("; é\n{ONE}/* open");
    let mut session = Session::new(&text);
    let errors = [
        session.edit(3..3, "x"),
        session.edit(0..1000, "x"),
        session.remove("two"),
        session.check_function("two"),
        session.check_function(""),
        session.define("hello"),
        session.define(TWO),
    ];
    expect![[r#"
        error: 3..3 is not a range of whole characters in a text of 46 bytes
        error: 0..1000 is not a range of whole characters in a text of 46 bytes
        error: `@two` is not defined
        error: no function `@two` is defined
        error: no function `@""` is defined
        error: expected a function, global, type, attribute group or metadata, found `hello`
         --> input:1:1
          |
        1 | hello
          | ^^^^^
        error: the module ends inside a `/*` comment
         --> input:1:1
          |
        1 | define i32 @two() {
          | ^
    "#]]
    .assert_eq(&errors.map(|error| error.unwrap_err().to_string()).concat());
    assert_eq!(session.text(), text);
}

#[test]
fn every_revision_between_passes_can_be_read() {
    let (session, pipeline) = (logged(MODULE), pipeline("lcssa,lcssa,loop-unroll"));
    let result = session.optimize_function("calls", &pipeline).unwrap();
    session.take_log();
    let revisions = session.revisions("calls", &pipeline).unwrap();
    assert_eq!(session.take_log().executed.of("run_pass"), 0);
    assert_eq!(
        revisions.iter().map(|revision| revision.pass.clone()).collect::<Vec<_>>(),
        pipeline.passes
    );
    assert!(revisions[0].changed && revisions[0].text.contains("lcssa"));
    assert!(!revisions[1].changed);
    assert_eq!(revisions[2].text, result);
}

/// A function without loops, whose body weighs about half a megabyte.
pub fn heavy(version: usize) -> String {
    let sums: String = (0..1000)
        .map(|k| format!("%{} = add i64 %{}, {}\n", k + 1, k, version * 1000 + k))
        .collect();
    format!("define i64 @heavy(i64 %0) {{\nentry:\n{sums}ret i64 %1000\n}}\n")
}

#[test]
fn a_session_renews_itself_now_and_then_and_its_results_stay_the_same() {
    let (mut session, pipeline) = (logged(MODULE), pipeline("none"));
    for version in 0..100 {
        session.define(&heavy(version)).unwrap();
    }
    assert_eq!(session.renewals(), 1);
    assert!(session.take_log().renewed);
    assert_eq!(session.text(), [MODULE, &heavy(99)].concat());
    assert_eq!(session.optimize(&pipeline), Session::new(&session.text()).optimize(&pipeline));
}

#[test]
fn edits_that_leave_nothing_behind_bring_no_renewal() {
    let mut session = Session::new("");
    for version in 0..100 {
        session.define(&heavy(version % 2)).unwrap();
    }
    assert_eq!(session.renewals(), 0);
}

#[test]
fn a_session_for_one_version_can_still_be_edited() {
    let mut session = Session::for_one_version(ONE);
    session.define(TWO).unwrap();
    session.remove("one").unwrap();
    assert_eq!(
        (session.optimize(&pipeline("none")).unwrap().as_str(), session.renewals()),
        (TWO, 1)
    );
}
