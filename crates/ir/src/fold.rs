//! What operations make of constants. The passes fold with this, and scalar evolution runs short
//! loops with it.
//!
//! Only `float` and `double` are computed with. NaNs and denormals are left to the target, which
//! has its own ways with both.

use crate::{
    BinaryOp, CastOp, Fault, Flags, FloatKind, FloatOp, FloatPredicate, Instruction, Int,
    Intrinsic, Op, Type, Value,
};

/// A number that is computed with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// An integer of at most 128 bits.
    Int(Int),
    /// A `float`, by its bits.
    Single(u32),
    /// A `double`, by its bits.
    Double(u64),
}

/// The result of an operation. `None` if it is not worked out here.
pub type Folded = Option<Result<Scalar, Fault>>;

impl Value<'_> {
    /// The number that this constant is.
    #[inline]
    pub fn as_scalar(&self) -> Option<Scalar> {
        match (self.float_bits(), self.ty) {
            (Some(bits), Type::Float(FloatKind::Single)) => Some(Scalar::Single(bits as u32)),
            (Some(bits), Type::Float(FloatKind::Double)) => Some(Scalar::Double(bits)),
            _ => self.as_int().map(Scalar::Int),
        }
    }
}

impl Scalar {
    /// The constant that is this number.
    pub fn to_instruction(self) -> Instruction {
        match self {
            Scalar::Int(number) => Instruction::int(number),
            Scalar::Single(bits) => Instruction::float(Type::Float(FloatKind::Single), bits.into()),
            Scalar::Double(bits) => Instruction::float(Type::Float(FloatKind::Double), bits),
        }
    }

    /// The integer that it is.
    pub fn as_int(self) -> Option<Int> {
        if let Scalar::Int(number) = self { Some(number) } else { None }
    }

    /// The float that it is, unless that is a NaN or a denormal.
    pub fn as_float(self) -> Option<f64> {
        let (number, is_denormal) = match self {
            Scalar::Int(_) => return None,
            Scalar::Single(bits) => {
                (f32::from_bits(bits).into(), f32::from_bits(bits).is_subnormal())
            }
            Scalar::Double(bits) => (f64::from_bits(bits), f64::from_bits(bits).is_subnormal()),
        };
        if number.is_nan() || is_denormal { None } else { Some(number) }
    }

    /// `number`, rounded to `ty`, unless that gives a NaN or a denormal.
    pub fn from_float(ty: &Type, number: f64) -> Option<Scalar> {
        let rounded = match ty {
            Type::Float(FloatKind::Single) => Scalar::Single((number as f32).to_bits()),
            Type::Float(FloatKind::Double) => Scalar::Double(number.to_bits()),
            _ => return None,
        };
        rounded.as_float().map(|_| rounded)
    }
}

/// What `op`, with these flags and a result of type `ty`, makes of `operands`.
pub fn fold(op: Op, flags: Flags, ty: &Type, operands: &[Scalar]) -> Folded {
    let truth = |holds: bool| Some(Ok(Scalar::Int(Int::from_bool(holds))));
    match (op, operands) {
        (Op::Binary(op), &[Scalar::Int(left), Scalar::Int(right)]) => {
            Some(left.binary(op, flags, right).map(Scalar::Int))
        }
        (Op::Compare(predicate), &[Scalar::Int(left), Scalar::Int(right)]) => {
            truth(left.compare(predicate, right))
        }
        (Op::Select, &[Scalar::Int(condition), if_true, if_false]) => {
            Some(Ok(if condition.is_one() { if_true } else { if_false }))
        }
        (Op::Freeze, &[operand]) => Some(Ok(operand)),
        (Op::Cast(op), &[operand]) => cast(op, flags, ty, operand),
        (Op::FloatNegate, &[operand]) => Scalar::from_float(ty, -operand.as_float()?).map(Ok),
        (Op::FloatBinary(op), &[left, right]) => {
            Scalar::from_float(ty, float_binary(op, left.as_float()?, right.as_float()?)).map(Ok)
        }
        (Op::FloatCompare(predicate), &[left, right]) => {
            truth(float_compare(predicate, left.as_float()?, right.as_float()?))
        }
        (Op::Intrinsic(intrinsic), _) if intrinsic.is_arithmetic() => {
            let integers: Option<smallvec::SmallVec<[Int; 3]>> =
                operands.iter().map(|operand| operand.as_int()).collect();
            Some(arithmetic(intrinsic, ty.int_width()?, &integers?)?.map(Scalar::Int))
        }
        (Op::Intrinsic(intrinsic), _) => float_intrinsic(intrinsic, ty, operands).map(Ok),
        _ => None,
    }
}

