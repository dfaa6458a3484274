//! What runs after each kind of edit. Each test asserts its claim, and snapshots the whole log in
//! `test-data/reuse`; `UPDATE_EXPECT=1` rewrites the snapshots.

use chrec::{Options, QueryLog, Session};
use expect_test::expect_file;

use crate::{MODULE, logged, pipeline, replaced};

const NEST_QUERIES: [&str; 5] =
    ["scev", "trip_count", "existing_expansion", "invariance_depth", "optimize_nest"];

/// The logs of the first version and of the edit.
#[track_caller]
fn logs(before: &str, after: &str, passes: &str) -> (QueryLog, QueryLog) {
    assert_ne!(before, after);
    let (mut session, pipeline) = (logged(before), pipeline(passes));
    session.optimize(&pipeline).unwrap();
    let cold = session.take_log();
    session.set_text(after);
    assert_eq!(session.optimize(&pipeline), Session::new(after).optimize(&pipeline));
    (cold, session.take_log())
}

#[track_caller]
fn edit(name: &str, after: &str) -> QueryLog {
    let (_, log) = logs(MODULE, after, "default");
    snapshot(name, &log);
    log
}

#[track_caller]
fn snapshot(name: &str, log: &QueryLog) {
    let path = format!("{}/../../test-data/reuse/{name}.queries", env!("CARGO_MANIFEST_DIR"));
    expect_file![path].assert_eq(&log.to_string());
}

/// The functions for which an analysis or a transform ran.
fn redone(log: &QueryLog) -> Vec<&str> {
    let worked = log.functions.iter().filter(|(_, function)| function.was_redone());
    worked.map(|(name, _)| name.as_str()).collect()
}

#[track_caller]
fn assert_only_text_is_redone(name: &str, after: &str) {
    assert_eq!(redone(&edit(name, after)), [""; 0]);
}

/// Asserts that nothing at all ran for any other function, and that `cause` is given as the cause.
#[track_caller]
fn assert_reaches(log: &QueryLog, functions: &[&str], cause: &str) {
    assert_eq!(log.functions.keys().collect::<Vec<_>>(), functions);
    assert_eq!(redone(log), functions);
    log.functions.values().for_each(|function| assert_eq!(function.causes, [cause]));
}

#[test]
fn a_comment_runs_no_analysis() {
    assert_only_text_is_redone("comment", &replaced(MODULE, "%got = call", "; why\n  %got = call"));
}

#[test]
fn spacing_runs_no_analysis() {
    assert_only_text_is_redone("spacing", &replaced(&replaced(MODULE, ", ", " ,\t"), "\n", "\r\n"));
}

#[test]
fn a_renamed_value_runs_no_analysis() {
    assert_only_text_is_redone("renamed-value", &replaced(MODULE, "%scaled", "%times31"));
}

#[test]
fn reordered_functions_run_no_analysis_and_are_not_even_read() {
    let calls = Session::new(MODULE).source("calls").unwrap().to_owned();
    let moved =
        replaced(&replaced(MODULE, &calls, ""), "attributes #0", &(calls + "attributes #0"));
    let log = edit("reordered-functions", &moved);
    assert_eq!(redone(&log), [""; 0]);
    assert_eq!(log.executed.of("read_item"), 0);
}

#[test]
fn renumbered_values_run_no_analysis() {
    let raise = |text: String, old: u32| {
        text.replace(&format!("%{old}"), &format!("%2{old}"))
            .replace(&format!("\n{old}:"), &format!("\n2{old}:"))
    };
    assert_only_text_is_redone("renumbered-values", &(3..10).fold(MODULE.to_owned(), raise));
}

#[test]
fn renumbered_metadata_runs_no_analysis() {
    let raise =
        |text: String, old: u32| replaced(&text, &format!("!{old}"), &format!("!{}", old + 1));
    assert_only_text_is_redone("renumbered-metadata", &(0..4).rev().fold(MODULE.to_owned(), raise));
}

#[test]
fn renumbered_attribute_groups_run_no_analysis() {
    assert_only_text_is_redone(
        "renumbered-groups",
        &replaced(&replaced(MODULE, "#1", "#2"), "#0", "#1"),
    );
}

#[test]
fn an_arithmetic_edit_keeps_dominators_and_loops() {
    let log = edit("arithmetic", &replaced(MODULE, "%total, 31", "%total, 33"));
    assert_reaches(&log, &["lookup"], "@lookup");
    assert_eq!((log.executed.of("dominators"), log.executed.of("loops")), (0, 0));
}

