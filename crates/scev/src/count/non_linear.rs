//! Exits on counters that saturate, shift, shrink or grow as a square.

use chrec_ir::{BinaryOp, Int, Intrinsic, Op, Predicate, ValueId};

use super::Reason;
use super::conditions::{ExitLimit, ExitSolver, Side};
use super::order::{BoundedCounter, Direction, NoWrapProof};
use crate::{Expr, Function, Kind, Range, Term};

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

impl<'db> ExitSolver<'db> {
    pub(super) fn non_linear(
        &self,
        predicate: Predicate,
        left: Side<'db>,
        right: Side<'db>,
    ) -> Option<ExitLimit<'db>> {
        let analysis = self.analysis;
        if !analysis.is_invariant(right.expr, self.id) {
            return None;
        }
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
        if self.analysis.width(expr) != 64 {
            return None;
        }
        let (start, step) = self.analysis.as_affine(expr, self.id)?;
        let small = |part: Expr<'db>| {
            u8::try_from(self.analysis.as_constant(part)?.unsigned()).ok().map(u32::from)
        };
        small(start).zip(small(step))
    }

    /// `ceil(max(bits - used, 0) / stride)`, for a small number of bits.
    fn shifts_needed(&self, bits: Expr<'db>, used: u32, stride: u32) -> ExitLimit<'db> {
        let analysis = self.analysis;
        let width = analysis.width(bits).max(16);
        let used = analysis.number(width, used.into());
        let left =
            analysis.subtract(analysis.umax(&[analysis.resize_unsigned(bits, width), used]), used);
        let rounded_up = analysis.plus(left, i128::from(stride) - 1);
        self.exactly(analysis.divide(rounded_up, analysis.number(width, stride.into())))
    }

    /// `x >> (k * i) > bound`
    fn shifting(
        &self,
        predicate: Predicate,
        mut left: Expr<'db>,
        bound: Expr<'db>,
    ) -> Option<ExitLimit<'db>> {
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
        if !predicate.is_greater() || !same_order || !analysis.is_invariant(whole, self.id) {
            return None;
        }
        let least = if predicate.is_strict() { analysis.plus(bound, 1) } else { bound };
        // `x >= 0` holds however far `x` is shifted.
        if !predicate.is_strict() && !analysis.range(least).is_non_zero() {
            return None;
        }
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
    ) -> Option<ExitLimit<'db>> {
        let analysis = self.analysis;
        let width = analysis.width(left);
        let Term { factor, expr: core } = analysis.as_term(left);
        let single = [core];
        let factors = analysis.as_applied(core, Function::Product).unwrap_or(&single);
        let &[ratio, exponent] =
            factors.iter().find_map(|&factor| analysis.as_applied(factor, Function::Power))?
        else {
            return None;
        };
        let ratio = analysis.as_constant(ratio)?;
        let (first, step) = self.small_counter(exponent)?;
        let stride = ratio.trailing_zeros() * step;
        if stride == 0 {
            return None;
        }
        let used = factor.trailing_zeros() + first * ratio.trailing_zeros();
        if predicate == Predicate::Ne && analysis.as_constant(bound)?.is_zero() {
            // Each iteration adds low zeros, until there are no other bits.
            let most = width.saturating_sub(used).div_ceil(stride);
            return Some(self.unknown(Reason::NotLinear).at_most(Some(most.into())));
        }
        let is_power_of_two =
            factors.len() == 1 && factor.exact_log2().is_some() && ratio.exact_log2().is_some();
        if !is_power_of_two || predicate.is_equality() || predicate.is_greater() {
            return None;
        }
        // The greatest value that passes must leave room for one more shift.
        let range = analysis.range(bound);
        let room = width
            .checked_sub(stride + u32::from(predicate.is_signed()))
            .filter(|&room| used < room + stride)?;
        let fits =
            range.unsigned.1.unsigned().saturating_sub(predicate.is_strict().into()) >> room == 0;
        if !fits || predicate.is_signed() && !range.is_non_negative() {
            return None;
        }
        let greatest = if predicate.is_strict() {
            analysis.subtract(bound, self.indicator(bound))
        } else {
            bound
        };
        let bits = analysis.apply(Function::BitLength, width, &[greatest]);
        Some(self.shifts_needed(bits, used, stride))
    }

    /// `(i + k)^2 < bound`
    fn squaring(
        &self,
        predicate: Predicate,
        left: Expr<'db>,
        bound: Expr<'db>,
    ) -> Option<ExitLimit<'db>> {
        let analysis = self.analysis;
        let width = analysis.width(left);
        let Kind::Recurrence(id, operands) = analysis.kind(left) else { return None };
        let numbers: Vec<u128> = operands
            .iter()
            .map(|&operand| Some(analysis.as_constant(operand)?.unsigned()))
            .collect::<Option<_>>()?;
        // `(i + k)^2` is `{k^2,+,2k+1,+,2}`.
        let [square, odd, 2] = numbers[..] else { return None };
        let root = odd / 2;
        let is_square = *id == self.id
            && odd % 2 == 1
            && root.checked_mul(root) == Some(square)
            && width > 4
            && square >> (width - 2) == 0;
        if !is_square || predicate.is_equality() || predicate.is_greater() {
            return None;
        }
        // With two bits to spare, the first square that fails the test has not wrapped.
        if !analysis.range(bound).fits(width - 2, false) {
            return None;
        }
        let first = analysis.constant(Int::new(width, root));
        let end = if predicate.is_strict() { bound } else { analysis.plus(bound, 1) };
        let last = analysis.apply(Function::SquareRoot, width, &[end]);
        Some(self.exactly(analysis.subtract(analysis.umax(&[last, first]), first)))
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
    ) -> Option<ExitLimit<'db>> {
        let analysis = self.analysis;
        let id = self.id;
        let (phi, start, next) = self.carried(left)?;
        let start = analysis.evolution(start).expr;
        let Clamp { mut stride, stop, signed, rising, is_exact, may_pass } =
            self.clamp(phi, next)?;
        let holds = |predicate, left, right| analysis.proves_on_entry(id, predicate, left, right);
        let Direction { before, not_past } = Direction::new(signed, rising);
        let invariant = analysis.is_invariant(stride, id) && analysis.is_invariant(stop, id);
        // A counter that starts short of its stop and never passes it is unequal while it is short.
        if invariant
            && predicate == Predicate::Ne
            && stop == bound
            && !may_pass
            && holds(not_past, start, bound)
        {
            predicate = before;
        }
        let zero = analysis.number(analysis.width(stride), 0);
        // Until it is clamped it is an ordinary counter, and once it is, it fails the test.
        if !invariant || predicate != before || !holds(predicate.inverse(), stop, bound) {
            return None;
        }
        if !holds(if signed { Predicate::Sgt } else { Predicate::Ne }, stride, zero) {
            // With a stride of zero the loop ends at once or never. If it has to end, that is at
            // once, as it would be with a stride of one.
            if signed || !is_exact || !self.must_exit() {
                return None;
            }
            stride = analysis.umax(&[stride, analysis.plus(zero, 1)]);
        }
        let proof = if is_exact { NoWrapProof::Proved } else { NoWrapProof::None };
        let limit = self.among_others().count_to_bound(BoundedCounter {
            predicate,
            start,
            stride,
            bound,
            proof,
            has_stepped: false,
        });
        match limit.exact {
            // A test of the next value fails one iteration sooner than a test of the phi.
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
        let analysis = self.analysis;
        let body = analysis.body();
        let own = analysis.unknown(phi);
        let data = body.get(next);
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
        // `x - min(x, stride)`
        if let Kind::Apply(Function::Extreme { signed, greatest: false }, operands) =
            analysis.kind(analysis.subtract(own, expr(next)))
        {
            let (_, stride) = other(operands).filter(|&(moving, _)| moving == own)?;
            return Some(Clamp { signed: *signed, ..saturating(stride, false) });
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
    ) -> Option<ExitLimit<'db>> {
        let analysis = self.analysis;
        let body = analysis.body();
        let (phi, start, next) = self.carried(left)?;
        let data = body.get(next);
        let start = analysis.value_range(start);
        let &[dividend, by] = data.operands else { return None };
        if dividend != phi {
            return None;
        }
        let by = body.as_int(by)?;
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
        // Shifting a negative number ends at -1, so the test must fail there too.
        let may_end_below_zero = data.op == Op::Binary(BinaryOp::AShr) && !start.is_non_negative();
        if divisor <= 1 || !fails(zero) || may_end_below_zero && !fails(!zero) {
            return None;
        }
        let mut steps = start.unsigned.1.unsigned().checked_ilog(divisor).map_or(0, |log| log + 1);
        if left.value == Some(next) {
            steps = steps.saturating_sub(1);
        }
        Some(self.unknown(Reason::NotLinear).at_most(Some(steps.into())))
    }
}
