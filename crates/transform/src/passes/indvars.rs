//! `indvars`: folds what scalar evolution decides, rewrites exit values, widens counters and
//! merges those that are the same.

mod congruent;
mod known;
mod widen;

use chrec_analysis::LoopId;
use chrec_ir::BlockId;
use rustc_hash::FxHashSet;

use super::loop_reduce::replace_exit_test;
use crate::PassContext;
use crate::remark::counted;
use crate::utilities::{Expander, exit_values};
pub(super) use known::simplifications;

super::pass!(IndVars { expansion_budget: u32 }, "indvars", Nest, run);

/// An inner loop's exit value can make an outer phi a recurrence, so a nest gets several rounds.
const MAX_ROUNDS: usize = 4;

fn run(context: &mut PassContext<'_>, options: &IndVars) {
    let mut changed = FxHashSet::default();
    for number in 0..MAX_ROUNDS {
        let again = round(context, options, number == 0, &mut changed);
        context.restore_loop_form();
        if !again {
            break;
        }
    }
    let (analysis, flow) = (context.scalar_evolution(), context.flow());
    let mut expander = None;
    for id in flow.loops.ids() {
        let merges = congruent::merges(analysis, id);
        if !merges.is_empty() {
            let editor = &mut expander.get_or_insert_with(|| Expander::new(flow)).editor;
            merges.iter().for_each(|merge| merge.apply(editor));
            context.changed(
                id,
                format_args!("merged {} into another", counted(merges.len(), "counter")),
            );
            continue;
        }
        let moved = flow.loops.is_leaf(id)
            && replace_exit_test(context, &mut expander, id, options.expansion_budget).is_some();
        if !moved && !changed.contains(&context.first_header(id)) {
            context.declined(id, "it has nothing to widen, merge, fold or compute in advance");
        }
    }
    expander.into_iter().for_each(|expander| context.commit_tidy(expander.editor));
}

/// Says whether another round may find more.
fn round(
    context: &mut PassContext<'_>,
    options: &IndVars,
    is_first: bool,
    changed: &mut FxHashSet<Option<BlockId>>,
) -> bool {
    let (analysis, flow) = (context.scalar_evolution(), context.flow());
    let mut expander = None;
    let mut again = false;
    let mut report =
        |context: &mut PassContext<'_>, id: LoopId, message: std::fmt::Arguments<'_>| {
            changed.insert(context.first_header(id));
            context.changed(id, message);
        };
    for id in flow.loops.ids() {
        let simpler = if is_first { simplifications(analysis, id) } else { Vec::new() };
        if !simpler.is_empty() {
            let expander = expander.get_or_insert_with(|| Expander::new(flow));
            simpler.iter().for_each(|simplification| simplification.apply(&mut expander.editor));
            again |= simpler.iter().any(|simplification| simplification.is_comparison(flow));
            report(
                context,
                id,
                format_args!("simplified {}", counted(simpler.len(), "instruction")),
            );
        }
    }
    for (id, width) in widen::widen(analysis, &mut expander) {
        report(context, id, format_args!("widened a counter to i{width}"));
    }
    // The rewrites above trust flags. A value that they have touched is no longer what its
    // expression says once those flags go, so a plan that drops any waits for the next round.
    let may_drop_flags = expander.is_none();
    for id in flow.loops.ids() {
        let mut exits = exit_values::worthwhile(analysis, id, options.expansion_budget);
        let planned = exits.len();
        exits.retain(|exit| may_drop_flags || !exit.drops_flags());
        again |= exits.len() < planned;
        if !exits.is_empty() {
            exits
                .iter()
                .for_each(|exit| exit.apply(expander.get_or_insert_with(|| Expander::new(flow))));
            again |= flow.loops[id].parent.is_some();
            report(
                context,
                id,
                format_args!("computed {} in advance", counted(exits.len(), "exit value")),
            );
        }
    }
    expander.into_iter().for_each(|expander| context.commit_tidy(expander.editor));
    again
}
