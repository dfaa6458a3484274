//! Nests over tables, of the kinds that `irce` and `loop-nest` take: rectangular or triangular, with
//! random subscripts, and so with dependences in every direction.

use crate::generate::Generator;
use crate::sketch::{Item, Operand, Type, VariableId};

#[derive(Clone, Copy)]
struct Table {
    start: Operand,
    width: u32,
}

/// What the statements of a nest may use. All numbers have 64 bits.
#[derive(Clone)]
struct Scene {
    /// Most stores go to the first.
    tables: Vec<Table>,
    /// The counts of the outer and of an inner loop, and the length of a row.
    rows: Operand,
    columns: Operand,
    stride: Operand,
    /// A column that the whole nest may refer to.
    pivot: Operand,
    /// What each subscript is checked against, if any is.
    limit: Option<Operand>,
    /// `nsw`, as in C, or nothing, as in Rust.
    flags: &'static str,
    /// How often a subscript is shifted or has odd steps, in percent.
    oddness: u32,
    /// Whether most accesses walk down columns.
    is_transposed: bool,
    /// The counter of a loop around the nest.
    repeat: Option<Operand>,
    /// The counters of the outer loop, and of the inner one around the statement.
    outer: Operand,
    inner: Option<Operand>,
    /// Values that belong to one iteration of the outer loop.
    sums: Vec<VariableId>,
}

impl Generator {
    pub(in crate::generate) fn table_function(&mut self) -> Item {
        (self.taste.allocas, self.taste.flags) = (0, 0);
        self.sketch.attributes.retain(|attribute| attribute != "optsize");
        let mut scene = self.scene_of_tables();
        let total = self.start(Type::Int(32), Operand::Int(1));
        if self.chance(20) {
            let (first, end) = (Operand::Int(0), Operand::Int(2));
            self.table_loop(&mut scene, [first, end], |this, scene, counter| {
                scene.repeat = Some(counter);
                this.outer_loop(scene, total);
            });
        } else {
            self.outer_loop(&mut scene, total);
        }
        self.report_variable(total);
        self.terminate("ret i64 0", &[], &[]);
        self.array_memory()
    }

    fn scene_of_tables(&mut self) -> Scene {
        let arguments = [(); 3].map(|()| {
            let argument = Operand::Variable(self.parameter(Type::Int(32), " noundef"));
            let salt = Operand::Int(self.rng.i128(0..16));
            self.operation(32, "add", argument, salt)
        });
        let (is_opaque, metadata) =
            (self.chance(50), self.pick(&[", !noundef !{}", ", !noundef !{}", ""]));
        let number = |this: &mut Self, argument: Operand, mask: i128, least: i128| {
            let low_bits = this.operation(32, "and", argument, Operand::Int(mask));
            let wide = this.converted(low_bits, 32, 64, "zext");
            let sum = this.operation(64, "add nsw", wide, Operand::Int(least));
            if is_opaque { this.hidden(Type::Int(64), sum, metadata) } else { sum }
        };
        let least_rows = self.pick(&[2, 6, 7]);
        let rows = number(self, arguments[0], 7, least_rows);
        let columns = if self.chance(40) { rows } else { number(self, arguments[1], 7, 2) };
        let stride = match self.rng.u32(..8) {
            0..=2 => rows,
            3 => columns,
            4 | 5 => number(self, arguments[2], 7, 7),
            _ => Operand::Int(self.pick(&[16, 16, 15, 3])),
        };
        let limit = self.chance(35).then(|| {
            let least = self.pick(&[400, 400, 200, 140, 60]);
            number(self, arguments[2], 31, least)
        });

        let width = self.pick(&[8, 16, 32, 32]);
        let mut tables = Vec::new();
        for position in 0..self.rng.u32(1..=3) {
            let width = if self.chance(85) { width } else { self.pick(&[8, 16, 32]) };
            let near = 320 + i128::from(width / 8) * self.rng.i128(-9..=9);
            let offset = Operand::Int(if position > 0 && self.chance(75) { 1200 } else { near });
            let address = self.in_memory(offset);
            let start =
                if self.chance(80) { self.hidden(Type::Pointer, address, "") } else { address };
            tables.push(Table { start, width });
        }
        let (flags, oddness) = (self.pick(&["", " nsw"]), self.pick(&[0, 10, 10, 40]));
        let (repeat, outer, inner, sums) = (None, Operand::Int(0), None, Vec::new());
        let pivot = number(self, arguments[2], 7, -1);
        Scene {
            tables,
            rows,
            columns,
            stride,
            pivot,
            limit,
            flags,
            oddness,
            is_transposed: self.chance(25),
            repeat,
            outer,
            inner,
            sums,
        }
    }

