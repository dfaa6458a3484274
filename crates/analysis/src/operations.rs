//! The instructions that a search through memory has to look at, without all the others.

use chrec_ir::{Adjacency, BlockId, Effects, ValueId};
use salsa::Database;

use crate::{Code, Flow, flow};

/// An instruction that may touch memory which a pointer can reach, or may not go on to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operation {
    /// The instruction.
    pub value: ValueId,
    /// What it may do.
    pub effects: Effects,
}

/// The operations of each block, in order.
#[derive(Debug, PartialEq, Eq)]
pub struct Operations {
    flow: Flow,
    by_block: Adjacency<BlockId, Operation>,
}

/// Lists the operations of a function or a nest.
#[salsa::tracked]
pub fn memory_operations<'db>(db: &'db dyn Database, code: Code<'db>) -> Operations {
    let flow = flow(db, code);
    let body = &*flow.body;
    let relevant = Effects::ARGUMENT_MEMORY | Effects::OTHER_MEMORY | Effects::MAY_STOP;
    let mut all = Vec::with_capacity(body.value_count() / 3);
    for block in body.blocks() {
        for value in body.instructions(block) {
            let effects = body.get(value).effects();
            if effects.intersects(relevant) {
                all.push((block, Operation { value, effects }));
            }
        }
    }
    Operations {
        flow: flow.clone(),
        by_block: Adjacency::new(body.block_count(), all.iter().copied()),
    }
}

impl Operations {
    /// Those of one block.
    pub fn of(&self, block: BlockId) -> &[Operation] {
        &self.by_block[block]
    }

    /// Those of all reachable blocks, each block before its successors except along back edges.
    pub fn all(&self) -> impl Iterator<Item = &Operation> {
        self.flow.dominators.reverse_postorder().iter().flat_map(|&block| self.of(block))
    }

    /// Those of an instruction's block that come before it, and those that come after it.
    pub fn around(&self, value: ValueId) -> (&[Operation], &[Operation]) {
        let own = self.flow.body.block_of(value).map_or(&[][..], |block| self.of(block));
        (
            &own[..own.partition_point(|other| other.value < value)],
            &own[own.partition_point(|other| other.value <= value)..],
        )
    }

    /// Whether an instruction may run several times in one call.
    pub fn may_repeat(&self, value: ValueId) -> bool {
        self.flow.loop_of(value).is_some() || self.flow.has_irreducible_cycle()
    }

    /// Those that are certain to have run just before a reachable instruction, latest first. It
    /// goes back as far as there is only one way to come.
    pub fn leading_to(&self, value: ValueId) -> impl Iterator<Item = &Operation> {
        const MAX_BLOCKS: usize = 16;
        let only_predecessor = |&block: &BlockId| match *self.flow.cfg.predecessors(block) {
            [only] => Some(only),
            _ => None,
        };
        let earlier = std::iter::successors(self.flow.body.block_of(value), only_predecessor)
            .skip(1)
            .take(MAX_BLOCKS);
        self.around(value)
            .0
            .iter()
            .rev()
            .chain(earlier.flat_map(|block| self.of(block).iter().rev()))
    }
}
