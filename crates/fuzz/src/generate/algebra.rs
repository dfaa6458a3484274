//! Small expressions over two values and a few related constants, where algebraic rules apply.

use chrec_ir::Predicate;

use super::Generator;
use crate::sketch::{Operand, Type};

/// What the leaves of one expression are.
#[derive(Clone, Copy)]
struct Leaves {
    width: u32,
    values: [Operand; 2],
    /// Most constants are this, or near it.
    number: i128,
}

impl Generator {
    pub(super) fn algebra(&mut self, width: u32, left: Operand, right: Operand) -> Operand {
        let number = if self.chance(60) { self.rng.i128(1..5) } else { self.number(width) };
        let leaves = Leaves { width, values: [left, right], number };
        match self.rng.u32(..10) {
            0 => self.rotate(leaves),
            1..=4 => {
                let truth = self.related_test(leaves);
                let [yes, no] = [(); 2].map(|()| self.tree(leaves, 1));
                self.select(Type::Int(width), truth, yes, no)
            }
            _ => self.tree(leaves, 3),
        }
    }

    fn related_constant(&mut self, Leaves { width, number, .. }: Leaves) -> Operand {
        let power = 1 << (number & 7);
        let related = self.pick(&[
            number,
            number,
            number,
            number.wrapping_add(1),
            number.wrapping_neg(),
            power,
            power - 1,
            0,
            -1,
        ]);
        Operand::Int(self.wrapped(width, related))
    }

    fn tree(&mut self, leaves: Leaves, depth: u32) -> Operand {
        if depth == 0 || self.chance(25) {
            return if self.chance(85) {
                self.pick(&leaves.values)
            } else {
                self.related_constant(leaves)
            };
        }
        let (width, left) = (leaves.width, self.tree(leaves, depth - 1));
        let right = if self.chance(55) {
            self.related_constant(leaves)
        } else {
            self.tree(leaves, depth - 1)
        };
        match self.rng.u32(..12) {
            0..=2 => {
                let (op, amount) =
                    (self.pick(&["shl", "lshr", "ashr"]), leaves.number.rem_euclid(width.into()));
                let amount =
                    if self.chance(60) { Operand::Int(amount) } else { self.shift_amount(width) };
                self.binary(op, width, left, amount)
            }
            3 => {
                let op = self.pick(&["udiv", "sdiv", "urem", "srem"]);
                let divisor =
                    if matches!(right, Operand::Int(1..)) { right } else { self.divisor(width) };
                self.binary(op, width, left, divisor)
            }
            4 => {
                let name = self.pick(&["smin", "smax", "umin", "umax", "uadd.sat", "ssub.sat"]);
                self.intrinsic(name, width, &[left, right])
            }
            _ => {
                let op = self.pick(&["add", "add", "sub", "sub", "mul", "and", "and", "or", "xor"]);
                let (left, right) = if self.chance(25) { (right, left) } else { (left, right) };
                self.binary(op, width, left, right)
            }
        }
    }

    /// A comparison, or two that are joined.
    fn related_test(&mut self, leaves: Leaves) -> Operand {
        let comparison = |this: &mut Self| {
            let left = this.tree(leaves, 1);
            let right =
                if this.chance(60) { this.related_constant(leaves) } else { this.tree(leaves, 1) };
            let predicate = this.pick(Predicate::ALL).keyword();
            this.compare(predicate, Type::Int(leaves.width), left, right)
        };
        let first = comparison(self);
        if self.chance(50) {
            return first;
        }
        let (second, both) = (comparison(self), self.chance(50));
        self.junction(both, first, second)
    }

    /// A rotate, spelled out in one of the ways that C has.
    fn rotate(&mut self, Leaves { width, values: [value, any], .. }: Leaves) -> Operand {
        let [whole, mask] =
            [width, width - 1].map(|number| Operand::Int(self.wrapped(width, number.into())));
        let amount = if self.chance(50) {
            self.shift_amount(width)
        } else {
            self.binary("and", width, any, mask)
        };
        let mut rest = self.binary("sub", width, whole, amount);
        if self.chance(50) {
            rest = self.binary("and", width, rest, mask);
        }
        let (up, down) = self.pick(&[(amount, rest), (rest, amount)]);
        let (high, low) =
            (self.binary("shl", width, value, up), self.binary("lshr", width, value, down));
        let op = self.pick(&["or", "or", "xor", "add"]);
        self.binary(op, width, high, low)
    }
}
