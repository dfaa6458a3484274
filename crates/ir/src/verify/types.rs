//! Checks the types and flags of one value.

use rustc_hash::FxHashSet;

use crate::{CastOp, Flags, Op, Shape, Type, Value, ValueId, Values};

fn is_int(ty: &Type) -> bool {
    matches!(ty.scalar(), Type::Int(_))
}

fn is_float(ty: &Type) -> bool {
    matches!(ty.scalar(), Type::Float(_))
}

/// Checks one value of a body or an editor against its operands, and says which rule it breaks.
pub fn check_types(body: &Values, data: Value<'_>) -> Result<(), String> {
    let ty = data.ty;
    let types: smallvec::SmallVec<[&Type; 4]> =
        data.operands.iter().map(|&operand| body.ty(operand)).collect();
    let all = |ty: &Type| types.iter().all(|&other| other == ty);
    let compares =
        |left: &Type| all(left) && ty.scalar() == Type::BOOL && ty.lanes() == left.lanes();
    if !data.flags.is_empty() && !Flags::allowed(data.op, ty).contains(data.flags) {
        return Err("this instruction cannot take one of its flags".into());
    }
    let (holds, rule) = match (data.op, types.as_slice()) {
        (Op::Binary(_), _) => (is_int(ty) && all(ty), "needs two integers of one type"),
        (Op::FloatBinary(_) | Op::FloatNegate, _) => {
            (is_float(ty) && all(ty), "needs floats of one type")
        }
        (Op::Compare(_) | Op::Guard(_), [left, _]) => (
            (is_int(left) || left.scalar().is_pointer())
                && (compares(left) || *ty == Type::Void && all(left)),
            "needs two integers or two pointers of one type",
        ),
        (Op::FloatCompare(_), [left, _]) => {
            (is_float(left) && compares(left), "needs two floats of one type")
        }
        (Op::Cast(op), [from]) => {
            let valid = is_valid_cast(body, op, from, ty);
            return valid
                .then_some(())
                .ok_or_else(|| format!("`{}` cannot turn {from} into {ty}", op.keyword()));
        }
        (Op::Select, [condition, left, right]) => (
            condition.scalar() == Type::BOOL
                && condition.lanes().is_none_or(|lanes| ty.lanes() == Some(lanes))
                && (*left, *right) == (ty, ty),
            "needs an i1 and two values of one type",
        ),
        (Op::Phi | Op::Freeze, _) => (
            all(ty) && ty.is_first_class() && *ty != Type::Token,
            "needs values of one ordinary type",
        ),
        (Op::Gep, [base, indices @ ..]) => (
            base.scalar().is_pointer()
                && base.scalar() == ty.scalar()
                && indices.iter().all(|index| is_int(index))
                && types
                    .iter()
                    .all(|operand| operand.lanes().is_none() || operand.lanes() == ty.lanes())
                && (indices.is_empty()
                    || indices_fit(body, data.element().ty(), &data.operands[2..])),
            "needs a pointer, and integer indices that fit its type",
        ),
        (Op::ExtractValue, [whole]) => {
            (member(whole, data.path()) == Some(ty), "needs indices inside its operand")
        }
        (Op::InsertValue, [whole, part]) => (
            *whole == ty && member(whole, data.path()) == Some(part),
            "needs a value of the member's type",
        ),
        (Op::ExtractElement, [vector, index]) => (
            vector.lanes().is_some() && vector.scalar() == *ty && index.int_width().is_some(),
            "needs a vector and an integer",
        ),
        (Op::InsertElement, [vector, element, index]) => (
            *vector == ty
                && ty.lanes().is_some()
                && ty.scalar() == **element
                && index.int_width().is_some(),
            "needs a vector, a value of its element type and an integer",
        ),
        (Op::ShuffleVector, [left, right, mask]) => (
            left == right
                && left.lanes().is_some()
                && mask.lanes().is_some()
                && mask.scalar() == Type::Int(32)
                && body.get(data.operands[2]).is_constant(),
            "needs two vectors of one type and a constant vector of i32",
        ),
        (Op::Alloca, count) => (
            data.element().ty().is_sized() && count.iter().all(|count| count.int_width().is_some()),
            "needs a type with a size, and an integer count",
        ),
        (Op::Load, [address]) => {
            (address.is_pointer() && ty.is_sized(), "needs a pointer, and a type with a size")
        }
        (Op::Store, [value, address]) | (Op::Atomic(_), [address, value]) => {
            (address.is_pointer() && value.is_sized(), "needs a pointer, and a value with a size")
        }
        (Op::CompareExchange, [address, old, new]) => {
            (address.is_pointer() && old == new, "needs a pointer and two values of one type")
        }
        (Op::VaArg | Op::IndirectBranch, [address]) => (address.is_pointer(), "needs a pointer"),
        (Op::Call | Op::Invoke | Op::CallBranch, [callee, ..]) => {
            (callee.is_pointer() && data.call().is_some(), "needs a function")
        }
        (Op::Intrinsic(intrinsic), arguments) => (
            intrinsic.fits(ty, &arguments[..data.arguments().len()]),
            "needs a function, and arguments that fit it",
        ),
        (Op::Branch, [condition]) => (**condition == Type::BOOL, "needs an i1 as its condition"),
        (Op::Switch, [tested, ..]) => {
            let mut seen = FxHashSet::default();
            let mut new = |case: ValueId| {
                matches!(body.get(case).op, Op::Int | Op::WideInt) && seen.insert(case)
            };
            (
                tested.int_width().is_some()
                    && all(tested)
                    && data.operands[1..].iter().all(|&case| new(case)),
                "needs an integer, and distinct constants of its type as cases",
            )
        }
        (Op::Return, _) => {
            let (found, result) =
                (types.first().copied().unwrap_or(&Type::Void), &body.header().result);
            return (found == result)
                .then_some(())
                .ok_or_else(|| format!("the function returns {result}, not {found}"));
        }
        (
            Op::Cast(_) | Op::Select | Op::Load | Op::Store | Op::Atomic(_) | Op::CompareExchange,
            _,
        )
        | (Op::ExtractValue | Op::InsertValue | Op::Gep, _)
        | (Op::ExtractElement | Op::InsertElement | Op::ShuffleVector, _) => {
            (false, "has the wrong number of operands")
        }
        _ => return Ok(()),
    };
    if holds { Ok(()) } else { Err(format!("this instruction {rule}")) }
}

