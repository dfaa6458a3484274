//! The meaning of the metadata that the optimiser reads.

use std::sync::Arc;

use smallvec::SmallVec;

/// The attachments of an instruction that are modelled. Those that promise something of a value,
/// such as `!range`, are among its [`Attributes`](crate::Attributes) instead.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Metadata {
    /// A terminator's branch weights, one for each target.
    pub weights: SmallVec<[u32; 2]>,
    /// The `llvm.loop` of a loop's latch.
    pub loop_hints: Option<LoopHints>,
    /// The `!tbaa` of a load or a store.
    pub access: Option<AccessTag>,
    /// `!alias.scope` and `!noalias`. A scope declaration holds its scope as the former.
    pub scopes: Option<Arc<Scopes>>,
    /// `!invariant.load`: wherever the address can be read, it gives the same value.
    pub is_invariant: bool,
    /// What a pointer that a nest takes as a parameter points into.
    pub provenance: Option<Provenance>,
}

impl Metadata {
    pub(crate) fn none() -> &'static Metadata {
        static NONE: std::sync::LazyLock<Metadata> = std::sync::LazyLock::new(Metadata::default);
        &NONE
    }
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

/// An alias scope. Both numbers are below the body's [`Header::scope_count`](crate::Header).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Scope {
    /// The number of its domain.
    pub domain: u32,
    /// Its own number.
    pub number: u32,
}

/// The alias scopes of an access or a call. Each list is sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scopes {
    /// `!alias.scope`: those that it is in.
    pub inside: Vec<Scope>,
    /// `!noalias`: those whose accesses it does not touch.
    pub apart: Vec<Scope>,
}

impl Scopes {
    /// Whether two accesses may touch the same bytes, as far as their scopes tell.
    ///
    /// A scope that is declared in a loop lasts for one iteration, so for such a scope this speaks
    /// only of two accesses with no declaration of it between them.
    pub fn may_alias(&self, other: &Scopes) -> bool {
        !self.excludes(other) && !other.excludes(self)
    }

    /// Whether, in some domain, this is apart from every scope that `other` is in.
    fn excludes(&self, other: &Scopes) -> bool {
        let mut domains = other.inside.chunk_by(|one, next| one.domain == next.domain);
        domains.any(|scopes| scopes.iter().all(|scope| self.apart.binary_search(scope).is_ok()))
    }

    /// The same with other scopes.
    pub fn map(&self, mut rename: impl FnMut(Scope) -> Scope) -> Scopes {
        let mut renamed = |scopes: &[Scope]| {
            let mut scopes: Vec<Scope> = scopes.iter().map(|&scope| rename(scope)).collect();
            scopes.sort_unstable();
            scopes
        };
        Scopes { inside: renamed(&self.inside), apart: renamed(&self.apart) }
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
    /// Whether to vectorise.
    pub vectorize: VectorizeHint,
    /// How many lanes the vectors are to have.
    pub vector_width: Option<u32>,
    /// How many vectors of iterations one round is to run.
    pub interleave_count: Option<u32>,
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

/// An `llvm.loop.vectorize.enable` or `llvm.loop.isvectorized` hint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum VectorizeHint {
    /// The pass decides.
    #[default]
    Unspecified,
    /// Never vectorise.
    Disable,
    /// Vectorise if that is possible, whatever it costs.
    Enable,
    /// It is one of the loops that vectorising has left.
    Done,
}

/// Which of the loops that unrolling leaves this is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnrollStage {
    /// The loop with the repeated body.
    Unrolled,
    /// The loop that runs the iterations that are left.
    Remainder,
}
