//! `mem2reg` and `sroa`: turn local variables in memory into SSA values.

mod aggregate_phis;
mod promote;
mod slices;
mod split;
mod uses;

use chrec_analysis::Flow;
use chrec_ir::{Editor, Op, Value, ValueId};

use crate::PassContext;
use crate::utilities::{SsaBuilder, merge_blocks, propagate, remove_dead_code};

// Promotes the variables that are only ever loaded and stored whole.
super::pass!(Mem2Reg, "mem2reg", Function, |context| run(context, false));
// Also cuts small aggregates into variables of their own.
super::pass!(Sroa, "sroa", Function, |context| run(context, true));

/// Each round uncovers the variables whose addresses only the last round's variables held.
const MAX_ROUNDS: usize = 8;

fn run(context: &mut PassContext<'_>, splitting: bool) {
    let flow = context.flow();
    let body = &*flow.body;
    let is_aggregate_phi = |data: Value<'_>| data.is_phi() && data.ty.member(0).is_some();
    let has_work = body.instructions(body.entry()).any(|value| is_variable(body.get(value)))
        || splitting && body.values().any(|(_, data)| is_aggregate_phi(data));
    if !has_work {
        return;
    }
    let mut editor = context.editor();
    let mut ssa = SsaBuilder::new(&flow.cfg, &flow.dominators);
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
            propagate(&mut editor);
            remove_dead_code(&mut editor);
            // Without their stores many blocks are empty, and this revision is kept like any other.
            merge_blocks(&mut editor, |_, _, _| true);
        }
        context.commit(editor);
    }
}

/// Whether an instruction of the entry block makes room for one value.
fn is_variable(data: Value<'_>) -> bool {
    matches!(data.op, Op::Alloca) && !data.is_pinned()
}

/// The variables that are left, in order.
fn variables(editor: &Editor, flow: &Flow) -> Vec<ValueId> {
    let is_single = |&value: &ValueId| {
        let count = editor.get(value).operands.first();
        count.is_none_or(|&count| editor.resolved(count).int() == Some(1))
    };
    let entry = editor.instructions(flow.body.entry());
    entry.filter(|&value| is_variable(editor.get(value))).filter(is_single).collect()
}
