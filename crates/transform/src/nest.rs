//! Each outermost loop as a small body of its own, numbered from zero.
//!
//! ```text
//! parameters    what the nest takes from the function, each with a summary
//! prelude       read-only: the pure code that feeds the loop, then the guards that hold on entry
//! preheader     where new code goes
//! the loop
//! exit stubs    the exit block's phis, then an `Exit` that hands them on
//! ```
//!
//! A nest that an edit leaves alone is the same key as before, whatever moved around it.

mod cut;
mod prelude;
mod splice;
mod summary;
mod surroundings;

use chrec_analysis::{Code, LoopId, aliasing, flow};
use chrec_ir::{BlockId, Body, Op, SymbolId, ValueId};
use salsa::Database;

use crate::History;
use crate::passes::lcssa::open_uses;
pub(crate) use splice::splice;
use surroundings::Surroundings;

/// One outermost loop of a function, cut out.
#[derive(Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Nest<'db> {
    /// The nest as a body of its own.
    pub code: Code<'db>,
    /// The function's value or block for each of the nest's.
    pub history: History,
    /// The loop, in the function.
    pub outermost: LoopId,
    /// Why it can be analysed but not changed.
    pub frozen: Option<&'static str>,
    /// The function's block for each exit number.
    exits: Vec<BlockId>,
    /// The function's number for each of the nest's symbols.
    pub symbols: Vec<SymbolId>,
    /// The same for its alias scopes and their domains.
    scopes: Vec<u32>,
}

/// The nests of a function, which should be in loop form.
#[salsa::tracked(returns(deref))]
pub fn nests<'db>(db: &'db dyn Database, code: Code<'db>) -> Vec<Nest<'db>> {
    let _span = tracing::debug_span!("nests").entered();
    let flow = flow(db, code);
    if flow.loops.is_empty() {
        return Vec::new();
    }
    let surroundings = Surroundings::of(flow);
    let pointers = || aliasing(db, code);
    let mut cutter = cut::Cutter::new(flow, &surroundings, &pointers);
    let mut nests: Vec<Nest<'db>> = flow.loops.outermost().map(|id| cutter.cut(db, id)).collect();
    for open in open_uses(flow) {
        let position =
            nests.partition_point(|nest| Some(nest.outermost) <= flow.loop_of(open.value)) - 1;
        nests[position].frozen.get_or_insert(
            "a value is used outside its loop, and no phi can carry it or too many would have to",
        );
    }
    nests
}

/// The instructions at the start of an exit block that its stub takes over.
fn handed_on(function: &Body, exit: BlockId) -> impl Iterator<Item = ValueId> + '_ {
    function
        .instructions(exit)
        .take_while(|&value| matches!(function.op(value), Op::Phi | Op::LandingPad { .. }))
}
