//! Rewrites an instruction into the one form, among those that mean the same, that later passes
//! look for. No rule adds an instruction.

mod aggregates;
mod branches;
mod compares;
mod fold;
mod library;
mod loads;

pub(super) use branches::{simplify_branch, weigh_by_expectation};
use chrec_ir::{
    BinaryOp, CastOp, Editor, Flags, Instruction, Int, Intrinsic, Marks, Op, Predicate, Type,
    ValueId,
};
pub(crate) use compares::decide;
pub(super) use fold::fold;
pub(crate) use fold::only_incoming;
use fold::{fold_constants, join_addresses, join_constants};
pub(super) use library::does_nothing;

/// How many rules may apply to one instruction in a row.
const MAX_STEPS: usize = 6;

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
        Op::Cast(op) => cast(editor, value, op).or_else(|| fold_constants(editor, value)),
        Op::Compare(predicate) => compares::simplify(editor, value, predicate),
        Op::Select => select(editor, value),
        Op::Call => library::fold_call(editor, value),
        Op::Gep => join_addresses(editor, value),
        Op::FloatBinary(_) | Op::FloatNegate | Op::FloatCompare(_) => fold_constants(editor, value),
        Op::ExtractValue => aggregates::extract(editor, value),
        Op::InsertValue => aggregates::insert(editor, value),
        Op::Freeze => {
            Some(data.operands[0]).filter(|&operand| editor.get(operand).is_well_defined())
        }
        Op::Intrinsic(Intrinsic::Expect | Intrinsic::ExpectWithProbability) => {
            Some(data.operands[0])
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
    let flags = editor.get(value).flags;
    if op.is_commutative() && editor.get(left).is_constant() && !editor.get(right).is_constant() {
        return rewrite(editor, value, Op::Binary(op), &[right, left], flags);
    }
    if let AShr | SDiv | SRem = op
        && editor.is_non_negative(left)
        && (op == AShr || editor.is_non_negative(right))
    {
        let unsigned = if op == AShr {
            LShr
        } else if op == SDiv {
            UDiv
        } else {
            URem
        };
        return rewrite(editor, value, Op::Binary(unsigned), &[left, right], flags);
    }
    if let Some(constant) = editor.as_int(right) {
        return with_constant(editor, value, op, left, constant);
    }
    let undoes = |inner, op, other| editor.as_binary(inner, op).filter(|both| both[1] == other);
    match op {
        Add => undoes(left, Sub, right).or(undoes(right, Sub, left)).map(|both| both[0]),
        Sub => match (editor.as_binary(left, Add), editor.as_binary(right, Sub)) {
            (Some([one, other]), _) if other == right => Some(one),
            (Some([one, other]), _) if one == right => Some(other),
            (_, Some([one, other])) if one == left => Some(other),
            _ => None,
        },
        _ => None,
    }
}

fn with_constant(
    editor: &mut Editor,
    value: ValueId,
    op: BinaryOp,
    left: ValueId,
    constant: Int,
) -> Option<ValueId> {
    use BinaryOp::*;
    let (width, flags, none) = (constant.width(), editor.get(value).flags, Flags::empty());
    let inner =
        editor.as_binary(left, op).and_then(|[base, other]| Some((base, editor.as_int(other)?)));
    // The least signed value is its own negation, and a power of two only when read as unsigned.
    let signed_flag = if constant == Int::least(width, true) { none } else { flags & Flags::NSW };
    let exponent = constant.exact_log2().map(|exponent| Int::new(width, exponent.into()));
    let (op, left, constant, flags) = match (op, inner, exponent) {
        (Add, Some(_), _) => return join_constants(editor, value, left, constant),
        (Sub, ..) => (Add, left, -constant, signed_flag),
        (SDiv, ..) if constant.is_one() => return Some(left),
        (URem | SRem, ..) if constant.is_one() => return Some(editor.int(Int::zero(width))),
        (Mul | And | Or | Xor, Some((base, first)), _) => {
            (op, base, first.binary(op, none, constant).ok()?, none)
        }
        (Shl | LShr | AShr, Some((base, first)), _)
            if first.unsigned().saturating_add(constant.unsigned()) < width.into() =>
        {
            (op, base, first + constant, flags & editor.get(left).flags)
        }
        (Mul, _, Some(exponent)) => (Shl, left, exponent, flags & Flags::NUW | signed_flag),
        (UDiv, _, Some(exponent)) => (LShr, left, exponent, flags),
        (URem, _, Some(_)) => (And, left, constant - Int::one(width), none),
        (And, ..) => {
            let possible = possible_bits(editor, left)?.unsigned();
            return match possible & constant.unsigned() {
                0 => Some(editor.int(Int::zero(width))),
                kept => (kept == possible).then_some(left),
            };
        }
        (Xor, ..) if width == 1 => {
            let Op::Compare(predicate) = editor.op(left) else { return None };
            let (operands, flags) =
                ([0, 1].map(|at| editor.operand(left, at)), editor.get(left).flags);
            return rewrite(editor, value, Op::Compare(predicate.inverse()), &operands, flags);
        }
        _ => return None,
    };
    let constant = editor.int(constant);
    rewrite(editor, value, Op::Binary(op), &[left, constant], flags)
}

