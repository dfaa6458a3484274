//! Selects, and phis that merge the paths of one iteration.

use chrec_ir::{Int, Op, Predicate, ValueId};

use super::instructions::Evaluator;
use crate::{Evolution, Expr};

impl<'db> Evaluator<'db> {
    pub(super) fn merge(&mut self, phi: ValueId) -> Option<Evolution<'db>> {
        let analysis = self.analysis;
        if !analysis.is_forward_merge(phi) {
            return None;
        }
        if let Some(select) = analysis.as_select(phi) {
            return self.select(select);
        }
        let (&first, rest) = analysis.body().get(phi).operands.split_first()?;
        let first = self.get(first);
        if !rest.iter().all(|&other| is_same(self.get(other), first)) {
            return None;
        }
        // The first arm's flags say nothing of the paths through the others.
        Some(Evolution { base: first.base, ..first.expr.into() })
    }

    pub(super) fn select(
        &mut self,
        [condition, if_true, if_false]: [ValueId; 3],
    ) -> Option<Evolution<'db>> {
        let analysis = self.analysis;
        let known = self.truth(condition).or(analysis.body().as_int(condition).map(Int::is_one));
        if let Some(truth) = known {
            let arm = self.get(if truth { if_true } else { if_false });
            return Some(Evolution { base: arm.base, ..arm.expr.into() });
        }
        let (one, other) = (self.get(if_true), self.get(if_false));
        if one.base != other.base {
            return None;
        }
        let difference = analysis.constant_difference(one.expr, other.expr);
        let expr = if difference.is_some_and(Int::is_zero) {
            one.expr
        } else if let Some(min_max) = self.min_max(condition, one.expr, other.expr) {
            min_max
        } else {
            // `c ? x + k : x` is `x + k * zext(c)`.
            let difference = difference?;
            let chosen = analysis.resize_unsigned(self.expr(condition), difference.width());
            analysis.add(other.expr, analysis.scale(chosen, difference))
        };
        Some(Evolution { base: one.base, ..expr.into() })
    }

    /// `a < b ? a + x : b + x` and its kin.
    fn min_max(
        &mut self,
        condition: ValueId,
        mut one: Expr<'db>,
        mut other: Expr<'db>,
    ) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        let compare = analysis.body().get(condition);
        let Op::Compare(mut predicate) = compare.op else { return None };
        let block = compare.block?;
        let usable = |&operand: &ValueId| {
            analysis.is_comparable(analysis.body().ty(operand))
                && analysis.is_in_scope(operand, block)
        };
        if !compare.operands.iter().all(usable) {
            return None;
        }
        let (width, signed) = (analysis.width(one), predicate.is_signed());
        let [left, right] = [0, 1].map(|side| self.expr(compare.operands[side]));
        if analysis.width(left) > width {
            return None;
        }
        let [left, right] = [left, right].map(|side| analysis.resize(side, width, signed));
        if predicate == Predicate::Ne {
            (predicate, one, other) = (Predicate::Eq, other, one);
        }
        let constant = analysis.as_constant(right);
        if predicate == Predicate::Eq {
            // `a == b ? b + x : a + x` is `a + x` either way.
            if analysis.subtract(one, other) == analysis.subtract(right, left) {
                return Some(other);
            }
            // `x == 0` is `x <=u 0`.
            if !constant?.is_zero() {
                return None;
            }
            predicate = Predicate::Ule;
        }
        // `x < 5` is also `x <= 4`, and the arm may name either.
        let rises = predicate.is_greater() == predicate.is_strict();
        let end = if rises { Int::greatest(width, signed) } else { Int::least(width, signed) };
        let has_neighbour = constant.is_some_and(|constant| constant != end);
        let neighbour = has_neighbour.then(|| analysis.plus(right, if rises { 1 } else { -1 }));
        let difference = analysis.subtract(one, other);
        [Some(right), neighbour].into_iter().flatten().find_map(|right| {
            let (taken, greatest) = match analysis.subtract(left, right) {
                gap if gap == difference => (left, predicate.is_greater()),
                gap if analysis.negate(gap) == difference => (right, !predicate.is_greater()),
                _ => return None,
            };
            Some(analysis.add(
                analysis.extreme(signed, greatest, &[left, right]),
                analysis.subtract(one, taken),
            ))
        })
    }
}

fn is_same<'db>(one: Evolution<'db>, other: Evolution<'db>) -> bool {
    (one.expr, one.base) == (other.expr, other.base)
}
