//! Truncation and extension.
//!
//! Truncation goes through any sum or product, since low bits depend on low bits alone. Extension
//! goes through one only if the ranges show how often it wraps, which is usually never.

use chrec_ir::Int;
use salsa::Database;

use super::polynomial::Terms;
use crate::analysis::{Scope, with_stack};
use crate::expr::Operands;
use crate::{Analysis, Expr, Function, Kind, Term};

#[salsa::tracked(returns(copy))]
fn folded_cast<'db>(
    db: &'db dyn Database,
    scope: Scope<'db>,
    expr: Expr<'db>,
    width: u32,
    signed: bool,
) -> Expr<'db> {
    with_stack(|| Analysis::of(db, scope).fold_cast(expr, width, signed))
}

impl<'db> Analysis<'db> {
    /// Truncates, or extends with the sign or with zeros.
    pub fn resize(self, expr: Expr<'db>, width: u32, signed: bool) -> Expr<'db> {
        let node = self.node(expr);
        match node.kind {
            _ if node.width == width => expr,
            Kind::Constant(value) => self.constant(value.resize(width, signed)),
            Kind::Unknown(_) => self.fold_cast(expr, width, signed),
            _ => folded_cast(self.db, self.scope, expr, width, signed && width > node.width),
        }
    }

    /// Truncates, or extends with zeros.
    #[inline]
    pub fn resize_unsigned(self, expr: Expr<'db>, width: u32) -> Expr<'db> {
        self.resize(expr, width, false)
    }

    /// Truncates, or extends with the sign.
    #[inline]
    pub fn resize_signed(self, expr: Expr<'db>, width: u32) -> Expr<'db> {
        self.resize(expr, width, true)
    }

    fn fold_cast(self, expr: Expr<'db>, width: u32, signed: bool) -> Expr<'db> {
        if width < self.width(expr) {
            return self
                .truncated(expr, width)
                .unwrap_or_else(|| self.intern_application(Function::Truncate, width, &[expr]));
        }
        self.extended(expr, width, signed)
            .unwrap_or_else(|| self.intern_application(Function::Extend { signed }, width, &[expr]))
    }

    fn truncated(self, expr: Expr<'db>, width: u32) -> Option<Expr<'db>> {
        let narrow = |&operand: &Expr<'db>| self.resize_unsigned(operand, width);
        Some(match self.kind(expr) {
            Kind::Sum(constant, terms) => {
                let narrow_term = |term: &Term<'db>| Term {
                    factor: term.factor.resize(width, false),
                    expr: narrow(&term.expr),
                };
                self.sum(
                    constant.resize(width, false),
                    &terms.iter().map(narrow_term).collect::<Terms<'db>>(),
                )
            }
            Kind::Recurrence(id, operands) => {
                self.recurrence(*id, &operands.iter().map(narrow).collect::<Operands<'db>>())
            }
            Kind::Apply(Function::Product, factors) => {
                factors.iter().map(narrow).reduce(|all, next| self.multiply(all, next))?
            }
            Kind::Apply(Function::Truncate, operands) => narrow(&operands[0]),
            Kind::Apply(Function::Extend { signed }, operands) => {
                self.resize(operands[0], width, *signed)
            }
            _ => return None,
        })
    }

    fn extended(self, expr: Expr<'db>, width: u32, signed: bool) -> Option<Expr<'db>> {
        match self.kind(expr) {
            Kind::Apply(Function::Extend { signed: inner }, operands) if signed || !inner => {
                Some(self.resize(operands[0], width, *inner))
            }
            Kind::Apply(Function::Truncate, operands) => self
                .range(operands[0])
                .fits(self.width(expr), signed)
                .then(|| self.resize(operands[0], width, signed)),
            Kind::Apply(Function::Product, factors) => {
                let (low, high) = self.exact_product(factors, signed)?;
                if uniform_wrap(low, high, self.width(expr), signed)? != 0 {
                    return None;
                }
                factors
                    .iter()
                    .map(|&factor| self.resize(factor, width, signed))
                    .reduce(|all, next| self.multiply(all, next))
            }
            Kind::Sum(constant, terms) => [signed, !signed].into_iter().find_map(|terms_signed| {
                let (low, high) = self.exact_sum(*constant, terms, terms_signed)?;
                let excess = uniform_wrap(low, high, constant.width(), signed)?;
                let wide = |term: &Term<'db>| Term {
                    factor: term.factor.resize(width, true),
                    expr: self.resize(term.expr, width, terms_signed),
                };
                let constant = Int::from_signed(width, constant.signed().wrapping_sub(excess));
                Some(self.sum(constant, &terms.iter().map(wide).collect::<Terms<'db>>()))
            }),
            Kind::Recurrence(id, operands) if operands.len() == 2 => {
                let step_signed = self.stays_in_range(expr, signed)?;
                let start = self.resize(operands[0], width, signed);
                let step = self.resize(operands[1], width, step_signed);
                Some(self.recurrence(*id, &[start, step]))
            }
            // Prefer `zext` where the sign is plainly clear, so that the two spellings meet.
            Kind::Apply(Function::Divide | Function::Remainder | Function::BitLength, _)
                if signed =>
            {
                self.within(None)
                    .range(expr)
                    .is_non_negative()
                    .then(|| self.resize(expr, width, false))
            }
            _ => None,
        }
    }

    /// The bounds of a sum over the unbounded integers. Its constants are read as signed.
    pub(crate) fn exact_sum(
        self,
        constant: Int,
        terms: &[Term<'db>],
        signed: bool,
    ) -> Option<(i128, i128)> {
        terms.iter().try_fold((constant.signed(), constant.signed()), |(low, high), term| {
            let factor = term.factor.signed();
            let (least, most) =
                multiply_bounds(self.range(term.expr).numbers(signed)?, (factor, factor))?;
            Some((low.checked_add(least)?, high.checked_add(most)?))
        })
    }

    /// The bounds of a product over the unbounded integers.
    pub(crate) fn exact_product(self, factors: &[Expr<'db>], signed: bool) -> Option<(i128, i128)> {
        factors.iter().try_fold((1, 1), |all, &factor| {
            multiply_bounds(all, self.range(factor).numbers(signed)?)
        })
    }
}

/// The bounds of a product, from those of its two factors.
#[inline]
pub(crate) fn multiply_bounds(one: (i128, i128), other: (i128, i128)) -> Option<(i128, i128)> {
    // Most factors in proofs are these, and checking a product of this width is slow.
    match one {
        (1, 1) => return Some(other),
        (-1, -1) => return other.1.checked_neg().zip(other.0.checked_neg()),
        _ => {}
    }
    let corners = [
        one.0.checked_mul(other.0)?,
        one.0.checked_mul(other.1)?,
        one.1.checked_mul(other.0)?,
        one.1.checked_mul(other.1)?,
    ];
    corners.into_iter().min().zip(corners.into_iter().max())
}

/// What wrapping to `width` bits takes off every number from `low` to `high`, if it is the same.
pub(crate) fn uniform_wrap(low: i128, high: i128, width: u32, signed: bool) -> Option<i128> {
    let excess = |number: i128| {
        let wrapped = Int::from_signed(width, number);
        number.checked_sub(if signed {
            wrapped.signed()
        } else {
            wrapped.unsigned().try_into().ok()?
        })
    };
    excess(low).filter(|&first| Some(first) == excess(high))
}
