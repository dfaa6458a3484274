//! Computes before a loop the values that it would leave behind.

use std::cell::LazyCell;

use chrec_analysis::LoopId;
use chrec_ir::{BlockId, Effects, ExitKind, Op, Origin, ValueId};
use chrec_scev::{Analysis, Expansion, Request, Variation};

use super::{Expander, LoopContents, needed_by};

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
    let needed = LazyCell::new(|| {
        needed_by(
            flow,
            id,
            flow.instructions_of(id).filter(|&value| !body.get(value).is_removable()),
            |_| false,
        )
    });
    // A failed check runs once at most, so what only it is told is not worth any work in advance.
    let mut all = closed_forms(analysis, id, |exit, value| {
        !matches!(
            body.op(body.terminator(exit)),
            Op::Exit(ExitKind::Unreachable | ExitKind::Unwind)
        ) && (analysis.variations()[value] == Variation::None || analysis.regular_values()[value])
    });
    let solved = all.len();
    let is_idle = LazyCell::new(|| {
        let results = flow.loops[id].exits.iter().flat_map(|&(from, to)| {
            body.phis(to).filter_map(move |phi| body.get(phi).incoming_from(from))
        });
        results.filter(|&result| flow.is_inside(result, id)).count() == solved
            && flow.loops.exit_blocks(id).len() == 1
            && !LoopContents::of(flow, id).effects.intersects(Effects::OBSERVABLE)
    });

    all.retain(|exit| {
        exit.is_within(CHEAP.min(budget))
            || exit.is_within(budget) && !needed.contains(&exit.value)
            || exit.plan.cost <= budget.saturating_mul(DELETION_FACTOR) && *is_idle
    });
    all
}

/// The closed forms of the values that are wanted in each exit block, whatever they cost.
pub(crate) fn closed_forms<'db>(
    analysis: Analysis<'db>,
    id: LoopId,
    is_wanted: impl Fn(BlockId, ValueId) -> bool,
) -> Vec<ExitValue<'db>> {
    let (flow, body) = (analysis.flow, analysis.body());
    let (analysis, mut found) = (analysis.within(id), Vec::new());
    for &(from, to) in flow.loops[id]
        .exits
        .iter()
        .filter(|exit| flow.loops.innermost(exit.0) == Some(id))
        .take(MAX_EXITS)
    {
        let closed_form = |phi: ValueId| {
            let value = body
                .get(phi)
                .incoming_from(from)
                .filter(|&value| flow.loop_of(value) == Some(id))?;
            analysis.width_of(body.ty(value)).filter(|_| {
                analysis.variations()[value] != Variation::Data && is_wanted(to, value)
            })?;
            let count = || analysis.trip_count(id).exit(from)?.exact.ok();
            (analysis.variations()[value] == Variation::None || count().is_some()).then_some(())?;
            let evolution = analysis.evolution(value);
            evolution.base.is_none_or(|base| !flow.is_inside(base, id)).then_some(())?;
            let mut request = Request { base: evolution.base, ..Request::new(evolution.expr, id) };
            request.replaces.push(value);
            if !analysis.is_invariant(evolution.expr, id) {
                (analysis.node(evolution.expr).unknown_depth < flow.loops[id].depth)
                    .then_some(())?;
                request.expr = analysis.at_iteration(evolution.expr, id, count()?)?;
                request
                    .conditions
                    .extend(body.get(body.terminator(from)).operands.first().copied());
            }
            Some(ExitValue { id, phi, from, value, plan: analysis.expansion(request).ok()? })
        };
        found.extend(body.phis(to).filter_map(closed_form));
    }
    found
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
