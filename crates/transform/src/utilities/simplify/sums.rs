//! Sums and differences: terms that cancel, and constants that join.

use chrec_ir::BinaryOp::{Add, And, Mul, Or, SDiv, SRem, Sub, UDiv, URem, Xor};
use chrec_ir::{BinaryOp, Editor, Flags, Int, Op, ValueId};

use super::fold::join_constants;
use super::{
    addresses, as_binary_with_constant, other_operand, rewrite, rewrite_with_constant, zero_like,
};

/// The term that is left of `(a - b) + b`, `(a + b) - b` and `a - (a - b)`.
pub(super) fn cancel(
    editor: &Editor,
    op: BinaryOp,
    [left, right]: [ValueId; 2],
) -> Option<ValueId> {
    if op == Sub {
        return other_operand(editor, left, Add, right)
            .or_else(|| other_operand(editor, right, Sub, left));
    }
    let minuend =
        |difference, term| editor.as_binary(difference, Sub).filter(|both| both[1] == term);
    minuend(left, right).or_else(|| minuend(right, left)).map(|both| both[0])
}

pub(super) fn simplify(
    editor: &mut Editor,
    value: ValueId,
    op: BinaryOp,
    [left, right]: [ValueId; 2],
) -> Option<ValueId> {
    let is_computed = |operand| matches!(editor.op(operand), Op::Binary(_));
    match (op, editor.as_int(right)) {
        (Add, _) if !is_computed(left) && !is_computed(right) => None,
        (Add, Some(constant)) => {
            join_constants(editor, value, left, constant).or_else(|| join_linear(editor, value))
        }
        (Add, None) => {
            sum(editor, value, [left, right]).or_else(|| sum(editor, value, [right, left]))
        }
        (_, Some(constant)) => {
            // The least signed value is its own negation.
            let mut flags = editor.get(value).flags & Flags::NSW;
            if constant == Int::least(constant.width(), true) {
                flags = Flags::empty();
            }
            rewrite_with_constant(editor, value, Op::Binary(Add), (left, -constant), flags)
        }
        (_, None) => join_linear(editor, value)
            .or_else(|| difference(editor, value, [left, right]))
            .or_else(|| remainder(editor, value, [left, right]))
            .or_else(|| addresses::distance(editor, value, [left, right])),
    }
}

/// `offset + base` or `offset - base`. The complement of `x` is `-1 - x`.
#[derive(Clone, Copy)]
pub(super) struct Linear {
    pub(super) offset: Int,
    /// `Add` or `Sub`.
    pub(super) op: BinaryOp,
    pub(super) base: ValueId,
    /// `nsw`, if it does not wrap when read as signed.
    flags: Flags,
}

impl Linear {
    pub(super) fn of(editor: &Editor, value: ValueId) -> Option<Linear> {
        let Op::Binary(op @ (Add | Sub | Xor)) = editor.op(value) else { return None };
        let ([left, right], flags) =
            (editor.as_binary(value, op)?, editor.get(value).flags & Flags::NSW);
        match op {
            Add => Some(Linear { offset: editor.as_int(right)?, op, base: left, flags }),
            Sub => Some(Linear { offset: editor.as_int(left)?, op, base: right, flags }),
            _ => {
                let offset = editor.as_int(right).filter(|mask| mask.is_all_ones())?;
                Some(Linear { offset, op: Sub, base: left, flags: Flags::NSW })
            }
        }
    }
}

/// `5 - (x + 2)` is `3 - x`.
pub(super) fn join_linear(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let outer = Linear::of(editor, value)?;
    let inner = Linear::of(editor, outer.base)?;
    let offset = outer.offset.binary(outer.op, Flags::empty(), inner.offset).ok()?;
    let wraps = outer.offset.overflows(outer.op, inner.offset, true);
    let flags = if wraps { Flags::empty() } else { outer.flags & inner.flags };
    let offset = editor.int(offset);
    if outer.op == inner.op {
        rewrite(editor, value, Op::Binary(Add), &[inner.base, offset], flags)
    } else {
        rewrite(editor, value, Op::Binary(Sub), &[offset, inner.base], flags)
    }
}

