//! What a few steps back through its operands show of a value's bits.
//!
//! All of it holds unless the value is poison.

use crate::{
    AttributeFlags, BinaryOp, CastOp, Flags, FunctionFlags, Int, Intrinsic, Op, Type, Value,
    ValueId, Values,
};

/// How many steps back are taken.
const MAX_DEPTH: u32 = 4;
/// How many values are looked at to show that a pointer is not null.
const MAX_POINTERS: u32 = 16;
/// How many entries a phi may have to be looked through.
const MAX_INCOMING: usize = 4;

/// Which bits of an integer may be set, and which are sure to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownBits {
    /// The bits that may be set. As a number, this is the greatest unsigned value.
    pub possible: Int,
    /// The bits that are set. As a number, this is the least unsigned value.
    pub certain: Int,
}

impl KnownBits {
    fn new(width: u32, possible: u128, certain: u128) -> KnownBits {
        KnownBits { possible: Int::new(width, possible), certain: Int::new(width, certain) }
    }

    fn unknown(width: u32) -> KnownBits {
        KnownBits::new(width, u128::MAX, 0)
    }

    /// Any number from zero to `bound`. `None` stands for a bound that overflows.
    fn at_most(width: u32, bound: Option<u128>) -> KnownBits {
        let bound = bound.filter(|&bound| bound <= Int::all_ones(width).unsigned());
        let smeared = |bound: u128| u128::MAX.checked_shr(bound.leading_zeros()).unwrap_or(0);
        KnownBits::new(width, bound.map_or(u128::MAX, smeared), 0)
    }

    /// The same, given that this many low bits are zero.
    fn with_trailing_zeros(self, zeros: u32) -> KnownBits {
        let mask = u128::MAX.checked_shl(zeros).unwrap_or(0);
        KnownBits::new(
            self.possible.width(),
            self.possible.unsigned() & mask,
            self.certain.unsigned(),
        )
    }

    /// What holds of both.
    fn either(self, other: KnownBits) -> KnownBits {
        let ((may, must), (other_may, other_must)) = (self.masks(), other.masks());
        KnownBits::new(self.possible.width(), may | other_may, must & other_must)
    }

    fn masks(self) -> (u128, u128) {
        (self.possible.unsigned(), self.certain.unsigned())
    }

    /// The number, if every bit is known.
    pub fn as_constant(self) -> Option<Int> {
        (self.possible == self.certain).then_some(self.certain)
    }

    /// Whether the sign bit is clear.
    pub fn is_non_negative(self) -> bool {
        !self.possible.is_negative()
    }

    /// How many of the low bits are zero.
    pub fn trailing_zeros(self) -> u32 {
        self.possible.trailing_zeros()
    }
}

impl Values {
    /// What is known of the bits of an integer of at most 128.
    pub fn known_bits(&self, value: ValueId) -> Option<KnownBits> {
        self.bits_within(value, MAX_DEPTH)
    }

    /// Whether an integer's sign bit is known to be clear.
    pub fn is_non_negative(&self, value: ValueId) -> bool {
        self.known_bits(value).is_some_and(KnownBits::is_non_negative)
    }

    fn bits_within(&self, value: ValueId, depth: u32) -> Option<KnownBits> {
        let data = self.resolved(value);
        let width = data.ty.int_width().filter(|&width| width <= Int::MAX_WIDTH)?;
        if let Some(number) = data.as_int() {
            return Some(KnownBits { possible: number, certain: number });
        }
        if let Some((_, high)) = data.range().filter(|(low, high)| low <= high) {
            return Some(KnownBits::at_most(width, Some(high.unsigned())));
        }
        let computed =
            depth.checked_sub(1).and_then(|depth| self.computed_bits(data, width, depth));
        Some(computed.unwrap_or(KnownBits::unknown(width)))
    }

    fn computed_bits(&self, data: Value<'_>, width: u32, depth: u32) -> Option<KnownBits> {
        let operand = |position: usize| self.bits_within(data.operands[position], depth);
        Some(match data.op {
            Op::Cast(op @ (CastOp::ZExt | CastOp::SExt | CastOp::Trunc)) => {
                let (source, signed) = (operand(0)?, op == CastOp::SExt);
                let resized = |bits: Int| bits.resize(width, signed);
                KnownBits { possible: resized(source.possible), certain: resized(source.certain) }
            }
            Op::Binary(op) => binary(op, data.flags, operand(0)?, operand(1)?)?,
            Op::Select => operand(1)?.either(operand(2)?),
            // One step only, since each phi of a loop leads back to itself.
            Op::Phi if (1..=MAX_INCOMING).contains(&data.operands.len()) && depth > 0 => {
                let each = data.operands.iter().filter_map(|&source| self.bits_within(source, 1));
                each.reduce(KnownBits::either)?
            }
            Op::Intrinsic(Intrinsic::UMin) => {
                let least = operand(0)?.possible.min(operand(1)?.possible);
                KnownBits::at_most(width, Some(least.unsigned()))
            }
            Op::Intrinsic(Intrinsic::UMax | Intrinsic::SMin) => operand(0)?.either(operand(1)?),
            Op::Intrinsic(Intrinsic::SMax) => {
                let (one, other) = (operand(0)?, operand(1)?);
                let (may, must) = one.either(other).masks();
                let is_non_negative = one.is_non_negative() || other.is_non_negative();
                KnownBits::new(width, may & Int::greatest(width, is_non_negative).unsigned(), must)
            }
            Op::Intrinsic(
                Intrinsic::CountOnes | Intrinsic::LeadingZeros | Intrinsic::TrailingZeros,
            ) => KnownBits::at_most(width, Some(width.into())),
            _ => return None,
        })
    }

