//! Carries out a plan.
//!
//! ```text
//! preheader:  go to scalar unless there are enough iterations for the shortest round
//! checks:     go to scalar unless all checks pass
//! vector:     one or two vector loops, each for as many whole rounds as are left
//! middle:     go to the exit if no iteration is left
//! resume:     the counters, as they are after the iterations that are done
//! scalar:     the loop as it was
//! ```

mod accumulators;
mod memory;
mod nest;
mod vector_loop;

use chrec_ir::{
    BlockId, Builder, Editor, Instruction, LoopHints, Origin, Position, Predicate, Table, ValueId,
};
use rustc_hash::FxHashMap;

use super::graph::CounterId;
use super::lower::{Carried, LiveOut};
use super::plan::VectorPlan;
use crate::utilities::{Expander, expand_to_test, redirect_phis, set_hints};

/// What all the vector loops share.
struct Emitter<'a, 'db> {
    editor: &'a mut Editor,
    plan: &'a VectorPlan<'db>,
    /// The old latch's branch, after which the new control flow is named.
    model: ValueId,
    /// How many iterations the vector loops may run.
    trips: ValueId,
    /// The start and the step of each counter.
    counters: Table<CounterId, [ValueId; 2]>,
    /// The latest new block.
    last_block: BlockId,
}

/// How far the iterations have come, at the end of a block that has no terminator yet.
#[derive(Clone)]
struct Progress {
    block: BlockId,
    /// How many are done.
    done: ValueId,
    /// The scalar for each value that is [`Carried`].
    carried: FxHashMap<ValueId, ValueId>,
}

pub(super) fn emit(expander: &mut Expander<'_>, plan: &VectorPlan<'_>) {
    let (body, shape) = (&*expander.flow.body, plan.shape);
    let model = body.terminator(shape.latch);
    let (trips, is_enough) = emit_trips(expander, plan, model);

    let editor = &mut expander.editor;
    let checks = editor.add_block_after(shape.preheader, Origin::derived(shape.header, "checks"));
    let first = editor.add_block_after(checks, Origin::derived(shape.header, "checked"));
    let scalar = editor.add_block_after(first, Origin::derived(shape.header, "scalar"));
    editor.rewrite(
        editor.terminator(shape.preheader),
        Instruction::branch(is_enough, checks, scalar),
    );
    let jump = editor.insert(
        Position::End(checks),
        Instruction::jump(first),
        Origin::derived(model, "branch"),
    );
    let mut skipping = vec![shape.preheader];
    if let Some(passes) = plan.checks.emit(expander, checks, model) {
        expander.editor.rewrite(jump, Instruction::branch(passes, first, scalar));
        skipping.push(checks);
    }

    let mut counters = Table::default();
    for (id, parts) in plan.counters.iter() {
        let origin = Origin::derived(plan.vector.graph.counters[id].source, "start");
        counters.push(parts.map(|part| expander.expand_in(part, shape.id, checks, &origin)));
    }
    let (flow, editor) = (expander.flow, &mut expander.editor);
    let mut emitter = Emitter { editor, plan, model, trips, counters, last_block: first };
    let mut progress = emitter.start(first);
    for &(factor, hints) in &plan.loops {
        progress = emitter.vector_loop(flow, progress, factor, hints);
    }
    let progress = emitter.leave_if_done(progress);
    emitter.resume(&progress, scalar, &skipping);
    // The loops in the scalar one run on a few of its iterations at most.
    for inner in flow.loops.subtree(shape.id).skip(1) {
        let hints = LoopHints { no_runtime_unroll: true, ..flow.hints(inner) };
        set_hints(emitter.editor, flow.loops[inner].latches[0], Some(hints));
    }
}

/// How many iterations the vector loops may run, and whether those make a round. If the number
/// wraps to zero, the scalar loop does all the work.
fn emit_trips(
    expander: &mut Expander<'_>,
    plan: &VectorPlan<'_>,
    model: ValueId,
) -> (ValueId, ValueId) {
    let mut trips =
        expand_to_test(expander, plan.count, plan.shape.id, plan.shape.preheader, model);
    let end = expander.editor.before_terminator(plan.shape.preheader);
    let mut builder = expander.editor.at(end).with_origin(Origin::derived(model, "trips"));
    let ty = builder.type_of(trips);
    if plan.vector.live_outs.is_some() {
        let one = builder.number(&ty, 1);
        trips = builder.add(trips, one);
    }
    let least = builder.number(&ty, plan.min_trips.into());
    (trips, builder.role("enough").compare(Predicate::Uge, trips, least))
}

