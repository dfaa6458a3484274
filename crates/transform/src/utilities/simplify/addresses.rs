//! Chains of `getelementptr`, and the distance and the order of two addresses.

use chrec_ir::{BinaryOp, CastOp, Editor, Flags, Instruction, Int, Op, Predicate, Type, ValueId};

use super::fold::{join_addresses, joined_flags};
use super::{rewrite, rewrite_with_constant, width_of};

/// Whether an integer of type `ty` holds just the address of `pointer`.
pub(super) fn is_address_wide(editor: &Editor, pointer: ValueId, ty: &Type) -> bool {
    let &Type::Pointer(space) = editor.ty(pointer) else { return false };
    let layout = editor.header().target.pointer(space);
    layout.integral && layout.index_width == layout.width && *ty == Type::Int(layout.width)
}

/// Two constant steps become one. It counts bytes if they are over different types.
pub(super) fn join(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let inner = editor.operand(value, 0);
    if editor.op(inner) != Op::Gep || editor.get(inner).is_constant() {
        return None;
    }
    if let Some(joined) = join_addresses(editor, value) {
        return Some(joined);
    }
    let (first, second) =
        (editor.get(inner).constant_offset()?, editor.get(value).constant_offset()?);
    let flags = joined_flags(editor, [inner, value], first < 0 || second < 0);
    let bytes = Int::from_signed(index_width(editor, value)?, (first + second).into());
    let operands = [editor.operand(inner, 0), editor.int(bytes)];
    editor.rewrite(
        value,
        Instruction::new(Op::Gep, editor.ty(value).clone(), &operands).with_flags(flags),
    );
    Some(value)
}

fn index_width(editor: &Editor, pointer: ValueId) -> Option<u32> {
    let &Type::Pointer(space) = editor.ty(pointer) else { return None };
    Some(editor.target().pointer(space).index_width)
}

/// The pointer whose address, no more and no less, `value` is.
pub(super) fn as_address(editor: &Editor, value: ValueId) -> Option<ValueId> {
    if editor.op(value) != Op::Cast(CastOp::PointerToInt) {
        return None;
    }
    Some(editor.operand(value, 0))
        .filter(|&pointer| is_address_wide(editor, pointer, editor.ty(value)))
}

/// A `getelementptr` with one index, which is as wide as an offset.
#[derive(Clone, Copy)]
struct Element {
    base: ValueId,
    index: ValueId,
    /// In bytes. It is positive.
    size: Int,
    flags: Flags,
}

impl Element {
    fn of(editor: &Editor, pointer: ValueId) -> Option<Element> {
        let data = editor.get(pointer);
        if data.op != Op::Gep || data.operands.len() != 2 || !data.element().is_certain() {
            return None;
        }
        let [base, index] = [0, 1].map(|position| editor.operand(pointer, position));
        let (width, size) = (width_of(editor, index)?, u128::from(data.element().size()?));
        if index_width(editor, pointer)? != width
            || size == 0
            || size > Int::greatest(width, true).unsigned()
        {
            return None;
        }
        Some(Element { base, index, size: Int::new(width, size), flags: data.flags })
    }
}

/// The base of a constant step and its bytes, or the pointer itself and none.
fn split_offset(editor: &Editor, pointer: ValueId) -> (ValueId, i32) {
    match editor.get(pointer).constant_offset() {
        Some(offset) => (editor.operand(pointer, 0), offset),
        None => (pointer, 0),
    }
}

/// `&p[i] - p` is `i` times the size of an element.
pub(super) fn distance(
    editor: &mut Editor,
    value: ValueId,
    [end, start]: [ValueId; 2],
) -> Option<ValueId> {
    let (end, start) = (as_address(editor, end)?, as_address(editor, start)?);
    let [(end_base, end_offset), (start_base, start_offset)] =
        [end, start].map(|side| split_offset(editor, side));
    if end_base == start_base {
        let bytes = Int::from_signed(width_of(editor, value)?, (end_offset - start_offset).into());
        return Some(editor.int(bytes));
    }
    let element = Element::of(editor, end).filter(|element| element.base == start)?;
    let mut flags = element.flags & Flags::NUW;
    flags.set(Flags::NSW, element.flags.contains(Flags::NUSW));
    rewrite_with_constant(
        editor,
        value,
        Op::Binary(BinaryOp::Mul),
        (element.index, element.size),
        flags,
    )
}

/// Compares the offsets in place of two pointers that have one base. Under `nusw` an address does
/// not wrap, so the unsigned order of addresses is the signed order of offsets.
pub(super) fn compare(
    editor: &mut Editor,
    value: ValueId,
    predicate: Predicate,
    [left, right]: [ValueId; 2],
) -> Option<ValueId> {
    if predicate.is_signed() || editor.op(left) != Op::Gep && editor.op(right) != Op::Gep {
        return None;
    }
    let stays_in_order = |pointer: ValueId| editor.get(pointer).flags.contains(Flags::NUSW);
    let [(left_base, left_offset), (right_base, right_offset)] =
        [left, right].map(|side| split_offset(editor, side));
    if left_base == right_base {
        let is_ordered =
            [left, right].iter().all(|&side| side == left_base || stays_in_order(side));
        let truth = predicate.holds_for(left_offset.cmp(&right_offset));
        return (is_ordered || predicate.is_equality()).then(|| editor.bool(truth));
    }

    let [one, other] =
        [left, right].map(|side| Element::of(editor, side).filter(|_| stays_in_order(side)));
    let indices = match (one, other) {
        (Some(one), Some(other)) if (one.base, one.size) == (other.base, other.size) => {
            [one.index, other.index]
        }
        (Some(one), _) if one.base == right => [one.index, editor.int(Int::zero(one.size.width()))],
        (_, Some(other)) if other.base == left => {
            [editor.int(Int::zero(other.size.width())), other.index]
        }
        _ => return None,
    };
    rewrite(editor, value, Op::Compare(predicate.with_sign(true)), &indices, Flags::empty())
}
