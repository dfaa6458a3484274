//! The comparisons that hold at a point of the walk, from the branches and assumptions above it.

use std::cmp::Ordering;

use chrec_analysis::{Condition, Flow, Operand, conditions_on_entry};
use chrec_ir::{BlockId, Editor, Int, Intrinsic, Op, Predicate, Table, ValueId};

use crate::utilities::decide;

/// How many of the latest facts about one value are consulted.
const MAX_FACTS: usize = 8;

pub(super) struct Facts<'a> {
    flow: &'a Flow,
    stack: Vec<Fact>,
    /// For each value, the position of the latest fact about it.
    latest: Table<ValueId, Option<u32>>,
}

struct Fact {
    /// It holds wherever this block dominates.
    block: BlockId,
    subject: ValueId,
    predicate: Predicate,
    other: Side,
    previous: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Value(ValueId),
    Constant(Int),
}

impl Side {
    fn of(editor: &Editor, value: ValueId) -> Side {
        editor.as_int(value).map_or(Side::Value(editor.resolve(value)), Side::Constant)
    }
}

impl<'a> Facts<'a> {
    pub(super) fn new(flow: &'a Flow) -> Self {
        Facts { flow, stack: Vec::new(), latest: Table::filled(flow.body.value_count(), None) }
    }

    /// Moves on to the next block in the dominator tree's preorder.
    pub(super) fn enter(&mut self, editor: &Editor, block: BlockId) {
        let flow = self.flow;
        while let Some(fact) =
            self.stack.pop_if(|fact| !flow.dominators.dominates(fact.block, block))
        {
            self.latest[fact.subject] = fact.previous;
        }
        conditions_on_entry(flow, block, &mut |condition| self.add(editor, block, condition));
    }

    /// Takes on what the instruction states, if it is an assumption or a nest's guard.
    #[inline]
    pub(super) fn assume(&mut self, editor: &Editor, instruction: ValueId) {
        let body = &*self.flow.body;
        let (data, Some(block)) = (body.get(instruction), body.block_of(instruction)) else {
            return;
        };
        let mut add = |condition| self.add(editor, block, condition);
        if let Op::Guard(predicate) = data.op {
            add(Condition {
                predicate,
                left: data.operands[0],
                right: Operand::Value(data.operands[1]),
            });
        } else if data.op.intrinsic() == Some(Intrinsic::Assume) {
            Condition::split(body, data.operands[0], true, &mut add);
        }
    }

    fn add(&mut self, editor: &Editor, block: BlockId, condition: Condition) {
        let (left, predicate) = (Side::of(editor, condition.left), condition.predicate);
        let right = match condition.right {
            Operand::Value(right) => Side::of(editor, right),
            Operand::Bool(truth) => Side::Constant(Int::from_bool(truth)),
        };
        for (subject, predicate, other) in
            [(left, predicate, right), (right, predicate.swapped(), left)]
        {
            if let Side::Value(subject) = subject
                && !editor.get(subject).is_constant()
            {
                let previous = self.latest[subject].replace(self.stack.len() as u32);
                self.stack.push(Fact { block, subject, predicate, other, previous });
            }
        }
    }

    /// The value of an `i1` here, if the facts settle it.
    pub(super) fn truth_of(&self, editor: &Editor, condition: ValueId) -> Option<bool> {
        let data = editor.get(condition);
        self.compare(condition, Predicate::Eq, Side::Constant(Int::from_bool(true))).or_else(|| {
            let Op::Compare(predicate) = data.op else { return None };
            self.compare(
                editor.operand(condition, 0),
                predicate,
                Side::of(editor, data.operands[1]),
            )
        })
    }

    fn compare(&self, subject: ValueId, predicate: Predicate, other: Side) -> Option<bool> {
        let fact = |position: Option<u32>| position.map(|position| &self.stack[position as usize]);
        let facts =
            std::iter::successors(fact(*self.latest.get(subject)?), |last| fact(last.previous));
        facts.take(MAX_FACTS).find_map(|fact| match (fact.other, other) {
            _ if fact.other == other => implied(fact.predicate, predicate),
            (Side::Constant(bound), Side::Constant(constant)) => {
                let (low, high) = range(fact.predicate, bound)?;
                decide(predicate, low, high, fact.predicate.is_signed(), constant)
            }
            _ => None,
        })
    }
}

/// What `known` says of `asked`, for the same two operands.
fn implied(known: Predicate, asked: Predicate) -> Option<bool> {
    if !known.is_equality() && !asked.is_equality() && known.is_signed() != asked.is_signed() {
        return None;
    }
    let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater].into_iter();
    let mut answers =
        orders.filter(|&order| known.holds_for(order)).map(|order| asked.holds_for(order));
    let first = answers.next()?;
    answers.all(|other| other == first).then_some(first)
}

/// The least and the greatest value that compare so with `bound`, in the predicate's order.
fn range(predicate: Predicate, bound: Int) -> Option<(Int, Int)> {
    let (width, signed) = (bound.width(), predicate.is_signed());
    let (least, greatest) = (Int::least(width, signed), Int::greatest(width, signed));
    let gap = Int::new(width, predicate.is_strict().into());
    match predicate {
        Predicate::Eq => Some((bound, bound)),
        Predicate::Ne => bound.is_zero().then_some((gap, greatest)),
        _ if predicate.is_greater() => (bound != greatest).then(|| (bound + gap, greatest)),
        _ => (bound != least).then(|| (least, bound - gap)),
    }
}
