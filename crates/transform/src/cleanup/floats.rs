//! Folds `float` and `double` constants. NaNs and denormals are left to the target, which has its
//! own ways with both.

use chrec_ir::{CastOp, Editor, FloatKind, FloatOp, FloatPredicate, Int, Op, Type, ValueId};

fn number(editor: &Editor, value: ValueId) -> Option<f64> {
    let Op::Float(bits) = editor[value].op else { return None };
    let number = match editor[value].ty {
        Type::Float(FloatKind::Single) => f32::from_bits(bits as u32).into(),
        Type::Float(FloatKind::Double) => f64::from_bits(bits),
        _ => return None,
    };
    is_ordinary(number, &editor[value].ty).then_some(number)
}

fn is_ordinary(number: f64, ty: &Type) -> bool {
    let is_single = *ty == Type::Float(FloatKind::Single);
    !(number.is_nan() || number.is_subnormal() || is_single && (number as f32).is_subnormal())
}

/// `number`, rounded to the type of `value`.
fn constant(editor: &mut Editor, value: ValueId, number: f64) -> Option<ValueId> {
    let ty = editor[value].ty.clone();
    let bits = match ty {
        Type::Float(FloatKind::Single) => (number as f32).to_bits().into(),
        Type::Float(FloatKind::Double) => number.to_bits(),
        _ => return None,
    };
    is_ordinary(number, &ty).then(|| editor.simple_constant(Op::Float(bits), ty))
}

/// A `double` has more than twice the digits of a `float`, so rounding twice does no harm.
pub(super) fn binary(editor: &mut Editor, value: ValueId, op: FloatOp) -> Option<ValueId> {
    let operands = &editor[value].operands;
    let (left, right) = (number(editor, operands[0])?, number(editor, operands[1])?);
    let result = match op {
        FloatOp::Add => left + right,
        FloatOp::Sub => left - right,
        FloatOp::Mul => left * right,
        FloatOp::Div => left / right,
        FloatOp::Rem => return None,
    };
    constant(editor, value, result)
}

pub(super) fn negate(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    constant(editor, value, -number(editor, editor[value].operands[0])?)
}

pub(super) fn compare(
    editor: &mut Editor,
    value: ValueId,
    predicate: FloatPredicate,
) -> Option<ValueId> {
    let operands = &editor[value].operands;
    let order = number(editor, operands[0])?.partial_cmp(&number(editor, operands[1])?)?;
    let bit = if order.is_eq() {
        1
    } else if order.is_gt() {
        2
    } else {
        4
    };
    Some(editor.int(Int::from_bool(predicate as u8 & bit != 0)))
}

pub(super) fn convert(editor: &mut Editor, value: ValueId, op: CastOp) -> Option<ValueId> {
    let operand = editor[value].operands[0];
    match (op, &editor[operand].op, editor[value].ty.clone()) {
        (CastOp::FloatExt | CastOp::FloatTrunc, ..) => {
            constant(editor, value, number(editor, operand)?)
        }
        // These are exact as a `double`, so they are rounded only once.
        (CastOp::SignedToFloat | CastOp::UnsignedToFloat, &Op::Int(whole), _)
            if whole.unsigned_abs() < 1 << 53 && (whole >= 0 || op == CastOp::SignedToFloat) =>
        {
            constant(editor, value, whole as f64)
        }
        (CastOp::FloatToSigned | CastOp::FloatToUnsigned, _, Type::Int(width @ ..=64)) => {
            let whole = number(editor, operand)? as i128;
            let result = Int::from_signed(width, whole);
            let read = if op == CastOp::FloatToSigned {
                result.signed()
            } else {
                result.unsigned() as i128
            };
            (read == whole).then(|| editor.int(result))
        }
        (CastOp::Bitcast, &Op::Float(bits), Type::Int(width)) => {
            Some(editor.int(Int::new(width, bits.into())))
        }
        (CastOp::Bitcast, Op::Int(_), ty @ Type::Float(FloatKind::Single | FloatKind::Double)) => {
            let bits = editor.as_int(operand)?.unsigned() as u64;
            Some(editor.simple_constant(Op::Float(bits), ty))
        }
        _ => None,
    }
}
