//! The `accesses` query: what a loop reads and writes.

use chrec_analysis::{Code, Flow, LoopId};
use chrec_ir::{BlockId, Effects, Value, ValueId};
use chrec_scev::{Analysis, Expr};
use salsa::Database;
use smallvec::SmallVec;

/// An instruction that may read or write memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Access<'db> {
    /// The instruction.
    pub value: ValueId,
    /// Its block.
    pub block: BlockId,
    /// Whether it may write.
    pub writes: bool,
    /// What it touches, if it is a plain load or store.
    pub place: Option<Place<'db>>,
}

/// The bytes that a load or a store touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Place<'db> {
    /// The operand that holds the address.
    pub pointer: ValueId,
    /// The address on each iteration.
    pub address: Expr<'db>,
    /// The pointer that it is based on.
    pub base: ValueId,
    /// How many bytes there are.
    pub size: u32,
}

/// The accesses of a loop and of those inside it. Within one iteration of the loops around both, an
/// access never runs before one that is listed earlier.
#[salsa::tracked(returns(deref))]
pub fn accesses<'db>(db: &'db dyn Database, code: Code<'db>, id: LoopId) -> Vec<Access<'db>> {
    let analysis = Analysis::new(db, code);
    let (flow, body) = (analysis.flow, analysis.body());
    let mut blocks = flow.loops.blocks(id).to_vec();
    blocks.sort_by_cached_key(|&block| program_order(flow, block));

    let mut found = Vec::new();
    for block in blocks {
        for value in body.instructions(block) {
            let data = body.get(value);
            if data.effects().intersects(Effects::MEMORY) && !data.op.is_hint() {
                let writes = data.effects().writes();
                found.push(Access { value, block, writes, place: Place::of(analysis, data) });
            }
        }
    }
    found
}

/// Reverse postorder may put a loop's exit block before its body. So blocks are ordered by the
/// headers around them first, outermost first.
fn program_order(flow: &Flow, block: BlockId) -> SmallVec<[u32; 4]> {
    let headers = flow.loops.ancestors(flow.loops.innermost(block)).map(|id| flow.loops[id].header);
    let mut ranks: SmallVec<_> =
        [block].into_iter().chain(headers).map(|block| flow.dominators.rank(block)).collect();
    ranks.reverse();
    ranks
}

impl<'db> Place<'db> {
    pub(crate) fn of(analysis: Analysis<'db>, access: Value<'_>) -> Option<Place<'db>> {
        let (pointer, ty) = access.access()?;
        let body = analysis.body();
        if !access.is_plain_access() || !analysis.is_comparable(body.ty(pointer)) {
            return None;
        }
        let size = u32::try_from(body.target().store_size(ty)?).ok().filter(|&size| size > 0)?;
        let evolution = analysis.evolution(pointer);
        let fits = analysis.width(evolution.expr) <= 64;
        fits.then_some(Place { pointer, address: evolution.expr, base: evolution.base?, size })
    }
}
