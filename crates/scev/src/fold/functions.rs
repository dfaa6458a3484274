//! Division, minimum and maximum, and the rarer functions.

use chrec_ir::{BinaryOp, Int, Predicate};

use super::{Terms, uniform_wrap};
use crate::expr::Operands;
use crate::{Analysis, Expr, Function, Kind, Term};

/// How many operands of a minimum or maximum are compared with one another.
const MAX_COMPARED: usize = 8;

impl<'db> Analysis<'db> {
    /// Applies any function, with all its folds.
    pub fn apply(self, function: Function, width: u32, operands: &[Expr<'db>]) -> Expr<'db> {
        let constants: Option<smallvec::SmallVec<[Int; 2]>> =
            operands.iter().map(|&operand| self.as_constant(operand)).collect();
        if let Some(constants) = constants {
            return self.constant(function.evaluate(width, &constants));
        }
        let folded = match (function, operands) {
            (Function::Product, _) => {
                operands.iter().copied().reduce(|all, next| self.multiply(all, next))
            }
            (Function::Truncate, &[operand]) => Some(self.resize_unsigned(operand, width)),
            (Function::Extend { signed }, &[operand]) => Some(self.resize(operand, width, signed)),
            (Function::Extreme { signed, greatest }, _) => {
                Some(self.extreme(signed, greatest, operands))
            }
            (Function::Divide, &[dividend, divisor]) => self.fold_quotient(dividend, divisor),
            (Function::Remainder, &[dividend, divisor]) => self.fold_remainder(dividend, divisor),
            (Function::ShiftRight, &[value, amount]) => {
                self.as_constant(amount).map(|amount| match amount.unsigned() {
                    bits if bits < width.into() => {
                        self.divide(value, self.constant(Int::new(width, 1 << bits)))
                    }
                    _ => self.number(width, 0),
                })
            }
            _ => None,
        };
        folded.unwrap_or_else(|| self.intern_application(function, width, operands))
    }

    /// The unsigned quotient, or the dividend if the divisor is zero.
    pub fn divide(self, dividend: Expr<'db>, divisor: Expr<'db>) -> Expr<'db> {
        self.apply(Function::Divide, self.width(dividend), &[dividend, divisor])
    }

    /// The unsigned remainder, or the dividend if the divisor is zero.
    pub fn remainder(self, dividend: Expr<'db>, divisor: Expr<'db>) -> Expr<'db> {
        self.apply(Function::Remainder, self.width(dividend), &[dividend, divisor])
    }

    /// The low `bits` bits, of which there must be at least one.
    pub(crate) fn low_bits(self, expr: Expr<'db>, bits: u32) -> Expr<'db> {
        if self.range(expr).fits(bits, false) {
            return expr;
        }
        self.resize_unsigned(self.resize_unsigned(expr, bits), self.width(expr))
    }

    fn fold_quotient(self, dividend: Expr<'db>, divisor: Expr<'db>) -> Option<Expr<'db>> {
        let Some(by) = self.as_constant(divisor) else {
            return self.narrowed(Function::Divide, dividend, divisor);
        };
        if by.unsigned() <= 1 {
            return Some(dividend);
        }
        match self.divide_parts(dividend, by) {
            None if by.exact_log2().is_none() => self.narrowed(Function::Divide, dividend, divisor),
            folded => folded,
        }
    }

    /// Moves a division by a constant into the parts of the dividend.
    fn divide_parts(self, dividend: Expr<'db>, by: Int) -> Option<Expr<'db>> {
        let width = by.width();
        let divides = |number: Int| !by.is_negative() && number.signed() % by.signed() == 0;
        let divided = |number: Int| Int::from_signed(width, number.signed() / by.signed());
        match self.kind(dividend) {
            // `x / a / b` is `x / (a * b)`, and zero if that product is beyond every `x`.
            Kind::Apply(Function::Divide, inner) => {
                let first = self.as_constant(inner[1])?;
                if first.overflows(BinaryOp::Mul, by, false) {
                    return Some(self.number(width, 0));
                }
                Some(self.divide(inner[0], self.constant(first * by)))
            }
            // `(4 * x + 6) / 2` is `2 * x + 3` only if the sum does not wrap. One that always wraps
            // by the same amount is exact with another constant.
            Kind::Sum(constant, terms) if terms.iter().all(|term| divides(term.factor)) => {
                let (low, high) = self.exact_sum(*constant, terms, false)?;
                let constant =
                    constant.signed().checked_sub(uniform_wrap(low, high, width, false)?)?;
                let terms: Terms<'db> = terms
                    .iter()
                    .map(|term| Term { factor: divided(term.factor), ..*term })
                    .collect();
                Some(self.sum(Int::from_signed(width, constant.div_euclid(by.signed())), &terms))
            }
            // Steps that are multiples of the divisor keep the remainder, until one wraps.
            Kind::Recurrence(id, operands) if operands.len() == 2 => {
                let step = self.as_constant(operands[1]).filter(|&step| divides(step))?;
                let step_signed = self.stays_in_range(dividend, false)?;
                if step.is_negative() && !step_signed {
                    return None;
                }
                let start = self.divide(operands[0], self.constant(by));
                Some(self.recurrence(*id, &[start, self.constant(divided(step))]))
            }
            _ => None,
        }
    }

    fn fold_remainder(self, dividend: Expr<'db>, divisor: Expr<'db>) -> Option<Expr<'db>> {
        match self.as_constant(divisor).map(|by| (by.is_zero(), by.exact_log2())) {
            Some((true, _)) => Some(dividend),
            Some((_, Some(0))) => Some(self.number(self.width(dividend), 0)),
            Some((_, Some(bits))) => Some(self.low_bits(dividend, bits)),
            _ if self.range(dividend).unsigned.1 < self.range(divisor).unsigned.0 => Some(dividend),
            _ => self.narrowed(Function::Remainder, dividend, divisor),
        }
    }

