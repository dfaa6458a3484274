//! Selects, and phis that merge the paths of one iteration.

use chrec_ir::{Int, Op, Predicate, ValueId};

use super::instructions::Evaluator;
use crate::{Evolution, Expr};

impl<'db> Evaluator<'db> {
    pub(super) fn merge(&mut self, phi: ValueId) -> Option<Evolution<'db>> {
        let analysis = self.analysis;
        analysis.is_forward_merge(phi).then_some(())?;
        if let Some(select) = analysis.as_select(phi) {
            return self.select(select);
        }
        let (first, rest) = analysis.body().get(phi).operands.split_first()?;
        let first = self.get(*first);
        rest.iter()
            .all(|&other| is_same(self.get(other), first))
            .then(|| Evolution { base: first.base, ..first.expr.into() })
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
        (one.base == other.base).then_some(())?;
        let difference = analysis.constant_difference(one.expr, other.expr);
        let expr = match difference {
            Some(difference) if difference.is_zero() => one.expr,
            _ => self.extreme(condition, one.expr, other.expr).or_else(|| {
                let chosen = analysis.resize(self.expr(condition), difference?.width(), false);
                Some(analysis.add(other.expr, analysis.scale(chosen, difference?)))
            })?,
        };
        Some(Evolution { base: one.base, ..expr.into() })
    }

    /// `a < b ? a + x : b + x` and its kin.
    fn extreme(
        &mut self,
        condition: ValueId,
        mut one: Expr<'db>,
        mut other: Expr<'db>,
    ) -> Option<Expr<'db>> {
        let (analysis, compare) = (self.analysis, self.analysis.body().get(condition));
        let Op::Compare(mut predicate) = compare.op else { return None };
        let block = compare.block?;
        let usable = |&operand: &ValueId| {
            analysis.is_comparable(analysis.body().ty(operand))
                && analysis.is_in_scope(operand, block)
        };
        compare.operands.iter().all(usable).then_some(())?;
        let (width, signed) = (analysis.width(one), predicate.is_signed());
        let [left, right] = [0, 1].map(|side| self.expr(compare.operands[side]));
        (analysis.width(left) <= width).then_some(())?;
        let [left, right] = [left, right].map(|side| analysis.resize(side, width, signed));
        if predicate == Predicate::Ne {
            (predicate, one, other) = (Predicate::Eq, other, one);
        }
        let constant = analysis.as_constant(right);
        if predicate == Predicate::Eq {
            if analysis.subtract(one, other) == analysis.subtract(right, left) {
                return Some(other);
            }
            // `x == 0` is `x <u 1`.
            constant.filter(|constant| constant.is_zero())?;
            predicate = Predicate::Ule;
        }
        // `x < 5` is also `x <= 4`, and the arm may name either.
        let rises = predicate.is_greater() == predicate.is_strict();
        let neighbour = constant.filter(|&constant| {
            constant != if rises { Int::greatest(width, signed) } else { Int::least(width, signed) }
        });
        let neighbour = neighbour.map(|_| analysis.plus(right, if rises { 1 } else { -1 }));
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
