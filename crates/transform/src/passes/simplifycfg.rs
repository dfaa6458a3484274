//! `simplifycfg`: removes the blocks and branches that decide nothing.

mod selects;
mod threading;

use chrec_ir::{BlockId, Editor, Op};

use crate::PassContext;
use crate::utilities::{
    BlockOrder, bypass_empty_blocks, merge_blocks, propagate, remove_dead_code,
};

super::pass!(SimplifyCfg { select_budget: u32 }, "simplifycfg", Function, run);

/// Each round takes apart one more level of nested choices.
const MAX_ROUNDS: usize = 8;

fn run(context: &mut PassContext<'_>, options: &SimplifyCfg) {
    let mut editor = context.editor();
    simplify_control_flow(&mut editor, options);
    context.commit(editor);
}

fn simplify_control_flow(editor: &mut Editor, options: &SimplifyCfg) {
    editor.prune();
    avoid_unreachable(editor);
    for round in 0.. {
        propagate(editor);
        remove_dead_code(editor);
        merge_blocks(editor, |_, _, _| true);
        if round == MAX_ROUNDS {
            break;
        }
        // Threading goes first: a `select` would hide which edge brings which constant.
        let walk = BlockOrder::of(editor);
        if !threading::thread_edges(editor, &walk) {
            let selected = selects::form_selects(editor, &walk, options.select_budget as usize);
            let walk = if selected { BlockOrder::of(editor) } else { walk };
            // A loop keeps its preheader and its latch, and so never shares a header or its hints.
            let leads_on =
                |editor: &Editor, block| !walk.is_cycle_head[editor.successors(block)[0]];
            if !(bypass_empty_blocks(editor, &walk, leads_on) || selected) {
                break;
            }
        }
    }
}

/// Leads the edges to a bare `unreachable` somewhere else, since they are never taken.
fn avoid_unreachable(editor: &mut Editor) {
    for block in editor.blocks().collect::<Vec<_>>() {
        let is_bare = |target: BlockId| {
            editor.first(target).is_some_and(|first| editor.op(first) == Op::Unreachable)
        };
        if !editor.successors(block).iter().any(|&target| is_bare(target)) {
            continue;
        }
        let terminator = editor.terminator(block);
        let data = editor.get(terminator);
        match (data.op, data.targets) {
            (Op::Branch, &[first, second]) if data.loop_hints().is_none() => {
                editor.set_jump(block, if is_bare(first) { second } else { first });
            }
            // A longer switch is better off with no test for its default.
            (Op::Switch, &[default, _, last]) if is_bare(default) => {
                editor.targets_mut(terminator)[0] = last;
                editor.swap_remove_incoming(terminator, 2);
                editor.set_weights(terminator, &[]);
            }
            _ => {}
        }
    }
}
