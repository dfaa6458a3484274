//! The form that loop passes rely on: each loop has a preheader, one latch and exit blocks of its
//! own, and its values leave it only through phis in those blocks.

use std::sync::Arc;

use chrec_analysis::{Code, Flow, flow};
use chrec_ir::Editor;
use salsa::Database;

use crate::Revision;
use crate::passes::{lcssa, loop_simplify};

/// The body in loop-simplify and LCSSA form. `None` if it has that form, or can come no nearer.
#[salsa::tracked(returns(as_ref))]
pub fn loop_form<'db>(db: &'db dyn Database, code: Code<'db>) -> Option<Revision<'db>> {
    let _span = tracing::debug_span!("loop_form").entered();
    let flow = flow(db, code);
    let Some(simplified) = loop_simplify::simplified(flow) else {
        return Some(Revision::of(db, lcssa::closed(flow)?));
    };
    // A key is never freed, so the body between the two steps does not become one.
    let (body, origins) = simplified.finish();
    let simplified = Flow::of(db, Arc::new(body));
    let (body, origins) = match lcssa::closed(&simplified).map(Editor::finish) {
        Some((body, later)) => (Arc::new(body), origins.then(&later)),
        None => (simplified.body, origins),
    };
    Some(Revision { code: Code::new(db, body), history: origins.into() })
}
