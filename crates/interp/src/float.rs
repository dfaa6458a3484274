//! `float` and `double` arithmetic.

use chrec_ir::{CastOp, Flags, FloatKind, FloatOp, FloatPredicate, Int, Type};

use crate::Scalar;
use crate::integer::{Sign, strict};
use crate::stop::{Result, unsupported};

/// Refuses the formats that the host has no arithmetic for.
pub(crate) fn check_format(ty: &Type) -> Result<()> {
    match ty.scalar() {
        Type::Float(kind) if !matches!(kind, FloatKind::Single | FloatKind::Double) => {
            unsupported(format!("arithmetic on {}", kind.keyword()))
        }
        _ => Ok(()),
    }
}

pub(crate) fn number(scalar: Scalar) -> f64 {
    match scalar.width() {
        32 => f32::from_bits(scalar.bits.unsigned() as u32).into(),
        _ => f64::from_bits(scalar.bits.unsigned() as u64),
    }
}

/// A `double` has so many more digits that rounding twice is exact for the basic operations.
pub(crate) fn bits(width: u32, number: f64) -> u128 {
    if width == 32 { (number as f32).to_bits().into() } else { number.to_bits().into() }
}

/// Whether `nnan` or `ninf` rules this value out.
pub(crate) fn is_excluded(flags: Flags, scalar: Scalar) -> bool {
    flags.contains(Flags::NNAN) && (scalar.has_undef() || number(scalar).is_nan())
        || flags.contains(Flags::NINF) && (scalar.has_undef() || number(scalar).is_infinite())
}

/// The result of an operation on floats that gave `result`.
pub(crate) fn rounded(width: u32, flags: Flags, operands: &[Scalar], result: f64) -> Scalar {
    let result = strict(width, operands, || Some(bits(width, result)));
    result.poison_if(operands.iter().chain([&result]).any(|&value| is_excluded(flags, value)))
}

pub(crate) fn binary(op: FloatOp, flags: Flags, left: Scalar, right: Scalar) -> Scalar {
    let (a, b) = (number(left), number(right));
    let result = match op {
        FloatOp::Add => a + b,
        FloatOp::Sub => a - b,
        FloatOp::Mul => a * b,
        FloatOp::Div => a / b,
        FloatOp::Rem => a % b,
    };
    rounded(left.width(), flags, &[left, right], result)
}

pub(crate) fn negate(flags: Flags, value: Scalar) -> Scalar {
    let sign = Int::least(value.width(), true).unsigned();
    strict(value.width(), &[value], || Some(value.bits.unsigned() ^ sign))
        .poison_if(is_excluded(flags, value))
}

pub(crate) fn compare(predicate: FloatPredicate, flags: Flags, a: Scalar, b: Scalar) -> Scalar {
    let bit = match number(a).partial_cmp(&number(b)) {
        Some(std::cmp::Ordering::Equal) => 0,
        Some(std::cmp::Ordering::Greater) => 1,
        Some(std::cmp::Ordering::Less) => 2,
        None => 3,
    };
    strict(1, &[a, b], || Some(predicate as u128 >> bit))
        .poison_if(is_excluded(flags, a) || is_excluded(flags, b))
}

/// A cast from or to a float.
pub(crate) fn cast(op: CastOp, flags: Flags, value: Scalar, width: u32) -> Scalar {
    // Straight to the narrower format, since going by way of `double` would round twice.
    macro_rules! from_integer {
        ($integer:expr) => {
            match width {
                32 => u128::from(($integer as f32).to_bits()),
                _ => u128::from(($integer as f64).to_bits()),
            }
        };
    }
    match op {
        CastOp::FloatToSigned | CastOp::FloatToUnsigned => {
            let sign = if op == CastOp::FloatToSigned { Sign::Signed } else { Sign::Unsigned };
            strict(width, &[value], || to_integer(number(value), width, sign))
                .poison_if(value.has_undef())
        }
        CastOp::SignedToFloat => {
            strict(width, &[value], || Some(from_integer!(value.bits.signed())))
        }
        CastOp::UnsignedToFloat => {
            strict(width, &[value], || Some(from_integer!(value.bits.unsigned())))
                .poison_if(flags.contains(Flags::NNEG) && value.least_signed().is_negative())
        }
        _ => rounded(width, flags, &[value], number(value)),
    }
}

