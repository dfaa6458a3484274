//! Arithmetic, comparisons and `select` on whole registers.

use chrec_ir::{BinaryOp, FloatOp, FloatPredicate, Op, Predicate, ValueId};
use cranelift_codegen::ir::condcodes::{CondCode, FloatCC};
use cranelift_codegen::ir::{InstBuilder, Value, types};

use super::{Packed, is_mask};
use crate::host::backend::HAS_UNORDERED_VECTOR_ORDER;
use crate::translate::{Translator, float, integer};

impl Translator<'_> {
    pub(super) fn vector_binary(
        &mut self,
        op: BinaryOp,
        data: chrec_ir::Value<'_>,
    ) -> Option<Packed> {
        use BinaryOp::*;
        let (left, right) = (data.operands[0], data.operands[1]);
        let operation = |this: &mut Self, x: &[Value]| this.binary_in_register(op, x[0], x[1]);
        match op {
            And | Or | Xor if is_mask(data.ty) => {
                let masks = self.alike_masks([left, right])?;
                self.map_registers(&masks, operation)
            }
            _ if is_mask(data.ty) => None,
            Shl | LShr | AShr => self.vector_shift(op, left, right),
            UDiv | SDiv | URem | SRem => {
                let divisor = self.body.as_int_or_splat(right)?;
                self.each_register(&[left], |this, x| this.divide_register(op, x[0], divisor))
            }
            // Only a load on the right becomes a part of the instruction.
            Add | Mul | And | Or | Xor
                if self.body.op(left) == Op::Load && self.body.op(right) != Op::Load =>
            {
                self.each_register(&[right, left], operation)
            }
            _ => self.each_register(&[left, right], operation),
        }
    }

    /// Two masks of one width. A constant takes that of the other.
    fn alike_masks(&mut self, masks: [ValueId; 2]) -> Option<[Packed; 2]> {
        let model = if self.body.get(masks[0]).is_constant() { masks[1] } else { masks[0] };
        let ty = self.packed(model)?.ty;
        Some([self.packed_as(masks[0], ty)?, self.packed_as(masks[1], ty)?])
    }

    pub(in crate::translate) fn binary_in_register(
        &mut self,
        op: BinaryOp,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        Some(match op {
            BinaryOp::Add => self.builder.ins().iadd(left, right),
            BinaryOp::Sub => self.builder.ins().isub(left, right),
            BinaryOp::Mul => self.multiply_registers(left, right),
            BinaryOp::And => self.builder.ins().band(left, right),
            BinaryOp::Or => self.builder.ins().bor(left, right),
            BinaryOp::Xor => self.builder.ins().bxor(left, right),
            _ => return None,
        })
    }

    /// No instruction multiplies bytes. In pairs, the even ones are right in the product's low half,
    /// and the odd ones need a product of their own.
    pub(super) fn multiply_registers(&mut self, left: Value, right: Value) -> Value {
        if self.register_type(left) != types::I8X16 {
            return self.builder.ins().imul(left, right);
        }
        let [left, right] = [left, right].map(|side| self.reinterpret(side, types::I16X8));
        let even = self.builder.ins().imul(left, right);
        let even = self.keep_bits(even, 0x00FF);
        let (left, right) = (self.shift(BinaryOp::LShr, left, 8), self.keep_bits(right, 0xFF00));
        let odd = self.builder.ins().imul(left, right);
        let both = self.builder.ins().bor(even, odd);
        self.reinterpret(both, types::I8X16)
    }

    /// Each lane's `and` with `bits`.
    pub(super) fn keep_bits(&mut self, register: Value, bits: u64) -> Value {
        let bits = self.constant_register(self.register_type(register), &[bits]);
        self.builder.ins().band(register, bits)
    }

    /// A register like `model` with only each lane's sign set. Cranelift's own `fneg` and `fabs` would
    /// compute it in every iteration.
    pub(super) fn sign_bits(&mut self, model: Value) -> Value {
        let ty = self.register_type(model);
        self.constant_register(ty, &[1 << (ty.lane_bits() - 1)])
    }

    /// Cranelift shifts all lanes by one amount.
    fn vector_shift(&mut self, op: BinaryOp, value: ValueId, amounts: ValueId) -> Option<Packed> {
        let vector = self.packed(value)?;
        if let Some(amount) = self.splat_source(amounts) {
            let amount = self.scalar(amount).ok()?;
            return self.map_registers(&[vector], |this, x| {
                let builder = this.builder.ins();
                Some(match op {
                    BinaryOp::Shl => builder.ishl(x[0], amount),
                    BinaryOp::LShr => builder.ushr(x[0], amount),
                    _ => builder.sshr(x[0], amount),
                })
            });
        }
        if op != BinaryOp::Shl {
            return None;
        }
        let amounts = self.constant_lanes(amounts)?;
        let factors: Vec<u64> = amounts.iter().map(|amount| 1 << (amount % 64)).collect();
        let factors = self.constant_vector(vector.ty, &factors);
        self.map_registers(&[vector, factors], |this, x| Some(this.multiply_registers(x[0], x[1])))
    }

    pub(in crate::translate) fn float_binary_in_register(
        &mut self,
        op: FloatOp,
        left: Value,
        right: Value,
    ) -> Option<Value> {
        let builder = self.builder.ins();
        Some(match op {
            FloatOp::Add => builder.fadd(left, right),
            FloatOp::Sub => builder.fsub(left, right),
            FloatOp::Mul => builder.fmul(left, right),
            FloatOp::Div => builder.fdiv(left, right),
            FloatOp::Rem => return None,
        })
    }

    pub(super) fn vector_compare(
        &mut self,
        predicate: Predicate,
        operands: &[ValueId],
    ) -> Option<Packed> {
        let code = integer::condition_code(predicate);
        self.each_register(operands, |this, x| Some(this.builder.ins().icmp(code, x[0], x[1])))
    }

    pub(super) fn vector_float_compare(
        &mut self,
        predicate: FloatPredicate,
        operands: &[ValueId],
    ) -> Option<Packed> {
        let code = float::condition_code(predicate)?;
        self.each_register(operands, |this, x| {
            let mut compare = |code, left, right| this.builder.ins().fcmp(code, left, right);
            Some(match code {
                // Cranelift makes one instruction of a minimum or a maximum that is written with `<`.
                FloatCC::GreaterThan => compare(FloatCC::LessThan, x[1], x[0]),
                // It has these two only for scalars.
                FloatCC::OrderedNotEqual | FloatCC::UnorderedOrEqual => {
                    let less = compare(FloatCC::LessThan, x[0], x[1]);
                    let greater = compare(FloatCC::LessThan, x[1], x[0]);
                    let differs = this.builder.ins().bor(less, greater);
                    match code {
                        FloatCC::OrderedNotEqual => differs,
                        _ => this.builder.ins().bnot(differs),
                    }
                }
                FloatCC::UnorderedOrLessThan
                | FloatCC::UnorderedOrLessThanOrEqual
                | FloatCC::UnorderedOrGreaterThan
                | FloatCC::UnorderedOrGreaterThanOrEqual
                    if !HAS_UNORDERED_VECTOR_ORDER =>
                {
                    let opposite = compare(code.complement(), x[0], x[1]);
                    this.builder.ins().bnot(opposite)
                }
                _ => compare(code, x[0], x[1]),
            })
        })
    }

    pub(super) fn vector_select(&mut self, data: chrec_ir::Value<'_>) -> Option<Packed> {
        let &[condition, yes, no] = data.operands else { return None };
        let [yes, no] = match is_mask(data.ty) {
            true => self.alike_masks([yes, no])?,
            false => [self.packed(yes)?, self.packed(no)?],
        };
        if self.type_of(condition).lanes().is_none() {
            let condition = self.scalar(condition).ok()?;
            return self.map_registers(&[yes, no], |this, x| {
                Some(this.builder.ins().select(condition, x[0], x[1]))
            });
        }
        let mask = self.packed_as(condition, yes.ty.as_int())?;
        let otherwise = data.operands[2];
        if self.body.op(otherwise) == Op::Null && yes.ty == mask.ty {
            return self
                .map_registers(&[mask, yes], |this, x| Some(this.builder.ins().band(x[0], x[1])));
        }
        self.map_registers(&[mask, yes, no], |this, x| Some(this.blend(x[0], x[1], x[2])))
    }

    /// Each lane from `yes` where the mask is on, and else from `no`.
    pub(super) fn blend(&mut self, mask: Value, yes: Value, no: Value) -> Value {
        let mask = self.reinterpret(mask, self.register_type(yes));
        self.builder.ins().bitselect(mask, yes, no)
    }
}
