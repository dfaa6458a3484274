//! The instructions and intrinsics that touch memory.

use std::rc::Rc;

use chrec_ir::{AtomicOp, BinaryOp, Flags, FloatOp, Int, Predicate, Type};

use super::Machine;
use crate::encoding::{decode, encode, store_size};
use crate::evaluate::each_lane;
use crate::memory::{Byte, ObjectKind, address, advanced};
use crate::observation::Snapshot;
use crate::stop::{Result, Stop, undefined, unsupported};
use crate::{IrValue, Scalar, Value, float, integer};

/// The size of an x86-64 `va_list`, and where it keeps the address of the next argument.
pub(super) const VA_LIST_SIZE: u64 = 24;
const NEXT_ARGUMENT: u64 = 8;

/// Whether the two sides of a copy may share some of their bytes. They may always share all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Overlap {
    Allowed,
    Forbidden,
}

impl Machine<'_> {
    pub(super) fn alloca(&mut self, data: &IrValue<'_>) -> Result<Value> {
        let Some(size) = data.element().size() else {
            return unsupported(format!("{} in memory", data.element().ty()));
        };
        let count = if data.operands.is_empty() {
            1
        } else {
            self.require(self.operand(data, 0)?, "the size of an `alloca`")?.unsigned()
        };
        let size = u64::try_from(count.saturating_mul(size.into())).or(Err(Stop::OutOfMemory))?;
        let frame = self.frame();
        let starts_dead = frame.function.initially_dead.binary_search(&frame.at).is_ok();
        let kind = if starts_dead { ObjectKind::DeadStack } else { ObjectKind::Stack };
        self.spend(size / 64)?;
        let align = data.align.map_or(16, |align| 1 << align);
        Ok(self.memory.allocate(kind, size, align, Byte::UNDEF)?.into())
    }

    #[inline]
    pub(super) fn load(&mut self, data: &IrValue<'_>) -> Result<Value> {
        let pointer = self.operand(data, 0)?;
        let value = self.read(data.ty, pointer, data.align)?;
        if data.flags.contains(Flags::VOLATILE) {
            self.record("load", data.operands, Snapshot::new())?;
        }
        self.apply_result_attributes(data, value)
    }

    #[inline]
    pub(super) fn store(&mut self, data: &IrValue<'_>) -> Result<Value> {
        let value = self.value(data.operands[0])?.clone();
        let pointer = self.operand(data, 1)?;
        self.write(self.body().ty(data.operands[0]), pointer, data.align, &value)?;
        if data.flags.contains(Flags::VOLATILE) {
            self.record("store", data.operands, Snapshot::new())?;
        }
        Ok(Value::Void)
    }

    #[inline]
    pub(super) fn read(&mut self, ty: &Type, pointer: Scalar, align: Option<u8>) -> Result<Value> {
        let size = store_size(self.target, ty)?;
        let pointer = self.depend_on(pointer);
        let bytes = self.memory.read(pointer, size, 1 << align.unwrap_or(0))?;
        let pointee = bytes.iter().find_map(|byte| byte.object);
        let value = decode(self.target, ty, &bytes)?;
        // Another correct run may lay out its frames otherwise.
        if pointee.is_some_and(|id| self.memory.may_be_on_stack(id)) {
            self.depends_on_choice |= ty.shape().is_none() && !ty.scalar().is_pointer();
        }
        Ok(value)
    }

    #[inline]
    pub(super) fn write(
        &mut self,
        ty: &Type,
        pointer: Scalar,
        align: Option<u8>,
        value: &Value,
    ) -> Result<()> {
        let size = store_size(self.target, ty)?;
        let pointer = self.depend_on(pointer);
        encode(self.target, ty, value, self.memory.write(pointer, size, 1 << align.unwrap_or(0))?)
    }

    pub(super) fn compare_exchange(&mut self, data: &IrValue<'_>) -> Result<Value> {
        let ty = self.body().ty(data.operands[1]);
        let pointer = self.operand(data, 0)?;
        let old = self.read(ty, pointer, data.align)?.scalar()?;
        let equal = integer::compare(Predicate::Eq, Flags::empty(), old, self.operand(data, 1)?);
        let new = integer::select(equal, self.operand(data, 2)?, old);
        self.write(ty, pointer, data.align, &new.into())?;
        Ok(Value::Aggregate(Rc::new([old.into(), equal.into()])))
    }

    /// `atomicrmw`
    pub(super) fn read_modify_write(&mut self, data: &IrValue<'_>, op: AtomicOp) -> Result<Value> {
        let pointer = self.operand(data, 0)?;
        let old = self.read(data.ty, pointer, data.align)?;
        float::check_format(data.ty)?;
        let operand = self.value(data.operands[1])?;
        let new = each_lane(&[&old, operand], |x| atomic_update(op, x[0], x[1]))?;
        self.write(data.ty, pointer, data.align, &new)?;
        Ok(old)
    }

    fn length(&mut self, length: Scalar) -> Result<u64> {
        let length =
            u64::try_from(self.require(length, "a length")?.unsigned()).unwrap_or(u64::MAX);
        // A length that no object has is undefined behaviour, which matters more than fuel.
        self.spend(length.min(1 << 20) / 64)?;
        Ok(length)
    }

    pub(super) fn copy(
        &mut self,
        to: Scalar,
        from: Scalar,
        length: Scalar,
        overlap: Overlap,
    ) -> Result<()> {
        let length = self.length(length)?;
        if length == 0 {
            return Ok(());
        }
        let (to, from) = (self.depend_on(to), self.depend_on(from));
        let bytes = self.memory.read_copy(from, length)?;
        self.memory.write(to, length, 1)?.copy_from_slice(&bytes);
        if overlap == Overlap::Forbidden
            && (1..length).contains(&address(to).abs_diff(address(from)))
        {
            return undefined("the two sides of a `memcpy` overlap");
        }
        Ok(())
    }

    pub(super) fn fill(&mut self, to: Scalar, byte: Scalar, length: Scalar) -> Result<()> {
        let length = self.length(length)?;
        if length > 0 {
            let to = self.depend_on(to);
            self.memory.write(to, length, 1)?.fill(Byte::of(byte));
        }
        Ok(())
    }

    pub(super) fn set_lifetime(&mut self, pointer: Scalar, kind: ObjectKind) {
        if let Some(object) = self.memory.object_mut(pointer)
            && object.kind.is_stack()
        {
            object.kind = kind;
            Rc::make_mut(&mut object.bytes).fill(Byte::UNDEF);
        }
    }

    /// Makes an x86-64 `va_list` whose registers are used up, so all arguments come from memory.
    pub(super) fn start_variadic(&mut self, list: Scalar) -> Result<()> {
        let Some(arguments) = self.frame().variadic else {
            return undefined("`va_start` in a function that is not variadic");
        };
        self.write(&Type::Int(32), list, None, &Value::int(32, 48))?;
        self.write(&Type::Int(32), advanced(list, 4), None, &Value::int(32, 176))?;
        self.write(&Type::POINTER, advanced(list, NEXT_ARGUMENT), None, &arguments.into())
    }

    pub(super) fn next_variadic(&mut self, data: &IrValue<'_>) -> Result<Value> {
        let slot = advanced(self.operand(data, 0)?, NEXT_ARGUMENT);
        let next = self.read(&Type::POINTER, slot, None)?.scalar()?;
        let size = store_size(self.target, data.ty)?.next_multiple_of(8);
        self.write(&Type::POINTER, slot, None, &advanced(next, size).into())?;
        self.read(data.ty, next, None)
    }
}

