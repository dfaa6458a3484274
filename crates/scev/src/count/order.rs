//! Exits that test an order. There is one solver for all eight predicates.
//!
//! It thinks of a counter that moves from its start towards its bound by a positive stride, over
//! the unbounded integers. Each formula is used only under the side conditions that keep every
//! one of its parts from wrapping.

use chrec_ir::{BinaryOp, Int, Predicate, ValueId};

use super::Reason;
use super::conditions::{ExitLimit, ExitSolver, Side};
use crate::{Expr, NoWrap};

/// What keeps a counter from wrapping before it reaches its bound.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NoWrapProof {
    /// Nothing that is known yet.
    None,
    /// The test would be undefined behaviour.
    Flags,
    /// It provably does not wrap, or it stops at a value that fails the test.
    Proved,
}

/// A counter and its bound. The loop goes on while `counter predicate bound`.
#[derive(Clone, Copy)]
pub(super) struct BoundedCounter<'db> {
    pub(super) predicate: Predicate,
    pub(super) start: Expr<'db>,
    /// The distance covered on each iteration, towards the bound and unsigned.
    pub(super) stride: Expr<'db>,
    pub(super) bound: Expr<'db>,
    pub(super) proof: NoWrapProof,
    /// The start is itself one step on from another value, and that step did not wrap.
    pub(super) has_stepped: bool,
}

/// The comparisons that say where a counter is, given which way it moves.
pub(super) struct Direction {
    /// `<` for a rising counter, and `>` for a falling one.
    pub(super) before: Predicate,
    /// `<=` or `>=`.
    pub(super) not_past: Predicate,
}

impl Direction {
    pub(super) fn new(signed: bool, rising: bool) -> Direction {
        let [before, not_past] =
            [true, false].map(|strict| Predicate::short_of(signed, rising, strict));
        Direction { before, not_past }
    }
}

