//! Decides whether and how a loop is unrolled.

use chrec_ir::{BlockId, Effects, FunctionFlags, LoopHints, UnrollHint, UnrollStage, ValueId};
use chrec_scev::{Analysis, Expr, Request, TripCount};

use super::{LoopUnroll, marked};
use crate::Declined;
use crate::utilities::{LoopContents, MainLoop, SimpleLoop};

/// The most code that a hint may ask for.
const MAX_HINTED_SIZE: u32 = 1 << 14;
/// A comparison, a branch and an increment are what each copy saves.
const OVERHEAD: u32 = 3;
/// How many exits a loop may have to be unrolled without a hint.
const MAX_EXITS: usize = 2;

pub(super) enum UnrollPlan<'db> {
    /// This many copies, and no loop.
    Full { trips: u32 },
    /// This many copies inside the loop.
    Partial { factor: u32 },
    /// An unrolled loop, and then the old one for the remainder.
    Runtime(MainLoop<'db>),
}

pub(super) fn plan<'db>(
    analysis: Analysis<'db>,
    shape: SimpleLoop,
    options: &LoopUnroll,
) -> Result<UnrollPlan<'db>, Declined> {
    let (flow, id) = (analysis.flow, shape.id);
    let mut hints = flow.hints(id);
    if let (UnrollHint::Unspecified, Some(count)) = (hints.unroll, options.forced_unroll_count)
        && flow.loops.is_leaf(id)
    {
        hints.unroll = UnrollHint::Count(count);
    }
    match hints.unroll {
        UnrollHint::Disable | UnrollHint::Count(..2) => {
            return Err("a hint turns unrolling off".into());
        }
        UnrollHint::Unspecified if hints.only_forced => {
            return Err("a hint allows only forced transforms".into());
        }
        UnrollHint::Unspecified if !flow.loops.is_leaf(id) => {
            return Err("it holds other loops".into());
        }
        _ => {}
    }
    let contents = LoopContents::of(flow, id);
    contents.check_copyable()?;
    Planner { analysis, shape, options, hints, contents, counts: analysis.trip_count(id) }.plan()
}

struct Planner<'a, 'db> {
    analysis: Analysis<'db>,
    shape: SimpleLoop,
    options: &'a LoopUnroll,
    /// The loop's own, or with the count that the options force.
    hints: LoopHints,
    contents: LoopContents,
    counts: &'db TripCount<'db>,
}

/// An exit branch with an exact count.
struct CountedExit<'db> {
    block: BlockId,
    condition: ValueId,
    count: Expr<'db>,
}

