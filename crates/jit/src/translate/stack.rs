//! Slots in the frame, and `alloca`.
//!
//! A function with dynamic allocas has a *moving* frame: each of them moves Cranelift's frame
//! further down the stack, with the slots in it. So whatever needs a lasting address there is put
//! in an *area* that the prologue allocates in the same way, and slots serve only as scratch for
//! one instruction. A call that needs no area and reaches no such alloca leaves the frame in place.

use chrec_ir::{Body, Int, Op, Predicate, Type, ValueId};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{
    Inst, InstBuilder, StackSlot, StackSlotData, StackSlotKind, TrapCode, Value, types,
};
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::coloring::{StaticAlloca, color};
use super::memory::constant_offset;
use super::scalars::Kind;
use super::{Home, Parts, Translator};
use crate::compiled::{Supported, refuse};
use crate::host::abi::STACK_ALIGN;

/// The arguments that calls pass on the stack. Cranelift knows of none, and so puts its first slot
/// right at the stack pointer.
pub(crate) fn outgoing_slot() -> StackSlot {
    StackSlot::from_u32(0)
}

/// More static allocas than this go in an area, so that frames stay far below Cranelift's limit.
const MAX_FIXED_FRAME: u64 = 16 << 20;
/// No stack holds a larger alloca. It counts as dynamic, which keeps sums of sizes from
/// overflowing.
const MAX_STATIC_SIZE: u64 = 1 << 40;

/// Where a moving frame keeps its own size, and the address of its area. They move along with it,
/// and so are right in whichever copy `longjmp` comes back to.
const FRAME_SIZE: i32 = 0;
const AREA: i32 = 8;

/// Room whose address stays the same until the function returns.
#[derive(Clone, Copy)]
pub(super) struct Local {
    place: Place,
    align: u64,
    size: u64,
    /// Which of its bytes is meant.
    offset: u64,
}

#[derive(Clone, Copy)]
enum Place {
    Slot(StackSlot),
    /// An offset in the area.
    Area(u64),
}

#[derive(Default)]
pub(super) struct Stack {
    static_allocas: FxHashMap<ValueId, Local>,
    moving: Option<MovingFrame>,
}

#[derive(Clone, Copy)]
struct MovingFrame {
    /// Holds [`FRAME_SIZE`] and [`AREA`].
    anchors: StackSlot,
    area: Value,
    area_size: u64,
    /// The constant that is to hold the size, which is known only at the end.
    area_size_constant: Inst,
}

/// The allocas of the entry block whose size is known.
fn static_allocas(body: &Body) -> Vec<StaticAlloca> {
    let static_alloca = |value: ValueId| {
        let data = body.get(value);
        if data.op != Op::Alloca {
            return None;
        }
        let count =
            data.operands.first().map_or(Some(Int::one(64)), |&count| body.as_int(count))?;
        let size = data.element().size()?.checked_mul(count.unsigned().try_into().ok()?)?;
        if size > MAX_STATIC_SIZE {
            return None;
        }
        Some(StaticAlloca {
            value,
            size,
            align: data.align.map_or(STACK_ALIGN, |align| 1 << align),
        })
    };
    body.instructions(body.entry()).filter_map(static_alloca).collect()
}

