//! `indvars`: folds what scalar evolution decides, rewrites exit values, widens counters and
//! merges those that are the same.

mod congruent;
mod known;
mod widen;

use std::fmt::Display;

use chrec_analysis::LoopId;
use chrec_ir::BlockId;
use rustc_hash::FxHashSet;

use super::loop_reduce::replace_exit_test;
use crate::PassContext;
use crate::remark::counted;
use crate::utilities::exit_values;
pub(super) use known::simplifications;

super::pass!(IndVars { expansion_budget: u32 }, "indvars", Nest, run);

/// An inner loop's exit value can make an outer phi a recurrence, so a nest gets several rounds.
const MAX_ROUNDS: usize = 4;

/// The loops that some round has changed, by their headers as they were when the pass began.
#[derive(Default)]
struct ChangedLoops(FxHashSet<Option<BlockId>>);

impl ChangedLoops {
    fn add(&mut self, context: &mut PassContext<'_>, id: LoopId, remark: impl Display) {
        self.0.insert(context.first_header(id));
        context.changed(id, remark);
    }

    fn contains(&self, context: &PassContext<'_>, id: LoopId) -> bool {
        self.0.contains(&context.first_header(id))
    }
}

fn run(context: &mut PassContext<'_>, options: &IndVars) {
    let mut changed = ChangedLoops::default();
    for number in 0..MAX_ROUNDS {
        let is_first = number == 0;
        let may_find_more = round(context, options, is_first, &mut changed);
        context.restore_loop_form();
        if !may_find_more {
            break;
        }
    }
    remove_spare_counters(context, options, &changed);
}

/// Simplifies, widens and computes exit values. Says whether another round may find more.
fn round(
    context: &mut PassContext<'_>,
    options: &IndVars,
    is_first: bool,
    changed: &mut ChangedLoops,
) -> bool {
    let (analysis, flow) = (context.scalar_evolution(), context.flow());
    let mut expander = None;
    let mut may_find_more = false;
    // Proofs are the costliest part, so only the first round tries them.
    for id in flow.loops.ids().filter(|_| is_first) {
        let found = simplifications(analysis, id);
        for simplification in &found {
            simplification.apply(&mut expander.get_or_insert_with(|| context.expander()).editor);
            may_find_more |= simplification.is_comparison(flow);
        }
        if !found.is_empty() {
            let instructions = counted(found.len(), "instruction");
            changed.add(context, id, format_args!("simplified {instructions}"));
        }
    }
    for (id, width) in widen::widen(analysis, &mut expander) {
        changed.add(context, id, format_args!("widened a counter to i{width}"));
    }
    // The rewrites above trust flags. A value that they have touched is no longer what its
    // expression says once those flags go, so a plan that drops any waits for the next round.
    let may_drop_flags = expander.is_none();
    for id in flow.loops.ids() {
        let mut exits = exit_values::worthwhile(analysis, id, options.expansion_budget);
        let planned = exits.len();
        exits.retain(|exit| may_drop_flags || !exit.drops_flags());
        may_find_more |= exits.len() < planned;
        if exits.is_empty() {
            continue;
        }
        for exit in &exits {
            exit.apply(expander.get_or_insert_with(|| context.expander()));
        }
        may_find_more |= flow.loops[id].parent.is_some();
        let values = counted(exits.len(), "exit value");
        changed.add(context, id, format_args!("computed {values} in advance"));
    }
    if let Some(expander) = expander {
        context.commit_tidy(expander.editor);
    }
    may_find_more
}

/// Merges equal counters, or else moves the exit test off one that serves nothing else.
fn remove_spare_counters(context: &mut PassContext<'_>, options: &IndVars, changed: &ChangedLoops) {
    let (analysis, flow) = (context.scalar_evolution(), context.flow());
    let mut expander = None;
    for id in flow.loops.ids() {
        let merges = congruent::merges(analysis, id);
        if !merges.is_empty() {
            for merge in &merges {
                merge.apply(&mut expander.get_or_insert_with(|| context.expander()).editor);
            }
            let counters = counted(merges.len(), "counter");
            context.changed(id, format_args!("merged {counters} into another"));
            continue;
        }
        let has_moved_test = flow.loops.is_leaf(id)
            && replace_exit_test(context, &mut expander, id, options.expansion_budget);
        if !has_moved_test && !changed.contains(context, id) {
            context.declined(id, "it has nothing to widen, merge, fold or compute in advance");
        }
    }
    if let Some(expander) = expander {
        context.commit_tidy(expander.editor);
    }
}
