//! Small functions in which everything is made of the same few terms.
//!
//! A term is written out again at each use, with other flags. So the function is full of values
//! that scalar evolution finds equal although only one of them is poison, and of poison that a run
//! leaves the loop too early to use. That is where reuse and expansion go wrong.

use std::rc::Rc;

use chrec_ir::{Int, Predicate};

use self::Focus::*;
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

/// What one program is mainly about. It makes likely the choices that must all come together.
#[derive(Clone, Copy, PartialEq)]
enum Focus {
    Anything,
    /// The last value of a counter has a flagged look-alike before the loop.
    Reuse,
    /// The bound is a chain of casts, and has a look-alike.
    Casts,
    /// An inner loop is made of the outer loop's counter and its increment.
    Nest,
    /// The bound may be poison, and an earlier check may then leave the loop.
    EarlyExit,
    /// A check is made in some runs only, and in the others its limit may be poison.
    SkippedCheck,
    /// The counter may step over its bound.
    Overshoot,
    /// The counter serves only a product.
    Product,
    /// A loop's exit tests what the next loop computes again.
    Sequel,
}

struct Dense<'g> {
    focus: Focus,
    generator: &'g mut Generator,
    width: u32,
    /// How most of its comparisons and flags read numbers.
    signed: bool,
    /// Whether the term that is being written gets the flag of that reading.
    is_flagged: bool,
    /// What does not change in the current loop.
    terms: Vec<Term>,
    /// The counters of the loops around.
    outer: Vec<VariableId>,
}

impl Generator {
    pub(super) fn dense_function(&mut self) {
        let focus = self.pick(&[
            Anything,
            Anything,
            Anything,
            Reuse,
            Casts,
            Nest,
            Nest,
            EarlyExit,
            SkippedCheck,
            Overshoot,
            Product,
            Sequel,
        ]);
        let width = self.pick(&[4, 4, 4, 5, 8, 8, 32]);
        (self.widths, self.taste.poison, self.taste.allocas) = (vec![width], 0, 0);
        self.loops_left = match focus {
            Nest | Sequel | Reuse => 2,
            Anything => self.pick(&[1, 2]),
            _ => self.pick(&[1, 1, 1, 2]),
        };
        for _ in 0..self.rng.u32(2..=3) {
            let (low, end) = self.pick(&[(1, 6), (0, 4), (-2, 3), (2, 0)]);
            let attributes = match self.rng.u32(..if focus == SkippedCheck { 2 } else { 7 }) {
                0 => format!(" range(i{width} {low}, {end})"),
                2 | 3 => String::new(),
                _ => " noundef".to_owned(),
            };
            self.parameter(Type::Int(width), &attributes);
        }
        let terms = self.scope.iter().copied().map(Term::of).collect();
        let signed = self.chance(45);
        let mut dense = Dense {
            focus,
            generator: self,
            width,
            signed,
            is_flagged: false,
            terms,
            outer: Vec::new(),
        };
        if dense.favoured(&[Nest, Product], 10) {
            let fragile = dense.terms[0].with("add", &dense.terms[1]);
            let fragile = Term::Value(dense.write_flagged(&fragile));
            dense.terms.insert(0, fragile);
        }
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

    /// Likely under one of these foci, and otherwise true in `percent` of all cases.
    fn favoured(&mut self, foci: &[Focus], percent: u32) -> bool {
        self.chance(if foci.contains(&self.focus) { 88 } else { percent })
    }

    /// For what would only be in the way of a focus.
    fn incidental(&mut self, percent: u32) -> bool {
        self.chance(if self.focus == Anything { percent } else { percent / 4 })
    }

    /// A term that is in use already; more likely a new one than an old one.
    fn known(&mut self) -> Term {
        let from = if self.chance(50) { self.terms.len().saturating_sub(2) } else { 0 };
        self.terms[self.generator.rng.usize(from..self.terms.len())].clone()
    }

    fn reading(&mut self) -> bool {
        self.signed != self.chance(12)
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
            5..=8 => left.with("sub", &right),
            9 => left.with("mul", &right),
            10 | 11 => self.extreme(&left, &right),
            12..=15 => Term::Narrowed(self.generator.pick(&["zext", "zext", "sext"]), left.into()),
            16 => {
                let op = self.generator.pick(&["shl", "lshr", "ashr", "udiv", "sdiv", "urem"]);
                left.with(op, &Term::number(self.generator.pick(&[1, 2, 3])))
            }
            _ => self.bounded(),
        };
        self.terms.push(term.clone());
        term
    }

    /// A value that the analysis does not see through, but bounds by a difference that may wrap.
    fn bounded(&mut self) -> Term {
        let difference = self.known().with("sub", &self.leaf());
        let (op, other) =
            (self.generator.pick(&["and", "and", "and", "and", "or", "xor", "lshr"]), self.known());
        self.terms.push(difference.clone());
        let difference = self.write_flagged(&difference);
        Term::Value(self.write(&Term::Value(difference).with(op, &other)))
    }

    fn extreme(&mut self, left: &Term, right: &Term) -> Term {
        let predicate = Predicate::short_of(self.reading(), self.chance(30), true);
        Term::Extreme(predicate, Rc::new([left.clone(), right.clone()]))
    }

    fn any(&mut self) -> Term {
        if self.chance(40) { self.invent() } else { self.known() }
    }

    /// Emits the term, with or without flags.
    fn write(&mut self, term: &Term) -> Operand {
        self.is_flagged = self.chance(25);
        self.generator.taste.flags = self.generator.pick(&[0, 0, 0, 0, 60]);
        self.write_parts(term)
    }

    fn write_flagged(&mut self, term: &Term) -> Operand {
        self.is_flagged = true;
        self.generator.taste.flags = self.generator.pick(&[0, 0, 0, 75]);
        self.write_parts(term)
    }

    fn write_parts(&mut self, term: &Term) -> Operand {
        let (width, ty) = (self.width, Type::Int(self.width));
        match term {
            Term::Value(operand) => *operand,
            Term::Binary(op, parts) => {
                let [left, right] = [0, 1].map(|side| self.write_parts(&parts[side]));
                if !self.is_flagged || !matches!(*op, "add" | "sub" | "mul" | "shl") {
                    return self.generator.binary(op, width, left, right);
                }
                let flag = if self.reading() || matches!(right, Operand::Int(..0)) {
                    "nsw"
                } else {
                    "nuw"
                };
                self.generator.emit(ty, format!("{op} {flag} {ty} $, $"), &[left, right])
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
                if self.is_flagged && self.chance(70) {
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
        // One that is there before the loop is the first choice for reuse.
        if self.favoured(&[Reuse, Casts, Sequel], 25) {
            term.clone()
        } else {
            Term::Value(self.write(term))
        }
    }

    fn variable(&mut self, start: &Term) -> VariableId {
        let start = self.write(start);
        self.generator.start(Type::Int(self.width), start)
    }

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

    fn any_loop(&mut self) {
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

    fn body(&mut self, plan: &Plan) {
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

    fn compare(&mut self, predicate: Predicate, left: &Term, right: &Term) -> Operand {
        let (left, right) = (self.write(left), self.write(right));
        self.generator.compare(predicate.keyword(), Type::Int(self.width), left, right)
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

    fn invariant_condition(&mut self) -> Operand {
        let (predicate, left, right) =
            (self.generator.pick(Predicate::ALL), self.any(), self.leaf());
        self.compare(predicate, &left, &right)
    }

    /// Another comparison of the counter, which tends to hold at first.
    fn check(&mut self, plan: &Plan) -> Operand {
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
    fn backstop(&mut self, rounds: VariableId, exit: Label) {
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
