//! Integer instructions on scalars that may be undef in part, or poison.
//!
//! An undef bit stands for both of its values, so a result is poison, or the behaviour undefined,
//! if that is so for some value of the operands.

use chrec_ir::{BinaryOp, CastOp, Fault, Flags, Int, Predicate};

use crate::Scalar;
use crate::stop::{Result, undefined};

/// How the bits of an integer are read as a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    pub(crate) fn is_signed(self) -> bool {
        self == Sign::Signed
    }
}

#[inline]
pub(crate) fn binary(op: BinaryOp, flags: Flags, left: Scalar, right: Scalar) -> Result<Scalar> {
    if op.is_division() {
        check_division(op, left, right)?;
    }
    let state = left.state.max(right.state);
    let Ok(bits) = left.bits.binary(op, flags, right.bits) else {
        return Ok(Scalar::poison(left.width()));
    };
    let result = Scalar::new(bits).tainted(state);
    if !left.has_undef() && !right.has_undef() {
        return Ok(result);
    }
    let may_be_poison = pairs(left, right).any(|(a, b)| a.binary(op, flags, b).is_err());
    Ok(result.with_undef(undef_bits(op, left, right)).poison_if(may_be_poison))
}

fn check_division(op: BinaryOp, left: Scalar, right: Scalar) -> Result<()> {
    if right.is_poison() {
        return undefined("division by poison");
    }
    if right.bits.is_zero() {
        return undefined(if right.has_undef() { "division by undef" } else { "division by zero" });
    }
    // Poison may be refined to any value, the least one among them.
    let may_be_least = left.is_poison() || left.least_signed() == Int::least(left.width(), true);
    let signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
    if signed && may_be_least && right.greatest_unsigned().is_all_ones() {
        return undefined("signed division overflows");
    }
    Ok(())
}

fn pairs(left: Scalar, right: Scalar) -> impl Iterator<Item = (Int, Int)> {
    left.extremes().into_iter().flat_map(move |left| right.extremes().map(|right| (left, right)))
}

/// The bits of a result that undef operand bits can reach.
fn undef_bits(op: BinaryOp, left: Scalar, right: Scalar) -> u128 {
    use BinaryOp::*;
    let either = left.undef.unsigned() | right.undef.unsigned();
    let may_be_one = |scalar: Scalar| scalar.bits.unsigned() | scalar.undef.unsigned();
    let from = |bit: u32| u128::MAX.checked_shl(bit).unwrap_or(0);
    match op {
        And => either & may_be_one(left) & may_be_one(right),
        Or => either & !left.bits.unsigned() & !right.bits.unsigned(),
        Xor => either,
        // A carry is certain if it is the same for the least and the greatest result.
        Add | Sub => {
            let (low, high) = (left.bits, left.greatest_unsigned());
            let (least, most) = (right.bits, right.greatest_unsigned());
            let ends =
                if op == Add { [low + least, high + most] } else { [low - most, high - least] };
            either | (ends[0].unsigned() ^ ends[1].unsigned())
        }
        Mul => {
            let reach = |undef: Int, other: Scalar| {
                from(undef.unsigned().trailing_zeros() + may_be_one(other).trailing_zeros())
            };
            reach(left.undef, right) | reach(right.undef, left)
        }
        Shl | LShr | AShr if !right.has_undef() => {
            left.undef.binary(op, Flags::empty(), right.bits).map_or(0, Int::unsigned)
        }
        _ if may_be_one(left) == 0 => 0,
        URem => !from(128 - (may_be_one(right) - 1).leading_zeros()),
        _ => u128::MAX,
    }
}

#[inline]
pub(crate) fn compare(predicate: Predicate, flags: Flags, left: Scalar, right: Scalar) -> Scalar {
    let answer = left.bits.compare(predicate, right.bits);
    let result = Scalar::new(Int::from_bool(answer)).tainted(left.state.max(right.state));
    let signs_differ =
        |(a, b): (Int, Int)| flags.contains(Flags::SAMESIGN) && a.is_negative() != b.is_negative();
    if !left.has_undef() && !right.has_undef() {
        return result.poison_if(signs_differ((left.bits, right.bits)));
    }
    let undecided = if predicate.is_equality() {
        let free = left.undef.unsigned() | right.undef.unsigned();
        (left.bits.unsigned() ^ right.bits.unsigned()) & !free == 0
    } else {
        pairs(left, right).any(|(a, b)| a.compare(predicate, b) != answer)
    };
    result.with_undef(undecided.into()).poison_if(pairs(left, right).any(signs_differ))
}

