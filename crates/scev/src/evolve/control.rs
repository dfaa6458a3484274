//! What control flow says about values: where phis get them from, and which conditions hold.

use chrec_analysis::{Condition, LoopId, Operand};
use chrec_ir::{BlockId, Intrinsic, Op, ValueId};

use crate::{Analysis, Variation};

/// How many dominators of a latch are searched for the conditions of its back edge.
const MAX_BACK_EDGE_BLOCKS: usize = 32;
/// How many of a block's instructions are searched for assumptions.
const MAX_SEARCHED: usize = 512;

impl Analysis<'_> {
    /// What a header phi starts with and what it takes from the latches, if each is one value.
    pub fn start_and_next(self, phi: ValueId, id: LoopId) -> Option<(ValueId, ValueId)> {
        let mut start = None;
        let mut next = None;
        for (from, value) in self.body().get(phi).incoming() {
            let found = if self.flow.loops.contains(id, from) { &mut next } else { &mut start };
            if *found.get_or_insert(value) != value {
                return None;
            }
        }
        start.zip(next)
    }

    /// Whether what `value` evolves as means anything in `block`. It does not outside its loop:
    /// there the value is that of the last iteration, and the expression is that of any.
    pub(crate) fn is_in_scope(self, value: ValueId, block: BlockId) -> bool {
        self.flow.loop_of(value).is_none_or(|id| self.flow.loops.contains(id, block))
    }

    /// Whether a phi only picks among values that were computed earlier in the same iteration.
    pub(crate) fn is_forward_merge(self, phi: ValueId) -> bool {
        let (data, dominators) = (self.body().get(phi), &self.flow.dominators);
        data.block.is_some_and(|block| {
            data.incoming().all(|(from, value)| {
                dominators.rank(from) < dominators.rank(block) && self.is_in_scope(value, block)
            })
        })
    }

    /// The two arms of a phi that works as a `select`, after the condition.
    pub(crate) fn as_select(self, phi: ValueId) -> Option<[ValueId; 3]> {
        let flow = self.flow;
        let data = self.body().get(phi);
        if data.operands.len() != 2 {
            return None;
        }
        let block = data.block?;
        let fork = flow.dominators.parent(block)?;
        let branch = self.body().get(self.body().terminator(fork));
        if branch.op != Op::Branch
            || flow.loops.innermost(fork) != flow.loops.innermost(block)
            || !self.is_in_scope(branch.operands[0], block)
        {
            return None;
        }
        let arm = |side: BlockId| {
            let takes = |from: BlockId| {
                if from == fork {
                    side == block
                } else {
                    flow.dominators.edge_dominates(&flow.cfg, fork, side, from)
                }
            };
            data.incoming().find(|&(from, _)| takes(from)).map(|(_, value)| value)
        };
        let &[if_true, if_false] = branch.targets else { return None };
        if if_true == if_false {
            return None;
        }
        Some([branch.operands[0], arm(if_true)?, arm(if_false)?])
    }

    /// Adds the conditions that the edge into `block` establishes.
    pub(crate) fn conditions_at_start(self, block: BlockId, conditions: &mut Vec<Condition>) {
        if let Some(from) = self.flow.dominators.only_way_in(&self.flow.cfg, block) {
            self.conditions_on_edge(from, block, conditions);
        }
    }

    pub(crate) fn conditions_on_edge(
        self,
        from: BlockId,
        to: BlockId,
        conditions: &mut Vec<Condition>,
    ) {
        Condition::on_edge(self.body(), from, to, &mut |condition| {
            self.keep_if_in_scope(condition, to, conditions)
        });
    }

    /// Adds the conditions that the guards and assumptions in `block` establish.
    pub(crate) fn conditions_assumed(self, block: BlockId, conditions: &mut Vec<Condition>) {
        for value in self.body().instructions(block).take(MAX_SEARCHED) {
            let data = self.body().get(value);
            match data.op {
                Op::Guard(predicate) => conditions.push(Condition {
                    predicate,
                    left: data.operands[0],
                    right: Operand::Value(data.operands[1]),
                }),
                Op::Intrinsic(Intrinsic::Assume | Intrinsic::Guard) => {
                    Condition::split(self.body(), data.operands[0], true, &mut |condition| {
                        self.keep_if_in_scope(condition, block, conditions)
                    });
                }
                _ => {}
            }
        }
    }

    /// Adds the conditions that hold after `block` and did not after its dominator.
    pub(crate) fn conditions_at_end(self, block: BlockId, conditions: &mut Vec<Condition>) {
        self.conditions_at_start(block, conditions);
        self.conditions_assumed(block, conditions);
    }

    fn keep_if_in_scope(
        self,
        condition: Condition,
        block: BlockId,
        conditions: &mut Vec<Condition>,
    ) {
        if condition.values().all(|side| self.is_in_scope(side, block)) {
            conditions.push(condition);
        }
    }

    /// Whether a side of the condition changes only through its loop's header phis.
    pub(crate) fn tests_counter(self, condition: Condition) -> bool {
        condition.values().any(|side| self.variations()[side] == Variation::Phis)
    }

    /// The conditions inside the loop that hold whenever its back edge is taken.
    pub(crate) fn back_edge_conditions(self, id: LoopId) -> Vec<Condition> {
        let flow = self.flow;
        let mut conditions = Vec::new();
        let Some(latch) = flow.loops[id].latch() else { return conditions };
        let header = flow.loops[id].header;
        self.conditions_on_edge(latch, header, &mut conditions);
        let inside = flow.dominators.ancestors(latch).take_while(|&block| block != header);
        for block in inside.take(MAX_BACK_EDGE_BLOCKS) {
            if flow.loops.innermost(block) == Some(id) {
                self.conditions_at_start(block, &mut conditions);
            }
        }
        conditions
    }

    /// What the `i1` in `value` is, if one of the conditions is that very test or its inverse.
    pub(crate) fn truth_under(self, value: ValueId, conditions: &[Condition]) -> Option<bool> {
        let data = self.body().get(value);
        conditions.iter().find_map(|known| match (data.op, known.right) {
            (_, Operand::Bool(truth)) => (known.left == value).then_some(truth),
            (Op::Compare(predicate), Operand::Value(right))
                if data.operands[..] == [known.left, right] =>
            {
                [true, false].into_iter().find(|&truth| {
                    known.predicate == if truth { predicate } else { predicate.inverse() }
                })
            }
            _ => None,
        })
    }
}
