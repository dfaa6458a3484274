//! A pipeline as keys. Each pass is a key of its own that holds only its own options, so a change to
//! one of those reruns nothing that comes before the pass.

use std::sync::Arc;

use salsa::Database;

use crate::{Options, Pass, Transform, Unit};

/// A pipeline, or a part of one, as a key.
#[salsa::interned(revisions = usize::MAX, debug)]
pub struct Schedule<'db> {
    #[returns(deref)]
    pub passes: Vec<Pass>,
    pub options: Options,
}

/// One pass with its options.
#[salsa::interned(revisions = usize::MAX)]
pub(crate) struct Step<'db> {
    pub(crate) transform: Arc<dyn Transform>,
    #[returns(copy)]
    pub(crate) is_built_in: bool,
}

/// Nest passes that follow one another. A nest is cut out once for them all.
#[salsa::interned(revisions = usize::MAX)]
pub(crate) struct NestSteps<'db> {
    #[returns(deref)]
    pub(crate) steps: Vec<Step<'db>>,
    #[returns(copy)]
    pub(crate) verifies: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, salsa::SalsaValue)]
pub(crate) enum Stage<'db> {
    Function(Step<'db>),
    Nests(NestSteps<'db>),
}

#[salsa::tracked(returns(deref))]
pub(crate) fn stages<'db>(db: &'db dyn Database, schedule: Schedule<'db>) -> Vec<Stage<'db>> {
    let options = schedule.options(db);
    let step = |pass: &Pass| Step::new(db, pass.configure(options), pass.is_built_in());
    let steps: Vec<Step<'db>> = schedule.passes(db).iter().map(step).collect();
    let is_for_nests = |step: &Step<'db>| step.transform(db).unit() == Unit::Nest;
    let stage = |run: &[Step<'db>]| {
        if is_for_nests(&run[0]) {
            Stage::Nests(NestSteps::new(db, run.to_vec(), options.verify_each))
        } else {
            Stage::Function(run[0])
        }
    };
    steps.chunk_by(|one, next| is_for_nests(one) && is_for_nests(next)).map(stage).collect()
}
