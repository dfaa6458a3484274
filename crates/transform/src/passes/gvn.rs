//! `gvn`: replaces an instruction by an earlier one, or by a constant, that has the same value.
//!
//! One walk down the dominator tree simplifies each instruction and then looks it up. A value is
//! never reused outside the loop that computes it. That keeps live ranges short, and keeps one
//! nest's code from depending on another's.

mod facts;
mod joins;
mod memory;

use std::hash::BuildHasher;

use chrec_analysis::{Flow, memory_operations};
use chrec_ir::{
    BlockId, Editor, Effects, FunctionFlags, Int, Op, Payload, Predicate, Type, Value, ValueId,
};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::PassContext;
use crate::utilities::{merge_blocks, only_incoming, propagate, remove_dead_code, simplify};
use facts::Facts;
use joins::Joins;
use memory::Memory;

super::pass!(Gvn, "gvn", Function, run);
// The same inside one nest, for what rotation and hoisting have brought together.
super::pass!(LoopGvn, "loop-gvn", Nest, run);

fn run(context: &mut PassContext<'_>) {
    let flow = context.flow();
    let mut numberer = Numberer {
        flow,
        editor: context.editor(),
        leaders: FxHashMap::with_capacity_and_hasher(flow.body.value_count() / 2, FxBuildHasher),
        facts: Facts::new(flow),
        memory: Memory::new(flow, context.aliasing()),
        decided_branch: false,
    };
    flow.dominators.preorder().iter().for_each(|&block| numberer.visit_block(block));
    let Numberer { mut editor, decided_branch, memory, .. } = numberer;
    // A new phi in a nest could leave a loop without passing through its exit's phis.
    let repeated =
        if editor.prelude().is_none() { memory.repeated_loads(&editor) } else { Vec::new() };
    if !repeated.is_empty()
        && flow.body.block_count() > 1
        && !flow.body.has_attribute(FunctionFlags::SANITIZED)
    {
        let mut joins = Joins {
            flow,
            aliasing: context.aliasing(),
            operations: memory_operations(context.db(), context.code()),
            ssa: None,
        };
        for (load, location) in repeated {
            joins.replace(&mut editor, load, location);
        }
    }
    if editor.changes() > 0 || decided_branch {
        if decided_branch {
            propagate(&mut editor);
            merge_blocks(&mut editor, |_, _, _| true);
        }
        remove_dead_code(&mut editor);
        context.commit(editor);
    }
}

/// Whether `home` dominates `block`, and lies in no loop that `block` is outside of.
fn is_usable(flow: &Flow, home: BlockId, block: BlockId) -> bool {
    flow.dominators.dominates(home, block)
        && flow.loops.innermost(home).is_none_or(|id| flow.loops.contains(id, block))
}

struct Numberer<'a> {
    flow: &'a Flow,

    editor: Editor,
    /// The latest instruction with each hash. One that no longer dominates never will again.
    leaders: FxHashMap<u64, ValueId>,
    facts: Facts<'a>,
    memory: Memory<'a>,

    decided_branch: bool,
}

