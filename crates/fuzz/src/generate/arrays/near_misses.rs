//! Small loops that try the edges of the checks for overlap.

use crate::generate::Generator;
use crate::sketch::{Operand, Type};

impl Generator {
    /// A few accesses through two pointers, at a distance that differs from run to run. Each access
    /// has its own width, and perhaps its own step, so that two may share a single byte.
    pub(super) fn near_misses(&mut self, [length, distance]: [Operand; 2]) {
        let salt = Operand::Int(self.rng.i128(0..64));
        let mixed = self.operation(32, "add", distance, salt);
        let span = self.pick(&[16, 32, 64]);
        let bytes = self.operation(32, "and", mixed, Operand::Int(span - 1));
        let offset = self.operation(32, "add", bytes, Operand::Int(1024 - span / 2));
        let pointers = [Operand::Int(1024), offset].map(|offset| {
            let address = self.in_memory(offset);
            self.hidden(Type::Pointer, address, "")
        });
        let extra = self.operation(32, "and", length, Operand::Int(3));
        let trips = self.operation(32, "add", extra, Operand::Int(4));
        let trips = self.converted(trips, 32, 64, "zext");

        let total = self.start(Type::Int(32), Operand::Int(0));
        let (counter, header) = (self.start(Type::Int(64), Operand::Int(0)), self.label());
        self.enter(header);
        let (common_step, oddness) = (self.pick(&[4, 4, 8, -4]), self.pick(&[0, 70]));
        let mut value = self.converted(Operand::Variable(counter), 64, 32, "");
        let count = self.rng.usize(2..=4);
        let store_at = self.rng.usize(..count);
        for position in 0..count {
            let step = if self.chance(oddness) { self.pick(&[-4, 0, 4, 8]) } else { common_step };
            let walked =
                self.operation(64, "mul nsw", Operand::Variable(counter), Operand::Int(step));
            let template = "getelementptr inbounds i8, ptr $, i64 $".to_owned();
            let pointer = pointers[usize::from(position == store_at)];
            let address = self.emit(Type::Pointer, template, &[pointer, walked]);
            let width = self.pick(&[8, 16, 32, 32]);
            if position == store_at {
                let stored = self.converted(value, 32, width, "");
                self.effect(format!("store i{width} $, ptr $, align 1"), &[stored, address]);
            } else {
                let template = format!("load i{width}, ptr $, align 1");
                let loaded = self.emit(Type::Int(width), template, &[address]);
                let term = self.converted(loaded, width, 32, "zext");
                value = self.operation(32, "add", value, term);
            }
        }
        let sum = self.operation(32, "add", Operand::Variable(total), value);
        self.assign(total, sum);
        let next = self.operation(64, "add nsw", Operand::Variable(counter), Operand::Int(1));
        self.assign(counter, next);
        let again = self.compared(64, "ne", next, trips);
        let width = self.pick(&["vectorize.width\", i32 2", "vectorize.width\", i32 4"]);
        self.sketch.blocks[self.current].hints = vec![width, "interleave.count\", i32 1"];
        self.leave(again, true, header);
        self.report_variable(total);
    }
}
