//! Sums, products and recurrences.

use chrec_analysis::LoopId;
use chrec_ir::Int;
use smallvec::SmallVec;

use crate::expr::Operands;
use crate::{Analysis, Expr, Function, Kind, Node, Term};

/// A product of sums is multiplied out only up to this weight.
const MAX_DISTRIBUTED_WEIGHT: u32 = 48;
/// The highest degree of a product of recurrences.
const MAX_DEGREE: usize = 4;

pub(crate) type Terms<'db> = SmallVec<[Term<'db>; 6]>;

impl<'db> Analysis<'db> {
    /// The wrapping sum of two expressions of one width.
    pub fn add(self, left: Expr<'db>, right: Expr<'db>) -> Expr<'db> {
        let factor = Int::one(self.width(left));
        self.sum(
            Int::zero(factor.width()),
            &[Term { factor, expr: left }, Term { factor, expr: right }],
        )
    }

    /// The wrapping difference of two expressions of one width.
    pub fn subtract(self, left: Expr<'db>, right: Expr<'db>) -> Expr<'db> {
        let factor = Int::one(self.width(left));
        self.sum(
            Int::zero(factor.width()),
            &[Term { factor, expr: left }, Term { factor: -factor, expr: right }],
        )
    }

    /// `expr` plus a constant of its width.
    pub fn offset(self, expr: Expr<'db>, offset: Int) -> Expr<'db> {
        if offset.is_zero() {
            expr
        } else {
            self.sum(offset, &[Term { factor: Int::one(offset.width()), expr }])
        }
    }

    /// `expr` plus a small number.
    pub fn plus(self, expr: Expr<'db>, offset: i128) -> Expr<'db> {
        self.offset(expr, Int::from_signed(self.width(expr), offset))
    }

    /// `expr` times a constant of its width.
    pub fn scale(self, expr: Expr<'db>, factor: Int) -> Expr<'db> {
        if factor.is_one() {
            expr
        } else {
            self.sum(Int::zero(factor.width()), &[Term { factor, expr }])
        }
    }

    /// Zero minus `expr`.
    pub fn negate(self, expr: Expr<'db>) -> Expr<'db> {
        self.scale(expr, Int::all_ones(self.width(expr)))
    }

    /// All bits flipped, which turns both orders round.
    pub fn complement(self, expr: Expr<'db>) -> Expr<'db> {
        let minus_one = Int::all_ones(self.width(expr));
        self.sum(minus_one, &[Term { factor: minus_one, expr }])
    }

    /// `left - right`, if that is a constant.
    pub fn constant_difference(self, left: Expr<'db>, right: Expr<'db>) -> Option<Int> {
        let (one, other) = (self.node(left), self.node(right));
        if left == right {
            return Some(Int::zero(one.width));
        }
        if one.hash_without_offset != other.hash_without_offset || one.width != other.width {
            return None;
        }
        self.as_constant(self.subtract(left, right))
    }

    /// `constant` plus the terms, which may be any expressions.
    pub fn sum(self, mut constant: Int, parts: &[Term<'db>]) -> Expr<'db> {
        let mut terms = Terms::new();
        for &Term { factor, expr } in parts {
            match self.kind(expr) {
                Kind::Constant(value) => constant = constant + factor * *value,
                Kind::Sum(value, inner) => {
                    constant = constant + factor * *value;
                    terms.extend(
                        inner
                            .iter()
                            .map(|term| Term { factor: factor * term.factor, expr: term.expr }),
                    );
                }
                _ => terms.push(Term { factor, expr }),
            }
        }
        let recurrences = terms.iter().filter_map(|term| match self.node(term.expr) {
            Node { kind: Kind::Recurrence(id, _), depth, .. } => Some((*depth, *id)),
            _ => None,
        });
        if let Some((_, id)) = recurrences.max() {
            let expr = self.merge_into_recurrence(id, constant, &mut terms);
            if terms.is_empty() {
                return expr;
            }
            constant = Int::zero(constant.width());
            terms.push(Term { factor: Int::one(constant.width()), expr });
            if self.is_invariant(expr, id) {
                return self.sum(constant, &terms);
            }
        }
        terms.sort_by_key(|term| self.node(term.expr).order());
        terms.dedup_by(|next, kept| {
            let is_like = kept.expr == next.expr;
            if is_like {
                kept.factor = kept.factor + next.factor;
            }
            is_like
        });
        terms.retain(|term| !term.factor.is_zero());
        match terms[..] {
            [] => self.constant(constant),
            [only] if only.factor.is_one() && constant.is_zero() => only.expr,
            _ => Node::intern(
                self.db,
                Kind::Sum(constant, SmallVec::from_slice(&terms)),
                constant.width(),
                0,
            ),
        }
    }

    /// Takes the loop's recurrences and all that is invariant in it out of `terms`, as one.
    fn merge_into_recurrence(self, id: LoopId, constant: Int, terms: &mut Terms<'db>) -> Expr<'db> {
        let mut columns: SmallVec<[Terms<'db>; 2]> = smallvec::smallvec![Terms::new(); 2];
        terms.retain(|&mut Term { factor, expr }| {
            match self.kind(expr) {
                Kind::Recurrence(own, operands) if *own == id => {
                    columns.resize(columns.len().max(operands.len()), Terms::new());
                    for (column, &expr) in columns.iter_mut().zip(operands) {
                        column.push(Term { factor, expr });
                    }
                }
                _ if self.is_invariant(expr, id) => columns[0].push(Term { factor, expr }),
                _ => return true,
            }
            false
        });
        let column = |(position, column): (usize, &Terms<'db>)| {
            let constant = if position == 0 { constant } else { Int::zero(constant.width()) };
            match column[..] {
                [only] if only.factor.is_one() && constant.is_zero() => only.expr,
                _ => self.sum(constant, column),
            }
        };
        self.recurrence(id, &columns.iter().enumerate().map(column).collect::<Operands<'db>>())
    }

    /// The operands must be invariant in the loop.
    pub fn recurrence(self, id: LoopId, mut operands: &[Expr<'db>]) -> Expr<'db> {
        while let [rest @ .., last] = operands
            && !rest.is_empty()
            && self.as_constant(*last).is_some_and(Int::is_zero)
        {
            operands = rest;
        }
        if let [only] = operands {
            return *only;
        }
        let kind = Kind::Recurrence(id, Operands::from_slice(operands));
        Node::intern(self.db, kind, self.width(operands[0]), self.flow.loops[id].depth)
    }

    /// The wrapping product of two expressions of one width.
    pub fn multiply(self, mut left: Expr<'db>, mut right: Expr<'db>) -> Expr<'db> {
        if self.node(left).depth < self.node(right).depth {
            (left, right) = (right, left);
        }
        let (one, other) = (self.node(left), self.node(right));
        let light = one.weight.saturating_mul(other.weight) <= MAX_DISTRIBUTED_WEIGHT;
        let distribute = |constant: Int, terms: &[Term<'db>], by: Expr<'db>| {
            let products =
                terms.iter().map(|term| Term { expr: self.multiply(term.expr, by), ..*term });
            let all: Terms<'db> = products.chain([Term { factor: constant, expr: by }]).collect();
            self.sum(Int::zero(one.width), &all)
        };
        match (&one.kind, &other.kind) {
            (Kind::Constant(factor), _) => return self.scale(right, *factor),
            (_, Kind::Constant(factor)) => return self.scale(left, *factor),
            (Kind::Recurrence(id, operands), _) if other.depth < one.depth => {
                let scaled: Operands<'db> =
                    operands.iter().map(|&operand| self.multiply(operand, right)).collect();
                return self.recurrence(*id, &scaled);
            }
            (Kind::Recurrence(id, first), Kind::Recurrence(_, second))
                if first.len() + second.len() <= MAX_DEGREE + 2 =>
            {
                return self.multiply_recurrences(*id, left, right, first.len() + second.len() - 1);
            }
            (Kind::Sum(constant, terms), _) if light => return distribute(*constant, terms, right),
            (_, Kind::Sum(constant, terms)) if light => return distribute(*constant, terms, left),
            _ => {}
        }
        let mut factors = Operands::new();
        for side in [left, right] {
            factors.extend_from_slice(self.as_applied(side, Function::Product).unwrap_or(&[side]));
        }
        factors.sort_by_key(|&factor| self.node(factor).order());
        self.intern_application(Function::Product, one.width, &factors)
    }

    /// The operands of a recurrence are the forward differences of its first values.
    fn multiply_recurrences(
        self,
        id: LoopId,
        left: Expr<'db>,
        right: Expr<'db>,
        length: usize,
    ) -> Expr<'db> {
        let first_values = |expr: Expr<'db>| {
            let mut operands: Operands<'db> = self.kind(expr).operands().collect();
            std::iter::repeat_with(move || {
                let value = operands[0];
                for next in 1..operands.len() {
                    operands[next - 1] = self.add(operands[next - 1], operands[next]);
                }
                value
            })
        };
        let products = first_values(left)
            .zip(first_values(right))
            .map(|(one, other)| self.multiply(one, other));
        let mut values: Operands<'db> = products.take(length).collect();
        for done in 1..length {
            for at in (done..length).rev() {
                values[at] = self.subtract(values[at], values[at - 1]);
            }
        }
        self.recurrence(id, &values)
    }
}
