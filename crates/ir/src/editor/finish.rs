//! Turns an editor's contents into a canonically numbered body.

use la_arena::{Arena, IdxRange};

use super::{Editor, Position};
use crate::{
    Adjacency, BlockData, BlockId, Body, Id, Op, Origin, Origins, Table, Type, ValueData, ValueId,
};

impl Editor {
    /// The new body, and how it relates to the old. Unreachable blocks and unused constants are
    /// left out, and each phi keeps one entry for each edge that still leads to it.
    pub fn finish(mut self) -> (Body, Origins) {
        let order = self.prune();
        let mut block_numbers = Table::filled(self.blocks.len(), BlockId::at(0));
        let mut numbers = Table::filled(self.values.len(), None);
        let mut listed = std::mem::take(&mut self.parameters);
        listed.reserve(self.values.len());
        let mut blocks = Arena::with_capacity(order.len());
        for &block in &order {
            let start = ValueId::at(listed.len());
            listed.extend(self.instructions(block));
            let instructions = IdxRange::new(start..ValueId::at(listed.len()));
            let address_taken = self.blocks[block].address_taken;
            block_numbers[block] = blocks.alloc(BlockData { instructions, address_taken });
        }
        for (number, &value) in listed.iter().enumerate() {
            numbers[value] = Some(ValueId::at(number));
        }

        // Every revision is kept, so its tables are made no larger than they must be.
        for position in 0..listed.len() {
            let value = listed[position];
            self.resolve_operands(value);
            for &operand in &self[value].operands {
                if numbers[operand].is_none() {
                    self.number_constant(operand, &mut numbers, &mut listed);
                }
            }
        }
        let mut values = Arena::with_capacity(listed.len());
        let mut origins = Vec::with_capacity(listed.len());
        for &value in &listed {
            let mut data =
                std::mem::replace(&mut self[value], ValueData::new(Op::Poison, Type::Void, &[]));
            for operand in &mut data.operands {
                *operand = numbers[*operand].expect("every operand has been numbered");
            }
            data.targets.iter_mut().for_each(|target| *target = block_numbers[*target]);
            data.block = data.block.map(|block| block_numbers[block]);
            values.alloc(data);
            origins.push(std::mem::replace(&mut self.slots[value].origin, Origin::fresh("")));
        }

        let mut gone = std::mem::take(&mut self.gone);
        for (value, data) in self.values.iter() {
            if data.block.is_some() && self.slots[value].origin.role.is_empty() {
                gone.push((self.slots[value].origin.clone(), Some(value)));
            }
        }
        gone.shrink_to_fit();
        for (_, replacement) in &mut gone {
            *replacement = replacement.and_then(|value| numbers[self.resolve(value)]);
        }
        let block_origins = order.iter().map(|&block| self.blocks[block].origin.clone()).collect();
        let origins = Origins {
            values: origins.into(),
            blocks: block_origins,
            gone,
            copyings: self.copyings,
        };
        (Body::new(self.header, values, blocks), origins)
    }

    /// Numbers a constant after its operands, as lowering does.
    fn number_constant(
        &self,
        value: ValueId,
        numbers: &mut Table<ValueId, Option<ValueId>>,
        listed: &mut Vec<ValueId>,
    ) {
        assert!(
            self[value].is_constant(),
            "a removed instruction is still used: {:?}",
            self[value]
        );
        for &operand in &self[value].operands {
            if numbers[operand].is_none() {
                self.number_constant(operand, numbers, listed);
            }
        }
        listed.push(value);
        numbers[value] = Some(ValueId::at(listed.len() - 1));
    }

    /// Empties the unreachable blocks and fits phis to the edges that are left. Gives the blocks
    /// that stay, in order.
    pub fn prune(&mut self) -> Vec<BlockId> {
        let mut reached = Table::filled(self.blocks.len(), false);
        let mut edges = Vec::with_capacity(self.blocks.len() * 2);
        let mut pending = vec![BlockId::at(0)];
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
        let mut order: Vec<BlockId> = self.blocks().collect();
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
