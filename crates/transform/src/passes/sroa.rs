//! `mem2reg` and `sroa`: turn local variables in memory into SSA values.

mod aggregate_phis;
mod promote;
mod slices;
mod split;
mod uses;

use chrec_analysis::Flow;
use chrec_ir::{Editor, Flags, Op, ValueData, ValueId};

use crate::cleanup::{merge_blocks, propagate, remove_dead_code};
use crate::progress::Progress;
use crate::ssa::Ssa;

/// Each round uncovers the variables whose addresses only the last round's variables held.
const MAX_ROUNDS: usize = 8;

/// Promotes the variables that are only ever loaded and stored whole.
pub(crate) fn promote_variables(progress: &mut Progress<'_>) {
    run(progress, false);
}

/// Also cuts small aggregates into variables of their own.
pub(crate) fn replace_aggregates(progress: &mut Progress<'_>) {
    run(progress, true);
}

fn run(progress: &mut Progress<'_>, splitting: bool) {
    let flow = progress.flow();
    let body = &*flow.body;
    let is_aggregate_phi = |data: &ValueData| data.is_phi() && data.ty.member(0).is_some();
    let has_work = body.instructions(body.entry()).any(|value| is_variable(&body[value]))
        || splitting && body.values().any(|(_, data)| is_aggregate_phi(data));
    if !has_work {
        return;
    }
    let mut editor = progress.editor();
    let mut ssa = Ssa::new(&flow.cfg, &flow.dominators);
    let mut changed = false;
    for round in 0..MAX_ROUNDS {
        let promoted = promote::promote(&mut editor, flow, &mut ssa);
        // The last round only promotes what the one before has cut.
        let split = splitting && round + 1 < MAX_ROUNDS && split::split(&mut editor, flow);
        changed |= promoted.any || split;
        if !split && !promoted.held_addresses {
            break;
        }
    }
    if splitting {
        changed |= aggregate_phis::split_phis(&mut editor, flow);
    }
    if changed {
        if splitting {
            propagate(&mut editor, None);
            remove_dead_code(&mut editor, None);
            // Without their stores many blocks are empty, and this revision is kept like any other.
            merge_blocks(&mut editor, |_, _, _| true);
        }
        progress.commit(editor);
    }
}

/// Whether an instruction of the entry block makes room for one value.
fn is_variable(data: &ValueData) -> bool {
    matches!(data.op, Op::Alloca(_)) && !data.flags.contains(Flags::PINNED)
}

/// The variables that are left, in order.
fn variables(editor: &Editor, flow: &Flow) -> Vec<ValueId> {
    let is_single = |&value: &ValueId| {
        let count = editor[value].operands.first();
        count.is_none_or(|&count| editor[count].op == Op::Int(1))
    };
    let entry = editor.instructions(flow.body.entry());
    entry.filter(|&value| is_variable(&editor[value])).filter(is_single).collect()
}
