//! `chrec run`, as a process.

#[path = "../../chrec/tests/common/mod.rs"]
mod common;

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

/// The exit status, the output and the error output.
fn run(module: &str, arguments: &[&str]) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_chrec"));
    command.args(["run", "-"]).args(arguments);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(module.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code(), stdout, stderr)
}

#[test]
fn compiled_programs_print_their_output() {
    for folder in ["programs", "native"] {
        common::for_each_case(folder, |path, text| {
            let expected = fs::read_to_string(path.with_extension("out")).unwrap();
            ["none", "default"].into_iter().try_for_each(|passes| {
                match run(text, &["--passes", passes]) {
                    (Some(0), output, _) if output == expected => Ok(()),
                    other => Err(format!("under `{passes}` it gives {other:?}")),
                }
            })
        });
    }
}

const ECHO: &str = r#"
declare i32 @puts(ptr)
declare void @exit(i32)
declare void @abort()

define i32 @main(i32 %count, ptr %arguments) {
  %second = getelementptr ptr, ptr %arguments, i32 1
  %text = load ptr, ptr %second
  call i32 @puts(ptr %text)
  ret i32 %count
}

define void @leave() {
  call void @exit(i32 9)
  unreachable
}

define void @give_up() {
  call void @abort()
  unreachable
}

define i32 @divide(i32 %count, ptr %arguments) {
  %others = sub i32 %count, 1
  %share = udiv i32 7, %others
  ret i32 %share
}
"#;

#[test]
fn both_engines_pass_arguments_and_give_the_status() {
    for engine in [&[][..], &["--interpret"]] {
        let run = |arguments: &[&str]| run(ECHO, &[engine, arguments].concat());
        assert_eq!(run(&["--", "--first", "second"]), (Some(3), "--first\n".into(), String::new()));
        assert_eq!(run(&["--", "-passes=x"]).1, "-passes=x\n");
        assert_eq!(run(&["--entry", "leave"]).0, Some(9));
        assert_eq!(run(&["--entry", "give_up"]).0, Some(134));
        for (entry, message) in
            [("divide", "division by zero (in @divide)"), ("absent", "not defined")]
        {
            let (status, _, errors) = run(&["--entry", entry]);
            assert!(status == Some(1) && errors.contains(message), "{status:?}: {errors}");
        }
    }
}

const CONSTRUCTORS: &str = r#"
@llvm.global_ctors = appending global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 200, ptr @b, ptr null },
  { i32, ptr, ptr } zeroinitializer,
  { i32, ptr, ptr } { i32 101, ptr @a, ptr null }]
@llvm.global_dtors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 101, ptr @a, ptr null },
  { i32, ptr, ptr } { i32 200, ptr @b, ptr null }]
declare i32 @putchar(i32)
declare void @exit(i32)
define void @a() { call i32 @putchar(i32 97)  ret void }
define void @b() { call i32 @putchar(i32 98)  ret void }
define i32 @main(i32 %count, ptr %arguments, ptr %environment) { ret i32 4 }
define void @leave() { call void @exit(i32 9)  unreachable }
declare i32 @fflush(ptr)
declare void @_exit(i32)
define void @quit() { call i32 @fflush(ptr null)  call void @_exit(i32 7)  unreachable }
"#;

#[test]
fn both_engines_run_constructors_and_destructors() {
    for engine in [&[][..], &["--interpret"]] {
        for (entry, status, output) in
            [("main", 4, "abba"), ("leave", 9, "abba"), ("quit", 7, "ab")]
        {
            let found = run(CONSTRUCTORS, &[engine, &["--entry", entry]].concat());
            assert_eq!(found, (Some(status), output.into(), String::new()));
        }
    }
}

#[test]
fn the_interpreter_stops_when_its_fuel_is_spent() {
    let count = "define i32 @main() { e: br label %l  l: %i = phi i64 [0, %e], [%n, %l]  %n = add i64 %i, 1  br label %l }";
    let (status, _, errors) = run(count, &["--interpret", "--passes", "none", "--fuel", "1000"]);
    assert!(status == Some(1) && errors.contains("out of fuel"), "{errors}");
}

#[test]
fn emit_lists_code_and_runs_nothing() {
    let (status, clif, _) = run(ECHO, &["--emit", "clif"]);
    assert!(status == Some(0) && clif.contains("; @main") && clif.contains("udiv"), "{clif}");
    let (status, assembly, _) = run(ECHO, &["--emit", "asm", "--entry", "divide"]);
    assert!(
        status == Some(0) && assembly.contains("divl") && !assembly.contains("@main"),
        "{assembly}"
    );
}
