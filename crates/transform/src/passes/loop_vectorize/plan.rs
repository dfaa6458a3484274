//! Makes every decision about one loop, so that emitting cannot fail.

use std::fmt;

use chrec_dependence::Check;
use chrec_ir::{LoopHints, Table, UnrollHint, UnrollStage, VectorizeHint};
use chrec_scev::{Expansion, Request};

use super::candidate::Candidate;
use super::factor::{Costs, Factor};
use super::graph::CounterId;
use super::lower::{Carried, VectorBody, lower};
use super::order::Order;
use super::{LoopVectorize, outer};
use crate::remark::counted;
use crate::utilities::{PlannedChecks, SimpleLoop};
use crate::{Declined, PassContext};

/// How many checks may come before an innermost loop, before another, and before one with a hint.
const MAX_CHECKS: usize = 10;
const MAX_NEST_CHECKS: usize = 16;
const MAX_HINTED_CHECKS: usize = 64;
/// How many iterations it takes to repay checks, and a search through the lanes for the best.
const MIN_CHECKED_TRIPS: u32 = 8;
const MIN_CHOOSING_TRIPS: u32 = 16;
/// How many times the usual budget an expansion may cost.
const BUDGET_FACTOR: u32 = 3;
/// A loop that is known to go round at most this often is left for `loop-unroll` to take apart.
const FEW_ROUNDS: u128 = 4;
const TOO_COSTLY: &str = "its count, its addresses or its checks are too costly to compute";

pub(super) struct VectorPlan<'db> {
    pub(super) shape: SimpleLoop,
    pub(super) vector: VectorBody<'db>,
    /// The vector loops in the order in which they run, each with its hints.
    pub(super) loops: Vec<(Factor, LoopHints)>,
    pub(super) scalar_hints: LoopHints,
    /// The number of back edges, in the width of the vector loops' own index.
    pub(super) count: &'db Expansion,
    /// With fewer iterations, the scalar loop runs them all. It is at least the shortest round.
    pub(super) min_trips: u32,
    /// The start and the step of each counter.
    pub(super) counters: Table<CounterId, [&'db Expansion; 2]>,
    pub(super) checks: PlannedChecks<'db>,
}

pub(super) fn plan<'db>(
    context: &PassContext<'db>,
    shape: SimpleLoop,
    options: &LoopVectorize,
) -> Result<VectorPlan<'db>, Declined> {
    let candidate = Candidate::of(context, shape, options)?;
    let vector = lower(&candidate)?;
    let (factors, checks) = match &vector.nest {
        Some(nest) => outer::plan(&candidate, nest)?,
        None => plan_innermost(&candidate, &vector)?,
    };

    let mut min_trips = factors[factors.len() - 1].iterations();
    if !candidate.is_forced() && vector.nest.is_none() {
        if vector.carried.iter().any(|carried| matches!(carried, Carried::Choice { .. })) {
            min_trips = min_trips.max(MIN_CHOOSING_TRIPS);
        }
        if !checks.is_empty() {
            min_trips = min_trips.max(MIN_CHECKED_TRIPS);
        }
        // Its bound is seldom its usual count.
        if !checks.is_empty() && candidate.max_count() + 1 < 2 * u128::from(MIN_CHECKED_TRIPS) {
            return Err("it runs too few times to repay checks at run time".into());
        }
    }
    if candidate.max_count() + u128::from(vector.live_outs.is_some()) < min_trips.into() {
        return Err("it runs too few times".into());
    }

    let planner = Planner { candidate: &candidate, budget: options.expansion_budget };
    let (count, checks) = (planner.count()?, planner.checks(&checks)?);
    let mut counters = Table::default();
    for counter in vector.graph.counters.items() {
        let (base, replaces) = (counter.base, counter.replaces.clone());
        let start = Request { base, replaces, ..Request::new(counter.start, shape.id) };
        counters
            .push([planner.expand(start)?, planner.expand(Request::new(counter.step, shape.id))?]);
    }
    let is_sure_to_run = checks.len() == 0 && vector.nest.is_none() && vector.live_outs.is_some();
    let (loops, mut scalar_hints) = planner.hints(&factors, is_sure_to_run);
    if vector.guesses_stride {
        // With any other stride it does all the work, and so is still worth unrolling.
        scalar_hints =
            LoopHints { vectorize: VectorizeHint::Done, ..candidate.flow().hints(shape.id) };
    }
    Ok(VectorPlan { shape, vector, loops, scalar_hints, count, min_trips, counters, checks })
}

