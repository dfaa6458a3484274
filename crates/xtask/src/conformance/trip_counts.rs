//! `chrec analyze --json` against LLVM's `print<scalar-evolution>`, loop by loop.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::Value;

use super::{Chrec, Suite};
use crate::listing::leading_name;
use crate::process;
use crate::setup::Sample;

/// The share of LLVM's exact counts that chrec must have too.
const MIN_PERCENT: usize = 97;

/// Loops whose count LLVM 22 gets wrong: the file, the function, the header, and the test of ours
/// that shows it.
const LLVM_IS_WRONG: [[&str; 4]; 1] = [[
    "Analysis/ScalarEvolution/trip-count-negative-stride.ll",
    "ult_ub1",
    "for.body",
    "a_loop_that_branches_on_poison_at_once_takes_no_back_edge",
]];

/// What one side says of a loop.
#[derive(Default)]
struct Answer {
    exact: Option<String>,
    max: Option<String>,
    unknown_because: Option<String>,
}

/// By function and header.
type Answers = BTreeMap<(String, String), Answer>;

#[derive(Default)]
struct Tally {
    loops: usize,
    ours: usize,
    llvm: usize,
    only_llvm: Vec<String>,
    contradictions: Vec<String>,
    failures: Vec<String>,
}

pub fn compare(suite: &Suite<'_>) -> Result<()> {
    let (real, tests) = (suite.corpus(".ssa.ll")?, suite.shared(&["llvm-tests"])?);
    for (set, samples, must_lead) in [("real modules", real, true), ("LLVM's tests", tests, false)]
    {
        if samples.is_empty() {
            continue;
        }
        let chrec = &suite.chrec;
        let answers: Vec<_> =
            samples.par_iter().map(|sample| both_answers(chrec, sample)).collect();
        let mut tally = Tally::default();
        for (sample, answers) in samples.iter().zip(answers) {
            match answers {
                Ok((ours, llvm)) => tally.add(&sample.name, &ours, &llvm),
                Err(error) => tally.failures.push(format!("{}: {error:#}", sample.name)),
            }
        }
        let Tally { loops, ours, llvm, only_llvm, contradictions, failures } = tally;
        // LLVM's printer walks shared expressions as trees, and on some files never finishes.
        let is_llvm_stuck = |failure: &&String| failure.contains(": LLVM: still running");
        let stuck = failures.iter().filter(is_llvm_stuck).count();
        let summary = format!(
            "{set}: {} cannot be compared, {stuck} because LLVM does not finish",
            failures.len()
        );
        suite.target(failures.len() == stuck, &summary);
        suite.list(&failures);
        let summary = format!("{set}: of {loops} loops, chrec counts {ours} and LLVM {llvm}");
        suite.target(ours > llvm || !must_lead, &summary);
        let both = llvm - only_llvm.len();
        let summary =
            format!("{set}: chrec counts {both} of LLVM's {llvm}, and needs {MIN_PERCENT}%");
        suite.target(both * 100 >= llvm * MIN_PERCENT, &summary);
        suite.list(&only_llvm);
        let summary = format!("{set}: {} constants contradict LLVM's", contradictions.len());
        suite.target(contradictions.is_empty(), &summary);
        suite.list(&contradictions);
    }
    Ok(())
}

impl Tally {
    fn add(&mut self, file: &str, ours: &Answers, llvm: &Answers) {
        let missing = Answer { unknown_because: Some("no such loop".into()), ..Answer::default() };
        for (key @ (function, header), llvm) in llvm {
            let ours = ours.get(key).unwrap_or(&missing);
            let place = format!("{file} @{function} %{header}");
            self.loops += 1;
            self.ours += usize::from(ours.exact.is_some());
            self.llvm += usize::from(llvm.exact.is_some());
            if let (None, Some(count)) = (&ours.exact, &llvm.exact) {
                let reason = ours.unknown_because.as_deref().unwrap_or_default();
                self.only_llvm.push(format!("{place}: {reason}; LLVM has {count:.200}"));
            }
            let excused = LLVM_IS_WRONG.iter().any(|entry| entry[..3] == [file, function, header]);
            if contradict(ours, llvm) && !excused {
                let show = |side: &Answer| format!("{:?}, at most {:?}", side.exact, side.max);
                self.contradictions.push(format!(
                    "{place}: {}; LLVM has {}",
                    show(ours),
                    show(llvm)
                ));
            }
        }
    }
}

