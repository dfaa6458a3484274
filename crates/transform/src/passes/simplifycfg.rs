//! `simplifycfg`: removes the blocks and branches that decide nothing.

mod dead_ends;
mod selects;
mod switches;
mod threading;

use chrec_ir::Editor;

use crate::PassContext;
use crate::utilities::{
    BlockOrder, bypass_empty_blocks, merge_blocks, propagate, remove_dead_code,
};

super::pass!(SimplifyCfg { select_budget: u32, has_host: bool }, "simplifycfg", Function, run);

/// Each round takes apart one more level of nested choices.
const MAX_ROUNDS: usize = 8;

fn run(context: &mut PassContext<'_>, options: &SimplifyCfg) {
    if context.code().body(context.db()).block_count() == 1 {
        return;
    }
    let mut editor = context.editor();
    simplify_control_flow(&mut editor, options);
    context.commit(editor);
}

fn simplify_control_flow(editor: &mut Editor, options: &SimplifyCfg) {
    editor.prune();
    dead_ends::cut_dead_ends(editor);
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
            if !(bypass_empty_blocks(editor, &walk, leads_on)
                || selected
                || switches::simplify_switches(editor, &walk.order, !options.has_host))
            {
                break;
            }
        }
    }
}
