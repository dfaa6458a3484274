//! Merges header phis that are the same recurrence, or truncations of one.

use std::cmp::Reverse;

use chrec_analysis::{Condition, LoopId};
use chrec_ir::{BinaryOp, Body, CastOp, Editor, Flags, Op, Origin, ValueId};
use chrec_scev::{Analysis, Kind, Variation};

use crate::utilities::SimpleLoop;

/// How many different counters each phi is compared with.
const MAX_COUNTERS: usize = 32;

pub(super) struct Merge {
    kept: ValueId,
    removed: ValueId,
    kept_increment: ValueId,
    /// The flags that the kept increment may still have.
    flags: Flags,
    /// The removed phi's increment, if the kept one can stand in for it.
    removed_increment: Option<ValueId>,
}

/// The one instruction that gives a phi its next value.
#[derive(Clone, Copy)]
struct Increment {
    value: ValueId,
    /// What it adds or subtracts.
    step: ValueId,
}

pub(super) fn merges(analysis: Analysis<'_>, id: LoopId) -> Vec<Merge> {
    let (body, shape) = (analysis.body(), SimpleLoop::of(analysis.flow, id));
    let width = |phi: ValueId| analysis.width_of(body.ty(phi));
    let may_count =
        |&phi: &ValueId| analysis.variations()[phi] == Variation::Phis && width(phi).is_some();
    let mut phis: Vec<ValueId> = body.phis(shape.header).filter(may_count).collect();
    if phis.len() < 2 {
        return Vec::new();
    }
    phis.retain(|&phi| {
        let kind = analysis.kind(analysis.evolution(phi).expr);
        matches!(kind, Kind::Recurrence(own, _) if *own == id)
    });
    // The widest first, and among those the ones that can be kept.
    phis.sort_by_key(|&phi| (Reverse(width(phi)), increment_of(body, shape, phi).is_none()));
    let (mut counters, mut merges) = (Vec::new(), Vec::new());
    for phi in phis {
        let mut earlier = counters.iter().take(MAX_COUNTERS);
        match earlier.find_map(|&kept| plan(analysis.within(id), shape, kept, phi)) {
            Some(merge) => merges.push(merge),
            None => counters.push(phi),
        }
    }
    merges
}

fn increment_of(body: &Body, shape: SimpleLoop, phi: ValueId) -> Option<Increment> {
    let value = shape.next(body.get(phi));
    match (body.op(value), body.get(value).operands) {
        (Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::Gep, &[from, step]) if from == phi => {
            Some(Increment { value, step })
        }
        (Op::Binary(BinaryOp::Add), &[step, from]) if from == phi => {
            Some(Increment { value, step })
        }
        _ => None,
    }
}

fn plan(
    analysis: Analysis<'_>,
    shape: SimpleLoop,
    kept: ValueId,
    removed: ValueId,
) -> Option<Merge> {
    let (flow, body) = (analysis.flow, analysis.body());
    let (wide, narrow) = (analysis.evolution(kept), analysis.evolution(removed));
    let is_same_type = *body.ty(kept) == *body.ty(removed);
    // Equal addresses with different bases may not reach the same objects.
    let are_comparable = wide.base == narrow.base && (is_same_type || wide.base.is_none());
    if !are_comparable
        || analysis.resize(wide.expr, analysis.width(narrow.expr), false) != narrow.expr
    {
        return None;
    }

    // Expressions say nothing of poison, so the kept phi must be shown to be poison no sooner than
    // the one that it replaces. Counters that start at `%x` and at `%z` are equal, but `%y` can
    // poison only the second:
    //
    //   %sum = add i8 %x, %y
    //   %z = sub i8 %sum, %y
    let (own, other) = (increment_of(body, shape, kept)?, increment_of(body, shape, removed));
    let other_start = other.map(|_| shape.start(body.get(removed)));
    if !analysis.reads_undef_once_per_step(kept)
        || !is_no_more_poisonous(body, shape.start(body.get(kept)), other_start)
        || !is_no_more_poisonous(body, own.step, other.map(|other| other.step))
    {
        return None;
    }

    let own_data = body.get(own.value);
    let is_same_operation = |other: &Increment| {
        let data = body.get(other.value);
        is_same_type
            && data.op == own_data.op
            && data.element() == own_data.element()
            && other.step == own.step
    };
    let twin = other.filter(is_same_operation).map(|other| other.value);
    let shared_flags = twin.map_or(Flags::empty(), |twin| body.get(twin).flags & own_data.flags);
    let removed_increment = twin.filter(|&twin| flow.is_available(own.value, twin));
    // If the latch branches on the increment, its poison never reaches the phi. It could still reach
    // the users of the increment that it replaces, which may run before that branch.
    let keeps_flags = removed_increment.is_none() && is_tested_by_latch(body, shape, own.value);
    let flags = if keeps_flags { own_data.flags } else { shared_flags };
    Some(Merge { kept, removed, kept_increment: own.value, flags, removed_increment })
}

/// Whether `value` is poison only if `other` is: it never is, or both are one value but for a cast.
fn is_no_more_poisonous(body: &Body, value: ValueId, other: Option<ValueId>) -> bool {
    let uncast = |value: ValueId| match body.op(value) {
        Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc) => body.operand(value, 0),
        _ => value,
    };
    // A cast with flags may add poison of its own.
    let source = if body.get(value).flags.is_empty() { uncast(value) } else { value };
    let is_same = |other: ValueId| other == value || other == source;
    body.get(source).is_well_defined()
        || other.is_some_and(|other| is_same(other) || is_same(uncast(other)))
}

fn is_tested_by_latch(body: &Body, shape: SimpleLoop, value: ValueId) -> bool {
    let mut is_tested = false;
    Condition::on_edge(body, shape.latch, shape.header, &mut |condition: Condition| {
        is_tested |= condition.values().any(|side| side == value);
    });
    is_tested
}

impl Merge {
    pub(super) fn apply(&self, editor: &mut Editor) {
        editor.drop_flags(self.kept_increment, !self.flags);
        let ty = editor.ty(self.removed).clone();
        let mut replacement = self.kept;
        if *editor.ty(self.kept) != ty {
            let header = editor.block_of(self.kept).expect("a phi is in a block");
            let builder = editor.at(editor.after_phis(header));
            let origin = Origin::derived(self.removed, "narrow");
            replacement = builder.with_origin(origin).cast(CastOp::Trunc, self.kept, ty);
        }
        editor.replace(self.removed, replacement);
        if let Some(increment) = self.removed_increment {
            editor.replace(increment, self.kept_increment);
        }
    }
}
