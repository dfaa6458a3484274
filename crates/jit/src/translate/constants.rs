//! Constants that are no expressions.

use chrec_ir::{CastOp, Int, Op, ValueId};
use smallvec::smallvec;

use super::scalars::{Kind, leaves};
use super::{Parts, Translator};
use crate::compiled::{Import, Supported, refuse};
use crate::data::wrapped_function;

impl Translator<'_> {
    pub(super) fn constant(&mut self, value: ValueId) -> Supported<Parts> {
        let data = self.body.get(value);
        if let Some(number) = data.as_int() {
            return Ok(smallvec![self.int(number)]);
        }
        let leaves = leaves(data.ty)?;
        Ok(match data.op {
            Op::Float => {
                smallvec![self.bits_as(leaves[0].kind, data.float_bits().unwrap_or(0).into())]
            }
            Op::WideFloat => {
                let bits =
                    data.words().iter().rev().fold(0, |high, &word| high << 64 | u128::from(word));
                smallvec![self.bits_as(leaves[0].kind, bits)]
            }
            Op::Null | Op::Undef | Op::Poison => {
                leaves.iter().map(|leaf| self.bits_as(leaf.kind, 0)).collect()
            }
            Op::Bytes => {
                let bytes = data.bytes().map_or(&[][..], |bytes| bytes);
                bytes.iter().map(|&byte| self.int(Int::new(8, byte.into()))).collect()
            }
            Op::Splat => smallvec![self.scalar(data.operands[0])?; leaves.len()],
            Op::Aggregate => {
                let mut parts = Parts::new();
                for &member in data.operands {
                    parts.extend(self.parts(member)?);
                }
                parts
            }
            Op::Global if data.global().is_some_and(|global| global.is_thread_local) => {
                let variable = self.import_address(Import::ThreadLocal(value));
                smallvec![self.helper("thread_local_address", &[variable], Kind::POINTER)]
            }
            Op::Global => smallvec![self.import_address(Import::Address(value))],
            Op::BlockAddress => {
                smallvec![self.import_address(Import::Label(data.operands[0], data.text().into()))]
            }
            _ if let Some(function) = wrapped_function(data) => self.parts(function)?,
            _ => return refuse("this constant"),
        })
    }

    /// The global that a constant is the address of, behind any casts.
    pub(super) fn global_behind(&self, mut value: ValueId) -> Option<ValueId> {
        while let Op::Cast(CastOp::Bitcast | CastOp::AddressSpace) = self.body.op(value) {
            value = self.body.operand(value, 0);
        }
        (self.body.op(value) == Op::Global).then_some(value)
    }
}
