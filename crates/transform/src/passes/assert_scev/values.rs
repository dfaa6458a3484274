//! Checks each value's expression, its range and its no-wrap facts.

use chrec_ir::{BlockId, Origin, Position, Predicate, ValueId};
use chrec_scev::{Evolution, Expr, Kind, NoWrap};

use super::{Checker, Claim, Test, as_integer, is_in_range};
use crate::utilities::SimpleLoop;

/// A value that is claimed to be a recurrence.
#[derive(Clone, Copy)]
struct Counter<'db> {
    shape: SimpleLoop,
    evolution: Evolution<'db>,
    start: Expr<'db>,
    step: Expr<'db>,
    /// The value as an integer, and whether it is defined.
    actual: ValueId,
    defined: ValueId,
    /// A width in which one step cannot wrap.
    wide: u32,
}

impl<'db> Checker<'db> {
    pub(super) fn check_values(&mut self, block: BlockId) {
        for value in self.analysis.body().instructions(block) {
            self.check_value(value);
        }
    }

    fn check_value(&mut self, value: ValueId) {
        let (analysis, flow) = (self.analysis, self.analysis.flow);
        let Some(defined) = self.defined_if_checkable(value) else { return };
        let (evolution, range) = (analysis.evolution(value), analysis.value_range(value));
        let Some(actual) = as_integer(&mut self.builder(), value, range.width()) else { return };
        if *analysis.kind(evolution.expr) != Kind::Unknown(value) {
            self.claim_value(defined, actual, evolution.expr);
        }
        if let Some(holds) = is_in_range(&mut self.builder(), actual, range) {
            self.claim(Claim::Range, Test { applies: defined, holds });
        }
        if let Some(id) = flow.loop_of(value)
            && let Some((start, step)) = analysis.as_affine(evolution.expr, id)
            && let Some(wide) = [64, 128].into_iter().find(|&wide| wide > range.width() + 1)
        {
            let shape = SimpleLoop::of(flow, id);
            let counter = Counter { shape, evolution, start, step, actual, defined, wide };
            self.check_stays_in_range(counter);
            self.check_single_steps(counter);
        }
    }

    /// A counter that never wraps, extended, is the same recurrence in a wider type.
    fn check_stays_in_range(&mut self, counter: Counter<'db>) {
        let Counter { shape, start, step, wide, .. } = counter;
        let inside = self.analysis.within(shape.id);
        for signed in [false, true] {
            let Some(step_signed) = inside.stays_in_range(counter.evolution.expr, signed) else {
                continue;
            };
            let operands =
                [inside.resize(start, wide, signed), inside.resize(step, wide, step_signed)];
            let Some(exact) = self.evaluate(inside.recurrence(shape.id, &operands)) else { return };
            let mut builder = self.builder();
            let extended = builder.resize(counter.actual, wide, signed);
            let holds = builder.compare(Predicate::Eq, extended, exact);
            self.claim(Claim::Wrap, Test { applies: counter.defined, holds });
        }
    }

    /// A no-wrap flag speaks only of two iterations in a row on which the value is defined.
    fn check_single_steps(&mut self, counter: Counter<'db>) {
        let Counter { shape, evolution, actual, defined, wide, .. } = counter;
        let runs_on_every_iteration =
            self.analysis.flow.dominators.dominates(self.block, shape.latch);
        if evolution.no_wrap.is_empty() || !runs_on_every_iteration {
            return;
        }
        let Some(step) = self.evaluate(counter.step) else { return };
        let earlier = self.on_previous_iteration(shape, actual);
        let was_defined = self.on_previous_iteration(shape, defined);
        for (signed, step_signed) in [(true, true), (false, true), (false, false)] {
            if !evolution.no_wrap.contains(NoWrap::of(signed, step_signed)) {
                continue;
            }
            let mut builder = self.builder();
            let now = builder.resize(actual, wide, signed);
            let earlier = builder.resize(earlier, wide, signed);
            let step = builder.resize(step, wide, step_signed);
            let exact = builder.add(earlier, step);
            let applies = builder.logical_and(defined, was_defined);
            let holds = builder.compare(Predicate::Eq, now, exact);
            self.claim(Claim::Wrap, Test { applies, holds });
        }
    }

    /// What an integer was on the iteration before, or zero on the first.
    fn on_previous_iteration(&mut self, shape: SimpleLoop, value: ValueId) -> ValueId {
        let editor = &mut self.expander.editor;
        let ty = editor.ty(value).clone();
        let incoming = [(shape.preheader, editor.zero(ty.clone())), (shape.latch, value)];
        editor
            .at(Position::Start(shape.header))
            .with_origin(Origin::fresh("earlier"))
            .phi(ty, incoming)
    }
}
