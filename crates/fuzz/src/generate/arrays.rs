//! Loops over arrays, of the kind that `loop-vectorize` takes.
//!
//! The arrays lie in one block of memory. Some are a few elements or bytes apart, by a constant or
//! by an argument, so that every small distance occurs, both known and unknown.

mod body;
mod edges;
mod floats;
mod near_misses;
mod nests;
mod promoted;
mod runs;
mod tables;

use std::fmt::Write;

use super::{Generator, words};
use crate::sketch::{Item, Label, Operand, Type, VariableId};

const MEMORY_SIZE: i128 = 2048;

/// An array that the loop walks along.
#[derive(Clone, Copy)]
struct Array {
    start: Operand,
    width: u32,
    /// How many elements lie between two iterations.
    stride: Operand,
}

/// What the statements of a loop's body may use.
struct Walk {
    arrays: Vec<Array>,
    counter: VariableId,
    index_width: u32,
    /// What the counter comes to in the longest run, if the loop is not repeated.
    end: i128,
    /// How often, in percent, a load has a stride of its own, as in `a[i] + a[n - i]`.
    oddness: u32,
    /// A value that the loop does not change, and that may be poison.
    input: Operand,
    /// The exit block, if the body may leave and so must not store.
    search_exit: Option<Label>,
    /// The variables that are carried round the loop, and still lack their first values.
    carried: Vec<VariableId>,
}

impl Generator {
    pub(super) fn array_function(&mut self) -> Item {
        (self.taste.allocas, self.taste.flags) = (0, self.pick(&[0, 0, 10]));
        self.widths = vec![self.pick(&[8, 16, 32, 32, 64]), self.pick(&[8, 16, 32, 32, 64])];
        self.sketch.attributes = words(self.pick(&[
            "",
            "\"target-cpu\"=\"x86-64-v2\"",
            "\"target-features\"=\"+avx2\"",
            "\"target-cpu\"=\"x86-64-v4\" \"prefer-vector-width\"=\"128\"",
        ]));
        let [length, distance, input] = [" noundef", " noundef", ""]
            .map(|attributes| Operand::Variable(self.parameter(Type::Int(32), attributes)));
        let mut arrays = vec![self.array(distance)];
        for _ in 0..self.rng.u32(0..=3) {
            let other = self.pick(&arrays);
            arrays.push(if self.chance(40) {
                self.twin(other, distance)
            } else {
                self.array(distance)
            });
        }
        match self.rng.u32(..13) {
            0 | 1 => self.array_nest(arrays, [length, distance]),
            2 | 3 => self.array_run(arrays, [length, input]),
            4 => self.near_misses([length, distance]),
            _ => self.array_walk(arrays, [length, input]),
        }
        self.terminate("ret i64 0", &[], &[]);
        self.array_memory()
    }

    /// One loop along the arrays, which another loop may repeat.
    fn array_walk(&mut self, arrays: Vec<Array>, [length, input]: [Operand; 2]) {
        let index_width = self.pick(&[64, 64, 64, 32, 32, 8]);
        let (trips, most) = self.trips(length, index_width);

        let outer = self
            .chance(15)
            .then(|| (self.start(Type::Int(index_width), Operand::Int(0)), self.label()));
        let first = match outer {
            Some((row, header)) => {
                self.enter(header);
                Operand::Variable(row)
            }
            // A narrow index may wrap on the way, or just at the end.
            None if index_width == 8 => {
                let late = 128 - most + self.pick(&[0, 1, 1]);
                Operand::Int(self.pick(&[0, 110, -20, late.min(127), late.min(127)]))
            }
            None => Operand::Int(self.pick(&[0, 0, 1, 5])),
        };
        let counter = self.start(Type::Int(index_width), first);
        let last = self.operation(index_width, "add", first, trips);
        let oddness = self.pick(&[0, 0, 0, 0, 35]);
        let end = if let Operand::Int(first) = first { first + most } else { most };
        let mut walk = Walk {
            arrays,
            counter,
            index_width,
            end,
            oddness,
            input,
            search_exit: None,
            carried: Vec::new(),
        };
        self.array_loop(&mut walk, last);

        if let Some((row, header)) = outer {
            let next =
                self.operation(index_width, "add nsw", Operand::Variable(row), Operand::Int(3));
            self.assign(row, next);
            let again = self.compared(index_width, "slt", next, Operand::Int(5));
            self.leave(again, true, header);
        }
    }

