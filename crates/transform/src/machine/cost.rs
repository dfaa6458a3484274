//! What operations cost, in about the time of one simple instruction.

use chrec_ir::{BinaryOp, CastOp, FloatOp, Intrinsic, Op, Value};

use super::InstructionSet::{Avx2, Avx512, Cranelift, Neon, Sse2};
use super::Machine;

/// What a call of a function of `math.h` costs.
const LIBRARY_CALL: u32 = 20;

/// An operation on each lane of its operands.
#[derive(Clone, Copy)]
pub(crate) struct Operation {
    pub(crate) op: Op,
    /// The width of a lane of the result. A mask is as wide as the lanes that were compared.
    pub(crate) bits: u32,
    /// The same for the first operand.
    pub(crate) operand_bits: u32,
    pub(crate) second: SecondOperand,
}

/// What is known of a shift's count or of a divisor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SecondOperand {
    Constant,
    /// All lanes have the same.
    Uniform,
    Varying,
}

/// What an instruction costs on scalars.
pub(crate) fn scalar_cost(data: Value<'_>) -> u32 {
    let is_load = |position: usize| data.values().op(data.operands[position]) == Op::Load;
    match data.op {
        // These become a part of an access.
        Op::Gep => 0,
        Op::Cast(CastOp::ZExt | CastOp::SExt) if is_load(0) => 0,
        Op::Binary(op) if op.is_division() => match data.values().as_int(data.operands[1]) {
            Some(divisor) if divisor.exact_log2().is_some() => 2,
            Some(_) => 4,
            None => cost_of_one(data.op),
        },
        op => cost_of_one(op) * data.size().min(1),
    }
}

fn cost_of_one(op: Op) -> u32 {
    use Intrinsic::*;
    match op {
        Op::Binary(op) if op.is_division() => 10,
        Op::FloatBinary(FloatOp::Div) | Op::Intrinsic(Sqrt) => 5,
        Op::FloatBinary(FloatOp::Rem) => LIBRARY_CALL,
        Op::Intrinsic(FloatAbs) => 1,
        Op::Intrinsic(
            MulAdd | CopySign | Floor | Ceil | FloatTrunc | Rint | NearbyInt | RoundEven,
        )
        | Op::Intrinsic(Fma | MinNum | MaxNum | Minimum | Maximum) => 2,
        Op::Intrinsic(own) if own.is_arithmetic() => 2,
        Op::Intrinsic(_) => LIBRARY_CALL,
        _ => 1,
    }
}

impl Machine {
    /// What an operation costs on so many lanes.
    pub(crate) fn cost(self, operation: Operation, lanes: u32) -> u32 {
        let registers = self.registers(operation.bits.max(operation.operand_bits), lanes);
        let widens_words = (operation.op, operation.operand_bits) == (Op::Cast(CastOp::SExt), 16);
        match self.cost_per_register(operation) {
            // LLVM unpacks each half into a register whose old value it then has to wait for.
            Some(cost) if self.set == Sse2 && widens_words && registers > 1 => {
                (cost + 3) * registers
            }
            Some(cost) => cost * registers,
            // Each lane is taken out and put back.
            None => lanes * (cost_of_one(operation.op) + 3),
        }
    }

    /// What it costs to take any lanes of two registers.
    pub(crate) fn shuffle_cost(self, bits: u32) -> u32 {
        match (self.set, bits) {
            (Avx512 | Neon, _) => 1,
            (Sse2, 8) => 6,
            (Sse2, 16) => 4,
            (_, 8 | 16) => 3,
            (Avx2 | Cranelift, _) => 2,
            _ => 1,
        }
    }

    /// What a load or a store of some of a register's lanes costs, if there is one.
    pub(crate) fn masked_access_cost(self, bits: u32) -> Option<u32> {
        match (self.set, bits) {
            (Avx512, _) => Some(1),
            (Avx2, 32 | 64) => Some(4),
            _ => None,
        }
    }

    /// `None` if the machine has to do it lane by lane.
    fn cost_per_register(self, operation: Operation) -> Option<u32> {
        let Operation { op, bits, operand_bits, .. } = operation;
        Some(match op {
            Op::Freeze => 0,
            Op::Binary(op) => self.integer_cost(op, operation)?,
            Op::FloatBinary(FloatOp::Rem) => return None,
            Op::FloatBinary(_) | Op::FloatNegate | Op::FloatCompare(_) => cost_of_one(op),
            Op::Compare(predicate) => match self.set {
                Avx512 | Neon => 1,
                Sse2 if bits == 64 => 5,
                _ if predicate.is_signed() || predicate.is_equality() => 1,
                _ => 2,
            },
            Op::Select if self.set == Sse2 => 3,
            Op::Select if self.set == Cranelift => 2,
            Op::Select => 1,
            Op::Cast(op) => self.cast_cost(op, operand_bits, bits)?,
            Op::Intrinsic(intrinsic) => self.intrinsic_cost(intrinsic, operation)?,
            _ => return None,
        })
    }

