//! Brings a comparison into a shape that has a solver.

use chrec_ir::{Int, Predicate};

use super::Reason;
use super::conditions::{ExitLimit, ExitSolver, Side};
use crate::{Expr, NoWrap, Range};

impl<'db> ExitSolver<'db> {
    /// The loop goes on while `left` compares so with `right`.
    pub(super) fn compare(
        &self,
        mut predicate: Predicate,
        mut left: Side<'db>,
        mut right: Side<'db>,
    ) -> ExitLimit<'db> {
        let analysis = self.analysis;
        let id = self.id;
        let is_counter = |side: Side<'db>| analysis.as_affine(side.expr, id).is_some();
        if analysis.is_invariant(left.expr, id) || !is_counter(left) && is_counter(right) {
            (predicate, left, right) = (predicate.swapped(), right, left);
        }
        let width = analysis.width(left.expr);
        if analysis.is_invariant(left.expr, id) {
            let holds = |predicate| analysis.proves_on_entry(id, predicate, left.expr, right.expr);
            if holds(predicate) {
                return self.unknown(Reason::NeverTaken);
            }
            // A test that never changes, and yet must end the loop, does so the first time.
            if self.must_exit() || holds(predicate.inverse()) {
                return self.exactly(analysis.number(width, 0));
            }
            return self.unknown(Reason::Invariant);
        }
        let limit = match predicate {
            Predicate::Ne => self.until_equal(left, right),
            Predicate::Eq => self.while_equal(left, right),
            _ => self.while_ordered(predicate, left, right),
        };
        if limit.exact.is_ok() || limit.is_never() {
            return limit;
        }
        let other = self
            .narrowed(predicate, left, right)
            .or_else(|| self.non_linear(predicate, left, right));
        let limit = match other {
            Some(other) if other.exact.is_ok() => other,
            Some(other) => limit.at_most(other.max),
            None => limit,
        };
        if limit.exact.is_ok() {
            return limit;
        }
        let (one, other) = (analysis.range(left.expr), analysis.range(right.expr));
        if one.always(predicate, &other) {
            self.unknown(Reason::NeverTaken)
        } else if one.always(predicate.inverse(), &other)
            || self.fails_at_once(predicate, left, right)
        {
            self.exactly(analysis.number(width, 0))
        } else {
            limit
        }
    }

    fn fails_at_once(&self, predicate: Predicate, left: Side<'db>, right: Side<'db>) -> bool {
        let analysis = self.analysis;
        let first =
            |side: Side<'db>| analysis.at_iteration(side.expr, self.id, analysis.number(64, 0));
        first(left).zip(first(right)).is_some_and(|(left, right)| {
            analysis.range(left).always(predicate.inverse(), &analysis.range(right))
        })
    }

    /// Compares an extended counter in its own width, if the bound fits there.
    fn narrowed(
        &self,
        predicate: Predicate,
        left: Side<'db>,
        right: Side<'db>,
    ) -> Option<ExitLimit<'db>> {
        let analysis = self.analysis;
        let (inner, signed) = analysis.as_extension(left.expr)?;
        let (narrow, wide) = (analysis.width(inner), analysis.width(left.expr));
        if !analysis.is_invariant(right.expr, self.id) {
            return None;
        }
        let bound = analysis.range(right.expr);
        if !bound.fits(narrow, signed) {
            // The loop can only end if the counter can fail the test, and it can pass it unless
            // the bound lies beyond the counter's other end.
            let reachable = Range::full(narrow).resize(wide, signed);
            let (least, greatest) = reachable.bounds(predicate.is_signed());
            let end = Range::single(if predicate.is_greater() { greatest } else { least });
            let weak = if predicate.is_greater() { Predicate::Uge } else { Predicate::Ule }
                .with_sign(predicate.is_signed());
            let same_order = predicate.is_signed() || !signed;
            let fits_if_loop_ends = predicate == Predicate::Ne
                || !predicate.is_equality() && same_order && end.always(weak, &bound);
            if !self.must_exit() || !fits_if_loop_ends {
                return None;
            }
        }
        // Zero extension puts everything in the half where the two orders agree.
        let predicate = if signed { predicate } else { predicate.with_sign(false) };
        let bound = analysis.resize_unsigned(right.expr, narrow);
        Some(self.compare(predicate, inner.into(), bound.into()))
    }

    /// Whether wrapping would make the tested value poison.
    pub(super) fn is_flagged(&self, side: Side<'db>, signed: bool, rising: bool) -> bool {
        let starts_non_negative = || {
            let start = self.analysis.as_affine(side.expr, self.id);
            start.is_some_and(|(start, _)| self.analysis.range(start).is_non_negative())
        };
        if side.no_wrap.contains(NoWrap::by_signed_step(signed)) {
            return true;
        }
        // Rising from a start that is not negative, a counter overflows as signed before it can
        // as unsigned.
        !signed
            && rising
            && (side.no_wrap.contains(NoWrap::UNSIGNED)
                || side.no_wrap.contains(NoWrap::SIGNED) && starts_non_negative())
    }

    /// One if `value` is not zero.
    pub(super) fn indicator(&self, value: Expr<'db>) -> Expr<'db> {
        let one = self.analysis.constant(Int::one(self.analysis.width(value)));
        self.analysis.umin(&[value, one])
    }
}
