//! Compares an operation's operand with a constant in place of its result: `x + 1 == 5` is `x == 4`.

use chrec_ir::BinaryOp::{Add, And, Mul, SRem, Sub, Xor};
use chrec_ir::{CastOp, Editor, Flags, Int, Intrinsic, Op, Predicate, ValueId};

use super::orders::rewrite_as_order_test;
use super::products::{Multiple, Quotient, exact_ratio};
use super::sums::Linear;
use super::{as_binary_with_constant, may_be_counter, rewrite, rewrite_with_constant, width_of};

/// `value predicate constant`
type Test = (Predicate, ValueId, Int);

/// The predicate is strict, or `eq`.
pub(super) fn simplify(
    editor: &mut Editor,
    value: ValueId,
    predicate: Predicate,
    left: ValueId,
    constant: Int,
) -> Option<ValueId> {
    let test = match editor.op(left) {
        Op::Intrinsic(intrinsic @ (Intrinsic::SCompare | Intrinsic::UCompare)) => {
            let outcome = |order| {
                Int::from_signed(constant.width(), order as i128).compare(predicate, constant)
            };
            let operands = [0, 1].map(|side| editor.operand(left, side));
            return rewrite_as_order_test(
                editor,
                value,
                outcome,
                intrinsic == Intrinsic::SCompare,
                operands,
            );
        }
        Op::Binary(Sub) if predicate.is_signed() && editor.get(left).flags.contains(Flags::NSW) => {
            return sign_of_difference(editor, value, predicate, left, constant);
        }
        Op::Binary(SRem) if predicate.is_equality() && constant.is_zero() => {
            divisibility(editor, value, predicate, left)
        }
        Op::Binary(And) if predicate.is_equality() => single_bit(editor, predicate, left, constant),
        _ => {
            let undone = if predicate.is_equality() {
                undo_in_equality(editor, predicate, left, constant)
            } else {
                undo_in_order(editor, predicate, left, constant)
            };
            match undone {
                Some(test) => {
                    Some(test).filter(|&(_, operand, _)| !may_be_counter(editor, operand))
                }
                None => {
                    sign_bit(predicate, left, constant).filter(|_| !may_be_counter(editor, left))
                }
            }
        }
    };
    let (predicate, left, constant) = test?;
    rewrite_with_constant(editor, value, Op::Compare(predicate), (left, constant), Flags::empty())
}

fn undo_in_equality(
    editor: &Editor,
    predicate: Predicate,
    left: ValueId,
    constant: Int,
) -> Option<Test> {
    if let Some(Linear { offset, op, base, .. }) = Linear::of(editor, left) {
        return Some((
            predicate,
            base,
            if op == Add { constant - offset } else { offset - constant },
        ));
    }
    if let Some((base, mask)) = as_binary_with_constant(editor, left, Xor) {
        return Some((predicate, base, constant.binary(Xor, Flags::empty(), mask).ok()?));
    }
    if let Some(multiple) = Multiple::of(editor, left) {
        let signed = [false, true].into_iter().find(|&signed| multiple.is_exact(editor, signed))?;
        return Some((predicate, multiple.base, exact_ratio(constant, multiple.factor, signed)?));
    }
    let Some(Quotient { base, divisor, signed, is_exact, .. }) = Quotient::of(editor, left) else {
        return undo_truncation(editor, predicate, left, constant);
    };
    if is_exact {
        return Some((
            predicate,
            base,
            constant.binary(Mul, Flags::no_wrap(signed), divisor).ok()?,
        ));
    }
    let below = if predicate == Predicate::Eq { Predicate::Ult } else { Predicate::Uge };
    (!signed && constant.is_zero()).then_some((below, base, divisor))
}

