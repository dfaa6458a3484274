//! Unrolling for a count that is known only at run time.
//!
//! ```text
//! preheader:  left = count - spare; go to the rest unless count >= spare
//! main:       `factor` iterations with no test of the counted exit;
//!             again if left >= factor, with left - factor
//! tail:       if the counted exit is the latch, the last copy's own test of it
//! rest:       the loop as it was
//! ```
//!
//! `spare` is how many back edges one round takes for certain. The count is of back edges and is
//! never incremented or divided, so a trip count that wraps to zero needs no special care.

use chrec_ir::{
    BinaryOp, BlockId, Editor, Int, Op, Origin, Position, Predicate, Type, UnrollStage, ValueData,
    ValueId,
};
use chrec_scev::Expansion;

use super::marked;
use crate::loops::copy::{Copier, redirect_phis, scale_weights, set_hints};
use crate::loops::emit::Emitter;
use crate::loops::shape::Shape;

pub(super) struct Runtime<'db> {
    pub(super) factor: u32,
    /// The block whose exit is counted, and how to compute that count in this width.
    pub(super) block: BlockId,
    pub(super) count: &'db Expansion,
    pub(super) width: u32,
}

impl Runtime<'_> {
    pub(super) fn apply(&self, emitter: &mut Emitter<'_>, copier: &mut Copier<'_>, shape: Shape) {
        let (flow, body) = (emitter.flow, &*emitter.flow.body);
        let (condition, inside, exit) =
            shape.exit_branch(flow, self.block).expect("the plan chose a branch");
        let (model, ends_at_latch) = (body.terminator(self.block), self.block == shape.latch);
        let named = |role: &'static str| Origin::derived(model, role);
        let (left, is_enough) =
            self.guard(emitter, shape, self.factor - u32::from(ends_at_latch), &named);
        let editor = &mut emitter.editor;
        let phis: Vec<ValueId> = body.phis(shape.header).collect();

        let entry = editor
            .add_block_after(shape.preheader, Origin::derived(shape.header, "unrolled.entry"));
        let header = editor.add_block_after(entry, Origin::derived(shape.header, "unrolled"));
        editor.insert(Position::End(entry), ValueData::jump(header), named("jump"));
        let mut add_phi = |value: ValueId, origin| {
            editor.insert(
                Position::End(header),
                ValueData::phi(editor[value].ty.clone(), [(entry, value)]),
                origin,
            )
        };
        let starts: Vec<ValueId> =
            phis.iter().map(|&phi| shape.start_and_next(&body[phi]).0).collect();
        let main_phis: Vec<ValueId> = phis
            .iter()
            .zip(&starts)
            .map(|(&phi, &start)| add_phi(start, Origin::derived(phi, "unrolled")))
            .collect();
        let left = add_phi(left, named("left"));
        editor.insert(Position::End(header), ValueData::jump(shape.header), named("jump"));
        let (mut latch, mut after, mut carried) = (header, header, main_phis.clone());
        for _ in 0..self.factor {
            after = copier.iteration(editor, shape, &carried, "", after);
            editor.terminator_mut(latch).retarget(shape.header, copier.block(shape.header));
            editor.set_jump(
                copier.block(self.block),
                if inside == shape.header { inside } else { copier.block(inside) },
            );
            (latch, carried) = (copier.block(shape.latch), copier.carried(shape));
        }

        let back = editor.add_block_after(after, Origin::derived(shape.latch, "unrolled.latch"));
        let tail = editor.add_block_after(back, Origin::derived(shape.header, "unrolled.exit"));
        let rest = editor.add_block_after(tail, Origin::derived(shape.header, "rest"));
        editor.terminator_mut(latch).retarget(shape.header, back);
        let (factor, step) = (
            editor.int(Int::new(self.width, self.factor.into())),
            editor.int(-Int::new(self.width, self.factor.into())),
        );
        let fewer = editor.insert(
            Position::End(back),
            ValueData::new(Op::Binary(BinaryOp::Add), Type::Int(self.width), &[left, step]),
            named("left.next"),
        );
        let again = editor.insert(
            Position::End(back),
            ValueData::new(Op::Compare(Predicate::Uge), Type::BOOL, &[left, factor]),
            named("again"),
        );
        let mut branch = ValueData::branch(again, header, tail);
        if let (&[one, other], true) = (body[model].weights(), ends_at_latch) {
            branch.edit_notes(|notes| {
                notes.weights =
                    if body[model].targets[0] == exit { vec![other, one] } else { vec![one, other] }
            });
            scale_weights(&mut branch, header, 0, self.factor);
        }
        editor.insert(
            Position::End(back),
            branch,
            Origin::derived(body.terminator(shape.latch), "branch"),
        );
        main_phis
            .iter()
            .zip(&carried)
            .chain([(&left, &fewer)])
            .for_each(|(&phi, &next)| editor[phi].add_incoming(back, next));
        set_hints(editor, back, Some(marked(flow.hints(shape.id), UnrollStage::Unrolled)));

        let close = |editor: &mut Editor, value: ValueId| {
            let phi = ValueData::phi(editor[value].ty.clone(), [(back, value)]);
            editor.insert(Position::Start(tail), phi, editor.derived(value, "lcssa"))
        };
        let mut resumed = Vec::new();
        for ((&phi, &start), &next) in phis.iter().zip(&starts).zip(&carried) {
            let merge = ValueData::phi(
                body[phi].ty.clone(),
                [(shape.preheader, start), (tail, close(editor, next))],
            );
            resumed.push(editor.insert(Position::End(rest), merge, Origin::derived(phi, "rest")));
        }
        editor.insert(Position::End(rest), ValueData::jump(shape.header), named("jump"));
        redirect_phis(editor, phis.iter().copied(), shape.preheader, rest, &resumed);
        set_hints(editor, shape.latch, Some(marked(flow.hints(shape.id), UnrollStage::Remainder)));
        let jump = editor.terminator_mut(shape.preheader);
        *jump = ValueData { block: jump.block, ..ValueData::branch(is_enough, entry, rest) };
        if !ends_at_latch {
            editor.insert(Position::End(tail), ValueData::jump(rest), named("jump"));
            return;
        }

        // A comparison is made anew after the loop, so that the loop need not make it.
        let mut test = body[condition].clone();
        let condition = if matches!(test.op, Op::Compare(_)) {
            test.operands
                .iter_mut()
                .for_each(|operand| *operand = close(editor, copier.value(*operand)));
            editor.insert(Position::End(tail), test, Origin::derived(condition, "last"))
        } else {
            close(editor, copier.value(condition))
        };
        let mut branch =
            ValueData::branch(condition, body[model].targets[0], body[model].targets[1]);
        branch.retarget(shape.header, rest);
        editor.insert(Position::End(tail), branch, named("branch"));
        // The remainder needs an exit block of its own again.
        let own_exit = editor.add_block_after(shape.latch, Origin::derived(exit, "loopexit"));
        editor.terminator_mut(shape.latch).retarget(exit, own_exit);
        for phi in body.phis(exit) {
            let Some(value) = body[phi].incoming_from(shape.latch) else { continue };
            let from_rest = editor.insert(
                Position::End(own_exit),
                ValueData::phi(body[phi].ty.clone(), [(shape.latch, value)]),
                Origin::derived(phi, "rest"),
            );
            let from_main = close(editor, copier.value(value));
            editor[phi].add_incoming(own_exit, from_rest);
            editor[phi].add_incoming(tail, from_main);
        }
        editor.insert(Position::End(own_exit), ValueData::jump(exit), named("jump"));
    }

    /// Emits what the main loop's own counter starts with, and whether it runs at all.
    fn guard(
        &self,
        emitter: &mut Emitter<'_>,
        shape: Shape,
        spare: u32,
        named: &dyn Fn(&'static str) -> Origin<ValueId>,
    ) -> (ValueId, ValueId) {
        let ty = Type::Int(self.width);
        let mut count = emitter.expand(self.count, shape.id, &named("count"));
        // The loop might never have got as far as branching on it.
        if !self.count.is_never_poison {
            count = emitter.emit(
                shape.preheader,
                ValueData::new(Op::Freeze, ty.clone(), &[count]),
                &named("count"),
            );
        }
        let spare = Int::new(self.width, spare.into());
        let (least, less) = (emitter.editor.int(spare), emitter.editor.int(-spare));
        let left = emitter.emit(
            shape.preheader,
            ValueData::new(Op::Binary(BinaryOp::Add), ty, &[count, less]),
            &named("left.start"),
        );
        (
            left,
            emitter.emit(
                shape.preheader,
                ValueData::new(Op::Compare(Predicate::Uge), Type::BOOL, &[count, least]),
                &named("enough"),
            ),
        )
    }
}
