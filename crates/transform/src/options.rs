//! The thresholds of the passes.

/// Limits on how much code the passes may add. Sizes count instructions that cost something.
///
/// ```
/// # use chrec_transform as chrec;
/// let mut pipeline: chrec::Pipeline = "loops".parse()?;
/// assert_eq!(pipeline.options, chrec::Options::default());
/// pipeline.options.max_unroll_count = 2;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// The size up to which a loop is unrolled completely.
    pub full_unroll_budget: u32,
    /// The size up to which a loop's body is repeated inside the loop.
    pub unroll_budget: u32,
    /// How many times it is repeated at most.
    pub max_unroll_count: u32,
    /// Unrolls every innermost loop this many times, as an `llvm.loop.unroll.count` hint would.
    pub forced_unroll_count: Option<u32>,
    /// The size that a loop and its peeled iterations may have together.
    pub peel_budget: u32,
    /// How many iterations are peeled off one loop at most.
    pub max_peel_count: u32,
    /// Peels this many iterations off every innermost loop.
    pub forced_peel_count: Option<u32>,
    /// Vectorises every innermost loop that allows it with this many lanes, as an
    /// `llvm.loop.vectorize.width` hint would.
    pub forced_vector_width: Option<u32>,
    /// How many vectors of iterations one round of a vector loop runs, in place of the cost model's
    /// choice.
    pub forced_interleave_count: Option<u32>,
    /// Whether Cranelift will compile the result, so that vectors are chosen for it and not for each
    /// function's `target-features`. A JIT sets this itself.
    pub targets_cranelift: bool,
    /// How many instructions may be added to compute a trip count or an exit value.
    pub expansion_budget: u32,
    /// The size up to which a loop is copied so that the copy needs no range checks.
    pub range_check_budget: u32,
    /// How much a nest may grow so that its loops need not repeat an invariant test.
    pub unswitch_budget: u32,
    /// How many iterations of an interchanged loop run at a time. Each scalar that is expanded takes
    /// that many elements of the stack.
    pub strip_length: u32,
    /// How many instructions a loop's header may have to be copied before the loop by rotation.
    pub rotate_budget: u32,
    /// How many instructions may come to run on both paths when a branch becomes a `select`.
    pub select_budget: u32,
    /// The size up to which a function is inlined at an ordinary call. Hints, loops and cold paths
    /// scale it.
    pub inline_budget: u32,
    /// Whether the module lives in a host, which may call any function, write to any variable, give
    /// any meaning to a declaration, and replace an external definition while it runs. A JIT sets
    /// this itself.
    pub has_host: bool,
    /// Lets external functions be inlined and looked into although there is a host. Redefining one
    /// still recompiles its callers, but a call of those that is running goes on with the old code.
    pub inline_externals: bool,
    /// Verifies what every pass makes, and not only what users' passes do.
    pub verify_each: bool,
}

impl Options {
    /// Whether a running call must be able to reach a new definition of an external function.
    pub fn externals_are_replaceable(&self) -> bool {
        self.has_host && !self.inline_externals
    }
}

impl Default for Options {
    fn default() -> Self {
        Options {
            full_unroll_budget: 200,
            unroll_budget: 128,
            max_unroll_count: 8,
            forced_unroll_count: None,
            peel_budget: 150,
            max_peel_count: 7,
            forced_peel_count: None,
            forced_vector_width: None,
            forced_interleave_count: None,
            targets_cranelift: false,
            expansion_budget: 12,
            range_check_budget: 100,
            unswitch_budget: 16,
            strip_length: 512,
            rotate_budget: 16,
            select_budget: 2,
            inline_budget: 20,
            inline_externals: false,
            has_host: false,
            verify_each: false,
        }
    }
}
