//! The intrinsics that are integer arithmetic.

use chrec_ir::{BinaryOp, Editor, Flags, Int, Intrinsic, Op, Predicate, ValueId};

use super::bits::without_unread_work;
use super::sums::as_negation;
use super::{bounds, rewrite, rewrite_with_constant, width_of, zero_like};

pub(super) fn simplify(
    editor: &mut Editor,
    value: ValueId,
    intrinsic: Intrinsic,
) -> Option<ValueId> {
    use Intrinsic::*;
    width_of(editor, value)?;
    let argument = |position| editor.operand(value, position);
    let first = argument(0);
    if let Some(predicate) = intrinsic.chooses_first_if() {
        return extreme(editor, value, predicate, [first, argument(1)]);
    }
    if let Some((op, signed)) = intrinsic.saturating_operation() {
        let operands = [first, argument(1)];
        if op == BinaryOp::Sub && first == operands[1] {
            return zero_like(editor, value);
        }
        return without_overflow(editor, value, op, signed, operands);
    }
    match intrinsic {
        ByteSwap | BitReverse if editor.op(first) == editor.op(value) => {
            Some(editor.operand(first, 0))
        }
        Abs if editor.op(first) == editor.op(value) || editor.is_non_negative(first) => Some(first),
        Abs => {
            let operands = [as_negation(editor, first)?, argument(1)];
            rewrite(editor, value, Op::Intrinsic(Abs), &operands, Flags::empty())
        }
        FunnelLeft | FunnelRight => funnel_shift(editor, value, intrinsic),
        _ => None,
    }
}

/// A minimum or a maximum, which gives its first operand if the two satisfy `predicate`.
fn extreme(
    editor: &mut Editor,
    value: ValueId,
    predicate: Predicate,
    [left, right]: [ValueId; 2],
) -> Option<ValueId> {
    let op = editor.op(value);
    if left == right {
        return Some(left);
    }
    if editor.get(left).is_constant() && !editor.get(right).is_constant() {
        return rewrite(editor, value, op, &[right, left], Flags::empty());
    }
    if let Some(constant) = editor.as_int(right) {
        let (low, high) = bounds(editor, left, editor.known_bits(left)?, predicate.is_signed());
        let (best, worst) = if predicate.is_greater() { (high, low) } else { (low, high) };
        if !constant.compare(predicate, worst) {
            return Some(left);
        }
        if !best.compare(predicate, constant) {
            return Some(right);
        }
        if editor.op(left) == op
            && let Some(first) = editor.as_int(editor.operand(left, 1))
        {
            let bound = if first.compare(predicate, constant) { first } else { constant };
            return rewrite_with_constant(
                editor,
                value,
                op,
                (editor.operand(left, 0), bound),
                Flags::empty(),
            );
        }
    }
    // `min(min(a, b), a)` is `min(a, b)`, and `min(max(a, b), a)` is `a`.
    for [inner, other] in [[left, right], [right, left]] {
        if let Some(inner_predicate) =
            editor.op(inner).intrinsic().and_then(Intrinsic::chooses_first_if)
            && inner_predicate.is_signed() == predicate.is_signed()
            && (editor.operand(inner, 0) == other || editor.operand(inner, 1) == other)
        {
            return Some(if inner_predicate == predicate { inner } else { other });
        }
    }
    None
}

/// The amount counts modulo the width.
fn funnel_shift(editor: &mut Editor, value: ValueId, intrinsic: Intrinsic) -> Option<ValueId> {
    let [high, low, amount] = [0, 1, 2].map(|position| editor.operand(value, position));
    let width = u128::from(width_of(editor, value)?);
    if editor.as_int(amount).is_some_and(|amount| amount.unsigned() % width == 0) {
        return Some(if intrinsic == Intrinsic::FunnelLeft { high } else { low });
    }
    if !width.is_power_of_two() {
        return None;
    }
    let amount = without_unread_work(editor, amount, width - 1)?;
    rewrite(editor, value, Op::Intrinsic(intrinsic), &[high, low, amount], Flags::empty())
}

/// Simplifies `value`, which extracts a member from what may be checked arithmetic.
pub(super) fn checked_member(
    editor: &mut Editor,
    value: ValueId,
    call: ValueId,
    member: u32,
) -> Option<ValueId> {
    let (op, signed) = editor.op(call).intrinsic()?.checked_operation()?;
    let operands = [0, 1].map(|position| editor.operand(call, position));
    if let [Some(left), Some(right)] = operands.map(|operand| editor.as_int(operand)) {
        return Some(editor.int(match member {
            0 => left.binary(op, Flags::empty(), right).ok()?,
            _ => Int::from_bool(left.overflows(op, right, signed)),
        }));
    }
    if member == 0 {
        return without_overflow(editor, value, op, signed, operands);
    }
    never_overflows(editor, op, signed, operands)?.then(|| editor.bool(false))
}

/// Makes `value` the plain operation, if that cannot overflow.
fn without_overflow(
    editor: &mut Editor,
    value: ValueId,
    op: BinaryOp,
    signed: bool,
    operands: [ValueId; 2],
) -> Option<ValueId> {
    if !never_overflows(editor, op, signed, operands)? {
        return None;
    }
    rewrite(editor, value, Op::Binary(op), &operands, Flags::no_wrap(signed))
}

/// A sum, a difference and a product are each least and greatest at ends of their operands' ranges.
fn never_overflows(
    editor: &Editor,
    op: BinaryOp,
    signed: bool,
    [left, right]: [ValueId; 2],
) -> Option<bool> {
    let (left_low, left_high) = bounds(editor, left, editor.known_bits(left)?, signed);
    let (right_low, right_high) = bounds(editor, right, editor.known_bits(right)?, signed);
    let corners = [
        (left_low, right_low),
        (left_low, right_high),
        (left_high, right_low),
        (left_high, right_high),
    ];
    Some(corners.iter().all(|&(one, other)| !one.overflows(op, other, signed)))
}
