//! The meaning of the attributes and metadata that the optimiser reads.

use std::sync::Arc;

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
    /// The `!tbaa` of a load or a store.
    pub access: Option<AccessTag>,
    /// What a pointer that a nest takes as a parameter points into.
    pub provenance: Option<Provenance>,
}

/// The meaning of a `!tbaa` tag.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AccessTag {
    /// The types that hold the access, each with the offset in it: the outermost struct, its
    /// members down to the scalar, then the scalar's ancestors up to the root. A type is a hash
    /// of its description, and types that are mistaken for one only alias more.
    pub path: Arc<[(u64, u64)]>,
}

impl AccessTag {
    /// Whether the language's rules let both accesses touch the same bytes.
    pub fn may_alias(&self, other: &AccessTag) -> bool {
        let lies_in = |inner: &AccessTag, outer: &AccessTag| outer.path.contains(&inner.path[0]);
        self.path.last() != other.path.last() || lies_in(self, other) || lies_in(other, self)
    }
}

/// The kind of object that a pointer is based on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Provenance {
    /// A global variable.
    Global,
    /// An `alloca`, or what a `noalias` parameter or result points to.
    Local {
        /// Whether its address is stored or handed on, so that other pointers may reach it.
        escapes: bool,
    },
    /// Whatever the caller passed.
    Argument,
    /// Anything but a local object that does not escape, as with a pointer read from memory.
    Foreign,
    /// Anything at all.
    Unknown,
}

/// What an `llvm.loop` node asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LoopHints {
    /// Whether and how to unroll.
    pub unroll: UnrollHint,
    /// No unrolling by a count that is known only at run time.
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
    /// The pass decides.
    #[default]
    Unspecified,
    /// Never unroll.
    Disable,
    /// Unroll, by a count that the pass chooses.
    Enable,
    /// Unroll completely.
    Full,
    /// Unroll this many times.
    Count(u32),
}

/// Which of the loops that unrolling leaves this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnrollStage {
    /// The loop with the repeated body.
    Unrolled,
    /// The loop that runs the iterations that are left.
    Remainder,
}
