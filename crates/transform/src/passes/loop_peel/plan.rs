//! Decides whether a loop is peeled, and by how many iterations.

use chrec_analysis::{LoopId, invariance_depth};
use chrec_ir::{Effects, FunctionFlags, Op, UnrollHint, ValueId};
use chrec_scev::{Analysis, NoWrap, Variation};

use super::LoopPeel;
use crate::utilities::{LoopContents, SimpleLoop, is_cold_exit};
use crate::{Declined, PassContext};

/// The longest period for which a loop is unrolled.
const MAX_PERIOD: u32 = 8;
/// The most code that a forced count may make.
const MAX_FORCED_SIZE: u32 = 1 << 16;
/// How many of a loop's exits are looked at.
const MAX_EXITS: usize = 16;

pub(super) enum PeelPlan {
    Peel {
        count: u32,
        purpose: Purpose,
    },
    /// Repeat the body this often, so that phis that swap their values no longer change.
    Unroll {
        period: u32,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Forced,
    Invariance,
    Comparison,
    Profile,
}

impl Purpose {
    pub(super) fn in_words(self) -> &'static str {
        match self {
            Purpose::Forced => "as asked",
            Purpose::Invariance => "to make phis invariant",
            Purpose::Comparison => "to make a comparison constant",
            Purpose::Profile => "which is all that the profile expects",
        }
    }
}

pub(super) fn plan(
    context: &PassContext<'_>,
    id: LoopId,
    options: &LoopPeel,
) -> Result<PeelPlan, Declined> {
    let flow = context.flow();
    let hints = flow.hints(id);
    if !flow.loops.is_leaf(id) {
        return Err("it holds other loops".into());
    }
    if hints.unroll != UnrollHint::Unspecified || hints.only_forced {
        return Err("its hints say how it is to be unrolled".into());
    }
    let contents = LoopContents::of(flow, id);
    contents.check_copyable()?;
    // Threads that met at one operation could come to be in different copies of it.
    if contents.effects.contains(Effects::CONVERGENT) {
        return Err("it holds a convergent operation".into());
    }
    match options.forced_peel_count {
        Some(0) => Err("the forced count is zero".into()),
        Some(count) if count.saturating_mul(contents.size) > MAX_FORCED_SIZE => {
            Err("the forced count would make too much code".into())
        }
        Some(count) => Ok(PeelPlan::Peel { count, purpose: Purpose::Forced }),
        None if flow.body.has_attribute(FunctionFlags::SMALL) => {
            Err("the function is optsize".into())
        }
        None => plan_for_gain(context, id, contents.size, options),
    }
}

/// The first that applies: peeling until something settles, unrolling, or peeling by the profile.
fn plan_for_gain(
    context: &PassContext<'_>,
    id: LoopId,
    size: u32,
    options: &LoopPeel,
) -> Result<PeelPlan, Declined> {
    let (analysis, flow) = (context.scalar_evolution().within(id), context.flow());
    let peeled = flow.hints(id).peeled;
    // The loop itself is one of the copies that the budget pays for.
    let affordable = (options.peel_budget / size).saturating_sub(1);
    let allowed = affordable.min(options.max_peel_count.saturating_sub(peeled));
    let max_back_edges =
        || analysis.trip_count(id).max.and_then(|max| max.try_into().ok()).unwrap_or(u32::MAX);

    let invariance = invariance_depth(context.db(), context.code(), id);
    let depth = invariance.depths.iter().filter_map(|&(_, depth)| depth).max().unwrap_or(0);
    let until_settled = |value| iterations_until_settled(analysis, id, value, allowed);
    let for_comparisons = flow.instructions_of(id).filter_map(until_settled).max().unwrap_or(0);
    let (count, purpose) = if depth.min(allowed) >= for_comparisons {
        (depth.min(allowed), Purpose::Invariance)
    } else {
        (for_comparisons, Purpose::Comparison)
    };
    if count > 0 && max_back_edges() > 0 {
        return Ok(PeelPlan::Peel { count: count.min(max_back_edges()), purpose });
    }
    if let Some(period @ 2..) = least_common_period(&invariance.periods)
        && period <= affordable + 1
        && period <= max_back_edges()
    {
        return Ok(PeelPlan::Unroll { period });
    }
    if let Some(count) = profiled_trips(analysis, id)
        && count <= allowed.min(max_back_edges())
        && peeled == 0
    {
        return Ok(PeelPlan::Peel { count, purpose: Purpose::Profile });
    }
    Err(if depth == 0 {
        "peeling would make no phi invariant and no comparison constant".into()
    } else if affordable == 0 {
        format!("its size of {size} is over the budget").into()
    } else {
        "it has been peeled as often as is allowed, or as it runs".into()
    })
}

