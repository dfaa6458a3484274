//! The intrinsics on floats, one lane at a time.

use chrec_ir::{FloatOp, FloatPredicate, Int, Intrinsic, Predicate};
use cranelift_codegen::ir::{InstBuilder, Value};
use smallvec::SmallVec;

use super::Translator;
use super::scalars::Kind;

impl Translator<'_> {
    /// An intrinsic that gives one result.
    pub(super) fn mathematics(
        &mut self,
        intrinsic: Intrinsic,
        result: Kind,
        operands: &[(Kind, Value)],
    ) -> Value {
        use Intrinsic::*;
        let (kind, values) = (
            operands[0].0,
            operands.iter().map(|operand| operand.1).collect::<SmallVec<[Value; 3]>>(),
        );
        match (intrinsic, &values[..]) {
            (FloatAbs | CopySign, _) if let Kind::Soft(_) = kind => {
                self.with_sign(kind, values[0], values.get(1).copied())
            }
            _ if kind.promoted() != kind => {
                let promote = |&(kind, value): &(Kind, Value)| {
                    (kind.promoted(), self.convert(kind, kind.promoted(), value, false))
                };
                let operands: SmallVec<[_; 3]> = operands.iter().map(promote).collect();
                let wide = self.mathematics(intrinsic, result.promoted(), &operands);
                self.convert(result.promoted(), result, wide, false)
            }
            (PowInt, &[x, n]) => {
                // A `float` would round a large exponent, and lose whether it is odd.
                let wide = if kind == Kind::Single { Kind::Double } else { kind };
                let operands = [
                    (wide, self.convert(kind, wide, x, false)),
                    (wide, self.convert(operands[1].0, wide, n, true)),
                ];
                let power = self.library("pow", &operands, wide);
                self.convert(wide, kind, power, false)
            }
            (Ldexp, &[x, n]) => {
                let exponent = self.clamp_to_int(operands[1].0.bits(), n);
                self.library("ldexp", &[(kind, x), (Kind::Int(32), exponent)], kind)
            }
            (LRound | LLRound | LRint | LLRint, _) => {
                let long = self.library(intrinsic.keyword(), operands, Kind::Int(64));
                self.resize(long, 64, result.bits(), true)
            }
            // Any arithmetic quiets a signalling NaN, and this leaves all else as it is.
            (Canonicalize, &[x]) => {
                let one = self.bits_as(kind, kind.format().one());
                self.float_binary(FloatOp::Mul, kind, x, one)
            }
            (MulAdd, &[x, y, z]) => {
                let product = self.float_binary(FloatOp::Mul, kind, x, y);
                self.float_binary(FloatOp::Add, kind, product, z)
            }
            // Unlike C's `fmin` and `fmax`, these put -0.0 below 0.0.
            (MinNum | MinimumNum | MaxNum | MaximumNum, &[x, y]) => {
                let numbers =
                    [(kind, self.number_or(kind, x, y)), (kind, self.number_or(kind, y, x))];
                self.mathematics(
                    if matches!(intrinsic, MinNum | MinimumNum) { Minimum } else { Maximum },
                    kind,
                    &numbers,
                )
            }
            (Minimum | Maximum, _) if let Kind::Soft(_) = kind => {
                self.library(&["f", intrinsic.keyword()].concat(), operands, kind)
            }
            _ if let Kind::Soft(_) = kind => self.library(intrinsic.keyword(), operands, kind),

            (FloatAbs, &[x]) => self.builder.ins().fabs(x),
            (Sqrt, &[x]) => self.builder.ins().sqrt(x),
            (Floor, &[x]) => self.builder.ins().floor(x),
            (Ceil, &[x]) => self.builder.ins().ceil(x),
            (FloatTrunc, &[x]) => self.builder.ins().trunc(x),
            (Rint | NearbyInt | RoundEven, &[x]) => self.builder.ins().nearest(x),
            (CopySign, &[x, y]) => self.builder.ins().fcopysign(x, y),
            (Minimum, &[x, y]) => self.builder.ins().fmin(x, y),
            (Maximum, &[x, y]) => self.builder.ins().fmax(x, y),
            (Fma, &[x, y, z]) => self.builder.ins().fma(x, y, z),
            // C's library has the others under the same names.
            _ => self.library(intrinsic.keyword(), operands, kind),
        }
    }

    /// A float that is held as an integer, with the sign of `model`, or else positive.
    fn with_sign(&mut self, kind: Kind, value: Value, model: Option<Value>) -> Value {
        let [sign, rest] =
            [Int::least, Int::greatest].map(|bound| self.int(bound(kind.bits(), true)));
        let size = self.builder.ins().band(value, rest);
        let Some(model) = model else { return size };
        let sign = self.builder.ins().band(model, sign);
        self.builder.ins().bor(size, sign)
    }

    /// `value`, or `other` if that is a NaN.
    fn number_or(&mut self, kind: Kind, value: Value, other: Value) -> Value {
        let is_number = self.float_compare(FloatPredicate::Ord, kind, value, value);
        self.builder.ins().select(is_number, value, other)
    }

    /// The nearest 32-bit integer to a signed one of this width.
    fn clamp_to_int(&mut self, width: u32, mut value: Value) -> Value {
        if width > 32 {
            for (beyond, limit) in [(Predicate::Slt, i32::MIN), (Predicate::Sgt, i32::MAX)] {
                let limit = self.int(Int::from_signed(width, limit.into()));
                let is_beyond = self.compare(beyond, width, value, limit);
                value = self.builder.ins().select(is_beyond, limit, value);
            }
        }
        self.resize(value, width, 32, true)
    }

    /// `llvm.modf`, `llvm.frexp` or `llvm.sincos`. `second` is the kind of the second result.
    pub(super) fn two_results(
        &mut self,
        intrinsic: Intrinsic,
        second: Kind,
        (kind, value): (Kind, Value),
    ) -> (Value, Value) {
        if intrinsic == Intrinsic::SinCos {
            return [Intrinsic::Sin, Intrinsic::Cos]
                .map(|one| self.mathematics(one, kind, &[(kind, value)]))
                .into();
        }
        let (wide, slot) = (kind.promoted(), self.slot(16));
        let arguments = [
            (wide, self.convert(kind, wide, value, false)),
            (Kind::POINTER, self.slot_address(slot)),
        ];
        let returned = self.library(intrinsic.keyword(), &arguments, wide);
        let stored_kind = if intrinsic == Intrinsic::Modf { wide } else { Kind::Int(32) };
        let stored = self.load_scalar(stored_kind, arguments[1].1, 0);
        (self.convert(wide, kind, returned, false), self.convert(stored_kind, second, stored, true))
    }

    /// `llvm.is.fpclass`. Without its sign, each class is one range of bit patterns.
    pub(super) fn is_in_class(&mut self, kind: Kind, value: Value, mask: u128) -> Value {
        let (width, format) = (kind.bits(), kind.format());
        let (sign, normal, infinity) =
            (1_u128 << (width - 1), 1_u128 << format.fraction_bits(), format.plain_infinity());
        let [normal, infinity, quiet] =
            [normal, infinity, infinity + normal / 2].map(|plain| format.stored(plain));
        let classes = [
            ((0, 1), [6, 5]),
            ((1, normal), [7, 4]),
            ((normal, infinity), [8, 3]),
            ((infinity, infinity + 1), [9, 2]),
            ((infinity + 1, quiet), [0, 0]),
            ((quiet, sign), [1, 1]),
        ];
        let bits = self.widened_bits(kind, value, width);
        let mut result = self.int(Int::from_bool(false));
        for ((start, end), mask_bits) in classes {
            for (_, sign) in
                mask_bits.into_iter().zip([0, sign]).filter(|(bit, _)| mask >> bit & 1 == 1)
            {
                let first = self.int(Int::new(width, sign + start));
                let distance = self.builder.ins().isub(bits, first);
                let is_inside =
                    self.compare_with(Predicate::Ult, distance, Int::new(width, end - start));
                result = self.builder.ins().bor(result, is_inside);
            }
        }
        result
    }
}
