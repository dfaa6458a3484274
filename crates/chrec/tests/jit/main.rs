//! The JIT as an embedder sees it.

#![cfg(all(feature = "jit", target_os = "linux"))]

#[path = "../common/mod.rs"]
mod common;

mod backtraces;
mod building;
mod calling;
mod computing;
mod editing;
mod exiting;
mod freeing;
mod host_functions;
mod host_state;
mod inlining;
mod interrupting;
mod libraries;
mod library_cleanups;
mod linking;
mod modules;
mod programs;
mod recompiling;
mod signal_handlers;
mod sizes;
mod stack;
mod thread_locals;
mod threads;
mod trapping;
mod unwinding;
mod vectors;

use std::process::{Command, Output};
use std::time::{Duration, Instant};

use chrec::jit::{Error, Jit, TrapKind, Value};

/// Holds an argument for the test that a child process is to run.
const CHILD: &str = "CHREC_TEST_CHILD";

fn with_libc(text: &str) -> Jit {
    let mut jit = Jit::new(text);
    jit.enable_libc().unwrap();
    jit
}

/// Runs the calling test again in a process of its own, in which [`child_argument`] gives
/// `argument`.
fn run_child(argument: &str) -> Output {
    child_command(argument).output().unwrap()
}

fn child_command(argument: &str) -> Command {
    let name = std::thread::current().name().unwrap().to_owned();
    let mut command = under_runner(&std::env::current_exe().unwrap());
    command.args([&name, "--exact", "--nocapture"]).env(CHILD, argument);
    command.current_dir(env!("CARGO_TARGET_TMPDIR"));
    command
}

/// Runs a program through the emulator that Cargo runs the tests in, if there is one.
fn under_runner(program: &std::path::Path) -> Command {
    let processor = std::env::consts::ARCH.to_uppercase();
    let runner = std::env::var(format!("CARGO_TARGET_{processor}_UNKNOWN_LINUX_GNU_RUNNER"));
    let mut words = runner.iter().flat_map(|own| own.split_whitespace());
    let Some(emulator) = words.next() else { return Command::new(program) };
    let mut command = Command::new(emulator);
    command.args(words).arg(program);
    command
}

fn child_argument() -> Option<String> {
    std::env::var(CHILD).ok()
}

/// For a test that changes or measures the whole process.
#[track_caller]
fn in_own_process(test: impl FnOnce()) {
    in_children([child_command("")], test);
}

/// Runs the test with the instructions of each level that the processor has.
#[track_caller]
fn at_each_cpu_level(test: impl FnOnce()) {
    let levels: &[&str] = match cfg!(target_arch = "x86_64") {
        true => &["x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"],
        false => &["armv8-a", "armv8.1-a"],
    };
    let commands = levels.iter().map(|level| {
        let mut command = child_command("");
        command.env("CHREC_CPU", level);
        command
    });
    in_children(commands, test);
}

#[track_caller]
fn in_children(commands: impl IntoIterator<Item = Command>, test: impl FnOnce()) {
    const PASSED: &str = "the child has come to its end";
    if child_argument().is_some() {
        test();
        return println!("{PASSED}");
    }
    for mut command in commands {
        let output = command.output().unwrap();
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        assert!(
            output.status.success() && stdout.contains(PASSED),
            "{command:?}: {}\n{stdout}\n{stderr}",
            output.status
        );
    }
}

/// The limit is there only to turn a hang into a failure.
#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happens");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Calls a function of integers that must return one.
#[track_caller]
fn call(jit: &mut Jit, name: &str, arguments: &[i128]) -> i128 {
    match jit.call(name, &values(arguments)) {
        Ok(Value::Int(result)) => result,
        other => panic!("@{name} gives {other:?}"),
    }
}

/// Calls a function of integers that must trap.
#[track_caller]
fn trap(jit: &mut Jit, name: &str, arguments: &[i128]) -> TrapKind {
    match jit.call(name, &values(arguments)) {
        Err(Error::Trap(trap)) => trap.kind,
        other => panic!("@{name} gives {other:?}"),
    }
}

fn values(arguments: &[i128]) -> Vec<Value> {
    arguments.iter().copied().map(Value::Int).collect()
}

#[track_caller]
fn assert_mentions(error: impl std::fmt::Debug, parts: &[&str]) {
    let message = format!("{error:?}");
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}
