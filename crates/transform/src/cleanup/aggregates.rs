//! Sees through `insertvalue` and `extractvalue`.

use chrec_ir::{Editor, Flags, Int, Op, Type, ValueId};

/// How many `insertvalue`s are looked through.
const MAX_CHAIN: usize = 32;

pub(super) fn extract(editor: &mut Editor, value: ValueId) -> Option<ValueId> {
    let Op::ExtractValue(path) = editor[value].op.clone() else { return None };
    let (mut path, mut whole, ty) =
        (&path[..], editor[value].operands[0], editor[value].ty.clone());
    for _ in 0..MAX_CHAIN {
        let Some((&index, rest)) = path.split_first() else { return Some(whole) };
        (whole, path) = match &editor[whole].op {
            Op::InsertValue(inserted) => match path.strip_prefix(&inserted[..]) {
                Some(inside) => (editor.operand(whole, 1), inside),
                None if inserted.starts_with(path) => return None,
                None => (editor.operand(whole, 0), path),
            },
            Op::Aggregate => (editor[whole].operands[index as usize], rest),
            op @ (Op::Undef | Op::Poison) => return Some(editor.simple_constant(op.clone(), ty)),
            Op::Null => {
                let zero = match ty {
                    Type::Int(_) => Op::Int(0),
                    Type::Float(kind) if kind.bits() <= 64 => Op::Float(0),
                    _ => Op::Null,
                };
                return Some(editor.simple_constant(zero, ty));
            }
            op => {
                let (op, signed) = op.intrinsic()?.checked_operation()?;
                let argument = |position| editor.as_int(editor[whole].operands[position]);
                let (left, right) = (argument(1)?, argument(2)?);
                return Some(editor.int(match index {
                    0 => left.binary(op, Flags::empty(), right).ok()?,
                    _ => Int::from_bool(left.overflows(op, right, signed)),
                }));
            }
        };
    }
    None
}

/// An aggregate that is put together from all the members of another is that other.
pub(super) fn insert(editor: &Editor, value: ValueId) -> Option<ValueId> {
    let Op::InsertValue(path) = &editor[value].op else { return None };
    let count = u64::from(path[0]) + 1;
    if count > MAX_CHAIN as u64 || editor[value].ty.member(count).is_some() {
        return None;
    }
    let (mut whole, mut source) = (value, None);
    for index in (0..count as u32).rev() {
        let Op::InsertValue(inserted) = &editor[whole].op else { return None };
        let member = editor.operand(whole, 1);
        let Op::ExtractValue(extracted) = &editor[member].op else { return None };
        let from = editor.operand(member, 0);
        if **inserted != [index] || inserted != extracted || *source.get_or_insert(from) != from {
            return None;
        }
        whole = editor.operand(whole, 0);
    }
    source.filter(|&source| editor[source].ty == editor[value].ty)
}
