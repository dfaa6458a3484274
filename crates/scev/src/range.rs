//! What values an expression can take.
//!
//! This is not built on [`chrec_ir::KnownBits`]. Those round every bound up to a power of two, and
//! they look at instructions alone, where a range also follows guards and trip counts.
//!
//! An *arc* is an interval that may wrap: from its first bound upwards, past the greatest value if
//! need be, to its second. LLVM's `ConstantRange` is one.

mod expressions;
mod guards;
mod unknowns;
mod wrapping;

use chrec_ir::{Int, Predicate};

use crate::fold::multiply_bounds;

/// Inclusive bounds in both orders, and a number of low bits that are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    /// The least and the greatest value, read as unsigned.
    pub unsigned: (Int, Int),
    /// The same, read as signed.
    pub signed: (Int, Int),
    /// How many of the low bits are surely zero.
    pub zeros: u32,
}

impl Range {
    /// Every value of this width.
    pub fn full(width: u32) -> Range {
        let all = |signed| (Int::least(width, signed), Int::greatest(width, signed));
        Range { unsigned: all(false), signed: all(true), zeros: 0 }
    }

    /// Just this value.
    pub fn single(value: Int) -> Range {
        Range { unsigned: (value, value), signed: (value, value), zeros: value.trailing_zeros() }
    }

    /// From `low` upwards to `high`, wrapping if need be.
    pub fn arc(low: Int, high: Int) -> Range {
        let full = Range::full(low.width());
        Range {
            unsigned: if low <= high { (low, high) } else { full.unsigned },
            signed: if low.signed() <= high.signed() { (low, high) } else { full.signed },
            zeros: if low == high { low.trailing_zeros() } else { 0 },
        }
    }

    /// What the numbers from `low` to `high` wrap to.
    pub(crate) fn of_numbers(width: u32, bounds: Option<(i128, i128)>) -> Range {
        match bounds {
            Some((low, high)) if high.abs_diff(low) <= Int::all_ones(width).unsigned() => {
                Range::arc(Int::from_signed(width, low), Int::from_signed(width, high))
            }
            _ => Range::full(width),
        }
    }

    /// How many bits the values have.
    pub fn width(&self) -> u32 {
        self.unsigned.0.width()
    }

    /// The least and the greatest value in one order.
    pub fn bounds(&self, signed: bool) -> (Int, Int) {
        if signed { self.signed } else { self.unsigned }
    }

    /// The bounds as plain numbers, unless they are too large for that.
    pub fn numbers(&self, signed: bool) -> Option<(i128, i128)> {
        if signed {
            return Some((self.signed.0.signed(), self.signed.1.signed()));
        }
        self.unsigned.0.unsigned().try_into().ok().zip(self.unsigned.1.unsigned().try_into().ok())
    }

    /// The value, if there is only one.
    pub fn as_single(&self) -> Option<Int> {
        (self.unsigned.0 == self.unsigned.1).then_some(self.unsigned.0)
    }

    /// Whether the value meets both pairs of bounds and has the low zeros.
    pub fn contains(&self, value: Int) -> bool {
        let inside = |signed| {
            let ((low, high), at_most) = (self.bounds(signed), Predicate::less(signed, false));
            low.compare(at_most, value) && value.compare(at_most, high)
        };
        inside(false) && inside(true) && value.trailing_zeros() >= self.zeros
    }

    /// Whether no value is below zero.
    pub fn is_non_negative(&self) -> bool {
        !self.signed.0.is_negative()
    }

    /// Whether every value is above zero, read as signed.
    pub fn is_positive(&self) -> bool {
        self.signed.0.signed() > 0
    }

    /// Whether every value is below zero.
    pub fn is_negative(&self) -> bool {
        self.signed.1.is_negative()
    }

    /// Whether no value is zero.
    pub fn is_non_zero(&self) -> bool {
        !self.unsigned.0.is_zero()
    }

    /// Whether truncating to `width` and extending again changes nothing.
    pub fn fits(&self, width: u32, signed: bool) -> bool {
        let survives =
            |bound: Int| bound.resize(width, signed).resize(self.width(), signed) == bound;
        survives(self.bounds(signed).0) && survives(self.bounds(signed).1)
    }

    /// Whether every value in this range compares so with every one in `other`.
    pub fn always(&self, predicate: Predicate, other: &Range) -> bool {
        match predicate {
            Predicate::Eq => self.as_single().is_some() && self.as_single() == other.as_single(),
            Predicate::Ne => {
                let apart = |signed| {
                    self.always(Predicate::less(signed, true), other)
                        || other.always(Predicate::less(signed, true), self)
                };
                let misses = |one: &Range, other: &Range| {
                    one.as_single().is_some_and(|value| !other.contains(value))
                };
                apart(false) || apart(true) || misses(self, other) || misses(other, self)
            }
            _ if predicate.is_greater() => other.always(predicate.swapped(), self),
            _ => {
                let (_, greatest) = self.bounds(predicate.is_signed());
                let (least, _) = other.bounds(predicate.is_signed());
                greatest.compare(predicate, least)
            }
        }
    }

