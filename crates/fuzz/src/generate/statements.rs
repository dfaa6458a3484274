//! The statements of a loop's body.

use super::{Enclosing, Generator};
use crate::sketch::{Label, Operand, Type, VariableId};

impl Generator {
    pub(super) fn statement(&mut self) {
        if self.scene.has_room() && self.chance(70) {
            self.module_statement();
        } else if self.chance(self.taste.memory) {
            self.access();
        } else if self.chance(self.taste.effects) {
            self.call();
        } else if self.sketch.blocks.len() < 40 && self.chance(self.taste.control) {
            self.control();
        } else if self.chance(55) {
            self.update();
        } else {
            self.arithmetic();
        }
    }

    pub(super) fn arithmetic(&mut self) {
        let width = self.width();
        self.expression(width);
    }

    /// Gives an accumulator its next value.
    pub(super) fn update(&mut self) {
        let Some(target) = self.rng.choice(self.accumulators.iter().copied()) else {
            return self.arithmetic();
        };
        let (ty @ Type::Int(width), old) = (self.type_of(target), Operand::Variable(target)) else {
            return;
        };
        let peers: Vec<_> =
            self.accumulators.iter().copied().filter(|&peer| self.type_of(peer) == ty).collect();
        let peer = self.pick(&peers);
        let new = match self.rng.u32(..20) {
            0 if self.chance(40) => {
                let (dividend, divisor) = (self.variable(width), self.divisor(width));
                let quotient = self.binary("udiv", width, dividend, divisor);
                self.binary("add", width, old, quotient)
            }
            0..=6 => {
                let (op, other) = (self.pick(&["add", "add", "add", "sub"]), self.operand(width));
                self.binary(op, width, old, other)
            }
            7..=9 => self.unusual_step(width, old),
            10 => {
                // The two change places, which gives phis that form a cycle.
                let saved = self.declare(ty);
                self.assign(saved, Operand::Variable(peer));
                self.assign(peer, old);
                Operand::Variable(saved)
            }
            11 | 12 => {
                // A value moves down a chain, which becomes invariant after some iterations.
                self.assign(peer, old);
                self.invariant(width)
            }
            13 => self.variable(width),
            14 => {
                let (condition, step) = (self.condition(), self.constant(width));
                let stepped = self.binary("add", width, old, step);
                self.select(ty, condition, stepped, old)
            }
            15 | 16 => {
                let (op, other) =
                    (self.pick(&["xor", "mul", "or", "and", "add"]), self.expression(width));
                self.binary(op, width, old, other)
            }
            _ => self.expression(width),
        };
        self.assign(target, new);
    }

    fn call(&mut self) {
        match self.rng.u32(..10) {
            5 => {
                let (value, old) = (self.variable(32), "call i32 @get_hidden()".to_owned());
                self.emit(Type::Int(32), old, &[]);
                self.report();
                self.effect("call void @set_hidden(i32 $)", &[value]);
            }
            4 if !self.scene.is_present() => self.invoke(),
            0..=3 => {
                let value = self.variable(64);
                self.effect("call void @observe(i64 $)", &[value]);
            }
            6 | 7 => {
                let condition = self.rare_condition();
                self.leave_if(condition);
            }
            _ => {
                let callee = self.pick(&["tick", "peek"]);
                self.emit(Type::Int(32), format!("call i32 @{callee}()"), &[]);
            }
        }
    }

    /// Nothing ever unwinds, but the passes have to keep the edge and its pad valid.
    fn invoke(&mut self) {
        let shared = self.landing_pad.filter(|_| self.chance(70));
        let pad = shared.unwrap_or_else(|| {
            self.aside(|this| {
                this.emit(Type::Int(32), "landingpad i32 cleanup".to_owned(), &[]);
                this.finish();
            })
        });
        self.landing_pad = Some(pad);
        let (value, next) = (self.variable(64), self.label());
        self.terminate(
            "invoke void @observe(i64 $) to label ^ unwind label ^",
            &[value],
            &[next, pad],
        );
        self.current = next;
    }

