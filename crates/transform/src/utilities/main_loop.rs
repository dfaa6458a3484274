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

use chrec_analysis::Flow;
use chrec_ir::{
    BinaryOp, BlockId, Builder, Editor, Instruction, Int, LoopHints, Op, Origin, Position,
    Predicate, Type, ValueId,
};
use chrec_scev::Expansion;

use super::{
    ExitBranch, Expander, LoopCloner, SimpleLoop, redirect_phis, scale_weights, set_hints,
};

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
    pub(crate) hints: Option<LoopHints>,
    /// The new hints of the loop that runs the rest.
    pub(crate) rest_hints: Option<LoopHints>,
}

impl MainLoop<'_> {
    pub(crate) fn apply(
        &self,
        expander: &mut Expander<'_>,
        cloner: &mut LoopCloner<'_>,
        shape: SimpleLoop,
    ) {
        let flow = expander.flow;
        let model = flow.body.terminator(self.untested.last().copied().unwrap_or(shape.latch));
        let count = self.emit_count(expander, shape, model);
        let spare = Int::new(self.width, self.spare.into());
        let (plus_spare, minus_spare) = (expander.editor.int(spare), expander.editor.int(-spare));
        let origin = Origin::derived(model, "left.start");
        let left = expander.emit_sum(shape.preheader, count, minus_spare, &origin);
        let test = Instruction::new(Op::Compare(Predicate::Uge), Type::BOOL, &[count, plus_spare]);
        let is_enough = expander.emit(shape.preheader, test, &Origin::derived(model, "enough"));

        let editor = &mut expander.editor;
        let mut after = shape.preheader;
        let mut add_block = |source: BlockId, role: &'static str| {
            after = editor.add_block_after(after, Origin::derived(source, role));
            after
        };
        let blocks = Blocks {
            entry: add_block(shape.header, "entry"),
            header: add_block(shape.header, self.role),
            latch: add_block(shape.latch, "latch"),
            tail: add_block(shape.header, "exit"),
            rest: add_block(shape.header, "rest"),
        };
        let guard = Instruction::branch(is_enough, blocks.entry, blocks.rest);
        editor.rewrite(editor.terminator(shape.preheader), guard);
        Rewriter { plan: self, flow, shape, blocks, model, editor, cloner }.run(left);
    }

    fn emit_count(
        &self,
        expander: &mut Expander<'_>,
        shape: SimpleLoop,
        model: ValueId,
    ) -> ValueId {
        let origin = Origin::derived(model, "count");
        let count = expander.expand(self.count, shape.id, &origin);
        // The preheader is about to branch on the count, which the loop might never have got as far
        // as doing:
        //
        //   call void @exit_if(i1 %flag)
        //   %more = icmp ult i32 %i, %poison
        //
        // Even if it has tested the count's parts, their undef bits may matter only in iterations
        // that it never reaches.
        let is_safe_to_test = self.count.is_never_poison
            && (!self.count.may_hold_undef || shape.ends_at_only_exit(expander.flow));
        if is_safe_to_test {
            return count;
        }
        let frozen = Instruction::new(Op::Freeze, Type::Int(self.width), &[count]);
        expander.emit(shape.preheader, frozen, &origin)
    }
}

/// The new blocks, in order. The copies of the loop's own go between the header and the latch.
#[derive(Clone, Copy)]
struct Blocks {
    /// The main loop's preheader.
    entry: BlockId,
    header: BlockId,
    latch: BlockId,
    /// The main loop's exit block.
    tail: BlockId,
    /// The old loop's new preheader.
    rest: BlockId,
}

struct Rewriter<'a, 'flow> {
    plan: &'a MainLoop<'a>,
    flow: &'a Flow,
    /// The old loop.
    shape: SimpleLoop,
    blocks: Blocks,
    /// The branch after which new values are named.
    model: ValueId,
    editor: &'a mut Editor,
    cloner: &'a mut LoopCloner<'flow>,
}

impl Rewriter<'_, '_> {
    /// `left` is what the main loop's own counter starts with.
    fn run(mut self, left: ValueId) {
        let (body, shape, blocks) = (&*self.flow.body, self.shape, self.blocks);
        self.at_end(blocks.entry, "jump").jump(blocks.header);
        let mut phis = Vec::new();
        for old in body.phis(shape.header) {
            let origin = Origin::derived(old, self.plan.role);
            phis.push(self.add_header_phi(shape.start(body.get(old)), origin));
        }
        let left = self.add_header_phi(left, Origin::derived(self.model, "left"));

        let carried = self.add_iterations(phis.clone());
        for (&phi, &next) in phis.iter().zip(&carried) {
            self.editor.add_incoming(phi, blocks.latch, next);
        }
        let is_latch_untested = self.plan.untested.contains(&shape.latch);
        let latch_test = shape.exit_branch(self.flow, shape.latch).filter(|_| is_latch_untested);
        self.fill_latch(left, latch_test);
        self.fill_rest(&carried);
        match latch_test {
            Some(test) => self.test_in_tail(test),
            None => _ = self.at_end(blocks.tail, "jump").jump(blocks.rest),
        }
    }