    /// Divides in the width that both operands came from, so that widening a loop does not hide
    /// a division that exists.
    fn narrowed(
        self,
        function: Function,
        dividend: Expr<'db>,
        divisor: Expr<'db>,
    ) -> Option<Expr<'db>> {
        let source = |expr: Expr<'db>| Some(self.width(self.as_extension(expr)?.0));
        let narrow = match self.kind(dividend) {
            Kind::Sum(_, terms) => {
                terms.iter().try_fold(1, |widest, term| Some(source(term.expr)?.max(widest)))?
            }
            _ => source(dividend)?,
        };
        if ![dividend, divisor].iter().all(|&operand| self.range(operand).fits(narrow, false)) {
            return None;
        }
        let operands = [dividend, divisor].map(|operand| self.resize_unsigned(operand, narrow));
        Some(self.resize_unsigned(self.apply(function, narrow, &operands), self.width(dividend)))
    }

    /// The least of one or more operands, read as unsigned.
    pub fn umin(self, operands: &[Expr<'db>]) -> Expr<'db> {
        self.extreme(false, false, operands)
    }

    /// The greatest of one or more operands, read as unsigned.
    pub fn umax(self, operands: &[Expr<'db>]) -> Expr<'db> {
        self.extreme(false, true, operands)
    }

    /// The least of one or more operands, read as signed.
    pub fn smin(self, operands: &[Expr<'db>]) -> Expr<'db> {
        self.extreme(true, false, operands)
    }

    /// The greatest of one or more operands, read as signed.
    pub fn smax(self, operands: &[Expr<'db>]) -> Expr<'db> {
        self.extreme(true, true, operands)
    }

    /// The lesser of the two, read as signed or as unsigned.
    pub fn minimum(self, signed: bool, left: Expr<'db>, right: Expr<'db>) -> Expr<'db> {
        self.extreme(signed, false, &[left, right])
    }

    /// The greater of the two, read as signed or as unsigned.
    pub fn maximum(self, signed: bool, left: Expr<'db>, right: Expr<'db>) -> Expr<'db> {
        self.extreme(signed, true, &[left, right])
    }

    /// The least or the greatest of one or more operands.
    pub fn extreme(self, signed: bool, greatest: bool, operands: &[Expr<'db>]) -> Expr<'db> {
        let function = Function::Extreme { signed, greatest };
        let mut all = Operands::new();
        for &operand in operands {
            let inner =
                self.as_applied(operand, function).filter(|inner| inner.len() < MAX_COMPARED);
            all.extend_from_slice(inner.unwrap_or(&[operand]));
        }
        all.sort_by_key(|&operand| self.node(operand).order());
        all.dedup();
        let at_most = Predicate::less(signed, false);
        let beats = |one: Expr<'db>, other: Expr<'db>| {
            let (low, high) = if greatest { (other, one) } else { (one, other) };
            self.range(low).always(at_most, &self.range(high))
        };
        let mut position = 0;
        while position < all.len() {
            let mut rivals =
                all.iter().enumerate().take(MAX_COMPARED).filter(|&(at, _)| at != position);
            if rivals.any(|(_, &rival)| beats(rival, all[position])) {
                all.remove(position);
            } else {
                position += 1;
            }
        }
        if let [only] = all[..] {
            only
        } else {
            self.intern_application(function, self.width(all[0]), &all)
        }
    }
}

impl Function {
    /// The function's value for constant operands.
    pub fn evaluate(self, width: u32, operands: &[Int]) -> Int {
        let (first, last) = (operands[0].unsigned(), operands[operands.len() - 1].unsigned());
        match self {
            Function::Product => operands[1..].iter().fold(operands[0], |all, &next| all * next),
            Function::Truncate => operands[0].resize(width, false),
            Function::Extend { signed } => operands[0].resize(width, signed),
            Function::Extreme { signed, greatest } => {
                let better = |best: Int, &next: &Int| {
                    if best.compare(Predicate::less(signed, true), next) == greatest {
                        next
                    } else {
                        best
                    }
                };
                operands.iter().fold(operands[0], better)
            }
            Function::Divide => Int::new(width, first.checked_div(last).unwrap_or(first)),
            Function::Remainder => Int::new(width, first.checked_rem(last).unwrap_or(first)),
            Function::ShiftRight => Int::new(width, if last < 128 { first >> last } else { 0 }),
            Function::Power => {
                let bits = (0..128 - last.leading_zeros()).rev();
                bits.fold(Int::one(width), |power, bit| {
                    if last >> bit & 1 == 1 { power * power * operands[0] } else { power * power }
                })
            }
            Function::BitLength => Int::new(width, (128 - first.leading_zeros()).into()),
            Function::SquareRoot => {
                Int::new(width, first.checked_sub(1).map_or(0, |below| below.isqrt() + 1))
            }
        }
    }
}

/// The number that an odd one multiplies to one. Each step of Newton's method doubles the good
/// bits.
pub(crate) fn inverse(odd: Int) -> Int {
    let two = Int::new(odd.width(), 2);
    (0..7).fold(odd, |guess, _| guess * (two - odd * guess))
}
