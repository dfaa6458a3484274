//! A loop's counter, its exit test, its sums, and the look-alikes before it.

use std::rc::Rc;

use chrec_ir::Predicate;

use super::Dense;
use super::Focus::*;
use super::terms::Term;
use crate::sketch::{Label, Operand, Type, VariableId};

/// A loop's counter, and what it has to do.
pub(super) struct Plan {
    pub(super) counter: VariableId,
    start: Term,
    step: Term,
    bound: Term,
    /// The loop goes on while the counter compares so with the bound.
    predicate: Predicate,
    pub(super) exit: Label,
}

impl Dense<'_> {
    fn plan(&mut self) -> Plan {
        let (signed, rising) = (
            self.reading(),
            !self.chance(if self.focus == Nest && self.outer.is_empty() { 50 } else { 15 }),
        );
        let outer =
            self.outer.last().copied().map(Term::of).filter(|_| self.favoured(&[Nest, Reuse], 50));
        let (near, far) = match outer {
            Some(outer) if self.focus == Reuse || self.chance(30) => {
                let length = if self.chance(60) { self.small() } else { self.known() };
                (outer.clone(), outer.with("add", &length))
            }
            Some(outer) if self.chance(70) => (Term::number(0), outer),
            Some(outer) => (outer, self.known()),
            None => {
                let near = if self.favoured(&[Overshoot, Reuse], 20) {
                    self.any()
                } else {
                    Term::number(0)
                };
                let far = match () {
                    () if self.favoured(&[EarlyExit], 5) => self.bounded(),
                    () if self.favoured(&[SkippedCheck], 5) => {
                        Term::number(self.generator.wrapped(self.width, 12))
                    }
                    () if self.favoured(&[Casts], 0) => Term::Narrowed("zext", self.any().into()),
                    () if self.chance(20) => near.with("add", &self.leaf()),

                    () => self.any(),
                };
                (near, far)
            }
        };
        let size =
            if self.favoured(&[Overshoot], 20) { self.generator.pick(&[2, 2, 3, 4]) } else { 1 };
        let step = match self.incidental(25) {
            true => self.any(),
            false => Term::number(if rising { size } else { -size }),
        };
        let predicate = match self.below(20) {
            0..=13 if matches!(self.focus, Casts | Nest) => Predicate::Ne,
            0..=5 => Predicate::Ne,
            7 => self.generator.pick(Predicate::ALL),
            _ => Predicate::short_of(signed, rising, self.chance(75)),
        };
        let (start, bound) = if rising { (near, far) } else { (far, near) };
        let (counter, exit) = (self.variable(&start), self.generator.label());
        Plan { counter, start, step, bound, predicate, exit }
    }

    /// Computes what an expansion of the count or of the last value might take for its own.
    fn decoy(&mut self, plan: &Plan) -> Term {
        let Plan { start, bound, predicate, .. } = plan;
        let last = Term::Extreme(
            Predicate::short_of(predicate.is_signed(), predicate.is_greater(), true),
            Rc::new([bound.clone(), start.clone()]),
        );
        let term = match self.below(10) {
            0..=4 if predicate.is_equality() || self.focus == Casts => bound.clone(),
            0..=4 => last,
            5 => bound.clone(),
            6 => last.with("sub", start),
            7 => bound.with("sub", start),
            8 => bound.with("add", &self.small()),
            _ => self.known(),
        };
        Term::Value(self.write_flagged(&term))
    }

    pub(super) fn any_loop(&mut self) {
        self.generator.loops_left -= 1;
        let mut plan = self.plan();
        let mut decoys = Vec::new();
        while decoys.len() < 2 && self.favoured(&[Reuse, Casts], 25) {
            decoys.push(self.decoy(&plan));
        }
        if self.focus != Casts && self.chance(40) {
            decoys.drain(..).for_each(|decoy| self.report(&decoy));
        }
        (plan.bound, plan.step) = (self.placed(&plan.bound), self.placed(&plan.step));
        let mut sums = Vec::new();
        while sums.len() < 2 && self.favoured(&[Nest], 25) {
            // No outer loop changes the first terms either.
            let (start, step) = (self.leaf(), self.terms[self.generator.rng.usize(..2)].clone());
            let step = if self.favoured(&[Nest], 40) { step } else { self.any() };
            sums.push((self.variable(&start), self.placed(&step)));
        }
        let rounds = (self.favoured(&[Overshoot], 0) || self.incidental(30))
            .then(|| self.generator.start(Type::Int(8), Operand::Int(0)));
        let counter = Term::of(plan.counter);
        let tests_first = self.chance(20);
        if !tests_first && self.incidental(40) {
            let stays = self.test(&plan, &counter);
            self.generator.leave(stays, false, plan.exit);
        }

        let (header, visible) = (self.generator.label(), self.terms.len());
        self.generator.enter(header);
        let stepped = counter.with("add", &plan.step);
        let early = self.favoured(&[Nest], 20).then(|| self.write_flagged(&stepped));
        if tests_first {
            let stays = self.test(&plan, &counter);
            self.generator.leave(stays, false, plan.exit);
        }
        decoys.iter().for_each(|decoy| self.report(decoy));
        rounds.into_iter().for_each(|rounds| self.backstop(rounds, plan.exit));
        self.body(&plan);
        if self.generator.loops_left > 0
            && self.focus != Sequel
            && self.favoured(&[Nest, Reuse], 60)
        {
            self.terms.extend([counter.clone(), stepped.clone()]);
            self.outer.push(plan.counter);
            self.any_loop();
            self.outer.pop();
        }
        let mut results: Vec<_> = sums.iter().map(|sum| sum.0).chain([plan.counter]).collect();
        if self.chance(60) {
            // What is reported is then as it was before the last step.
            results = results.iter().map(|&result| self.variable(&Term::of(result))).collect();
        }
        for (sum, step) in &sums {
            let next = self.write(&Term::of(*sum).with("add", step));
            self.generator.assign(*sum, next);
        }
        let next = early.unwrap_or_else(|| self.write(&stepped));
        let tested =
            if self.favoured(&[Nest, Reuse, Casts], 40) { counter } else { Term::Value(next) };
        let stays = (!tests_first).then(|| self.test(&plan, &tested));
        self.generator.assign(plan.counter, next);
        match stays {
            Some(stays) => self.generator.branch(stays, header, plan.exit),
            None => self.generator.enter(header),
        }

        self.generator.current = plan.exit;
        if !self.favoured(&[Sequel], 30) {
            self.terms.truncate(visible);
        }
        for result in results {
            if !self.favoured(&[Product], 20) {
                self.generator.report_variable(result);
            }
        }
    }

    /// Whether the loop goes on.
    fn test(&mut self, plan: &Plan, tested: &Term) -> Operand {
        let own = self.compare(plan.predicate, tested, &plan.bound);
        let (both, other) = match () {
            () if self.incidental(20) => (true, self.check(plan)),
            () if self.favoured(&[Sequel], 2) => (false, self.invariant_condition()),
            () => return own,
        };
        let (first, second) = if self.chance(50) { (own, other) } else { (other, own) };
        self.generator.junction(both, first, second)
    }
}