/// What `atomicrmw` stores in place of `old`.
fn atomic_update(op: AtomicOp, old: Scalar, operand: Scalar) -> Result<Scalar> {
    use AtomicOp::*;
    let none = Flags::empty();
    let constant = |number: i128| Scalar::new(Int::from_signed(old.width(), number));
    let old_with = |op, other| integer::binary(op, none, old, other);
    let old_is = |predicate, other| integer::compare(predicate, none, old, other);
    let floats = |function: fn(f64, f64) -> f64| {
        let result = function(float::number(old), float::number(operand));
        float::rounded(old.width(), none, &[old, operand], result)
    };
    Ok(match op {
        Exchange => operand,
        Add => old_with(BinaryOp::Add, operand)?,
        Sub => old_with(BinaryOp::Sub, operand)?,
        And => old_with(BinaryOp::And, operand)?,
        Nand => {
            integer::binary(BinaryOp::Xor, none, old_with(BinaryOp::And, operand)?, constant(-1))?
        }
        Or => old_with(BinaryOp::Or, operand)?,
        Xor => old_with(BinaryOp::Xor, operand)?,
        SMax => integer::pick(Predicate::Sgt, old, operand),
        SMin => integer::pick(Predicate::Slt, old, operand),
        UMax => integer::pick(Predicate::Ugt, old, operand),
        UMin => integer::pick(Predicate::Ult, old, operand),
        FloatAdd => float::binary(FloatOp::Add, none, old, operand),
        FloatSub => float::binary(FloatOp::Sub, none, old, operand),
        FloatMax => floats(float::maximum_number),
        FloatMin => floats(float::minimum_number),
        FloatMaximum => floats(float::maximum),
        FloatMinimum => floats(float::minimum),
        IncrementWrap => integer::select(
            old_is(Predicate::Uge, operand),
            constant(0),
            old_with(BinaryOp::Add, constant(1))?,
        ),
        // Zero wraps to the greatest number, and so gives the operand as well.
        DecrementWrap => {
            integer::pick(Predicate::Ult, old_with(BinaryOp::Sub, constant(1))?, operand)
        }
        SubIfNoWrap => {
            integer::select(old_is(Predicate::Uge, operand), old_with(BinaryOp::Sub, operand)?, old)
        }
        SubSaturate => integer::saturate(BinaryOp::Sub, integer::Sign::Unsigned, &[old, operand]),
    })
}
