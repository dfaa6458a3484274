//! Statements whose outcome turns on which pointers reach the same cell.

use crate::generate::Generator;
use crate::sketch::{Operand, Type};

impl Generator {
    /// Loads, stores and calls in any order, at one offset of two pointers that may be equal.
    pub(super) fn interleaved_accesses(&mut self) {
        let written = self.pointer(Type::Cell);
        let read = self.pointer_other_than(Type::View, &[written]);
        let offset = self.pick(&[0, 0, 4, 24]);
        for _ in 0..self.rng.u32(2..=5) {
            match self.rng.u32(..8) {
                0 => self.any_call(),
                1..=3 => {
                    let (address, value) = (self.at_offset(written, offset), self.operand(32));
                    self.note_write(written);
                    self.store_at(address, 32, value, "");
                }
                _ => {
                    let view = self.pick(&[read, read, read, written]);
                    let address = self.at_offset(view, offset);
                    self.note_read(view);
                    let value = self.load_at(address, 32, "");
                    self.consume(value, 32);
                }
            }
        }
    }

    /// Uses a cell both by its own name and through a choice between it and another.
    pub(super) fn with_chosen_cell(&mut self) {
        let one = self.pointer(Type::Cell);
        let other = self.pointer_other_than(Type::Cell, &[one]);
        let chosen = self.either_cell(one, other);
        let action = self.pick(&[Self::walk_cell, Self::interleaved_accesses]);
        self.with_only(&[one, chosen], action);
    }

    /// A loop in which two cells change places. What a call in it promises of them holds for one
    /// iteration, and not from one to the next.
    pub(super) fn with_swapping_cells(&mut self) {
        let (one, visible) = (self.pointer(Type::Cell), self.scope.len());
        let other = self.distinct_cell(Type::Cell, &[one]);
        let both = self.origins(one) | self.origins(other);
        let [front, back, saved] = [one, other, one].map(|cell| self.start(Type::Cell, cell));
        let cells = [front, back].map(|cell| self.based_on(Operand::Variable(cell), both));
        self.repeat(|this, _| {
            let action = this.pick(&[Self::any_call, Self::any_call, Self::scoped_accesses]);
            this.with_only(&cells, action);
            for (to, from) in [(saved, front), (front, back), (back, saved)] {
                this.assign(to, Operand::Variable(from));
            }
        });
        self.scope.truncate(visible);
    }

    /// A cell or a view that is none of `others` by name.
    pub(super) fn distinct_cell(&mut self, ty: Type, others: &[Operand]) -> Operand {
        let pointer = self.pointer_other_than(ty, others);
        if others.contains(&pointer) { self.local_cell() } else { pointer }
    }

    /// Does `action` with no other cells in scope than these.
    pub(super) fn with_only(&mut self, cells: &[Operand], action: fn(&mut Self)) {
        let outer = self.scope.clone();
        let variables = &self.sketch.variables;
        self.scope.retain(|&id| !matches!(variables[id].ty, Type::Cell | Type::View));
        cells.iter().for_each(|&cell| self.bring_into_scope(cell));
        action(self);
        self.scope = outer;
    }
}
