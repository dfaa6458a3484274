//! What the analyses report, and the pass that checks it. A case is a file in `test-data/analysis`.

use std::fs;
use std::path::Path;

use chrec::Session;
use expect_test::expect_file;

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../test-data");

#[test]
fn reports_match_their_snapshots() {
    let files =
        fs::read_dir(Path::new(DATA).join("analysis")).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "ll")).collect();
    assert!(!cases.is_empty());
    for path in cases {
        let session = Session::new(&fs::read_to_string(&path).unwrap());
        let reports = session.analyze().unwrap();
        assert!(session.analyze_once().unwrap() == reports, "{}", path.display());
        expect_file![path.with_extension("snap")]
            .assert_eq(&reports.iter().map(ToString::to_string).collect::<String>());
    }
}

#[test]
fn every_missed_case_loses_its_loop_or_its_failing_branch() {
    let files = fs::read_dir(Path::new(DATA).join("programs/missed"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let cases: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "ll")).collect();
    assert_eq!(cases.len(), 12);
    for (path, pipeline) in cases.iter().flat_map(|path| [(path, "loops"), (path, "default")]) {
        let session = Session::new(&fs::read_to_string(path).unwrap());
        let fails = |session: &Session| {
            session.analyze_function("f").unwrap().blocks.iter().any(|block| block.name == "fail")
        };
        let optimized = Session::new(&session.optimize(&pipeline.parse().unwrap()).unwrap());
        let text = optimized.source("f").unwrap();
        let improved = if fails(&session) {
            !fails(&optimized) && !text.contains("[ -1,")
        } else {
            optimized.analyze_function("f").unwrap().loops.is_empty()
        };
        assert!(improved, "{} under {pipeline}:\n{text}", path.display());
    }
}

/// What `@main` prints in the interpreter, and the error that stopped it if one did.
fn run(text: &str) -> (String, Option<String>) {
    let (session, mut output) = (Session::new(text), Vec::new());
    let result = session.program().unwrap().run_main("@main", &[], 1_000_000, &mut output);
    (String::from_utf8(output).unwrap(), result.err().map(|failure| failure.to_string()))
}

const TEN_STEPS: &str = "
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}";

#[test]
fn assert_scev_fires_on_a_claim_that_is_made_wrong() {
    let checked = Session::new(TEN_STEPS).optimize(&"assert-scev".parse().unwrap()).unwrap();
    assert_eq!(run(&checked), (String::new(), None));
    // The loop changes under the claims that were made about it.
    for (old, new, kinds) in [
        ("%next = add i32 %i, 1", "%next = add i32 %i, 2", &["value", "wrap"][..]),
        ("%more = icmp ult i32 %next, 10", "%more = icmp ult i32 %next, 7", &["count", "value"]),
    ] {
        assert!(checked.contains(old));
        let (printed, error) = run(&checked.replace(old, new));
        assert!(kinds.iter().any(|kind| printed == format!("assert-scev: a false claim was made on a {kind}\n")), "{printed}");
        assert!(error.is_some_and(|error| error.contains("aborted")));
    }
}

const THREE_APART: &str = "
@a = global [20 x i32] zeroinitializer
define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr i32, ptr @a, i64 %i
  %to = getelementptr i32, ptr %from, i64 3
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret i32 0
}";

#[test]
fn assert_dependences_fires_on_a_claim_that_is_made_wrong() {
    let pipeline = "assert-dependences".parse().unwrap();
    let checked = Session::new(THREE_APART).optimize(&pipeline).unwrap();
    assert_eq!(run(&checked), (String::new(), None));
    // Another distance, none, and the other direction.
    for wrong in ["ptr %from, i64 2", "ptr %from, i64 0", "ptr @a, i64 4"] {
        let (printed, error) = run(&checked.replace("ptr %from, i64 3", wrong));
        assert_eq!(printed, "assert-dependences: a false claim on the order\n", "{wrong}");
        assert!(error.is_some_and(|error| error.contains("aborted")));
    }
}

/// LLVM 22 gives a count of two for a loop of this kind.
#[test]
fn a_loop_that_branches_on_poison_at_once_takes_no_back_edge() {
    let text = TEN_STEPS
        .replace("[ 0, %entry ]", "[ 2, %entry ]")
        .replace("add i32 %i, 1", "call i32 @step(i32 %i)");
    let step = "define i32 @step(i32 %i) {\n  call i32 @putchar(i32 42)\n  %next = add nuw i32 %i, -1\n  ret i32 %next\n}\ndeclare i32 @putchar(i32)";
    let (printed, error) = run(&format!("{text}\n{step}"));
    assert_eq!(printed, "*");
    assert!(error.is_some_and(|error| error.contains("poison")));
}