    /// Bytes with many repeats and extremes, so that there are ties, overflows and NaNs.
    fn array_memory(&mut self) -> Item {
        let palette: &[u8] =
            self.pick(&[&[][..], &[], &[0, 0, 0, 1, 2], &[0, 0, 0, 128], &[0, 127, 128, 255]]);
        let mut text = format!("@elements = global [{MEMORY_SIZE} x i8] c\"");
        for _ in 0..MEMORY_SIZE {
            let byte = if palette.is_empty() { self.rng.u8(..) } else { self.pick(palette) };
            _ = write!(text, "\\{byte:02X}");
        }
        Item { name: "@elements".to_owned(), text: text + "\", align 16", is_root: false }
    }

    fn array(&mut self, distance: Operand) -> Array {
        let width = self.width();
        let unit = if self.chance(85) { i128::from(width / 8) } else { 1 };
        let middle = self.pick(&[1024, 1024, 1024, 400, 1600]);
        let offset = if self.chance(50) {
            Operand::Int(middle + unit * self.rng.i128(-9..=9))
        } else {
            let (salt, span) = (Operand::Int(self.rng.i128(0..64)), self.pick(&[8, 16, 64]));
            let mixed = self.operation(32, "add", distance, salt);
            let elements = self.operation(32, "and", mixed, Operand::Int(span - 1));
            let bytes = self.operation(32, "mul", elements, Operand::Int(unit));
            self.operation(32, "add", bytes, Operand::Int(middle - unit * span / 2))
        };
        let start = match self.rng.u32(..10) {
            1..=3 => {
                let address = self.in_memory(offset);
                self.hidden(Type::Pointer, address, "")
            }
            0 if self.sketch.parameters.len() < 6 => {
                let attributes = self.pick(&["", " noalias"]);
                Operand::Variable(self.parameter(Type::Pointer, attributes))
            }
            _ => self.in_memory(offset),
        };
        let stride = match self.rng.u32(..30) {
            0 => self.operation(32, "and", distance, Operand::Int(3)),
            _ => Operand::Int(
                self.pick(&[1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, 2, 2, -2, 3, -3, 4, 5, 0]),
            ),
        };
        Array { start, width, stride }
    }

    /// The address that lies `offset` bytes into the memory.
    fn in_memory(&mut self, offset: Operand) -> Operand {
        let flags = self.pick(&["", " inbounds", " inbounds"]);
        self.emit(
            Type::Pointer,
            format!("getelementptr{flags} i8, ptr @elements, i32 $"),
            &[offset],
        )
    }

    /// An array a few bytes from another. Mostly the two keep their distance, whatever their widths.
    fn twin(&mut self, other: Array, distance: Operand) -> Array {
        let width = if self.chance(60) { other.width } else { self.pick(&[8, 16, 32, 64]) };
        let unit =
            Operand::Int(if self.chance(70) { (other.width.min(width) / 8).into() } else { 1 });
        let (mut steps, is_known) = (Operand::Int(self.rng.i128(-4..=4)), self.chance(45));
        if !is_known {
            // Each run has another distance.
            let low_bits = self.operation(32, "and", distance, Operand::Int(7));
            steps = self.operation(32, "sub", low_bits, Operand::Int(4));
        }
        let offset = self.operation(32, "mul", steps, unit);
        let template = "getelementptr i8, ptr $, i32 $".to_owned();
        let mut start = self.emit(Type::Pointer, template, &[other.start, offset]);
        if !is_known {
            start = self.hidden(Type::Pointer, start, "");
        }
        let stride = match other.stride {
            _ if self.chance(25) => Operand::Int(self.pick(&[1, -1, 2, 0])),
            Operand::Int(stride) if width < other.width => {
                Operand::Int(stride * i128::from(other.width / width))
            }
            stride => stride,
        };
        Array { start, width, stride }
    }

