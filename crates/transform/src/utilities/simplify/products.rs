//! Products, quotients and remainders. A shift by a constant is one of those by a power of two.

use chrec_ir::BinaryOp::{AShr, And, LShr, Mul, SDiv, SRem, Shl, UDiv, URem};
use chrec_ir::{BinaryOp, Editor, Flags, Int, Op, ValueId};

use super::sums::rewrite_as_negation;
use super::{as_binary_with_constant, possible_bits, rewrite, rewrite_with_constant, zero_like};

pub(super) fn simplify(
    editor: &mut Editor,
    value: ValueId,
    op: BinaryOp,
    [left, right]: [ValueId; 2],
) -> Option<ValueId> {
    let unsigned = match op {
        AShr => Some(LShr),
        SDiv => Some(UDiv),
        SRem => Some(URem),
        _ => None,
    };
    if let Some(unsigned) = unsigned
        && editor.is_non_negative(left)
        && (op == AShr || editor.is_non_negative(right))
    {
        return rewrite(
            editor,
            value,
            Op::Binary(unsigned),
            &[left, right],
            editor.get(value).flags,
        );
    }
    let Some(constant) = editor.as_int(right) else {
        return by_unknown_power(editor, value, op, [left, right]);
    };
    let joined = match op {
        Mul | Shl => multiply(editor, value),
        URem | SRem => remainder(editor, value, op, left, constant),
        _ => divide(editor, value),
    };
    joined.or_else(|| cheaper_operation(editor, value, op, left, constant))
}

/// `base * factor`
#[derive(Clone, Copy)]
pub(super) struct Multiple {
    pub(super) base: ValueId,
    pub(super) factor: Int,
    /// What a `mul` by the factor could promise.
    flags: Flags,
}

impl Multiple {
    pub(super) fn of(editor: &Editor, value: ValueId) -> Option<Multiple> {
        let Op::Binary(op @ (Mul | Shl)) = editor.op(value) else { return None };
        let (base, constant) = as_binary_with_constant(editor, value, op)?;
        let mut flags = editor.get(value).flags;
        let factor = if op == Shl { power_of_two(constant)? } else { constant };
        // `shl nsw i8 -1, 7` is -128, but `mul nsw i8 -1, -128` is poison.
        if op == Shl && factor.is_negative() {
            flags -= Flags::NSW;
        }
        Some(Multiple { base, factor, flags })
    }

    /// Whether the factor is positive and the product does not wrap, in one reading.
    pub(super) fn is_exact(self, editor: &Editor, signed: bool) -> bool {
        if self.factor.is_zero() || signed && self.factor.is_negative() {
            return false;
        }
        let fits = |greatest: Int| !greatest.overflows(Mul, self.factor, false);
        self.flags.contains(Flags::no_wrap(signed))
            || !signed && possible_bits(editor, self.base).is_some_and(fits)
    }
}

/// `base / divisor`, where the divisor is positive. An `ashr` rounds down and an `sdiv` towards zero.
#[derive(Clone, Copy)]
pub(super) struct Quotient {
    op: BinaryOp,
    pub(super) base: ValueId,
    pub(super) divisor: Int,
    pub(super) signed: bool,
    /// Whether there is no remainder.
    pub(super) is_exact: bool,
}

impl Quotient {
    pub(super) fn of(editor: &Editor, value: ValueId) -> Option<Quotient> {
        let Op::Binary(op @ (UDiv | SDiv | LShr | AShr)) = editor.op(value) else { return None };
        let (base, constant) = as_binary_with_constant(editor, value, op)?;
        let divisor = if op.is_shift() { power_of_two(constant)? } else { constant };
        let signed = matches!(op, SDiv | AShr);
        if divisor.is_zero() || signed && divisor.is_negative() {
            return None;
        }
        Some(Quotient {
            op,
            base,
            divisor,
            signed,
            is_exact: editor.get(value).flags.contains(Flags::EXACT),
        })
    }

