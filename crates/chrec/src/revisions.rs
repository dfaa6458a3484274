//! The IR between passes. Each pass is memoized, so the first part of a pipeline costs next to
//! nothing once the whole has run.

use chrec_analysis::{Code, violations};
use chrec_lower::{Item, Module};
use chrec_transform::{Pass, Pipeline, explain};
use rustc_hash::FxHashMap;
use salsa::Database;

use crate::queries::{function, optimized, schedule};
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
        let revision = |(pass, passes): (Pass, Pipeline)| {
            let text = self.optimize_function(name, &passes)?;
            Ok(Revision {
                pass,
                changed: std::mem::replace(&mut before, text.clone()) != text,
                text,
            })
        };
        steps(pipeline).map(revision).collect()
    }

    /// The whole module after each time that the pipeline runs `pass`.
    ///
    /// ```
    /// let session = chrec::Session::new("define i8 @f() { %x = add i8 1, 2  ret i8 %x }");
    /// let pipeline: chrec::Pipeline = "dce,gvn,dce".parse()?;
    /// let modules = session.optimize_until(pipeline.passes[0], &pipeline)?;
    /// assert!(modules[0].contains("add") && !modules[1].contains("add"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn optimize_until(
        &self,
        pass: Pass,
        pipeline: &Pipeline,
    ) -> Result<Vec<String>, Diagnostics> {
        steps(pipeline).filter(|step| step.0 == pass).map(|step| self.optimize(&step.1)).collect()
    }

    /// What each pass of the pipeline did to the module.
    pub fn statistics(&self, pipeline: &Pipeline) -> Result<Vec<PassStatistics>, Diagnostics> {
        let module = self.module();
        let functions = self.map_definitions(|db, item| statistics(db, module, item, pipeline))?;
        let total = |(position, &pass): (usize, &Pass)| {
            let sum = |part: fn(&PassStatistics) -> usize| {
                functions.iter().flatten().map(|passes| part(&passes[position])).sum()
            };
            PassStatistics {
                pass,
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
        let module = self.module();
        let complaints = self.map_definitions(|db, item| {
            steps(pipeline).find_map(|(pass, passes)| {
                let violation = violations(db, code_after(db, module, item, &passes)?).first()?;
                let (name, place) = (item.name(db).as_deref()?, &violation.place);
                Some(format!("{pass:?} broke {name}: {place:?} {}", violation.message))
            })
        })?;
        match complaints.into_iter().flatten().next() {
            Some(complaint) => {
                Err(Diagnostics::of_request(format!("this is a bug in chrec: {complaint}")))
            }
            None => Ok(()),
        }
    }
}

fn first_passes(pipeline: &Pipeline, count: usize) -> Pipeline {
    let mut first = pipeline.clone();
    first.passes.truncate(count);
    first
}

/// Each pass, with the part of the pipeline that ends in it.
fn steps(pipeline: &Pipeline) -> impl Iterator<Item = (Pass, Pipeline)> {
    (1..).zip(&pipeline.passes).map(|(count, &pass)| (pass, first_passes(pipeline, count)))
}

fn code_after<'db>(
    db: &'db dyn Database,
    module: Module,
    item: Item,
    passes: &Pipeline,
) -> Option<Code<'db>> {
    match optimized(db, module, item, schedule(db, passes))?.1 {
        Some(revision) => Some(revision.code),
        None => Some(function(db, module, item)?.1),
    }
}

fn statistics(
    db: &dyn Database,
    module: Module,
    item: Item,
    pipeline: &Pipeline,
) -> Option<Vec<PassStatistics>> {
    let source = function(db, module, item)?.1;
    let (mut before, mut earlier) = (source, FxHashMap::default());
    let one_pass = |(pass, passes): (Pass, Pipeline)| {
        let code = code_after(db, module, item, &passes)?;
        let mut changes = FxHashMap::<_, usize>::default();
        for remark in explain(db, source, schedule(db, &passes)) {
            *changes.entry(remark.header.source).or_default() += usize::from(remark.changed);
        }
        let has_more = |&(header, count): &(&_, &usize)| count > earlier.get(header).unwrap_or(&0);
        let loops_changed = changes.iter().filter(has_more).count();
        earlier = changes;
        Some(PassStatistics {
            pass,
            functions_changed: usize::from(std::mem::replace(&mut before, code) != code),
            loops_changed,
            instructions: code.body(db).all_instructions().len(),
        })
    };
    steps(pipeline).map(one_pass).collect()
}
