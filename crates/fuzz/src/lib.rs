//! Generates programs, and checks what chrec makes of them against its interpreter.
//!
//! A seed decides a program, its arguments and its pipelines. [`check_seed`] tries them all, and
//! shrinks a failure into a file that `test-data/transforms` takes as it is.

mod check;
mod generate;
mod native;
mod pipelines;
mod render;
mod shrink;
mod sketch;

use std::collections::BTreeMap;
use std::fmt::{self, Write};

pub use check::ProblemKind;
use check::{Call, Problem, Subject, catching};
pub use generate::has_several_functions;
pub use pipelines::Pipelines;
use pipelines::{Recipe, recipes};
use shrink::{Case, shrink};

/// What is done with each program.
#[derive(Clone, Default)]
pub struct Settings {
    /// What it goes through.
    pub pipelines: Pipelines,
    /// Whether to leave out the comparison of the JIT with the interpreter.
    pub skip_jit: bool,
    /// Whether a failure is reported at its full size.
    pub skip_shrinking: bool,
    /// Whether to count the remarks, which shows the transforms that are reached.
    pub count_remarks: bool,
}

/// What the programs so far have covered.
#[derive(Debug, Default)]
pub struct Statistics {
    /// How many programs there were.
    pub programs: u64,
    /// How many of them had a defined run.
    pub defined_programs: u64,
    /// How many times the original programs were run.
    pub runs: u64,
    /// How many of those runs were defined.
    pub defined_runs: u64,
    /// How many ran out of fuel.
    pub unfinished_runs: u64,
    /// How many had each kind of undefined behaviour, if remarks are counted.
    pub undefined_runs: BTreeMap<String, u64>,
    /// How many times a program was compiled and run.
    pub compiled: u64,
    /// How many times one was not, for each reason.
    pub not_compiled: BTreeMap<&'static str, u64>,
    /// For each pass that ran alone, how many programs it changed.
    pub changed: BTreeMap<&'static str, u64>,
    /// How often each remark was made, with `#` for its numbers and names.
    pub remarks: BTreeMap<String, u64>,
}

/// A failure, as small as it could be made.
#[derive(Debug)]
pub struct Finding {
    /// How it shows.
    pub kind: ProblemKind,
    /// The passes and what went wrong.
    pub summary: String,
    /// A transform case that shows it.
    pub text: String,
}

/// The module that `seed` gives.
pub fn program(seed: u64) -> String {
    generate::generate(seed).render()
}

/// Checks the program that `seed` gives, up to its first failure.
pub fn check_seed(seed: u64, settings: &Settings, statistics: &mut Statistics) -> Option<Finding> {
    let module = generate::generate(seed);
    let text = module.render();
    let mut recipe = Recipe::default();
    statistics.programs += 1;
    let mut problem = catching(|| {
        let mut subject = Subject::new(&text, seed, None, statistics)?;
        for reason in subject.undefined.iter().filter(|_| settings.count_remarks) {
            *statistics.undefined_runs.entry(in_general(reason)).or_default() += 1;
        }
        statistics.defined_programs += u64::from(!subject.baseline.runs.is_empty());
        for next in recipes(seed, &settings.pipelines, !settings.skip_jit) {
            if let Some(reason) =
                native::obstacle(module.layout, &text).filter(|_| next.is_compiled)
            {
                *statistics.not_compiled.entry(reason).or_default() += 1;
                continue;
            }
            recipe = next;
            let changed = subject.check(&recipe)?;
            if recipe.is_compiled {
                statistics.compiled += 1;
                continue;
            }
            if let [ref pass] = recipe.passes[..] {
                *statistics.changed.entry(pass.name()).or_default() += u64::from(changed);
            }
            if settings.count_remarks {
                subject
                    .session
                    .remarks(&recipe.pipeline())
                    .iter()
                    .for_each(|remark| statistics.count(remark));
            }
        }
        Ok(())
    })
    .err()?;

    let (case, call) = (Case { module, recipe }, problem.call.clone());
    if settings.skip_shrinking {
        return Some(finding(seed, &case, &problem));
    }
    let case = shrink(case, |case| {
        let result = catching(|| {
            let text = case.module.render();
            Subject::new(&text, seed, call.as_ref(), &mut Statistics::default())?
                .check(&case.recipe)
        });
        let same = result.err().filter(|found| found.kind == problem.kind);
        same.map(|found| problem = found).is_some()
    });
    Some(finding(seed, &case, &problem))
}

