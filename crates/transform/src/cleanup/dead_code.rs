//! Removes the instructions that nothing observable depends on, cycles of phis included.

use chrec_ir::{BlockId, Editor, Intrinsic, Op, Table, ValueId};

/// Spares everything in `read_only`. Says whether it removed anything.
pub(crate) fn remove_dead_code(editor: &mut Editor, read_only: Option<BlockId>) -> bool {
    let mut live = Table::filled(editor.value_count(), false);
    let (mut pending, mut candidates): (Vec<ValueId>, Vec<ValueId>) =
        (Vec::with_capacity(live.len()), Vec::with_capacity(live.len()));
    for block in editor.blocks() {
        for value in editor.instructions(block) {
            if Some(block) != read_only
                && (editor[value].is_removable() || says_nothing(editor, value))
            {
                candidates.push(value);
            } else {
                live[value] = true;
                pending.push(value);
            }
        }
    }
    while let Some(value) = pending.pop() {
        editor.resolve_operands(value);
        pending.extend(
            editor[value]
                .operands
                .iter()
                .filter(|&&operand| !std::mem::replace(&mut live[operand], true)),
        );
    }
    candidates.retain(|&value| !live[value]);
    candidates.iter().for_each(|&value| editor.remove(value));
    !candidates.is_empty()
}

/// Whether this assumes `true`, with no bundles.
#[inline]
fn says_nothing(editor: &Editor, value: ValueId) -> bool {
    editor[value].op.intrinsic() == Some(Intrinsic::Assume)
        && editor[value].operands.len() == 2
        && editor[editor.operand(value, 1)].op == Op::Int(-1)
}
