//! `getelementptr`, with the rules of `inbounds`, `nusw` and `nuw`.

use chrec_ir::{BinaryOp, CastOp, Flags, Int, Shape, SizedType, Target, Type};

use crate::Scalar;
use crate::encoding::store_size;
use crate::integer::{binary, cast};
use crate::memory::{Memory, address};
use crate::stop::{Result, unsupported};

/// `operands` are the base and the indices; offsets are computed in `width` bits.
pub(crate) fn element_address(
    target: &Target,
    memory: &Memory,
    source: &SizedType,
    flags: Flags,
    width: u32,
    operands: &[Scalar],
) -> Result<Scalar> {
    let (base, indices) = (operands[0], &operands[1..]);
    let mut wrap_flags = flags & Flags::NUW;
    wrap_flags.set(Flags::NSW, flags.contains(Flags::NUSW));
    let constant = |number: u64| Scalar::new(Int::new(width, number.into()));
    // With only zeros as indices, `inbounds` holds of any pointer.
    let must_stay_inside = flags.contains(Flags::INBOUNDS)
        && indices.iter().any(|index| !index.bits.is_zero() || index.has_undef());
    // An object that has ended is forgotten, so nothing is known of its bounds.
    let object = memory.object(memory.with_provenance(base));
    let is_outside = |pointer: Scalar| {
        must_stay_inside
            && object.map_or(base.bits.is_zero(), |object| !object.spans(address(pointer)))
    };

    let mut pointer = base.poison_if(is_outside(base));
    let outermost = source.ty();
    let mut ty = outermost;
    let mut total = constant(0);
    for (position, &index) in indices.iter().enumerate() {
        let scaled = |size: Option<u64>| {
            let Some(size) = size else { return unsupported(format!("a step over {outermost}")) };
            let index = if index.width() > width {
                cast(CastOp::Trunc, wrap_flags, index, width)
            } else {
                cast(CastOp::SExt, Flags::empty(), index, width)
            };
            binary(BinaryOp::Mul, wrap_flags, index, constant(size))
        };
        let offset = match ty {
            _ if position == 0 => scaled(source.size())?,
            Type::Vector(vector) => scaled(store_size(target, &vector.element()).ok())?,
            Type::Compound(compound) => match &compound.shape {
                Shape::Array { element, .. } => {
                    ty = element;
                    scaled(compound.offsets.first().copied())?
                }
                _ => {
                    let field = index.bits.unsigned() as usize;
                    let found = ty.member(field as u64).zip(compound.offsets.get(field));
                    let Some((member, &offset)) = found else {
                        return unsupported(format!("an index into {ty}"));
                    };
                    ty = member;
                    constant(offset)
                }
            },
            _ => return unsupported(format!("an index into {ty}")),
        };
        total = binary(BinaryOp::Add, wrap_flags, total, offset)?;
        pointer = offset_pointer(pointer, flags, offset).tainted(total.state);
        pointer = pointer.poison_if(is_outside(pointer));
    }
    Ok(pointer)
}

/// Adds `offset` to the low bits of `pointer`.
pub(crate) fn offset_pointer(pointer: Scalar, flags: Flags, offset: Scalar) -> Scalar {
    if pointer.has_undef() || offset.has_undef() {
        return pointer.with_undef(u128::MAX).poison_if(!flags.is_empty());
    }
    let low = pointer.bits.resize(offset.width(), false);
    let sum = low + offset.bits;
    let carries = sum.unsigned() < low.unsigned();
    // A negative offset is added as a huge one, so there it is the lack of a carry that wraps.
    let wraps = flags.contains(Flags::NUW) && carries
        || flags.contains(Flags::NUSW) && carries != offset.bits.is_negative();
    let bits = Int::new(pointer.width(), pointer.bits.unsigned() ^ low.unsigned() ^ sum.unsigned());
    Scalar { bits, ..pointer }.poison_if(wraps)
}
