//! The `trip_count` query: how many back edges a loop takes.

mod comparisons;
mod conditions;
mod equality;
mod non_linear;
mod order;
mod simulate;

use chrec_analysis::{Code, LoopId};
use chrec_ir::{BlockId, Effects, FunctionFlags, Intrinsic, Op, Value, ValueId};
use salsa::Database;

use crate::analysis::{Scope, with_stack};
use crate::{Analysis, Expr, Level};
use conditions::ExitSolver;

/// What is known of how often a loop runs. All counts are of back edges, and unsigned.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct TripCount<'db> {
    /// How many are taken before the loop is left by one of its exits.
    pub exact: Result<Expr<'db>, Unknown>,
    /// No more than this are ever taken.
    pub max: Option<u128>,
    /// The same as an expression. It is the exact count if there is one.
    pub symbolic_max: Option<Expr<'db>>,
    /// One for each block that has an exit, dominators first.
    pub exits: Vec<ExitCount<'db>>,
}

impl<'db> TripCount<'db> {
    /// What is known of the exit in `block`.
    pub fn exit(&self, block: BlockId) -> Option<&ExitCount<'db>> {
        self.exits.iter().find(|exit| exit.block == block)
    }
}

/// What is known of one exit, as if the loop had no other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct ExitCount<'db> {
    /// The block whose terminator leaves the loop.
    pub block: BlockId,
    /// The exit is not taken on any earlier iteration, and is taken on this one if it is reached.
    pub exact: Result<Expr<'db>, Unknown>,
    /// No more back edges than this are taken.
    pub max: Option<u128>,
    /// The same as an expression.
    pub symbolic_max: Option<Expr<'db>>,
}

/// Why there is no exact count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Unknown {
    /// What stands in the way.
    pub reason: Reason,
    /// The value at fault, or else the terminator of the exit.
    pub subject: ValueId,
}

/// What stands in the way of a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The loop has no exit.
    NoExit,
    /// It has several latches that cannot be merged.
    SeveralLatches,
    /// The exit is never taken.
    NeverTaken,
    /// The exit is not tested on every iteration.
    Skippable,
    /// The exit is not decided by a comparison.
    NotABranch,
    /// The exit depends on a value that has no closed form.
    NoClosedForm,
    /// The condition never changes.
    Invariant,
    /// Both sides of the test change, and may pass each other.
    BothSidesMove,
    /// The counter may wrap before it reaches its bound.
    MayWrap,
    /// The counter may step over its bound.
    MayStepOver,
    /// The counter may stand still or move away from its bound.
    StepMayBeZero,
    /// What is tested is not linear in the iteration number.
    NotLinear,
    /// The exit needs two conditions to hold at once.
    NeedsBoth,
    /// The count is beyond the limit on the size of expressions.
    TooLarge,
}

impl Reason {
    /// A clause in which `{}` stands for the subject.
    pub fn template(self) -> &'static str {
        match self {
            Reason::NoExit => "the loop has no exit",
            Reason::SeveralLatches => "the loop has several latches that cannot be merged",
            Reason::NeverTaken => "{} never ends the loop",
            Reason::Skippable => "the exit at {} is not tested on every iteration",
            Reason::NotABranch => "the exit at {} is not decided by a comparison",
            Reason::NoClosedForm => "the exit depends on {}, which has no closed form",
            Reason::Invariant => {
                "the condition {} never changes, so the loop ends at once or never"
            }
            Reason::BothSidesMove => "both sides of {} change, and may pass each other",
            Reason::MayWrap => "the counter that {} tests may wrap before it reaches its bound",
            Reason::MayStepOver => "the counter that {} tests may step over its bound",
            Reason::StepMayBeZero => {
                "the counter that {} tests may stand still or move away from its bound"
            }
            Reason::NotLinear => "what {} tests is not linear in the iteration number",
            Reason::NeedsBoth => "the exit needs both parts of {} to hold at once",
            Reason::TooLarge => "the count from {} is beyond the limit on the size of expressions",
        }
    }
}

/// How many back edges a loop takes.
#[salsa::tracked]
fn trip_count<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    level: Level,
    id: LoopId,
) -> TripCount<'db> {
    let _span = tracing::debug_span!("trip_count").entered();
    let analysis = Analysis::of(db, Scope { code, level, within: Some(id) });
    let exits = &analysis.flow.loops[id].exits;
    let mut blocks: Vec<BlockId> = exits.iter().map(|exit| exit.0).collect();
    blocks.dedup();
    let exits: Vec<_> = with_stack(|| {
        blocks
            .iter()
            .map(|&block| ExitSolver::exit(analysis, id, block, blocks.len() == 1))
            .collect()
    });

    let counts = analysis.exact_counts(id, &exits);
    let symbolic_max = analysis.least(exits.iter().filter_map(|exit| exit.symbolic_max));
    let max = exits.iter().filter_map(|exit| exit.max).min();
    let exact = match counts {
        Ok(counts) => Ok(analysis.least(counts).expect("some exit is taken")),
        // Whatever the other exits do, one is taken on the first iteration.
        Err(_) if max == Some(0) => {
            Ok(analysis.number(symbolic_max.map_or(1, |count| analysis.width(count)), 0))
        }
        Err(unknown) => Err(unknown),
    };
    TripCount { exact, max, symbolic_max: exact.ok().or(symbolic_max), exits }
}

