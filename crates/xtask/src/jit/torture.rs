//! GCC's execution torture tests. Each is a C program that aborts if it has been compiled wrongly.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use crate::process::{output, run as run_program};
use crate::setup::{Sample, root};

/// The share of the tests that must pass under `chrec run`. The others must be refused by name.
const TARGET: f64 = 0.99;

/// The tests are older than prototypes.
const FRONT_END: &str = "-O2 -Xclang -disable-llvm-passes -std=gnu99 -w -Wno-implicit-int -Wno-int-conversion \
    -Wno-implicit-function-declaration -Wno-incompatible-pointer-types -Wno-return-type -S -emit-llvm -o -";

enum Outcome {
    Passes,
    Refused(String),
    Fails(String),
}

pub fn run(chrec: &Path, folder: &Path, filter: &str) -> Result<()> {
    let mut tests = Sample::directly_in(folder, ".c")?;
    let floats = Sample::directly_in(&folder.join("ieee"), ".c")?;
    tests.extend(
        floats.into_iter().map(|test| Sample { name: format!("ieee-{}", test.name), ..test }),
    );
    tests.retain(|test| test.name.contains(filter));

    let try_test = |test: &Sample| -> Result<Option<(String, Outcome, Result<()>)>> {
        let Some(module) = module_if_llvm_passes(test)? else { return Ok(None) };
        let after_opt =
            output(chrec, &["opt", "-", "-j", "1"], &module).and_then(|text| run_natively(&text));
        Ok(Some((test.name.clone(), under_jit(chrec, &module)?, after_opt)))
    };
    let results: Vec<_> =
        tests.par_iter().filter_map(|test| try_test(test).transpose()).collect::<Result<_>>()?;
    ensure!(!results.is_empty(), "LLVM passes none of the tests");

    let (mut refused, mut failed, mut miscompiled) = (0, 0, 0);
    for (name, outcome, after_opt) in &results {
        match outcome {
            Outcome::Passes => {}
            Outcome::Refused(message) => {
                refused += 1;
                println!("{name} is refused: {message}");
            }
            Outcome::Fails(message) => {
                failed += 1;
                println!("{name} FAILS under `chrec run`: {message}");
            }
        }
        if let Err(error) = after_opt {
            miscompiled += 1;
            println!("{name} FAILS after `chrec opt`: {error:#}");
        }
    }
    let (count, passed) = (results.len(), results.len() - refused - failed);
    let share = passed as f64 / count as f64;
    println!("LLVM passes {count} of {} tests.", tests.len());
    println!(
        "Under `chrec run`, {passed} of those pass ({:.1}%), {refused} are refused and {failed} fail.",
        share * 100.0
    );
    println!("After `chrec opt`, {} pass.", count - miscompiled);
    ensure!(
        share >= TARGET && failed + miscompiled == 0,
        "{}% must pass, and none fail",
        TARGET * 100.0
    );
    Ok(())
}

/// The test as clang emits it, if it passes after `opt-22 -O2`. The answer is kept for the next
/// run.
fn module_if_llvm_passes(test: &Sample) -> Result<Option<String>> {
    let kept = root().join("target/torture").join(&test.name).with_extension("ll");
    if !kept.exists() {
        let source = fs::read(&test.path)?;
        let source = String::from_utf8_lossy(&source);
        // A test may ask for another meaning of C in a comment.
        let own = ["-fwrapv", "-fgnu89-inline", "-fno-strict-aliasing"]
            .into_iter()
            .filter(|flag| source.contains(flag));
        let path = test.path.to_str().context("the path is not UTF-8")?;
        let arguments: Vec<&str> = FRONT_END.split_whitespace().chain(own).chain([path]).collect();
        let passes = |module: &String| {
            output("opt-22", &["-O2", "-S"], module).and_then(|text| run_natively(&text)).is_ok()
        };
        let module = output("clang-22", &arguments, "").ok().filter(passes);
        fs::create_dir_all(root().join("target/torture"))?;
        fs::write(&kept, module.unwrap_or_default())?;
    }
    Ok(Some(fs::read_to_string(kept)?).filter(|module| !module.is_empty()))
}

fn run_natively(module: &str) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [object, program] =
        ["test.o", "test"].map(|name| folder.path().join(name).display().to_string());
    output("llc-22", &["-O2", "-relocation-model=pic", "-filetype=obj", "-o", &object], module)?;
    output("cc", &[&object, "-lm", "-o", &program], "")?;
    run_program(&program, &[], "")?.succeeded().map(drop)
}

fn under_jit(chrec: &Path, module: &str) -> Result<Outcome> {
    let finished = run_program(chrec, &["run", "-", "-j", "1"], module)?;
    let refusal =
        finished.stderr.lines().find(|line| line.contains("the JIT cannot")).map(str::to_owned);
    Ok(match (finished.status, refusal) {
        (Some(1), Some(refusal)) => Outcome::Refused(refusal),
        _ => finished
            .succeeded()
            .map_or_else(|error| Outcome::Fails(error.to_string()), |_| Outcome::Passes),
    })
}
