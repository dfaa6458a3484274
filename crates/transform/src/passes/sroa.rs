//! `mem2reg` and `sroa`: turn local variables in memory into SSA values.

mod aggregate_phis;
mod budget;
mod promote;
mod slices;
mod split;
mod uses;

use chrec_analysis::Flow;
use chrec_ir::{Editor, Op, Value, ValueId};

use crate::PassContext;
use crate::utilities::{SsaBuilder, merge_blocks, propagate, remove_dead_code, simplify};

// Promotes the variables that are only ever loaded and stored whole.
super::pass!(Mem2Reg, "mem2reg", Function, |context| run(context, false));
// Also cuts small aggregates into variables of their own.
super::pass!(Sroa, "sroa", Function, |context| run(context, true));

/// Each round uncovers the variables whose addresses only the last round's variables held.
const MAX_ROUNDS: usize = 8;

fn run(context: &mut PassContext<'_>, splitting: bool) {
    let flow = context.flow();
    let body = &*flow.body;
    let is_aggregate = |phi: ValueId| body.ty(phi).member(0).is_some();
    let has_work = body.instructions(body.entry()).any(|value| is_variable(body.get(value)))
        || splitting && body.blocks().any(|block| body.phis(block).any(is_aggregate));
    if !has_work {
        return;
    }
    let mut editor = context.editor();
    let mut ssa = SsaBuilder::new(&flow.cfg, &flow.dominators);
    let mut changed = false;
    for round in 0..MAX_ROUNDS {
        let promoted = promote::promote(&mut editor, flow, &mut ssa);
        let unpacked = splitting && unpack_addresses(&mut editor, flow);
        // The last round only promotes what the one before has cut.
        let split = splitting && round + 1 < MAX_ROUNDS && split::split(&mut editor, flow);
        changed |= promoted.any || unpacked || split;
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

/// Where a variable's address is a member of an aggregate, gives it straight to those that extract
/// it. Once the aggregate is gone, nothing hides what becomes of the variable. Says whether it did.
fn unpack_addresses(editor: &mut Editor, flow: &Flow) -> bool {
    let holds_address = |value: ValueId| {
        editor.op(value) == Op::InsertValue
            && promote::points_to_variable(editor, editor.operand(value, 1))
    };
    if !editor.all_instructions().any(holds_address) {
        return false;
    }
    let blocks = flow.dominators.preorder().iter();
    let extractions: Vec<ValueId> = blocks
        .flat_map(|&block| editor.instructions(block))
        .filter(|&value| editor.op(value) == Op::ExtractValue)
        .collect();
    let mut changed = false;
    for extraction in extractions {
        editor.resolve_operands(extraction);
        if let Some(member) = simplify(editor, extraction).filter(|&member| member != extraction) {
            editor.replace(extraction, member);
            changed = true;
        }
    }
    if changed {
        remove_dead_code(editor);
    }
    changed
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
