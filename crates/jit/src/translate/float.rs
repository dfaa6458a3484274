//! The operations on floats, and the casts.
//!
//! A `half` or a `bfloat` is computed as a `double`, which is so much wider that rounding twice
//! gives the same as rounding once. `x86_fp80` and `fp128` have helpers.

use chrec_ir::{FloatOp, FloatPredicate, Int, Op, Predicate, ValueId};
use cranelift_codegen::ir::condcodes::FloatCC;
use cranelift_codegen::ir::{InstBuilder, Value, types};

use smallvec::SmallVec;

use super::Translator;
use super::scalars::Kind;
use crate::compiled::Supported;
use crate::host::Format;
use crate::host::backend::HAS_FLOAT_SELECT;

impl Kind {
    /// The kind in which a float of this kind is computed.
    pub(super) fn promoted(self) -> Kind {
        if matches!(self, Kind::Soft(Format::Half | Format::BFloat)) { Kind::Double } else { self }
    }
}

pub(super) fn condition_code(predicate: FloatPredicate) -> Option<FloatCC> {
    use FloatPredicate::*;
    Some(match predicate {
        False | True => return None,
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
    })
}

impl Translator<'_> {
    pub(super) fn float_binary(
        &mut self,
        op: FloatOp,
        kind: Kind,
        left: Value,
        right: Value,
    ) -> Value {
        if kind.promoted() != kind {
            let [left, right] =
                [left, right].map(|side| self.convert(kind, Kind::Double, side, false));
            let result = self.float_binary(op, Kind::Double, left, right);
            return self.convert(Kind::Double, kind, result, false);
        }
        let (name, operands) = (&op.keyword()[1..], [(kind, left), (kind, right)]);
        match (op, kind) {
            (FloatOp::Rem, _) => self.library("fmod", &operands, kind),
            (_, Kind::Soft(Format::Extended)) => {
                self.helper(&format!("x87_{name}"), &[left, right], Kind::Int(128))
            }
            (_, Kind::Soft(_)) => self.typed_helper(&format!("__{name}tf3"), &operands, kind),
            (FloatOp::Add, _) => self.builder.ins().fadd(left, right),
            (FloatOp::Sub, _) => self.builder.ins().fsub(left, right),
            (FloatOp::Mul, _) => self.builder.ins().fmul(left, right),
            (FloatOp::Div, _) => self.builder.ins().fdiv(left, right),
        }
    }

    pub(super) fn float_negate(&mut self, kind: Kind, value: Value) -> Value {
        let Kind::Soft(_) = kind else { return self.builder.ins().fneg(value) };
        let sign = self.int(Int::least(kind.bits(), true));
        self.builder.ins().bxor(value, sign)
    }

    /// Calls the function of C's library for floats of the first argument's kind.
    pub(super) fn library(
        &mut self,
        name: &str,
        arguments: &[(Kind, Value)],
        result: Kind,
    ) -> Value {
        let suffix = match arguments[0].0 {
            Kind::Single => "f",
            Kind::Soft(Format::Extended) => "l",
            Kind::Soft(Format::Quad) => "f128",
            _ => "",
        };
        self.typed_helper(&[name, suffix].concat(), arguments, result)
    }

    pub(super) fn float_compare(
        &mut self,
        predicate: FloatPredicate,
        kind: Kind,
        left: Value,
        right: Value,
    ) -> Value {
        let Some(code) = condition_code(predicate) else {
            return self.int(Int::from_bool(predicate == FloatPredicate::True));
        };
        let Kind::Soft(format) = kind else { return self.builder.ins().fcmp(code, left, right) };
        let [left, right] = [left, right].map(|side| self.widened_bits(kind, side, 128));
        let (format, zero) = (self.word(format as u64), self.bits_as(Kind::Double, 0));
        let order = self.helper("compare_floats", &[left, right, format], Kind::Double);
        self.builder.ins().fcmp(code, order, zero)
    }

    /// Cranelift may choose between two floats with a branch. If the condition compares floats of
    /// the same type, the mask from comparing vectors does it without one.
    pub(super) fn select_float(&mut self, operands: &[ValueId]) -> Supported<Option<Value>> {
        let (test, ty) = (self.body.get(operands[0]), self.type_of(operands[1]));
        let vector = match Kind::of_scalar(ty) {
            _ if HAS_FLOAT_SELECT => return Ok(None),
            Some(Kind::Single) => types::F32X4,
            Some(Kind::Double) => types::F64X2,
            _ => return Ok(None),
        };
        let (Op::FloatCompare(predicate), &[left, right]) = (test.op, test.operands) else {
            return Ok(None);
        };
        let (code, left, right) = match condition_code(predicate) {
            _ if self.type_of(left) != ty || !self.may_look_through() => return Ok(None),
            // Cranelift has these only for scalars.
            None | Some(FloatCC::OrderedNotEqual | FloatCC::UnorderedOrEqual) => return Ok(None),
            // It makes one instruction of a minimum or a maximum that is written with `<`.
            Some(FloatCC::GreaterThan) => (FloatCC::LessThan, right, left),
            Some(code) => (code, left, right),
        };
        let (sides, mut vectors) =
            ([left, right, operands[1], operands[2]], SmallVec::<[_; 4]>::new());
        for (position, side) in sides.into_iter().enumerate() {
            vectors.push(match sides[..position].iter().position(|&other| other == side) {
                Some(earlier) => vectors[earlier],
                None => {
                    let scalar = self.scalar(side)?;
                    self.builder.ins().splat(vector, scalar)
                }
            });
        }
        let mask = self.builder.ins().fcmp(code, vectors[0], vectors[1]);
        let mask = self.reinterpret(mask, vector);
        let chosen = self.builder.ins().bitselect(mask, vectors[2], vectors[3]);
        Ok(Some(self.builder.ins().extractlane(chosen, 0)))
    }

    /// Any cast but `bitcast`. `signed` speaks of the side that is an integer.
    pub(super) fn convert(&mut self, from: Kind, to: Kind, value: Value, signed: bool) -> Value {
        match (from, to) {
            (Kind::Int(from), Kind::Int(to)) => self.resize(value, from, to, signed),
            (Kind::Int(64), Kind::Single | Kind::Double) if !signed => {
                self.builder.ins().fcvt_from_uint(to.ty(), value)
            }
            (Kind::Int(from @ ..=64), Kind::Single | Kind::Double) => {
                let wide =
                    self.resize(value, from, if signed && from <= 32 { 32 } else { 64 }, signed);
                self.builder.ins().fcvt_from_sint(to.ty(), wide)
            }
            (Kind::Int(from), _) => {
                let arguments = [
                    self.resize(value, from, 128, signed),
                    self.word(signed.into()),
                    self.word(to.format() as u64),
                ];
                let bits = self.helper("integer_to_float", &arguments, Kind::Int(128));
                self.narrowed_bits(bits, 128, to)
            }
            (_, Kind::Int(to)) => {
                let (wide, width) = self.float_to_integer(from, value, to, signed);
                self.resize(wide, width, to, false)
            }
            _ if from == to => value,
            (Kind::Single, Kind::Double) => self.builder.ins().fpromote(types::F64, value),
            (Kind::Double, Kind::Single) => self.builder.ins().fdemote(types::F32, value),
            _ => {
                let arguments = [
                    self.widened_bits(from, value, 128),
                    self.word(from.format() as u64),
                    self.word(to.format() as u64),
                ];
                let bits = self.helper("convert_float", &arguments, Kind::Int(128));
                self.narrowed_bits(bits, 128, to)
            }
        }
    }

    /// Converts to some width that holds all values of `width`, saturating at that, and gives it.
    /// It is signed unless that would be too narrow.
    fn float_to_integer(
        &mut self,
        from: Kind,
        value: Value,
        width: u32,
        signed: bool,
    ) -> (Value, u32) {
        match (from, width, signed) {
            (Kind::Soft(_), ..) | (_, 65.., _) => {
                let is_signed = signed || width < 64;
                let arguments = [
                    self.widened_bits(from, value, 128),
                    self.word(is_signed.into()),
                    self.word(from.format() as u64),
                ];
                (self.helper("float_to_integer", &arguments, Kind::Int(128)), 128)
            }
            (_, 64, false) => (self.builder.ins().fcvt_to_uint_sat(types::I64, value), 64),
            _ => (self.builder.ins().fcvt_to_sint_sat(types::I64, value), 64),
        }
    }

    /// `llvm.fptosi.sat` and `llvm.fptoui.sat`.
    pub(super) fn saturating_cast(
        &mut self,
        from: Kind,
        value: Value,
        width: u32,
        signed: bool,
    ) -> Value {
        let (mut result, wide) = self.float_to_integer(from, value, width, signed);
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
        self.resize(result, wide, width, false)
    }
}