    fn integer_cost(self, op: BinaryOp, Operation { bits, second, .. }: Operation) -> Option<u32> {
        Some(match (op, self.set, bits) {
            (BinaryOp::Mul, Neon, 64) => return None,
            (BinaryOp::Mul, Neon, _)
            | (BinaryOp::Mul, _, 16)
            | (BinaryOp::Mul, Avx512, 32 | 64) => 1,
            (BinaryOp::Mul, _, 8) => 6,
            (BinaryOp::Mul, Sse2, 32) => 4,
            (BinaryOp::Mul, _, 32) => 2,
            (BinaryOp::Mul, _, _) => 8,
            (_, Neon, _) if op.is_shift() => 1,
            (_, Avx2, 32 | 64) | (_, Avx512, 16..) if op.is_shift() => 1,
            _ if op.is_shift() && second == SecondOperand::Varying => return None,
            (BinaryOp::AShr, _, 8 | 64) => 4,
            (_, _, 8) if op.is_shift() => 2,
            // The back end multiplies by the inverse of a constant.
            (_, _, ..=32) if op.is_division() => {
                (second == SecondOperand::Constant).then_some(8)?
            }
            _ if op.is_division() => return None,
            _ => 1,
        })
    }

    fn cast_cost(self, op: CastOp, from: u32, to: u32) -> Option<u32> {
        let has_all_conversions = matches!(self.set, Avx512 | Neon);
        Some(match op {
            CastOp::Bitcast => 0,
            CastOp::PointerToInt | CastOp::PointerToAddress | CastOp::IntToPointer
                if from == to =>
            {
                0
            }
            CastOp::ZExt | CastOp::SExt if from.max(to) <= 2 * from.min(to) => 1,
            CastOp::ZExt | CastOp::SExt if !matches!(self.set, Sse2 | Cranelift) => 1,
            CastOp::ZExt | CastOp::SExt | CastOp::Trunc | CastOp::FloatExt | CastOp::FloatTrunc => {
                2
            }
            CastOp::SignedToFloat | CastOp::UnsignedToFloat if has_all_conversions => 1,
            CastOp::FloatToSigned | CastOp::FloatToUnsigned if has_all_conversions => 1,
            CastOp::SignedToFloat | CastOp::UnsignedToFloat if from < 32 => 3,
            CastOp::FloatToSigned | CastOp::FloatToUnsigned if to < 32 => 4,
            CastOp::SignedToFloat if from == 32 => to / 32,
            CastOp::FloatToSigned if to == 32 => from / 32,
            CastOp::UnsignedToFloat if from == 32 => 6,
            _ => return None,
        })
    }

    fn intrinsic_cost(self, intrinsic: Intrinsic, operation: Operation) -> Option<u32> {
        use Intrinsic::*;
        Some(match (intrinsic, self.set, operation.bits) {
            (SMax | SMin | UMax | UMin | Abs, Avx512 | Neon, _) => 1,
            (SMax | SMin | UMax | UMin | Abs, Sse2, 64) => 8,
            (SMax | SMin | UMax | UMin | Abs, Sse2, 32)
            | (SMax | SMin | UMax | UMin | Abs, _, 64) => 4,
            (SMax | SMin | UMax | UMin | Abs, _, _) => 1,
            (UAddSaturate | SAddSaturate | USubSaturate | SSubSaturate, _, 8 | 16) => 1,
            (UAddSaturate | SAddSaturate | USubSaturate | SSubSaturate, set, 32)
                if set != Cranelift =>
            {
                5
            }
            (FloatAbs | Sqrt | MulAdd, _, _) => cost_of_one(Op::Intrinsic(intrinsic)),
            (Floor | Ceil | FloatTrunc | Rint | NearbyInt | RoundEven, set, _) if set != Sse2 => 1,
            (Fma, Avx2 | Avx512 | Neon, _) => 1,
            (CopySign, _, _) => 3,
            (MinNum | MaxNum | Minimum | Maximum, _, _) => 6,
            (_, Cranelift, _) => return None,
            (ByteSwap, _, bits) => self.shuffle_cost(8).min(bits / 4),
            (FunnelLeft | FunnelRight, _, _) if operation.second == SecondOperand::Constant => 3,
            (CountOnes, Avx512 | Neon, _) => 3,
            (CountOnes, _, _) => 12,
            _ => return None,
        })
    }
}
