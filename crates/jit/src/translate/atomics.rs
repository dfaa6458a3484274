//! Atomic accesses. Whatever ordering they ask for, they get the strongest.

use chrec_ir::{AtomicOp, FloatOp, Predicate, Type};
use cranelift_codegen::ir::{AtomicRmwOp, InstBuilder, MemFlagsData, Value};
use smallvec::smallvec;

use super::scalars::{Kind, container};
use super::{Parts, Translator};
use crate::compile::{Supported, refuse};

impl Translator<'_> {
    pub(super) fn atomic_load(&mut self, ty: &Type, address: Value) -> Supported<Parts> {
        let kind = atomic_kind(ty)?;
        let bits =
            self.builder.ins().atomic_load(container(kind.bits()), MemFlagsData::new(), address);
        Ok(smallvec![self.reinterpret(bits, kind.ty())])
    }

    pub(super) fn atomic_store(
        &mut self,
        ty: &Type,
        value: Value,
        address: Value,
    ) -> Supported<()> {
        let bits = self.reinterpret(value, container(atomic_kind(ty)?.bits()));
        self.builder.ins().atomic_store(MemFlagsData::new(), bits, address);
        Ok(())
    }

    pub(super) fn compare_exchange(&mut self, data: chrec_ir::Value<'_>) -> Supported<Parts> {
        let width = atomic_kind(self.type_of(data.operands[1]))?.bits();
        let (address, expected, new) = (
            self.scalar(data.operands[0])?,
            self.scalar(data.operands[1])?,
            self.scalar(data.operands[2])?,
        );
        let old = self.builder.ins().atomic_cas(MemFlagsData::new(), address, expected, new);
        Ok(smallvec![old, self.compare(Predicate::Eq, width, old, expected)])
    }

    pub(super) fn modify(&mut self, op: AtomicOp, data: chrec_ir::Value<'_>) -> Supported<Value> {
        let (kind, address, operand) =
            (atomic_kind(data.ty)?, self.scalar(data.operands[0])?, self.scalar(data.operands[1])?);
        let (ty, flags) = (container(kind.bits()), MemFlagsData::new());
        let op = match op {
            AtomicOp::Exchange => AtomicRmwOp::Xchg,
            AtomicOp::FloatAdd => return self.modify_float(FloatOp::Add, kind, address, operand),
            AtomicOp::FloatSub => return self.modify_float(FloatOp::Sub, kind, address, operand),
            AtomicOp::Add => AtomicRmwOp::Add,
            AtomicOp::Sub => AtomicRmwOp::Sub,
            AtomicOp::And => AtomicRmwOp::And,
            AtomicOp::Nand => AtomicRmwOp::Nand,
            AtomicOp::Or => AtomicRmwOp::Or,
            AtomicOp::Xor => AtomicRmwOp::Xor,
            AtomicOp::SMax => AtomicRmwOp::Smax,
            AtomicOp::SMin => AtomicRmwOp::Smin,
            AtomicOp::UMax => AtomicRmwOp::Umax,
            AtomicOp::UMin => AtomicRmwOp::Umin,
            _ => return refuse("this atomic operation"),
        };
        let operand = self.reinterpret(operand, ty);
        let old = self.builder.ins().atomic_rmw(ty, flags, op, address, operand);
        Ok(self.reinterpret(old, kind.ty()))
    }

    /// Tries until no other thread has come in between.
    fn modify_float(
        &mut self,
        op: FloatOp,
        kind: Kind,
        address: Value,
        operand: Value,
    ) -> Supported<Value> {
        let (ty, flags) = (container(kind.bits()), MemFlagsData::new());
        let (attempt, done) = (self.builder.create_block(), self.builder.create_block());
        self.builder.ins().jump(attempt, &[]);
        self.builder.switch_to_block(attempt);
        let expected = self.builder.ins().atomic_load(ty, flags, address);
        let old = self.reinterpret(expected, kind.ty());
        let new = self.float_binary(op, kind, old, operand)?;
        let new = self.reinterpret(new, ty);
        let found = self.builder.ins().atomic_cas(flags, address, expected, new);
        let succeeded = self.compare(Predicate::Eq, kind.bits(), found, expected);
        self.builder.ins().brif(succeeded, done, &[], attempt, &[]);
        self.builder.switch_to_block(done);
        Ok(old)
    }
}

fn atomic_kind(ty: &Type) -> Supported<Kind> {
    match Kind::of(ty)? {
        kind if matches!(kind.bits(), 8 | 16 | 32 | 64) => Ok(kind),
        _ => refuse(format!("an atomic access of type {ty}")),
    }
}
