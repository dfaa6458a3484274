//! The table of intrinsics: name, types, effects, and whether each works lane by lane.
//!
//! A call of any other `llvm.*` function is an ordinary call, of which only its declaration speaks.

use smallvec::SmallVec;

use crate::types::write_number;
use crate::{AttributeFlags, BinaryOp, Effects, FloatKind, Predicate, Type};

/// The type of a result or an argument. The overloaded ones are spelled in the name, in order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    /// An integer or a vector of them. Overloaded.
    Int,
    /// A float or a vector of them. Overloaded.
    Float,
    /// A pointer or a vector of them. Overloaded.
    Pointer,
    /// Any scalar or vector. Overloaded.
    Any,
    /// The first overloaded type again.
    Same,
    /// An `i1` for each lane of the first overloaded type.
    Mask,
    /// One lane of the first overloaded type.
    Lane,
    /// An integer of this width.
    Bits(u32),
    /// A pointer that is not spelled in the name.
    Address,
}

/// What kind of operation an intrinsic is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Integer arithmetic, lane by lane. Poison in an argument is poison in the result.
    Integer,
    /// Floating-point arithmetic, lane by lane.
    Floating,
    /// Any other that depends on its arguments alone.
    Pure,
    /// It is no function of its arguments, or may do this.
    Does(Effects),
}

/// Declares the enum and its table. A row is a variant, a name, the types and the kind.
macro_rules! intrinsics {
    ($($variant:ident $name:literal ($($argument:expr),*) -> ($($result:expr),*) $kind:expr;)*) => {
        crate::keywords::keywords! {
            /// An intrinsic that is modelled, by its name between `llvm.` and the type suffixes.
            Intrinsic { $($variant $name,)* }
        }

        /// The arguments, the results and the kind of each, in the order of the variants.
        const TABLE: &[(&[Slot], &[Slot], Kind)] = {
            use Kind::*;
            use Slot::*;
            &[$((&[$($argument),*], &[$($result),*], $kind),)*]
        };
    };
}

const READS: Kind = Kind::Does(Effects::READS_ARGUMENTS.union(Effects::MAY_TRAP));
const WRITES: Kind = Kind::Does(Effects::WRITES_ARGUMENTS.union(Effects::MAY_TRAP));
const UPDATES: Kind = Kind::Does(Effects::ARGUMENT_MEMORY.union(Effects::MAY_TRAP));
/// A hint pretends to write where no pointer reaches, so that it stays where it is.
const HINT: Kind = Kind::Does(Effects::INACCESSIBLE_MEMORY.union(Effects::MAY_TRAP));
/// Its pointers are in a vector, where alias analysis does not follow them.
const GATHERS: Kind = Kind::Does(Effects::READS.union(Effects::MAY_TRAP));
const ANYTHING: Kind = Kind::Does(Effects::MEMORY.union(Effects::MAY_TRAP));
const TRAPS: Kind = Kind::Does(Effects::UNKNOWN.difference(Effects::MAY_UNWIND));
const NOTHING: Kind = Kind::Does(Effects::empty());

