//! Values that are larger than a number, as Rust and SIMD code keep them in variables.

use super::cells::CELL_SIZE;
use crate::generate::Generator;
use crate::sketch::{Operand, Type};

impl Generator {
    /// Reaches a cell through a pair of its address and a length.
    pub(super) fn with_slice(&mut self) {
        let (cell, length) = (self.pointer(Type::Cell), self.operand(32));
        let ty = Type::Slice;
        let part = self.temporary(ty, format!("insertvalue {ty} poison, ptr $, 0"), &[cell]);
        let whole = self.temporary(ty, format!("insertvalue {ty} $, i32 $, 1"), &[part, length]);
        self.note_capture(cell);
        self.block(0, 1);
        let start = self.temporary(Type::Cell, format!("extractvalue {ty} $, 0"), &[whole]);
        self.based_on(start, self.origins(cell));
        self.with_pointer(start);
    }

    /// A variable that is written as one kind of vector and read as another. A lane may be poison,
    /// which must not spread to the bytes beside it.
    pub(super) fn reinterpret_vector(&mut self) {
        let (view, (ty, ..)) = (self.pointer(Type::View), self.any_lane());
        let variable = self.static_alloca(Type::Pointer, &format!("alloca {ty}, align 16"));
        self.note_read(view);
        let first = self.temporary(ty, format!("load {ty}, ptr $, align 1"), &[view]);
        self.effect(format!("store {ty} $, ptr $"), &[first, variable]);
        for _ in 0..self.rng.u32(1..=2) {
            let condition = self.condition();
            self.when(condition, |this| this.set_lane(variable));
        }
        let (ty, lane, width) = self.any_lane();
        let whole = self.temporary(ty, format!("load {ty}, ptr $"), &[variable]);
        let value = self.temporary(
            Type::Int(width),
            format!("extractelement {ty} $, i32 {lane}"),
            &[whole],
        );
        self.consume(value, width);
    }

    fn set_lane(&mut self, variable: Operand) {
        let (ty, lane, width) = self.any_lane();
        let value = if self.chance(20) { Operand::Text("poison") } else { self.operand(width) };
        let old = self.temporary(ty, format!("load {ty}, ptr $"), &[variable]);
        let template = format!("insertelement {ty} $, i{width} $, i32 {lane}");
        let new = self.temporary(ty, template, &[old, value]);
        self.effect(format!("store {ty} $, ptr $"), &[new, variable]);
    }

    /// A type of vector, one of its lanes, and their width.
    fn any_lane(&mut self) -> (Type, u32, u32) {
        let width = self.pick(&[8, 16, 32, 64]);
        let lanes = 128 / width;
        (Type::Vector { lanes, width }, self.rng.u32(..lanes), width)
    }

    /// Makes a cell of two halves, each of which is built in a variable of its own.
    pub(super) fn build_from_parts(&mut self) {
        const HALF: u32 = CELL_SIZE / 2;
        let cell = self.empty_cell();
        let mut offsets = [0, HALF];
        self.rng.shuffle(&mut offsets);
        for offset in offsets {
            let part = self.static_alloca(Type::Pointer, &format!("alloca [{HALF} x i8], align 8"));
            let from = self.pointer(Type::View);
            self.copy(part, from, HALF);
            let value = self.operand(32);
            self.store_at(part, 32, value, "");
            let place = self.at_offset(cell, offset);
            self.based_on(place, self.origins(cell));
            self.copy(place, part, HALF);
        }
        self.with_pointer(cell);
    }
}
