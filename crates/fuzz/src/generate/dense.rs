//! Small functions in which everything is made of the same few terms.
//!
//! A term is written out again at each use, with other flags. So the function is full of values
//! that scalar evolution finds equal although only one of them is poison, and of poison that a run
//! leaves the loop too early to use. That is where reuse and expansion go wrong.

use std::rc::Rc;

use chrec_ir::{Int, Predicate};

use super::Generator;
use crate::sketch::{Label, Operand, Type, VariableId};

#[derive(Clone)]
enum Term {
    Value(Operand),
    Binary(&'static str, Rc<[Term; 2]>),
    /// A minimum or a maximum: the first operand if it compares so with the second.
    Extreme(Predicate, Rc<[Term; 2]>),
    /// The low bits, extended again.
    Narrowed(&'static str, Rc<Term>),
}

impl Term {
    fn number(number: i128) -> Term {
        Term::Value(Operand::Int(number))
    }

    fn of(variable: VariableId) -> Term {
        Term::Value(Operand::Variable(variable))
    }

    fn with(&self, op: &'static str, other: &Term) -> Term {
        Term::Binary(op, Rc::new([self.clone(), other.clone()]))
    }
}

/// A loop's counter, and what it has to do.
struct Plan {
    counter: VariableId,
    start: Term,
    step: Term,
    bound: Term,
    /// The loop goes on while the counter compares so with the bound.
    predicate: Predicate,
    exit: Label,
}

struct Dense<'g> {
    generator: &'g mut Generator,
    width: u32,
    /// What does not change in the current loop.
    terms: Vec<Term>,
    /// The counters of the loops around.
    outer: Vec<VariableId>,
}

impl Generator {
    pub(super) fn dense_function(&mut self) {
        let width = self.pick(&[4, 4, 4, 5, 8, 8, 32]);
        (self.widths, self.taste.poison, self.taste.allocas) = (vec![width], 0, 0);
        self.loops_left = self.pick(&[1, 1, 2, 2, 2]);
        for _ in 0..self.rng.u32(2..=3) {
            let (low, end) = self.pick(&[(1, 6), (0, 4), (-2, 3), (2, 0)]);
            let attributes = match self.rng.u32(..6) {
                0 => format!(" range(i{width} {low}, {end})"),
                1 | 2 => String::new(),
                _ => " noundef".to_owned(),
            };
            self.parameter(Type::Int(width), &attributes);
        }
        let terms = self.scope.iter().copied().map(Term::of).collect();
        let mut dense = Dense { generator: self, width, terms, outer: Vec::new() };
        while dense.generator.loops_left > 0 {
            dense.any_loop();
        }
        self.terminate("ret i64 0", &[], &[]);
    }
}

impl Dense<'_> {
    fn below(&mut self, end: u32) -> u32 {
        self.generator.rng.u32(..end)
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.generator.chance(percent)
    }

    /// A term that is in use already; more likely a new one than an old one.
    fn known(&mut self) -> Term {
        let from = if self.chance(50) { self.terms.len().saturating_sub(2) } else { 0 };
        self.terms[self.generator.rng.usize(from..self.terms.len())].clone()
    }

    fn small(&mut self) -> Term {
        Term::number(self.generator.pick(&[1, 1, 1, 2, 3, 5, -1, -2]))
    }

    fn leaf(&mut self) -> Term {
        if self.chance(30) { self.small() } else { self.known() }
    }

    /// Adds a term that is made of others.
    fn invent(&mut self) -> Term {
        let (left, right) = (self.known(), self.leaf());
        let term = match self.below(20) {
            0..=4 => left.with("add", &right),
            5..=9 => left.with("sub", &right),
            10 => left.with("mul", &right),
            11 | 12 => self.extreme(&left, &right),
            13 | 14 => Term::Narrowed(self.generator.pick(&["zext", "zext", "sext"]), left.into()),
            15 => {
                let op = self.generator.pick(&["shl", "lshr", "ashr", "udiv", "sdiv", "urem"]);
                left.with(op, &Term::number(self.generator.pick(&[1, 2, 3])))
            }
            // The analysis knows only bounds of these, so each use has to be of one instruction.
            _ => {
                let op = self.generator.pick(&["and", "and", "and", "or", "xor", "lshr"]);
                let difference = left.with("sub", &right);
                self.terms.push(difference.clone());
                let other = self.leaf();
                Term::Value(self.write(&difference.with(op, &other)))
            }
        };
        self.terms.push(term.clone());
        term
    }

    fn extreme(&mut self, left: &Term, right: &Term) -> Term {
        let predicate = Predicate::short_of(self.chance(50), self.chance(30), true);
        Term::Extreme(predicate, Rc::new([left.clone(), right.clone()]))
    }

    fn any(&mut self) -> Term {
        if self.chance(40) { self.invent() } else { self.known() }
    }

