//! Emits the body of a vector loop that holds other loops: a copy of the old body for the first
//! lane, with the vectors of all parts after each instruction. What only the scalars needed is dead.

use std::sync::Arc;

use chrec_analysis::Flow;
use chrec_ir::{
    BlockId, Instruction, LoopHints, Op, Origin, Position, Scopes, ValueId, VectorizeHint,
};
use rustc_hash::FxHashMap;

use super::vector_loop::VectorLoop;
use crate::passes::loop_vectorize::lower::{NestBody, Widening};
use crate::utilities::{LoopCloner, declare_apart, lane_operands, lanewise, set_hints};

struct NestEmitter<'l, 'e, 'a, 'db> {
    own: &'l mut VectorLoop<'e, 'a, 'db>,
    flow: &'l Flow,
    nest: &'l NestBody,
    cloner: LoopCloner<'l>,
    /// The scopes of the accesses to each object.
    scopes: Vec<Arc<Scopes>>,
    /// For each value that is widened, its vector in each part.
    vectors: FxHashMap<ValueId, Vec<ValueId>>,
    /// The splats of other values, by the block that has them.
    splats: FxHashMap<(BlockId, ValueId), ValueId>,
}

impl VectorLoop<'_, '_, '_> {
    /// Puts the nest between the loop's first block and its latch.
    pub(super) fn emit_nest(&mut self, flow: &Flow, nest: &NestBody, latch: BlockId) {
        let (plan, first) = (self.emitter.plan, self.body);
        let shape = plan.shape;
        let counters = plan.vector.counter_phis.iter();
        let inputs: Vec<ValueId> = counters
            .map(|&(_, counter)| self.emitter.counter_at(first, counter, self.index))
            .collect();
        let mut cloner = LoopCloner::new(flow);
        cloner.iteration(self.emitter.editor, shape, &inputs, "vector", first);
        self.emitter.at(first, self.emitter.model, "jump").jump(cloner.block(shape.header));
        self.emitter.editor.set_jump(cloner.block(shape.latch), latch);
        for inner in flow.loops.subtree(shape.id).skip(1) {
            let hints = LoopHints {
                vectorize: VectorizeHint::Done,
                no_runtime_unroll: true,
                ..flow.hints(inner)
            };
            set_hints(self.emitter.editor, cloner.block(flow.loops[inner].latches[0]), Some(hints));
        }

        // After the checks, accesses through different pointers are apart until the loop ends.
        let objects = nest.objects.values().max().map_or(0, |last| last + 1);
        let scopes =
            declare_apart(&mut self.emitter.at(self.entry, self.emitter.model, "scope"), objects);
        let (vectors, splats) = Default::default();
        let mut emitter = NestEmitter { own: self, flow, nest, cloner, scopes, vectors, splats };
        let mut blocks = flow.loops.blocks(shape.id).to_vec();
        blocks.sort_unstable_by_key(|&block| flow.dominators.rank(block));
        for &block in &blocks {
            emitter.emit_block(block);
        }
        for phi in blocks[1..].iter().flat_map(|&block| flow.body.phis(block)) {
            emitter.fill_phi(phi);
        }
        self.body = first;
    }
}

impl NestEmitter<'_, '_, '_, '_> {
    /// Each copied instruction goes to the end of its block in turn, so that vectors can follow it.
    fn emit_block(&mut self, old: BlockId) {
        let block = self.cloner.block(old);
        self.own.body = block;
        for value in self.flow.body.instructions(old) {
            let (copy, editor) = (self.cloner.value(value), &mut *self.own.emitter.editor);
            if self.flow.body.op(value) != Op::Phi {
                editor.move_to(copy, Position::End(block));
            }
            if let Some(&widening) = self.nest.vectors.get(&value) {
                let parts = (0..self.own.factor.parts as usize)
                    .map(|part| self.widen(value, widening, part));
                let parts = parts.flatten().collect();
                self.vectors.insert(value, parts);
            }
            let editor = &mut *self.own.emitter.editor;
            if let Some(&object) = self.nest.objects.get(&value) {
                let made: Vec<ValueId> =
                    std::iter::successors(Some(copy), |&own| editor.next(own)).collect();
                for access in made {
                    if editor.get(access).access().is_some() {
                        editor.set_scopes(access, Some(Arc::clone(&self.scopes[object])));
                    }
                }
            }
            if self.flow.body.op(value) == Op::Store {
                editor.remove(copy);
            }
        }
    }

    /// The vector of a value in one part. A store has none.
    fn widen(&mut self, value: ValueId, widening: Widening, part: usize) -> Option<ValueId> {
        let (data, block, lanes) =
            (self.flow.body.get(value), self.own.body, self.own.factor.lanes);
        self.own.part = part;
        Some(match widening {
            Widening::Counter(node) => self.own.vector(part, node),
            Widening::Access(memory) => {
                let (pointer, ty) = data.access().expect("it is a load or a store");
                self.own.addresses.insert(memory.counter, self.cloner.value(pointer));
                if data.op == Op::Store {
                    let stored = self.operand(data.operands[0], part, block, Position::End(block));
                    self.own.store(memory, &[stored], None);
                    return None;
                }
                self.own.load(memory, ty, None)
            }
            Widening::Operation if data.is_phi() => {
                let phi = Instruction::phi(data.ty.vector(lanes), []);
                self.own.emitter.editor.insert(
                    Position::Start(block),
                    phi,
                    Origin::derived(value, "lanes"),
                )
            }
            Widening::Operation => {
                let operands = lane_operands(data).expect("the plan has made sure").iter();
                let operands = operands
                    .map(|&own| self.operand(own, part, block, Position::End(block)))
                    .collect();
                let mut builder = self.own.emitter.at(block, value, "lanes");
                lanewise(&mut builder, data.op, data.flags, data.ty.vector(lanes), operands)
            }
        })
    }

    /// A value's own vector, or else a splat of its copy, which goes at `end` of `block`.
    fn operand(&mut self, value: ValueId, part: usize, block: BlockId, end: Position) -> ValueId {
        if let Some(parts) = self.vectors.get(&value) {
            return parts[part];
        }
        let (copy, lanes, model) =
            (self.cloner.value(value), self.own.factor.lanes, self.own.emitter.model);
        let source = if self.flow.body.get(value).is_constant() { model } else { value };
        let mut builder =
            self.own.emitter.editor.at(end).with_origin(Origin::derived(source, "splat"));
        *self.splats.entry((block, value)).or_insert_with(|| builder.splat(copy, lanes))
    }

    fn fill_phi(&mut self, phi: ValueId) {
        for (part, vector) in self.vectors.get(&phi).cloned().into_iter().flatten().enumerate() {
            for (from, value) in self.flow.body.get(phi).incoming() {
                let from = self.cloner.block(from);
                let end = self.own.emitter.editor.before_terminator(from);
                let lanes = self.operand(value, part, from, end);
                self.own.emitter.editor.add_incoming(vector, from, lanes);
            }
        }
    }
}
