//! Casts of vectors. Lanes grow and shrink by a factor of two at a time.

use chrec_ir::{BinaryOp, CastOp, Op, Type, ValueId};
use cranelift_codegen::ir::{self, InstBuilder, Value, types};

use super::{Packed, is_mask, register_of};
use crate::host::backend::truncate_floats;
use crate::translate::scalars::{Kind, container};
use crate::translate::{Parts, Translator};

impl Translator<'_> {
    pub(super) fn vector_cast(&mut self, op: CastOp, data: chrec_ir::Value<'_>) -> Option<Packed> {
        let (source, (to, length)) = (data.operands[0], self.packing(data.ty)?);
        let (from_mask, to_mask) = (is_mask(self.type_of(source)), is_mask(data.ty));
        if op == CastOp::Bitcast && self.type_of(source).lanes().is_none() {
            return if to_mask { None } else { self.scalar_to_vector(source, to, length) };
        }
        if op == CastOp::Trunc
            && let Some(operands) = self.averaged(source, data.ty)
        {
            return self.each_register(&operands, |this, x| {
                Some(this.builder.ins().avg_round(x[0], x[1]))
            });
        }
        let vector = self.packed(source)?;
        let signed = matches!(op, CastOp::SExt | CastOp::SignedToFloat | CastOp::FloatToSigned);
        match op {
            CastOp::SExt if from_mask => Some(self.resize_mask(vector, to.lane_bits())),
            CastOp::ZExt if from_mask => {
                let mask = self.resize_mask(vector, to.lane_bits());
                self.map_registers(&[mask], |this, x| Some(this.keep_bits(x[0], 1)))
            }
            CastOp::Trunc if to_mask => self.map_registers(&[vector], |this, x| {
                let bit = this.keep_bits(x[0], 1);
                Some(this.builder.ins().ineg(bit))
            }),
            _ if from_mask || to_mask => None,
            CastOp::Bitcast => {
                let registers = vector.registers.iter().map(|&own| self.reinterpret(own, to));
                Some(Packed::new(to, length, registers))
            }
            _ => match (vector.ty.lane_type().is_float(), to.lane_type().is_float()) {
                (false, false) => Some(self.resize_lanes(vector, to.lane_bits(), signed)),
                (false, true) => self.integers_to_floats(vector, to, signed),
                (true, false) => self.floats_to_integers(vector, to.lane_bits(), signed),
                (true, true) => Some(self.resize_floats(vector, to)),
            },
        }
    }

    /// The operands of `(zext a + zext b + 1) >> 1`, if they are bytes or words of type `narrow`.
    fn averaged(&self, value: ValueId, narrow: &Type) -> Option<[ValueId; 2]> {
        let with_one = |value: ValueId, op: BinaryOp| {
            let [other, one] = self.body.as_binary(value, op)?;
            self.body.as_int_or_splat(one)?.is_one().then_some(other)
        };
        let sum = with_one(with_one(value, BinaryOp::LShr)?, BinaryOp::Add)?;
        let [left, right] = self.body.as_binary(sum, BinaryOp::Add)?.map(|wide| {
            let operand =
                (self.body.op(wide) == Op::Cast(CastOp::ZExt)).then(|| self.body.operand(wide, 0));
            operand.filter(|&operand| self.body.ty(operand) == narrow)
        });
        matches!(narrow.scalar(), Type::Int(8 | 16)).then_some([left?, right?])
    }

    fn scalar_to_vector(&mut self, source: ValueId, to: ir::Type, length: u32) -> Option<Packed> {
        let kind = Kind::of_scalar(self.type_of(source)).filter(|kind| kind.bits() <= 64)?;
        let scalar = self.scalar(source).ok()?;
        let word = self.widened_bits(kind, scalar, 64);
        let register = self.builder.ins().scalar_to_vector(types::I64X2, word);
        Some(Packed::new(to, length, [self.reinterpret(register, to)].into_iter()))
    }

    /// A `bitcast` to a scalar of up to 64 bits.
    pub(super) fn vector_to_scalar(&mut self, data: chrec_ir::Value<'_>) -> Option<Value> {
        let kind = Kind::of_scalar(data.ty).filter(|kind| kind.bits() <= 64)?;
        let vector = self.packed(data.operands[0])?;
        let word = if is_mask(self.type_of(data.operands[0])) {
            self.mask_bits(&vector)
        } else {
            let words = self.reinterpret(vector.registers[0], types::I64X2);
            self.builder.ins().extractlane(words, 0)
        };
        Some(self.narrowed_bits(word, 64, kind))
    }

    /// A word with one bit for each of at most 64 lanes. Its other bits may be anything.
    pub(super) fn mask_bits(&mut self, mask: &Packed) -> Value {
        let mut word = None;
        for (index, &register) in (0..).zip(&mask.registers) {
            let bits = self.builder.ins().vhigh_bits(types::I32, register);
            let bits = self.resize(bits, 32, 64, false);
            let placed = self.shift(BinaryOp::Shl, bits, index * mask.ty.lane_count());
            word = Some(word.map_or(placed, |lower| self.builder.ins().bor(lower, placed)));
        }
        word.expect("a vector has a register")
    }

    /// Extends or truncates integer lanes.
    pub(super) fn resize_lanes(&mut self, mut vector: Packed, width: u32, signed: bool) -> Packed {
        while vector.ty.lane_bits() < width {
            vector = self.widen(vector, signed);
        }
        if vector.ty == types::I64X2 && width < 64 {
            vector = self.low_halves(vector);
        }
        // The instructions that narrow saturate, so the bits that are to go are cleared first.
        if vector.ty.lane_bits() > width {
            for register in &mut vector.registers {
                *register = self.keep_bits(*register, (1 << width) - 1);
            }
        }
        while vector.ty.lane_bits() > width {
            vector =
                self.join_pairs(vector, |this, low, high| this.builder.ins().unarrow(low, high));
        }
        vector
    }

    /// Signed saturation keeps all ones and all zeros as they are.
    pub(super) fn resize_mask(&mut self, mut mask: Packed, width: u32) -> Packed {
        while mask.ty.lane_bits() < width {
            mask = self.widen(mask, true);
        }
        while mask.ty.lane_bits() > width {
            mask = match mask.ty {
                types::I64X2 => self.low_halves(mask),
                _ => self.join_pairs(mask, |this, low, high| this.builder.ins().snarrow(low, high)),
            };
        }
        mask
    }

    fn widen(&mut self, vector: Packed, signed: bool) -> Packed {
        let ty = register_of(container(2 * vector.ty.lane_bits()));
        // A half that is not needed is not made: even a dead use keeps a load out of its user.
        let halves = (0..).map(|half: usize| {
            let (register, builder) = (vector.registers[half / 2], self.builder.ins());
            match (half % 2, signed) {
                (0, true) => builder.swiden_low(register),
                (0, false) => builder.uwiden_low(register),
                (_, true) => builder.swiden_high(register),
                (_, false) => builder.uwiden_high(register),
            }
        });
        Packed::new(ty, vector.length, halves)
    }

    /// Truncates lanes from 64 bits to 32.
    fn low_halves(&mut self, vector: Packed) -> Packed {
        self.join_pairs(vector, |this, low, high| {
            this.permute_pair(types::I32X4, [low, high], &[0, 2, 4, 6])
        })
    }

    /// Makes one register of each two. One that is left over is joined with itself.
    fn join_pairs(
        &mut self,
        vector: Packed,
        mut join: impl FnMut(&mut Self, Value, Value) -> Value,
    ) -> Packed {
        let pairs = vector.registers.chunks(2);
        let registers: Parts =
            pairs.map(|pair| join(self, pair[0], pair[pair.len() - 1])).collect();
        Packed { ty: self.register_type(registers[0]), length: vector.length, registers }
    }

    /// Makes two registers of `double`s of each one, by an instruction that reads two lanes of four.
    fn convert_halves(
        &mut self,
        vector: Packed,
        mut convert_low: impl FnMut(&mut Self, Value) -> Value,
    ) -> Packed {
        let mut halves = Parts::new();
        for register in vector.registers {
            let high = self.permute_pair(vector.ty, [register; 2], &[2, 3, 2, 3]);
            halves.extend([register, high].map(|half| convert_low(self, half)));
        }
        Packed::new(types::F64X2, vector.length, halves.into_iter())
    }

    /// The opposite, by an instruction that writes two lanes of four.
    fn convert_doubles(
        &mut self,
        mut vector: Packed,
        mut convert: impl FnMut(&mut Self, Value) -> Value,
    ) -> Packed {
        for register in &mut vector.registers {
            *register = convert(self, *register);
        }
        self.join_pairs(vector, |this, low, high| {
            this.permute_pair(this.register_type(low), [low, high], &[0, 1, 4, 5])
        })
    }

    fn resize_floats(&mut self, vector: Packed, to: ir::Type) -> Packed {
        match to {
            types::F64X2 => {
                self.convert_halves(vector, |this, x| this.builder.ins().fvpromote_low(x))
            }
            _ => self.convert_doubles(vector, |this, x| this.builder.ins().fvdemote(x)),
        }
    }

    fn integers_to_floats(&mut self, vector: Packed, to: ir::Type, signed: bool) -> Option<Packed> {
        // The signed instruction is the cheaper one, and a narrow number fits it either way.
        let fits_signed = signed || vector.ty.lane_bits() < 32;
        let convert = |this: &mut Self, register| match fits_signed {
            true => this.builder.ins().fcvt_from_sint(to, register),
            false => this.builder.ins().fcvt_from_uint(to, register),
        };
        match (vector.ty, to) {
            // By way of `double` it would be rounded twice.
            (types::I64X2, types::F32X4) => None,
            (types::I64X2, _) => self.map_registers(&[vector], |this, x| Some(convert(this, x[0]))),
            (_, types::F32X4) => {
                let words = self.resize_lanes(vector, 32, signed);
                self.map_registers(&[words], |this, x| Some(convert(this, x[0])))
            }
            _ => {
                let words = self.resize_lanes(vector, 32, signed);
                Some(self.convert_halves(words, |this, register| {
                    let wide = match fits_signed {
                        true => this.builder.ins().swiden_low(register),
                        false => this.builder.ins().uwiden_low(register),
                    };
                    convert(this, wide)
                }))
            }
        }
    }

    /// A number that does not fit gives poison, so any result will do for it.
    fn floats_to_integers(&mut self, vector: Packed, width: u32, signed: bool) -> Option<Packed> {
        let fits_signed = width < 32 || width == 32 && signed;
        let words = match vector.ty {
            types::F32X4 if fits_signed => self.map_registers(&[vector], |this, x| {
                Some(truncate_floats(&mut this.builder, types::I32X4, x[0]))
            })?,
            types::F32X4 if width == 32 => self.map_registers(&[vector], |this, x| {
                Some(this.builder.ins().fcvt_to_uint_sat(types::I32X4, x[0]))
            })?,
            // Cranelift has a rule for these three instructions together, and none for the first.
            types::F64X2 if fits_signed => self.convert_doubles(vector, |this, register| {
                let wide = truncate_floats(&mut this.builder, types::I64X2, register);
                let zero = this.constant_register(types::I64X2, &[0]);
                this.builder.ins().snarrow(wide, zero)
            }),
            _ => return None,
        };
        Some(self.resize_lanes(words, width, signed))
    }
}
