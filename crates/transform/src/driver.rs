//! Runs a pipeline on a function.

use chrec_analysis::Code;
use chrec_ir::FunctionAttributes;
use salsa::Database;

use crate::nest::splice;
use crate::pipeline::Scope;
use crate::progress::Progress;
use crate::{Options, Outcome, Pass, loop_form, nests};

/// A pipeline, or a part of one, as a key.
#[salsa::interned(revisions = usize::MAX, debug)]
pub struct Schedule<'db> {
    #[returns(deref)]
    pub passes: Vec<Pass>,
    pub options: Options,
}

/// What the passes make of a function.
#[salsa::tracked]
pub fn optimize<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    schedule: Schedule<'db>,
) -> Outcome<'db> {
    let mut progress = Progress::new(db, code, schedule.options(db));
    if code.body(db).has_attribute(FunctionAttributes::NO_OPTIMIZATION) {
        let passes = schedule.passes(db).iter();
        progress.flow().loops.ids().for_each(|id| {
            decline_all(&mut progress, passes.clone(), id, "the function is optnone")
        });
        return progress.finish();
    }
    for &stage in stages(db, schedule) {
        match stage.passes(db)[0].scope() {
            Scope::Function => progress.follow(run_pass(db, progress.code, stage)),
            Scope::Nest if progress.flow().loops.is_empty() => {}
            Scope::Nest => run_on_nests(&mut progress, stage),
        }
    }
    progress.finish()
}

/// Splits a schedule into single function passes and runs of nest passes.
#[salsa::tracked(returns(deref))]
fn stages<'db>(db: &'db dyn Database, schedule: Schedule<'db>) -> Vec<Schedule<'db>> {
    let runs = schedule
        .passes(db)
        .chunk_by(|one, next| one.scope() == Scope::Nest && next.scope() == Scope::Nest);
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

/// What one pass makes of a function or a nest.
#[salsa::tracked]
fn run_pass<'db>(db: &'db dyn Database, code: Code<'db>, step: Schedule<'db>) -> Outcome<'db> {
    let pass = step.passes(db)[0];
    let _span = tracing::debug_span!("run_pass", pass = pass.name()).entered();
    let mut progress = Progress::new(db, code, step.options(db));
    progress.pass = pass.name();
    if pass.scope() == Scope::Nest {
        progress.restore_loop_form();
    }
    pass.run(&mut progress);
    progress.finish()
}

/// What a run of loop passes makes of one nest.
#[salsa::tracked]
fn optimize_nest<'db>(
    db: &'db dyn Database,
    nest: Code<'db>,
    stage: Schedule<'db>,
) -> Outcome<'db> {
    let mut progress = Progress::new(db, nest, stage.options(db));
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
        let outcome = optimize_nest(db, nest.code, stage);
        outcome.remarks.iter().for_each(|remark| formed.add_remark(remark.through(&nest.origins)));
        changed.extend(outcome.revision.as_ref().map(|revision| (nest, revision)));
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
    for pass in passes.filter(|pass| pass.scope() == Scope::Nest) {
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