    pub(super) fn report(&mut self) {
        if let Some(variable) = self.recent(|ty| matches!(ty, Type::Int(_))) {
            self.report_variable(variable);
        }
    }

    /// Makes a variable's value visible from outside, without requiring that it is not poison.
    pub(super) fn report_variable(&mut self, variable: VariableId) {
        let (ty, value) = (self.type_of(variable), Operand::Variable(variable));
        match ty {
            Type::Int(width @ ..=64) if self.chance(50) => {
                let value = self.resize(value, width, 64);
                self.effect("call void @observe(i64 $)", &[value]);
            }
            _ => {
                let offset = self.stored_results % 16 * 16;
                self.stored_results += 1;
                self.effect(
                    format!(
                        "store {ty} $, ptr getelementptr (i8, ptr @results, i64 {offset}), align 16"
                    ),
                    &[value],
                );
            }
        }
    }

    pub(super) fn control(&mut self) {
        let enclosing = match self.chance(75) {
            true => self.enclosing.last().copied(),
            false => self.rng.choice(self.enclosing.iter().copied()),
        };
        match (self.rng.u32(..20), enclosing) {
            (0..=4, Some(enclosing)) => {
                let condition = self.rare_condition();
                let target = match self.rng.u32(..5) {
                    0 => self.aside(Self::finish),
                    1 => self.aside(|this| {
                        this.update();
                        this.enter(enclosing.exit);
                    }),
                    _ => enclosing.exit,
                };
                self.leave(condition, true, target);
            }
            (5, Some(enclosing)) => {
                let condition = self.condition();
                self.leave(condition, true, enclosing.latch);
            }
            (6..=9, Some(enclosing)) => self.range_check(enclosing.counter),
            (10 | 11, _) => self.switch(enclosing),
            (12, _) if !self.scene.is_present() => {
                let condition = self.rare_condition();
                let negated = self.binary("xor", 1, condition, Operand::Int(1));
                self.effect("call void @llvm.assume(i1 $)", &[negated]);
            }
            _ => {
                let (condition, join) = (self.condition(), self.label());
                let if_true = self.arm(join);
                let if_false = if self.chance(50) { self.arm(join) } else { join };
                self.branch(condition, if_true, if_false);
                self.current = join;
            }
        }
    }

    fn arm(&mut self, join: Label) -> Label {
        self.aside(|this| {
            this.some(1, 2, Self::statement);
            this.maybe_inner_loop(15);
            this.enter(join);
        })
    }

    fn switch(&mut self, enclosing: Option<Enclosing>) {
        let (width, join) = (self.width(), self.label());
        let mut operands = vec![self.variable(width)];
        let mut targets = vec![join];
        let mut template = format!("switch i{width} $, label ^ [");
        for _ in 0..self.rng.u32(1..=4) {
            let case = self.number(width);
            if !operands.contains(&Operand::Int(case)) {
                operands.push(Operand::Int(case));
                template += &format!(" i{width} {case}, label ^");
                targets.push(match (self.rng.u32(..5), enclosing) {
                    (0, Some(enclosing)) => enclosing.exit,
                    (1, Some(enclosing)) => enclosing.latch,
                    (2, _) => targets[targets.len() - 1],
                    _ => self.arm(join),
                });
            }
        }
        self.terminate(template + " ]", &operands[..1], &targets);
        self.current = join;
    }

    /// A bounds check as a safe language emits it.
    pub(super) fn range_check(&mut self, counter: VariableId) {
        let Type::Int(width) = self.type_of(counter) else { return };
        let index = self.affine(width, Operand::Variable(counter));
        let length = match self.chance(70) {
            true => self.invariant(width),
            false => Operand::Int(self.wrapped(width, 100)),
        };
        let predicate = self.pick(&["ult", "ult", "ult", "slt", "ule", "sge"]);
        let length = if predicate == "sge" { Operand::Int(0) } else { length };
        let inside = self.compare(predicate, Type::Int(width), index, length);
        let failure = self.aside(|this| {
            if this.chance(50) {
                this.report_variable(counter);
            }
            this.stop();
        });
        self.leave(inside, false, failure);
    }
}
