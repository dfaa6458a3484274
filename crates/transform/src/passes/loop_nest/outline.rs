//! The way that each iteration of an outer loop takes through its body.
//!
//! ```text
//! header → guard → inner loop → … → guard → inner loop → tail → latch
//! ╰─────────────────── the chain ────────────────────╯
//! ```
//!
//! A *guard* is a branch that may skip an inner loop. Checks before the nest make sure that none does.

use chrec_analysis::{Code, Flow, LoopId, flow, users};
use chrec_dependence::Iterations;
use chrec_ir::{BlockId, Body, FunctionFlags, Op, UnrollHint, ValueId};
use chrec_scev::{Analysis, Expr};
use rustc_hash::FxHashSet;
use salsa::Database;

use crate::Declined;
use crate::utilities::{MIN_TRIPS, SimpleLoop};

const MAX_INSTRUCTIONS: usize = 120;
/// By how many iterations a triangular loop may change from one run to the next.
const MAX_SLOPE: i128 = 16;

pub(super) struct Outline<'db> {
    pub(super) db: &'db dyn Database,
    pub(super) code: Code<'db>,
    pub(super) analysis: Analysis<'db>,
    pub(super) shape: SimpleLoop,
    /// How many back edges the outer loop takes, in 64 bits.
    pub(super) count: Expr<'db>,
    /// The step of each header phi that is a counter. The others are used only in the tail.
    pub(super) steps: Vec<(ValueId, Option<Expr<'db>>)>,
    /// Each inner loop is one block of it.
    pub(super) chain: Vec<BlockId>,

    pub(super) guards: Vec<Guard>,
    /// The blocks after the last inner loop, each after those that lead to it.
    pub(super) tail: Vec<BlockId>,
    pub(super) slope: Slope,
}

/// A condition, and the value of it that keeps an iteration on the chain.
pub(super) type Guard = (ValueId, bool);

/// How the counts of the inner loops change with the outer one. Only a single loop's may.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slope {
    Level,
    Rising,
    Falling,
}

impl<'db> Outline<'db> {
    pub(super) fn of(
        db: &'db dyn Database,
        code: Code<'db>,
        shape: SimpleLoop,
    ) -> Result<Outline<'db>, Declined> {
        let (flow, id) = (flow(db, code), shape.id);
        check_hints(flow, id)?;
        check_instructions(flow, shape)?;
        let (chain, guards) = chain(flow, shape)?;
        let tail = tail(flow, shape, chain[chain.len() - 1]);

        let analysis = Analysis::new(db, code).within(id);
        let count = long_count(analysis, id)?;
        // A phi that only trails a counter may start as poison and not stay so, as a sum would.
        let step = |phi: ValueId| {
            (analysis.is_comparable(flow.body.ty(phi)) && analysis.is_chained(phi, id))
                .then(|| analysis.evolution(phi).expr)
        };
        let step = |phi| Some(analysis.as_affine(step(phi)?, id)?.1);
        let steps = flow.body.phis(shape.header).map(|phi| (phi, step(phi))).collect();
        let slope = slope(analysis, id)?;
        let outline =
            Outline { db, code, analysis, shape, count, steps, chain, guards, tail, slope };
        outline.check_carried_values()?;
        Ok(outline)
    }

    pub(super) fn flow(&self) -> &'db Flow {
        self.analysis.flow
    }

    pub(super) fn body(&self) -> &'db Body {
        self.analysis.body()
    }

    /// Which iterations the strips may run. The old loop is left the last if that gives a result, or if
    /// a triangle may have shrunk to nothing by then.
    pub(super) fn iterations(&self) -> Iterations {
        let has_results = self.body().phis(self.exit()).next().is_some();
        if has_results || self.slope != Slope::Level {
            Iterations::AllButLast
        } else {
            Iterations::All
        }
    }

    /// The block after the outer loop.
    pub(super) fn exit(&self) -> BlockId {
        self.flow().loops[self.shape.id].exits[0].1
    }

    /// The inner loop that a block of the chain is.
    pub(super) fn inner_loop(&self, block: BlockId) -> Option<SimpleLoop> {
        let id = self.flow().loops.with_header(block).filter(|&id| id != self.shape.id)?;
        Some(SimpleLoop::of(self.flow(), id))
    }

    pub(super) fn last_loop(&self) -> SimpleLoop {
        self.inner_loop(self.chain[self.chain.len() - 1]).expect("the chain ends with a loop")
    }

    /// The instructions of a block that are copied: all but its phis, its terminator and hints.
    pub(super) fn statements(&self, block: BlockId) -> impl Iterator<Item = ValueId> + use<'db> {
        let body = self.body();
        body.instructions(block).filter(move |&value| {
            let op = body.op(value);
            op != Op::Phi && !op.is_terminator() && !op.is_marker()
        })
    }

    /// The values of the loop that depend on any of these.
    pub(super) fn dependents(&self, mut pending: Vec<ValueId>) -> FxHashSet<ValueId> {
        let (users, mut found) = (users(self.db, self.code), FxHashSet::default());
        while let Some(value) = pending.pop() {
            if self.flow().is_inside(value, self.shape.id) && found.insert(value) {
                pending.extend(&users[value]);
            }
        }
        found
    }

    /// On the chain, the iteration before has not yet got as far as giving a phi its value.
    fn check_carried_values(&self) -> Result<(), Declined> {
        let (body, users) = (self.body(), users(self.db, self.code));
        let is_too_early = |&user: &ValueId| {
            let block = body.block_of(user).filter(|block| self.chain.contains(block));
            block.is_some_and(|block| block != self.shape.header || body.op(user) != Op::Phi)
        };
        match self
            .steps
            .iter()
            .find(|(phi, step)| step.is_none() && users[*phi].iter().any(is_too_early))
        {
            Some(&(phi, _)) => {
                Err(Declined::about(phi, "its inner loops need {} from the iteration before"))
            }
            None => Ok(()),
        }
    }
}

