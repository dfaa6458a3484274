//! The form that loop passes rely on: each loop has a preheader, one latch and exit blocks of its
//! own, and its values leave it only through phis in those blocks.

mod lcssa;
mod simplify;

use std::sync::Arc;

use chrec_analysis::{Code, Flow, flow};
use chrec_ir::Editor;
use salsa::Database;

use crate::Revision;
pub(crate) use lcssa::{close_loops, open_uses};
pub(crate) use simplify::{is_simplified, simplify_loops};

/// The body in loop form, unless it is as near to that as it can be.
#[salsa::tracked(returns(as_ref))]
pub fn loop_form<'db>(db: &'db dyn Database, code: Code<'db>) -> Option<Revision<'db>> {
    let _span = tracing::debug_span!("loop_form").entered();
    let flow = flow(db, code);
    let (body, origins) = match simplify::simplified(flow).map(Editor::finish) {
        None => {
            let (body, origins) = lcssa::closed(flow)?.finish();
            (Arc::new(body), origins)
        }
        // A key is never freed, so the body between the two steps does not become one.
        Some((body, origins)) => {
            let between = Flow::of(db, Arc::new(body));
            match lcssa::closed(&between).map(Editor::finish) {
                Some((body, later)) => (Arc::new(body), origins.then(&later)),
                None => (between.body, origins),
            }
        }
    };
    Some(Revision { code: Code::new(db, body), origins: Arc::new(origins) })
}
