//! The intrinsics whose results follow from their arguments.

use chrec_ir::{BinaryOp, Flags, FloatOp, Int, Intrinsic, Predicate, Type};

use crate::evaluate::{Evaluator, each_lane, freeze};
use crate::integer::{self, Sign, strict};
use crate::stop::{Result, unsupported};
use crate::value::scalar_width;
use crate::{Scalar, Value, float};

/// A call of an intrinsic, whose types [fit](Intrinsic::fits) it.
pub(crate) struct IntrinsicCall<'a> {
    pub(crate) evaluator: Evaluator<'a>,
    pub(crate) flags: Flags,
    pub(crate) result_type: &'a Type,
    pub(crate) arguments: &'a [&'a Value],
}

impl IntrinsicCall<'_> {
    /// The result. Floats must be in a format that passes [`float::check_format`].
    pub(crate) fn evaluate(&self, intrinsic: Intrinsic) -> Result<Value> {
        use Intrinsic::*;
        use Sign::{Signed, Unsigned};
        let flags = self.flags;
        match intrinsic {
            SMax => self.lanewise(|x| integer::pick(Predicate::Sgt, x[0], x[1])),
            SMin => self.lanewise(|x| integer::pick(Predicate::Slt, x[0], x[1])),
            UMax => self.lanewise(|x| integer::pick(Predicate::Ugt, x[0], x[1])),
            UMin => self.lanewise(|x| integer::pick(Predicate::Ult, x[0], x[1])),
            Abs => self.lanewise(|x| integer::absolute(x[0], x[1])),
            UAddOverflow => self.with_overflow(BinaryOp::Add, Unsigned),
            SAddOverflow => self.with_overflow(BinaryOp::Add, Signed),
            USubOverflow => self.with_overflow(BinaryOp::Sub, Unsigned),
            SSubOverflow => self.with_overflow(BinaryOp::Sub, Signed),
            UMulOverflow => self.with_overflow(BinaryOp::Mul, Unsigned),
            SMulOverflow => self.with_overflow(BinaryOp::Mul, Signed),
            UAddSaturate => self.lanewise(|x| integer::saturate(BinaryOp::Add, Unsigned, x)),
            SAddSaturate => self.lanewise(|x| integer::saturate(BinaryOp::Add, Signed, x)),
            USubSaturate => self.lanewise(|x| integer::saturate(BinaryOp::Sub, Unsigned, x)),
            SSubSaturate => self.lanewise(|x| integer::saturate(BinaryOp::Sub, Signed, x)),
            CountOnes => self.on_bits(|bits| bits.unsigned().count_ones().into()),
            LeadingZeros => self.count_zeros(|bits| bits.unsigned().leading_zeros() - spare(bits)),
            TrailingZeros => self.count_zeros(Int::trailing_zeros),
            ByteSwap => self.on_bits(|bits| bits.unsigned().swap_bytes() >> spare(bits)),
            BitReverse => self.on_bits(|bits| bits.unsigned().reverse_bits() >> spare(bits)),
            FunnelLeft => self.lanewise(|x| integer::funnel_shift(BinaryOp::Shl, x)),
            FunnelRight => self.lanewise(|x| integer::funnel_shift(BinaryOp::LShr, x)),
            SCompare => self.three_way(Predicate::Slt),
            UCompare => self.three_way(Predicate::Ult),

            FloatAbs => self.unary(f64::abs),
            Sqrt => self.unary(f64::sqrt),
            Floor => self.unary(f64::floor),
            Ceil => self.unary(f64::ceil),
            FloatTrunc => self.unary(f64::trunc),
            Rint | NearbyInt | RoundEven => self.unary(f64::round_ties_even),
            Round => self.unary(f64::round),
            Canonicalize => self.unary(|x| if x.is_nan() { f64::NAN } else { x }),
            CopySign => self.binary(f64::copysign),
            MinNum | MinimumNum => self.binary(float::minimum_number),
            MaxNum | MaximumNum => self.binary(float::maximum_number),
            Minimum => self.binary(float::minimum),
            Maximum => self.binary(float::maximum),
            Fma => self.rounded(|x| float::fused_multiply_add(x[0], x[1], x[2])),
            MulAdd => self.rounded(|x| {
                let product = float::binary(FloatOp::Mul, Flags::empty(), x[0], x[1]);
                float::number(product) + float::number(x[2])
            }),
            Sin => self.unary(f64::sin),
            Cos => self.unary(f64::cos),
            Tan => self.unary(f64::tan),
            Asin => self.unary(f64::asin),
            Acos => self.unary(f64::acos),
            Atan => self.unary(f64::atan),
            Atan2 => self.binary(f64::atan2),
            Sinh => self.unary(f64::sinh),
            Cosh => self.unary(f64::cosh),
            Tanh => self.unary(f64::tanh),
            Exp => self.unary(f64::exp),
            Exp2 => self.unary(f64::exp2),
            Exp10 => self.unary(|x| 10_f64.powf(x)),
            Log => self.unary(f64::ln),
            Log2 => self.unary(f64::log2),
            Log10 => self.unary(f64::log10),
            Pow => self.binary(f64::powf),
            PowInt => self.with_exponent(|x, exponent| x.powi(exponent as i32)),
            Ldexp => self.with_exponent(float::scale),
            Frexp => pair(self.unary(|x| float::split_exponent(x).0), self.exponent()),
            Modf => pair(self.unary(float::fraction), self.unary(f64::trunc)),
            SinCos => pair(self.unary(f64::sin), self.unary(f64::cos)),
            LRound | LLRound => self.round_to_integer(f64::round),
            LRint | LLRint => self.round_to_integer(f64::round_ties_even),
            FloatToSignedSaturate => self.saturate_to_integer(Signed),
            FloatToUnsignedSaturate => self.saturate_to_integer(Unsigned),
            IsFloatClass => {
                self.lanewise(|x| strict(1, x, || Some(x[1].bits.unsigned() >> float::class(x[0]))))
            }

            ReduceAdd => self.reduce_integers(BinaryOp::Add),
            ReduceMul => self.reduce_integers(BinaryOp::Mul),
            ReduceAnd => self.reduce_integers(BinaryOp::And),
            ReduceOr => self.reduce_integers(BinaryOp::Or),
            ReduceXor => self.reduce_integers(BinaryOp::Xor),
            ReduceSMax => self.reduce(|a, b| Ok(integer::pick(Predicate::Sgt, a, b))),
            ReduceSMin => self.reduce(|a, b| Ok(integer::pick(Predicate::Slt, a, b))),
            ReduceUMax => self.reduce(|a, b| Ok(integer::pick(Predicate::Ugt, a, b))),
            ReduceUMin => self.reduce(|a, b| Ok(integer::pick(Predicate::Ult, a, b))),
            ReduceFloatAdd => self.reduce(|a, b| Ok(float::binary(FloatOp::Add, flags, a, b))),
            ReduceFloatMul => self.reduce(|a, b| Ok(float::binary(FloatOp::Mul, flags, a, b))),
            ReduceMaxNum => self.reduce_floats(float::maximum_number),
            ReduceMinNum => self.reduce_floats(float::minimum_number),
            ReduceMaximum => self.reduce_floats(float::maximum),
            ReduceMinimum => self.reduce_floats(float::minimum),
            PointerMask => self.lanewise(|x| mask_pointer(x[0], x[1])),

            Expect | ExpectWithProbability | ThreadLocalAddress => Ok(self.arguments[0].clone()),
            LaunderInvariantGroup | StripInvariantGroup => Ok(self.arguments[0].clone()),
            SideEffect | Prefetch | DoNothing | InvariantEnd | VaEnd => Ok(Value::Void),
            // Its result only serves to name it in the matching `llvm.invariant.end`.
            InvariantStart => Value::zero(self.evaluator.target, self.result_type),
            // These two give what an optimiser must when it can prove nothing.
            IsConstant => Ok(Value::int(1, 0)),
            ObjectSize => {
                let wants_minimum = self.arguments[1].scalar()?.bits.is_one();
                Ok(Value::int(self.result_width()?, if wants_minimum { 0 } else { u128::MAX }))
            }
            DecrementLoopCounter => self.wrapping(BinaryOp::Sub),

            // The machine runs these, which need its memory or its frames.
            MemoryCopy | MemoryCopyInline | MemoryMove | MemorySet | MemorySetInline
            | MaskedLoad | MaskedStore | MaskedGather | MaskedScatter | LoadRelative
            | LifetimeStart | LifetimeEnd | StackSave | StackRestore | VaStart | VaCopy
            | Assume | ScopeDeclaration | Guard | Trap | DebugTrap | SanitizerTrap | TypeId => {
                refuse(intrinsic)
            }
            // Only a target with scalable vectors has a value for it.
            VectorScale => refuse(intrinsic),
        }
    }

    fn result_width(&self) -> Result<u32> {
        scalar_width(self.evaluator.target, self.result_type)
    }

    fn lanewise(&self, operation: impl Fn(&[Scalar]) -> Scalar) -> Result<Value> {
        each_lane(self.arguments, |x| Ok(operation(x)))
    }

    fn on_bits(&self, operation: fn(Int) -> u128) -> Result<Value> {
        self.lanewise(|x| strict(x[0].width(), x, || Some(operation(x[0].bits))))
    }

    fn count_zeros(&self, count: fn(Int) -> u32) -> Result<Value> {
        self.lanewise(|x| {
            let zero_is_poison = x[1].bits.is_one();
            strict(x[0].width(), x, || Some(count(x[0].bits).into()))
                .poison_if(zero_is_poison && x[0].bits.is_zero())
        })
    }

    fn wrapping(&self, op: BinaryOp) -> Result<Value> {
        each_lane(self.arguments, |x| integer::binary(op, Flags::empty(), x[0], x[1]))
    }

    fn with_overflow(&self, op: BinaryOp, sign: Sign) -> Result<Value> {
        let overflows = |x: &[Scalar]| x[0].bits.overflows(op, x[1].bits, sign.is_signed());
        pair(self.wrapping(op), self.lanewise(|x| strict(1, x, || Some(overflows(x).into()))))
    }

    fn three_way(&self, less: Predicate) -> Result<Value> {
        let width = self.result_width()?;
        let is_less = |left: Scalar, right: Scalar| u128::from(left.bits.compare(less, right.bits));
        self.lanewise(|x| {
            strict(width, x, || Some(is_less(x[1], x[0]).wrapping_sub(is_less(x[0], x[1]))))
        })
    }

    fn rounded(&self, operation: impl Fn(&[Scalar]) -> f64) -> Result<Value> {
        self.lanewise(|x| float::rounded(x[0].width(), self.flags, x, operation(x)))
    }

    fn unary(&self, function: fn(f64) -> f64) -> Result<Value> {
        self.rounded(|x| function(float::number(x[0])))
    }

    fn binary(&self, function: fn(f64, f64) -> f64) -> Result<Value> {
        self.rounded(|x| function(float::number(x[0]), float::number(x[1])))
    }

    /// The second argument is an integer, of which `nnan` and `ninf` say nothing.
    fn with_exponent(&self, function: fn(f64, i128) -> f64) -> Result<Value> {
        self.lanewise(|x| {
            let result = function(float::number(x[0]), x[1].bits.signed());
            let result = float::rounded(x[0].width(), self.flags, &x[..1], result);
            strict(result.width(), &[result, x[1]], || Some(result.bits.unsigned()))
        })
    }

    /// The second result of `frexp`, which is unspecified for an infinity or a NaN.
    fn exponent(&self) -> Result<Value> {
        let width =
            scalar_width(self.evaluator.target, self.result_type.member(1).unwrap_or(&Type::Void))?;
        self.integer_or_unspecified(width, |number| {
            number.is_finite().then(|| float::split_exponent(number).1 as u128)
        })
    }

    fn round_to_integer(&self, round: fn(f64) -> f64) -> Result<Value> {
        let width = self.result_width()?;
        self.integer_or_unspecified(width, |x| float::to_integer(round(x), width, Sign::Signed))
    }

    /// Where `convert` gives nothing, the result is as if poison had been frozen.
    fn integer_or_unspecified(
        &self,
        width: u32,
        convert: impl Fn(f64) -> Option<u128>,
    ) -> Result<Value> {
        self.lanewise(|x| match convert(float::number(x[0])) {
            Some(bits) => strict(width, x, || Some(bits)),
            None => freeze(Scalar::poison(width), self.evaluator.frozen).tainted(x[0].state),
        })
    }

    fn saturate_to_integer(&self, sign: Sign) -> Result<Value> {
        let width = self.result_width()?;
        self.lanewise(|x| {
            let number = float::number(x[0]);
            let limit = match number {
                _ if number.is_nan() => Int::zero(width),
                ..0.0 => Int::least(width, sign.is_signed()),
                _ => Int::greatest(width, sign.is_signed()),
            };
            strict(width, x, || float::to_integer(number, width, sign).or(Some(limit.unsigned())))
        })
    }

    /// Combines the start value, if there is one, and the lanes, from the first to the last.
    fn reduce(&self, combine: impl Fn(Scalar, Scalar) -> Result<Scalar>) -> Result<Value> {
        let mut lanes = self.arguments.iter().flat_map(|argument| argument.members());
        let Some(first) = lanes.next() else { return unsupported("a vector with no lanes") };
        let mut total = first.scalar()?;
        for lane in lanes {
            total = combine(total, lane.scalar()?)?;
        }
        Ok(total.into())
    }

    fn reduce_integers(&self, op: BinaryOp) -> Result<Value> {
        self.reduce(|total, lane| integer::binary(op, Flags::empty(), total, lane))
    }

    fn reduce_floats(&self, function: fn(f64, f64) -> f64) -> Result<Value> {
        self.reduce(|total, lane| {
            let result = function(float::number(total), float::number(lane));
            Ok(float::rounded(total.width(), self.flags, &[total, lane], result))
        })
    }
}

fn refuse(intrinsic: Intrinsic) -> Result<Value> {
    unsupported(format!("@llvm.{}", intrinsic.keyword()))
}

fn pair(first: Result<Value>, second: Result<Value>) -> Result<Value> {
    Value::collect([first, second].into_iter())
}

/// How many bits of a `u128` lie above those of `bits`.
fn spare(bits: Int) -> u32 {
    u128::BITS - bits.width()
}

/// A mask that is narrower than the pointer leaves its high bits alone.
fn mask_pointer(pointer: Scalar, mask: Scalar) -> Scalar {
    let cleared = (!mask.bits).unsigned();
    let masked =
        strict(pointer.width(), &[pointer, mask], || Some(pointer.bits.unsigned() & !cleared));
    masked.based_on(pointer)
}