fn check_hints(flow: &Flow, root: LoopId) -> Result<(), Declined> {
    if flow.body.has_attribute(FunctionFlags::SMALL) {
        return Err("the function is optsize".into());
    }
    for hints in flow.loops.subtree(root).map(|id| flow.hints(id)) {
        if hints.stage.is_some() {
            return Err("it has been split or unrolled already".into());
        }
        if hints.only_forced || hints.unroll != UnrollHint::Unspecified {
            return Err("a hint says how it is to be unrolled".into());
        }
    }
    Ok(())
}

/// Nothing but plain loads and stores may have an effect, and only latches may end a loop. So every
/// iteration runs to its end, and nobody sees in what order memory changes.
fn check_instructions(flow: &Flow, shape: SimpleLoop) -> Result<(), Declined> {
    let own = &flow.loops[shape.id];
    if own.has_irreducible_cycle || own.exits.len() != 1 || own.exits[0].0 != shape.latch {
        return Err("it does not end at its latch alone".into());
    }
    let is_one_block =
        |id: LoopId| flow.loops.blocks(id).len() == 1 && flow.loops[id].exits.len() == 1;
    if !flow.loops.children(shape.id).all(is_one_block)
        || flow.loops.innermost(shape.latch) != Some(shape.id)
    {
        return Err("an inner loop holds a branch".into());
    }
    for (position, value) in flow.instructions_of(shape.id).enumerate() {
        let data = flow.body.get(value);
        let is_plain = matches!(data.op, Op::Phi | Op::Freeze | Op::Jump | Op::Branch);
        if position == MAX_INSTRUCTIONS {
            return Err("it is too large".into());
        }
        if !(is_plain || data.op.is_hint() || data.is_pure() || data.is_plain_access()) {
            return Err(
                "it holds a call, a switch, or an effect other than a plain load or store".into()
            );
        }
    }
    Ok(())
}

/// The blocks up to the last inner loop, and the guards among them.
fn chain(flow: &Flow, shape: SimpleLoop) -> Result<(Vec<BlockId>, Vec<Guard>), Declined> {
    let body = &*flow.body;
    let mut headers: Vec<BlockId> =
        flow.loops.children(shape.id).map(|id| flow.loops[id].header).collect();
    headers.sort_unstable_by_key(|&header| flow.dominators.rank(header));
    let (mut chain, mut guards, mut block) = (Vec::new(), Vec::new(), shape.header);
    for header in headers {
        while block != header {
            chain.push(block);
            let branch = body.get(body.terminator(block));
            let leads_on = |target| flow.dominators.dominates(target, header);
            block = match *branch.targets {
                _ if block == shape.latch || flow.loops.innermost(block) != Some(shape.id) => None,
                [next] => Some(next),
                [if_true, if_false] if leads_on(if_true) != leads_on(if_false) => {
                    guards.push((branch.operands[0], leads_on(if_true)));
                    Some(if leads_on(if_true) { if_true } else { if_false })
                }
                _ => None,
            }
            .ok_or("its iterations may take different ways to its inner loops")?;
        }
        chain.push(header);
        block = exit_of(flow, header);
    }
    Ok((chain, guards))
}

/// The block after an inner loop.
pub(super) fn exit_of(flow: &Flow, inner: BlockId) -> BlockId {
    let targets = flow.body.successors(inner);
    if targets[0] == inner { targets[1] } else { targets[0] }
}

fn tail(flow: &Flow, shape: SimpleLoop, last_loop: BlockId) -> Vec<BlockId> {
    let mut blocks = flow.loops.blocks(shape.id).to_vec();
    blocks.sort_unstable_by_key(|&block| flow.dominators.rank(block));
    let mut tail = vec![exit_of(flow, last_loop)];
    for &block in &blocks[1..] {
        if flow.cfg.predecessors(block).iter().any(|before| tail.contains(before)) {
            tail.push(block);
        }
    }
    tail
}

/// The count of a loop that may run often.
pub(super) fn long_count<'db>(analysis: Analysis<'db>, id: LoopId) -> Result<Expr<'db>, Declined> {
    let counts = analysis.trip_count(id);
    let count = counts.exact.map_err(Declined::uncounted)?;
    if analysis.width(count) > 64 {
        return Err("a count has over 64 bits".into());
    }
    // These are back edges, so a loop of exactly that many trips is left to unrolling too.
    if counts.max.is_some_and(|max| max < MIN_TRIPS) {
        return Err("it or an inner loop runs too few times".into());
    }
    Ok(analysis.within(id).resize(count, 64, false))
}

/// A count of 64 bits that changes by little cannot wrap, since no loop runs nearly that often.
fn slope(analysis: Analysis<'_>, root: LoopId) -> Result<Slope, Declined> {
    let loops = &analysis.flow.loops;
    for id in loops.children(root) {
        let count = long_count(analysis, id)?;
        if analysis.is_invariant(count, root) {
            continue;
        }
        let step = analysis.as_affine(count, root).and_then(|(_, step)| analysis.as_constant(step));
        return match step.map(|step| step.signed()) {
            Some(step) if step.abs() <= MAX_SLOPE && loops.children(root).count() == 1 => {
                Ok(if step > 0 { Slope::Rising } else { Slope::Falling })
            }
            _ => {
                Err("the count of an inner loop changes, and not as that of a triangle does".into())
            }
        };
    }
    Ok(Slope::Level)
}
