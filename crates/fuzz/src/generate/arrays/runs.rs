//! Straight code that does the same to neighbouring elements, which `slp-vectorizer` takes.

use super::{Array, Walk};
use crate::generate::Generator;
use crate::sketch::{Operand, Type};

impl Generator {
    pub(super) fn array_run(&mut self, mut arrays: Vec<Array>, [length, input]: [Operand; 2]) {
        let width = arrays[0].width;
        for array in &mut arrays {
            if self.chance(85) {
                array.width = width;
            }
            array.stride = Operand::Int(if self.chance(90) { 1 } else { 2 });
        }
        let (target, index_width) = (arrays[0], self.pick(&[64, 64, 32, 8]));
        let first = self.operation(32, "and", length, Operand::Int(127));
        let first = self.converted(first, 32, index_width, "zext");
        let counter = self.declare(Type::Int(index_width));
        let inputs = if self.chance(25) { [input, length] } else { [input; 2] };
        let (usual_flags, odd_flags) = (self.taste.flags, self.pick(&[0, 100]));
        let mut walk = Walk {
            arrays,
            counter,
            index_width,
            end: 0,
            oddness: 0,
            input,
            search_exit: None,
            carried: Vec::new(),
        };

        let mut lanes: Vec<i128> =
            (0..i128::from(self.pick(&[128, 128, 192, 256]) / target.width)).collect();
        if self.chance(30) {
            self.rng.shuffle(&mut lanes);
        }
        let (stores_last, depth, shared) =
            (self.chance(60), self.pick(&[0, 0, 0, 1, 1, 2]), self.rng.u64(..));
        let add = self.pick(&["add", "add nsw", "add nsw"]);
        let exit = self.chance(25).then(|| self.compared(32, "sgt", length, Operand::Int(2)));
        let mut pending = Vec::new();
        for lane in lanes {
            let index = self.operation(index_width, add, first, Operand::Int(lane));
            self.assign(counter, index);
            // With the same choices, each lane gets the same instructions, but for these.
            (walk.input, self.taste.flags) =
                (self.pick(&inputs), self.pick(&[usual_flags, odd_flags]));
            let (seed, resumed) =
                (if self.chance(97) { shared } else { self.rng.u64(..) }, self.rng.u64(..));
            self.rng.seed(seed);
            let mut value = self.lane_value(&walk, target.width, depth);
            if self.chance(50) {
                let other = self.lane_value(&walk, target.width, 0);
                value = self.plain_operation(target.width, value, other);
            }
            pending.push([value, self.element_address(&walk, target, 0)]);
            self.rng.seed(resumed);
            if !stores_last {
                self.store_all(target.width, &mut pending, exit);
            }
            if self.chance(4) {
                let other = self.pick(&walk.arrays);
                self.store_element(&walk, other, 1);
            }
        }
        self.store_all(target.width, &mut pending, exit);
    }

    /// A call between two stores may end the program, if `exit` holds.
    fn store_all(&mut self, width: u32, pending: &mut Vec<[Operand; 2]>, exit: Option<Operand>) {
        for operands in pending.drain(..) {
            if let Some(condition) = exit.filter(|_| self.chance(20)) {
                self.leave_if(condition);
            }
            self.effect(format!("store i{width} $, ptr $, align 1"), &operands);
        }
    }
}
