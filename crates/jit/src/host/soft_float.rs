//! Conversions and comparisons for the formats that the processor or Cranelift lacks.
//!
//! Every number is taken apart into a sign, an exponent and a significand of 128 bits, which holds
//! any of them exactly. So each conversion rounds once, to nearest with ties to even.

use std::cmp::Ordering;

/// A binary floating-point format. Generated code passes it as a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub(crate) enum Format {
    Half,
    BFloat,
    Single,
    Double,
    /// `x86_fp80`, which alone stores the leading bit of its significand.
    Extended,
    Quad,
}

enum Magnitude {
    Zero,
    /// `significand * 2^(exponent - 127)`, with the top bit of the significand set.
    Finite {
        exponent: i32,
        significand: u128,
    },
    Infinite,
    /// The payload starts at the top bit.
    NotANumber(u128),
}

impl Format {
    pub(crate) fn bits(self) -> u32 {
        1 + self.exponent_bits() + self.stored_bits()
    }

    /// How many bits follow the leading one.
    pub(crate) fn fraction_bits(self) -> u32 {
        match self {
            Format::Half => 10,
            Format::BFloat => 7,
            Format::Single => 23,
            Format::Double => 52,
            Format::Extended => 63,
            Format::Quad => 112,
        }
    }

    fn exponent_bits(self) -> u32 {
        match self {
            Format::Half => 5,
            Format::BFloat | Format::Single => 8,
            Format::Double => 11,
            Format::Extended | Format::Quad => 15,
        }
    }

    fn stored_bits(self) -> u32 {
        self.fraction_bits() + u32::from(self == Format::Extended)
    }

    fn bias(self) -> i32 {
        (1 << (self.exponent_bits() - 1)) - 1
    }

    /// The bits of a number, given those that it would have with no stored leading bit.
    pub(crate) fn stored(self, plain: u128) -> u128 {
        if self != Format::Extended {
            return plain;
        }
        let (upper, fraction) = (plain >> 63, plain & low_bits(63));
        upper << 64 | u128::from(upper & low_bits(15) != 0) << 63 | fraction
    }

    /// The bits of positive infinity, with no stored leading bit.
    pub(crate) fn plain_infinity(self) -> u128 {
        low_bits(self.exponent_bits()) << self.fraction_bits()
    }

    pub(crate) fn one(self) -> u128 {
        self.pack(false, finite(1, 0))
    }

    fn unpack(self, bits: u128) -> (bool, Magnitude) {
        let width = self.fraction_bits();
        let field = bits >> self.stored_bits() & low_bits(self.exponent_bits());
        let fraction = bits & low_bits(width);
        let least_scale = 1 - self.bias() - width as i32;
        let magnitude = match field {
            0 => finite(bits & low_bits(self.stored_bits()), least_scale),
            _ if field < low_bits(self.exponent_bits()) => {
                finite(1 << width | fraction, least_scale + field as i32 - 1)
            }
            _ if fraction == 0 => Magnitude::Infinite,
            _ => Magnitude::NotANumber(fraction << (128 - width)),
        };
        (bits >> (self.bits() - 1) & 1 == 1, magnitude)
    }

    fn pack(self, is_negative: bool, magnitude: Magnitude) -> u128 {
        let (width, infinity) = (self.fraction_bits(), self.plain_infinity());
        let plain = match magnitude {
            Magnitude::Zero => 0,
            Magnitude::Finite { exponent, significand } if exponent <= self.bias() => {
                // A subnormal number has the least exponent, and loses more bits instead.
                let field = (exponent + self.bias()).max(1);
                let lost = 127 - width + (field - exponent - self.bias()) as u32;
                // The leading bit, and any carry from rounding, add to the exponent.
                ((field as u128 - 1) << width) + shift_and_round(significand, lost)
            }
            Magnitude::Finite { .. } | Magnitude::Infinite => infinity,
            Magnitude::NotANumber(payload) => infinity | (payload | 1 << 127) >> (128 - width),
        };
        self.stored(plain) | u128::from(is_negative) << (self.bits() - 1)
    }
}

fn low_bits(count: u32) -> u128 {
    (1 << count) - 1
}

