//! The checks that read the modules that chrec writes.

use std::sync::Mutex;

use anyhow::{Result, bail, ensure};

use super::{Chrec, Suite};
use crate::process;
use crate::setup::Sample;

pub fn round_trip(suite: &Suite<'_>) -> Result<()> {
    let same =
        |original: &str, ours: &str| same_lines(&canonical(original, &[])?, &canonical(ours, &[])?);
    suite.each("round trip, real modules", &suite.corpus(".ll")?, |chrec, sample| {
        let text = sample.text()?;
        same(&text, &chrec.optimize(&text, "none")?)
    });

    let tests = suite.shared(&["llvm-tests"])?;
    let refused = Mutex::new(Vec::new());
    suite.each("round trip or a clear error, LLVM's tests", &tests, |chrec, sample| {
        let text = sample.text()?;
        let ours = process::run(&chrec.0, &["opt", "-", "--passes", "none"], &text)?;
        if ours.status == Some(1) && ours.stderr.contains("<stdin>:") {
            let error = ours.stderr.lines().next().unwrap_or_default();
            refused.lock().expect("nothing panics").push(format!("{}: {error}", sample.name));
            return Ok(());
        }
        same(&text, &ours.succeeded()?.stdout)
    });
    let mut refused = refused.into_inner()?;
    refused.sort();
    if !tests.is_empty() {
        let summary = format!("at most 1% are refused: {} of {}", refused.len(), tests.len());
        suite.target(refused.len() * 100 <= tests.len(), &summary);
        suite.list(&refused);
    }
    Ok(())
}

pub fn verify(suite: &Suite<'_>) -> Result<()> {
    let tests = suite.shared(&["llvm-tests/Analysis", "llvm-tests/Transforms"])?;
    for (set, samples) in [("real modules", suite.corpus(".ll")?), ("LLVM's tests", tests)] {
        for passes in ["loops", "default"] {
            suite.each(&format!("`{passes}` verifies, {set}"), &samples, |chrec, sample| {
                let text = sample.text()?;
                let warnings = verifier_warnings(&chrec.optimize(&text, passes)?)?;
                // LLVM only warns of broken debug information, which some inputs have already.
                ensure!(warnings.is_empty() || !verifier_warnings(&text)?.is_empty(), "{warnings}");
                Ok(())
            });
        }
    }
    Ok(())
}

pub fn threads(suite: &Suite<'_>) -> Result<()> {
    suite.each("the same bytes from -j 1 and -j 2", &suite.corpus(".ll")?, |chrec, sample| {
        let text = sample.text()?;
        let commands: [&[&str]; 2] = [&["opt", "--passes", own_pipeline(sample)], &["analyze"]];
        for command in commands {
            let with = |jobs| process::output(&chrec.0, &[command, &["-", jobs]].concat(), &text);
            let (one, two) = (with("-j1")?, with("-j2")?);
            same_lines(&one, &two)?;
            ensure!(one == two, "the line ends differ");
        }
        Ok(())
    });
    Ok(())
}

pub fn debug_info(suite: &Suite<'_>) -> Result<()> {
    let code = |chrec: &Chrec, text: &str| {
        // A debug record keeps the constant that it names, for the debugger to show.
        let options = ["-strip-debug", "-passes=globaldce"];
        let stripped = canonical(&chrec.optimize(text, "default")?, &options)?;
        let without_attachments = |line: &str| line.split(", !").next().map(str::to_owned);
        let lines = stripped.lines().filter(|line| !line.starts_with('!'));
        anyhow::Ok(lines.filter_map(without_attachments).collect::<Vec<_>>().join("\n"))
    };
    let title = "the same code with and without debug information";
    suite.each(title, &suite.corpus(".debug.ll")?, |chrec, sample| {
        let text = sample.text()?;
        same_lines(&code(chrec, &canonical(&text, &["-strip-debug"])?)?, &code(chrec, &text)?)
    });
    Ok(())
}

/// The pipeline that a real module is meant for.
pub fn own_pipeline(sample: &Sample) -> &'static str {
    if sample.name.ends_with(".raw.ll") { "default" } else { "loops" }
}

/// The module as LLVM prints it, without the comments on the order of a block's predecessors.
fn canonical(text: &str, options: &[&str]) -> Result<String> {
    let printed = process::output("opt-22", &[&["-S"], options].concat(), text)?;
    let lines = printed.lines().map(|line| line.split_once("; preds = ").map_or(line, |cut| cut.0));
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

fn verifier_warnings(text: &str) -> Result<String> {
    let verified = process::run("opt-22", &["-disable-output", "-passes=verify"], text)?;
    Ok(verified.succeeded()?.stderr.lines().take(3).collect::<Vec<_>>().join("; "))
}

pub fn same_lines(expected: &str, found: &str) -> Result<()> {
    if let Some((expected, found)) = expected.lines().zip(found.lines()).find(|(a, b)| a != b) {
        bail!("expected `{expected:.200}`, found `{found:.200}`");
    }
    let (expected, found) = (expected.lines().count(), found.lines().count());
    ensure!(expected == found, "expected {expected} lines, found {found}");
    Ok(())
}
