//! Emits one vector loop.
//!
//! ```text
//! guard:   end = trips, rounded down to whole rounds; go to after unless done < end
//! entry:   the vectors that do not change
//! body:    the graph, once for each part; go to exit if a search has ended
//! latch:   index += iterations; again if index < end
//! exit:    the scalars that the lanes come to
//! after:
//! ```

use chrec_analysis::Flow;
use chrec_ir::{
    BinaryOp, BlockId, Flags, Instruction, Int, Intrinsic, LoopHints, Op, Origin, Position,
    Predicate, Table, Type, ValueId,
};
use rustc_hash::FxHashMap;

use super::{Emitter, Progress};
use crate::passes::loop_vectorize::factor::Factor;
use crate::passes::loop_vectorize::graph::{CounterId, NodeId, NodeKind};
use crate::utilities::{lanewise, set_hints};

/// A vector loop under construction.
pub(super) struct VectorLoop<'e, 'a, 'db> {
    pub(super) emitter: &'e mut Emitter<'a, 'db>,
    pub(super) factor: Factor,
    /// How far the iterations had come before it.
    pub(super) before: &'e Progress,
    pub(super) entry: BlockId,
    pub(super) body: BlockId,
    /// The number of the round's first iteration.
    pub(super) index: ValueId,
    /// The part that is being emitted, or the last.
    pub(super) part: usize,
    /// For each part so far, the vector of each node.
    pub(super) parts: Vec<Table<NodeId, Option<ValueId>>>,
    /// The body's phis, each with the node and the part that give its next value.
    pub(super) phis: Vec<(ValueId, NodeId, usize)>,
    /// Those that hold the vector before, each with the scalar phi that it is for.
    pub(super) previous_phis: Vec<(ValueId, ValueId)>,
    /// The address of each counter on the round's first iteration.
    pub(super) addresses: FxHashMap<CounterId, ValueId>,
    /// The vectors that were loaded since the last store, by counter, offset and type.
    pub(super) loaded: FxHashMap<(CounterId, i64, Type), ValueId>,
}

impl Emitter<'_, '_> {
    pub(super) fn vector_loop(
        &mut self,
        flow: &Flow,
        before: Progress,
        factor: Factor,
        hints: LoopHints,
    ) -> Progress {
        let (model, trips, has_search) = (self.model, self.trips, self.plan.vector.found.is_some());
        let (entry, body) = (self.add_block("vector.entry"), self.add_block("vector"));
        let nest = self.plan.vector.nest.as_ref();
        let latch =
            if has_search || nest.is_some() { self.add_block("vector.latch") } else { body };
        let (exit, after) = (self.add_block("vector.exit"), self.add_block("vector.after"));

        let round = i128::from(factor.iterations());
        let (round, whole_rounds) = (self.iterations(round), self.iterations(-round));
        // The preheader has made sure that the only loop has a round to run.
        let may_be_skipped = self.plan.loops.len() > 1;
        let mut builder = self.at(before.block, model, "end");
        let end = builder.and(trips, whole_rounds);
        if may_be_skipped {
            let has_round = builder.role("any").compare(Predicate::Ult, before.done, end);
            builder.branch(has_round, entry, after);
        } else {
            builder.jump(entry);
        }

        let ty = self.editor.ty(trips).clone();
        let index = self.at(body, model, "index").phi(ty, [(entry, before.done)]);
        let (parts, phis, previous_phis, addresses, loaded) = Default::default();
        let mut own = VectorLoop {
            emitter: self,
            factor,
            before: &before,
            entry,
            body,
            index,
            part: 0,
            parts,
            phis,
            previous_phis,
            addresses,
            loaded,
        };
        for _ in 0..factor.parts {
            own.add_part();
        }
        own.close_phis(latch);
        if let Some(nest) = nest {
            own.emit_nest(flow, nest, latch);
        }
        own.emitter.at(entry, model, "jump").jump(body);
        own.leave_if_found(exit, latch);

        let mut builder = own.emitter.at(latch, model, "index.next");
        let next = builder.binary_with(BinaryOp::Add, Flags::NUW, index, round);
        let again = builder.role("again").compare(Predicate::Ult, next, end);
        builder.role("branch").branch(again, body, exit);
        own.emitter.editor.add_incoming(index, latch, next);
        set_hints(own.emitter.editor, latch, Some(hints));

        let done = own.on_leaving(exit, latch, [index, end]);
        let carried = own.reduce(exit, latch);
        self.at(exit, model, "jump").jump(after);
        let ran = Progress { block: exit, done, carried };
        if may_be_skipped {
            self.join(after, &before, &ran)
        } else {
            Progress { block: after, ..ran }
        }
    }

