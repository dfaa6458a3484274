//! Checks what one pipeline makes of one program.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use chrec::Session;
use chrec::interpret::{Argument, Baseline, Program, Stop, edge_case_arguments};
use rustc_hash::FxHashSet;

use crate::generate::is_table;
use crate::pipelines::Recipe;
use crate::{Statistics, native};

/// The most steps of one run: enough for a small loop to go through all values of a byte.
const FUEL: u64 = 4000;
/// A nest over tables gets so many times the steps, since it must be long enough to be reordered.
const TABLE_FACTOR: u64 = 5;
/// What starting a run costs, in steps.
const RUN_STEPS: u64 = 80;
/// Arguments are tried until there have been this many tries or steps, so a small program gets many.
const MAX_TRIES: usize = 48;
const MAX_STEPS: u64 = 5000;
/// How many lists of arguments each other exported function gets.
const OTHER_TRIES: usize = 2;

/// What went wrong.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(crate) kind: ProblemKind,
    pub(crate) message: String,
    /// The call that shows it, if it shows only at run time.
    pub(crate) call: Option<Call>,
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub(crate) function: String,
    pub(crate) arguments: Vec<Argument>,
}

/// How a problem shows. Shrinking keeps the kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// The generated program was rejected.
    Rejected,
    /// The compiler panicked.
    Panic,
    /// A pass made code that does not verify.
    InvalidOutput,
    /// The optimised program does something else, or `assert-scev` found a false claim.
    Miscompile,
}

impl ProblemKind {
    pub(crate) fn with(self, message: impl ToString) -> Problem {
        Problem { kind: self, message: message.to_string(), call: None }
    }
}

/// A program and its runs.
pub(crate) struct Subject {
    pub(crate) session: Session,
    pub(crate) baseline: Baseline,
    /// Why each of the runs that were left out for it is undefined.
    pub(crate) undefined: Vec<String>,
    /// The definitions that must stay.
    exports: Vec<String>,
    unchanged: String,
    /// The outputs that have been checked.
    seen: FxHashSet<String>,
}

fn session(text: &str) -> Session {
    let mut session = Session::for_one_version(text);
    session.set_jobs(NonZeroUsize::MIN);
    session
}

/// Many calls of `@f`, and a few of each other function that another module could call.
fn calls(program: &Program<'_>, seed: u64) -> Vec<Call> {
    let mut calls = Vec::new();
    for (name, function) in program.functions() {
        let tries = match name {
            "@f" => MAX_TRIES,
            _ if name[2..].starts_with(char::is_numeric) && !function.linkage.is_discardable() => {
                OTHER_TRIES
            }
            _ => 0,
        };
        // The first lists do not depend on the seed.
        let lists =
            edge_case_arguments(function.body, seed).skip(seed as usize % 4 * 4).take(tries);
        calls.extend(lists.map(|arguments| Call { function: name.to_owned(), arguments }));
    }
    calls
}

impl Subject {
    /// Makes the given call, or else some that `seed` picks.
    pub(crate) fn new(
        text: &str,
        seed: u64,
        call: Option<&Call>,
        statistics: &mut Statistics,
    ) -> Result<Subject, Problem> {
        let session = session(text);
        let program =
            session.program().map_err(|errors| ProblemKind::Rejected.with(errors))?.interposed();
        let exports: Vec<String> = program.exports().map(str::to_owned).collect();
        let calls = call.map_or_else(|| calls(&program, seed), |call| vec![call.clone()]);
        let (mut baseline, mut undefined, mut steps) = (Baseline::default(), Vec::new(), 0);
        let factor = if is_table(seed) { TABLE_FACTOR } else { 1 };
        for Call { function, arguments } in calls {
            let has_had_enough =
                steps >= factor * MAX_STEPS * (2 - baseline.runs.len().min(1) as u64);
            if function == "@f" && has_had_enough {
                continue;
            }
            if !exports.contains(&function) {
                return Err(ProblemKind::Rejected.with(format!("{function} is not exported")));
            }
            statistics.runs += 1;
            let dropped = baseline.add(&program, &function, arguments, factor * FUEL);
            steps += dropped
                .as_ref()
                .or(baseline.runs.last().map(|run| &run.observation))
                .map_or(0, |run| run.steps + RUN_STEPS);
            match dropped.and_then(|run| run.result.err()).map(|failure| failure.stop) {
                None => statistics.defined_runs += 1,
                Some(Stop::OutOfFuel) => statistics.unfinished_runs += 1,
                Some(Stop::Undefined(reason)) => undefined.push(reason.into_owned()),
                Some(stop) => return Err(ProblemKind::Rejected.with(stop)),
            }
        }
        let none = Recipe::default().pipeline();
        let unchanged =
            session.optimize(&none).map_err(|errors| ProblemKind::Rejected.with(errors))?;
        Ok(Subject { session, baseline, undefined, exports, unchanged, seen: FxHashSet::default() })
    }

    /// Gives whether the recipe changed the program.
    pub(crate) fn check(&mut self, recipe: &Recipe) -> Result<bool, Problem> {
        let (pipeline, invalid) = (recipe.pipeline(), ProblemKind::InvalidOutput);
        if recipe.is_compiled {
            return native::check(&self.session.text(), pipeline, &self.baseline).and(Ok(true));
        }
        if recipe.verifies_each {
            self.session.verify_each(&pipeline).map_err(|error| invalid.with(error))?;
        }
        let output = self.session.optimize(&pipeline).map_err(|errors| invalid.with(errors))?;
        if output == self.unchanged || self.seen.contains(&output) {
            return Ok(output != self.unchanged);
        }
        let reread = session(&output);
        let program = reread.program().map_err(|errors| invalid.with(errors))?;
        if let Some(lost) =
            self.exports.iter().find(|&name| program.exports().all(|kept| kept != name))
        {
            return Err(invalid.with(format!("{lost} is no longer exported")));
        }
        self.baseline.check(&program.interposed()).map_err(|mismatch| Problem {
            call: Some(Call { function: mismatch.function, arguments: mismatch.arguments }),
            ..ProblemKind::Miscompile.with(mismatch.difference)
        })?;
        self.seen.insert(output);
        Ok(true)
    }
}

thread_local! {
    /// `Some` while a panic on this thread is a finding, and then its message.
    static CAUGHT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Turns a panic in `work` into a problem, without printing it.
pub(crate) fn catching<T>(work: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            CAUGHT.with_borrow_mut(|caught| match caught {
                Some(message) if message.is_empty() => *message = info.to_string(),
                Some(_) => {}
                None => earlier(info),
            });
        }));
    });
    CAUGHT.set(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    // The library may have caught the panic and made an error of it, which says less.
    match (result, CAUGHT.take().unwrap_or_default()) {
        (Ok(result), message) if message.is_empty() => result,
        (_, message) => Err(ProblemKind::Panic.with(message)),
    }
}
