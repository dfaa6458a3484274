//! Merges header phis that are the same recurrence, or truncations of one.

use chrec_analysis::{Condition, LoopId};
use chrec_ir::{BinaryOp, Body, CastOp, Editor, Flags, Instruction, Op, Origin, ValueId};
use chrec_scev::{Analysis, Kind, Variation};

use crate::utilities::SimpleLoop;

/// How many different counters each phi is compared with.
const MAX_COUNTERS: usize = 32;

pub(super) struct Merge {
    kept: ValueId,
    removed: ValueId,
    /// The kept phi's increment, and the flags that it may still have.
    increment: (ValueId, Flags),
    /// The removed phi's increment, if the kept one can stand in for it.
    twin: Option<ValueId>,
}

pub(super) fn merges(analysis: Analysis<'_>, id: LoopId) -> Vec<Merge> {
    let (body, shape) = (analysis.body(), SimpleLoop::of(analysis.flow, id));
    let mut phis: Vec<ValueId> = body
        .phis(shape.header)
        .filter(|&phi| {
            analysis.variations()[phi] == Variation::Phis
                && analysis.width_of(body.ty(phi)).is_some()
        })
        .collect();
    let (mut counters, mut merges) = (Vec::new(), Vec::new());
    if phis.len() < 2 {
        return merges;
    }
    phis.retain(|&phi| matches!(analysis.kind(analysis.evolution(phi).expr), Kind::Recurrence(own, _) if *own == id));
    // The widest first, and among those the ones that can be kept.
    phis.sort_by_key(|&phi| {
        (std::cmp::Reverse(analysis.width_of(body.ty(phi))), step_of(body, shape, phi).is_none())
    });
    for phi in phis {
        match counters
            .iter()
            .take(MAX_COUNTERS)
            .find_map(|&kept| merge(analysis.within(id), shape, kept, phi))
        {
            Some(merge) => merges.push(merge),
            None => counters.push(phi),
        }
    }
    merges
}

/// A phi's increment and what that adds, if it is one instruction.
fn step_of(body: &Body, shape: SimpleLoop, phi: ValueId) -> Option<(ValueId, ValueId)> {
    let next = shape.start_and_next(body.get(phi)).1;
    match (body.op(next), body.get(next).operands) {
        (Op::Binary(BinaryOp::Add | BinaryOp::Sub) | Op::Gep, &[from, step]) if from == phi => {
            Some((next, step))
        }
        (Op::Binary(BinaryOp::Add), &[step, from]) if from == phi => Some((next, step)),
        _ => None,
    }
}

fn merge(
    analysis: Analysis<'_>,
    shape: SimpleLoop,
    kept: ValueId,
    removed: ValueId,
) -> Option<Merge> {
    let (flow, body) = (analysis.flow, analysis.body());
    let (wide, narrow) = (analysis.evolution(kept), analysis.evolution(removed));
    let same_type = *body.ty(kept) == *body.ty(removed);
    let comparable = wide.base == narrow.base && (same_type || wide.base.is_none());
    (comparable && analysis.resize(wide.expr, analysis.width(narrow.expr), false) == narrow.expr)
        .then_some(())?;

    // The kept phi must be poison no sooner than the one that it replaces.
    let ((increment, step), other) = (step_of(body, shape, kept)?, step_of(body, shape, removed));
    let no_worse = |one: ValueId, other: Option<ValueId>| {
        let source = |value: ValueId| {
            matches!(body.op(value), Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc))
                .then(|| body.get(value).operands[0])
        };
        let plain = source(one).filter(|_| body.get(one).flags.is_empty()).unwrap_or(one);
        body.get(plain).is_well_defined()
            || other.is_some_and(|other| {
                [Some(other), source(other)]
                    .into_iter()
                    .flatten()
                    .any(|other| other == one || other == plain)
            })
    };
    let starts = [kept, removed].map(|phi| shape.start_and_next(body.get(phi)).0);
    analysis.reads_undef_once_per_step(kept).then_some(())?;
    (no_worse(starts[0], other.map(|_| starts[1])) && no_worse(step, other.map(|(_, step)| step)))
        .then_some(())?;

    let twin = other
        .filter(|&(next, by)| {
            same_type
                && (body.op(next), body.get(next).element())
                    == (body.op(increment), body.get(increment).element())
                && by == step
        })
        .map(|(next, _)| next);
    let mut is_tested = false;
    let mut note =
        |condition: Condition| is_tested |= condition.values().any(|side| side == increment);
    Condition::on_edge(body, shape.latch, shape.header, &mut note);
    let shared =
        twin.map_or(Flags::empty(), |twin| body.get(twin).flags & body.get(increment).flags);
    let twin = twin.filter(|&twin| flow.is_available(increment, twin));
    // If the latch branches on the increment, its poison never reaches the phi.
    let flags = if is_tested && twin.is_none() { body.get(increment).flags } else { shared };
    Some(Merge { kept, removed, increment: (increment, flags), twin })
}

impl Merge {
    pub(super) fn apply(&self, editor: &mut Editor) {
        editor.drop_flags(self.increment.0, !self.increment.1);
        let mut kept = self.kept;
        if let Some(header) =
            editor.block_of(kept).filter(|_| *editor.ty(kept) != *editor.ty(self.removed))
        {
            let narrow =
                Instruction::new(Op::Cast(CastOp::Trunc), editor.ty(self.removed).clone(), &[kept]);
            kept = editor.insert(
                editor.after_phis(header),
                narrow,
                Origin::derived(self.removed, "narrow"),
            );
        }
        editor.replace(self.removed, kept);
        self.twin.into_iter().for_each(|twin| editor.replace(twin, self.increment.0));
    }
}
