//! Moves an exit test from a counter that does nothing else to one that the loop needs anyway.

use chrec_ir::{BinaryOp, BlockId, Flags, Instruction, Int, Op, Origin, Predicate, Type, ValueId};
use chrec_scev::{Analysis, Expansion, Request};

use super::groups::{Form, Group};
use crate::utilities::Expander;
use crate::utilities::SimpleLoop;

/// No program has memory at 2 to this power addresses that are spread over its whole address space.
const UNFILLED_BITS: u32 = 48;

pub(super) struct ExitTest<'db> {
    block: BlockId,
    /// The position of the group whose counter is tested.
    group: usize,
    /// How far that counter has moved when the exit is taken.
    travel: &'db Expansion,
    /// Whether the counter starts with undef bits that the loop may only have passed on.
    freezes_start: bool,
}

/// A test of this group's counter for the exit in `block`, if one is sound and within the budget.
pub(super) fn plan<'db>(
    analysis: Analysis<'db>,
    shape: SimpleLoop,
    block: BlockId,
    (position, group): (usize, &Group<'db>),
    budget: u32,
) -> Option<ExitTest<'db>> {
    let (flow, body, id) = (analysis.flow, analysis.body(), shape.id);
    let step = analysis.as_constant(analysis.as_affine(group.expr, id)?.1)?;
    analysis.is_comparable(body.ty(group.members[0].0)).then_some(())?;
    let exit = analysis.trip_count(id).exit(block)?;
    let (count, width) = (exit.exact.ok()?, step.width());
    // The test needs a counter that is not poison and that takes no value twice. One that is
    // dereferenced before each test is not poison, so its flags hold. Without any it can still come
    // round in a small address space, since a pointer from an integer may reach many objects.
    let accessed = accessed_member(analysis, shape, group, block);
    let (is_accessed, period_bits) = (accessed.is_some(), width - step.trailing_zeros());
    let never_repeats = accessed.is_some_and(|member| {
        period_bits >= UNFILLED_BITS || !analysis.evolution(member).no_wrap.is_empty()
    });
    let is_sound = match group.form {
        Form::Kept => is_plain_counter(analysis, shape, group.members[0].0, is_accessed),
        Form::Counter(plan) => plan.is_never_poison || is_accessed,
        Form::Indexed { .. } => true,
    };
    let stays_short =
        exit.max.is_some_and(|max| max.checked_shr(period_bits).is_none_or(|excess| excess == 0));
    (is_sound && (stays_short || never_repeats && shape.ends_at_only_exit(flow))).then_some(())?;
    let steps = analysis.offset(
        analysis.resize(count, width, false),
        Int::new(width, (block == shape.latch).into()),
    );
    let mut request = Request::new(analysis.scale(steps, step), id);
    request.conditions.push(shape.exit_branch(flow, block)?.0);
    let travel =
        analysis.expansion(request).ok().filter(|plan| !plan.divides && plan.cost <= budget)?;
    let freezes_start =
        !is_accessed && matches!(group.form, Form::Counter(plan) if plan.may_hold_undef);
    Some(ExitTest { block, group: position, travel, freezes_start })
}

/// A member of the group that is loaded from or stored to, perhaps at a constant offset, on every
/// iteration before the end of `block`.
fn accessed_member(
    analysis: Analysis<'_>,
    shape: SimpleLoop,
    group: &Group<'_>,
    block: BlockId,
) -> Option<ValueId> {
    let (flow, body) = (analysis.flow, analysis.body());
    let above =
        flow.dominators.ancestors(block).take_while(|&above| flow.loops.contains(shape.id, above));
    let is_offset = |address: &ValueId| {
        matches!(body.op(*address), Op::Gep)
            && body.get(*address).operands[1..].iter().all(|&index| body.get(index).is_constant())
    };
    let members = if group.form == Form::Kept { &group.members[..1] } else { &group.members[..] };
    above.flat_map(|above| body.instructions(above)).find_map(|value| {
        let data = body.get(value);
        let (address, ty) = data.access()?;
        let sources = std::iter::successors(Some(address), |address| {
            is_offset(address).then(|| body.get(*address).operands[0])
        });
        let has_bytes = body.target().store_size(ty).is_some_and(|size| size > 0);
        (has_bytes && !data.flags.contains(Flags::VOLATILE)).then_some(())?;
        sources.take(8).find(|&source| members.iter().any(|member| member.0 == source))
    })
}

/// Whether an old phi is never poison once its increment has lost its flags.
fn is_plain_counter(
    analysis: Analysis<'_>,
    shape: SimpleLoop,
    phi: ValueId,
    is_accessed: bool,
) -> bool {
    let body = analysis.body();
    let (start, next) = shape.start_and_next(body.get(phi));
    let is_increment = matches!(body.op(next), Op::Binary(BinaryOp::Add) | Op::Gep)
        && body.get(next).operands[0] == phi
        && body.get(next).operands[1..].iter().all(|&step| body.as_int(step).is_some());
    is_increment && (is_accessed || body.get(start).is_well_defined())
}

impl ExitTest<'_> {
    /// `counters` holds the phi of each group.
    pub(super) fn apply(
        &self,
        expander: &mut Expander<'_>,
        shape: SimpleLoop,
        counters: &[ValueId],
    ) {
        let (flow, counter) = (expander.flow, counters[self.group]);
        let branch = flow.body.terminator(self.block);
        let origin = Origin::derived(branch, "end");
        let (mut start, next) = shape.start_and_next(expander.editor.get(counter));
        if self.freezes_start {
            let frozen = Instruction::new(Op::Freeze, expander.editor.ty(start).clone(), &[start]);
            start = expander.emit(shape.preheader, frozen, &Origin::derived(branch, "start"));
            expander.editor.set_incoming_from(counter, shape.preheader, start);
        }
        expander.editor.drop_flags(next, Flags::POISON_GENERATING);
        let travel = expander.expand(self.travel, shape.id, &origin);
        let end = expander.emit_sum(shape.preheader, start, travel, &origin);
        let editor = &mut expander.editor;
        let predicate = if flow.loops.contains(shape.id, flow.body.get(branch).targets[0]) {
            Predicate::Ne
        } else {
            Predicate::Eq
        };
        let test = Instruction::new(
            Op::Compare(predicate),
            Type::BOOL,
            &[if self.block == shape.latch { next } else { counter }, end],
        );
        let test = editor.insert(
            editor.before_terminator(self.block),
            test,
            Origin::derived(flow.body.get(branch).operands[0], "test"),
        );
        editor.set_operand(branch, 0, test);
    }
}