/// The vector loops, and the checks that they need. Dependences cost more to find than prices.
fn plan_innermost<'db>(
    candidate: &Candidate<'db>,
    vector: &VectorBody<'db>,
) -> Result<(Vec<Factor>, Vec<Check<'db>>), Declined> {
    let costs = Costs::of(candidate, vector);
    let mut lanes = costs.best_lanes(u32::MAX)?;
    let order = Order::of(candidate, vector)?;
    let most = order.max_lanes()?;
    if most < lanes {
        lanes = costs.best_lanes(most)?;
    }
    Ok((costs.factors(lanes), [&vector.checks, order.checks(lanes)?].concat()))
}

struct Planner<'a, 'db> {
    candidate: &'a Candidate<'db>,
    budget: u32,
}

impl<'db> Planner<'_, 'db> {
    /// What one expansion may cost.
    fn budget(&self) -> u32 {
        if self.candidate.is_forced() {
            u32::MAX
        } else {
            self.budget.saturating_mul(BUDGET_FACTOR)
        }
    }

    fn expand(&self, request: Request<'db>) -> Result<&'db Expansion, Declined> {
        let plan = self.candidate.analysis.expansion(request).ok();
        Ok(plan.filter(|plan| plan.cost <= self.budget()).ok_or(TOO_COSTLY)?)
    }

    fn count(&self) -> Result<&'db Expansion, Declined> {
        let Candidate { analysis, count, shape, .. } = *self.candidate;
        let width = analysis.width(count).max(analysis.body().target().pointer(0).index_width);
        let mut request =
            Request::new(analysis.resize(count, width.clamp(32, 64), false), shape.id);
        // The first iteration is sure to branch on this.
        request.conditions.extend(self.candidate.only_exit().map(|exit| exit.condition));
        self.expand(request)
    }

    fn checks(&self, checks: &[Check<'db>]) -> Result<PlannedChecks<'db>, Declined> {
        let (candidate, id) = (self.candidate, self.candidate.shape.id);
        let most = match candidate.flow().loops.is_leaf(id) {
            _ if candidate.is_forced() => MAX_HINTED_CHECKS,
            true => MAX_CHECKS,
            false => MAX_NEST_CHECKS,
        };
        if checks.len() > most {
            return Err(format!("it would need {} checks at run time", checks.len()).into());
        }
        Ok(PlannedChecks::of(candidate.analysis, id, checks, self.budget()).ok_or(TOO_COSTLY)?)
    }

    /// The hints of the vector loops, and of the scalar one.
    fn hints(
        &self,
        factors: &[Factor],
        is_sure_to_run: bool,
    ) -> (Vec<(Factor, LoopHints)>, LoopHints) {
        let Candidate { analysis, count, shape, .. } = *self.candidate;
        let old = analysis.flow.hints(shape.id);
        let mut left = analysis
            .as_constant(count)
            .filter(|_| is_sure_to_run)
            .map(|count| count.unsigned() + 1);
        let mut next_loop = |iterations: u32, stage: UnrollStage| {
            let is_short = left.is_some_and(|left| left / u128::from(iterations) <= FEW_ROUNDS);
            left = left.map(|left| left % u128::from(iterations));
            let may_unroll = is_short && old.unroll != UnrollHint::Disable;
            LoopHints {
                unroll: if may_unroll { UnrollHint::Full } else { UnrollHint::Disable },
                stage: Some(stage),
                vectorize: VectorizeHint::Done,
                vector_width: None,
                interleave_count: None,
                ..old
            }
        };
        let stages = [UnrollStage::Unrolled, UnrollStage::Remainder];
        let loops = factors.iter().zip(stages);
        let loops =
            loops.map(|(&factor, stage)| (factor, next_loop(factor.iterations(), stage))).collect();
        (loops, next_loop(1, UnrollStage::Remainder))
    }
}

impl fmt::Display for VectorPlan<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Factor { lanes, parts }, _) = self.loops[0];
        write!(out, "vectorised with {} of {lanes} lanes", counted(parts as usize, "vector"))?;
        if let Some((rest, _)) = self.loops.get(1) {
            write!(out, ", then 1 of {}", rest.lanes)?;
        }
        if self.checks.len() > 0 {
            write!(out, ", after {} at run time", counted(self.checks.len(), "check"))?;
        }
        Ok(())
    }
}
