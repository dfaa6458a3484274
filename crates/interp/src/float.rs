//! `float` and `double` arithmetic.

use chrec_ir::{CastOp, Flags, FloatKind, FloatOp, FloatPredicate, Int, Type};

use crate::Scalar;
use crate::integer::strict;
use crate::stop::{Step, unsupported};

/// Refuses the formats that the host has no arithmetic for.
pub(crate) fn check_format(ty: &Type) -> Step<()> {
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
        CastOp::FloatToSigned | CastOp::FloatToUnsigned => strict(width, &[value], || {
            to_integer(number(value), width, op == CastOp::FloatToSigned)
                .filter(|_| !value.has_undef())
        }),
        CastOp::SignedToFloat => {
            strict(width, &[value], || Some(from_integer!(value.bits.signed())))
        }
        CastOp::UnsignedToFloat => {
            strict(width, &[value], || Some(from_integer!(value.bits.unsigned())))
                .poison_if(flags.contains(Flags::NNEG) && value.extremes()[2].is_negative())
        }
        _ => rounded(width, flags, &[value], number(value)),
    }
}

/// `number` without its fraction, if that fits.
pub(crate) fn to_integer(number: f64, width: u32, signed: bool) -> Option<u128> {
    let (whole, end) = (number.trunc(), 2_f64.powi((width - u32::from(signed)) as i32));
    match signed {
        true => (-end..end).contains(&whole).then_some(whole as i128 as u128),
        false => (0.0..end).contains(&whole).then_some(whole as u128),
    }
}

/// The function of this name in C's library or among the intrinsics, if there is one.
pub(crate) fn mathematics(name: &str, flags: Flags, operands: &[Scalar]) -> Option<Scalar> {
    let width = operands.first()?.width();
    let numbers: smallvec::SmallVec<[f64; 3]> = operands.iter().copied().map(number).collect();
    let result = match (name, &numbers[..]) {
        ("fabs", [x]) => x.abs(),
        ("sqrt", [x]) => x.sqrt(),
        ("cbrt", [x]) => x.cbrt(),
        ("floor", [x]) => x.floor(),
        ("ceil", [x]) => x.ceil(),
        ("trunc", [x]) => x.trunc(),
        ("round", [x]) => x.round(),
        ("rint" | "nearbyint" | "roundeven", [x]) => x.round_ties_even(),
        ("sin", [x]) => x.sin(),
        ("cos", [x]) => x.cos(),
        ("tan", [x]) => x.tan(),
        ("asin", [x]) => x.asin(),
        ("acos", [x]) => x.acos(),
        ("atan", [x]) => x.atan(),
        ("exp", [x]) => x.exp(),
        ("exp2", [x]) => x.exp2(),
        ("log", [x]) => x.ln(),
        ("log2", [x]) => x.log2(),
        ("log10", [x]) => x.log10(),
        ("pow", &[x, y]) => x.powf(y),
        ("powi", &[x, _]) => x.powi(operands[1].bits.signed() as i32),
        ("ldexp", &[x, _]) => scaled(x, operands[1].bits.signed()),
        ("fmod", [x, y]) => x % y,
        ("atan2", &[x, y]) => x.atan2(y),
        ("copysign", &[x, y]) => x.copysign(y),
        ("minnum" | "minimumnum", &[x, y]) if x == y => std::cmp::min_by(x, y, f64::total_cmp),
        ("maxnum" | "maximumnum", &[x, y]) if x == y => std::cmp::max_by(x, y, f64::total_cmp),
        ("minnum" | "minimumnum" | "fmin", &[x, y]) => x.min(y),
        ("maxnum" | "maximumnum" | "fmax", &[x, y]) => x.max(y),
        ("minimum" | "maximum", [x, y]) if x.is_nan() || y.is_nan() => f64::NAN,
        ("minimum", &[x, y]) => std::cmp::min_by(x, y, f64::total_cmp),
        ("maximum", &[x, y]) => std::cmp::max_by(x, y, f64::total_cmp),
        ("fma", &[x, y, z]) if width == 32 => (x as f32).mul_add(y as f32, z as f32).into(),
        ("fma", &[x, y, z]) => x.mul_add(y, z),
        ("fmuladd", &[_, _, z]) => {
            number(binary(FloatOp::Mul, Flags::empty(), operands[0], operands[1])) + z
        }
        _ => return None,
    };
    Some(rounded(width, flags, operands, result))
}

/// `number` times two to the `exponent`, a power that may itself be beyond a `double`.
fn scaled(mut number: f64, exponent: i128) -> f64 {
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
