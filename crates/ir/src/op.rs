//! Operations.

use std::sync::Arc;

use crate::keywords::keywords;
use crate::{Call, FloatPredicate, Intrinsic, Predicate, Stored};

/// What a value is. Operands and targets are in the order of LLVM's text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A parameter of the function or the nest.
    Parameter,

    /// An integer of any width that is this number, sign-extended.
    Int(i64),
    /// Any other integer. The operands are its 64-bit words, lowest first.
    WideInt,
    /// A `half`, `bfloat`, `float` or `double`, by its bits in that format.
    Float(u64),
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
    Bytes(Arc<Vec<u8>>),
    /// The address of a function or a variable. Its name is in the annotations.
    Global,
    /// Any other constant, or inline assembly. Its text is in the annotations.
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
    /// `getelementptr`, with its source type.
    Gep(Stored),
    /// `extractvalue`, with its indices.
    ExtractValue(Arc<Vec<u32>>),
    /// `insertvalue`, with its indices.
    InsertValue(Arc<Vec<u32>>),
    /// `extractelement`
    ExtractElement,
    /// `insertelement`
    InsertElement,
    /// `shufflevector`
    ShuffleVector,

    /// The operand, if there is one, counts the elements.
    Alloca(Arc<Stored>),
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
    /// The callee, the arguments other than metadata, then the operands of any bundles.
    Call(Arc<Call>),
    /// `landingpad`
    LandingPad,
    /// `catchpad` or `cleanuppad`.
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
    Invoke(Arc<Call>),
    /// `callbr`, with the operands of a call.
    CallBranch(Arc<Call>),
    /// `indirectbr`
    IndirectBranch,
    /// `catchswitch`
    CatchSwitch,
    /// `catchret` or `cleanupret`.
    FuncletReturn,
    /// Leaves a nest by its exit of this number. The operands are the values that live on.
    Exit(u32, ExitKind),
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

    /// What a `call`, an `invoke` or a `callbr` says.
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
    /// Whether it is a division or a remainder, and so may be undefined.
    pub fn is_division(self) -> bool {
        matches!(self, Self::UDiv | Self::SDiv | Self::URem | Self::SRem)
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
