//! Moves an exit test from a counter that does nothing else to one that the loop needs anyway.

use chrec_ir::{
    BinaryOp, BlockId, Effects, Flags, Int, Op, Origin, Predicate, Type, ValueData, ValueId,
};
use chrec_scev::{Analysis, Expansion, Request, Variation};
use rustc_hash::FxHashSet;

use super::groups::{Form, Group};
use crate::Options;
use crate::loops::emit::{Emitter, sum};
use crate::loops::exit_values::{ExitValue, closed_forms};
use crate::loops::shape::{Contents, Shape, needed_by};

pub(super) struct ExitTest<'db> {
    block: BlockId,
    /// The position of the group whose counter is tested.
    group: usize,
    /// How far that counter has moved when the exit is taken.
    travel: &'db Expansion,
    /// The results that would otherwise keep the old counter alive.
    results: Vec<ExitValue<'db>>,
}

pub(super) fn plan<'db>(
    analysis: Analysis<'db>,
    shape: Shape,
    groups: &[Group<'db>],
    options: &Options,
) -> Option<ExitTest<'db>> {
    let (flow, body, id) = (analysis.flow, analysis.body(), shape.id);
    (groups.len() > 1).then_some(())?;
    let is_counted = |&block: &BlockId| {
        shape
            .exit_branch(flow, block)
            .is_some_and(|(condition, ..)| analysis.variations()[condition] == Variation::Phis)
    };
    let block = flow.loops[id].exits.iter().rev().map(|exit| exit.0).find(is_counted)?;
    let (condition, ..) = shape.exit_branch(flow, block)?;
    let (branch, at_latch) = (body.terminator(block), block == shape.latch);

    let replaced: FxHashSet<ValueId> = groups
        .iter()
        .filter(|group| group.form != Form::Kept)
        .flat_map(|group| &group.members)
        .map(|member| member.0)
        .collect();
    let needed_from = |roots: &mut dyn Iterator<Item = ValueId>| {
        needed_by(flow, id, roots, |value| replaced.contains(&value))
    };
    let mut needed = needed_from(
        &mut flow
            .instructions_of(id)
            .filter(|&value| value != branch && !body[value].is_removable()),
    );
    let tested = needed_from(&mut [condition].into_iter());
    let is_in = |group: &Group<'db>, values: &FxHashSet<ValueId>| {
        group.members.iter().any(|member| values.contains(&member.0))
    };
    let old = groups.iter().find(|group| is_in(group, &tested) && !is_in(group, &needed))?;

    groups.iter().any(|group| is_in(group, &needed)).then_some(())?;
    let exit = analysis.trip_count(id).exits.iter().find(|exit| exit.block == block)?;
    let count = exit.exact.ok()?;

    let mut results =
        closed_forms(analysis, id, |_, result| is_in(old, &needed_from(&mut [result].into_iter())));
    results.retain(|result| result.is_within(options.expansion_budget));
    let leaving = flow.loops[id]
        .exits
        .iter()
        .flat_map(|&(from, to)| body.phis(to).map(move |phi| (phi, from)));
    let kept = leaving.filter(|&(phi, from)| {
        !results.iter().any(|result| (result.phi, result.from) == (phi, from))
    });
    needed.extend(needed_from(&mut kept.filter_map(|(phi, from)| body[phi].incoming_from(from))));
    (!is_in(old, &needed)).then_some(())?;

    groups
        .iter()
        .enumerate()
        .filter(|(_, group)| is_in(group, &needed))
        .find_map(|(position, group)| {
            let (_, step) = analysis.as_affine(group.expr, id)?;
            let (step, width) = (analysis.as_constant(step)?, analysis.width(step));
            analysis.is_comparable(&body[group.members[0].0].ty).then_some(())?;
            // The test needs a counter that is not poison and that takes no value twice. One that is
            // dereferenced before each test has both, since no object is as large as all memory.
            let is_accessed = is_accessed(analysis, shape, group, exit.block);
            let is_sound = match group.form {
                Form::Kept => is_plain_counter(analysis, shape, group.members[0].0, is_accessed),
                Form::Counter(plan) => plan.is_never_poison || is_accessed,
                Form::Indexed { .. } => true,
            };
            let stays_short = exit.max.is_some_and(|max| {
                max.checked_shr(width - step.trailing_zeros()).is_none_or(|excess| excess == 0)
            });
            let is_alone = || {
                flow.loops[id].exits.len() == 1
                    && !Contents::of(flow, id).effects.intersects(Effects::MAY_STOP)
                    && !flow.loops[id].has_irreducible_cycle
            };
            (is_sound && (stays_short || is_accessed && is_alone())).then_some(())?;
            let steps = analysis
                .offset(analysis.resize(count, width, false), Int::new(width, at_latch.into()));
            let mut request = Request::new(analysis.scale(steps, step), id);
            request.conditions.push(condition);
            let travel = analysis
                .expansion(request)
                .ok()
                .filter(|plan| !plan.divides && plan.cost <= options.expansion_budget)?;
            Some((position, travel))
        })
        .map(|(group, travel)| ExitTest { block: exit.block, group, travel, results })
}

