//! `loop-peel`: copies a loop's first iterations to before it, when the rest is then simpler.

use chrec_analysis::{LoopId, invariance_depth};
use chrec_ir::{Editor, Effects, ExitKind, FunctionFlags, LoopHints, Op, UnrollHint, ValueId};
use chrec_scev::{Analysis, NoWrap, Variation};

use super::indvars::simplifications;
use super::loop_unroll::repeat_in_place;
use crate::remark::counted;
use crate::utilities::{
    LoopCloner, LoopContents, SimpleLoop, redirect_phis, scale_weights, set_hints,
};
use crate::{Declined, PassContext};

super::pass!(LoopPeel { peel_budget: u32, max_peel_count: u32, forced_peel_count: Option<u32> }, "loop-peel", Nest, run);

/// The longest period for which a loop is unrolled, and the most code that a forced count may make.
const MAX_PERIOD: u32 = 8;
const MAX_FORCED_SIZE: u32 = 1 << 16;

#[derive(Clone, Copy)]
enum PeelPlan {
    Peel(u32, Purpose),
    /// Repeat the body this often, so that phis that swap their values no longer change.
    Unroll(u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Forced,
    Invariance,
    Comparison,
    Profile,
}

fn run(context: &mut PassContext<'_>, options: &LoopPeel) {
    let flow = context.flow();
    let mut work: Option<(Editor, LoopCloner<'_>)> = None;
    let mut decides_comparison = false;
    for id in flow.loops.ids() {
        let plan = match plan(context, id, options) {
            Ok(plan) => plan,
            Err(reason) => {
                context.declined(id, reason);
                continue;
            }
        };
        let (editor, cloner) =
            work.get_or_insert_with(|| (context.editor(), LoopCloner::new(flow)));
        let shape = SimpleLoop::of(flow, id);
        match plan {
            PeelPlan::Peel(count, purpose) => {
                apply(editor, cloner, context.scalar_evolution(), shape, count);
                // A phi that has settled keeps the value with which the rest of the loop starts.
                for &(phi, _) in invariance_depth(context.db(), context.code(), id)
                    .depths
                    .iter()
                    .filter(|(_, depth)| depth.is_some_and(|depth| depth <= count))
                {
                    let start = editor.get(phi).incoming_from(cloner.block(shape.latch));
                    start.into_iter().for_each(|start| editor.replace(phi, start));
                }
                decides_comparison |= purpose != Purpose::Profile;
                let why = match purpose {
                    Purpose::Forced => "as asked",
                    Purpose::Invariance => "to make phis invariant",
                    Purpose::Comparison => "to make a comparison constant",
                    Purpose::Profile => "which is all that the profile expects",
                };
                context.changed(
                    id,
                    format_args!("peeled {}, {why}", counted(count as usize, "iteration")),
                );
            }
            PeelPlan::Unroll(period) => {
                repeat_in_place(editor, cloner, context.scalar_evolution(), shape, period, None);
                context.changed(id, format_args!("unrolled by {period}, the period of its phis"));
            }
        }
    }
    let Some((editor, _)) = work else { return };
    context.commit_tidy(editor);
    if decides_comparison {
        context.restore_loop_form();
        let (analysis, loops) = (context.scalar_evolution(), &context.flow().loops);
        let peeled = loops.ids().filter(|&id| analysis.flow.hints(id).peeled > 0);
        let simpler: Vec<_> = peeled.flat_map(|id| simplifications(analysis, id)).collect();
        if !simpler.is_empty() {
            let mut editor = context.editor();
            simpler.iter().for_each(|simplification| simplification.apply(&mut editor));
            context.commit_tidy(editor);
        }
    }
}

fn plan(context: &PassContext<'_>, id: LoopId, options: &LoopPeel) -> Result<PeelPlan, Declined> {
    let (analysis, flow) = (context.scalar_evolution().within(id), context.flow());
    let hints = flow.hints(id);
    if !flow.loops.is_leaf(id) {
        return Err("it holds other loops".into());
    }
    if hints.unroll != UnrollHint::Unspecified || hints.only_forced {
        return Err("its hints say how it is to be unrolled".into());
    }
    let contents = LoopContents::of(flow, id);
    contents.check_copyable()?;
    if contents.effects.contains(Effects::CONVERGENT) {
        return Err("it holds a convergent operation".into());
    }
    match options.forced_peel_count {
        Some(0) => return Err("the forced count is zero".into()),
        Some(count) if count.saturating_mul(contents.size) > MAX_FORCED_SIZE => {
            return Err("the forced count would make too much code".into());
        }
        Some(count) => return Ok(PeelPlan::Peel(count, Purpose::Forced)),
        None if flow.body.has_attribute(FunctionFlags::SMALL) => {
            return Err("the function is optsize".into());
        }
        None => {}
    }
    let fitting = (options.peel_budget / contents.size).saturating_sub(1);
    let most =
        || analysis.trip_count(id).max.map_or(u32::MAX, |max| max.try_into().unwrap_or(u32::MAX));
    let allowed = fitting.min(options.max_peel_count.saturating_sub(hints.peeled));
    let invariance = invariance_depth(context.db(), context.code(), id);
    let depth = invariance.depths.iter().filter_map(|&(_, depth)| depth).max().unwrap_or(0);
    let comparisons = flow
        .instructions_of(id)
        .filter_map(|value| iterations_until_settled(analysis, id, value, allowed))
        .max()
        .unwrap_or(0);
    let (count, purpose) = if depth.min(allowed) >= comparisons {
        (depth.min(allowed), Purpose::Invariance)
    } else {
        (comparisons, Purpose::Comparison)
    };
    let period = invariance.periods.iter().try_fold(1, |all, &period| {
        (1..=MAX_PERIOD).find(|multiple| multiple % all == 0 && multiple % period == 0)
    });
    match (period, profiled_trips(analysis, id)) {
        _ if count > 0 && most() > 0 => Ok(PeelPlan::Peel(count.min(most()), purpose)),
        (Some(period @ 2..), _) if period <= fitting + 1 && period <= most() => {
            Ok(PeelPlan::Unroll(period))
        }
        (_, Some(trips)) if trips <= allowed.min(most()) && hints.peeled == 0 => {
            Ok(PeelPlan::Peel(trips, Purpose::Profile))
        }
        _ if depth > 0 && fitting == 0 => {
            Err(format!("its size of {} is over the budget", contents.size).into())
        }
        _ if depth > 0 => Err("it has been peeled as often as is allowed, or as it runs".into()),
        _ => Err("peeling would make no phi invariant and no comparison constant".into()),
    }
}

/// After how many iterations, if at most `allowed`, a comparison inside the loop stops changing.
fn iterations_until_settled(
    analysis: Analysis<'_>,
    id: LoopId,
    value: ValueId,
    allowed: u32,
) -> Option<u32> {
    let (flow, data) = (analysis.flow, analysis.body().get(value));
    let Op::Compare(mut predicate) = data.op else { return None };
    let is_exit_test = |&(from, _): &(_, _)| {
        flow.body.get(flow.body.terminator(from)).operands.first() == Some(&value)
    };
    analysis
        .width_of(flow.body.ty(data.operands[0]))
        .filter(|_| allowed > 0 && analysis.variations()[value] == Variation::Phis)?;
    (!flow.loops[id].exits.iter().take(16).any(is_exit_test)).then_some(())?;
    analysis.regular_values()[value].then_some(())?;
    let [mut counter, mut bound] = [0, 1].map(|side| analysis.evolution(data.operands[side]));
    if analysis.is_invariant(counter.expr, id) {
        (predicate, counter, bound) = (predicate.swapped(), bound, counter);
    }
    let step = analysis.as_constant(
        analysis.as_affine(counter.expr, id).filter(|_| analysis.is_invariant(bound.expr, id))?.1,
    )?;
    let is_monotone = |&signed: &bool| {
        counter.no_wrap.contains(NoWrap::of(signed, true))
            || analysis.stays_in_range(counter.expr, signed) == Some(true)
    };
    [predicate.is_signed(), predicate.is_signed() || predicate.is_equality()]
        .into_iter()
        .find(is_monotone)?;
    let at = |iteration: u32| {
        analysis.at_iteration(counter.expr, id, analysis.number(32, iteration.into()))
    };
    if predicate.is_equality() {
        return (1..=allowed).find(|&count| at(count - 1) == Some(bound.expr));
    }
    // What holds for good once it holds.
    let settled =
        if predicate.is_greater() != step.is_negative() { predicate } else { predicate.inverse() };
    let holds_at = |&count: &u32| {
        at(count).is_some_and(|then| analysis.proves_on_entry(id, settled, then, bound.expr))
    };
    holds_at(&allowed).then(|| (0..=allowed).find(holds_at))?
}

/// How many iterations the latch's branch weights suggest, unless the loop often ends elsewhere.
fn profiled_trips(analysis: Analysis<'_>, id: LoopId) -> Option<u32> {
    let (flow, body) = (analysis.flow, analysis.body());
    let shape = SimpleLoop::of(flow, id);
    let latch = body.get(body.terminator(shape.latch));
    let (&[one, other], _) = (latch.weights(), shape.exit_branch(flow, shape.latch)?) else {
        return None;
    };
    let is_rare = |&(from, to): &(_, _)| {
        from == shape.latch
            || matches!(
                body.op(body.terminator(to)),
                Op::Exit(ExitKind::Unreachable | ExitKind::Unwind)
            )
    };
    let is_constant =
        analysis.trip_count(id).exact.is_ok_and(|count| analysis.as_constant(count).is_some());
    (flow.loops[id].exits.iter().all(is_rare) && !is_constant).then_some(())?;
    let (back, exit) = if latch.targets[0] == shape.header { (one, other) } else { (other, one) };
    (u64::from(back) + u64::from(exit / 2))
        .checked_div(exit.into())?
        .saturating_add(1)
        .try_into()
        .ok()
}

fn apply(
    editor: &mut Editor,
    cloner: &mut LoopCloner<'_>,
    analysis: Analysis<'_>,
    shape: SimpleLoop,
    count: u32,
) {
    let body = analysis.body();
    let mut inputs: Vec<ValueId> =
        body.phis(shape.header).map(|phi| shape.start_and_next(body.get(phi)).0).collect();
    let (mut previous, mut after) = (shape.preheader, shape.preheader);
    for _ in 0..count {
        after = cloner.iteration(editor, shape, &inputs, "peel", after);
        editor.redirect(previous, shape.header, cloner.block(shape.header));
        (previous, inputs) = (cloner.block(shape.latch), cloner.carried(shape));
    }
    redirect_phis(editor, body.phis(shape.header), shape.preheader, previous, &inputs);
    let hints = analysis.flow.hints(shape.id);
    set_hints(
        editor,
        shape.latch,
        Some(LoopHints { peeled: hints.peeled.saturating_add(count), ..hints }),
    );
    scale_weights(editor, shape.latch, shape.header, count, 1);
}
