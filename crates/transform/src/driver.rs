//! Runs a pipeline on a function.

use chrec_analysis::Code;
use chrec_ir::FunctionAttributes;
use salsa::Database;

use crate::nest::splice;
use crate::pipeline::Work;
use crate::progress::{Outcome, Progress};
use crate::{Options, Pass, Remark, Revision, loop_form, nests};

/// A pipeline, or a part of one, as a key.
#[salsa::interned(revisions = usize::MAX, debug)]
pub struct Schedule<'db> {
    #[returns(deref)]
    pub passes: Vec<Pass>,
    pub options: Options,
}

/// What the passes make of a function, unless they leave it as it is.
#[salsa::tracked(returns(as_ref))]
pub fn optimize<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    schedule: Schedule<'db>,
) -> Option<Revision<'db>> {
    run_on_function(db, code, schedule, false).revision
}

/// What the passes say about the loops of a function.
#[salsa::tracked(returns(deref))]
pub fn explain<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    schedule: Schedule<'db>,
) -> Vec<Remark> {
    run_on_function(db, code, schedule, true).remarks
}

fn run_on_function<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    schedule: Schedule<'db>,
    explains: bool,
) -> Outcome<'db> {
    let mut progress = Progress::new(db, code, schedule.options(db));
    progress.explains = explains;
    if code.body(db).has_attribute(FunctionAttributes::NO_OPTIMIZATION) {
        let passes = schedule.passes(db).iter();
        progress.flow().loops.ids().for_each(|id| {
            decline_all(&mut progress, passes.clone(), id, "the function is optnone")
        });
        return progress.finish();
    }
    for &stage in stages(db, schedule) {
        if !stage.passes(db)[0].is_for_nests() {
            progress.follow(run_pass(db, progress.code, stage));
        } else if !progress.flow().loops.is_empty() {
            run_on_nests(&mut progress, stage);
        }
    }
    progress.finish()
}

/// Splits a schedule into runs of nest passes, and function passes with the edits after them.
#[salsa::tracked(returns(deref))]
fn stages<'db>(db: &'db dyn Database, schedule: Schedule<'db>) -> Vec<Schedule<'db>> {
    let runs = schedule.passes(db).chunk_by(|one, next| match next.work() {
        Work::Function(_) => false,
        Work::Edit(_) => !one.is_for_nests(),
        Work::Nest(_) => one.is_for_nests(),
    });
    runs.map(|passes| Schedule::new(db, passes.to_vec(), schedule.options(db).clone())).collect()
}

/// Splits a schedule into single passes.
#[salsa::tracked(returns(deref))]
fn steps<'db>(db: &'db dyn Database, schedule: Schedule<'db>) -> Vec<Schedule<'db>> {
    schedule
        .passes(db)
        .iter()
        .map(|&pass| Schedule::new(db, vec![pass], schedule.options(db).clone()))
        .collect()
}

/// What one pass, and any edits after it, make of a function or a nest.
#[salsa::tracked]
fn run_pass<'db>(db: &'db dyn Database, code: Code<'db>, step: Schedule<'db>) -> Outcome<'db> {
    let pass = step.passes(db)[0];
    let _span = tracing::debug_span!("run_pass", pass = pass.name()).entered();
    let mut progress = Progress::new(db, code, step.options(db));
    progress.pass = pass.name();
    match pass.work() {
        Work::Function(run) => {
            progress.edits = &step.passes(db)[1..];
            run(&mut progress);
        }
        Work::Edit(_) => progress.edits = step.passes(db),
        Work::Nest(run) => {
            progress.restore_loop_form();
            run(&mut progress);
        }
    }
    if !progress.edits.is_empty() {
        let mut editor = progress.editor();
        if progress.edit(&mut editor) {
            progress.commit(editor);
        }
    }
    progress.finish()
}

/// What a run of loop passes makes of one nest.
#[salsa::tracked(returns(as_ref))]
fn optimize_nest<'db>(
    db: &'db dyn Database,
    nest: Code<'db>,
    stage: Schedule<'db>,
) -> Option<Revision<'db>> {
    run_on_nest(db, nest, stage, false).revision
}

fn run_on_nest<'db>(
    db: &'db dyn Database,
    nest: Code<'db>,
    stage: Schedule<'db>,
    explains: bool,
) -> Outcome<'db> {
    let mut progress = Progress::new(db, nest, stage.options(db));
    progress.explains = explains;
    for &step in steps(db, stage) {
        if !progress.flow().loops.is_empty() {
            progress.follow(run_pass(db, progress.code, step));
        }
    }
    progress.finish()
}

/// Cuts, optimises and splices. If no nest changes, the function does not get the loop form either.
fn run_on_nests<'db>(progress: &mut Progress<'db>, stage: Schedule<'db>) {
    let db = progress.db;
    let mut formed = Progress::new(db, progress.code, progress.options);
    formed.restore_loop_form();
    let mut changed = Vec::new();
    for nest in nests(db, formed.code) {
        if let Some(reason) = nest.frozen {
            let loops = formed.flow().loops.subtree(nest.outermost);
            loops.for_each(|id| decline_all(&mut formed, stage.passes(db).iter(), id, reason));
            continue;
        }
        if progress.explains {
            let remarks = run_on_nest(db, nest.code, stage, true).remarks;
            remarks.iter().for_each(|remark| formed.add_remark(remark.through(&nest.origins)));
        }
        changed.extend(optimize_nest(db, nest.code, stage).map(|revision| (nest, revision)));
    }
    if changed.is_empty() {
        return progress.follow(&Outcome { revision: None, ..formed.finish() });
    }
    splice(&mut formed, &changed);
    progress.follow(&formed.finish());
}

fn decline_all<'p>(
    progress: &mut Progress<'_>,
    passes: impl Iterator<Item = &'p Pass>,
    id: chrec_analysis::LoopId,
    reason: &'static str,
) {
    for pass in passes.filter(|pass| pass.is_for_nests()) {
        progress.pass = pass.name();
        progress.declined(id, reason);
    }
}

impl Progress<'_> {
    /// Brings the latest revision into loop-simplify and LCSSA form, as far as it can be.
    pub(crate) fn restore_loop_form(&mut self) {
        loop_form(self.db, self.code).iter().for_each(|revision| self.advance(revision));
    }
}
