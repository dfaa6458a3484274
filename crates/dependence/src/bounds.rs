//! The least and the greatest value that an expression takes in one run of a loop.
//!
//! ```text
//! for i in 0..n { for j in i..n { a[i * n + j] } }
//!
//! {{0,+,n + 1}<i>,+,1}<j>    the index
//! {n - 1,+,n}<i>             on the last iteration of j, whose count is {n - 1,+,-1}<i>
//! n * n - 1                  on the last iteration of i
//! ```
//!
//! Expressions wrap, so each step and each count must be *small*, which is checked at run time. Then
//! every value lies on a short arc from the one bound up to the other, wherever that arc may be.

use chrec_analysis::{Code, LoopId};
use chrec_ir::{Op, Predicate, ValueId};
use chrec_scev::{Analysis, Expr, Kind};
use salsa::Database;

use crate::Check;

/// With these, no loop moves a value by more than 2^58.
const MAX_STEP: i128 = 1 << 27;
const MAX_COUNT: i128 = 1 << 31;
/// How many loops may move one bound. So no arc is longer than [`LONGEST_ARC`].
const MAX_LOOPS: usize = 4;
const LONGEST_ARC: i128 = 1 << 62;
/// Bounds that are further apart than this leave a gap worth keeping.
const MAX_GAP: i128 = 256;

/// A comparison whose operands may change in a nest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub struct Comparison<'db> {
    /// How they must compare.
    pub predicate: Predicate,
    /// The left operand.
    pub left: Expr<'db>,
    /// The right operand.
    pub right: Expr<'db>,
}

impl<'db> Comparison<'db> {
    /// What it takes for a condition in the loop that `analysis` is within to be `wanted`.
    pub fn of(analysis: Analysis<'db>, condition: ValueId, wanted: bool) -> Option<Self> {
        let (body, expr) = (analysis.body(), |value| analysis.evolution(value).expr);
        let test = body.get(condition);
        match test.op {
            Op::Compare(predicate) if analysis.flow.loop_of(condition).is_some() => {
                let predicate = if wanted { predicate } else { predicate.inverse() };
                let [left, right] = [test.operands[0], test.operands[1]];
                let is_number = body.ty(left).int_width().is_some_and(|width| width <= 64);
                is_number.then(|| Comparison { predicate, left: expr(left), right: expr(right) })
            }
            _ => {
                let right = analysis.number(1, -i128::from(wanted));
                Some(Comparison { predicate: Predicate::Eq, left: expr(condition), right })
            }
        }
    }
}

/// Which iterations of a loop a question is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Iterations {
    /// Those up to the count of its latch's exit.
    All,
    /// The same, without the one that takes that exit.
    AllButLast,
}

/// The checks before the loop `root` under which each comparison holds wherever its operands are
/// computed. The error is the position of one for which there are none.
#[salsa::tracked]
pub fn comparison_checks<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    root: LoopId,
    iterations: Iterations,
    comparisons: Vec<Comparison<'db>>,
) -> Result<Vec<Check<'db>>, usize> {
    let mut bounder = Bounder::new(Analysis::new(db, code), root, iterations);
    for (position, &comparison) in comparisons.iter().enumerate() {
        bounder.require(comparison).ok_or(position)?;
    }
    bounder.finish().ok_or(0)
}

/// The two ends of an arc of numbers.
#[derive(Clone, Copy)]
pub(crate) struct Bounds<'db> {
    pub(crate) least: Expr<'db>,
    pub(crate) greatest: Expr<'db>,
}

impl<'db> Bounds<'db> {
    /// Grows to cover `other` too, if both its ends are near its own.
    pub(crate) fn absorb(&mut self, analysis: Analysis<'db>, other: Bounds<'db>) -> bool {
        let gap = |from, to| {
            let gap = analysis.constant_difference(to, from)?.signed();
            (gap.abs() <= MAX_GAP).then_some(gap)
        };
        let gaps = gap(self.least, other.least).zip(gap(self.greatest, other.greatest));
        let Some((lower, higher)) = gaps else { return false };
        self.least = analysis.plus(self.least, lower.min(0));
        self.greatest = analysis.plus(self.greatest, higher.max(0));
        true
    }