    fn outer_loop(&mut self, scene: &mut Scene, total: VariableId) {
        let (first, is_reversed) = (Operand::Int(self.pick(&[0, 0, 1])), self.chance(15));
        self.table_loop(scene, [first, scene.rows], |this, scene, counter| {
            scene.outer = counter;
            if is_reversed {
                scene.outer = this.index_operation(scene, "sub", scene.rows, counter);
            }
            scene.sums.clear();
            for _ in 0..this.rng.u32(0..=2) {
                let first = this.table_value(scene, 0);
                scene.sums.push(this.start(Type::Int(32), first));
            }
            if this.chance(20) {
                this.table_store(scene);
            }
            for _ in 0..this.pick(&[1, 1, 1, 2]) {
                this.inner_table_loop(scene);
            }
            this.tail_of_nest(scene, total);
        });
    }

    fn inner_table_loop(&mut self, scene: &mut Scene) {
        let shift = Operand::Int(self.pick(&[0, 0, 1, 1, -1]));
        let diagonal = self.index_operation(scene, "add", scene.outer, shift);
        let (bounds, needs_guard) =
            match self.rng.u32(if scene.is_transposed { 4..10 } else { 0..10 }) {
                0 | 1 => ([Operand::Int(0), diagonal], true),
                2 => ([diagonal, scene.rows], true),
                3 => {
                    ([diagonal, self.index_operation(scene, "add", diagonal, scene.columns)], false)
                }
                _ => ([Operand::Int(self.pick(&[0, 0, 1])), scene.columns], self.chance(30)),
            };
        let after = self.label();
        if needs_guard {
            let runs = self.compared(64, "slt", bounds[0], bounds[1]);
            self.leave(runs, false, after);
        }
        let before = self.current;
        self.table_loop(scene, bounds, |this, scene, counter| {
            scene.inner = Some(counter);
            if this.chance(20) {
                this.stencil_store(scene, counter);
                return scene.inner = None;
            }
            for sum in scene.sums.clone() {
                // The order of its terms shows in a scaled sum, and a plain one is jammed further.
                let mut scaled = Operand::Variable(sum);
                if this.chance(65) {
                    scaled = this.operation(32, "mul", scaled, Operand::Int(3));
                }
                let term = this.table_value(scene, 1);
                let next = this.operation(32, "add", scaled, term);
                this.assign(sum, next);
            }
            if scene.sums.is_empty() && this.chance(25) {
                this.pivot_store(scene, counter);
                return scene.inner = None;
            }
            if !scene.sums.is_empty() && this.chance(20) {
                // A sum that is stored on each iteration, to an address from before the loop.
                let inside = std::mem::replace(&mut this.current, before);
                scene.inner = None;
                let table = scene.tables[0];
                let address = this.table_address(&Scene { limit: None, ..scene.clone() }, table);
                this.current = inside;
                let sum = this.converted(Operand::Variable(scene.sums[0]), 32, table.width, "");
                return this
                    .effect(format!("store i{} $, ptr $, align 1", table.width), &[sum, address]);
            }
            let least = u32::from(scene.sums.is_empty());
            for _ in 0..this.pick(&[least, least, 1, 1, 1, 2]) {
                this.table_store(scene);
            }
            scene.inner = None;
        });
        self.enter(after);
    }

    /// Stores, perhaps under a condition, and a value that the outer loop carries.
    fn tail_of_nest(&mut self, scene: &Scene, total: VariableId) {
        let after = self.label();
        if self.chance(15) {
            let value = self.table_value(scene, 0);
            let is_negative = self.compared(32, "slt", value, Operand::Int(0));
            self.leave(is_negative, true, after);
        }
        if !scene.sums.is_empty() && self.chance(80) {
            self.table_store(scene);
        }
        if self.chance(20) {
            let scaled = self.operation(32, "mul", Operand::Variable(total), Operand::Int(5));
            let term = self.table_value(scene, 0);
            let next = self.operation(32, "xor", scaled, term);
            self.assign(total, next);
        }
        self.enter(after);
    }

