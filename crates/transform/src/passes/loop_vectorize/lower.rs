//! Turns a loop's body into a [`Graph`].
//!
//! All blocks run in all lanes. A block's *mask* says in which lanes it would have run, and a phi
//! becomes selects on the masks of its edges. What a lane computes where its mask is off may be
//! poison, but nothing uses it; loads, stores and divisions each need more care.

mod carried;
mod memory;
mod nest;

use chrec_dependence::{Check, Reduction};
use chrec_ir::{BinaryOp, BlockId, Body, CastOp, Intrinsic, Op, ValueId};
use chrec_scev::Variation;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::candidate::Candidate;
use super::graph::{Counter, CounterId, Graph, NodeId, NodeKind, Pattern};
use crate::Declined;
use crate::utilities::{is_lane_type, lane_operands};
pub(super) use carried::{Accumulator, Carried, LiveOut};
use memory::Stream;
pub(super) use nest::{NestBody, Widening};

/// The lanes in which something runs. `None` stands for all.
type Mask = Option<NodeId>;

/// A loop's body, and what it hands from round to round.
pub(super) struct VectorBody<'db> {
    pub(super) graph: Graph<'db>,
    /// The nodes that are needed, in order.
    pub(super) schedule: Vec<NodeId>,
    /// The header phis that are counters.
    pub(super) counter_phis: Vec<(ValueId, CounterId)>,
    pub(super) carried: Vec<Carried>,
    /// What each phi of the exit block gets, if the vector loops may run the last iteration.
    pub(super) live_outs: Option<Vec<(ValueId, LiveOut)>>,
    /// The lanes in which a search ends. The whole round is then left to the scalar loop.
    pub(super) found: Option<NodeId>,
    /// The node that does each load and store.
    pub(super) accesses: FxHashMap<ValueId, NodeId>,
    /// The stores to a fixed address, which the vector loops leave out.
    pub(super) skipped_stores: Vec<ValueId>,
    /// What must hold for the addresses to be what they are taken for.
    pub(super) checks: Vec<Check<'db>>,
    /// Whether one of those is a guess at a stride.
    pub(super) guesses_stride: bool,
    /// The body of a loop that holds others. The graph then has only its counters.
    pub(super) nest: Option<NestBody>,
}

impl VectorBody<'_> {
    /// Whether some access is done lane by lane.
    pub(super) fn has_sparse_access(&self) -> bool {
        let is_sparse_node = |&id: &NodeId| match self.graph.nodes[id].kind {
            NodeKind::Load(memory) | NodeKind::Store(memory) => memory.pattern == Pattern::Sparse,
            _ => false,
        };
        self.schedule.iter().any(is_sparse_node)
            || self.nest.iter().flat_map(|nest| nest.vectors.values()).any(|own| own.is_sparse())
    }
}

struct Lowerer<'a, 'db> {
    candidate: &'a Candidate<'db>,
    body: &'db Body,
    graph: Graph<'db>,
    reductions: &'db [Reduction],
    streams: Vec<Stream>,
    /// `None` while the value's operands are being lowered.
    lanes: FxHashMap<ValueId, Option<NodeId>>,
    masks: FxHashMap<BlockId, Mask>,
    accesses: FxHashMap<ValueId, NodeId>,
    skipped_stores: Vec<ValueId>,
    checks: Vec<Check<'db>>,
    guesses_stride: bool,
}

pub(super) fn lower<'db>(candidate: &Candidate<'db>) -> Result<VectorBody<'db>, Declined> {
    let body = candidate.analysis.body();
    let mut lowerer = Lowerer {
        candidate,
        body,
        graph: Graph::new(body.terminator(candidate.shape.latch)),
        reductions: &[],
        streams: Vec::new(),
        lanes: FxHashMap::default(),
        masks: FxHashMap::default(),
        accesses: FxHashMap::default(),
        skipped_stores: Vec::new(),
        checks: Vec::new(),
        guesses_stride: false,
    };
    let counter_phis = lowerer.classify_phis()?;
    let (mut roots, mut carried, mut found, mut nest) = (Vec::new(), Vec::new(), None, None);
    if candidate.flow().loops.is_leaf(candidate.shape.id) {
        lowerer.find_streams()?;
        roots = lowerer.lower_accesses()?;
        found = lowerer.lower_searches()?;
        carried = lowerer.lower_carried(&counter_phis)?;
    } else {
        nest = Some(lowerer.lower_nest()?);
        roots.extend(lowerer.lanes.values().flatten());
    }
    let live_outs = lowerer.lower_live_outs(&mut carried);
    roots.extend(found);
    roots.extend(carried.iter().flat_map(Carried::nodes));

    let Lowerer { graph, accesses, skipped_stores, checks, guesses_stride, .. } = lowerer;
    let schedule = graph.needed_by(roots.into_iter());
    Ok(VectorBody {
        graph,
        schedule,
        counter_phis,
        carried,
        live_outs,
        found,
        accesses,
        skipped_stores,
        checks,
        guesses_stride,
        nest,
    })
}