    /// Emits the term, with or without flags.
    fn write(&mut self, term: &Term) -> Operand {
        self.generator.taste.flags = self.generator.pick(&[0, 0, 50, 75]);
        self.write_parts(term)
    }

    fn write_parts(&mut self, term: &Term) -> Operand {
        let (width, ty) = (self.width, Type::Int(self.width));
        match term {
            Term::Value(operand) => *operand,
            Term::Binary(op, parts) => {
                let [left, right] = [0, 1].map(|side| self.write_parts(&parts[side]));
                self.generator.binary(op, width, left, right)
            }
            Term::Extreme(predicate, parts) => {
                let [left, right] = [0, 1].map(|side| self.write_parts(&parts[side]));
                if self.chance(50) {
                    let condition = self.generator.compare(predicate.keyword(), ty, left, right);
                    return self.generator.select(ty, condition, left, right);
                }
                let names = [["umin", "umax"], ["smin", "smax"]];
                let name = names[usize::from(predicate.is_signed())];
                self.generator.intrinsic(
                    name[usize::from(predicate.is_greater())],
                    width,
                    &[left, right],
                )
            }
            Term::Narrowed(extension, whole) => {
                let (whole, narrow) = (self.write_parts(whole), Type::Int(width - 1));
                let mut part = self.generator.resize(whole, width, width - 1);
                let mut extension = *extension;
                if self.generator.taste.flags > 0 && self.chance(40) {
                    // With `nneg` on the way, either extension is both.
                    let template = format!("zext nneg {narrow} $ to i{}", width + 2);
                    let wide = self.generator.emit(Type::Int(width + 2), template, &[part]);
                    let template = format!("trunc i{} $ to {narrow}", width + 2);
                    (part, extension) = (self.generator.emit(narrow, template, &[wide]), "sext");
                }
                self.generator.emit(ty, format!("{extension} {narrow} $ to {ty}"), &[part])
            }
        }
    }

    fn report(&mut self, term: &Term) {
        if let Operand::Variable(value) = self.write(term) {
            self.generator.report_variable(value);
        }
    }

    /// The term, either computed here and now or left to be computed at its use.
    fn placed(&mut self, term: &Term) -> Term {
        if self.chance(75) { Term::Value(self.write(term)) } else { term.clone() }
    }

    fn variable(&mut self, start: &Term) -> VariableId {
        let start = self.write(start);
        self.generator.start(Type::Int(self.width), start)
    }

    fn plan(&mut self) -> Plan {
        let (signed, rising) = (self.chance(50), self.chance(75));
        let outer = self.outer.last().copied().map(Term::of);
        let near = match (self.below(10), &outer) {
            (0..=2, Some(outer)) => outer.clone(),
            (0..=6, _) => Term::number(0),
            _ => self.any(),
        };
        let far = match (self.below(10), outer) {
            (0..=2, Some(outer)) => outer,
            (0..=4, _) => near.with("add", &self.leaf()),
            _ => self.any(),
        };
        let size = self.generator.pick(&[1, 1, 1, 1, 1, 2, 2, 3, 4]);
        let step = match self.chance(15) {
            true => self.any(),
            false => Term::number(if rising { size } else { -size }),
        };
        let predicate = match self.below(20) {
            0..=5 => Predicate::Ne,
            6 => self.generator.pick(Predicate::ALL),
            _ => Predicate::short_of(signed, rising, self.chance(75)),
        };
        let (start, bound) = if rising { (near, far) } else { (far, near) };
        let (counter, exit) = (self.variable(&start), self.generator.label());
        Plan { counter, start, step, bound, predicate, exit }
    }

    /// Computes what an expansion of the count or of the last value might take for its own.
    fn decoy(&mut self, plan: &Plan) {
        let Plan { start, bound, predicate, .. } = plan;
        let last = Term::Extreme(
            Predicate::short_of(predicate.is_signed(), predicate.is_greater(), true),
            Rc::new([bound.clone(), start.clone()]),
        );
        let term = match self.below(8) {
            0 | 1 => bound.clone(),
            2 | 3 => last,
            4 => last.with("sub", start),
            5 => bound.with("sub", start),
            6 => bound.with("add", &self.small()),
            _ => self.known(),
        };
        self.generator.taste.flags = 75;
        if let Operand::Variable(value) = self.write_parts(&term) {
            self.generator.report_variable(value);
        }
    }

