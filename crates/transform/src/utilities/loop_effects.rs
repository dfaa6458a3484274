//! What a loop does that keeps code from moving out of it.

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{BlockId, Effects, Intrinsic, Value, ValueId};

/// How many writes a loop may have for each read to be checked against them all.
const MAX_WRITERS: usize = 128;

pub(crate) struct LoopEffects {
    /// The instructions that may write to anything that can be read, unless there are too many.
    pub(crate) writers: Option<Vec<ValueId>>,
    /// Whether it can be left other than by an edge, as by unwinding.
    pub(crate) may_stop: bool,
    /// The blocks that every first iteration enters, in reverse postorder.
    certain: Vec<CertainBlock>,
}

struct CertainBlock {
    block: BlockId,
    /// The last of its instructions that is certain to start.
    last: ValueId,
}

impl LoopEffects {
    pub(crate) fn of(flow: &Flow, id: LoopId) -> LoopEffects {
        let certain = certain_blocks(flow, id);
        let (mut writers, mut may_stop) = (Vec::new(), false);
        for value in flow.instructions_of(id) {
            let data = flow.body.get(value);
            may_stop |= data.effects().intersects(Effects::MAY_STOP);
            if is_writer(data) {
                writers.push(value);
            }
            if writers.len() > MAX_WRITERS {
                return LoopEffects { writers: None, may_stop: true, certain };
            }
        }
        LoopEffects { writers: Some(writers), may_stop, certain }
    }

    /// Whether entering the loop always leads to the instruction `place` of `block`.
    pub(crate) fn always_reaches(&self, flow: &Flow, block: BlockId, place: ValueId) -> bool {
        let rank = |block| flow.dominators.rank(block);
        let found = self.certain.binary_search_by_key(&rank(block), |certain| rank(certain.block));
        found.is_ok_and(|position| place <= self.certain[position].last)
    }
}

/// Memory that no pointer reaches counts too, since a call can read it. An assumption or a scope
/// declaration is said to write there only so that it stays in place.
fn is_writer(data: Value<'_>) -> bool {
    data.effects().writes()
        && !matches!(data.op.intrinsic(), Some(Intrinsic::Assume | Intrinsic::ScopeDeclaration))
}

/// Goes through the loop in order, up to the first thing that may leave it or may never end.
fn certain_blocks(flow: &Flow, id: LoopId) -> Vec<CertainBlock> {
    let (body, loops) = (&*flow.body, &*flow.loops);
    let mut certain = Vec::new();
    for &block in loops.blocks(id).iter().take_while(|&&block| loops.innermost(block) == Some(id)) {
        let stop = body
            .instructions(block)
            .find(|&at| body.get(at).effects().intersects(Effects::MAY_STOP));
        if loops[id].latches.iter().all(|&latch| flow.dominators.dominates(block, latch)) {
            certain.push(CertainBlock { block, last: stop.unwrap_or(body.terminator(block)) });
        }
        let leaves = body.successors(block).iter().any(|&next| !loops.contains(id, next));
        if stop.is_some() || leaves || loops[id].has_irreducible_cycle {
            break;
        }
    }
    certain
}
