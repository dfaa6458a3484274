//! `loop-reduce`: addresses and products become counters, and redundant counters go.
//!
//! Each new counter is expanded literally, as a phi with its own increment and no flags. Only its
//! start and step reuse what exists, so reuse cannot bring back the multiplication.

mod exit_test;
mod groups;
mod idle;

use chrec_analysis::LoopId;
use chrec_ir::{Body, Editor, Origin, Position, UnrollStage, ValueId};
use chrec_scev::Analysis;

use crate::PassContext;
use crate::remark::counted;
use crate::utilities::{Expander, SimpleLoop};
use groups::{Form, Group, Member};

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
        let replaced = groups::replaced_values(&groups).count();
        if replaced == 0 && retirement.is_none() {
            context.declined(id, "it has no address, product or counter that could be cheaper");
            continue;
        }
        let expander = expander.get_or_insert_with(|| context.expander());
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
    if let Some(expander) = expander {
        context.commit_tidy(expander.editor);
    }
}

/// Moves an exit test to another counter if that lets one go, and changes nothing else. Only an
/// index that steps by one takes it, so that later passes find the count as easily as before.
/// Says whether it has moved the test.
pub(super) fn replace_exit_test<'db>(
    context: &mut PassContext<'db>,
    expander: &mut Option<Expander<'db>>,
    id: LoopId,
    budget: u32,
) -> bool {
    let (analysis, shape) =
        (context.scalar_evolution().within(id), SimpleLoop::of(context.flow(), id));
    let counters = groups::counters(analysis, shape);
    let is_index = |group: &Group<'db>| {
        let step =
            analysis.as_affine(group.expr, id).and_then(|(_, step)| analysis.as_constant(step));
        step.is_some_and(|step| step.width() >= 32 && (step.is_one() || step.is_all_ones()))
    };
    let retirement = idle::plan(analysis, shape, &counters, budget, is_index);
    let Some(retirement) = retirement.filter(|plan| plan.moves_test()) else { return false };
    let phis: Vec<ValueId> = counters.iter().map(Group::first).collect();
    retirement.apply(expander.get_or_insert_with(|| context.expander()), shape, &phis);
    context.changed(id, retirement);
    true
}

/// Rewrites the group's members, and gives the phi that they now rest on.
fn apply(
    expander: &mut Expander<'_>,
    analysis: Analysis<'_>,
    shape: SimpleLoop,
    group: &Group<'_>,
) -> ValueId {
    let origin = Origin::derived(group.first(), "start");
    match group.form {
        Form::Kept => group.first(),
        Form::Counter(plan) => {
            let counter = expander.expand(plan, shape.id, &origin);
            replace_members(&mut expander.editor, analysis.body(), group, counter);
            replace_old_increment(&mut expander.editor, analysis, shape, group, counter);
            counter
        }
        Form::Indexed { start, index } => {
            let start = expander.expand(start, shape.id, &origin);
            let index = expander.expand(index, shape.id, &origin);
            let editor = &mut expander.editor;
            let builder = editor.at(editor.after_phis(shape.header));
            let address =
                builder.with_origin(Origin::derived(group.first(), "at")).advance(start, index);
            replace_members(editor, analysis.body(), group, address);
            index
        }
    }
}

/// Makes each member `leader`, which is in the header, plus its offset.
fn replace_members(editor: &mut Editor, body: &Body, group: &Group<'_>, leader: ValueId) {
    for &Member { value, offset } in &group.members {
        if offset.is_zero() {
            editor.replace(value, leader);
            continue;
        }
        let position = match body.block_of(value) {
            Some(block) if body.get(value).is_phi() => match group.form {
                Form::Indexed { .. } => Position::After(leader),
                _ => editor.after_phis(block),
            },
            _ => Position::Before(value),
        };
        let offset = editor.int(offset);
        let sum =
            editor.at(position).with_origin(Origin::derived(value, "at")).advance(leader, offset);
        editor.replace(value, sum);
    }
}

/// If the new counter has replaced a phi, its increment replaces that phi's, where that stood.
fn replace_old_increment(
    editor: &mut Editor,
    analysis: Analysis<'_>,
    shape: SimpleLoop,
    group: &Group<'_>,
    counter: ValueId,
) {
    let body = analysis.body();
    let is_same_phi = |member: &&Member| body.get(member.value).is_phi() && member.offset.is_zero();
    let Some(phi) = group.members.iter().find(is_same_phi) else { return };
    let (old, new) = (shape.next(body.get(phi.value)), shape.next(editor.get(counter)));
    // The old one may be the phi plus the step only when the back edge is taken.
    let always_steps = analysis
        .as_affine(group.expr, shape.id)
        .is_some_and(|(_, step)| analysis.add(group.expr, step) == analysis.evolution(old).expr);
    let has_constant_step = editor.as_int(editor.get(new).operands[1]).is_some();
    if always_steps && has_constant_step && !body.get(old).is_phi() && !editor.is_removed(old) {
        editor.move_to(new, Position::Before(old));
        editor.replace(old, new);
    }
}
