//! Short loops over arrays, with the shapes that one pass or one closed form looks for, and near
//! misses of those.

use super::Generator;
use crate::sketch::{Label, Operand, Type, VariableId};

/// A loop that counts `index` from zero up to `length`, or down again.
#[derive(Clone, Copy)]
struct Sweep {
    index: VariableId,
    /// Counts what the loop has chosen.
    score: VariableId,
    length: Operand,
    falls: bool,
    /// The width of an element.
    width: u32,
    arrays: [Operand; 2],
    exit: Label,
}

impl Generator {
    pub(super) fn kernel(&mut self) {
        let (any, exit) = (self.argument(64), self.label());
        let length = self.emit(Type::Int(64), "and i64 $, 15".to_owned(), &[any]);
        let is_empty = self.emit(Type::Int(1), "icmp eq i64 $, 0".to_owned(), &[length]);
        let (falls, width) = (self.chance(25), self.pick(&[8, 8, 16, 32, 64, 24]));
        let arrays = [self.object(), self.object()];
        let (flag, other) = (self.condition(), self.invariant(width));
        let ring: Vec<VariableId> = (0..self.pick(&[0, 0, 0, 3, 4, 5]))
            .map(|_| {
                let start = self.invariant(width);
                self.start(Type::Int(width), start)
            })
            .collect();
        let lagging = self.start(Type::Int(64), if falls { length } else { Operand::Int(0) });
        let (index, visible) = (
            self.start(Type::Int(64), if falls { length } else { Operand::Int(0) }),
            self.scope.len(),
        );
        let best = self.start(Type::Pointer, arrays[0]);
        let sweep = Sweep { index, score: lagging, length, falls, width, arrays, exit };
        self.leave(is_empty, true, exit);

        let header = self.label();
        self.enter(header);
        for _ in 0..self.pick(&[1, 1, 1, 2, 3]) {
            match self.rng.u32(..14) {
                0 | 1 => self.fill_element(sweep, other),
                2..=7 => self.copy_element(sweep),
                8 | 9 => self.invariant_branch(sweep, flag),
                10 => self.lag(sweep, lagging),
                11 | 12 => self.choose_element(sweep, best),
                _ => self.statement(),
            }
        }
        self.pass_round(&ring);
        let next = self.step_along(sweep, index);
        let goes_on =
            self.compare("ne", Type::Int(64), next, if falls { Operand::Int(0) } else { length });
        self.branch(goes_on, header, exit);

        self.current = exit;
        self.scope.truncate(visible);
        if self.chance(40) {
            let checked = self.pick(&[index, lagging]);
            self.check_result(checked, length);
        }
        for variable in ring.into_iter().take(2).chain([lagging]) {
            self.report_variable(variable);
        }
    }

    /// Checks what a loop has left in a counter, as slicing after a search does.
    fn check_result(&mut self, counter: VariableId, length: Operand) {
        let bound =
            if self.chance(50) { length } else { Operand::Int(self.pick(&[0, 14, 15, 16, 30])) };
        let predicate = self.pick(&["ule", "ule", "ult", "sle", "sge"]);
        let inside = self.compare(predicate, Type::Int(64), Operand::Variable(counter), bound);
        let failure = self.aside(Self::stop);
        self.leave(inside, false, failure);
    }

    fn step_along(&mut self, sweep: Sweep, variable: VariableId) -> Operand {
        let step = Operand::Int(if sweep.falls { -1 } else { 1 });
        let next = self.binary("add", 64, Operand::Variable(variable), step);
        self.assign(variable, next);
        next
    }

    /// An element at or near the index.
    fn element_near(&mut self, sweep: Sweep, array: Operand) -> Operand {
        let (visible, offset) =
            (self.scope.len(), Operand::Int(self.pick(&[0, 0, 0, 1, 1, -1, 2])));
        let index = self.emit(
            Type::Int(64),
            "add i64 $, $".to_owned(),
            &[Operand::Variable(sweep.index), offset],
        );
        let array =
            if self.chance(8) { self.element("i8", array, 64, Operand::Int(1)) } else { array };
        let flags = self.pick(&["", " inbounds"]);
        let place = self.emit(
            Type::Pointer,
            format!("getelementptr{flags} i{}, ptr $, i64 $", sweep.width),
            &[array, index],
        );
        self.scope.truncate(visible);
        place
    }

