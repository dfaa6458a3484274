//! How two floats may compare, as a set.

use chrec_ir::{Editor, FloatPredicate, Intrinsic, Op, Scalar, ValueId};

const EQUAL: u8 = 1;
const GREATER: u8 = 2;
const LESS: u8 = 4;
const UNORDERED: u8 = 8;

/// Some of the four outcomes, of which exactly one holds for any two floats.
#[derive(Clone, Copy)]
pub(crate) struct FloatOutcomes(u8);

impl FloatOutcomes {
    pub(crate) const ALL: FloatOutcomes = FloatOutcomes(EQUAL | GREATER | LESS | UNORDERED);

    /// Those for which a predicate gives `truth`.
    pub(crate) fn of(predicate: FloatPredicate, truth: bool) -> FloatOutcomes {
        use FloatPredicate::*;
        let holds = match predicate {
            False => 0,
            Oeq => EQUAL,
            Ogt => GREATER,
            Oge => GREATER | EQUAL,
            Olt => LESS,
            Ole => LESS | EQUAL,
            One => LESS | GREATER,
            Ord => LESS | GREATER | EQUAL,
            Uno => UNORDERED,
            Ueq => UNORDERED | EQUAL,
            Ugt => UNORDERED | GREATER,
            Uge => UNORDERED | GREATER | EQUAL,
            Ult => UNORDERED | LESS,
            Ule => UNORDERED | LESS | EQUAL,
            Une => UNORDERED | LESS | GREATER,
            True => Self::ALL.0,
        };
        FloatOutcomes(if truth { holds } else { Self::ALL.0 & !holds })
    }

    /// Those that `left` can have against `right`, as far as that is a constant.
    pub(crate) fn against(editor: &Editor, left: ValueId, right: ValueId) -> FloatOutcomes {
        let Some(constant) = editor.resolved(right).as_scalar() else { return Self::ALL };
        let is_nan = match constant {
            Scalar::Single(bits) => f32::from_bits(bits).is_nan(),
            Scalar::Double(bits) => f64::from_bits(bits).is_nan(),
            Scalar::Int(_) => false,
        };
        let is_size = editor.op(left) == Op::Intrinsic(Intrinsic::FloatAbs);
        FloatOutcomes(match constant.as_float() {
            _ if is_nan => UNORDERED,
            Some(number) if is_size && number < 0.0 => UNORDERED | GREATER,
            Some(0.0) if is_size => UNORDERED | GREATER | EQUAL,
            Some(f64::INFINITY) => UNORDERED | LESS | EQUAL,
            Some(f64::NEG_INFINITY) => UNORDERED | GREATER | EQUAL,
            _ => Self::ALL.0,
        })
    }

    /// The same with the two floats exchanged.
    pub(crate) fn swapped(self) -> FloatOutcomes {
        FloatOutcomes(self.0 & (EQUAL | UNORDERED) | (self.0 & GREATER) << 1 | (self.0 & LESS) >> 1)
    }

    pub(crate) fn and(self, other: FloatOutcomes) -> FloatOutcomes {
        FloatOutcomes(self.0 & other.0)
    }

    /// What a predicate gives, if that is the same for all of these.
    pub(crate) fn decide(self, predicate: FloatPredicate) -> Option<bool> {
        [true, false].into_iter().find(|&truth| self.and(Self::of(predicate, !truth)).0 == 0)
    }
}
