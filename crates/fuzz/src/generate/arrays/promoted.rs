//! Arithmetic on bytes and shorts as C writes it: in `int`, and cut down at the end.
//!
//! The vectoriser does it in narrow lanes where the ranges allow, so the constants lie at and next
//! to the limits of the narrow type.

use super::Walk;
use crate::generate::Generator;
use crate::sketch::{Operand, Type};

/// The type of the operands.
#[derive(Clone, Copy)]
struct Narrow {
    width: u32,
    is_signed: bool,
}

impl Narrow {
    fn limits(self) -> [i128; 2] {
        let count = 1 << self.width;
        if self.is_signed { [-count / 2, count / 2 - 1] } else { [0, count - 1] }
    }
}

impl Generator {
    pub(super) fn promoted_lane(&mut self, walk: &Walk, width: u32) -> Operand {
        let own = if width < 32 && self.chance(85) { width } else { self.pick(&[8, 16]) };
        let narrow = Narrow { width: own, is_signed: self.chance(50) };
        let mut value = self.promoted_operand(walk, narrow);
        if self.chance(70) {
            let other = self.promoted_operand(walk, narrow);
            let op = self.pick(&["add", "add", "sub", "sub", "mul"]);
            value = self.operation(32, op, value, other);
        }
        for _ in 0..self.pick(&[1, 1, 2]) {
            value = self.promoted_step(walk, narrow, value);
        }
        self.converted(value, 32, width, "sext")
    }

    fn promoted_operand(&mut self, walk: &Walk, narrow: Narrow) -> Operand {
        let value = self.lane_value(walk, narrow.width, 0);
        let extension = if narrow.is_signed == self.chance(92) { "sext" } else { "zext" };
        self.converted(value, narrow.width, 32, extension)
    }

    fn promoted_step(&mut self, walk: &Walk, narrow: Narrow, mut value: Operand) -> Operand {
        match self.rng.u32(..12) {
            0..=4 => {
                for (name, limit) in ["smax", "smin"].into_iter().zip(narrow.limits()) {
                    let bound = Operand::Int(limit + self.pick(&[0, 0, 0, 0, 0, 1, -1]));
                    if self.chance(90) {
                        value = self.intrinsic(name, 32, &[value, bound]);
                    }
                }
                value
            }
            5 | 6 => self.intrinsic("abs", 32, &[value]),
            7..=9 => {
                let (op, amount) =
                    (self.pick(&["lshr", "ashr"]), self.pick(&[1, 1, 2, 7, 8, 9, 15, 16, 17]));
                self.operation(32, op, value, Operand::Int(amount))
            }
            10 => {
                let (op, divisor) =
                    (self.pick(&["sdiv", "srem", "urem"]), self.pick(&[3, 4, 255, 256]));
                self.operation(32, op, value, Operand::Int(divisor))
            }
            _ => {
                let condition = self.lane_condition(walk, 0);
                let [one, other] = self.in_any_order(value, Operand::Int(0));
                self.select(Type::Int(32), condition, one, other)
            }
        }
    }
}
