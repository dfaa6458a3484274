//! `simplifycfg`: removes the blocks and branches that decide nothing.

mod selects;
mod threading;

use chrec_ir::{BlockId, Editor, Op};

use crate::Options;
use crate::cleanup::{Walk, bypass_empty_blocks, merge_blocks, propagate, remove_dead_code};

/// Each round takes apart one more level of nested choices.
const MAX_ROUNDS: usize = 8;

pub(crate) fn simplify_control_flow(editor: &mut Editor, options: &Options) -> bool {
    let mut changed = editor.prune().len() < editor.block_count();
    changed |= avoid_unreachable(editor);
    for round in 0.. {
        changed |= propagate(editor, None);
        changed |= remove_dead_code(editor, None);
        changed |= merge_blocks(editor, |_, _, _| true);
        if round == MAX_ROUNDS {
            break;
        }
        // Threading goes first: a `select` would hide which edge brings which constant.
        let walk = Walk::of(editor);
        if !threading::thread_edges(editor, &walk) {
            let selected = selects::form_selects(editor, &walk, options.select_budget as usize);
            let walk = if selected { Walk::of(editor) } else { walk };
            // A loop keeps its preheader and its latch, and so never shares a header or its hints.
            let leads_on =
                |editor: &Editor, block| !walk.is_cycle_head[editor.successors(block)[0]];
            if !(bypass_empty_blocks(editor, &walk, leads_on) || selected) {
                break;
            }
        }
        changed = true;
    }
    changed
}

/// Leads the edges to a bare `unreachable` somewhere else, since they are never taken.
fn avoid_unreachable(editor: &mut Editor) -> bool {
    let mut changed = false;
    for block in editor.blocks().collect::<Vec<_>>() {
        let is_bare = |target: BlockId| {
            editor.first(target).is_some_and(|first| editor[first].op == Op::Unreachable)
        };
        if !editor.successors(block).iter().any(|&target| is_bare(target)) {
            continue;
        }
        let terminator = editor.terminator(block);
        let data = &editor[terminator];
        match (&data.op, &data.targets[..]) {
            (Op::Branch, &[first, second]) if data.loop_hints().is_none() => {
                editor.set_jump(block, if is_bare(first) { second } else { first });
            }
            // A longer switch is better off with no test for its default.
            (Op::Switch, &[default, _, last]) if is_bare(default) => {
                let data = &mut editor[terminator];
                data.targets[0] = last;
                data.targets.pop();
                data.operands.pop();
                data.edit_notes(|notes| notes.weights.clear());
            }
            _ => continue,
        }
        changed = true;
    }
    changed
}
