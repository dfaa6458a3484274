//! Copies one iteration of a loop.

use chrec_analysis::Flow;
use chrec_ir::{BlockId, Editor, LoopHints, Op, Origin, Position, Table, Type, ValueData, ValueId};

use super::shape::Shape;

/// Makes copies of the loops of one body, from that body as it was before any edit.
pub(super) struct Copier<'a> {
    flow: &'a Flow,
    /// The latest copy of each value and block, or the thing itself.
    values: Table<ValueId, ValueId>,
    blocks: Table<BlockId, BlockId>,
}

impl<'a> Copier<'a> {
    pub(super) fn new(flow: &'a Flow) -> Self {
        Copier {
            flow,
            values: flow.body.values().map(|(value, _)| value).collect(),
            blocks: flow.body.blocks().collect(),
        }
    }

    /// The latest copy of a value.
    pub(super) fn value(&self, value: ValueId) -> ValueId {
        self.values[value]
    }

    pub(super) fn block(&self, block: BlockId) -> BlockId {
        self.blocks[block]
    }

    /// What the header phis would take from the latest copy's latch.
    pub(super) fn carried(&self, shape: Shape) -> Vec<ValueId> {
        self.flow
            .body
            .phis(shape.header)
            .map(|phi| self.values[shape.start_and_next(&self.flow.body[phi]).1])
            .collect()
    }

    /// Copies the loop's blocks to just after `after`, with `inputs` for the header phis, and gives
    /// the last of them. The copy leaves by the loop's own exits. Its latch still leads to the
    /// loop's header, whose phis know nothing of it yet.
    pub(super) fn iteration(
        &mut self,
        editor: &mut Editor,
        shape: Shape,
        inputs: &[ValueId],
        role: &'static str,
        mut after: BlockId,
    ) -> BlockId {
        let (flow, body) = (self.flow, &*self.flow.body);
        let copying = editor.begin_copying(role);
        let blocks = flow.loops.blocks(shape.id);
        for (phi, &input) in body.phis(shape.header).zip(inputs) {
            self.values[phi] = input;
            editor.record_gone(Origin::kept(phi).copied(copying), Some(input));
        }
        let mut copies = Vec::new();
        for &block in blocks {
            after = editor.add_block_after(after, Origin::kept(block).copied(copying));
            self.blocks[block] = after;
            for value in
                body.instructions(block).skip(if block == shape.header { inputs.len() } else { 0 })
            {
                self.values[value] = editor.insert(
                    Position::End(after),
                    body[value].clone(),
                    Origin::kept(value).copied(copying),
                );
                copies.push(self.values[value]);
            }
        }
        for copy in copies {
            let data = &mut editor[copy];
            let is_phi = data.is_phi();
            data.operands.iter_mut().for_each(|operand| *operand = self.values[*operand]);
            let inside = data.targets.iter_mut().filter(|target| {
                (is_phi || **target != shape.header) && flow.loops.contains(shape.id, **target)
            });
            inside.for_each(|target| *target = self.blocks[*target]);
        }
        set_hints(editor, self.blocks[shape.latch], None);
        for exit in flow.loops.exit_blocks(shape.id) {
            for phi in body.phis(exit) {
                for (from, value) in
                    body[phi].incoming().filter(|&(from, _)| flow.loops.contains(shape.id, from))
                {
                    editor[phi].add_incoming(self.blocks[from], self.values[value]);
                }
            }
        }
        after
    }
}

pub(super) fn set_hints(editor: &mut Editor, latch: BlockId, hints: Option<LoopHints>) {
    let terminator = editor.terminator_mut(latch);
    if terminator.loop_hints() != hints {
        terminator.edit_notes(|notes| notes.loop_hints = hints);
    }
}

/// Gives the header phis new values, from `to` instead of `from`.
pub(super) fn redirect_phis(
    editor: &mut Editor,
    phis: impl Iterator<Item = ValueId>,
    from: BlockId,
    to: BlockId,
    values: &[ValueId],
) {
    for (phi, &value) in phis.zip(values) {
        let data = &mut editor[phi];
        for (target, operand) in
            data.targets.iter_mut().zip(&mut data.operands).filter(|(target, _)| **target == from)
        {
            (*target, *operand) = (to, value);
        }
    }
}

/// Removes a back edge that is never taken.
pub(super) fn cut_back_edge(editor: &mut Editor, latch: BlockId, header: BlockId) {
    set_hints(editor, latch, None);
    let terminator = editor.terminator(latch);
    match (
        &editor[terminator].op,
        editor[terminator].targets.iter().find(|&&target| target != header),
    ) {
        (Op::Branch, Some(&other)) => editor.set_jump(latch, other),
        _ => {
            let end = editor.add_block_after(latch, editor.derived_block(latch, "unreachable"));
            editor.insert(
                Position::End(end),
                ValueData::new(Op::Unreachable, Type::Void, &[]),
                editor.derived(terminator, "unreachable"),
            );
            editor[terminator].retarget(header, end);
        }
    }
}

/// Says that a latch now goes round `(trips - fewer) / divisor` times for each time it did `trips`.
pub(super) fn scale_weights(latch: &mut ValueData, header: BlockId, fewer: u32, divisor: u32) {
    if let (&[one, other], Op::Branch) = (latch.weights(), &latch.op) {
        let back = usize::from(latch.targets[1] == header);
        let exit = [other, one][back];
        latch.edit_notes(|notes| {
            notes.weights[back] =
                (notes.weights[back].saturating_sub(exit.saturating_mul(fewer)) / divisor).max(1)
        });
    }
}