/// `trunc`, `zext` or `sext`. The result is based on no object.
#[inline]
pub(crate) fn cast(op: CastOp, flags: Flags, value: Scalar, width: u32) -> Scalar {
    let signed = op == CastOp::SExt;
    let poison = !flags.is_empty()
        && value.extremes().iter().any(|bits| bits.cast(op, flags, width) == Err(Fault::Poison));
    let (bits, undef) = (value.bits.resize(width, signed), value.undef.resize(width, signed));
    Scalar { undef, state: value.state, ..Scalar::new(bits) }.poison_if(poison)
}

pub(crate) fn select(condition: Scalar, if_true: Scalar, if_false: Scalar) -> Scalar {
    let picked = if condition.has_undef() {
        let differing = if_true.bits.unsigned() ^ if_false.bits.unsigned();
        let undef = differing | if_true.undef.unsigned() | if_false.undef.unsigned();
        if_true.with_undef(undef).tainted(if_false.state)
    } else if condition.bits.is_one() {
        if_true
    } else {
        if_false
    };
    picked.tainted(condition.state)
}

/// A minimum or a maximum: `left` if it compares so with `right`, and otherwise `right`.
pub(crate) fn pick(predicate: Predicate, left: Scalar, right: Scalar) -> Scalar {
    let mut picks_left = compare(predicate, Flags::empty(), left, right);
    // A tie may go either way, which decides `umin(0, undef)`.
    if picks_left.has_undef() {
        picks_left = compare(predicate.swapped().inverse(), Flags::empty(), left, right);
    }
    select(picks_left, left, right).without_provenance()
}

/// `llvm.abs`
pub(crate) fn absolute(value: Scalar, least_is_poison: Scalar) -> Scalar {
    let may_be_least = value.least_signed() == Int::least(value.width(), true);
    strict(value.width(), &[value, least_is_poison], || Some(value.bits.signed().unsigned_abs()))
        .poison_if(may_be_least && least_is_poison.bits.is_one())
}

/// A sum or a difference that stops at the limits of its type.
pub(crate) fn saturate(op: BinaryOp, sign: Sign, operands: &[Scalar]) -> Scalar {
    let (left, right) = (operands[0].bits, operands[1].bits);
    let signed = sign.is_signed();
    let overflows_downwards = if signed { left.is_negative() } else { op == BinaryOp::Sub };
    let result = if !left.overflows(op, right, signed) {
        if op == BinaryOp::Add { left + right } else { left - right }
    } else if overflows_downwards {
        Int::least(left.width(), signed)
    } else {
        Int::greatest(left.width(), signed)
    };
    strict(left.width(), operands, || Some(result.unsigned()))
}

/// Joins the first two operands and shifts them by the third. `shl` keeps the high half, and `lshr`
/// the low one.
pub(crate) fn funnel_shift(direction: BinaryOp, operands: &[Scalar]) -> Scalar {
    let width = operands[0].width();
    let amount = (operands[2].bits.unsigned() % u128::from(width)) as u32;
    let to_the_left = if direction == BinaryOp::Shl { amount } else { width - amount };
    let shifted = |high: Int, low: Int| {
        let high = high.unsigned().checked_shl(to_the_left).unwrap_or(0);
        high | low.unsigned().checked_shr(width - to_the_left).unwrap_or(0)
    };
    let result = strict(width, operands, || Some(shifted(operands[0].bits, operands[1].bits)));
    if !result.has_undef() || operands[2].has_undef() {
        return result;
    }
    // Undef bits move like the others.
    let bits = Int::new(width, shifted(operands[0].bits, operands[1].bits));
    Scalar { bits, ..result }.with_undef(shifted(operands[0].undef, operands[1].undef))
}

/// What `compute` makes of the operands' bits; wholly undef if any of those is.
pub(crate) fn strict(
    width: u32,
    operands: &[Scalar],
    compute: impl FnOnce() -> Option<u128>,
) -> Scalar {
    let result = match compute() {
        None => Scalar::poison(width),
        Some(_) if operands.iter().any(|operand| operand.has_undef()) => Scalar::undef(width),
        Some(bits) => Scalar::new(Int::new(width, bits)),
    };
    operands.iter().fold(result, |result, operand| result.tainted(operand.state))
}
