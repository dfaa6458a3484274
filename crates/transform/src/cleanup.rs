//! The folding and removal of dead code that leave tidy output. It all works on an editor, so a
//! pass tidies up before it commits and no untidy revision is ever made.

mod aggregates;
mod bits;
mod blocks;
mod branches;
mod canonical;
mod compares;
mod dead_code;
mod floats;
mod fold;
mod propagate;
mod speculation;

use chrec_ir::{BlockId, Editor, Id, OriginRef, Origins, ValueId};

use crate::Options;
pub(crate) use bits::is_non_null;
pub(crate) use blocks::{Predecessors, bypass_empty_blocks, merge_blocks, predecessors};
pub(crate) use canonical::simplify;
pub(crate) use compares::decide;
pub(crate) use dead_code::remove_dead_code;
pub(crate) use fold::only_incoming;
pub(crate) use propagate::{Walk, propagate, target_for};
pub(crate) use speculation::{is_cheap, is_plain_function, is_speculatable};

/// `instsimplify`: folds constants and brings instructions into their canonical forms.
pub(crate) fn simplify_instructions(editor: &mut Editor, _: &Options) -> bool {
    let changed = propagate(editor, None);
    if changed {
        remove_dead_code(editor, None);
    }
    changed
}

/// `dce`: removes the instructions that nothing observable depends on.
pub(crate) fn eliminate_dead_code(editor: &mut Editor, _: &Options) -> bool {
    let lost_blocks = editor.prune().len() < editor.block_count();
    remove_dead_code(editor, None) || lost_blocks
}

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
    let is_new_value = |origin: OriginRef<'_, ValueId>| {
        origin.as_kept().is_none_or(|kept| {
            earlier.is_some_and(|earlier| earlier.value(kept).as_kept().is_none())
        })
    };
    let is_new_block = |editor: &Editor, block: BlockId| {
        let kept = editor.block_origin(block).as_kept();
        kept.is_none_or(|kept| {
            earlier.is_some_and(|earlier| earlier.block(kept).as_kept().is_none())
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
    bypass_empty_blocks(editor, &Walk::of(editor), is_new_block);
}
