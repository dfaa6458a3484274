//! Slots in the frame, and `alloca`.

use chrec_ir::{Int, Stored, ValueData, ValueId};
use cranelift_codegen::ir::{
    InstBuilder, StackSlot, StackSlotData, StackSlotKind, TrapCode, Value, types,
};
use smallvec::smallvec;

use super::scalars::Kind;
use super::{Home, Parts, Translator};
use crate::compile::{Supported, refuse};
use crate::host::abi::STACK_ALIGN;

/// A larger alloca goes on the side stack, so that frames stay far below Cranelift's limit.
const MAX_SLOT: u64 = 1 << 20;

impl Translator<'_> {
    pub(super) fn slot(&mut self, size: u64) -> StackSlot {
        let align = size.next_power_of_two().min(STACK_ALIGN).ilog2() as u8;
        self.builder.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            size.max(1) as u32,
            align,
        ))
    }

    pub(super) fn slot_address(&mut self, slot: StackSlot) -> Value {
        self.builder.ins().stack_addr(types::I64, slot, 0)
    }

    /// The address of new room in the frame. Cranelift aligns slots no better than the stack.
    pub(super) fn aligned_slot(&mut self, size: u64, align: u64) -> Value {
        let slot = self.slot(size + align);
        let start = self.slot_address(slot);
        let (end, mask) = (self.offset(start, align - 1), self.word(align.wrapping_neg()));
        self.builder.ins().band(end, mask)
    }

    /// The size of an alloca that has a place in the frame.
    pub(super) fn fixed_size(&self, data: &ValueData, stored: &Stored) -> Option<u64> {
        let count =
            data.operands.first().map_or(Some(Int::one(64)), |&count| self.body.as_int(count))?;
        let size = stored.size()?.checked_mul(count.unsigned().try_into().ok()?)?;
        let is_small = size <= MAX_SLOT && 1 << data.align.unwrap_or(0) <= MAX_SLOT;
        (is_small && data.block == Some(self.body.entry())).then_some(size)
    }

    pub(super) fn alloca(&mut self, value: ValueId, stored: &Stored) -> Supported<Option<Parts>> {
        let data = &self.body[value];
        Kind::of(&data.ty)?;
        let align = data.align.map_or(STACK_ALIGN, |align| 1 << align);
        let address = match (self.fixed_size(data, stored), stored.size()) {
            (Some(size), _) if align <= STACK_ALIGN => {
                self.homes[value] =
                    Some(Home::Address(self.slot(size.next_multiple_of(align).max(align))));
                return Ok(None);
            }
            (Some(size), _) => self.aligned_slot(size, align),
            (None, Some(size)) => {
                let count = match data.operands.first() {
                    Some(&count) => self.as_word(count)?,
                    None => self.word(1),
                };
                let arguments = [count, self.word(size), self.word(align)];
                let address = self.helper("allocate_stack", &arguments, Kind::POINTER)?;
                self.builder.ins().trapz(address, TrapCode::STACK_OVERFLOW);
                address
            }
            (None, None) => return refuse(format!("the type {}", stored.ty())),
        };
        Ok(Some(smallvec![address]))
    }
}
