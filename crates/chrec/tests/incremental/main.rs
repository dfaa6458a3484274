//! Sessions under edits: what runs again, and that the results are those of a fresh session.

mod calls;
mod edits;
mod own_database;
mod random;
mod reuse;
mod splitting;
mod threads;

use std::num::NonZeroUsize;

use chrec::{Pipeline, Session};

const MODULE: &str = include_str!("../../../../test-data/reuse/module.ll");

fn pipeline(passes: &str) -> Pipeline {
    passes.parse().unwrap()
}

/// A session on one thread, so that its log is the same every time.
fn logged(text: &str) -> Session {
    let mut session = Session::with_log(text);
    session.set_jobs(NonZeroUsize::MIN);
    session
}

/// `text` with something replaced that must be there.
#[track_caller]
fn replaced(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "there is no `{old}`");
    text.replace(old, new)
}
