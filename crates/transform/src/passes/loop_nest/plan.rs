//! The `nest_plan` query: what to do with each loop that holds only innermost loops.
//!
//! | In an inner loop | Plan |
//! | --- | --- |
//! | A store that walks down a column | Interchange, so that it walks along rows |
//! | Anything for which `loop-vectorize` takes a loop around it | Leave it to that |
//! | A value that waits for the iteration before, in a phi or in memory | Jam, so that several wait at once |
//! | A store to the same row on each outer iteration | Jam, so that the row is loaded and stored less often |
//! | A load that walks down a column | Jam, so that more of each line of the cache is used |
//! | A load of one element of the row that it stores | Split the row there, so that each part can be vectorised |

use std::fmt;

use chrec_analysis::{Code, LoopId, flow};
use chrec_dependence::{
    Access, Check, Comparison, accesses, comparison_checks, reductions, strides,
};
use chrec_ir::{Type, ValueId};
use chrec_scev::{Expansion, Expr, Request};
use salsa::Database;

use super::order::Order;
use super::outline::{Outline, Slope};
use super::split::SplitPlan;
use super::{LoopNest, interchange};
use crate::Declined;
use crate::machine::Machine;
use crate::passes::loop_vectorize::can_vectorize;
use crate::remark::counted;
use crate::utilities::{PlannedChecks, SimpleLoop};

/// The longest strip that the options may ask for.
const MAX_STRIP: u32 = 4096;
/// How many copies are jammed, and how many rows those may walk along. Each row takes a register.
const MAX_COPIES: u32 = 4;
const MAX_ROWS: u32 = 8;
/// How many iterations it takes to repay an interchange, or the jam of a triangle.
const MIN_ITERATIONS: u32 = 8;
/// A step of more bytes than this leaves its line of the cache.
const LINE: i128 = 64;
const MAX_CHECKS: usize = 16;
/// How many times the usual budget an expansion may cost.
const BUDGET_FACTOR: u32 = 3;

/// The plan for one loop, or what stands in its way.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(super) struct Decision<'db> {
    pub(super) id: LoopId,
    pub(super) plan: Result<NestPlan<'db>, Declined>,
}

#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(super) enum NestPlan<'db> {
    Strips(StripPlan<'db>),
    Split(SplitPlan<'db>),
}

#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(super) struct StripPlan<'db> {
    pub(super) reordering: Reordering,
    /// How many iterations a strip has. The last of an interchanged loop may have fewer.
    pub(super) span: u32,
    /// With fewer iterations the old loop runs them all. They are enough for a jam, even after peeling.
    pub(super) min_iterations: u32,
    /// Whether the old loop is then still to be vectorised.
    pub(super) leaves_short_runs: bool,
    /// Whether the first iteration runs on its own, since a guard skips its inner loop.
    pub(super) peels: bool,
    /// The loads that may give another value on each iteration of a strip, whatever their address.
    pub(super) overwritten: Vec<ValueId>,
    pub(super) checks: Vec<Check<'db>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Reordering {
    Jam(Reuse),
    /// Each of these values gets an array, with an element for each iteration of a strip.
    Interchange {
        expanded: Vec<ValueId>,
    },
}

/// What the copies of a jammed loop hand on to each other in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Reuse {
    /// Each lists the accesses that all copies make to one address, which nothing else in their loop
    /// touches. Only the first copy loads, and only the last stores.
    pub(super) cells: Vec<Vec<ValueId>>,
    /// Loads of what the copy before has just stored, each with that store.
    pub(super) forwarded: Vec<(ValueId, ValueId)>,
    /// Stores to one address, which wait until the jammed loop has ended.
    pub(super) sunk: Vec<ValueId>,
}

/// Decides about each loop of a nest that holds loops, all of which are innermost.
#[salsa::tracked(returns(deref))]
pub(super) fn nest_plan<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    options: LoopNest,
) -> Vec<Decision<'db>> {
    let _span = tracing::debug_span!("nest_plan").entered();
    let flow = flow(db, code);
    let loops = &flow.loops;
    let is_candidate =
        |&id: &LoopId| !loops.is_leaf(id) && loops.children(id).all(|own| loops.is_leaf(own));
    let plan = |id| {
        let outline = Outline::of(db, code, SimpleLoop::of(flow, id))?;
        Planner { outline: &outline, options: &options }.plan()
    };
    loops.ids().filter(is_candidate).map(|id| Decision { id, plan: plan(id) }).collect()
}

/// How an access of an inner loop moves.
#[derive(Clone, Copy)]
struct Walk<'db> {
    access: Access<'db>,
    outer: Pace,
    inner: Pace,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    Still,
    /// By its own size.
    Dense,
    /// Within a line of the cache.
    Near,
    Far,
}