impl<'db> ExitSolver<'db> {
    pub(super) fn while_ordered(
        &self,
        predicate: Predicate,
        left: Side<'db>,
        right: Side<'db>,
    ) -> ExitLimit<'db> {
        let analysis = self.analysis;
        let id = self.id;
        let (signed, rising) = (predicate.is_signed(), !predicate.is_greater());
        let Some((start, step)) = analysis.as_affine(left.expr, id) else {
            let blames_right = analysis.node(left.expr).unknown_depth
                < analysis.node(right.expr).unknown_depth
                && !analysis.is_invariant(right.expr, id);
            let culprit = if blames_right { right } else { left };
            return self.no_closed_form(culprit.expr, Reason::NotLinear);
        };
        let width = analysis.width(step);
        let stride = if rising { step } else { analysis.negate(step) };
        let flagged = self.is_flagged(left, signed, rising);
        let proof = if flagged { NoWrapProof::Flags } else { NoWrapProof::None };
        let mut counter = BoundedCounter {
            predicate,
            start,
            stride,
            bound: right.expr,
            proof,
            has_stepped: flagged && self.follows_phi(left, signed, rising),
        };
        if let Some(limit) = self.converging(counter, left, right) {
            return limit;
        }
        let (zero, one) = (analysis.number(width, 0), analysis.number(width, 1));
        // An unsigned counter moves forward by any stride but zero, unless its flags read the step
        // as signed. Then a stride with its top bit set is a step backwards.
        let reads_unsigned = rising && !signed && left.no_wrap.contains(NoWrap::UNSIGNED);
        let any_stride = !signed && !flagged || reads_unsigned;
        let moves = analysis.proves_on_entry(id, Predicate::Sgt, stride, zero)
            || width == 1 && stride == one && any_stride
            || any_stride
                && (reads_unsigned || analysis.as_constant(stride).is_none())
                && analysis.proves_on_entry(id, Predicate::Ne, stride, zero);
        if !moves {
            // A bound that moves may come to meet the counter.
            if !analysis.is_invariant(right.expr, id) {
                return self.no_closed_form(right.expr, Reason::BothSidesMove);
            }
            // A counter that stands still or runs away must fail the test at once, or else the
            // loop never ends or wraps against its flags.
            let by_own_flags =
                reads_unsigned || left.no_wrap.contains(NoWrap::by_signed_step(signed));
            if by_own_flags
                && self.controls_only_exit()
                && (self.must_exit() || analysis.range(stride).is_non_zero())
            {
                counter.stride = analysis.umax(&[stride, one]);
                counter.has_stepped = false;
            } else {
                return self
                    .until_wrap(counter)
                    .unwrap_or_else(|| self.unknown(Reason::StepMayBeZero));
            }
        }
        if !analysis.is_invariant(right.expr, id) {
            // The bound moves, but never beyond its range.
            let (low, high) = right
                .value
                .map_or(analysis.range(right.expr), |value| analysis.value_range(value))
                .bounds(signed);
            let farthest = self.among_others().count_to_bound(BoundedCounter {
                bound: analysis.constant(if rising { high } else { low }),
                ..counter
            });
            return self.no_closed_form(right.expr, Reason::BothSidesMove).at_most(farthest.max);
        }
        self.count_to_bound(counter)
    }

    /// Whether the tested value is what a flagged header phi takes from the latch.
    fn follows_phi(&self, side: Side<'db>, signed: bool, rising: bool) -> bool {
        let analysis = self.analysis;
        let Some(tested) = side.value else { return false };
        let takes_tested = |&phi: &ValueId| {
            analysis.start_and_next(phi, self.id).is_some_and(|(_, next)| next == tested)
        };
        let phi = analysis.body().phis(analysis.flow.loops[self.id].header).find(takes_tested);
        phi.is_some_and(|phi| self.is_flagged(self.side(phi), signed, rising))
    }

    /// `to - from` in the direction of the counter.
    fn distance(&self, counter: BoundedCounter<'db>, from: Expr<'db>, to: Expr<'db>) -> Expr<'db> {
        if counter.predicate.is_greater() {
            self.analysis.subtract(from, to)
        } else {
            self.analysis.subtract(to, from)
        }
    }

    /// The first iteration on which the counter has reached or passed its bound. The stride must
    /// not be zero.
    pub(super) fn count_to_bound(&self, counter: BoundedCounter<'db>) -> ExitLimit<'db> {
        let analysis = self.analysis;
        let BoundedCounter { predicate, start, stride, bound, .. } = counter;
        let signed = predicate.is_signed();
        let rising = !predicate.is_greater();
        let width = analysis.width(start);
        let holds =
            |predicate, left, right| analysis.proves_on_entry(self.id, predicate, left, right);
        let forward = |from: Expr<'db>, by: Expr<'db>| {
            if rising { analysis.add(from, by) } else { analysis.subtract(from, by) }
        };
        let Direction { before, not_past } = Direction::new(signed, rising);
        let end = analysis.constant(if rising {
            Int::greatest(width, signed)
        } else {
            Int::least(width, signed)
        });
        let slack = if predicate.is_strict() { analysis.plus(stride, -1) } else { stride };
        // The last value that passes the test has room for one more stride.
        let has_room = || holds(not_past, bound, forward(end, analysis.negate(slack)));
        // With a power of two as its stride, a counter that wraps only meets the same values again.
        // So if the loop must end, it does so before the wrap.
        let would_repeat = || {
            analysis.as_constant(stride).is_some_and(|stride| stride.exact_log2().is_some())
                && self.must_exit()
        };
        // The counter lands on its bound exactly, and so cannot step past the end of its type.
        let is_aligned = || {
            let twos = analysis.as_constant(stride).and_then(Int::exact_log2);
            predicate.is_strict()
                && twos.is_some_and(|twos| {
                    analysis.range(self.distance(counter, start, bound)).zeros >= twos
                })
        };
        let is_safe_by_room = counter.proof == NoWrapProof::None && has_room();
        if counter.proof == NoWrapProof::None
            && !is_safe_by_room
            && !is_aligned()
            && !would_repeat()
        {
            return self.unknown(Reason::MayWrap);
        }

        let strict = i128::from(predicate.is_strict());
        let previous = forward(start, analysis.negate(stride));
        let is_unit = analysis.as_constant(stride).is_some_and(Int::is_one);
        let count = if is_unit && predicate.is_strict() && holds(not_past, start, bound) {
            self.distance(counter, start, bound)
        } else if holds(predicate, previous, bound)
            && (counter.has_stepped
                || is_safe_by_room
                || is_unit && predicate.is_strict()
                || holds(before, previous, start)
                || has_room())
        {
            // A rotated loop's guard has tested the value one stride before the start. Counting
            // from there needs no maximum and no rounding up, provided that stride did not wrap.
            analysis.divide(analysis.plus(self.distance(counter, previous, bound), -strict), stride)
        } else if predicate.is_strict() {
            self.strides_to(counter)
        } else if is_safe_by_room
            || counter.proof != NoWrapProof::Proved && self.controls_only_exit()
            || holds(before, bound, end)
        {
            // With the bound at the very end, the loop could only stop by undefined behaviour.
            self.strides_to(BoundedCounter {
                predicate: before,
                bound: forward(bound, analysis.number(width, 1)),
                ..counter
            })
        } else if counter.proof == NoWrapProof::Flags && width + 2 <= Int::MAX_WIDTH {
            // One past the greatest unsigned bound needs a bit of its own, and the sign another.
            let wide = (width * 2).clamp(width + 2, Int::MAX_WIDTH);
            let [start, bound] = [start, bound].map(|part| analysis.resize(part, wide, signed));
            let stride = analysis.resize_unsigned(stride, wide);
            let bound = forward(bound, analysis.number(wide, 1));
            self.strides_to(BoundedCounter {
                predicate: before.with_sign(true),
                start,
                stride,
                bound,
                ..counter
            })
        } else {
            return self.unknown(Reason::MayWrap);
        };
        self.exactly(count).at_most(self.max_count(counter))
    }

    /// The distance to a strict bound, or zero if it is behind, divided by the stride and rounded
    /// up.
    fn strides_to(&self, counter: BoundedCounter<'db>) -> Expr<'db> {
        let analysis = self.analysis;
        let BoundedCounter { predicate, start, stride, bound, .. } = counter;
        let is_unit = analysis.as_constant(stride).is_some_and(Int::is_one);
        let is_ahead = analysis.proves_on_entry(self.id, predicate, start, bound);
        let target = if is_ahead {
            bound
        } else {
            analysis.extreme(predicate.is_signed(), !predicate.is_greater(), &[start, bound])
        };
        let distance = self.distance(counter, start, target);
        let slack = analysis.plus(stride, -1);
        if is_unit {
            distance
        } else if is_ahead {
            analysis.plus(analysis.divide(analysis.plus(distance, -1), stride), 1)
        } else if !analysis.range(distance).unsigned.1.overflows(
            BinaryOp::Add,
            analysis.range(slack).unsigned.1,
            false,
        ) {
            analysis.divide(analysis.add(distance, slack), stride)
        } else {
            // Adding the slack may wrap. `(d - 1) / s + 1` cannot, but is wrong for a distance of
            // zero.
            let any = self.indicator(distance);
            analysis.add(any, analysis.divide(analysis.subtract(distance, any), stride))
        }
    }

    /// The count for the farthest start and bound, and the shortest stride.
    fn max_count(&self, counter: BoundedCounter<'db>) -> Option<u128> {
        let analysis = self.analysis;
        let signed = counter.predicate.is_signed();
        let (low, high) = if counter.predicate.is_greater() {
            (counter.bound, counter.start)
        } else {
            (counter.start, counter.bound)
        };
        let (low, _) = analysis.range(low).bounds(signed);
        let (_, high) = analysis.range(high).bounds(signed);
        if !low.compare(Predicate::less(signed, counter.predicate.is_strict()), high) {
            return Some(0);
        }
        let stride = analysis.range(counter.stride).unsigned.0.unsigned().max(1);
        let by_bound = (((high - low).unsigned() - u128::from(counter.predicate.is_strict()))
            / stride)
            .checked_add(1)?;
        // A counter that does not wrap also stops short of the end of its type.
        let end = if counter.predicate.is_greater() {
            high - Int::least(low.width(), signed)
        } else {
            Int::greatest(low.width(), signed) - low
        };
        let by_type = (counter.proof == NoWrapProof::Flags && self.controls_only_exit())
            .then(|| end.unsigned() / stride);
        Some(by_type.map_or(by_bound, |by_type| by_type.min(by_bound)))
    }

    /// Both sides are counters with constant steps, and the gap between them closes.
    fn converging(
        &self,
        counter: BoundedCounter<'db>,
        left: Side<'db>,
        right: Side<'db>,
    ) -> Option<ExitLimit<'db>> {
        let analysis = self.analysis;
        let (bound, step) = analysis.as_affine(right.expr, self.id)?;
        let (signed, rising) = (counter.predicate.is_signed(), !counter.predicate.is_greater());
        let own = analysis.as_constant(counter.stride)?.signed();
        let theirs =
            analysis.as_constant(if rising { analysis.negate(step) } else { step })?.signed();
        let closing = Int::from_signed(
            analysis.width(step),
            own.checked_add(theirs).filter(|&closing| closing > 0)?,
        );
        let is_small =
            |stride: i128| stride.unsigned_abs() < Int::least(closing.width(), true).unsigned();
        // A strict test leaves each side room for a step of one towards the other.
        let is_safe = |side: Side<'db>, stride: i128, rising: bool| {
            stride == 1 && counter.predicate.is_strict()
                || is_small(stride) && self.is_flagged(side, signed, rising == (stride > 0))
        };
        if closing.width() <= 2 || !is_safe(left, own, rising) || !is_safe(right, theirs, !rising) {
            return None;
        }
        // Seen from the bound, the bound stands still and the counter takes both steps.
        let stride = analysis.constant(closing);
        Some(self.count_to_bound(BoundedCounter {
            stride,
            bound,
            proof: NoWrapProof::Proved,
            has_stepped: false,
            ..counter
        }))
    }

    /// The counter moves away from its bound, and the loop ends when it wraps to the far side.
    fn until_wrap(&self, counter: BoundedCounter<'db>) -> Option<ExitLimit<'db>> {
        let analysis = self.analysis;
        let BoundedCounter { predicate, start, bound, .. } = counter;
        let (signed, width) = (predicate.is_signed(), analysis.width(start));
        let stride = -analysis.as_constant(counter.stride)?;
        if stride.signed() <= 0 || !analysis.is_invariant(bound, self.id) {
            return None;
        }
        // It leaves its type at the `near` end, and comes back no further in than `far`.
        let (least, greatest) = (Int::least(width, signed), Int::greatest(width, signed));
        let slack = stride - Int::one(width);
        let (near, far) = if predicate.is_greater() {
            (greatest, least + slack)
        } else {
            (least, greatest - slack)
        };
        if !analysis.proves_on_entry(self.id, predicate.inverse(), analysis.constant(far), bound) {
            return None;
        }
        let room = self.distance(counter, analysis.constant(near), start);
        let steps = analysis.plus(analysis.divide(room, analysis.constant(stride)), 1);
        // From just before the bound, the steps wrap to zero in the one case that fails at once.
        let is_adjacent = predicate.is_strict()
            && stride.is_one()
            && analysis.as_constant(self.distance(counter, start, bound)).is_some_and(Int::is_one);
        if is_adjacent || analysis.proves_on_entry(self.id, predicate, start, bound) {
            return Some(self.exactly(steps));
        }
        // Otherwise the count is zero if the start fails the test.
        let strict_bound = if predicate.is_strict() {
            bound
        } else {
            analysis.plus(bound, if predicate.is_greater() { -1 } else { 1 })
        };
        let target = analysis.extreme(signed, !predicate.is_greater(), &[start, strict_bound]);
        let passes = self.indicator(self.distance(counter, start, target));
        Some(self.exactly(analysis.multiply(passes, steps)))
    }
}
