//! Simplifies one instruction by looking at its operands alone.

use chrec_ir::{
    BinaryOp, BlockId, CastOp, Editor, Fault, Flags, Int, Op, Predicate, Scalar, ValueId,
};
use smallvec::SmallVec;

/// The one value that a phi takes on the edges that are `live`, other than itself.
pub(crate) fn only_incoming(
    editor: &Editor,
    phi: ValueId,
    live: impl Fn(BlockId) -> bool,
) -> Option<ValueId> {
    let incoming = editor.get(phi).incoming().filter(|&(from, _)| live(from));
    let mut values = incoming.map(|(_, value)| editor.resolve(value)).filter(|&value| value != phi);
    let first = values.next()?;
    values.all(|other| other == first).then_some(first)
}

/// A value that can stand in for `value`, whose operands have been resolved. If there is none,
/// the instruction may still be rewritten in place; then the result is `value` itself.
#[inline]
pub(crate) fn fold(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    match editor.op(value) {
        Op::Binary(op) => binary(editor, value, op),
        Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) => cast(editor, value, op),
        Op::Compare(predicate) => compare(editor, value, predicate),
        Op::Select => select(editor, value),
        Op::Gep => address(editor, value),
        Op::Load => super::loads::fold_load(editor, value),
        Op::Freeze => {
            editor.as_int(editor.get(value).operands[0]).map(|_| editor.get(value).operands[0])
        }
        Op::Intrinsic(_) if editor.get(value).is_pure() => fold_constants(editor, value),
        _ => None,
    }
}

/// The result, if all operands are numbers.
pub(super) fn fold_constants(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let data = editor.get(value);
    let numbers = data.operands.iter().map(|&operand| editor.get(operand).as_scalar());
    let numbers: SmallVec<[Scalar; 3]> = numbers.collect::<Option<_>>()?;
    match chrec_ir::fold(data.op, data.flags, data.ty, &numbers)? {
        Ok(result) => Some(editor.scalar(result)),
        Err(Fault::Poison) => Some(editor.poison(data.ty.clone())),
        Err(Fault::UndefinedBehavior) => None,
    }
}

fn binary(editor: &mut Editor, value: ValueId, op: BinaryOp) -> Option<ValueId> {
    use BinaryOp::*;
    let width = editor.ty(value).int_width().filter(|&width| width <= Int::MAX_WIDTH)?;
    let (mut left, mut right) = (editor.get(value).operands[0], editor.get(value).operands[1]);
    let (known_left, mut known) = (editor.as_int(left), editor.as_int(right));
    match (known_left, known) {
        (Some(_), Some(_)) => return fold_constants(editor, value),
        (Some(_), None) if op.is_commutative() => (left, right, known) = (right, left, known_left),
        (Some(zero), None) if zero.is_zero() && matches!(op, Shl | LShr | AShr) => {
            return Some(left);
        }
        _ => {}
    }
    match (op, known) {
        (Sub | Xor, _) if left == right => Some(editor.int(Int::zero(width))),
        (And | Or, _) if left == right => Some(left),
        (_, None) => None,
        (Add | Sub | Or | Xor | Shl | LShr | AShr, Some(known)) if known.is_zero() => Some(left),
        (Mul | And, Some(known)) if known.is_zero() => Some(right),
        (Mul | UDiv, Some(known)) if known.is_one() => Some(left),
        (And, Some(known)) if known.is_all_ones() => Some(left),
        (Or, Some(known)) if known.is_all_ones() => Some(right),
        (Add, Some(known)) if is_generated(editor, value) || is_generated(editor, left) => {
            join_constants(editor, value, left, known)
        }
        _ => None,
    }
}

/// Whether a pass made `value`. When tidying up, the order of a user's own sums is left as it is.
fn is_generated(editor: &Editor, value: ValueId) -> bool {
    editor.origin(value).as_kept().is_none()
}

/// `(x + a) + b` becomes `x + (a + b)`, so the steps of an unrolled counter do not form a chain.
pub(super) fn join_constants(
    editor: &mut Editor,
    value: ValueId,
    inner: ValueId,
    outer_step: Int,
) -> Option<ValueId> {
    if editor.op(inner) != Op::Binary(BinaryOp::Add) || editor.get(inner).is_constant() {
        return None;
    }
    let (base, inner_step) =
        (editor.operand(inner, 0), editor.as_int(editor.get(inner).operands[1])?);
    let mut flags = editor.get(value).flags & editor.get(inner).flags;
    for signed in [false, true]
        .into_iter()
        .filter(|&signed| inner_step.overflows(BinaryOp::Add, outer_step, signed))
    {
        flags -= Flags::no_wrap(signed);
    }
    if (inner_step + outer_step).is_zero() {
        return Some(base);
    }
    let step = editor.int(inner_step + outer_step);
    editor.operands_mut(value).copy_from_slice(&[base, step]);
    editor.set_flags(value, flags);
    Some(value)
}

