//! Runs a pipeline on a function. The driver memoizes, times and verifies each pass.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use chrec_analysis::{Code, LoopId, violations};
use chrec_ir::FunctionFlags;
use salsa::Database;

use crate::nest::splice;
use crate::schedule::{NestSteps, Stage, Step, stages};
use crate::{History, PassContext, Remark, Revision, Schedule, Unit, nests};

/// What the passes make of a function, unless they leave it as it is.
#[salsa::tracked(returns(as_ref))]
pub fn optimize<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    schedule: Schedule<'db>,
) -> Option<Revision<'db>> {
    let mut context = PassContext::new(db, code, false);
    run_stages(&mut context, stages(db, schedule), schedule.options(db).verify_each);
    context.into_revision()
}

/// What the passes say about a function. Few callers ask, so the passes run again to say it.
#[salsa::tracked(returns(deref))]
pub fn explain<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    schedule: Schedule<'db>,
) -> Vec<Remark> {
    let mut context = PassContext::new(db, code, true);
    run_stages(&mut context, stages(db, schedule), schedule.options(db).verify_each);
    context.remarks.unwrap_or_default()
}

/// A nest between two passes.
pub struct NestDump<'db> {
    /// The nest, and its history from the function as it was before all passes.
    pub revision: Revision<'db>,
    /// The number that each of its symbols has in the function.
    pub symbols: &'db [chrec_ir::SymbolId],
}

/// The nests as a further nest pass would be given them, if the schedule ends in a nest pass.
pub fn nest_dumps<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    schedule: Schedule<'db>,
) -> Vec<NestDump<'db>> {
    let Some((&Stage::Nests(last), earlier)) = stages(db, schedule).split_last() else {
        return Vec::new();
    };
    let mut function = PassContext::new(db, code, false);
    run_stages(&mut function, earlier, false);
    function.restore_loop_form();
    let changeable = nests(db, function.code()).iter().filter(|nest| nest.frozen.is_none());
    let dump = |nest: &'db crate::Nest<'db>| {
        let mut context = PassContext::new(db, nest.code, false);
        run_nest_steps(&mut context, last);
        context.restore_loop_form();
        let mut history = function.history().clone();
        history.extend(&nest.history);
        history.extend(context.history());
        NestDump { revision: Revision { code: context.code(), history }, symbols: &nest.symbols }
    };
    changeable.map(dump).collect()
}

/// A pass has panicked, or has made IR that is not well formed. The query that ran it unwinds with
/// this as its payload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PassFailure {
    /// The name of the pass.
    pub pass: &'static str,
    /// Whether it is one of chrec's own.
    pub is_built_in: bool,
    /// What went wrong.
    pub message: String,
}

impl fmt::Display for PassFailure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the pass `{}` {}", self.pass, self.message)
    }
}

fn run_stages<'db>(context: &mut PassContext<'db>, stages: &[Stage<'db>], verifies: bool) {
    let is_left_alone =
        context.code().body(context.db()).has_attribute(FunctionFlags::NO_OPTIMIZATION);
    for &stage in stages {
        match stage {
            Stage::Function(_) if is_left_alone => {}
            Stage::Function(step) => take_step(context, step, verifies),
            Stage::Nests(steps) if is_left_alone => {
                decline_all(context, steps, context.flow().loops.ids(), "the function is optnone");
            }
            Stage::Nests(_) if context.flow().loops.is_empty() => {}
            Stage::Nests(steps) => run_on_nests(context, steps),
        }
    }
}

fn take_step<'db>(context: &mut PassContext<'db>, step: Step<'db>, verifies: bool) {
    let (db, code) = (context.db(), context.code());
    if context.remarks.is_some() {
        for remark in explain_pass(db, code, step) {
            context.add_remark(remark);
        }
    }
    let Some(revision) = run_pass(db, code, step) else { return };
    if (verifies || !step.is_built_in(db))
        && let Some(violation) = violations(db, revision.code).first()
    {
        fail(
            db,
            step,
            format!(
                "made IR that is not well formed: {}",
                violation.describe(revision.code.body(db))
            ),
        );
    }
    context.advance(revision);
}

