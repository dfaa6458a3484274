//! Rewrites an instruction into the one form, among those that mean the same, that later passes
//! look for.
//!
//! A rule looks at a few operands and knows nothing of users. So it changes only the instruction
//! itself, and what that no longer needs dies if nothing else does. The few rules that add an
//! instruction say so.
//!
//! No rule reads a value more often than before, since undef bits may differ at each use:
//!
//! ```llvm
//! %even = shl i8 undef, 1
//! %any = add i8 undef, undef
//! ```
//!
//! `test-data/rules.txt` has an example of each rule.

mod addresses;
mod aggregates;
mod bits;
mod branches;
mod casts;
mod compares;
mod floats;
mod fold;
mod intrinsics;
mod inverses;
mod library;
mod loads;
mod logic;
mod orders;
mod permutations;
mod products;
mod selects;
mod sums;

pub(super) use branches::{simplify_branch, weigh_by_expectation};
use chrec_ir::{
    BinaryOp, CastOp, Editor, Flags, Instruction, Int, Intrinsic, KnownBits, Op, ValueId,
};
pub(crate) use compares::decide;
pub(super) use fold::fold;
use fold::fold_constants;
pub(crate) use fold::only_incoming;
pub(super) use library::does_nothing;
pub(crate) use orders::implied;

/// How many rules may apply to one instruction in a row.
const MAX_STEPS: usize = 8;

/// Like [`fold`], with all rules and as often as they apply.
#[inline]
pub(crate) fn simplify(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let mut result = None;
    for _ in 0..MAX_STEPS {
        match fold(editor, value).or_else(|| step(editor, value)) {
            Some(same) if same == value => result = Some(value),
            other => return other.or(result),
        }
    }
    result
}

#[inline]
fn step(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let data = editor.get(value);
    let spreads_poison = matches!(data.op, Op::Binary(_) | Op::Cast(_) | Op::Compare(_) | Op::Gep);
    if spreads_poison && data.operands.iter().any(|&operand| editor.op(operand) == Op::Poison) {
        return Some(editor.poison(data.ty.clone()));
    }
    match data.op {
        Op::Binary(op) => binary(editor, value, op),
        Op::Cast(op) => {
            casts::simplify(editor, value, op).or_else(|| fold_constants(editor, value))
        }
        Op::Compare(predicate) => compares::simplify(editor, value, predicate),
        Op::Select => selects::simplify(editor, value),
        Op::Call => library::fold_call(editor, value),
        Op::Gep => addresses::join(editor, value),
        Op::FloatBinary(_) | Op::FloatNegate | Op::FloatCompare(_) => {
            fold_constants(editor, value).or_else(|| floats::simplify(editor, value))
        }
        Op::ExtractValue => aggregates::extract(editor, value),
        Op::InsertValue => aggregates::insert(editor, value),
        Op::Freeze => {
            Some(data.operands[0]).filter(|&operand| editor.get(operand).is_well_defined())
        }
        Op::Intrinsic(Intrinsic::Expect | Intrinsic::ExpectWithProbability) => {
            Some(data.operands[0])
        }
        Op::Intrinsic(intrinsic) if data.is_arithmetic_call() => {
            intrinsics::simplify(editor, value, intrinsic)
        }
        _ => None,
    }
}

/// Makes `value` another operation with the same result.
pub(super) fn rewrite(
    editor: &mut Editor,
    value: ValueId,
    op: Op,
    operands: &[ValueId],
    flags: Flags,
) -> Option<ValueId> {
    let instruction = Instruction::new(op, editor.ty(value).clone(), operands);
    editor.rewrite(value, instruction.with_flags(flags));
    Some(value)
}

/// The bits of an integer that may be set, unless it is poison. As a number this is an upper bound.
fn possible_bits(editor: &Editor, value: ValueId) -> Option<Int> {
    Some(editor.known_bits(value)?.possible)
}

fn binary(editor: &mut Editor, value: ValueId, op: BinaryOp) -> Option<ValueId> {
    use BinaryOp::*;
    let [left, right] = editor.get(value).operands[..] else { return None };
    if op.is_commutative() && editor.get(left).is_constant() && !editor.get(right).is_constant() {
        return rewrite(editor, value, Op::Binary(op), &[right, left], editor.get(value).flags);
    }
    if let Add | Sub = op
        && let Some(simpler) = sums::cancel(editor, op, [left, right])
    {
        return Some(simpler);
    }
    width_of(editor, value)?;
    if op == AShr && editor.as_int(left).is_some_and(Int::is_all_ones) {
        return Some(left);
    }
    let simpler = match op {
        Add | Sub => sums::simplify(editor, value, op, [left, right]),
        And | Or | Xor => bits::simplify(editor, value, op, [left, right]),
        _ => products::simplify(editor, value, op, [left, right]),
    };
    simpler.or_else(|| match editor.op(left) {
        Op::Binary(_) => bits::drop_unread_work(editor, value, op, [left, right])
            .or_else(|| permutations::recognize(editor, value, op, [left, right])),
        Op::Select => selects::apply_to_arms(editor, value),
        _ => None,
    })
}

/// The least and the greatest value of an integer in one reading, given what is known of its bits.
fn bounds(editor: &Editor, value: ValueId, bits: KnownBits, signed: bool) -> (Int, Int) {
    if !signed || bits.possible.is_negative() == bits.certain.is_negative() {
        return (bits.certain, bits.possible);
    }
    let width = bits.possible.width();
    let is_extended = editor.op(value) == Op::Cast(CastOp::SExt);
    let source = if is_extended { editor.operand(value, 0) } else { value };
    let used = width_of(editor, source).unwrap_or(width);
    (Int::least(used, true).resize(width, true), Int::greatest(used, true).resize(width, true))
}

/// The width of an integer that is narrow enough to compute with.
fn width_of(editor: &Editor, value: ValueId) -> Option<u32> {
    editor.ty(value).int_width().filter(|&width| width <= Int::MAX_WIDTH)
}

/// The operands of `value`, if it is an `op` with a constant on the right.
fn as_binary_with_constant(
    editor: &Editor,
    value: ValueId,
    op: BinaryOp,
) -> Option<(ValueId, Int)> {
    let [left, right] = editor.as_binary(value, op)?;
    Some((left, editor.as_int(right)?))
}

/// `y`, if `value` is `known op y`, or the same with the operands of a commutative `op` swapped.
fn other_operand(editor: &Editor, value: ValueId, op: BinaryOp, known: ValueId) -> Option<ValueId> {
    match editor.as_binary(value, op)? {
        [left, right] if left == known => Some(right),
        [left, right] if right == known && op.is_commutative() => Some(left),
        _ => None,
    }
}

/// Whether `value` may be a loop's counter, before or after its step. Tests of those stay as they
/// are written: scalar evolution reads their flags, and a test of `%i` in place of `%i + 1` would
/// keep both in registers.
fn may_be_counter(editor: &Editor, value: ValueId) -> bool {
    let stepped = as_binary_with_constant(editor, value, BinaryOp::Add);
    editor.op(stepped.map_or(value, |(base, _)| base)) == Op::Phi
}

/// Makes `value` an operation on `left` and a constant.
fn rewrite_with_constant(
    editor: &mut Editor,
    value: ValueId,
    op: Op,
    (left, constant): (ValueId, Int),
    flags: Flags,
) -> Option<ValueId> {
    let constant = editor.int(constant);
    rewrite(editor, value, op, &[left, constant], flags)
}

/// Zero, in the type of `value`.
fn zero_like(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    Some(editor.int(Int::zero(width_of(editor, value)?)))
}
