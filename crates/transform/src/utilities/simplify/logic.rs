//! Two comparisons that an `and`, an `or` or a `select` joins become one.
//!
//! `select %a, %b, false` hides a poison `%b` when `%a` is false. So the one comparison has no
//! flags, and reads only what `%a` reads, or what is never poison.

use chrec_analysis::Junction;
use chrec_ir::{BinaryOp, Editor, Flags, Int, Op, Predicate, ValueId};

use super::orders::rewrite_as_order_test;
use super::{as_binary_with_constant, may_be_counter, rewrite, rewrite_with_constant};

/// `left predicate right`
#[derive(Clone, Copy)]
struct Comparison {
    predicate: Predicate,
    left: ValueId,
    right: ValueId,
}

pub(super) fn simplify(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let junction = Junction::of(editor, value)?;
    // By De Morgan's law an `or` is the inverse of an `and` of inverses.
    let as_conjunct =
        |predicate: Predicate| if junction.is_and { predicate } else { predicate.inverse() };
    let comparison = |test: ValueId| {
        let Op::Compare(predicate) = editor.op(test) else { return None };
        Some(Comparison {
            predicate: as_conjunct(predicate),
            left: editor.operand(test, 0),
            right: editor.operand(test, 1),
        })
    };
    let (first, second) = (comparison(junction.left)?, comparison(junction.right)?);

    if let (Some((subject, one)), Some((again, other))) =
        (Interval::of(editor, first), Interval::of(editor, second))
    {
        if subject != again {
            return None;
        }
        return match one.intersect(other)? {
            Intersection::Empty => Some(editor.bool(!junction.is_and)),
            Intersection::Interval(both) => {
                let wanted = if junction.is_and { both } else { both.complement() };
                wanted.write(editor, value, subject)
            }
        };
    }
    if let Some(other) = predicate_on_same_operands(first, second) {
        let holds =
            |order| (first.predicate.holds_for(order) && other.holds_for(order)) == junction.is_and;
        let signed = first.predicate.is_signed() || other.is_signed();
        return rewrite_as_order_test(editor, value, holds, signed, [first.left, first.right]);
    }
    let check = match bounds_check(editor, second, first) {
        Some(check) => check,
        None => bounds_check(editor, first, second)
            .filter(|check| !junction.short_circuits || editor.is_never_poison(check.right))?,
    };
    rewrite(
        editor,
        value,
        Op::Compare(as_conjunct(check.predicate)),
        &[check.left, check.right],
        Flags::empty(),
    )
}

impl Comparison {
    fn swapped(self) -> Comparison {
        Comparison { predicate: self.predicate.swapped(), left: self.right, right: self.left }
    }
}

/// What `second` says of the operands of `first`, if both speak of one order.
fn predicate_on_same_operands(first: Comparison, second: Comparison) -> Option<Predicate> {
    let second = if second.left == first.left { second } else { second.swapped() };
    let (one, other) = (first.predicate, second.predicate);
    let is_one_order =
        one.is_equality() || other.is_equality() || one.is_signed() == other.is_signed();
    (is_one_order && (first.left, first.right) == (second.left, second.right)).then_some(other)
}

/// `x >= 0 && x < n` is `x <u n`, if `n` is not negative.
fn bounds_check(editor: &Editor, lower: Comparison, upper: Comparison) -> Option<Comparison> {
    let bound = editor.as_int(lower.right)?.signed();
    let upper = if upper.left == lower.left { upper } else { upper.swapped() };
    let is_check = matches!((lower.predicate, bound), (Predicate::Sge, 0) | (Predicate::Sgt, -1))
        && matches!(upper.predicate, Predicate::Slt | Predicate::Sle)
        && upper.left == lower.left
        && editor.is_non_negative(upper.right);
    is_check.then_some(Comparison { predicate: upper.predicate.with_sign(false), ..upper })
}

/// The numbers from `low` up to `high`, wrapping if need be. It has some numbers, but not all.
#[derive(Clone, Copy)]
struct Interval {
    low: Int,
    high: Int,
}

enum Intersection {
    Empty,
    Interval(Interval),
}

impl Interval {
    /// The value that is compared with a constant, and the numbers for which that holds.
    fn of(
        editor: &Editor,
        Comparison { predicate, left, right }: Comparison,
    ) -> Option<(ValueId, Interval)> {
        let constant = editor.as_int(right)?;
        let (width, signed) = (constant.width(), predicate.is_signed());
        let holding = |predicate: Predicate| match predicate {
            Predicate::Eq => Interval { low: constant, high: constant },
            _ if predicate.is_greater() => {
                Interval { low: constant, high: Int::greatest(width, signed) }
            }
            _ => Interval { low: Int::least(width, signed), high: constant },
        };
        let closed = holding(if predicate.is_strict() { predicate.inverse() } else { predicate });
        if closed.high + Int::one(width) == closed.low {
            return None;
        }
        let Interval { low, high } =
            if predicate.is_strict() { closed.complement() } else { closed };
        let (subject, offset) = as_binary_with_constant(editor, left, BinaryOp::Add)
            .filter(|_| !may_be_counter(editor, left))
            .unwrap_or((left, Int::zero(width)));
        Some((subject, Interval { low: low - offset, high: high - offset }))
    }

    fn complement(self) -> Interval {
        let one = Int::one(self.low.width());
        Interval { low: self.high + one, high: self.low - one }
    }

    /// `None` if it comes in two pieces.
    fn intersect(self, other: Interval) -> Option<Intersection> {
        // Counted from its own start, `self` does not wrap.
        let [last, low, high] = [self.high, other.low, other.high].map(|end| end - self.low);
        let (wraps, starts_inside) = (low > high, low <= last);
        let low = match (wraps, starts_inside) {
            (true, true) => return None,
            (false, false) => return Some(Intersection::Empty),
            (true, false) => self.low,
            (false, true) => other.low,
        };
        Some(Intersection::Interval(Interval { low, high: high.min(last) + self.low }))
    }

    /// Makes `value` say whether `subject` is inside. Unless an end is that of the type this adds
    /// an `add`, to spare a comparison and the junction.
    fn write(self, editor: &mut Editor, value: ValueId, mut subject: ValueId) -> Option<ValueId> {
        let (Interval { low, high }, outside) = (self, self.complement());
        let width = low.width();
        let (predicate, constant) = if low == high {
            (Predicate::Eq, low)
        } else if outside.low == outside.high {
            (Predicate::Ne, outside.low)
        } else if let Some(signed) =
            [false, true].into_iter().find(|&signed| low == Int::least(width, signed))
        {
            (Predicate::less(signed, false), high)
        } else if let Some(signed) =
            [false, true].into_iter().find(|&signed| high == Int::greatest(width, signed))
        {
            (Predicate::less(signed, false).swapped(), low)
        } else if may_be_counter(editor, subject) {
            return None;
        } else {
            let offset = editor.int(-low);
            subject = editor.before(value, "offset").add(subject, offset);
            (Predicate::Ule, high - low)
        };
        rewrite_with_constant(
            editor,
            value,
            Op::Compare(predicate),
            (subject, constant),
            Flags::empty(),
        )
    }
}
