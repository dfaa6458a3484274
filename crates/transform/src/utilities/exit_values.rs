//! Computes before a loop the values that it would leave behind.

use std::cell::LazyCell;

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{BlockId, Effects, Origin, ValueId};
use chrec_scev::{Analysis, Expansion, Request, Variation};

use super::{Expander, LoopContents, is_cold_exit, needed_by};

/// What a closed form may cost if the loop has to compute the value anyway.
const CHEAP: u32 = 3;
/// How many times the usual budget it may cost if the loop can then go.
const DELETION_FACTOR: u32 = 8;
/// How many of a loop's exits are looked at.
const MAX_EXITS: usize = 16;

/// A closed form for what an exit's phi takes from one block.
pub(crate) struct ExitValue<'db> {
    pub(crate) id: LoopId,
    pub(crate) phi: ValueId,
    pub(crate) from: BlockId,
    /// What the phi takes now.
    pub(crate) value: ValueId,
    plan: &'db Expansion,
}

/// The closed forms that are worth their cost.
pub(crate) fn worthwhile<'db>(
    analysis: Analysis<'db>,
    id: LoopId,
    budget: u32,
) -> Vec<ExitValue<'db>> {
    let (flow, body) = (analysis.flow, analysis.body());
    // A cold exit is taken once at most, so what only it is told is not worth any work in advance.
    let mut all = closed_forms(analysis, id, |exit, value| {
        !is_cold_exit(body, exit)
            && (analysis.variations()[value] == Variation::None || analysis.regular_values()[value])
    });
    let needed_anyway = LazyCell::new(|| {
        let with_effects =
            flow.instructions_of(id).filter(|&value| !body.get(value).is_removable());
        needed_by(flow, id, with_effects, |_| false)
    });
    let solved = all.len();
    let loop_can_go = LazyCell::new(|| is_dead_without_results(flow, id, solved));
    all.retain(|exit| {
        exit.is_within(CHEAP.min(budget))
            || (exit.is_within(budget) && !needed_anyway.contains(&exit.value))
            || (exit.plan.cost <= budget.saturating_mul(DELETION_FACTOR) && *loop_can_go)
    });
    all
}

/// Whether the loop does nothing but compute this many results, for one exit block.
fn is_dead_without_results(flow: &Flow, id: LoopId, results: usize) -> bool {
    let body = &*flow.body;
    let leaving = flow.loops[id].exits.iter().flat_map(|&(from, to)| {
        body.phis(to).filter_map(move |phi| body.get(phi).incoming_from(from))
    });
    leaving.filter(|&value| flow.is_inside(value, id)).count() == results
        && flow.loops.exit_blocks(id).len() == 1
        && !LoopContents::of(flow, id).effects.intersects(Effects::OBSERVABLE)
}

/// The closed forms of the values that are wanted in each exit block, whatever they cost.
pub(crate) fn closed_forms<'db>(
    analysis: Analysis<'db>,
    id: LoopId,
    is_wanted: impl Fn(BlockId, ValueId) -> bool,
) -> Vec<ExitValue<'db>> {
    let (flow, body, analysis) = (analysis.flow, analysis.body(), analysis.within(id));
    let exits = flow.loops[id].exits.iter();
    let own_exits = exits.filter(|&&(from, _)| flow.loops.innermost(from) == Some(id));
    let mut found = Vec::new();
    for &(from, to) in own_exits.take(MAX_EXITS) {
        for phi in body.phis(to) {
            if let Some(value) = body.get(phi).incoming_from(from)
                && flow.loop_of(value) == Some(id)
                && analysis.width_of(body.ty(value)).is_some()
                && analysis.variations()[value] != Variation::Data
                && is_wanted(to, value)
                && let Some(plan) = closed_form(analysis, id, from, value)
            {
                found.push(ExitValue { id, phi, from, value, plan });
            }
        }
    }
    found
}

/// How to compute before the loop what `value` is when the loop is left from the block `from`.
fn closed_form<'db>(
    analysis: Analysis<'db>,
    id: LoopId,
    from: BlockId,
    value: ValueId,
) -> Option<&'db Expansion> {
    let (flow, body) = (analysis.flow, analysis.body());
    // This exit's own count serves even if there are others, since the phi takes the value only
    // when this is the exit that is taken.
    let count = || analysis.trip_count(id).exit(from)?.exact.ok();
    if analysis.variations()[value] != Variation::None && count().is_none() {
        return None;
    }
    let evolution = analysis.evolution(value);
    // A pointer has to be made from its base, which must therefore exist before the loop.
    if evolution.base.is_some_and(|base| flow.is_inside(base, id)) {
        return None;
    }
    let mut request = Request { base: evolution.base, ..Request::new(evolution.expr, id) };
    request.replaces.push(value);
    if !analysis.is_invariant(evolution.expr, id) {
        let has_unknown_inside =
            analysis.node(evolution.expr).unknown_depth >= flow.loops[id].depth;
        if has_unknown_inside {
            return None;
        }
        request.expr = analysis.at_iteration(evolution.expr, id, count()?)?;
        // The exit has branched on its condition before the phi is reached, so that is not poison.
        request.conditions.extend(body.get(body.terminator(from)).operands.first().copied());
    }
    analysis.expansion(request).ok()
}

impl ExitValue<'_> {
    pub(crate) fn drops_flags(&self) -> bool {
        !self.plan.drops.is_empty()
    }

    pub(crate) fn is_within(&self, budget: u32) -> bool {
        !self.plan.divides && self.plan.cost <= budget
    }

    pub(crate) fn apply(&self, expander: &mut Expander<'_>) {
        let result = expander.expand(self.plan, self.id, &Origin::derived(self.value, "exit"));
        expander.editor.set_incoming_from(self.phi, self.from, result);
    }
}
