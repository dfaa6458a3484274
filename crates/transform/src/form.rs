//! The form that loop passes rely on: each loop has a preheader, one latch and exit blocks of its
//! own, and its values leave it only through phis in those blocks.

mod lcssa;
mod simplify;

use chrec_analysis::Code;
use salsa::Database;

use crate::progress::Progress;
use crate::{Options, Revision};
pub(crate) use lcssa::{close_loops, open_uses};
pub(crate) use simplify::{is_simplified, simplify_loops};

/// The body in loop form, unless it is as near to that as it can be.
#[salsa::tracked(returns(as_ref))]
pub fn loop_form<'db>(db: &'db dyn Database, code: Code<'db>) -> Option<Revision<'db>> {
    static OPTIONS: std::sync::LazyLock<Options> = std::sync::LazyLock::new(Options::default);
    let _span = tracing::debug_span!("loop_form").entered();
    let mut progress = Progress::new(db, code, &OPTIONS);
    simplify_loops(&mut progress);
    close_loops(&mut progress);
    progress.finish().revision
}