fn address(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let data = editor.get(value);
    let inner = data.operands[0];
    if editor.ty(value) == editor.ty(inner)
        && data.operands[1..].iter().all(|&index| editor.get(index).int() == Some(0))
    {
        return Some(inner);
    }
    let generated = is_generated(editor, value) || is_generated(editor, inner);
    if generated { join_addresses(editor, value) } else { None }
}

/// Two constant steps over one type become one.
pub(super) fn join_addresses(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let data = editor.get(value);
    let inner = data.operands[0];
    let (&[_, outer_index], &[base, inner_index]) = (data.operands, editor.get(inner).operands)
    else {
        return None;
    };
    if editor.op(inner) != Op::Gep
        || editor.get(inner).element() != data.element()
        || editor.get(inner).is_constant()
    {
        return None;
    }
    let (first, second) = (editor.as_int(inner_index)?, editor.as_int(outer_index)?);
    if first.width() != second.width() || first.overflows(BinaryOp::Add, second, true) {
        return None;
    }
    let flags = joined_flags(editor, [inner, value], first.is_negative() || second.is_negative());
    let (base, index) = (editor.resolve(base), editor.int(first + second));
    editor.operands_mut(value).copy_from_slice(&[base, index]);
    editor.set_flags(value, flags);
    Some(value)
}

/// The flags of one step that stands for two. If both stay inside one object, their sum does too.
pub(super) fn joined_flags(
    editor: &Editor,
    [first, second]: [ValueId; 2],
    goes_back: bool,
) -> Flags {
    let both = editor.get(first).flags & editor.get(second).flags;
    let flags = if both.contains(Flags::INBOUNDS) { both } else { both & Flags::NUW };
    if goes_back { flags - Flags::NUW } else { flags }
}

fn cast(editor: &mut Editor, value: ValueId, op: CastOp) -> Option<ValueId> {
    let width = editor.ty(value).int_width().filter(|&width| width <= Int::MAX_WIDTH)?;
    let operand = editor.get(value).operands[0];
    if editor.as_int(operand).is_some() {
        return fold_constants(editor, value);
    }
    let Op::Cast(inner @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) = editor.op(operand) else {
        return None;
    };
    let source = editor.operand(operand, 0);
    let (source_width, inner_flags) = (editor.ty(source).int_width()?, editor.get(operand).flags);
    // What gives the same result straight from the source, if it has to grow.
    let extension = match (op, inner) {
        (CastOp::Trunc, _)
        | (CastOp::SExt, CastOp::ZExt | CastOp::SExt)
        | (CastOp::ZExt, CastOp::ZExt) => inner,
        (_, CastOp::Trunc) if inner_flags.contains(Flags::no_wrap(op == CastOp::SExt)) => op,
        _ => return None,
    };
    if source_width == width {
        return Some(source);
    }
    let op = if source_width > width { CastOp::Trunc } else { extension };
    super::rewrite(editor, value, Op::Cast(op), &[source], Flags::empty())
}

fn compare(editor: &mut Editor, value: ValueId, predicate: Predicate) -> Option<ValueId> {
    editor.ty(value).int_width()?;
    let (left, right) = (editor.get(value).operands[0], editor.get(value).operands[1]);
    let truth = match (editor.as_int(left), editor.as_int(right)) {
        (Some(left), Some(right)) => left.compare(predicate, right),
        _ if left == right => !predicate.is_strict(),
        _ => return None,
    };
    Some(editor.int(Int::from_bool(truth)))
}

fn select(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let [condition, if_true, if_false] = editor.get(value).operands[..] else { return None };
    match editor.as_int(condition) {
        Some(known) => Some(if known.is_one() { if_true } else { if_false }),
        None if if_true == if_false => Some(if_true),
        None => {
            let arms = editor.as_int(if_true).zip(editor.as_int(if_false));
            (arms == Some((Int::from_bool(true), Int::from_bool(false)))).then_some(condition)
        }
    }
}