/// `number` without its fraction, if that fits.
pub(crate) fn to_integer(number: f64, width: u32, sign: Sign) -> Option<u128> {
    let whole = number.trunc();
    let end = 2_f64.powi((width - u32::from(sign.is_signed())) as i32);
    match sign {
        Sign::Signed => (-end..end).contains(&whole).then_some(whole as i128 as u128),
        Sign::Unsigned => (0.0..end).contains(&whole).then_some(whole as u128),
    }
}

/// IEEE 754's `minimum`: a NaN wins, and -0 is below +0.
pub(crate) fn minimum(x: f64, y: f64) -> f64 {
    if x.is_nan() || y.is_nan() { f64::NAN } else { std::cmp::min_by(x, y, f64::total_cmp) }
}

pub(crate) fn maximum(x: f64, y: f64) -> f64 {
    if x.is_nan() || y.is_nan() { f64::NAN } else { std::cmp::max_by(x, y, f64::total_cmp) }
}

/// IEEE 754's `minimumNumber`: a number wins over a NaN, and -0 is below +0.
pub(crate) fn minimum_number(x: f64, y: f64) -> f64 {
    if x == y { minimum(x, y) } else { x.min(y) }
}

pub(crate) fn maximum_number(x: f64, y: f64) -> f64 {
    if x == y { maximum(x, y) } else { x.max(y) }
}

/// `x * y + z`, rounded once and in the operands' own format.
pub(crate) fn fused_multiply_add(x: Scalar, y: Scalar, z: Scalar) -> f64 {
    let width = x.width();
    let [x, y, z] = [x, y, z].map(number);
    if width == 32 { (x as f32).mul_add(y as f32, z as f32).into() } else { x.mul_add(y, z) }
}

/// The first result of C's `modf`.
pub(crate) fn fraction(number: f64) -> f64 {
    if number.is_infinite() { 0_f64.copysign(number) } else { number % 1.0 }
}

/// C's `frexp`: a magnitude from a half up to one, and the power of two that restores `number`.
pub(crate) fn split_exponent(number: f64) -> (f64, i128) {
    if number == 0.0 || !number.is_finite() {
        return (number, 0);
    }
    // A subnormal number has no exponent field to read until it has been scaled up.
    let lift = if number.is_subnormal() { 64 } else { 0 };
    let exponent = i128::from(scale(number, lift).to_bits() >> 52 & 0x7FF) - 1022 - lift;
    (scale(number, -exponent), exponent)
}

/// `number` times two to the `exponent`, a power that may itself be beyond a `double`.
pub(crate) fn scale(mut number: f64, exponent: i128) -> f64 {
    let mut exponent = exponent.clamp(-2200, 2200) as f64;
    while exponent.abs() > 1022.0 {
        // Over 53 remain after such a step, so what it has to round ends as zero anyway.
        let step = 969_f64.copysign(exponent);
        number *= step.exp2();
        exponent -= step;
    }
    number * exponent.exp2()
}

/// The bit of `llvm.is.fpclass`'s mask that stands for this value's class.
pub(crate) fn class(value: Scalar) -> u32 {
    use std::num::FpCategory;
    let bits = value.bits.unsigned();
    let (category, quiet) = match value.width() {
        32 => (f32::from_bits(bits as u32).classify(), bits >> 22 & 1),
        _ => (number(value).classify(), bits >> 51 & 1),
    };
    let from_zero = match category {
        FpCategory::Nan => return quiet as u32,
        FpCategory::Zero => 0,
        FpCategory::Subnormal => 1,
        FpCategory::Normal => 2,
        FpCategory::Infinite => 3,
    };
    if value.bits.is_negative() { 5 - from_zero } else { 6 + from_zero }
}
