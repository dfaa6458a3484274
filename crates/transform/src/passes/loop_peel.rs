//! `loop-peel`: copies a loop's first iterations to before it, when the rest is then simpler.

mod plan;

use chrec_analysis::{Flow, invariance_depth};
use chrec_ir::{Editor, ValueId};

use super::indvars::simplifications;
use super::loop_unroll::repeat_in_place;
use crate::PassContext;
use crate::remark::counted;
use crate::utilities::{LoopCloner, SimpleLoop, redirect_phis, scale_weights, set_hints};
use plan::{PeelPlan, Purpose};

super::pass!(
    LoopPeel { peel_budget: u32, max_peel_count: u32, forced_peel_count: Option<u32> },
    "loop-peel",
    Nest,
    run
);

fn run(context: &mut PassContext<'_>, options: &LoopPeel) {
    let flow = context.flow();
    let mut editor = None;
    let mut cloner = LoopCloner::new(flow);
    let mut may_decide_comparisons = false;
    for id in flow.loops.ids() {
        let plan = match plan::plan(context, id, options) {
            Ok(plan) => plan,
            Err(reason) => {
                context.declined(id, reason);
                continue;
            }
        };
        let editor = editor.get_or_insert_with(|| context.editor());
        let shape = SimpleLoop::of(flow, id);
        match plan {
            PeelPlan::Peel { count, purpose } => {
                peel(editor, &mut cloner, flow, shape, count);
                // A phi that has settled keeps the value with which the rest of the loop starts.
                for &(phi, depth) in &invariance_depth(context.db(), context.code(), id).depths {
                    if depth.is_some_and(|depth| depth <= count)
                        && let Some(start) =
                            editor.get(phi).incoming_from(cloner.block(shape.latch))
                    {
                        editor.replace(phi, start);
                    }
                }
                may_decide_comparisons |= purpose != Purpose::Profile;
                let iterations = counted(count as usize, "iteration");
                context.changed(id, format_args!("peeled {iterations}, {}", purpose.in_words()));
            }
            PeelPlan::Unroll { period } => {
                let analysis = context.scalar_evolution();
                repeat_in_place(editor, &mut cloner, analysis, shape, period, None);
                context.changed(id, format_args!("unrolled by {period}, the period of its phis"));
            }
        }
    }
    let Some(editor) = editor else { return };
    context.commit_tidy(editor);
    if may_decide_comparisons {
        simplify_peeled_loops(context);
    }
}

/// Puts `count` copies of the loop's body before it.
fn peel(
    editor: &mut Editor,
    cloner: &mut LoopCloner<'_>,
    flow: &Flow,
    shape: SimpleLoop,
    count: u32,
) {
    let body = &*flow.body;
    let mut inputs: Vec<ValueId> =
        body.phis(shape.header).map(|phi| shape.start(body.get(phi))).collect();
    let (mut previous, mut last_block) = (shape.preheader, shape.preheader);
    for _ in 0..count {
        last_block = cloner.iteration(editor, shape, &inputs, "peel", last_block);
        editor.redirect(previous, shape.header, cloner.block(shape.header));
        previous = cloner.block(shape.latch);
        inputs = cloner.carried(shape);
    }
    redirect_phis(editor, body.phis(shape.header), shape.preheader, previous, &inputs);
    let mut hints = flow.hints(shape.id);
    hints.peeled = hints.peeled.saturating_add(count);
    set_hints(editor, shape.latch, Some(hints));
    scale_weights(editor, shape.latch, shape.header, count, 1);
}

/// Folds the comparisons that are constant now that the loops start later.
fn simplify_peeled_loops(context: &mut PassContext<'_>) {
    context.restore_loop_form();
    let (analysis, flow) = (context.scalar_evolution(), context.flow());
    let mut editor = None;
    for id in flow.loops.ids().filter(|&id| flow.hints(id).peeled > 0) {
        for simplification in simplifications(analysis, id) {
            simplification.apply(editor.get_or_insert_with(|| context.editor()));
        }
    }
    if let Some(editor) = editor {
        context.commit_tidy(editor);
    }
}
