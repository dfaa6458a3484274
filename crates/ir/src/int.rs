//! Integers of 1 to 128 bits, and what LLVM's instructions make of them.

use std::fmt;
use std::ops::{Add, Mul, Neg, Not, Sub};

use crate::{BinaryOp, CastOp, Flags, Predicate};

/// A bit pattern with a width. The operators wrap.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Int {
    // Two words rather than a `u128`, whose alignment would pad every holder.
    high: u64,
    low: u64,
    width: u32,
}

/// Why an operation has no ordinary result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The result is poison.
    Poison,
    /// The operation is undefined, as a division by zero is.
    UndefinedBehavior,
}

impl Int {
    /// Wider integers pass through the optimiser, but nothing is computed with them.
    pub const MAX_WIDTH: u32 = 128;

    /// The low `width` bits of `bits`.
    #[inline]
    pub fn new(width: u32, bits: u128) -> Int {
        debug_assert!((1..=Self::MAX_WIDTH).contains(&width));
        let bits = bits & (u128::MAX >> (128 - width));
        Int { high: (bits >> 64) as u64, low: bits as u64, width }
    }

    /// The low `width` bits of `value`.
    #[inline]
    pub fn from_signed(width: u32, value: i128) -> Int {
        Int::new(width, value as u128)
    }

    /// An `i1`.
    pub fn from_bool(value: bool) -> Int {
        Int::new(1, value.into())
    }

    /// Zero, in this width.
    pub fn zero(width: u32) -> Int {
        Int::new(width, 0)
    }

    /// One, in this width.
    pub fn one(width: u32) -> Int {
        Int::new(width, 1)
    }

    /// Minus one, in this width.
    pub fn all_ones(width: u32) -> Int {
        Int::new(width, u128::MAX)
    }

    /// The least value in the signed or the unsigned order.
    pub fn least(width: u32, signed: bool) -> Int {
        Int::new(width, u128::from(signed) << (width - 1))
    }

    /// The greatest value in the signed or the unsigned order.
    pub fn greatest(width: u32, signed: bool) -> Int {
        !Int::least(width, signed)
    }

    /// How many bits it has.
    #[inline]
    pub fn width(self) -> u32 {
        self.width
    }

    /// The number, with zeros above its bits.
    #[inline]
    pub fn unsigned(self) -> u128 {
        u128::from(self.high) << 64 | u128::from(self.low)
    }

    /// The number, with its highest bit as the sign.
    #[inline]
    pub fn signed(self) -> i128 {
        let spare = 128 - self.width;
        ((self.unsigned() << spare) as i128) >> spare
    }

    /// Whether no bit is set.
    #[inline]
    pub fn is_zero(self) -> bool {
        self.unsigned() == 0
    }

    /// Whether only the lowest bit is set.
    #[inline]
    pub fn is_one(self) -> bool {
        self.unsigned() == 1
    }

    /// Whether every bit is set.
    pub fn is_all_ones(self) -> bool {
        self.signed() == -1
    }

    /// Whether the highest bit is set.
    #[inline]
    pub fn is_negative(self) -> bool {
        self.signed() < 0
    }

    /// The width, if it is zero.
    pub fn trailing_zeros(self) -> u32 {
        self.unsigned().trailing_zeros().min(self.width)
    }

    /// The exponent, if this is a power of two.
    pub fn exact_log2(self) -> Option<u32> {
        self.unsigned().is_power_of_two().then(|| self.trailing_zeros())
    }

    /// Truncates, or extends with the sign or with zeros.
    #[inline]
    pub fn resize(self, width: u32, signed: bool) -> Int {
        Int::new(width, if signed { self.signed() as u128 } else { self.unsigned() })
    }

    /// What `icmp` gives.
    pub fn compare(self, predicate: Predicate, other: Int) -> bool {
        predicate.holds_for(match predicate.is_signed() {
            true => self.signed().cmp(&other.signed()),
            false => self.unsigned().cmp(&other.unsigned()),
        })
    }

