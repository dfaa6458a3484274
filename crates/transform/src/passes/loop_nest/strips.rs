//! The loop over strips, which both transforms fill.
//!
//! ```text
//! preheader:  go to rest unless the loop is long enough
//! checks:     go to rest unless all checks pass
//! entry:      the first iteration, if it is peeled
//! strip:      some iterations; again while enough are left
//! exit:       go to the loop's exit if no iteration is left
//! rest:       the loop as it was
//! ```

use std::sync::Arc;

use chrec_dependence::{Iterations, accesses};
use chrec_ir::{
    BlockId, Builder, Cloner, Editor, Instruction, LoopHints, Marks, Origin, Position, Predicate,
    Scopes, Type, ValueId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::Outline;
use super::plan::{StripPlan, expansion};
use crate::utilities::{
    Expander, LoopCloner, PlannedChecks, SimpleLoop, declare_apart, expand_to_test, redirect_phis,
    remainder_hints, set_hints,
};

/// The type in which iterations are counted.
pub(super) const COUNT: Type = Type::Int(64);

/// A loop over strips under construction.
pub(super) struct Strips<'a, 'db> {
    pub(super) editor: &'a mut Editor,
    pub(super) outline: &'a Outline<'db>,
    pub(super) span: u32,
    /// The values that may differ between the iterations of a strip.
    pub(super) varying: FxHashSet<ValueId>,
    /// Where new code goes. It has no terminator yet.
    pub(super) block: BlockId,
    /// The old header's phis on the strip's first iteration.
    pub(super) phis: Vec<ValueId>,
    /// How many iterations the strips may still run.
    pub(super) left: ValueId,
    steps: Vec<Option<ValueId>>,
    /// After the checks, accesses through different pointers are apart until the loop ends.
    scopes: FxHashMap<ValueId, Arc<Scopes>>,
    header: BlockId,
    rest: BlockId,
    /// The blocks that lead to `rest` before any iteration has run.
    skipping: Vec<BlockId>,
    leaves_short_runs: bool,
}

impl<'a, 'db> Strips<'a, 'db> {
    /// Emits all that comes before the body of a strip.
    pub(super) fn open(
        expander: &'a mut Expander<'_>,
        outline: &'a Outline<'db>,
        plan: &StripPlan<'db>,
    ) -> Self {
        let (body, shape) = (outline.body(), outline.shape);
        let (model, planned) = (body.terminator(shape.latch), "the plan has made sure");
        let count = expansion(outline, outline.count).expect(planned);
        let count = expand_to_test(expander, count, shape.id, shape.preheader, model);

        let editor = &mut expander.editor;
        let checks =
            editor.add_block_after(shape.preheader, Origin::derived(shape.header, "checks"));
        let entry = editor.add_block_after(checks, Origin::derived(shape.header, "checked"));
        let rest = editor.add_block_after(entry, Origin::derived(shape.header, "rest"));
        let mut builder = editor.before(editor.terminator(shape.preheader), "enough");

        let least = builder.number(&COUNT, plan.min_iterations.into());
        // If this wraps to zero, the old loop does all the work.
        let last = builder.number(&COUNT, (outline.iterations() == Iterations::All).into());
        let left = builder.role("iterations").add(count, last);
        let is_enough = builder.role("enough").compare(Predicate::Uge, left, least);
        editor.rewrite(
            editor.terminator(shape.preheader),
            Instruction::branch(is_enough, checks, rest),
        );
        let jump = editor
            .at(Position::End(checks))
            .with_origin(Origin::derived(model, "branch"))
            .jump(entry);
        let mut skipping = vec![shape.preheader];
        let tests =
            PlannedChecks::of(outline.analysis, shape.id, &plan.checks, u32::MAX).expect(planned);
        if let Some(passes) = tests.emit(expander, checks, model) {
            expander.editor.rewrite(jump, Instruction::branch(passes, entry, rest));
            skipping.push(checks);
        }
        let mut steps = Vec::new();
        for &(phi, step) in &outline.steps {
            let (step, origin) = (
                step.map(|own| expansion(outline, own).expect(planned)),
                Origin::derived(phi, "step"),
            );
            steps.push(step.map(|step| expander.expand_in(step, shape.id, checks, &origin)));
        }

        let mut strips = Strips {
            editor: &mut expander.editor,
            outline,
            span: plan.span,
            varying: varying_values(outline, &plan.overwritten),
            block: entry,
            phis: body.phis(shape.header).map(|phi| shape.start(body.get(phi))).collect(),
            left,
            steps,
            scopes: FxHashMap::default(),
            header: entry,
            rest,
            skipping,
            leaves_short_runs: plan.leaves_short_runs,
        };
        if plan.peels {
            strips.peel();
        }
        strips.declare_scopes();
        strips.open_loop();
        strips
    }

    /// A builder for the current block, whose values are named after `source`.
    pub(super) fn builder(&mut self, source: ValueId, role: &'static str) -> Builder<'_> {
        self.editor.at(Position::End(self.block)).with_origin(Origin::derived(source, role))
    }

    /// The same for control flow, which is named after the old latch's branch.
    pub(super) fn control(&mut self, role: &'static str) -> Builder<'_> {
        self.builder(self.outline.body().terminator(self.outline.shape.latch), role)
    }

    /// A block after the current one, which is named after `source`.
    pub(super) fn add_block(&mut self, source: BlockId, role: &'static str) -> BlockId {
        self.editor.add_block_after(self.block, Origin::derived(source, role))
    }

    /// Goes on in a new block, and gives the one before.
    pub(super) fn enter(&mut self, source: BlockId, role: &'static str) -> BlockId {
        let next = self.add_block(source, role);
        self.control("jump").jump(next);
        std::mem::replace(&mut self.block, next)
    }

    /// Goes back to `header` if `condition` is `stays_if`, and otherwise on in a new block.
    ///
    /// The new loop runs the iterations of `old`. It is written with the `!llvm.loop` of that, since
    /// what a loop promises or allows says nothing of those inside it.
    pub(super) fn repeat(
        &mut self,
        old: SimpleLoop,
        header: BlockId,
        (condition, stays_if): (ValueId, bool),
        hints: Option<LoopHints>,
    ) {
        let after =
            self.editor.add_block_after(self.block, self.editor.derived_block(header, "exit"));
        let [if_true, if_false] = if stays_if { [header, after] } else { [after, header] };
        let model = self.outline.body().terminator(old.latch);
        self.builder(model, "branch").branch(condition, if_true, if_false);
        set_hints(self.editor, self.block, hints);
        self.block = after;
    }

    /// The condition of an inner loop's branch in one copy, and the value for which it goes round.
    pub(super) fn latch_test(&self, cloner: &Cloner<'_>, inner: SimpleLoop) -> (ValueId, bool) {
        let test = inner.exit_branch(self.outline.flow(), inner.latch).expect("it has a count");
        (cloner.value(test.condition), test.stays_if)
    }

    /// What the header phi at `position` is so many iterations into the strip, if it is a counter.
    pub(super) fn counter(&mut self, position: usize, iterations: ValueId) -> Option<ValueId> {
        let (phi, step) = (self.phis[position], self.steps[position]?);
        let mut builder = self.builder(self.outline.steps[position].0, "at");
        let width = builder.type_of(step).int_width().expect("a step is an integer");
        let iterations = builder.resize(iterations, width, false);
        let travel = builder.mul(iterations, step);
        Some(builder.advance(phi, travel))
    }

    /// Copies an instruction whose operands are mapped already to the current block.
    pub(super) fn copy(&mut self, cloner: &mut Cloner<'_>, old: ValueId, copying: u32) {
        let origin = Origin::kept(old).copied(copying);
        let copy = cloner.copy(self.editor, old, Position::End(self.block), origin);
        cloner.remap(self.editor);
        // The old scopes may be for one iteration, and so must go in any case.
        if let Some(scopes) = self.scopes.get(&old) {
            self.editor.set_scopes(copy, Some(Arc::clone(scopes)));
            // So must `!llvm.access.group`: an inner loop whose iterations were independent may now
            // carry what the outer one did.
            self.editor.mark(copy, Marks::STRIPPED);
        }
    }

    fn peel(&mut self) {
        let (flow, shape) = (self.outline.flow(), self.outline.shape);
        let mut cloner = LoopCloner::new(flow);
        let last = cloner.iteration(self.editor, shape, &self.phis, "first", self.block);
        for inner in flow.loops.children(shape.id) {
            let latch = cloner.block(flow.loops[inner].header);
            set_hints(self.editor, latch, remainder_hints(flow, inner));
        }
        self.control("jump").jump(cloner.block(shape.header));
        self.block = self.editor.add_block_after(last, Origin::derived(shape.header, "peeled"));
        self.editor.set_jump(cloner.block(shape.latch), self.block);
        self.phis = cloner.carried(shape);
        let (left, mut builder) = (self.left, self.control("left.start"));
        let one = builder.number(&COUNT, 1);
        self.left = builder.sub(left, one);
    }

    fn declare_scopes(&mut self) {
        let all = accesses(self.outline.db, self.outline.code, self.outline.shape.id);
        let mut bases = Vec::new();
        for base in all.iter().map(|access| access.place.map(|place| place.base)) {
            if !bases.contains(&base) {
                bases.push(base);
            }
        }
        let scopes = declare_apart(&mut self.control("scope"), bases.len());
        for (base, scopes) in bases.into_iter().zip(scopes) {
            let own = all.iter().filter(|access| access.place.map(|place| place.base) == base);
            self.scopes.extend(own.map(|access| (access.value, Arc::clone(&scopes))));
        }
    }

    fn open_loop(&mut self) {
        let entry = self.enter(self.outline.shape.header, "strip");
        self.header = self.block;
        for (position, &(old, _)) in self.outline.steps.iter().enumerate() {
            let (ty, start) = (self.outline.body().ty(old).clone(), self.phis[position]);
            self.phis[position] = self.builder(old, "strip").phi(ty, [(entry, start)]);
        }
        let left = self.left;
        self.left = self.control("left").phi(COUNT, [(entry, left)]);
    }

    /// Ends a strip of `done` iterations, and starts another if at least `least` are left. `carried`
    /// gives the next value of a header phi that is no counter.
    pub(super) fn close(mut self, done: ValueId, least: u32, carried: impl Fn(ValueId) -> ValueId) {
        let (flow, body, shape) = (self.outline.flow(), self.outline.body(), self.outline.shape);
        let mut nexts = Vec::new();
        for (position, &(old, _)) in self.outline.steps.iter().enumerate() {
            let next = self.counter(position, done).unwrap_or_else(|| carried(old));
            self.editor.add_incoming(self.phis[position], self.block, next);
            nexts.push(next);
        }
        let (left, mut builder) = (self.left, self.control("left.next"));
        let (fewer, enough) = (builder.sub(left, done), builder.number(&COUNT, least.into()));
        let again = builder.role("again").compare(Predicate::Uge, fewer, enough);
        self.editor.add_incoming(left, self.block, fewer);
        self.repeat(shape, self.header, (again, true), remainder_hints(flow, shape.id));
        let (exit, rest, outline) = (self.block, self.rest, self.outline);
        let mut builder = self.control("finished");
        if outline.iterations() == Iterations::All {
            let zero = builder.number(&COUNT, 0);
            let is_done = if least == 1 {
                builder.editor.bool(true)
            } else {
                builder.compare(Predicate::Eq, fewer, zero)
            };
            builder.branch(is_done, outline.exit(), rest);
        } else {
            builder.jump(rest);
        }

        self.block = rest;
        let mut starts = Vec::new();
        for (old, next) in body.phis(shape.header).zip(nexts) {
            let start = shape.start(body.get(old));
            let mut incoming = Vec::from_iter(self.skipping.iter().map(|&from| (from, start)));
            incoming.push((exit, next));
            starts.push(self.builder(old, "rest").phi(body.ty(old).clone(), incoming));
        }
        self.control("jump").jump(shape.header);
        redirect_phis(self.editor, body.phis(shape.header), shape.preheader, rest, &starts);
        if !self.leaves_short_runs {
            set_hints(self.editor, shape.latch, remainder_hints(flow, shape.id));
        }
        for inner in flow.loops.children(shape.id) {
            let hints = LoopHints { no_runtime_unroll: true, ..flow.hints(inner) };
            set_hints(self.editor, flow.loops[inner].header, Some(hints));
        }
    }
}

/// The stores, and all that depends on the outer loop's phis or on what the nest stores.
pub(super) fn varying_values(outline: &Outline<'_>, overwritten: &[ValueId]) -> FxHashSet<ValueId> {
    let all = accesses(outline.db, outline.code, outline.shape.id);
    let stores = all.iter().filter(|access| access.writes).map(|access| access.value);
    let phis = outline.steps.iter().map(|own| own.0);
    outline.dependents(stores.chain(phis).chain(overwritten.iter().copied()).collect())
}
