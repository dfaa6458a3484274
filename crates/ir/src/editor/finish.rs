//! Turns an editor's contents into a canonically numbered body.

use la_arena::{Arena, IdxRange};

use super::{Editor, Position};
use crate::{
    Adjacency, BlockData, BlockId, Body, Id, Op, Origin, Origins, Packed, Table, Type, ValueData,
    ValueId,
};

impl Editor {
    /// The new body, and how it relates to the old. Unreachable blocks and unused constants are
    /// left out, and each phi keeps one entry for each edge that still leads to it.
    pub fn finish(mut self) -> (Body, Origins) {
        let order = self.prune();
        let mut block_numbers = Table::filled(self.blocks.len(), BlockId::at(0));
        let mut listed = Vec::with_capacity(self.values.len());
        listed.extend_from_slice(&self.parameters);
        let mut blocks = Arena::with_capacity(order.len());
        for &block in &order {
            let start = ValueId::at(listed.len());
            listed.extend(self.instructions(block));
            let instructions = IdxRange::new(start..ValueId::at(listed.len()));
            let address_taken = self.blocks[block].address_taken;
            block_numbers[block] = blocks.alloc(BlockData { instructions, address_taken });
        }
        let mut numbering =
            Numbering { numbers: Table::filled(self.values.len(), Packed::NONE), listed };
        for (number, &value) in numbering.listed.iter().enumerate() {
            numbering.numbers[value] = Some(ValueId::at(number)).into();
        }
        // Before any value moves, since every revision is kept and must be no larger than it is.
        for position in 0..numbering.listed.len() {
            let value = numbering.listed[position];
            self.resolve_operands(value);
            self[value].operands.iter().for_each(|&operand| numbering.include(&self, operand));
        }
        let Numbering { numbers, listed } = numbering;

        let mut gone = std::mem::take(&mut self.gone);
        gone.reserve_exact(self.values.len() - listed.len());
        for (value, slot) in self.slots.iter().filter(|(_, slot)| slot.removed && !slot.retired) {
            if self.origin(value).role.is_empty() {
                gone.push((slot.origin, Some(value).into()));
            }
        }
        gone.shrink_to_fit();
        for (_, now) in &mut gone {
            *now = now.get().map_or(Packed::NONE, |value| numbers[self.resolve(value)]);
        }
        let origins = Origins {
            values: listed.iter().map(|&value| self.slots[value].origin).collect(),
            blocks: order.iter().map(|&block| self.blocks[block].origin).collect(),
            gone,
            lineages: self.lineages,
            copyings: self.copyings,
        };
        let renumber = |&value: &ValueId| {
            let data = &mut self.values[value];
            for operand in &mut data.operands {
                *operand = numbers[*operand].get().expect("every operand has been numbered");
            }
            data.targets.iter_mut().for_each(|target| *target = block_numbers[*target]);
            data.block = data.block.map(|block| block_numbers[block]);
            std::mem::replace(data, ValueData::new(Op::Poison, Type::Void, &[]))
        };
        let values = listed.iter().map(renumber).collect();
        (Body::new(self.header, values, blocks), origins)
    }

    /// Empties the unreachable blocks and fits phis to the edges that are left. Gives the blocks
    /// that stay, in order.
    pub fn prune(&mut self) -> Vec<BlockId> {
        let mut reached = Table::filled(self.blocks.len(), false);
        let mut edges = Vec::with_capacity(self.blocks.len() * 2);
        let mut pending = Vec::with_capacity(self.blocks.len());
        pending.push(BlockId::at(0));
        reached[pending[0]] = true;
        while let Some(block) = pending.pop() {
            for &next in self.successors(block) {
                if self.first(next).is_some_and(|first| self[first].is_phi()) {
                    edges.push((next, block));
                }
                if !std::mem::replace(&mut reached[next], true) {
                    pending.push(next);
                }
            }
        }
        let predecessors = Adjacency::new(self.blocks.len(), edges.iter().copied());
        let mut wanted = Table::filled(self.blocks.len(), 0);
        let mut order = Vec::with_capacity(self.blocks.len());
        order.extend(self.blocks());
        order.retain(|&block| {
            if !reached[block] {
                while let Some(first) = self.first(block) {
                    self.remove(first);
                }
                if self.blocks[block].address_taken {
                    let end = ValueData::new(Op::Unreachable, Type::Void, &[]);
                    self.insert(Position::End(block), end, Origin::fresh("unreachable"));
                }
            }
            let mut at = self.first(block);
            while let Some(phi) = at.filter(|&value| self[value].is_phi()) {
                fit_phi(&mut self[phi], &predecessors[block], &mut wanted);
                at = self.next(phi);
            }
            self.first(block).is_some()
        });
        order
    }
}

/// The values of the new body in order, and the number of each.
struct Numbering {
    numbers: Table<ValueId, Packed<ValueId>>,
    listed: Vec<ValueId>,
}

impl Numbering {
    #[inline]
    fn include(&mut self, editor: &Editor, value: ValueId) {
        if self.numbers[value] == Packed::NONE {
            self.add_constant(editor, value);
        }
    }

    /// Numbers a constant after its operands, as lowering does.
    fn add_constant(&mut self, editor: &Editor, value: ValueId) {
        let data = &editor[value];
        assert!(data.is_constant(), "a removed instruction is still used: {data:?}");
        data.operands.iter().for_each(|&operand| self.include(editor, operand));
        self.numbers[value] = Some(ValueId::at(self.listed.len())).into();
        self.listed.push(value);
    }
}

/// Gives `phi` one entry for each of `predecessors`. `wanted` is all zeros before and after.
fn fit_phi(phi: &mut ValueData, predecessors: &[BlockId], wanted: &mut Table<BlockId, u32>) {
    predecessors.iter().for_each(|&block| wanted[block] += 1);
    let mut kept = 0;
    for position in 0..phi.targets.len() {
        let block = phi.targets[position];
        if wanted[block] > 0 {
            wanted[block] -= 1;
            (phi.targets[kept], phi.operands[kept]) = (block, phi.operands[position]);
            kept += 1;
        }
    }
    phi.targets.truncate(kept);
    phi.operands.truncate(kept);
    for position in 0..kept {
        let (block, value) = (phi.targets[position], phi.operands[position]);
        (0..std::mem::take(&mut wanted[block])).for_each(|_| phi.add_incoming(block, value));
    }
    assert_eq!(phi.targets.len(), predecessors.len(), "a phi has no value for a new edge");
}
