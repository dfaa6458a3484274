//! The IR between passes. Each pass is memoized, so the first part of a pipeline costs next to
//! nothing once the whole has run.

use std::sync::Arc;

use chrec_program::{Definition, Retention};
use chrec_transform::{Pass, Pipeline};
use rustc_hash::FxHashMap;

use crate::{Diagnostics, Session};

/// A function as one pass of a pipeline leaves it.
///
/// ```
/// let session = chrec::Session::new("define i8 @f() { %x = add i8 1, 2  ret i8 %x }");
/// let revisions = session.revisions("f", &"dce,gvn".parse()?)?;
/// assert!(!revisions[0].changed && revisions[1].text.contains("ret i8 3"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Revision {
    /// The pass that has just run.
    pub pass: Pass,
    /// Whether the text differs from the revision before.
    pub changed: bool,
    /// The function as LLVM IR.
    pub text: String,
    /// After a nest pass, each nest as the next one is given it. `text` is then what putting them
    /// back would make, were this the last pass.
    pub nests: Vec<String>,
}

/// What one pass of a pipeline did to a module.
///
/// ```
/// let session = chrec::Session::new("define void @f() { %x = add i8 1, 2  ret void }");
/// let dce = &session.statistics(&"dce".parse()?)?[0];
/// assert_eq!((dce.functions_changed, dce.instructions), (1, 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PassStatistics {
    /// The pass that has just run.
    pub pass: Pass,
    /// The functions whose code the pass changed.
    pub functions_changed: usize,
    /// The loops of the input that the pass changed, or changed a copy of.
    pub loops_changed: usize,
    /// How many instructions the module has after the pass.
    pub instructions: usize,
}

impl Session {
    /// One function after each pass of the pipeline.
    pub fn revisions(&self, name: &str, pipeline: &Pipeline) -> Result<Vec<Revision>, Diagnostics> {
        let mut before = self.optimize_function(name, &first_passes(pipeline, 0))?;
        let revision = |(pass, passes): (&Pass, Pipeline)| {
            let text = self.optimize_function(name, &passes)?;
            let changed = std::mem::replace(&mut before, text.clone()) != text;
            let nests = self.with_function(name, |definition| definition.printed_nests(&passes))?;
            Ok(Revision { pass: pass.clone(), changed, text, nests })
        };
        steps(pipeline).map(revision).collect()
    }

    /// The whole module after each time that the pipeline runs `pass`.
    ///
    /// ```
    /// let session = chrec::Session::new("define i8 @f() { %x = add i8 1, 2  ret i8 %x }");
    /// let pipeline: chrec::Pipeline = "dce,gvn,dce".parse()?;
    /// let modules = session.optimize_until(&pipeline.passes[0], &pipeline)?;
    /// assert!(modules[0].contains("add") && !modules[1].contains("add"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn optimize_until(
        &self,
        pass: &Pass,
        pipeline: &Pipeline,
    ) -> Result<Vec<String>, Diagnostics> {
        steps(pipeline).filter(|step| step.0 == pass).map(|step| self.optimize(&step.1)).collect()
    }

    /// The module's nests after each time that the pipeline runs the nest pass `pass`, as the next
    /// one is given them.
    pub fn nests_after(
        &self,
        pass: &Pass,
        pipeline: &Pipeline,
    ) -> Result<Vec<String>, Diagnostics> {
        let nests = |(_, passes): (&Pass, Pipeline)| {
            let functions = self.map_definitions(Retention::Everything, |definition| {
                definition.printed_nests(&passes)
            })?;
            Ok(functions.concat().join("\n"))
        };
        steps(pipeline).filter(|step| step.0 == pass).map(nests).collect()
    }

    /// What each pass of the pipeline did to the module.
    pub fn statistics(&self, pipeline: &Pipeline) -> Result<Vec<PassStatistics>, Diagnostics> {
        let functions = self.map_definitions(Retention::Everything, |definition| {
            statistics(definition, pipeline)
        })?;
        let total = |(position, pass): (usize, &Pass)| {
            let sum = |part: fn(&PassStatistics) -> usize| {
                functions.iter().map(|passes| part(&passes[position])).sum()
            };
            PassStatistics {
                pass: pass.clone(),
                functions_changed: sum(|one| one.functions_changed),
                loops_changed: sum(|one| one.loops_changed),
                instructions: sum(|one| one.instructions),
            }
        };
        Ok(pipeline.passes.iter().enumerate().map(total).collect())
    }

    /// Verifies every function after every pass, and names a pass that breaks one.
    /// That is a bug in chrec.
    ///
    /// ```
    /// let session = chrec::Session::new("define i8 @f() { %x = add i8 1, 2  ret i8 %x }");
    /// assert!(session.verify_each(&chrec::Pipeline::default()).is_ok());
    /// ```
    pub fn verify_each(&self, pipeline: &Pipeline) -> Result<(), Diagnostics> {
        let mut verifying = pipeline.clone();
        verifying.options.verify_each = true;
        self.map_definitions(Retention::Everything, |definition| {
            _ = definition.optimized(&verifying)
        })
        .map(drop)
    }
}

fn first_passes(pipeline: &Pipeline, count: usize) -> Pipeline {
    let mut first = pipeline.clone();
    first.passes.truncate(count);
    first
}

/// Each pass, with the part of the pipeline that ends in it.
fn steps(pipeline: &Pipeline) -> impl Iterator<Item = (&Pass, Pipeline)> {
    (1..).zip(&pipeline.passes).map(|(count, pass)| (pass, first_passes(pipeline, count)))
}

fn statistics(definition: &Definition<'_>, pipeline: &Pipeline) -> Vec<PassStatistics> {
    let (mut before, mut earlier) = (Arc::clone(&definition.source.body), FxHashMap::default());
    let one_pass = |(pass, passes): (&Pass, Pipeline)| {
        let body = definition.optimized(&passes).body;
        let mut changes = FxHashMap::<String, usize>::default();
        for remark in definition.remarks(&passes) {
            if remark.changed && remark.instruction.is_none() {
                *changes.entry(remark.header).or_default() += 1;
            }
        }
        let has_more = |&(header, count): &(&_, &usize)| count > earlier.get(header).unwrap_or(&0);
        let loops_changed = changes.iter().filter(has_more).count();
        earlier = changes;
        PassStatistics {
            pass: pass.clone(),
            functions_changed: usize::from(
                std::mem::replace(&mut before, Arc::clone(&body)) != body,
            ),
            loops_changed,
            instructions: body.all_instructions().len(),
        }
    };
    steps(pipeline).map(one_pass).collect()
}
