//! Finds the existing values that a plan can be built on.

use chrec_ir::{BinaryOp, Int, ValueId};

use super::{Place, Planner};
use crate::expand::candidates::{Candidate, available_values};
use crate::expand::{Step, StepId};
use crate::{Expr, Kind, Term};

impl<'db> Planner<'_, 'db> {
    fn candidates(
        &self,
        base: Option<ValueId>,
        place: Place,
    ) -> impl Iterator<Item = &'db Candidate<'db>> + use<'db> {
        let all = match self.may_reuse {
            true => {
                available_values(self.analysis.db, self.analysis.scope.code, self.request.before)
            }
            false => &[],
        };
        all.iter().filter(move |candidate| {
            candidate.evolution.base == base && candidate.depth <= place.depth
        })
    }

    /// Takes the best of `options` that is safe: one that needs no flags dropped if there is one.
    fn pick<T>(
        &mut self,
        options: impl Iterator<Item = (ValueId, T)>,
        place: Place,
    ) -> Option<(StepId, T)> {
        let mut best: Option<(ValueId, T, Vec<ValueId>, bool)> = None;
        let analysis = self.analysis;
        for (value, extra) in options.filter(|option| analysis.reads_undef_once(option.0)) {
            let Some((drops, never_poison)) = self.allowance().price(value, place.in_step) else {
                continue;
            };
            let is_clean = drops.is_empty();
            if is_clean || best.is_none() {
                best = Some((value, extra, drops, never_poison));
            }
            if is_clean {
                break;
            }
        }
        let (value, extra, drops, never_poison) = best?;
        self.drops.extend(drops);
        Some((self.existing(value, never_poison), extra))
    }

    /// A value that is `expr`, or else one that is a constant away from it.
    pub(super) fn reuse(
        &mut self,
        expr: Expr<'db>,
        base: Option<ValueId>,
        place: Place,
    ) -> Option<StepId> {
        let (analysis, node) = (self.analysis, self.analysis.node(expr));
        (node.depth <= place.depth).then_some(())?;
        let same =
            self.candidates(base, place).filter(|candidate| candidate.evolution.expr == expr);
        if let Some((step, ())) = self.pick(same.map(|candidate| (candidate.value, ())), place) {
            return Some(step);
        }
        // An unknown plus a constant is one instruction in any case.
        if matches!(&node.kind, Kind::Sum(_, terms) if terms.len() == 1 && terms[0].factor.is_one() && node.height == 1)
        {
            return None;
        }
        let near = self.candidates(base, place).filter_map(|candidate| {
            Some((candidate.value, analysis.constant_difference(expr, candidate.evolution.expr)?))
        });
        let (step, offset) = self.pick(near, place)?;
        let offset = self.push(Step::Constant(offset));
        Some(self.push(if base.is_some() {
            Step::Offset(step, offset)
        } else {
            Step::Binary(BinaryOp::Add, step, offset)
        }))
    }

    /// A value of which `expr` holds a multiple, and what is left of `expr` without it.
    pub(super) fn reuse_part(
        &mut self,
        expr: Expr<'db>,
        base: Option<ValueId>,
        place: Place,
    ) -> Option<(StepId, Int, Expr<'db>)> {
        let (analysis, node) = (self.analysis, self.analysis.node(expr));
        let leading = |expr: Expr<'db>| match analysis.kind(expr) {
            Kind::Recurrence(_, operands) => operands[1],
            _ => expr,
        };
        let terms = |expr: Expr<'db>| match analysis.kind(expr) {
            Kind::Sum(_, terms) => terms.clone(),
            Kind::Constant(factor) => {
                [Term { factor: *factor, expr: analysis.number(node.width, 1) }][..].into()
            }
            _ => [Term { factor: Int::one(node.width), expr }][..].into(),
        };
        let is_recurrence = |expr: Expr<'db>| matches!(analysis.kind(expr), Kind::Recurrence(..));
        let own = terms(leading(expr));
        let mut options: Vec<_> = (self.candidates(base, place))
            .filter(|candidate| {
                let other = analysis.node(candidate.evolution.expr);
                other.width == node.width
                    && is_recurrence(candidate.evolution.expr) == is_recurrence(expr)
                    && (other.depth == node.depth || !is_recurrence(expr))
            })
            .filter_map(|candidate| {
                let theirs = terms(leading(candidate.evolution.expr));
                let ours = own
                    .iter()
                    .find(|term| term.expr == theirs[0].expr)
                    .filter(|_| theirs.len() > 1 || is_recurrence(expr))?;
                let factor = Int::from_signed(
                    node.width,
                    ours.factor.signed().checked_div(theirs[0].factor.signed())?,
                );
                let is_inside = |term: &Term<'db>| {
                    own.contains(&Term { factor: term.factor * factor, ..*term })
                };
                (theirs.iter().all(is_inside) && (base.is_none() || factor.is_one()))
                    .then_some(())?;
                let rest =
                    analysis.subtract(expr, analysis.scale(candidate.evolution.expr, factor));
                let is_simpler = if is_recurrence(expr) {
                    analysis.node(rest).depth < node.depth
                } else {
                    analysis.node(rest).weight < node.weight
                };
                is_simpler.then_some((candidate.value, (factor, rest)))
            })
            .collect();
        options.sort_by_key(|(_, (factor, rest))| (analysis.node(*rest).weight, !factor.is_one()));
        options.retain(|(_, (_, rest))| analysis.node(*rest).weight <= node.weight);
        self.pick(options.into_iter(), place).map(|(step, (factor, rest))| (step, factor, rest))
    }
}
