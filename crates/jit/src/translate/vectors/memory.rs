//! Loads and stores of vectors. None touches the bytes of a spare lane.

use cranelift_codegen::ir::{InstBuilder, Value, types};

use super::{Packed, REGISTER_BYTES, is_mask, register_of};
use crate::translate::memory::pieces;
use crate::translate::scalars::container;
use crate::translate::{Parts, Translator};

/// The offset of each register's lanes, and how many bytes they have.
fn spans(lane_bits: u32, length: u32) -> impl Iterator<Item = (i32, usize)> {
    let size = (lane_bits / 8 * length) as usize;
    let starts = (0..size).step_by(REGISTER_BYTES);
    starts.map(move |start| (start as i32, REGISTER_BYTES.min(size - start)))
}

impl Translator<'_> {
    pub(super) fn load_vector(&mut self, data: chrec_ir::Value<'_>) -> Option<Packed> {
        if is_mask(data.ty) || data.atomic().is_some() {
            return None;
        }
        let ((ty, length), address) = (self.packing(data.ty)?, self.scalar(data.operands[0]).ok()?);
        let mut registers = Parts::new();
        for (offset, size) in spans(ty.lane_bits(), length) {
            let register = match size {
                REGISTER_BYTES => self.read(ty, address, offset),
                _ => self.load_part(address, offset, size),
            };
            registers.push(self.reinterpret(register, ty));
        }
        Some(Packed { ty, length, registers })
    }

    /// The pieces get smaller, so each is one lane of its own width.
    fn load_part(&mut self, address: Value, offset: i32, size: usize) -> Value {
        let mut register = None;
        for (start, width) in pieces(size as u64) {
            // A float goes straight to a vector register, even where Cranelift cannot merge the load.
            let ty = match (width, register) {
                (64, None) => types::F64X2,
                (32, None) => types::F32X4,
                _ => register_of(container(width)),
            };
            let piece = self.read(ty.lane_type(), address, offset + start);
            register = Some(match register {
                None => self.builder.ins().scalar_to_vector(ty, piece),
                Some(lower) => {
                    let lower = self.reinterpret(lower, ty);
                    self.builder.ins().insertlane(lower, piece, (start as u32 * 8 / width) as u8)
                }
            });
        }
        register.expect("a span is not empty")
    }

    pub(super) fn store_vector(&mut self, data: chrec_ir::Value<'_>) -> Option<()> {
        if is_mask(self.type_of(data.operands[0])) || data.atomic().is_some() {
            return None;
        }
        let (vector, address) =
            (self.packed(data.operands[0])?, self.scalar(data.operands[1]).ok()?);
        for (&register, (offset, size)) in
            vector.registers.iter().zip(spans(vector.ty.lane_bits(), vector.length))
        {
            if size == REGISTER_BYTES {
                self.write(register, address, offset);
                continue;
            }
            for (start, width) in pieces(size as u64) {
                let lanes = self.reinterpret(register, register_of(container(width)));
                let piece = self.builder.ins().extractlane(lanes, (start as u32 * 8 / width) as u8);
                self.write(piece, address, offset + start);
            }
        }
        Some(())
    }
}
