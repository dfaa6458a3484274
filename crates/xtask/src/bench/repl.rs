//! How fast a piped REPL script redefines and calls a function.

mod scaling;

use std::fs;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::Options;
use super::timing::{command, percentile};
use crate::process::{self, Usage};

const ROUNDS: u64 = 3000;

/// Each round has its own constant inside the loop, so the loop is optimised and compiled anew.
fn round(constant: u64) -> String {
    format!(
        "define i64 @f(i64 %n) {{
         entry:
           br label %loop
         loop:
           %i = phi i64 [ 0, %entry ], [ %next, %loop ]
           %sum = phi i64 [ 0, %entry ], [ %added, %loop ]
           %term = xor i64 %i, {constant}
           %added = add i64 %sum, %term
           %next = add nuw nsw i64 %i, 1
           %more = icmp slt i64 %next, %n
           br i1 %more, label %loop, label %done
         done:
           ret i64 %added
         }}
         @f(10)\n"
    )
}

pub fn rate(options: &Options) -> Result<()> {
    let chrec = options.setup.chrec("release")?;
    let script: String = (1..=ROUNDS).map(round).collect();
    let result = |constant: u64| format!("{}\n", (0..10).map(|i| i ^ constant).sum::<u64>());
    let expected: String = (1..=ROUNDS).map(result).collect();
    ensure!(
        process::output(&chrec, &["repl"], &script)? == expected,
        "the calls gave wrong results"
    );
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, script)?;
    let turn = |_| process::measure(command(&chrec, &["repl"]).stdin(file.reopen()?));
    let turns = (0..options.turns.get()).map(turn).collect::<Result<Vec<_>>>()?;
    let rate = |time: fn(&Usage) -> Duration| {
        ROUNDS as f64 / percentile(turns.iter().map(time), 50).as_secs_f64()
    };
    println!(
        "{:.0} redefinitions and calls a second, and {:.0} by processor time",
        rate(|turn| turn.wall),
        rate(|turn| turn.cpu)
    );
    scaling::table(&chrec, options.turns.get())
}
