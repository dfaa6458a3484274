//! The canonical form of an `icmp`: a constant on the right, a strict predicate with a constant,
//! and operands as narrow as they can be.

use chrec_ir::{BinaryOp, CastOp, Editor, Flags, Int, Op, Predicate, ValueId};

use super::{is_address_wide, possible_bits, rewrite};

pub(super) fn simplify(
    editor: &mut Editor,
    value: ValueId,
    predicate: Predicate,
) -> Option<ValueId> {
    editor.ty(value).int_width()?;
    let [left, right] = editor.get(value).operands[..] else { return None };
    if editor.get(left).is_constant() && !editor.get(right).is_constant() {
        let (op, flags) = (Op::Compare(predicate.swapped()), editor.get(value).flags);
        return rewrite(editor, value, op, &[right, left], flags);
    }
    if editor.op(right) == Op::Null && predicate.is_equality() && editor.is_non_null(left) {
        return Some(editor.int(Int::from_bool(predicate == Predicate::Ne)));
    }
    if let Some(constant) = editor.as_int(right) {
        return with_constant(editor, value, predicate, left, constant);
    }
    let Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)) = editor.op(left) else { return None };
    if editor.op(right) != editor.op(left) {
        return None;
    }
    let sources = [editor.operand(left, 0), editor.operand(right, 0)];
    (*editor.ty(sources[0]) == *editor.ty(sources[1])).then_some(())?;
    rewrite(editor, value, Op::Compare(narrowed(predicate, op)), &sources, Flags::empty())
}

/// The predicate that says the same of two values before they are extended.
fn narrowed(predicate: Predicate, extension: CastOp) -> Predicate {
    if extension == CastOp::ZExt { predicate.with_sign(false) } else { predicate }
}

/// What the comparison gives for every value from `low` to `high`, if they agree. The bounds are
/// in the predicate's own order.
pub(crate) fn decide(
    predicate: Predicate,
    low: Int,
    high: Int,
    signed: bool,
    constant: Int,
) -> Option<bool> {
    let at_most = Predicate::less(signed, false);
    let is_inside = low.compare(at_most, constant) && constant.compare(at_most, high);
    // A range that spans the other order's wrap is two ranges there.
    let is_split = predicate.is_signed() != signed && low.is_negative() != high.is_negative();
    let (first, last) = (low.compare(predicate, constant), high.compare(predicate, constant));
    let agree = match predicate.is_equality() {
        true => low == high || !is_inside,
        false => first == last && !is_split,
    };
    agree.then_some(first)
}

fn with_constant(
    editor: &mut Editor,
    value: ValueId,
    predicate: Predicate,
    left: ValueId,
    constant: Int,
) -> Option<ValueId> {
    use Predicate::*;
    let (width, signed) = (constant.width(), predicate.is_signed());
    let (zero, one) = (Int::zero(width), Int::one(width));
    let whole = (Int::least(width, signed), Int::greatest(width, signed));
    if let Some(truth) = decide(predicate, whole.0, whole.1, signed, constant)
        .or_else(|| decide(predicate, zero, possible_bits(editor, left)?, false, constant))
    {
        return Some(editor.int(Int::from_bool(truth)));
    }
    if let Some((condition, if_true, if_false)) = two_values(editor, left) {
        return match (if_true.compare(predicate, constant), if_false.compare(predicate, constant)) {
            (true, false) => Some(condition),
            (false, true) => {
                let operands = [condition, editor.int(Int::from_bool(true))];
                rewrite(editor, value, Op::Binary(BinaryOp::Xor), &operands, Flags::empty())
            }
            (truth, _) => Some(editor.int(Int::from_bool(truth))),
        };
    }
    let (predicate, left, constant) = match (predicate, editor.op(left)) {
        (Ule | Sle, _) => (Predicate::less(signed, true), left, constant + one),
        (Uge | Sge, _) => (Predicate::less(signed, true).swapped(), left, constant - one),
        (Ult, _) if constant.is_one() => (Eq, left, zero),
        (Ugt, _) if constant.is_zero() => (Ne, left, zero),
        (_, Op::Cast(op @ (CastOp::ZExt | CastOp::SExt))) => {
            let source = editor.operand(left, 0);
            let narrow = constant.resize(editor.ty(source).int_width()?, false);
            (narrow.resize(width, op == CastOp::SExt) == constant).then_some(())?;
            (narrowed(predicate, op), source, narrow)
        }
        (Eq | Ne, Op::Cast(CastOp::PointerToInt)) if constant.is_zero() => {
            let pointer = editor.operand(left, 0);
            let ty = editor.ty(pointer).clone();
            (ty == chrec_ir::Type::POINTER && is_address_wide(editor, pointer, editor.ty(left)))
                .then_some(())?;
            let operands = [pointer, editor.zero(ty)];
            return rewrite(editor, value, Op::Compare(predicate), &operands, Flags::empty());
        }
        (Eq | Ne, Op::Binary(op @ (BinaryOp::Sub | BinaryOp::Xor))) if constant.is_zero() => {
            let operands = editor.as_binary(left, op)?;
            return rewrite(editor, value, Op::Compare(predicate), &operands, Flags::empty());
        }
        _ => return None,
    };
    let constant = editor.int(constant);
    rewrite(editor, value, Op::Compare(predicate), &[left, constant], Flags::empty())
}

/// The `i1` that chooses `value` from two constants, and those constants.
fn two_values(editor: &Editor, value: ValueId) -> Option<(ValueId, Int, Int)> {
    let (data, width) = (editor.get(value), editor.ty(value).int_width()?);
    let zero = Int::zero(width);
    match data.op {
        _ if width == 1 => Some((value, Int::one(1), zero)),
        Op::Select => {
            let arms = editor.as_int(data.operands[1]).zip(editor.as_int(data.operands[2]))?;
            Some((editor.operand(value, 0), arms.0, arms.1))
        }
        Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)) => {
            let source = editor.operand(value, 0);
            let set = Int::one(1).resize(width, op == CastOp::SExt);
            (editor.ty(source).int_width() == Some(1)).then_some((source, set, zero))
        }
        _ => None,
    }
}
