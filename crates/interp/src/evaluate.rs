//! The instructions and constants whose results follow from their operands.

use chrec_ir::{CastOp, Flags, Int, Op, Target, Type};
use smallvec::SmallVec;

use crate::address::element_address;
use crate::encoding::{decode, encode, store_size};
use crate::memory::{Byte, Memory};
use crate::stop::{Result, unsupported};
use crate::value::{State, scalar_width};
use crate::{IrValue, Scalar, Value, float, integer};

/// What `freeze` may make of poison. A run takes the first unless it is told otherwise; that is
/// neither zero nor the wrapped result, which would hide mistakes.
pub(crate) const FREEZE_CHOICES: [u128; 3] = [0x2B, 0, u128::MAX];

/// What an instruction needs besides its operands.
#[derive(Clone, Copy)]
pub(crate) struct Evaluator<'a> {
    pub(crate) target: &'a Target,
    pub(crate) memory: &'a Memory,
    /// What `freeze` makes of poison.
    pub(crate) frozen: u128,
}

impl Evaluator<'_> {
    /// The result of `data`, whose first operand has type `from`.
    #[inline]
    pub(crate) fn evaluate(
        self,
        data: &IrValue<'_>,
        from: &Type,
        operands: &[&Value],
    ) -> Result<Value> {
        let (target, ty, flags) = (self.target, data.ty, data.flags);
        let width = || scalar_width(target, ty);
        let formats = || float::check_format(from).and(float::check_format(ty));
        match data.op {
            Op::Binary(op) => each_lane(operands, |x| integer::binary(op, flags, x[0], x[1])),
            Op::Compare(predicate) => {
                each_lane(operands, |x| Ok(integer::compare(predicate, flags, x[0], x[1])))
            }
            Op::Gep => {
                let Type::Pointer(space) = ty.scalar() else { return unsupported("this address") };
                let width = target.pointer(space).index_width;
                each_lane(operands, |x| {
                    element_address(target, self.memory, data.element(), flags, width, x)
                })
            }
            Op::Cast(CastOp::Bitcast) => self.bitcast(operands[0], from, ty),
            Op::Cast(op) => {
                let width = formats().and(width())?;
                each_lane(operands, |x| Ok(self.cast(op, flags, x[0], width)))
            }
            Op::Select => Ok(exclude_floats(flags, select(operands[0], operands[1], operands[2])?)),
            Op::Freeze => Ok(operands[0].map(&|scalar| freeze(scalar, self.frozen))),
            Op::FloatBinary(op) => {
                formats().and(each_lane(operands, |x| Ok(float::binary(op, flags, x[0], x[1]))))
            }
            Op::FloatNegate => {
                formats().and(each_lane(operands, |x| Ok(float::negate(flags, x[0]))))
            }
            Op::FloatCompare(predicate) => formats()
                .and(each_lane(operands, |x| Ok(float::compare(predicate, flags, x[0], x[1])))),
            Op::ExtractValue => {
                let mut member = operands[0];
                for &index in data.path() {
                    member = &member.members()[index as usize];
                }
                Ok(member.clone())
            }
            Op::InsertValue => Ok(replaced(operands[0], data.path(), operands[1])),
            Op::ExtractElement | Op::InsertElement => {
                let index = operands[operands.len() - 1].scalar()?;
                let lanes = operands[0].members();
                let result = match lane_number(index, lanes.len()) {
                    None => Value::filled(target, ty, Scalar::poison)?,
                    Some(lane) if data.op == Op::ExtractElement => lanes[lane].clone(),
                    Some(lane) => replaced(operands[0], &[lane as u32], operands[1]),
                };
                Ok(result.map(&|scalar| scalar.tainted(index.state)))
            }
            Op::ShuffleVector => {
                let lanes = [operands[0].members(), operands[1].members()].concat();
                let width = width()?;
                each_lane(&operands[2..], |x| match lane_number(x[0], lanes.len()) {
                    Some(lane) => lanes[lane].scalar(),
                    None => Ok(Scalar::poison(width)),
                })
            }

            Op::Int | Op::WideInt => match data.as_int() {
                Some(number) => Ok(Scalar::new(number).into()),
                None => unsupported(format!("a value of type {ty}")),
            },
            Op::Float => Ok(Value::int(width()?, data.float_bits().unwrap_or(0).into())),
            Op::WideFloat => {
                let words = data.words().iter().rev();
                Ok(Value::int(width()?, words.fold(0, |high, &word| high << 64 | u128::from(word))))
            }
            Op::Metadata => Ok(Value::Void),
            Op::Null => Value::zero(target, ty),
            Op::Undef => Value::filled(target, ty, Scalar::undef),
            Op::Poison => Value::filled(target, ty, Scalar::poison),
            Op::Aggregate => Value::collect(operands.iter().map(|&member| Ok(member.clone()))),
            Op::Splat => {
                let lane = operands[0].scalar()?;
                Ok(Value::zero(target, ty)?.map(&|_| lane))
            }
            Op::Bytes => {
                let bytes = data.bytes().map_or(&[][..], |bytes| bytes);
                Value::collect(bytes.iter().map(|&byte| Ok(Value::int(8, byte.into()))))
            }
            Op::Assembly => unsupported("inline assembly"),
            Op::BlockAddress => unsupported("a block's address"),
            Op::Opaque => unsupported("a constant that is not modelled"),
            _ => unsupported("this instruction"),
        }
    }

    #[inline]
    fn cast(self, op: CastOp, flags: Flags, value: Scalar, width: u32) -> Scalar {
        let resized = || integer::cast(CastOp::ZExt, Flags::empty(), value, width);
        match op {
            CastOp::Trunc | CastOp::ZExt | CastOp::SExt => integer::cast(op, flags, value, width),
            CastOp::PointerToInt | CastOp::PointerToAddress => resized(),
            CastOp::IntToPointer => self.memory.with_provenance(resized()),
            CastOp::AddressSpace => resized().based_on(value),
            _ => float::cast(op, flags, value, width),
        }
    }

    fn bitcast(self, value: &Value, from: &Type, to: &Type) -> Result<Value> {
        let mut bytes = vec![Byte::UNDEF; store_size(self.target, from)? as usize];
        encode(self.target, from, value, &mut bytes)?;
        decode(self.target, to, &bytes)
    }
}

