//! Exits that test an order. There is one solver for all eight predicates.
//!
//! It thinks of a counter that moves from its start towards its bound by a positive stride, over
//! the unbounded integers. Each formula is used only under the side conditions that keep every
//! one of its parts from wrapping.

use chrec_ir::{BinaryOp, Int, Predicate, ValueId};

use super::Reason;
use super::conditions::{Limit, Side, Solver};
use crate::{Expr, NoWrap};

/// What keeps a counter from wrapping before it reaches its bound.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Safety {
    /// Nothing that is known yet.
    None,
    /// The test would be undefined behaviour.
    Flags,
    /// It provably does not wrap, or it stops at a value that fails the test.
    Certain,
}

/// A counter and its bound. The loop goes on while `counter predicate bound`.
#[derive(Clone, Copy)]
pub(super) struct Race<'db> {
    pub(super) predicate: Predicate,
    pub(super) start: Expr<'db>,
    /// The distance covered on each iteration, towards the bound and unsigned.
    pub(super) stride: Expr<'db>,
    pub(super) bound: Expr<'db>,
    pub(super) safety: Safety,
    /// The start is itself one step on from another value, and that step did not wrap.
    pub(super) has_stepped: bool,
}

impl<'db> Solver<'db> {
    pub(super) fn while_ordered(
        &self,
        predicate: Predicate,
        left: Side<'db>,
        right: Side<'db>,
    ) -> Limit<'db> {
        let (analysis, id) = (self.analysis, self.id);
        let (signed, rising) = (predicate.is_signed(), !predicate.is_greater());
        let Some((start, step)) = analysis.as_affine(left.expr, id) else {
            let culprit = if analysis.node(left.expr).unknown_depth
                < analysis.node(right.expr).unknown_depth
            {
                right
            } else {
                left
            };
            return self.no_closed_form(
                if analysis.is_invariant(culprit.expr, id) { left.expr } else { culprit.expr },
                Reason::NotLinear,
            );
        };
        let (width, stride) =
            (analysis.width(step), if rising { step } else { analysis.negate(step) });
        let flagged = self.is_flagged(left, signed, rising);
        let safety = if flagged { Safety::Flags } else { Safety::None };
        let mut race = Race {
            predicate,
            start,
            stride,
            bound: right.expr,
            safety,
            has_stepped: flagged && self.follows_phi(left, signed, rising),
        };
        if let Some(limit) = self.meeting(race, left, right) {
            return limit;
        }
        let (zero, one) = (analysis.number(width, 0), analysis.number(width, 1));
        let reads_unsigned = rising && !signed && left.no_wrap.contains(NoWrap::UNSIGNED);
        let any_stride = !signed && !flagged || reads_unsigned;
        let moves = analysis.proves_on_entry(id, Predicate::Sgt, stride, zero)
            || width == 1 && stride == one && any_stride
            || any_stride
                && analysis.as_constant(stride).is_none_or(|_| reads_unsigned)
                && analysis.proves_on_entry(id, Predicate::Ne, stride, zero);
        if !moves {
            // A bound that moves may come to meet the counter.
            if !analysis.is_invariant(right.expr, id) {
                return self.no_closed_form(right.expr, Reason::BothSidesMove);
            }
            // A counter that stands still or runs away must fail the test at once, or else the
            // loop never ends or wraps against its flags.
            let by_own_flags = reads_unsigned || left.no_wrap.contains(NoWrap::of(signed, true));
            if by_own_flags
                && self.is_decisive()
                && (self.must_fire() || analysis.range(stride).is_non_zero())
            {
                (race.stride, race.has_stepped) = (analysis.maximum(false, stride, one), false);
            } else {
                return self
                    .wrapping_round(race)
                    .unwrap_or_else(|| self.unknown(Reason::StepMayBeZero));
            }
        }
        if !analysis.is_invariant(right.expr, id) {
            // The bound moves, but never beyond its range.
            let (low, high) = right
                .value
                .map_or(analysis.range(right.expr), |value| analysis.value_range(value))
                .bounds(signed);
            let farthest = self
                .among_others()
                .race(Race { bound: analysis.constant(if rising { high } else { low }), ..race });
            return self.no_closed_form(right.expr, Reason::BothSidesMove).at_most(farthest.max);
        }
        self.race(race)
    }

    /// Whether the tested value is what a flagged header phi takes from the latch.
    fn follows_phi(&self, side: Side<'db>, signed: bool, rising: bool) -> bool {
        let analysis = self.analysis;
        let is_source = |&phi: &ValueId| {
            analysis.start_and_next(phi, self.id).map(|(_, next)| next) == side.value
        };
        let phi = analysis
            .body()
            .phis(analysis.flow.loops[self.id].header)
            .find(is_source)
            .filter(|_| side.value.is_some());
        phi.is_some_and(|phi| self.is_flagged(self.side(phi), signed, rising))
    }

    /// `to - from` in the direction of the race.
    fn distance(&self, race: Race<'db>, from: Expr<'db>, to: Expr<'db>) -> Expr<'db> {
        if race.predicate.is_greater() {
            self.analysis.subtract(from, to)
        } else {
            self.analysis.subtract(to, from)
        }
    }

    /// The first iteration on which the counter has reached or passed its bound. The stride must
    /// not be zero.
    pub(super) fn race(&self, race: Race<'db>) -> Limit<'db> {
        let (analysis, Race { predicate, start, stride, bound, .. }) = (self.analysis, race);
        let (signed, rising, width) =
            (predicate.is_signed(), !predicate.is_greater(), analysis.width(start));
        let holds =
            |predicate, left, right| analysis.proves_on_entry(self.id, predicate, left, right);
        let forward = |from: Expr<'db>, by: Expr<'db>| {
            if rising { analysis.add(from, by) } else { analysis.subtract(from, by) }
        };
        let oriented = |strict: bool| Predicate::short_of(signed, rising, strict);
        let end = analysis.constant(if rising {
            Int::greatest(width, signed)
        } else {
            Int::least(width, signed)
        });
        let slack = if predicate.is_strict() { analysis.plus(stride, -1) } else { stride };
        // The last value that passes the test has room for one more stride.
        let has_room = || holds(oriented(false), bound, forward(end, analysis.negate(slack)));
        let comes_round = || {
            analysis.as_constant(stride).is_some_and(|stride| stride.exact_log2().is_some())
                && self.must_fire()
        };
        let is_aligned = || {
            let twos = analysis
                .as_constant(stride)
                .and_then(Int::exact_log2)
                .filter(|_| predicate.is_strict());
            twos.is_some_and(|twos| analysis.range(self.distance(race, start, bound)).zeros >= twos)
        };
        let roomy = race.safety == Safety::None && has_room();
        if race.safety == Safety::None && !roomy && !is_aligned() && !comes_round() {
            return self.unknown(Reason::MayWrap);
        }

        let strict = i128::from(predicate.is_strict());
        let previous = forward(start, analysis.negate(stride));
        let is_unit = analysis.as_constant(stride).is_some_and(Int::is_one);
        let count = if is_unit && predicate.is_strict() && holds(oriented(false), start, bound) {
            self.distance(race, start, bound)
        } else if holds(predicate, previous, bound)
            && (race.has_stepped
                || roomy
                || is_unit && predicate.is_strict()
                || holds(oriented(true), previous, start)
                || has_room())
        {
            analysis.divide(analysis.plus(self.distance(race, previous, bound), -strict), stride)
        } else if predicate.is_strict() {
            self.strides_to(race)
        } else if roomy
            || race.safety != Safety::Certain && self.is_decisive()
            || holds(oriented(true), bound, end)
        {
            // With the bound at the very end, the loop could only stop by undefined behaviour.
            self.strides_to(Race {
                predicate: oriented(true),
                bound: forward(bound, analysis.number(width, 1)),
                ..race
            })
        } else if race.safety == Safety::Flags && width + 2 <= Int::MAX_WIDTH {
            // One past the greatest unsigned bound needs a bit of its own, and the sign another.
            let wide = (width * 2).clamp(width + 2, Int::MAX_WIDTH);
            let [start, bound] = [start, bound].map(|part| analysis.resize(part, wide, signed));
            let (stride, bound) =
                (analysis.resize(stride, wide, false), forward(bound, analysis.number(wide, 1)));
            self.strides_to(Race {
                predicate: oriented(true).with_sign(true),
                start,
                stride,
                bound,
                ..race
            })
        } else {
            return self.unknown(Reason::MayWrap);
        };
        self.exactly(count).at_most(self.largest(race))
    }

    /// The distance to a strict bound, or zero if it is behind, divided by the stride and rounded up.
    fn strides_to(&self, race: Race<'db>) -> Expr<'db> {
        let (analysis, Race { predicate, start, stride, bound, .. }) = (self.analysis, race);
        let is_unit = analysis.as_constant(stride).is_some_and(Int::is_one);
        let is_ahead = analysis.proves_on_entry(self.id, predicate, start, bound);
        let target = if is_ahead {
            bound
        } else {
            analysis.extreme(predicate.is_signed(), !predicate.is_greater(), &[start, bound])
        };
        let distance = self.distance(race, start, target);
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
            let any = self.indicator(distance);
            analysis.add(any, analysis.divide(analysis.subtract(distance, any), stride))
        }
    }

    /// The count for the farthest start and bound, and the shortest stride.
    fn largest(&self, race: Race<'db>) -> Option<u128> {
        let (analysis, signed) = (self.analysis, race.predicate.is_signed());
        let (low, high) = if race.predicate.is_greater() {
            (race.bound, race.start)
        } else {
            (race.start, race.bound)
        };
        let (low, high) =
            (analysis.range(low).bounds(signed).0, analysis.range(high).bounds(signed).1);
        if !low.compare(Predicate::less(signed, race.predicate.is_strict()), high) {
            return Some(0);
        }
        let stride = analysis.range(race.stride).unsigned.0.unsigned().max(1);
        let by_bound = (((high - low).unsigned() - u128::from(race.predicate.is_strict()))
            / stride)
            .checked_add(1)?;
        // A counter that does not wrap also stops short of the end of its type.
        let end = if race.predicate.is_greater() {
            high - Int::least(low.width(), signed)
        } else {
            Int::greatest(low.width(), signed) - low
        };
        let by_type =
            (race.safety == Safety::Flags && self.is_decisive()).then(|| end.unsigned() / stride);
        Some(by_type.map_or(by_bound, |by_type| by_type.min(by_bound)))
    }

    /// Both sides are counters with constant steps, and the gap between them closes.
    fn meeting(&self, race: Race<'db>, left: Side<'db>, right: Side<'db>) -> Option<Limit<'db>> {
        let analysis = self.analysis;
        let (bound, step) = analysis.as_affine(right.expr, self.id)?;
        let (signed, rising) = (race.predicate.is_signed(), !race.predicate.is_greater());
        let own = analysis.as_constant(race.stride)?.signed();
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
            stride == 1 && race.predicate.is_strict()
                || is_small(stride) && self.is_flagged(side, signed, rising == (stride > 0))
        };
        (closing.width() > 2 && is_safe(left, own, rising) && is_safe(right, theirs, !rising)).then(
            || {
                let race = Race {
                    stride: analysis.constant(closing),
                    bound,
                    safety: Safety::Certain,
                    has_stepped: false,
                    ..race
                };
                self.race(race)
            },
        )
    }

    /// The counter moves away from its bound, and the loop ends when it wraps to the far side.
    fn wrapping_round(&self, race: Race<'db>) -> Option<Limit<'db>> {
        let (analysis, Race { predicate, start, bound, .. }) = (self.analysis, race);
        let (signed, width) = (predicate.is_signed(), analysis.width(start));
        let stride =
            Some(-analysis.as_constant(race.stride)?).filter(|stride| stride.signed() > 0)?;
        let (near, far) = match predicate.is_greater() {
            true => {
                (Int::greatest(width, signed), Int::least(width, signed) + stride - Int::one(width))
            }
            false => {
                (Int::least(width, signed), Int::greatest(width, signed) - stride + Int::one(width))
            }
        };
        let lands_outside = analysis.is_invariant(bound, self.id)
            && analysis.proves_on_entry(
                self.id,
                predicate.inverse(),
                analysis.constant(far),
                bound,
            );
        lands_outside.then(|| {
            let steps = analysis.plus(
                analysis.divide(
                    self.distance(race, analysis.constant(near), start),
                    analysis.constant(stride),
                ),
                1,
            );
            // From just before the bound, the steps wrap to zero in the one case that fails at once.
            let is_adjacent = predicate.is_strict()
                && stride.is_one()
                && analysis.as_constant(self.distance(race, start, bound)).is_some_and(Int::is_one);
            if is_adjacent || analysis.proves_on_entry(self.id, predicate, start, bound) {
                return self.exactly(steps);
            }
            let strict_bound = if predicate.is_strict() {
                bound
            } else {
                analysis.plus(bound, if predicate.is_greater() { -1 } else { 1 })
            };
            let ahead = self.distance(
                race,
                start,
                analysis.extreme(signed, !predicate.is_greater(), &[start, strict_bound]),
            );
            self.exactly(analysis.multiply(self.indicator(ahead), steps))
        })
    }
}
