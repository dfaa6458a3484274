//! Induction variables: where they start, how they step and what they are compared with.

use chrec_ir::{Int, Predicate};

use super::Generator;
use crate::sketch::{Label, Operand, Type, VariableId};

/// The variable that decides when a loop ends.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    pub(super) variable: VariableId,
    pub(super) step: Step,
    /// The loop goes on while the counter, seen as the bound's type, compares so with the bound.
    pub(super) predicate: Predicate,
    pub(super) bound: Operand,
    pub(super) view: View,
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Binary(&'static str, Operand),
    Saturating(&'static str, Operand),
    /// By an intrinsic whose overflow leaves the loop.
    Checked(&'static str, Operand),
    /// By an intrinsic whose overflow gives the bound, as Rust's `step_by` does.
    Stopping(&'static str, Operand),
    /// Down by the smaller of this and itself.
    Draining(Operand),
    /// By the smaller of this and the distance to the bound.
    Clamped(Operand),
    /// A pointer moves by this many elements of this type.
    Elements(&'static str, i128),
    /// The counter goes up and its bound, a variable too, comes down.
    Meeting(VariableId),
}

/// What is made of the counter before it is compared.
#[derive(Clone, Copy)]
pub(super) enum View {
    Itself,
    Cast(&'static str, u32),
    Plus(Operand),
    Squared,
}

impl Generator {
    pub(super) fn start(&mut self, ty: Type, value: Operand) -> VariableId {
        let variable = self.declare(ty);
        self.assign(variable, value);
        variable
    }

    /// A value that is known before the loop, and is small when the arguments are.
    fn limit(&mut self, width: u32) -> Operand {
        match self.rng.u32(..10) {
            0..=5 => self.argument(width),
            6 => self.variable(width),
            _ => {
                let argument = self.argument(width);
                self.derived(width, argument)
            }
        }
    }

    pub(super) fn linear_counter(&mut self) -> Counter {
        let (width, signed, up) = (self.width(), self.chance(50), self.chance(70));
        let size = if self.chance(55) { 1 } else { self.pick(&[2, 2, 3, 4, 5, 8]) };
        let size = if self.chance(5) { self.number(width) } else { size };
        let distance = size.wrapping_mul(self.pick(&[0, 1, 2, 3, 4, 5, 7, 8, 12, 17, 33, 60]));
        let slack = self.pick(&[0, 0, 0, 1, -1]);
        let (low, high) = match self.rng.u32(..10) {
            0..=3 => (Operand::Int(self.pick(&[0, 0, 0, 1])), self.limit(width)),
            4 | 5 => (self.limit(width), self.limit(width)),
            6 => {
                let (low, length) = (self.limit(width), self.invariant(width));
                (low, self.binary("add", width, low, length))
            }
            7 => {
                // The loop ends at, or just beside, a limit of the type.
                let high = Int::greatest(width, signed).signed().wrapping_add(slack);
                let low = if up { high.wrapping_sub(distance) } else { high.wrapping_add(1) };
                let ends = [low, low.wrapping_add(distance)]
                    .map(|end| Operand::Int(self.wrapped(width, end)));
                (ends[0], ends[1])
            }
            _ => {
                let low = self.number(width);
                let high = low.wrapping_add(distance).wrapping_add(slack);
                (Operand::Int(low), Operand::Int(self.wrapped(width, high)))
            }
        };
        let (start, mut bound) = if up { (low, high) } else { (high, low) };
        let variable = self.start(Type::Int(width), start);
        let amount = if self.chance(12) {
            self.limit(width)
        } else {
            Operand::Int(self.wrapped(width, size))
        };
        let step = match (self.rng.u32(..40), amount) {
            (0, _) => Step::Saturating(
                [["usub.sat", "uadd.sat"], ["ssub.sat", "sadd.sat"]][usize::from(signed)]
                    [usize::from(up)],
                amount,
            ),
            (1 | 2, _) => Step::Checked(
                [["usub", "uadd"], ["ssub", "sadd"]][usize::from(signed)][usize::from(up)],
                amount,
            ),
            (3, _) if up => Step::Clamped(amount),
            (3, _) => Step::Draining(amount),
            (6, _) if up => Step::Stopping(if signed { "sadd" } else { "uadd" }, amount),
            (4 | 5, _) if up => {
                let other = self.start(Type::Int(width), bound);
                bound = Operand::Variable(other);
                Step::Meeting(other)
            }
            _ if up => Step::Binary("add", amount),
            (..28, Operand::Int(size)) => {
                Step::Binary("add", Operand::Int(self.wrapped(width, size.wrapping_neg())))
            }
            _ => Step::Binary("sub", amount),
        };
        let towards = Predicate::less(signed, self.chance(75));
        let predicate = match self.rng.u32(..100) {
            0..=2 => self.pick(Predicate::ALL),
            3..=25 if size == 1 || width <= 8 => Predicate::Ne,
            26..=29 => Predicate::Ne,
            _ if up => towards,
            _ => towards.swapped(),
        };
        let other_width = self.pick(&[8, 16, 32, 64]);
        let view = match self.rng.u32(..40) {
            0..=4
                if other_width != width
                    && !matches!(
                        step,
                        Step::Clamped(_) | Step::Stopping(..) | Step::Meeting(_)
                    ) =>
            {
                bound = if self.chance(50) {
                    self.resize(bound, width, other_width)
                } else {
                    self.limit(other_width)
                };
                let extension = if signed != self.chance(10) { "sext" } else { "zext" };
                View::Cast(if other_width < width { "trunc" } else { extension }, other_width)
            }
            5..=7 => View::Plus(self.invariant(width)),
            8 if up => View::Squared,
            _ => View::Itself,
        };
        Counter { variable, step, predicate, bound, view }
    }

    pub(super) fn geometric_counter(&mut self) -> Counter {
        let (width, grows) = (self.width(), self.chance(45));
        let op = self.pick(if grows {
            &["shl", "shl", "mul"]
        } else {
            &["lshr", "lshr", "ashr", "udiv", "sdiv"]
        });
        let amount = if op.contains("sh") { self.shift_amount(width) } else { self.divisor(width) };
        let small = Operand::Int(self.pick(&[i128::from(grows), 1]));
        let large = if self.chance(70) { self.limit(width) } else { self.constant(width) };
        let (start, bound, predicate) = match (grows, self.chance(30)) {
            (true, true) => (large, Operand::Int(0), self.pick(&[Predicate::Ne, Predicate::Sgt])),
            (true, false) => (small, large, Predicate::less(self.chance(40), self.chance(70))),
            (false, true) => (large, Operand::Int(0), Predicate::Ne),
            (false, false) => (large, small, self.pick(&[Predicate::Ugt, Predicate::Sgt])),
        };
        let variable = self.start(Type::Int(width), start);
        let step = match op == "mul" && self.chance(50) {
            true => Step::Checked(self.pick(&["umul", "smul"]), amount),
            false => Step::Binary(op, amount),
        };
        Counter { variable, step, predicate, bound, view: View::Itself }
    }

    pub(super) fn pointer_counter(&mut self) -> Counter {
        let (element, base, width) =
            (self.pick(&["i8", "i32", "i32", "i64"]), self.object(), self.width());
        let length = if self.chance(70) {
            self.limit(width)
        } else {
            Operand::Int(self.rng.i128(0..12).min(Int::greatest(width, true).signed()))
        };
        let (end, up) = (self.element(element, base, width, length), self.chance(75));
        let (start, bound, towards) =
            if up { (base, end, Predicate::Ult) } else { (end, base, Predicate::Ugt) };
        let size = self.pick(&[1, 1, 1, 2, 3]);
        let predicate = if size == 1 && self.chance(50) { Predicate::Ne } else { towards };
        let step = Step::Elements(element, if up { size } else { -size });
        Counter {
            variable: self.start(Type::Pointer, start),
            step,
            predicate,
            bound,
            view: View::Itself,
        }
    }

    /// More induction variables, some of them twins of the counter.
    pub(super) fn companions(&mut self, counter: Counter) -> Vec<(VariableId, Step)> {
        let mut companions = Vec::new();
        while self.chance(35) {
            let width = self.width();
            let (ty, start, step) =
                match (self.rng.u32(..6), self.type_of(counter.variable), counter.step) {
                    (0, ty, Step::Binary(..)) => {
                        (ty, Operand::Variable(counter.variable), counter.step)
                    }
                    (
                        1,
                        Type::Int(from),
                        Step::Binary(op @ ("add" | "sub"), Operand::Int(size)),
                    ) => {
                        let start = self.resize(Operand::Variable(counter.variable), from, width);
                        (
                            Type::Int(width),
                            start,
                            Step::Binary(op, Operand::Int(self.wrapped(width, size))),
                        )
                    }
                    (3, ..) => {
                        // It wraps after a few iterations.
                        let end = Int::greatest(width, self.chance(50)).signed();
                        let start = self.rng.i128(0..6);
                        (
                            Type::Int(width),
                            Operand::Int(self.wrapped(width, end - start)),
                            Step::Binary("add", Operand::Int(1)),
                        )
                    }
                    (2 | 4, ..) if self.taste.memory > 0 => (
                        Type::Pointer,
                        self.object(),
                        Step::Elements("i32", self.pick(&[1, 1, 2, -1, 300])),
                    ),
                    _ => (
                        Type::Int(width),
                        self.invariant(width),
                        Step::Binary("add", self.invariant(width)),
                    ),
                };
            companions.push((self.start(ty, start), step));
        }
        companions
    }

    pub(super) fn advance(
        &mut self,
        variable: VariableId,
        step: Step,
        bound: Operand,
        exit: Label,
    ) {
        let old = Operand::Variable(variable);
        let width = if let Type::Int(width) = self.type_of(variable) { width } else { 64 };
        let new = match step {
            Step::Binary(op, amount) => self.binary(op, width, old, amount),
            Step::Saturating(name, amount) => self.intrinsic(name, width, &[old, amount]),
            Step::Checked(name, amount) => {
                let [new, overflowed] = self.checked(name, width, &[old, amount]);
                self.leave(overflowed, true, exit);
                new
            }
            Step::Stopping(name, amount) => {
                let [new, overflowed] = self.checked(name, width, &[old, amount]);
                self.select(Type::Int(width), overflowed, bound, new)
            }
            Step::Draining(amount) => {
                let name = self.pick(&["umin", "umin", "smin"]);
                let amount = self.intrinsic(name, width, &[old, amount]);
                self.binary("sub", width, old, amount)
            }
            Step::Clamped(amount) => {
                let left = self.binary("sub", width, bound, old);
                let amount = self.intrinsic("umin", width, &[left, amount]);
                self.binary("add", width, old, amount)
            }
            Step::Elements(element, 1) if self.chance(15) => {
                let template = format!(
                    "getelementptr inbounds {{ {element}, {element} }}, ptr $, i64 0, i32 1"
                );
                let field = self.emit(Type::Pointer, template, &[old]);
                self.emit(Type::Pointer, "bitcast ptr $ to ptr".to_owned(), &[field])
            }
            Step::Elements(element, count) => self.element(element, old, 64, Operand::Int(count)),
            Step::Meeting(other) => {
                let lower = self.binary("add", width, Operand::Variable(other), Operand::Int(-1));
                self.assign(other, lower);
                self.binary("add", width, old, Operand::Int(1))
            }
        };
        self.assign(variable, new);
    }

    /// The next value of a recurrence that is not a sum.
    pub(super) fn unusual_step(&mut self, width: u32, old: Operand) -> Operand {
        let (ty, other) = (Type::Int(width), self.invariant(width));
        match self.rng.u32(..8) {
            0 | 1 => {
                let (op, amount) = (self.pick(&["shl", "lshr", "ashr"]), self.shift_amount(width));
                self.binary(op, width, old, amount)
            }
            2 => {
                let product = self.binary("mul", width, old, other);
                self.affine(width, product)
            }
            3 => {
                let op = self.pick(&["xor", "sub"]);
                self.binary(op, width, other, old)
            }
            4 | 5 => {
                let next = self.binary("add", width, old, Operand::Int(1));
                let predicate = self.pick(&["eq", "eq", "uge", "sge"]);
                let is_full = self.compare(predicate, ty, next, other);
                self.select(ty, is_full, Operand::Int(0), next)
            }
            6 => {
                let (op, step, modulus) =
                    (self.pick(&["urem", "and"]), self.constant(width), self.divisor(width));
                let next = self.binary("add", width, old, step);
                self.binary(op, width, next, modulus)
            }
            _ => {
                let other = self.operand(width);
                self.extreme(width, old, other)
            }
        }
    }
}