impl Emitter<'_, '_> {
    fn add_block(&mut self, role: &'static str) -> BlockId {
        let origin = Origin::derived(self.plan.shape.header, role);
        self.last_block = self.editor.add_block_after(self.last_block, origin);
        self.last_block
    }

    /// A builder at the end of `block`, whose values are named after `source`.
    fn at(&mut self, block: BlockId, source: ValueId, role: &'static str) -> Builder<'_> {
        self.editor.at(Position::End(block)).with_origin(Origin::derived(source, role))
    }

    /// A constant of the type in which iterations are counted.
    fn iterations(&mut self, number: i128) -> ValueId {
        let ty = self.editor.ty(self.trips).clone();
        self.editor.at(Position::End(self.last_block)).number(&ty, number)
    }

    /// The values that are [`Carried`], in a fixed order.
    fn carried_values(&self) -> Vec<ValueId> {
        let mut values = Vec::new();
        for carried in &self.plan.vector.carried {
            match carried {
                Carried::Fold { accumulator, .. } | Carried::Any { flag: accumulator, .. } => {
                    values.push(accumulator.phi)
                }
                Carried::Choice { members, counted, .. } => {
                    values.extend(
                        members.iter().map(|own| own.phi).chain(counted.iter().map(|own| own.0)),
                    );
                }
                Carried::LastLane { value, .. } => values.push(*value),
            }
        }
        values
    }

    fn start(&mut self, block: BlockId) -> Progress {
        let mut carried = FxHashMap::default();
        for value in self.carried_values() {
            // A phi of the exit block has no start, and some round is sure to give it a value.
            let start = self.editor.get(value).incoming_from(self.plan.shape.preheader);
            let ty = self.editor.ty(value).clone();
            carried.insert(value, start.unwrap_or_else(|| self.editor.poison(ty)));
        }
        Progress { block, done: self.iterations(0), carried }
    }

    /// What a counter is on the iteration of this number.
    fn counter_at(&mut self, block: BlockId, id: CounterId, iteration: ValueId) -> ValueId {
        let ([start, step], source) =
            (self.counters[id], self.plan.vector.graph.counters[id].source);
        let mut builder = self.at(block, source, "at");
        let width = builder.type_of(step).int_width().expect("a step is an integer");
        let iteration = builder.resize(iteration, width, false);
        let travel = builder.mul(iteration, step);
        builder.advance(start, travel)
    }

    fn leave_if_done(&mut self, progress: Progress) -> Progress {
        let (plan, model, trips) = (self.plan, self.model, self.trips);
        let Some(live_outs) = &plan.vector.live_outs else { return progress };
        let targets = self.editor.successors(plan.shape.latch);
        let exit = if targets[0] == plan.shape.header { targets[1] } else { targets[0] };
        let (finish, resume) = (self.add_block("finish"), self.add_block("resume"));
        let mut builder = self.at(progress.block, model, "finished");
        let is_done = builder.compare(Predicate::Eq, progress.done, trips);
        builder.branch(is_done, finish, resume);

        let one = self.iterations(1);
        let last = self.at(finish, model, "last").sub(trips, one);
        for &(phi, live_out) in live_outs {
            let value = match live_out {
                LiveOut::Invariant(value) => value,
                LiveOut::Counter(counter) => self.counter_at(finish, counter, last),
                LiveOut::Carried(value) => progress.carried[&value],
            };
            self.editor.add_incoming(phi, finish, value);
        }
        self.at(finish, model, "jump").jump(exit);
        Progress { block: resume, ..progress }
    }

    /// Makes the old loop go on where the vector loops have stopped, or start if they were skipped.
    fn resume(&mut self, progress: &Progress, scalar: BlockId, skipping: &[BlockId]) {
        let (plan, shape) = (self.plan, self.plan.shape);
        let (phis, mut starts) = (self.editor.phis(shape.header), Vec::new());
        for &phi in &phis {
            let resumed = match plan.vector.counter_phis.iter().find(|counter| counter.0 == phi) {
                Some(&(_, counter)) => self.counter_at(progress.block, counter, progress.done),
                None => progress.carried[&phi],
            };
            let (start, ty) = (shape.start(self.editor.get(phi)), self.editor.ty(phi).clone());
            let incoming =
                skipping.iter().map(|&from| (from, start)).chain([(progress.block, resumed)]);
            starts.push(self.at(scalar, phi, "resume").phi(ty, incoming));
        }
        self.at(progress.block, self.model, "jump").jump(scalar);
        self.at(scalar, self.model, "jump").jump(shape.header);
        redirect_phis(self.editor, phis.into_iter(), shape.preheader, scalar, &starts);
        set_hints(self.editor, shape.latch, Some(plan.scalar_hints));
    }
}
