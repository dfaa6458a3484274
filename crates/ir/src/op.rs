//! Operations.

use crate::keywords::keywords;
use crate::{FloatPredicate, Intrinsic, Predicate};

/// What a value is. Operands and targets are in the order of LLVM's text. What does not fit in two
/// bytes is in the value's [`Payload`](crate::Payload).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A parameter of the function or the nest.
    Parameter,

    /// An integer of any width that is [a 64-bit number](crate::Value::int), sign-extended.
    Int,
    /// Any other integer, by its [words](crate::Value::words).
    WideInt,
    /// A `half`, `bfloat`, `float` or `double`, by its [bits](crate::Value::float_bits).
    Float,
    /// A float of over 64 bits, by its [words](crate::Value::words).
    WideFloat,
    /// `null`, `zeroinitializer` or `none`.
    Null,
    /// `undef`
    Undef,
    /// `poison`
    Poison,
    /// A constant array, struct or vector of the operands.
    Aggregate,
    /// A constant vector with the operand in every lane.
    Splat,
    /// An array of `i8` that was written as a string.
    Bytes,
    /// The address of a function or a variable, by its [symbol](crate::Value::symbol).
    Global,
    /// `blockaddress`: the operand is the function, and the [text](crate::Value::text) the label.
    BlockAddress,
    /// Inline assembly, as a callee.
    Assembly,
    /// A `metadata` argument. Like a global's name, its text is a [symbol](crate::Value::symbol).
    Metadata,
    /// Any other constant, by its [text](crate::Value::text), which has a hole for each operand.
    Opaque,

    /// `add` and its kin.
    Binary(BinaryOp),
    /// `fadd` and its kin.
    FloatBinary(FloatOp),
    /// `fneg`
    FloatNegate,
    /// `trunc` and its kin.
    Cast(CastOp),
    /// `icmp`
    Compare(Predicate),
    /// `fcmp`
    FloatCompare(FloatPredicate),
    /// `select`
    Select,
    /// `freeze`
    Freeze,
    /// Each operand comes from the target at its position.
    Phi,
    /// `getelementptr`, over its [element type](crate::Value::element).
    Gep,
    /// `extractvalue`, along its [path](crate::Value::path).
    ExtractValue,
    /// `insertvalue`, along its [path](crate::Value::path).
    InsertValue,
    /// `extractelement`
    ExtractElement,
    /// `insertelement`
    InsertElement,
    /// `shufflevector`
    ShuffleVector,

    /// Room for its [element type](crate::Value::element). The operand, if any, counts elements.
    Alloca,
    /// `load`
    Load,
    /// The value, then the address.
    Store,
    /// `fence`
    Fence,
    /// `cmpxchg`
    CompareExchange,
    /// `atomicrmw`
    Atomic(AtomicOp),
    /// `va_arg`
    VaArg,
    /// The callee, the arguments, then the operands of any bundles.
    Call,
    /// A call of an intrinsic that is in the table. It has no operand for the callee.
    Intrinsic(Intrinsic),
    /// The operands are its clauses: an array is a `filter`, and any other a `catch`.
    LandingPad {
        /// Whether it is entered for every exception.
        cleanup: bool,
    },
    /// `catchpad` or `cleanuppad`, by its [text](crate::Value::text).
    FuncletPad,
    /// In a nest's prelude: the two operands are known to compare this way on entry to the loop.
    Guard(Predicate),

    /// `br` with one target.
    Jump,
    /// `br` on a condition.
    Branch,
    /// The value and then the cases; the default target and then those of the cases.
    Switch,
    /// `ret`
    Return,
    /// `unreachable`
    Unreachable,
    /// `resume`
    Resume,
    /// `invoke`, with the operands of a call.
    Invoke,
    /// `callbr`, with the operands of a call.
    CallBranch,
    /// `indirectbr`
    IndirectBranch,
    /// `catchswitch`, by its [text](crate::Value::text).
    CatchSwitch,
    /// `catchret` or `cleanupret`, by its [text](crate::Value::text).
    FuncletReturn,
    /// Leaves a nest by one of its [exits](crate::Value::exit_number). The operands live on.
    Exit(ExitKind),
}

/// What follows an exit from a nest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExitKind {
    /// Ordinary code.
    Normal,
    /// The code after it ends in `unreachable`, as a failed check does.
    Unreachable,
    /// A pad.
    Unwind,
}

impl Op {
    /// Whether it ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        use Op::*;
        matches!(self, Jump | Branch | Switch | Return | Unreachable | Resume | Exit(_))
            || matches!(self, Invoke | CallBranch | IndirectBranch | CatchSwitch | FuncletReturn)
    }

    /// Whether only an unwinding edge may lead here.
    #[inline]
    pub fn is_pad(self) -> bool {
        matches!(self, Op::LandingPad { .. } | Op::FuncletPad | Op::CatchSwitch)
    }

    /// Whether it is a `landingpad`.
    #[inline]
    pub fn is_landing_pad(self) -> bool {
        matches!(self, Op::LandingPad { .. })
    }

    /// Whether it belongs to the exception handling of Windows and WebAssembly.
    pub fn is_funclet(self) -> bool {
        matches!(self, Op::FuncletPad | Op::CatchSwitch | Op::FuncletReturn)
    }

    /// Whether its first operand is a callee.
    #[inline]
    pub fn has_callee(self) -> bool {
        matches!(self, Op::Call | Op::Invoke | Op::CallBranch)
    }

    /// Whether it calls a function or an intrinsic.
    #[inline]
    pub fn is_call(self) -> bool {
        self.has_callee() || matches!(self, Op::Intrinsic(_))
    }

    /// The intrinsic that it calls.
    #[inline]
    pub fn intrinsic(self) -> Option<Intrinsic> {
        if let Op::Intrinsic(intrinsic) = self { Some(intrinsic) } else { None }
    }

    /// Whether it is `llvm.lifetime.start` or `llvm.lifetime.end`.
    #[inline]
    pub fn is_lifetime_marker(self) -> bool {
        matches!(self, Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
    }

    /// Whether it only tells the optimiser something, and makes no machine code.
    #[inline]
    pub fn is_marker(self) -> bool {
        self.is_lifetime_marker()
            || matches!(self, Op::Intrinsic(Intrinsic::Assume | Intrinsic::ScopeDeclaration))
    }

    /// Whether it is a marker that changes nothing in memory, as those of lifetimes do.
    #[inline]
    pub fn is_hint(self) -> bool {
        self.is_marker() && !self.is_lifetime_marker()
    }

    /// Whether it is an integer constant of any size.
    #[inline]
    pub fn is_int(self) -> bool {
        matches!(self, Op::Int | Op::WideInt)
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
    /// Whether it is a division or a remainder, and so may be undefined.
    pub fn is_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
    }

    /// Whether it is `shl`, `lshr` or `ashr`.
    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::LShr | Self::AShr)
    }

    /// Whether its operands may be swapped.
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
    /// `sext` or `zext`.
    pub fn extension(signed: bool) -> CastOp {
        if signed { CastOp::SExt } else { CastOp::ZExt }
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
    /// How an atomic access is ordered among the accesses of other threads, weakest first.
    AtomicOrdering {
        Unordered "unordered", Monotonic "monotonic", Acquire "acquire", Release "release",
        AcquireRelease "acq_rel", Sequential "seq_cst",
    }
}
