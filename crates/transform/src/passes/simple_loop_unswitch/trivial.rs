//! Exits that are taken on the first iteration or never, before the loop has done anything.
//!
//! Entering the loop always leads to such a test. So testing it earlier needs no `freeze`.

use chrec_analysis::Flow;
use chrec_ir::{BlockId, Editor, Effects, Instruction, Op, Origin, ValueId};

use crate::utilities::{ExitBranch, SimpleLoop};

/// The exits, with their blocks, on the way from the header to the first effect or other branch.
pub(super) fn invariant_exits(flow: &Flow, shape: SimpleLoop) -> Vec<(BlockId, ExitBranch)> {
    let body = &*flow.body;
    let has_effect =
        |value| body.get(value).effects().intersects(Effects::OBSERVABLE | Effects::CONVERGENT);
    let mut exits = Vec::new();
    let mut block = shape.header;
    while block != shape.latch && flow.loops.innermost(block) == Some(shape.id) {
        let next = match shape.exit_branch(flow, block) {
            Some(exit) if can_move(flow, shape, block, exit) => exit.inside,
            None if body.op(body.terminator(block)) == Op::Jump => body.successors(block)[0],
            _ => break,
        };
        if body.instructions(block).any(has_effect)
            || flow.cfg.predecessors(block).len() > 1 && block != shape.header
        {
            break;
        }
        exits.extend(shape.exit_branch(flow, block).map(|exit| (block, exit)));
        block = next;
    }
    exits
}

/// Whether the test, and all that the exit hands on, is known before the loop.
fn can_move(flow: &Flow, shape: SimpleLoop, block: BlockId, exit: ExitBranch) -> bool {
    !flow.is_inside(exit.condition, shape.id)
        && flow.body.phis(exit.outside).all(|phi| first_result(flow, shape, block, phi).is_some())
}

/// What an exit's phi takes from `block` on the first iteration, if the preheader has that.
fn first_result(flow: &Flow, shape: SimpleLoop, block: BlockId, phi: ValueId) -> Option<ValueId> {
    let result = flow.body.get(phi).incoming_from(block)?;
    let data = flow.body.get(result);
    if data.is_phi() && data.block == Some(shape.header) {
        return Some(shape.start(data));
    }
    Some(result).filter(|&result| !flow.is_inside(result, shape.id))
}

/// Puts the tests between the preheader and the header, in their order.
pub(super) fn hoist(
    flow: &Flow,
    editor: &mut Editor,
    shape: SimpleLoop,
    exits: &[(BlockId, ExitBranch)],
) {
    let body = &*flow.body;
    let mut before = shape.preheader;
    for &(block, exit) in exits {
        let after =
            editor.split_edge(before, shape.header, Origin::derived(shape.header, "preheader"));
        let [if_true, if_false] =
            if exit.stays_if { [after, exit.outside] } else { [exit.outside, after] };
        let branch = editor.terminator(before);
        editor.rewrite(branch, Instruction::branch(exit.condition, if_true, if_false));
        editor.set_weights(branch, body.get(body.terminator(block)).weights());
        for phi in body.phis(exit.outside) {
            let result = first_result(flow, shape, block, phi).expect("the exit can move");
            editor.add_incoming(phi, before, result);
        }
        editor.set_jump(block, exit.inside);
        before = after;
    }
}
