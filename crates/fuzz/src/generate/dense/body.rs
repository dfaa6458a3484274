//! What a loop does: checks, early exits and products of its counter.

use std::rc::Rc;

use chrec_ir::{Int, Predicate};

use super::Dense;
use super::Focus::*;
use super::loops::Plan;
use super::terms::Term;
use crate::sketch::{Label, Operand, Type, VariableId};

impl Dense<'_> {
    pub(super) fn body(&mut self, plan: &Plan) {
        if self.favoured(&[EarlyExit], 0) {
            self.checked_exit(plan);
        }
        if self.favoured(&[SkippedCheck], 0) {
            self.sometimes(plan, Self::checked_exit);
        }
        if self.favoured(&[Product], 0) || !self.outer.is_empty() && self.favoured(&[Nest], 0) {
            self.product(plan);
        }
        if self.favoured(&[Sequel], 0) {
            let term = self.known();
            self.report(&term);
        }
        for _ in 0..3 {
            if self.incidental(50) {
                self.statement(plan);
            }
        }
    }

    pub(super) fn compare(&mut self, predicate: Predicate, left: &Term, right: &Term) -> Operand {
        let (left, right) = (self.write(left), self.write(right));
        self.generator.compare(predicate.keyword(), Type::Int(self.width), left, right)
    }

    pub(super) fn invariant_condition(&mut self) -> Operand {
        let (predicate, left, right) =
            (self.generator.pick(Predicate::ALL), self.any(), self.leaf());
        self.compare(predicate, &left, &right)
    }

    /// Another comparison of the counter, which tends to hold at first.
    pub(super) fn check(&mut self, plan: &Plan) -> Operand {
        let counter = Term::of(plan.counter);
        let predicate = match self.chance(15) {
            true => Predicate::Ne,
            false => Predicate::less(self.reading(), self.chance(50)),
        };
        let difference = self.terms.iter().rev().find_map(|term| match term {
            Term::Binary("sub", parts) => Some(Rc::clone(parts)),
            _ => None,
        });
        let (index, limit) =
            match (self.below(10), difference.filter(|_| self.favoured(&[EarlyExit], 30))) {
                // It fails at once if the difference wraps.
                (_, Some(parts)) => (
                    Term::Value(self.write_flagged(&counter.with("add", &parts[1]))),
                    parts[0].clone(),
                ),
                _ if self.favoured(&[SkippedCheck], 0) => {
                    (counter, self.terms[self.generator.rng.usize(..2)].clone())
                }
                (0 | 1, _) => (counter.with("add", &self.leaf()), self.known()),
                (2, _) => (counter, Term::number(Int::greatest(self.width.min(6), true).signed())),
                _ => (counter, self.known()),
            };
        self.compare(predicate, &index, &limit)
    }

    /// Leaves the loop if `stays` is false, perhaps by a call that does not return.
    fn leave_unless(&mut self, stays: Operand, exit: Label, by_call: u32) {
        if self.chance(by_call) {
            let fails = self.generator.emit(Type::Int(1), "xor i1 $, true".to_owned(), &[stays]);
            return self.generator.leave_if(fails);
        }
        let (mark, own) = (self.small(), self.chance(40));
        let target = match (own, mark) {
            (true, Term::Value(mark)) => self.generator.aside(|generator| {
                generator.effect("call void @observe(i64 $)", &[mark]);
                generator.enter(exit);
            }),
            _ => exit,
        };
        self.generator.leave(stays, false, target);
    }

    /// Ends a loop whose counter has missed its bound, before that becomes undefined.
    pub(super) fn backstop(&mut self, rounds: VariableId, exit: Label) {
        let (ty, old) = (Type::Int(8), Operand::Variable(rounds));
        let most = Operand::Int(self.generator.pick(&[1, 2, 3, 4, 6, 9]));
        let stays = self.generator.emit(Type::Int(1), "icmp ult i8 $, $".to_owned(), &[old, most]);
        let new = self.generator.emit(ty, "add i8 $, 1".to_owned(), &[old]);
        self.generator.assign(rounds, new);
        self.leave_unless(stays, exit, 60);
    }

    fn checked_exit(&mut self, plan: &Plan) {
        let stays = self.check(plan);
        self.leave_unless(stays, plan.exit, 15);
    }

    fn sometimes(&mut self, plan: &Plan, action: fn(&mut Self, &Plan)) {
        let runs = if self.chance(60) { self.invariant_condition() } else { self.check(plan) };
        let join = self.generator.label();
        self.generator.leave(runs, false, join);
        action(self, plan);
        self.generator.enter(join);
    }

    fn product(&mut self, plan: &Plan) {
        let factor = match self.outer.last().copied().filter(|_| self.chance(60)) {
            Some(outer) => Term::of(outer).with("add", &Term::number(1)),
            None if self.favoured(&[Product], 20) => self.small(),
            None => self.known(),
        };
        let mut product = Term::of(plan.counter).with("mul", &factor);
        if self.favoured(&[Product], 30) {
            let offset = self.any();
            product = product.with("add", &self.placed(&offset));
        }
        self.report(&product);
    }

    fn statement(&mut self, plan: &Plan) {
        let counter = Term::of(plan.counter);
        match self.below(10) {
            0..=3 => self.checked_exit(plan),
            4 => self.sometimes(plan, Self::statement),
            5 => self.report(&counter),
            6 => {
                let other = self.known();
                let term = self.extreme(&counter, &other);
                self.report(&term);
            }
            _ => self.product(plan),
        }
    }
}
