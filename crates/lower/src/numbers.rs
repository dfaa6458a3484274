//! Integer and floating-point literals.

use chrec_ir::{FloatKind, Int};
use num_bigint::BigInt;

/// Reading and printing a number take time that grows with the square of its length.
pub(crate) const MAX_DIGITS: usize = 20_000;

/// An integer literal, wrapped to `width` bits and read as signed.
pub(crate) fn big_integer(text: &str, width: u32) -> Option<BigInt> {
    if text.len() > MAX_DIGITS {
        return None;
    }
    let mut number = match text.split_at_checked(3) {
        Some(("u0x" | "s0x", digits)) => BigInt::parse_bytes(digits.as_bytes(), 16)?,
        _ => text.parse().ok()?,
    };
    let one = || BigInt::from(1);
    if text.starts_with('s') && number.bits() > 0 {
        number -= one() << number.bits();
    }
    if number.bits() >= u64::from(width) {
        number &= (one() << width) - 1;
        if number.bit(u64::from(width) - 1) {
            number -= one() << width;
        }
    }
    Some(number)
}

/// An integer literal of a width that is computed with.
#[inline]
pub(crate) fn integer(text: &str, width: u32) -> Option<Int> {
    if width > Int::MAX_WIDTH {
        return None;
    }
    let value = match text {
        "true" => 1,
        "false" => 0,
        _ => text
            .parse::<i64>()
            .ok()
            .map(i128::from)
            .or_else(|| big_integer(text, width)?.try_into().ok())?,
    };
    Some(Int::from_signed(width, value))
}

/// The bits of a number that fits `width`, lowest word first, with zeros above that width.
pub(crate) fn words(number: &BigInt, width: u32) -> Box<[u64]> {
    let mask: BigInt = (BigInt::from(1) << width) - 1;
    let mut words = (number & mask).to_u64_digits().1;
    words.resize(width.div_ceil(64) as usize, 0);
    words.into()
}

/// The bits of a literal in a format of over 64 bits, lowest word first.
pub(crate) fn wide_float_words(text: &str, kind: FloatKind) -> Option<[u64; 2]> {
    let hex = |digits: &str| {
        if digits.is_empty() { Some(0) } else { u64::from_str_radix(digits, 16).ok() }
    };
    let digits = text.strip_prefix(match kind {
        FloatKind::X86Extended => "0xK",
        FloatKind::Quad => "0xL",
        _ => "0xM",
    })?;
    if kind == FloatKind::X86Extended {
        let (high, low) = digits.split_at(digits.len().min(4));
        return Some([hex(low)?, hex(high)?]);
    }
    let (low, high) = digits.split_at(if digits.len() < 16 { 0 } else { 16 });
    Some([hex(low)?, hex(high)?])
}

/// The bits of a literal in a format of at most 64 bits, if it is exact there.
pub(crate) fn float_bits(text: &str, kind: FloatKind) -> Option<u64> {
    let hex = |digits| u64::from_str_radix(digits, 16).ok();
    let double = match (text.strip_prefix("0x"), kind) {
        (Some(digits), FloatKind::Half) if digits.starts_with('H') => return hex(&digits[1..]),
        (Some(digits), FloatKind::BFloat) if digits.starts_with('R') => return hex(&digits[1..]),
        (Some(digits), _) => hex(digits)?,
        (None, _) => text.parse::<f64>().ok()?.to_bits(),
    };
    match kind {
        FloatKind::Half => narrow(double, 5, 10),
        FloatKind::BFloat => narrow(double, 8, 7),
        FloatKind::Single => narrow(double, 8, 23),
        _ => Some(double),
    }
}

/// The same number as `double` in a smaller format.
fn narrow(double: u64, exponent_bits: u32, fraction_bits: u32) -> Option<u64> {
    let (exponent, fraction) = ((double >> 52 & 0x7FF) as i64, double & ((1 << 52) - 1));
    let top = (1_i64 << exponent_bits) - 1;
    let dropped = 52 - fraction_bits;
    let (exponent, fraction, dropped) = match exponent - 1023 + top / 2 {
        _ if exponent == 0x7FF => (top, fraction, dropped),
        _ if double << 1 == 0 => (0, 0, dropped),
        biased if biased >= top => return None,
        biased @ 1.. => (biased, fraction, dropped),
        biased => (0, fraction | 1 << 52, dropped + (1 - biased) as u32),
    };
    let sign = double >> 63 << (exponent_bits + fraction_bits);
    (fraction.trailing_zeros() >= dropped)
        .then(|| sign | (exponent as u64) << fraction_bits | fraction >> dropped)
}
