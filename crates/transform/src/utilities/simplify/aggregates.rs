//! Sees through `insertvalue` and `extractvalue`.

use chrec_ir::{Editor, Op, ValueId};

use super::intrinsics::checked_member;

/// How many `insertvalue`s are looked through.
const MAX_CHAIN: usize = 32;

pub(super) fn extract(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let own: smallvec::SmallVec<[u32; 4]> = editor.get(value).path().into();
    let (mut path, mut whole, ty) = (&own[..], editor.operand(value, 0), editor.ty(value).clone());
    for _ in 0..MAX_CHAIN {
        let Some((&index, rest)) = path.split_first() else { return Some(whole) };
        let inserted = editor.get(whole).path();
        (whole, path) = match editor.op(whole) {
            Op::InsertValue => match path.strip_prefix(inserted) {
                Some(inside) => (editor.operand(whole, 1), inside),
                None if inserted.starts_with(path) => return None,
                None => (editor.operand(whole, 0), path),
            },
            Op::Aggregate => (editor.get(whole).operands[index as usize], rest),
            Op::Undef => return Some(editor.undef(ty)),
            Op::Poison => return Some(editor.poison(ty)),
            Op::Null => return Some(editor.zero(ty)),
            _ => return checked_member(editor, value, whole, index),
        };
    }
    None
}

/// An aggregate that is put together from all the members of another is that other.
pub(super) fn insert(editor: &Editor, value: ValueId) -> Option<ValueId> {
    let count = u64::from(editor.get(value).path()[0]) + 1;
    if count > MAX_CHAIN as u64 || editor.ty(value).member(count).is_some() {
        return None;
    }
    let (mut whole, mut source) = (value, None);
    for index in (0..count as u32).rev() {
        if editor.op(whole) != Op::InsertValue || editor.get(whole).path() != [index] {
            return None;
        }
        let member = editor.operand(whole, 1);
        if editor.op(member) != Op::ExtractValue || editor.get(member).path() != [index] {
            return None;
        }
        let from = editor.operand(member, 0);
        if *source.get_or_insert(from) != from {
            return None;
        }
        whole = editor.operand(whole, 0);
    }
    source.filter(|&source| *editor.ty(source) == *editor.ty(value))
}
