//! Division by a constant as a multiplication, after Granlund and Montgomery, "Division by
//! Invariant Integers using Multiplication".

use chrec_ir::{BinaryOp, Int};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::Translator;

impl Translator<'_> {
    /// A division or a remainder; `None` if it has to be done the slow way.
    pub(super) fn divide_by(&mut self, op: BinaryOp, value: Value, divisor: Int) -> Option<Value> {
        let (width, signed) = (divisor.width(), matches!(op, BinaryOp::SDiv | BinaryOp::SRem));
        let size = if signed { divisor.signed().unsigned_abs() } else { divisor.unsigned() };
        if !op.is_division() || width > 64 || size < 2 {
            return None;
        }
        if let (false, Some(bits)) = (signed, divisor.exact_log2()) {
            let (op, operand) = match op {
                BinaryOp::UDiv => (BinaryOp::LShr, bits.into()),
                _ => (BinaryOp::And, size - 1),
            };
            let operand = self.int(Int::new(width, operand));
            return Some(self.binary(op, width, value, operand));
        }
        let wide = self.resize(value, width, 64, signed);
        let mut quotient = if signed {
            self.signed_quotient(wide, size, width)
        } else {
            self.unsigned_quotient(wide, size, width)
        };
        if signed && divisor.is_negative() {
            quotient = self.builder.ins().ineg(quotient);
        }
        let quotient = self.resize(quotient, 64, width, false);
        if matches!(op, BinaryOp::UDiv | BinaryOp::SDiv) {
            return Some(quotient);
        }
        let divisor = self.int(divisor);
        let whole = self.binary(BinaryOp::Mul, width, quotient, divisor);
        Some(self.binary(BinaryOp::Sub, width, value, whole))
    }

    fn unsigned_quotient(&mut self, value: Value, divisor: u128, width: u32) -> Value {
        // With 32 spare bits, the reciprocal rounded up is exact enough.
        if width <= 32 {
            let reciprocal = self.word((1_u128 << 64).div_ceil(divisor) as u64);
            return self.builder.ins().umulhi(value, reciprocal);
        }
        let bits = divisor.next_power_of_two().ilog2();
        let factor = self.word(((((1 << bits) - divisor) << 64) / divisor + 1) as u64);
        let high = self.builder.ins().umulhi(value, factor);
        let rest = self.builder.ins().isub(value, high);
        let half = self.shift(BinaryOp::LShr, rest, 1);
        let sum = self.builder.ins().iadd(high, half);
        self.shift(BinaryOp::LShr, sum, bits - 1)
    }

    fn signed_quotient(&mut self, value: Value, divisor: u128, width: u32) -> Value {
        let (bits, sign) =
            (divisor.next_power_of_two().ilog2(), self.shift(BinaryOp::AShr, value, 63));
        if divisor.is_power_of_two() {
            // A shift rounds down, so a negative number is raised first.
            let bias = self.shift(BinaryOp::LShr, sign, 64 - bits);
            let raised = self.builder.ins().iadd(value, bias);
            return self.shift(BinaryOp::AShr, raised, bits);
        }
        if width <= 32 {
            let factor = self.word(((1 << (31 + bits)) / divisor + 1) as u64);
            let product = self.builder.ins().imul(value, factor);
            let rounded_down = self.shift(BinaryOp::AShr, product, 31 + bits);
            return self.builder.ins().isub(rounded_down, sign);
        }
        let factor = self.word(((1 << (63 + bits)) / divisor + 1) as u64);
        let high = self.builder.ins().smulhi(value, factor);
        let sum = self.builder.ins().iadd(value, high);
        let rounded_down = self.shift(BinaryOp::AShr, sum, bits - 1);
        self.builder.ins().isub(rounded_down, sign)
    }
}
