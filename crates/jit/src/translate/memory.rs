//! Addresses, loads and stores.

use chrec_ir::{BinaryOp, Body, CastOp, GepTerm, Int, Op, Type, ValueId};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, Value, types};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::scalars::{Kind, container, leaves};
use super::{Parts, Translator};
use crate::compiled::{Supported, refuse};

/// An access may well fault, but the signal's handler needs no record of it.
const ACCESS: MemFlagsData = MemFlagsData::new().with_notrap();

/// The largest pieces, up to a word each, that cover `size` bytes: each one's offset and width.
pub(super) fn pieces(size: u64) -> impl Iterator<Item = (i32, u32)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let length = 1 << (size - done).min(8).checked_ilog2()?;
        done += length;
        Some(((done - length) as i32, length as u32 * 8))
    })
}

/// The narrow loads whose results are extended, and whether with the sign.
pub(super) fn extending_loads(body: &Body) -> FxHashMap<ValueId, (bool, Option<Value>)> {
    let extension = |(_, data): (ValueId, chrec_ir::Value<'_>)| {
        let Op::Cast(op @ (CastOp::ZExt | CastOp::SExt)) = data.op else { return None };
        let source = body.get(data.operands[0]);
        let is_narrow_load = source.op == Op::Load && matches!(source.ty, Type::Int(8 | 16 | 32));
        is_narrow_load.then_some((data.operands[0], (op == CastOp::SExt, None)))
    };
    body.values().filter_map(extension).collect()
}

/// The sums such as the `i + 2` of `a[i + 2]`, each with its terms. A sum that anything but an address
/// uses is left out, since its term would then stay in a register beside it.
pub(super) fn displacements(body: &Body) -> FxHashMap<ValueId, (ValueId, u64)> {
    let instructions = || body.all_instructions().map(|value| body.get(value));
    let terms = |&index: &ValueId| {
        // A narrower sum may wrap where the address does not.
        let [term, constant] =
            body.as_binary(index, BinaryOp::Add).filter(|_| *body.ty(index) == Type::Int(64))?;
        Some((index, (term, body.as_int(constant)?.unsigned() as u64)))
    };
    let addresses = instructions().filter(|data| data.op == Op::Gep);
    let mut sums: FxHashMap<_, _> =
        addresses.flat_map(|data| &data.operands[1..]).filter_map(terms).collect();
    if !sums.is_empty() {
        for operand in
            instructions().filter(|data| data.op != Op::Gep).flat_map(|data| data.operands)
        {
            sums.remove(operand);
        }
    }
    sums
}

pub(super) fn constant_offset(body: &Body, term: GepTerm) -> Option<u64> {
    match term {
        GepTerm::Offset(bytes) => Some(bytes),
        GepTerm::Scaled(index, size) => {
            Some(size.wrapping_mul(body.as_int(index)?.signed() as u64))
        }
    }
}

impl Translator<'_> {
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

    pub(super) fn element_address(&mut self, data: chrec_ir::Value<'_>) -> Supported<Parts> {
        let body = self.body;
        let Some(terms) = data.gep_terms() else {
            return refuse("this address");
        };
        let (mut constant, mut operands, mut sizes) =
            (0_u64, SmallVec::<[ValueId; 3]>::new(), SmallVec::<[u64; 2]>::new());
        operands.push(data.operands[0]);
        for term in terms {
            if let Some(bytes) = constant_offset(body, term) {
                constant = constant.wrapping_add(bytes);
            } else if let GepTerm::Scaled(index, size) = term {
                let sum = self.displacements.get(&index).filter(|_| self.may_look_through());
                let (index, displacement) = sum.copied().unwrap_or((index, 0));
                constant = constant.wrapping_add(size.wrapping_mul(displacement));
                operands.push(index);
                sizes.push(size);
            }
        }
        self.each_lane(data.ty, &operands, |this, _, scalars| {
            let mut address = scalars[0].1;
            for (&(kind, index), &size) in scalars[1..].iter().zip(&sizes) {
                let index = this.resize(index, kind.bits(), 64, true);
                let size = this.word(size);
                let scaled = this.multiply(index, size);
                address = this.builder.ins().iadd(address, scaled);
            }
            Ok(this.offset(address, constant))
        })
    }

    pub(super) fn read(&mut self, ty: ir::Type, address: Value, offset: i32) -> Value {
        self.builder.ins().load(ty, ACCESS, address, offset)
    }

    pub(super) fn write(&mut self, value: Value, address: Value, offset: i32) {
        self.builder.ins().store(ACCESS, value, address, offset);
    }

    /// Touches no byte beyond the scalar's own.
    pub(super) fn load_scalar(&mut self, kind: Kind, address: Value, offset: i32) -> Value {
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

    pub(super) fn store_scalar(&mut self, kind: Kind, value: Value, address: Value, offset: i32) {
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
        if ty.is_scalar() || leaves(ty)?.iter().all(|leaf| leaf.bit_offset % 8 == 0) {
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
        self.extending.get(&load).filter(|entry| entry.0 == signed && self.may_look_through())?.1
    }

    pub(super) fn load(&mut self, value: ValueId) -> Supported<Parts> {
        let data = self.body.get(value);
        let (address, flags) = (self.scalar(data.operands[0])?, ACCESS);
        if data.atomic().is_some() {
            return self.atomic_load(data.ty, address);
        }
        let (Some(&(signed, _)), &Type::Int(width)) = (self.extending.get(&value), data.ty) else {
            return self.load_parts(data.ty, address);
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
        Ok(smallvec![self.resize(wide, 64, width, false)])
    }

    pub(super) fn store(&mut self, data: chrec_ir::Value<'_>) -> Supported<()> {
        let (ty, parts, address) = (
            self.type_of(data.operands[0]),
            self.parts(data.operands[0])?,
            self.scalar(data.operands[1])?,
        );
        if let Some(atomic) = data.atomic() {
            return self.atomic_store(ty, parts[0], address, atomic.ordering);
        }
        self.store_parts(ty, &parts, address)
    }
}
