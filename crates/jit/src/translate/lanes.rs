//! Vectors and aggregates, scalar by scalar.

use chrec_ir::{BinaryOp, Int, Op, Predicate, Type, ValueId};
use cranelift_codegen::ir::{InstBuilder, Value};
use smallvec::{SmallVec, smallvec};

use super::scalars::{Kind, leaves};
use super::{Parts, Translator};
use crate::compiled::{Supported, refuse};

impl Translator<'_> {
    /// Gives `operation` the kind of one lane of the result, and the operands' scalars for it. A
    /// scalar among vectors stands for itself in every lane.
    pub(super) fn each_lane(
        &mut self,
        result: &Type,
        operands: &[ValueId],
        mut operation: impl FnMut(&mut Self, Kind, &[(Kind, Value)]) -> Supported<Value>,
    ) -> Supported<Parts> {
        // Only a vector has vectors among its operands.
        if let Some(kind) = Kind::of_scalar(result) {
            let mut scalars = SmallVec::<[(Kind, Value); 3]>::new();
            for &operand in operands {
                scalars.push((Kind::of(self.type_of(operand))?, self.parts(operand)?[0]));
            }
            return Ok(smallvec![operation(self, kind, &scalars)?]);
        }
        let (kind, lanes) = (Kind::of(&result.scalar())?, leaves(result)?.len());
        let mut all = SmallVec::<[(Kind, Parts); 3]>::new();
        for &operand in operands {
            all.push((Kind::of(&self.type_of(operand).scalar())?, self.parts(operand)?));
        }
        let lane = |lane: usize| {
            let scalars = all.iter().map(|(kind, parts)| (*kind, parts[lane.min(parts.len() - 1)]));
            operation(self, kind, &scalars.collect::<SmallVec<[_; 3]>>())
        };
        (0..lanes).map(lane).collect()
    }

    pub(super) fn select(&mut self, operands: &[ValueId]) -> Supported<Parts> {
        if let Some(chosen) = self.select_float(operands)? {
            return Ok(smallvec![chosen]);
        }
        let (conditions, yes, no) =
            (self.parts(operands[0])?, self.parts(operands[1])?, self.parts(operands[2])?);
        let triples = yes.into_iter().zip(no).zip(conditions.into_iter().cycle());
        Ok(triples
            .map(|((yes, no), condition)| self.builder.ins().select(condition, yes, no))
            .collect())
    }

    /// `extractvalue`, or `insertvalue` if there is a second operand.
    pub(super) fn member(&mut self, path: &[u32], operands: &[ValueId]) -> Supported<Parts> {
        let mut parts = self.parts(operands[0])?;
        let (mut ty, mut start) = (self.type_of(operands[0]), 0);
        for &index in path {
            for earlier in (0..index).filter_map(|earlier| ty.member(earlier.into())) {
                start += leaves(earlier)?.len();
            }
            ty = ty.member(index.into()).unwrap_or(&Type::Void);
        }
        let range = start..start + leaves(ty)?.len();
        let Some(&inserted) = operands.get(1) else { return Ok(parts[range].into()) };
        parts[range].copy_from_slice(&self.parts(inserted)?);
        Ok(parts)
    }

    /// `extractelement`, or `insertelement` if there are three operands.
    pub(super) fn lane(&mut self, operands: &[ValueId]) -> Supported<Parts> {
        let (mut lanes, index) = (self.parts(operands[0])?, operands[operands.len() - 1]);
        let inserted = (operands.len() == 3).then(|| self.scalar(operands[1])).transpose()?;
        let (known, width) = (self.body.as_int(index), Kind::of(self.type_of(index))?.bits());
        let index = self.scalar(index)?;
        let mut extracted = lanes[0];
        for (number, lane) in (0..)
            .zip(&mut lanes)
            .filter(|(number, _)| Int::new(width, *number).unsigned() == *number)
        {
            let (new, place) = inserted.map_or((*lane, &mut extracted), |new| (new, lane));
            *place = match known {
                Some(known) if known.unsigned() == number => new,
                Some(_) => continue,
                None => {
                    let is_meant = self.compare_with(Predicate::Eq, index, Int::new(width, number));
                    self.builder.ins().select(is_meant, new, *place)
                }
            };
        }
        Ok(if inserted.is_some() { lanes } else { smallvec![extracted] })
    }

    pub(super) fn shuffle(&mut self, operands: &[ValueId]) -> Supported<Parts> {
        let lanes = [self.parts(operands[0])?, self.parts(operands[1])?].concat();
        let mask = self.body.get(operands[2]);
        if !matches!(mask.op, Op::Aggregate | Op::Splat | Op::Null | Op::Undef | Op::Poison) {
            return refuse("a mask that is an expression");
        }
        let pick = |position: usize| {
            let entry = mask.operands.get(position).or(mask.operands.first());
            let lane = entry.and_then(|&entry| self.body.as_int(entry)).map_or(0, Int::unsigned);
            *lanes.get(lane as usize).unwrap_or(&lanes[0])
        };
        Ok((0..leaves(mask.ty)?.len()).map(pick).collect())
    }

    pub(super) fn bitcast(&mut self, from: &Type, to: &Type, parts: &[Value]) -> Supported<Parts> {
        match self.body.target().bits(from) {
            Some(width @ ..=128) => {
                let packed = self.pack(from, parts, width as u32)?;
                self.unpack(to, packed, width as u32)
            }
            Some(width) => {
                let slot = self.slot(width.div_ceil(8));
                let address = self.slot_address(slot);
                self.store_parts(from, parts, address)?;
                self.load_parts(to, address)
            }
            None => refuse(format!("the type {from}")),
        }
    }

    /// The lanes of a vector, or a scalar, as one integer of this width.
    pub(super) fn pack(&mut self, ty: &Type, parts: &[Value], width: u32) -> Supported<Value> {
        let mut packed = None;
        for (leaf, &part) in leaves(ty)?.iter().zip(parts) {
            let bits = self.widened_bits(leaf.kind, part, width);
            let placed = self.shift(BinaryOp::Shl, bits, leaf.bit_offset as u32);
            packed = Some(packed.map_or(placed, |packed| self.builder.ins().bor(packed, placed)));
        }
        packed.map_or_else(|| refuse(format!("the type {ty}")), Ok)
    }

    pub(super) fn unpack(&mut self, ty: &Type, packed: Value, width: u32) -> Supported<Parts> {
        let lanes = leaves(ty)?.into_iter().map(|leaf| {
            let lowered = self.shift(BinaryOp::LShr, packed, leaf.bit_offset as u32);
            self.narrowed_bits(lowered, width, leaf.kind)
        });
        Ok(lanes.collect())
    }
}
