//! Instructions whose results scalar evolution knows, or knows to be something simpler.

use std::cmp::Ordering;

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{BinaryOp, BlockId, CastOp, Editor, Int, Intrinsic, Op, Predicate, ValueId};
use chrec_scev::{Analysis, ExitCount, Variation};

use crate::utilities::SimpleLoop;

/// How many exits of one loop are compared with one another by their counts.
const MAX_COMPARED_EXITS: usize = 6;
/// How many values of a chain of casts are compared with its result.
const MAX_CAST_CHAIN: usize = 4;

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
    /// Whether the rewrite holds even if the uses of some undef bits disagree. The analysis takes
    /// them to agree: to it `%u - %u` is zero, and so not negative.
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
            Simpler::Jump(target) => {
                let block = editor.block_of(self.value).expect("a branch is in a block");
                editor.set_jump(block, target);
            }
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
    let only_test = match flow.loops[id].exits[..] {
        [(from, _)] => shape.exit_branch(flow, from).map(|branch| branch.condition),
        _ => None,
    };
    let mut found = late_exits(analysis, shape);
    for &block in flow.loops.blocks(id) {
        if flow.loops.innermost(block) != Some(id) {
            continue;
        }
        for value in body.instructions(block) {
            let data = body.get(value);
            let is_candidate = Some(value) != only_test
                && !data.is_phi()
                && data.operands.iter().any(|&operand| variations[operand] == Variation::Phis)
                && analysis.width_of(data.ty).is_some();
            if !is_candidate {
                continue;
            }
            let simpler = match data.op {
                Op::Compare(predicate) => decide(analysis, shape, value, predicate, block),
                _ if analysis.regular_values()[value] => simplify(analysis, value, block),
                _ => None,
            };
            if let Some(to) = simpler.filter(|simpler| simpler.suits_undef(analysis, value)) {
                found.push(Simplification { value, to });
            }
        }
    }
    found
}

/// The result of a comparison. One that leaves the loop is only tried for staying.
fn decide(
    analysis: Analysis<'_>,
    shape: SimpleLoop,
    value: ValueId,
    predicate: Predicate,
    block: BlockId,
) -> Option<Simpler> {
    let operands = *analysis.body().get(value).operands.as_array::<2>()?;
    let exit = shape.exit_branch(analysis.flow, block).filter(|branch| branch.condition == value);
    // A phi with no closed form stands a chance only in a check of its order, against something
    // that does not come from memory.
    let is_range_check = exit.is_some()
        && !predicate.is_equality()
        && analysis.variations()[value] == Variation::Phis;
    let regular = analysis.regular_values();
    if !is_range_check && !operands.iter().any(|&operand| regular[operand]) {
        return None;
    }
    for (truth, claim) in [(true, predicate), (false, predicate.inverse())] {
        let would_leave = exit.is_some_and(|exit| exit.stays_if != truth);
        if !would_leave && analysis.proves(claim, operands, block) {
            return Some(Simpler::Constant(Int::from_bool(truth)));
        }
    }
    None
}

fn simplify(analysis: Analysis<'_>, value: ValueId, block: BlockId) -> Option<Simpler> {
    let data = analysis.body().get(value);
    let are_non_negative =
        || data.operands.iter().all(|&operand| analysis.value_range(operand).is_non_negative());
    match (data.op, data.operands) {
        (Op::Binary(BinaryOp::SDiv), _) if are_non_negative() => {
            Some(Simpler::Operation(BinaryOp::UDiv))
        }
        (Op::Binary(BinaryOp::SRem), _) if are_non_negative() => {
            Some(Simpler::Operation(BinaryOp::URem))
        }
        (Op::Binary(BinaryOp::URem), &[dividend, divisor])
            if analysis.proves(Predicate::Ult, [dividend, divisor], block) =>
        {
            Some(Simpler::Value(dividend))
        }
        (Op::Intrinsic(intrinsic), _) => {
            let operands = *data.arguments().as_array()?;
            chosen_operand(analysis, intrinsic, operands, block).map(Simpler::Value)
        }
        (Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc) | Op::Binary(BinaryOp::And), _) => {
            equal_source(analysis, value).map(Simpler::Value)
        }
        _ => None,
    }
}