fn least_common_period(periods: &[u32]) -> Option<u32> {
    (1..=MAX_PERIOD).find(|multiple| periods.iter().all(|period| multiple % period == 0))
}

/// After how many iterations, if at most `allowed`, a comparison inside the loop stops changing.
fn iterations_until_settled(
    analysis: Analysis<'_>,
    id: LoopId,
    value: ValueId,
    allowed: u32,
) -> Option<u32> {
    let (flow, body, data) = (analysis.flow, analysis.body(), analysis.body().get(value));
    let Op::Compare(mut predicate) = data.op else { return None };
    let mut exits = flow.loops[id].exits.iter().take(MAX_EXITS);
    let is_candidate = analysis.width_of(body.ty(data.operands[0])).is_some()
        && allowed > 0
        && analysis.variations()[value] == Variation::Phis
        && !exits
            .any(|&(from, _)| body.get(body.terminator(from)).operands.first() == Some(&value))
        && analysis.regular_values()[value];
    if !is_candidate {
        return None;
    }
    let [mut counter, mut bound] = [0, 1].map(|side| analysis.evolution(data.operands[side]));
    if analysis.is_invariant(counter.expr, id) {
        (predicate, counter, bound) = (predicate.swapped(), bound, counter);
    }
    let (_, step) = analysis.as_affine(counter.expr, id)?;
    let step = analysis.as_constant(step)?;
    if !analysis.is_invariant(bound.expr, id) {
        return None;
    }
    // A counter that wraps comes back, and the comparison changes again. For an equality either
    // reading will do.
    let is_monotone = |signed: bool| {
        counter.no_wrap.contains(NoWrap::of(signed, true))
            || analysis.stays_in_range(counter.expr, signed) == Some(true)
    };
    if !(is_monotone(predicate.is_signed()) || (predicate.is_equality() && is_monotone(true))) {
        return None;
    }
    let counter_at = |iteration: u32| {
        analysis.at_iteration(counter.expr, id, analysis.number(32, iteration.into()))
    };
    if predicate.is_equality() {
        return (1..=allowed).find(|&count| counter_at(count - 1) == Some(bound.expr));
    }
    // What holds for good once it holds: a rising counter stays greater, and a falling one less.
    let settled =
        if predicate.is_greater() != step.is_negative() { predicate } else { predicate.inverse() };
    let holds_at = |count: u32| {
        counter_at(count)
            .is_some_and(|then| analysis.proves_on_entry(id, settled, then, bound.expr))
    };
    if !holds_at(allowed) {
        return None;
    }
    (0..=allowed).find(|&count| holds_at(count))
}

/// How many iterations the latch's branch weights suggest, unless the loop often ends elsewhere.
fn profiled_trips(analysis: Analysis<'_>, id: LoopId) -> Option<u32> {
    let (flow, body) = (analysis.flow, analysis.body());
    let shape = SimpleLoop::of(flow, id);
    let test = shape.exit_branch(flow, shape.latch)?;
    let &[if_true, if_false] = body.get(body.terminator(shape.latch)).weights() else {
        return None;
    };
    let mut exits = flow.loops[id].exits.iter();
    let ends_at_latch = exits.all(|&(from, to)| from == shape.latch || is_cold_exit(body, to));
    // A constant count is for `loop-unroll`.
    let is_constant =
        analysis.trip_count(id).exact.is_ok_and(|count| analysis.as_constant(count).is_some());
    if !ends_at_latch || is_constant {
        return None;
    }
    let (back, exit) = if test.stays_if { (if_true, if_false) } else { (if_false, if_true) };
    let rounded_back_edges = (u64::from(back) + u64::from(exit / 2)).checked_div(exit.into())?;
    (rounded_back_edges + 1).try_into().ok()
}
