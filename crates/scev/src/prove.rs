//! Proves comparisons, from ranges, dominating conditions, loop counts and induction.
//!
//! Both sides are lifted to polynomials over the unbounded integers, as far as they are known not
//! to wrap. The goal is then `polynomial >= 0`, and a bounded search subtracts known facts from it
//! until the ranges of what is left suffice.

mod facts;
mod lift;
mod polynomial;
mod search;

use chrec_analysis::{Condition, LoopId};
use chrec_ir::{BlockId, Int, Predicate, ValueId};

use crate::{Analysis, Expr, Range};
use polynomial::Polynomial;
use search::Prover;

/// The widest integers that are lifted. Wider ones are compared by their ranges alone.
const MAX_WIDTH: u32 = 64;

impl<'db> Analysis<'db> {
    /// Whether two values compare so at the start of `block`, unless one is poison.
    pub fn proves(self, predicate: Predicate, operands: [ValueId; 2], block: BlockId) -> bool {
        self.proves_assuming(predicate, operands, block, &[])
    }

    pub(crate) fn proves_assuming(
        self,
        predicate: Predicate,
        operands: [ValueId; 2],
        block: BlockId,
        assumed: &[Condition],
    ) -> bool {
        let here = self.within(self.flow.loops.innermost(block));
        let usable = |&operand: &ValueId| {
            self.is_comparable(self.body().ty(operand)) && self.is_in_scope(operand, block)
        };
        if !operands.iter().all(usable) {
            return false;
        }
        let [left, right] = operands.map(|operand| self.evolution(operand).expr);
        let ranges = [(operands[0], left), (operands[1], right)].map(|(value, expr)| {
            let is_own_view =
                self.flow.loop_of(value).is_none_or(|id| Some(id) == here.scope.within);
            if is_own_view {
                here.value_range(value)
            } else {
                here.value_range(value).intersect(here.range(expr))
            }
        });
        if let Some(answer) = here.decide_without_search(predicate, [left, right], ranges) {
            return answer;
        }
        let mut prover = Prover::at(here, block);
        for &condition in assumed {
            prover.assume(condition);
        }
        prover.compare(predicate, |prover, signed| {
            prover.lift_value(operands[0], signed).zip(prover.lift_value(operands[1], signed))
        })
    }

    /// Whether two expressions compare so at the start of `block`.
    pub(crate) fn proves_at(
        self,
        block: BlockId,
        predicate: Predicate,
        left: Expr<'db>,
        right: Expr<'db>,
    ) -> bool {
        let here = self.within(self.flow.loops.innermost(block));
        let ranges = [here.range(left), here.range(right)];
        if let Some(answer) = here.decide_without_search(predicate, [left, right], ranges) {
            return answer;
        }
        let mut prover = Prover::at(here, block);
        prover.maybe_poison.extend([left, right]);
        prover.compare(predicate, |prover, signed| {
            prover.lift(left, signed).zip(prover.lift(right, signed))
        })
    }

    /// Whether two invariant expressions compare so when the loop is entered.
    pub fn proves_on_entry(
        self,
        id: LoopId,
        predicate: Predicate,
        left: Expr<'db>,
        right: Expr<'db>,
    ) -> bool {
        self.proves_at(self.flow.loops[id].header, predicate, left, right)
    }

    /// The answer, where a search would add nothing to it.
    fn decide_without_search(
        self,
        predicate: Predicate,
        [left, right]: [Expr<'db>; 2],
        [one, other]: [Range; 2],
    ) -> Option<bool> {
        if one.always(predicate.inverse(), &other) {
            return Some(false);
        }
        if one.always(predicate, &other) {
            return Some(true);
        }
        match self.constant_difference(left, right) {
            Some(gap) if gap.is_zero() => Some(!predicate.is_strict()),
            Some(_) if predicate.is_equality() => Some(predicate == Predicate::Ne),
            _ if predicate == Predicate::Ne
                && self.range(self.subtract(left, right)).is_non_zero() =>
            {
                Some(true)
            }
            _ if self.width(left) > MAX_WIDTH => Some(false),
            _ => None,
        }
    }

    /// Whether `start + step * count` has not passed the end of its type that it moves towards.
    pub(crate) fn proves_last_value_fits(
        self,
        id: LoopId,
        [start, step, count]: [Expr<'db>; 3],
        signed: bool,
        rising: bool,
    ) -> bool {
        let mut prover = Prover::at(self, self.flow.loops[id].header);
        let mut goal = || {
            let last = prover
                .lift(start, signed)?
                .add(&prover.lift(step, true)?.multiply(&prover.lift_count(count)?)?, 1)?;
            let (least, greatest) = limits(self.width(start), signed);
            if rising {
                Polynomial::constant(greatest).add(&last, -1)
            } else {
                last.add(&Polynomial::constant(least), -1)
            }
        };
        goal().is_some_and(|goal| prover.prove(&goal))
    }
}

/// The least and greatest numbers of a type of at most [`MAX_WIDTH`] bits.
fn limits(width: u32, signed: bool) -> (i128, i128) {
    let read = |bound: Int| if signed { bound.signed() } else { bound.unsigned() as i128 };
    (read(Int::least(width, signed)), read(Int::greatest(width, signed)))
}
