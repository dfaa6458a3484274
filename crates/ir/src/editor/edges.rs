//! Changes to the edges between blocks, and to the phis that follow them.
//!
//! A phi needs no care for an edge that goes: [`Editor::prune`] drops its entry. For an edge that
//! comes, it needs an entry by then.

use super::{Editor, Position};
use crate::{BlockId, Cfg, Instruction, List, Op, Origin, ValueId};

impl Editor {
    /// The graph as it is now.
    pub fn cfg(&self) -> Cfg {
        let edges =
            self.blocks().flat_map(|from| self.successors(from).iter().map(move |&to| (from, to)));
        Cfg::from_edges(self.block_count(), edges)
    }

    /// Gives a phi a value for one more predecessor, or a switch one more case.
    #[inline]
    pub fn add_incoming(&mut self, phi: ValueId, block: BlockId, value: ValueId) {
        self.touch_with_edges(phi);
        self.values.push_pair(phi, block, value);
    }

    /// Gives a phi these entries in place of its own, or a switch this default and these cases.
    pub fn set_incoming(
        &mut self,
        phi: ValueId,
        entries: impl IntoIterator<Item = (BlockId, ValueId)>,
    ) {
        let (targets, operands): (List<_>, List<_>) = entries.into_iter().unzip();
        self.touch_with_edges(phi);
        self.values.set_lists(phi, &operands, &targets);
    }

    /// Takes out the entry of a phi, or the case of a switch, at `position`. The last one takes
    /// its place.
    pub fn swap_remove_incoming(&mut self, phi: ValueId, position: usize) {
        let last = self.get(phi).targets.len() - 1;
        self.targets_mut(phi).swap(position, last);
        self.values.operands_mut(phi).swap(position, last);
        self.values.set_pair_count(phi, last);
    }

    /// Changes what a phi takes from `block`.
    pub fn set_incoming_from(&mut self, phi: ValueId, block: BlockId, value: ValueId) {
        for position in 0..self.get(phi).targets.len() {
            if self.get(phi).targets[position] == block {
                self.set_operand(phi, position, value);
            }
        }
    }

    /// Replaces one successor of a terminator, or one predecessor in a phi, wherever it occurs.
    #[inline]
    pub fn retarget(&mut self, value: ValueId, from: BlockId, to: BlockId) {
        for target in self.targets_mut(value) {
            if *target == from {
                *target = to;
            }
        }
    }

    /// Leads the edges from `block` to `old` to `new` instead.
    pub fn redirect(&mut self, block: BlockId, old: BlockId, new: BlockId) {
        self.retarget(self.terminator(block), old, new);
    }

    /// Makes the phis of `block` take from `to` what they took from `from`.
    pub fn rename_predecessor(&mut self, block: BlockId, from: BlockId, to: BlockId) {
        for phi in self.phis(block) {
            self.retarget(phi, from, to);
        }
    }

    /// Turns the terminator of `block`, which must have no result or effect, into a jump. It keeps
    /// its loop hints.
    pub fn set_jump(&mut self, block: BlockId, target: BlockId) {
        let terminator = self.terminator(block);
        let hints = self.get(terminator).loop_hints();
        self.rewrite(terminator, Instruction::jump(target));
        self.set_loop_hints(terminator, hints);
    }

    /// Turns an `invoke` into a `call` and a jump to where it returns.
    pub fn remove_unwind_edge(&mut self, invoke: ValueId) {
        let old = self.get(invoke);
        let (normal, hints) = (old.targets[0], old.loop_hints());
        self.rewrite(
            invoke,
            Instruction { op: Op::Call, ..old.to_instruction().with_targets(&[]) },
        );
        self.set_loop_hints(invoke, None);
        let jump = self.insert(
            Position::After(invoke),
            Instruction::jump(normal),
            self.derived(invoke, "jump"),
        );
        self.set_loop_hints(jump, hints);
    }

    /// Moves `first` and all that follows it to a new block, and gives that. The old block is left
    /// without a terminator.
    pub fn split_block(&mut self, first: ValueId, role: &'static str) -> BlockId {
        let block = self.block_of(first).expect("a block is split at an instruction");
        let rest = self.add_block_after(block, self.derived_block(block, role));
        let mut next = Some(first);
        while let Some(value) = next {
            next = self.next(value);
            self.move_to(value, Position::End(rest));
        }
        let mut successors = List::from_slice(self.successors(rest));
        successors.sort_unstable();
        successors.dedup();
        for successor in successors {
            self.rename_predecessor(successor, block, rest);
        }
        rest
    }

    /// Puts a new block, which only jumps, on the edges from `from` to `to`, and gives it.
    /// `to` must not start with a pad.
    pub fn split_edge(&mut self, from: BlockId, to: BlockId, origin: Origin<BlockId>) -> BlockId {
        let between = self.add_block_before(to, origin);
        let jump_origin = self.derived(self.terminator(from), "jump");
        self.insert(Position::End(between), Instruction::jump(to), jump_origin);
        self.redirect(from, to, between);
        self.rename_predecessor(to, from, between);
        between
    }
}
