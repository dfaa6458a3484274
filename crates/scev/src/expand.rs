//! The `existing_expansion` query: one plan for computing an expression before a loop.
//!
//! The plan says what is reused, what is emitted, which flags are dropped and what it all costs.
//! Passes read the cost and the steps from the same plan, so the two cannot disagree.

mod candidates;
mod planner;
mod poison;
mod undef;

use chrec_analysis::{Code, LoopId};
use chrec_ir::{BinaryOp, CastOp, Int, Predicate, Table, ValueId};
use la_arena::Idx;
use salsa::Database;
use smallvec::{SmallVec, smallvec};

use crate::{Analysis, Expr};

/// What to compute, and what may be poison.
#[derive(Clone, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub struct Request<'db> {
    /// Invariant in the loop, or a recurrence of it, which is then built as a new phi.
    pub expr: Expr<'db>,
    /// The result is a pointer based on this one.
    pub base: Option<ValueId>,
    /// The loop in whose preheader the result is needed.
    pub before: LoopId,
    /// The result may be poison where one of these conditions is on the first iteration.
    pub conditions: SmallVec<[ValueId; 1]>,
    /// The result may be poison where all of these values, which it is to stand in for, are.
    pub replaces: SmallVec<[ValueId; 2]>,
    /// Reuse and freeze nothing. The expression may then be one that changes in the loop.
    pub is_literal: bool,
}

/// A step's place in its plan.
pub type StepId = Idx<Step>;

/// One value of a plan.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// A value that the body has already.
    Existing(ValueId),
    /// An integer constant.
    Constant(Int),
    /// An operation with no flags, which cannot trap.
    Binary(BinaryOp, StepId, StepId),
    /// To an integer of this width.
    Cast(CastOp, StepId, u32),
    /// An `icmp` with no flags.
    Compare(Predicate, StepId, StepId),
    /// A condition, and the values for true and for false.
    Select(StepId, StepId, StepId),
    /// A `freeze`, whose uses all see the same bits.
    Freeze(StepId),
    /// A pointer plus a number of bytes.
    Offset(StepId, StepId),
    /// A new phi of this loop with a start and a step.
    Counter(LoopId, StepId, StepId),
    /// `llvm.ctlz` of an `i64`.
    LeadingZeros(StepId),
    /// The square root of an `i64` below 2^52, rounded down.
    SquareRoot(StepId),
}

impl Step {
    /// The steps that it uses.
    fn inputs(&self) -> SmallVec<[StepId; 3]> {
        match *self {
            Step::Existing(_) | Step::Constant(_) => SmallVec::new(),
            Step::Cast(_, one, _)
            | Step::Freeze(one)
            | Step::LeadingZeros(one)
            | Step::SquareRoot(one) => smallvec![one],
            Step::Binary(_, one, other)
            | Step::Compare(_, one, other)
            | Step::Offset(one, other)
            | Step::Counter(_, one, other) => smallvec![one, other],
            Step::Select(condition, one, other) => smallvec![condition, one, other],
        }
    }
}

/// A plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expansion {
    /// Each comes after those that it uses, with the depth of the loop in which it changes.
    /// It goes in the preheader of the next deeper loop around [`Request::before`].
    pub steps: Table<StepId, (Step, u32)>,
    /// The step that equals the expression.
    pub result: StepId,
    /// Reused instructions that must lose their poison-generating flags.
    pub drops: Vec<ValueId>,
    /// How many instructions are new.
    pub cost: u32,
    /// Whether one of them is a division by other than a power of two.
    pub divides: bool,
    /// Whether the result is never poison.
    pub is_never_poison: bool,
    /// Whether the result may have undef bits, and so differ between its uses.
    pub may_hold_undef: bool,
}

impl Expansion {
    /// Whether it freezes a value, which another plan may then not agree with.
    pub fn freezes(&self) -> bool {
        self.steps.items().iter().any(|(step, _)| matches!(step, Step::Freeze(_)))
    }
}

/// Why there is no plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooCostly {
    /// It would be beyond the limit on the size of plans.
    TooManySteps,
    /// It needs a power, a root or an address that no short run of instructions gives.
    NoInstructions,
    /// It would use `undef`, or the same undef bits in two ways that no `freeze` joins.
    Undef,
}

/// How to compute an expression in a loop's preheader, from what exists already where possible.
#[salsa::tracked]
fn existing_expansion<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    request: Request<'db>,
) -> Result<Expansion, TooCostly> {
    let _span = tracing::debug_span!("existing_expansion").entered();
    planner::plan(Analysis::new(db, code).within(request.before), &request)
}

impl<'db> Analysis<'db> {
    /// The body must be in loop form.
    pub fn expansion(self, request: Request<'db>) -> Result<&'db Expansion, TooCostly> {
        existing_expansion(self.db, self.scope.code, request).as_ref().map_err(|reason| *reason)
    }
}

impl<'db> Request<'db> {
    /// An integer that must not be poison.
    pub fn new(expr: Expr<'db>, before: LoopId) -> Self {
        Request {
            expr,
            base: None,
            before,
            conditions: SmallVec::new(),
            replaces: SmallVec::new(),
            is_literal: false,
        }
    }
}
