//! The intrinsics of the table. The verifier has checked their types.

use chrec_ir::{BinaryOp, FloatOp, Int, Intrinsic, Op, Predicate, Type, ValueId};
use cranelift_codegen::ir::{InstBuilder, Value, types};
use smallvec::{SmallVec, smallvec};

use super::scalars::Kind;
use super::{Parts, Translator};
use crate::compiled::{Supported, refuse};
use crate::keep_traps::trap_code;

/// What a reduction does to the total and the next lane.
#[derive(Clone, Copy)]
pub(super) enum Reduction {
    Binary(BinaryOp),
    Float(FloatOp),
    IntegerExtreme(Intrinsic),
    FloatExtreme(Intrinsic),
}

impl Translator<'_> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        data: chrec_ir::Value<'_>,
    ) -> Supported<Parts> {
        use Intrinsic::*;
        let (ty, arguments) = (data.ty, data.arguments());
        let body = self.body;
        let number = |position: usize| body.as_int(arguments[position]).map_or(0, Int::unsigned);
        let nothing = |()| Parts::new();
        match intrinsic {
            SMax | SMin | UMax | UMin | Abs | UAddSaturate | SAddSaturate | USubSaturate
            | SSubSaturate | CountOnes | LeadingZeros | TrailingZeros | ByteSwap | BitReverse
            | FunnelLeft | FunnelRight => self.each_lane(ty, arguments, |this, kind, x| {
                let values: SmallVec<[Value; 3]> = x.iter().map(|scalar| scalar.1).collect();
                Ok(this.arithmetic(intrinsic, kind.bits(), &values))
            }),
            UAddOverflow | SAddOverflow | USubOverflow | SSubOverflow | UMulOverflow
            | SMulOverflow => self.checked(intrinsic, arguments),
            SCompare | UCompare => self.three_way_compare(intrinsic == SCompare, ty, arguments),

            FloatAbs | Sqrt | Floor | Ceil | FloatTrunc | Rint | NearbyInt | Round | RoundEven
            | Canonicalize | CopySign | MinNum | MaxNum | Minimum | Maximum | MinimumNum
            | MaximumNum | Fma | MulAdd | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh
            | Cosh | Tanh | Exp | Exp2 | Exp10 | Log | Log2 | Log10 | Pow | PowInt | Ldexp
            | LRound | LLRound | LRint | LLRint => {
                self.each_lane(ty, arguments, |this, kind, x| {
                    Ok(this.mathematics(intrinsic, kind, x))
                })
            }
            Frexp | Modf | SinCos => self.pair_of_results(intrinsic, ty, arguments),
            FloatToSignedSaturate | FloatToUnsignedSaturate => {
                self.each_lane(ty, arguments, |this, to, x| {
                    let signed = intrinsic == FloatToSignedSaturate;
                    Ok(this.saturating_cast(x[0].0, x[0].1, to.bits(), signed))
                })
            }
            IsFloatClass => self.each_lane(ty, &arguments[..1], |this, _, x| {
                Ok(this.is_in_class(x[0].0, x[0].1, number(1)))
            }),

            ReduceAdd => self.reduce(Reduction::Binary(BinaryOp::Add), data),
            ReduceMul => self.reduce(Reduction::Binary(BinaryOp::Mul), data),
            ReduceAnd => self.reduce(Reduction::Binary(BinaryOp::And), data),
            ReduceOr => self.reduce(Reduction::Binary(BinaryOp::Or), data),
            ReduceXor => self.reduce(Reduction::Binary(BinaryOp::Xor), data),
            ReduceSMax => self.reduce(Reduction::IntegerExtreme(SMax), data),
            ReduceSMin => self.reduce(Reduction::IntegerExtreme(SMin), data),
            ReduceUMax => self.reduce(Reduction::IntegerExtreme(UMax), data),
            ReduceUMin => self.reduce(Reduction::IntegerExtreme(UMin), data),
            ReduceFloatAdd => self.reduce(Reduction::Float(FloatOp::Add), data),
            ReduceFloatMul => self.reduce(Reduction::Float(FloatOp::Mul), data),
            ReduceMaxNum => self.reduce(Reduction::FloatExtreme(MaxNum), data),
            ReduceMinNum => self.reduce(Reduction::FloatExtreme(MinNum), data),
            ReduceMaximum => self.reduce(Reduction::FloatExtreme(Maximum), data),
            ReduceMinimum => self.reduce(Reduction::FloatExtreme(Minimum), data),
            PointerMask => self.each_lane(ty, arguments, |this, _, x| {
                let mask = this.resize(x[1].1, x[1].0.bits(), 64, false);
                Ok(this.builder.ins().band(x[0].1, mask))
            }),

            MemoryCopy | MemoryCopyInline | MemoryMove | MemorySet | MemorySetInline => {
                let operands = [arguments[0], arguments[1], arguments[2]];
                self.block_operation(intrinsic, operands).map(nothing)
            }
            LoadRelative => self.each_lane(ty, arguments, |this, _, x| {
                let offset = this.resize(x[1].1, x[1].0.bits(), 64, true);
                let entry = this.builder.ins().iadd(x[0].1, offset);
                let distance = this.read(types::I32, entry, 0);
                let distance = this.resize(distance, 32, 64, true);
                Ok(this.builder.ins().iadd(x[0].1, distance))
            }),
            StackSave => Ok(smallvec![self.save_stack()]),
            StackRestore => {
                let height = self.scalar(arguments[0])?;
                self.restore_stack(height);
                Ok(Parts::new())
            }
            VaStart => {
                let list = self.scalar(arguments[0])?;
                self.start_variadic(list).map(nothing)
            }
            VaCopy => {
                let (to, from) = (self.scalar(arguments[0])?, self.scalar(arguments[1])?);
                self.copy_variadic(to, from);
                Ok(Parts::new())
            }

            Expect
            | ExpectWithProbability
            | LaunderInvariantGroup
            | StripInvariantGroup
            | ThreadLocalAddress => self.parts(arguments[0]),
            IsConstant => {
                let is_number = matches!(body.op(arguments[0]), Op::Int | Op::Float | Op::Null);
                Ok(smallvec![self.int(Int::from_bool(is_number))])
            }
            InvariantStart => Ok(smallvec![self.bits_as(Kind::of(ty)?, 0)]),
            // The size is not known: that is -1 for an upper bound, and 0 for a lower one.
            ObjectSize => Ok(smallvec![self.bits_as(Kind::of(ty)?, number(1).wrapping_sub(1))]),
            LifetimeStart | LifetimeEnd | InvariantEnd | VaEnd | Assume | ScopeDeclaration
            | SideEffect | Prefetch | DoNothing => Ok(Parts::new()),
            Trap | DebugTrap | SanitizerTrap => {
                self.builder.ins().trap(trap_code(data));
                // It is no terminator in LLVM's IR, so what follows needs a block.
                let rest = self.cold_block();
                self.builder.switch_to_block(rest);
                Ok(Parts::new())
            }
            MaskedLoad | MaskedGather => {
                self.masked_load([arguments[0], arguments[1], arguments[2]])
            }
            MaskedStore | MaskedScatter => {
                self.masked_store([arguments[0], arguments[1], arguments[2]])
            }
            TypeId => self.type_id(arguments[0]),
            VectorScale | DecrementLoopCounter | Guard => {
                refuse(format!("the intrinsic `llvm.{}`", intrinsic.keyword()))
            }
        }
    }

    /// The results of an operation, and then whether each has overflowed.
    fn checked(&mut self, intrinsic: Intrinsic, arguments: &[ValueId]) -> Supported<Parts> {
        let (op, signed) = intrinsic.checked_operation().expect("it reports overflow");
        let operand = self.type_of(arguments[0]);
        let mut parts = self.each_lane(operand, arguments, |this, kind, x| {
            Ok(this.binary(op, kind.bits(), x[0].1, x[1].1))
        })?;
        parts.extend(self.each_lane(operand, arguments, |this, kind, x| {
            Ok(this.overflows(op, signed, kind.bits(), x[0].1, x[1].1))
        })?);
        Ok(parts)
    }

    fn three_way_compare(
        &mut self,
        signed: bool,
        ty: &Type,
        arguments: &[ValueId],
    ) -> Supported<Parts> {
        let less = Predicate::less(signed, true);
        self.each_lane(ty, arguments, |this, to, x| {
            let [above, below] = [less.swapped(), less].map(|predicate| {
                let holds = this.compare(predicate, x[0].0.bits(), x[0].1, x[1].1);
                this.resize(holds, 1, to.bits(), false)
            });
            Ok(this.binary(BinaryOp::Sub, to.bits(), above, below))
        })
    }

    fn pair_of_results(
        &mut self,
        intrinsic: Intrinsic,
        ty: &Type,
        arguments: &[ValueId],
    ) -> Supported<Parts> {
        let [first, second] = [0, 1].map(|index| ty.member(index).expect("it gives a pair"));
        let (second, mut seconds) = (Kind::of(&second.scalar())?, Parts::new());
        let mut parts = self.each_lane(first, arguments, |this, _, x| {
            let results = this.two_results(intrinsic, second, x[0]);
            seconds.push(results.1);
            Ok(results.0)
        })?;
        parts.extend(seconds);
        Ok(parts)
    }

    /// Goes through the lanes in order, after the start value if there is one.
    fn reduce(&mut self, reduction: Reduction, data: chrec_ir::Value<'_>) -> Supported<Parts> {
        let (kind, mut lanes) = (Kind::of(data.ty)?, Parts::new());
        let (&vector, start) = data.arguments().split_last().expect("it has a vector to reduce");
        if let &[start] = start {
            lanes.push(self.scalar(start)?);
        }
        match self.reduce_in_registers(reduction, data) {
            Some(total) => lanes.push(total),
            None => lanes.extend(self.parts(vector)?),
        }
        let mut total = lanes[0];
        for &lane in &lanes[1..] {
            total = match reduction {
                Reduction::Binary(op) => self.binary(op, kind.bits(), total, lane),
                Reduction::Float(op) => self.float_binary(op, kind, total, lane),
                Reduction::IntegerExtreme(extreme) => {
                    self.arithmetic(extreme, kind.bits(), &[total, lane])
                }
                Reduction::FloatExtreme(extreme) => {
                    self.mathematics(extreme, kind, &[(kind, total), (kind, lane)])
                }
            };
        }
        Ok(smallvec![total])
    }
}