    /// The check that zero is not on the arc. If it is, `greatest` is at most the arc's length.
    pub(crate) fn excludes_zero(self, analysis: Analysis<'db>) -> Check<'db> {
        let length = analysis.subtract(self.greatest, self.least);
        Check { predicate: Predicate::Ugt, left: self.greatest, right: length }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Least,
    Greatest,
}

/// Finds bounds, and gathers the checks that they rest on.
pub(crate) struct Bounder<'db> {
    analysis: Analysis<'db>,
    root: LoopId,
    iterations: Iterations,
    checks: Vec<Check<'db>>,
    /// The sizes of the steps that must be small.
    steps: Vec<Expr<'db>>,
    /// The counts that have been required to be small.
    counts: Vec<(LoopId, Expr<'db>)>,
    /// Arcs that must lie between zero and a limit, with how their ends compare to that.
    limited: Vec<(Bounds<'db>, Predicate, Expr<'db>)>,
}

impl<'db> Bounder<'db> {
    pub(crate) fn new(analysis: Analysis<'db>, root: LoopId, iterations: Iterations) -> Self {
        let (checks, steps, counts, limited) = Default::default();
        Bounder {
            analysis: analysis.within(root),
            root,
            iterations,
            checks,
            steps,
            counts,
            limited,
        }
    }

    /// All that must hold. `None` if something never does.
    pub(crate) fn finish(mut self) -> Option<Vec<Check<'db>>> {
        let analysis = self.analysis;
        for (Bounds { least, greatest }, predicate, limit) in std::mem::take(&mut self.limited) {
            if least != greatest {
                self.check(Check { predicate: Predicate::Ule, left: least, right: greatest })?;
            }
            self.check(Check { predicate, left: greatest, right: limit })?;
        }
        if !self.steps.is_empty() {
            let (left, right) = (analysis.umax(&self.steps), analysis.number(64, MAX_STEP));
            self.check(Check { predicate: Predicate::Ule, left, right })?;
        }
        Some(self.checks)
    }

    pub(crate) fn check(&mut self, check: Check<'db>) -> Option<()> {
        check.add_to(self.analysis, &mut self.checks)
    }

    /// The bounds of an expression in the whole run.
    pub(crate) fn bounds(&mut self, expr: Expr<'db>) -> Option<Bounds<'db>> {
        let least = self.bound(expr, End::Least, self.root)?;
        Some(Bounds { least, greatest: self.bound(expr, End::Greatest, self.root)? })
    }

    /// One bound of an expression in one run of the loop `outer`, which lies in the root.
    pub(crate) fn bound(
        &mut self,
        mut expr: Expr<'db>,
        end: End,
        outer: LoopId,
    ) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        for _ in 0..=MAX_LOOPS {
            if analysis.is_invariant(expr, outer) {
                return Some(expr);
            }
            let &Kind::Recurrence(id, _) = analysis.kind(expr) else { return None };
            let (start, step) = analysis.as_affine(expr, id)?;
            let count = self.count(id)?;
            expr = self.after_steps(start, step, count, end)?;
        }
        None
    }

    /// One bound of `start + step * x`, where `x` is at most `count`, which is small.
    pub(crate) fn after_steps(
        &mut self,
        start: Expr<'db>,
        step: Expr<'db>,
        count: Expr<'db>,
        end: End,
    ) -> Option<Expr<'db>> {
        let analysis = self.analysis;
        if self.direction(step)? != end {
            return Some(start);
        }
        Some(analysis.add(start, analysis.multiply(step, count)))
    }