    fn table_loop(
        &mut self,
        scene: &mut Scene,
        [first, end]: [Operand; 2],
        body: impl FnOnce(&mut Self, &mut Scene, Operand),
    ) {
        let (counter, header) = (self.start(Type::Int(64), first), self.label());
        self.enter(header);
        body(self, scene, Operand::Variable(counter));
        let next = self.operation(64, "add nsw", Operand::Variable(counter), Operand::Int(1));
        self.assign(counter, next);
        let predicate = self.pick(&["slt", "slt", "ne"]);
        let again = self.compared(64, predicate, next, end);
        if self.chance(40) {
            self.sketch.blocks[self.current].hints = vec!["vectorize.enable\", i1 false"];
        }
        self.leave(again, true, header);
    }

    fn index_operation(
        &mut self,
        scene: &Scene,
        op: &str,
        left: Operand,
        right: Operand,
    ) -> Operand {
        self.operation(64, &format!("{op}{}", scene.flags), left, right)
    }

    /// `[row][column]`, where each is a counter or zero.
    fn table_address(&mut self, scene: &Scene, table: Table) -> Operand {
        let (i, zero) = (scene.outer, Operand::Int(0));
        let other = scene.repeat.unwrap_or(zero);
        let [row, column] = match scene.inner {
            Some(k) if scene.is_transposed && self.chance(80) => [k, i],
            Some(k) => self.pick(&[
                [i, k],
                [i, k],
                [i, k],
                [k, i],
                [k, i],
                [other, k],
                [other, k],
                [other, i],
                [i, scene.pivot],
            ]),
            None => self.pick(&[[other, i], [other, i], [other, i], [i, zero], [i, i]]),
        };
        let mut index = Operand::Int(scene.limit.map_or(0, |_| self.pick(&[0, 0, 20])));
        for (mut counter, mut step) in [(row, scene.stride), (column, Operand::Int(1))] {
            if self.chance(2 * scene.oddness) {
                let shift = Operand::Int(self.pick(&[1, -1, 1, -1, 2, 4]));
                counter = self.index_operation(scene, "add", counter, shift);
            }
            if self.chance(scene.oddness / 2) {
                step = Operand::Int(self.pick(&[0, 1, -1, 2]));
            }
            let term = self.index_operation(scene, "mul", counter, step);
            index = self.index_operation(scene, "add", index, term);
        }
        if let Some(limit) = scene.limit {
            self.check_subscript(scene, index, limit);
        }
        self.table_element(scene, table, index)
    }

    fn table_element(&mut self, scene: &Scene, table: Table, index: Operand) -> Operand {
        let inbounds = if scene.flags.is_empty() { "" } else { " inbounds" };
        let template = format!("getelementptr{inbounds} i{}, ptr $, i64 $", table.width);
        self.emit(Type::Pointer, template, &[table.start, index])
    }

    fn check_subscript(&mut self, scene: &Scene, index: Operand, limit: Operand) {
        let passes = match self.rng.u32(..12) {
            0 => self.compared(64, "slt", index, limit),
            1 => self.compared(64, "uge", limit, index),
            2 => self.compared(64, "ne", index, limit),
            3 => {
                let moving = self.index_operation(scene, "sub", limit, scene.outer);
                self.compared(64, "ule", index, moving)
            }
            _ => self.compared(64, "ult", index, limit),
        };
        let failure = self.aside(Self::stop);
        self.leave(passes, false, failure);
    }

    /// A number of 32 bits.
    fn table_value(&mut self, scene: &Scene, depth: u32) -> Operand {
        match self.rng.u32(..10) {
            0 => {
                let counter = self.pick(&[scene.outer, scene.inner.unwrap_or(scene.rows)]);
                self.converted(counter, 64, 32, "")
            }
            1 | 2 if !scene.sums.is_empty() => Operand::Variable(self.pick(&scene.sums)),
            3..=5 if depth > 0 => {
                let [left, right] = [(); 2].map(|()| self.table_value(scene, depth - 1));
                let op = self.pick(&["add", "mul", "xor"]);
                self.operation(32, op, left, right)
            }
            _ => {
                let others =
                    &scene.tables[usize::from(scene.tables.len() > 1 && self.chance(70))..];
                let table = self.pick(others);
                let address = self.table_address(scene, table);
                let loaded = self.table_load(table, address);
                self.converted(loaded, table.width, 32, "sext")
            }
        }
    }

