//! The intrinsics that only compute.

use chrec_ir::{BinaryOp, Flags, FloatOp, Int, Intrinsic, Predicate, Target, ValueData};

use crate::evaluate::each_lane;
use crate::integer::{self, strict};
use crate::stop::{Step, unsupported};
use crate::value::scalar_width;
use crate::{Scalar, Value, float};

/// One for which [`Intrinsic::is_arithmetic`] holds.
pub(crate) fn arithmetic(intrinsic: Intrinsic, arguments: &[&Value]) -> Step<Value> {
    let Some((op, signed)) = intrinsic.checked_operation() else {
        return each_lane(arguments, |operands| Ok(lane(intrinsic, operands)));
    };
    let result = each_lane(arguments, |x| integer::binary(op, Flags::empty(), x[0], x[1]));
    let overflow = each_lane(arguments, |x| {
        Ok(strict(1, x, || Some(x[0].bits.overflows(op, x[1].bits, signed).into())))
    });
    Value::collect([result, overflow].into_iter())
}

fn lane(intrinsic: Intrinsic, operands: &[Scalar]) -> Scalar {
    use Intrinsic::*;
    let (a, width) = (operands[0].bits, operands[0].width());
    let b = operands.get(1).map_or(a, |second| second.bits);
    let extreme = |predicate| Some(if a.compare(predicate, b) { a } else { b }.unsigned());
    let saturate = |op, signed: bool| {
        let towards_least = if signed { a.is_negative() } else { op == BinaryOp::Sub };
        let result = match a.overflows(op, b, signed) {
            false => a.binary(op, Flags::empty(), b).ok()?,
            true if towards_least => Int::least(width, signed),
            true => Int::greatest(width, signed),
        };
        Some(result.unsigned())
    };
    // The high word of `a` and `b` joined, after a shift to the left.
    let funnel = |by: u32| {
        let high = a.unsigned().checked_shl(by).unwrap_or(0);
        Some(high | b.unsigned().checked_shr(width - by).unwrap_or(0))
    };
    let amount = || (operands[2].bits.unsigned() % u128::from(width)) as u32;
    let spare = 128 - width;
    strict(width, operands, || match intrinsic {
        SMax => extreme(Predicate::Sgt),
        SMin => extreme(Predicate::Slt),
        UMax => extreme(Predicate::Ugt),
        UMin => extreme(Predicate::Ult),
        Abs if b.is_one() && operands[0].extremes()[2] == Int::least(width, true) => None,
        Abs => Some(a.signed().unsigned_abs()),
        UAddSaturate | SAddSaturate => saturate(BinaryOp::Add, intrinsic == SAddSaturate),
        USubSaturate | SSubSaturate => saturate(BinaryOp::Sub, intrinsic == SSubSaturate),
        CountOnes => Some(a.unsigned().count_ones().into()),
        LeadingZeros | TrailingZeros if a.is_zero() && b.is_one() => None,
        LeadingZeros => Some((a.unsigned().leading_zeros() - spare).into()),
        TrailingZeros => Some(a.trailing_zeros().into()),
        ByteSwap => Some(a.unsigned().swap_bytes() >> spare),
        BitReverse => Some(a.unsigned().reverse_bits() >> spare),
        FunnelLeft => funnel(amount()),
        _ => funnel(width - amount()),
    })
}

/// One that the optimiser does not model. `name` comes without `@llvm.`.
pub(crate) fn by_name(
    target: &Target,
    name: &str,
    call: &ValueData,
    arguments: &[&Value],
) -> Step<Value> {
    let unknown = || unsupported(format!("@llvm.{name}"));
    let words: smallvec::SmallVec<[&str; 6]> = name.split('.').collect();
    let width = || scalar_width(target, &call.ty);
    match (&words[..], arguments) {
        (["donothing" | "sideeffect" | "prefetch", ..], _) => Ok(Value::Void),
        (["is", "constant", ..], _) => Ok(Value::int(1, 0)),
        (["objectsize", ..], [_, least, ..]) => {
            Ok(Value::int(width()?, least.scalar()?.bits.unsigned().wrapping_sub(1)))
        }
        (["expect" | "threadlocal" | "launder" | "strip", ..], [value, ..]) => Ok((*value).clone()),
        (["ptrmask", ..], [_, _]) => each_lane(arguments, |x| {
            let masked =
                strict(x[0].width(), x, || Some(x[0].bits.unsigned() & x[1].bits.unsigned()));
            Ok(Scalar { object: x[0].object, ..masked })
        }),
        ([kind @ ("scmp" | "ucmp"), ..], [_, _]) => each_lane(arguments, |x| {
            let less = |a: Scalar, b: Scalar| {
                u128::from(a.bits.compare(Predicate::less(*kind == "scmp", true), b.bits))
            };
            Ok(strict(width()?, x, || Some(less(x[1], x[0]).wrapping_sub(less(x[0], x[1])))))
        }),
        (["is", "fpclass", "f32" | "f64"], [_, _]) => each_lane(arguments, |x| {
            Ok(strict(1, x, || Some(x[1].bits.unsigned() >> float::class(x[0]))))
        }),
        ([kind @ ("fptosi" | "fptoui"), "sat", _, "f32" | "f64"], [_]) => {
            each_lane(arguments, |x| {
                let (number, width, signed) = (float::number(x[0]), width()?, *kind == "fptosi");
                let limit = match number {
                    _ if number.is_nan() => Int::zero(width),
                    ..0.0 => Int::least(width, signed),
                    _ => Int::greatest(width, signed),
                };
                Ok(strict(width, x, || {
                    float::to_integer(number, width, signed).or(Some(limit.unsigned()))
                }))
            })
        }
        (["vector", "reduce", operation, ..], _) => {
            let mut lanes = arguments.iter().flat_map(|argument| argument.members());
            let Some(first) = lanes.next() else { return unknown() };
            float::check_format(&call.ty)?;
            let step = |a: Scalar, next: &Value| {
                let b = next.scalar()?;
                let named = (BinaryOp::from_keyword(operation), FloatOp::from_keyword(operation));
                match (named, Intrinsic::from_keyword(operation)) {
                    _ if a.width() != b.width() => unsupported("a reduction of mixed widths"),
                    ((Some(op), _), _) => integer::binary(op, Flags::empty(), a, b),
                    ((_, Some(op)), _) => Ok(float::binary(op, call.flags, a, b)),
                    (_, Some(extreme)) if extreme < Intrinsic::Abs => Ok(lane(extreme, &[a, b])),
                    _ => unsupported(format!("@llvm.{name}")),
                }
            };
            lanes.try_fold(first.scalar()?, step).map(Value::Scalar)
        }
        ([function, ..], _) => float::check_format(&call.ty).and(each_lane(arguments, |x| {
            float::mathematics(function, call.flags, x)
                .map_or_else(|| unsupported(format!("@llvm.{name}")), Ok)
        })),
        _ => unknown(),
    }
}
