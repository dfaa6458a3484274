//! What comparisons test.

use std::cmp::Ordering;

use crate::keywords::keywords;

keywords! {
    /// A comparison of integers or pointers.
    Predicate {
        Eq "eq", Ne "ne", Ult "ult", Ule "ule", Ugt "ugt", Uge "uge", Slt "slt", Sle "sle",
        Sgt "sgt", Sge "sge",
    }
}

impl Predicate {
    /// `<`, or `<=` if not `strict`.
    pub fn less(signed: bool, strict: bool) -> Predicate {
        [[Self::Ule, Self::Ult], [Self::Sle, Self::Slt]][usize::from(signed)][usize::from(strict)]
    }

    /// What holds of a counter that moves up, or else down, until it reaches its bound.
    pub fn short_of(signed: bool, rising: bool, strict: bool) -> Predicate {
        let less = Predicate::less(signed, strict);
        if rising { less } else { less.swapped() }
    }

    /// What holds when this does not.
    pub fn inverse(self) -> Predicate {
        use Predicate::*;
        [Ne, Eq, Uge, Ugt, Ule, Ult, Sge, Sgt, Sle, Slt][self as usize]
    }

    /// What holds of the operands the other way round.
    pub fn swapped(self) -> Predicate {
        use Predicate::*;
        [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle][self as usize]
    }

    /// The same order with the given signedness.
    pub fn with_sign(self, signed: bool) -> Predicate {
        match self as usize {
            0 | 1 => self,
            index => Self::ALL[2 + (index - 2) % 4 + 4 * usize::from(signed)],
        }
    }

    /// Whether it reads its operands as signed.
    pub fn is_signed(self) -> bool {
        self >= Self::Slt
    }

    /// Whether this is `==` or `!=`.
    pub fn is_equality(self) -> bool {
        self <= Self::Ne
    }

    /// Whether this is `>` or `>=`.
    pub fn is_greater(self) -> bool {
        matches!(self.with_sign(false), Self::Ugt | Self::Uge)
    }

    /// Whether equal operands fail it.
    pub fn is_strict(self) -> bool {
        !self.holds_for(Ordering::Equal)
    }

    /// Whether it holds of operands that stand in this order.
    pub fn holds_for(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Ult | Self::Slt => order.is_lt(),
            Self::Ule | Self::Sle => order.is_le(),
            Self::Ugt | Self::Sgt => order.is_gt(),
            Self::Uge | Self::Sge => order.is_ge(),
        }
    }
}

keywords! {
    /// A comparison of floats. As a number, its bits from the lowest up say whether it holds for
    /// equal, greater, less and unordered operands.
    FloatPredicate {
        False "false", Oeq "oeq", Ogt "ogt", Oge "oge", Olt "olt", Ole "ole", One "one", Ord "ord",
        Uno "uno", Ueq "ueq", Ugt "ugt", Uge "uge", Ult "ult", Ule "ule", Une "une", True "true",
    }
}

impl FloatPredicate {
    /// Whether it holds of operands that stand in this order, or in none because one is a NaN.
    pub fn holds_for(self, order: Option<Ordering>) -> bool {
        let bit = match order {
            Some(Ordering::Equal) => 1,
            Some(Ordering::Greater) => 2,
            Some(Ordering::Less) => 4,
            None => 8,
        };
        self as u8 & bit != 0
    }

    /// What holds when this does not.
    pub fn inverse(self) -> FloatPredicate {
        Self::ALL[self as usize ^ 0b1111]
    }

    /// What holds of the operands the other way round.
    pub fn swapped(self) -> FloatPredicate {
        let bits = self as usize;
        Self::ALL[bits & 0b1001 | (bits & 0b10) << 1 | (bits & 0b100) >> 1]
    }
}