    /// Makes `value` this quotient. The divisor of a shift must be a power of two.
    fn write(self, editor: &mut Editor, value: ValueId) -> Option<ValueId> {
        let constant = if self.op.is_shift() { exponent(self.divisor)? } else { self.divisor };
        let flags = if self.is_exact { Flags::EXACT } else { Flags::empty() };
        rewrite_with_constant(editor, value, Op::Binary(self.op), (self.base, constant), flags)
    }
}

fn power_of_two(exponent: Int) -> Option<Int> {
    Int::one(exponent.width()).binary(Shl, Flags::empty(), exponent).ok()
}

fn exponent(power: Int) -> Option<Int> {
    Some(Int::new(power.width(), power.exact_log2()?.into()))
}

/// `whole / part`, if that leaves no remainder.
pub(super) fn exact_ratio(whole: Int, part: Int, signed: bool) -> Option<Int> {
    whole.binary(if signed { SDiv } else { UDiv }, Flags::EXACT, part).ok()
}

/// A multiple of a multiple, or of a quotient.
fn multiply(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let outer = Multiple::of(editor, value)?;
    if let Some(inner) = Multiple::of(editor, outer.base) {
        let mut flags = outer.flags & inner.flags;
        if outer.factor.overflows(Mul, inner.factor, true) {
            flags -= Flags::NSW;
        }
        return rewrite_with_constant(
            editor,
            value,
            Op::Binary(Mul),
            (inner.base, outer.factor * inner.factor),
            flags,
        );
    }

    let inner = Quotient::of(editor, outer.base)?;
    if !inner.is_exact {
        // `x >> 3 << 3` clears three bits.
        let is_mask = inner.op.is_shift() && inner.divisor == outer.factor;
        if !is_mask {
            return None;
        }
        return rewrite_with_constant(
            editor,
            value,
            Op::Binary(And),
            (inner.base, -inner.divisor),
            Flags::empty(),
        );
    }
    if inner.signed && outer.factor.is_negative() {
        return None;
    }
    if let Some(factor) = exact_ratio(outer.factor, inner.divisor, false) {
        let flags = outer.flags & Flags::no_wrap(inner.signed);
        return rewrite_with_constant(editor, value, Op::Binary(Mul), (inner.base, factor), flags);
    }
    // A second division would cost more than the product.
    let divisor =
        exact_ratio(inner.divisor, outer.factor, false).filter(|_| inner.op.is_shift())?;
    Quotient { divisor, ..inner }.write(editor, value)
}

/// A quotient of a multiple, of a quotient, or of something small.
fn divide(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let Some(outer) = Quotient::of(editor, value) else {
        return join_arithmetic_shifts(editor, value);
    };
    if !outer.signed && possible_bits(editor, outer.base)? < outer.divisor {
        return zero_like(editor, value);
    }
    if let Some(inner) = Multiple::of(editor, outer.base) {
        return divide_multiple(editor, value, outer, inner);
    }
    let inner = Quotient::of(editor, outer.base).filter(|inner| inner.signed == outer.signed);
    match (outer.op, inner) {
        (UDiv, Some(inner))
        | (LShr, Some(inner @ Quotient { op: LShr, .. }))
        | (SDiv, Some(inner @ Quotient { op: SDiv, .. })) => {
            let divisor =
                inner.divisor.binary(Mul, Flags::no_wrap(outer.signed), outer.divisor).ok()?;
            Quotient {
                base: inner.base,
                divisor,
                is_exact: outer.is_exact && inner.is_exact,
                ..outer
            }
            .write(editor, value)
        }
        _ => join_arithmetic_shifts(editor, value),
    }
}

fn divide_multiple(
    editor: &mut Editor,
    value: ValueId,
    outer: Quotient,
    inner: Multiple,
) -> Option<ValueId> {
    if !inner.is_exact(editor, outer.signed) {
        // `x << 3 >> 3` clears three bits.
        if outer.op != LShr || inner.factor != outer.divisor {
            return None;
        }
        let mask =
            Int::all_ones(inner.factor.width()).binary(UDiv, Flags::empty(), inner.factor).ok()?;
        return rewrite_with_constant(
            editor,
            value,
            Op::Binary(And),
            (inner.base, mask),
            Flags::empty(),
        );
    }
    if let Some(factor) = exact_ratio(inner.factor, outer.divisor, false) {
        return rewrite_with_constant(
            editor,
            value,
            Op::Binary(Mul),
            (inner.base, factor),
            Flags::no_wrap(outer.signed),
        );
    }
    let divisor = exact_ratio(outer.divisor, inner.factor, false)?;
    Quotient { base: inner.base, divisor, ..outer }.write(editor, value)
}

