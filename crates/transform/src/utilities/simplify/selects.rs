//! Selects that need no choice, and those that are a minimum, a maximum or the like.

use chrec_ir::{
    BinaryOp, CastOp, Editor, Flags, Int, Intrinsic, Marks, Op, Predicate, Type, ValueId,
};

use super::{as_binary_with_constant, logic, rewrite, width_of};

pub(super) fn simplify(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let [condition, if_true, if_false] = editor.get(value).operands[..] else { return None };
    for [arm, other] in [[if_true, if_false], [if_false, if_true]] {
        let op = editor.op(arm);
        if op == Op::Poison || op == Op::Undef && editor.get(other).is_well_defined() {
            return Some(other);
        }
    }
    if *editor.ty(condition) != Type::BOOL {
        return None;
    }
    let flags = editor.get(value).flags;
    if let Some(opposite) = editor.negated(condition) {
        // Its `!prof` would now say the opposite.
        editor.mark(value, Marks::STRIPPED);
        return rewrite(editor, value, Op::Select, &[opposite, if_false, if_true], flags);
    }
    // Equal pointers may differ in provenance, so this is for integers only.
    if let Op::Compare(predicate @ (Predicate::Eq | Predicate::Ne)) = editor.op(condition)
        && editor.ty(value).int_width().is_some()
        && let compared = [0, 1].map(|at| editor.operand(condition, at))
        && (compared == [if_true, if_false] || compared == [if_false, if_true])
    {
        return Some(if predicate == Predicate::Eq { if_false } else { if_true });
    }
    let decided = |arm: ValueId, side: usize| {
        let is_same_test = editor.op(arm) == Op::Select && editor.operand(arm, 0) == condition;
        if is_same_test { editor.operand(arm, side) } else { arm }
    };
    let arms = [decided(if_true, 1), decided(if_false, 2)];
    if arms != [if_true, if_false] {
        return rewrite(editor, value, Op::Select, &[condition, arms[0], arms[1]], flags);
    }
    if let Some(simpler) = logic::simplify(editor, value).or_else(|| as_intrinsic(editor, value)) {
        return Some(simpler);
    }
    // Where an arm is the condition itself, its value is known.
    if if_true == condition || if_false == condition {
        let [if_true, if_false] = [(if_true, true), (if_false, false)]
            .map(|(arm, truth)| if arm == condition { editor.bool(truth) } else { arm });
        return rewrite(editor, value, Op::Select, &[condition, if_true, if_false], flags);
    }
    let (first, second) = (editor.as_int(if_true)?, editor.as_int(if_false)?);
    if first.width() == 1 {
        return rewrite(
            editor,
            value,
            Op::Binary(BinaryOp::Xor),
            &[condition, if_false],
            Flags::empty(),
        );
    }
    if second.is_zero() && (first.is_one() || first.is_all_ones()) {
        let op = Op::Cast(CastOp::extension(first.is_all_ones()));
        return rewrite(editor, value, op, &[condition], Flags::empty());
    }
    None
}

/// `(c ? 1 : 2) + 3` is `c ? 4 : 5`. The same goes for a cast and for any other binary operation.
pub(super) fn apply_to_arms(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let data = editor.get(value);
    let choice = data.operands[0];
    if editor.op(choice) != Op::Select {
        return None;
    }
    let apply = |position: usize| {
        let arm = editor.as_int(editor.operand(choice, position))?;
        match data.op {
            Op::Binary(op) => arm.binary(op, Flags::empty(), editor.as_int(data.operands[1])?).ok(),
            Op::Cast(op) => arm.cast(op, Flags::empty(), width_of(editor, value)?).ok(),
            _ => None,
        }
    };
    let [if_true, if_false] = [apply(1)?, apply(2)?].map(|arm| editor.int(arm));
    rewrite(
        editor,
        value,
        Op::Select,
        &[editor.operand(choice, 0), if_true, if_false],
        Flags::empty(),
    )
}

/// `left predicate right ? taken : otherwise`
#[derive(Clone, Copy)]
struct Choice {
    predicate: Predicate,
    left: ValueId,
    right: ValueId,
    taken: ValueId,
    otherwise: ValueId,
}