#[rustfmt::skip]
intrinsics! {
    SMax "smax" (Same, Same) -> (Int) Integer;
    SMin "smin" (Same, Same) -> (Int) Integer;
    UMax "umax" (Same, Same) -> (Int) Integer;
    UMin "umin" (Same, Same) -> (Int) Integer;
    Abs "abs" (Same, Bits(1)) -> (Int) Integer;
    UAddOverflow "uadd.with.overflow" (Same, Same) -> (Int, Mask) Integer;
    SAddOverflow "sadd.with.overflow" (Same, Same) -> (Int, Mask) Integer;
    USubOverflow "usub.with.overflow" (Same, Same) -> (Int, Mask) Integer;
    SSubOverflow "ssub.with.overflow" (Same, Same) -> (Int, Mask) Integer;
    UMulOverflow "umul.with.overflow" (Same, Same) -> (Int, Mask) Integer;
    SMulOverflow "smul.with.overflow" (Same, Same) -> (Int, Mask) Integer;
    UAddSaturate "uadd.sat" (Same, Same) -> (Int) Integer;
    SAddSaturate "sadd.sat" (Same, Same) -> (Int) Integer;
    USubSaturate "usub.sat" (Same, Same) -> (Int) Integer;
    SSubSaturate "ssub.sat" (Same, Same) -> (Int) Integer;
    CountOnes "ctpop" (Same) -> (Int) Integer;
    LeadingZeros "ctlz" (Same, Bits(1)) -> (Int) Integer;
    TrailingZeros "cttz" (Same, Bits(1)) -> (Int) Integer;
    ByteSwap "bswap" (Same) -> (Int) Integer;
    BitReverse "bitreverse" (Same) -> (Int) Integer;
    FunnelLeft "fshl" (Same, Same, Same) -> (Int) Integer;
    FunnelRight "fshr" (Same, Same, Same) -> (Int) Integer;
    SCompare "scmp" (Int, Any) -> (Int) Integer;
    UCompare "ucmp" (Int, Any) -> (Int) Integer;

    FloatAbs "fabs" (Same) -> (Float) Floating;
    Sqrt "sqrt" (Same) -> (Float) Floating;
    Floor "floor" (Same) -> (Float) Floating;
    Ceil "ceil" (Same) -> (Float) Floating;
    FloatTrunc "trunc" (Same) -> (Float) Floating;
    Rint "rint" (Same) -> (Float) Floating;
    NearbyInt "nearbyint" (Same) -> (Float) Floating;
    Round "round" (Same) -> (Float) Floating;
    RoundEven "roundeven" (Same) -> (Float) Floating;
    Canonicalize "canonicalize" (Same) -> (Float) Floating;
    CopySign "copysign" (Same, Same) -> (Float) Floating;
    MinNum "minnum" (Same, Same) -> (Float) Floating;
    MaxNum "maxnum" (Same, Same) -> (Float) Floating;
    Minimum "minimum" (Same, Same) -> (Float) Floating;
    Maximum "maximum" (Same, Same) -> (Float) Floating;
    MinimumNum "minimumnum" (Same, Same) -> (Float) Floating;
    MaximumNum "maximumnum" (Same, Same) -> (Float) Floating;
    Fma "fma" (Same, Same, Same) -> (Float) Floating;
    MulAdd "fmuladd" (Same, Same, Same) -> (Float) Floating;
    Sin "sin" (Same) -> (Float) Floating;
    Cos "cos" (Same) -> (Float) Floating;
    Tan "tan" (Same) -> (Float) Floating;
    Asin "asin" (Same) -> (Float) Floating;
    Acos "acos" (Same) -> (Float) Floating;
    Atan "atan" (Same) -> (Float) Floating;
    Atan2 "atan2" (Same, Same) -> (Float) Floating;
    Sinh "sinh" (Same) -> (Float) Floating;
    Cosh "cosh" (Same) -> (Float) Floating;
    Tanh "tanh" (Same) -> (Float) Floating;
    Exp "exp" (Same) -> (Float) Floating;
    Exp2 "exp2" (Same) -> (Float) Floating;
    Exp10 "exp10" (Same) -> (Float) Floating;
    Log "log" (Same) -> (Float) Floating;
    Log2 "log2" (Same) -> (Float) Floating;
    Log10 "log10" (Same) -> (Float) Floating;
    Pow "pow" (Same, Same) -> (Float) Floating;
    PowInt "powi" (Same, Int) -> (Float) Floating;
    Ldexp "ldexp" (Same, Int) -> (Float) Floating;
    Frexp "frexp" (Same) -> (Float, Int) Floating;
    Modf "modf" (Same) -> (Float, Same) Floating;
    SinCos "sincos" (Same) -> (Float, Same) Floating;
    LRound "lround" (Float) -> (Int) Floating;
    LLRound "llround" (Float) -> (Int) Floating;
    LRint "lrint" (Float) -> (Int) Floating;
    LLRint "llrint" (Float) -> (Int) Floating;
    FloatToSignedSaturate "fptosi.sat" (Float) -> (Int) Floating;
    FloatToUnsignedSaturate "fptoui.sat" (Float) -> (Int) Floating;
    IsFloatClass "is.fpclass" (Float, Bits(32)) -> (Mask) Floating;

    ReduceAdd "vector.reduce.add" (Int) -> (Lane) Pure;
    ReduceMul "vector.reduce.mul" (Int) -> (Lane) Pure;
    ReduceAnd "vector.reduce.and" (Int) -> (Lane) Pure;
    ReduceOr "vector.reduce.or" (Int) -> (Lane) Pure;
    ReduceXor "vector.reduce.xor" (Int) -> (Lane) Pure;
    ReduceSMax "vector.reduce.smax" (Int) -> (Lane) Pure;
    ReduceSMin "vector.reduce.smin" (Int) -> (Lane) Pure;
    ReduceUMax "vector.reduce.umax" (Int) -> (Lane) Pure;
    ReduceUMin "vector.reduce.umin" (Int) -> (Lane) Pure;
    ReduceFloatAdd "vector.reduce.fadd" (Lane, Float) -> (Lane) Pure;
    ReduceFloatMul "vector.reduce.fmul" (Lane, Float) -> (Lane) Pure;
    ReduceMaxNum "vector.reduce.fmax" (Float) -> (Lane) Pure;
    ReduceMinNum "vector.reduce.fmin" (Float) -> (Lane) Pure;
    ReduceMaximum "vector.reduce.fmaximum" (Float) -> (Lane) Pure;
    ReduceMinimum "vector.reduce.fminimum" (Float) -> (Lane) Pure;
    PointerMask "ptrmask" (Same, Int) -> (Pointer) Pure;

    MemoryCopy "memcpy" (Pointer, Pointer, Int, Bits(1)) -> () UPDATES;
    MemoryCopyInline "memcpy.inline" (Pointer, Pointer, Int, Bits(1)) -> () UPDATES;
    MemoryMove "memmove" (Pointer, Pointer, Int, Bits(1)) -> () UPDATES;
    MemorySet "memset" (Pointer, Bits(8), Int, Bits(1)) -> () WRITES;
    MemorySetInline "memset.inline" (Pointer, Bits(8), Int, Bits(1)) -> () WRITES;
    MaskedLoad "masked.load" (Pointer, Mask, Same) -> (Any) READS;
    MaskedStore "masked.store" (Any, Pointer, Mask) -> () WRITES;
    MaskedGather "masked.gather" (Pointer, Mask, Same) -> (Any) GATHERS;
    MaskedScatter "masked.scatter" (Any, Pointer, Mask) -> () ANYTHING;
    LoadRelative "load.relative" (Address, Int) -> (Address) GATHERS;
    LifetimeStart "lifetime.start" (Pointer) -> () UPDATES;
    LifetimeEnd "lifetime.end" (Pointer) -> () UPDATES;
    InvariantStart "invariant.start" (Bits(64), Pointer) -> (Address) UPDATES;
    InvariantEnd "invariant.end" (Address, Bits(64), Pointer) -> () UPDATES;
    LaunderInvariantGroup "launder.invariant.group" (Same) -> (Pointer) HINT;
    StripInvariantGroup "strip.invariant.group" (Same) -> (Pointer) NOTHING;
    ThreadLocalAddress "threadlocal.address" (Same) -> (Pointer) NOTHING;
    StackSave "stacksave" () -> (Pointer) ANYTHING;
    StackRestore "stackrestore" (Pointer) -> ()
        Does(Effects::MEMORY.union(Effects::MAY_TRAP).union(Effects::POPS_STACK));
    VaStart "va_start" (Pointer) -> () ANYTHING;
    VaCopy "va_copy" (Pointer, Same) -> () ANYTHING;
    VaEnd "va_end" (Pointer) -> () ANYTHING;

    Assume "assume" (Bits(1)) -> () HINT;
    ScopeDeclaration "experimental.noalias.scope.decl" () -> () HINT;
    SideEffect "sideeffect" () -> () HINT;
    Prefetch "prefetch" (Pointer, Bits(32), Bits(32), Bits(32)) -> () HINT;
    DoNothing "donothing" () -> () NOTHING;
    Expect "expect" (Same, Same) -> (Int) NOTHING;
    ExpectWithProbability "expect.with.probability" (Same, Same, Any) -> (Int) NOTHING;
    IsConstant "is.constant" (Any) -> (Bits(1)) Does(Effects::CONVERGENT);
    ObjectSize "objectsize" (Pointer, Bits(1), Bits(1), Bits(1)) -> (Int) NOTHING;
    TypeId "eh.typeid.for" (Pointer) -> (Bits(32)) Does(Effects::MAY_TRAP);
    VectorScale "vscale" () -> (Int) NOTHING;
    DecrementLoopCounter "loop.decrement.reg" (Same, Same) -> (Int) Does(Effects::NO_DUPLICATE);
    Guard "experimental.guard" (Bits(1)) -> () Does(Effects::UNKNOWN);
    Trap "trap" () -> () TRAPS;
    DebugTrap "debugtrap" () -> () TRAPS;
    SanitizerTrap "ubsantrap" (Bits(8)) -> () TRAPS;
}

