//! How the REPL's time grows with the number of edits and with the module, and whether the times
//! that it prints add up to it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::bench::percentile;

const FEW: usize = 1000;
const MANY: usize = 10_000;
/// How many functions the large module has.
const LARGE: usize = 100_000;

struct Job {
    name: &'static str,
    /// What is entered for each number before the clock starts.
    setup: Option<fn(usize) -> String>,
    edit: fn(usize) -> String,
}

const JOBS: [Job; 4] = [
    Job { name: "new functions", setup: None, edit: |n| function("f", n, 1) },
    Job {
        name: "redefinitions",
        setup: Some(|n| function("f", n, 1)),
        edit: |n| function("f", n, 2),
    },
    Job { name: "new types", setup: None, edit: |n| format!("%T{n} = type [{n} x i8]\n") },
    Job {
        name: "removals",
        setup: Some(|n| function("f", n, 1)),
        edit: |n| format!(":remove @f{n}\n"),
    },
];

fn function(prefix: &str, number: usize, version: usize) -> String {
    let constant = number * 2 + version;
    format!(
        "define i64 @{prefix}{number}(i64 %x) {{\n  %y = xor i64 %x, {constant}\n  ret i64 %y\n}}\n"
    )
}

struct Times {
    waited: Duration,
    printed: Duration,
}

pub fn table(chrec: &Path, turns: usize) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (small, large) = (folder.path().join("small.ll"), folder.path().join("large.ll"));
    fs::write(&small, function("loaded", 0, 1))?;
    fs::write(&large, (0..LARGE).map(|n| function("loaded", n, 1)).collect::<String>())?;

    println!(
        "\n| Edits | {FEW} | {MANY} | Ratio | {FEW} among {LARGE} functions | Printed, of {MANY} |"
    );
    println!("| --- | --- | --- | --- | --- | --- |");
    for job in &JOBS {
        let mut runs = [const { Vec::new() }; 3];
        for _ in 0..turns {
            let sizes = [(&small, FEW), (&small, MANY), (&large, FEW)];
            for ((module, count), runs) in sizes.into_iter().zip(&mut runs) {
                runs.push(measure(chrec, module, job, count)?);
            }
        }
        let printed = percentile(runs[1].iter().map(|run| run.printed), 50);
        let [few, many, in_large] =
            runs.map(|runs| percentile(runs.iter().map(|run| run.waited), 50));
        println!(
            "| {} | {} ms | {} ms | {:.1} | {} ms | {} ms |",
            job.name,
            few.as_millis(),
            many.as_millis(),
            many.div_duration_f64(few),
            in_large.as_millis(),
            printed.as_millis()
        );
    }
    Ok(())
}

/// The time from the first of `count` edits to the REPL's line about the last.
fn measure(chrec: &Path, module: &Path, job: &Job, count: usize) -> Result<Times> {
    let mut command = Command::new(chrec);
    command.arg("repl").arg(module).stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut repl = command.spawn()?;
    let mut input = repl.stdin.take().context("no standard input")?;
    let mut lines = BufReader::new(repl.stderr.take().context("no standard error")?).lines();
    let mut next_time = || printed_time(&lines.next().context("the REPL has ended")??);
    next_time()?;

    let mut enter = |entry: fn(usize) -> String| {
        let script: String = (0..count).map(entry).collect();
        thread::scope(|scope| {
            let start = Instant::now();
            // If the REPL takes no more, reading its lines fails too.
            scope.spawn(|| _ = input.write_all(script.as_bytes()));
            let printed: Result<Duration> = (0..count).map(|_| next_time()).sum();
            let waited = start.elapsed();
            if printed.is_err() {
                // Nobody reads its lines any more, so it would keep the writer waiting.
                repl.kill()?;
            }
            anyhow::Ok(Times { waited, printed: printed? })
        })
    };
    if let Some(setup) = job.setup {
        enter(setup)?;
    }
    let times = enter(job.edit)?;
    drop(input);
    ensure!(repl.wait()?.success(), "the REPL failed on the {}", job.name);
    Ok(times)
}

/// The time in a line such as `defined @f in 486.2µs; compiled @f`.
fn printed_time(line: &str) -> Result<Duration> {
    let time = line.split_once(';').and_then(|(start, _)| start.rsplit(' ').next());
    for (unit, seconds) in [("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3), ("s", 1.0)] {
        if let Some(number) = time.and_then(|time| time.strip_suffix(unit)) {
            return Ok(Duration::from_secs_f64(number.parse::<f64>()? * seconds));
        }
    }
    bail!("the REPL said: {line}")
}
