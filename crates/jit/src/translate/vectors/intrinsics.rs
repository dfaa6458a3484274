//! Intrinsics on whole registers, and reductions.

use chrec_ir::{BinaryOp, Flags, Int, Intrinsic, Predicate};
use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::{InstBuilder, Value, types};

use super::{Packed, is_mask};
use crate::compile::has_features;
use crate::host::backend::FMA_FEATURES;
use crate::translate::Translator;
use crate::translate::intrinsics::Reduction;

impl Translator<'_> {
    pub(super) fn vector_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        data: chrec_ir::Value<'_>,
    ) -> Option<Packed> {
        use Intrinsic::*;
        let arguments = data.arguments();
        match intrinsic {
            // The second argument only says what is poison.
            Abs => {
                self.each_register(&arguments[..1], |this, x| Some(this.builder.ins().iabs(x[0])))
            }
            FunnelLeft | FunnelRight => {
                let amount = self.body.as_int_or_splat(arguments[2])?;
                let (width, leftwards) = (amount.width(), intrinsic == FunnelLeft);
                let amount = (amount.unsigned() % u128::from(width)) as u32;
                self.each_register(&arguments[..2], |this, x| {
                    if amount == 0 {
                        return Some(if leftwards { x[0] } else { x[1] });
                    }
                    let up = if leftwards { amount } else { width - amount };
                    let high = this.shift(BinaryOp::Shl, x[0], up);
                    let low = this.shift(BinaryOp::LShr, x[1], width - up);
                    Some(this.builder.ins().bor(high, low))
                })
            }
            // The result and all arguments of the others must be of one type.
            _ if arguments.is_empty()
                || arguments.iter().any(|&own| self.type_of(own) != data.ty) =>
            {
                None
            }
            _ => self.each_register(arguments, |this, x| {
                this.intrinsic_in_register(intrinsic, data.flags, x)
            }),
        }
    }

    fn intrinsic_in_register(
        &mut self,
        intrinsic: Intrinsic,
        flags: Flags,
        operands: &[Value],
    ) -> Option<Value> {
        use Intrinsic::*;
        let ty = self.register_type(operands[0]);
        let (is_narrow, builder) = (ty.lane_bits() <= 16, self.builder.ins());
        Some(match (intrinsic, operands) {
            (SMin, &[x, y]) => builder.smin(x, y),
            (SMax, &[x, y]) => builder.smax(x, y),
            (UMin, &[x, y]) => builder.umin(x, y),
            (UMax, &[x, y]) => builder.umax(x, y),
            (SAddSaturate, &[x, y]) if is_narrow => builder.sadd_sat(x, y),
            (SSubSaturate, &[x, y]) if is_narrow => builder.ssub_sat(x, y),
            (UAddSaturate, &[x, y]) if is_narrow => builder.uadd_sat(x, y),
            (USubSaturate, &[x, y]) if is_narrow => builder.usub_sat(x, y),
            (UAddSaturate, &[x, y]) => {
                let room = builder.bnot(y);
                let fitting = self.builder.ins().umin(x, room);
                self.builder.ins().iadd(fitting, y)
            }
            (USubSaturate, &[x, y]) => {
                let enough = builder.umax(x, y);
                self.builder.ins().isub(enough, y)
            }
            (CountOnes, &[x]) => self.count_ones(x),
            (ByteSwap, &[x]) => {
                let last = ty.lane_type().bytes() as u8 - 1;
                let places: [u8; 16] = std::array::from_fn(|byte| byte as u8 ^ last);
                let swapped = self.permute_pair(types::I8X16, [x; 2], &places);
                self.reinterpret(swapped, ty)
            }
            (FloatAbs, &[x]) => self.keep_bits(x, (1 << (ty.lane_bits() - 1)) - 1),
            (Sqrt, &[x]) => builder.sqrt(x),
            (Floor, &[x]) => builder.floor(x),
            (Ceil, &[x]) => builder.ceil(x),
            (FloatTrunc, &[x]) => builder.trunc(x),
            (Rint | NearbyInt | RoundEven, &[x]) => builder.nearest(x),
            (Fma, &[x, y, z]) if has_features(FMA_FEATURES) => builder.fma(x, y, z),
            // It is not fused for a scalar either, and a loop's result must not depend on its length.
            (MulAdd, &[x, y, z]) => {
                let product = builder.fmul(x, y);
                self.builder.ins().fadd(product, z)
            }
            (CopySign, &[x, y]) => {
                let sign = self.sign_bits(x);
                self.builder.ins().bitselect(sign, y, x)
            }
            (Minimum | MinNum | MinimumNum | Maximum | MaxNum | MaximumNum, &[x, y]) => {
                self.float_extremes(intrinsic, flags, x, y)
            }
            _ => return None,
        })
    }

    /// Counts in each byte, and then adds a lane's bytes up in its highest.
    fn count_ones(&mut self, register: Value) -> Value {
        let ty = self.register_type(register);
        let bytes = self.reinterpret(register, types::I8X16);
        let counts = self.builder.ins().popcnt(bytes);
        let mut sums = self.reinterpret(counts, ty);
        for distance in [8, 16, 32].into_iter().filter(|&distance| distance < ty.lane_bits()) {
            let lower = self.shift(BinaryOp::Shl, sums, distance);
            sums = self.builder.ins().iadd(sums, lower);
        }
        self.shift(BinaryOp::LShr, sums, ty.lane_bits() - 8)
    }

    fn float_extremes(&mut self, intrinsic: Intrinsic, flags: Flags, x: Value, y: Value) -> Value {
        use Intrinsic::*;
        let is_minimum = matches!(intrinsic, Minimum | MinNum | MinimumNum);
        let (mut x, mut y) = (x, y);
        // These give the other operand in place of a NaN.
        if !matches!(intrinsic, Minimum | Maximum) && !flags.contains(Flags::NNAN) {
            [x, y] = [(x, y), (y, x)].map(|(own, other)| {
                let is_number = self.builder.ins().fcmp(FloatCC::Ordered, own, own);
                self.blend(is_number, own, other)
            });
        }
        // A comparison is five times as fast, but knows neither one NaN nor the sign of zero.
        let may_be_one_nan = matches!(intrinsic, Minimum | Maximum) && !flags.contains(Flags::NNAN);
        if flags.contains(Flags::NSZ) && !may_be_one_nan {
            let (low, high) = if is_minimum { (x, y) } else { (y, x) };
            let takes_first = self.builder.ins().fcmp(FloatCC::LessThan, low, high);
            return self.blend(takes_first, x, y);
        }
        if is_minimum { self.builder.ins().fmin(x, y) } else { self.builder.ins().fmax(x, y) }
    }

    /// Reduces the last argument, by halving it until one lane is left.
    pub(in crate::translate) fn reduce_in_registers(
        &mut self,
        reduction: Reduction,
        data: chrec_ir::Value<'_>,
    ) -> Option<Value> {
        let argument = *data.arguments().last()?;
        let vector = self.packed(argument)?;
        if is_mask(self.type_of(argument)) {
            return self.reduce_mask(reduction, vector);
        }
        if !vector.length.is_power_of_two() {
            return None;
        }
        let combine = |this: &mut Self, x: Value, y: Value| match reduction {
            Reduction::Binary(op) => this.binary_in_register(op, x, y),
            Reduction::Float(_) if !data.flags.contains(Flags::REASSOC) => None,
            Reduction::Float(op) => this.float_binary_in_register(op, x, y),
            Reduction::IntegerExtreme(extreme) | Reduction::FloatExtreme(extreme) => {
                this.intrinsic_in_register(extreme, data.flags, &[x, y])
            }
        };
        let mut total = vector.registers[0];
        for &register in &vector.registers[1..] {
            total = combine(self, total, register)?;
        }
        let count = vector.ty.lane_count();
        let mut left = vector.length.min(count);
        while left > 1 {
            left /= 2;
            let places: Vec<u8> = (0..count).map(|lane| (lane ^ left) as u8).collect();
            let other_half = self.permute_pair(vector.ty, [total; 2], &places);
            total = combine(self, total, other_half)?;
        }
        Some(self.builder.ins().extractlane(total, 0))
    }

    /// Whether any lane is on, or all are.
    fn reduce_mask(&mut self, reduction: Reduction, mut mask: Packed) -> Option<Value> {
        let Reduction::Binary(op @ (BinaryOp::Or | BinaryOp::And)) = reduction else { return None };
        if mask.length.is_multiple_of(mask.ty.lane_count()) {
            let mut total = mask.registers[0];
            for &register in &mask.registers[1..] {
                total = self.binary_in_register(op, total, register)?;
            }
            mask = Packed::new(mask.ty, mask.ty.lane_count(), [total].into_iter());
        }
        if mask.length > 64 {
            return None;
        }
        let word = self.mask_bits(&mask);
        let bits = self.resize(word, 64, mask.length, false);
        Some(match op {
            BinaryOp::Or => self.compare_with(Predicate::Ne, bits, Int::zero(mask.length)),
            _ => self.compare_with(Predicate::Eq, bits, Int::all_ones(mask.length)),
        })
    }
}