    fn join(&mut self, block: BlockId, one: &Progress, other: &Progress) -> Progress {
        let (model, values) = (self.model, self.carried_values());
        let mut merge = |source: ValueId, first: ValueId, second: ValueId| {
            let ty = self.editor.ty(first).clone();
            self.at(block, source, "done").phi(ty, [(one.block, first), (other.block, second)])
        };
        let done = merge(model, one.done, other.done);
        let carried = values
            .into_iter()
            .map(|value| (value, merge(value, one.carried[&value], other.carried[&value])))
            .collect();
        Progress { block, done, carried }
    }
}

impl VectorLoop<'_, '_, '_> {
    /// The vector of a node in one of the parts so far.
    pub(super) fn vector(&self, part: usize, id: NodeId) -> ValueId {
        self.parts[part][id].expect("operands come first")
    }

    /// Emits the graph for the next vector of iterations.
    fn add_part(&mut self) {
        let vector = &self.emitter.plan.vector;
        self.part = self.parts.len();
        self.parts.push(Table::filled(vector.graph.nodes.len(), None));
        let part = self.part;
        for &id in &vector.schedule {
            self.parts[part][id] = match vector.graph.facts[id].is_invariant {
                true if part > 0 => self.parts[0][id],
                true => self.emit_node(id, self.entry),
                false => self.emit_node(id, self.body),
            };
        }
    }

    fn emit_node(&mut self, id: NodeId, block: BlockId) -> Option<ValueId> {
        let (graph, lanes) = (&self.emitter.plan.vector.graph, self.factor.lanes);
        let (node, source) = (&graph.nodes[id], graph.facts[id].source);
        let mut operands: Vec<ValueId> =
            node.operands.iter().map(|&own| self.vector(self.part, own)).collect();
        let mut builder = self.emitter.at(block, source, "lanes");
        Some(match node.kind {
            NodeKind::Constant(constant) => {
                builder.number(&node.ty.vector(lanes), constant.signed())
            }
            NodeKind::Invariant(value) => builder.role("splat").splat(value, lanes),
            NodeKind::Operation(op, flags) => {
                lanewise(&mut builder, op, flags, node.ty.vector(lanes), operands)
            }
            NodeKind::Counter(counter) => self.counter(id, counter),
            NodeKind::Accumulator(_) | NodeKind::Stamp(_) => self.accumulator(id),
            NodeKind::Previous(phi) => self.previous(phi, node.operands[0]),
            NodeKind::Load(memory) => self.load(memory, &node.ty, operands.pop()),
            NodeKind::Store(memory) => {
                let mask = if memory.is_masked { operands.pop() } else { None };
                self.store(memory, &operands, mask);
                return None;
            }
        })
    }

    /// A phi of the body that has no value from the latch yet.
    pub(super) fn add_phi(&mut self, source: ValueId, start: ValueId) -> ValueId {
        let editor = &mut *self.emitter.editor;
        let phi = Instruction::phi(editor.ty(start).clone(), [(self.entry, start)]);
        editor.insert(editor.after_phis(self.body), phi, Origin::derived(source, "lanes"))
    }

    /// Gives the phis their values from the latch.
    fn close_phis(&mut self, latch: BlockId) {
        let graph = &self.emitter.plan.vector.graph;
        for (phi, id, part) in self.phis.clone() {
            let next = self.vector(part, id);
            self.emitter.editor.add_incoming(phi, latch, next);
        }
        for &id in &self.emitter.plan.vector.schedule {
            if let NodeKind::Counter(counter) = graph.nodes[id].kind {
                let next = self.advance(counter, self.vector(self.part, id));
                self.emitter.editor.add_incoming(self.vector(0, id), latch, next);
            }
        }
    }

    /// `start + step * <0, 1, 2, …>` in the first part, and a vector's worth of steps more in each other.
    fn counter(&mut self, id: NodeId, counter: CounterId) -> ValueId {
        if self.part > 0 {
            return self.advance(counter, self.vector(self.part - 1, id));
        }
        let (lanes, source) =
            (self.factor.lanes, self.emitter.plan.vector.graph.counters[counter].source);
        let first = self.emitter.counter_at(self.entry, counter, self.before.done);
        let [_, step] = self.emitter.counters[counter];
        let mut builder = self.emitter.at(self.entry, source, "first");
        let (ty, constant) = (builder.type_of(step), builder.editor.as_int(step));
        let width = ty.int_width().expect("a step is an integer");
        let times = |lane: u32| Int::new(width, lane.into()) * constant.unwrap_or(Int::one(width));
        let numbers: Vec<ValueId> = (0..lanes).map(|lane| builder.int(times(lane))).collect();
        let mut offsets =
            builder.editor.constant(Instruction::new(Op::Aggregate, ty.vector(lanes), &numbers));
        if constant.is_none() {
            let steps = builder.splat(step, lanes);
            offsets = builder.mul(offsets, steps);
        }
        let firsts = builder.splat(first, lanes);
        let start = builder.add(firsts, offsets);
        self.add_phi(source, start)
    }

    /// The lanes of a counter, one vector of iterations later.
    fn advance(&mut self, counter: CounterId, vector: ValueId) -> ValueId {
        let (lanes, source) =
            (self.factor.lanes, self.emitter.plan.vector.graph.counters[counter].source);
        let [_, step] = self.emitter.counters[counter];
        let mut builder = self.emitter.at(self.entry, source, "steps");
        let times = builder.number(&builder.type_of(step), lanes.into());
        let travel = match builder.editor.as_int(step).zip(builder.editor.as_int(times)) {
            Some((step, times)) => builder.int(step * times),
            None => builder.mul(step, times),
        };
        let travel = builder.splat(travel, lanes);
        self.emitter.at(self.body, source, "lanes").add(vector, travel)
    }

    /// The last lane of the vector before, and then all but the last of this one.
    fn previous(&mut self, phi: ValueId, next: NodeId) -> ValueId {
        let (lanes, part) = (self.factor.lanes, self.part);
        let earlier = if part > 0 {
            self.vector(part - 1, next)
        } else {
            let start =
                self.emitter.at(self.entry, phi, "splat").splat(self.before.carried[&phi], lanes);
            let earlier = self.add_phi(phi, start);
            self.phis.push((earlier, next, self.factor.parts as usize - 1));
            self.previous_phis.push((earlier, phi));
            earlier
        };
        let (own, shifted) = (self.vector(part, next), Vec::from_iter(lanes - 1..2 * lanes - 1));
        self.emitter.at(self.body, phi, "previous").shuffle(earlier, own, &shifted)
    }

    fn leave_if_found(&mut self, exit: BlockId, latch: BlockId) {
        let Some(found) = self.emitter.plan.vector.found else { return };
        let masks: Vec<ValueId> =
            (0..self.parts.len()).map(|part| self.vector(part, found)).collect();
        let mut builder = self.emitter.at(self.body, self.emitter.model, "found");
        let any = masks[1..].iter().fold(masks[0], |any, &mask| builder.or(any, mask));
        let any = builder.intrinsic(Intrinsic::ReduceOr, Type::BOOL, &[any]);
        builder.branch(any, exit, latch);
    }

    /// What a value is when the loop is left: `at_end`, or `at_start` if the last round is not to count.
    pub(super) fn on_leaving(
        &mut self,
        exit: BlockId,
        latch: BlockId,
        [at_start, at_end]: [ValueId; 2],
    ) -> ValueId {
        if self.emitter.plan.vector.found.is_none() {
            return at_end;
        }
        let editor = &mut *self.emitter.editor;
        let phi =
            Instruction::phi(editor.ty(at_end).clone(), [(self.body, at_start), (latch, at_end)]);
        editor.insert(Position::Start(exit), phi, editor.derived(at_start, "left"))
    }
}
