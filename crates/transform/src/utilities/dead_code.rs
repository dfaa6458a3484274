//! Removes the instructions that nothing observable depends on, cycles of phis included.

use chrec_ir::{Editor, Intrinsic, Op, Table, ValueId};

/// Says whether it removed anything.
pub(crate) fn remove_dead_code(editor: &mut Editor) -> bool {
    let mut live = Table::filled(editor.value_count(), false);
    let mut pending: Vec<ValueId> = Vec::with_capacity(live.len());
    let mut candidates = Vec::with_capacity(live.len());
    for block in editor.blocks() {
        let is_read_only = Some(block) == editor.prelude();
        for value in editor.instructions(block) {
            if !is_read_only && (editor.get(value).is_removable() || says_nothing(editor, value)) {
                candidates.push(value);
            } else {
                live[value] = true;
                pending.push(value);
            }
        }
    }
    while let Some(value) = pending.pop() {
        editor.resolve_operands(value);
        for &operand in editor.get(value).operands {
            if !std::mem::replace(&mut live[operand], true) {
                pending.push(operand);
            }
        }
    }
    candidates.retain(|&value| !live[value]);
    for &value in &candidates {
        editor.remove(value);
    }
    !candidates.is_empty()
}

/// Whether this assumes `true`, with no bundles.
#[inline]
fn says_nothing(editor: &Editor, value: ValueId) -> bool {
    editor.op(value) == Op::Intrinsic(Intrinsic::Assume)
        && matches!(editor.get(value).operands, &[condition] if editor.resolved(condition).int() == Some(-1))
}
