//! Folds loads from globals whose contents are known.

use chrec_ir::{Editor, Flags, Instruction, Int, Type, ValueId};

/// The constant that a load gives. The address of another global is not among the known bytes: that
/// needs a name, and so comes as an import.
pub(super) fn fold_load(editor: &mut Editor, load: ValueId) -> Option<ValueId> {
    let data = editor.get(load);
    if data.flags.contains(Flags::VOLATILE) || data.atomic().is_some() {
        return None;
    }
    let (contents, offset) = editor.contents_at(data.operands[0])?;
    let (ty, target) = (data.ty.clone(), editor.target());
    let size = target.store_size(&ty)?;
    let bytes = contents.read(offset, size)?.to_vec();
    if bytes.iter().all(|&byte| byte == 0) && ty.is_scalar() && !matches!(ty, Type::Pointer(1..)) {
        return Some(editor.zero(ty));
    }
    let Some((lanes, false)) = ty.lanes() else { return number(editor, &ty, &bytes) };
    let lane = ty.scalar();
    if target.bits(&lane)? * u64::from(lanes) != size * 8 || !target.bits(&lane)?.is_multiple_of(8)
    {
        return None;
    }
    let numbers =
        bytes.chunks(bytes.len() / lanes as usize).map(|bytes| number(editor, &lane, bytes));
    let numbers: Vec<ValueId> = numbers.collect::<Option<_>>()?;
    Some(editor.constant(Instruction::new(chrec_ir::Op::Aggregate, ty, &numbers)))
}

/// The number with these bytes, lowest first.
fn number(editor: &mut Editor, ty: &Type, bytes: &[u8]) -> Option<ValueId> {
    let mut word = [0; 16];
    word.get_mut(..bytes.len())?.copy_from_slice(bytes);
    let bits = u128::from_le_bytes(word);
    match *ty {
        // What an `i1` or an `i20` reads of a byte with other bits set is not defined.
        Type::Int(width) if bits.checked_shr(width).unwrap_or(0) == 0 => {
            Some(editor.int(Int::new(width, bits)))
        }
        Type::Float(kind) if kind.bits() <= 64 => {
            Some(editor.constant(Instruction::float(ty.clone(), bits as u64)))
        }
        _ => None,
    }
}
