//! `assert-scev`: makes a nest check, as it runs, all that scalar evolution claims about it.
//!
//! Each block ends by working out which kind of claim, if any, is false there, and then branches
//! to one block that prints that and aborts.

mod shadow;

use chrec_analysis::LoopId;
use chrec_ir::{
    BinaryOp, BlockId, Builder, Instruction, Int, Op, Origin, Position, Predicate, Type, ValueId,
};
use chrec_scev::{Analysis, Expansion, Expr, Kind, NoWrap, Reason, Request, Step};

use crate::PassContext;
use crate::utilities::{Expander, SimpleLoop};
use shadow::{Shadow, as_integer, checks_at, is_in_range};

super::pass!(AssertScev, "assert-scev", Nest, run);

/// The message, in words of eight bytes. The kind of claim follows.
const MESSAGE: &[u8; 40] = b"assert-scev: a false claim was made on a";
const VALUE: &[u8; 8] = b" value\0\0";
const RANGE: &[u8; 8] = b" range\0\0";
const WRAP: &[u8; 8] = b" wrap\0\0\0";
const COUNT: &[u8; 8] = b" count\0\0";
const BOUND: &[u8; 8] = b" bound\0\0";

fn run(context: &mut PassContext<'_>) {
    let (analysis, flow) = (context.scalar_evolution(), context.flow());
    let Some(outermost) = flow.loops.outermost().next() else { return };
    let mut expander = Expander::new(flow);
    let shadow = Shadow::add(analysis, &mut expander.editor);
    let mut checker = Checker {
        analysis,
        expander,
        shadow,
        block: flow.body.entry(),
        id: outermost,
        verdict: None,
    };
    let mut verdicts = Vec::new();
    for &block in flow.dominators.reverse_postorder() {
        // The prelude is checked in the first preheader, where its guards hold.
        let is_first = SimpleLoop::of(flow, outermost).preheader == block;
        let Some(id) = flow.loops.innermost(block).or(is_first.then_some(outermost)) else {
            continue;
        };
        (checker.block, checker.id) = (block, id);
        flow.body
            .instructions(if is_first { flow.body.entry() } else { block })
            .for_each(|value| _ = checker.check_value(value));
        if !is_first {
            checker.check_counts();
        }
        verdicts.extend(checker.verdict.take().map(|verdict| (block, verdict)));
    }
    flow.loops.ids().for_each(|id| context.changed(id, "its claims are checked as it runs"));
    checker.add_branches(&verdicts);
    checker.shadow.redirect_uses(&mut checker.expander.editor);
    context.commit_tidy(checker.expander.editor);
}

struct Checker<'db> {
    analysis: Analysis<'db>,
    expander: Expander<'db>,
    shadow: Shadow,
    block: BlockId,
    id: LoopId,
    /// The last word of the message if a claim in this block is false, and otherwise zero.
    verdict: Option<ValueId>,
}

