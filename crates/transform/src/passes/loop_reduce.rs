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

use super::emit::{Emitter, sum};
use super::indvars::counted;
use super::shape::Shape;
use crate::progress::Progress;
use groups::{Form, Group};

pub(crate) fn reduce(progress: &mut Progress<'_>) {
    let flow = progress.flow();
    let mut emitter = None;
    for id in flow.loops.ids() {
        if !flow.loops.is_leaf(id) {
            progress.declined(id, "it holds other loops");
            continue;
        }
        if flow.hints(id).stage == Some(UnrollStage::Remainder) {
            progress.declined(id, "it is the remainder of an unrolled loop");
            continue;
        }
        let (analysis, shape) = (progress.analysis().within(id), Shape::of(flow, id));
        let groups = groups::plan(analysis, shape, progress.options);
        let retirement = idle::plan(analysis, shape, &groups, progress.options, |_| true);
        let replaced: usize = groups
            .iter()
            .filter(|group| group.form != Form::Kept)
            .map(|group| group.members.len())
            .sum();
        if replaced == 0 && retirement.is_none() {
            progress.declined(id, "it has no address, product or counter that could be cheaper");
            continue;
        }
        let emitter = emitter.get_or_insert_with(|| Emitter::new(flow));
        let counters: Vec<ValueId> =
            groups.iter().map(|group| apply(emitter, analysis, shape, group)).collect();
        if replaced > 0 {
            progress.changed(id, format!("replaced {} by steps", counted(replaced, "value")));
        }
        if let Some(retirement) = retirement {
            retirement.apply(emitter, shape, &counters);
            progress.changed(id, retirement.to_string());
        }
    }
    emitter.into_iter().for_each(|emitter| progress.commit_tidy(emitter.editor));
}

/// Moves an exit test to another counter if that lets one go, and changes nothing else. Only an
/// index that steps by one takes it, so that later passes find the count as easily as before.
pub(super) fn replace_exit_test<'db>(
    progress: &mut Progress<'db>,
    emitter: &mut Option<Emitter<'db>>,
    id: LoopId,
) -> Option<()> {
    let (analysis, shape) = (progress.analysis().within(id), Shape::of(progress.flow(), id));
    let counters = groups::counters(analysis, shape);
    let is_index = |group: &Group<'db>| {
        let step =
            analysis.as_affine(group.expr, id).and_then(|(_, step)| analysis.as_constant(step));
        step.is_some_and(|step| step.width() >= 32 && (step.is_one() || step.is_all_ones()))
    };
    let retirement = idle::plan(analysis, shape, &counters, progress.options, is_index)
        .filter(|plan| plan.moves_test())?;
    let phis: Vec<ValueId> = counters.iter().map(|group| group.members[0].0).collect();
    retirement.apply(emitter.get_or_insert_with(|| Emitter::new(analysis.flow)), shape, &phis);
    progress.changed(id, retirement.to_string());
    Some(())
}

/// Rewrites the group's members, and gives the phi that they now rest on.
fn apply(
    emitter: &mut Emitter<'_>,
    analysis: Analysis<'_>,
    shape: Shape,
    group: &Group<'_>,
) -> ValueId {
    let first = group.members[0].0;
    let origin = Origin::derived(first, "start");
    let (counter, leader) = match group.form {
        Form::Kept => return first,
        Form::Counter(plan) => {
            let counter = emitter.expand(plan, shape.id, &origin);
            (counter, counter)
        }
        Form::Indexed { start, index } => {
            let (start, index) = (
                emitter.expand(start, shape.id, &origin),
                emitter.expand(index, shape.id, &origin),
            );
            let editor = &mut emitter.editor;
            (
                index,
                editor.insert(
                    editor.after_phis(shape.header),
                    sum(editor, start, index),
                    Origin::derived(first, "at"),
                ),
            )
        }
    };
    let editor = &mut emitter.editor;
    for &(member, offset) in &group.members {
        let mut value = leader;
        if !offset.is_zero() {
            let offset = editor.int(offset);
            let position =
                match analysis.body()[member].block.filter(|_| analysis.body()[member].is_phi()) {
                    Some(_) if leader != counter => Position::After(leader),
                    Some(block) => editor.after_phis(block),
                    None => Position::Before(member),
                };
            value =
                editor.insert(position, sum(editor, leader, offset), Origin::derived(member, "at"));
        }
        editor.replace(member, value);
    }
    // An old increment by the same step gives way to the new one.
    let (body, increment) = (analysis.body(), shape.start_and_next(&editor[counter]).1);
    let mut old = group
        .members
        .iter()
        .filter(|(member, offset)| body[*member].is_phi() && offset.is_zero())
        .map(|&(phi, _)| shape.start_and_next(&body[phi]).1);
    if leader == counter
        && let Some(next) = old.next()
    {
        let is_step = analysis.as_affine(group.expr, shape.id).is_some_and(|(_, step)| {
            analysis.add(group.expr, step) == analysis.evolution(next).expr
        });
        if is_step
            && !body[next].is_phi()
            && !editor.is_removed(next)
            && editor.as_int(editor[increment].operands[1]).is_some()
        {
            editor.move_to(increment, Position::Before(next));
            editor.replace(next, increment);
        }
    }
    counter
}
