//! The JIT as an embedder sees it.

#![cfg(feature = "jit")]

mod calling;
mod computing;
mod editing;
mod trapping;

use chrec::jit::{Error, Jit, TrapKind, Value};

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
