//! What dominates each block of a function and may bear on a nest there: conditions that are known
//! to hold, and costly values that have been computed.

use chrec_analysis::{Flow, conditions_on_entry};
use chrec_ir::{BinaryOp, BlockId, Intrinsic, Op, Table, ValueId};

pub(super) use chrec_analysis::Condition;

#[derive(Clone, Copy)]
pub(super) enum Finding {
    Condition(Condition),
    Costly(ValueId),
}

/// The findings form a tree, since a block shares those of its dominator.
pub(super) struct Surroundings {
    /// Each finding, and the one before it on the way from the entry.
    findings: Vec<(Finding, Option<u32>)>,
    last: Table<BlockId, Option<u32>>,
}

impl Surroundings {
    pub(super) fn of(flow: &Flow) -> Surroundings {
        let body = &*flow.body;
        let mut findings = Vec::new();
        let mut last = Table::filled(body.block_count(), None);
        let mut leads_to_loop = Table::filled(body.block_count(), false);
        for id in flow.loops.outermost() {
            let above = flow.dominators.ancestors(flow.loops[id].header).skip(1);
            for block in above {
                if std::mem::replace(&mut leads_to_loop[block], true) {
                    break;
                }
            }
        }
        for &block in flow.dominators.preorder().iter().filter(|&&block| leads_to_loop[block]) {
            let mut previous = flow.dominators.parent(block).and_then(|parent| last[parent]);
            let mut add = |finding: Finding| {
                findings.push((finding, previous));
                previous = Some(findings.len() as u32 - 1);
            };
            // What holds inside an earlier loop is that nest's own affair.
            if flow.loops.innermost(block).is_none() {
                conditions_on_entry(flow, block, &mut |condition| {
                    add(Finding::Condition(condition))
                });
                for value in body.instructions(block) {
                    let data = body.get(value);
                    match data.op {
                        Op::Binary(BinaryOp::UDiv | BinaryOp::SDiv) => add(Finding::Costly(value)),
                        Op::Binary(BinaryOp::Mul)
                            if !data
                                .operands
                                .iter()
                                .any(|&factor| body.get(factor).is_constant()) =>
                        {
                            add(Finding::Costly(value));
                        }
                        Op::Intrinsic(Intrinsic::Assume | Intrinsic::Guard) => {
                            Condition::split(body, data.operands[0], true, &mut |condition| {
                                add(Finding::Condition(condition))
                            });
                        }
                        _ => {}
                    }
                }
            }
            last[block] = previous;
        }
        Surroundings { findings, last }
    }

    /// What is known at the end of `block`, nearest first.
    pub(super) fn at(&self, block: BlockId) -> impl Iterator<Item = Finding> + '_ {
        let entry = |index: Option<u32>| index.map(|index| self.findings[index as usize]);
        std::iter::successors(entry(self.last[block]), move |found| entry(found.1))
            .map(|found| found.0)
    }
}