fn member<'t>(whole: &'t Type, path: &[u32]) -> Option<&'t Type> {
    whole.member_at(path).filter(|_| !path.is_empty())
}

fn indices_fit(body: &Values, source: &Type, indices: &[ValueId]) -> bool {
    let mut inside = source;
    for (position, &index) in indices.iter().enumerate() {
        let next = match inside.shape() {
            Some(Shape::Array { element, .. }) => Some(element),
            Some(_) => field_number(body, index).and_then(|field| inside.member(field)),
            // A lane has nothing inside it.
            None => return inside.lanes().is_some() && position + 1 == indices.len(),
        };
        let Some(next) = next else { return false };
        inside = next;
    }
    source.is_sized()
}

/// A struct's field is chosen by a constant, which in a vector of addresses is a vector too.
fn field_number(body: &Values, index: ValueId) -> Option<u64> {
    let data = body.get(index);
    match data.op {
        Op::Splat | Op::Aggregate => field_number(body, *data.operands.first()?),
        Op::Null => Some(0),
        _ => Some(data.int()? as u64),
    }
}

fn is_valid_cast(body: &Values, op: CastOp, from: &Type, to: &Type) -> bool {
    use Type::{Float, Int, Pointer};
    let fits = match (op, from.scalar(), to.scalar()) {
        (CastOp::Bitcast, Pointer(from_space), Pointer(to_space)) => {
            let length = |ty: &Type| ty.lanes().unwrap_or((1, false));
            return from_space == to_space && length(from) == length(to);
        }
        (CastOp::Bitcast, Pointer(_), _) | (CastOp::Bitcast, _, Pointer(_)) => false,
        (CastOp::Bitcast, ..) => {
            let opaque = |ty: &Type| ty.shape() == Some(&Shape::Opaque);
            let bits = |ty| body.target().bits(ty);
            return opaque(from) || opaque(to) || bits(from).is_some() && bits(from) == bits(to);
        }
        (CastOp::Trunc, Int(from), Int(to)) => from > to,
        (CastOp::ZExt | CastOp::SExt, Int(from), Int(to)) => from < to,
        (CastOp::FloatTrunc, Float(from), Float(to)) => from.bits() > to.bits(),
        (CastOp::FloatExt, Float(from), Float(to)) => from.bits() < to.bits(),
        (CastOp::FloatToSigned | CastOp::FloatToUnsigned, Float(_), Int(_))
        | (CastOp::SignedToFloat | CastOp::UnsignedToFloat, Int(_), Float(_))
        | (CastOp::PointerToInt | CastOp::PointerToAddress, Pointer(_), Int(_))
        | (CastOp::IntToPointer, Int(_), Pointer(_)) => true,
        (CastOp::AddressSpace, Pointer(from), Pointer(to)) => from != to,
        _ => false,
    };
    fits && from.lanes() == to.lanes()
}
