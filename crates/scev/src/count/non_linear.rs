//! Exits on counters that saturate, shift, shrink or grow as a square.

use chrec_ir::{BinaryOp, Int, Intrinsic, Op, Predicate, ValueId};

use super::Reason;
use super::conditions::{Limit, Side, Solver};
use super::order::{Race, Safety};
use crate::{Expr, Function, Kind, Range};

/// A phi that moves by a stride until it would pass `stop`, and then is `stop`.
struct Clamp<'db> {
    stride: Expr<'db>,
    stop: Expr<'db>,
    signed: bool,
    rising: bool,
    /// Whether the step before the clamp is known not to wrap.
    is_exact: bool,
    /// Whether it becomes `stop` only on overflow, and may pass it before that.
    may_pass: bool,
}

impl<'db> Solver<'db> {
    pub(super) fn non_linear(
        &self,
        predicate: Predicate,
        left: Side<'db>,
        right: Side<'db>,
    ) -> Option<Limit<'db>> {
        let analysis = self.analysis;
        analysis.is_invariant(right.expr, self.id).then_some(())?;
        let is_zero = analysis.as_constant(right.expr).is_some_and(Int::is_zero);
        let ordered =
            if predicate == Predicate::Ne && is_zero { Predicate::Ugt } else { predicate };
        (self.shifting(ordered, left.expr, right.expr))
            .or_else(|| self.doubling(predicate, left.expr, right.expr))
            .or_else(|| self.squaring(predicate, left.expr, right.expr))
            .or_else(|| self.clamped(predicate, left, right.expr))
            .or_else(|| self.shrinking(ordered, left, right.expr))
    }

    /// The start and the stride of a shift amount or an exponent, if both are small constants.
    fn small_counter(&self, expr: Expr<'db>) -> Option<(u32, u32)> {
        let (start, step) =
            self.analysis.as_affine(expr, self.id).filter(|_| self.analysis.width(expr) == 64)?;
        let small = |part: Expr<'db>| {
            u8::try_from(self.analysis.as_constant(part)?.unsigned()).ok().map(u32::from)
        };
        small(start).zip(small(step))
    }

    /// `ceil(max(bits - used, 0) / stride)`, for a small number of bits.
    fn shifts_needed(&self, bits: Expr<'db>, used: u32, stride: u32) -> Limit<'db> {
        let analysis = self.analysis;
        let width = analysis.width(bits).max(16);
        let used = analysis.number(width, used.into());
        let left = analysis
            .subtract(analysis.maximum(false, analysis.resize(bits, width, false), used), used);
        self.exactly(analysis.divide(
            analysis.plus(left, i128::from(stride) - 1),
            analysis.number(width, stride.into()),
        ))
    }

    /// `x >> (k * i) > bound`
    fn shifting(
        &self,
        predicate: Predicate,
        mut left: Expr<'db>,
        bound: Expr<'db>,
    ) -> Option<Limit<'db>> {
        let analysis = self.analysis;
        let mut used = 0;
        if let Some(&[inner, divisor]) = analysis.as_applied(left, Function::Divide) {
            (left, used) = (inner, analysis.as_constant(divisor)?.exact_log2()?);
        }
        let &[whole, amount] = analysis.as_applied(left, Function::ShiftRight)? else {
            return None;
        };
        let (first, stride) = self.small_counter(amount)?;
        let same_order = !predicate.is_signed()
            || analysis.range(whole).is_non_negative() && analysis.range(bound).is_non_negative();
        (predicate.is_greater() && same_order && analysis.is_invariant(whole, self.id))
            .then_some(())?;
        let least = if predicate.is_strict() { analysis.plus(bound, 1) } else { bound };
        (predicate.is_strict() || analysis.range(least).is_non_zero()).then_some(())?;
        let bits = analysis.apply(Function::BitLength, analysis.width(whole), &[whole]);
        Some(match analysis.as_constant(least).and_then(Int::exact_log2) {
            Some(kept) => self.shifts_needed(bits, used + first + kept, stride),
            None => self
                .unknown(Reason::NotLinear)
                .at_most(self.shifts_needed(bits, used + first, stride).max),
        })
    }

    /// `x << (k * i)` against zero, or a power of two against a bound.
    fn doubling(
        &self,
        predicate: Predicate,
        left: Expr<'db>,
        bound: Expr<'db>,
    ) -> Option<Limit<'db>> {
        let (analysis, width) = (self.analysis, self.analysis.width(left));
        let (factor, core) = match analysis.kind(left) {
            Kind::Sum(constant, terms) if constant.is_zero() && terms.len() == 1 => {
                (terms[0].factor, terms[0].expr)
            }
            _ => (Int::one(width), left),
        };
        let single = [core];
        let factors = analysis.as_applied(core, Function::Product).unwrap_or(&single);
        let &[ratio, exponent] =
            factors.iter().find_map(|&factor| analysis.as_applied(factor, Function::Power))?
        else {
            return None;
        };
        let (ratio, (first, step)) = (analysis.as_constant(ratio)?, self.small_counter(exponent)?);
        let stride = Some(ratio.trailing_zeros() * step).filter(|&stride| stride > 0)?;
        let used = factor.trailing_zeros() + first * ratio.trailing_zeros();
        if predicate == Predicate::Ne && analysis.as_constant(bound)?.is_zero() {
            return Some(
                self.unknown(Reason::NotLinear)
                    .at_most(Some(width.saturating_sub(used).div_ceil(stride).into())),
            );
        }
        (factors.len() == 1
            && factor.exact_log2().and(ratio.exact_log2()).is_some()
            && !predicate.is_equality()
            && !predicate.is_greater())
        .then_some(())?;
        // The greatest value that passes must leave room for one more shift.
        let range = analysis.range(bound);
        let room = width
            .checked_sub(stride + u32::from(predicate.is_signed()))
            .filter(|&room| used < room + stride)?;
        let fits =
            range.unsigned.1.unsigned().saturating_sub(predicate.is_strict().into()) >> room == 0;
        (fits && (!predicate.is_signed() || range.is_non_negative())).then(|| {
            let greatest = if predicate.is_strict() {
                analysis.subtract(bound, self.indicator(bound))
            } else {
                bound
            };
            self.shifts_needed(
                analysis.apply(Function::BitLength, width, &[greatest]),
                used,
                stride,
            )
        })
    }

    /// `(i + k)^2 < bound`
    fn squaring(
        &self,
        predicate: Predicate,
        left: Expr<'db>,
        bound: Expr<'db>,
    ) -> Option<Limit<'db>> {
        let (analysis, width) = (self.analysis, self.analysis.width(left));
        let Kind::Recurrence(id, operands) = analysis.kind(left) else { return None };
        let numbers: Vec<u128> = operands
            .iter()
            .map(|&operand| Some(analysis.as_constant(operand)?.unsigned()))
            .collect::<Option<_>>()?;
        let [square, odd, 2] = numbers[..] else { return None };
        let root = odd / 2;
        let is_square = *id == self.id
            && odd % 2 == 1
            && root.checked_mul(root) == Some(square)
            && width > 4
            && square >> (width - 2) == 0;
        (is_square
            && !predicate.is_equality()
            && !predicate.is_greater()
            && analysis.range(bound).fits(width - 2, false))
        .then(|| {
            let first = analysis.constant(Int::new(width, root));
            let last = analysis.apply(
                Function::SquareRoot,
                width,
                &[analysis.plus(bound, (!predicate.is_strict()).into())],
            );
            self.exactly(analysis.subtract(analysis.maximum(false, last, first), first))
        })
    }

    /// The header phi that `side` is, or whose next value it is; with its start and next values.
    fn carried(&self, side: Side<'db>) -> Option<(ValueId, ValueId, ValueId)> {
        let analysis = self.analysis;
        let header = analysis.flow.loops[self.id].header;
        analysis.body().phis(header).find_map(|phi| {
            let (start, next) = analysis.start_and_next(phi, self.id)?;
            let in_scope =
                analysis.is_in_scope(start, header) && analysis.is_in_scope(next, header);
            (in_scope
                && [phi, next].contains(&side.value?)
                && analysis.evolution(phi).expr == analysis.unknown(phi))
            .then_some((phi, start, next))
        })
    }

    fn clamped(
        &self,
        mut predicate: Predicate,
        left: Side<'db>,
        bound: Expr<'db>,
    ) -> Option<Limit<'db>> {
        let (analysis, id) = (self.analysis, self.id);
        let (phi, start, next) = self.carried(left)?;
        let start = analysis.evolution(start).expr;
        let Clamp { stride, stop, signed, rising, is_exact, may_pass } = self.clamp(phi, next)?;
        let holds = |predicate, left, right| analysis.proves_on_entry(id, predicate, left, right);
        let towards = |strict| Predicate::short_of(signed, rising, strict);
        let invariant = analysis.is_invariant(stride, id) && analysis.is_invariant(stop, id);
        if invariant
            && predicate == Predicate::Ne
            && stop == bound
            && !may_pass
            && holds(towards(false), start, bound)
        {
            predicate = towards(true);
        }
        let zero = analysis.number(analysis.width(stride), 0);
        (invariant && predicate == towards(true) && holds(predicate.inverse(), stop, bound))
            .then_some(())?;
        holds(if signed { Predicate::Sgt } else { Predicate::Ne }, stride, zero).then_some(())?;
        let safety = if is_exact { Safety::Certain } else { Safety::None };
        let limit = self.among_others().race(Race {
            predicate,
            start,
            stride,
            bound,
            safety,
            has_stepped: false,
        });
        match limit.exact {
            Ok(count) if left.value == Some(next) => {
                let stays_beyond = is_exact
                    && stop == bound
                    && !signed
                    && !rising
                    && analysis.as_constant(stop).is_some_and(Int::is_zero);
                (stays_beyond || holds(predicate, start, bound))
                    .then(|| self.exactly(analysis.subtract(count, self.indicator(count))))
            }
            _ => Some(limit),
        }
    }

    fn clamp(&self, phi: ValueId, next: ValueId) -> Option<Clamp<'db>> {
        let (analysis, body) = (self.analysis, self.analysis.body());
        let (own, data) = (analysis.unknown(phi), body.get(next));
        let width = analysis.width(own);
        let expr = |value: ValueId| analysis.evolution(value).expr;
        let saturating = |stride, rising| Clamp {
            stride,
            stop: analysis.number(width, if rising { -1 } else { 0 }),
            signed: false,
            rising,
            is_exact: true,
            may_pass: false,
        };
        if let (
            Some(intrinsic @ (Intrinsic::UAddSaturate | Intrinsic::USubSaturate)),
            &[from, by],
        ) = (data.op.intrinsic(), data.arguments())
        {
            return (from == phi && analysis.is_in_scope(by, data.block?))
                .then(|| saturating(expr(by), intrinsic == Intrinsic::UAddSaturate));
        }
        if data.op == Op::Select
            && let Some((BinaryOp::Add, signed, [from, by])) =
                analysis.checked_member(data.operands[0], 1)
            && from == phi
            && analysis.is_in_scope(data.operands[1], data.block?)
            && analysis.checked_result(data.operands[2])
                == Some((BinaryOp::Add, signed, [from, by]))
        {
            let stop = expr(data.operands[1]);
            let may_pass = analysis.as_constant(stop) != Some(Int::greatest(width, signed));
            return Some(Clamp {
                stride: expr(by),
                stop,
                signed,
                rising: true,
                is_exact: true,
                may_pass,
            });
        }
        let other = |operands: &[Expr<'db>]| match *operands {
            [one, other] if analysis.is_invariant(one, self.id) => Some((other, one)),
            [one, other] => Some((one, other)),
            _ => None,
        };
        // `x - umin(x, stride)`
        if let Some(operands) = analysis.as_applied(
            analysis.subtract(own, expr(next)),
            Function::Extreme { signed: false, greatest: false },
        ) {
            return other(operands)
                .filter(|&(moving, _)| moving == own)
                .map(|(_, stride)| saturating(stride, false));
        }
        let Kind::Apply(Function::Extreme { signed, greatest }, operands) =
            analysis.kind(expr(next))
        else {
            return None;
        };
        let (moved, stop) = other(operands)?;
        let stride =
            if *greatest { analysis.subtract(own, moved) } else { analysis.subtract(moved, own) };
        Some(Clamp {
            stride,
            stop,
            signed: *signed,
            rising: !greatest,
            is_exact: false,
            may_pass: false,
        })
    }

    /// A phi that is divided by a constant on every iteration is soon zero.
    fn shrinking(
        &self,
        predicate: Predicate,
        left: Side<'db>,
        bound: Expr<'db>,
    ) -> Option<Limit<'db>> {
        let (analysis, body) = (self.analysis, self.analysis.body());
        let (phi, start, next) = self.carried(left)?;
        let (data, start) = (body.get(next), analysis.value_range(start));
        let by = body.as_int(*data.operands.get(1).filter(|_| data.operands[0] == phi)?)?;
        let divisor = match data.op {
            Op::Binary(BinaryOp::UDiv) => by.unsigned(),
            Op::Binary(BinaryOp::SDiv) if !by.is_negative() => by.unsigned(),
            Op::Binary(BinaryOp::AShr)
                if start.is_non_negative() || predicate == Predicate::Sgt =>
            {
                1_u128.checked_shl(by.unsigned().try_into().ok()?)?
            }
            _ => return None,
        };
        let fails =
            |end: Int| Range::single(end).always(predicate.inverse(), &analysis.range(bound));
        let zero = Int::zero(by.width());
        (divisor > 1
            && fails(zero)
            && (data.op != Op::Binary(BinaryOp::AShr) || start.is_non_negative() || fails(!zero)))
        .then(|| {
            let steps = start.unsigned.1.unsigned().checked_ilog(divisor).map_or(0, |log| log + 1);
            self.unknown(Reason::NotLinear)
                .at_most(Some(steps.saturating_sub((left.value == Some(next)).into()).into()))
        })
    }
}