/// The types of a call's results and arguments, each with its slot.
type Slots<'t> = SmallVec<[(Slot, &'t Type); 6]>;

impl Intrinsic {
    /// The intrinsic that a function of this name, without its `@`, is.
    pub fn from_name(name: &str) -> Option<Intrinsic> {
        let mut stem = name.strip_prefix("llvm.")?;
        loop {
            if let Some(intrinsic) = Intrinsic::from_keyword(stem) {
                return Some(intrinsic);
            }
            // Only type suffixes may go: `memcpy.element.unordered.atomic` is not `memcpy`.
            stem = stem.rsplit_once('.').filter(|(_, last)| last.contains(char::is_numeric))?.0;
        }
    }

    fn kind(self) -> Kind {
        TABLE[self as usize].2
    }

    /// What a call of it may do.
    #[inline]
    pub fn effects(self) -> Effects {
        if let Kind::Does(effects) = self.kind() { effects } else { Effects::empty() }
    }

    /// Whether its result depends on its arguments alone, and it does nothing else.
    #[inline]
    pub fn is_pure(self) -> bool {
        !matches!(self.kind(), Kind::Does(_))
    }

    /// Whether it is integer arithmetic, which is defined for all operands.
    #[inline]
    pub fn is_arithmetic(self) -> bool {
        self.kind() == Kind::Integer
    }

