//! The canonical form of an `icmp`: a constant on the right, a strict predicate with a constant,
//! and operands as narrow as they can be.

use chrec_ir::{BinaryOp, CastOp, Editor, Flags, Int, Op, Predicate, Type, ValueId};

use super::addresses::as_address;
use super::{bounds, inverses, orders, rewrite, rewrite_with_constant};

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
    if editor.get(right).is_constant()
        && let Some(decided) = decide_each_case(editor, value, predicate, [left, right])
    {
        return Some(decided);
    }
    if let Some(constant) = editor.as_int(right) {
        return with_constant(editor, value, predicate, left, constant);
    }
    if let Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)) = editor.op(left)
        && editor.op(right) == editor.op(left)
        && let sources = [editor.operand(left, 0), editor.operand(right, 0)]
        && editor.ty(sources[0]) == editor.ty(sources[1])
    {
        return rewrite(
            editor,
            value,
            Op::Compare(narrowed(predicate, op)),
            &sources,
            Flags::empty(),
        );
    }
    orders::simplify(editor, value, predicate, [left, right])
}

/// Settles a comparison with a constant, or brings it down to the `i1` that chooses its operand.
fn decide_each_case(
    editor: &mut Editor,
    value: ValueId,
    predicate: Predicate,
    [left, right]: [ValueId; 2],
) -> Option<ValueId> {
    let outcome = |side: ValueId| known_outcome(editor, predicate, side, right);
    if let Some(truth) = outcome(left) {
        return Some(editor.bool(truth));
    }
    let (condition, if_true, if_false) = match editor.op(left) {
        Op::Select => {
            let [condition, if_true, if_false] = [0, 1, 2].map(|at| editor.operand(left, at));
            match outcome(if_true).and_then(|first| Some((first, outcome(if_false)?))) {
                Some((first, second)) => (condition, first, second),
                None => outcomes_of_bit(editor, predicate, left, right)?,
            }
        }
        _ => outcomes_of_bit(editor, predicate, left, right)?,
    };
    match (if_true, if_false) {
        (true, false) => Some(condition),
        (false, true) => {
            let negation = (condition, Int::from_bool(true));
            rewrite_with_constant(
                editor,
                value,
                Op::Binary(BinaryOp::Xor),
                negation,
                Flags::empty(),
            )
        }
        (truth, _) => Some(editor.bool(truth)),
    }
}

/// The `i1` that `left` is or extends, and what the comparison gives when that is true and false.
fn outcomes_of_bit(
    editor: &Editor,
    predicate: Predicate,
    left: ValueId,
    right: ValueId,
) -> Option<(ValueId, bool, bool)> {
    let is_extension = matches!(editor.op(left), Op::Cast(CastOp::ZExt | CastOp::SExt));
    let bit = if is_extension { editor.operand(left, 0) } else { left };
    if *editor.ty(bit) != Type::BOOL {
        return None;
    }
    let constant = editor.as_int(right)?;
    let set = Int::one(1).resize(constant.width(), editor.op(left) == Op::Cast(CastOp::SExt));
    Some((
        bit,
        set.compare(predicate, constant),
        Int::zero(constant.width()).compare(predicate, constant),
    ))
}

/// What a comparison with the constant `right` gives, if what is known of `left` settles it.
fn known_outcome(
    editor: &Editor,
    predicate: Predicate,
    left: ValueId,
    right: ValueId,
) -> Option<bool> {
    if editor.op(right) == Op::Null && predicate.is_equality() {
        return match editor.op(left) {
            Op::Null => Some(predicate == Predicate::Eq),
            _ => editor.is_non_null(left).then_some(predicate == Predicate::Ne),
        };
    }
    let (constant, bits) = (editor.as_int(right)?, editor.known_bits(left)?);
    let has_wrong_bit = constant.unsigned() & !bits.possible.unsigned() != 0
        || bits.certain.unsigned() & !constant.unsigned() != 0;
    if predicate.is_equality() && has_wrong_bit {
        return Some(predicate == Predicate::Ne);
    }
    let (low, high) = bounds(editor, left, bits, predicate.is_signed());
    decide(predicate, low, high, predicate.is_signed(), constant)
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
    let (predicate, left, constant) = match (predicate, editor.op(left)) {
        // Neither wraps: a comparison that holds for every value has been settled.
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
            let pointer =
                as_address(editor, left).filter(|&pointer| *editor.ty(pointer) == Type::POINTER)?;
            let operands = [pointer, editor.zero(Type::POINTER)];
            return rewrite(editor, value, Op::Compare(predicate), &operands, Flags::empty());
        }
        (Eq | Ne, Op::Binary(op @ (BinaryOp::Sub | BinaryOp::Xor))) if constant.is_zero() => {
            let operands = editor.as_binary(left, op)?;
            return rewrite(editor, value, Op::Compare(predicate), &operands, Flags::empty());
        }
        _ => return inverses::simplify(editor, value, predicate, left, constant),
    };
    rewrite_with_constant(editor, value, Op::Compare(predicate), (left, constant), Flags::empty())
}
