//! The checks that run programs and compare what they print with their `.out` files.

use anyhow::{Context, Result};

use super::Suite;
use super::modules::{own_pipeline, same_lines};
use crate::process;
use crate::setup::Sample;

const CASES: [&str; 2] = ["cases/traps", "cases/missed"];

pub fn optimized(suite: &Suite<'_>) -> Result<()> {
    suite.each("real programs print their .out", &real_programs(suite, ".ll")?, |chrec, sample| {
        compiled_prints(sample, &chrec.optimize(&sample.text()?, own_pipeline(sample))?)
    });
    for passes in ["loops", "default"] {
        let title = format!("cases print their .out after `{passes}`");
        suite.each(&title, &suite.shared(&CASES)?, |chrec, sample| {
            compiled_prints(sample, &chrec.optimize(&sample.text()?, passes)?)
        });
    }
    Ok(())
}

pub fn asserted(suite: &Suite<'_>) -> Result<()> {
    let samples = [real_programs(suite, ".ssa.ll")?, suite.shared(&CASES)?].concat();
    suite.each("programs print their .out under `assert-scev`", &samples, |chrec, sample| {
        compiled_prints(sample, &chrec.optimize(&sample.text()?, "assert-scev")?)
    });
    Ok(())
}

pub fn run(suite: &Suite<'_>) -> Result<()> {
    let cases = suite.shared(&CASES)?;
    let all = [real_programs(suite, ".raw.ll")?, cases.clone()].concat();
    let ways: [(&[&str], &[Sample]); 3] = [
        (&["--interpret", "--passes", "loops"], &cases),
        (&["--interpret", "--passes", "default"], &cases),
        (&["--passes", "default"], &all),
    ];
    for (way, samples) in ways {
        let title = format!("`chrec run {}` prints the .out", way.join(" "));
        suite.each(&title, samples, |chrec, sample| {
            let arguments = [&["run", "-", "-j1"], way].concat();
            printed(sample, &process::output(&chrec.0, &arguments, &sample.text()?)?)
        });
    }
    Ok(())
}

/// The real modules that have a `main`.
fn real_programs(suite: &Suite<'_>, suffix: &str) -> Result<Vec<Sample>> {
    let mut samples = suite.corpus(suffix)?;
    samples.retain(|sample| sample.expected_output().is_some());
    Ok(samples)
}

/// At any level above `-O0`, LLVM's own loop passes would run too, and they get two traps wrong.
fn compiled_prints(sample: &Sample, text: &str) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let program = folder.path().join("program").display().to_string();
    let arguments = ["-O0", "-w", "--driver-mode=g++", "-x", "ir", "-", "-o", &program];
    process::output("clang-22", &arguments, text)?;
    printed(sample, &process::output(&program, &[], "")?)
}

fn printed(sample: &Sample, output: &str) -> Result<()> {
    same_lines(&sample.expected_output().context("there is no .out file")?, output)
}