    /// Whether on vectors it does to each lane what it does to scalars.
    pub fn is_lanewise(self) -> bool {
        matches!(self.kind(), Kind::Integer | Kind::Floating)
    }

    /// Whether it copies or fills memory. The arguments are then the destination, the source or
    /// the byte, the length, and whether it is volatile.
    #[inline]
    pub fn is_block_operation(self) -> bool {
        self.is_block_copy() || self.is_block_fill()
    }

    /// Whether it is a `memcpy` or a `memmove`.
    #[inline]
    pub fn is_block_copy(self) -> bool {
        matches!(self, Self::MemoryCopy | Self::MemoryCopyInline | Self::MemoryMove)
    }

    /// Whether it is a `memset`.
    #[inline]
    pub fn is_block_fill(self) -> bool {
        matches!(self, Self::MemorySet | Self::MemorySetInline)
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

    /// The operation and signedness of one that saturates.
    pub fn saturating_operation(self) -> Option<(BinaryOp, bool)> {
        Some(match self {
            Self::UAddSaturate | Self::SAddSaturate => (BinaryOp::Add, self == Self::SAddSaturate),
            Self::USubSaturate | Self::SSubSaturate => (BinaryOp::Sub, self == Self::SSubSaturate),
            _ => return None,
        })
    }

    /// For a minimum or a maximum of integers, the strict comparison under which it gives its
    /// first argument.
    pub fn chooses_first_if(self) -> Option<Predicate> {
        match self {
            Self::SMax => Some(Predicate::Sgt),
            Self::SMin => Some(Predicate::Slt),
            Self::UMax => Some(Predicate::Ugt),
            Self::UMin => Some(Predicate::Ult),
            _ => None,
        }
    }

    /// The minimum or the maximum of integers.
    pub fn min_or_max(signed: bool, greatest: bool) -> Intrinsic {
        match (signed, greatest) {
            (true, true) => Self::SMax,
            (true, false) => Self::SMin,
            (false, true) => Self::UMax,
            (false, false) => Self::UMin,
        }
    }

    /// The attributes that an argument has whatever the declaration says.
    pub(crate) fn argument_flags(self, position: usize) -> AttributeFlags {
        use Intrinsic::*;
        let (reads, writes) = (AttributeFlags::READONLY, AttributeFlags::WRITEONLY);
        let access = match (self, position) {
            (_, 0) if self.is_block_operation() => writes,
            (_, 1) if self.is_block_copy() => reads,
            (MaskedLoad | Prefetch, 0) => reads,
            (MaskedStore, 1) => writes,
            (LifetimeStart | LifetimeEnd | ObjectSize, _) => AttributeFlags::empty(),
            _ => return AttributeFlags::empty(),
        };
        access | AttributeFlags::NOCAPTURE | AttributeFlags::UNRETAINED
    }

    /// Pairs the types of a call with the slots of the table, if their numbers agree.
    fn slots<'t>(self, result: &'t Type, arguments: &[&'t Type]) -> Option<Slots<'t>> {
        let (own_arguments, own_results, _) = TABLE[self as usize];
        let arguments = match (self, arguments) {
            // Before LLVM 22, a size came first.
            (Self::LifetimeStart | Self::LifetimeEnd, [Type::Int(64), object @ ..]) => object,
            (Self::Guard, [_, ..]) => &arguments[..1],
            _ => arguments,
        };
        let mut slots = match *own_results {
            [] if *result == Type::Void => Slots::new(),
            [only] => Slots::from_slice(&[(only, result)]),
            [first, second] if result.member(2).is_none() => {
                Slots::from_slice(&[(first, result.member(0)?), (second, result.member(1)?)])
            }
            _ => return None,
        };
        slots.extend(own_arguments.iter().copied().zip(arguments.iter().copied()));
        (own_arguments.len() == arguments.len()).then_some(slots)
    }

    /// The types that are spelled in the name.
    fn overloads<'t>(self, slots: &Slots<'t>) -> SmallVec<[&'t Type; 3]> {
        let is_overloaded =
            |slot: Slot| matches!(slot, Slot::Int | Slot::Float | Slot::Pointer | Slot::Any);
        let mut overloads: SmallVec<_> =
            slots.iter().filter(|entry| is_overloaded(entry.0)).map(|entry| entry.1).collect();
        // The last argument of these has no freedom, but no other slot describes it.
        if matches!(self, Self::SCompare | Self::UCompare | Self::ExpectWithProbability) {
            overloads.pop();
        }
        overloads
    }

    /// Whether a call of its name with these types is this operation. It is not if the types are
    /// those of a form that LLVM has given up. Arithmetic has had no others, so the verifier
    /// reports those.
    pub fn takes_call(self, result: &Type, arguments: &[&Type]) -> bool {
        self.fits(result, arguments) || self.is_arithmetic()
    }

    /// Whether a call with these types is one of this intrinsic.
    pub fn fits(self, result: &Type, arguments: &[&Type]) -> bool {
        let Some(slots) = self.slots(result, arguments) else { return false };
        let first = self.overloads(&slots).first().copied().unwrap_or(&Type::Void);
        let fits_slot = |&(slot, ty): &(Slot, &Type)| match slot {
            Slot::Int => matches!(ty.scalar(), Type::Int(_)),
            Slot::Float => matches!(ty.scalar(), Type::Float(_)),
            Slot::Pointer => ty.scalar().is_pointer(),
            Slot::Any => ty.scalar().is_scalar(),
            Slot::Same => ty == first,
            Slot::Mask => *ty == first.with_element(Type::BOOL),
            Slot::Lane => first.lanes().is_some() && *ty == first.scalar(),
            Slot::Bits(width) => *ty == Type::Int(width),
            Slot::Address => ty.is_pointer(),
        };
        let is_vector = |position: usize| arguments[position].lanes().is_some();
        slots.iter().all(fits_slot)
            && match self {
                Self::SCompare | Self::UCompare => {
                    arguments[0] == arguments[1] && result.lanes() == arguments[0].lanes()
                }
                Self::PowInt => !is_vector(1),
                Self::MaskedLoad => !is_vector(0) && is_vector(1),
                Self::MaskedStore => !is_vector(1) && is_vector(2),
                Self::MaskedGather => is_vector(0) && arguments[0].lanes() == result.lanes(),
                Self::MaskedScatter => is_vector(1) && arguments[1].lanes() == first.lanes(),
                Self::IsConstant => true,
                _ if self.is_lanewise() || self == Self::PointerMask => {
                    self.overloads(&slots).iter().all(|ty| ty.lanes() == first.lanes())
                }
                _ if self.is_pure() => true,
                _ => slots.iter().all(|entry| entry.1.lanes().is_none()),
            }
    }

    /// Appends the name, with its `@`, of the function that a call with these types calls.
    pub fn write_name(self, result: &Type, arguments: &[&Type], out: &mut String) {
        out.extend(["@llvm.", self.keyword()]);
        for ty in self.overloads(&self.slots(result, arguments).unwrap_or_default()) {
            out.push('.');
            write_suffix(ty, out);
        }
    }
}

fn write_suffix(ty: &Type, out: &mut String) {
    match ty {
        Type::Vector(vector) => {
            out.push_str(if vector.scalable { "nxv" } else { "v" });
            write_number(out, vector.length);
            write_suffix(&vector.element(), out);
        }
        Type::Pointer(space) => {
            out.push('p');
            write_number(out, *space);
        }
        Type::Float(FloatKind::BFloat) => out.push_str("bf16"),
        Type::Float(FloatKind::DoubleDouble) => out.push_str("ppcf128"),
        Type::Float(kind) => {
            out.push('f');
            write_number(out, kind.bits());
        }
        _ => ty.write(out),
    }
}
