//! The runs of a program that an optimised version has to match.

use std::fmt;

use crate::evaluate::FREEZE_CHOICES;
use crate::{Argument, Observation, Program};

/// An optimised run may take this many times the steps of the original, and [`SPARE_STEPS`] more.
/// That leaves room for a pass that checks every value.
const SLOWDOWN: u64 = 200;
const SPARE_STEPS: u64 = 10_000;

/// The runs of the original program that were defined.
///
/// ```
/// use chrec::interpret::{Argument::Bits, Baseline};
///
/// let session = chrec::Session::new("define i8 @f(i8 %x) { %y = udiv i8 %x, %x  ret i8 %y }");
/// let (program, mut baseline) = (session.program()?, Baseline::default());
/// baseline.add(&program, "@f", vec![Bits(5)], 100);
/// assert!(baseline.add(&program, "@f", vec![Bits(0)], 100).is_some()); // It is undefined.
///
/// let optimized = chrec::Session::new("define i8 @f(i8 %x) { ret i8 1 }");
/// assert!(baseline.check(&optimized.program()?).is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Baseline {
    /// In the order in which they were added.
    pub runs: Vec<Run>,
}

/// One call, and what came of it.
///
/// ```
/// let session = chrec::Session::new("define i8 @f() { ret i8 1 }");
/// let mut baseline = chrec::interpret::Baseline::default();
/// baseline.add(&session.program()?, "@f", Vec::new(), 100);
/// assert_eq!((&*baseline.runs[0].function, baseline.runs[0].observation.steps), ("@f", 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Run {
    /// The function, with its `@`.
    pub function: String,
    /// What it was given.
    pub arguments: Vec<Argument>,
    /// What it did.
    pub observation: Observation,
}

/// A call on which the optimised program does not do what the original does.
///
/// ```
/// let session = chrec::Session::new("define i8 @f() { ret i8 1 }");
/// let mut baseline = chrec::interpret::Baseline::default();
/// baseline.add(&session.program()?, "@f", Vec::new(), 100);
/// let wrong = chrec::Session::new("define i8 @f() { ret i8 2 }");
/// let mismatch = baseline.check(&wrong.program()?).unwrap_err();
/// assert_eq!(mismatch.to_string(), "@f(): it returns 2, but in the original it returns 1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mismatch {
    /// The function, with its `@`.
    pub function: String,
    /// What it was given.
    pub arguments: Vec<Argument>,
    /// The first difference.
    pub difference: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<String> = self.arguments.iter().map(Argument::to_string).collect();
        write!(out, "{}({}): {}", self.function, arguments.join(", "), self.difference)
    }
}

impl Baseline {
    /// Runs `function` and keeps the run if it is defined. Otherwise gives it back.
    pub fn add(
        &mut self,
        program: &Program<'_>,
        function: &str,
        arguments: Vec<Argument>,
        fuel: u64,
    ) -> Option<Observation> {
        let observation = program.observe(function, &arguments, fuel);
        if !observation.is_defined() {
            return Some(observation);
        }
        self.runs.push(Run { function: function.to_owned(), arguments, observation });
        None
    }

    /// Checks that `program` refines each run, except those that depend on what a `freeze` picked.
    pub fn check(&self, program: &Program<'_>) -> Result<(), Mismatch> {
        for run in self.runs.iter().filter(|run| run.observation.is_binding()) {
            let fuel = run.observation.steps.saturating_mul(SLOWDOWN).saturating_add(SPARE_STEPS);
            for frozen in FREEZE_CHOICES {
                let observation = program.observe_with(&run.function, &run.arguments, fuel, frozen);
                observation.refines(&run.observation).map_err(|difference| Mismatch {
                    function: run.function.clone(),
                    arguments: run.arguments.clone(),
                    difference,
                })?;
                // The run has to be matched whatever a `freeze` picks.
                if !observation.has_chosen {
                    break;
                }
            }
        }
        Ok(())
    }
}
