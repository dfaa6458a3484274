//! Puts a loop with fewer tests before a loop, to run the iterations that are known to pass them.
//!
//! ```text
//! preheader:  left = count - spare; go to the rest unless count >= spare
//! main:       `factor` iterations without those tests;
//!             again if left >= factor, with left - factor
//! tail:       if the latch's test is among them, the last copy's own test of it
//! rest:       the loop as it was
//! ```
//!
//! The count is never incremented or divided, so a trip count that wraps needs no special care.

use chrec_ir::{
    BinaryOp, BlockId, Editor, Instruction, Int, LoopHints, Op, Origin, Position, Predicate, Type,
    ValueId,
};
use chrec_scev::Expansion;

use super::{Expander, LoopCloner, SimpleLoop, redirect_phis, scale_weights, set_hints};

pub(crate) struct MainLoop<'db> {
    /// How many iterations one round has.
    pub(crate) factor: u32,
    /// The blocks whose exit branches it leaves out. New values are named after the last.
    pub(crate) untested: Vec<BlockId>,
    /// How to compute the count, in this width.
    pub(crate) count: &'db Expansion,
    pub(crate) width: u32,
    /// The least count for which one round may run.
    pub(crate) spare: u32,
    /// The word in the names of its phis and blocks.
    pub(crate) role: &'static str,
    /// The hints of the main loop, and of the rest.
    pub(crate) hints: [Option<LoopHints>; 2],
}

/// The main loop's latch, and the blocks after it.
#[derive(Clone, Copy)]
struct Ending {
    back: BlockId,
    tail: BlockId,
    rest: BlockId,
}

impl Ending {
    /// A value of the main loop, as the tail sees it.
    fn close(self, editor: &mut Editor, value: ValueId) -> ValueId {
        let phi = Instruction::phi(editor.ty(value).clone(), [(self.back, value)]);
        editor.insert(Position::Start(self.tail), phi, editor.derived(value, "lcssa"))
    }
}

impl MainLoop<'_> {
    pub(crate) fn apply(
        &self,
        expander: &mut Expander<'_>,
        cloner: &mut LoopCloner<'_>,
        shape: SimpleLoop,
    ) {
        let (flow, body) = (expander.flow, &*expander.flow.body);
        let model = body.terminator(self.untested.last().copied().unwrap_or(shape.latch));
        let named = |role: &'static str| Origin::derived(model, role);
        let (left, is_enough) = self.guard(expander, shape, model);
        let editor = &mut expander.editor;
        let phis: Vec<ValueId> = body.phis(shape.header).collect();
        let starts: Vec<ValueId> =
            phis.iter().map(|&phi| shape.start_and_next(body.get(phi)).0).collect();

        let entry = editor.add_block_after(shape.preheader, Origin::derived(shape.header, "entry"));
        let header = editor.add_block_after(entry, Origin::derived(shape.header, self.role));
        editor.insert(Position::End(entry), Instruction::jump(header), named("jump"));
        let mut add_phi = |start: ValueId, origin| {
            let phi = Instruction::phi(editor.ty(start).clone(), [(entry, start)]);
            editor.insert(Position::End(header), phi, origin)
        };
        let main_phis: Vec<ValueId> = (phis.iter().zip(&starts))
            .map(|(&phi, &start)| add_phi(start, Origin::derived(phi, self.role)))
            .collect();
        let left = add_phi(left, named("left"));
        editor.insert(Position::End(header), Instruction::jump(shape.header), named("jump"));
        let (mut latch, mut after, mut carried) = (header, header, main_phis.clone());
        for _ in 0..self.factor {
            after = cloner.iteration(editor, shape, &carried, "", after);
            editor.redirect(latch, shape.header, cloner.block(shape.header));
            for &block in &self.untested {
                let (_, inside, _) =
                    shape.exit_branch(flow, block).expect("the plan chose branches");
                let inside = if inside == shape.header { inside } else { cloner.block(inside) };
                editor.set_jump(cloner.block(block), inside);
            }
            (latch, carried) = (cloner.block(shape.latch), cloner.carried(shape));
        }

        let back = editor.add_block_after(after, Origin::derived(shape.latch, "latch"));
        let tail = editor.add_block_after(back, Origin::derived(shape.header, "exit"));
        let rest = editor.add_block_after(tail, Origin::derived(shape.header, "rest"));
        let ending = Ending { back, tail, rest };
        editor.redirect(latch, shape.header, back);
        let (ty, factor) = (Type::Int(self.width), Int::new(self.width, self.factor.into()));
        let fewer = Instruction::new(Op::Binary(BinaryOp::Add), ty, &[left, editor.int(-factor)]);
        let fewer = editor.insert(Position::End(back), fewer, named("left.next"));
        let again =
            Instruction::new(Op::Compare(Predicate::Uge), Type::BOOL, &[left, editor.int(factor)]);
        let again = editor.insert(Position::End(back), again, named("again"));
        let latch_end = body.terminator(shape.latch);
        let branch = editor
            .at(Position::End(back))
            .with_origin(Origin::derived(latch_end, "branch"))
            .branch(again, header, tail);
        let latch_test =
            shape.exit_branch(flow, shape.latch).filter(|_| self.untested.contains(&shape.latch));
        if let (&[one, other], Some((_, _, exit))) = (body.get(latch_end).weights(), latch_test) {
            let weights =
                if body.get(latch_end).targets[0] == exit { [other, one] } else { [one, other] };
            editor.set_weights(branch, &weights);
            scale_weights(editor, back, header, 0, self.factor);
        }
        for (&phi, &next) in main_phis.iter().zip(&carried).chain([(&left, &fewer)]) {
            editor.add_incoming(phi, back, next);
        }
        set_hints(editor, back, self.hints[0]);

        let mut resumed = Vec::new();
        for ((&phi, &start), &next) in phis.iter().zip(&starts).zip(&carried) {
            let incoming = [(shape.preheader, start), (tail, ending.close(editor, next))];
            let merge = Instruction::phi(body.ty(phi).clone(), incoming);
            resumed.push(editor.insert(Position::End(rest), merge, Origin::derived(phi, "rest")));
        }
        editor.insert(Position::End(rest), Instruction::jump(shape.header), named("jump"));
        redirect_phis(editor, phis.iter().copied(), shape.preheader, rest, &resumed);
        set_hints(editor, shape.latch, self.hints[1]);
        editor.rewrite(
            editor.terminator(shape.preheader),
            Instruction::branch(is_enough, entry, rest),
        );
        match latch_test {
            Some((condition, _, exit)) => {
                test_in_tail(expander, cloner, shape, ending, condition, exit)
            }
            None => _ = editor.insert(Position::End(tail), Instruction::jump(rest), named("jump")),
        }
    }

    /// Emits what the main loop's own counter starts with, and whether it runs at all.
    fn guard(
        &self,
        expander: &mut Expander<'_>,
        shape: SimpleLoop,
        model: ValueId,
    ) -> (ValueId, ValueId) {
        let (ty, spare) = (Type::Int(self.width), Int::new(self.width, self.spare.into()));
        let mut count = expander.expand(self.count, shape.id, &Origin::derived(model, "count"));
        // The loop might never have got as far as branching on the count. Even if it has tested the
        // count's parts, their undef bits may matter only in iterations that it never reaches.
        let needs_freeze = !self.count.is_never_poison
            || self.count.may_hold_undef && !shape.ends_at_only_exit(expander.flow);
        let (least, less) = (expander.editor.int(spare), expander.editor.int(-spare));
        let mut emit = |op, ty: &Type, operands: &[ValueId], role| {
            let data = Instruction::new(op, ty.clone(), operands);
            expander.emit(shape.preheader, data, &Origin::derived(model, role))
        };
        if needs_freeze {
            count = emit(Op::Freeze, &ty, &[count], "count");
        }
        let left = emit(Op::Binary(BinaryOp::Add), &ty, &[count, less], "left.start");
        (left, emit(Op::Compare(Predicate::Uge), &Type::BOOL, &[count, least], "enough"))
    }
}