fn cast(op: CastOp, flags: Flags, ty: &Type, operand: Scalar) -> Folded {
    let width = || ty.int_width().filter(|&width| width <= Int::MAX_WIDTH);
    let result = match (op, operand) {
        (CastOp::Trunc | CastOp::ZExt | CastOp::SExt, Scalar::Int(number)) => {
            return Some(number.cast(op, flags, width()?).map(Scalar::Int));
        }
        (CastOp::FloatExt | CastOp::FloatTrunc, _) => Scalar::from_float(ty, operand.as_float()?)?,
        (CastOp::SignedToFloat | CastOp::UnsignedToFloat, Scalar::Int(number)) => {
            // Rust rounds an integer to the nearest float in one step, as LLVM does.
            let (single, double) = match op {
                CastOp::SignedToFloat => (number.signed() as f32, number.signed() as f64),
                _ => (number.unsigned() as f32, number.unsigned() as f64),
            };
            let is_single = *ty == Type::Float(FloatKind::Single);
            Scalar::from_float(ty, if is_single { single.into() } else { double })?
        }
        (CastOp::FloatToSigned | CastOp::FloatToUnsigned, _) => {
            let (whole, width) =
                (operand.as_float()? as i128, width().filter(|&width| width <= 64)?);
            let result = Int::from_signed(width, whole);
            let read = if op == CastOp::FloatToSigned {
                result.signed()
            } else {
                result.unsigned() as i128
            };
            if read != whole {
                return Some(Err(Fault::Poison));
            }
            Scalar::Int(result)
        }
        (CastOp::Bitcast, Scalar::Single(bits)) => Scalar::Int(Int::new(width()?, bits.into())),
        (CastOp::Bitcast, Scalar::Double(bits)) => Scalar::Int(Int::new(width()?, bits.into())),
        (CastOp::Bitcast, Scalar::Int(bits)) => match ty {
            Type::Float(FloatKind::Single) => Scalar::Single(bits.unsigned() as u32),
            Type::Float(FloatKind::Double) => Scalar::Double(bits.unsigned() as u64),
            _ => return None,
        },
        _ => return None,
    };
    Some(Ok(result))
}

/// A `double` has more than twice the digits of a `float`, so rounding twice does no harm.
fn float_binary(op: FloatOp, left: f64, right: f64) -> f64 {
    match op {
        FloatOp::Add => left + right,
        FloatOp::Sub => left - right,
        FloatOp::Mul => left * right,
        FloatOp::Div => left / right,
        FloatOp::Rem => left % right,
    }
}

fn float_compare(predicate: FloatPredicate, left: f64, right: f64) -> bool {
    predicate.holds_for(left.partial_cmp(&right))
}

/// Only those whose results IEEE 754 fixes: a library's `sin` may differ from this machine's.
fn float_intrinsic(intrinsic: Intrinsic, ty: &Type, operands: &[Scalar]) -> Option<Scalar> {
    use Intrinsic::*;
    let first = operands.first()?.as_float()?;
    let result = match intrinsic {
        FloatAbs => first.abs(),
        Sqrt => first.sqrt(),
        Floor => first.floor(),
        Ceil => first.ceil(),
        FloatTrunc => first.trunc(),
        Round => first.round(),
        RoundEven => first.round_ties_even(),
        CopySign => first.copysign(operands[1].as_float()?),
        _ => return None,
    };
    Scalar::from_float(ty, result)
}

/// An integer intrinsic that gives one integer, of this width.
fn arithmetic(intrinsic: Intrinsic, width: u32, operands: &[Int]) -> Option<Result<Int, Fault>> {
    use Intrinsic::*;
    let (first, second) = (operands[0], *operands.get(1).unwrap_or(&operands[0]));
    let (bits, spare) = (first.unsigned(), Int::MAX_WIDTH - first.width());
    let number = |number: u128| Int::new(width, number);
    if let Some(predicate) = intrinsic.chooses_first_if() {
        return Some(Ok(if first.compare(predicate, second) { first } else { second }));
    }
    if let Some((op, signed)) = intrinsic.saturating_operation() {
        return Some(Ok(saturate(op, signed, first, second)));
    }
    Some(Ok(match intrinsic {
        Abs if first == Int::least(width, true) && second.is_one() => {
            return Some(Err(Fault::Poison));
        }
        Abs => number(first.signed().unsigned_abs()),
        LeadingZeros | TrailingZeros if first.is_zero() && second.is_one() => {
            return Some(Err(Fault::Poison));
        }
        LeadingZeros => number((bits.leading_zeros() - spare).into()),
        TrailingZeros => number(first.trailing_zeros().into()),
        CountOnes => number(bits.count_ones().into()),
        ByteSwap if width.is_multiple_of(16) => number(bits.swap_bytes() >> spare),
        BitReverse => number(bits.reverse_bits() >> spare),
        FunnelLeft | FunnelRight => {
            let amount = (operands[2].unsigned() % u128::from(width)) as u32;
            let up = if intrinsic == FunnelLeft { amount } else { width - amount };
            let low = second.unsigned().checked_shr(width - up).unwrap_or(0);
            number(bits.checked_shl(up).unwrap_or(0) | low)
        }
        SCompare | UCompare if width <= Int::MAX_WIDTH => {
            let order = match intrinsic {
                SCompare => first.signed().cmp(&second.signed()),
                _ => bits.cmp(&second.unsigned()),
            };
            Int::from_signed(width, order as i128)
        }
        _ => return None,
    }))
}

fn saturate(op: BinaryOp, signed: bool, left: Int, right: Int) -> Int {
    if !left.overflows(op, right, signed) {
        return if op == BinaryOp::Add { left + right } else { left - right };
    }
    let is_too_low = if signed { left.is_negative() } else { op == BinaryOp::Sub };
    if is_too_low { Int::least(left.width(), signed) } else { Int::greatest(left.width(), signed) }
}
