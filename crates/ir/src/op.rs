//! Operations, their flags and their effects.

use std::cmp::Ordering;
use std::sync::Arc;

use bitflags::bitflags;

use crate::{Stored, Type};

/// An enum whose variants each have a spelling.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $keyword:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($variant,)* }

        impl $name {
            pub const ALL: &[$name] = &[$($name::$variant,)*];

            #[inline]
            pub fn keyword(self) -> &'static str {
                match self { $($name::$variant => $keyword,)* }
            }

            #[inline]
            pub fn from_keyword(keyword: &str) -> Option<$name> {
                match keyword { $($keyword => Some($name::$variant),)* _ => None }
            }
        }
    };
}
pub(crate) use keywords;

/// What a value is. Operands and targets are in the order of LLVM's text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Parameter,

    /// An integer of any width that is this number, sign-extended.
    Int(i64),
    /// Any other integer. The operands are its 64-bit words, lowest first.
    WideInt,
    /// A `half`, `bfloat`, `float` or `double`, by its bits in that format.
    Float(u64),
    /// `null`, `zeroinitializer` or `none`.
    Null,
    Undef,
    Poison,
    /// A constant array, struct or vector of the operands.
    Aggregate,
    /// A constant vector with the operand in every lane.
    Splat,
    Bytes(Arc<Vec<u8>>),
    /// The address of a function or a variable. Its name is in the annotations.
    Global,
    /// Any other constant, or inline assembly. Its text is in the annotations.
    Opaque,

    Binary(BinaryOp),
    FloatBinary(FloatOp),
    FloatNegate,
    Cast(CastOp),
    Compare(Predicate),
    FloatCompare(FloatPredicate),
    Select,
    Freeze,
    /// Each operand comes from the target at its position.
    Phi,
    Gep(Stored),
    ExtractValue(Arc<Vec<u32>>),
    InsertValue(Arc<Vec<u32>>),
    ExtractElement,
    InsertElement,
    ShuffleVector,

    /// The operand, if there is one, counts the elements.
    Alloca(Arc<Stored>),
    Load,
    /// The value, then the address.
    Store,
    Fence,
    CompareExchange,
    Atomic(AtomicOp),
    VaArg,
    /// The callee, the arguments other than metadata, then the operands of any bundles.
    Call(Arc<Call>),
    LandingPad,
    /// `catchpad` or `cleanuppad`.
    FuncletPad,
    /// In a nest's prelude: the two operands are known to compare this way on entry to the loop.
    Guard(Predicate),

    Jump,
    Branch,
    /// The value and then the cases; the default target and then those of the cases.
    Switch,
    Return,
    Unreachable,
    Resume,
    Invoke(Arc<Call>),
    CallBranch(Arc<Call>),
    IndirectBranch,
    CatchSwitch,
    /// `catchret` or `cleanupret`.
    FuncletReturn,
    /// Leaves a nest by its exit of this number. The operands are the values that live on.
    Exit(u32, ExitKind),
}

/// What follows an exit from a nest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExitKind {
    Normal,
    /// The code after it ends in `unreachable`, as a failed check does.
    Unreachable,
    Unwind,
}

impl Op {
    #[inline]
    pub fn is_terminator(&self) -> bool {
        use Op::*;
        matches!(self, Jump | Branch | Switch | Return | Unreachable | Resume | Exit(..))
            || matches!(
                self,
                Invoke(_) | CallBranch(_) | IndirectBranch | CatchSwitch | FuncletReturn
            )
    }

    /// Whether only an unwinding edge may lead here.
    #[inline]
    pub fn is_pad(&self) -> bool {
        matches!(self, Op::LandingPad | Op::FuncletPad | Op::CatchSwitch)
    }

    #[inline]
    pub fn call(&self) -> Option<&Call> {
        match self {
            Op::Call(call) | Op::Invoke(call) | Op::CallBranch(call) => Some(call),
            _ => None,
        }
    }

    /// The intrinsic that a plain call calls.
    #[inline]
    pub fn intrinsic(&self) -> Option<Intrinsic> {
        if let Op::Call(call) = self { call.intrinsic } else { None }
    }
}