/// Whether two constant counts differ, or one side's count is above the other's bound.
fn contradict(ours: &Answer, llvm: &Answer) -> bool {
    let typed = |text: &Option<String>| {
        let (ty, number) = text.as_ref()?.split_once(' ')?;
        let width: u32 = ty.strip_prefix('i')?.parse().ok().filter(|width| *width <= 128)?;
        Some((width, unsigned(number, width)?))
    };
    let (their_exact, their_max) = (typed(&llvm.exact), typed(&llvm.max));
    let width = their_exact.or(their_max).map_or(128, |typed| typed.0);
    let plain = |text: &Option<String>| unsigned(text.as_ref()?, width);
    let (exact, max) = (plain(&ours.exact), plain(&ours.max));
    exact.zip(their_exact).is_some_and(|(ours, theirs)| ours != theirs.1)
        || exact.zip(their_max).is_some_and(|(ours, bound)| ours > bound.1)
        || max.zip(their_exact).is_some_and(|(bound, theirs)| theirs.1 > bound)
}

/// LLVM's notation writes constants as signed, but counts are not.
fn unsigned(number: &str, width: u32) -> Option<u128> {
    let negative = || Some(number.parse::<i128>().ok()? as u128 & (u128::MAX >> (128 - width)));
    match number {
        "true" => Some(1),
        "false" => Some(0),
        _ => number.parse().ok().or_else(negative),
    }
}

/// chrec's answers, then LLVM's.
fn both_answers(chrec: &Chrec, sample: &Sample) -> Result<(Answers, Answers)> {
    let text = sample.text()?;
    let llvm = llvm_answers(&text)?;
    if llvm.is_empty() {
        return Ok(Default::default());
    }
    let report = process::output(&chrec.0, &["analyze", "-", "--json", "-j1"], &text)?;
    let report: Value = serde_json::from_str(&report)?;
    let string = |value: &Value| value.as_str().map(str::to_owned);
    let mut ours = Answers::new();
    for function in report["functions"].as_array().context("no functions")? {
        for entry in function["loops"].as_array().context("no loops")? {
            let key = string(&function["name"]).zip(string(&entry["header"])).context("no name")?;
            let answer = Answer {
                exact: string(&entry["backedge_count"]),
                max: string(&entry["max_backedge_count"]),
                unknown_because: string(&entry["unknown_because"]),
            };
            ours.insert(key, answer);
        }
    }
    Ok((ours, llvm))
}

fn llvm_answers(text: &str) -> Result<Answers> {
    let arguments = [
        "-disable-output",
        "-passes=print<scalar-evolution>",
        "-scalar-evolution-classify-expressions=0",
    ];
    let report = process::run("opt-22", &arguments, text)?.succeeded().context("LLVM")?.stderr;
    let (mut answers, mut function) = (Answers::new(), "");
    for line in report.lines() {
        if let Some(name) = line.strip_prefix("Determining loop execution counts for: @") {
            function = leading_name(name).context("no name")?;
        } else if let Some(rest) = line.strip_prefix("Loop %")
            && let Some((header, claim)) = leading_name(rest).zip(rest.split_once(": "))
        {
            let answer = answers.entry((function.to_owned(), header.to_owned())).or_default();
            let claim = claim.1.trim_start_matches("<multiple exits> ");
            if let Some(count) = claim.strip_prefix("backedge-taken count is ") {
                answer.exact = Some(count.to_owned());
            } else if let Some(bound) = claim.strip_prefix("constant max backedge-taken count is ")
            {
                answer.max = bound.split(',').next().map(str::to_owned);
            }
        }
    }
    Ok(answers)
}
