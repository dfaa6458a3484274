//! Comparisons of two values that are made from one another, or from a third.

use std::cmp::Ordering;

use chrec_ir::BinaryOp::{Add, And, LShr, Or, Sub, UDiv, URem, Xor};
use chrec_ir::{Editor, Flags, Op, Predicate, ValueId};

use super::addresses::{self, as_address};
use super::{may_be_counter, other_operand, rewrite, width_of, zero_like};

const ORDERS: [Ordering; 3] = [Ordering::Less, Ordering::Equal, Ordering::Greater];

pub(super) fn simplify(
    editor: &mut Editor,
    value: ValueId,
    predicate: Predicate,
    [left, right]: [ValueId; 2],
) -> Option<ValueId> {
    if editor.ty(left).is_pointer() {
        return addresses::compare(editor, value, predicate, [left, right]);
    }
    width_of(editor, left)?;
    let known = known_order(editor, left, right)
        .or_else(|| Some(known_order(editor, right, left)?.swapped()));
    if let Some(truth) = known.and_then(|known| implied(known, predicate)) {
        return Some(editor.bool(truth));
    }
    let operands =
        if let (Some(one), Some(other)) = (as_address(editor, left), as_address(editor, right)) {
            Some([one, other]).filter(|_| editor.ty(one) == editor.ty(other))?
        } else if let (Some(one), Some(other)) = (editor.negated(left), editor.negated(right)) {
            [other, one]
        } else if let Some(term) = added_term(editor, predicate, left, right) {
            [term, zero_like(editor, term)?]
        } else if let Some(term) = added_term(editor, predicate, right, left) {
            [zero_like(editor, term)?, term]
        } else {
            without_shared_term(editor, predicate, [left, right])?
        };
    rewrite(editor, value, Op::Compare(predicate), &operands, Flags::empty())
}

/// How `made` compares with `source`, by what it does with that operand.
fn known_order(editor: &Editor, made: ValueId, source: ValueId) -> Option<Predicate> {
    let data = editor.get(made);
    if let Some(predicate) = data.op.intrinsic().and_then(|intrinsic| intrinsic.chooses_first_if())
    {
        let at_most = Predicate::less(predicate.is_signed(), false);
        let is_operand = editor.operand(made, 0) == source || editor.operand(made, 1) == source;
        return is_operand.then_some(if predicate.is_greater() {
            at_most.swapped()
        } else {
            at_most
        });
    }
    let Op::Binary(op) = data.op else { return None };
    // A divisor of zero is undefined behaviour.
    if op == URem && editor.operand(made, 1) == source {
        return Some(Predicate::Ult);
    }
    other_operand(editor, made, op, source)?;
    match op {
        And | LShr | UDiv | URem => Some(Predicate::Ule),
        Sub if data.flags.contains(Flags::NUW) => Some(Predicate::Ule),
        Add if data.flags.contains(Flags::NUW) => Some(Predicate::Uge),
        Or => Some(Predicate::Uge),
        _ => None,
    }
}

/// Whether a term can be taken out of `sum` on one side of the comparison.
fn keeps_order(editor: &Editor, predicate: Predicate, sum: ValueId) -> bool {
    match editor.op(sum) {
        Op::Binary(Add | Sub | Xor) if predicate.is_equality() => true,
        Op::Binary(Add) => editor.get(sum).flags.contains(Flags::no_wrap(predicate.is_signed())),
        _ => false,
    }
}

/// `y`, if `sum` is `x + y` and compares with `x` as `y` does with zero.
fn added_term(editor: &Editor, predicate: Predicate, sum: ValueId, x: ValueId) -> Option<ValueId> {
    let Op::Binary(op) = editor.op(sum) else { return None };
    other_operand(editor, sum, op, x).filter(|_| keeps_order(editor, predicate, sum))
}

/// `a + c < b + c` is `a < b`.
fn without_shared_term(
    editor: &Editor,
    predicate: Predicate,
    sums: [ValueId; 2],
) -> Option<[ValueId; 2]> {
    let Op::Binary(op) = editor.op(sums[0]) else { return None };
    let ([a, b], [c, d]) = (editor.as_binary(sums[0], op)?, editor.as_binary(sums[1], op)?);
    if sums.iter().any(|&sum| !keeps_order(editor, predicate, sum) || may_be_counter(editor, sum)) {
        return None;
    }
    if b == d {
        return Some([a, c]);
    }
    other_operand(editor, sums[1], op, a)
        .map(|rest| [b, rest])
        .or_else(|| (op != Sub && b == c).then_some([a, d]))
}

/// Makes `value` say whether the order of `operands` is one that `holds`.
pub(super) fn rewrite_as_order_test(
    editor: &mut Editor,
    value: ValueId,
    holds: impl Fn(Ordering) -> bool,
    signed: bool,
    operands: [ValueId; 2],
) -> Option<ValueId> {
    let outcomes = ORDERS.map(holds);
    let fits = |predicate: &&Predicate| {
        (predicate.is_equality() || predicate.is_signed() == signed)
            && ORDERS.map(|order| predicate.holds_for(order)) == outcomes
    };
    match Predicate::ALL.iter().find(fits) {
        Some(&predicate) => {
            rewrite(editor, value, Op::Compare(predicate), &operands, Flags::empty())
        }
        // Only "always" and "never" have no predicate.
        None => Some(editor.bool(outcomes[0])),
    }
}

/// What `known` says of `asked`, for the same two operands.
pub(crate) fn implied(known: Predicate, asked: Predicate) -> Option<bool> {
    if !known.is_equality() && !asked.is_equality() && known.is_signed() != asked.is_signed() {
        return None;
    }
    let orders = ORDERS.into_iter();
    let mut answers =
        orders.filter(|&order| known.holds_for(order)).map(|order| asked.holds_for(order));
    let first = answers.next()?;
    answers.all(|other| other == first).then_some(first)
}
