//! What a few steps back through its operands show of a value's bits.

use chrec_ir::{
    BinaryOp, CastOp, Editor, Flags, FunctionAttributes, Int, Intrinsic, Op, Type, ValueId,
};

const MAX_DEPTH: u32 = 3;

/// The bits of an integer that may be set, unless it is poison. As a number this is an upper bound.
pub(super) fn possible_bits(editor: &Editor, value: ValueId) -> Option<Int> {
    let width = editor[value].ty.int_width().filter(|&width| width <= Int::MAX_WIDTH)?;
    Some(Int::new(width, possible(editor, value, MAX_DEPTH)))
}

pub(super) fn is_non_negative(editor: &Editor, value: ValueId) -> bool {
    possible_bits(editor, value).is_some_and(|bits| !bits.is_negative())
}

/// All bits up to the highest of `bits`.
fn smeared(bits: u128) -> u128 {
    u128::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0)
}

fn possible(editor: &Editor, value: ValueId, depth: u32) -> u128 {
    use BinaryOp::*;
    let data = &editor[value];
    let Type::Int(width @ ..=Int::MAX_WIDTH) = data.ty else { return u128::MAX };
    let all = Int::all_ones(width).unsigned();
    if let Some((low, high)) = data.range().filter(|(low, high)| low <= high) {
        return smeared(low.unsigned() | high.unsigned());
    }
    if data.is_constant() || depth == 0 {
        return editor.as_int(value).map_or(all, Int::unsigned);
    }
    let operand = |position| possible(editor, editor.operand(value, position), depth - 1);
    let amount = || {
        editor.as_int(data.operands[1]).map(Int::unsigned).filter(|&amount| amount < width.into())
    };
    let is_small = |bits: u128| bits <= all >> 1;
    let bound = |bound: Option<u128>| bound.filter(|&bound| bound <= all).map_or(all, smeared);
    all & match data.op {
        Op::Cast(CastOp::ZExt | CastOp::Trunc) => operand(0),
        Op::Binary(And) => operand(0) & operand(1),
        Op::Binary(Or | Xor) => operand(0) | operand(1),
        Op::Binary(Shl) => amount().map_or(all, |amount| operand(0) << amount),
        Op::Binary(op @ (LShr | AShr)) => match operand(0) {
            bits if op == AShr && !is_small(bits) => all,
            bits => amount().map_or(smeared(bits), |amount| bits >> amount),
        },
        Op::Binary(Add) => match operand(0) {
            left if is_small(left) => bound(left.checked_add(operand(1))),
            _ => all,
        },
        Op::Binary(Mul) => match operand(0) {
            left if is_small(left) => bound(left.checked_mul(operand(1))),
            _ => all,
        },
        Op::Binary(UDiv) => smeared(operand(0)),
        Op::Binary(URem) => smeared(operand(1).saturating_sub(1)),
        Op::Select => operand(1) | operand(2),
        Op::Call(_) if data.op.intrinsic() == Some(Intrinsic::UMin) => {
            smeared(operand(1).min(operand(2)))
        }
        _ => all,
    }
}

/// Whether a pointer is not null, unless it is poison.
pub(crate) fn is_non_null(editor: &Editor, pointer: ValueId) -> bool {
    editor[pointer].ty == Type::Pointer(0)
        && !editor.header().attributes.contains(FunctionAttributes::NULL_IS_VALID)
        && non_null(editor, pointer, &mut Vec::new(), &mut 16)
}

/// The phis in `open` are taken to be non-null, which is an induction over their iterations.
fn non_null(editor: &Editor, pointer: ValueId, open: &mut Vec<ValueId>, fuel: &mut u32) -> bool {
    let pointer = editor.resolve(pointer);
    let data = &editor[pointer];
    let is_readable = data.notes.as_ref().is_some_and(|notes| notes.dereferenceable > 0);
    if data.flags.contains(Flags::NONNULL) || is_readable || open.contains(&pointer) {
        return true;
    }
    let sources = match data.op {
        Op::Alloca(_) => return true,
        _ if *fuel == 0 => return false,
        Op::Gep(_) if data.flags.intersects(Flags::INBOUNDS | Flags::NUW) => &data.operands[..1],
        Op::Select => &data.operands[1..],
        Op::Phi if data.operands.len() <= 4 => &data.operands[..],
        _ => return false,
    };
    *fuel -= 1;
    open.extend(data.is_phi().then_some(pointer));
    sources.iter().all(|&source| non_null(editor, source, open, fuel))
}
