//! Integers over 128 bits, as which clang reads and writes long runs of bit-fields.
//!
//! Such an integer is a row of 64-bit scalars, lowest first, of which the last may be narrower.

use chrec_ir::{BinaryOp, CastOp, Int, Op, Type, ValueId};
use cranelift_codegen::ir::{InstBuilder, Value};
use smallvec::smallvec;

use super::scalars::leaves;
use super::{Parts, Translator};
use crate::compiled::{Supported, refuse};

pub(super) fn is_wide(ty: &Type) -> bool {
    matches!(*ty, Type::Int(width) if width > Int::MAX_WIDTH)
}

/// An integer of any width, extended without end.
struct Words {
    low: Vec<Value>,
    /// Every word above those.
    fill: Value,
}

impl Translator<'_> {
    /// A constant, an operation or a cast whose result or operand is wide.
    pub(super) fn wide(&mut self, data: chrec_ir::Value<'_>) -> Supported<Parts> {
        let (ty, operands) = (data.ty, data.operands);
        match data.op {
            Op::Int => {
                let number = data.int().unwrap_or(0);
                let (low, fill) =
                    (vec![self.word(number as u64)], self.word((number >> 63) as u64));
                self.window(&Words { low, fill }, 0, ty)
            }
            Op::WideInt => {
                let low = data.words().iter().map(|&word| self.word(word)).collect();
                let fill = self.word(0);
                self.window(&Words { low, fill }, 0, ty)
            }
            Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) => {
                let words = self.words(operands[0], op == CastOp::SExt)?;
                self.window(&words, 0, ty)
            }
            Op::Binary(op @ (BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr))
                if let Some(amount) = self.body.get(operands[1]).int() =>
            {
                // Any other amount gives poison.
                let amount = amount.clamp(0, u32::MAX.into());
                let words = self.words(operands[0], op == BinaryOp::AShr)?;
                self.window(&words, if op == BinaryOp::Shl { -amount } else { amount }, ty)
            }
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)) => {
                let pairs = self.parts(operands[0])?.into_iter().zip(self.parts(operands[1])?);
                let words = pairs.zip(leaves(ty)?);
                Ok(words.map(|((x, y), leaf)| self.binary(op, leaf.kind.bits(), x, y)).collect())
            }
            _ => refuse("arithmetic on over 128 bits"),
        }
    }

    fn words(&mut self, value: ValueId, signed: bool) -> Supported<Words> {
        let mut low = Vec::new();
        for (leaf, part) in leaves(self.type_of(value))?.into_iter().zip(self.parts(value)?) {
            let width = leaf.kind.bits();
            if width <= 64 {
                low.push(self.resize(part, width, 64, signed));
            } else {
                let whole = self.resize(part, width, 128, signed);
                low.extend(<[Value; 2]>::from(self.builder.ins().isplit(whole)));
            }
        }
        let fill = match low.last() {
            Some(&top) if signed => self.shift(BinaryOp::AShr, top, 63),
            _ => self.word(0),
        };
        Ok(Words { low, fill })
    }

    /// The integer of the type `ty` that starts at bit `start`. Below bit zero lie zeros.
    fn window(&mut self, words: &Words, start: i64, ty: &Type) -> Supported<Parts> {
        let mut parts = smallvec![];
        for leaf in leaves(ty)? {
            let (start, width) = (start + leaf.bit_offset as i64, leaf.kind.bits());
            let low = self.word_at(words, start);
            parts.push(if width <= 64 {
                self.resize(low, 64, width, false)
            } else {
                let high = self.word_at(words, start + 64);
                let whole = self.builder.ins().iconcat(low, high);
                self.resize(whole, 128, width, false)
            });
        }
        Ok(parts)
    }

    fn word_at(&mut self, words: &Words, start: i64) -> Value {
        let mut aligned = |position: i64| match usize::try_from(position) {
            Ok(position) => *words.low.get(position).unwrap_or(&words.fill),
            Err(_) => self.word(0),
        };
        let (low, shift) = (aligned(start.div_euclid(64)), start.rem_euclid(64) as u32);
        if shift == 0 {
            return low;
        }
        let high = aligned(start.div_euclid(64) + 1);
        let low = self.shift(BinaryOp::LShr, low, shift);
        let high = self.shift(BinaryOp::Shl, high, 64 - shift);
        self.builder.ins().bor(low, high)
    }
}
