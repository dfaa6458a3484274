//! The parts of a loop in loop form, and what copying it would mean.

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{BlockId, Effects, Op, Type, Value, ValueId};
use rustc_hash::FxHashSet;

use crate::Declined;

/// A loop of a nest, which always has a preheader and one latch.
#[derive(Clone, Copy)]
pub struct SimpleLoop {
    /// The loop.
    pub id: LoopId,
    /// The only block outside that leads to it. New code that runs once goes here.
    pub preheader: BlockId,
    /// The block that dominates all others.
    pub header: BlockId,
    /// The only block that leads back to the header.
    pub latch: BlockId,
}

impl SimpleLoop {
    /// It panics if the loop is not in loop-simplify form, as those that a nest pass gets are.
    pub fn of(flow: &Flow, id: LoopId) -> SimpleLoop {
        let parts = flow.preheader(id).zip(flow.loops[id].latch());
        let (preheader, latch) = parts.expect("a nest that may change is in loop form");
        SimpleLoop { id, preheader, header: flow.loops[id].header, latch }
    }

    /// What a header phi starts with, and what it takes from the latch.
    pub fn start_and_next(self, phi: Value<'_>) -> (ValueId, ValueId) {
        phi.incoming_from(self.preheader)
            .zip(phi.incoming_from(self.latch))
            .expect("a phi has a value for each edge")
    }

    /// Whether the loop has one exit, and nothing that could keep an iteration from reaching it.
    pub(crate) fn ends_at_only_exit(self, flow: &Flow) -> bool {
        flow.loops[self.id].exits.len() == 1
            && flow.loops.is_leaf(self.id)
            && !flow.loops[self.id].has_irreducible_cycle
            && !LoopContents::of(flow, self.id).effects.intersects(Effects::MAY_STOP)
    }

    /// For a block that leaves the loop by a two-way branch: the condition, the successor inside
    /// and the one outside.
    pub fn exit_branch(self, flow: &Flow, block: BlockId) -> Option<(ValueId, BlockId, BlockId)> {
        let branch = flow.body.get(flow.body.terminator(block));
        let [one, other] = *branch.targets.as_array().filter(|_| branch.op == Op::Branch)?;
        match (flow.loops.contains(self.id, one), flow.loops.contains(self.id, other)) {
            (true, false) => Some((branch.operands[0], one, other)),
            (false, true) => Some((branch.operands[0], other, one)),
            _ => None,
        }
    }
}

/// What a loop holds.
pub(crate) struct LoopContents {
    /// The number of instructions that cost something.
    pub(crate) size: u32,
    pub(crate) effects: Effects,
    /// Whether it calls anything that is not an instruction in disguise.
    pub(crate) calls: bool,
    has_token: bool,
}

impl LoopContents {
    pub(crate) fn of(flow: &Flow, id: LoopId) -> LoopContents {
        let mut contents =
            LoopContents { size: 0, effects: Effects::empty(), calls: false, has_token: false };
        for data in flow.instructions_of(id).map(|value| flow.body.get(value)) {
            // Even what is free to run is not free to copy without end.
            contents.size += (16 * data.size()).max(1);
            if !data.op.is_marker() || data.op.is_lifetime_marker() {
                contents.effects |= data.effects();
            }
            contents.calls |= data.is_real_call();
            contents.has_token |= *data.ty == Type::Token;
        }
        contents.size = (contents.size / 16).max(1);
        contents
    }

    pub(crate) fn check_copyable(&self) -> Result<(), Declined> {
        if self.effects.intersects(Effects::NO_DUPLICATE | Effects::RETURNS_TWICE) || self.has_token
        {
            return Err("it holds an instruction that must not be duplicated".into());
        }
        Ok(())
    }
}

/// The loop's values that `roots` depend on, going no further where `is_cut` says so.
pub(crate) fn needed_by(
    flow: &Flow,
    id: LoopId,
    roots: impl Iterator<Item = ValueId>,
    is_cut: impl Fn(ValueId) -> bool,
) -> FxHashSet<ValueId> {
    let (mut needed, mut pending) = (FxHashSet::default(), Vec::from_iter(roots));
    while let Some(value) = pending.pop() {
        if flow.is_inside(value, id) && needed.insert(value) && !is_cut(value) {
            pending.extend(flow.body.get(value).operands);
        }
    }
    needed
}
