//! Exits that test for equality: linear equations modulo a power of two.

use chrec_ir::{BinaryOp, Int, Predicate};

use super::Reason;
use super::conditions::{ExitLimit, ExitSolver, Side};
use crate::fold::{Terms, inverse};
use crate::{Expr, Function, Kind, NoWrap, Term};

impl<'db> ExitSolver<'db> {
    /// The start and the step of `left - right`, without any extension that both sides share.
    fn gap(
        &self,
        left: Side<'db>,
        right: Side<'db>,
    ) -> Result<(Expr<'db>, Expr<'db>), ExitLimit<'db>> {
        let analysis = self.analysis;
        let gap = match (analysis.as_extension(left.expr), analysis.as_extension(right.expr)) {
            (Some((one, signed)), Some((other, same)))
                if signed == same && analysis.width(one) == analysis.width(other) =>
            {
                analysis.subtract(one, other)
            }
            _ => analysis.subtract(left.expr, right.expr),
        };
        match analysis.as_affine(gap, self.id) {
            Some(parts) => Ok(parts),
            None if analysis.is_invariant(gap, self.id) => {
                Ok((gap, analysis.number(analysis.width(gap), 0)))
            }
            None => Err(self.no_closed_form(gap, Reason::NotLinear)),
        }
    }

    pub(super) fn while_equal(&self, left: Side<'db>, right: Side<'db>) -> ExitLimit<'db> {
        let analysis = self.analysis;
        match self.gap(left, right) {
            Ok((start, _)) if analysis.range(start).is_non_zero() => {
                self.exactly(analysis.number(analysis.width(start), 0))
            }
            Ok((start, step)) if analysis.range(step).is_non_zero() => {
                self.exactly(analysis.plus(analysis.negate(self.indicator(start)), 1))
            }
            Ok(_) => self.unknown(Reason::StepMayBeZero),
            Err(limit) => limit,
        }
    }

    pub(super) fn until_equal(&self, left: Side<'db>, right: Side<'db>) -> ExitLimit<'db> {
        let analysis = self.analysis;
        let (start, step) = match self.gap(left, right) {
            Ok(parts) => parts,
            Err(limit) => return limit,
        };
        // If the counter cannot come round again, it meets its bound on the first pass or the
        // program is undefined.
        let one_pass = || {
            !left.no_wrap.is_empty()
                && analysis.is_invariant(right.expr, self.id)
                && self.controls_only_exit()
        };
        let limit = match analysis.as_constant(step) {
            _ if analysis.as_constant(start).is_some_and(Int::is_zero) => self.exactly(start),
            Some(step) if step.is_zero() && analysis.range(start).is_non_zero() => {
                self.unknown(Reason::NeverTaken)
            }
            Some(step) if step.is_zero() && self.must_exit() => {
                self.exactly(analysis.constant(step))
            }
            Some(step) if step.is_zero() => self.unknown(Reason::Invariant),
            Some(step) => {
                // To `nuw` alone, a negative step is a huge one upwards.
                let one_pass =
                    one_pass() && (!step.is_negative() || left.no_wrap != NoWrap::UNSIGNED);
                self.constant_step(start, step, one_pass)
            }
            None => self.variable_step(start, step, left, one_pass()),
        };
        if limit.exact.is_ok() { limit.at_most(self.largest_gap(left, right)) } else { limit }
    }

    /// Solves `start + count * step = 0`.
    ///
    /// A step is an odd number times a power of two. There is a solution only if that power also
    /// divides the distance; the odd part has an inverse, and the power is then divided out.
    fn constant_step(&self, start: Expr<'db>, step: Int, one_pass: bool) -> ExitLimit<'db> {
        let analysis = self.analysis;
        let (distance, stride) =
            if step.is_negative() { (start, -step) } else { (analysis.negate(start), step) };
        let (width, twos) = (step.width(), step.trailing_zeros());
        if stride.is_one() {
            return self.exactly(distance);
        }
        if one_pass && analysis.as_constant(distance).is_none() {
            return self.exactly(analysis.divide(distance, analysis.constant(stride)));
        }
        if analysis.range(distance).zeros < twos {
            if analysis.as_constant(distance).is_some() {
                return self.unknown(Reason::NeverTaken);
            }
            if !self.must_exit() {
                return self.unknown(Reason::MayStepOver);
            }
        }
        let scaled = analysis.scale(distance, inverse(Int::new(width, stride.unsigned() >> twos)));
        self.exactly(analysis.divide(scaled, analysis.constant(Int::new(width, 1 << twos))))
    }

    fn variable_step(
        &self,
        start: Expr<'db>,
        step: Expr<'db>,
        counter: Side<'db>,
        one_pass: bool,
    ) -> ExitLimit<'db> {
        let analysis = self.analysis;
        let zero = analysis.number(analysis.width(step), 0);
        for (distance, stride) in [(analysis.negate(start), step), (start, analysis.negate(step))] {
            let rising = stride == step;
            let moves = || analysis.proves_on_entry(self.id, Predicate::Ne, stride, zero);
            // The bound is a whole number of strides away, and they do not add up to a wrap.
            if let Some(count) = self.cofactor(distance, stride)
                && !analysis.range(count).unsigned.1.overflows(
                    BinaryOp::Mul,
                    analysis.range(stride).unsigned.1,
                    false,
                )
                && moves()
            {
                return self.exactly(count);
            }
            let has_direction = analysis.range(stride).is_non_negative()
                && (rising || counter.no_wrap != NoWrap::UNSIGNED)
                || rising && counter.no_wrap.contains(NoWrap::UNSIGNED);
            if one_pass && has_direction && (moves() || self.must_exit()) {
                return self.exactly(analysis.divide(distance, stride));
            }
        }
        self.unknown(Reason::MayStepOver)
    }

    /// The expression that `factor` multiplies to give `product`, if its terms show one.
    fn cofactor(&self, product: Expr<'db>, factor: Expr<'db>) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let width = analysis.width(product);
        let Term { factor: scale, expr: core } = analysis.as_term(factor);
        let divided = |expr: Expr<'db>| {
            let mut factors =
                analysis.as_applied(expr, Function::Product).unwrap_or(&[expr]).to_vec();
            factors.remove(factors.iter().position(|&other| other == core)?);
            Some(
                factors
                    .into_iter()
                    .fold(analysis.number(width, 1), |all, next| analysis.multiply(all, next)),
            )
        };
        let quotient = match analysis.kind(product) {
            Kind::Sum(constant, terms) if constant.is_zero() => {
                let terms: Terms<'db> = terms
                    .iter()
                    .map(|term| Some(Term { expr: divided(term.expr)?, ..*term }))
                    .collect::<Option<_>>()?;
                analysis.sum(*constant, &terms)
            }
            _ => divided(product)?,
        };
        analysis.exact_quotient(quotient, scale)
    }

    /// A bound from the ranges of the two sides, if the counter starts on the near side.
    fn largest_gap(&self, left: Side<'db>, right: Side<'db>) -> Option<u128> {
        let analysis = self.analysis;
        if !analysis.is_invariant(right.expr, self.id) {
            return None;
        }
        let (start, step) = analysis.as_affine(left.expr, self.id)?;
        let step = analysis.as_constant(step).filter(|step| step.is_one() || step.is_all_ones())?;
        let (low, high) = if step.is_one() { (start, right.expr) } else { (right.expr, start) };
        let span = |signed: bool| {
            (analysis.range(high).bounds(signed).1 - analysis.range(low).bounds(signed).0)
                .unsigned()
        };
        let known = analysis.range(analysis.subtract(high, low)).unsigned.1.unsigned();
        let better = |&signed: &bool| {
            span(signed) < known / 2
                && analysis.proves_on_entry(self.id, Predicate::less(signed, false), low, high)
        };
        [true, false].into_iter().find(better).map(span)
    }
}