impl Translator<'_> {
    /// Finds room for the static allocas. It comes first in the prologue.
    pub(super) fn lay_out_stack(&mut self) {
        let outgoing =
            StackSlotData::new(StackSlotKind::ExplicitSlot, 0, STACK_ALIGN.ilog2() as u8);
        assert_eq!(self.builder.create_sized_stack_slot(outgoing), outgoing_slot());
        let (body, allocas) = (self.body, static_allocas(self.body));
        // A second return of `setjmp` brings lifetimes back that the markers say have ended.
        let groups = match self.returns_twice {
            true => allocas.iter().map(StaticAlloca::alone).collect(),
            false => color(body, body.cfg(), self.flow.dominators.reverse_postorder(), &allocas),
        };
        let count = body.all_instructions().filter(|&value| body.op(value) == Op::Alloca).count();
        let total = groups
            .iter()
            .fold(0_u64, |total, group| total.saturating_add(group.size + group.align));
        if count > allocas.len() || total > MAX_FIXED_FRAME {
            self.start_moving_frame();
        }
        for group in groups {
            let local = self.local(group.size, group.align);
            self.stack
                .static_allocas
                .extend(group.members.into_iter().map(|member| (member, local)));
        }
    }

    /// Makes room for a call with this many words of arguments on the stack.
    pub(super) fn reserve_outgoing(&mut self, words: usize) {
        let size = &mut self.builder.func.sized_stack_slots[outgoing_slot()].size;
        *size = (words as u32 * 8).max(*size);
    }

    fn start_moving_frame(&mut self) {
        let anchors = self.slot(16);
        let top = self.builder.ins().get_frame_pointer(types::I64);
        let bottom = self.builder.ins().get_stack_pointer(types::I64);
        let frame_size = self.builder.ins().isub(top, bottom);
        self.builder.ins().stack_store(types::I64, frame_size, anchors, FRAME_SIZE);
        let (size, nothing) = (self.word(0), self.word(0));
        let (allocate, rest) = (self.new_block(), self.new_block());
        let area = self.builder.append_block_param(rest, types::I64);
        self.builder.ins().brif(size, allocate, &[], rest, &[nothing.into()]);
        self.builder.switch_to_block(allocate);
        let align = self.word(STACK_ALIGN);
        let room =
            self.helper("allocate_stack", &[size, align, frame_size, nothing], Kind::POINTER);
        self.builder.ins().jump(rest, &[room.into()]);
        self.builder.switch_to_block(rest);
        self.builder.ins().stack_store(types::I64, area, anchors, AREA);
        let area_size_constant = self.builder.func.dfg.value_def(size).unwrap_inst();
        self.stack.moving = Some(MovingFrame { anchors, area, area_size: 0, area_size_constant });
    }

    /// Fills in the size of the area, once the whole function has been translated.
    pub(super) fn finish_stack(&mut self) {
        if let Some(frame) = self.stack.moving {
            self.builder
                .func
                .replace(frame.area_size_constant)
                .iconst(types::I64, frame.area_size as i64);
        }
    }

    /// Moves the frame back to where Cranelift's epilogue expects it.
    pub(super) fn leave_stack(&mut self) {
        let Some(frame) = self.stack.moving else { return };
        let (home, has_moved) = self.first_place(frame);
        let (restore, rest) = (self.new_block(), self.new_block());
        self.builder.ins().brif(has_moved, restore, &[], rest, &[]);
        self.builder.switch_to_block(restore);
        self.restore_stack(home);
        self.builder.ins().jump(rest, &[]);
        self.builder.switch_to_block(rest);
    }

    /// The stack pointer as the prologue left it, and whether it is now elsewhere.
    fn first_place(&mut self, frame: MovingFrame) -> (Value, Value) {
        let (top, size) =
            (self.builder.ins().get_frame_pointer(types::I64), self.anchor(frame, FRAME_SIZE));
        let (home, now) = (self.builder.ins().isub(top, size), self.save_stack());
        (home, self.builder.ins().icmp(IntCC::NotEqual, home, now))
    }

    /// `llvm.stacksave`
    pub(super) fn save_stack(&mut self) -> Value {
        self.builder.ins().get_stack_pointer(types::I64)
    }

    /// `llvm.stackrestore`
    pub(super) fn restore_stack(&mut self, saved: Value) {
        if let Some(frame) = self.stack.moving {
            let size = self.anchor(frame, FRAME_SIZE);
            self.helper("restore_stack", &[saved, size], Kind::POINTER);
        }
    }

    fn anchor(&mut self, frame: MovingFrame, offset: i32) -> Value {
        self.builder.ins().stack_load(types::I64, types::I64, frame.anchors, offset)
    }

    pub(super) fn is_static_alloca(&self, value: ValueId) -> bool {
        self.stack.static_allocas.contains_key(&value)
    }

    pub(super) fn alloca(&mut self, value: ValueId) -> Supported<Option<Parts>> {
        let data = self.body.get(value);
        Kind::of(data.ty)?;
        if let Some(&local) = self.stack.static_allocas.get(&value) {
            self.homes[value] = Some(Home::Address(local));
            return Ok(None);
        }
        let (Some(element_size), Some(frame)) = (data.element().size(), self.stack.moving) else {
            return refuse(format!("the type {}", data.element().ty()));
        };
        let count = match data.operands.first() {
            Some(&count) => self.as_word(count)?,
            None => self.word(1),
        };
        if element_size > 1 {
            let most = Int::new(64, (u64::MAX / element_size).into());
            let overflows = self.compare_with(Predicate::Ugt, count, most);
            self.builder.ins().trapnz(overflows, TrapCode::STACK_OVERFLOW);
        }
        let element_size = self.word(element_size);
        let size = self.builder.ins().imul(count, element_size);
        let align = self.word(STACK_ALIGN.max(1 << data.align.unwrap_or(0)));
        let frame_size = self.anchor(frame, FRAME_SIZE);
        // The original frame has to stay, since it holds the caller's registers for an unwinder. So
        // does a copy that has called `setjmp`, since `longjmp` comes back to that.
        let mut reusable = self.word(0);
        if !self.returns_twice {
            let (_, has_moved) = self.first_place(frame);
            reusable = self.builder.ins().select(has_moved, frame_size, reusable);
        }
        Ok(Some(smallvec![self.helper(
            "allocate_stack",
            &[size, align, frame_size, reusable],
            Kind::POINTER
        )]))
    }

    pub(super) fn local(&mut self, size: u64, align: u64) -> Local {
        // Neither a slot nor the area is aligned better than the stack, so the address is rounded
        // up.
        let size = match align {
            ..=STACK_ALIGN => size.max(1).next_multiple_of(align),
            _ => size + align,
        };
        let place = match &mut self.stack.moving {
            Some(frame) => {
                let offset = frame.area_size;
                frame.area_size = offset.saturating_add(size.next_multiple_of(STACK_ALIGN));
                Place::Area(offset)
            }
            None => Place::Slot(self.slot(size)),
        };
        Local { place, align, size, offset: 0 }
    }

    /// What a `getelementptr` points at, if that is a known byte of a local. Its address is then
    /// made at each use, and takes no register meanwhile.
    pub(super) fn part_of_local(&self, gep: chrec_ir::Value<'_>) -> Option<Local> {
        let Some(Home::Address(local)) = self.homes[gep.operands[0]] else { return None };
        let mut offset = local.offset;
        for term in gep.gep_terms().filter(|_| gep.ty.is_scalar())? {
            offset = offset.wrapping_add(constant_offset(self.body, term)?);
        }
        (offset < local.size).then_some(Local { offset, ..local })
    }

    pub(super) fn local_address(&mut self, local: Local) -> Value {
        let start = match local.place {
            // Cranelift folds only this form into a load or a store.
            Place::Slot(slot) if local.align <= STACK_ALIGN => {
                return self.builder.ins().stack_addr(types::I64, slot, local.offset as i32);
            }
            Place::Slot(slot) => self.slot_address(slot),
            Place::Area(offset) => {
                let frame = self.stack.moving.expect("only a moving frame has an area");
                let area = if self.returns_twice { self.anchor(frame, AREA) } else { frame.area };
                self.offset(area, offset)
            }
        };
        if local.align <= STACK_ALIGN {
            return self.offset(start, local.offset);
        }
        let (end, mask) =
            (self.offset(start, local.align - 1), self.word(local.align.wrapping_neg()));
        let aligned = self.builder.ins().band(end, mask);
        self.offset(aligned, local.offset)
    }

    /// Scratch room. Its address must not be kept beyond the instruction that is being translated.
    pub(super) fn slot(&mut self, size: u64) -> StackSlot {
        let align = size.next_power_of_two().min(STACK_ALIGN).ilog2() as u8;
        self.builder.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            size.max(1) as u32,
            align,
        ))
    }

    /// Scratch room for a value whose scalars have been counted, and are few.
    pub(super) fn room_for(&mut self, ty: &Type) -> Value {
        let slot = self.slot(self.body.target().store_size(ty).unwrap_or(0));
        self.slot_address(slot)
    }

    pub(super) fn slot_address(&mut self, slot: StackSlot) -> Value {
        self.builder.ins().stack_addr(types::I64, slot, 0)
    }
}