    /// The values that compare so with at least one in this range, as an arc.
    pub(crate) fn allowed_by(&self, predicate: Predicate) -> Option<(Int, Int)> {
        let (width, signed) = (self.width(), predicate.is_signed());
        let ((low, high), one) = (self.bounds(signed), Int::one(width));
        let gap = if predicate.is_strict() { one } else { Int::zero(width) };
        match predicate {
            Predicate::Eq => Some(self.narrowest()),
            Predicate::Ne => self.as_single().map(|value| (value + one, value - one)),
            _ if predicate.is_greater() => Some((low + gap, Int::greatest(width, signed))),
            _ => Some((Int::least(width, signed), high - gap)),
        }
    }

    /// The tighter of the two pairs of bounds, as an arc.
    pub(crate) fn narrowest(&self) -> (Int, Int) {
        if self.signed.1 - self.signed.0 < self.unsigned.1 - self.unsigned.0 {
            self.signed
        } else {
            self.unsigned
        }
    }

    /// Keeps what lies on the arc. If nothing does, the value is never computed and any range is
    /// true.
    pub(crate) fn limit(mut self, (low, high): (Int, Int)) -> Range {
        if (high - low).is_all_ones() {
            return self;
        }
        let clip = |(least, most): (Int, Int)| {
            let on_arc = |value: Int| value - low <= high - low;
            let inside = |value: Int| value - least <= most - least;
            let new_least = if on_arc(least) || !inside(low) { least } else { low };
            let new_most = if on_arc(most) || !inside(high) { most } else { high };
            (new_least, new_most)
        };
        (self.unsigned, self.signed) = (clip(self.unsigned), clip(self.signed));
        self
    }

    pub(crate) fn intersect(self, other: Range) -> Range {
        self.limit(other.unsigned).limit(other.signed).with_zeros(other.zeros)
    }

    /// Adds that at least this many low bits are zero, and lets each part tighten the others.
    pub(crate) fn with_zeros(mut self, zeros: u32) -> Range {
        let width = self.width();
        self.zeros = self.zeros.max(zeros);
        if self.zeros == 0 && self.unsigned == self.signed {
            return self;
        }
        if self.zeros >= width {
            return Range::single(Int::zero(width));
        }
        self = self.limit(self.unsigned).limit(self.signed);
        if self.zeros > 0 {
            let mask = (1_u128 << self.zeros) - 1;
            let down = |value: Int| Int::new(width, value.unsigned() & !mask);
            let round = |(low, high): (Int, Int)| {
                let up = down(low + Int::new(width, mask));
                if up - low <= high - low { (up, down(high)) } else { (low, high) }
            };
            (self.unsigned, self.signed) = (round(self.unsigned), round(self.signed));
        }
        self
    }

    pub(crate) fn union(self, other: Range) -> Range {
        Range {
            unsigned: (
                self.unsigned.0.min(other.unsigned.0),
                self.unsigned.1.max(other.unsigned.1),
            ),
            signed: (
                std::cmp::min_by_key(self.signed.0, other.signed.0, |bound| bound.signed()),
                std::cmp::max_by_key(self.signed.1, other.signed.1, |bound| bound.signed()),
            ),
            zeros: self.zeros.min(other.zeros),
        }
    }

    /// The range of `constant` plus multiples of values in these ranges.
    pub(crate) fn sum(constant: Int, terms: &[(Int, Range)]) -> Range {
        let width = constant.width();
        let along = |signed: bool| {
            let mut low = constant;
            let mut span = 0_u128;
            for (factor, range) in terms {
                let is_full = range.bounds(signed) == Range::full(width).bounds(signed);
                let (least, most) = if is_full { range.narrowest() } else { range.bounds(signed) };
                let stretch =
                    (most - least).unsigned().checked_mul(factor.signed().unsigned_abs())?;
                low = low + *factor * if factor.is_negative() { most } else { least };
                span = span.checked_add(stretch)?;
            }
            (span <= Int::all_ones(width).unsigned()).then(|| (low, low + Int::new(width, span)))
        };
        let zeros = terms
            .iter()
            .map(|(factor, range)| factor.trailing_zeros() + range.zeros)
            .fold(constant.trailing_zeros(), u32::min);
        [false, true]
            .into_iter()
            .filter_map(along)
            .fold(Range::full(width), Range::limit)
            .with_zeros(zeros)
    }

    pub(crate) fn multiply(self, other: Range) -> Range {
        let along = |signed| {
            let factors = self.numbers(signed).zip(other.numbers(signed));
            Range::of_numbers(
                self.width(),
                factors.and_then(|(one, other)| multiply_bounds(one, other)),
            )
        };
        along(false).intersect(along(true)).with_zeros(self.zeros + other.zeros)
    }

    pub(crate) fn resize(self, width: u32, signed: bool) -> Range {
        let resized =
            |(low, high): (Int, Int)| (low.resize(width, signed), high.resize(width, signed));
        if width >= self.width() {
            return Range::full(width).limit(resized(self.bounds(signed))).with_zeros(self.zeros);
        }
        let short =
            |&(low, high): &(Int, Int)| (high - low).unsigned() <= Int::all_ones(width).unsigned();
        [self.unsigned, self.signed]
            .into_iter()
            .filter(short)
            .map(resized)
            .fold(Range::full(width), Range::limit)
            .with_zeros(self.zeros)
    }
}
