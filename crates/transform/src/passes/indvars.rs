//! `indvars`: folds what scalar evolution decides, rewrites exit values, widens counters and
//! merges those that are the same.

mod congruent;
mod known;
mod widen;

use chrec_analysis::LoopId;
use chrec_ir::BlockId;
use rustc_hash::FxHashSet;

use super::emit::Emitter;
use super::exit_values;
use super::reduce::replace_exit_test;
use crate::progress::Progress;
pub(super) use known::simplifications;

/// An inner loop's exit value can make an outer phi a recurrence, so a nest gets several rounds.
const MAX_ROUNDS: usize = 4;

pub(crate) fn simplify_induction(progress: &mut Progress<'_>) {
    let mut changed = FxHashSet::default();
    for number in 0..MAX_ROUNDS {
        let again = round(progress, number == 0, &mut changed);
        progress.restore_loop_form();
        if !again {
            break;
        }
    }
    let (analysis, flow) = (progress.analysis(), progress.flow());
    let mut emitter = None;
    for id in flow.loops.ids() {
        let merges = congruent::merges(analysis, id);
        if !merges.is_empty() {
            let editor = &mut emitter.get_or_insert_with(|| Emitter::new(flow)).editor;
            merges.iter().for_each(|merge| merge.apply(editor));
            progress
                .changed(id, format!("merged {} into another", counted(merges.len(), "counter")));
            continue;
        }
        let moved =
            flow.loops.is_leaf(id) && replace_exit_test(progress, &mut emitter, id).is_some();
        if !moved && !changed.contains(&progress.first_header(id)) {
            progress.declined(id, "it has nothing to widen, merge, fold or compute in advance");
        }
    }
    emitter.into_iter().for_each(|emitter| progress.commit_tidy(emitter.editor));
}

/// Says whether another round may find more.
fn round(
    progress: &mut Progress<'_>,
    is_first: bool,
    changed: &mut FxHashSet<Option<BlockId>>,
) -> bool {
    let (analysis, flow) = (progress.analysis(), progress.flow());
    let mut emitter = None;
    let mut again = false;
    let mut report = |progress: &mut Progress<'_>, id: LoopId, message: String| {
        changed.insert(progress.first_header(id));
        progress.changed(id, message);
    };
    for id in flow.loops.ids() {
        let simpler = if is_first { simplifications(analysis, id) } else { Vec::new() };
        if !simpler.is_empty() {
            let emitter = emitter.get_or_insert_with(|| Emitter::new(flow));
            simpler.iter().for_each(|simplification| simplification.apply(&mut emitter.editor));
            again |= simpler.iter().any(|simplification| simplification.is_comparison(flow));
            report(progress, id, format!("simplified {}", counted(simpler.len(), "instruction")));
        }
    }
    for (id, width) in widen::widen(analysis, &mut emitter) {
        report(progress, id, format!("widened a counter to i{width}"));
    }
    // The rewrites above trust flags. A value that they have touched is no longer what its
    // expression says once those flags go, so a plan that drops any waits for the next round.
    let may_drop_flags = emitter.is_none();
    for id in flow.loops.ids() {
        let mut exits = exit_values::worthwhile(analysis, id, progress.options);
        let planned = exits.len();
        exits.retain(|exit| may_drop_flags || !exit.drops_flags());
        again |= exits.len() < planned;
        if !exits.is_empty() {
            exits
                .iter()
                .for_each(|exit| exit.apply(emitter.get_or_insert_with(|| Emitter::new(flow))));
            again |= flow.loops[id].parent.is_some();
            report(
                progress,
                id,
                format!("computed {} in advance", counted(exits.len(), "exit value")),
            );
        }
    }
    emitter.into_iter().for_each(|emitter| progress.commit_tidy(emitter.editor));
    again
}

/// `1 counter`, `2 counters`
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
