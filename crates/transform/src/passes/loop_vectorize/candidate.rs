//! A loop whose shape allows vectorising: its hints, its blocks, its exits and its count.

use chrec_analysis::{Code, Flow};
use chrec_dependence::counted_back_edges;
use chrec_ir::{BlockId, FunctionFlags, LoopHints, Op, UnrollHint, ValueId, VectorizeHint};
use chrec_scev::{Analysis, Expr};
use salsa::Database;

use super::LoopVectorize;
use crate::machine::Machine;
use crate::utilities::{ExitBranch, MIN_TRIPS, SimpleLoop};
use crate::{Declined, PassContext};

const MAX_INSTRUCTIONS: usize = 400;
const MAX_BLOCKS: usize = 32;

pub(super) struct Candidate<'db> {
    pub(super) db: &'db dyn Database,
    pub(super) code: Code<'db>,
    pub(super) analysis: Analysis<'db>,
    pub(super) shape: SimpleLoop,
    pub(super) machine: Machine,
    /// The loop's own, or with what the options force.
    pub(super) hints: LoopHints,
    /// Each comes after those that lead to it.
    pub(super) blocks: Vec<BlockId>,
    /// How many back edges it takes, unless one of `searches` ends it sooner.
    pub(super) count: Expr<'db>,
    /// The exits that have no count, each with its block.
    pub(super) searches: Vec<(BlockId, ExitBranch)>,
}

impl<'db> Candidate<'db> {
    pub(super) fn of(
        context: &PassContext<'db>,
        shape: SimpleLoop,
        options: &LoopVectorize,
    ) -> Result<Candidate<'db>, Declined> {
        let (db, code, flow, id) = (context.db(), context.code(), context.flow(), shape.id);
        let mut hints = flow.hints(id);
        if flow.loops.is_leaf(id) {
            hints.vector_width =
                hints.vector_width.or(options.forced_vector_width.filter(|&lanes| lanes > 0));
        }
        hints.interleave_count = hints.interleave_count.or(options.forced_interleave_count);
        if hints.vectorize == VectorizeHint::Unspecified && hints.vector_width.is_some() {
            hints.vectorize = VectorizeHint::Enable;
        }
        check_hints(flow, hints)?;
        check_instructions(flow, shape)?;
        let is_forced = hints.vectorize == VectorizeHint::Enable;
        let machine = match Machine::of(flow.body.header(), options.targets_cranelift) {
            Some(machine) => machine,
            None if is_forced => Machine::GENERIC,
            None => return Err("the target has no vectors that the function may use".into()),
        };

