//! The operands and targets of packed values.
//!
//! Up to three operands lie in the value itself. A value with more, or with any target, has both
//! lists in the pools. A list that grows moves to the end of its pool, and its old place stays
//! unused until the body is renumbered.

use super::{INLINE, POOLED, PackedValue, Values};
use crate::{BlockId, Id, ValueId};

impl PackedValue {
    fn operand_range(&self) -> std::ops::Range<usize> {
        self.words[0].index()..self.words[0].index() + self.words[1].index()
    }

    /// Where the length of its targets lies. They follow it.
    fn target_start(&self) -> usize {
        self.words[2].index()
    }
}

impl Values {
    // These two cannot panic, so that the compiler may drop a call whose result is not used.
    #[inline(always)]
    pub(super) fn operands_of<'a>(&'a self, packed: &'a PackedValue) -> &'a [ValueId] {
        match packed.words.get(..usize::from(packed.inline)) {
            Some(inline) => inline,
            None => self.operands.get(packed.operand_range()).unwrap_or_default(),
        }
    }

    #[inline(always)]
    pub(super) fn targets_of(&self, packed: &PackedValue) -> &[BlockId] {
        let start = if packed.is_pooled() { packed.target_start() } else { return &[] };
        let length = self.targets.get(start).map_or(0, |length| length.index());
        self.targets.get(start + 1..start + 1 + length).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn operands_mut(&mut self, value: ValueId) -> &mut [ValueId] {
        let packed = &mut self.packed[value];
        if packed.is_pooled() {
            return &mut self.operands[packed.operand_range()];
        }
        &mut packed.words[..usize::from(packed.inline)]
    }

    #[inline]
    pub(crate) fn targets_mut(&mut self, value: ValueId) -> &mut [BlockId] {
        let packed = &self.packed[value];
        if !packed.is_pooled() {
            return &mut [];
        }
        let (start, length) = (packed.target_start(), self.targets[packed.target_start()].index());
        &mut self.targets[start + 1..][..length]
    }

    /// Rewrites the operands of `value` to what they now mean.
    #[inline]
    pub(crate) fn resolve_operands(&mut self, value: ValueId) {
        let packed = &mut self.packed[value];
        let operands = match packed.is_pooled() {
            true => &mut self.operands[packed.operand_range()],
            false => &mut packed.words[..usize::from(packed.inline)],
        };
        for operand in operands {
            let mut old = *operand;
            while let Some(&next) = self.forward.get(operand.index())
                && next != *operand
            {
                *operand = next;
            }
            // Shortens the chain, so that a long run of replacements is followed only once.
            while old != *operand {
                old = std::mem::replace(&mut self.forward[old.index()], *operand);
            }
        }
    }

    pub(crate) fn set_lists(&mut self, value: ValueId, operands: &[ValueId], targets: &[BlockId]) {
        let mut packed = self.packed[value];
        self.store_lists(&mut packed, operands, targets);
        self.packed[value] = packed;
    }

    #[inline]
    pub(super) fn store_lists(
        &mut self,
        packed: &mut PackedValue,
        operands: &[ValueId],
        targets: &[BlockId],
    ) {
        if operands.len() > INLINE || !targets.is_empty() {
            return self.pool_lists(packed, operands.iter().copied(), targets.iter().copied());
        }
        packed.inline = operands.len() as u8;
        packed.words =
            std::array::from_fn(|at| operands.get(at).copied().unwrap_or(ValueId::at(0)));
    }

    #[inline]
    pub(super) fn pool_lists(
        &mut self,
        packed: &mut PackedValue,
        operands: impl ExactSizeIterator<Item = ValueId>,
        targets: impl ExactSizeIterator<Item = BlockId>,
    ) {
        packed.words = [self.operands.len(), operands.len(), self.targets.len()].map(ValueId::at);
        (packed.inline, packed.has_room) = (POOLED, false);
        self.operands.extend(operands);
        self.targets.push(BlockId::at(targets.len()));
        self.targets.extend(targets);
    }

    /// Copies pooled lists to the ends of the pools, each followed by `spare` unused places.
    pub(super) fn move_lists(&mut self, packed: &mut PackedValue, spare: usize) {
        let (operands, start) = (packed.operand_range(), packed.target_start());
        packed.words = [self.operands.len(), operands.len(), self.targets.len()].map(ValueId::at);
        packed.has_room = false;
        self.operands.extend_from_within(operands);
        self.targets.extend_from_within(start..=start + self.targets[start].index());
        self.operands.extend(std::iter::repeat_n(ValueId::at(0), spare));
        self.targets.extend(std::iter::repeat_n(BlockId::at(0), spare));
    }

    /// Adds an operand and a target to a phi or a switch, which has as many of each.
    pub(crate) fn push_pair(&mut self, value: ValueId, target: BlockId, operand: ValueId) {
        let mut packed = self.packed[value];
        if !packed.is_pooled() {
            self.pool_lists(&mut packed, [].into_iter(), [].into_iter());
        }
        let length = packed.operand_range().len();
        if !packed.has_room || length.is_power_of_two() && length > 1 {
            self.move_lists(&mut packed, (length + 1).next_power_of_two().max(2) - length);
            packed.has_room = true;
        }
        self.operands[packed.operand_range().end] = operand;
        self.targets[packed.target_start() + 1 + length] = target;
        self.packed[value] = packed;
        self.set_pair_count(value, length + 1);
    }

    /// Sets how many entries a phi or a switch has. Its lists must have the room.
    pub(crate) fn set_pair_count(&mut self, value: ValueId, length: usize) {
        let packed = &mut self.packed[value];
        if packed.is_pooled() {
            packed.words[1] = ValueId::at(length);
            self.targets[packed.target_start()] = BlockId::at(length);
        }
    }
}
