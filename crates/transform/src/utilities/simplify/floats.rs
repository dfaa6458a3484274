//! The few rules for floats that change no result.

use chrec_ir::{Editor, FloatOp, Int, Op, Scalar, ValueId};

use super::rewrite;
use crate::utilities::FloatOutcomes;

/// The bits of a `double` that are zero in a power of two.
const FRACTION: u64 = (1 << (f64::MANTISSA_DIGITS - 1)) - 1;

pub(super) fn simplify(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let first = editor.operand(value, 0);
    match editor.op(value) {
        Op::FloatNegate if editor.op(first) == Op::FloatNegate => Some(editor.operand(first, 0)),
        Op::FloatCompare(predicate) if editor.ty(value).is_scalar() => {
            let second = editor.operand(value, 1);
            let possible = FloatOutcomes::against(editor, first, second)
                .and(FloatOutcomes::against(editor, second, first).swapped());
            Some(editor.int(Int::from_bool(possible.decide(predicate)?)))
        }
        // The reciprocal of a power of two is exact, so both round the same number.
        Op::FloatBinary(FloatOp::Div) => {
            let divisor = editor.resolved(editor.operand(value, 1)).as_scalar()?.as_float()?;
            if !divisor.is_normal() || divisor.to_bits() & FRACTION != 0 {
                return None;
            }
            let reciprocal = editor.scalar(Scalar::from_float(editor.ty(value), divisor.recip())?);
            rewrite(
                editor,
                value,
                Op::FloatBinary(FloatOp::Mul),
                &[first, reciprocal],
                editor.get(value).flags,
            )
        }
        _ => None,
    }
}
