//! A load through a pointer that the iteration before has chosen, as in `std::max_element`.
//!
//! ```text
//! best = *best < *p ? p : best
//!
//! x = *p;  best = most < x ? p : best;  most = most < x ? x : most
//! ```
//!
//! The next comparison then waits for a `select`, and no longer for a load.

use chrec_analysis::Flow;
use chrec_ir::{Editor, Op, Origin, Position, ValueId};

use crate::utilities::{LoopEffects, SimpleLoop};

pub(super) struct ChosenLoad {
    load: ValueId,
    /// The pointer on the first iteration.
    first: ValueId,
    /// The `select` that gives the next pointer.
    choice: ValueId,
    /// The load through the pointer that it may take instead.
    rival: ValueId,
}

impl ChosenLoad {
    /// The loop must write nothing, so that both places keep what was loaded from them.
    pub(super) fn of(
        flow: &Flow,
        shape: SimpleLoop,
        effects: &LoopEffects,
        load: ValueId,
    ) -> Option<ChosenLoad> {
        let body = &*flow.body;
        let pointer = body.operand(load, 0);
        let phi = body.get(pointer);
        if !phi.is_phi() || phi.block != Some(shape.header) || !body.get(load).is_plain_access() {
            return None;
        }
        let (first, choice) =
            (phi.incoming_from(shape.preheader)?, phi.incoming_from(shape.latch)?);
        let other = match (body.op(choice), body.get(choice).operands) {
            (Op::Select, &[_, kept, other] | &[_, other, kept]) if kept == pointer => other,
            _ => return None,
        };
        let runs_each_time = |value: ValueId| {
            body.block_of(value).is_some_and(|block| flow.dominators.dominates(block, shape.latch))
        };
        let is_rival = |&value: &ValueId| {
            let data = body.get(value);
            let is_alike =
                data.op == Op::Load && data.is_plain_access() && data.ty == body.ty(load);
            is_alike && data.operands == [other] && runs_each_time(value)
        };
        let rival = flow.instructions_of(shape.id).find(is_rival)?;
        // The first load moves to the preheader.
        let is_reached = effects.always_reaches(flow, body.block_of(load)?, load);
        is_reached.then_some(ChosenLoad { load, first, choice, rival })
    }

    pub(super) fn apply(&self, editor: &mut Editor, flow: &Flow, shape: SimpleLoop) {
        let ChosenLoad { load, first, choice, rival } = *self;
        let (body, named) = (&*flow.body, |role| Origin::derived(load, role));
        let ty = body.ty(load);
        // It may promise more of the value than the load that it now stands in for.
        editor.weaken_for(rival, load);
        let start = editor.before_terminator(shape.preheader);
        let first = editor.at(start).with_origin(named("first")).load(
            ty.clone(),
            first,
            body.get(load).align,
        );

        let &[condition, if_true, _] = body.get(choice).operands else {
            unreachable!("it is a select")
        };
        let arms = if if_true == body.operand(load, 0) { [load, rival] } else { [rival, load] };
        let end = editor.before_terminator(shape.latch);
        let next = editor.at(end).with_origin(named("chosen")).select(condition, arms[0], arms[1]);
        let incoming = [(shape.preheader, first), (shape.latch, next)];
        let phi = editor
            .at(Position::Start(shape.header))
            .with_origin(named("forwarded"))
            .phi(ty.clone(), incoming);
        editor.replace(load, phi);
    }
}