/// An intrinsic is poison if either operand is. So is each of these selects, which tests both.
fn as_intrinsic(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let [condition, taken, otherwise] = editor.get(value).operands[..] else { return None };
    let Op::Compare(predicate) = editor.op(condition) else { return None };
    let [left, right] = [0, 1].map(|side| editor.operand(condition, side));
    if predicate.is_equality()
        || width_of(editor, value)? == 1
        || editor.ty(left) != editor.ty(value)
    {
        return None;
    }
    let written = Choice { predicate, left, right, taken, otherwise };
    let inverted =
        Choice { predicate: predicate.inverse(), taken: otherwise, otherwise: taken, ..written };
    for choice in [written, inverted] {
        let found = extreme(editor, choice)
            .or_else(|| absolute_value(editor, choice))
            .or_else(|| saturating_difference(editor, choice));
        if let Some((intrinsic, operands)) = found {
            return rewrite(editor, value, Op::Intrinsic(intrinsic), &operands, Flags::empty());
        }
    }
    None
}

type IntrinsicCall = (Intrinsic, [ValueId; 2]);

/// Whether a test against `constant` says on which side of `bound` a value is, for all but `bound`
/// itself. `x < 5` does so for 5, and, being `x <= 4`, for 4.
fn divides_at(predicate: Predicate, constant: Int, bound: Int) -> bool {
    let (width, signed) = (constant.width(), predicate.is_signed());
    let (end, neighbour) = if predicate.is_greater() == predicate.is_strict() {
        (Int::greatest(width, signed), constant + Int::one(width))
    } else {
        (Int::least(width, signed), constant - Int::one(width))
    };
    bound == constant || constant != end && bound == neighbour
}

/// `a < b ? a : b`
fn extreme(editor: &Editor, choice: Choice) -> Option<IntrinsicCall> {
    let Choice { predicate, left, right, taken, otherwise } = choice;
    if taken != left
        || otherwise != right
            && !divides_at(predicate, editor.as_int(right)?, editor.as_int(otherwise)?)
    {
        return None;
    }
    let intrinsic = match (predicate.is_signed(), predicate.is_greater()) {
        (true, true) => Intrinsic::SMax,
        (true, false) => Intrinsic::SMin,
        (false, true) => Intrinsic::UMax,
        (false, false) => Intrinsic::UMin,
    };
    Some((intrinsic, [left, otherwise]))
}

/// `x < 0 ? -x : x`
fn absolute_value(editor: &mut Editor, choice: Choice) -> Option<IntrinsicCall> {
    let Choice { predicate, left, right, taken, otherwise } = choice;
    let [zero, negated] = editor.as_binary(taken, BinaryOp::Sub)?;
    let zero = editor.as_int(zero).filter(|zero| zero.is_zero())?;
    let is_for_negative = matches!(predicate, Predicate::Slt | Predicate::Sle)
        && divides_at(predicate, editor.as_int(right)?, zero);
    if !is_for_negative || negated != left || otherwise != left {
        return None;
    }
    let least_is_poison = editor.get(taken).flags.contains(Flags::NSW);
    Some((Intrinsic::Abs, [left, editor.bool(least_is_poison)]))
}

/// `a > b ? a - b : 0`
fn saturating_difference(editor: &mut Editor, choice: Choice) -> Option<IntrinsicCall> {
    let Choice { predicate, left, right, taken, otherwise } = choice;
    if predicate.is_signed() || !editor.as_int(otherwise)?.is_zero() {
        return None;
    }
    let operands = if predicate.is_greater() { [left, right] } else { [right, left] };
    if editor.as_binary(taken, BinaryOp::Sub) == Some(operands) {
        return Some((Intrinsic::USubSaturate, operands));
    }
    let (base, addend) = as_binary_with_constant(editor, taken, BinaryOp::Add)?;
    if base != left
        || !predicate.is_greater()
        || !divides_at(predicate, editor.as_int(right)?, -addend)
    {
        return None;
    }
    Some((Intrinsic::USubSaturate, [left, editor.int(-addend)]))
}