impl<'db> Lowerer<'_, 'db> {
    /// The node that has a value's lanes.
    fn lanes(&mut self, value: ValueId) -> Result<NodeId, Declined> {
        match self.lanes.get(&value) {
            Some(&Some(node)) => return Ok(node),
            Some(None) => return Err(carried::needs_last_iteration(value)),
            None => {}
        }
        if !is_lane_type(self.body, self.body.ty(value)) {
            return Err(Declined::about(value, "there are no vectors of the type of {}"));
        }
        self.lanes.insert(value, None);
        let outer = self.graph.source;
        if !self.body.get(value).is_constant() {
            self.graph.source = value;
        }
        let node = self.lower_value(value)?;
        self.graph.source = outer;
        self.lanes.insert(value, Some(node));
        Ok(node)
    }

    fn lower_value(&mut self, value: ValueId) -> Result<NodeId, Declined> {
        let (data, shape) = (self.body.get(value), self.candidate.shape);
        let ty = data.ty.clone();
        if let Some(constant) = data.as_int() {
            return Ok(self.graph.add(NodeKind::Constant(constant), ty, &[]));
        }
        let Some(block) = data.block.filter(|_| self.candidate.flow().is_inside(value, shape.id))
        else {
            return Ok(self.lower_invariant(value));
        };
        if let Some(counter) = self.as_counter(value) {
            if ty.is_pointer() {
                return Err(Declined::about(value, "the address {} is used as a value"));
            }
            return Ok(self.graph.add(NodeKind::Counter(counter), ty, &[]));
        }
        match data.op {
            Op::Phi if block == shape.header => self.lower_header_phi(value),
            Op::Phi => self.blend(value, Self::lanes),
            Op::Load => self.lower_load(value),
            _ => self.lower_operation(value, block),
        }
    }

    /// An extension is looked through, so that narrowing can undo it.
    fn lower_invariant(&mut self, value: ValueId) -> NodeId {
        let data = self.body.get(value);
        if let Op::Cast(CastOp::ZExt | CastOp::SExt) = data.op
            && is_lane_type(self.body, self.body.ty(data.operands[0]))
        {
            let narrow = self.lower_invariant(data.operands[0]);
            return self.graph.operation(data.op, data.ty.clone(), &[narrow]);
        }
        self.graph.add(NodeKind::Invariant(value), data.ty.clone(), &[])
    }

    /// A counter for a value that moves by a fixed step.
    fn as_counter(&mut self, value: ValueId) -> Option<CounterId> {
        let analysis = self.candidate.analysis;
        if analysis.variations()[value] != Variation::Phis
            || !analysis.is_comparable(self.body.ty(value))
        {
            return None;
        }
        let (evolution, id) = (analysis.evolution(value), self.candidate.shape.id);
        let (start, step) = analysis.as_affine(evolution.expr, id)?;
        if evolution.base.is_some_and(|base| analysis.flow.is_inside(base, id)) {
            return None;
        }
        let (base, replaces) = (evolution.base, smallvec![value]);
        let is_same =
            |(_, known): &(_, &Counter<'db>)| known.replaces == replaces && known.start == start;
        if let Some((known, _)) = self.graph.counters.iter().find(is_same) {
            return Some(known);
        }
        Some(self.graph.counters.push(Counter { start, step, base, replaces, source: value }))
    }

    fn lower_operation(&mut self, value: ValueId, block: BlockId) -> Result<NodeId, Declined> {
        let data = self.body.get(value);
        let mut operands = SmallVec::<[NodeId; 3]>::new();
        for &operand in
            lane_operands(data).ok_or(Declined::about(value, "{} has no vector form"))?
        {
            operands.push(self.lanes(operand)?);
        }
        let flags = self.adapt_to_reduction(value, &mut operands);
        Ok(match data.op {
            Op::Cast(CastOp::Trunc) => {
                self.graph.truncate(operands[0], data.ty.int_width().expect("it is an integer"))
            }
            Op::Select if data.ty.int_width().is_some() => {
                self.graph.select_on(data.operands[0], operands[0], [operands[1], operands[2]])
            }
            // LLVM has an instruction for sums of distances, which it finds only in the wide form.
            Op::Intrinsic(Intrinsic::Abs) if self.candidate.machine.is_cranelift() => {
                self.graph.absolute(operands[0])
            }
            Op::Compare(predicate) => {
                self.graph.compare(value, predicate, [operands[0], operands[1]])
            }
            Op::Binary(op) if op.is_division() => {
                self.lower_division(value, op, [operands[0], operands[1]], block)?
            }
            op => self.graph.add(NodeKind::Operation(op, flags), data.ty.clone(), &operands),
        })
    }

    /// A lane that would not have divided divides by one.
    fn lower_division(
        &mut self,
        value: ValueId,
        op: BinaryOp,
        [dividend, mut divisor]: [NodeId; 2],
        block: BlockId,
    ) -> Result<NodeId, Declined> {
        if self.body.get(value).is_speculatable()
            && let Some(constant) = self.graph.as_constant(divisor)
        {
            return Ok(self.graph.divide(op, dividend, constant));
        }
        if !self.candidate.searches.is_empty() {
            return Err(Declined::about(
                value,
                "{} could trap in a lane after the search has ended",
            ));
        }
        if let Some(mask) = self.block_mask(block)? {
            // In one bit, one is also minus one, which may overflow.
            let width = self.body.ty(value).int_width().filter(|&width| width > 1);
            let one =
                self.graph.number(width.ok_or(Declined::about(value, "{} has no vector form"))?, 1);
            divisor = self.graph.select(mask, divisor, one);
        }
        Ok(self.graph.apply(Op::Binary(op), &[dividend, divisor]))
    }

    /// A phi after a branch, as selects among what `lower` makes of its operands.
    fn blend(
        &mut self,
        phi: ValueId,
        mut lower: impl FnMut(&mut Self, ValueId) -> Result<NodeId, Declined>,
    ) -> Result<NodeId, Declined> {
        let data = self.body.get(phi);
        let block = data.block.expect("a phi is in a block");
        // The first needs no mask, so it is the one whose mask would cost most.
        let mut incoming: Vec<_> = data.incoming().collect();
        let cfg = &self.candidate.flow().cfg;
        incoming.sort_by_key(|&(from, _)| std::cmp::Reverse(cfg.predecessors(from).len()));
        let mut blended = lower(self, incoming[0].1)?;
        for &(from, value) in &incoming[1..] {
            let lanes = lower(self, value)?;
            blended = match self.edge_mask(from, block)? {
                Some(mask) => self.graph.select(mask, lanes, blended),
                None => lanes,
            };
        }
        Ok(blended)
    }

    fn block_mask(&mut self, block: BlockId) -> Result<Mask, Declined> {
        if self.candidate.always_runs(block) {
            return Ok(None);
        }
        if let Some(&mask) = self.masks.get(&block) {
            return Ok(mask);
        }
        let mut edges = Vec::new();
        for &from in self.candidate.flow().cfg.predecessors(block) {
            edges.push(self.edge_mask(from, block)?);
        }
        let mask = self.union(edges);
        self.masks.insert(block, mask);
        Ok(mask)
    }

    fn union(&mut self, masks: Vec<Mask>) -> Mask {
        let masks: Vec<NodeId> = masks.into_iter().collect::<Option<_>>()?;
        masks
            .into_iter()
            .reduce(|one, other| self.graph.apply(Op::Binary(BinaryOp::Or), &[one, other]))
    }

    /// A round counts only if no lane takes an exit, so exits play no part in masks.
    fn edge_mask(&mut self, from: BlockId, to: BlockId) -> Result<Mask, Declined> {
        let (branch, mask) = (self.body.get(self.body.terminator(from)), self.block_mask(from)?);
        let is_exit = self.candidate.shape.exit_branch(self.candidate.flow(), from).is_some();
        match *branch.targets {
            [if_true, if_false] if if_true != if_false && !is_exit => {
                self.restrict(mask, branch.operands[0], to == if_true).map(Some)
            }
            _ => Ok(mask),
        }
    }

    /// The lanes of `mask` in which `condition` is `wanted`. In the others it may be poison.
    fn restrict(
        &mut self,
        mask: Mask,
        condition: ValueId,
        wanted: bool,
    ) -> Result<NodeId, Declined> {
        let mut lanes = self.lanes(condition)?;
        if !wanted {
            let ones = self.graph.number(1, -1);
            lanes = self.graph.apply(Op::Binary(BinaryOp::Xor), &[lanes, ones]);
        }
        Ok(match mask {
            Some(mask) => self.graph.both(mask, lanes),
            None => lanes,
        })
    }

    /// The lanes that take an exit which has no count. Those after the first may be poison, but
    /// the first is not, and freezing the others cannot hide it.
    fn lower_searches(&mut self) -> Result<Option<NodeId>, Declined> {
        let mut exits = Vec::new();
        for &(block, branch) in &self.candidate.searches {
            let mask = self.block_mask(block)?;
            let leaves = self.restrict(mask, branch.condition, !branch.stays_if)?;
            exits.push(Some(self.graph.apply(Op::Freeze, &[leaves])));
        }
        Ok(self.union(exits))
    }
}
