//! Rotates and byte swaps that are spelled out in shifts and masks.

use chrec_ir::BinaryOp::{Add, And, LShr, Or, Shl, Sub, Xor};
use chrec_ir::{BinaryOp, CastOp, Editor, Flags, Int, Intrinsic, Op, ValueId};

use super::{as_binary_with_constant, rewrite, width_of};

/// How many values are looked at for one byte swap. One of 64 bits in three rounds takes 43.
const MAX_TRACED: u32 = 64;

/// `value` is `left op right`, or the low bits of that.
pub(super) fn recognize(
    editor: &mut Editor,
    value: ValueId,
    op: BinaryOp,
    [left, right]: [ValueId; 2],
) -> Option<ValueId> {
    if !matches!(op, Or | Xor | Add) {
        return None;
    }
    rotate(editor, value, op, [left, right])
        .or_else(|| rotate(editor, value, op, [right, left]))
        .or_else(|| byte_swap(editor, value, op, [left, right]))
}

/// `x << n | x >> (width - n)`
fn rotate(
    editor: &mut Editor,
    value: ValueId,
    op: BinaryOp,
    [high, low]: [ValueId; 2],
) -> Option<ValueId> {
    let ([shifted, up], [again, down]) =
        (editor.as_binary(high, Shl)?, editor.as_binary(low, LShr)?);
    let width = width_of(editor, value)?;
    // C promotes a narrow integer before it shifts it, and the result is then truncated.
    let is_promoted = editor.ty(shifted) != editor.ty(value);
    let [source, again] =
        [shifted, again].map(|side| if is_promoted { without_zext(editor, side) } else { side });
    if source != again || editor.ty(source) != editor.ty(value) {
        return None;
    }

    let (intrinsic, amount) =
        if let (Some(up), Some(down)) = (editor.as_int(up), editor.as_int(down)) {
            if up.is_zero()
                || down.is_zero()
                || up.unsigned().checked_add(down.unsigned())? != width.into()
            {
                return None;
            }
            (Intrinsic::FunnelLeft, editor.int(up.resize(width, false)))
        } else if is_promoted {
            return None;
        } else if is_rest_of_width(editor, op, up, down, width) {
            (Intrinsic::FunnelLeft, up)
        } else if is_rest_of_width(editor, op, down, up, width) {
            (Intrinsic::FunnelRight, down)
        } else {
            return None;
        };
    rewrite(editor, value, Op::Intrinsic(intrinsic), &[source, source, amount], Flags::empty())
}

fn without_zext(editor: &Editor, value: ValueId) -> ValueId {
    if editor.op(value) == Op::Cast(CastOp::ZExt) { editor.operand(value, 0) } else { value }
}

/// Whether `rest` is `width - amount`, or `-amount & (width - 1)`.
///
/// For an amount of zero the first makes its shift poison. The second gives `x op x`, which is `x`
/// only for an `or`.
fn is_rest_of_width(
    editor: &Editor,
    op: BinaryOp,
    amount: ValueId,
    rest: ValueId,
    width: u32,
) -> bool {
    let width = u128::from(width);
    let without_mask = |masked: ValueId| match as_binary_with_constant(editor, masked, And) {
        Some((base, mask)) if width.is_power_of_two() && mask.unsigned() == width - 1 => base,
        _ => masked,
    };
    let (amount, rest) = (without_zext(editor, amount), without_zext(editor, rest));
    let difference = without_mask(rest);
    let Some([whole, subtracted]) = editor.as_binary(difference, Sub) else { return false };
    let Some(whole) = editor.as_int(whole).map(Int::unsigned) else { return false };
    if difference == rest {
        whole == width && without_zext(editor, subtracted) == amount
    } else {
        op == Or && whole % width == 0 && without_mask(subtracted) == without_mask(amount)
    }
}

/// For each byte of a value, lowest first, which byte of the source it is. `None` stands for zero.
type Bytes = [Option<u8>; 8];