/// `x`, if `value` is `0 - x`.
pub(super) fn as_negation(editor: &Editor, value: ValueId) -> Option<ValueId> {
    let [zero, negated] = editor.as_binary(value, Sub)?;
    editor.as_int(zero)?.is_zero().then_some(negated)
}

/// Makes `value` be `0 - operand`.
pub(super) fn rewrite_as_negation(
    editor: &mut Editor,
    value: ValueId,
    operand: ValueId,
    flags: Flags,
) -> Option<ValueId> {
    let zero = zero_like(editor, value)?;
    rewrite(editor, value, Op::Binary(Sub), &[zero, operand], flags)
}

/// `nsw` if both have it. One exact operation can then stand for the two.
fn shared_nsw(editor: &Editor, one: ValueId, other: ValueId) -> Flags {
    editor.get(one).flags & editor.get(other).flags & Flags::NSW
}

fn sum(editor: &mut Editor, value: ValueId, [left, right]: [ValueId; 2]) -> Option<ValueId> {
    if let Some(negated) = as_negation(editor, right) {
        return rewrite(
            editor,
            value,
            Op::Binary(Sub),
            &[left, negated],
            shared_nsw(editor, value, right),
        );
    }
    // `(a & b) + (a | b)` is `a + b`.
    let [a, b] = editor.as_binary(left, And)?;
    if other_operand(editor, right, Or, a)? != b {
        return None;
    }
    rewrite(editor, value, Op::Binary(Add), &[a, b], Flags::empty())
}

fn difference(editor: &mut Editor, value: ValueId, [left, right]: [ValueId; 2]) -> Option<ValueId> {
    let none = Flags::empty();
    if let Some(negated) = as_negation(editor, right) {
        return rewrite(
            editor,
            value,
            Op::Binary(Add),
            &[left, negated],
            shared_nsw(editor, value, right),
        );
    }
    if let Some(constant) = editor.as_int(left) {
        if constant.is_all_ones() {
            return rewrite(editor, value, Op::Binary(Xor), &[right, left], none);
        }
        let [a, b] = editor.as_binary(right, Sub).filter(|_| constant.is_zero())?;
        return rewrite(editor, value, Op::Binary(Sub), &[b, a], shared_nsw(editor, value, right));
    }
    // `a - (a + b)` and `(a - b) - a` are `-b`.
    if let Some(rest) =
        other_operand(editor, right, Add, left).or_else(|| other_operand(editor, left, Sub, right))
    {
        return rewrite_as_negation(editor, value, rest, none);
    }
    // `(a + b) - (a + c)` is `b - c`.
    let [one, other] = editor.as_binary(left, Add)?;
    for [shared, rest] in [[one, other], [other, one]] {
        if let Some(subtracted) = other_operand(editor, right, Add, shared) {
            let flags = shared_nsw(editor, value, left) & editor.get(right).flags;
            return rewrite(editor, value, Op::Binary(Sub), &[rest, subtracted], flags);
        }
    }
    None
}

/// `x - x / 10 * 10` is `x % 10`, and `x - (x & 7)` is `x & ~7`.
fn remainder(editor: &mut Editor, value: ValueId, [whole, part]: [ValueId; 2]) -> Option<ValueId> {
    if let Some((base, mask)) = as_binary_with_constant(editor, part, And)
        && base == whole
    {
        return rewrite_with_constant(
            editor,
            value,
            Op::Binary(And),
            (whole, !mask),
            Flags::empty(),
        );
    }
    let (quotient, factor) = as_binary_with_constant(editor, part, Mul)?;
    let (op, _) = [(URem, UDiv), (SRem, SDiv)].into_iter().find(|&(_, division)| {
        as_binary_with_constant(editor, quotient, division) == Some((whole, factor))
    })?;
    rewrite_with_constant(editor, value, Op::Binary(op), (whole, factor), Flags::empty())
}
