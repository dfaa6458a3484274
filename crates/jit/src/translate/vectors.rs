//! Vectors in vector registers.
//!
//! Cranelift computes only on whole registers of 128 bits. So a vector is *packed* into as many as
//! it needs, and the spare lanes of the last may hold anything. A *mask*, which is a vector of `i1`,
//! has lanes of all ones or all zeros, spare ones included. They are as wide as those that were
//! compared, and are resized where another width is needed.
//!
//! Every method that gives an `Option` may decline. The instruction is then translated lane by
//! lane, and what the attempt has left behind is dead code.

mod arithmetic;
mod casts;
mod division;
mod intrinsics;
mod memory;
mod shuffles;

use chrec_ir::{Op, Type, ValueId};
use cranelift_codegen::ir::{self, InstBuilder, Value};
use smallvec::SmallVec;

use super::scalars::{Kind, MAX_LEAVES, container};
use super::{Home, Parts, Translator};

pub(super) const REGISTER_BITS: u32 = 128;
const REGISTER_BYTES: usize = 16;

/// A vector in its registers.
#[derive(Clone)]
pub(super) struct Packed {
    /// The type of each register.
    ty: ir::Type,
    length: u32,
    pub(super) registers: Parts,
}

/// A register full of lanes of this type.
fn register_of(lane: ir::Type) -> ir::Type {
    lane.by(REGISTER_BITS / lane.bits()).expect("a lane has at most 64 bits")
}

fn is_mask(ty: &Type) -> bool {
    ty.lanes().is_some() && ty.scalar() == Type::BOOL
}

impl Packed {
    /// A vector in the first of `registers`, as many as it needs.
    pub(super) fn new(ty: ir::Type, length: u32, registers: impl Iterator<Item = Value>) -> Packed {
        let count = length.div_ceil(ty.lane_count()) as usize;
        Packed { ty, length, registers: registers.take(count).collect() }
    }

    /// The register that holds a lane, and its place in that.
    fn place_of(&self, lane: u32) -> (usize, u8) {
        ((lane / self.ty.lane_count()) as usize, (lane % self.ty.lane_count()) as u8)
    }
}

