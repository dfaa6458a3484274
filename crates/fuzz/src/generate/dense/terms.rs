//! The terms, how new ones are made of old ones, and how each is written out.

use std::rc::Rc;

use chrec_ir::Predicate;

use super::Dense;
use super::Focus::*;
use crate::sketch::{Operand, Type, VariableId};

#[derive(Clone)]
pub(super) enum Term {
    Value(Operand),
    Binary(&'static str, Rc<[Term; 2]>),
    /// A minimum or a maximum: the first operand if it compares so with the second.
    Extreme(Predicate, Rc<[Term; 2]>),
    /// The low bits, extended again.
    Narrowed(&'static str, Rc<Term>),
}

impl Term {
    pub(super) fn number(number: i128) -> Term {
        Term::Value(Operand::Int(number))
    }

    pub(super) fn of(variable: VariableId) -> Term {
        Term::Value(Operand::Variable(variable))
    }

    pub(super) fn with(&self, op: &'static str, other: &Term) -> Term {
        Term::Binary(op, Rc::new([self.clone(), other.clone()]))
    }
}

impl Dense<'_> {
    /// A term that is in use already; more likely a new one than an old one.
    pub(super) fn known(&mut self) -> Term {
        let from = if self.chance(50) { self.terms.len().saturating_sub(2) } else { 0 };
        self.terms[self.generator.rng.usize(from..self.terms.len())].clone()
    }

    pub(super) fn reading(&mut self) -> bool {
        self.signed != self.chance(12)
    }

    pub(super) fn small(&mut self) -> Term {
        Term::number(self.generator.pick(&[1, 1, 1, 2, 3, 5, -1, -2]))
    }

    pub(super) fn leaf(&mut self) -> Term {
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
    pub(super) fn bounded(&mut self) -> Term {
        let difference = self.known().with("sub", &self.leaf());
        let (op, other) =
            (self.generator.pick(&["and", "and", "and", "and", "or", "xor", "lshr"]), self.known());
        self.terms.push(difference.clone());
        let difference = self.write_flagged(&difference);
        Term::Value(self.write(&Term::Value(difference).with(op, &other)))
    }

    pub(super) fn extreme(&mut self, left: &Term, right: &Term) -> Term {
        let predicate = Predicate::short_of(self.reading(), self.chance(30), true);
        Term::Extreme(predicate, Rc::new([left.clone(), right.clone()]))
    }

    pub(super) fn any(&mut self) -> Term {
        if self.chance(40) { self.invent() } else { self.known() }
    }

    /// Emits the term, with or without flags.
    pub(super) fn write(&mut self, term: &Term) -> Operand {
        self.is_flagged = self.chance(25);
        self.generator.taste.flags = self.generator.pick(&[0, 0, 0, 0, 60]);
        self.write_parts(term)
    }

    pub(super) fn write_flagged(&mut self, term: &Term) -> Operand {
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

    pub(super) fn report(&mut self, term: &Term) {
        if let Operand::Variable(value) = self.write(term) {
            self.generator.report_variable(value);
        }
    }

    /// The term, either computed here and now or left to be computed at its use.
    pub(super) fn placed(&mut self, term: &Term) -> Term {
        // One that is there before the loop is the first choice for reuse.
        if self.favoured(&[Reuse, Casts, Sequel], 25) {
            term.clone()
        } else {
            Term::Value(self.write(term))
        }
    }

    pub(super) fn variable(&mut self, start: &Term) -> VariableId {
        let start = self.write(start);
        self.generator.start(Type::Int(self.width), start)
    }
}