fn undo_in_order(
    editor: &Editor,
    predicate: Predicate,
    left: ValueId,
    constant: Int,
) -> Option<Test> {
    let signed = predicate.is_signed();
    let exact = Flags::no_wrap(signed);
    if let Some((base, addend)) = as_binary_with_constant(editor, left, Add)
        && editor.get(left).flags.contains(exact)
    {
        return Some((predicate, base, constant.binary(Sub, exact, addend).ok()?));
    }
    if let Some(base) = editor.negated(left) {
        return Some((predicate.swapped(), base, !constant));
    }
    if let Some(multiple) = Multiple::of(editor, left)
        && multiple.is_exact(editor, signed)
    {
        return Some((predicate, multiple.base, exact_ratio(constant, multiple.factor, signed)?));
    }
    let Some(quotient) = Quotient::of(editor, left).filter(|quotient| quotient.signed == signed)
    else {
        return undo_truncation(editor, predicate, left, constant);
    };
    if quotient.is_exact || predicate == Predicate::Ult {
        return Some((
            predicate,
            quotient.base,
            constant.binary(Mul, exact, quotient.divisor).ok()?,
        ));
    }
    if signed {
        return None;
    }
    // `x / 10 > 2` is `x >= 30`.
    let next = constant.binary(Add, exact, Int::one(constant.width())).ok()?;
    Some((Predicate::Uge, quotient.base, next.binary(Mul, exact, quotient.divisor).ok()?))
}

/// A `trunc` that loses nothing is undone by an extension. `sext` keeps both orders.
fn undo_truncation(
    editor: &Editor,
    predicate: Predicate,
    left: ValueId,
    constant: Int,
) -> Option<Test> {
    if editor.op(left) != Op::Cast(CastOp::Trunc) {
        return None;
    }
    let (source, flags) = (editor.operand(left, 0), editor.get(left).flags);
    let signed = flags.contains(Flags::NSW);
    if !signed && (!flags.contains(Flags::NUW) || predicate.is_signed()) {
        return None;
    }
    Some((predicate, source, constant.resize(width_of(editor, source)?, signed)))
}

/// `x >u 127` is `x < 0`, in eight bits.
fn sign_bit(predicate: Predicate, left: ValueId, constant: Int) -> Option<Test> {
    let width = constant.width();
    match predicate {
        Predicate::Ugt if constant == Int::greatest(width, true) => {
            Some((Predicate::Slt, left, Int::zero(width)))
        }
        Predicate::Ult if constant == Int::least(width, true) => {
            Some((Predicate::Sgt, left, Int::all_ones(width)))
        }
        _ => None,
    }
}

/// `x & 8 == 8` is `x & 8 != 0`, and a test of the highest bit is one of the sign.
fn single_bit(
    editor: &Editor,
    predicate: Predicate,
    masked: ValueId,
    constant: Int,
) -> Option<Test> {
    let (base, bit) = as_binary_with_constant(editor, masked, And)?;
    bit.exact_log2()?;
    if constant == bit {
        return Some((predicate.inverse(), masked, Int::zero(bit.width())));
    }
    let sign = if predicate == Predicate::Eq { Predicate::Sge } else { Predicate::Slt };
    (constant.is_zero() && bit.is_negative()).then_some((sign, base, constant))
}

/// `x % 4 == 0` is `x & 3 == 0`, whatever the sign. It adds the `and`, to spare a signed division.
fn divisibility(
    editor: &mut Editor,
    value: ValueId,
    predicate: Predicate,
    remainder: ValueId,
) -> Option<Test> {
    let (base, divisor) = as_binary_with_constant(editor, remainder, SRem)?;
    divisor.exact_log2()?;
    let mask = editor.int(divisor - Int::one(divisor.width()));
    Some((predicate, editor.before(value, "bits").and(base, mask), Int::zero(divisor.width())))
}

/// `a - b < 0` is `a < b`, if the difference does not wrap. `> -1` is `>= 0`, and `< 1` is `<= 0`.
fn sign_of_difference(
    editor: &mut Editor,
    value: ValueId,
    predicate: Predicate,
    difference: ValueId,
    constant: Int,
) -> Option<ValueId> {
    let predicate = match (predicate, constant.signed()) {
        (_, 0) => predicate,
        (Predicate::Sgt, -1) => Predicate::Sge,
        (Predicate::Slt, 1) => Predicate::Sle,
        _ => return None,
    };
    let operands = editor.as_binary(difference, Sub)?;
    rewrite(editor, value, Op::Compare(predicate), &operands, Flags::empty())
}