/// What one pass makes of a function or a nest.
#[salsa::tracked(returns(as_ref))]
fn run_pass<'db>(db: &'db dyn Database, code: Code<'db>, step: Step<'db>) -> Option<Revision<'db>> {
    let _span = tracing::debug_span!("run_pass", pass = step.transform(db).name()).entered();
    execute(PassContext::new(db, code, false), step).into_revision()
}

#[salsa::tracked(returns(deref))]
fn explain_pass<'db>(db: &'db dyn Database, code: Code<'db>, step: Step<'db>) -> Vec<Remark> {
    execute(PassContext::new(db, code, true), step).remarks.unwrap_or_default()
}

fn execute<'db>(mut context: PassContext<'db>, step: Step<'db>) -> PassContext<'db> {
    let (db, transform) = (context.db(), step.transform(context.db()));
    context.pass = transform.name();
    if transform.unit() == Unit::Nest {
        context.restore_loop_form();
    }
    if let Err(payload) = catch_unwind(AssertUnwindSafe(|| transform.run(&mut context))) {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        match formatted.or(payload.downcast_ref::<&str>().copied()) {
            Some(message) => fail(db, step, format!("panicked: {message}")),
            // A cancellation, for one.
            None => resume_unwind(payload),
        }
    }
    context
}

fn fail(db: &dyn Database, step: Step<'_>, message: String) -> ! {
    let failure =
        PassFailure { pass: step.transform(db).name(), is_built_in: step.is_built_in(db), message };
    resume_unwind(Box::new(failure))
}

/// What a run of nest passes makes of one nest.
#[salsa::tracked(returns(as_ref))]
fn optimize_nest<'db>(
    db: &'db dyn Database,
    nest: Code<'db>,
    steps: NestSteps<'db>,
) -> Option<Revision<'db>> {
    let mut context = PassContext::new(db, nest, false);
    run_nest_steps(&mut context, steps);
    context.into_revision()
}

fn run_nest_steps<'db>(context: &mut PassContext<'db>, steps: NestSteps<'db>) {
    for &step in steps.steps(context.db()) {
        if !context.flow().loops.is_empty() {
            take_step(context, step, steps.verifies(context.db()));
        }
    }
}

/// Cuts, optimises and splices. If no nest changes, the function does not get the loop form either.
fn run_on_nests<'db>(context: &mut PassContext<'db>, steps: NestSteps<'db>) {
    let (db, explains) = (context.db(), context.remarks.is_some());
    let mut formed = PassContext::new(db, context.code(), explains);
    formed.restore_loop_form();
    let mut changed = Vec::new();
    for nest in nests(db, formed.code()) {
        if let Some(reason) = nest.frozen {
            let loops = formed.flow().loops.subtree(nest.outermost);
            decline_all(&mut formed, steps, loops, reason);
            continue;
        }
        if explains {
            explain_nest(&mut formed, nest.code, &nest.history, steps);
        }
        changed.extend(optimize_nest(db, nest.code, steps).map(|revision| (nest, revision)));
    }
    for remark in formed.remarks.iter().flatten() {
        context.add_remark(remark);
    }
    if changed.is_empty() {
        return;
    }
    splice(&mut formed, &changed);
    context.advance(&formed.into_revision().expect("a splice is a change"));
    let last = steps.steps(db).iter().rfind(|step| steps.verifies(db) || !step.is_built_in(db));
    if let Some(&step) = last
        && let Some(violation) = violations(db, context.code()).first()
    {
        let fault = violation.describe(context.code().body(db));
        fail(db, step, format!("made a nest that does not fit its function: {fault}"));
    }
}

fn explain_nest<'db>(
    function: &mut PassContext<'db>,
    nest: Code<'db>,
    cut: &History,
    steps: NestSteps<'db>,
) {
    let mut context = PassContext::new(function.db(), nest, true);
    run_nest_steps(&mut context, steps);
    for remark in context.remarks.iter().flatten() {
        function.add_remark(&remark.through(cut));
    }
}

fn decline_all<'db>(
    context: &mut PassContext<'db>,
    steps: NestSteps<'db>,
    loops: impl Iterator<Item = LoopId>,
    reason: &'static str,
) {
    for id in loops {
        for step in steps.steps(context.db()) {
            context.pass = step.transform(context.db()).name();
            context.declined(id, reason);
        }
    }
}