    /// Whether `add`, `sub` or `mul` wraps in the given sense.
    pub fn overflows(self, op: BinaryOp, other: Int, signed: bool) -> bool {
        macro_rules! exact {
            ($read:ident) => {{
                let exact = match op {
                    BinaryOp::Add => self.$read().checked_add(other.$read()),
                    BinaryOp::Sub => self.$read().checked_sub(other.$read()),
                    BinaryOp::Mul => self.$read().checked_mul(other.$read()),
                    _ => return false,
                };
                exact.is_none_or(|exact| Int::new(self.width, exact as u128).$read() != exact)
            }};
        }
        if signed { exact!(signed) } else { exact!(unsigned) }
    }

    /// The result of a binary instruction.
    pub fn binary(self, op: BinaryOp, flags: Flags, other: Int) -> Result<Int, Fault> {
        use BinaryOp::*;
        let (width, left, right) = (self.width, self.unsigned(), other.unsigned());
        let quotient_overflows = self == Int::least(width, true) && other.is_all_ones();
        if op.is_division() && right == 0 || matches!(op, SDiv | SRem) && quotient_overflows {
            return Err(Fault::UndefinedBehavior);
        }
        if matches!(op, Shl | LShr | AShr) && right >= u128::from(width) {
            return Err(Fault::Poison);
        }
        let result = match op {
            Add => self + other,
            Sub => self - other,
            Mul => self * other,
            UDiv => Int::new(width, left / right),
            URem => Int::new(width, left % right),
            SDiv => Int::from_signed(width, self.signed() / other.signed()),
            SRem => Int::from_signed(width, self.signed() % other.signed()),
            Shl => Int::new(width, left << right),
            LShr => Int::new(width, left >> right),
            AShr => Int::from_signed(width, self.signed() >> right),
            And => Int::new(width, left & right),
            Or => Int::new(width, left | right),
            Xor => Int::new(width, left ^ right),
        };
        let (nuw, nsw) = (flags.contains(Flags::NUW), flags.contains(Flags::NSW));
        let poison = match op {
            Add | Sub | Mul => {
                nuw && self.overflows(op, other, false) || nsw && self.overflows(op, other, true)
            }
            Shl => {
                nuw && result.unsigned() >> right != left
                    || nsw && result.signed() >> right != self.signed()
            }
            UDiv | SDiv => flags.contains(Flags::EXACT) && result * other != self,
            LShr | AShr => {
                flags.contains(Flags::EXACT) && u128::from(self.trailing_zeros()) < right
            }
            Or => flags.contains(Flags::DISJOINT) && left & right != 0,
            URem | SRem | And | Xor => false,
        };
        if poison { Err(Fault::Poison) } else { Ok(result) }
    }

    /// The result of `trunc`, `zext` or `sext`.
    pub fn cast(self, op: CastOp, flags: Flags, width: u32) -> Result<Int, Fault> {
        let result = self.resize(width, op == CastOp::SExt);
        let poison = flags.contains(Flags::NUW) && result.unsigned() != self.unsigned()
            || flags.contains(Flags::NSW) && result.signed() != self.signed()
            || flags.contains(Flags::NNEG) && self.is_negative();
        if poison { Err(Fault::Poison) } else { Ok(result) }
    }
}

macro_rules! wrapping {
    ($($operator:ident $method:ident $wrapping:ident),*) => {$(
        impl $operator for Int {
            type Output = Int;

            #[inline]
            fn $method(self, other: Int) -> Int {
                debug_assert_eq!(self.width, other.width);
                Int::new(self.width, self.unsigned().$wrapping(other.unsigned()))
            }
        }
    )*};
}

wrapping!(Add add wrapping_add, Sub sub wrapping_sub, Mul mul wrapping_mul);

impl Neg for Int {
    type Output = Int;

    fn neg(self) -> Int {
        Int::zero(self.width) - self
    }
}

impl Not for Int {
    type Output = Int;

    fn not(self) -> Int {
        Int::new(self.width, !self.unsigned())
    }
}

impl fmt::Display for Int {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.width == 1 { self.is_one().fmt(out) } else { self.signed().fmt(out) }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "i{} {self}", self.width)
    }
}
