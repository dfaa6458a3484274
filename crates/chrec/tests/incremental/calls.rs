//! What an edit of one function runs for the others, where passes look across calls.

use chrec::{QueryLog, Session};

use crate::{logged, pipeline, replaced};

const MODULE: &str = include_str!("../../../../test-data/reuse/calls.ll");

/// The log of an edit, whose result must be that of a fresh session.
#[track_caller]
fn edit(before: &str, old: &str, new: &str) -> QueryLog {
    let (mut session, pipeline) = (logged(before), pipeline("default"));
    session.optimize(&pipeline).unwrap();
    session.take_log();
    let after = replaced(before, old, new);
    session.set_text(&after);
    assert_eq!(session.optimize(&pipeline), Session::new(&after).optimize(&pipeline));
    session.take_log()
}

/// The functions for which a pass ran.
fn optimized(log: &QueryLog) -> Vec<&str> {
    let ran_a_pass = log.functions.iter().filter(|(_, own)| own.executed.of("run_pass") > 0);
    ran_a_pass.map(|(name, _)| name.as_str()).collect()
}

/// The functions for which anything ran.
fn touched(log: &QueryLog) -> Vec<&str> {
    log.functions.keys().map(String::as_str).collect()
}

#[test]
fn an_inlined_callee_reruns_those_that_inlined_it_and_is_named_as_the_cause() {
    let log = edit(MODULE, "mul i32 %x, 37", "mul i32 %x, 41");
    assert_eq!(optimized(&log), ["leaf", "middle", "top"]);
    assert_eq!(touched(&log), optimized(&log));
    log.functions.values().for_each(|function| assert_eq!(function.causes, ["@leaf"]));
}

#[test]
fn a_callee_that_simplifies_to_the_same_body_reruns_no_pass_of_a_caller() {
    let log = edit(MODULE, "%y = mul i32 %x, 37", "%same = add i32 %x, 0\n%y = mul i32 %same, 37");
    assert_eq!(optimized(&log), ["leaf"]);
    // Their text has the callee's names, so they are printed again.
    for caller in ["middle", "top"] {
        assert_eq!(log.functions[caller].executed.of("finished"), 0);
    }
}

/// `MODULE` with a function that is too large to inline, and a caller of that.
fn with_large_function() -> String {
    let step = |k: usize| {
        let next = k + 1;
        format!("%m{k} = mul i32 %v{k}, %v0\n%v{next} = xor i32 %m{k}, {}\n", 1000 + k)
    };
    let steps: String = (0..400).map(step).collect();
    format!(
        "{MODULE}
define i32 @large(i32 %v0, ptr %p) {{\n{steps}ret i32 %v400\n}}
define i32 @uses_large(i32 %x, ptr %p) {{
  %before = load i32, ptr %p
  %y = call i32 @large(i32 %x, ptr %p)
  %after = load i32, ptr %p
  %change = sub i32 %after, %before
  %sum = add i32 %y, %change
  ret i32 %sum
}}\n"
    )
}

#[test]
fn a_large_callee_that_keeps_its_summary_reaches_no_caller() {
    let optimized = Session::new(&with_large_function()).optimize(&pipeline("default")).unwrap();
    assert!(!optimized.contains("%after"), "the caller relies on the summary");
    assert_eq!(touched(&edit(&with_large_function(), "%m7, 1007", "%m7, 7")), ["large"]);
}

#[test]
fn a_new_summary_reaches_the_callers() {
    let log = edit(&with_large_function(), "ret i32 %v400", "store i32 0, ptr %p\nret i32 %v400");
    assert_eq!(touched(&log), ["large", "uses_large"]);
    assert_eq!(log.functions["uses_large"].causes, ["@large"]);
}

#[test]
fn nests_that_the_inlined_code_does_not_feed_are_reused() {
    let log = edit(MODULE, "xor i32 %x, 85", "xor i32 %x, 51");
    assert_eq!(optimized(&log), ["mix", "two_nests"]);
    assert_eq!(log.executed.of("optimize_nest"), 1);
}

#[test]
fn a_constant_argument_reaches_the_callee() {
    let log = edit(MODULE, "@scale(i32 %x, i32 3)", "@scale(i32 %x, i32 5)");
    assert_eq!(optimized(&log), ["scale", "triple"]);
    assert_eq!(log.functions["scale"].causes, ["@triple"]);
}

#[test]
fn a_folded_constant_reaches_its_readers() {
    let log = edit(MODULE, "constant i32 7", "constant i32 8");
    assert_eq!(touched(&log), ["reads_limit"]);
    assert_eq!(log.functions["reads_limit"].causes, ["@limit"]);
}

#[test]
fn the_first_store_to_a_variable_reaches_its_readers() {
    let log = edit(MODULE, "store i32 %x, ptr %p", "store i32 %x, ptr @setting");
    assert_eq!(optimized(&log), ["reads_setting", "writes"]);
    assert_eq!(log.functions["reads_setting"].causes, ["@writes"]);
}

#[test]
fn a_dead_function_is_never_optimised() {
    let mut session = logged(MODULE);
    assert!(!session.optimize(&pipeline("default")).unwrap().contains("@unused"));
    assert!(!optimized(&session.take_log()).contains(&"unused"));
    session.define(&replaced(session.source("unused").unwrap(), "99", "98")).unwrap();
    session.optimize(&pipeline("default")).unwrap();
    assert_eq!(optimized(&session.take_log()), [""; 0]);
}

#[test]
fn replacing_a_function_runs_and_checks_as_much_in_a_large_module_as_in_a_small_one() {
    let log_among = |count: usize| {
        let other = |k: usize| {
            format!(
                "define i32 @other{k}(i32 %x) {{\n%y = call i32 @mix(i32 %x)\n\
                 %z = add i32 %y, {k}\nret i32 %z\n}}\n"
            )
        };
        let text = MODULE.to_owned() + &(0..count).map(other).collect::<String>();
        let (mut session, pipeline) = (logged(&text), pipeline("default"));
        session.optimize(&pipeline).unwrap();
        session.take_log();
        session.define(&replaced(session.source("leaf").unwrap(), "37", "41")).unwrap();
        session.optimize_function("top", &pipeline).unwrap();
        let log = session.take_log();
        (log.executed, log.reused)
    };
    assert_eq!(log_among(100), log_among(2_000));
}

#[test]
fn the_order_of_questions_changes_nothing() {
    let pipeline = pipeline("default");
    let names: Vec<String> = Session::new(MODULE).functions().map(str::to_owned).collect();
    let (forwards, backwards) = (Session::new(MODULE), Session::new(MODULE));
    for name in names.iter().rev() {
        backwards.optimize_function(name, &pipeline).unwrap();
    }
    for name in &names {
        let text = forwards.optimize_function(name, &pipeline);
        assert_eq!(text, backwards.optimize_function(name, &pipeline));
        assert_eq!(text, Session::new(MODULE).optimize_function(name, &pipeline));
    }
}