/// Applies `operation` lane by lane. A scalar among vectors stands for itself in every lane.
#[inline]
pub(crate) fn each_lane(
    operands: &[&Value],
    operation: impl Fn(&[Scalar]) -> Result<Scalar>,
) -> Result<Value> {
    let lane = |lane: usize| {
        let mut scalars = SmallVec::<[Scalar; 4]>::new();
        for &operand in operands {
            scalars.push(operand.members().get(lane).unwrap_or(operand).scalar()?);
        }
        operation(&scalars).map(Value::Scalar)
    };
    match *operands {
        [&Value::Scalar(only)] => operation(&[only]).map(Value::Scalar),
        [&Value::Scalar(left), &Value::Scalar(right)] => {
            operation(&[left, right]).map(Value::Scalar)
        }
        _ => match operands.iter().find(|operand| matches!(operand, Value::Aggregate(_))) {
            Some(vector) => Value::collect((0..vector.members().len()).map(lane)),
            None => lane(0),
        },
    }
}

/// Applies `nnan` and `ninf` to the result of a `select` or a `phi`.
#[inline]
pub(crate) fn exclude_floats(flags: Flags, value: Value) -> Value {
    if !flags.intersects(Flags::NNAN | Flags::NINF) {
        return value;
    }
    value.map(&|scalar| scalar.poison_if(float::is_excluded(flags, scalar)))
}

fn select(condition: &Value, if_true: &Value, if_false: &Value) -> Result<Value> {
    match (if_true, if_false) {
        (&Value::Scalar(if_true), &Value::Scalar(if_false)) => {
            Ok(integer::select(condition.scalar()?, if_true, if_false).into())
        }
        _ => {
            let members = if_true.members().iter().zip(if_false.members());
            let conditions = condition.members().iter().cycle();
            Value::collect(members.zip(conditions).map(|((a, b), test)| select(test, a, b)))
        }
    }
}

pub(crate) fn freeze(scalar: Scalar, frozen: u128) -> Scalar {
    let bits = match scalar.defined() {
        Some(_) => return scalar,
        None if scalar.is_poison() => frozen,
        None => scalar.bits.unsigned() | frozen & scalar.undef.unsigned(),
    };
    Scalar::new(Int::new(scalar.width(), bits)).tainted(State::Chosen)
}

fn lane_number(index: Scalar, lanes: usize) -> Option<usize> {
    usize::try_from(index.defined()?.unsigned()).ok().filter(|&lane| lane < lanes)
}

/// `whole` with `part` at the end of `path`.
fn replaced(whole: &Value, path: &[u32], part: &Value) -> Value {
    let Some((&index, rest)) = path.split_first() else { return part.clone() };
    let mut members = whole.members().to_vec();
    members[index as usize] = replaced(&members[index as usize], rest, part);
    Value::Aggregate(members.into())
}
