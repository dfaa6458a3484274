//! Integers of any width up to 128 bits.

use chrec_ir::{BinaryOp, Body, FunctionFlags, Int, Intrinsic, Predicate, ValueId};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, InstructionData, Opcode, TrapCode, Value, types};

use super::scalars::{Kind, container};
use super::{Parts, Translator};
use crate::compiled::Supported;

/// How many bits of its register an integer leaves unused.
fn spare(width: u32) -> u32 {
    container(width).bits() - width
}

/// For an `or` of `high << amount` and `low >> (width - amount)`, those three. If the first two are
/// the same, it is a rotation.
fn funnel_shift(body: &Body, or: chrec_ir::Value<'_>) -> Option<(ValueId, ValueId, ValueId)> {
    let shifts = |up: ValueId, down: ValueId| {
        body.as_binary(up, BinaryOp::Shl).zip(body.as_binary(down, BinaryOp::LShr))
    };
    let ([high, up], [low, down]) = shifts(or.operands[0], or.operands[1])
        .or_else(|| shifts(or.operands[1], or.operands[0]))?;
    let width = u128::from(or.ty.int_width()?);
    let is_rest_of = |rest: ValueId, amount: ValueId| {
        body.as_binary(rest, BinaryOp::Sub).is_some_and(|[whole, part]| {
            part == amount && body.as_int(whole).is_some_and(|whole| whole.unsigned() == width)
        })
    };
    // If an amount is zero, the other shift gives poison.
    let complement = match (body.as_int(up), body.as_int(down)) {
        (Some(up), Some(down)) => up.unsigned().checked_add(down.unsigned()) == Some(width),
        _ => {
            high == low && width.is_power_of_two() && (is_rest_of(down, up) || is_rest_of(up, down))
        }
    };
    complement.then_some((high, low, up))
}

pub(super) fn condition_code(predicate: Predicate) -> IntCC {
    match predicate {
        Predicate::Eq => IntCC::Equal,
        Predicate::Ne => IntCC::NotEqual,
        Predicate::Ult => IntCC::UnsignedLessThan,
        Predicate::Ule => IntCC::UnsignedLessThanOrEqual,
        Predicate::Ugt => IntCC::UnsignedGreaterThan,
        Predicate::Uge => IntCC::UnsignedGreaterThanOrEqual,
        Predicate::Slt => IntCC::SignedLessThan,
        Predicate::Sle => IntCC::SignedLessThanOrEqual,
        Predicate::Sgt => IntCC::SignedGreaterThan,
        Predicate::Sge => IntCC::SignedGreaterThanOrEqual,
    }
}