/// Whether a member of the group, or a constant offset from one, is loaded from or stored to on
/// every iteration before the end of `block`.
fn is_accessed(analysis: Analysis<'_>, shape: Shape, group: &Group<'_>, block: BlockId) -> bool {
    let (flow, body) = (analysis.flow, analysis.body());
    let above =
        flow.dominators.ancestors(block).take_while(|&above| flow.loops.contains(shape.id, above));
    let is_offset = |address: &ValueId| {
        matches!(body[*address].op, Op::Gep(_))
            && body[*address].operands[1..].iter().all(|&index| body[index].is_constant())
    };
    let members = if group.form == Form::Kept { &group.members[..1] } else { &group.members[..] };
    above.flat_map(|above| body.instructions(above)).any(|value| {
        let data = &body[value];
        let (address, ty) = match data.op {
            Op::Load => (data.operands[0], &data.ty),
            Op::Store => (data.operands[1], &body[data.operands[0]].ty),
            _ => return false,
        };
        let mut sources = std::iter::successors(Some(address), |address| {
            is_offset(address).then(|| body[*address].operands[0])
        });
        !data.flags.contains(Flags::VOLATILE)
            && body.target().store_size(ty).is_some_and(|size| size > 0)
            && sources
                .by_ref()
                .take(8)
                .any(|source| members.iter().any(|member| member.0 == source))
    })
}

/// Whether an old phi is never poison once its increment has lost its flags.
fn is_plain_counter(analysis: Analysis<'_>, shape: Shape, phi: ValueId, is_accessed: bool) -> bool {
    let body = analysis.body();
    let (start, next) = shape.start_and_next(&body[phi]);
    let is_increment = matches!(body[next].op, Op::Binary(BinaryOp::Add) | Op::Gep(_))
        && body[next].operands[0] == phi
        && body[next].operands[1..].iter().all(|&step| body.as_int(step).is_some());
    is_increment
        && (is_accessed
            || body.as_int(start).is_some()
            || body[start].flags.contains(Flags::NOUNDEF))
}

impl ExitTest<'_> {
    /// `counters` holds the phi of each group.
    pub(super) fn apply(&self, emitter: &mut Emitter<'_>, shape: Shape, counters: &[ValueId]) {
        self.results.iter().for_each(|result| result.apply(emitter));
        let (flow, counter) = (emitter.flow, counters[self.group]);
        let branch = flow.body.terminator(self.block);
        let origin = Origin::derived(branch, "end");
        let (start, next) = shape.start_and_next(&emitter.editor[counter]);
        emitter.editor[next].flags -= Flags::POISON_GENERATING;
        let travel = emitter.expand(self.travel, shape.id, &origin);
        let end = emitter.emit(shape.preheader, sum(&emitter.editor, start, travel), &origin);
        let editor = &mut emitter.editor;
        let predicate = if flow.loops.contains(shape.id, flow.body[branch].targets[0]) {
            Predicate::Ne
        } else {
            Predicate::Eq
        };
        let test = ValueData::new(
            Op::Compare(predicate),
            Type::BOOL,
            &[if self.block == shape.latch { next } else { counter }, end],
        );
        let test = editor.insert(
            editor.before_terminator(self.block),
            test,
            Origin::derived(flow.body[branch].operands[0], "test"),
        );
        editor[branch].operands[0] = test;
    }
}
