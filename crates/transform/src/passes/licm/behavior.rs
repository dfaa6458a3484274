//! What a loop does that keeps code from moving out of it.

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{BlockId, Effects, Intrinsic, Value, ValueId};

/// How many writes a loop may have for each read to be checked against them all.
const MAX_WRITERS: usize = 128;

pub(super) struct Behavior {
    /// The instructions that may write to anything that can be read, unless there are too many.
    pub(super) writers: Option<Vec<ValueId>>,
    /// Whether it can be left other than by an edge, as by unwinding.
    pub(super) may_stop: bool,
    /// The blocks that every first iteration enters, in order, each with the last of its
    /// instructions that is certain to start.
    certain: Vec<(BlockId, ValueId)>,
}

impl Behavior {
    pub(super) fn of(flow: &Flow, id: LoopId) -> Behavior {
        let body = &*flow.body;
        let (mut writers, mut may_stop) = (Vec::new(), false);
        for value in flow.instructions_of(id) {
            let effects = body.get(value).effects();
            may_stop |= effects.intersects(Effects::MAY_STOP);
            writers.extend(is_writer(body.get(value)).then_some(value));
            if writers.len() > MAX_WRITERS {
                return Behavior { writers: None, may_stop: true, certain: certain(flow, id) };
            }
        }
        Behavior { writers: Some(writers), may_stop, certain: certain(flow, id) }
    }

    /// Whether entering the loop always leads to the instruction `place` of `block`.
    pub(super) fn always_reaches(&self, flow: &Flow, block: BlockId, place: ValueId) -> bool {
        let rank = |block| flow.dominators.rank(block);
        let found = self.certain.binary_search_by_key(&rank(block), |entry| rank(entry.0));
        found.is_ok_and(|position| place <= self.certain[position].1)
    }
}

/// What no pointer reaches counts too, since a call can read it. Hints only pretend to write there.
fn is_writer(data: Value<'_>) -> bool {
    data.effects().writes()
        && !matches!(data.op.intrinsic(), Some(Intrinsic::Assume | Intrinsic::ScopeDeclaration))
}

/// Goes through the loop in order, up to the first thing that may leave it or may never end.
fn certain(flow: &Flow, id: LoopId) -> Vec<(BlockId, ValueId)> {
    let (body, loops) = (&*flow.body, &*flow.loops);
    let mut certain = Vec::new();
    for &block in loops.blocks(id).iter().take_while(|&&block| loops.innermost(block) == Some(id)) {
        let stop = body
            .instructions(block)
            .find(|&at| body.get(at).effects().intersects(Effects::MAY_STOP));
        if loops[id].latches.iter().all(|&latch| flow.dominators.dominates(block, latch)) {
            certain.push((block, stop.unwrap_or(body.terminator(block))));
        }
        let leaves = body.successors(block).iter().any(|&next| !loops.contains(id, next));
        if stop.is_some() || leaves || loops[id].has_irreducible_cycle {
            break;
        }
    }
    certain
}