impl<'db> Analysis<'db> {
    /// How many back edges the loop takes, as far as this view's level can tell.
    pub fn trip_count(self, id: LoopId) -> &'db TripCount<'db> {
        trip_count(self.db, self.scope.code, self.scope.level, id)
    }

    /// The greatest power of two, or the constant, that divides the count plus one.
    pub fn trip_multiple(self, id: LoopId, count: Expr<'db>) -> u128 {
        match self.as_constant(count) {
            Some(count) => count.unsigned().checked_add(1).unwrap_or(1 << 127),
            None => 1 << self.within(id).range(self.plus(count, 1)).zeros.min(32),
        }
    }

    /// The counts of the exits that can be taken. There is at least one, and the least is the
    /// loop's.
    fn exact_counts(self, id: LoopId, exits: &[ExitCount<'db>]) -> Result<Vec<Expr<'db>>, Unknown> {
        let is_never_taken =
            |exit: &ExitCount<'db>| exit.exact.is_err_and(|why| why.reason == Reason::NeverTaken);
        let taken = exits.iter().filter(|exit| !is_never_taken(exit));
        if taken.clone().next().is_none() {
            let subject = self.body().terminator(self.flow.loops[id].header);
            let first = exits.first().and_then(|exit| exit.exact.err());
            return Err(first.unwrap_or(Unknown { reason: Reason::NoExit, subject }));
        }
        let widest =
            taken.clone().filter_map(|exit| exit.exact.ok()).map(|count| self.width(count)).max();
        let count_of = |exit: &ExitCount<'db>| match (exit.exact, widest) {
            // Such an exit cuts the others short or makes no difference.
            (Err(why), Some(width)) if why.reason == Reason::Invariant => {
                self.invariant_exit_count(id, exit.block, width).ok_or(why)
            }
            (exact, _) => exact,
        };
        taken.map(count_of).collect()
    }

    /// The least of counts that may differ in width.
    fn least(self, counts: impl IntoIterator<Item = Expr<'db>>) -> Option<Expr<'db>> {
        let mut counts: Vec<Expr<'db>> = counts.into_iter().collect();
        let width = counts.iter().map(|&count| self.width(count)).max()?;
        for count in &mut counts {
            *count = self.resize_unsigned(*count, width);
        }
        Some(if let [only] = counts[..] { only } else { self.umin(&counts) })
    }

    /// For an exit on an invariant condition: all ones if it is never taken, and otherwise zero.
    fn invariant_exit_count(self, id: LoopId, block: BlockId, width: u32) -> Option<Expr<'db>> {
        let branch = self.body().get(self.body().terminator(block));
        if branch.op != Op::Branch {
            return None;
        }
        let condition = self.evolution(branch.operands[0]).expr;
        let stays = if self.flow.loops.contains(id, branch.targets[0]) {
            condition
        } else {
            self.complement(condition)
        };
        self.is_invariant(stays, id).then(|| self.resize_signed(stays, width))
    }

    /// Whether running for ever would be undefined behaviour.
    pub(crate) fn must_end(self, id: LoopId) -> bool {
        let flow = self.flow;
        let body = self.body();
        let must_progress =
            body.has_attribute(FunctionFlags::MUST_PROGRESS) || flow.hints(id).must_progress;
        body.has_attribute(FunctionFlags::WILL_RETURN)
            || must_progress && !flow.instructions_of(id).any(|value| is_progress(body.get(value)))
    }

    /// Whether the loop, once entered, is left in finite time unless a call in it never returns.
    pub fn is_finite(self, id: LoopId) -> bool {
        let loops = &self.flow.loops;
        self.must_end(id)
            || self.trip_count(id).max.is_some()
                && !loops[id].has_irreducible_cycle
                && loops.children(id).all(|inner| with_stack(|| self.is_finite(inner)))
    }

    /// Whether every iteration that begins reaches an exit's test or the back edge.
    fn has_no_abnormal_exit(self, id: LoopId) -> bool {
        let loops = &self.flow.loops;
        !self
            .flow
            .instructions_of(id)
            .any(|value| self.body().get(value).effects().intersects(Effects::MAY_STOP))
            && !loops[id].has_irreducible_cycle
            && loops.children(id).all(|inner| self.is_finite(inner))
    }
}

/// Whether the instruction may interact with the world, which lets a `mustprogress` loop go on.
fn is_progress(data: Value<'_>) -> bool {
    let effects = data.effects();
    let is_plain_write = data.is_plain_access()
        || data.op.is_marker()
        || data.op.intrinsic().is_some_and(Intrinsic::is_block_operation);
    effects.intersects(Effects::MAY_STOP) || effects.writes() && !is_plain_write
}
