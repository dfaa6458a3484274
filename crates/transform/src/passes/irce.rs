//! `irce`: runs the iterations that are certain to pass a loop's range checks in a loop without them.
//!
//! A range check is an exit that compares a counter with a fixed bound. Each passes for some
//! number of iterations from the first on, and the main loop runs the least of those numbers. The
//! loop as it was does the rest, so a check still fails when and where it did.

use chrec_ir::{BlockId, Effects, FunctionFlags, Int, LoopHints, Op, UnrollHint, UnrollStage};
use chrec_scev::{Analysis, Expr, Request};

use crate::remark::counted;
use crate::utilities::{Expander, LoopCloner, LoopContents, MainLoop, SimpleLoop};
use crate::{Declined, PassContext};

super::pass!(Irce { range_check_budget: u32, expansion_budget: u32 }, "irce", Nest, run);

/// How many of a loop's exits are looked at.
const MAX_EXITS: usize = 16;
/// A loop that never runs more often than this does not repay the work before it.
const FEW_TRIPS: u128 = 8;

fn run(context: &mut PassContext<'_>, options: &Irce) {
    let flow = context.flow();
    let mut work: Option<(Expander<'_>, LoopCloner<'_>)> = None;
    for id in flow.loops.ids() {
        let shape = SimpleLoop::of(flow, id);
        match plan(context, shape, options) {
            Ok(main) => {
                let (expander, cloner) =
                    work.get_or_insert_with(|| (Expander::new(flow), LoopCloner::new(flow)));
                main.apply(expander, cloner, shape);
                let checks = main.untested.iter().filter(|&&block| block != shape.latch).count();
                context.changed(
                    id,
                    format_args!(
                        "split off a main loop without {}",
                        counted(checks, "range check")
                    ),
                );
            }
            Err(reason) => context.declined(id, reason),
        }
    }
    work.into_iter().for_each(|(expander, _)| context.commit_tidy(expander.editor));
}

fn plan<'db>(
    context: &PassContext<'db>,
    shape: SimpleLoop,
    options: &Irce,
) -> Result<MainLoop<'db>, Declined> {
    let (flow, id) = (context.flow(), shape.id);
    let exits = &flow.loops[id].exits;
    if !flow.loops.is_leaf(id) {
        return Err("it holds other loops".into());
    }
    let analysis = context.scalar_evolution().within(id);
    let checks =
        exits.iter().take(MAX_EXITS).map(|exit| exit.0).filter(|&from| from != shape.latch);
    let mut passing: Vec<(BlockId, Expr<'db>)> = checks
        .filter_map(|block| Some((block, passing_iterations(analysis, shape, block)?)))
        .collect();
    if passing.is_empty() {
        return Err("it has no check of a counter against a fixed bound".into());
    }
    let (hints, contents) = (flow.hints(id), LoopContents::of(flow, id));
    contents.check_copyable()?;
    let counts = analysis.trip_count(id);
    match () {
        _ if flow.body.has_attribute(FunctionFlags::SMALL) => Err("the function is optsize"),
        _ if hints.only_forced => Err("a hint allows only forced transforms"),
        _ if hints.stage.is_some() => Err("it has been split or unrolled already"),
        _ if hints.unroll == UnrollHint::Full => Err("a hint asks for complete unrolling"),
        _ if contents.effects.contains(Effects::CONVERGENT) => {
            Err("it holds a convergent operation")
        }
        _ if contents.size > options.range_check_budget => Err("its size is over the budget"),
        _ if counts.max.is_some_and(|max| max < FEW_TRIPS) => Err("it runs too few times"),
        _ => Ok(()),
    }?;

    // The iteration that leaves by the latch is whole, so the main loop can run that one too.
    // If its number wraps to zero, the rest does all the work.
    let at_latch = counts.exit(shape.latch);
    let trips = at_latch
        .and_then(|exit| exit.exact.ok())
        .filter(|_| shape.exit_branch(flow, shape.latch).is_some());
    match trips {
        Some(count) => passing.push((shape.latch, analysis.plus(count, 1))),
        None if passing.len() == 1 => {
            return Err("the main loop's own test would cost what its one check does".into());
        }
        None => {}
    }
    let width = passing.iter().map(|&(_, count)| analysis.width(count)).fold(2, u32::max);
    let all: Vec<Expr<'db>> =
        passing.iter().map(|&(_, count)| analysis.resize(count, width, false)).collect();
    let count = analysis.expansion(Request::new(analysis.extreme(false, false, &all), id));
    let budget = options.expansion_budget.saturating_mul(all.len() as u32);
    let count = count
        .ok()
        .filter(|count| count.cost <= budget)
        .ok_or("its bounds are too costly to compute")?;
    let rest =
        LoopHints { unroll: UnrollHint::Disable, stage: Some(UnrollStage::Remainder), ..hints };
    Ok(MainLoop {
        factor: 1,
        untested: passing.into_iter().map(|(block, _)| block).collect(),
        count,
        width,
        spare: 1,
        role: "main",
        hints: [flow.body.get(flow.body.terminator(shape.latch)).loop_hints(), Some(rest)],
    })
}

/// A number of iterations, from the first on, in which the exit in `block` is not taken.
/// It may be too low, so it needs no promise that the counter does not wrap.
fn passing_iterations<'db>(
    analysis: Analysis<'db>,
    shape: SimpleLoop,
    block: BlockId,
) -> Option<Expr<'db>> {
    let (flow, body, id) = (analysis.flow, analysis.body(), shape.id);
    let (condition, inside, _) = shape.exit_branch(flow, block)?;
    let test = body.get(condition);
    let Op::Compare(predicate) = test.op else { return None };
    body.ty(test.operands[0]).int_width().filter(|width| (2..=Int::MAX_WIDTH).contains(width))?;
    let mut stays =
        if body.successors(block)[0] == inside { predicate } else { predicate.inverse() };
    (!stays.is_equality()).then_some(())?;
    let [mut index, mut bound] = [0, 1].map(|side| analysis.evolution(test.operands[side]).expr);
    if !analysis.is_invariant(bound, id) {
        (stays, index, bound) = (stays.swapped(), bound, index);
    }
    analysis.is_invariant(bound, id).then_some(())?;
    // From here on the check is `index < bound`. A bound that wraps to the least value admits none.
    if stays.is_greater() {
        (index, bound) = (analysis.complement(index), analysis.complement(bound));
    }
    if !stays.is_strict() {
        bound = analysis.plus(bound, 1);
    }
    let (signed, width) = (stays.is_signed(), analysis.width(index));
    let (start, step) = match analysis.is_invariant(index, id) {
        true => (index, analysis.number(width, 0)),
        false => analysis.as_affine(index, id)?,
    };
    let one = analysis.number(width, 1);
    let room = analysis.subtract(analysis.maximum(signed, start, bound), start);
    // One if the first iteration passes, and otherwise zero.
    let first_passes = || analysis.minimum(false, room, one);
    Some(match analysis.as_constant(step) {
        Some(step) if step.is_zero() => analysis.negate(first_passes()),
        // Moving away from the bound, it passes until it wraps.
        Some(step) if step.is_negative() => {
            let above_least = analysis.offset(start, Int::least(width, signed));
            let steps = analysis.divide(above_least, analysis.constant(-step));
            analysis.multiply(first_passes(), analysis.plus(steps, 1))
        }
        _ => analysis.divide(room, analysis.maximum(false, step, one)),
    })
}
