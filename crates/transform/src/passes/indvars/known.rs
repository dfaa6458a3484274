//! Instructions whose results scalar evolution knows, or knows to be something simpler.

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{BinaryOp, BlockId, CastOp, Editor, Int, Intrinsic, Op, Predicate, ValueId};
use chrec_scev::{Analysis, ExitCount, Variation};

use crate::utilities::SimpleLoop;

/// How many exits of one loop are compared with one another by their counts.
const MAX_COMPARED_EXITS: usize = 6;

pub(in crate::passes) struct Simplification {
    value: ValueId,
    to: Simpler,
}

enum Simpler {
    Constant(Int),
    Value(ValueId),
    Operation(BinaryOp),
    /// A branch that always goes here.
    Jump(BlockId),
}

impl Simpler {
    /// Whether it gives only what `value` may, if the uses of undef bits disagree.
    fn suits_undef(&self, analysis: Analysis<'_>, value: ValueId) -> bool {
        let is_as_known = |&source: &ValueId| analysis.reads_undef_once(source);
        match self {
            Simpler::Constant(_) | Simpler::Jump(_) => true,
            Simpler::Value(source) => is_as_known(source),
            Simpler::Operation(_) => analysis.body().get(value).operands.iter().all(is_as_known),
        }
    }
}

impl Simplification {
    pub(in crate::passes) fn apply(&self, editor: &mut Editor) {
        match self.to {
            Simpler::Constant(constant) => {
                let constant = editor.int(constant);
                editor.replace(self.value, constant);
            }
            Simpler::Value(value) => editor.replace(self.value, value),
            Simpler::Operation(op) => editor.set_op(self.value, Op::Binary(op)),
            Simpler::Jump(target) => editor
                .block_of(self.value)
                .into_iter()
                .for_each(|block| editor.set_jump(block, target)),
        }
    }

    /// Whether it may remove an exit or a path.
    pub(super) fn is_comparison(&self, flow: &Flow) -> bool {
        matches!(flow.body.op(self.value), Op::Compare(_) | Op::Branch)
    }
}

/// What can be simplified in the loop's own blocks.
pub(in crate::passes) fn simplifications(
    analysis: Analysis<'_>,
    id: LoopId,
) -> Vec<Simplification> {
    let (flow, body, variations) = (analysis.flow, analysis.body(), analysis.variations());
    let (analysis, shape) = (analysis.within(id), SimpleLoop::of(flow, id));
    // The only exit cannot be always taken or never taken in any loop that is worth a proof.
    let only_test = if let [(from, _)] = flow.loops[id].exits[..] {
        shape.exit_branch(flow, from).map(|branch| branch.0)
    } else {
        None
    };
    let mut found = late_exits(analysis, shape);
    for &block in
        flow.loops.blocks(id).iter().filter(|&&block| flow.loops.innermost(block) == Some(id))
    {
        for value in body.instructions(block).filter(|&value| Some(value) != only_test) {
            let data = body.get(value);
            let counts = |&operand: &ValueId| variations[operand] == Variation::Phis;
            if !data.is_phi()
                && data.operands.iter().any(counts)
                && analysis.width_of(data.ty).is_some()
            {
                let stays_if = || {
                    shape
                        .exit_branch(flow, block)
                        .filter(|branch| branch.0 == value)
                        .map(|branch| body.successors(block)[0] == branch.1)
                };
                let simpler = match data.op {
                    Op::Compare(predicate) => decide(analysis, value, predicate, block, stays_if()),
                    _ => analysis.regular_values()[value]
                        .then(|| simplify(analysis, value, block))
                        .flatten(),
                };
                let simpler = simpler.filter(|simpler| simpler.suits_undef(analysis, value));
                found.extend(simpler.map(|to| Simplification { value, to }));
            }
        }
    }
    found
}

/// The result of a comparison. A check that leaves the loop is only tried for passing.
fn decide(
    analysis: Analysis<'_>,
    value: ValueId,
    predicate: Predicate,
    block: BlockId,
    stays_if: Option<bool>,
) -> Option<Simpler> {
    let (operands, regular) = (
        <[ValueId; 2]>::try_from(analysis.body().get(value).operands).ok()?,
        analysis.regular_values(),
    );
    // Other phis stand a chance only in a check of their order, against something that is not data.
    let is_check = stays_if.is_some()
        && !predicate.is_equality()
        && analysis.variations()[value] == Variation::Phis;
    (is_check || operands.iter().any(|&operand| regular[operand])).then_some(())?;
    let mut truths =
        [true, false].into_iter().filter(|&truth| stays_if.is_none_or(|stays| stays == truth));
    let truth = truths.find(|&truth| {
        analysis.proves(if truth { predicate } else { predicate.inverse() }, operands, block)
    })?;
    Some(Simpler::Constant(Int::from_bool(truth)))
}

