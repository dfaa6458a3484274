//! The range of an expression, from those of its operands.

use chrec_analysis::LoopId;
use chrec_ir::{Int, Op, ValueId};
use salsa::Database;
use smallvec::SmallVec;

use crate::analysis::{Scope, with_stack};
use crate::fold::multiply_bounds;
use crate::{Analysis, Expr, Function, Kind, NoWrap, Range};

#[salsa::tracked(returns(copy))]
fn range<'db>(db: &'db dyn Database, scope: Scope<'db>, expr: Expr<'db>) -> Range {
    let analysis = Analysis::of(db, scope);
    with_stack(|| analysis.guarded(expr, analysis.compute_range(expr)))
}

impl<'db> Analysis<'db> {
    /// The values that `expr` can take here, if its unknowns are not poison.
    pub fn range(self, expr: Expr<'db>) -> Range {
        match self.kind(expr) {
            Kind::Constant(value) => Range::single(*value),
            // What is only stated costs less to read than to remember.
            &Kind::Unknown(value) if matches!(self.body().op(value), Op::Parameter | Op::Load) => {
                self.guarded(expr, self.stated_range(value))
            }
            _ => range(self.db, self.scope, expr),
        }
    }

    /// The values that `value` can take unless it is poison. Its type must have a width.
    pub fn value_range(self, value: ValueId) -> Range {
        let here = self.within(self.flow.loop_of(value).or(self.scope.within));
        let evolution = self.evolution(value);
        let mut range = here.range(evolution.expr);
        if range.as_single().is_some()
            || matches!(self.kind(evolution.expr), Kind::Unknown(own) if *own == value)
        {
            return range;
        }
        range = range.intersect(self.range_from_instruction(value));
        // A counter that cannot wrap stays on one side of its start.
        if self.body().op(value) == Op::Phi
            && let Some(id) = self.flow.loop_of(value)
            && let Some((start, step)) = self.as_affine(evolution.expr, id)
            && self.body().block_of(value) == Some(self.flow.loops[id].header)
        {
            range = range.intersect(monotonic_range(
                here.range(start),
                here.range(step),
                evolution.no_wrap,
            ));
        }
        range
    }

    fn compute_range(self, expr: Expr<'db>) -> Range {
        let width = self.width(expr);
        match self.kind(expr) {
            Kind::Constant(value) => Range::single(*value),
            Kind::Unknown(value) => self.range_of_unknown(*value),
            Kind::Sum(constant, terms) => {
                let ranges: SmallVec<[_; 3]> =
                    terms.iter().map(|term| (term.factor, self.range(term.expr))).collect();
                Range::sum(*constant, &ranges)
            }
            Kind::Recurrence(id, operands) => self.range_of_recurrence(expr, *id, operands),
            Kind::Apply(function, operands) => {
                let ranges: SmallVec<[_; 3]> =
                    operands.iter().map(|&operand| self.range(operand)).collect();
                function.range(width, &ranges)
            }
        }
    }

    fn range_of_recurrence(self, expr: Expr<'db>, id: LoopId, operands: &[Expr<'db>]) -> Range {
        let (start, width) = (self.range(operands[0]), self.width(expr));
        // A step that changes counts with all its past values, of which inner guards say nothing.
        let whole_loop = if operands.len() > 2 { self.within(id) } else { self };
        let step = whole_loop.range(self.recurrence(id, &operands[1..]));
        let mut range = Range::full(width).with_zeros(start.zeros.min(step.zeros));
        if let Some(most) = self.lower().and_then(|lower| lower.trip_count(id).max) {
            range = range.intersect(after_steps(start, step, most));
        }
        if operands.len() != 2 {
            return range;
        }
        for signed in [false, true] {
            let (low, high) = range.bounds(signed);
            if (high - low).is_negative()
                && let Some(step_signed) = self.stays_in_range_by_tests(expr, signed)
            {
                range =
                    range.intersect(monotonic_range(start, step, NoWrap::of(signed, step_signed)));
            }
        }
        range
    }
}

/// Where up to `most` steps can lead.
pub(super) fn after_steps(start: Range, step: Range, most: u128) -> Range {
    let travel = step
        .numbers(true)
        .zip(most.try_into().ok())
        .and_then(|(step, most)| multiply_bounds(step, (0, most)));
    let along = |signed| {
        let (start, travel) = start.numbers(signed).zip(travel)?;
        start.0.checked_add(travel.0).zip(start.1.checked_add(travel.1))
    };
    Range::of_numbers(start.width(), along(false))
        .intersect(Range::of_numbers(start.width(), along(true)))
}

/// Where steps that do not wrap can lead.
pub(super) fn monotonic_range(start: Range, step: Range, no_wrap: NoWrap) -> Range {
    let width = start.width();
    let mut range = Range::full(width);
    for signed in [false, true] {
        let (low, high) = start.bounds(signed);
        let by_sign = no_wrap.contains(NoWrap::by_signed_step(signed));
        if by_sign && step.is_non_negative() || !signed && no_wrap.contains(NoWrap::UNSIGNED) {
            range = range.limit((low, Int::greatest(width, signed)));
        } else if by_sign && step.signed.1.signed() <= 0 {
            range = range.limit((Int::least(width, signed), high));
        }
    }
    range.with_zeros(0)
}

impl Function {
    /// The range of the result, from those of the operands.
    pub(super) fn range(self, width: u32, operands: &[Range]) -> Range {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let at = |one: Int, other: Int| self.evaluate(width, &[one, other]);
        let zero = Int::zero(width);
        match self {
            Function::Product => operands[1..].iter().fold(first, |all, &next| all.multiply(next)),
            Function::Truncate => first.resize(width, false),
            Function::Extend { signed } => first.resize(width, signed),
            Function::Extreme { signed, .. } => operands[1..].iter().fold(first, |all, &next| {
                let (one, other) = (all.bounds(signed), next.bounds(signed));
                all.union(next).limit((at(one.0, other.0), at(one.1, other.1))).with_zeros(0)
            }),
            Function::Divide | Function::ShiftRight => Range::arc(
                at(first.unsigned.0, last.unsigned.1),
                at(first.unsigned.1, last.unsigned.0),
            ),
            Function::Remainder if last.is_non_zero() => {
                Range::arc(zero, first.unsigned.1.min(last.unsigned.1 - Int::one(width)))
            }
            Function::Remainder => Range::arc(zero, first.unsigned.1),
            Function::Power => match (first.as_single().and_then(Int::exact_log2), last.unsigned) {
                (Some(bits), (low, high))
                    if high.unsigned().saturating_mul(bits.into()) < width.into() =>
                {
                    Range::arc(at(first.unsigned.0, low), at(first.unsigned.0, high))
                }
                _ => Range::full(width),
            },
            Function::BitLength | Function::SquareRoot => Range::arc(
                self.evaluate(width, &[first.unsigned.0]),
                self.evaluate(width, &[first.unsigned.1]),
            ),
        }
    }
}
