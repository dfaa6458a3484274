//! The parts of a loop in loop form, and what copying it would mean.

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{BlockId, Body, Effects, ExitKind, Op, Type, Value, ValueId};
use rustc_hash::FxHashSet;

use crate::Declined;

/// A loop that never runs this often is better unrolled than vectorised or reordered.
pub(crate) const MIN_TRIPS: u128 = 8;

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

/// A conditional branch that stays in a loop one way, and leaves it the other.
#[derive(Clone, Copy)]
pub struct ExitBranch {
    /// What it tests.
    pub condition: ValueId,
    /// The value of the condition for which it stays.
    pub stays_if: bool,
    /// Its successor in the loop.
    pub inside: BlockId,
    /// Its other successor, which is an exit block.
    pub outside: BlockId,
}

impl SimpleLoop {
    /// It panics if the loop is not in loop-simplify form, as those that a nest pass gets are.
    pub fn of(flow: &Flow, id: LoopId) -> SimpleLoop {
        let parts = flow.preheader(id).zip(flow.loops[id].latch());
        let (preheader, latch) = parts.expect("a nest that may change is in loop form");
        SimpleLoop { id, preheader, header: flow.loops[id].header, latch }
    }

    /// What a header phi takes from the preheader.
    pub fn start(self, phi: Value<'_>) -> ValueId {
        phi.incoming_from(self.preheader).expect("a phi has a value for each edge")
    }

    /// What a header phi takes from the latch.
    pub fn next(self, phi: Value<'_>) -> ValueId {
        phi.incoming_from(self.latch).expect("a phi has a value for each edge")
    }

    /// Whether the loop has one exit, and nothing that could keep an iteration from reaching it.
    pub(crate) fn ends_at_only_exit(self, flow: &Flow) -> bool {
        flow.loops[self.id].exits.len() == 1
            && flow.loops.is_leaf(self.id)
            && !flow.loops[self.id].has_irreducible_cycle
            && !LoopContents::of(flow, self.id).effects.intersects(Effects::MAY_STOP)
    }

    /// The terminator of `block`, if it is a conditional branch out of the loop.
    pub fn exit_branch(self, flow: &Flow, block: BlockId) -> Option<ExitBranch> {
        let branch = flow.body.get(flow.body.terminator(block));
        let (Op::Branch, &[if_true, if_false]) = (branch.op, branch.targets) else { return None };
        let stays_if = flow.loops.contains(self.id, if_true);
        if flow.loops.contains(self.id, if_false) == stays_if {
            return None;
        }
        let (inside, outside) = if stays_if { (if_true, if_false) } else { (if_false, if_true) };
        Some(ExitBranch { condition: branch.operands[0], stays_if, inside, outside })
    }
}

/// Whether an exit block of a nest is that of a failed check or of an exception, and so is seldom
/// reached.
pub(crate) fn is_cold_exit(nest: &Body, exit: BlockId) -> bool {
    matches!(nest.op(nest.terminator(exit)), Op::Exit(ExitKind::Unreachable | ExitKind::Unwind))
}

/// What a loop holds.
pub(crate) struct LoopContents {
    /// The number of instructions that cost something.
    pub(crate) size: u32,
    pub(crate) effects: Effects,
    /// Whether it calls anything but intrinsics that become instructions.
    pub(crate) has_calls: bool,
    has_token: bool,
}

/// How many instructions that cost nothing to run count as one. They still cost time to copy.
const FREE_INSTRUCTIONS_PER_UNIT: u32 = 16;

impl LoopContents {
    pub(crate) fn of(flow: &Flow, id: LoopId) -> LoopContents {
        let mut contents =
            LoopContents { size: 0, effects: Effects::empty(), has_calls: false, has_token: false };
        for data in flow.instructions_of(id).map(|value| flow.body.get(value)) {
            contents.size += (FREE_INSTRUCTIONS_PER_UNIT * data.size()).max(1);
            // An assumption or a scope declaration has an effect only so that it stays in place.
            if !data.op.is_marker() || data.op.is_lifetime_marker() {
                contents.effects |= data.effects();
            }
            contents.has_calls |= data.is_real_call();
            contents.has_token |= *data.ty == Type::Token;
        }
        contents.size = (contents.size / FREE_INSTRUCTIONS_PER_UNIT).max(1);
        contents
    }

    /// The copies of a value meet in phis, and no phi may be a token.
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