        let analysis = context.scalar_evolution().within(id);
        let counts = analysis.trip_count(id);
        let Some(count) = counted_back_edges(db, code, id) else {
            return Err(counts.exact.err().map_or("it has no count".into(), Declined::uncounted));
        };
        if analysis.width(count) > 64 {
            return Err("its count has over 64 bits".into());
        }
        if !is_forced && counts.max.is_some_and(|max| max < MIN_TRIPS - 1) {
            return Err("it runs too few times".into());
        }
        let mut searches = Vec::new();
        for &(block, _) in &flow.loops[id].exits {
            let branch =
                shape.exit_branch(flow, block).ok_or("it has an exit that is no branch")?;
            if counts.exit(block).is_none_or(|exit| exit.exact.is_err()) {
                searches.push((block, branch));
            }
        }
        let mut blocks = flow.loops.blocks(id).to_vec();
        blocks.sort_unstable_by_key(|&block| flow.dominators.rank(block));
        Ok(Candidate { db, code, analysis, shape, machine, hints, blocks, count, searches })
    }

    pub(super) fn flow(&self) -> &'db Flow {
        self.analysis.flow
    }

    /// A reason in which `{}` stands for the address of a load or a store.
    pub(super) fn about(&self, access: ValueId, message: &'static str) -> Declined {
        let (pointer, _) = self.flow().body.get(access).access().expect("it is a load or a store");
        Declined::about(pointer, message)
    }

    /// Whether a hint asks for vectors, whatever they cost.
    pub(super) fn is_forced(&self) -> bool {
        self.hints.vectorize == VectorizeHint::Enable
    }

    /// The greatest number that the count can be.
    pub(super) fn max_count(&self) -> u128 {
        self.analysis.range(self.count).unsigned.1.unsigned()
    }

    /// The latch's test, if that is the only way out.
    pub(super) fn only_exit(&self) -> Option<ExitBranch> {
        let has_one = self.flow().loops[self.shape.id].exits.len() == 1;
        self.shape.exit_branch(self.flow(), self.shape.latch).filter(|_| has_one)
    }

    /// Its instructions, each after those that may run before it in an iteration.
    pub(super) fn instructions(&self) -> impl Iterator<Item = ValueId> + '_ {
        self.blocks.iter().flat_map(|&block| self.flow().body.instructions(block))
    }

    /// Whether each iteration that reaches the latch runs this block.
    pub(super) fn always_runs(&self, block: BlockId) -> bool {
        self.flow().dominators.dominates(block, self.shape.latch)
    }

    /// Whether each iteration that reaches the latch runs one of these blocks.
    pub(super) fn always_runs_one_of(&self, blocks: &[BlockId]) -> bool {
        !self.has_path(self.shape.header, self.shape.latch, blocks)
    }

    /// Whether one iteration can run `from` and then `to`, and none of `avoided`.
    pub(super) fn has_path(&self, from: BlockId, to: BlockId, avoided: &[BlockId]) -> bool {
        let mut reached = Vec::new();
        for &block in self.blocks.iter().skip_while(|&&block| block != from) {
            let mut predecessors = self.flow().cfg.predecessors(block).iter();
            let is_entered = block == from || predecessors.any(|before| reached.contains(before));
            if is_entered && !avoided.contains(&block) {
                reached.push(block);
            }
        }
        reached.contains(&to)
    }
}

fn check_hints(flow: &Flow, hints: LoopHints) -> Result<(), Declined> {
    let reason = match hints.vectorize {
        VectorizeHint::Done => "it has been vectorised already",
        VectorizeHint::Disable => "a hint turns vectorising off",
        _ if hints.vector_width == Some(1) => "a hint turns vectorising off",
        VectorizeHint::Enable => return Ok(()),
        _ if hints.only_forced => "a hint allows only forced transforms",
        _ if hints.stage.is_some() => "it has been split or unrolled already",
        _ if !matches!(hints.unroll, UnrollHint::Unspecified | UnrollHint::Disable) => {
            "a hint asks for unrolling"
        }
        _ if flow.body.has_attribute(FunctionFlags::SMALL) => "the function is optsize",
        _ => return Ok(()),
    };
    Err(reason.into())
}

/// Nothing but plain loads and stores may have an effect. So an iteration that has begun goes on
/// to an exit or to the latch, and nobody sees in what order memory changes.
fn check_instructions(flow: &Flow, shape: SimpleLoop) -> Result<(), Declined> {
    if flow.loops[shape.id].has_irreducible_cycle {
        return Err("it holds a cycle with several entries".into());
    }
    for (position, value) in flow.instructions_of(shape.id).enumerate() {
        let data = flow.body.get(value);
        let reason = match data.op {
            _ if position == MAX_INSTRUCTIONS => "it is too large",
            Op::Phi | Op::Freeze | Op::Jump | Op::Branch => continue,
            _ if data.is_pure() || data.is_plain_access() || data.op.is_hint() => continue,
            Op::Switch => "it holds a switch",
            op if op.is_call() => "it makes a call",
            _ => "it holds an instruction with an effect other than a plain load or store",
        };
        return Err(reason.into());
    }
    if flow.loops.blocks(shape.id).len() > MAX_BLOCKS {
        return Err("it is too large".into());
    }
    Ok(())
}