/// The operand that a minimum or a maximum always gives.
fn chosen_operand(
    analysis: Analysis<'_>,
    intrinsic: Intrinsic,
    [first, second]: [ValueId; 2],
    block: BlockId,
) -> Option<ValueId> {
    let gives_first = match intrinsic {
        Intrinsic::SMax => Predicate::Sge,
        Intrinsic::SMin => Predicate::Sle,
        Intrinsic::UMax => Predicate::Uge,
        Intrinsic::UMin => Predicate::Ule,
        _ => return None,
    };
    if analysis.proves(gives_first, [first, second], block) {
        Some(first)
    } else if analysis.proves(gives_first.swapped(), [first, second], block) {
        Some(second)
    } else {
        None
    }
}

/// What went into a chain of casts, or into a mask, if that comes out unchanged.
fn equal_source(analysis: Analysis<'_>, value: ValueId) -> Option<ValueId> {
    let body = analysis.body();
    let mut source = body.operand(value, 0);
    for _ in 0..MAX_CAST_CHAIN {
        if body.ty(source) == body.ty(value)
            && analysis.evolution(source).expr == analysis.evolution(value).expr
        {
            return Some(source);
        }
        let is_cast =
            matches!(body.op(source), Op::Cast(CastOp::ZExt | CastOp::SExt | CastOp::Trunc));
        if !is_cast || body.block_of(source).is_none() {
            break;
        }
        source = body.operand(source, 0);
    }
    None
}

/// The exits that are never taken, because another always is first.
fn late_exits(analysis: Analysis<'_>, shape: SimpleLoop) -> Vec<Simplification> {
    let flow = analysis.flow;
    // For a test of order, `decide` tries the same proof.
    let candidate = |block: BlockId| {
        shape.exit_branch(flow, block).filter(|branch| {
            let op = flow.body.op(branch.condition);
            let tests_order = matches!(op, Op::Compare(predicate) if !predicate.is_equality());
            analysis.variations()[branch.condition] == Variation::Phis && !tests_order
        })
    };
    let edges = &flow.loops[shape.id].exits;
    if !(2..=MAX_COMPARED_EXITS).contains(&edges.len())
        || edges.iter().all(|&(from, _)| candidate(from).is_none())
    {
        return Vec::new();
    }
    let exits = &analysis.trip_count(shape.id).exits;
    let mut late = Vec::new();
    for (position, exit) in exits.iter().enumerate() {
        if let Some(branch) = candidate(exit.block)
            && is_late(analysis, shape.id, exits, position)
        {
            let value = flow.body.terminator(exit.block);
            late.push(Simplification { value, to: Simpler::Jump(branch.inside) });
        }
    }
    late
}

/// Whether another exit is taken before the one at `position`. They are in the order of their tests.
fn is_late<'db>(
    analysis: Analysis<'db>,
    id: LoopId,
    exits: &[ExitCount<'db>],
    position: usize,
) -> bool {
    let Ok(own) = exits[position].exact else { return false };
    for (other_position, other) in exits.iter().enumerate() {
        let Some(limit) = other.symbolic_max else { continue };
        // Of two exits that are due on the same iteration, the one that is tested first is taken.
        let predicate = match other_position.cmp(&position) {
            Ordering::Less => Predicate::Ule,
            Ordering::Equal => continue,
            Ordering::Greater => Predicate::Ult,
        };
        let width = analysis.width(own).max(analysis.width(limit));
        let [limit, own] = [limit, own].map(|count| analysis.resize(count, width, false));
        if analysis.proves_on_entry(id, predicate, limit, own) {
            return true;
        }
    }
    false
}
