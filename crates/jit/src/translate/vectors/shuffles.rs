//! Moves lanes within vectors, into them and out of them.

use chrec_ir::{Op, ValueId};
use cranelift_codegen::ir::{self, InstBuilder, Value, types};
use smallvec::SmallVec;

use super::{Packed, REGISTER_BYTES};
use crate::translate::{Home, Parts, Translator};

impl Translator<'_> {
    /// The scalar that is in every lane of `vector`, if it is written as a splat.
    pub(super) fn splat_source(&self, vector: ValueId) -> Option<ValueId> {
        let data = self.body.get(vector);
        match data.op {
            Op::Splat => Some(data.operands[0]),
            Op::Aggregate => {
                data.operands.iter().all(|&lane| lane == data.operands[0]).then(|| data.operands[0])
            }
            Op::ShuffleVector => {
                let first = self.body.get(data.operands[0]);
                let takes_first =
                    self.constant_lanes(data.operands[2])?.iter().all(|&own| own == 0);
                let sets_first = first.op == Op::InsertElement
                    && self.body.get(first.operands[2]).int() == Some(0);
                (takes_first && sets_first).then(|| first.operands[1])
            }
            _ => None,
        }
    }

    /// The lane that a constant index names.
    fn known_lane(&self, vector: &Packed, index: ValueId) -> Option<u32> {
        let lane = u32::try_from(self.body.as_int(index)?.unsigned()).ok()?;
        (lane < vector.length).then_some(lane)
    }

    pub(super) fn extract_lane(&mut self, data: chrec_ir::Value<'_>) -> Option<Value> {
        // A vector that has been made from scalars still has those.
        let Some(Home::Vector { packed, lanes: None }) = self.homes[data.operands[0]].clone()
        else {
            return None;
        };
        let lane = self.known_lane(&packed, data.operands[1])?;
        Some(self.lane_of(self.type_of(data.operands[0]), &packed, lane))
    }

    pub(super) fn insert_lane(&mut self, data: chrec_ir::Value<'_>) -> Option<Packed> {
        let mut vector = self.packed(data.operands[0])?;
        let (index, place) = vector.place_of(self.known_lane(&vector, data.operands[2])?);
        let scalar = self.scalar(data.operands[1]).ok()?;
        let scalar = self.as_lane(data.ty, vector.ty, scalar);
        vector.registers[index] =
            self.builder.ins().insertlane(vector.registers[index], scalar, place);
        Some(vector)
    }

    pub(super) fn vector_shuffle(&mut self, data: chrec_ir::Value<'_>) -> Option<Packed> {
        let (ty, length) = self.packing(data.ty)?;
        if let Some(scalar) = self.splat_source(self.current) {
            let scalar = self.scalar(scalar).ok()?;
            let scalar = self.as_lane(data.ty, ty, scalar);
            return Some(Packed::new(
                ty,
                length,
                std::iter::repeat(self.builder.ins().splat(ty, scalar)),
            ));
        }
        let first = self.packed(data.operands[0])?;
        let second = self.packed_as(data.operands[1], first.ty)?;
        let (mask, mut picks) = (self.body.get(data.operands[2]), Vec::new());
        for (position, lane) in self.constant_lanes(data.operands[2])?.into_iter().enumerate() {
            let is_poison = mask.op == Op::Aggregate
                && matches!(self.body.op(mask.operands[position]), Op::Undef | Op::Poison);
            let source = if lane < first.length.into() { &first } else { &second };
            let (index, place) = source.place_of(lane as u32 % first.length);
            picks.push(if is_poison { None } else { Some((source.registers[index], place)) });
        }
        let registers: Parts = picks
            .chunks(first.ty.lane_count() as usize)
            .map(|picks| self.collect_lanes(first.ty, picks))
            .collect();
        Some(Packed { ty: first.ty, length, registers })
    }

    /// A register of the lanes that `picks` names by their registers and places. `None` is any lane.
    fn collect_lanes(&mut self, ty: ir::Type, picks: &[Option<(Value, u8)>]) -> Value {
        let mut sources = SmallVec::<[Value; 4]>::new();
        for &(register, _) in picks.iter().flatten() {
            if !sources.contains(&register) {
                sources.push(register);
            }
        }
        let Some(&first) = sources.first() else { return self.constant_register(ty, &[0]) };
        let count = ty.lane_count() as u8;
        let in_place = || (0..count).collect::<SmallVec<[u8; REGISTER_BYTES]>>();
        let take = |places: &mut [u8], source: Value, offset: u8| {
            for (own, pick) in places.iter_mut().zip(picks) {
                if let Some((_, place)) = pick.filter(|pick| pick.0 == source) {
                    *own = offset + place;
                }
            }
        };
        let mut places = in_place();
        take(&mut places, first, 0);
        if sources.len() == 1 {
            return if places == in_place() {
                first
            } else {
                self.permute_pair(ty, [first; 2], &places)
            };
        }
        let mut result = first;
        for &source in &sources[1..] {
            take(&mut places, source, count);
            result = self.permute_pair(ty, [result, source], &places);
            places = in_place();
        }
        result
    }

    /// The lanes of type `ty` at `places`, counted through both registers.
    pub(super) fn permute_pair(&mut self, ty: ir::Type, pair: [Value; 2], places: &[u8]) -> Value {
        let size = ty.lane_type().bytes() as u8;
        let bytes: Vec<u8> =
            places.iter().flat_map(|place| place * size..(place + 1) * size).collect();
        let bytes = self.builder.func.dfg.immediates.push(bytes.into());
        let first = self.reinterpret(pair[0], types::I8X16);
        let second =
            if pair[0] == pair[1] { first } else { self.reinterpret(pair[1], types::I8X16) };
        let shuffled = self.builder.ins().shuffle(first, second, bytes);
        self.reinterpret(shuffled, ty)
    }
}
