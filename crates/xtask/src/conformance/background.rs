//! What the first line of each file in `cases/background` says must happen.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::{Chrec, Suite};
use crate::listing::{Function, Listing, opcode};
use crate::process;

pub fn check(suite: &Suite<'_>) -> Result<()> {
    let samples = suite.shared(&["cases/background"])?;
    suite.each("background cases do as their first lines say", &samples, |chrec, sample| {
        let text = sample.text()?;
        match sample.name.trim_end_matches(".ll") {
            "division-exists" | "division-exists-aside" | "division-exists-in-outer-loop" => {
                let unrolled = adds_no_division(chrec, &text)?;
                let multiplies = |id| count(unrolled.instructions_of(id), "mul");
                ensure!(unrolled.loops.iter().any(|id| multiplies(id) > 1), "it is not unrolled");
                Ok(())
            }
            "division-missing" => adds_no_division(chrec, &text).map(drop),
            "invariant-phis" => invariance_depths(chrec, &text),
            "mixed-extensions" => {
                no_casts_in_loop(&only_function(&chrec.optimize(&text, "indvars")?)?)
            }
            "one-multiply" => one_multiply(&only_function(&chrec.optimize(&text, "loop-reduce")?)?),
            "scopes-per-copy" => scope_for_each_copy(&chrec.optimize(&text, "loop-unroll")?),
            _ => bail!("no check is written for this file"),
        }
    });
    Ok(())
}

fn only_function(text: &str) -> Result<Function> {
    Listing::of(text)?.0.into_values().next().context("the function is gone")
}

fn count<'a>(instructions: impl Iterator<Item = &'a str>, wanted: &str) -> usize {
    instructions.filter(|line| opcode(line) == wanted).count()
}

/// Gives the function after `loop-unroll`.
fn adds_no_division(chrec: &Chrec, text: &str) -> Result<Function> {
    let (before, after) =
        (only_function(text)?, only_function(&chrec.optimize(text, "loop-unroll")?)?);
    let divisions = |function: &Function| count(function.instructions(), "udiv");
    ensure!(divisions(&after) <= divisions(&before), "a udiv was added");
    Ok(after)
}

fn invariance_depths(chrec: &Chrec, text: &str) -> Result<()> {
    let report = process::output(&chrec.0, &["analyze", "-", "--json"], text)?;
    let report: Value = serde_json::from_str(&report)?;
    let claims = [
        (0, "plus", json!(2)),
        (1, "plus", json!(3)),
        (2, "phi.a", json!(null)),
        (2, "phi.b", json!(null)),
    ];
    for (function, value, depth) in claims {
        let found = report["functions"][function]["loops"][0]["invariance_depth"].get(value);
        ensure!(found == Some(&depth), "%{value} has the depth {found:?}, not {depth}");
    }
    Ok(())
}

fn no_casts_in_loop(function: &Function) -> Result<()> {
    let mut inside = function.instructions_of(function.loops.first().context("the loop is gone")?);
    match inside.find(|line| matches!(opcode(line), "sext" | "zext" | "trunc")) {
        Some(cast) => bail!("the loop holds `{cast}`"),
        None => Ok(()),
    }
}

fn one_multiply(function: &Function) -> Result<()> {
    let factors = function.instructions().filter(|line| line.contains("%p28"));
    let multiplies = count(factors, "mul");
    ensure!(multiplies == 1, "there are {multiplies} multiplies");
    Ok(())
}

fn scope_for_each_copy(text: &str) -> Result<()> {
    // LLVM merges equal lists of scopes, so lists with different numbers differ.
    let function = only_function(text)?;
    let lists = |marker: &str| -> BTreeSet<&str> {
        let after = function.instructions().filter_map(|line| line.split_once(marker));
        after.filter_map(|(_, rest)| rest.split([')', ',']).next()).collect()
    };
    let (declared, copies) =
        (lists("scope.decl(metadata "), count(function.instructions(), "store"));
    ensure!(copies > 1, "it is not unrolled");
    ensure!(declared.len() == copies, "{copies} copies declare {} scopes", declared.len());
    ensure!(lists("!alias.scope ") == declared, "the loads are in other scopes");
    ensure!(lists("!noalias ") == declared, "the stores name other scopes");
    Ok(())
}
