//! The folding and removal of dead code that leave tidy output. It all works on an editor, so a
//! pass tidies up before it commits and no untidy revision is ever made.

mod blocks;
mod dead_code;
mod fold;
mod propagate;

use chrec_ir::{BlockId, Editor, Id, Origin, Origins, ValueId};

pub(crate) use dead_code::remove_dead_code;

/// Tidies a nest, keeping its prelude as it is and its loops in form.
pub(crate) fn tidy_nest(editor: &mut Editor) {
    let prelude = BlockId::at(0);
    propagate::propagate(editor, Some(prelude));
    blocks::merge_blocks(editor, |_, block, _| block != prelude);
    remove_dead_code(editor, Some(prelude));
}

/// After a splice, takes away what only the loop form or the old loops needed. `earlier` leads
/// from the editor's body back to the one without that form, whose own shape is left alone.
pub(crate) fn remove_scaffolding(editor: &mut Editor, earlier: Option<&Origins>) {
    let is_new_value = |origin: &Origin<ValueId>| {
        origin.as_kept().is_none_or(|kept| {
            earlier.is_some_and(|earlier| earlier.values[kept].as_kept().is_none())
        })
    };
    let is_new_block = |editor: &Editor, block: BlockId| {
        let kept = editor.block_origin(block).as_kept();
        kept.is_none_or(|kept| {
            earlier.is_some_and(|earlier| earlier.blocks[kept].as_kept().is_none())
        })
    };
    for block in editor.prune() {
        for phi in editor.phis(block) {
            if is_new_value(editor.origin(phi))
                && let Some(value) = fold::only_incoming(editor, phi, |_| true)
            {
                editor.replace(phi, value);
            }
        }
    }
    remove_dead_code(editor, None);
    blocks::merge_blocks(editor, |editor, block, next| {
        let (new, next_new) = (is_new_block(editor, block), is_new_block(editor, next));
        if new && !next_new {
            editor.swap_block_origins(block, next);
        }
        new || next_new
    });
    blocks::bypass_empty_blocks(editor, is_new_block);
}
