//! Which units an edit asks for again.

use chrec::jit::Jit;
use chrec::{ErrorKind, Session};

use crate::{assert_mentions, call, trap};

const MODULE: &str = r#"
%pair = type { i32, i32 }
$group = comdat any
@data = global %pair { i32 1, i32 2 }
define i32 @leaf() noinline { ret i32 1 }
define i32 @caller() { %x = call i32 @leaf()  ret i32 %x }
define i32 @field() {
  %p = getelementptr %pair, ptr @data, i32 0, i32 1  %x = load i32, ptr %p  ret i32 %x }
define i32 @grouped() comdat($group) { ret i32 3 }
define i32 @annotated() #0 { ret i32 4, !note !0 }
define i32 @never_asked_for() { %x = call i32 @leaf()  ret i32 %x }
attributes #0 = { nounwind }
!0 = !{}
"#;

fn compiled() -> Jit {
    let mut jit = Jit::from_session(Session::with_log(MODULE));
    for name in ["caller", "field", "grouped", "annotated"] {
        call(&mut jit, name, &[]);
    }
    jit.session().take_log();
    jit
}

/// How many units have been asked for, whether they ran or not, and how many functions compiled.
fn work(jit: &Jit) -> (usize, usize) {
    let log = jit.session().take_log();
    (log.executed.of("unit") + log.reused.of("unit"), log.executed.of("machine_code"))
}

#[test]
fn an_edit_reaches_only_the_units_that_have_read_it() {
    for (edit, expected) in [
        ("define i32 @leaf() noinline { ret i32 5 }", (1, 1)),
        ("define i32 @leaf() noinline nounwind { ret i32 1 }", (2, 2)),
        ("define i32 @never_asked_for() { %y = call i32 @leaf()  ret i32 0 }", (0, 0)),
        // Any user of `@leaf` might be the one that takes the address of one of its blocks.
        ("define i32 @never_asked_for() { ret i32 0 }", (1, 0)),
        ("define i32 @new() { ret i32 0 }", (0, 0)),
        ("declare double @llvm.sqrt.f64(double)", (0, 0)),
        ("attributes #0 = { cold }", (1, 1)),
        ("attributes #1 = { cold }", (0, 0)),
        ("@data = global %pair { i32 7, i32 8 }", (2, 0)),
        ("%pair = type { i32, i32, i32 }\n@data = global %pair zeroinitializer", (2, 1)),
    ] {
        let mut jit = compiled();
        jit.define(edit).unwrap();
        assert_eq!(work(&jit), expected, "{edit}");
    }
}

#[test]
fn a_removal_reaches_only_the_function_and_its_callers() {
    let mut jit = compiled();
    jit.remove("field").unwrap();
    assert_eq!(work(&jit), (0, 0));
    jit.remove("leaf").unwrap();
    assert_eq!(work(&jit), (1, 0));
    assert_mentions(trap(&mut jit, "caller", &[]), &["@leaf is not defined"]);
}

#[test]
fn renaming_a_global_compiles_nothing() {
    let mut jit = compiled();
    jit.set_text(&MODULE.replace("@data", "@renamed")).unwrap();
    assert_eq!((work(&jit), call(&mut jit, "field", &[])), ((2, 0), 2));
}

#[test]
fn a_name_that_is_only_mentioned_is_missed_too() {
    for (line, name) in [("$group = comdat any", "`$group`"), ("!0 = !{}", "`!0`")] {
        let mut jit = compiled();
        let errors = jit.set_text(&MODULE.replace(line, "")).unwrap_err();
        assert_eq!(errors.kind(), ErrorKind::MissingSymbol);
        assert_mentions(errors, &[name]);
        jit.set_text(MODULE).unwrap();
    }
}

#[test]
fn a_new_data_layout_reaches_what_was_laid_out() {
    let mut jit = Jit::new(
        "define i64 @size() { ret i64 ptrtoint (ptr getelementptr ({ i8, i64 }, ptr null, i32 1) to i64) }",
    );
    assert_eq!(call(&mut jit, "size", &[]), 16);
    jit.define("target datalayout = \"e-i64:32\"").unwrap();
    assert_eq!(call(&mut jit, "size", &[]), 12);
}

#[test]
fn edits_reach_their_units_after_a_renewal() {
    let mut jit = Jit::from_session(Session::for_one_version(MODULE));
    assert_eq!(call(&mut jit, "caller", &[]), 1);
    for result in 2..5 {
        jit.define(&format!("define i32 @leaf() noinline {{ ret i32 {result} }}")).unwrap();
        assert_eq!(call(&mut jit, "caller", &[]), result);
    }
    assert!(jit.session().renewals() > 0);
}
