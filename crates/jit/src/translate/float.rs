//! Floats, and the casts.

use chrec_ir::{CastOp, FloatOp, FloatPredicate, Int, Intrinsic, Predicate};
use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::{InstBuilder, Value, types};

use super::Translator;
use super::scalars::Kind;
use crate::compile::{Supported, refuse};

impl Translator<'_> {
    pub(super) fn float_binary(
        &mut self,
        op: FloatOp,
        kind: Kind,
        left: Value,
        right: Value,
    ) -> Supported<Value> {
        Ok(match op {
            FloatOp::Add => self.builder.ins().fadd(left, right),
            FloatOp::Sub => self.builder.ins().fsub(left, right),
            FloatOp::Mul => self.builder.ins().fmul(left, right),
            FloatOp::Div => self.builder.ins().fdiv(left, right),
            FloatOp::Rem => self.library("fmod", kind, &[left, right], kind)?,
        })
    }

    /// Calls the function of C's library for floats of this kind.
    fn library(
        &mut self,
        name: &str,
        kind: Kind,
        arguments: &[Value],
        result: Kind,
    ) -> Supported<Value> {
        self.helper(
            &format!("{name}{}", if kind == Kind::Single { "f" } else { "" }),
            arguments,
            result,
        )
    }

    pub(super) fn float_compare(
        &mut self,
        predicate: FloatPredicate,
        left: Value,
        right: Value,
    ) -> Value {
        use FloatPredicate::*;
        let code = match predicate {
            False | True => return self.int(Int::from_bool(predicate == True)),
            Oeq => FloatCC::Equal,
            Ogt => FloatCC::GreaterThan,
            Oge => FloatCC::GreaterThanOrEqual,
            Olt => FloatCC::LessThan,
            Ole => FloatCC::LessThanOrEqual,
            One => FloatCC::OrderedNotEqual,
            Ord => FloatCC::Ordered,
            Uno => FloatCC::Unordered,
            Ueq => FloatCC::UnorderedOrEqual,
            Ugt => FloatCC::UnorderedOrGreaterThan,
            Uge => FloatCC::UnorderedOrGreaterThanOrEqual,
            Ult => FloatCC::UnorderedOrLessThan,
            Ule => FloatCC::UnorderedOrLessThanOrEqual,
            Une => FloatCC::NotEqual,
        };
        self.builder.ins().fcmp(code, left, right)
    }

    pub(super) fn cast(
        &mut self,
        op: CastOp,
        from: Kind,
        to: Kind,
        value: Value,
    ) -> Supported<Value> {
        let signed = matches!(op, CastOp::SExt | CastOp::SignedToFloat | CastOp::FloatToSigned);
        Ok(match (from, to) {
            (Kind::Int(from), Kind::Int(to)) => self.resize(value, from, to, signed),
            (Kind::Int(from @ 65..), _) => {
                let wide = self.resize(value, from, 128, signed);
                let name =
                    format!("{}_to_f{}", if signed { "signed" } else { "unsigned" }, to.bits());
                self.helper(&name, &[wide], to)?
            }
            (Kind::Int(64), _) if !signed => self.builder.ins().fcvt_from_uint(to.ty(), value),
            (Kind::Int(from), _) => {
                let wide =
                    self.resize(value, from, if signed && from <= 32 { 32 } else { 64 }, signed);
                self.builder.ins().fcvt_from_sint(to.ty(), wide)
            }
            (_, Kind::Int(to)) => {
                let (wide, width) = self.float_to_integer(from, value, to, signed)?;
                self.resize(wide, width, to, false)
            }
            (Kind::Single, Kind::Double) => self.builder.ins().fpromote(types::F64, value),
            (Kind::Double, Kind::Single) => self.builder.ins().fdemote(types::F32, value),
            _ => value,
        })
    }

    /// Converts to some width that holds all values of `width`, saturating at that, and gives it.
    /// It is signed unless that would be too narrow.
    fn float_to_integer(
        &mut self,
        from: Kind,
        value: Value,
        width: u32,
        signed: bool,
    ) -> Supported<(Value, u32)> {
        Ok(match (width, signed) {
            (65.., _) => {
                let double = self.cast(CastOp::FloatExt, from, Kind::Double, value)?;
                let name = if signed { "f64_to_signed" } else { "f64_to_unsigned" };
                (self.helper(name, &[double], Kind::Int(128))?, 128)
            }
            (64, false) => (self.builder.ins().fcvt_to_uint_sat(types::I64, value), 64),
            _ => (self.builder.ins().fcvt_to_sint_sat(types::I64, value), 64),
        })
    }

    /// `llvm.fptosi.sat` and `llvm.fptoui.sat`.
    pub(super) fn saturating_cast(
        &mut self,
        from: Kind,
        value: Value,
        width: u32,
        signed: bool,
    ) -> Supported<Value> {
        let (mut result, wide) = self.float_to_integer(from, value, width, signed)?;
        let is_wide_signed = signed || width < 64;
        let limits = [
            (Predicate::Ult, Int::least(width, signed)),
            (Predicate::Ugt, Int::greatest(width, signed)),
        ];
        for (beyond, limit) in limits.into_iter().filter(|_| width < wide) {
            let limit = self.int(limit.resize(wide, signed));
            let is_beyond = self.compare(beyond.with_sign(is_wide_signed), wide, result, limit);
            result = self.builder.ins().select(is_beyond, limit, result);
        }
        Ok(self.resize(result, wide, width, false))
    }

    /// One lane of an intrinsic on floats that gives one result.
    pub(super) fn mathematics(
        &mut self,
        intrinsic: Intrinsic,
        result: Kind,
        operands: &[(Kind, Value)],
    ) -> Supported<Value> {
        use Intrinsic::*;
        let values: smallvec::SmallVec<[Value; 3]> =
            operands.iter().map(|operand| operand.1).collect();
        let name = intrinsic.keyword();
        Ok(match (intrinsic, &values[..]) {
            (Ldexp | PowInt, _) if operands[1].0 != Kind::Int(32) => {
                return refuse("an exponent that is not an `i32`");
            }
            (PowInt, &[x, n]) => {
                // A `float` would round a large exponent, and lose whether it is odd.
                let x = self.cast(CastOp::FloatExt, result, Kind::Double, x)?;
                let n = self.builder.ins().fcvt_from_sint(types::F64, n);
                let power = self.helper("pow", &[x, n], Kind::Double)?;
                self.cast(CastOp::FloatTrunc, Kind::Double, result, power)?
            }
            (LRound | LLRound | LRint | LLRint, &[x]) => {
                let long = self.library(name, operands[0].0, &[x], Kind::Int(64))?;
                self.resize(long, 64, result.bits(), true)
            }
            (FloatAbs, &[x]) => self.builder.ins().fabs(x),
            (Sqrt, &[x]) => self.builder.ins().sqrt(x),
            (Floor, &[x]) => self.builder.ins().floor(x),
            (Ceil, &[x]) => self.builder.ins().ceil(x),
            (FloatTrunc, &[x]) => self.builder.ins().trunc(x),
            (Rint | NearbyInt | RoundEven, &[x]) => self.builder.ins().nearest(x),
            // Any arithmetic quiets a signalling NaN, and this leaves all else as it is.
            (Canonicalize, &[x]) => {
                let one = if result == Kind::Single {
                    1_f32.to_bits().into()
                } else {
                    1_f64.to_bits().into()
                };
                let one = self.bits_as(result, one);
                self.builder.ins().fmul(x, one)
            }
            (CopySign, &[x, y]) => self.builder.ins().fcopysign(x, y),
            (Minimum, &[x, y]) => self.builder.ins().fmin(x, y),
            (Maximum, &[x, y]) => self.builder.ins().fmax(x, y),
            // Unlike C's `fmin` and `fmax`, these put -0.0 below 0.0.
            (MinNum | MinimumNum, &[x, y]) => {
                let (x, y) = (self.number_or(x, y), self.number_or(y, x));
                self.builder.ins().fmin(x, y)
            }
            (MaxNum | MaximumNum, &[x, y]) => {
                let (x, y) = (self.number_or(x, y), self.number_or(y, x));
                self.builder.ins().fmax(x, y)
            }
            (Fma, &[x, y, z]) => self.builder.ins().fma(x, y, z),
            (MulAdd, &[x, y, z]) => {
                let product = self.builder.ins().fmul(x, y);
                self.builder.ins().fadd(product, z)
            }
            // C's library has the others under the same names.
            _ => self.library(name, result, &values, result)?,
        })
    }

    /// `value`, or `other` if that is a NaN.
    fn number_or(&mut self, value: Value, other: Value) -> Value {
        let is_number = self.float_compare(FloatPredicate::Ord, value, value);
        self.builder.ins().select(is_number, value, other)
    }

    /// One lane of `llvm.modf`, `llvm.frexp` or `llvm.sincos`. `second` is the kind of the second result.
    pub(super) fn two_results(
        &mut self,
        intrinsic: Intrinsic,
        second: Kind,
        (kind, value): (Kind, Value),
    ) -> Supported<(Value, Value)> {
        if intrinsic == Intrinsic::SinCos {
            let sine = self.library("sin", kind, &[value], kind)?;
            return Ok((sine, self.library("cos", kind, &[value], kind)?));
        }
        let slot = self.slot(8);
        let address = self.slot_address(slot);
        let returned = self.library(intrinsic.keyword(), kind, &[value, address], kind)?;
        if intrinsic == Intrinsic::Modf {
            return Ok((returned, self.read(second.ty(), address, 0)));
        }
        let exponent = self.read(types::I32, address, 0);
        Ok((returned, self.resize(exponent, 32, second.bits(), true)))
    }

    /// `llvm.is.fpclass`. Without its sign, each class is one range of bit patterns.
    pub(super) fn is_in_class(&mut self, kind: Kind, value: Value, mask: u128) -> Value {
        let (width, fraction) = (kind.bits(), if kind == Kind::Single { 23 } else { 52 });
        let (sign, normal) = (1_u128 << (width - 1), 1_u128 << fraction);
        let infinity = sign - normal;
        let quiet = infinity + normal / 2;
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
