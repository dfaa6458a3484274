//! `loop-unroll`: completely, by a factor, or by a factor with a remainder loop.

mod plan;

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{BlockId, Editor, Int, LoopHints, UnrollHint, UnrollStage};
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
/// How many exits of a loop may have their tests folded in the copies.
const MAX_DECIDED_EXITS: usize = 64;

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
    let mut expander: Option<Expander<'_>> = None;
    let mut cloner = LoopCloner::new(flow);
    let mut last_changed: Option<LoopId> = None;
    let mut again = false;
    for id in flow.loops.ids().rev() {
        // The analyses no longer describe a loop in which another has changed. It gets a later
        // round if that may do something to it.
        if let (Some(inner), Some(expander)) = (last_changed, &expander)
            && flow.loops.encloses(id, inner)
            && (again || may_be_unrolled_next(flow, &expander.editor, id))
        {
            again = true;
            continue;
        }
        if !finished.insert(context.first_header(id)) {
            continue;
        }
        let shape = SimpleLoop::of(flow, id);
        let plan = match plan::plan(analysis.within(id), shape, options) {
            Ok(plan) => plan,
            Err(reason) => {
                context.declined(id, reason);
                continue;
            }
        };
        last_changed = Some(id);
        let expander = expander.get_or_insert_with(|| context.expander());
        let editor = &mut expander.editor;
        match plan {
            UnrollPlan::Full { trips } => {
                let last = repeat(editor, &mut cloner, analysis, shape, Copies::RunOnce(trips));
                cut_back_edge(editor, last, shape.header);
                context.changed(id, format_args!("unrolled completely, {trips} times"));
            }
            UnrollPlan::Partial { factor } => {
                let hints = marked(flow.hints(id), UnrollStage::Unrolled);
                repeat_in_place(editor, &mut cloner, analysis, shape, factor, Some(hints));
                context.changed(id, format_args!("unrolled by {factor}"));
            }
            UnrollPlan::Runtime(main) => {
                main.apply(expander, &mut cloner, shape);
                let factor = main.factor;
                context.changed(id, format_args!("unrolled by {factor} with a remainder loop"));
            }
        }
    }
    if let Some(expander) = expander {
        context.commit_tidy(expander.editor);
    }
    again
}

/// Whether an outer loop has a hint, or may be an innermost one after this edit.
fn may_be_unrolled_next(flow: &Flow, editor: &Editor, id: LoopId) -> bool {
    let has_hint = !matches!(flow.hints(id).unroll, UnrollHint::Unspecified | UnrollHint::Disable);
    // Complete unrolling takes the hints off a latch. To take another loop for gone only costs a
    // round in which nothing happens.
    let may_be_gone = |inner: LoopId| {
        let latch = SimpleLoop::of(flow, inner).latch;
        editor.get(flow.body.terminator(latch)).loop_hints().is_none()
    };
    has_hint || flow.loops.children(id).all(may_be_gone)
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
    let last = repeat(editor, cloner, analysis, shape, Copies::RunInLoop(factor));
    redirect_phis(editor, body.phis(shape.header), shape.latch, last, &cloner.carried(shape));
    set_hints(editor, last, hints.or(body.get(body.terminator(shape.latch)).loop_hints()));
    scale_weights(editor, last, shape.header, 0, factor);
}

/// How many copies of a body there are to be, the body itself included.
#[derive(Clone, Copy)]
enum Copies {
    /// Copy `n` is iteration `n`.
    RunOnce(u32),
    /// Copy `n` runs every iteration whose number leaves the remainder `n`.
    RunInLoop(u32),
}

/// Chains the copies after the body, and gives the last latch, which leads to the header.
fn repeat(
    editor: &mut Editor,
    cloner: &mut LoopCloner<'_>,
    analysis: Analysis<'_>,
    shape: SimpleLoop,
    copies: Copies,
) -> BlockId {
    let flow = analysis.flow;
    let (Copies::RunOnce(count) | Copies::RunInLoop(count)) = copies;
    let mut last_block = flow.loops.blocks(shape.id).iter().copied().max().unwrap_or(shape.latch);
    let mut latch = shape.latch;
    set_hints(editor, latch, None);
    for copy in 0..count {
        if copy > 0 {
            last_block = cloner.iteration(editor, shape, &cloner.carried(shape), "", last_block);
            editor.redirect(latch, shape.header, cloner.block(shape.header));
            latch = cloner.block(shape.latch);
        }
        for &(from, _) in &flow.loops[shape.id].exits {
            if let Some(test) = shape.exit_branch(flow, from)
                && let Some(is_taken) = is_exit_taken(analysis, shape.id, from, copy, copies)
            {
                let target =
                    if is_taken { test.outside } else { cloner.target(shape, test.inside) };
                editor.set_jump(cloner.block(from), target);
            }
        }
    }
    latch
}

/// Whether the exit in `block` is taken whenever this copy reaches it, or never, if either is known.
fn is_exit_taken(
    analysis: Analysis<'_>,
    id: LoopId,
    block: BlockId,
    copy: u32,
    copies: Copies,
) -> Option<bool> {
    let mut exits = analysis.trip_count(id).exits.iter().take(MAX_DECIDED_EXITS);
    let count = exits.find(|exit| exit.block == block)?.exact.ok()?;
    let (copy, constant) = (u128::from(copy), analysis.as_constant(count).map(Int::unsigned));
    let never_if = |is_never: bool| is_never.then_some(false);
    match (copies, constant) {
        (Copies::RunOnce(_), Some(count)) if copy == count => Some(true),
        (Copies::RunOnce(_), Some(count)) => never_if(copy < count),
        (Copies::RunOnce(_), None) => {
            let (least, _) = analysis.within(id).range(count).unsigned;
            never_if(copy < least.unsigned())
        }
        (Copies::RunInLoop(factor), Some(count)) => never_if(copy != count % u128::from(factor)),
        // If the trips are a multiple of the factor, the last iteration is one of the last copy.
        (Copies::RunInLoop(factor), None) => {
            let is_multiple = analysis.trip_multiple(id, count).is_multiple_of(factor.into());
            never_if(is_multiple && copy + 1 != factor.into())
        }
    }
}