/// `integer * 2^scale`
fn finite(integer: u128, scale: i32) -> Magnitude {
    match integer.checked_ilog2() {
        Some(top) => {
            Magnitude::Finite { exponent: scale + top as i32, significand: integer << (127 - top) }
        }
        None => Magnitude::Zero,
    }
}

/// `count` is at least one.
fn shift_and_round(value: u128, count: u32) -> u128 {
    if count > 128 {
        return 0;
    }
    let (kept, lost) = (value.unbounded_shr(count), value << (128 - count));
    match lost.cmp(&(1 << 127)) {
        Ordering::Less => kept,
        Ordering::Equal => kept + (kept & 1),
        Ordering::Greater => kept + 1,
    }
}

pub(super) extern "C" fn convert_float(bits: u128, from: Format, to: Format) -> u128 {
    let (is_negative, magnitude) = from.unpack(bits);
    to.pack(is_negative, magnitude)
}

pub(super) extern "C" fn integer_to_float(integer: u128, is_signed: bool, to: Format) -> u128 {
    let is_negative = is_signed && integer.cast_signed() < 0;
    to.pack(is_negative, finite(if is_negative { integer.wrapping_neg() } else { integer }, 0))
}

/// It rounds towards zero and saturates. A NaN gives zero.
pub(super) extern "C" fn float_to_integer(bits: u128, is_signed: bool, from: Format) -> u128 {
    let (is_negative, magnitude) = from.unpack(bits);
    let size = match magnitude {
        Magnitude::Zero | Magnitude::NotANumber(_) => 0,
        Magnitude::Finite { exponent: exponent @ ..128, significand } => {
            significand.unbounded_shr((127 - exponent) as u32)
        }
        Magnitude::Finite { .. } | Magnitude::Infinite => u128::MAX,
    };
    match (is_signed, is_negative) {
        (false, false) => size,
        (false, true) => 0,
        (true, false) => size.min(i128::MAX.cast_unsigned()),
        (true, true) => size.min(i128::MIN.cast_unsigned()).wrapping_neg(),
    }
}

/// A `double` that compares with zero as `left` does with `right`.
pub(super) extern "C" fn compare_floats(left: u128, right: u128, format: Format) -> f64 {
    // Without their signs, numbers are in the order of their bits.
    let rank = |bits: u128| {
        let size = (bits & low_bits(format.bits() - 1)).cast_signed();
        match format.unpack(bits) {
            (_, Magnitude::NotANumber(_)) => None,
            (is_negative, _) => Some(if is_negative { -size } else { size }),
        }
    };
    match (rank(left), rank(right)) {
        (Some(left), Some(right)) => f64::from(left.cmp(&right) as i8),
        _ => f64::NAN,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Bit patterns with long runs of ones and zeros, which is where rounding goes wrong.
    fn patterns() -> impl Iterator<Item = u128> {
        let mut random = fastrand::Rng::with_seed(1);
        (0..300_000).map(move |_| {
            let run = u128::MAX >> random.u32(..128) << random.u32(..128);
            match random.u8(..3) {
                0 => random.u128(..) & !run,
                1 => random.u128(..) | run,
                _ => random.u128(..) >> random.u32(..128),
            }
        })
    }

    #[test]
    fn conversions_agree_with_the_processor() {
        for bits in patterns() {
            let double = f64::from_bits(bits as u64);
            let own = u128::from(double.to_bits());
            if !double.is_nan() {
                assert_eq!(
                    convert_float(own, Format::Double, Format::Single),
                    (double as f32).to_bits().into()
                );
                for wide in [Format::Extended, Format::Quad] {
                    assert_eq!(
                        convert_float(
                            convert_float(own, Format::Double, wide),
                            wide,
                            Format::Double
                        ),
                        own
                    );
                }
            }
            assert_eq!(float_to_integer(own, true, Format::Double), double as i128 as u128);
            assert_eq!(float_to_integer(own, false, Format::Double), double as u128);
            assert_eq!(
                integer_to_float(bits, false, Format::Single),
                (bits as f32).to_bits().into()
            );
            assert_eq!(
                integer_to_float(bits, true, Format::Double),
                (bits as i128 as f64).to_bits().into()
            );

            let other = f64::from_bits((bits >> 64) as u64);
            let order = compare_floats(own, other.to_bits().into(), Format::Double);
            assert_eq!(order.partial_cmp(&0.0), double.partial_cmp(&other));
        }
    }
}