fn byte_swap(
    editor: &mut Editor,
    value: ValueId,
    op: BinaryOp,
    [left, right]: [ValueId; 2],
) -> Option<ValueId> {
    let size = size_of_bytes(editor, value).filter(|size| size % 2 == 0)?;
    let is_moved = |side: ValueId| matches!(editor.op(side), Op::Binary(Shl | LShr | And | Or));
    if op != Or || !is_moved(left) || !is_moved(right) {
        return None;
    }
    let mut tracer = Tracer { editor, source: None, fuel: MAX_TRACED };
    let bytes = merge(tracer.trace(left)?, tracer.trace(right)?)?;
    let source = tracer.source.filter(|&source| editor.ty(source) == editor.ty(value))?;
    if (0..size).any(|at| bytes[at] != Some((size - 1 - at) as u8)) {
        return None;
    }
    rewrite(editor, value, Op::Intrinsic(Intrinsic::ByteSwap), &[source], Flags::empty())
}

/// The size of an integer of up to eight whole bytes.
fn size_of_bytes(editor: &Editor, value: ValueId) -> Option<usize> {
    width_of(editor, value)
        .filter(|&width| width % 8 == 0 && width <= 64)
        .map(|width| width as usize / 8)
}

/// The `or` of two values, unless that mixes bytes.
fn merge(mut bytes: Bytes, others: Bytes) -> Option<Bytes> {
    for (byte, other) in bytes.iter_mut().zip(others) {
        if byte.is_some() && other.is_some() {
            return None;
        }
        *byte = byte.or(other);
    }
    Some(bytes)
}

/// Follows whole bytes back to the one value that they all come from.
struct Tracer<'a> {
    editor: &'a Editor,
    source: Option<ValueId>,
    fuel: u32,
}

impl Tracer<'_> {
    fn trace(&mut self, value: ValueId) -> Option<Bytes> {
        let editor = self.editor;
        self.fuel = self.fuel.checked_sub(1)?;
        let size = size_of_bytes(editor, value)?;
        let operand = |position| editor.operand(value, position);
        let mut bytes = Bytes::default();
        match editor.op(value) {
            Op::Binary(Or) => return merge(self.trace(operand(0))?, self.trace(operand(1))?),
            Op::Cast(CastOp::ZExt) => return self.trace(operand(0)),
            Op::Binary(op @ (Shl | LShr)) if let Some(by) = self.whole_bytes(operand(1), size) => {
                let before = self.trace(operand(0))?;
                let (from, to) = if op == Shl { (0, by) } else { (by, 0) };
                bytes[to..][..size - by].copy_from_slice(&before[from..][..size - by]);
            }
            Op::Binary(And) if let Some(mask) = self.byte_mask(operand(1)) => {
                let before = self.trace(operand(0))?;
                bytes = std::array::from_fn(|at| before[at].filter(|_| mask[at] != 0));
            }
            Op::Intrinsic(Intrinsic::FunnelLeft)
                if operand(0) == operand(1)
                    && let Some(by) = self.whole_bytes(operand(2), size) =>
            {
                bytes = self.trace(operand(0))?;
                bytes[..size].rotate_right(by);
            }
            _ if *self.source.get_or_insert(value) != value => return None,
            _ => bytes = std::array::from_fn(|at| (at < size).then_some(at as u8)),
        }
        Some(bytes)
    }

    /// A constant number of bits, as fewer than `size` bytes.
    fn whole_bytes(&self, amount: ValueId, size: usize) -> Option<usize> {
        let bits = usize::try_from(self.editor.as_int(amount)?.unsigned()).ok()?;
        (bits % 8 == 0 && bits / 8 < size).then_some(bits / 8)
    }

    /// The bytes of a constant, if each is all ones or all zeros.
    fn byte_mask(&self, mask: ValueId) -> Option<[u8; 16]> {
        let bytes = self.editor.as_int(mask)?.unsigned().to_le_bytes();
        bytes.iter().all(|&byte| byte == 0 || byte == u8::MAX).then_some(bytes)
    }
}
