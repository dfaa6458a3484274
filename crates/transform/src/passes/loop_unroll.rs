//! `loop-unroll`: completely, by a factor, or by a factor with a remainder loop.

mod plan;

use chrec_analysis::LoopId;
use chrec_ir::{BlockId, Editor, LoopHints, UnrollHint, UnrollStage};
use chrec_scev::Analysis;
use rustc_hash::FxHashSet;

use crate::PassContext;
use crate::utilities::{
    Expander, LoopCloner, SimpleLoop, cut_back_edge, redirect_phis, scale_weights, set_hints,
};
use plan::UnrollPlan;

super::pass!(
    LoopUnroll {
        full_unroll_budget: u32,
        unroll_budget: u32,
        max_unroll_count: u32,
        forced_unroll_count: Option<u32>,
        expansion_budget: u32,
    },
    "loop-unroll",
    Nest,
    run
);

/// A loop gets its turn once those inside it have had theirs, up to this many levels.
const MAX_ROUNDS: usize = 6;

fn run(context: &mut PassContext<'_>, options: &LoopUnroll) {
    let mut finished = FxHashSet::default();
    for _ in 0..MAX_ROUNDS {
        if !round(context, options, &mut finished) {
            break;
        }
        context.restore_loop_form();
    }
}

/// Unrolls the loops with no change inside them. Says whether one around those now has its turn.
/// `finished` holds the headers that have had theirs, as they were when the pass began.
fn round(
    context: &mut PassContext<'_>,
    options: &LoopUnroll,
    finished: &mut FxHashSet<Option<BlockId>>,
) -> bool {
    let (analysis, flow) = (context.scalar_evolution(), context.flow());
    let mut work: Option<(Expander<'_>, LoopCloner<'_>)> = None;
    let mut last_changed: Option<LoopId> = None;
    let mut again = false;
    for id in flow.loops.ids().rev() {
        let shape = SimpleLoop::of(flow, id);
        let is_hinted =
            !matches!(flow.hints(id).unroll, UnrollHint::Unspecified | UnrollHint::Disable);
        let is_gone = |inner: LoopId| {
            work.as_ref().is_some_and(|(expander, _)| {
                expander
                    .editor
                    .get(flow.body.terminator(SimpleLoop::of(flow, inner).latch))
                    .loop_hints()
                    .is_none()
            })
        };
        if last_changed.is_some_and(|inner| flow.loops.encloses(id, inner))
            && (again || is_hinted || flow.loops.children(id).all(is_gone))
        {
            again = true;
            continue;
        }
        if !finished.insert(context.first_header(id)) {
            continue;
        }
        let plan = match plan::plan(analysis.within(id), shape, options) {
            Ok(plan) => plan,
            Err(reason) => {
                context.declined(id, reason);
                continue;
            }
        };
        last_changed = Some(id);
        let (expander, cloner) =
            work.get_or_insert_with(|| (Expander::new(flow), LoopCloner::new(flow)));
        let hints = marked(flow.hints(id), UnrollStage::Unrolled);
        match plan {
            UnrollPlan::Full(trips) => {
                let last = repeat(
                    &mut expander.editor,
                    cloner,
                    shape,
                    trips,
                    |block, copy| known_outcome(analysis, shape, block, copy, None),
                    analysis,
                );
                cut_back_edge(&mut expander.editor, last, shape.header);
                context.changed(id, format_args!("unrolled completely, {trips} times"));
            }
            UnrollPlan::Partial(factor) => {
                repeat_in_place(&mut expander.editor, cloner, analysis, shape, factor, Some(hints));
                context.changed(id, format_args!("unrolled by {factor}"));
            }
            UnrollPlan::Runtime(plan) => {
                plan.apply(expander, cloner, shape);
                context
                    .changed(id, format_args!("unrolled by {} with a remainder loop", plan.factor));
            }
        }
    }
    work.into_iter().for_each(|(expander, _)| context.commit_tidy(expander.editor));
    again
}

/// The hints of a loop that unrolling leaves.
fn marked(hints: LoopHints, stage: UnrollStage) -> LoopHints {
    LoopHints { unroll: UnrollHint::Disable, stage: Some(stage), ..hints }
}

/// Repeats the body inside the loop. An exit keeps its test in the copies where it can fire.
pub(super) fn repeat_in_place(
    editor: &mut Editor,
    cloner: &mut LoopCloner<'_>,
    analysis: Analysis<'_>,
    shape: SimpleLoop,
    factor: u32,
    hints: Option<LoopHints>,
) {
    let body = analysis.body();
    let last = repeat(
        editor,
        cloner,
        shape,
        factor,
        |block, copy| known_outcome(analysis, shape, block, copy, Some(factor)),
        analysis,
    );
    redirect_phis(editor, body.phis(shape.header), shape.latch, last, &cloner.carried(shape));
    set_hints(editor, last, hints.or(body.get(body.terminator(shape.latch)).loop_hints()));
    scale_weights(editor, last, shape.header, 0, factor);
}

/// Whether the exit in `block` is taken in this copy, if that is known. The copies run once, or
/// again and again if there is a `period`.
fn known_outcome(
    analysis: Analysis<'_>,
    shape: SimpleLoop,
    block: BlockId,
    copy: u32,
    period: Option<u32>,
) -> Option<bool> {
    let exits = &analysis.trip_count(shape.id).exits;
    let count = exits.iter().take(64).find(|exit| exit.block == block)?.exact.ok()?;
    let firing = match (analysis.as_constant(count), period) {
        (Some(count), None) => {
            return (u128::from(copy) <= count.unsigned())
                .then_some(u128::from(copy) == count.unsigned());
        }
        (Some(count), Some(period)) => count.unsigned() % u128::from(period),
        (None, Some(period))
            if analysis.trip_multiple(shape.id, count).is_multiple_of(period.into()) =>
        {
            (period - 1).into()
        }
        (None, None) => {
            return (u128::from(copy)
                < analysis.within(shape.id).range(count).unsigned.0.unsigned())
            .then_some(false);
        }
        (None, Some(_)) => return None,
    };
    (firing != copy.into()).then_some(false)
}

/// Chains `times - 1` copies after the body, and gives the last latch, which leads to the header.
fn repeat(
    editor: &mut Editor,
    cloner: &mut LoopCloner<'_>,
    shape: SimpleLoop,
    times: u32,
    outcome: impl Fn(BlockId, u32) -> Option<bool>,
    analysis: Analysis<'_>,
) -> BlockId {
    let flow = analysis.flow;
    let mut after = flow.loops.blocks(shape.id).iter().copied().max().unwrap_or(shape.latch);
    let mut latch = shape.latch;
    set_hints(editor, latch, None);
    for copy in 0..times {
        if copy > 0 {
            after = cloner.iteration(editor, shape, &cloner.carried(shape), "", after);
            editor.redirect(latch, shape.header, cloner.block(shape.header));
            latch = cloner.block(shape.latch);
        }
        for &(from, _) in &flow.loops[shape.id].exits {
            if let Some((_, inside, outside)) = shape.exit_branch(flow, from)
                && let Some(leaves) = outcome(from, copy)
            {
                let inside = if inside == shape.header { inside } else { cloner.block(inside) };
                editor.set_jump(cloner.block(from), if leaves { outside } else { inside });
            }
        }
    }
    latch
}