keywords! {
    /// An integer operation.
    BinaryOp {
        Add "add", Sub "sub", Mul "mul", UDiv "udiv", SDiv "sdiv", URem "urem", SRem "srem",
        Shl "shl", LShr "lshr", AShr "ashr", And "and", Or "or", Xor "xor",
    }
}

impl BinaryOp {
    pub fn is_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }

    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor)
    }
}

keywords! {
    /// A floating-point operation.
    FloatOp { Add "fadd", Sub "fsub", Mul "fmul", Div "fdiv", Rem "frem", }
}

keywords! {
    /// A conversion.
    CastOp {
        Trunc "trunc", ZExt "zext", SExt "sext", FloatTrunc "fptrunc", FloatExt "fpext",
        FloatToUnsigned "fptoui", FloatToSigned "fptosi", UnsignedToFloat "uitofp",
        SignedToFloat "sitofp", PointerToInt "ptrtoint", PointerToAddress "ptrtoaddr",
        IntToPointer "inttoptr", Bitcast "bitcast", AddressSpace "addrspacecast",
    }
}

impl CastOp {
    pub fn extension(signed: bool) -> CastOp {
        if signed { CastOp::SExt } else { CastOp::ZExt }
    }
}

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

    pub fn is_signed(self) -> bool {
        self >= Self::Slt
    }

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

keywords! {
    /// What `atomicrmw` does.
    AtomicOp {
        Exchange "xchg", Add "add", Sub "sub", And "and", Nand "nand", Or "or", Xor "xor",
        SMax "max", SMin "min", UMax "umax", UMin "umin", FloatAdd "fadd", FloatSub "fsub",
        FloatMax "fmax", FloatMin "fmin", FloatMaximum "fmaximum", FloatMinimum "fminimum",
        IncrementWrap "uinc_wrap", DecrementWrap "udec_wrap", SubIfNoWrap "usub_cond",
        SubSaturate "usub_sat",
    }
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

/// What a call site, with its callee's declaration, says.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub intrinsic: Option<Intrinsic>,
    pub effects: Effects,
    /// How each argument is passed.
    pub arguments: Vec<Passing>,
    /// For a variadic callee, how many of the arguments it names.
    pub fixed_arguments: Option<u32>,
}

/// The attributes of one argument.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Passing {
    pub flags: Flags,
    /// The type that `byval` copies.
    pub by_value: Option<Stored>,
}

bitflags! {
    /// What an instruction may do besides giving its result.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Effects: u16 {
        const READS = 1;
        const WRITES = 1 << 1;
        /// The reads and writes may reach memory that no pointer argument is based on.
        const ANY_MEMORY = 1 << 2;
        /// They may reach what the pointer arguments are based on.
        const ARGUMENT_MEMORY = 1 << 3;
        const MAY_UNWIND = 1 << 4;
        const MAY_NOT_RETURN = 1 << 5;
        /// It may have undefined behaviour, so it must not run where it did not.
        const MAY_TRAP = 1 << 6;
        const CONVERGENT = 1 << 7;
        const NO_DUPLICATE = 1 << 8;
        const RETURNS_TWICE = 1 << 9;
        /// It may end an `alloca` that it has no pointer to.
        const POPS_STACK = 1 << 10;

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
        const NUW = 1;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        const INBOUNDS = 1 << 6;
        const NUSW = 1 << 7;
        const NNAN = 1 << 8;
        const NINF = 1 << 9;
        const NSZ = 1 << 10;
        const ARCP = 1 << 11;
        const CONTRACT = 1 << 12;
        const AFN = 1 << 13;
        const REASSOC = 1 << 14;
        const VOLATILE = 1 << 15;
        const ATOMIC = 1 << 16;
        /// The value is neither undef nor poison, or behaviour is undefined.
        const NOUNDEF = 1 << 17;
        const NONNULL = 1 << 18;
        const NOALIAS = 1 << 19;
        const SIGNEXT = 1 << 20;
        const ZEROEXT = 1 << 21;
        const SRET = 1 << 22;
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
