//! The flags of operations.

use bitflags::bitflags;

use crate::{BinaryOp, CastOp, Op, Type};

bitflags! {
    /// The keywords that may follow an opcode.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        /// `nuw`
        const NUW = 1;
        /// `nsw`
        const NSW = 1 << 1;
        /// `exact`
        const EXACT = 1 << 2;
        /// `disjoint`
        const DISJOINT = 1 << 3;
        /// `nneg`
        const NNEG = 1 << 4;
        /// `samesign`
        const SAMESIGN = 1 << 5;
        /// `inbounds`, which never comes without `nusw`.
        const INBOUNDS = 1 << 6;
        /// `nusw`
        const NUSW = 1 << 7;
        /// `nnan`
        const NNAN = 1 << 8;
        /// `ninf`
        const NINF = 1 << 9;
        /// `nsz`
        const NSZ = 1 << 10;
        /// `arcp`
        const ARCP = 1 << 11;
        /// `contract`
        const CONTRACT = 1 << 12;
        /// `afn`
        const AFN = 1 << 13;
        /// `reassoc`
        const REASSOC = 1 << 14;
        /// `volatile`
        const VOLATILE = 1 << 15;

        /// `fast`
        const FAST = 0b111_1111 << 8;
        /// The keywords that can make a result poison.
        const POISON_GENERATING = 0b11_1111_1111;
    }

    /// What has happened to an instruction that decides how it is written, but not what it does.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Marks: u8 {
        /// The attachments that the model leaves out no longer hold.
        const STRIPPED = 1;
        /// It has moved ahead of its block, whose debug records stay behind.
        const HOISTED = 1 << 1;
        /// A call's `range` was written as `!range`.
        const RANGE_IS_ATTACHED = 1 << 2;
    }
}

impl Flags {
    /// In the order in which LLVM wants them.
    const KEYWORDS: [(&str, Flags); 17] = [
        ("inbounds", Flags::INBOUNDS.union(Flags::NUSW)),
        ("nusw", Flags::NUSW),
        ("nuw", Flags::NUW),
        ("nsw", Flags::NSW),
        ("exact", Flags::EXACT),
        ("disjoint", Flags::DISJOINT),
        ("nneg", Flags::NNEG),
        ("samesign", Flags::SAMESIGN),
        ("volatile", Flags::VOLATILE),
        ("fast", Flags::FAST),
        ("reassoc", Flags::REASSOC),
        ("nnan", Flags::NNAN),
        ("ninf", Flags::NINF),
        ("nsz", Flags::NSZ),
        ("arcp", Flags::ARCP),
        ("contract", Flags::CONTRACT),
        ("afn", Flags::AFN),
    ];

    /// The flags that a keyword after an opcode stands for.
    #[inline]
    pub fn from_keyword(keyword: &str) -> Option<Flags> {
        Self::KEYWORDS.iter().find(|entry| entry.0 == keyword).map(|entry| entry.1)
    }

    /// Appends the keywords that spell these flags, each followed by a space.
    #[inline]
    pub(crate) fn write(mut self, out: &mut String) {
        for (keyword, meaning) in Self::KEYWORDS {
            if self.is_empty() {
                break;
            }
            if self.contains(meaning) {
                self -= meaning;
                out.push_str(keyword);
                out.push(' ');
            }
        }
    }

    /// `nsw` or `nuw`.
    pub fn no_wrap(signed: bool) -> Flags {
        if signed { Flags::NSW } else { Flags::NUW }
    }

    /// The flags that `op` may have when its result is of type `ty`.
    pub(crate) fn allowed(op: Op, ty: &Type) -> Flags {
        use BinaryOp::*;
        match op {
            Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(CastOp::Trunc) => Flags::NUW | Flags::NSW,
            Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Op::Binary(Or) => Flags::DISJOINT,
            Op::Cast(CastOp::ZExt | CastOp::UnsignedToFloat) => Flags::NNEG,
            Op::Compare(_) => Flags::SAMESIGN,
            Op::Gep => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
            Op::Load | Op::Store | Op::CompareExchange | Op::Atomic(_) => Flags::VOLATILE,
            Op::Select | Op::Phi | Op::Call | Op::Intrinsic(_) => match ty.scalar() {
                Type::Int(_) | Type::Pointer(_) => Flags::empty(),
                _ => Flags::FAST,
            },
            Op::FloatBinary(_) | Op::FloatNegate | Op::FloatCompare(_) => Flags::FAST,
            Op::Cast(CastOp::FloatTrunc | CastOp::FloatExt) => Flags::FAST,
            _ => Flags::empty(),
        }
    }
}