/// An `ashr` keeps the sign bit. So two of them join even if they shift everything else out, and
/// one before a shift that leaves only the sign bit does nothing.
fn join_arithmetic_shifts(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let Op::Binary(op @ (AShr | LShr)) = editor.op(value) else { return None };
    let (inner, second) = as_binary_with_constant(editor, value, op)?;
    let (base, first) = as_binary_with_constant(editor, inner, AShr)?;
    let last = u128::from(first.width() - 1);
    if op == LShr && second.unsigned() != last {
        return None;
    }
    let amount =
        Int::new(first.width(), first.unsigned().saturating_add(second.unsigned()).min(last));
    let flags = editor.get(value).flags & editor.get(inner).flags;
    rewrite_with_constant(editor, value, Op::Binary(op), (base, amount), flags)
}

fn remainder(
    editor: &mut Editor,
    value: ValueId,
    op: BinaryOp,
    dividend: ValueId,
    divisor: Int,
) -> Option<ValueId> {
    let signed = op == SRem;
    if divisor.is_one() || signed && divisor.is_all_ones() {
        return zero_like(editor, value);
    }
    if !signed && possible_bits(editor, dividend)? < divisor {
        return Some(dividend);
    }
    if let Some(inner) = Multiple::of(editor, dividend)
        && exact_ratio(inner.factor, divisor, signed).is_some()
        && inner.is_exact(editor, signed)
    {
        return zero_like(editor, value);
    }
    // `x % 100 % 10` is `x % 10`.
    let (base, first) = as_binary_with_constant(editor, dividend, op)?;
    exact_ratio(first, divisor, signed)?;
    rewrite_with_constant(editor, value, Op::Binary(op), (base, divisor), Flags::empty())
}

/// Shifts, masks and negations in place of products and divisions.
fn cheaper_operation(
    editor: &mut Editor,
    value: ValueId,
    op: BinaryOp,
    left: ValueId,
    constant: Int,
) -> Option<ValueId> {
    let flags = editor.get(value).flags;
    let (op, constant, flags) = match (op, exponent(constant)) {
        (SDiv, _) if constant.is_one() => return Some(left),
        (Mul | SDiv, _) if constant.is_all_ones() => {
            return rewrite_as_negation(editor, value, left, flags & Flags::NSW);
        }
        // The least signed value is a power of two only when read as unsigned.
        (Mul, Some(exponent)) if constant.is_negative() => (Shl, exponent, flags - Flags::NSW),
        (Mul, Some(exponent)) => (Shl, exponent, flags),
        (UDiv, Some(exponent)) => (LShr, exponent, flags),
        (SDiv, Some(exponent)) if flags.contains(Flags::EXACT) && !constant.is_negative() => {
            (AShr, exponent, flags)
        }
        (URem, Some(_)) => (And, constant - Int::one(constant.width()), Flags::empty()),
        _ => return None,
    };
    rewrite_with_constant(editor, value, Op::Binary(op), (left, constant), flags)
}

/// `x * (1 << n)` is `x << n`, and `x / (1 << n)` is `x >> n`.
fn by_unknown_power(
    editor: &mut Editor,
    value: ValueId,
    op: BinaryOp,
    [left, right]: [ValueId; 2],
) -> Option<ValueId> {
    let exponent_of = |power: ValueId| {
        let [one, exponent] = editor.as_binary(power, Shl)?;
        editor.as_int(one)?.is_one().then_some(exponent)
    };
    let (op, operands) = match op {
        UDiv => (LShr, [left, exponent_of(right)?]),
        Mul => match exponent_of(right) {
            Some(exponent) => (Shl, [left, exponent]),
            None => (Shl, [right, exponent_of(left)?]),
        },
        _ => return None,
    };
    rewrite(editor, value, Op::Binary(op), &operands, editor.get(value).flags - Flags::NSW)
}
