//! The meaning of the attributes and metadata that the optimiser reads.

use crate::{Int, Stored};

/// What is known of a value beyond its operation and flags. Few values have any.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Notes {
    /// The value is poison unless it lies from the first bound up to the second, both included.
    /// The range may wrap.
    pub range: Option<(Int, Int)>,
    /// How many bytes from this pointer on can be read.
    pub dereferenceable: u64,
    /// The type that a `byval` parameter points to.
    pub by_value: Option<Stored>,
    /// A terminator's branch weights, one for each target.
    pub weights: Vec<u32>,
    /// The `llvm.loop` of a loop's latch.
    pub loop_hints: Option<LoopHints>,
}

/// What an `llvm.loop` node asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LoopHints {
    pub unroll: UnrollHint,
    pub no_runtime_unroll: bool,
    /// Only the transforms that a hint asks for may run.
    pub only_forced: bool,
    /// The loop ends or has an observable effect.
    pub must_progress: bool,
    /// How many iterations have been peeled off already.
    pub peeled: u32,
    /// Set by unrolling, and selects the follow-up attributes when the loop is written.
    pub stage: Option<UnrollStage>,
}

/// An `llvm.loop.unroll` hint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum UnrollHint {
    #[default]
    Unspecified,
    Disable,
    Enable,
    Full,
    Count(u32),
}

/// Which of the loops that unrolling leaves this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnrollStage {
    Unrolled,
    Remainder,
}
