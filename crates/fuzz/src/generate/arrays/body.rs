//! The statements of a loop over arrays.

use super::{Array, Walk};
use crate::generate::Generator;
use crate::sketch::{Operand, Type, VariableId};

const ORDERS: [&str; 8] = ["slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];

impl Generator {
    /// `depth` limits how many branches may lie around a statement.
    pub(super) fn array_statement(&mut self, walk: &mut Walk, depth: u32) {
        if let Some(exit) = walk.search_exit
            && self.chance(50)
        {
            let array = self.pick(&walk.arrays);
            let (element, mask) = (self.load_element(walk, array), self.pick(&[7, 31, 63]));
            let bits = self.operation(array.width, "and", element, Operand::Int(mask));
            let is_found = self.compared(array.width, "eq", bits, Operand::Int(1));
            return self.leave(is_found, true, exit);
        }
        match self.rng.u32(..25) {
            0..=7 if walk.search_exit.is_none() => self.store_fields(walk),
            8..=10 if depth > 0 => self.array_branch(walk, depth - 1),
            11 | 12 => self.keep_extreme(walk),
            13 => self.keep_last(walk),
            14 => self.keep_previous(walk),
            15 => self.fold_truth(walk),
            16 | 17 => self.fold_floats(walk),
            18 => self.load_up_to_the_edge(walk),
            19 if walk.search_exit.is_none() => self.scoped_copy(walk),
            20 if walk.search_exit.is_none() => self.wrapping_update(walk),
            _ => self.fold_integers(walk),
        }
    }

    fn array_branch(&mut self, walk: &mut Walk, depth: u32) {
        let [if_true, if_false, join] = [(); 3].map(|()| self.label());
        let condition = self.lane_condition(walk, 1);
        self.branch(condition, if_true, if_false);
        let stored =
            (walk.search_exit.is_none() && self.chance(40)).then(|| self.pick(&walk.arrays));
        for (arm, statements) in [(if_true, self.rng.u32(1..=2)), (if_false, self.rng.u32(0..=1))] {
            self.current = arm;
            if let Some(array) = stored {
                self.store_element(walk, array, 0);
            }
            for _ in u32::from(stored.is_some())..statements {
                self.array_statement(walk, depth);
            }
            self.enter(join);
        }
    }

    pub(super) fn element_address(&mut self, walk: &Walk, array: Array, field: i128) -> Operand {
        let (mut index, width) = (Operand::Variable(walk.counter), walk.index_width);
        let flag = if width > 8 && self.chance(80) { " nsw" } else { "" };
        if array.stride != Operand::Int(1) {
            let stride = self.converted(array.stride, 32, width, "sext");
            index = self.operation(width, &format!("mul{flag}"), index, stride);
        }
        if field != 0 {
            index = self.operation(width, &format!("add{flag}"), index, Operand::Int(field));
        }
        let template = format!(
            "getelementptr {}i{}, ptr $, i{width} $",
            self.pick(&["inbounds ", ""]),
            array.width
        );
        self.emit(Type::Pointer, template, &[array.start, index])
    }

    fn load_element(&mut self, walk: &Walk, mut array: Array) -> Operand {
        if self.chance(walk.oddness) {
            array.stride = Operand::Int(self.pick(&[-1, 1, 2]));
        }
        let field = self.pick(&[0, 0, 0, 0, 1, 1, 2, -1, -4]);
        self.load_field(walk, array, field, "")
    }

    pub(super) fn load_field(
        &mut self,
        walk: &Walk,
        array: Array,
        field: i128,
        metadata: &str,
    ) -> Operand {
        let address = self.element_address(walk, array, field);
        self.emit(
            Type::Int(array.width),
            format!("load i{}, ptr $, align 1{metadata}", array.width),
            &[address],
        )
    }

    pub(super) fn store_element(&mut self, walk: &Walk, array: Array, field: i128) {
        let value = if array.width < 32 && self.chance(35) {
            self.promoted_lane(walk, array.width)
        } else {
            self.lane_value(walk, array.width, 3)
        };
        let address = self.element_address(walk, array, field);
        self.effect(format!("store i{} $, ptr $, align 1", array.width), &[value, address]);
    }

    /// One element, or all those of one stride.
    fn store_fields(&mut self, walk: &Walk) {
        let array = self.pick(&walk.arrays);
        let count = match array.stride {
            Operand::Int(stride) if self.chance(70) => stride.abs().max(1),
            _ => 1,
        };
        let first = self.pick(&[0, 0, 0, 1, 4]);
        let mut fields: Vec<i128> = (first..first + count).collect();
        self.rng.shuffle(&mut fields);
        for field in fields {
            self.store_element(walk, array, field);
        }
    }

    fn lane_constant(&mut self, width: u32) -> Operand {
        let number =
            self.pick(&[0, 1, 2, 3, 7, 100, 127, 128, 255, 256, 32767, 65535, -1, -128, -32768]);
        Operand::Int(self.wrapped(width, number))
    }

    fn resized(&mut self, value: Operand, from: u32, to: u32) -> Operand {
        let extension = self.pick(&["zext", "sext"]);
        self.converted(value, from, to, extension)
    }

    pub(super) fn lane_value(&mut self, walk: &Walk, width: u32, depth: u32) -> Operand {
        if depth == 0 || self.chance(25) {
            let (value, own) = match self.rng.u32(..12) {
                0 => (walk.input, 32),
                1 => (Operand::Variable(walk.counter), walk.index_width),
                2 => (self.lane_constant(width), width),
                _ => {
                    let array = self.pick(&walk.arrays);
                    (self.load_element(walk, array), array.width)
                }
            };
            return self.resized(value, own, width);
        }
        match self.rng.u32(..20) {
            0..=3 => return self.promoted_lane(walk, width),
            4 => return self.float_lane(walk, width),
            _ => {}
        }
        // As in C, narrow values are often widened, worked on and cut down again.
        let inner = if self.chance(40) { width.max(32) } else { width };
        let value = self.lane_operation(walk, inner, depth - 1);
        self.resized(value, inner, width)
    }

    fn lane_operation(&mut self, walk: &Walk, width: u32, depth: u32) -> Operand {
        let (ty, left) = (Type::Int(width), self.lane_value(walk, width, depth));
        let right = if self.chance(35) {
            self.lane_constant(width)
        } else {
            self.lane_value(walk, width, depth / 2)
        };
        let call = |name: &str| format!("call {ty} @llvm.{name}.{ty}({ty} $, {ty} $)");
        match self.rng.u32(..16) {
            0 | 1 => {
                let (op, amount) =
                    (self.pick(&["shl", "lshr", "ashr"]), self.rng.u32(..width.min(18)));
                self.operation(width, op, left, Operand::Int(amount.into()))
            }
            2 => {
                let (op, divisor) = (
                    self.pick(&["udiv", "sdiv", "urem", "srem"]),
                    self.pick(&[1, 2, 3, 8, -2, -128]),
                );
                self.operation(width, op, left, Operand::Int(divisor))
            }
            3 => self.guarded_division(width, left, right),
            4 => {
                let name = self.pick(&["smin", "smax", "umin", "umax", "uadd.sat", "ssub.sat"]);
                self.emit(ty, call(name), &[left, right])
            }
            5 => {
                let value =
                    if self.rng.bool() { left } else { self.operation(width, "sub", left, right) };
                self.emit(ty, format!("call {ty} @llvm.abs.{ty}({ty} $, i1 false)"), &[value])
            }
            10 => {
                let sum = self.operation(width, "add", left, right);
                let rounded = self.operation(width, "add", sum, Operand::Int(1));
                self.operation(width, "lshr", rounded, Operand::Int(1))
            }
            6 => self.choose_between(width, left, right),
            11 if self.chance(50) => match self.rng.u32(..3) {
                0 if width > 8 => self.intrinsic("bswap", width, &[left]),
                1 => self.intrinsic("ctpop", width, &[left]),
                _ => self.intrinsic("fshl", width, &[left, right, Operand::Int(3)]),
            },
            7 | 8 => {
                let op = self.pick(&["add", "sub"]);
                let sum = self.operation(width, op, left, right);
                let mut value = sum;
                let (least, greatest) =
                    self.pick(&[(0, 255), (-128, 127), (0, 65535), (-32768, 32767)]);
                for (name, bound) in [("smax", least), ("smin", greatest)] {
                    if self.chance(30) {
                        let (bound, order) =
                            (Operand::Int(self.wrapped(width, bound)), self.pick(&ORDERS));
                        let is_beyond = self.compared(width, order, sum, bound);
                        let [one, other] = self.in_any_order(bound, value);
                        value = self.selected(ty, is_beyond, one, other);
                    } else if self.chance(75) {
                        value = self.emit(
                            ty,
                            call(name),
                            &[value, Operand::Int(self.wrapped(width, bound))],
                        );
                    }
                }
                value
            }
            9 => {
                let condition = self.lane_condition(walk, depth / 2);
                self.selected(ty, condition, left, right)
            }
            _ => self.plain_operation(width, left, right),
        }
    }

    pub(super) fn plain_operation(&mut self, width: u32, left: Operand, right: Operand) -> Operand {
        let op = self.pick(&["add", "add", "sub", "mul", "and", "or", "xor"]);
        let may_wrap = matches!(op, "add" | "sub" | "mul");
        let flag = if may_wrap && self.chance(self.taste.flags) { " nsw" } else { "" };
        self.operation(width, &format!("{op}{flag}"), left, right)
    }

    /// `right == 0 ? left : left / right`, with a branch.
    fn guarded_division(&mut self, width: u32, left: Operand, right: Operand) -> Operand {
        let (result, join) = (self.start(Type::Int(width), left), self.label());
        let is_zero = self.compared(width, "eq", right, Operand::Int(0));
        self.leave(is_zero, true, join);
        let quotient = self.operation(width, "udiv", left, right);
        self.assign(result, quotient);
        self.enter(join);
        Operand::Variable(result)
    }

    fn selected(&mut self, ty: Type, condition: Operand, one: Operand, other: Operand) -> Operand {
        self.emit(ty, format!("select i1 $, {ty} $, {ty} $"), &[condition, one, other])
    }

    /// A minimum or a maximum.
    fn choose_between(&mut self, width: u32, one: Operand, other: Operand) -> Operand {
        let predicate = self.pick(&ORDERS);
        let condition = self.compared(width, predicate, one, other);
        let [one, other] = self.in_any_order(one, other);
        self.selected(Type::Int(width), condition, one, other)
    }

    pub(super) fn in_any_order(&mut self, one: Operand, other: Operand) -> [Operand; 2] {
        if self.rng.bool() { [one, other] } else { [other, one] }
    }

    pub(super) fn lane_condition(&mut self, walk: &Walk, depth: u32) -> Operand {
        let width = self.width();
        let left = self.lane_value(walk, width, depth);
        let right = if self.chance(60) {
            self.lane_constant(width)
        } else {
            self.lane_value(walk, width, 0)
        };
        if self.chance(25) {
            return self.range_test(width, left);
        }
        let predicate = if self.chance(20) { self.pick(&["eq", "ne"]) } else { self.pick(&ORDERS) };
        self.compared(width, predicate, left, right)
    }

    /// `low <= value && value <= high`, or some other two tests of it.
    fn range_test(&mut self, width: u32, mut value: Operand) -> Operand {
        // A small number often meets a bound.
        if self.chance(60) {
            value = self.operation(width, "and", value, Operand::Int(3));
        }
        let (sign, low) = (self.pick(&["s", "u"]), self.pick(&[0, 0, 0, 1, 1, 48, 127, -1, -128]));
        let high = low + self.pick(&[1, 2, 2, 2, 3, 9, 127, 255]);
        let mut tests = [("g", low), ("l", high)].map(|(side, bound)| {
            let usual = format!("{sign}{side}{}", self.pick(&["t", "e"]));
            let order = if self.chance(80) { &usual } else { self.pick(&ORDERS) };
            self.compared(width, order, value, Operand::Int(self.wrapped(width, bound)))
        });
        self.rng.shuffle(&mut tests);
        self.emit(Type::Int(1), "select i1 $, i1 $, i1 false".to_owned(), &tests)
    }

    /// A variable that goes round the loop: a new one, or now and then one that is there already.
    pub(super) fn carried(&mut self, walk: &mut Walk, ty: Type) -> VariableId {
        let known = walk.carried.iter().copied().find(|&variable| self.type_of(variable) == ty);
        // A second statement could make a sum of floats round.
        if let Some(known) = known.filter(|_| matches!(ty, Type::Int(_)) && self.chance(25)) {
            return known;
        }
        walk.carried.push(self.declare(ty));
        walk.carried[walk.carried.len() - 1]
    }

    pub(super) fn first_value(&mut self, walk: &Walk, ty: Type) -> Operand {
        match ty {
            Type::Int(width) if self.chance(30) => self.resized(walk.input, 32, width),
            Type::Int(width) => self.lane_constant(width),
            _ => Operand::Text(self.pick(&[
                "0.0",
                "-0.0",
                "-0.0",
                "1.0",
                "-3.0",
                "0x7FF0000000000000",
            ])),
        }
    }

    fn fold_integers(&mut self, walk: &mut Walk) {
        let width = self.width();
        let (total, inner) = (
            self.carried(walk, Type::Int(width)),
            if self.chance(20) { width.max(32) } else { width },
        );
        let own = self.pick(&[width, inner]);
        let term = self.lane_value(walk, own, 2);
        let extension = self.pick(&["zext", "sext"]);
        let other = if self.chance(70) { extension } else { "zext" };
        let term = self.converted(term, own, inner, extension);
        let running = self.converted(Operand::Variable(total), width, inner, other);
        let [left, right] = self.in_any_order(running, term);
        let next =
            match self.pick(&["add", "add", "add nsw", "sub", "mul", "and", "or", "xor", "", ""]) {
                "" => self.choose_between(inner, left, right),
                op => self.operation(inner, op, left, right),
            };
        let next = self.resized(next, inner, width);
        if walk.search_exit.is_none() && self.chance(15) {
            let start = self.pick(&walk.arrays).start;
            self.effect(format!("store i{width} $, ptr $, align 1"), &[next, start]);
        }
        self.assign(total, next);
    }

    /// `any` or `all`.
    fn fold_truth(&mut self, walk: &mut Walk) {
        let (truth, term) = (self.carried(walk, Type::Int(1)), self.lane_condition(walk, 1));
        let template =
            self.pick(&["or i1 $, $", "select i1 $, i1 true, i1 $", "select i1 $, i1 $, i1 false"]);
        let operands = self.in_any_order(Operand::Variable(truth), term);
        let next = self.emit(Type::Int(1), template.to_owned(), &operands);
        self.assign(truth, next);
    }

    /// The counter, so often in percent, or else any value; and its width.
    fn value_to_keep(&mut self, walk: &Walk, odds: u32) -> (u32, Operand) {
        if self.chance(odds) {
            return (walk.index_width, Operand::Variable(walk.counter));
        }
        let width = self.width();
        (width, self.lane_value(walk, width, 1))
    }

    fn keep_last(&mut self, walk: &mut Walk) {
        let (width, value) = self.value_to_keep(walk, 25);
        let last = self.carried(walk, Type::Int(width));
        let condition = self.lane_condition(walk, 1);
        let [one, other] = self.in_any_order(value, Operand::Variable(last));
        let next = self.selected(Type::Int(width), condition, one, other);
        self.assign(last, next);
    }

    /// Stores what the iteration before has computed, and computes it anew.
    fn keep_previous(&mut self, walk: &mut Walk) {
        let array = self.pick(&walk.arrays);
        let previous = self.carried(walk, Type::Int(array.width));
        if walk.search_exit.is_none() && self.chance(70) {
            let address = self.element_address(walk, array, 0);
            self.effect(
                format!("store i{} $, ptr $, align 1", array.width),
                &[Operand::Variable(previous), address],
            );
        }
        let next = self.lane_value(walk, array.width, 1);
        self.assign(previous, next);
    }

    /// A minimum or a maximum, of integers or of any bits as floats, and where it was found.
    fn keep_extreme(&mut self, walk: &mut Walk) {
        let width = self.width();
        let (mut ty, mut new) = (Type::Int(width), self.lane_value(walk, width, 1));
        let mut comparison = format!("icmp {}", self.pick(&ORDERS));
        if width >= 32 && self.chance(40) {
            ty = if width == 32 { Type::Float } else { Type::Double };
            new = self.emit(ty, format!("bitcast i{width} $ to {ty}"), &[new]);
            comparison = format!("fcmp {}", self.pick(&["olt", "ole", "ogt", "oge", "ult", "uge"]));
        }
        let best = self.carried(walk, ty);
        let operands = self.in_any_order(new, Operand::Variable(best));
        let condition = self.emit(Type::Int(1), format!("{comparison} {ty} $, $"), &operands);
        let mut assigned = vec![(best, new)];
        if self.chance(80) {
            let (width, value) = self.value_to_keep(walk, 75);
            assigned.push((self.carried(walk, Type::Int(width)), value));
        }
        let takes_if = self.rng.bool();
        for (variable, value) in assigned {
            let old = Operand::Variable(variable);
            let [one, other] = if takes_if { [value, old] } else { [old, value] };
            let next = self.selected(self.type_of(variable), condition, one, other);
            self.assign(variable, next);
        }
    }
}
