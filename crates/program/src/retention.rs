//! Where the work on content is done, and so whether its results are kept.
//!
//! Salsa frees nothing that a content key reaches, and fresh memory costs about as much as a pass.
//! So for a caller who asks only once, the same queries run in small databases that are dropped
//! as they fill.

use std::cell::Cell;
use std::sync::Arc;

use chrec_analysis::Code;
use chrec_ir::Body;
use chrec_transform::Pipeline;
use salsa::{Database, DatabaseImpl};

/// How many values a database takes before it is dropped. What they lead to about fits a
/// processor's cache, and outweighs the cost of a new database.
const VALUES_PER_DATABASE: usize = 3_000;

/// Which results stay in the module's database. The results themselves are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Retention {
    /// All, for later questions and edits.
    Everything,
    /// The code of each function as it is read and as it is inlined, but no analysis of it.
    Bodies,
    /// None of those that only one function needs.
    Nothing,
}

#[derive(Default)]
struct Scratch {
    db: DatabaseImpl,
    values: usize,
    /// The body last worked on. Its next question finds the answers to the one before.
    last: Option<Arc<Body>>,
}

thread_local!(static SCRATCH: Cell<Option<Scratch>> = const { Cell::new(None) });

impl Retention {
    /// The least that lets `pipeline` do no work twice.
    pub fn least_for(pipeline: &Pipeline) -> Retention {
        if pipeline.module_passes().is_empty() { Retention::Nothing } else { Retention::Bodies }
    }
    /// What `work` makes of `body` as a content key. It must ask nothing of `db`, but only of the
    /// database that it is given, and must not let an id of that one out.
    pub fn with_code<T>(
        self,
        db: &dyn Database,
        body: &Arc<Body>,
        work: impl for<'db> FnOnce(&'db dyn Database, Code<'db>) -> T,
    ) -> T {
        if self == Retention::Everything {
            return work(db, Code::new(db, Arc::clone(body)));
        }
        let mut scratch = SCRATCH.take().unwrap_or_default();
        if !scratch.last.as_ref().is_some_and(|last| Arc::ptr_eq(last, body)) {
            if scratch.values >= VALUES_PER_DATABASE {
                scratch = Scratch::default();
            }
            scratch.values += body.value_count();
            scratch.last = Some(Arc::clone(body));
        }
        let result = salsa::attach_allow_change(&scratch.db, || {
            work(&scratch.db, Code::new(&scratch.db, Arc::clone(body)))
        });
        SCRATCH.set(Some(scratch));
        result
    }
}

/// Frees what this thread still holds for results that are not kept.
pub fn drop_scratch_database() {
    SCRATCH.take();
}