    /// The end that a step leads to. That of a step such as `8 * n` is guessed from its factors,
    /// and the check that it is small fails if the guess is wrong.
    pub(crate) fn direction(&mut self, step: Expr<'db>) -> Option<End> {
        let analysis = self.analysis;
        if analysis.width(step) != 64 || !analysis.is_invariant(step, self.root) {
            return None;
        }
        let is_falling = match analysis.kind(step) {
            Kind::Sum(_, terms) => terms.iter().all(|term| term.factor.is_negative()),
            _ => analysis.range(step).is_negative(),
        };
        let size = if is_falling { analysis.negate(step) } else { step };
        if !is_at_most(analysis, size, MAX_STEP) && !self.steps.contains(&size) {
            self.steps.push(size);
        }
        Some(if is_falling { End::Least } else { End::Greatest })
    }

    /// The greatest iteration number in a run of a loop, which may depend on the loops around it.
    pub(crate) fn count(&mut self, id: LoopId) -> Option<Expr<'db>> {
        if let Some(&(_, count)) = self.counts.iter().find(|known| known.0 == id) {
            return Some(count);
        }
        let inside = self.analysis.within(id);
        let mut count = inside.trip_count(id).exit(inside.flow.loops[id].latch()?)?.exact.ok()?;
        if inside.width(count) > 64 {
            return None;
        }
        count = inside.resize(count, 64, false);
        if !is_at_most(inside, count, MAX_COUNT) {
            // Where a guard skips the loop, its count is mostly -1. That may pass, since it cannot
            // be the count where the loop runs.
            let all_ones = inside.number(64, -1);
            let is_trips = !inside.is_invariant(count, self.root)
                && inside.proves_on_entry(id, Predicate::Ne, count, all_ones);
            let tested = inside.plus(count, is_trips.into());
            self.limit(tested, Predicate::Ule, inside.number(64, MAX_COUNT))?;
        }
        if id == self.root && self.iterations == Iterations::AllButLast {
            // If this wraps, there are no such iterations.
            count = inside.plus(count, -1);
        }
        self.counts.push((id, count));
        Some(count)
    }

    /// Requires an expression to be always below a limit, or at most that, as unsigned numbers.
    fn limit(&mut self, expr: Expr<'db>, predicate: Predicate, limit: Expr<'db>) -> Option<()> {
        let (analysis, bounds) = (self.analysis, self.bounds(expr)?);
        let mut alike = self.limited.iter_mut().filter(|own| (own.1, own.2) == (predicate, limit));
        if !alike.any(|own| own.0.absorb(analysis, bounds)) {
            self.limited.push((bounds, predicate, limit));
        }
        Some(())
    }

    fn require(&mut self, Comparison { predicate, left, right }: Comparison<'db>) -> Option<()> {
        let analysis = self.analysis;
        let is_fixed = |expr| analysis.is_invariant(expr, self.root);
        if is_fixed(left) && is_fixed(right) {
            return self.check(Check { predicate, left, right });
        }
        if analysis.width(left) != 64 || predicate == Predicate::Eq {
            return None;
        }
        if predicate == Predicate::Ne {
            let difference = self.bounds(analysis.subtract(left, right))?;
            return self.check(difference.excludes_zero(analysis));
        }
        if predicate.is_greater() {
            let predicate = predicate.swapped();
            return self.require(Comparison { predicate, left: right, right: left });
        }
        if !predicate.is_signed() && is_fixed(right) {
            return self.limit(left, predicate, right);
        }
        // If `left` is far from the greatest number, and the gap is not huge, their sum cannot wrap.
        let (most, bias) = (analysis.number(64, LONGEST_ARC), LONGEST_ARC / 2);
        let gap = analysis.plus(analysis.subtract(right, left), -i128::from(predicate.is_strict()));
        let shifted = analysis.plus(left, if predicate.is_signed() { bias } else { 0 });
        self.limit(shifted, Predicate::Ule, most)?;
        self.limit(gap, Predicate::Ule, most)
    }
}

fn is_at_most<'db>(analysis: Analysis<'db>, expr: Expr<'db>, limit: i128) -> bool {
    analysis.range(expr).unsigned.1.unsigned() <= limit as u128
}