    fn any_loop(&mut self) {
        self.generator.loops_left -= 1;
        let mut plan = self.plan();
        while self.chance(45) {
            self.decoy(&plan);
        }
        (plan.bound, plan.step) = (self.placed(&plan.bound), self.placed(&plan.step));
        let mut sums = Vec::new();
        while self.chance(40) {
            let (start, step) = (self.leaf(), self.any());
            sums.push((self.variable(&start), self.placed(&step)));
        }
        let rounds = self.chance(30).then(|| self.generator.start(Type::Int(8), Operand::Int(0)));
        let (counter, place) = (Term::of(plan.counter), self.below(10));
        if place > 2 && self.chance(25) {
            let stays = self.test(&plan, &counter);
            self.generator.leave(stays, false, plan.exit);
        }

        let (header, visible) = (self.generator.label(), self.terms.len());
        self.generator.enter(header);
        let stepped = counter.with("add", &plan.step);
        let early = self.chance(30).then(|| self.write(&stepped));
        if place <= 2 {
            let stays = self.test(&plan, &counter);
            self.generator.leave(stays, false, plan.exit);
        }
        rounds.into_iter().for_each(|rounds| self.backstop(rounds, plan.exit));
        (0..self.below(4)).for_each(|_| self.statement(&plan));
        if self.generator.loops_left > 0 && self.chance(70) {
            self.terms.extend([counter.clone(), stepped.clone()]);
            self.outer.push(plan.counter);
            self.any_loop();
            self.outer.pop();
        }
        let mut results: Vec<_> = sums.iter().map(|sum| sum.0).chain([plan.counter]).collect();
        if self.chance(50) {
            // What is reported is then as it was before the last step.
            results = results.iter().map(|&result| self.variable(&Term::of(result))).collect();
        }
        for (sum, step) in &sums {
            let next = self.write(&Term::of(*sum).with("add", step));
            self.generator.assign(*sum, next);
        }
        let next = early.unwrap_or_else(|| self.write(&stepped));
        let tested = if place <= 5 { counter } else { Term::Value(next) };
        let stays = (place > 2).then(|| self.test(&plan, &tested));
        self.generator.assign(plan.counter, next);
        match stays {
            Some(stays) => self.generator.branch(stays, header, plan.exit),
            None => self.generator.enter(header),
        }

        self.generator.current = plan.exit;
        if self.chance(70) {
            self.terms.truncate(visible);
        }
        for result in results {
            if self.chance(65) {
                self.generator.report_variable(result);
            }
        }
    }

    fn compare(&mut self, predicate: Predicate, left: &Term, right: &Term) -> Operand {
        let (left, right) = (self.write(left), self.write(right));
        self.generator.compare(predicate.keyword(), Type::Int(self.width), left, right)
    }

    /// Whether the loop goes on.
    fn test(&mut self, plan: &Plan, tested: &Term) -> Operand {
        let own = self.compare(plan.predicate, tested, &plan.bound);
        if !self.chance(20) {
            return own;
        }
        let other = self.check(plan);
        let (first, second) = if self.chance(50) { (own, other) } else { (other, own) };
        self.generator.junction(true, first, second)
    }

    /// Another comparison of the counter, which tends to hold at first.
    fn check(&mut self, plan: &Plan) -> Operand {
        let counter = Term::of(plan.counter);
        let predicate = match self.chance(25) {
            true => Predicate::Ne,
            false => Predicate::less(self.chance(35), self.chance(60)),
        };
        let difference = self.terms.iter().rev().find_map(|term| match term {
            Term::Binary("sub", parts) => Some(Rc::clone(parts)),
            _ => None,
        });
        let (index, limit) = match (self.below(10), difference) {
            // It fails at once if the difference wraps.
            (0..=3, Some(parts)) => (counter.with("add", &parts[1]), parts[0].clone()),
            (0..=4, _) => (counter.with("add", &self.leaf()), self.known()),
            (5, _) => (counter, Term::number(Int::greatest(self.width.min(6), true).signed())),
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
    fn backstop(&mut self, rounds: VariableId, exit: Label) {
        let (ty, old) = (Type::Int(8), Operand::Variable(rounds));
        let most = Operand::Int(self.generator.pick(&[1, 2, 3, 4, 6, 9]));
        let stays = self.generator.emit(Type::Int(1), "icmp ult i8 $, $".to_owned(), &[old, most]);
        let new = self.generator.emit(ty, "add i8 $, 1".to_owned(), &[old]);
        self.generator.assign(rounds, new);
        self.leave_unless(stays, exit, 60);
    }

    fn statement(&mut self, plan: &Plan) {
        let counter = Term::of(plan.counter);
        match self.below(10) {
            0..=3 => {
                let stays = self.check(plan);
                self.leave_unless(stays, plan.exit, 20);
            }
            4 => {
                let (passes, join) = (self.check(plan), self.generator.label());
                self.generator.leave(passes, false, join);
                self.statement(plan);
                self.generator.enter(join);
            }
            5 => self.report(&counter),
            6 => {
                let other = self.known();
                let term = self.extreme(&counter, &other);
                self.report(&term);
            }
            _ => {
                let mut product = counter.with("mul", &self.leaf());
                if self.chance(50) {
                    product = product.with("add", &self.known());
                }
                self.report(&product);
            }
        }
    }
}
