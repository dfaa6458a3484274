//! The instructions and intrinsics that touch memory.

use std::rc::Rc;

use chrec_ir::{
    AtomicOp, BinaryOp, Flags, FloatOp, Int, Intrinsic, Predicate, Stored, Type, ValueData,
};

use super::Machine;
use crate::encoding::{decode, encode, store_size};
use crate::memory::{Byte, Kind, address, advanced};
use crate::stop::{Step, Stop, undefined, unsupported};
use crate::{Scalar, Value, float, integer, intrinsics};

/// The size of an x86-64 `va_list`, and where it keeps the address of the next argument.
pub(super) const VA_LIST_SIZE: u64 = 24;
const NEXT_ARGUMENT: u64 = 8;

impl Machine<'_> {
    pub(super) fn alloca(&mut self, data: &ValueData, stored: &Stored) -> Step<Value> {
        let Some(size) = stored.size() else {
            return unsupported(format!("{} in memory", stored.ty()));
        };
        let count = match data.operands.is_empty() {
            true => 1,
            false => self.require(self.operand(data, 0)?, "the size of an `alloca`")?.unsigned(),
        };
        let size = u64::try_from(count.saturating_mul(size.into())).or(Err(Stop::OutOfMemory))?;
        let frame = self.frame();
        let is_dormant = frame.function.dormant.binary_search(&frame.at).is_ok();
        let kind = if is_dormant { Kind::Dormant } else { Kind::Stack };
        self.spend(size / 64)?;
        let align = data.align.map_or(16, |align| 1 << align);
        Ok(self.memory.allocate(kind, size, align, Byte::UNDEF)?.into())
    }

    #[inline]
    pub(super) fn load(&mut self, data: &ValueData) -> Step<Value> {
        let pointer = self.operand(data, 0)?;
        let value = self.read(&data.ty, pointer, data.align)?;
        if data.flags.contains(Flags::VOLATILE) {
            self.record("load", data.operands.iter().copied(), false)?;
        }
        self.keep_promises(data.flags, data.range(), value)
    }

    #[inline]
    pub(super) fn store(&mut self, data: &ValueData) -> Step<Value> {
        let (value, pointer) = (self.value(data.operands[0])?.clone(), self.operand(data, 1)?);
        self.write(&self.body()[data.operands[0]].ty, pointer, data.align, &value)?;
        if data.flags.contains(Flags::VOLATILE) {
            self.record("store", data.operands.iter().copied(), false)?;
        }
        Ok(Value::Void)
    }

    #[inline]
    pub(super) fn read(&mut self, ty: &Type, pointer: Scalar, align: Option<u8>) -> Step<Value> {
        let (size, pointer) = (store_size(self.target, ty)?, self.depend_on(pointer));
        match self.memory.read(pointer, size, 1 << align.unwrap_or(0))? {
            Some(bytes) => decode(self.target, ty, bytes),
            None => Value::filled(self.target, ty, Scalar::poison),
        }
    }

    #[inline]
    pub(super) fn write(
        &mut self,
        ty: &Type,
        pointer: Scalar,
        align: Option<u8>,
        value: &Value,
    ) -> Step<()> {
        let (size, pointer) = (store_size(self.target, ty)?, self.depend_on(pointer));
        encode(self.target, ty, value, self.memory.write(pointer, size, 1 << align.unwrap_or(0))?)
    }

    pub(super) fn compare_exchange(&mut self, data: &ValueData) -> Step<Value> {
        let (ty, pointer) = (&self.body()[data.operands[1]].ty, self.operand(data, 0)?);
        let old = self.read(ty, pointer, data.align)?.scalar()?;
        let equal = integer::compare(Predicate::Eq, Flags::empty(), old, self.operand(data, 1)?);
        let new = integer::select(equal, self.operand(data, 2)?, old);
        self.write(ty, pointer, data.align, &new.into())?;
        Ok(Value::Aggregate(Rc::new([old.into(), equal.into()])))
    }

    pub(super) fn modify(&mut self, data: &ValueData, op: AtomicOp) -> Step<Value> {
        let (pointer, operand) = (self.operand(data, 0)?, self.operand(data, 1)?);
        let old = self.read(&data.ty, pointer, data.align)?.scalar()?;
        float::check_format(&data.ty)?;
        let none = Flags::empty();
        let with = |intrinsic| intrinsics::arithmetic(intrinsic, &[&old.into(), &operand.into()]);
        let named = (BinaryOp::from_keyword(op.keyword()), FloatOp::from_keyword(op.keyword()));
        let new = match (op, named) {
            (AtomicOp::Exchange, _) => operand.into(),
            (_, (Some(op), _)) => integer::binary(op, none, old, operand)?.into(),
            (_, (_, Some(op))) => float::binary(op, none, old, operand).into(),
            (AtomicOp::Nand, _) => {
                let both = integer::binary(BinaryOp::And, none, old, operand)?;
                let ones = Scalar::new(Int::all_ones(old.width()));
                integer::binary(BinaryOp::Xor, none, both, ones)?.into()
            }
            (AtomicOp::SMax, _) => with(Intrinsic::SMax)?,
            (AtomicOp::SMin, _) => with(Intrinsic::SMin)?,
            (AtomicOp::UMax, _) => with(Intrinsic::UMax)?,
            (AtomicOp::UMin, _) => with(Intrinsic::UMin)?,
            _ => return unsupported(format!("`atomicrmw {}`", op.keyword())),
        };
        self.write(&data.ty, pointer, data.align, &new)?;
        Ok(old.into())
    }

    fn length(&mut self, length: Scalar) -> Step<u64> {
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
        may_overlap: bool,
    ) -> Step<()> {
        let length = self.length(length)?;
        if length == 0 {
            return Ok(());
        }
        let (to, from) = (self.depend_on(to), self.depend_on(from));
        let bytes = self.memory.read_copy(from, length)?;
        self.memory.write(to, length, 1)?.copy_from_slice(&bytes);
        if !may_overlap && (1..length).contains(&address(to).abs_diff(address(from))) {
            return undefined("the two sides of a `memcpy` overlap");
        }
        Ok(())
    }

    pub(super) fn fill(&mut self, to: Scalar, byte: Scalar, length: Scalar) -> Step<()> {
        let length = self.length(length)?;
        if length > 0 {
            let to = self.depend_on(to);
            self.memory.write(to, length, 1)?.fill(Byte::of(byte));
        }
        Ok(())
    }

    pub(super) fn set_lifetime(&mut self, pointer: Scalar, kind: Kind) {
        if let Some(object) = self.memory.object_mut(pointer)
            && matches!(object.kind, Kind::Stack | Kind::Dormant)
        {
            object.kind = kind;
            Rc::make_mut(&mut object.bytes).fill(Byte::UNDEF);
        }
    }

    /// Makes an x86-64 `va_list` whose registers are used up, so all arguments come from memory.
    pub(super) fn start_variadic(&mut self, list: Scalar) -> Step<()> {
        let Some(arguments) = self.frame().variadic else {
            return undefined("`va_start` in a function that is not variadic");
        };
        self.write(&Type::Int(32), list, None, &Value::int(32, 48))?;
        self.write(&Type::Int(32), advanced(list, 4), None, &Value::int(32, 176))?;
        self.write(&Type::Pointer(0), advanced(list, NEXT_ARGUMENT), None, &arguments.into())
    }

    pub(super) fn next_variadic(&mut self, data: &ValueData) -> Step<Value> {
        let slot = advanced(self.operand(data, 0)?, NEXT_ARGUMENT);
        let next = self.read(&Type::Pointer(0), slot, None)?.scalar()?;
        let size = store_size(self.target, &data.ty)?.next_multiple_of(8);
        self.write(&Type::Pointer(0), slot, None, &advanced(next, size).into())?;
        self.read(&data.ty, next, None)
    }
}
