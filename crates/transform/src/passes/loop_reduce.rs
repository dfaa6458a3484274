//! `loop-reduce`: addresses and products become counters, and redundant counters go.
//!
//! Each new counter is expanded literally, as a phi with its own increment and no flags. Only its
//! start and step reuse what exists, so reuse cannot bring back the multiplication.

mod exit_test;
mod groups;
mod idle;

use chrec_analysis::LoopId;
use chrec_ir::{Origin, Position, UnrollStage, ValueId};
use chrec_scev::Analysis;

use crate::PassContext;
use crate::remark::counted;
use crate::utilities::{Expander, SimpleLoop};
use groups::{Form, Group};

super::pass!(LoopReduce { expansion_budget: u32 }, "loop-reduce", Nest, run);

fn run(context: &mut PassContext<'_>, options: &LoopReduce) {
    let flow = context.flow();
    let mut expander = None;
    for id in flow.loops.ids() {
        if !flow.loops.is_leaf(id) {
            context.declined(id, "it holds other loops");
            continue;
        }
        if flow.hints(id).stage == Some(UnrollStage::Remainder) {
            context.declined(id, "it is the remainder of an unrolled loop");
            continue;
        }
        let (analysis, shape) = (context.scalar_evolution().within(id), SimpleLoop::of(flow, id));
        let groups = groups::plan(analysis, shape, options.expansion_budget);
        let retirement = idle::plan(analysis, shape, &groups, options.expansion_budget, |_| true);
        let replaced: usize = groups
            .iter()
            .filter(|group| group.form != Form::Kept)
            .map(|group| group.members.len())
            .sum();
        if replaced == 0 && retirement.is_none() {
            context.declined(id, "it has no address, product or counter that could be cheaper");
            continue;
        }
        let expander = expander.get_or_insert_with(|| Expander::new(flow));
        let counters: Vec<ValueId> =
            groups.iter().map(|group| apply(expander, analysis, shape, group)).collect();
        if replaced > 0 {
            context.changed(id, format_args!("replaced {} by steps", counted(replaced, "value")));
        }
        if let Some(retirement) = retirement {
            retirement.apply(expander, shape, &counters);
            context.changed(id, retirement);
        }
    }
    expander.into_iter().for_each(|expander| context.commit_tidy(expander.editor));
}

/// Moves an exit test to another counter if that lets one go, and changes nothing else. Only an
/// index that steps by one takes it, so that later passes find the count as easily as before.
pub(super) fn replace_exit_test<'db>(
    context: &mut PassContext<'db>,
    expander: &mut Option<Expander<'db>>,
    id: LoopId,
    budget: u32,
) -> Option<()> {
    let (analysis, shape) =
        (context.scalar_evolution().within(id), SimpleLoop::of(context.flow(), id));
    let counters = groups::counters(analysis, shape);
    let is_index = |group: &Group<'db>| {
        let step =
            analysis.as_affine(group.expr, id).and_then(|(_, step)| analysis.as_constant(step));
        step.is_some_and(|step| step.width() >= 32 && (step.is_one() || step.is_all_ones()))
    };
    let retirement = idle::plan(analysis, shape, &counters, budget, is_index)
        .filter(|plan| plan.moves_test())?;
    let phis: Vec<ValueId> = counters.iter().map(|group| group.members[0].0).collect();
    retirement.apply(expander.get_or_insert_with(|| Expander::new(analysis.flow)), shape, &phis);
    context.changed(id, retirement);
    Some(())
}

/// Rewrites the group's members, and gives the phi that they now rest on.
fn apply(
    expander: &mut Expander<'_>,
    analysis: Analysis<'_>,
    shape: SimpleLoop,
    group: &Group<'_>,
) -> ValueId {
    let first = group.members[0].0;
    let origin = Origin::derived(first, "start");
    let (counter, leader) = match group.form {
        Form::Kept => return first,
        Form::Counter(plan) => {
            let counter = expander.expand(plan, shape.id, &origin);
            (counter, counter)
        }
        Form::Indexed { start, index } => {
            let (start, index) = (
                expander.expand(start, shape.id, &origin),
                expander.expand(index, shape.id, &origin),
            );
            let editor = &mut expander.editor;
            let position = editor.after_phis(shape.header);
            (
                index,
                editor.at(position).with_origin(Origin::derived(first, "at")).advance(start, index),
            )
        }
    };
    let editor = &mut expander.editor;
    for &(member, offset) in &group.members {
        let mut value = leader;
        if !offset.is_zero() {
            let offset = editor.int(offset);
            let position = match analysis
                .body()
                .block_of(member)
                .filter(|_| analysis.body().get(member).is_phi())
            {
                Some(_) if leader != counter => Position::After(leader),
                Some(block) => editor.after_phis(block),
                None => Position::Before(member),
            };
            value = editor
                .at(position)
                .with_origin(Origin::derived(member, "at"))
                .advance(leader, offset);
        }
        editor.replace(member, value);
    }
    // An old increment by the same step gives way to the new one.
    let (body, increment) = (analysis.body(), shape.start_and_next(editor.get(counter)).1);
    let mut old = group
        .members
        .iter()
        .filter(|(member, offset)| body.get(*member).is_phi() && offset.is_zero())
        .map(|&(phi, _)| shape.start_and_next(body.get(phi)).1);
    if leader == counter
        && let Some(next) = old.next()
    {
        let is_step = analysis.as_affine(group.expr, shape.id).is_some_and(|(_, step)| {
            analysis.add(group.expr, step) == analysis.evolution(next).expr
        });
        if is_step
            && !body.get(next).is_phi()
            && !editor.is_removed(next)
            && editor.as_int(editor.get(increment).operands[1]).is_some()
        {
            editor.move_to(increment, Position::Before(next));
            editor.replace(next, increment);
        }
    }
    counter
}