fn finding(seed: u64, case: &Case, problem: &Problem) -> Finding {
    let list = |words: Vec<String>, separator| words.join(separator);
    let passes = match &case.recipe.passes[..] {
        [] => "none".to_owned(),
        passes => list(passes.iter().map(|pass| pass.name().to_owned()).collect(), ","),
    };
    let mut text = format!("; passes: {passes}\n");
    if !case.recipe.settings.is_empty() {
        let settings = case
            .recipe
            .settings
            .iter()
            .map(|(threshold, value)| format!("{}={value}", threshold.name));
        _ = writeln!(text, "; options: {}", list(settings.collect(), " "));
    }
    if let Some(Call { function, arguments }) = &problem.call {
        _ = writeln!(
            text,
            "; call: {function}({})",
            list(arguments.iter().map(ToString::to_string).collect(), ", ")
        );
    }
    _ = writeln!(text, "; note: seed {seed}, {:?}", problem.kind);
    problem.message.lines().for_each(|line| _ = writeln!(text, "; note: {line}"));
    let summary =
        format!("{passes}: {}", problem.message.lines().take(2).collect::<Vec<_>>().join(" "));
    Finding { kind: problem.kind, summary, text: text + "\n" + &case.module.render() }
}

/// A message with `#` for its numbers and names.
fn in_general(message: &str) -> String {
    let is_particular =
        |word: &str| word.contains(|letter: char| letter == '%' || letter.is_ascii_digit());
    let words: Vec<_> =
        message.split(' ').map(|word| if is_particular(word) { "#" } else { word }).collect();
    words.join(" ")
}

impl Statistics {
    fn count(&mut self, remark: &chrec::Remark) {
        let verdict = if remark.changed { "changed" } else { "declined" };
        *self
            .remarks
            .entry(format!("{}: {verdict}: {}", remark.pass, in_general(&remark.message)))
            .or_default() += 1;
    }

    /// Adds what another thread has counted.
    pub fn merge(&mut self, other: Statistics) {
        self.programs += other.programs;
        self.defined_programs += other.defined_programs;
        self.runs += other.runs;
        self.compiled += other.compiled;
        self.defined_runs += other.defined_runs;
        self.unfinished_runs += other.unfinished_runs;
        for (reason, count) in other.not_compiled {
            *self.not_compiled.entry(reason).or_default() += count;
        }
        for (reason, count) in other.undefined_runs {
            *self.undefined_runs.entry(reason).or_default() += count;
        }
        other
            .changed
            .into_iter()
            .for_each(|(pass, count)| *self.changed.entry(pass).or_default() += count);
        other
            .remarks
            .into_iter()
            .for_each(|(remark, count)| *self.remarks.entry(remark).or_default() += count);
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Statistics { programs, defined_programs, runs, defined_runs, unfinished_runs, .. } =
            self;
        writeln!(out, "{programs} programs, {defined_programs} with a defined run")?;
        writeln!(out, "{runs} runs: {defined_runs} defined, {unfinished_runs} out of fuel")?;
        writeln!(out, "{:>9} compiled by the JIT", self.compiled)?;
        for (reason, count) in &self.not_compiled {
            writeln!(out, "{count:>9} not compiled, since {reason}")?;
        }
        for (reason, count) in &self.undefined_runs {
            writeln!(out, "{count:>9} runs undefined: {reason}")?;
        }
        self.changed
            .iter()
            .try_for_each(|(pass, count)| writeln!(out, "{count:>9} changed by {pass}"))?;
        self.remarks.iter().try_for_each(|(remark, count)| writeln!(out, "{count:>9} {remark}"))
    }
}
