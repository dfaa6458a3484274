//! Rectangular nests over flat arrays, with dependences in every direction.

use chrec_ir::Id;

use super::Array;
use crate::generate::Generator;
use crate::sketch::{Label, Operand, Type, VariableId};

/// What the statements of a nest may use.
struct Grid {
    arrays: Vec<Array>,
    /// The length of a row. It is a constant, or at least the outer loop's trips.
    row: Operand,
    /// The counters of the loops around the statement, outermost first.
    counters: Vec<VariableId>,
    /// Values that belong to one iteration of the outer loop.
    sums: Vec<VariableId>,
    /// Whether one statement has the arrays to itself, so that its own dependences decide.
    is_sparse: bool,
}

impl Generator {
    /// `for j in 0..columns { …; for k in 0..depth { … } …}`
    pub(super) fn array_nest(&mut self, arrays: Vec<Array>, [length, distance]: [Operand; 2]) {
        let [columns, depth] = [(length, 15), (distance, 3)].map(|(argument, most)| {
            let bounded = self.operation(32, "and", argument, Operand::Int(most));
            self.converted(bounded, 32, 64, "zext")
        });
        let columns = self.operation(64, "add nsw", columns, Operand::Int(1));
        let row = match self.rng.u32(..6) {
            0..=2 => columns,
            3 => self.operation(64, "add nsw", columns, Operand::Int(2)),
            _ => Operand::Int(self.pick(&[3, 16, 20, -16])),
        };
        let is_sparse = self.chance(35);
        let mut grid = Grid { arrays, row, counters: Vec::new(), sums: Vec::new(), is_sparse };
        let (hints, checks_depth) = (self.vector_hints(), self.chance(40));
        self.counted_loop(&mut grid, columns, hints, |this, grid| {
            for _ in 0..this.rng.u32(1..=2) {
                let width = this.pick(&grid.arrays).width;
                let first = this.grid_value(grid, width, 1);
                grid.sums.push(this.start(Type::Int(width), first));
            }
            if !is_sparse && this.chance(30) {
                this.grid_store(grid);
            }
            let after = this.label();
            if checks_depth {
                // The test is made before the nest, as `licm` would leave it.
                let inside = std::mem::replace(&mut this.current, Label::at(0));
                let is_empty = this.compared(64, "eq", depth, Operand::Int(0));
                this.current = inside;
                this.leave(is_empty, true, after);
            }
            let trips = if checks_depth { depth } else { Operand::Int(this.pick(&[2, 3, 5])) };
            this.inner_loop(grid, trips);
            this.enter(after);
            if !is_sparse {
                this.grid_store(grid);
            }
        });
    }

    fn inner_loop(&mut self, grid: &mut Grid, trips: Operand) {
        self.counted_loop(grid, trips, vec!["vectorize.enable\", i1 false"], |this, grid| {
            if grid.counters.len() == 2 && this.chance(15) {
                return this.inner_loop(grid, Operand::Int(2));
            }
            for sum in grid.sums.clone() {
                let Type::Int(width) = this.type_of(sum) else { continue };
                // The order of its terms shows in such a sum.
                let scaled = this.operation(width, "mul", Operand::Variable(sum), Operand::Int(3));
                let term = this.grid_value(grid, width, 1);
                let next = this.operation(width, "add", scaled, term);
                this.assign(sum, next);
            }
            if grid.is_sparse || this.chance(45) {
                this.grid_store(grid);
            }
        });
    }

    fn counted_loop(
        &mut self,
        grid: &mut Grid,
        trips: Operand,
        hints: Vec<&'static str>,
        body: impl FnOnce(&mut Self, &mut Grid),
    ) {
        let (counter, header) = (self.start(Type::Int(64), Operand::Int(0)), self.label());
        self.enter(header);
        grid.counters.push(counter);
        body(self, grid);
        grid.counters.pop();
        let next = self.operation(64, "add nsw", Operand::Variable(counter), Operand::Int(1));
        self.assign(counter, next);
        let again = self.compared(64, "slt", next, trips);
        self.sketch.blocks[self.current].hints = hints;
        self.leave(again, true, header);
    }

    fn grid_address(&mut self, grid: &Grid, array: Array) -> Operand {
        let (mut index, is_transposed) =
            (Operand::Int(self.pick(&[0, 0, 0, 0, 1, -1, 4])), self.chance(15));
        for (level, &counter) in grid.counters.iter().enumerate() {
            let step = match self.rng.u32(..12) {
                0 => Operand::Int(self.pick(&[0, 1, -1, 2])),
                1..=3 if level > 0 => Operand::Int(0),
                _ if (level == 1) != is_transposed => grid.row,
                _ => Operand::Int(1),
            };
            let shift = Operand::Int(self.pick(&[0, 0, 0, 0, 1, -1]));
            let shifted = self.operation(64, "add nsw", Operand::Variable(counter), shift);
            let term = self.operation(64, "mul nsw", shifted, step);
            index = self.operation(64, "add nsw", index, term);
        }
        let template = format!("getelementptr inbounds i{}, ptr $, i64 $", array.width);
        self.emit(Type::Pointer, template, &[array.start, index])
    }

    fn grid_value(&mut self, grid: &Grid, width: u32, depth: u32) -> Operand {
        let (value, own) = match self.rng.u32(..8) {
            choice if choice == 0 || grid.is_sparse => {
                (Operand::Variable(self.pick(&grid.counters)), 64)
            }
            1..=3 if depth > 0 => {
                let [left, right] = [(); 2].map(|()| self.grid_value(grid, width, depth - 1));
                let op = self.pick(&["add", "mul", "xor"]);
                (self.operation(width, op, left, right), width)
            }
            _ => {
                let array = self.pick(&grid.arrays);
                let (address, ty) = (self.grid_address(grid, array), Type::Int(array.width));
                (self.emit(ty, format!("load {ty}, ptr $, align 1"), &[address]), array.width)
            }
        };
        self.converted(value, own, width, "sext")
    }

    /// An element that is a row and a few columns from `address` at most.
    fn neighbour(&mut self, grid: &Grid, ty: Type, address: Operand) -> Operand {
        let [down, right] =
            [self.pick(&[-1, -1, 0, 1]), self.pick(&[-1, 0, 1, 1, 2])].map(Operand::Int);
        let rows = self.operation(64, "mul nsw", grid.row, down);
        let index = self.operation(64, "add nsw", rows, right);
        self.emit(
            Type::Pointer,
            format!("getelementptr inbounds {ty}, ptr $, i64 $"),
            &[address, index],
        )
    }

    /// Stores a sum, or adds it to what is there or nearby.
    fn grid_store(&mut self, grid: &Grid) {
        let (array, sum) = (grid.arrays[0], self.pick(&grid.sums));
        let (Type::Int(width), ty) = (self.type_of(sum), Type::Int(array.width)) else { return };
        let mut value = self.converted(Operand::Variable(sum), width, array.width, "zext");
        let address = self.grid_address(grid, array);
        if self.chance(65) {
            let place = if self.chance(35) { address } else { self.neighbour(grid, ty, address) };
            let old = self.emit(ty, format!("load {ty}, ptr $, align 1"), &[place]);
            value = self.operation(array.width, "add", old, value);
        }
        self.effect(format!("store {ty} $, ptr $, align 1"), &[value, address]);
    }
}
