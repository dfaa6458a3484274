//! Moves an exit test from a counter that does nothing else to one that the loop needs anyway. This
//! is known as linear function test replacement.
//!
//! The new test is `counter != start + step * count`. It is right only if the counter is not poison,
//! since a branch on poison is undefined, and does not take its last value any sooner.

use chrec_ir::{BinaryOp, BlockId, Flags, Instruction, Int, Op, Origin, Predicate, ValueId};
use chrec_scev::{Analysis, Expansion, Request};

use super::groups::{Form, Group};
use crate::utilities::{Expander, SimpleLoop};

/// No program has memory at 2 to this power addresses that are spread over its whole address space.
const UNFILLED_BITS: u32 = 48;
/// How many constant offsets may lie between a counter and an address.
const MAX_OFFSETS: usize = 8;

pub(super) struct ExitTest<'db> {
    block: BlockId,
    /// The position of the group whose counter is tested.
    group: usize,
    /// How far that counter has moved when the exit is taken.
    travel: &'db Expansion,
    /// Whether the counter starts with undef bits that the loop may only have passed on.
    freezes_start: bool,
}

/// A test of the counter of the group at `position` for the exit in `block`, if one is sound and
/// within the budget.
pub(super) fn plan<'db>(
    analysis: Analysis<'db>,
    shape: SimpleLoop,
    block: BlockId,
    position: usize,
    group: &Group<'db>,
    budget: u32,
) -> Option<ExitTest<'db>> {
    let (flow, id) = (analysis.flow, shape.id);
    let (_, step) = analysis.as_affine(group.expr, id)?;
    let step = analysis.as_constant(step)?;
    if !analysis.is_comparable(analysis.body().ty(group.first())) {
        return None;
    }
    let exit = analysis.trip_count(id).exit(block)?;
    let (count, width) = (exit.exact.ok()?, step.width());

    // A counter that is dereferenced before each test is not poison, so its flags hold.
    let accessed = accessed_member(analysis, shape, group, block);
    let is_accessed = accessed.is_some();
    let is_never_poison = match group.form {
        Form::Kept => is_plain_counter(analysis, shape, group.first(), is_accessed),
        Form::Counter(plan) => plan.is_never_poison || is_accessed,
        Form::Indexed { .. } => true,
    };
    // The counter comes round after 2 to this power steps. Without flags even one that is
    // dereferenced can do so in a small address space, since a pointer from an integer may reach
    // many objects.
    let period_bits = width - step.trailing_zeros();
    let never_comes_round = accessed.is_some_and(|member| {
        period_bits >= UNFILLED_BITS || !analysis.evolution(member).no_wrap.is_empty()
    });
    let ends_within_period =
        exit.max.is_some_and(|max| max.checked_shr(period_bits).is_none_or(|excess| excess == 0));
    // If the loop may end elsewhere, this exit's count may be one that it never lives to reach.
    let takes_no_value_twice =
        ends_within_period || (never_comes_round && shape.ends_at_only_exit(flow));
    if !is_never_poison || !takes_no_value_twice {
        return None;
    }

    // The latch tests the increment, which is one step further.
    let further = Int::new(width, (block == shape.latch).into());
    let steps = analysis.offset(analysis.resize(count, width, false), further);
    let mut request = Request::new(analysis.scale(steps, step), id);
    request.conditions.push(shape.exit_branch(flow, block)?.condition);
    let travel = analysis.expansion(request).ok()?;
    if travel.divides || travel.cost > budget {
        return None;
    }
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
    // In a group that stays as it is, the other members need not be made from the phi.
    let members = if group.form == Form::Kept { &group.members[..1] } else { &group.members[..] };
    let above =
        flow.dominators.ancestors(block).take_while(|&above| flow.loops.contains(shape.id, above));
    for data in above.flat_map(|above| body.instructions(above)).map(|value| body.get(value)) {
        let Some((mut address, ty)) = data.access() else { continue };
        // An access of no bytes, or a volatile one, needs no object at its address.
        let has_bytes = body.target().store_size(ty).is_some_and(|size| size > 0);
        if !has_bytes || data.flags.contains(Flags::VOLATILE) {
            continue;
        }
        for _ in 0..MAX_OFFSETS {
            if members.iter().any(|member| member.value == address) {
                return Some(address);
            }
            let (Op::Gep, [base, indices @ ..]) = (body.op(address), body.get(address).operands)
            else {
                break;
            };
            if !indices.iter().all(|&index| body.get(index).is_constant()) {
                break;
            }
            address = *base;
        }
    }
    None
}

/// Whether an old phi is never poison once its increment has lost its flags.
fn is_plain_counter(
    analysis: Analysis<'_>,
    shape: SimpleLoop,
    phi: ValueId,
    is_accessed: bool,
) -> bool {
    let body = analysis.body();
    let (start, next) = (shape.start(body.get(phi)), shape.next(body.get(phi)));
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
        let phi = expander.editor.get(counter);
        let (mut start, next) = (shape.start(phi), shape.next(phi));
        // The counter and its end must be made from the same bits, or they would never meet.
        if self.freezes_start {
            let frozen = Instruction::new(Op::Freeze, expander.editor.ty(start).clone(), &[start]);
            start = expander.emit(shape.preheader, frozen, &Origin::derived(branch, "start"));
            expander.editor.set_incoming_from(counter, shape.preheader, start);
        }
        // The last increment may have been poison that nothing used.
        expander.editor.drop_flags(next, Flags::POISON_GENERATING);
        let travel = expander.expand(self.travel, shape.id, &origin);
        let end = expander.emit_sum(shape.preheader, start, travel, &origin);
        let old = shape.exit_branch(flow, self.block).expect("the plan chose a branch");
        let predicate = if old.stays_if { Predicate::Ne } else { Predicate::Eq };
        let tested = if self.block == shape.latch { next } else { counter };
        let editor = &mut expander.editor;
        let builder = editor.at(editor.before_terminator(self.block));
        let test = builder
            .with_origin(Origin::derived(old.condition, "test"))
            .compare(predicate, tested, end);
        editor.set_operand(branch, 0, test);
    }
}
