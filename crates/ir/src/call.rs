//! What is known of a call and its callee.

use crate::keywords::keywords;
use crate::{BinaryOp, Effects, Flags, Stored};

/// What a call site, with its callee's declaration, says.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// The callee, if it is an intrinsic that is understood.
    pub intrinsic: Option<Intrinsic>,
    /// What the call may do.
    pub effects: Effects,
    /// How each argument is passed.
    pub arguments: Vec<Passing>,
    /// For a variadic callee, how many of the arguments it names.
    pub fixed_arguments: Option<u32>,
}

/// The attributes of one argument.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Passing {
    /// Those of the call site and of the declaration together.
    pub flags: Flags,
    /// The type that `byval` copies.
    pub by_value: Option<Stored>,
    /// The logarithm of that copy's alignment, if it is stated.
    pub copy_align: Option<u8>,
}

keywords! {
    /// An intrinsic that an analysis or a pass understands, by its name between `llvm.` and the
    /// type suffixes.
    Intrinsic {
        SMax "smax", SMin "smin", UMax "umax", UMin "umin", Abs "abs",
        UAddOverflow "uadd.with.overflow", SAddOverflow "sadd.with.overflow",
        USubOverflow "usub.with.overflow", SSubOverflow "ssub.with.overflow",
        UMulOverflow "umul.with.overflow", SMulOverflow "smul.with.overflow",
        UAddSaturate "uadd.sat", SAddSaturate "sadd.sat", USubSaturate "usub.sat",
        SSubSaturate "ssub.sat", CountOnes "ctpop", LeadingZeros "ctlz", TrailingZeros "cttz",
        ByteSwap "bswap", BitReverse "bitreverse", FunnelLeft "fshl", FunnelRight "fshr",
        Assume "assume", Expect "expect", Guard "experimental.guard",
        LifetimeStart "lifetime.start", LifetimeEnd "lifetime.end",
        ScopeDeclaration "experimental.noalias.scope.decl",
        MemoryCopy "memcpy", MemoryMove "memmove", MemorySet "memset",
        DecrementLoopCounter "loop.decrement.reg", VectorScale "vscale",
    }
}

impl Intrinsic {
    /// The intrinsic that a function of this name, without its `@`, is.
    pub fn from_name(name: &str) -> Option<Intrinsic> {
        let mut stem = name.strip_prefix("llvm.")?;
        loop {
            if let Some(intrinsic) = Intrinsic::from_keyword(stem) {
                return Some(intrinsic);
            }
            // Only type suffixes may go: `memcpy.inline` is not `memcpy`.
            stem = stem.rsplit_once('.').filter(|(_, last)| last.contains(char::is_numeric))?.0;
        }
    }

    /// The operation and signedness of one that reports overflow.
    pub fn checked_operation(self) -> Option<(BinaryOp, bool)> {
        Some(match self {
            Self::UAddOverflow | Self::SAddOverflow => (BinaryOp::Add, self == Self::SAddOverflow),
            Self::USubOverflow | Self::SSubOverflow => (BinaryOp::Sub, self == Self::SSubOverflow),
            Self::UMulOverflow | Self::SMulOverflow => (BinaryOp::Mul, self == Self::SMulOverflow),
            _ => return None,
        })
    }

    /// Whether it is integer arithmetic, which touches no memory and is defined for all operands.
    pub fn is_arithmetic(self) -> bool {
        self <= Self::FunnelRight
    }
}