impl Numberer<'_> {
    fn visit_block(&mut self, block: BlockId) {
        if Some(block) == self.editor.prelude() {
            return self.visit_prelude(block);
        }
        self.facts.enter(&self.editor, block);
        self.memory.enter(block);
        for value in self.flow.body.instructions(block) {
            self.editor.resolve_operands(value);
            self.use_known_constants(value);
            self.decide_condition(value);
            let simpler = match self.editor.op(value) {
                Op::Phi => only_incoming(&self.editor, value, |_| true).filter(|&only| {
                    let is_closed = |home| is_usable(self.flow, home, block);
                    self.editor.prelude().is_none()
                        || self.editor.block_of(only).is_none_or(is_closed)
                }),
                _ => simplify(&mut self.editor, value),
            };

            let other = simpler.filter(|&simpler| simpler != value);
            if other.is_some() {
                self.memory.visit_folded(value);
            }
            if let Some(other) = other.or_else(|| self.find_equal(value, block)) {
                self.editor.replace(value, other);
            }
        }
        self.memory.leave(block);
    }

    /// Calls are not reused, since a prelude can lose its flags but not its attributes.
    fn visit_prelude(&mut self, prelude: BlockId) {
        for value in self.flow.body.instructions(prelude) {
            let data = self.flow.body.get(value);
            self.facts.assume(&self.editor, value);
            if data.is_pure() && !data.op.is_call() {
                self.leaders.insert(FxBuildHasher.hash_one(Expression::of(data)), value);
            }
        }
    }

    /// Puts constants in place of the integers that a test above has found equal to them.
    fn use_known_constants(&mut self, value: ValueId) {
        // A phi reads its operands at the ends of other blocks.
        if self.editor.op(value) == Op::Phi {
            return;
        }
        for position in 0..self.editor.get(value).operands.len() {
            if let Some(constant) = self.facts.constant(self.editor.get(value).operands[position]) {
                let constant = self.editor.int(constant);
                self.editor.set_operand(value, position, constant);
            }
        }
    }

    /// Removes the cases that cannot be taken here.
    fn drop_impossible_cases(&mut self, switch: ValueId) {
        let data = self.editor.get(switch);
        let is_possible = |&(position, (_, case)): &(usize, (BlockId, ValueId))| {
            position == 0
                || self
                    .editor
                    .as_int(case)
                    .is_none_or(|case| self.facts.allows(&self.editor, data.operands[0], case))
        };
        let kept: Vec<_> =
            data.incoming().enumerate().filter(is_possible).map(|entry| entry.1).collect();
        if kept.len() < data.targets.len() {
            self.editor.set_incoming(switch, kept);
            self.editor.set_weights(switch, &[]);
            self.decided_branch = true;
        }
    }

    /// Puts a constant in place of a branch's or a select's condition, if that is known here.
    fn decide_condition(&mut self, value: ValueId) {
        let data = self.editor.get(value);
        if !matches!(data.op, Op::Branch | Op::Select | Op::Switch) {
            return;
        }
        let (condition, is_branch) = (data.operands[0], data.op != Op::Select);
        if data.op == Op::Switch
            && self.editor.prelude().is_none()
            && self.facts.speaks_of(condition)
        {
            self.drop_impossible_cases(value);
        }
        if *self.editor.ty(condition) == Type::BOOL
            && let Some(truth) = self.facts.truth_of(&self.editor, condition)
        {
            let truth = self.editor.bool(truth);
            self.editor.set_operand(value, 0, truth);
        }
        self.decided_branch |=
            is_branch && self.editor.get(self.editor.get(value).operands[0]).is_constant();
    }

    fn find_equal(&mut self, value: ValueId, block: BlockId) -> Option<ValueId> {
        let data = self.editor.get(value);
        self.facts.assume(&self.editor, value);
        let effects = data.effects();
        if effects.intersects(Effects::READS | Effects::WRITES) {
            return self.memory.visit(&mut self.editor, value, effects, block);
        }
        if matches!(data.op, Op::Compare(_) | Op::FloatCompare(_))
            && *data.ty == Type::BOOL
            && let Some(truth) = self.facts.truth_of(&self.editor, value)
        {
            return Some(self.editor.int(Int::from_bool(truth)));
        }
        if !(data.is_pure() || data.is_phi() || data.is_plain_function()) {
            return None;
        }
        let expression = Expression::of(data);
        let leader = self.leaders.entry(FxBuildHasher.hash_one(&expression)).or_insert(value);
        let earlier = self.editor.get(*leader);
        if *leader == value
            || !earlier.block.is_some_and(|home| is_usable(self.flow, home, block))
            || Expression::of(earlier) != expression
        {
            *leader = value;
            return None;
        }
        let leader = *leader;
        drop(expression);
        self.editor.weaken_for(leader, value);
        self.memory.merged_into(&self.editor, leader);
        Some(leader)
    }
}

/// What decides an instruction's value, with interchangeable operands in one order.
#[derive(PartialEq, Eq, Hash)]
struct Expression<'a> {
    op: Operation<'a>,
    ty: &'a Type,
    operands: SmallVec<[ValueId; 4]>,
}

#[derive(PartialEq, Eq, Hash)]
enum Operation<'a> {
    Compare(Predicate),
    /// The attributes of a call do not matter, since merging drops those that could.
    Call(Op),
    Phi(Option<BlockId>, &'a [BlockId]),
    Other(Op, &'a Payload),
}

impl<'a> Expression<'a> {
    fn of(data: Value<'a>) -> Self {
        let mut operands = SmallVec::from_slice(data.operands);
        let is_reversed = operands.len() == 2 && operands[0] > operands[1];
        let op = match data.op {
            Op::Compare(predicate) if is_reversed => {
                operands.swap(0, 1);
                Operation::Compare(predicate.swapped())
            }
            Op::Binary(op) if is_reversed && op.is_commutative() => {
                operands.swap(0, 1);
                Operation::Other(data.op, data.payload())
            }
            Op::Compare(predicate) => Operation::Compare(predicate),
            op if op.is_call() => Operation::Call(op),
            Op::Phi => Operation::Phi(data.block, data.targets),
            op => Operation::Other(op, data.payload()),
        };
        Expression { op, ty: data.ty, operands }
    }
}
