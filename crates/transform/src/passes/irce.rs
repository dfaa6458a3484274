//! `irce`: runs the iterations that are certain to pass a loop's range checks in a loop without them.
//!
//! A range check is an exit that compares a counter with a fixed bound. Each passes for some
//! number of iterations from the first on, and the main loop runs the least of those numbers. The
//! loop as it was does the rest, so a check still fails when and where it did.
//!
//! Where it can, it first takes all checks out of a whole [`nest`].

mod nest;

use chrec_analysis::LoopId;
use chrec_ir::{BlockId, Effects, FunctionFlags, Int, Op, UnrollHint};
use chrec_scev::{Analysis, Expr, Request};

use crate::remark::counted;
use crate::utilities::{LoopCloner, LoopContents, MainLoop, SimpleLoop, remainder_hints};
use crate::{Declined, PassContext};

super::pass!(Irce { range_check_budget: u32, expansion_budget: u32 }, "irce", Nest, run);

/// How many of a loop's exits are looked at.
const MAX_EXITS: usize = 16;
/// A loop that never runs more often than this does not repay the work before it.
const FEW_TRIPS: u128 = 8;

fn run(context: &mut PassContext<'_>, options: &Irce) {
    nest::hoist_checks(context, options);
    let flow = context.flow();
    let mut expander = None;
    let mut cloner = LoopCloner::new(flow);
    for id in flow.loops.ids().filter(|&id| flow.loops.is_leaf(id)) {
        let shape = SimpleLoop::of(flow, id);
        match plan(context, shape, options) {
            Ok(main) => {
                main.apply(expander.get_or_insert_with(|| context.expander()), &mut cloner, shape);
                let checks = main.untested.iter().filter(|&&block| block != shape.latch).count();
                let checks = counted(checks, "range check");
                context.changed(id, format_args!("split off a main loop without {checks}"));
            }
            Err(reason) => context.declined(id, reason),
        }
    }
    if let Some(expander) = expander {
        context.commit_tidy(expander.editor);
    }
}

fn plan<'db>(
    context: &PassContext<'db>,
    shape: SimpleLoop,
    options: &Irce,
) -> Result<MainLoop<'db>, Declined> {
    let (flow, id) = (context.flow(), shape.id);
    let analysis = context.scalar_evolution().within(id);
    // The exits that the main loop leaves out, and for how many iterations it may.
    let (mut untested, mut limits) = (Vec::new(), Vec::new());
    for &(block, _) in flow.loops[id].exits.iter().take(MAX_EXITS) {
        if block != shape.latch
            && let Some(iterations) = passing_iterations(analysis, shape, block)
        {
            untested.push(block);
            limits.push(iterations);
        }
    }
    if untested.is_empty() {
        return Err("it has no check of a counter against a fixed bound".into());
    }
    check_worth_copying(analysis, id, options)?;

    // The iteration that leaves by the latch is whole, so the main loop can run that one too.
    // If its number wraps to zero, the rest does all the work.
    if let Some(exit) = analysis.trip_count(id).exit(shape.latch)
        && let Ok(back_edges) = exit.exact
        && shape.exit_branch(flow, shape.latch).is_some()
    {
        untested.push(shape.latch);
        limits.push(analysis.plus(back_edges, 1));
    } else if untested.len() == 1 {
        return Err("the main loop's own test would cost what its one check does".into());
    }

    let width = limits.iter().map(|&limit| analysis.width(limit)).fold(2, u32::max);
    for limit in &mut limits {
        *limit = analysis.resize(*limit, width, false);
    }
    let (signed, greatest) = (false, false);
    let least = analysis.extreme(signed, greatest, &limits);
    let budget = options.expansion_budget.saturating_mul(limits.len() as u32);
    let count = match analysis.expansion(Request::new(least, id)) {
        Ok(count) if count.cost <= budget => count,
        _ => return Err("its bounds are too costly to compute".into()),
    };
    Ok(MainLoop {
        factor: 1,
        untested,
        count,
        width,
        spare: 1,
        role: "main",
        hints: flow.body.get(flow.body.terminator(shape.latch)).loop_hints(),
        rest_hints: remainder_hints(flow, id),
    })
}

fn check_worth_copying(analysis: Analysis<'_>, id: LoopId, options: &Irce) -> Result<(), Declined> {
    let flow = analysis.flow;
    let (hints, contents) = (flow.hints(id), LoopContents::of(flow, id));
    contents.check_copyable()?;
    let reason = if flow.body.has_attribute(FunctionFlags::SMALL) {
        "the function is optsize"
    } else if hints.only_forced {
        "a hint allows only forced transforms"
    } else if hints.stage.is_some() {
        "it has been split or unrolled already"
    } else if hints.unroll == UnrollHint::Full {
        "a hint asks for complete unrolling"
    } else if contents.effects.contains(Effects::CONVERGENT) {
        // Threads that met at one operation could come to be in different copies of it.
        "it holds a convergent operation"
    } else if contents.size > options.range_check_budget {
        "its size is over the budget"
    } else if analysis.trip_count(id).max.is_some_and(|max| max < FEW_TRIPS) {
        "it runs too few times"
    } else {
        return Ok(());
    };
    Err(reason.into())
}

/// A number of iterations, from the first on, in which the exit in `block` is not taken.
/// It may be too low, so it needs no promise that the counter does not wrap.
fn passing_iterations<'db>(
    analysis: Analysis<'db>,
    shape: SimpleLoop,
    block: BlockId,
) -> Option<Expr<'db>> {
    let (flow, body, id) = (analysis.flow, analysis.body(), shape.id);
    let branch = shape.exit_branch(flow, block)?;
    let test = body.get(branch.condition);
    let Op::Compare(predicate) = test.op else { return None };
    let width = body.ty(test.operands[0]).int_width()?;
    if predicate.is_equality() || !(2..=Int::MAX_WIDTH).contains(&width) {
        return None;
    }
    let mut stays = if branch.stays_if { predicate } else { predicate.inverse() };
    let [mut index, mut bound] = [0, 1].map(|side| analysis.evolution(test.operands[side]).expr);
    if !analysis.is_invariant(bound, id) {
        (stays, index, bound) = (stays.swapped(), bound, index);
    }
    if !analysis.is_invariant(bound, id) {
        return None;
    }
    // From here on the check is `index < bound`. A bound that wraps to the least value admits none.
    if stays.is_greater() {
        (index, bound) = (analysis.complement(index), analysis.complement(bound));
    }
    if !stays.is_strict() {
        bound = analysis.plus(bound, 1);
    }
    let (start, step) = if analysis.is_invariant(index, id) {
        (index, analysis.number(width, 0))
    } else {
        analysis.as_affine(index, id)?
    };
    let signed = stays.is_signed();
    let one = analysis.number(width, 1);
    let room = analysis.subtract(analysis.maximum(signed, start, bound), start);
    // One if the first iteration passes, and otherwise zero.
    let first_passes = || analysis.minimum(false, room, one);
    Some(match analysis.as_constant(step) {
        // It passes for ever or never: the greatest number, or zero.
        Some(step) if step.is_zero() => analysis.negate(first_passes()),
        // Moving away from the bound, it passes until it wraps.
        Some(step) if step.is_negative() => {
            let above_least = analysis.offset(start, Int::least(width, signed));
            let steps = analysis.divide(above_least, analysis.constant(-step));
            analysis.multiply(first_passes(), analysis.plus(steps, 1))
        }
        // Each of these iterations has at least one whole step of room left.
        _ => analysis.divide(room, analysis.maximum(false, step, one)),
    })
}
