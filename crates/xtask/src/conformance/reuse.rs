//! A real edit: one more C statement in one of 200 loop nests, which renumbers all after it.

use std::fs;

use anyhow::{Context, Result};
use serde_json::Value;

use super::Suite;
use crate::process;

const NESTS: u64 = 200;

const NEST_QUERIES: [&str; 5] =
    ["optimize_nest", "scev", "trip_count", "existing_expansion", "invariance_depth"];

pub fn check(suite: &Suite<'_>) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let ways = [
        ("clang's output", "default", "verify"),
        ("SSA form", "loops", "sroa,simplifycfg,loop-rotate"),
    ];
    for (form, passes, preparation) in ways {
        let compile = |name: &str, statement: &str| {
            let clang = [
                "-g",
                "-O2",
                "-Xclang",
                "-disable-llvm-passes",
                "-S",
                "-emit-llvm",
                "-xc",
                "-",
                "-o",
                "-",
            ];
            let raw = process::output("clang-22", &clang, &source(statement))?;
            let path = folder.path().join(name);
            fs::write(&path, process::output("opt-22", &["-S", "-passes", preparation], &raw)?)?;
            anyhow::Ok(path.display().to_string())
        };
        let (before, after) =
            (compile("before.ll", "")?, compile("after.ll", "a[i] ^= a[i] >> 4;")?);
        let replay = ["replay", &before, &after, "--json", "--passes", passes];
        let report = process::output(&suite.chrec.0, &replay, "")?;
        let lines: Vec<Value> =
            report.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        let [cold, edited] = lines.as_array().context("there should be two reports")?;
        let runs = |report: &Value, query: &str| report["executed"][query].as_u64().unwrap_or(0);
        // The edited nest is a little larger than the others.
        let is_alone = |query: &&str| runs(edited, query) * NESTS <= runs(cold, query) * 2;
        let met = NEST_QUERIES.iter().all(is_alone)
            && runs(edited, "optimize_nest") * NESTS == runs(cold, "optimize_nest")
            && runs(edited, "optimize_nest") > 0;
        let counts = NEST_QUERIES
            .map(|query| format!("{query} {} of {}", runs(edited, query), runs(cold, query)));
        suite.target(met, &format!("a C edit in {form} reruns one nest: {}", counts.join(", ")));
    }
    Ok(())
}

/// A function whose nests all differ, with `statement` in the tenth.
fn source(statement: &str) -> String {
    let nest = |k: u64| {
        let (factor, extra) = (k + 1000, if k == 9 { statement } else { "" });
        format!("  for (int i = 0; i < n; i++) {{\n    a[i] = b[i] * {factor} + i;{extra}\n  }}\n")
    };
    format!(
        "void f(int *a, const int *b, int n) {{\n{}}}\n",
        (0..NESTS).map(nest).collect::<String>()
    )
}