    /// Whether a pointer is not null.
    pub fn is_non_null(&self, pointer: ValueId) -> bool {
        let mut fuel = MAX_POINTERS;
        *self.ty(pointer) == Type::POINTER
            && !self.has_attribute(FunctionFlags::NULL_IS_VALID)
            && self.is_non_null_assuming(pointer, &mut Vec::new(), &mut fuel)
    }

    /// The phis in `open` are taken to be non-null, which is an induction over their iterations.
    fn is_non_null_assuming(
        &self,
        pointer: ValueId,
        open: &mut Vec<ValueId>,
        fuel: &mut u32,
    ) -> bool {
        let pointer = self.resolve(pointer);
        let data = self.get(pointer);
        if data.has(AttributeFlags::NONNULL)
            || data.dereferenceable() > 0
            || open.contains(&pointer)
        {
            return true;
        }
        let sources = match data.op {
            Op::Alloca => return true,
            _ if *fuel == 0 => return false,
            // Neither flag lets an address come round to zero.
            Op::Gep if data.flags.intersects(Flags::INBOUNDS | Flags::NUW) => &data.operands[..1],
            Op::Select => &data.operands[1..],
            Op::Phi if data.operands.len() <= MAX_INCOMING => {
                open.push(pointer);
                data.operands
            }
            _ => return false,
        };
        *fuel -= 1;
        sources.iter().all(|&source| self.is_non_null_assuming(source, open, fuel))
    }
}

fn binary(op: BinaryOp, flags: Flags, left: KnownBits, right: KnownBits) -> Option<KnownBits> {
    use BinaryOp::*;
    let width = left.possible.width();
    let ((may, must), (right_may, right_must)) = (left.masks(), right.masks());
    let amount = right.as_constant().map(Int::unsigned).filter(|&amount| amount < width.into());
    let common_zeros = left.trailing_zeros().min(right.trailing_zeros());
    // Without signed overflow, a sum or a product of numbers that are not negative is not either.
    let signed_bound = |bound: Option<u128>| {
        let greatest = Int::greatest(width, true).unsigned();
        match flags.contains(Flags::NSW) && left.is_non_negative() && right.is_non_negative() {
            true => Some(bound.map_or(greatest, |bound| bound.min(greatest))),
            false => bound,
        }
    };
    Some(match (op, amount) {
        (And, _) => KnownBits::new(width, may & right_may, must & right_must),
        (Or, _) => KnownBits::new(width, may | right_may, must | right_must),
        (Xor, _) => {
            let certain = must & !right_may | right_must & !may;
            KnownBits::new(width, (may | right_may) & !(must & right_must), certain)
        }
        (Shl, Some(amount)) => KnownBits::new(width, may << amount, must << amount),
        (Shl, None) => KnownBits::unknown(width).with_trailing_zeros(left.trailing_zeros()),
        (LShr, Some(amount)) => KnownBits::new(width, may >> amount, must >> amount),
        (AShr, Some(amount)) => {
            let shifted = |bits: Int| (bits.signed() >> amount) as u128;
            KnownBits::new(width, shifted(left.possible), shifted(left.certain))
        }
        (AShr, None) if !left.is_non_negative() => return None,
        (LShr | AShr, None) => KnownBits::at_most(width, Some(may)),
        (Add, _) => KnownBits::at_most(width, signed_bound(may.checked_add(right_may)))
            .with_trailing_zeros(common_zeros),
        (Sub, _) if flags.contains(Flags::NUW) => {
            KnownBits::at_most(width, Some(may)).with_trailing_zeros(common_zeros)
        }
        (Sub, _) => KnownBits::unknown(width).with_trailing_zeros(common_zeros),
        (Mul, _) => KnownBits::at_most(width, signed_bound(may.checked_mul(right_may)))
            .with_trailing_zeros(left.trailing_zeros() + right.trailing_zeros()),
        (UDiv, _) => KnownBits::at_most(width, Some(may / right_must.max(1))),
        (URem, _) => KnownBits::at_most(width, Some(may.min(right_may.saturating_sub(1)))),
        (SDiv | SRem, _) => return None,
    })
}