    fn store_near(&mut self, sweep: Sweep, value: Operand) {
        let array = self.pick(&[sweep.arrays[0], sweep.arrays[0], sweep.arrays[1]]);
        let place = self.element_near(sweep, array);
        self.effect(format!("store i{} $, ptr $, align 1", sweep.width), &[value, place]);
    }

    fn fill_element(&mut self, sweep: Sweep, invariant: Operand) {
        if sweep.width == 64 && self.chance(40) {
            let value = self.pick(&["double 0.0", "double -0.0", "ptr null"]);
            let place = self.element_near(sweep, sweep.arrays[0]);
            return self.effect(format!("store {value}, ptr $, align 1"), &[place]);
        }
        let pattern = Operand::Int(self.wrapped(sweep.width, 0x0707_0707));
        let value = self.pick(&[Operand::Int(0), Operand::Int(-1), pattern, invariant]);
        self.store_near(sweep, value);
    }

    fn copy_element(&mut self, sweep: Sweep) {
        let (ty, array) = (Type::Int(sweep.width), self.pick(&sweep.arrays));
        let place = self.element_near(sweep, array);
        let mut value = self.emit(ty, format!("load {ty}, ptr $, align 1"), &[place]);
        if self.chance(40) {
            value = self.emit(ty, format!("add {ty} $, 3"), &[value]);
        }
        self.store_near(sweep, value);
    }

    /// Lets `best` point at the better of its own element and one near the index.
    fn choose_element(&mut self, sweep: Sweep, best: VariableId) {
        let (ty, array) = (Type::Int(sweep.width), self.pick(&sweep.arrays));
        let mut places = [Operand::Variable(best), self.element_near(sweep, array)];
        let values =
            places.map(|place| self.emit(ty, format!("load {ty}, ptr $, align 1"), &[place]));
        let predicate = self.pick(&["slt", "ugt", "sge", "ne"]);
        let is_better = self.compare(predicate, ty, values[0], values[1]);
        self.rng.shuffle(&mut places);
        let text = "select i1 $, ptr $, ptr $".to_owned();
        let chosen = self.emit(Type::Pointer, text, &[is_better, places[0], places[1]]);
        self.assign(best, chosen);
        let kept = self.emit(Type::Int(64), "zext i1 $ to i64".to_owned(), &[is_better]);
        let sum = self.binary("add", 64, Operand::Variable(sweep.score), kept);
        self.assign(sweep.score, sum);
    }

    fn invariant_branch(&mut self, sweep: Sweep, mut flag: Operand) {
        if self.chance(30) {
            let (other, both) = (self.condition(), self.chance(50));
            let (left, right) = self.pick(&[(flag, other), (other, flag)]);
            flag = self.junction(both, left, right);
        }
        let (wanted, visible) = (self.chance(50), self.scope.len());
        if self.chance(40) {
            return self.leave(flag, wanted, sweep.exit);
        }
        let join = self.label();
        self.leave(flag, wanted, join);
        self.copy_element(sweep);
        self.scope.truncate(visible);
        self.enter(join);
    }

    /// Checks a counter that steps only on some iterations, as one that compacts an array does.
    fn lag(&mut self, sweep: Sweep, lagging: VariableId) {
        let (predicate, bound) = if sweep.falls {
            ("sgt", Operand::Int(0))
        } else {
            (self.pick(&["ult", "slt"]), sweep.length)
        };
        let inside = self.compare(predicate, Type::Int(64), Operand::Variable(lagging), bound);
        self.leave(inside, false, sweep.exit);
        let (condition, join, visible) = (self.condition(), self.label(), self.scope.len());
        self.leave(condition, false, join);
        self.step_along(sweep, lagging);
        if self.chance(15) {
            self.step_along(sweep, lagging);
        }
        self.scope.truncate(visible);
        self.enter(join);
    }

    /// Each variable takes the value of the next, and the last that of the first.
    fn pass_round(&mut self, ring: &[VariableId]) {
        let Some(&first) = ring.first() else { return };
        let saved = self.start(self.type_of(first), Operand::Variable(first));
        for (&variable, &next) in ring.iter().zip(ring[1..].iter().chain([&saved])) {
            self.assign(variable, Operand::Variable(next));
        }
    }
}
