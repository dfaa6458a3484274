//! Calls in the REPL that must leave the session as it was.

use std::io::{BufRead, BufReader, Write};
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use crate::Folder;

const PRINTING: &str = r#"
@text = constant [2 x i8] c"x\00"
declare i32 @puts(ptr)
declare i32 @fflush(ptr)
define void @say() { call i32 @puts(ptr @text)  call i32 @fflush(ptr null)  ret void }
define i32 @alive() { ret i32 1 }
"#;

/// Calls `@block`, which prints one line, and presses Ctrl-C until the call has ended.
#[track_caller]
fn assert_ctrl_c_ends(definitions: &str) {
    let folder = Folder::new();
    let mut child = folder.command("repl").spawn().unwrap();
    let script = format!("{PRINTING}{definitions}\n@block()\n@alive()\n");
    child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
    std::thread::spawn(move || {
        BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap()))
    });
    assert_eq!(lines.recv().unwrap(), "x");
    let mut next = Err(mpsc::RecvTimeoutError::Timeout);
    for wait in [2, 60] {
        let press = Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status();
        assert!(press.unwrap().success());
        next = lines.recv_timeout(Duration::from_secs(wait));
        if next != Err(mpsc::RecvTimeoutError::Timeout) {
            break;
        }
    }
    if next.is_err() {
        child.kill().unwrap();
    }
    let complaints = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(
        next.as_deref() == Ok("1") && complaints.contains("interrupted"),
        "{next:?}: {complaints}"
    );
}

#[test]
fn ctrl_c_ends_a_call_whose_thread_blocks_all_signals() {
    assert_ctrl_c_ends(
        "@all = global [128 x i8] zeroinitializer
        declare i32 @sigfillset(ptr)
        declare i32 @pthread_sigmask(i32, ptr, ptr)
        declare i32 @pthread_create(ptr, ptr, ptr, ptr)
        declare i32 @pthread_join(i64, ptr)
        define ptr @worker(ptr %unused) {
          call i32 @sigfillset(ptr @all)
          call i32 @pthread_sigmask(i32 0, ptr @all, ptr null)
          call void @say()
          br label %spin
        spin:
          br label %spin
        }
        define void @block() {
          %thread = alloca i64
          call i32 @pthread_create(ptr %thread, ptr null, ptr @worker, ptr null)
          %id = load i64, ptr %thread
          call i32 @pthread_join(i64 %id, ptr null)
          ret void
        }",
    );
}

#[test]
fn ctrl_c_ends_a_call_that_it_wakes_from_sleep() {
    assert_ctrl_c_ends(
        "declare i32 @sleep(i32)
        define i32 @block() { call void @say()  call i32 @sleep(i32 1000)  ret i32 2 }",
    );
}

#[test]
fn a_second_ctrl_c_ends_a_call_that_blocks() {
    assert_ctrl_c_ends(
        "@mutex = global [40 x i8] zeroinitializer
        declare i32 @pthread_mutex_lock(ptr)
        define void @block() {
          call i32 @pthread_mutex_lock(ptr @mutex)
          call void @say()
          call i32 @pthread_mutex_lock(ptr @mutex)
          ret void
        }",
    );
}

#[test]
fn exit_handlers_run_when_the_session_ends() {
    let script = "declare i32 @atexit(ptr)
        define void @register() { call i32 @atexit(ptr @say)  ret void }
        @register()
        @alive()\n";
    assert_eq!(Folder::new().pipe("repl", format!("{PRINTING}{script}")).output(), "1\nx\n");
}

#[test]
fn the_floating_point_mode_of_a_call_does_not_reach_the_compiler() {
    let script = "declare i32 @fesetround(i32)
        declare i32 @feenableexcept(i32)
        define void @strict() { call i32 @fesetround(i32 2048)  call i32 @feenableexcept(i32 4)  ret void }
        @strict()
        define double @literal() { ret double 0.3 }
        define double @infinity() { %x = fdiv double 1.0, 0.0  ret double %x }
        @literal()
        @infinity()\n";
    assert_eq!(Folder::new().pipe("repl", script).output(), "0.3\ninf\n");
}