impl<'db> Checker<'db> {
    fn builder(&mut self) -> Builder<'_> {
        let position = self.expander.editor.before_terminator(self.block);
        checks_at(&mut self.expander.editor, position)
    }

    fn word(&mut self, bytes: &[u8; 8]) -> ValueId {
        let word = if self.analysis.body().target().big_endian {
            u64::from_be_bytes(*bytes)
        } else {
            u64::from_le_bytes(*bytes)
        };
        self.expander.editor.int(Int::new(64, word.into()))
    }

    /// Requires `holds` wherever `applies`.
    fn claim(&mut self, kind: &[u8; 8], applies: ValueId, holds: ValueId) {
        let (word, earlier) = (self.word(kind), self.verdict.unwrap_or_else(|| self.word(&[0; 8])));
        let mut builder = self.builder();
        let checked = builder.select(holds, earlier, word);
        self.verdict = Some(builder.select(applies, checked, earlier));
    }

    /// Computes `expr` from its unknowns alone, so that no claim is used to check another.
    fn plan(&self, expr: Expr<'db>) -> Option<&'db Expansion> {
        let request = Request { is_literal: true, ..Request::new(expr, self.id) };
        self.analysis.expansion(request).ok().filter(|plan| self.shadow.can_compute(plan))
    }

    fn evaluate(&mut self, expr: Expr<'db>) -> Option<ValueId> {
        let plan = self.plan(expr)?;
        Some(self.expander.expand_at(plan, self.id, self.block, &Origin::fresh("claim")))
    }

    /// Whether `applies` holds and no unknown of `expr` is poison. One may be although the value or
    /// the count is not: phis that swap have each other's starts, and a loop may end before its step.
    fn where_defined(&mut self, mut applies: ValueId, expr: Expr<'db>) -> Option<ValueId> {
        for (step, _) in self.plan(expr)?.steps.items() {
            if let Step::Existing(unknown) = *step
                && let Some(defined) = self.shadow.defined(unknown)
            {
                applies = self.builder().logical_and(applies, defined);
            }
        }
        Some(applies)
    }

    /// Requires `actual` to be `expr`.
    fn claim_value(&mut self, applies: ValueId, actual: ValueId, expr: Expr<'db>) -> Option<()> {
        let (applies, claimed) = (self.where_defined(applies, expr)?, self.evaluate(expr)?);
        let holds = self.builder().compare(Predicate::Eq, actual, claimed);
        self.claim(VALUE, applies, holds);
        Some(())
    }

    fn check_value(&mut self, value: ValueId) -> Option<()> {
        let (analysis, flow) = (self.analysis, self.analysis.flow);
        let defined =
            self.shadow.defined(value).filter(|_| analysis.is_comparable(flow.body.ty(value)))?;
        let (evolution, range) = (analysis.evolution(value), analysis.value_range(value));
        let actual = as_integer(&mut self.builder(), value, range.width())?;
        if *analysis.kind(evolution.expr) != Kind::Unknown(value) {
            self.claim_value(defined, actual, evolution.expr);
        }
        if let Some(holds) = is_in_range(&mut self.builder(), actual, range) {
            self.claim(RANGE, defined, holds);
        }
        let id = flow.loop_of(value)?;
        let (start, step) = analysis.as_affine(evolution.expr, id)?;
        let wide = [64, 128].into_iter().find(|&wide| wide > range.width() + 1)?;
        let inside = analysis.within(id);
        for signed in [false, true] {
            if let Some(step_signed) = inside.stays_in_range(evolution.expr, signed) {
                let exact = inside.recurrence(
                    id,
                    &[inside.resize(start, wide, signed), inside.resize(step, wide, step_signed)],
                );
                let (exact, extended) =
                    (self.evaluate(exact)?, self.builder().resize(actual, wide, signed));
                let holds = self.builder().compare(Predicate::Eq, extended, exact);
                self.claim(WRAP, defined, holds);
            }
        }
        let shape = SimpleLoop::of(flow, id);
        (!evolution.no_wrap.is_empty() && flow.dominators.dominates(self.block, shape.latch))
            .then_some(())?;
        let step = self.evaluate(step)?;
        let (earlier, was_defined) =
            (self.on_previous_iteration(shape, actual), self.on_previous_iteration(shape, defined));
        for (signed, step_signed) in [(true, true), (false, true), (false, false)] {
            if evolution.no_wrap.contains(NoWrap::of(signed, step_signed)) {
                let mut builder = self.builder();
                let [now, earlier, step] =
                    [(actual, signed), (earlier, signed), (step, step_signed)]
                        .map(|(part, signed)| builder.resize(part, wide, signed));
                let exact = builder.binary(BinaryOp::Add, earlier, step);
                let (applies, holds) = (
                    builder.logical_and(defined, was_defined),
                    builder.compare(Predicate::Eq, now, exact),
                );
                self.claim(WRAP, applies, holds);
            }
        }
        Some(())
    }

    /// What an integer was on the iteration before, or zero on the first.
    fn on_previous_iteration(&mut self, shape: SimpleLoop, value: ValueId) -> ValueId {
        let editor = &mut self.expander.editor;
        let ty = editor.ty(value).clone();
        let zero = editor.zero(ty.clone());
        editor.insert(
            Position::Start(shape.header),
            Instruction::phi(ty, [(shape.preheader, zero), (shape.latch, value)]),
            Origin::fresh("earlier"),
        )
    }

    /// Compares the number of back edges so far with a count. Gives where that applies, and the result.
    fn compare_iteration(
        &mut self,
        mut applies: ValueId,
        predicate: Predicate,
        count: Expr<'db>,
    ) -> Option<(ValueId, ValueId)> {
        applies = self.where_defined(applies, count)?;
        let (iteration, claimed) =
            (self.evaluate(self.analysis.iteration_number(self.id))?, self.evaluate(count)?);
        let (width, mut builder) = (self.analysis.width(count).max(64), self.builder());
        let [iteration, claimed] =
            [iteration, claimed].map(|side| builder.resize(side, width, false));
        Some((applies, builder.compare(predicate, iteration, claimed)))
    }

    fn check_counts(&mut self) {
        let (analysis, flow, innermost) = (self.analysis, self.analysis.flow, self.id);
        let always = self.expander.editor.int(Int::from_bool(true));
        if flow.loops[innermost].header == self.block {
            let counts = analysis.trip_count(innermost);
            let constant = counts
                .max
                .and_then(|max| u64::try_from(max).ok())
                .map(|max| analysis.number(64, max.into()));
            for bound in [constant, counts.symbolic_max].into_iter().flatten() {
                self.compare_iteration(always, Predicate::Ule, bound)
                    .into_iter()
                    .for_each(|(applies, holds)| self.claim(BOUND, applies, holds));
            }
        }
        // A branch may leave several loops at once.
        for id in flow.loops.ancestors(Some(innermost)) {
            let (shape, counts) = (SimpleLoop::of(flow, id), analysis.trip_count(id));
            let Some((condition, _, outside)) = shape.exit_branch(flow, self.block) else { break };
            let Some((defined, exit)) = self.shadow.defined(condition).zip(counts.exit(self.block))
            else {
                break;
            };
            self.id = id;
            let leaves_if = self
                .expander
                .editor
                .int(Int::from_bool(flow.body.successors(self.block)[0] == outside));
            let leaves = self.builder().compare(Predicate::Eq, condition, leaves_if);
            let due = match exit.exact {
                Ok(count) => self.compare_iteration(defined, Predicate::Eq, count),
                Err(unknown) => (unknown.reason == Reason::NeverTaken)
                    .then(|| (defined, self.expander.editor.int(Int::from_bool(false)))),
            };
            if let Some((applies, due)) = due {
                let holds = self.builder().compare(Predicate::Eq, leaves, due);
                self.claim(COUNT, applies, holds);
            }
            let left = self.builder().logical_and(defined, leaves);
            let Ok(count) = counts.exact else { continue };
            self.compare_iteration(left, Predicate::Eq, count)
                .into_iter()
                .for_each(|(applies, holds)| self.claim(COUNT, applies, holds));
            flow.body.phis(shape.header).for_each(|phi| _ = self.check_last_value(phi, left));
        }
    }

    fn check_last_value(&mut self, phi: ValueId, left: ValueId) -> Option<()> {
        let defined = self
            .shadow
            .defined(phi)
            .filter(|_| self.analysis.is_comparable(self.analysis.body().ty(phi)))?;
        let last =
            self.analysis.within(self.id).last_value(self.analysis.evolution(phi).expr, self.id)?;
        let (width, mut builder) = (self.analysis.width(last), self.builder());
        let (actual, applies) =
            (as_integer(&mut builder, phi, width)?, builder.logical_and(left, defined));
        self.claim_value(applies, actual, last)
    }

    /// Splits each block that has a verdict, just before its terminator.
    fn add_branches(&mut self, verdicts: &[(BlockId, ValueId)]) {
        let (none, words) = (
            self.word(&[0; 8]),
            MESSAGE.as_chunks().0.iter().map(|bytes| self.word(bytes)).collect::<Vec<_>>(),
        );
        let editor = &mut self.expander.editor;
        let failure = editor.add_block(Origin::fresh("false.claim"));
        for &(block, verdict) in verdicts {
            let rest = editor.split_block(editor.terminator(block), "checked");
            let mut builder = checks_at(editor, Position::End(block));
            let holds = builder.compare(Predicate::Eq, verdict, none);
            builder.branch(holds, rest, failure);
        }

        let mut builder = checks_at(editor, Position::End(failure));
        let kind = builder.phi(Type::Int(64), verdicts.iter().copied());
        let size = builder.int(Int::new(64, MESSAGE.len() as u128 + 8));
        let text = builder
            .insert(Instruction::new(Op::Alloca, Type::POINTER, &[size]).with_align(Some(3)));
        for (position, &word) in words.iter().chain([&kind]).enumerate() {
            let offset = builder.int(Int::new(64, position as u128 * 8));
            let address = builder.offset(text, offset);
            builder.store(word, address, Some(3));
        }
        let all_streams = builder.editor.zero(Type::POINTER);
        builder.call_named("@puts", Type::Int(32), &[text]);
        builder.call_named("@fflush", Type::Int(32), &[all_streams]);
        builder.call_named("@abort", Type::Void, &[]);
        builder.unreachable();
    }
}
