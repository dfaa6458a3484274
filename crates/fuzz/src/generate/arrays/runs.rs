//! Straight code that does the same to neighbouring elements, which `slp-vectorizer` takes.

use super::{Array, Walk};
use crate::generate::Generator;
use crate::sketch::{Operand, Type};

impl Generator {
    pub(super) fn array_run(&mut self, mut arrays: Vec<Array>, [first, input]: [Operand; 2]) {
        let width = arrays[0].width;
        for array in &mut arrays {
            if self.chance(85) {
                array.width = width;
            }
            array.stride = Operand::Int(if self.chance(90) { 1 } else { 2 });
        }
        let (target, index_width) = (arrays[0], self.pick(&[64, 32, 8]));
        let first = self.operation(32, "and", first, Operand::Int(127));
        let first = self.converted(first, 32, index_width, "zext");
        let counter = self.declare(Type::Int(index_width));
        let walk =
            Walk { arrays, counter, index_width, input, search_exit: None, carried: Vec::new() };

        let mut lanes: Vec<i128> =
            (0..i128::from(self.pick(&[128, 128, 192, 256]) / target.width)).collect();
        if self.chance(30) {
            self.rng.shuffle(&mut lanes);
        }
        let (stores_last, depth, shared) =
            (self.chance(70), self.pick(&[0, 1, 1, 1, 2]), self.rng.u64(..));
        let add = self.pick(&["add", "add nsw"]);
        let mut pending = Vec::new();
        for lane in lanes {
            let index = self.operation(index_width, add, first, Operand::Int(lane));
            self.assign(counter, index);
            // With the same choices, each lane gets the same instructions.
            let (seed, resumed) =
                (if self.chance(97) { shared } else { self.rng.u64(..) }, self.rng.u64(..));
            self.rng.seed(seed);
            pending.push([
                self.lane_value(&walk, target.width, depth),
                self.element_address(&walk, target, 0),
            ]);
            self.rng.seed(resumed);
            if !stores_last {
                self.store_all(target.width, &mut pending);
            }
            if self.chance(4) {
                let other = self.pick(&walk.arrays);
                self.store_element(&walk, other, 1);
            }
        }
        self.store_all(target.width, &mut pending);
    }

    fn store_all(&mut self, width: u32, pending: &mut Vec<[Operand; 2]>) {
        for operands in pending.drain(..) {
            self.effect(format!("store i{width} $, ptr $, align 1"), &operands);
        }
    }
}
