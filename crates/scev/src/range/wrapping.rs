//! Whether a recurrence, whatever computes it, never wraps while its loop runs.

use chrec_analysis::{Condition, LoopId};
use chrec_ir::{Int, Predicate};
use salsa::Database;

use crate::analysis::{Scope, with_stack};
use crate::fold::{multiply_bounds, uniform_wrap};
use crate::{Analysis, Expr, Kind, Range, Variation};

/// How many phis of a header are searched for one that is a given recurrence.
const MAX_PHIS: usize = 64;

#[salsa::tracked(returns(copy))]
fn no_wrap<'db>(
    db: &'db dyn Database,
    scope: Scope<'db>,
    expr: Expr<'db>,
    signed: bool,
) -> Option<bool> {
    let counter = Counter::of(Analysis::of(db, scope), expr, signed)?;
    with_stack(|| {
        // Every argument but the one from flags reads the step as signed.
        if counter.by_largest_count() {
            return Some(true);
        }
        counter.by_tests().or_else(|| counter.by_symbolic_count().then_some(true))
    })
}

impl<'db> Analysis<'db> {
    /// Whether a first-order recurrence, read as signed or as unsigned, equals its start plus a
    /// multiple of its step on every iteration that begins. If so, says whether the step is read
    /// as signed.
    pub fn stays_in_range(self, expr: Expr<'db>, signed: bool) -> Option<bool> {
        self.lower()?;
        no_wrap(self.db, self.scope, expr, signed)
    }

    /// The same, as far as the loop's own tests show it. Ranges ask too often for a proof.
    pub(super) fn stays_in_range_by_tests(self, expr: Expr<'db>, signed: bool) -> Option<bool> {
        Counter::of(self, expr, signed)?.by_tests()
    }
}

struct Counter<'db> {
    analysis: Analysis<'db>,
    basic: Analysis<'db>,
    id: LoopId,
    expr: Expr<'db>,
    start: Expr<'db>,
    step: Expr<'db>,
    signed: bool,
}

impl<'db> Counter<'db> {
    fn of(analysis: Analysis<'db>, expr: Expr<'db>, signed: bool) -> Option<Self> {
        let Kind::Recurrence(id, _) = *analysis.kind(expr) else { return None };
        let (start, step) = analysis.as_affine(expr, id)?;
        Some(Counter {
            analysis,
            basic: analysis.lower()?.within(id),
            id,
            expr,
            start,
            step,
            signed,
        })
    }

    fn by_tests(&self) -> Option<bool> {
        let mut conditions = self.basic.back_edge_conditions(self.id);
        conditions.retain(|&condition| self.basic.tests_counter(condition));
        if self.by_back_edge(&conditions) { Some(true) } else { self.by_tested_flags(&conditions) }
    }

    /// The farthest start, moved by the longest step as often as the loop can run, is in range.
    fn by_largest_count(&self) -> bool {
        let bounds = || {
            let most = self.basic.trip_count(self.id).max?.try_into().ok()?;
            let travel = multiply_bounds(self.analysis.range(self.step).numbers(true)?, (0, most))?;
            let start = self.analysis.range(self.start).numbers(self.signed)?;
            uniform_wrap(
                start.0.checked_add(travel.0)?,
                start.1.checked_add(travel.1)?,
                self.analysis.width(self.expr),
                self.signed,
            )
        };
        bounds() == Some(0)
    }

    /// Whether the step goes up, and the last value from which any step stays in range.
    fn direction(&self) -> Option<(bool, Int)> {
        let step = self.analysis.range(self.step);
        if step.is_non_negative() {
            Some((true, Int::greatest(step.width(), self.signed) - step.signed.1))
        } else if step.is_negative() {
            Some((false, Int::least(step.width(), self.signed) - step.signed.0))
        } else {
            None
        }
    }

    /// The back edge is taken only from a value that has room for one more step; or only to such
    /// a value, and the start has room too.
    fn by_back_edge(&self, conditions: &[Condition]) -> bool {
        let Some((rising, last)) = self.direction() else { return false };
        let up_to = Predicate::short_of(self.signed, rising, false);
        let has_room = |range: Range| range.always(up_to, &Range::single(last));
        // Adding costs as much as the recurrence is deep, so it comes last.
        let is_next = |tested: Expr<'db>| {
            self.analysis.node(tested).has_recurrence
                && has_room(self.analysis.range(self.start))
                && tested == self.analysis.add(self.expr, self.step)
        };
        let leaves_room = |tested: Expr<'db>, predicate: Predicate, bound: Expr<'db>| {
            if tested != self.expr && !is_next(tested) {
                return false;
            }
            let passing = self.basic.range(bound).allowed_by(predicate);
            passing.is_some_and(|arc| has_room(Range::full(last.width()).limit(arc).with_zeros(0)))
        };
        conditions.iter().any(|&condition| {
            let Some((left, right)) = self.basic.sides(condition) else { return false };
            leaves_room(left, condition.predicate, right)
                || leaves_room(right, condition.predicate.swapped(), left)
        })
    }

    /// A counter that moves one way has not wrapped if its last value, worked out exactly, fits.
    fn by_symbolic_count(&self) -> bool {
        let Some((rising, _)) = self.direction() else { return false };
        let Some(count) = self.basic.trip_count(self.id).symbolic_max else { return false };
        let parts = [self.start, self.step, count];
        self.basic.as_constant(count).is_none()
            && self.basic.proves_last_value_fits(self.id, parts, self.signed, rising)
    }

    /// A phi is this recurrence, and a branch on every iteration uses its flagged increment, so
    /// wrapping would be undefined behaviour before the next iteration begins.
    fn by_tested_flags(&self, conditions: &[Condition]) -> Option<bool> {
        let (basic, header) = (self.basic, self.basic.flow.loops[self.id].header);
        let width = basic.width(self.expr);
        let is_tested = |phi| {
            basic.start_and_next(phi, self.id).is_some_and(|(_, next)| {
                conditions.iter().any(|condition| condition.values().any(|side| side == next))
            })
        };
        let phis = basic.body().phis(header).take(MAX_PHIS).filter(|&phi| {
            basic.body().ty(phi).int_width() == Some(width)
                && is_tested(phi)
                && basic.variations()[phi] == Variation::Phis
        });
        phis.map(|phi| basic.evolution(phi))
            .filter(|phi| phi.expr == self.expr)
            .find_map(|phi| phi.no_wrap.step_reading(self.signed))
    }
}
