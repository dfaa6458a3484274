//! What dominates each block of a function and may bear on a nest there: conditions that are known
//! to hold, and costly values that have been computed.

use chrec_analysis::{Flow, conditions_on_entry};
use chrec_ir::{BinaryOp, BlockId, Intrinsic, Op, Table, ValueId};

pub(super) use chrec_analysis::Condition;

use crate::utilities::has_rigid_frame;

#[derive(Clone, Copy)]
pub(super) enum Finding {
    /// It holds.
    Condition(Condition),
    /// A division or a product, which an expansion would be glad to reuse.
    Costly(ValueId),
}

/// The findings form a tree, since a block shares those of its dominator.
pub(super) struct Surroundings {
    nodes: Vec<Node>,
    /// The last finding on the way to the end of each block, as a position in `nodes`.
    last: Table<BlockId, Option<u32>>,
    pub(super) has_rigid_frame: bool,
}

#[derive(Clone, Copy)]
struct Node {
    finding: Finding,
    /// The one before it on the way from the entry.
    previous: Option<u32>,
}

impl Surroundings {
    pub(super) fn of(flow: &Flow) -> Surroundings {
        let mut nodes = Vec::new();
        let mut last = Table::filled(flow.body.block_count(), None);
        let dominates_loop = dominators_of_loops(flow);
        for &block in flow.dominators.preorder().iter().filter(|&&block| dominates_loop[block]) {
            let mut previous = flow.dominators.parent(block).and_then(|parent| last[parent]);
            // What holds inside an earlier loop is left out, or an edit there would change this nest.
            if flow.loops.innermost(block).is_none() {
                find_in_block(flow, block, |finding| {
                    nodes.push(Node { finding, previous });
                    previous = Some(nodes.len() as u32 - 1);
                });
            }
            last[block] = previous;
        }
        Surroundings { nodes, last, has_rigid_frame: has_rigid_frame(&flow.body) }
    }

    /// What is known at the end of `block`, nearest first.
    pub(super) fn at(&self, block: BlockId) -> impl Iterator<Item = Finding> + '_ {
        let node = |position: Option<u32>| position.map(|position| self.nodes[position as usize]);
        std::iter::successors(node(self.last[block]), move |later| node(later.previous))
            .map(|node| node.finding)
    }
}

/// Whether each block strictly dominates an outermost loop.
fn dominators_of_loops(flow: &Flow) -> Table<BlockId, bool> {
    let mut found = Table::filled(flow.body.block_count(), false);
    for id in flow.loops.outermost() {
        for block in flow.dominators.ancestors(flow.loops[id].header).skip(1) {
            if std::mem::replace(&mut found[block], true) {
                break;
            }
        }
    }
    found
}

fn find_in_block(flow: &Flow, block: BlockId, mut add: impl FnMut(Finding)) {
    let body = &*flow.body;
    conditions_on_entry(flow, block, &mut |condition| add(Finding::Condition(condition)));
    for value in body.instructions(block) {
        let data = body.get(value);
        let has_constant = || data.operands.iter().any(|&operand| body.get(operand).is_constant());
        match data.op {
            Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv) => add(Finding::Costly(value)),
            Op::Binary(BinaryOp::Mul) if !has_constant() => add(Finding::Costly(value)),
            Op::Intrinsic(Intrinsic::Assume | Intrinsic::Guard) => {
                let mut add_condition = |condition| add(Finding::Condition(condition));
                Condition::split(body, data.operands[0], true, &mut add_condition);
            }
            _ => {}
        }
    }
}
