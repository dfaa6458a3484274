//! `chrec run`, as a process.

#[path = "../../chrec/tests/common/mod.rs"]
mod common;

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output, Stdio};

const CHREC: &str = env!("CARGO_BIN_EXE_chrec");

fn pipe(command: &mut Command, module: &str) -> Output {
    command.current_dir(env!("CARGO_TARGET_TMPDIR"));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(module.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// The status as a shell reports it, the output and the error output.
fn run(module: &str, arguments: &[&str]) -> (Option<i32>, String, String) {
    let output = pipe(Command::new(CHREC).args(["run", "-"]).args(arguments), module);
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().or(output.status.signal().map(|signal| 128 + signal)), stdout, stderr)
}

/// A program ends with status 0, or by the signal whose number is in `NAME.signal`.
#[test]
fn compiled_programs_print_their_output() {
    for folder in ["programs", "native"] {
        common::for_each_case(folder, |path, text| {
            let expected = fs::read(path.with_extension("out")).unwrap();
            let signal = fs::read_to_string(path.with_extension("signal"));
            let status = signal.map_or(0, |number| number.trim().parse().unwrap());
            for passes in ["none", "default"] {
                let output = pipe(Command::new(CHREC).args(["run", "-", "--passes", passes]), text);
                if output.status.into_raw() & !CORE_DUMPED != status || output.stdout != expected {
                    return Err(format!("under `{passes}` it gives {output:?}"));
                }
            }
            Ok(())
        });
    }
}

/// The bit of a wait status that says so.
const CORE_DUMPED: i32 = 0x80;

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

#[test]
fn arguments_need_not_be_text() {
    let mut command = Command::new(CHREC);
    let output = pipe(command.args(["run", "-", "--"]).arg(OsStr::from_bytes(b"caf\xE9")), ECHO);
    assert_eq!(output.stdout, b"caf\xE9\n");
}

#[test]
fn a_program_runs_with_no_files_and_little_address_space() {
    let script = "ulimit -f 0 && ulimit -v 500000 && exec \"$0\" run - -- word";
    let output = pipe(Command::new("sh").args(["-c", script, CHREC]), ECHO);
    assert_eq!((output.status.code(), &*output.stdout), (Some(2), &b"word\n"[..]), "{output:?}");
}

const ENDINGS: &str = r#"
@text = constant [8 x i8] c"handler\00"
@program_invocation_name = external global ptr
declare i32 @puts(ptr)
declare i32 @atexit(ptr)
declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pause()
declare i32 @fesetround(i32)
declare i32 @fegetround()
declare void @_exit(i32)
declare void @absent()

define void @handler() { call i32 @puts(ptr @text)  ret void }
define void @crash() { call i32 @atexit(ptr @handler)  store volatile i8 0, ptr inttoptr (i64 8 to ptr)  ret void }
define void @give_up() { call i32 @atexit(ptr @handler)  call void @llvm.trap()  ret void }
define void @recurse() { call void @recurse()  call i32 @puts(ptr @text)  ret void }
define void @call_absent() { call void @absent()  ret void }
define void @crash_on_thread() {
  %thread = alloca i64
  call i32 @pthread_create(ptr %thread, ptr null, ptr @crash, ptr null)
  call i32 @pause()
  ret void
}
define void @name() { %name = load ptr, ptr @program_invocation_name  call i32 @puts(ptr %name)  ret void }
define void @tell_rounding() { %mode = call i32 @fegetround()  %status = lshr i32 %mode, 10  call void @_exit(i32 %status)  ret void }
define void @round_up() { call i32 @fesetround(i32 2048)  call i32 @atexit(ptr @tell_rounding)  ret void }
"#;

#[test]
fn a_trap_is_reported_and_runs_no_handlers() {
    for (entry, status, message) in [
        ("crash", 1, "bad address 0x8 (in @crash)"),
        ("crash_on_thread", 1, "bad address 0x8 (in @crash)"),
        ("give_up", 134, "the program aborted (in @give_up)"),
        ("recurse", 1, "stack overflow (in @recurse)"),
        ("call_absent", 1, "@absent is not defined"),
    ] {
        // Only the recursion has more frames than the message names.
        let depths = if entry == "recurse" { 0..64 } else { 0..0 };
        let frames: String = depths.map(|depth| format!("{depth:3}: @recurse\n")).collect();
        let expected = (Some(status), String::new(), format!("error: {message}\n{frames}"));
        assert_eq!(run(ENDINGS, &["--entry", entry]), expected);
    }
}

#[test]
fn the_process_has_the_programs_name_and_rounding_mode() {
    assert_eq!(run(ENDINGS, &["--entry", "name"]).1, "<stdin>\n");
    assert_eq!(run(ENDINGS, &["--entry", "round_up"]).0, Some(2));
}

#[test]
fn the_trace_is_complete_however_the_program_ends() {
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("trace.json");
    assert_eq!(run(ECHO, &["--entry", "give_up", "--trace", trace.to_str().unwrap()]).0, Some(134));
    let text = fs::read_to_string(trace).unwrap();
    assert!(text.contains("machine_code") && text.trim_end().ends_with(']'), "{text}");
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

#[test]
fn several_modules_and_a_library_are_linked() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    let main = "@n = internal global i32 1  declare i32 @other()
        define i32 @main() { %a = load i32, ptr @n  %b = call i32 @other()  %c = add i32 %a, %b  ret i32 %c }";
    let other = file(
        "other.ll",
        r#"@n = internal global i32 0  @bytes = constant [2 x i8] c"\00\14"  declare i32 @ns_get16(ptr)
        @hook = global ptr @start, section ".init_array"
        define internal void @start() { %n = call i32 @ns_get16(ptr @bytes)  store i32 %n, ptr @n  ret void }
        define i32 @other() { %a = load i32, ptr @n  ret i32 %a }"#,
    );
    assert_eq!(
        run(main, &[&other, "--load", "libresolv.so.2"]),
        (Some(21), String::new(), String::new())
    );

    let clash = file("clash.ll", "define i32 @other() { ret i32 0 }");
    let wrong = file("wrong.ll", "define i32 @unused() {\n  ret i32 %absent\n}");
    for (arguments, message) in [
        ([&*other, &*clash], "@other is defined both in"),
        ([&*other, &*wrong], "wrong.ll:2:11"),
        ([&*other, &*other], "given twice"),
        (["--load", "absent.so"], "cannot load absent.so"),
    ] {
        let (status, _, errors) = run(main, &arguments);
        assert!(status == Some(1) && errors.contains(message), "{status:?}: {errors}");
    }

    let script = format!(":dlopen libresolv.so.2\n:link {other}\n@other()\n@main()\n");
    let output = pipe(Command::new(CHREC).args(["repl", &file("main.ll", main)]), &script);
    assert_eq!(output.stdout, b"20\n21\n", "{output:?}");
}

#[test]
fn a_refusal_comes_when_its_instruction_is_reached() {
    let module = r#"declare i32 @putchar(i32)  @absent = external global i8
        define void @cannot_run() noinline { store i8 0, ptr @absent  ret void }
        define void @link_error() { call i32 @putchar(i32 65)  call void @cannot_run()  ret void }
        define i32 @main(i32 %count) {
          call i32 @putchar(i32 65)  %is_alone = icmp eq i32 %count, 1  br i1 %is_alone, label %fine, label %refused
        refused: call void asm sideeffect "hlt", ""()  br label %fine
        fine: ret i32 0 }"#;
    assert_eq!(run(module, &[]), (Some(0), "A".into(), String::new()));
    for (arguments, culprit) in
        [(["--", "more"], "hlt"), (["--entry", "link_error"], "@absent is not defined")]
    {
        let (status, output, errors) = run(module, &arguments);
        assert!(
            status == Some(1)
                && output == "A"
                && errors.contains("cannot")
                && errors.contains(culprit),
            "{errors}"
        );
    }
}

#[test]
fn an_exception_that_nothing_catches_ends_the_program_as_it_does_natively() {
    let module = "declare void @_ZSt17__throw_bad_allocv()
        define i32 @main() { call void @_ZSt17__throw_bad_allocv()  ret i32 0 }";
    let (status, _, errors) = run(module, &[]);
    assert!(status == Some(134) && errors.contains("std::bad_alloc"), "{status:?}: {errors}");
}

#[test]
fn a_rethrow_that_nothing_catches_terminates() {
    let module = "
        @_ZTIi = external constant ptr
        declare ptr @__cxa_allocate_exception(i64)
        declare void @__cxa_throw(ptr, ptr, ptr)
        define i32 @main() personality ptr @chrec.personality {
          %thrown = call ptr @__cxa_allocate_exception(i64 4)
          invoke void @__cxa_throw(ptr %thrown, ptr @_ZTIi, ptr null) to label %done unwind label %pad
        pad:
          %landed = landingpad { ptr, i32 } catch ptr null
          %exception = extractvalue { ptr, i32 } %landed, 0
          call void @chrec.rethrow(ptr %exception)
          br label %done
        done:
          ret i32 0
        }";
    let (status, _, stderr) = run(module, &[]);
    assert_eq!(status, Some(134));
    assert!(stderr.contains("terminate called after throwing an instance of 'int'"), "{stderr}");
}