#[test]
fn a_callee_attribute_reaches_only_callers() {
    let log =
        edit("callee-attribute", &replaced(MODULE, "{ nounwind }", "{ nounwind memory(none) }"));
    assert_reaches(&log, &["calls"], "#0");
}

#[test]
fn the_body_of_a_callee_reaches_no_caller_under_the_loop_passes() {
    let before = replaced(MODULE, "call i32 @helper", "call i32 @plain");
    let (_, log) = logs(&before, &replaced(&before, "%x, 1", "%x, 2"), "loops");
    assert_reaches(&log, &["plain"], "@plain");
    snapshot("callee-body", &log);
}

#[test]
fn a_struct_type_reaches_only_its_users() {
    let log = edit("struct-type", &replaced(MODULE, "{ i32, i32 }", "{ i64, i32 }"));
    assert_reaches(&log, &["fields"], "%Pair");
}

#[test]
fn a_constant_reaches_only_its_users() {
    let longer = replaced(MODULE, "[4 x i32] [i32 1,", "[5 x i32] [i32 0, i32 1,");
    assert_reaches(&edit("constant", &longer), &["lookup"], "@table");
}

#[test]
fn a_loop_hint_reaches_only_its_loop() {
    let log = edit("loop-hint", &replaced(MODULE, "count\", i32 2", "count\", i32 3"));
    assert_reaches(&log, &["fields"], "!3");
}

#[test]
fn legal_integer_widths_reach_every_function() {
    let log = edit("layout-widths", &replaced(MODULE, "n8:16:32:64", "n8:16:32"));
    assert_reaches(&log, &["calls", "fields", "lookup", "plain"], "datalayout");
}

#[test]
fn the_alignment_of_a_type_reaches_only_the_functions_that_lay_it_out() {
    let before = replaced(MODULE, "{ i32, i32 }", "{ double, i32 }");
    let (_, log) = logs(&before, &replaced(&before, "-i64:64", "-i64:64-f64:32"), "default");
    assert_eq!(redone(&log), ["fields"]);
    snapshot("layout-alignment", &log);
}

/// The log of the pipeline's second run, after a change to its options.
fn log_of_new_options(passes: &str, change: fn(&mut Options)) -> QueryLog {
    let (session, mut pipeline) = (logged(MODULE), pipeline(passes));
    let before = session.optimize(&pipeline).unwrap();
    session.take_log();
    change(&mut pipeline.options);
    let after = session.optimize(&pipeline).unwrap();
    assert_eq!(Ok(&after), Session::new(MODULE).optimize(&pipeline).as_ref());
    assert_eq!(after == before, pipeline.options.max_unroll_count > 1);
    session.take_log()
}

#[test]
fn a_new_threshold_reruns_nothing_before_its_pass() {
    let passes = "sroa,gvn,simplifycfg,loop-rotate,licm,indvars,loop-unroll";
    let log = log_of_new_options(passes, |options| options.max_unroll_count = 1);
    snapshot("threshold", &log);
    // For each nest there is one run, which can only be that of `loop-unroll`.
    assert!(log.executed.of("optimize_nest") > 1);
    assert_eq!(log.executed.of("run_pass"), log.executed.of("optimize_nest"));
    for query in ["read_item", "nests", "scev", "trip_count", "aliasing"] {
        assert_eq!(log.executed.of(query), 0, "{query}");
    }
}

#[test]
fn a_threshold_that_no_pass_reads_reruns_no_pass() {
    let log = log_of_new_options("sroa,gvn,loops", |options| options.rotate_budget = 1);
    assert_eq!((log.executed.of("run_pass"), log.executed.of("optimize_nest")), (0, 0));
}

#[test]
fn undo_runs_no_analysis() {
    let mut session = logged(MODULE);
    for text in [MODULE, &replaced(MODULE, "%total, 31", "%total, 33"), MODULE] {
        session.take_log();
        session.set_text(text);
        session.optimize(&pipeline("default")).unwrap();
    }
    let log = session.take_log();
    assert_eq!(redone(&log), [""; 0]);
    snapshot("undo", &log);
}

#[test]
fn functions_that_nobody_asks_for_keep_their_results() {
    let (mut session, pipeline) = (logged(MODULE), pipeline("default"));
    session.optimize(&pipeline).unwrap();
    let lookup = session.source("lookup").unwrap().to_owned();
    for factor in 100..200 {
        session.define(&replaced(&lookup, "%total, 31", &format!("%total, {factor}"))).unwrap();
        session.optimize_function("lookup", &pipeline).unwrap();
    }
    session.take_log();
    session.optimize(&pipeline).unwrap();
    let log = session.take_log();
    assert_eq!(log.executed.total(), log.functions["lookup"].executed.of("live_function"));
    snapshot("unasked", &log);
}