    fn table_load(&mut self, table: Table, address: Operand) -> Operand {
        let ty = Type::Int(table.width);
        self.emit(ty, format!("load {ty}, ptr $, align 1"), &[address])
    }

    /// `a[i][k] = 3 * a[i - 1][k] + a[i][k + 1]`, or the like. A neighbour may have another width,
    /// and a byte of the result may be overwritten.
    fn stencil_store(&mut self, scene: &Scene, counter: Operand) {
        let table = scene.tables[0];
        let address = |this: &mut Self, [down, right]: [i128; 2]| {
            let row = this.index_operation(scene, "add", scene.outer, Operand::Int(down));
            let column = this.index_operation(scene, "add", counter, Operand::Int(right));
            let start = this.index_operation(scene, "mul", row, scene.stride);
            let index = this.index_operation(scene, "add", start, column);
            this.table_element(scene, table, index)
        };
        // A value that is carried along the row makes the loop wait, and so worth jamming.
        let carried = scene.sums.first().copied();
        let mut value = carried.map_or_else(|| self.table_value(scene, 0), Operand::Variable);
        for _ in 0..self.pick(&[1, 1, 2]) {
            let shifts = [self.pick(&[-1, -1, -1, 0, 1, -3, -4, -7]), self.pick(&[0, 0, 0, 1, -1])];
            let width = if self.chance(80) { table.width } else { self.pick(&[8, 16, 32]) };
            let neighbour = address(self, shifts);
            let loaded = self.table_load(Table { width, ..table }, neighbour);
            let term = self.converted(loaded, width, 32, "sext");
            let scaled = self.operation(32, "mul", value, Operand::Int(3));
            value = self.operation(32, "add", scaled, term);
        }
        if let Some(carried) = carried {
            self.assign(carried, value);
        }
        let (value, own) = (self.converted(value, 32, table.width, ""), address(self, [0, 0]));
        self.effect(format!("store i{} $, ptr $, align 1", table.width), &[value, own]);
        if self.chance(25) {
            let byte = self.converted(counter, 64, 8, "");
            self.effect("store i8 $, ptr $", &[byte, own]);
        }
    }

    /// `row[k] += row[pivot]`, where the pivot may have another width and lie between two elements.
    fn pivot_store(&mut self, scene: &Scene, column: Operand) {
        let (table, width) = (scene.tables[0], self.pick(&[8, 16, 32]));
        let step = |this: &mut Self, width: u32, from: Operand, by: Operand| {
            this.emit(Type::Pointer, format!("getelementptr i{width}, ptr $, i64 $"), &[from, by])
        };
        let row = self.index_operation(scene, "mul", scene.outer, scene.stride);
        let row = step(self, table.width, table.start, row);
        let unit = self.pick(&[8, table.width, table.width]);
        let (pivot, address) =
            (step(self, unit, row, scene.pivot), step(self, table.width, row, column));
        let factor = self.table_load(Table { width, ..table }, pivot);
        let (factor, old) =
            (self.converted(factor, width, table.width, "zext"), self.table_load(table, address));
        let sum = self.operation(table.width, "add", old, factor);
        self.effect(format!("store i{} $, ptr $, align 1", table.width), &[sum, address]);
    }

    /// Stores a value, or joins it to what is there, or to one byte of that.
    fn table_store(&mut self, scene: &Scene) {
        let table = if self.chance(80) { scene.tables[0] } else { self.pick(&scene.tables) };
        let value = match scene.sums.first() {
            Some(&sum) if self.chance(60) => Operand::Variable(sum),
            _ => self.table_value(scene, 1),
        };
        let mut value = self.converted(value, 32, table.width, "");
        let address = self.table_address(scene, table);
        if self.chance(50) {
            let width = self.pick(&[table.width, table.width, table.width, 8]);
            let old = self.table_load(Table { width, ..table }, address);
            let old = self.converted(old, width, table.width, "zext");
            let scaled = self.operation(table.width, "mul", old, Operand::Int(3));
            value = self.operation(table.width, "add", scaled, value);
        }
        self.effect(format!("store i{} $, ptr $, align 1", table.width), &[value, address]);
    }
}
