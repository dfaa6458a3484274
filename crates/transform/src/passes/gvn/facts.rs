//! The comparisons that hold at a point of the walk, from the branches and assumptions above it.

use chrec_analysis::{Condition, Flow, Operand, conditions_on_entry};
use chrec_ir::{
    BinaryOp, BlockId, CastOp, Editor, Flags, Int, Intrinsic, Op, Predicate, Table, ValueId,
};
use smallvec::SmallVec;

use crate::utilities::{FloatOutcomes, decide, implied};

/// How many of the latest facts about one value are consulted.
const MAX_FACTS: usize = 8;
/// Through how many other values a range is followed.
const MAX_DEPTH: u32 = 2;

pub(super) struct Facts<'a> {
    flow: &'a Flow,
    stack: Vec<Fact>,
    /// For each value, the position of the latest fact about it.
    latest: Table<ValueId, Option<u32>>,
    floats: Vec<FloatFact>,
}

/// How two floats compare wherever `block` dominates.
struct FloatFact {
    block: BlockId,
    sides: [ValueId; 2],
    outcomes: FloatOutcomes,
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
        Facts {
            flow,
            stack: Vec::new(),
            latest: Table::filled(flow.body.value_count(), None),
            floats: Vec::new(),
        }
    }

    /// Moves on to the next block in the dominator tree's preorder.
    pub(super) fn enter(&mut self, editor: &Editor, block: BlockId) {
        let flow = self.flow;
        while let Some(fact) =
            self.stack.pop_if(|fact| !flow.dominators.dominates(fact.block, block))
        {
            self.latest[fact.subject] = fact.previous;
        }
        while self.floats.pop_if(|fact| !flow.dominators.dominates(fact.block, block)).is_some() {}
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
        if let (Side::Value(test), Predicate::Eq, Side::Constant(truth)) = (left, predicate, right)
            && let Op::FloatCompare(tested) = editor.op(test)
        {
            let sides = [0, 1].map(|position| editor.operand(test, position));
            self.floats.push(FloatFact {
                block,
                sides,
                outcomes: FloatOutcomes::of(tested, !truth.is_zero()),
            });
        }
        for (subject, predicate, other) in
            [(left, predicate, right), (right, predicate.swapped(), left)]
        {
            if let Side::Value(subject) = subject
                && !editor.get(subject).is_constant()
            {
                self.latest.grow(editor.value_count(), None);
                let previous = self.latest[subject].replace(self.stack.len() as u32);
                self.stack.push(Fact { block, subject, predicate, other, previous });
            }
        }
    }

    fn about(&self, subject: ValueId) -> impl Iterator<Item = &Fact> {
        let fact = |position: Option<u32>| position.map(|position| &self.stack[position as usize]);
        std::iter::successors(
            self.latest.get(subject).and_then(|&latest| fact(latest)),
            move |last| fact(last.previous),
        )
        .take(MAX_FACTS)
    }

    /// The number that an integer has been found equal to.
    #[inline]
    pub(super) fn constant(&self, value: ValueId) -> Option<Int> {
        self.about(value).find_map(|fact| match (fact.predicate, fact.other) {
            (Predicate::Eq, Side::Constant(constant)) => Some(constant),
            _ => None,
        })
    }

    /// The value of an `i1` here, if the facts settle it.
    pub(super) fn truth_of(&self, editor: &Editor, condition: ValueId) -> Option<bool> {
        self.compare(editor, condition, Predicate::Eq, Side::Constant(Int::from_bool(true)))
            .or_else(|| {
                let Op::Compare(predicate) = editor.op(condition) else {
                    return self.compare_floats(editor, condition);
                };
                let (left, right) = (editor.operand(condition, 0), editor.operand(condition, 1));
                self.compare(editor, left, predicate, Side::of(editor, right))
                    .or_else(|| self.compare_successor(editor, left, predicate, right))
                    .or_else(|| self.compare_successor(editor, right, predicate.swapped(), left))
            })
    }

    fn compare_floats(&self, editor: &Editor, condition: ValueId) -> Option<bool> {
        let Op::FloatCompare(predicate) = editor.op(condition) else { return None };
        let [left, right] = [0, 1].map(|position| editor.operand(condition, position));
        let mut possible = FloatOutcomes::ALL;
        for fact in self.floats.iter().rev().take(MAX_FACTS) {
            if fact.sides == [left, right] {
                possible = possible.and(fact.outcomes);
            } else if fact.sides == [right, left] {
                possible = possible.and(fact.outcomes.swapped());
            }
        }
        possible.decide(predicate)
    }

    /// Whether a switch on `tested` can take this case.
    pub(super) fn allows(&self, editor: &Editor, tested: ValueId, case: Int) -> bool {
        self.compare(editor, tested, Predicate::Eq, Side::Constant(case)) != Some(false)
    }

    /// Whether anything is known of a value.
    pub(super) fn speaks_of(&self, value: ValueId) -> bool {
        self.about(value).next().is_some()
    }

    fn compare(
        &self,
        editor: &Editor,
        subject: ValueId,
        predicate: Predicate,
        other: Side,
    ) -> Option<bool> {
        let direct = self
            .about(subject)
            .filter(|fact| fact.other == other)
            .find_map(|fact| implied(fact.predicate, predicate));
        direct.or_else(|| match other {
            Side::Constant(constant) => {
                [predicate.is_signed(), !predicate.is_signed()].into_iter().find_map(|signed| {
                    let (low, high) = self.range(editor, subject, signed, MAX_DEPTH)?;
                    decide(predicate, low, high, signed, constant)
                })
            }
            Side::Value(other) => self.compare_through_third(subject, predicate, other),
        })
    }

    /// From `a < b` and `b <= c` follows `a < c`.
    fn compare_through_third(
        &self,
        subject: ValueId,
        predicate: Predicate,
        other: ValueId,
    ) -> Option<bool> {
        self.about(subject).find_map(|first| {
            let Side::Value(third) = first.other else { return None };
            self.about(third).filter(|second| second.other == Side::Value(other)).find_map(
                |second| {
                    let (one, next) = (first.predicate, second.predicate);
                    let is_chain = !one.is_equality()
                        && !next.is_equality()
                        && (one.is_signed(), one.is_greater())
                            == (next.is_signed(), next.is_greater());
                    implied(if one.is_strict() { one } else { next }, predicate)
                        .filter(|_| is_chain)
                },
            )
        })
    }

    /// From `a < b` follows `a + 1 <= b`.
    fn compare_successor(
        &self,
        editor: &Editor,
        sum: ValueId,
        predicate: Predicate,
        other: ValueId,
    ) -> Option<bool> {
        let [subject, one] = editor.as_binary(sum, BinaryOp::Add)?;
        editor.as_int(one).filter(|one| one.is_one() && one.width() > 1)?;
        let is_less = |fact: &&Fact| {
            fact.other == Side::Value(other)
                && matches!(fact.predicate, Predicate::Ult | Predicate::Slt)
        };
        self.about(subject)
            .filter(is_less)
            .find_map(|fact| implied(Predicate::less(fact.predicate.is_signed(), false), predicate))
    }

    /// The least and the greatest value of an integer in one order, if any fact bears on them.
    fn range(
        &self,
        editor: &Editor,
        value: ValueId,
        signed: bool,
        depth: u32,
    ) -> Option<(Int, Int)> {
        let derived =
            depth.checked_sub(1).and_then(|depth| self.derived_range(editor, value, signed, depth));
        if derived.is_none() && !self.speaks_of(value) {
            return None;
        }
        let (mut low, mut high) = derived.or_else(|| own_range(editor, value, signed))?;
        let (less, one) = (Predicate::less(signed, true), Int::one(low.width()));
        // The oldest first, so that an inequality finds the bound that it moves.
        for fact in self.about(value).collect::<SmallVec<[&Fact; MAX_FACTS]>>().into_iter().rev() {
            let is_own_order = fact.predicate.is_equality() || fact.predicate.is_signed() == signed;
            let bounds = match fact.other {
                Side::Constant(constant) if fact.predicate == Predicate::Ne && low != high => {
                    Some((
                        if constant == low { low + one } else { low },
                        if constant == high { high - one } else { high },
                    ))
                }
                Side::Constant(constant) => range(fact.predicate, (constant, constant)),
                Side::Value(other) if !fact.predicate.is_equality() => {
                    let order = fact.predicate.is_signed();
                    let known = depth
                        .checked_sub(1)
                        .and_then(|depth| self.range(editor, other, order, depth));
                    known
                        .or_else(|| own_range(editor, other, order))
                        .and_then(|bounds| range(fact.predicate, bounds))
                }
                Side::Value(_) => None,
            };
            // A range that spans the other order's wrap is two ranges there.
            let Some((least, most)) = bounds
                .filter(|(least, most)| is_own_order || least.is_negative() == most.is_negative())
            else {
                continue;
            };
            low = if low.compare(less, least) { least } else { low };
            high = if most.compare(less, high) { most } else { high };
        }
        // Facts that contradict one another hold only where nothing runs.
        (!high.compare(less, low)).then_some((low, high))
    }

    /// The range that follows from that of the first operand.
    fn derived_range(
        &self,
        editor: &Editor,
        value: ValueId,
        signed: bool,
        depth: u32,
    ) -> Option<(Int, Int)> {
        let op = editor.op(value);
        if !matches!(
            op,
            Op::Cast(CastOp::ZExt | CastOp::SExt)
                | Op::Binary(BinaryOp::Add | BinaryOp::LShr | BinaryOp::UDiv)
        ) {
            return None;
        }
        let (operand, width) = (
            editor.operand(value, 0),
            editor.ty(value).int_width().filter(|&width| width <= Int::MAX_WIDTH)?,
        );
        match op {
            Op::Cast(CastOp::SExt) if !signed => None,
            Op::Cast(op) => {
                let (low, high) = self.range(editor, operand, op == CastOp::SExt, depth)?;
                Some((
                    low.resize(width, op == CastOp::SExt),
                    high.resize(width, op == CastOp::SExt),
                ))
            }
            Op::Binary(op) if op == BinaryOp::Add || !signed => {
                let constant = editor.as_int(editor.operand(value, 1))?;
                let (low, high) = self.range(editor, operand, signed, depth)?;
                let [low, high] =
                    [low, high].map(|end| end.binary(op, Flags::empty(), constant).ok());
                // If only one end wraps, they change places.
                low.zip(high)
                    .filter(|(low, high)| low.compare(Predicate::less(signed, false), *high))
            }
            _ => None,
        }
    }
}

