//! Addresses, the stack, loads and stores.

use chrec_ir::{
    AtomicOp, BinaryOp, Body, CastOp, Flags, FloatOp, GepTerm, Int, Op, Predicate, Stored, Type,
    ValueData, ValueId,
};
use cranelift_codegen::ir::{
    self, AtomicRmwOp, InstBuilder, MemFlagsData, StackSlot, StackSlotData, StackSlotKind,
    TrapCode, Value, types,
};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::scalars::{Kind, container, leaves};
use super::{Home, Parts, Translator};
use crate::compile::{Supported, refuse};
use crate::host::abi::STACK_ALIGN;

/// A larger alloca goes on the side stack, so that frames stay far below Cranelift's limit.
const MAX_SLOT: u64 = 1 << 20;
/// Copies and fills up to this size need no call.
const MAX_INLINE_BYTES: u64 = 64;

/// The largest pieces, up to a word each, that cover `size` bytes: each one's offset and width.
fn pieces(size: u64) -> impl Iterator<Item = (i32, u32)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let length = 1 << (size - done).min(8).checked_ilog2()?;
        done += length;
        Some(((done - length) as i32, length as u32 * 8))
    })
}

/// The narrow loads whose results are extended, and whether with the sign.
pub(super) fn extending_loads(body: &Body) -> FxHashMap<ValueId, (bool, Option<Value>)> {
    let extension = |(_, data): (ValueId, &ValueData)| {
        let Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)) = data.op else { return None };
        let source = &body[data.operands[0]];
        let is_narrow_load = source.op == Op::Load && matches!(source.ty, Type::Int(8 | 16 | 32));
        is_narrow_load.then_some((data.operands[0], (op == CastOp::SExt, None)))
    };
    body.values().filter_map(extension).collect()
}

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

    /// An integer operand, zero-extended or truncated to 64 bits.
    pub(super) fn as_word(&mut self, operand: ValueId) -> Supported<Value> {
        let (kind, value) = (Kind::of(self.type_of(operand))?, self.scalar(operand)?);
        Ok(self.widened_bits(kind, value, 64))
    }

    pub(super) fn offset(&mut self, address: Value, bytes: u64) -> Value {
        if bytes == 0 {
            return address;
        }
        let bytes = self.word(bytes);
        self.builder.ins().iadd(address, bytes)
    }

    pub(super) fn element_address(&mut self, data: &ValueData) -> Supported<Parts> {
        let body = self.body;
        let Some(terms) = data.gep_terms(|index| &body[index]) else {
            return refuse("this address");
        };
        let (mut constant, mut operands, mut sizes) =
            (0_u64, SmallVec::<[ValueId; 3]>::new(), SmallVec::<[u64; 2]>::new());
        operands.push(data.operands[0]);
        for term in terms {
            constant = constant.wrapping_add(match term {
                GepTerm::Offset(bytes) => bytes,
                GepTerm::Scaled(index, size) => body
                    .as_int(index)
                    .map(|index| size.wrapping_mul(index.signed() as u64))
                    .unwrap_or_else(|| {
                        operands.push(index);
                        sizes.push(size);
                        0
                    }),
            });
        }
        self.each_lane(&data.ty, &operands, |this, _, scalars| {
            let mut address = scalars[0].1;
            for (&(kind, index), &size) in scalars[1..].iter().zip(&sizes) {
                let index = this.resize(index, kind.bits(), 64, true);
                let scaled = if size.is_power_of_two() {
                    this.shift(BinaryOp::Shl, index, size.ilog2())
                } else {
                    let size = this.word(size);
                    this.builder.ins().imul(index, size)
                };
                address = this.builder.ins().iadd(address, scaled);
            }
            Ok(this.offset(address, constant))
        })
    }

    pub(super) fn read(&mut self, ty: ir::Type, address: Value, offset: i32) -> Value {
        self.builder.ins().load(ty, MemFlagsData::new(), address, offset)
    }

    pub(super) fn write(&mut self, value: Value, address: Value, offset: i32) {
        self.builder.ins().store(MemFlagsData::new(), value, address, offset);
    }

    /// Touches no byte beyond the scalar's own.
    fn load_scalar(&mut self, kind: Kind, address: Value, offset: i32) -> Value {
        let (width, size) = (kind.bits(), kind.bits().div_ceil(8));
        if size.is_power_of_two() {
            let value = self.read(kind.ty(), address, offset);
            return self.clean(value, width);
        }
        let mut value = self.int(Int::zero(width));
        for (start, bits) in pieces(size.into()) {
            let piece = self.read(container(bits), address, offset + start);
            let piece = self.resize(piece, bits, width, false);
            let placed = self.shift(BinaryOp::Shl, piece, start as u32 * 8);
            value = self.builder.ins().bor(value, placed);
        }
        self.clean(value, width)
    }

    fn store_scalar(&mut self, kind: Kind, value: Value, address: Value, offset: i32) {
        let size = kind.bits().div_ceil(8);
        if size.is_power_of_two() {
            return self.write(value, address, offset);
        }
        for (start, bits) in pieces(size.into()) {
            let lowered = self.shift(BinaryOp::LShr, value, start as u32 * 8);
            let piece = self.resize(lowered, kind.bits(), bits, false);
            self.write(piece, address, offset + start);
        }
    }

    /// The width of the integer as which a vector of lanes that share bytes is kept in memory.
    fn packed_width(&self, ty: &Type) -> Supported<Option<u32>> {
        if leaves(ty)?.iter().all(|leaf| leaf.bit_offset % 8 == 0) {
            return Ok(None);
        }
        match self.body.target().bits(ty) {
            Some(width @ ..=128) => Ok(Some(width as u32)),
            _ => refuse(format!("the type {ty} in memory")),
        }
    }

    pub(super) fn load_parts(&mut self, ty: &Type, address: Value) -> Supported<Parts> {
        if let Some(width) = self.packed_width(ty)? {
            let packed = self.load_scalar(Kind::Int(width), address, 0);
            return self.unpack(ty, packed, width);
        }
        Ok(leaves(ty)?
            .iter()
            .map(|leaf| self.load_scalar(leaf.kind, address, (leaf.bit_offset / 8) as i32))
            .collect())
    }

    pub(super) fn store_parts(
        &mut self,
        ty: &Type,
        parts: &[Value],
        address: Value,
    ) -> Supported<()> {
        if let Some(width) = self.packed_width(ty)? {
            let packed = self.pack(ty, parts, width)?;
            self.store_scalar(Kind::Int(width), packed, address, 0);
            return Ok(());
        }
        for (leaf, &part) in leaves(ty)?.iter().zip(parts) {
            self.store_scalar(leaf.kind, part, address, (leaf.bit_offset / 8) as i32);
        }
        Ok(())
    }

    /// The 64 bits that a load has already extended its result to.
    pub(super) fn extended(&self, load: ValueId, signed: bool) -> Option<Value> {
        self.extending.get(&load).filter(|entry| entry.0 == signed && !self.returns_twice)?.1
    }

    pub(super) fn load(&mut self, value: ValueId) -> Supported<Parts> {
        let data = &self.body[value];
        let (address, flags) = (self.scalar(data.operands[0])?, MemFlagsData::new());
        if !data.flags.contains(Flags::ATOMIC) {
            let (Some(&(signed, _)), &Type::Int(width)) = (self.extending.get(&value), &data.ty)
            else {
                return self.load_parts(&data.ty, address);
            };
            let builder = self.builder.ins();
            let wide = match (width, signed) {
                (8, false) => builder.uload8(types::I64, flags, address, 0),
                (8, true) => builder.sload8(types::I64, flags, address, 0),
                (16, false) => builder.uload16(types::I64, flags, address, 0),
                (16, true) => builder.sload16(types::I64, flags, address, 0),
                (_, false) => builder.uload32(flags, address, 0),
                (_, true) => builder.sload32(flags, address, 0),
            };
            self.extending.insert(value, (signed, Some(wide)));
            return Ok(smallvec![self.resize(wide, 64, width, false)]);
        }
        let kind = atomic_kind(&data.ty)?;
        let bits =
            self.builder.ins().atomic_load(container(kind.bits()), MemFlagsData::new(), address);
        Ok(smallvec![self.reinterpret(bits, kind.ty())])
    }

    pub(super) fn store(&mut self, data: &ValueData) -> Supported<()> {
        let (ty, parts, address) = (
            self.type_of(data.operands[0]),
            self.parts(data.operands[0])?,
            self.scalar(data.operands[1])?,
        );
        if !data.flags.contains(Flags::ATOMIC) {
            return self.store_parts(ty, &parts, address);
        }
        let bits = self.reinterpret(parts[0], container(atomic_kind(ty)?.bits()));
        self.builder.ins().atomic_store(MemFlagsData::new(), bits, address);
        Ok(())
    }

    pub(super) fn compare_exchange(&mut self, data: &ValueData) -> Supported<Parts> {
        let width = atomic_kind(self.type_of(data.operands[1]))?.bits();
        let (address, expected, new) = (
            self.scalar(data.operands[0])?,
            self.scalar(data.operands[1])?,
            self.scalar(data.operands[2])?,
        );
        let old = self.builder.ins().atomic_cas(MemFlagsData::new(), address, expected, new);
        Ok(smallvec![old, self.compare(Predicate::Eq, width, old, expected)])
    }

    pub(super) fn modify(&mut self, op: AtomicOp, data: &ValueData) -> Supported<Value> {
        let (kind, address, operand) = (
            atomic_kind(&data.ty)?,
            self.scalar(data.operands[0])?,
            self.scalar(data.operands[1])?,
        );
        let (ty, flags) = (container(kind.bits()), MemFlagsData::new());
        let op = match (op, FloatOp::from_keyword(op.keyword())) {
            (AtomicOp::Exchange, _) => AtomicRmwOp::Xchg,
            (_, Some(op)) if kind.is_float() => {
                return self.modify_float(op, kind, address, operand);
            }
            (AtomicOp::Add, _) => AtomicRmwOp::Add,
            (AtomicOp::Sub, _) => AtomicRmwOp::Sub,
            (AtomicOp::And, _) => AtomicRmwOp::And,
            (AtomicOp::Nand, _) => AtomicRmwOp::Nand,
            (AtomicOp::Or, _) => AtomicRmwOp::Or,
            (AtomicOp::Xor, _) => AtomicRmwOp::Xor,
            (AtomicOp::SMax, _) => AtomicRmwOp::Smax,
            (AtomicOp::SMin, _) => AtomicRmwOp::Smin,
            (AtomicOp::UMax, _) => AtomicRmwOp::Umax,
            (AtomicOp::UMin, _) => AtomicRmwOp::Umin,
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

    /// Copies a known number of bytes. The two places may overlap.
    pub(super) fn copy_bytes(&mut self, to: Value, from: Value, size: u64) -> Supported<()> {
        if size > MAX_INLINE_BYTES {
            let size = self.word(size);
            return self.helper("memmove", &[to, from, size], Kind::POINTER).map(drop);
        }
        let loaded: Vec<_> = pieces(size)
            .map(|(start, bits)| (start, self.read(container(bits), from, start)))
            .collect();
        loaded.into_iter().for_each(|(start, piece)| self.write(piece, to, start));
        Ok(())
    }

    /// `llvm.memcpy`, `llvm.memmove` or `llvm.memset`.
    pub(super) fn block_operation(
        &mut self,
        is_fill: bool,
        [to, source, size]: [ValueId; 3],
    ) -> Supported<()> {
        let number = |value| {
            self.body.as_int(value).and_then(|number| u64::try_from(number.unsigned()).ok())
        };
        let (byte, known_size) = (number(source), number(size));
        let (to, source) = (self.as_word(to)?, self.as_word(source)?);
        match (is_fill, byte, known_size) {
            (false, _, Some(size)) => self.copy_bytes(to, source, size)?,
            (true, Some(byte), Some(size @ ..=MAX_INLINE_BYTES)) => {
                for (start, bits) in pieces(size) {
                    let piece =
                        self.int(Int::new(bits, u64::from_le_bytes([byte as u8; 8]).into()));
                    self.write(piece, to, start);
                }
            }
            _ => {
                let size = self.as_word(size)?;
                self.helper(
                    if is_fill { "memset" } else { "memmove" },
                    &[to, source, size],
                    Kind::POINTER,
                )?;
            }
        }
        Ok(())
    }
}

fn atomic_kind(ty: &Type) -> Supported<Kind> {
    match Kind::of(ty)? {
        kind if matches!(kind.bits(), 8 | 16 | 32 | 64) => Ok(kind),
        _ => refuse(format!("an atomic access of type {ty}")),
    }
}