    /// The same value, of which nothing is known but what `metadata` says.
    fn hidden(&mut self, ty: Type, value: Operand, metadata: &str) -> Operand {
        self.effect(format!("store {ty} $, ptr @results"), &[value]);
        let loaded = self.emit(ty, format!("load volatile {ty}, ptr @results{metadata}"), &[]);
        self.effect("store i64 0, ptr @results", &[]);
        loaded
    }

    /// The trip count, and its greatest value.
    fn trips(&mut self, length: Operand, width: u32) -> (Operand, i128) {
        if self.chance(20) {
            let trips = self.pick(&[4, 8, 16, 17, 32, 37]);
            return (Operand::Int(trips), trips);
        }
        let (factor, most) = (self.pick(&[1, 3, 5]), self.pick(&[15, 31, 31, 63]));
        let spread = self.operation(32, "mul", length, Operand::Int(factor));
        let bounded = self.operation(32, "and", spread, Operand::Int(most));
        let trips = self.operation(32, "add", bounded, Operand::Int(1));
        (self.converted(trips, 32, width, "zext"), most + 1)
    }

    fn array_loop(&mut self, walk: &mut Walk, last: Operand) {
        let (before, header, exit) = (self.current, self.label(), self.label());
        let (width, counter) = (walk.index_width, Operand::Variable(walk.counter));
        self.enter(header);
        match self.rng.u32(..10) {
            0 => walk.search_exit = Some(exit),
            // A range check, which is a second exit with a count.
            1 => {
                let bound = Operand::Int(self.rng.i128(5..50));
                let passes = self.compared(width, "ult", counter, bound);
                self.leave(passes, false, exit);
            }
            _ => {}
        }
        for _ in 0..self.rng.u32(1..=3) {
            self.array_statement(walk, 2);
        }
        let add = if width > 8 && self.chance(70) { "add nsw" } else { "add" };
        let next = self.operation(width, add, counter, Operand::Int(1));
        self.assign(walk.counter, next);
        let predicate = if width > 8 { self.pick(&["ne", "slt", "ult"]) } else { "ne" };
        let again = self.compared(width, predicate, next, last);
        self.branch(again, header, exit);
        self.sketch.blocks[self.current].hints = self.vector_hints();

        self.current = before;
        for &variable in &walk.carried {
            let first = self.first_value(walk, self.type_of(variable));
            self.assign(variable, first);
        }
        self.current = exit;
        for &variable in walk.carried.iter().chain([&walk.counter]) {
            self.report_variable(variable);
        }
    }

    fn vector_hints(&mut self) -> Vec<&'static str> {
        let width = self.pick(&[
            None,
            Some("vectorize.enable\", i1 true"),
            Some("vectorize.width\", i32 2"),
            Some("vectorize.width\", i32 4"),
            Some("vectorize.width\", i32 4"),
            Some("vectorize.width\", i32 8"),
        ]);
        let count = self.pick(&[
            None,
            Some("interleave.count\", i32 1"),
            Some("interleave.count\", i32 2"),
        ]);
        width.into_iter().chain(count).collect()
    }

    fn operation(&mut self, width: u32, op: &str, left: Operand, right: Operand) -> Operand {
        self.emit(Type::Int(width), format!("{op} i{width} $, $"), &[left, right])
    }

    fn compared(&mut self, width: u32, predicate: &str, left: Operand, right: Operand) -> Operand {
        self.emit(Type::Int(1), format!("icmp {predicate} i{width} $, $"), &[left, right])
    }

    fn converted(&mut self, value: Operand, from: u32, to: u32, extension: &str) -> Operand {
        if from == to {
            return value;
        }
        let op = if to < from { "trunc" } else { extension };
        self.emit(Type::Int(to), format!("{op} i{from} $ to i{to}"), &[value])
    }
}