fn simplify(analysis: Analysis<'_>, value: ValueId, block: BlockId) -> Option<Simpler> {
    let (body, data) = (analysis.body(), analysis.body().get(value));
    let pair = |operands: &[ValueId]| <[ValueId; 2]>::try_from(operands).ok();
    let is_non_negative = |operand: ValueId| analysis.value_range(operand).is_non_negative();
    match data.op {
        Op::Binary(op @ (BinaryOp::SDiv | BinaryOp::SRem))
            if data.operands.iter().copied().all(is_non_negative) =>
        {
            Some(Simpler::Operation(if op == BinaryOp::SDiv {
                BinaryOp::UDiv
            } else {
                BinaryOp::URem
            }))
        }
        Op::Binary(BinaryOp::URem) => analysis
            .proves(Predicate::Ult, pair(data.operands)?, block)
            .then(|| Simpler::Value(data.operands[0])),
        Op::Intrinsic(intrinsic) => {
            let keeps_first = match intrinsic {
                Intrinsic::SMax => Predicate::Sge,
                Intrinsic::SMin => Predicate::Sle,
                Intrinsic::UMax => Predicate::Uge,
                Intrinsic::UMin => Predicate::Ule,
                _ => return None,
            };
            let operands = pair(data.arguments())?;
            [(keeps_first, operands[0]), (keeps_first.swapped(), operands[1])]
                .into_iter()
                .find(|case| analysis.proves(case.0, operands, block))
                .map(|case| Simpler::Value(case.1))
        }
        // A chain of casts, or a mask, that gives back what went in.
        Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc) | Op::Binary(BinaryOp::And) => {
            let is_link = |link: &ValueId| {
                matches!(body.op(*link), Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc))
                    && body.block_of(*link).is_some()
            };
            let sources = std::iter::successors(Some(data.operands[0]), |link| {
                is_link(link).then(|| body.get(*link).operands[0])
            });
            let mut alike = sources.take(4).filter(|&source| body.ty(source) == data.ty);
            alike
                .find(|&source| analysis.evolution(source).expr == analysis.evolution(value).expr)
                .map(Simpler::Value)
        }
        _ => None,
    }
}

/// The exits that another exit always forestalls.
fn late_exits<'db>(analysis: Analysis<'db>, shape: SimpleLoop) -> Vec<Simplification> {
    let flow = analysis.flow;
    // The same proof has been tried for a test of order, as a comparison.
    let is_open = |block: BlockId| {
        shape.exit_branch(flow, block).is_some_and(|(condition, ..)| {
            analysis.variations()[condition] == Variation::Phis
                && !matches!(flow.body.op(condition), Op::Compare(predicate) if !predicate.is_equality())
        })
    };
    let edges = &flow.loops[shape.id].exits;
    if !(2..=MAX_COMPARED_EXITS).contains(&edges.len()) || !edges.iter().any(|edge| is_open(edge.0))
    {
        return Vec::new();
    }
    let exits = &analysis.trip_count(shape.id).exits;
    let open = exits.iter().enumerate().filter(|(_, exit)| is_open(exit.block));
    let late = open.filter_map(|(position, exit)| {
        let (own, (_, inside, _)) = (exit.exact.ok()?, shape.exit_branch(flow, exit.block)?);
        let forestalls = |(other_position, other): (usize, &ExitCount<'db>)| {
            let Some(limit) = other.symbolic_max.filter(|_| other_position != position) else {
                return false;
            };
            let width = analysis.width(own).max(analysis.width(limit));
            let predicate = Predicate::less(false, other_position > position);
            analysis.proves_on_entry(
                shape.id,
                predicate,
                analysis.resize(limit, width, false),
                analysis.resize(own, width, false),
            )
        };
        exits.iter().enumerate().any(forestalls).then(|| Simplification {
            value: flow.body.terminator(exit.block),
            to: Simpler::Jump(inside),
        })
    });
    late.collect()
}
