//! `hoist`: moves arithmetic that does not change in a loop out of it.
//!
//! It is the cheap part of `licm`, for the light pipeline: it needs no loop form, no nest and no
//! alias analysis.

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{BlockId, Editor, Op, Value, ValueId};

use crate::PassContext;

super::pass!(Hoist, "hoist", Function, run);

fn run(context: &mut PassContext<'_>) {
    let flow = context.flow();
    if flow.loops.is_empty() {
        return;
    }
    let mut editor = context.editor();
    // Each instruction comes after its operands, and moves out one loop at a time.
    for value in flow.loops.outermost().flat_map(|id| flow.instructions_of(id)) {
        if !is_worth_moving(flow.body.get(value)) {
            continue;
        }
        for id in flow.loops.ancestors(flow.loop_of(value)) {
            let Some(block) = destination(flow, &editor, value, id) else { break };
            editor.move_to(value, editor.before_terminator(block));
            editor.make_speculative(value);
        }
    }
    context.commit(editor);
}

/// A comparison and a constant offset become part of their users' machine instructions.
fn is_worth_moving(instruction: Value<'_>) -> bool {
    instruction.is_pure()
        && instruction.is_speculatable()
        && !matches!(instruction.op, Op::Compare(_) | Op::FloatCompare(_))
        && instruction.constant_offset().is_none()
}

/// The block before the loop that `value` can move to, if it is invariant and runs on every
/// iteration. Others would hold a register for what may never be needed.
fn destination(flow: &Flow, editor: &Editor, value: ValueId, id: LoopId) -> Option<BlockId> {
    let is_outside = |&operand: &ValueId| {
        editor.block_of(operand).is_none_or(|home| !flow.loops.contains(id, home))
    };
    if !editor.get(value).operands.iter().all(is_outside)
        || !flow.dominators.dominates(editor.block_of(value)?, flow.loops[id].latch()?)
    {
        return None;
    }
    // An operand from outside dominates the header, and so is there at the end of this block,
    // unless the terminator itself makes it, as an `invoke` does.
    let block = flow.dominators.parent(flow.loops[id].header)?;
    let only_branches =
        matches!(editor.op(editor.terminator(block)), Op::Jump | Op::Branch | Op::Switch);
    // The block may lie in the loop before this one.
    let is_in_no_other_loop = flow.loops.innermost(block) == flow.loops[id].parent;
    (only_branches && is_in_no_other_loop).then_some(block)
}
