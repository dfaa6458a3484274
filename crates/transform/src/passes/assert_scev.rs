//! `assert-scev`: makes a nest check, as it runs, all that scalar evolution claims about it.
//!
//! Each block ends by working out which kind of claim, if any, is false there, and then branches
//! to one block that prints that and aborts.

mod shadow;

use chrec_analysis::LoopId;
use chrec_ir::{
    BinaryOp, BlockId, Effects, Int, Op, Origin, Position, Predicate, Stored, Type, ValueData,
    ValueId,
};
use chrec_scev::{Analysis, Expansion, Expr, Kind, NoWrap, Reason, Request, Step};

use super::emit::{Emitter, outside_call};
use super::shape::Shape;
use crate::progress::Progress;
use shadow::{Builder, Shadow};

/// The message, in words of eight bytes. The kind of claim follows.
const MESSAGE: &[u8; 40] = b"assert-scev: a false claim was made on a";
const VALUE: &[u8; 8] = b" value\0\0";
const RANGE: &[u8; 8] = b" range\0\0";
const WRAP: &[u8; 8] = b" wrap\0\0\0";
const COUNT: &[u8; 8] = b" count\0\0";
const BOUND: &[u8; 8] = b" bound\0\0";

pub(crate) fn assert_claims(progress: &mut Progress<'_>) {
    let (analysis, flow) = (progress.analysis(), progress.flow());
    let Some(outermost) = flow.loops.outermost().next() else { return };
    let mut emitter = Emitter::new(flow);
    let shadow = Shadow::add(analysis, &mut emitter.editor);
    let mut checker = Checker {
        analysis,
        emitter,
        shadow,
        block: flow.body.entry(),
        id: outermost,
        verdict: None,
    };
    let mut verdicts = Vec::new();
    for &block in flow.dominators.reverse_postorder() {
        // The prelude is checked in the first preheader, where its guards hold.
        let is_first = Shape::of(flow, outermost).preheader == block;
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
    flow.loops.ids().for_each(|id| progress.changed(id, "its claims are checked as it runs"));
    checker.add_branches(&verdicts);
    checker.shadow.redirect_uses(&mut checker.emitter.editor);
    progress.commit_tidy(checker.emitter.editor);
}

struct Checker<'db> {
    analysis: Analysis<'db>,
    emitter: Emitter<'db>,
    shadow: Shadow,
    block: BlockId,
    id: LoopId,
    /// The last word of the message if a claim in this block is false, and otherwise zero.
    verdict: Option<ValueId>,
}

