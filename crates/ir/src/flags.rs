//! The flags and the effects of instructions.

use bitflags::bitflags;

use crate::{BinaryOp, CastOp, Op, Type};

bitflags! {
    /// What an instruction may do besides giving its result.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Effects: u16 {
        /// It may read memory.
        const READS = 1;
        /// It may write memory.
        const WRITES = 1 << 1;
        /// The reads and writes may reach memory that no pointer argument is based on.
        const ANY_MEMORY = 1 << 2;
        /// They may reach what the pointer arguments are based on.
        const ARGUMENT_MEMORY = 1 << 3;
        /// It may throw.
        const MAY_UNWIND = 1 << 4;
        /// It may run for ever, or end the program.
        const MAY_NOT_RETURN = 1 << 5;
        /// It may have undefined behaviour, so it must not run where it did not.
        const MAY_TRAP = 1 << 6;
        /// `convergent`
        const CONVERGENT = 1 << 7;
        /// It must not be copied.
        const NO_DUPLICATE = 1 << 8;
        /// `returns_twice`, as `setjmp` is.
        const RETURNS_TWICE = 1 << 9;
        /// It may end an `alloca` that it has no pointer to.
        const POPS_STACK = 1 << 10;

        /// It may read and write anything.
        const MEMORY = 0b1111;
        /// What is assumed of an unknown function.
        const UNKNOWN = 0b111_1111;
        /// What keeps an instruction whose result is unused.
        const OBSERVABLE = Self::WRITES.bits() | Self::MAY_STOP.bits();
        /// What may keep the next instruction from running.
        const MAY_STOP = Self::MAY_UNWIND.bits() | Self::MAY_NOT_RETURN.bits();
    }

    /// Keywords on an instruction, and attributes of a parameter, an argument or a result.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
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
        /// `inbounds`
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
        /// `atomic` on a load or a store, or `weak`.
        const ATOMIC = 1 << 16;
        /// The value is neither undef nor poison, or behaviour is undefined.
        const NOUNDEF = 1 << 17;
        /// `nonnull`
        const NONNULL = 1 << 18;
        /// `noalias`
        const NOALIAS = 1 << 19;
        /// `signext`
        const SIGNEXT = 1 << 20;
        /// `zeroext`
        const ZEROEXT = 1 << 21;
        /// `sret`
        const SRET = 1 << 22;
        /// `captures(none)`
        const NOCAPTURE = 1 << 23;
        /// Nothing is written through this pointer; on a global, it is a constant.
        const READONLY = 1 << 24;
        /// No phi or select may stand in for this value, as with `swifterror` and `inalloca`.
        const PINNED = 1 << 25;
        /// Its `!alias.scope` and `!noalias` hold.
        const SCOPED = 1 << 26;
        /// The metadata that the model leaves out no longer holds, and nor do the attributes by
        /// which a call promises something of its arguments or its result.
        const STRIPPED = 1 << 27;
        /// A call has metadata arguments, which are not among its operands.
        const HIDDEN_ARGUMENTS = 1 << 28;
        /// It has moved ahead of its block, whose debug records stay behind.
        const HOISTED = 1 << 29;
        /// An argument has a `range`, outside which it is passed as poison.
        const RANGED = 1 << 30;

        /// `fast`
        const FAST = 0b111_1111 << 8;
        /// The keywords that can make a result poison.
        const POISON_GENERATING = 0b11_1111_1111;
    }
}

impl Effects {
    /// Whether it may write to memory that a pointer can reach.
    #[inline]
    pub fn writes_memory(self) -> bool {
        self.contains(Self::WRITES) && self.intersects(Self::ANY_MEMORY | Self::ARGUMENT_MEMORY)
    }
}

impl Flags {
    /// In the order in which LLVM wants them. `inbounds` includes `nusw`.
    pub(crate) const KEYWORDS: [(&str, Flags); 17] = [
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
    pub fn from_keyword(keyword: &str) -> Option<Flags> {
        Self::KEYWORDS.iter().find(|entry| entry.0 == keyword).map(|entry| entry.1)
    }

    /// The keywords that spell these flags.
    pub(crate) fn keywords(mut self) -> impl Iterator<Item = &'static str> {
        let mut entries = Self::KEYWORDS.iter();
        std::iter::from_fn(move || {
            if self.is_empty() {
                return None;
            }
            let &(keyword, meaning) = entries.find(|entry| self.contains(entry.1))?;
            self -= meaning;
            Some(keyword)
        })
    }

    /// `nsw` or `nuw`.
    pub fn no_wrap(signed: bool) -> Flags {
        if signed { Flags::NSW } else { Flags::NUW }
    }

    /// Of all keywords, those that may follow `op` when it works on `ty`.
    pub(crate) fn allowed(op: &Op, ty: &Type) -> Flags {
        use BinaryOp::*;
        match op {
            Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(CastOp::Trunc) => Flags::NUW | Flags::NSW,
            Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Op::Binary(Or) => Flags::DISJOINT,
            Op::Cast(CastOp::ZExt | CastOp::UnsignedToFloat) => Flags::NNEG,
            Op::Compare(_) => Flags::SAMESIGN,
            Op::Gep(_) => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
            Op::Load | Op::Store | Op::CompareExchange | Op::Atomic(_) => Flags::VOLATILE,
            Op::Select | Op::Phi | Op::Call(_)
                if matches!(ty.scalar(), Type::Int(_) | Type::Pointer(_)) =>
            {
                Flags::empty()
            }
            Op::FloatBinary(_) | Op::FloatNegate | Op::FloatCompare(_) | Op::Select | Op::Phi => {
                Flags::FAST
            }
            Op::Call(_) | Op::Cast(CastOp::FloatTrunc | CastOp::FloatExt) => Flags::FAST,
            _ => Flags::empty(),
        }
    }
}