impl Translator<'_> {
    /// The type of the registers and the length, if vectors of this type are packed. A mask that no
    /// comparison has given a width fills one register, if it can.
    pub(super) fn packing(&self, ty: &Type) -> Option<(ir::Type, u32)> {
        let (length, is_scalable) = ty.lanes()?;
        if !self.packs_vectors || is_scalable || !(2..=MAX_LEAVES as u32).contains(&length) {
            return None;
        }
        let lane = match Kind::of_scalar(&ty.scalar())? {
            Kind::Int(1) => container(REGISTER_BITS / length.next_power_of_two()),
            kind @ (Kind::Int(8 | 16 | 32 | 64) | Kind::Single | Kind::Double) => kind.ty(),
            Kind::Int(_) | Kind::Soft(_) => return None,
        };
        Some((register_of(lane), length))
    }

    /// Translates an instruction on whole registers, and gives whether that was possible.
    pub(super) fn vector_instruction(&mut self, value: ValueId) -> bool {
        let data = self.body.get(value);
        let is_vector = |&operand: &ValueId| self.type_of(operand).lanes().is_some();
        if data.ty.lanes().is_none() && !data.operands.first().is_some_and(is_vector) {
            return false;
        }
        let home = self.hoisting(value, |this| match data.op {
            Op::Store => this.store_vector(data).map(|()| Home::Registers(Parts::new())),
            Op::ExtractElement => this.extract_lane(data).map(Home::scalar),
            Op::Cast(chrec_ir::CastOp::Bitcast) if data.ty.lanes().is_none() => {
                this.vector_to_scalar(data).map(Home::scalar)
            }
            _ => this.vector_result(data).map(|packed| Home::Vector { packed, lanes: None }),
        });
        let is_translated = home.is_some();
        self.homes[value] = home;
        is_translated
    }

    fn vector_result(&mut self, data: chrec_ir::Value<'_>) -> Option<Packed> {
        self.packing(data.ty)?;
        match data.op {
            Op::Binary(op) => self.vector_binary(op, data),
            Op::FloatBinary(op) => self.each_register(data.operands, |this, x| {
                this.float_binary_in_register(op, x[0], x[1])
            }),
            Op::FloatNegate => self.each_register(data.operands, |this, x| {
                let sign = this.sign_bits(x[0]);
                Some(this.builder.ins().bxor(x[0], sign))
            }),
            Op::Compare(predicate) => self.vector_compare(predicate, data.operands),
            Op::FloatCompare(predicate) => self.vector_float_compare(predicate, data.operands),
            Op::Select => self.vector_select(data),
            Op::Freeze => self.packed(data.operands[0]),
            Op::Cast(op) => self.vector_cast(op, data),
            Op::InsertElement => self.insert_lane(data),
            Op::ShuffleVector => self.vector_shuffle(data),
            Op::Load => self.load_vector(data),
            Op::Intrinsic(intrinsic) => self.vector_intrinsic(intrinsic, data),
            _ => None,
        }
    }

    /// Gives `operation` the same register of each operand in turn. It declines masks.
    fn each_register(
        &mut self,
        operands: &[ValueId],
        operation: impl FnMut(&mut Self, &[Value]) -> Option<Value>,
    ) -> Option<Packed> {
        let mut vectors = SmallVec::<[Packed; 3]>::new();
        for &operand in operands {
            if is_mask(self.type_of(operand)) {
                return None;
            }
            vectors.push(self.packed(operand)?);
        }
        self.map_registers(&vectors, operation)
    }

    /// The lanes of all `vectors`, and those of the result, must have one width.
    fn map_registers(
        &mut self,
        vectors: &[Packed],
        mut operation: impl FnMut(&mut Self, &[Value]) -> Option<Value>,
    ) -> Option<Packed> {
        let mut registers = Parts::new();
        for index in 0..vectors[0].registers.len() {
            let operands: SmallVec<[Value; 3]> =
                vectors.iter().map(|vector| vector.registers[index]).collect();
            registers.push(operation(self, &operands)?);
        }
        Some(Packed { ty: self.register_type(registers[0]), length: vectors[0].length, registers })
    }

    /// An operand in its registers. A mask may have any width.
    pub(super) fn packed(&mut self, value: ValueId) -> Option<Packed> {
        match &self.homes[value] {
            Some(Home::Vector { packed, .. }) => Some(packed.clone()),
            _ => self.packed_as(value, self.packing(self.type_of(value))?.0),
        }
    }

    /// An operand in registers of type `ty`, which only a mask has a choice of.
    pub(super) fn packed_as(&mut self, value: ValueId, ty: ir::Type) -> Option<Packed> {
        if let Some(Home::Vector { packed, .. }) = &self.homes[value] {
            return Some(self.resize_mask(packed.clone(), ty.lane_bits()));
        }
        let Some(mut numbers) = self.constant_lanes(value) else {
            let lanes = self.parts(value).ok()?;
            return Some(self.pack_lanes(self.type_of(value), ty, &lanes));
        };
        if is_mask(self.type_of(value)) {
            numbers.iter_mut().for_each(|number| *number = number.wrapping_neg());
        }
        Some(self.constant_vector(ty, &numbers))
    }

    /// The bits of each lane of a constant that holds only numbers.
    fn constant_lanes(&self, value: ValueId) -> Option<Vec<u64>> {
        let number = |value: ValueId| {
            let data = self.body.get(value);
            match data.op {
                Op::Null | Op::Undef | Op::Poison => Some(0),
                _ => data.as_int().map(|number| number.unsigned() as u64).or(data.float_bits()),
            }
        };
        let data = self.body.get(value);
        let length = data.ty.lanes()?.0 as usize;
        match data.op {
            Op::Aggregate => data.operands.iter().map(|&lane| number(lane)).collect(),
            Op::Splat => Some(vec![number(data.operands[0])?; length]),
            _ => Some(vec![number(value)?; length]),
        }
    }

    fn constant_vector(&mut self, ty: ir::Type, numbers: &[u64]) -> Packed {
        let chunks = numbers.chunks(ty.lane_count() as usize);
        let registers = chunks.map(|numbers| self.constant_register(ty, numbers));
        Packed::new(ty, numbers.len() as u32, registers)
    }

    /// A register with the low bits of `numbers`, which are repeated until it is full.
    fn constant_register(&mut self, ty: ir::Type, numbers: &[u64]) -> Value {
        let (width, mut bits) = (ty.lane_bits(), 0);
        for (lane, number) in (0..ty.lane_count()).zip(numbers.iter().cycle()) {
            bits |= u128::from(number & u64::MAX >> (64 - width)) << (lane * width);
        }
        self.float_register(ty, bits)
    }

    /// Puts the scalars of a vector of type `vector` into registers of type `ty`.
    pub(super) fn pack_lanes(&mut self, vector: &Type, ty: ir::Type, lanes: &[Value]) -> Packed {
        let mut registers = Parts::new();
        for scalars in lanes.chunks(ty.lane_count() as usize) {
            let mut register = self.constant_register(ty, &[0]);
            for (lane, &scalar) in (0..).zip(scalars) {
                let scalar = self.as_lane(vector, ty, scalar);
                register = self.builder.ins().insertlane(register, scalar, lane);
            }
            registers.push(register);
        }
        Packed { ty, length: lanes.len() as u32, registers }
    }

    fn as_lane(&mut self, vector: &Type, ty: ir::Type, scalar: Value) -> Value {
        if is_mask(vector) { self.resize(scalar, 1, ty.lane_bits(), true) } else { scalar }
    }

    /// One scalar of a vector of type `vector`.
    fn lane_of(&mut self, vector: &Type, packed: &Packed, lane: u32) -> Value {
        let (register, place) = packed.place_of(lane);
        let scalar = self.builder.ins().extractlane(packed.registers[register], place);
        if is_mask(vector) { self.resize(scalar, packed.ty.lane_bits(), 1, false) } else { scalar }
    }

    pub(super) fn unpack_lanes(&mut self, vector: &Type, packed: &Packed) -> Parts {
        (0..packed.length).map(|lane| self.lane_of(vector, packed, lane)).collect()
    }
}
