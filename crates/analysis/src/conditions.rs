//! The comparisons that a branch or an assumption establishes.

use chrec_ir::{BinaryOp, BlockId, Body, Flags, Int, Op, Predicate, Type, ValueId, Values};

use crate::Flow;

/// How far `and`, `or` and `not` are taken apart.
const MAX_DEPTH: u32 = 4;
/// How many of a switch's cases its default edge rules out.
const MAX_CASES: usize = 4;

/// A comparison that holds. Neither side is poison, or what established it was undefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition {
    /// How the sides compare.
    pub predicate: Predicate,
    /// The first side.
    pub left: ValueId,
    /// The second side.
    pub right: Operand,
}

/// A value, or a constant that the body may not hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// A value of the body.
    Value(ValueId),
    /// An `i1` constant.
    Bool(bool),
}

/// `and` or `or` of two conditions, as an instruction or as a `select`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Junction {
    /// `and`, or else `or`.
    pub is_and: bool,
    /// The condition that is read first.
    pub left: ValueId,
    /// The other condition.
    pub right: ValueId,
    /// The right side's poison does not count when the left side decides.
    pub short_circuits: bool,
}

impl Junction {
    /// `value` as a junction, if it is one.
    pub fn of(body: &Values, value: ValueId) -> Option<Junction> {
        let data = body.get(value);
        let constant = |position: usize| body.as_int(data.operands[position]).map(Int::is_one);
        let (is_and, right) = match data.op {
            _ if *data.ty != Type::BOOL => return None,
            Op::Binary(BinaryOp::And) => (true, 1),
            Op::Binary(BinaryOp::Or) => (false, 1),
            Op::Select if constant(2) == Some(false) => (true, 1),
            Op::Select if constant(1) == Some(true) => (false, 2),
            _ => return None,
        };
        let short_circuits = data.op == Op::Select;
        Some(Junction {
            is_and,
            left: body.operand(value, 0),
            right: body.operand(value, right),
            short_circuits,
        })
    }
}

impl Condition {
    /// The sides that are values of the body.
    pub fn values(self) -> impl Iterator<Item = ValueId> {
        let right = if let Operand::Value(right) = self.right { Some(right) } else { None };
        [self.left].into_iter().chain(right)
    }

    /// Reports what follows from the `i1` in `value` being `truth`.
    pub fn split(body: &Body, value: ValueId, truth: bool, report: &mut impl FnMut(Condition)) {
        split(body, value, truth, MAX_DEPTH, report);
    }

    /// Reports what follows from `from` going on to `to`.
    pub fn on_edge(body: &Body, from: BlockId, to: BlockId, report: &mut impl FnMut(Condition)) {
        let data = body.get(body.terminator(from));
        let mut case = |predicate, case| {
            report(Condition { predicate, left: data.operands[0], right: Operand::Value(case) })
        };
        match data.op {
            Op::Branch if data.targets[0] != data.targets[1] => {
                Condition::split(body, data.operands[0], data.targets[0] == to, report);
            }
            Op::Switch if data.targets[0] == to => {
                let others =
                    data.incoming().skip(1).take(MAX_CASES).filter(|&(target, _)| target != to);
                for (_, other) in others {
                    case(Predicate::Ne, other);
                }
            }
            Op::Switch if data.targets.len() <= 256 => {
                let mut cases = data.incoming().filter(|&(target, _)| target == to);
                if let (Some((_, only)), None) = (cases.next(), cases.next()) {
                    case(Predicate::Eq, only);
                }
            }
            _ => {}
        }
    }
}

/// Reports what holds in `block` because of the edge by which it is entered.
pub fn conditions_on_entry(flow: &Flow, block: BlockId, report: &mut impl FnMut(Condition)) {
    if let Some(from) = flow.dominators.only_way_in(&flow.cfg, block) {
        Condition::on_edge(&flow.body, from, block, report);
    }
}

fn split(body: &Body, value: ValueId, truth: bool, depth: u32, report: &mut impl FnMut(Condition)) {
    let data = body.get(value);
    if let Op::Compare(predicate) = data.op {
        let predicate = if truth { predicate } else { predicate.inverse() };
        let condition = Condition {
            predicate,
            left: data.operands[0],
            right: Operand::Value(data.operands[1]),
        };
        report(condition);
        if data.flags.contains(Flags::SAMESIGN) && !predicate.is_equality() {
            report(Condition {
                predicate: predicate.with_sign(!predicate.is_signed()),
                ..condition
            });
        }
    } else if let Some(junction) =
        Junction::of(body, value).filter(|junction| junction.is_and == truth && depth > 0)
    {
        split(body, junction.left, truth, depth - 1, report);
        split(body, junction.right, truth, depth - 1, report);
    } else if let Some(inner) = body.negated(value).filter(|_| depth > 0) {
        split(body, inner, !truth, depth - 1, report);
    } else if !data.is_constant() {
        report(Condition { predicate: Predicate::Eq, left: value, right: Operand::Bool(truth) });
    }
}