/// A function of nests that all differ. The one with the factor 1001 is the second.
fn nests(count: usize) -> String {
    let nest = |k: usize| {
        let (factor, after) = (1000 + k, k + 1);
        format!(
            "before{k}:
               br label %loop{k}
             loop{k}:
               %i{k} = phi i32 [ 0, %before{k} ], [ %next{k}, %loop{k} ]
               %wide{k} = sext i32 %i{k} to i64
               %slot{k} = getelementptr inbounds i32, ptr %p, i64 %wide{k}
               %value{k} = mul i32 %i{k}, {factor}
               store i32 %value{k}, ptr %slot{k}
               %next{k} = add nsw i32 %i{k}, 1
               %more{k} = icmp slt i32 %next{k}, %n
               br i1 %more{k}, label %loop{k}, label %before{after}\n"
        )
    };
    let all: String = (0..count).map(nest).collect();
    format!("define void @f(ptr %p, i32 %n) {{\n{all}before{count}:\n  ret void\n}}\n")
}

#[test]
fn an_edit_in_one_of_200_nests_runs_for_that_nest_alone() {
    let with = |count| {
        let longer = "%half = lshr i32 %i1, 1\n %value1 = mul i32 %half,";
        logs(&nests(count), &replaced(&nests(count), "%value1 = mul i32 %i1,", longer), "loops")
    };
    let ((cold, edited), (_, among_three)) = (with(200), with(3));
    assert_eq!((cold.executed.of("optimize_nest"), edited.executed.of("optimize_nest")), (200, 1));
    for query in NEST_QUERIES.into_iter().chain(["run_pass"]) {
        assert_eq!(edited.executed.of(query), among_three.executed.of(query), "{query}");
        assert!(edited.executed.of(query) * 100 <= cold.executed.of(query), "{query}");
    }
    assert!(edited.executed.of("scev") > 0 && edited.executed.of("trip_count") > 0);
    snapshot("one-of-200-nests", &edited);
}

/// The C file has nine nests, and the edit is in one that is simpler than most.
#[track_caller]
fn check_c_edit(form: &str, passes: &str) {
    let read = |version: &str| {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../test-data/reuse");
        std::fs::read_to_string(format!("{folder}/{version}.{form}.ll")).unwrap()
    };
    let (cold, edited) = logs(&read("before"), &read("after"), passes);
    assert_eq!(edited.functions["sum"].executed.of("read_item"), 1, "it has been renumbered");
    assert_eq!(redone(&edited), ["process"]);
    assert_eq!(cold.executed.of("optimize_nest"), 9 * edited.executed.of("optimize_nest"));
    for query in NEST_QUERIES {
        assert!(edited.executed.of(query) * 4 <= cold.executed.of(query), "{query}");
    }
    snapshot(&format!("c-edit-{form}"), &edited);
}

#[test]
fn a_c_edit_in_ssa_form_runs_for_its_nest_alone() {
    check_c_edit("ssa", "loops");
}

#[test]
fn a_c_edit_straight_from_clang_runs_for_its_nest_alone() {
    check_c_edit("raw", "default");
}

#[test]
fn an_edit_in_one_nest_finds_the_dependences_of_that_nest_alone() {
    let copy = |name: &str, before: &str, after: &str, addend: u32| {
        format!(
            "{name}:
               %{name}.i = phi i64 [ 0, %{before} ], [ %{name}.next, %{name} ]
               %{name}.from = getelementptr i32, ptr %b, i64 %{name}.i
               %{name}.x = load i32, ptr %{name}.from
               %{name}.y = add i32 %{name}.x, {addend}
               %{name}.to = getelementptr i32, ptr %a, i64 %{name}.i
               store i32 %{name}.y, ptr %{name}.to
               %{name}.next = add i64 %{name}.i, 1
               %{name}.more = icmp ne i64 %{name}.next, 1000
               br i1 %{name}.more, label %{name}, label %{after}"
        )
    };
    let module = |addend: u32| {
        let (one, two) = (copy("one", "entry", "two", 1), copy("two", "one", "done", addend));
        format!(
            "define void @f(ptr %a, ptr %b) {{ entry: br label %one {one} {two} done: ret void }}"
        )
    };
    let (cold, edited) = logs(&module(2), &module(3), "loop-vectorize");
    for query in ["dependences", "runtime_checks"] {
        let runs = |log: &QueryLog| log.functions["f"].executed.of(query);
        assert_eq!((runs(&cold), runs(&edited)), (2, 1), "{query}");
    }
}
