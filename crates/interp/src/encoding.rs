//! Values as bytes, for memory and for `bitcast`.

use chrec_ir::{Int, Shape, Target, Type};

use crate::memory::Byte;
use crate::monitor::Tag;
use crate::stop::{Result, unsupported};
use crate::value::{State, scalar_width};
use crate::{Scalar, Value};

pub(crate) fn store_size(target: &Target, ty: &Type) -> Result<u64> {
    target.store_size(ty).map_or_else(|| unsupported(format!("{ty} in memory")), Ok)
}

/// Where a member of an array or a struct starts.
pub(crate) fn member_offset(ty: &Type, index: usize) -> usize {
    match ty {
        Type::Compound(compound) if matches!(compound.shape, Shape::Struct { .. }) => {
            compound.offsets[index] as usize
        }
        Type::Compound(compound) => compound.offsets[0] as usize * index,
        _ => 0,
    }
}

/// Writes `value` to the start of `bytes`. Padding becomes undef.
pub(crate) fn encode(target: &Target, ty: &Type, value: &Value, bytes: &mut [Byte]) -> Result<()> {
    let bytes = &mut bytes[..store_size(target, ty)? as usize];
    if let Value::Scalar(scalar) = value
        && is_plain(target, scalar.width(), bytes.len())
    {
        encode_plain(*scalar, bytes);
        return Ok(());
    }
    bytes.fill(Byte::UNDEF);
    if ty.shape().is_some() {
        let types = (0..).map_while(|index| ty.member(index));
        for (index, (member_type, member)) in types.zip(value.members()).enumerate() {
            encode(target, member_type, member, &mut bytes[member_offset(ty, index)..])?;
        }
        return Ok(());
    }
    let lanes = value.members();
    for (lane, value) in lanes.iter().enumerate() {
        let scalar = value.scalar()?;
        for piece in pieces(target, scalar.width(), lane, lanes.len(), bytes.len()) {
            let place = |from: Int| (from.unsigned() >> piece.in_scalar) as u8 & piece.mask;
            let byte = &mut bytes[piece.byte];
            byte.bits |= place(scalar.bits) << piece.in_byte;
            byte.undef ^= place(!scalar.undef) << piece.in_byte;
            byte.state = byte.state.max(scalar.state);
            byte.object = scalar.object;
            byte.tag = scalar.tag.narrowed(scalar.width()).0.unbounded_shr(piece.in_scalar) as u8;
        }
    }
    Ok(())
}

/// Reads a value from the start of `bytes`.
pub(crate) fn decode(target: &Target, ty: &Type, bytes: &[Byte]) -> Result<Value> {
    let bytes = &bytes[..store_size(target, ty)? as usize];
    if ty.is_scalar() && is_plain(target, scalar_width(target, ty)?, bytes.len()) {
        return Ok(with_provenance_of(ty, decode_plain(bytes)).into());
    }
    let lane = |lane: usize, lanes: usize| {
        let width = scalar_width(target, ty)?;
        let mut bits = 0;
        let mut undef = 0;
        let mut state = State::Defined;
        let mut object = None;
        let mut tag = Tag::NONE;
        for piece in pieces(target, width, lane, lanes, bytes.len()) {
            let byte = bytes[piece.byte];
            let take = |from: u8| u128::from(from >> piece.in_byte & piece.mask) << piece.in_scalar;
            bits |= take(byte.bits);
            undef |= take(byte.undef);
            state = state.max(byte.state);
            tag.0 |= u32::from(byte.tag).unbounded_shl(piece.in_scalar);
            // A pointer has an object only if all its bytes agree on it.
            object = if piece.in_scalar == 0 || object == byte.object { byte.object } else { None };
        }
        let (bits, undef) = (Int::new(width, bits), Int::new(width, undef));
        Ok(with_provenance_of(&ty.scalar(), Scalar { bits, undef, state, object, tag }).into())
    };
    match (ty.shape(), ty.lanes()) {
        (None, None) => lane(0, 1),
        (_, Some((length, _))) => {
            Value::collect((0..length as usize).map(|index| lane(index, length as usize)))
        }
        _ => Value::collect(
            (0..)
                .map_while(|index| ty.member(index))
                .enumerate()
                .map(|(index, member)| decode(target, member, &bytes[member_offset(ty, index)..])),
        ),
    }
}

/// Only a pointer keeps what its bytes were based on.
#[inline]
fn with_provenance_of(ty: &Type, scalar: Scalar) -> Scalar {
    if ty.is_pointer() { scalar } else { scalar.without_provenance() }
}

/// Whether a scalar is at most eight whole bytes, lowest first. Nearly all accesses are of such.
#[inline]
fn is_plain(target: &Target, width: u32, size: usize) -> bool {
    !target.big_endian && width <= u64::BITS && width as usize == size * 8
}

#[inline]
fn encode_plain(scalar: Scalar, bytes: &mut [Byte]) {
    let Scalar { state, object, .. } = scalar;
    let [bits, undef, tag] = [
        scalar.bits.unsigned() as u64,
        scalar.undef.unsigned() as u64,
        scalar.tag.narrowed(scalar.width()).0.into(),
    ]
    .map(u64::to_le_bytes);
    for (at, byte) in bytes.iter_mut().enumerate() {
        *byte = Byte { bits: bits[at], undef: undef[at], state, tag: tag[at], object };
    }
}

#[inline]
fn decode_plain(bytes: &[Byte]) -> Scalar {
    let mut bits = 0;
    let mut undef = 0;
    let mut tag = 0;
    let mut state = State::Defined;
    let mut object = bytes[0].object;
    for byte in bytes.iter().rev() {
        bits = bits << 8 | u64::from(byte.bits);
        undef = undef << 8 | u64::from(byte.undef);
        tag = tag << 8 | u32::from(byte.tag);
        state = state.max(byte.state);
        if byte.object != object {
            object = None;
        }
    }
    let [bits, undef] = [bits, undef].map(|word| Int::new(bytes.len() as u32 * 8, word.into()));
    Scalar { bits, undef, state, object, tag: Tag(tag) }
}

/// The part of a scalar that lies in one byte.
struct Piece {
    byte: usize,
    in_byte: u32,
    in_scalar: u32,
    mask: u8,
}

/// A vector lies in memory as one integer of its lanes, with no padding between them.
#[inline]
fn pieces(
    target: &Target,
    width: u32,
    lane: usize,
    lanes: usize,
    size: usize,
) -> impl Iterator<Item = Piece> {
    let big_endian = target.big_endian;
    let start = if big_endian { lanes - 1 - lane } else { lane } * width as usize;
    let mut done = 0;
    std::iter::from_fn(move || {
        if done == width {
            return None;
        }
        let position = start + done as usize;
        let in_byte = position as u32 % 8;
        let length = (8 - in_byte).min(width - done);
        let byte = if big_endian { size - 1 - position / 8 } else { position / 8 };
        let piece = Piece { byte, in_byte, in_scalar: done, mask: 0xFF >> (8 - length) };
        done += length;
        Some(piece)
    })
}
