//! The value of an expression on another iteration.

use chrec_analysis::LoopId;
use chrec_ir::Int;
use salsa::Database;

use super::{Terms, inverse};
use crate::analysis::{Scope, with_stack};
use crate::expr::Operands;
use crate::{Analysis, Expr, Function, Kind, Term};

/// With a count over more exits than this, the last values would be too long to be of use.
const MAX_EXITS: usize = 16;

/// Which iteration is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
enum Iteration<'db> {
    /// The one after this many back edges, as an unsigned number of any width.
    Number(Expr<'db>),
    Previous,
}

#[salsa::tracked(returns(copy))]
fn moved<'db>(
    db: &'db dyn Database,
    scope: Scope<'db>,
    expr: Expr<'db>,
    id: LoopId,
    to: Iteration<'db>,
) -> Option<Expr<'db>> {
    let analysis = Analysis::of(db, scope);
    with_stack(|| match analysis.kind(expr) {
        Kind::Sum(constant, terms) => {
            let term = |term: &Term<'db>| {
                Some(Term { expr: analysis.move_to(term.expr, id, to)?, ..*term })
            };
            Some(analysis.sum(*constant, &terms.iter().map(term).collect::<Option<Terms<'db>>>()?))
        }
        Kind::Apply(function, operands) => {
            let to = match to {
                Iteration::Number(count) => {
                    Iteration::Number(analysis.count_for(*function, operands, count)?)
                }
                Iteration::Previous => to,
            };
            let operands: Operands<'db> = operands
                .iter()
                .map(|&operand| analysis.move_to(operand, id, to))
                .collect::<Option<_>>()?;
            Some(analysis.apply(*function, analysis.width(expr), &operands))
        }
        _ => None,
    })
}

impl<'db> Analysis<'db> {
    /// What `expr` is once the loop has taken `count` back edges, if it has a closed form.
    pub fn at_iteration(self, expr: Expr<'db>, id: LoopId, count: Expr<'db>) -> Option<Expr<'db>> {
        self.move_to(expr, id, Iteration::Number(count))
    }

    /// What `expr` is on the loop's last iteration, if it changes and that has a closed form.
    pub fn last_value(self, expr: Expr<'db>, id: LoopId) -> Option<Expr<'db>> {
        let (node, depth) = (self.node(expr), self.flow.loops[id].depth);
        if node.depth != depth || node.unknown_depth >= depth {
            return None;
        }
        let count = self.trip_count(id).exact.ok()?;
        if self.kind(count).operands().nth(MAX_EXITS).is_some() {
            return None;
        }
        self.at_iteration(expr, id, count)
    }

    /// What `expr` was one iteration earlier.
    pub(crate) fn one_iteration_back(self, expr: Expr<'db>, id: LoopId) -> Option<Expr<'db>> {
        self.move_to(expr, id, Iteration::Previous)
    }

    /// How many back edges the loop has taken. No program runs long enough for 64 bits to wrap.
    pub fn iteration_number(self, id: LoopId) -> Expr<'db> {
        self.recurrence(id, &[self.number(64, 0), self.number(64, 1)])
    }

    fn move_to(self, expr: Expr<'db>, id: LoopId, to: Iteration<'db>) -> Option<Expr<'db>> {
        let (node, depth) = (self.node(expr), self.flow.loops[id].depth);
        match (&node.kind, to) {
            _ if node.depth < depth => Some(expr),
            _ if node.depth > depth || node.unknown_depth == depth => None,
            // Newton's formula: `{a,+,b,+,c}` is `a + b * (n choose 1) + c * (n choose 2)`.
            (Kind::Recurrence(_, operands), Iteration::Number(count)) => {
                let mut total = operands[0];
                for (choose, &operand) in (1..).zip(&operands[1..]) {
                    let times = self.binomial(count, choose, node.width)?;
                    total = self.add(total, self.multiply(operand, times));
                }
                Some(total)
            }
            (Kind::Recurrence(_, operands), Iteration::Previous) => {
                let mut earlier = operands.clone();
                for next in (1..earlier.len()).rev() {
                    earlier[next - 1] = self.subtract(earlier[next - 1], earlier[next]);
                }
                Some(self.recurrence(id, &earlier))
            }
            _ => moved(self.db, self.scope, expr, id, to),
        }
    }

    /// Shifts, powers and rings are written with a 64-bit iteration number. No run makes that wrap,
    /// but a closed form can be asked for at any count.
    fn count_for(
        self,
        function: Function,
        operands: &[Expr<'db>],
        count: Expr<'db>,
    ) -> Option<Expr<'db>> {
        let fits = |bits: u32| self.range(count).unsigned.1.unsigned() >> bits == 0;
        let is_even =
            || self.as_constant(operands[0]).is_some_and(|base| base.trailing_zeros() > 0);
        let from_zero = |counter: Expr<'db>| match self.kind(counter) {
            Kind::Recurrence(_, parts) => self.as_constant(parts[0]).is_some_and(Int::is_zero),
            _ => false,
        };
        match function {
            Function::ShiftRight | Function::Power if fits(48) => Some(count),
            // Nothing is left after as many steps as there are bits. A phi that trails the shift
            // starts below zero, and needs more. The amount is a positive multiple of this loop's
            // own iteration number: only its phis make these functions, from an invariant first
            // operand, and their last values never enter the expressions of an outer loop.
            Function::ShiftRight | Function::Power
                if from_zero(operands[1]) && (function == Function::ShiftRight || is_even()) =>
            {
                Some(self.umin(&[count, self.number(self.width(count), Int::MAX_WIDTH.into())]))
            }
            Function::ShiftRight => None,
            Function::Power => fits(63).then_some(count),
            Function::Remainder if self.width(operands[0]) == 64 => {
                (fits(62) || fits(64) && from_zero(operands[0])).then_some(count)
            }
            _ => Some(count),
        }
    }

    /// `count` choose `choose`, in `width` bits.
    pub(crate) fn binomial(self, count: Expr<'db>, choose: u32, width: u32) -> Option<Expr<'db>> {
        let resized = self.resize_unsigned(count, width);
        if choose == 1 {
            return Some(resized);
        }
        if choose == 2 && self.width(count) > 1 {
            // Half of whichever of n and n - 1 is even, times the other.
            let half =
                self.resize_unsigned(self.divide(count, self.number(self.width(count), 2)), width);
            let odd = self.resize_unsigned(self.resize_unsigned(count, 1), width);
            return Some(self.multiply(half, self.plus(self.add(resized, odd), -1)));
        }
        // The factorial's twos are divided out in a wider type, and its odd part has an inverse.
        let factorial: u128 = (1..=choose.into()).try_fold(1_u128, u128::checked_mul)?;
        let twos = factorial.trailing_zeros();
        let wide = width + twos;
        if wide > Int::MAX_WIDTH {
            return None;
        }
        let count = self.resize_unsigned(count, wide);
        let falling = (1..choose).fold(count, |product, less| {
            self.multiply(product, self.plus(count, -i128::from(less)))
        });
        let halved = self.divide(falling, self.constant(Int::new(wide, 1 << twos)));
        let halved = self.resize_unsigned(halved, width);
        Some(self.scale(halved, inverse(Int::new(width, factorial >> twos))))
    }
}
