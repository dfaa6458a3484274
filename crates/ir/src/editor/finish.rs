//! Turns an editor's contents into a canonically numbered body.

use la_arena::{Arena, IdxRange};

use super::{Editor, Position, State};
use crate::{
    Adjacency, BlockData, BlockId, Body, Id, Instruction, Op, Origin, Origins, Packed, Roots,
    Table, Type, ValueId,
};

impl Editor {
    /// The new body, and how it relates to the old. Unreachable blocks and unused constants are
    /// left out, and each phi keeps one entry for each edge that still leads to it.
    pub fn finish(mut self) -> (Body, Origins) {
        self.prune();
        let order: Vec<BlockId> =
            self.blocks().filter(|&block| self.first(block).is_some()).collect();
        let mut block_numbers = Table::filled(self.blocks.len(), BlockId::at(0));
        let mut numbering = Numbering {
            numbers: Table::filled(self.value_count(), Packed::NONE),
            listed: Vec::with_capacity(self.value_count()),
        };
        for &parameter in &self.parameters {
            numbering.add(parameter);
        }
        let mut blocks = Arena::with_capacity(order.len());
        for &block in &order {
            let start = ValueId::at(numbering.listed.len());
            for value in self.instructions(block) {
                numbering.add(value);
            }
            let instructions = IdxRange::new(start..ValueId::at(numbering.listed.len()));
            block_numbers[block] = blocks.alloc(BlockData { instructions });
        }
        let instruction_count = numbering.listed.len();
        if let Some(personality) = self.roots.personality {
            numbering.include(&self, personality);
        }
        for position in 0..instruction_count {
            let value = numbering.listed[position];
            self.resolve_operands(value);
            for &operand in self.get(value).operands {
                numbering.include(&self, operand);
            }
        }

        let new_value = |value: ValueId| numbering.numbers[value].get().expect("it is numbered");
        let values =
            self.values.renumbered(&numbering.listed, new_value, |block| block_numbers[block]);
        let mut labels = std::mem::take(&mut self.roots.labels);
        for (block, _) in &mut labels {
            *block = block_numbers[*block];
        }
        labels.sort_unstable();
        let roots = Roots { personality: self.roots.personality.map(new_value), labels };
        let mut body = Body::with_graph(values, blocks, roots, self.graph.take());
        body.is_pruned = true;
        (body, self.into_origins(&numbering, &order))
    }

    fn into_origins(mut self, numbering: &Numbering, order: &[BlockId]) -> Origins {
        let mut gone = std::mem::take(&mut self.gone);
        for (value, slot) in self.slots.iter() {
            if slot.state == State::Removed && self.origin(value).role.is_empty() {
                gone.push((slot.origin, Some(value).into()));
            }
        }
        // Every revision is kept, and must be no larger than it is.
        gone.shrink_to_fit();
        for (_, now) in &mut gone {
            *now = now.get().map_or(Packed::NONE, |value| numbering.numbers[self.resolve(value)]);
        }
        Origins {
            values: numbering.listed.iter().map(|&value| self.slots[value].origin).collect(),
            blocks: order.iter().map(|&block| self.blocks[block].origin).collect(),
            gone,
            lineages: self.lineages,
            copyings: self.copyings,
        }
    }

    /// Empties the unreachable blocks, and fits phis to the edges that are left.
    pub fn prune(&mut self) {
        if self.is_pruned {
            return;
        }
        let mut reached = Table::filled(self.blocks.len(), false);
        let mut edges_to_phis = Vec::with_capacity(self.blocks.len());
        let mut pending = vec![self.entry()];
        reached[self.entry()] = true;
        while let Some(block) = pending.pop() {
            for &next in self.successors(block) {
                if self.first(next).is_some_and(|first| self.op(first) == Op::Phi) {
                    edges_to_phis.push((next, block));
                }
                if !std::mem::replace(&mut reached[next], true) {
                    pending.push(next);
                }
            }
        }
        let predecessors = Adjacency::new(self.blocks.len(), edges_to_phis.iter().copied());
        let mut wanted = Table::filled(self.blocks.len(), 0);
        for block in self.blocks.ids() {
            if !reached[block] {
                self.empty_block(block);
            }
            let mut at = self.first(block);
            while let Some(phi) = at.filter(|&value| self.op(value) == Op::Phi) {
                self.fit_phi(phi, &predecessors[block], &mut wanted);
                at = self.next(phi);
            }
        }
        self.is_pruned = true;
    }

    /// A block whose address is taken has to stay, so it keeps an `unreachable`.
    fn empty_block(&mut self, block: BlockId) {
        let has_label = self.is_address_taken(block);
        if has_label && self.first(block).is_some_and(|first| self.op(first) == Op::Unreachable) {
            return;
        }
        while let Some(first) = self.first(block) {
            self.remove(first);
        }
        if has_label {
            let end = Instruction::new(Op::Unreachable, Type::Void, &[]);
            self.insert(Position::End(block), end, Origin::fresh("unreachable"));
        }
    }

    /// Gives `phi` one entry for each of `predecessors`. `wanted` is all zeros before and after.
    fn fit_phi(
        &mut self,
        phi: ValueId,
        predecessors: &[BlockId],
        wanted: &mut Table<BlockId, u32>,
    ) {
        for &block in predecessors {
            wanted[block] += 1;
        }
        let (length, mut kept) = (self.get(phi).targets.len(), 0);
        for position in 0..length {
            let block = self.get(phi).targets[position];
            if wanted[block] == 0 {
                continue;
            }
            wanted[block] -= 1;
            if kept != position {
                self.values.targets_mut(phi).swap(kept, position);
                self.values.operands_mut(phi).swap(kept, position);
            }
            kept += 1;
        }
        if kept != length {
            self.changes += 1;
            self.values.set_pair_count(phi, kept);
        }
        for position in 0..kept {
            let (block, value) =
                (self.get(phi).targets[position], self.get(phi).operands[position]);
            for _ in 0..std::mem::take(&mut wanted[block]) {
                self.add_incoming(phi, block, value);
            }
        }
        let entries = self.get(phi).targets.len();
        assert_eq!(entries, predecessors.len(), "a phi has no value for a new edge");
    }
}

/// The values of the new body in order, and the number of each.
struct Numbering {
    numbers: Table<ValueId, Packed<ValueId>>,
    listed: Vec<ValueId>,
}

impl Numbering {
    #[inline]
    fn add(&mut self, value: ValueId) {
        self.numbers[value] = Some(ValueId::at(self.listed.len())).into();
        self.listed.push(value);
    }

    #[inline]
    fn include(&mut self, editor: &Editor, value: ValueId) {
        if self.numbers[value] == Packed::NONE {
            self.add_constant(editor, value);
        }
    }

    /// Numbers a constant after its operands, as lowering does.
    fn add_constant(&mut self, editor: &Editor, value: ValueId) {
        let data = editor.get(value);
        assert!(data.is_constant(), "a removed instruction is still used: {data:?}");
        for &operand in data.operands {
            self.include(editor, operand);
        }
        self.add(value);
    }
}
