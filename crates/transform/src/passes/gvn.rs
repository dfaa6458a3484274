//! `gvn`: replaces an instruction by an earlier one, or by a constant, that has the same value.
//!
//! One walk down the dominator tree simplifies each instruction and then looks it up. A value is
//! never reused outside the loop that computes it. That keeps live ranges short, and keeps one
//! nest's code from depending on another's.

mod facts;
mod memory;

use std::hash::BuildHasher;

use chrec_analysis::{Flow, aliasing};
use chrec_ir::{BlockId, Editor, Effects, Int, Op, Predicate, Type, ValueData, ValueId};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::cleanup::{
    is_plain_function, merge_blocks, only_incoming, propagate, remove_dead_code, simplify,
};
use crate::progress::Progress;
use facts::Facts;
use memory::Memory;

pub(crate) fn number_values(progress: &mut Progress<'_>) {
    run(progress, None);
}

/// `loop-gvn`: the same inside one nest, for what rotation and hoisting have brought together.
pub(crate) fn number_values_in_nest(progress: &mut Progress<'_>) {
    run(progress, Some(progress.flow().body.entry()));
}

fn run(progress: &mut Progress<'_>, prelude: Option<BlockId>) {
    let flow = progress.flow();
    let mut numberer = Numberer {
        flow,
        prelude,
        editor: progress.editor(),
        leaders: FxHashMap::with_capacity_and_hasher(flow.body.value_count() / 2, FxBuildHasher),
        facts: Facts::new(flow),
        memory: Memory::new(flow, aliasing(progress.db, progress.code)),
        changed: false,
        decided_branch: false,
    };
    flow.dominators.preorder().iter().for_each(|&block| numberer.visit_block(block));
    let Numberer { mut editor, changed, decided_branch, .. } = numberer;
    if changed {
        if decided_branch {
            propagate(&mut editor, prelude);
            merge_blocks(&mut editor, |_, block, _| Some(block) != prelude);
        }
        remove_dead_code(&mut editor, prelude);
        progress.commit(editor);
    }
}

/// Whether `home` dominates `block`, and lies in no loop that `block` is outside of.
fn is_usable(flow: &Flow, home: BlockId, block: BlockId) -> bool {
    flow.dominators.dominates(home, block)
        && flow.loops.innermost(home).is_none_or(|id| flow.loops.contains(id, block))
}

struct Numberer<'a> {
    flow: &'a Flow,
    /// A nest's read-only block.
    prelude: Option<BlockId>,
    editor: Editor,
    /// The latest instruction with each hash. One that no longer dominates never will again.
    leaders: FxHashMap<u64, ValueId>,
    facts: Facts<'a>,
    memory: Memory<'a>,
    changed: bool,
    decided_branch: bool,
}

impl Numberer<'_> {
    fn visit_block(&mut self, block: BlockId) {
        if Some(block) == self.prelude {
            return self.visit_prelude(block);
        }
        self.facts.enter(&self.editor, block);
        self.memory.enter(block);
        for value in self.flow.body.instructions(block) {
            self.editor.resolve_operands(value);
            self.decide_condition(value);
            let simpler = match self.editor[value].op {
                Op::Phi => only_incoming(&self.editor, value, |_| true).filter(|&only| {
                    let is_closed = |home| is_usable(self.flow, home, block);
                    self.prelude.is_none() || self.editor[only].block.is_none_or(is_closed)
                }),
                _ => simplify(&mut self.editor, value),
            };
            self.changed |= simpler.is_some();
            let other = simpler.filter(|&simpler| simpler != value);
            if let Some(other) = other.or_else(|| self.find_equal(value, block)) {
                self.editor.replace(value, other);
                self.changed = true;
            }
        }
        self.memory.leave(block);
    }

    /// Calls are not reused, since a prelude can lose its flags but not its attributes.
    fn visit_prelude(&mut self, prelude: BlockId) {
        for value in self.flow.body.instructions(prelude) {
            let data = &self.flow.body[value];
            self.facts.assume(&self.editor, value);
            if data.is_pure() && data.op.call().is_none() {
                self.leaders.insert(FxBuildHasher.hash_one(Expression::of(data)), value);
            }
        }
    }

    /// Puts a constant in place of a branch's or a select's condition, if that is known here.
    fn decide_condition(&mut self, value: ValueId) {
        let data = &self.editor[value];
        if !matches!(data.op, Op::Branch | Op::Select | Op::Switch) {
            return;
        }
        let (condition, is_branch) = (data.operands[0], data.op != Op::Select);
        if self.editor[condition].ty == Type::BOOL
            && let Some(truth) = self.facts.truth_of(&self.editor, condition)
        {
            self.editor[value].operands[0] = self.editor.int(Int::from_bool(truth));
            self.changed = true;
        }
        self.decided_branch |=
            is_branch && self.editor[self.editor[value].operands[0]].is_constant();
    }

    fn find_equal(&mut self, value: ValueId, block: BlockId) -> Option<ValueId> {
        let data = &self.editor[value];
        self.facts.assume(&self.editor, value);
        if data.effects().intersects(Effects::READS | Effects::WRITES) {
            return self.memory.visit(&mut self.editor, value, block);
        }
        if matches!(data.op, Op::Compare(_))
            && data.ty == Type::BOOL
            && let Some(truth) = self.facts.truth_of(&self.editor, value)
        {
            return Some(self.editor.int(Int::from_bool(truth)));
        }
        if !(data.is_pure() || data.is_phi() || is_plain_function(&self.editor, value)) {
            return None;
        }
        let expression = Expression::of(data);
        let leader = self.leaders.entry(FxBuildHasher.hash_one(&expression)).or_insert(value);
        let earlier = &self.editor[*leader];
        if *leader == value
            || !earlier.block.is_some_and(|home| is_usable(self.flow, home, block))
            || Expression::of(earlier) != expression
        {
            *leader = value;
            return None;
        }
        let (leader, data) = (*leader, data.clone());
        drop(expression);
        self.editor[leader].weaken_for(&data);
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
    Call,
    Phi(Option<BlockId>, &'a [BlockId]),
    Other(&'a Op),
}

impl<'a> Expression<'a> {
    fn of(data: &'a ValueData) -> Self {
        let mut operands = SmallVec::from_slice(&data.operands);
        let is_reversed = operands.len() == 2 && operands[0] > operands[1];
        let op = match &data.op {
            Op::Compare(predicate) if is_reversed => {
                operands.swap(0, 1);
                Operation::Compare(predicate.swapped())
            }
            Op::Binary(op) if is_reversed && op.is_commutative() => {
                operands.swap(0, 1);
                Operation::Other(&data.op)
            }
            Op::Compare(predicate) => Operation::Compare(*predicate),
            Op::Call(_) => Operation::Call,
            Op::Phi => Operation::Phi(data.block, &data.targets),
            other => Operation::Other(other),
        };
        Expression { op, ty: &data.ty, operands }
    }
}