impl<'db> Planner<'_, 'db> {
    fn plan(&self) -> Result<UnrollPlan<'db>, Declined> {
        if let Some(trips) = self.max_trips().filter(|&trips| self.fits_whole(trips)) {
            return Ok(UnrollPlan::Full { trips });
        }
        let mut factor = self.factor()?;
        let Some(exit) = self.counted_exit() else {
            return match self.counts.exact {
                _ if self.is_forced() => Ok(UnrollPlan::Partial { factor }),
                Err(unknown) => Err(Declined::uncounted(unknown)),
                Ok(_) => Err("no branch decides its count".into()),
            };
        };
        // Four copies with no remainder are better than eight with one.
        let multiple = self.analysis.trip_multiple(self.shape.id, exit.count);
        if !self.is_forced() && factor > 4 && multiple % 8 == 4 {
            factor = 4;
        }
        // It is then known in which copy the exit is taken, so no remainder is needed.
        if self.analysis.as_constant(exit.count).is_some() || multiple.is_multiple_of(factor.into())
        {
            return Ok(UnrollPlan::Partial { factor });
        }
        match self.main_loop(&exit, factor) {
            Ok(main) => Ok(UnrollPlan::Runtime(main)),
            // A count that is asked for can still be had, with the test in every copy.
            Err(_) if self.has_count_hint() && !self.hints.no_runtime_unroll => {
                Ok(UnrollPlan::Partial { factor })
            }
            Err(reason) => Err(reason),
        }
    }

    fn is_forced(&self) -> bool {
        self.hints.unroll != UnrollHint::Unspecified
    }

    fn has_count_hint(&self) -> bool {
        matches!(self.hints.unroll, UnrollHint::Count(_))
    }

    fn is_optsize(&self) -> bool {
        self.analysis.body().has_attribute(FunctionFlags::SMALL)
    }

    fn size_of(&self, copies: u32) -> u32 {
        self.contents.size.saturating_sub(OVERHEAD).max(1).saturating_mul(copies)
    }

    fn max_trips(&self) -> Option<u32> {
        u32::try_from(self.counts.max?).ok()?.checked_add(1)
    }

    /// Whether the loop, which runs at most `trips` times, is to be unrolled completely.
    fn fits_whole(&self, trips: u32) -> bool {
        // If that is only a bound, every copy keeps its test.
        let is_exact = self.counts.exits.iter().any(|exit| {
            let count = exit.exact.ok().and_then(|count| self.analysis.as_constant(count));
            count.is_some_and(|count| Some(count.unsigned()) == self.counts.max)
        });
        let size = self.size_of(trips);
        match self.hints.unroll {
            UnrollHint::Count(count) => trips <= count && size <= MAX_HINTED_SIZE,
            UnrollHint::Full | UnrollHint::Enable => {
                (is_exact || trips <= 8) && size <= MAX_HINTED_SIZE
            }
            _ if self.is_optsize() => is_exact && size <= self.contents.size,
            _ if trips == 1 => true,
            _ => (is_exact || trips == 2) && size <= self.options.full_unroll_budget,
        }
    }

    /// How many copies go inside the loop: as many as a hint says, or else a power of two.
    fn factor(&self) -> Result<u32, Declined> {
        let most = match self.hints.unroll {
            UnrollHint::Full => {
                let reason =
                    "the hint asks for complete unrolling, but the count is not a small constant";
                return Err(reason.into());
            }
            UnrollHint::Count(count) if self.size_of(count) > MAX_HINTED_SIZE => {
                return Err("the count that is asked for would make too much code".into());
            }
            UnrollHint::Count(count) => return Ok(count),
            UnrollHint::Enable => {
                (MAX_HINTED_SIZE / self.size_of(1)).min(self.options.max_unroll_count.max(2))
            }
            _ => self.affordable_copies()?,
        };
        // The unrolled loop should go round at least twice.
        match most.min(self.max_trips().map_or(u32::MAX, |trips| trips / 2)) {
            most @ 2.. => Ok(1 << most.ilog2()),
            _ if self.max_trips().is_some_and(|trips| trips < 4) => {
                Err("it runs too few times".into())
            }
            _ => Err(format!("its size of {} is over the budget", self.contents.size).into()),
        }
    }

    /// How many copies pay, for a loop without a hint.
    fn affordable_copies(&self) -> Result<u32, Declined> {
        let LoopUnroll { unroll_budget, max_unroll_count, .. } = *self.options;
        let exits = self.analysis.flow.loops[self.shape.id].exits.len();
        if self.is_optsize() {
            return Err("the function is optsize".into());
        }
        if max_unroll_count < 2 {
            return Err("the greatest unroll count is one".into());
        }
        if self.contents.has_calls {
            return Err("it makes a call, which costs more than the loop around it".into());
        }
        if exits > MAX_EXITS {
            return Err("it has too many exits".into());
        }
        let in_half_budget = unroll_budget / 2 / self.size_of(1);
        let copies = if exits > 1 {
            // The other exits stay in every copy, so there is less to gain.
            in_half_budget
        } else {
            // Past four copies only the smallest bodies still gain.
            (unroll_budget / self.size_of(1)).min(in_half_budget.max(4))
        };
        Ok(copies.min(max_unroll_count))
    }

    /// The last one, since the latch's test is the one that it pays most to remove.
    fn counted_exit(&self) -> Option<CountedExit<'db>> {
        self.counts.exits.iter().rev().find_map(|exit| {
            let condition = self.shape.exit_branch(self.analysis.flow, exit.block)?.condition;
            Some(CountedExit { block: exit.block, condition, count: exit.exact.ok()? })
        })
    }

    fn main_loop(&self, exit: &CountedExit<'db>, factor: u32) -> Result<MainLoop<'db>, Declined> {
        let analysis = self.analysis;
        if self.hints.no_runtime_unroll {
            return Err("a hint turns run-time unrolling off".into());
        }
        if self.contents.effects.contains(Effects::CONVERGENT) {
            return Err(
                "a remainder loop would add control flow around a convergent operation".into()
            );
        }
        // The count of a very narrow counter is widened until the factor fits.
        let width = analysis.width(exit.count).max(factor.ilog2() + 2);
        let mut request = Request::new(analysis.resize(exit.count, width, false), self.shape.id);
        request.conditions.push(exit.condition);
        let count = match analysis.expansion(request) {
            Ok(count) if count.divides => {
                return Err(
                    "its trip count needs a division that the function does not hold".into()
                );
            }
            Ok(count) if count.cost <= self.options.expansion_budget || self.is_forced() => count,
            _ => return Err("its trip count is too costly to compute".into()),
        };
        // The count is of back edges, and a round that ends at the latch's test need not take its last.
        let spare = if exit.block == self.shape.latch { factor - 1 } else { factor };
        Ok(MainLoop {
            factor,
            untested: vec![exit.block],
            count,
            width,
            spare,
            role: "unrolled",
            hints: Some(marked(self.hints, UnrollStage::Unrolled)),
            rest_hints: Some(marked(self.hints, UnrollStage::Remainder)),
        })
    }
}