impl Walk<'_> {
    fn is_down_column(&self) -> bool {
        (self.outer, self.inner) == (Pace::Dense, Pace::Far)
    }

    fn sums_in_memory(&self) -> bool {
        self.access.writes && self.inner == Pace::Still && self.outer != Pace::Still
    }

    fn stores_same_row(&self) -> bool {
        self.access.writes && self.outer == Pace::Still && self.inner != Pace::Still
    }
}

struct Planner<'a, 'db> {
    outline: &'a Outline<'db>,
    options: &'a LoopNest,
}

impl<'db> Planner<'_, 'db> {
    fn plan(&self) -> Result<NestPlan<'db>, Declined> {
        let (loops, id) = (&self.outline.flow().loops, self.outline.shape.id);
        let walks = self.walks()?;
        if walks.iter().any(|walk| walk.access.writes && walk.is_down_column())
            && let Ok(plan) = self.interchange(&walks)
        {
            return Ok(NestPlan::Strips(plan));
        }
        let gains = walks
            .iter()
            .any(|walk| walk.stores_same_row() || walk.sums_in_memory() || walk.is_down_column())
            || loops.children(id).any(|inner| self.waits(inner));
        if !gains {
            let budget = self.options.expansion_budget;
            let split =
                loops.children(id).find_map(|inner| SplitPlan::of(self.outline, inner, budget));
            return Ok(NestPlan::Split(split.ok_or("it is in its best order")?));
        }
        // `loop-vectorize` looks further out only if it has found nothing further in.
        let is_further_out = || {
            !loops.children(id).any(|inner| self.can_vectorize(inner))
                && loops.ancestors(loops[id].parent).any(|outer| self.can_vectorize(outer))
        };
        if self.can_vectorize(id) || is_further_out() {
            return Err("vectorising it or a loop around it gains more".into());
        }
        self.jam(&walks).map(NestPlan::Strips)
    }

    fn can_vectorize(&self, id: LoopId) -> bool {
        let LoopNest { targets_cranelift, expansion_budget, .. } = *self.options;
        can_vectorize(self.outline.db, self.outline.code, id, targets_cranelift, expansion_budget)
    }

    fn walks(&self) -> Result<Vec<Walk<'db>>, Declined> {
        let Outline { db, code, analysis, shape, .. } = *self.outline;
        let mut walks = Vec::new();
        for &access in accesses(db, code, shape.id) {
            let place = access.place.ok_or("it has an access that is not understood")?;
            let Some(inner) = self.outline.inner_loop(access.block) else { continue };
            let Some(strides) = strides(db, code, shape.id, access.value) else {
                return Err(Declined::about(
                    place.pointer,
                    "the address {} does not move by a fixed step",
                ));
            };
            let pace = |id: LoopId| {
                let Some(stride) = strides.steps.iter().find(|own| own.id == id) else {
                    return Pace::Still;
                };
                match analysis.as_constant(stride.step).map(|step| step.signed().abs()) {
                    Some(bytes) if bytes == place.size.into() => Pace::Dense,
                    Some(..LINE) => Pace::Near,
                    _ => Pace::Far,
                }
            };
            walks.push(Walk { access, outer: pace(shape.id), inner: pace(inner.id) });
        }
        Ok(walks)
    }

    /// Whether each iteration of an inner loop needs a result of the one before that takes some time.
    fn waits(&self, inner: LoopId) -> bool {
        self.slow_phis(inner).next().is_some() && !self.can_vectorize(inner)
    }

    /// The phis that are neither counters nor sums of integers.
    fn slow_phis(&self, inner: LoopId) -> impl Iterator<Item = ValueId> + use<'db> {
        let Outline { db, code, analysis, .. } = *self.outline;
        let body = analysis.body();
        let is_slow = move |&phi: &ValueId| match body.ty(phi) {
            Type::Float(_) => true,
            Type::Int(..=64) => {
                analysis.as_affine(analysis.evolution(phi).expr, inner).is_none()
                    && reductions(db, code, inner).iter().all(|reduction| reduction.phi != phi)
            }
            _ => false,
        };
        body.phis(analysis.flow.loops[inner].header).filter(is_slow)
    }

    fn interchange(&self, walks: &[Walk<'db>]) -> Result<StripPlan<'db>, Declined> {
        let has_rows = walks.iter().any(|walk| walk.outer == Pace::Far);
        // A strip that crosses rows is a tile, whose lines are to stay in the first-level cache.
        let span = (self.options.strip_length / if has_rows { 2 } else { 1 }).clamp(2, MAX_STRIP);
        let order = Order::of(self.outline, span, true)?;
        let overwritten = self.overwritten(&order);
        let expanded = interchange::expanded_values(self.outline, &overwritten)?;
        // The stack of a kernel or of a small processor may not hold the arrays, and that of a
        // graphics processor lies in another address space.
        let machine = Machine::of(self.outline.body().header(), self.options.targets_cranelift);
        if !expanded.is_empty() && machine.is_none() {
            return Err("the target's stack is not known to hold arrays".into());
        }
        if !expanded.is_empty() && self.outline.body().header().has_rigid_frame {
            return Err("the function's frame cannot grow and shrink".into());
        }
        // While the rows fit the cache, vectors of columns do as well, and keep scalars in registers.
        let leaves_short_runs = self.can_vectorize(self.outline.shape.id);
        let long_row = if expanded.is_empty() { span / 8 } else { span / 2 };
        let min_iterations = MIN_ITERATIONS.max(if leaves_short_runs { long_row } else { 0 });
        let plan = self.finish(Reordering::Interchange { expanded }, span, order)?;
        Ok(StripPlan { min_iterations, leaves_short_runs, ..plan })
    }

    fn jam(&self, walks: &[Walk<'db>]) -> Result<StripPlan<'db>, Declined> {
        let mut rows = Vec::new();
        for walk in walks.iter().filter(|walk| walk.outer == Pace::Far && walk.inner != Pace::Still)
        {
            let row = (walk.access.block, walk.access.place.map(|place| place.base));
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
        let in_block = |block| rows.iter().filter(|row| row.0 == block).count() as u32;
        let most_rows = rows.iter().map(|row| in_block(row.0)).max().unwrap_or(0);
        // Integers compete with the rows for registers.
        let carries_integers =
            self.outline.flow().loops.children(self.outline.shape.id).any(|inner| {
                self.slow_phis(inner)
                    .any(|phi| !matches!(self.outline.body().ty(phi), Type::Float(_)))
            });
        let span = if most_rows * MAX_COPIES <= MAX_ROWS && !carries_integers {
            MAX_COPIES
        } else {
            MAX_COPIES / 2
        };
        let order = Order::of(self.outline, span, false)?;
        let (cells, forwarded) = (self.cells(walks, &order), self.forwarded(walks));
        let reuse = Reuse { cells, forwarded, sunk: order.sunk.clone() };
        self.finish(Reordering::Jam(reuse), span, order)
    }

    fn cells(&self, walks: &[Walk<'db>], order: &Order<'db>) -> Vec<Vec<ValueId>> {
        let body = self.outline.body();
        let place = |walk: &Walk<'db>| {
            let Access { value, block, place, .. } = walk.access;
            (
                block,
                place.map(|own| (own.base, own.address)),
                body.get(value).access().map(|own| own.1),
            )
        };
        let mut cells: Vec<Vec<ValueId>> = Vec::new();
        for store in walks.iter().filter(|walk| walk.stores_same_row()) {
            let same = walks.iter().filter(|walk| place(walk) == place(store));
            let cell: Vec<ValueId> = same.map(|walk| walk.access.value).collect();
            let mut partners = cell.iter().flat_map(|&member| order.partners(member));
            let is_private = partners
                .all(|own| cell.contains(&own) || body.block_of(own) != Some(store.access.block));
            if is_private && !cells.contains(&cell) {
                cells.push(cell);
            }
        }
        cells
    }

    /// In `a[i][j] = a[i - 1][j] + 1`, each copy loads what the one before has stored. No other store
    /// can come between, if that is the loop's only one and follows the load.
    fn forwarded(&self, walks: &[Walk<'db>]) -> Vec<(ValueId, ValueId)> {
        let Outline { db, code, analysis, shape, .. } = *self.outline;
        let ty = |access: Access<'db>| analysis.body().get(access.value).access().map(|own| own.1);
        let reads_last_row = |load: Access<'db>, store: Access<'db>| {
            let steps = &strides(db, code, shape.id, load.value)?.steps;
            let (step, [read, written]) =
                (steps.iter().find(|own| own.id == shape.id)?.step, [load.place?, store.place?]);
            Some(read.base == written.base && analysis.add(read.address, step) == written.address)
        };
        let mut forwarded = Vec::new();
        for in_loop in walks.chunk_by(|one, next| one.access.block == next.access.block) {
            let mut stores = in_loop.iter().map(|walk| walk.access).filter(|access| access.writes);
            let (Some(store), None) = (stores.next(), stores.next()) else { continue };
            for load in in_loop.iter().map(|walk| walk.access).take_while(|access| !access.writes) {
                if ty(load) == ty(store) && reads_last_row(load, store) == Some(true) {
                    forwarded.push((load.value, store.value));
                }
            }
        }
        forwarded
    }

    /// All copies of a block run at one time, so only a store in that block can come between two loads.
    fn overwritten(&self, order: &Order<'db>) -> Vec<ValueId> {
        let Outline { db, code, shape, .. } = *self.outline;
        let is_overwritten = |load: &&Access<'db>| {
            let mut stores = order.partners(load.value).filter(|store| !order.sunk.contains(store));
            !load.writes
                && stores.any(|store| self.outline.body().block_of(store) == Some(load.block))
        };
        accesses(db, code, shape.id).iter().filter(is_overwritten).map(|load| load.value).collect()
    }

    /// Adds the checks on the guards, and makes sure that all can be computed.
    fn finish(
        &self,
        reordering: Reordering,
        span: u32,
        order: Order<'db>,
    ) -> Result<StripPlan<'db>, Declined> {
        let outline = self.outline;
        let (overwritten, mut checks) = (self.overwritten(&order), Vec::new());
        // A loop that grows from nothing is skipped on the first iteration.
        let peels = outline.slope == Slope::Rising && !outline.guards.is_empty();
        for &check in order.checks.iter().chain(self.guard_checks(peels)?) {
            if !checks.contains(&check) {
                checks.push(check);
            }
        }
        if checks.len() > MAX_CHECKS {
            return Err(format!("it would need {} checks at run time", checks.len()).into());
        }
        let budget = self.options.expansion_budget.saturating_mul(BUDGET_FACTOR);
        let steps = outline.steps.iter().filter_map(|own| own.1);
        let is_affordable = |expr| expansion(outline, expr).is_some_and(|plan| plan.cost <= budget);
        if PlannedChecks::of(outline.analysis, outline.shape.id, &checks, budget).is_none()
            || !steps.chain([outline.count]).all(is_affordable)
        {
            return Err("its count, its steps or its checks are too costly to compute".into());
        }
        let min_iterations =
            if outline.slope == Slope::Level { MAX_COPIES } else { MIN_ITERATIONS };
        Ok(StripPlan {
            reordering,
            span,
            min_iterations,
            leaves_short_runs: false,
            peels,
            overwritten,
            checks,
        })
    }

    /// The checks under which no guard skips a loop on any iteration of a strip.
    fn guard_checks(&self, peels: bool) -> Result<&'db [Check<'db>], Declined> {
        let Outline { db, code, analysis, shape, ref guards, .. } = *self.outline;
        let skips =
            |guard| Declined::about(guard, "no check would show that {} never skips an inner loop");
        let after_peeling = |expr| match analysis.as_affine(expr, shape.id) {
            Some((_, step)) if peels => analysis.add(expr, step),
            _ => expr,
        };
        let mut comparisons = Vec::new();
        for &(guard, wanted) in guards {
            let own = Comparison::of(analysis, guard, wanted).ok_or_else(|| skips(guard))?;
            let [left, right] = [own.left, own.right].map(after_peeling);
            comparisons.push(Comparison { left, right, ..own });
        }
        let checks = comparison_checks(db, code, shape.id, self.outline.iterations(), comparisons);
        checks.as_deref().map_err(|&position| skips(guards[position].0))
    }
}

/// How to compute a count or a step before the outer loop.
pub(super) fn expansion<'db>(outline: &Outline<'db>, expr: Expr<'db>) -> Option<&'db Expansion> {
    outline.analysis.expansion(Request::new(expr, outline.shape.id)).ok()
}

impl fmt::Display for StripPlan<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.peels {
            out.write_str("peeled the first iteration, and ")?;
        }
        match &self.reordering {
            Reordering::Jam(Reuse { cells, forwarded, sunk }) => {
                write!(out, "unrolled and jammed {} iterations", self.span)?;
                if let kept @ 1.. = cells.len() + forwarded.len() {
                    write!(out, ", with {} handed on in registers", counted(kept, "element"))?;
                }
                if !sunk.is_empty() {
                    out.write_str(", with a sum stored after the loop")?;
                }
            }
            Reordering::Interchange { expanded } => {
                write!(out, "interchanged in strips of {} iterations", self.span)?;
                if !expanded.is_empty() {
                    write!(
                        out,
                        ", with {} expanded into arrays",
                        counted(expanded.len(), "scalar")
                    )?;
                }
            }
        }
        if !self.checks.is_empty() {
            write!(out, ", after {} at run time", counted(self.checks.len(), "check"))?;
        }
        Ok(())
    }
}
