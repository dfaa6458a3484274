//! Division of a register by one constant, after Granlund and Montgomery as for scalars.

use chrec_ir::{BinaryOp, Int};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::Packed;
use crate::translate::Translator;

impl Translator<'_> {
    /// A division or a remainder. It declines the divisors with which one may trap.
    pub(super) fn divide_register(
        &mut self,
        op: BinaryOp,
        value: Value,
        divisor: Int,
    ) -> Option<Value> {
        let (ty, width) = (self.register_type(value), divisor.width());
        let signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        let size = if signed { divisor.signed().unsigned_abs() } else { divisor.unsigned() };
        if size < 2 || width == 64 && !size.is_power_of_two() {
            return None;
        }
        let mut quotient = match signed {
            true => self.signed_quotients(value, size, width),
            false => self.unsigned_quotients(value, size, width),
        };
        if signed && divisor.is_negative() {
            quotient = self.builder.ins().ineg(quotient);
        }
        if matches!(op, BinaryOp::UDiv | BinaryOp::SDiv) {
            return Some(quotient);
        }
        let divisor = self.constant_register(ty, &[divisor.unsigned() as u64]);
        let whole = self.multiply_registers(quotient, divisor);
        Some(self.builder.ins().isub(value, whole))
    }

    fn unsigned_quotients(&mut self, value: Value, divisor: u128, width: u32) -> Value {
        let bits = divisor.next_power_of_two().ilog2();
        if divisor.is_power_of_two() {
            return self.shift(BinaryOp::LShr, value, bits);
        }
        let factor = (((1 << bits) - divisor) << width) / divisor + 1;
        let high = self.high_products(value, factor as u64, false);
        let rest = self.builder.ins().isub(value, high);
        let half = self.shift(BinaryOp::LShr, rest, 1);
        let sum = self.builder.ins().iadd(high, half);
        self.shift(BinaryOp::LShr, sum, bits - 1)
    }

    fn signed_quotients(&mut self, value: Value, divisor: u128, width: u32) -> Value {
        let bits = divisor.next_power_of_two().ilog2();
        let sign = self.shift(BinaryOp::AShr, value, width - 1);
        if divisor.is_power_of_two() {
            // A shift rounds down, so a negative number is raised first.
            let bias = self.shift(BinaryOp::LShr, sign, width - bits);
            let raised = self.builder.ins().iadd(value, bias);
            return self.shift(BinaryOp::AShr, raised, bits);
        }
        let factor = (1 << (width - 1 + bits)) / divisor + 1;
        let high = self.high_products(value, factor as u64, true);
        let sum = self.builder.ins().iadd(value, high);
        let rounded_down = self.shift(BinaryOp::AShr, sum, bits - 1);
        self.builder.ins().isub(rounded_down, sign)
    }

    /// The upper half of each lane's product with `factor`.
    fn high_products(&mut self, value: Value, factor: u64, signed: bool) -> Value {
        let ty = self.register_type(value);
        let (width, factor) = (ty.lane_bits(), self.constant_register(ty, &[factor]));
        let [mut products, factors] = [value, factor].map(|register| {
            let narrow = Packed::new(ty, ty.lane_count(), [register].into_iter());
            self.resize_lanes(narrow, 2 * width, signed)
        });
        for (product, factor) in products.registers.iter_mut().zip(factors.registers) {
            let whole = self.builder.ins().imul(*product, factor);
            *product = self.shift(BinaryOp::LShr, whole, width);
        }
        self.resize_lanes(products, width, false).registers[0]
    }
}
