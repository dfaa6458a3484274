//! Finds the existing values that a plan can be built on.

use chrec_ir::{Int, ValueId};

use super::{InsertPoint, Planner, Reuse};
use crate::expand::candidates::{Candidate, available_values};
use crate::expand::{Step, StepId};
use crate::{Expr, Kind, Term};

impl<'db> Planner<'_, 'db> {
    fn candidates(
        &self,
        base: Option<ValueId>,
        place: InsertPoint,
    ) -> impl Iterator<Item = &'db Candidate<'db>> + use<'db> {
        let all = match self.reuse {
            Reuse::Allowed => {
                available_values(self.analysis.db, self.analysis.scope.code, self.request.before)
            }
            Reuse::Forbidden => &[],
        };
        all.iter().filter(move |candidate| {
            candidate.evolution.base == base && candidate.depth <= place.depth
        })
    }

    /// Takes the best of `options` that is safe: one that needs no flags dropped if there is one.
    fn pick<T>(
        &mut self,
        options: impl Iterator<Item = (ValueId, T)>,
        place: InsertPoint,
    ) -> Option<(StepId, T)> {
        let analysis = self.analysis;
        let mut best = None;
        for (value, extra) in options.filter(|option| analysis.reads_undef_once(option.0)) {
            let Some(reuse) = self.tolerance().safe_reuse(value, place.in_step) else { continue };
            if reuse.drops.is_empty() {
                best = Some((value, extra, reuse));
                break;
            }
            best.get_or_insert((value, extra, reuse));
        }
        let (value, extra, reuse) = best?;
        self.drops.extend(reuse.drops);
        Some((self.existing(value, reuse.is_never_poison), extra))
    }

    /// A value that is `expr`, or else one that is a constant away from it.
    pub(super) fn reuse(
        &mut self,
        expr: Expr<'db>,
        base: Option<ValueId>,
        place: InsertPoint,
    ) -> Option<StepId> {
        let analysis = self.analysis;
        let node = analysis.node(expr);
        if node.depth > place.depth {
            return None;
        }
        let same =
            self.candidates(base, place).filter(|candidate| candidate.evolution.expr == expr);
        if let Some((step, ())) = self.pick(same.map(|candidate| (candidate.value, ())), place) {
            return Some(step);
        }
        // An unknown plus a constant is one instruction in any case.
        if let Kind::Sum(_, terms) = &node.kind
            && terms.len() == 1
            && terms[0].factor.is_one()
            && node.height == 1
        {
            return None;
        }
        let near = self.candidates(base, place).filter_map(|candidate| {
            Some((candidate.value, analysis.constant_difference(expr, candidate.evolution.expr)?))
        });
        let (step, offset) = self.pick(near, place)?;
        let offset = self.push(Step::Constant(offset));
        Some(self.add(step, offset, base))
    }

    /// A value of which `expr` holds a multiple, and what is left of `expr` without it.
    pub(super) fn reuse_part(
        &mut self,
        expr: Expr<'db>,
        base: Option<ValueId>,
        place: InsertPoint,
    ) -> Option<(StepId, Int, Expr<'db>)> {
        let analysis = self.analysis;
        let node = analysis.node(expr);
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
        let take_out = |candidate: &Candidate<'db>| {
            let part = candidate.evolution.expr;
            let is_alike = analysis.width(part) == node.width
                && is_recurrence(part) == is_recurrence(expr)
                && (analysis.node(part).depth == node.depth || !is_recurrence(expr));
            if !is_alike {
                return None;
            }
            let theirs = terms(leading(part));
            if theirs.len() == 1 && !is_recurrence(expr) {
                return None;
            }
            let ours = own.iter().find(|term| term.expr == theirs[0].expr)?;
            let factor = ours.factor.signed().checked_div(theirs[0].factor.signed())?;
            let factor = Int::from_signed(node.width, factor);
            let is_inside =
                |term: &Term<'db>| own.contains(&Term { factor: term.factor * factor, ..*term });
            // A pointer cannot be multiplied.
            if !theirs.iter().all(is_inside) || base.is_some() && !factor.is_one() {
                return None;
            }
            let rest = analysis.subtract(expr, analysis.scale(part, factor));
            let is_simpler = if is_recurrence(expr) {
                analysis.node(rest).depth < node.depth
            } else {
                analysis.node(rest).weight < node.weight
            };
            is_simpler.then_some((candidate.value, (factor, rest)))
        };
        let mut options: Vec<_> = self.candidates(base, place).filter_map(take_out).collect();
        options.sort_by_key(|(_, (factor, rest))| (analysis.node(*rest).weight, !factor.is_one()));
        options.retain(|(_, (_, rest))| analysis.node(*rest).weight <= node.weight);
        self.pick(options.into_iter(), place).map(|(step, (factor, rest))| (step, factor, rest))
    }
}