impl<'db> Checker<'db> {
    fn builder(&mut self) -> Builder<'_> {
        let position = self.emitter.editor.before_terminator(self.block);
        Builder { editor: &mut self.emitter.editor, position }
    }

    fn word(&mut self, bytes: &[u8; 8]) -> ValueId {
        let word = if self.analysis.body().target().big_endian {
            u64::from_be_bytes(*bytes)
        } else {
            u64::from_le_bytes(*bytes)
        };
        self.emitter.editor.int(Int::new(64, word.into()))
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
        Some(self.emitter.expand_at(plan, self.id, self.block, &Origin::fresh("claim")))
    }

    /// Whether `applies` holds and no unknown of `expr` is poison. One may be although the value or
    /// the count is not: phis that swap have each other's starts, and a loop may end before its step.
    fn where_defined(&mut self, mut applies: ValueId, expr: Expr<'db>) -> Option<ValueId> {
        for (step, _) in self.plan(expr)?.steps.items() {
            if let Step::Existing(unknown) = *step
                && let Some(defined) = self.shadow.defined(unknown)
            {
                applies = self.builder().and(applies, defined);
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
            self.shadow.defined(value).filter(|_| analysis.is_comparable(&flow.body[value].ty))?;
        let (evolution, range) = (analysis.evolution(value), analysis.value_range(value));
        let actual = self.builder().as_integer(value, range.width())?;
        if *analysis.kind(evolution.expr) != Kind::Unknown(value) {
            self.claim_value(defined, actual, evolution.expr);
        }
        if let Some(holds) = self.builder().is_in_range(actual, range) {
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
        let shape = Shape::of(flow, id);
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
                let (applies, holds) =
                    (builder.and(defined, was_defined), builder.compare(Predicate::Eq, now, exact));
                self.claim(WRAP, applies, holds);
            }
        }
        Some(())
    }

    /// What an integer was on the iteration before, or zero on the first.
    fn on_previous_iteration(&mut self, shape: Shape, value: ValueId) -> ValueId {
        let editor = &mut self.emitter.editor;
        let ty = editor[value].ty.clone();
        let zero = editor.simple_constant(Op::Int(0), ty.clone());
        editor.insert(
            Position::Start(shape.header),
            ValueData::phi(ty, [(shape.preheader, zero), (shape.latch, value)]),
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
        let always = self.emitter.editor.int(Int::from_bool(true));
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
            let (shape, counts) = (Shape::of(flow, id), analysis.trip_count(id));
            let Some((condition, _, outside)) = shape.exit_branch(flow, self.block) else { break };
            let Some((defined, exit)) = self.shadow.defined(condition).zip(counts.exit(self.block))
            else {
                break;
            };
            self.id = id;
            let leaves_if = self
                .emitter
                .editor
                .int(Int::from_bool(flow.body.successors(self.block)[0] == outside));
            let leaves = self.builder().compare(Predicate::Eq, condition, leaves_if);
            let due = match exit.exact {
                Ok(count) => self.compare_iteration(defined, Predicate::Eq, count),
                Err(unknown) => (unknown.reason == Reason::NeverTaken)
                    .then(|| (defined, self.emitter.editor.int(Int::from_bool(false)))),
            };
            if let Some((applies, due)) = due {
                let holds = self.builder().compare(Predicate::Eq, leaves, due);
                self.claim(COUNT, applies, holds);
            }
            let left = self.builder().and(defined, leaves);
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
            .filter(|_| self.analysis.is_comparable(&self.analysis.body()[phi].ty))?;
        let last =
            self.analysis.within(self.id).last_value(self.analysis.evolution(phi).expr, self.id)?;
        let (width, mut builder) = (self.analysis.width(last), self.builder());
        let (actual, applies) = (builder.as_integer(phi, width)?, builder.and(left, defined));
        self.claim_value(applies, actual, last)
    }

    /// Splits each block that has a verdict, just before its terminator.
    fn add_branches(&mut self, verdicts: &[(BlockId, ValueId)]) {
        let (none, words) = (
            self.word(&[0; 8]),
            MESSAGE.as_chunks().0.iter().map(|bytes| self.word(bytes)).collect::<Vec<_>>(),
        );
        let editor = &mut self.emitter.editor;
        let failure = editor.add_block(Origin::fresh("false.claim"));
        for &(block, verdict) in verdicts {
            let (terminator, rest) = (
                editor.terminator(block),
                editor.add_block_after(block, editor.derived_block(block, "checked")),
            );
            editor.move_to(terminator, Position::End(rest));
            editor
                .successors(rest)
                .to_vec()
                .into_iter()
                .for_each(|next| editor.rename_predecessor(next, block, rest));
            let mut builder = Builder { editor, position: Position::End(block) };
            let holds = builder.compare(Predicate::Eq, verdict, none);
            builder.add(ValueData::branch(holds, rest, failure));
        }
        let mut builder = Builder { editor, position: Position::End(failure) };
        let kind = builder.add(ValueData::phi(Type::Int(64), verdicts.iter().copied()));
        let size = builder.editor.int(Int::new(64, MESSAGE.len() as u128 + 8));
        let text = builder.add(ValueData {
            align: Some(3),
            ..ValueData::new(Op::Alloca(Stored::BYTE.into()), Type::Pointer(0), &[size])
        });
        for (position, &word) in words.iter().chain([&kind]).enumerate() {
            let offset = builder.editor.int(Int::new(64, position as u128 * 8));
            let address = builder.add(ValueData::new(
                Op::Gep(Stored::BYTE),
                Type::Pointer(0),
                &[text, offset],
            ));
            builder.add(ValueData {
                align: Some(3),
                ..ValueData::new(Op::Store, Type::Void, &[word, address])
            });
        }
        let all_streams = builder.editor.simple_constant(Op::Null, Type::Pointer(0));
        for (name, result, arguments) in [
            ("puts", Type::Int(32), &[text][..]),
            ("fflush", Type::Int(32), &[all_streams]),
            ("abort", Type::Void, &[]),
        ] {
            let call = outside_call(builder.editor, name, Effects::UNKNOWN, result, arguments);
            builder.add(call);
        }
        builder.add(ValueData::new(Op::Unreachable, Type::Void, &[]));
    }
}
