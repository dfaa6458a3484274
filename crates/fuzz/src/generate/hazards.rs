//! Code that is harmless where it stands, and wrong once a pass moves or reuses it carelessly.
//! Chance alone seldom brings these parts together.

use super::Generator;
use super::counters::{Counter, Step, View};
use crate::sketch::{Label, Operand, Type, VariableId};

impl Generator {
    /// Runs `work` with every flag likely, whatever the program's taste.
    pub(super) fn with_flags<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let taste = std::mem::replace(&mut self.taste.flags, 100);
        let result = work(self);
        self.taste.flags = taste;
        result
    }

    /// An input that no analysis sees through, and that is poison when an argument is zero.
    pub(super) fn fragile_input(&mut self) {
        let width = self.width();
        let (ty, argument) = (Type::Int(width), self.argument(width));
        let less = self.emit(ty, format!("sub nuw {ty} $, 1"), &[argument]);
        if let Operand::Variable(input) = self.emit(ty, format!("xor {ty} $, 1"), &[less]) {
            self.inputs.push(input);
        }
    }

    /// Computes something like the loop's count before it, with flags that nothing relies on.
    pub(super) fn decoy(&mut self, counter: Counter) {
        let (Type::Int(width), Step::Binary(_, step), View::Itself) =
            (self.type_of(counter.variable), counter.step, counter.view)
        else {
            return;
        };
        let (mut value, start) = (counter.bound, Operand::Variable(counter.variable));
        let (visible, other) = (self.scope.len(), self.invariant(width));
        let divisor = if matches!(step, Operand::Int(2..)) { step } else { Operand::Int(1) };
        let steps = [("sub", start), ("add", Operand::Int(-1)), ("udiv", divisor), ("mul", other)];
        for (op, operand) in steps {
            if self.chance(50) {
                let flags = if op == "udiv" { "exact" } else { self.pick(&["nuw", "nsw"]) };
                value = self.emit(
                    Type::Int(width),
                    format!("{op} {flags} i{width} $, $"),
                    &[value, operand],
                );
            }
        }
        if let Operand::Variable(decoy) = value {
            self.report_variable(decoy);
        }
        self.scope.truncate(visible);
    }

    /// An invariant division or load that is safe only behind its check.
    pub(super) fn guarded_hazard(&mut self, exit: Label) {
        let width = self.width();
        let (ty, dividend, key) = (Type::Int(width), self.invariant(width), self.argument(width));
        let is_zero = self.compare("eq", ty, key, Operand::Int(0));
        let (visible, join) = (self.scope.len(), self.label());
        match self.rng.u32(..3) {
            0 => self.leave_if(is_zero),
            1 => self.leave(is_zero, true, exit),
            _ => self.leave(is_zero, true, join),
        }
        let result = if self.taste.memory > 0 && self.chance(40) {
            let object = self.object();
            let address = self.select(Type::Pointer, is_zero, Operand::Text("null"), object);
            self.emit(Type::Int(8), "load i8, ptr $".to_owned(), &[address])
        } else {
            let op = self.pick(&["udiv", "udiv", "urem", "sdiv"]);
            self.emit(ty, format!("{op} {ty} $, $"), &[dividend, key])
        };
        if let Operand::Variable(result) = result {
            self.report_variable(result);
        }
        self.scope.truncate(visible);
        self.enter(join);
    }

    /// Two addresses that are the same number, of which only one may be poison, around a store.
    pub(super) fn twin_addresses(&mut self) {
        let (base, visible) = (self.object(), self.scope.len());
        let step = |this: &mut Self, flags: &str, from, by| {
            this.emit(Type::Pointer, format!("getelementptr{flags} i8, ptr $, i64 $"), &[from, by])
        };
        let load = |this: &mut Self, address| {
            let byte = this.emit(Type::Int(8), "load i8, ptr $, align 1".to_owned(), &[address]);
            // A report writes to memory, which may keep the load where it is.
            let Some(&sum) = this.accumulators.first() else { return this.report() };
            let Type::Int(width) = this.type_of(sum) else { return };
            let byte = this.resize(byte, 8, width);
            let new = this.binary("xor", width, Operand::Variable(sum), byte);
            this.assign(sum, new);
        };
        let value = self.operand(8);
        if self.chance(50) {
            let index = self.argument(64);
            step(self, " inbounds nuw", base, index);
            let plain = step(self, "", base, index);
            let before = step(self, "", base, Operand::Int(-1));
            load(self, plain);
            self.effect("store i8 $, ptr $", &[value, before]);
            load(self, plain);
        } else {
            let (flags, distance) = (self.pick(&["", " inbounds"]), self.pick(&[4, 40000, -40000]));
            let far = step(self, flags, base, Operand::Int(distance));
            let back = step(self, " inbounds", far, Operand::Int(-distance));
            let (join, is_skipped) = (self.label(), self.argument(1));
            if self.chance(60) {
                load(self, base);
            }
            self.leave(is_skipped, true, join);
            match self.chance(50) {
                true => load(self, back),
                false => self.effect("store i8 $, ptr $", &[value, back]),
            }
            self.enter(join);
        }
        self.scope.truncate(visible);
    }

    /// Another way out, which a count of the counter decides.
    pub(super) fn second_exit(&mut self, counter: VariableId, exit: Label) {
        let ty @ Type::Int(width) = self.type_of(counter) else { return };
        let (predicate, limit) =
            (self.pick(&["eq", "eq", "eq", "uge", "sgt"]), self.invariant(width));
        let is_reached = self.compare(predicate, ty, Operand::Variable(counter), limit);
        if self.chance(35) { self.leave_if(is_reached) } else { self.leave(is_reached, true, exit) }
    }

    /// A call that may not return, and that may or may not touch memory.
    pub(super) fn leave_if(&mut self, condition: Operand) {
        let attributes = self.pick(&["", " memory(inaccessiblemem: readwrite)"]);
        self.effect(format!("call void @leave_if(i1 $){attributes}"), &[condition]);
    }
}