/// Ends the tail with the test of the last copy's latch, which goes to `exit` or to the rest.
fn test_in_tail(
    expander: &mut Expander<'_>,
    cloner: &LoopCloner<'_>,
    shape: SimpleLoop,
    ending: Ending,
    condition: ValueId,
    exit: BlockId,
) {
    let (body, editor) = (&*expander.flow.body, &mut expander.editor);
    let (latch_end, tail) = (body.terminator(shape.latch), Position::End(ending.tail));
    // A comparison is made anew after the loop, so that the loop need not make it.
    let mut test = body.get(condition).to_instruction();
    let condition = if matches!(test.op, Op::Compare(_)) {
        test.operands
            .iter_mut()
            .for_each(|operand| *operand = ending.close(editor, cloner.value(*operand)));
        editor.insert(tail, test, Origin::derived(condition, "last"))
    } else {
        ending.close(editor, cloner.value(condition))
    };
    let targets = body.successors(shape.latch);
    let branch = editor
        .at(tail)
        .with_origin(Origin::derived(latch_end, "branch"))
        .branch(condition, targets[0], targets[1]);
    editor.retarget(branch, shape.header, ending.rest);
    // The rest needs an exit block of its own again.
    let own_exit = editor.add_block_after(shape.latch, Origin::derived(exit, "loopexit"));
    editor.redirect(shape.latch, exit, own_exit);
    for phi in body.phis(exit) {
        let Some(value) = body.get(phi).incoming_from(shape.latch) else { continue };
        let closed = Instruction::phi(body.ty(phi).clone(), [(shape.latch, value)]);
        let from_rest =
            editor.insert(Position::End(own_exit), closed, Origin::derived(phi, "rest"));
        let from_main = ending.close(editor, cloner.value(value));
        editor.add_incoming(phi, own_exit, from_rest);
        editor.add_incoming(phi, ending.tail, from_main);
    }
    editor.insert(
        Position::End(own_exit),
        Instruction::jump(exit),
        Origin::derived(latch_end, "jump"),
    );
}
