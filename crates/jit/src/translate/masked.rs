//! Loads and stores of only some lanes. A lane whose mask is off touches no memory.

use chrec_ir::{Type, ValueId};
use cranelift_codegen::ir::{BlockArg, InstBuilder, Value};

use super::scalars::Kind;
use super::{Parts, Translator};
use crate::compiled::{Supported, refuse};

impl Translator<'_> {
    /// `llvm.masked.load` if `place` is one pointer, and `llvm.masked.gather` if it is a vector.
    pub(super) fn masked_load(
        &mut self,
        [place, mask, otherwise]: [ValueId; 3],
    ) -> Supported<Parts> {
        let (kind, addresses) = self.lane_addresses(place, self.type_of(otherwise))?;
        let (mask, mut lanes) = (self.parts(mask)?, self.parts(otherwise)?);
        for ((lane, is_on), address) in lanes.iter_mut().zip(mask).zip(addresses) {
            let (access, rest) = (self.new_block(), self.new_block());
            let result = self.builder.append_block_param(rest, kind.ty());
            self.builder.ins().brif(is_on, access, &[], rest, &[BlockArg::Value(*lane)]);
            self.builder.switch_to_block(access);
            let loaded = self.load_scalar(kind, address, 0);
            self.builder.ins().jump(rest, &[BlockArg::Value(loaded)]);
            self.builder.switch_to_block(rest);
            *lane = result;
        }
        Ok(lanes)
    }

    /// `llvm.masked.store` or `llvm.masked.scatter`. Of two lanes with one address, the later wins.
    pub(super) fn masked_store(&mut self, [value, place, mask]: [ValueId; 3]) -> Supported<Parts> {
        let (kind, addresses) = self.lane_addresses(place, self.type_of(value))?;
        let (mask, lanes) = (self.parts(mask)?, self.parts(value)?);
        for ((lane, is_on), address) in lanes.into_iter().zip(mask).zip(addresses) {
            let (access, rest) = (self.new_block(), self.new_block());
            self.builder.ins().brif(is_on, access, &[], rest, &[]);
            self.builder.switch_to_block(access);
            self.store_scalar(kind, lane, address, 0);
            self.builder.ins().jump(rest, &[]);
            self.builder.switch_to_block(rest);
        }
        Ok(Parts::new())
    }

    fn lane_addresses(&mut self, place: ValueId, vector: &Type) -> Supported<(Kind, Vec<Value>)> {
        let (kind, addresses) = (Kind::of(&vector.scalar())?, self.parts(place)?);
        if self.type_of(place).lanes().is_some() {
            return Ok((kind, addresses.into_vec()));
        }
        if !kind.bits().is_multiple_of(8) {
            return refuse(format!("a masked access of type {vector}"));
        }
        let offsets = super::leaves(vector)?.into_iter().map(|leaf| leaf.bit_offset / 8);
        Ok((kind, offsets.map(|offset| self.offset(addresses[0], offset)).collect()))
    }
}
