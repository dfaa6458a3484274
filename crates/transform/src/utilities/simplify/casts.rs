//! Casts of casts, and the work that a `trunc` throws away.

use chrec_ir::{BinaryOp, CastOp, Editor, Flags, Int, Op, Predicate, Type, ValueId};

use super::addresses::is_address_wide;
use super::bits::without_unread_work;
use super::selects::apply_to_arms;
use super::{permutations, possible_bits, rewrite, rewrite_with_constant, width_of, zero_like};

pub(super) fn simplify(editor: &mut Editor, value: ValueId, op: CastOp) -> Option<ValueId> {
    let (operand, ty) = (editor.get(value).operands[0], editor.ty(value).clone());
    let source = || Some(editor.operand(operand, 0)).filter(|&source| *editor.ty(source) == ty);
    match (op, editor.op(operand)) {
        (CastOp::Bitcast, _) if *editor.ty(operand) == ty => Some(operand),
        (CastOp::Bitcast, Op::Cast(CastOp::Bitcast)) if ty.is_scalar() => {
            source().filter(|_| editor.ty(operand).is_scalar())
        }
        (CastOp::Trunc | CastOp::Bitcast, Op::Undef) => Some(editor.undef(ty)),
        (CastOp::ZExt | CastOp::SExt, Op::Undef) => zero_like(editor, value),
        (CastOp::PointerToInt, Op::Cast(CastOp::IntToPointer)) => {
            source().filter(|_| is_address_wide(editor, operand, &ty))
        }
        (CastOp::PointerToInt, Op::Null) if *editor.ty(operand) == Type::POINTER => {
            zero_like(editor, value)
        }
        (CastOp::IntToPointer, Op::Int)
            if ty == Type::POINTER && editor.get(operand).int() == Some(0) =>
        {
            Some(editor.zero(ty))
        }
        (CastOp::SExt, _) if editor.is_non_negative(operand) => {
            rewrite(editor, value, Op::Cast(CastOp::ZExt), &[operand], Flags::NNEG)
        }
        (CastOp::ZExt, Op::Cast(CastOp::Trunc)) => extended_truncation(editor, value, operand),
        (CastOp::ZExt, Op::Compare(Predicate::Ne)) => tested_bit(editor, value, operand),
        (CastOp::Trunc | CastOp::ZExt | CastOp::SExt, Op::Select) => apply_to_arms(editor, value),
        (CastOp::Trunc, _) => truncation(editor, value, operand),
        _ => None,
    }
}

/// `zext (trunc x)` is a mask, or one cast if the `trunc` loses nothing.
fn extended_truncation(editor: &mut Editor, value: ValueId, narrow: ValueId) -> Option<ValueId> {
    let source = editor.operand(narrow, 0);
    let (from, to) = (width_of(editor, source)?, width_of(editor, value)?);
    let mask = Int::all_ones(width_of(editor, narrow)?).resize(from, false);
    if from == to && to <= 64 {
        return rewrite_with_constant(
            editor,
            value,
            Op::Binary(BinaryOp::And),
            (source, mask),
            Flags::empty(),
        );
    }
    if possible_bits(editor, source)? > mask {
        return None;
    }
    if from == to {
        return Some(source);
    }
    let op = if from > to { CastOp::Trunc } else { CastOp::ZExt };
    rewrite(editor, value, Op::Cast(op), &[source], Flags::empty())
}

/// `zext (x != 0)` is `x`, if that is zero or one.
fn tested_bit(editor: &Editor, value: ValueId, test: ValueId) -> Option<ValueId> {
    let tested = editor.operand(test, 0);
    let is_bit = editor.ty(tested) == editor.ty(value)
        && editor.as_int(editor.operand(test, 1))?.is_zero()
        && possible_bits(editor, tested)?.is_one();
    is_bit.then_some(tested)
}

/// Leaves out the work on bits that a `trunc` drops, such as C's promotions to `int`.
fn truncation(editor: &mut Editor, value: ValueId, operand: ValueId) -> Option<ValueId> {
    use BinaryOp::*;
    width_of(editor, operand)?;
    let width = width_of(editor, value)?;
    let Op::Binary(op) = editor.op(operand) else { return None };
    if let Some(kept) = without_unread_work(editor, operand, Int::all_ones(width).unsigned()) {
        return rewrite(editor, value, Op::Cast(CastOp::Trunc), &[kept], Flags::empty());
    }
    let [left, right] = editor.as_binary(operand, op)?;
    let is_short_shift =
        editor.as_int(right).is_some_and(|amount| amount.unsigned() < width.into());
    let can_be_narrow = match op {
        Add | Sub | Mul | And | Or | Xor => true,
        Shl => is_short_shift,
        // The bits that come down must be those that the narrow shift brings in.
        LShr | AShr => is_short_shift && editor.op(left) == Op::Cast(CastOp::extension(op == AShr)),
        _ => false,
    };
    if can_be_narrow
        && let Some(left) = narrowed(editor, left, width)
        && let Some(right) = narrowed(editor, right, width)
    {
        return rewrite(editor, value, Op::Binary(op), &[left, right], Flags::empty());
    }
    permutations::recognize(editor, value, op, [left, right])
}

/// The low bits of `wide`, if they take no instruction.
fn narrowed(editor: &mut Editor, wide: ValueId, width: u32) -> Option<ValueId> {
    match editor.op(wide) {
        Op::Cast(CastOp::ZExt | CastOp::SExt) => {
            Some(editor.operand(wide, 0)).filter(|&source| *editor.ty(source) == Type::Int(width))
        }
        _ => editor.as_int(wide).map(|constant| editor.int(constant.resize(width, false))),
    }
}
