//! Atomic accesses and fences.

use chrec_ir::{AtomicOp, AtomicOrdering, BinaryOp, FloatOp, Int, Intrinsic, Predicate, Type};
use cranelift_codegen::ir::{AtomicRmwOp, InstBuilder, MemFlagsData, Value};
use smallvec::smallvec;

use super::scalars::{Kind, container};
use super::{Parts, Translator};
use crate::compiled::{Supported, refuse};
use crate::host::abi::HAS_TOTAL_STORE_ORDER;
use crate::host::backend::MAX_ATOMIC_BITS;

/// Whether an ordering needs more than that accesses stay in their order, in which Cranelift leaves
/// them.
fn needs_barrier(ordering: AtomicOrdering) -> bool {
    ordering == AtomicOrdering::Sequential || !HAS_TOTAL_STORE_ORDER
}

impl Translator<'_> {
    pub(super) fn fence(&mut self, data: chrec_ir::Value<'_>) {
        let atomic = data.atomic().expect("a fence has an ordering");
        if needs_barrier(atomic.ordering) && atomic.scope.as_deref() != Some("\"singlethread\"") {
            self.builder.ins().fence();
        }
    }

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
        ordering: AtomicOrdering,
    ) -> Supported<()> {
        let width = atomic_kind(ty)?.bits();
        let bits = self.reinterpret(value, container(width));
        if needs_barrier(ordering) || width > 64 {
            self.builder.ins().atomic_store(MemFlagsData::new(), bits, address);
        } else {
            self.write(bits, address, 0);
        }
        Ok(())
    }

    pub(super) fn compare_exchange(&mut self, data: chrec_ir::Value<'_>) -> Supported<Parts> {
        let width = atomic_kind(self.type_of(data.operands[1]))?.bits();
        let (address, expected, new) = (
            self.scalar(data.operands[0])?,
            self.scalar(data.operands[1])?,
            self.scalar(data.operands[2])?,
        );
        let expected = self.with_clean_register(expected);
        let old = self.builder.ins().atomic_cas(MemFlagsData::new(), address, expected, new);
        Ok(smallvec![old, self.compare(Predicate::Eq, width, old, expected)])
    }

    pub(super) fn modify(&mut self, op: AtomicOp, data: chrec_ir::Value<'_>) -> Supported<Value> {
        let (kind, address, operand) =
            (atomic_kind(data.ty)?, self.scalar(data.operands[0])?, self.scalar(data.operands[1])?);
        let width = kind.bits();
        let float = |op| move |this: &mut Self, old| this.float_binary(op, kind, old, operand);
        let extreme = |which| {
            move |this: &mut Self, old| {
                this.mathematics(which, kind, &[(kind, old), (kind, operand)])
            }
        };
        let native = match op {
            AtomicOp::Exchange => AtomicRmwOp::Xchg,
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
            AtomicOp::FloatAdd => return Ok(self.update(kind, address, float(FloatOp::Add))),
            AtomicOp::FloatSub => return Ok(self.update(kind, address, float(FloatOp::Sub))),
            AtomicOp::FloatMax => {
                return Ok(self.update(kind, address, extreme(Intrinsic::MaxNum)));
            }
            AtomicOp::FloatMin => {
                return Ok(self.update(kind, address, extreme(Intrinsic::MinNum)));
            }
            AtomicOp::FloatMaximum => {
                return Ok(self.update(kind, address, extreme(Intrinsic::Maximum)));
            }
            AtomicOp::FloatMinimum => {
                return Ok(self.update(kind, address, extreme(Intrinsic::Minimum)));
            }
            AtomicOp::IncrementWrap
            | AtomicOp::DecrementWrap
            | AtomicOp::SubIfNoWrap
            | AtomicOp::SubSaturate => {
                return Ok(self.update(kind, address, |this, old| {
                    this.bounded_step(op, width, old, operand)
                }));
            }
        };
        let operand = self.reinterpret(operand, container(width));
        let operand = self.with_clean_register(operand);
        let old = self.builder.ins().atomic_rmw(
            container(width),
            MemFlagsData::new(),
            native,
            address,
            operand,
        );
        Ok(self.reinterpret(old, kind.ty()))
    }

    /// The same integer, with zeros in the rest of its register. The loops that Cranelift makes for
    /// an Arm without atomic instructions compare more of that than the type has.
    fn with_clean_register(&mut self, value: Value) -> Value {
        let ty = self.register_type(value);
        if ty.bits() >= 64 {
            return value;
        }
        let wide = self.builder.ins().uextend(container(64), value);
        self.builder.ins().ireduce(ty, wide)
    }

    /// What `uinc_wrap`, `udec_wrap`, `usub_cond` or `usub_sat` makes of `old`.
    fn bounded_step(&mut self, op: AtomicOp, width: u32, old: Value, operand: Value) -> Value {
        let [zero, one] = [Int::zero(width), Int::one(width)].map(|number| self.int(number));
        let (stepped, tested, otherwise) = match op {
            AtomicOp::IncrementWrap => (self.binary(BinaryOp::Add, width, old, one), old, zero),
            // It goes down from 1 to the operand, which is when the result is below the operand.
            AtomicOp::DecrementWrap => {
                let less = self.binary(BinaryOp::Sub, width, old, one);
                (less, less, operand)
            }
            _ => {
                let is_short = self.compare(Predicate::Ult, width, old, operand);
                let rest = self.binary(BinaryOp::Sub, width, old, operand);
                return self.builder.ins().select(
                    is_short,
                    if op == AtomicOp::SubIfNoWrap { old } else { zero },
                    rest,
                );
            }
        };
        let is_inside = self.compare(Predicate::Ult, width, tested, operand);
        self.builder.ins().select(is_inside, stepped, otherwise)
    }

    /// Stores what `change` makes of the old value, and tries until no other thread has come in
    /// between.
    fn update(
        &mut self,
        kind: Kind,
        address: Value,
        change: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        let (ty, flags) = (container(kind.bits()), MemFlagsData::new());
        let (attempt, done) = (self.new_block(), self.new_block());
        self.builder.ins().jump(attempt, &[]);
        self.builder.switch_to_block(attempt);
        let expected = self.builder.ins().atomic_load(ty, flags, address);
        let old = self.reinterpret(expected, kind.ty());
        let new = change(self, old);
        let new = self.reinterpret(new, ty);
        let found = self.builder.ins().atomic_cas(flags, address, expected, new);
        let succeeded = self.compare(Predicate::Eq, kind.bits(), found, expected);
        self.builder.ins().brif(succeeded, done, &[], attempt, &[]);
        self.builder.switch_to_block(done);
        old
    }
}

fn atomic_kind(ty: &Type) -> Supported<Kind> {
    match Kind::of(ty)? {
        kind if matches!(kind.bits(), 8..=MAX_ATOMIC_BITS) && kind.bits().is_power_of_two() => {
            Ok(kind)
        }
        _ => refuse(format!("an atomic access of type {ty}")),
    }
}
