//! `and`, `or` and `xor`, and work on bits that nothing reads.

use chrec_ir::BinaryOp::{AShr, Add, And, LShr, Or, Shl, Sub, Xor};
use chrec_ir::{BinaryOp, Editor, Flags, Int, Op, ValueId};

use super::sums::join_linear;
use super::{
    as_binary_with_constant, logic, other_operand, possible_bits, rewrite, rewrite_with_constant,
    width_of,
};

pub(super) fn simplify(
    editor: &mut Editor,
    value: ValueId,
    op: BinaryOp,
    [left, right]: [ValueId; 2],
) -> Option<ValueId> {
    if let Some(constant) = editor.as_int(right) {
        return with_constant(editor, value, op, left, constant);
    }
    with_own_operand(editor, value, op, [left, right])
        .or_else(|| with_own_operand(editor, value, op, [right, left]))
        .or_else(|| with_shared_operands(editor, value, op, [left, right]))
        .or_else(|| logic::simplify(editor, value))
}

fn with_constant(
    editor: &mut Editor,
    value: ValueId,
    op: BinaryOp,
    left: ValueId,
    constant: Int,
) -> Option<ValueId> {
    if let Some((base, first)) = as_binary_with_constant(editor, left, op) {
        let joined = first.binary(op, Flags::empty(), constant).ok()?;
        return rewrite_with_constant(
            editor,
            value,
            Op::Binary(op),
            (base, joined),
            Flags::empty(),
        );
    }
    if op == Xor {
        let Op::Compare(predicate) = editor.op(left) else { return join_linear(editor, value) };
        let (operands, flags) = ([0, 1].map(|at| editor.operand(left, at)), editor.get(left).flags);
        return rewrite(editor, value, Op::Compare(predicate.inverse()), &operands, flags);
    }
    let bits = editor.known_bits(left)?;
    let [possible, certain] =
        [bits.possible, bits.certain].map(|own| own.binary(op, Flags::empty(), constant).ok());
    if possible == certain {
        return Some(editor.int(certain?));
    }
    let changes_nothing = possible == Some(bits.possible) && certain == Some(bits.certain);
    changes_nothing.then_some(left)
}

/// `inner op x`, where `x` is an operand of `inner` too.
fn with_own_operand(
    editor: &mut Editor,
    value: ValueId,
    op: BinaryOp,
    [inner, x]: [ValueId; 2],
) -> Option<ValueId> {
    let Op::Binary(inner_op @ (And | Or | Xor)) = editor.op(inner) else { return None };
    let y = other_operand(editor, inner, inner_op, x)?;
    match (op, inner_op) {
        (Xor, Xor) => Some(y),
        (And, And) | (Or, Or) => Some(inner),
        (And, Or) | (Or, And) => Some(x),
        (_, Xor) if editor.as_int(y)?.is_all_ones() => {
            let width = width_of(editor, value)?;
            Some(editor.int(if op == And { Int::zero(width) } else { Int::all_ones(width) }))
        }
        _ => None,
    }
}

/// Both operands are bit operations, with an operand in common.
fn with_shared_operands(
    editor: &mut Editor,
    value: ValueId,
    op: BinaryOp,
    [left, right]: [ValueId; 2],
) -> Option<ValueId> {
    let (Op::Binary(left_op @ (And | Or | Xor)), Op::Binary(right_op @ (And | Or | Xor))) =
        (editor.op(left), editor.op(right))
    else {
        return None;
    };
    let [one, other] = editor.as_binary(left, left_op)?;
    let (shared, left_rest, right_rest) = match other_operand(editor, right, right_op, one) {
        Some(rest) => (one, other, rest),
        None => (other, one, other_operand(editor, right, right_op, other)?),
    };
    let (op, operands) = match (op, left_op, right_op) {
        (Xor, Xor, Xor) => (Xor, [left_rest, right_rest]),
        // `(x & 3) | (x & 12)` is `x & 15`.
        (_, And, And) => {
            let mask = editor
                .as_int(left_rest)?
                .binary(op, Flags::empty(), editor.as_int(right_rest)?)
                .ok()?;
            (And, [shared, editor.int(mask)])
        }
        _ if left_rest != right_rest => return None,
        (Xor, And, Or) | (Xor, Or, And) => (Xor, [one, other]),
        (Or | Xor, And, Xor) | (Or | Xor, Xor, And) => (Or, [one, other]),
        _ => return None,
    };
    rewrite(editor, value, Op::Binary(op), &operands, Flags::empty())
}

/// `(x | 256) & 255` is `x & 255`. Flags go, since they speak of the unread bits too.
pub(super) fn drop_unread_work(
    editor: &mut Editor,
    value: ValueId,
    op: BinaryOp,
    [left, right]: [ValueId; 2],
) -> Option<ValueId> {
    let constant = editor.as_int(right)?;
    let all = Int::all_ones(constant.width());
    let read = match op {
        And => constant,
        Or => !constant,
        Shl => all.binary(LShr, Flags::empty(), constant).ok()?,
        LShr | AShr => all.binary(Shl, Flags::empty(), constant).ok()?,
        _ => return None,
    };
    let kept = without_unread_work(editor, left, read.unsigned())?;
    rewrite(editor, value, Op::Binary(op), &[kept, right], Flags::empty())
}

/// An operand of `value` that equals it in the bits of `read`.
pub(super) fn without_unread_work(editor: &Editor, value: ValueId, read: u128) -> Option<ValueId> {
    let Op::Binary(op @ (And | Or | Xor | Add | Sub)) = editor.op(value) else { return None };
    let [left, right] = editor.as_binary(value, op)?;
    let is_neutral = |operand: ValueId| match op {
        And => editor.as_int(operand).is_some_and(|mask| read & !mask.unsigned() == 0),
        Or | Xor => possible_bits(editor, operand).is_some_and(|bits| bits.unsigned() & read == 0),
        // A carry moves upwards, so every bit of the addend must lie above all that are read.
        _ => editor
            .as_int(operand)
            .is_some_and(|addend| addend.trailing_zeros() >= u128::BITS - read.leading_zeros()),
    };
    if is_neutral(right) {
        Some(left)
    } else if op != Sub && is_neutral(left) {
        Some(right)
    } else {
        None
    }
}