/// The range that an integer has by what it is.
fn own_range(editor: &Editor, value: ValueId, signed: bool) -> Option<(Int, Int)> {
    let bits = editor.known_bits(value)?;
    let width = bits.possible.width();
    let stated = editor
        .get(value)
        .range()
        .filter(|(first, last)| first.compare(Predicate::less(signed, false), *last));
    let is_in_order = !signed || bits.possible.is_negative() == bits.certain.is_negative();
    Some(stated.unwrap_or(if is_in_order {
        (bits.certain, bits.possible)
    } else {
        (Int::least(width, true), Int::greatest(width, true))
    }))
}

/// The least and the greatest value that compare so with one from `low` to `high`, all in the
/// predicate's order.
fn range(predicate: Predicate, (low, high): (Int, Int)) -> Option<(Int, Int)> {
    let (width, signed) = (low.width(), predicate.is_signed());
    let (least, greatest) = (Int::least(width, signed), Int::greatest(width, signed));
    let gap = Int::new(width, predicate.is_strict().into());
    match predicate {
        Predicate::Eq => Some((low, high)),
        Predicate::Ne => None,
        _ if predicate.is_greater() => (low != greatest).then(|| (low + gap, greatest)),
        _ => (high != least).then(|| (least, high - gap)),
    }
}