    fn at_end(&mut self, block: BlockId, role: &'static str) -> Builder<'_> {
        self.editor.at(Position::End(block)).with_origin(Origin::derived(self.model, role))
    }

    fn add_header_phi(&mut self, start: ValueId, origin: Origin<ValueId>) -> ValueId {
        let phi = Instruction::phi(self.editor.ty(start).clone(), [(self.blocks.entry, start)]);
        self.editor.insert(Position::End(self.blocks.header), phi, origin)
    }

    /// Chains the copies from the header to the latch. `carried` holds the values of the old header
    /// phis for the first, and the result those for the iteration after the last.
    fn add_iterations(&mut self, mut carried: Vec<ValueId>) -> Vec<ValueId> {
        let (shape, header) = (self.shape, self.blocks.header);
        // Like the latch of each copy, it leads to the old header until its successor exists.
        self.at_end(header, "jump").jump(shape.header);
        let (editor, cloner) = (&mut *self.editor, &mut *self.cloner);
        let (mut previous, mut last_block) = (header, header);
        for _ in 0..self.plan.factor {
            last_block = cloner.iteration(editor, shape, &carried, "", last_block);
            editor.redirect(previous, shape.header, cloner.block(shape.header));
            for &block in &self.plan.untested {
                let test = shape.exit_branch(self.flow, block).expect("the plan chose branches");
                editor.set_jump(cloner.block(block), cloner.target(shape, test.inside));
            }
            previous = cloner.block(shape.latch);
            carried = cloner.carried(shape);
        }
        editor.redirect(previous, shape.header, self.blocks.latch);
        carried
    }

    /// Counts `left` down. `old_test` is that of the old latch, if the new one stands in for it.
    fn fill_latch(&mut self, left: ValueId, old_test: Option<ExitBranch>) {
        let Blocks { header, latch, tail, .. } = self.blocks;
        let factor = Int::new(self.plan.width, self.plan.factor.into());
        let old_branch = self.flow.body.terminator(self.shape.latch);
        let mut builder = self.at_end(latch, "left.next");
        let (plus_factor, minus_factor) = (builder.int(factor), builder.int(-factor));
        let fewer = builder.binary(BinaryOp::Add, left, minus_factor);
        let again = builder.role("again").compare(Predicate::Uge, left, plus_factor);
        let branch =
            builder.with_origin(Origin::derived(old_branch, "branch")).branch(again, header, tail);
        self.editor.add_incoming(left, latch, fewer);
        if let Some(test) = old_test
            && let &[if_true, if_false] = self.flow.body.get(old_branch).weights()
        {
            let weights = if test.stays_if { [if_true, if_false] } else { [if_false, if_true] };
            self.editor.set_weights(branch, &weights);
            scale_weights(self.editor, latch, header, 0, self.plan.factor);
        }
        set_hints(self.editor, latch, self.plan.hints);
    }

    /// Makes the old loop go on where the main loop has stopped, or start if that was skipped.
    fn fill_rest(&mut self, carried: &[ValueId]) {
        let (body, shape) = (&*self.flow.body, self.shape);
        let Blocks { tail, rest, .. } = self.blocks;
        let mut starts = Vec::new();
        for (phi, &next) in body.phis(shape.header).zip(carried) {
            let incoming =
                [(shape.preheader, shape.start(body.get(phi))), (tail, self.in_tail(next))];
            let start = Instruction::phi(body.ty(phi).clone(), incoming);
            starts.push(self.editor.insert(
                Position::End(rest),
                start,
                Origin::derived(phi, "rest"),
            ));
        }
        self.at_end(rest, "jump").jump(shape.header);
        redirect_phis(self.editor, body.phis(shape.header), shape.preheader, rest, &starts);
        set_hints(self.editor, shape.latch, self.plan.rest_hints);
    }

    /// An LCSSA phi in the tail for a value of the main loop.
    fn in_tail(&mut self, value: ValueId) -> ValueId {
        let phi = Instruction::phi(self.editor.ty(value).clone(), [(self.blocks.latch, value)]);
        let origin = self.editor.derived(value, "lcssa");
        self.editor.insert(Position::Start(self.blocks.tail), phi, origin)
    }

    /// The same for the last copy of a value of the old loop.
    fn last_copy_in_tail(&mut self, old: ValueId) -> ValueId {
        self.in_tail(self.cloner.value(old))
    }

    /// Ends the tail with the test of the last copy's latch. The old loop tests at its bottom, so
    /// without this it would run once more after a main loop that has done every iteration.
    fn test_in_tail(&mut self, test: ExitBranch) {
        let (body, shape, tail) = (&*self.flow.body, self.shape, self.blocks.tail);
        let (old_branch, exit) = (body.terminator(shape.latch), test.outside);
        // A comparison is made anew after the loop, so that the loop need not make it.
        let condition = if matches!(body.op(test.condition), Op::Compare(_)) {
            let mut compare = body.get(test.condition).to_instruction();
            for operand in &mut compare.operands {
                *operand = self.last_copy_in_tail(*operand);
            }
            self.editor.insert(
                Position::End(tail),
                compare,
                Origin::derived(test.condition, "last"),
            )
        } else {
            self.last_copy_in_tail(test.condition)
        };
        let branch = if test.stays_if {
            Instruction::branch(condition, self.blocks.rest, exit)
        } else {
            Instruction::branch(condition, exit, self.blocks.rest)
        };
        self.editor.insert(Position::End(tail), branch, Origin::derived(old_branch, "branch"));

        // The old loop needs an exit block of its own again.
        let own_exit = self.editor.add_block_after(shape.latch, Origin::derived(exit, "loopexit"));
        self.editor.redirect(shape.latch, exit, own_exit);
        for phi in body.phis(exit) {
            let Some(value) = body.get(phi).incoming_from(shape.latch) else { continue };
            let closed = Instruction::phi(body.ty(phi).clone(), [(shape.latch, value)]);
            let from_rest =
                self.editor.insert(Position::End(own_exit), closed, Origin::derived(phi, "rest"));
            let from_main = self.last_copy_in_tail(value);
            self.editor.add_incoming(phi, own_exit, from_rest);
            self.editor.add_incoming(phi, tail, from_main);
        }
        let origin = Origin::derived(old_branch, "jump");
        self.editor.insert(Position::End(own_exit), Instruction::jump(exit), origin);
    }
}