impl Translator<'_> {
    /// Zeroes the spare bits.
    pub(super) fn clean(&mut self, value: Value, width: u32) -> Value {
        if spare(width) == 0 {
            return value;
        }
        let mask = self.int(Int::all_ones(width));
        self.builder.ins().band(value, mask)
    }

    /// Fills the spare bits with the sign, if `signed`.
    pub(super) fn fill_spare(&mut self, value: Value, width: u32, signed: bool) -> Value {
        if !signed {
            return value;
        }
        let raised = self.shift(BinaryOp::Shl, value, spare(width));
        self.shift(BinaryOp::AShr, raised, spare(width))
    }

    /// Shifts a whole register.
    pub(super) fn shift(&mut self, op: BinaryOp, value: Value, bits: u32) -> Value {
        if bits == 0 {
            return value;
        }
        let bits = self.word(bits.into());
        match op {
            BinaryOp::Shl => self.builder.ins().ishl(value, bits),
            BinaryOp::LShr => self.builder.ins().ushr(value, bits),
            _ => self.builder.ins().sshr(value, bits),
        }
    }

    pub(super) fn resize(&mut self, value: Value, from: u32, to: u32, signed: bool) -> Value {
        let (old, new) = (container(from), container(to));
        if from == 1 && to > 1 && signed {
            let bit = self.resize(value, 1, to, false);
            let filled = self.builder.ins().ineg(bit);
            return self.clean(filled, to);
        }
        let value = self.fill_spare(value, from, signed && to > from);
        let value = match new.bits().cmp(&old.bits()) {
            std::cmp::Ordering::Less => self.builder.ins().ireduce(new, value),
            std::cmp::Ordering::Equal => value,
            _ if signed => self.builder.ins().sextend(new, value),
            _ => self.builder.ins().uextend(new, value),
        };
        if to < from || signed && to > from { self.clean(value, to) } else { value }
    }

    /// The number that a register of up to 64 bits is known to hold.
    fn known_number(&self, value: Value) -> Option<u64> {
        let flow = &self.builder.func.dfg;
        match flow.insts[flow.value_def(value).inst()?] {
            InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } => Some(imm.bits() as u64),
            _ => None,
        }
    }

    /// Multiplies whole registers. A shift, or a sum with a short one, takes a third of the time.
    pub(super) fn multiply(&mut self, left: Value, right: Value) -> Value {
        match self.known_number(right) {
            Some(factor) if factor.is_power_of_two() => {
                self.shift(BinaryOp::Shl, left, factor.ilog2())
            }
            Some(factor @ (3 | 5 | 9)) => {
                let most = self.shift(BinaryOp::Shl, left, factor.ilog2());
                self.builder.ins().iadd(left, most)
            }
            _ => self.builder.ins().imul(left, right),
        }
    }

    /// `add` and its kin.
    pub(super) fn integer_operation(
        &mut self,
        op: BinaryOp,
        data: chrec_ir::Value<'_>,
    ) -> Supported<Parts> {
        if op == BinaryOp::Or
            && self.may_look_through()
            && let Some((high, low, amount)) = funnel_shift(self.body, data)
        {
            return self.each_lane(data.ty, &[high, low, amount], |this, kind, x| {
                Ok(this.funnel(true, kind.bits(), x[0].1, x[1].1, x[2].1))
            });
        }
        let divisor =
            if op.is_division() { self.body.as_int_or_splat(data.operands[1]) } else { None };
        self.each_lane(data.ty, data.operands, |this, kind, x| {
            let quick = divisor.and_then(|divisor| this.divide_by(op, x[0].1, divisor));
            Ok(quick.unwrap_or_else(|| this.binary(op, kind.bits(), x[0].1, x[1].1)))
        })
    }

    pub(super) fn binary(&mut self, op: BinaryOp, width: u32, left: Value, right: Value) -> Value {
        use BinaryOp::*;
        // The processor does not see every overflow, and `KeepTraps` adds no checks where no pass
        // runs.
        if matches!(op, SDiv | SRem) && self.body.has_attribute(FunctionFlags::NO_OPTIMIZATION) {
            let is_least = self.compare_with(Predicate::Eq, left, Int::least(width, true));
            let is_minus_one = self.compare_with(Predicate::Eq, right, Int::all_ones(width));
            let overflows = self.builder.ins().band(is_least, is_minus_one);
            self.builder.ins().trapnz(overflows, TrapCode::INTEGER_OVERFLOW);
        }
        let left = self.fill_spare(left, width, matches!(op, SDiv | SRem | AShr));
        let right = match op {
            Shl | LShr | AShr if width > 64 => self.builder.ins().ireduce(types::I64, right),
            _ => self.fill_spare(right, width, matches!(op, SDiv | SRem)),
        };
        let result = match op {
            _ if op.is_division() && width > 64 => {
                let (low, high) = self.builder.ins().isplit(right);
                let either = self.builder.ins().bor(low, high);
                self.builder.ins().trapz(either, TrapCode::INTEGER_DIVISION_BY_ZERO);
                // These are libgcc's. A signal handler could not unwind out of Rust's signed ones.
                let name = match op {
                    UDiv => "__udivti3",
                    SDiv => "__divti3",
                    SRem => "__modti3",
                    _ => "__umodti3",
                };
                self.helper(name, &[left, right], Kind::Int(128))
            }
            Add => self.builder.ins().iadd(left, right),
            Sub => self.builder.ins().isub(left, right),
            Mul => self.multiply(left, right),
            UDiv => self.builder.ins().udiv(left, right),
            SDiv => self.builder.ins().sdiv(left, right),
            URem => self.builder.ins().urem(left, right),
            SRem => self.builder.ins().srem(left, right),
            Shl => self.builder.ins().ishl(left, right),
            LShr => self.builder.ins().ushr(left, right),
            AShr => self.builder.ins().sshr(left, right),
            And => self.builder.ins().band(left, right),
            Or => self.builder.ins().bor(left, right),
            Xor => self.builder.ins().bxor(left, right),
        };
        let stays_clean = matches!(op, UDiv | URem | LShr | And | Or | Xor);
        if stays_clean { result } else { self.clean(result, width) }
    }

    pub(super) fn compare(
        &mut self,
        predicate: Predicate,
        width: u32,
        left: Value,
        right: Value,
    ) -> Value {
        let [left, right] =
            [left, right].map(|side| self.fill_spare(side, width, predicate.is_signed()));
        self.builder.ins().icmp(condition_code(predicate), left, right)
    }

    pub(super) fn compare_with(
        &mut self,
        predicate: Predicate,
        value: Value,
        constant: Int,
    ) -> Value {
        let other = self.int(constant);
        self.compare(predicate, constant.width(), value, other)
    }

    /// Whether `add`, `sub` or `mul` wraps.
    pub(super) fn overflows(
        &mut self,
        op: BinaryOp,
        signed: bool,
        width: u32,
        left: Value,
        right: Value,
    ) -> Value {
        // Cranelift can branch on a comparison, but first puts a carry in a register.
        match (op, signed) {
            (BinaryOp::Sub, false) => return self.compare(Predicate::Ult, width, left, right),
            (BinaryOp::Add, false) if width <= 64 => {
                let sum = self.binary(op, width, left, right);
                return self.compare(Predicate::Ult, width, sum, left);
            }
            _ => {}
        }
        // At the top of its register, a number overflows just when the register does.
        let left = self.shift(BinaryOp::Shl, left, spare(width));
        let right = match op {
            BinaryOp::Mul => self.fill_spare(right, width, signed),
            _ => self.shift(BinaryOp::Shl, right, spare(width)),
        };
        if op == BinaryOp::Mul && width > 64 {
            let name = if signed { "wide_smul_overflows" } else { "wide_umul_overflows" };
            return self.helper(name, &[left, right], Kind::Int(1));
        }
        let builder = self.builder.ins();
        let (_, overflows) = match (op, signed) {
            (BinaryOp::Add, false) => builder.uadd_overflow(left, right),
            (BinaryOp::Add, true) => builder.sadd_overflow(left, right),
            (BinaryOp::Sub, _) => builder.ssub_overflow(left, right),
            (_, false) => builder.umul_overflow(left, right),
            (_, true) => builder.smul_overflow(left, right),
        };
        overflows
    }

    /// One lane of an arithmetic intrinsic that gives one integer.
    pub(super) fn arithmetic(
        &mut self,
        intrinsic: Intrinsic,
        width: u32,
        operands: &[Value],
    ) -> Value {
        use Intrinsic::*;
        let (a, b) = (operands[0], operands[operands.len().min(2) - 1]);
        let whole = container(width).bits();
        match intrinsic {
            SMin | UMin | SMax | UMax => {
                let is_less = self.compare(
                    Predicate::less(matches!(intrinsic, SMin | SMax), true),
                    width,
                    a,
                    b,
                );
                let (if_less, otherwise) =
                    if matches!(intrinsic, SMin | UMin) { (a, b) } else { (b, a) };
                self.builder.ins().select(is_less, if_less, otherwise)
            }
            Abs => {
                let filled = self.fill_spare(a, width, true);
                let size = self.builder.ins().iabs(filled);
                self.clean(size, width)
            }
            UAddSaturate | SAddSaturate => {
                self.saturate(BinaryOp::Add, intrinsic == SAddSaturate, width, a, b)
            }
            USubSaturate | SSubSaturate => {
                self.saturate(BinaryOp::Sub, intrinsic == SSubSaturate, width, a, b)
            }
            CountOnes => self.builder.ins().popcnt(a),
            LeadingZeros => {
                let (zeros, extra) =
                    (self.builder.ins().clz(a), self.int(Int::new(whole, spare(width).into())));
                self.builder.ins().isub(zeros, extra)
            }
            TrailingZeros => {
                let stop = self.int(Int::new(whole, 1_u128.checked_shl(width).unwrap_or(0)));
                let stopped = self.builder.ins().bor(a, stop);
                self.builder.ins().ctz(stopped)
            }
            ByteSwap if width > 8 => {
                let swapped = self.builder.ins().bswap(a);
                self.shift(BinaryOp::LShr, swapped, spare(width))
            }
            ByteSwap => a,
            BitReverse => {
                let reversed = self.builder.ins().bitrev(a);
                self.shift(BinaryOp::LShr, reversed, spare(width))
            }
            FunnelLeft | FunnelRight => {
                self.funnel(intrinsic == FunnelLeft, width, a, b, operands[2])
            }
            _ => unreachable!("`{}` does not give one integer", intrinsic.keyword()),
        }
    }

    fn saturate(
        &mut self,
        op: BinaryOp,
        signed: bool,
        width: u32,
        left: Value,
        right: Value,
    ) -> Value {
        let [least, greatest] =
            [Int::least, Int::greatest].map(|limit| self.int(limit(width, signed)));
        let limit = if signed {
            let is_negative = self.compare_with(Predicate::Slt, left, Int::zero(width));
            self.builder.ins().select(is_negative, least, greatest)
        } else if op == BinaryOp::Add {
            greatest
        } else {
            least
        };
        let (wrapped, overflows) =
            (self.binary(op, width, left, right), self.overflows(op, signed, width, left, right));
        self.builder.ins().select(overflows, limit, wrapped)
    }

    fn funnel(
        &mut self,
        leftwards: bool,
        width: u32,
        high: Value,
        low: Value,
        amount: Value,
    ) -> Value {
        if high == low && spare(width) == 0 && width <= 64 {
            let builder = self.builder.ins();
            return if leftwards { builder.rotl(high, amount) } else { builder.rotr(high, amount) };
        }
        let whole = container(width).bits();
        let size = self.int(Int::new(whole, width.into()));
        let known = self.known_number(amount).map(|amount| (amount % u64::from(width)) as u32);
        if let Some(amount @ 1..) = known {
            let up = if leftwards { amount } else { width - amount };
            let (high, low) =
                (self.shift(BinaryOp::Shl, high, up), self.shift(BinaryOp::LShr, low, width - up));
            // Of an `or` Cranelift would make `shld`, which is slow on AMD's processors.
            let joined = self.builder.ins().iadd(high, low);
            return self.clean(joined, width);
        }
        let remainder = self.divide_by(BinaryOp::URem, amount, Int::new(whole, width.into()));
        let amount = remainder.unwrap_or_else(|| self.binary(BinaryOp::URem, whole, amount, size));
        let rest = self.builder.ins().isub(size, amount);
        let (up, down, unmoved) =
            if leftwards { (amount, rest, high) } else { (rest, amount, low) };
        let (high, low) = (
            self.binary(BinaryOp::Shl, width, high, up),
            self.binary(BinaryOp::LShr, width, low, down),
        );
        let (joined, is_zero) = (
            self.builder.ins().bor(high, low),
            self.compare_with(Predicate::Eq, amount, Int::zero(whole)),
        );
        self.builder.ins().select(is_zero, unmoved, joined)
    }
}
