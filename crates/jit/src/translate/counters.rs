//! Lets a loop's counters stay in one register each.
//!
//! If a counter is used after its next value has been made, the two need a register each, and the
//! back edge needs a move. Cranelift brings that about even where the text does not, by folding
//! additions into addresses. So the next value is made again at the end of the latch.

use chrec_ir::{BinaryOp, BlockId, Body, Op, ValueId};

use super::Translator;

/// There are no registers for more.
const MAX_COUNTERS: usize = 16;

impl Translator<'_> {
    /// It comes just before the terminator of each block.
    pub(super) fn step_counters(&mut self, block: BlockId) {
        let (body, loops) = (self.body, &self.flow.loops);
        let Some(id) = loops.innermost(block).filter(|&id| loops[id].latch() == Some(block)) else {
            return;
        };
        let condition = body.get(body.terminator(block)).operands.first().copied();
        let test = condition.filter(|&condition| {
            matches!(body.op(condition), Op::Compare(_)) && body.block_of(condition) == Some(block)
        });
        let phis = body.phis(loops[id].header).take(MAX_COUNTERS);
        let mut steps: Vec<ValueId> = phis.filter_map(|phi| step(body, phi, block)).collect();
        // A step that is needed for more than addresses would be computed twice.
        for value in body.instructions(block).filter(|&value| Some(value) != test) {
            let data = body.get(value);
            let needed = match data.op {
                Op::Phi | Op::Load | Op::Gep => &[],
                Op::Store => &data.operands[..1],
                _ => data.operands,
            };
            steps.retain(|step| !needed.contains(step));
        }
        for value in steps.into_iter().chain(test) {
            let parts = self.instruction(value).expect("it has been translated before");
            self.define(value, parts);
        }
    }
}

/// The next value of a phi, if the latch makes it by adding a constant to the phi.
fn step(body: &Body, phi: ValueId, latch: BlockId) -> Option<ValueId> {
    let next = body.get(phi).incoming_from(latch)?;
    let data = body.get(next);
    let is_step = matches!(data.op, Op::Binary(BinaryOp::Add) | Op::Gep)
        && data.ty.is_scalar()
        && data.operands[0] == phi
        && data.operands[1..].iter().all(|&operand| body.get(operand).is_constant());
    (is_step && body.block_of(next) == Some(latch)).then_some(next)
}
