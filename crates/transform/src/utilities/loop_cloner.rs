//! Copies one iteration of a loop.

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{
    BlockId, Cloner, Editor, LoopHints, Op, Origin, Position, UnrollHint, UnrollStage, ValueId,
};

use super::SimpleLoop;

/// Makes copies of the loops of one body, from that body as it was before any edit.
pub(crate) struct LoopCloner<'a> {
    flow: &'a Flow,
    cloner: Cloner<'a>,
}

impl<'a> LoopCloner<'a> {
    pub(crate) fn new(flow: &'a Flow) -> Self {
        LoopCloner { flow, cloner: Cloner::of_original(&flow.body) }
    }

    /// The latest copy of a value, or the value itself.
    pub(crate) fn value(&self, value: ValueId) -> ValueId {
        self.cloner.value(value)
    }

    /// The latest copy of a block, or the block itself.
    pub(crate) fn block(&self, block: BlockId) -> BlockId {
        self.cloner.block(block)
    }

    /// What the header phis would take from the latest copy's latch.
    pub(crate) fn carried(&self, shape: SimpleLoop) -> Vec<ValueId> {
        let body = &self.flow.body;
        body.phis(shape.header).map(|phi| self.value(shape.next(body.get(phi)))).collect()
    }

    /// Where the latest copy of a branch leads that led to `target`. The back edge is not copied.
    pub(crate) fn target(&self, shape: SimpleLoop, target: BlockId) -> BlockId {
        if target == shape.header { target } else { self.block(target) }
    }

    /// Copies the loop's blocks to just after `after`, with `inputs` for the header phis, and gives
    /// the last of them. The copy leaves by the loop's own exits. Its latch still leads to the
    /// loop's header, whose phis know nothing of it yet.
    pub(crate) fn iteration(
        &mut self,
        editor: &mut Editor,
        shape: SimpleLoop,
        inputs: &[ValueId],
        role: &'static str,
        mut after: BlockId,
    ) -> BlockId {
        let (flow, body) = (self.flow, &*self.flow.body);
        let copying = editor.begin_copying(role);
        let blocks = flow.loops.blocks(shape.id);
        self.cloner.forget_scopes();
        for (phi, &input) in body.phis(shape.header).zip(inputs) {
            self.cloner.map_value(phi, input);
            editor.record_gone(Origin::kept(phi).copied(copying), Some(input));
        }
        for &block in blocks {
            after = editor.add_block_after(after, Origin::kept(block).copied(copying));
            self.cloner.map_block(block, after);
            let mapped_phis = if block == shape.header { inputs.len() } else { 0 };
            for value in body.instructions(block).skip(mapped_phis) {
                let origin = Origin::kept(value).copied(copying);
                self.cloner.copy(editor, value, Position::End(after), origin);
            }
        }
        // An exit block may lie in a loop that was copied earlier. The new copy leaves to the block
        // itself, and not to that copy of it.
        let exits = flow.loops.exit_blocks(shape.id);
        for &exit in &exits {
            self.cloner.map_block(exit, exit);
        }
        self.cloner.remap(editor);
        editor.redirect(self.block(shape.latch), self.block(shape.header), shape.header);
        set_hints(editor, self.block(shape.latch), None);

        // In LCSSA form these phis are the loop's only users.
        for phi in exits.into_iter().flat_map(|exit| body.phis(exit)) {
            for (from, value) in body.get(phi).incoming() {
                if flow.loops.contains(shape.id, from) {
                    editor.add_incoming(phi, self.block(from), self.value(value));
                }
            }
        }
        after
    }
}

/// Gives the loop that `latch` closes these hints.
pub(crate) fn set_hints(editor: &mut Editor, latch: BlockId, hints: Option<LoopHints>) {
    editor.set_loop_hints(editor.terminator(latch), hints);
}

/// The hints for a loop that does only what a faster one leaves, and is not worth more code.
pub(crate) fn remainder_hints(flow: &Flow, id: LoopId) -> Option<LoopHints> {
    let stage = Some(UnrollStage::Remainder);
    Some(LoopHints { unroll: UnrollHint::Disable, stage, ..flow.hints(id) })
}

/// Gives the header phis new values, from `to` instead of `from`.
pub(crate) fn redirect_phis(
    editor: &mut Editor,
    phis: impl Iterator<Item = ValueId>,
    from: BlockId,
    to: BlockId,
    values: &[ValueId],
) {
    for (phi, &value) in phis.zip(values) {
        editor.set_incoming_from(phi, from, value);
        editor.retarget(phi, from, to);
    }
}

/// Removes a back edge that is never taken.
pub(crate) fn cut_back_edge(editor: &mut Editor, latch: BlockId, header: BlockId) {
    set_hints(editor, latch, None);
    let terminator = editor.terminator(latch);
    let other = editor.successors(latch).iter().copied().find(|&target| target != header);
    if let (Op::Branch, Some(other)) = (editor.op(terminator), other) {
        return editor.set_jump(latch, other);
    }
    let end = editor.add_block_after(latch, editor.derived_block(latch, "unreachable"));
    let origin = editor.derived(terminator, "unreachable");
    editor.at(Position::End(end)).with_origin(origin).unreachable();
    editor.retarget(terminator, header, end);
}

/// Says that a latch now goes round `(trips - fewer) / divisor` times for each time it did `trips`.
pub(crate) fn scale_weights(
    editor: &mut Editor,
    latch: BlockId,
    header: BlockId,
    fewer: u32,
    divisor: u32,
) {
    let branch = editor.get(editor.terminator(latch));
    let (Op::Branch, &[if_true, if_false]) = (branch.op, branch.weights()) else { return };
    let mut weights = [if_true, if_false];
    let (back, exit) = if branch.targets[1] == header { (1, 0) } else { (0, 1) };
    let left = weights[back].saturating_sub(weights[exit].saturating_mul(fewer));
    weights[back] = (left / divisor).max(1);
    editor.set_weights(editor.terminator(latch), &weights);
}