fn cast(editor: &mut Editor, value: ValueId, op: CastOp) -> Option<ValueId> {
    let (operand, ty) = (editor.get(value).operands[0], editor.ty(value).clone());
    let source = || Some(editor.operand(operand, 0)).filter(|&source| *editor.ty(source) == ty);
    match (op, editor.op(operand)) {
        (CastOp::Bitcast, _) if *editor.ty(operand) == ty => Some(operand),
        (CastOp::Bitcast, Op::Cast(CastOp::Bitcast)) if ty.is_scalar() => {
            source().filter(|_| editor.ty(operand).is_scalar())
        }
        (CastOp::Trunc | CastOp::Bitcast, Op::Undef) => Some(editor.undef(ty)),
        (CastOp::ZExt | CastOp::SExt, Op::Undef) => zero(editor, &ty),
        (CastOp::PointerToInt, Op::Cast(CastOp::IntToPointer)) => {
            source().filter(|_| is_address_wide(editor, operand, &ty))
        }
        (CastOp::PointerToInt, Op::Null) if *editor.ty(operand) == Type::POINTER => {
            zero(editor, &ty)
        }
        (CastOp::IntToPointer, Op::Int)
            if ty == Type::POINTER && editor.get(operand).int() == Some(0) =>
        {
            Some(editor.zero(ty))
        }
        (CastOp::SExt, _) if editor.is_non_negative(operand) => {
            rewrite(editor, value, Op::Cast(CastOp::ZExt), &[operand], Flags::NNEG)
        }
        (CastOp::ZExt, Op::Cast(CastOp::Trunc)) => {
            let (source, width) = (source()?, ty.int_width().filter(|&width| width <= 64)?);
            let mask =
                editor.int(Int::all_ones(editor.ty(operand).int_width()?).resize(width, false));
            rewrite(editor, value, Op::Binary(BinaryOp::And), &[source, mask], Flags::empty())
        }
        (CastOp::Trunc, _) => truncation(editor, value, operand),
        _ => None,
    }
}

fn zero(editor: &mut Editor, ty: &Type) -> Option<ValueId> {
    Some(editor.int(Int::zero(ty.int_width().filter(|&width| width <= Int::MAX_WIDTH)?)))
}

/// Whether an integer of type `ty` holds just the address of `pointer`.
pub(super) fn is_address_wide(editor: &Editor, pointer: ValueId, ty: &Type) -> bool {
    let &Type::Pointer(space) = editor.ty(pointer) else { return false };
    let layout = editor.header().target.pointer(space);
    layout.integral && layout.index_width == layout.width && *ty == Type::Int(layout.width)
}

/// Leaves out the work on bits that a `trunc` drops, such as C's promotions to `int`.
fn truncation(editor: &mut Editor, value: ValueId, operand: ValueId) -> Option<ValueId> {
    use BinaryOp::*;
    editor.ty(operand).int_width().filter(|&width| width <= Int::MAX_WIDTH)?;
    let width = editor.ty(value).int_width()?;
    let Op::Binary(op @ (Add | Sub | Mul | And | Or | Xor)) = editor.op(operand) else {
        return None;
    };
    let both = editor.as_binary(operand, op)?;
    for [kept, other] in [both, [both[1], both[0]]] {
        let is_neutral = match op {
            And => editor.as_int(other).is_some_and(|mask| mask.resize(width, false).is_all_ones()),
            Or => possible_bits(editor, other)?.resize(width, false).is_zero(),
            _ => false,
        };
        if is_neutral {
            return rewrite(editor, value, Op::Cast(CastOp::Trunc), &[kept], Flags::empty());
        }
    }
    let narrow = |editor: &mut Editor, wide: ValueId| match editor.op(wide) {
        Op::Cast(CastOp::ZExt | CastOp::SExt) => {
            Some(editor.operand(wide, 0)).filter(|&source| *editor.ty(source) == Type::Int(width))
        }
        _ => editor.as_int(wide).map(|constant| editor.int(constant.resize(width, false))),
    };
    let operands = [narrow(editor, both[0])?, narrow(editor, both[1])?];
    rewrite(editor, value, Op::Binary(op), &operands, Flags::empty())
}

fn select(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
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
