//! The options of `chrec opt`.

use serde_json::Value;

use crate::Folder;

#[test]
fn the_spellings_of_llvms_opt_are_taken() {
    let folder = Folder::new();
    let expected = folder.run("opt m.ll --passes lcssa,indvars --verify-each").output();
    assert_eq!(
        folder.run("opt -S -passes=function(lcssa,loop(indvars)) m.ll -o -").output(),
        expected
    );
}

#[test]
fn print_after_shows_the_module_as_that_pass_leaves_it() {
    let folder = Folder::new();
    let finished = folder.run("opt m.ll --passes lcssa,loop-unroll --print-after lcssa");
    let between = folder.run("opt m.ll --passes lcssa").output();
    assert_ne!(between, folder.run("opt m.ll --passes none").output());
    assert_eq!(finished.stderr, format!("; after lcssa\n{between}"));
    assert_eq!(finished.output(), folder.run("opt m.ll --passes lcssa,loop-unroll").output());
}

#[test]
fn stats_has_a_row_for_each_pass_and_query() {
    let report = Folder::new().run("opt m.ll --passes lcssa,lcssa --stats -o out.ll").complaint(0);
    let rows: Vec<Vec<&str>> =
        report.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(rows[1..3], [["lcssa", "1", "0", "33"], ["lcssa", "0", "0", "33"]]);
    assert!(rows.contains(&vec!["printed", "4"]), "{report}");
}

#[test]
fn a_trace_is_json_with_a_span_for_each_query() {
    let folder = Folder::new();
    folder.run("opt m.ll --trace trace.json").output();
    let events: Vec<Value> = serde_json::from_str(&folder.read("trace.json")).unwrap();
    for name in ["read_item", "dominators", "loops", "run_pass", "print"] {
        let count = |phase| {
            events.iter().filter(|event| event["name"] == name && event["ph"] == phase).count()
        };
        assert!(count("B") > 0 && count("B") == count("E"), "{name}");
    }
}

#[test]
fn completions_know_the_options() {
    assert!(Folder::new().run("completions bash").output().contains("--print-after"));
}

#[test]
fn a_trace_replaces_only_a_trace() {
    let folder = Folder::new();
    assert!(folder.run("repl --trace m.ll").complaint(1).contains("not a trace"));
    assert_eq!(folder.read("m.ll"), crate::MODULE);
    for _ in 0..2 {
        folder.run("check m.ll --trace trace.json").output();
    }
}
