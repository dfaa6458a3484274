//! Checks what one pipeline makes of one program.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use chrec::Session;
use chrec::interpret::{Argument, Baseline, Stop, edge_case_arguments};
use rustc_hash::FxHashSet;

use crate::pipelines::Recipe;
use crate::{Statistics, native};

/// The most steps of one run: enough for a small loop to go through all values of a byte.
const FUEL: u64 = 4000;
/// What starting a run costs, in steps.
const RUN_STEPS: u64 = 80;
/// Arguments are tried until there have been this many tries or steps, so a small program gets many.
const MAX_TRIES: usize = 48;
const MAX_STEPS: u64 = 5000;

/// What went wrong.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub(crate) kind: ProblemKind,
    pub(crate) message: String,
    /// The arguments that show it, if it shows only at run time.
    pub(crate) arguments: Option<Vec<Argument>>,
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
        Problem { kind: self, message: message.to_string(), arguments: None }
    }
}

/// A program and its runs.
pub(crate) struct Subject {
    pub(crate) session: Session,
    pub(crate) baseline: Baseline,
    unchanged: String,
    /// The outputs that have been checked.
    seen: FxHashSet<String>,
}

fn session(text: &str) -> Session {
    let mut session = Session::for_one_version(text);
    session.set_jobs(NonZeroUsize::MIN);
    session
}

impl Subject {
    /// Runs `@f` with the given arguments, or else with some that `seed` picks.
    pub(crate) fn new(
        text: &str,
        seed: u64,
        arguments: Option<&[Argument]>,
        statistics: &mut Statistics,
    ) -> Result<Subject, Problem> {
        let session = session(text);
        let program = session.program().map_err(|errors| ProblemKind::Rejected.with(errors))?;
        let (name, function) = program.functions().next().expect("`@f` comes first");
        let lists: Vec<_> = match arguments {
            Some(arguments) => vec![arguments.to_vec()],
            // The first lists do not depend on the seed.
            None => edge_case_arguments(function.body, seed)
                .skip(seed as usize % 4 * 4)
                .take(MAX_TRIES)
                .collect(),
        };
        let (mut baseline, mut steps) = (Baseline::default(), 0);
        for arguments in lists {
            statistics.runs += 1;
            let dropped = baseline.add(&program, name, arguments, FUEL);
            steps += dropped
                .as_ref()
                .or(baseline.runs.last().map(|run| &run.observation))
                .map_or(0, |run| run.steps + RUN_STEPS);
            match dropped.and_then(|run| run.result.err()).map(|failure| failure.stop) {
                None => statistics.defined_runs += 1,
                Some(Stop::OutOfFuel) => statistics.unfinished_runs += 1,
                Some(Stop::Undefined(_)) => {}
                Some(stop) => return Err(ProblemKind::Rejected.with(stop)),
            }
            if steps >= MAX_STEPS * (2 - baseline.runs.len().min(1) as u64) {
                break;
            }
        }
        let none = Recipe::default().pipeline();
        let unchanged =
            session.optimize(&none).map_err(|errors| ProblemKind::Rejected.with(errors))?;
        Ok(Subject { session, baseline, unchanged, seen: FxHashSet::default() })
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
        self.baseline.check(&program).map_err(|mismatch| Problem {
            arguments: Some(mismatch.arguments.clone()),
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
