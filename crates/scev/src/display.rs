//! Writes expressions in LLVM's notation, with names for the shared parts of large ones.

use std::fmt::Write;

use chrec_ir::{BlockId, Int, ValueId};
use rustc_hash::FxHashMap;

use crate::{Analysis, Expr, Function, Kind};

/// An expression with more nodes than this, written out as a tree, has its shared parts named.
const MAX_TREE_SIZE: u32 = 64;

/// How to write the expressions of one body.
#[derive(Clone, Copy)]
pub struct Notation<'a, 'db> {
    /// The analysis that made the expressions.
    pub analysis: Analysis<'db>,
    /// Appends a value as an operand is written: `%n`, `@table`, `null`.
    pub value: &'a dyn Fn(ValueId, &mut String),
    /// Appends a block's name, with its `%`.
    pub block: &'a dyn Fn(BlockId, &mut String),
}

struct Writer<'a, 'db> {
    notation: Notation<'a, 'db>,
    base: Option<ValueId>,
    /// The number of each part that has a name.
    names: FxHashMap<Expr<'db>, usize>,
    out: String,
}

impl<'db> Notation<'_, 'db> {
    /// The text of `expr`. Pointers in it other than `base` are written as their addresses.
    pub fn text(self, expr: Expr<'db>, base: Option<ValueId>) -> String {
        let mut shared = Vec::new();
        if !self.is_small(expr, &mut { MAX_TREE_SIZE }) {
            let mut uses = FxHashMap::default();
            self.count_uses(expr, &mut uses, &mut shared);
            shared.retain(|part| uses[part] > 1 && self.analysis.node(*part).height > 1);
        }
        let names = shared.iter().enumerate().map(|(number, &part)| (part, number + 1)).collect();
        let mut writer = Writer { notation: self, base, names, out: String::new() };
        writer.top(expr);
        for (number, &part) in shared.iter().enumerate() {
            let separator = if number == 0 { " where " } else { ", " };
            _ = write!(writer.out, "{separator}${} = ", number + 1);
            writer.top(part);
        }
        writer.out
    }

    fn is_small(self, expr: Expr<'db>, room: &mut u32) -> bool {
        *room = room.saturating_sub(1);
        *room > 0 && self.analysis.kind(expr).operands().all(|operand| self.is_small(operand, room))
    }

    /// Lists the parts, each after its own.
    fn count_uses(
        self,
        expr: Expr<'db>,
        uses: &mut FxHashMap<Expr<'db>, u32>,
        parts: &mut Vec<Expr<'db>>,
    ) {
        // A remainder is written with each operand twice.
        let times =
            if self.analysis.as_applied(expr, Function::Remainder).is_some() { 2 } else { 1 };
        let count = uses.entry(expr).or_default();
        *count += 1;
        if *count == 1 {
            for _ in 0..times {
                for operand in self.analysis.kind(expr).operands() {
                    self.count_uses(operand, uses, parts);
                }
            }
            parts.push(expr);
        }
    }
}

impl<'db> Writer<'_, 'db> {
    fn part(&mut self, expr: Expr<'db>) {
        match self.names.get(&expr) {
            Some(number) => _ = write!(self.out, "${number}"),
            None => self.top(expr),
        }
    }

    fn list(&mut self, open: &str, operands: &[Expr<'db>], separator: &str, close: &str) {
        self.out.push_str(open);
        for (position, &operand) in operands.iter().enumerate() {
            self.out.push_str(if position == 0 { "" } else { separator });
            self.part(operand);
        }
        self.out.push_str(close);
    }

    fn term(&mut self, factor: Int, expr: Expr<'db>) {
        if factor.is_one() {
            return self.part(expr);
        }
        _ = write!(self.out, "({factor} * ");
        let factors = self
            .notation
            .analysis
            .as_applied(expr, Function::Product)
            .filter(|_| !self.names.contains_key(&expr));
        self.list("", factors.unwrap_or(&[expr]), " * ", ")");
    }

    fn top(&mut self, expr: Expr<'db>) {
        let Notation { analysis, value: write_value, block: write_block } = self.notation;
        let width = analysis.width(expr);
        match analysis.kind(expr) {
            Kind::Constant(constant) => _ = write!(self.out, "{constant}"),
            &Kind::Unknown(value)
                if analysis.body().ty(value).is_pointer() && self.base != Some(value) =>
            {
                _ = write!(self.out, "(ptrtoint {} ", analysis.body().ty(value));
                write_value(value, &mut self.out);
                _ = write!(self.out, " to i{width})");
            }
            &Kind::Unknown(value) => write_value(value, &mut self.out),
            Kind::Sum(constant, terms) if constant.is_zero() && terms.len() == 1 => {
                self.term(terms[0].factor, terms[0].expr)
            }
            Kind::Sum(constant, terms) => {
                self.out.push('(');
                if !constant.is_zero() {
                    _ = write!(self.out, "{constant} + ");
                }
                // As in LLVM, the multiples come before the plain terms.
                let (plain, scaled): (Vec<&_>, Vec<&_>) = terms
                    .iter()
                    .partition(|term| term.factor.is_one() && analysis.node(term.expr).height == 0);
                for (position, term) in scaled.into_iter().chain(plain).enumerate() {
                    self.out.push_str(if position == 0 { "" } else { " + " });
                    self.term(term.factor, term.expr);
                }
                self.out.push(')');
            }
            Kind::Recurrence(id, operands) => {
                self.list("{", operands, ",+,", "}<");
                write_block(analysis.flow.loops[*id].header, &mut self.out);
                self.out.push('>');
            }
            Kind::Apply(function, operands) => match *function {
                Function::Product => self.list("(", operands, " * ", ")"),
                Function::Truncate | Function::Extend { .. } => {
                    let keyword = match function {
                        Function::Extend { signed: true } => "sext",
                        Function::Extend { signed: false } => "zext",
                        _ => "trunc",
                    };
                    _ = write!(self.out, "({keyword} i{} ", analysis.width(operands[0]));
                    self.part(operands[0]);
                    _ = write!(self.out, " to i{width})");
                }
                Function::Extreme { signed, greatest } => {
                    let sign = if signed { 's' } else { 'u' };
                    let end = if greatest { "max" } else { "min" };
                    self.list("(", operands, &format!(" {sign}{end} "), ")");
                }
                Function::Divide => self.list("(", operands, " /u ", ")"),
                Function::Remainder => {
                    self.list("((-1 * (", operands, " /u ", ") * ");
                    self.list("", &[operands[1], operands[0]], ") + ", ")");
                }
                Function::ShiftRight => self.list("(", operands, " >>u ", ")"),
                Function::Power => self.list("(", operands, " ** ", ")"),
                Function::BitLength => self.list("bit_length(", operands, "", ")"),
                Function::SquareRoot => self.list("ceil_sqrt(", operands, "", ")"),
            },
        }
    }
}
