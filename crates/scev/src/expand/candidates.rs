//! The values that exist before a loop, and what each is.

use chrec_analysis::{Code, LoopId};
use chrec_ir::{BinaryOp, Op, ValueId};
use salsa::Database;

use crate::{Analysis, Evolution, Kind};

/// How many instructions before a loop are all considered, and how far back divisions,
/// multiplications and counters still are.
const NEAR: usize = 48;
const FAR: usize = 1024;

/// A value that dominates the loop's header and may be used there under LCSSA.
#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(super) struct Candidate<'db> {
    pub(super) value: ValueId,
    pub(super) evolution: Evolution<'db>,
    /// The depth of the loop that it is in.
    pub(super) depth: u32,
}

/// Nearest first.
#[salsa::tracked(returns(deref))]
pub(super) fn available_values<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    id: LoopId,
) -> Vec<Candidate<'db>> {
    let analysis = Analysis::new(db, code);
    let flow = analysis.flow;
    let body = analysis.body();
    let header = flow.loops[id].header;
    let around = flow.dominators.ancestors(header).skip(1).take(FAR).filter(|&block| {
        block != body.entry()
            && flow.loops.innermost(block).is_none_or(|other| flow.loops.encloses(other, id))
    });
    let inside = around
        .flat_map(|block| body.instructions(block).rev())
        .filter(|&value| analysis.width_of(body.ty(value)).is_some());
    let is_worth_going_far = |value: ValueId| match body.op(value) {
        Op::Binary(op) => op.is_division() || op == BinaryOp::Mul,
        Op::Phi => {
            body.block_of(value).is_some_and(|block| flow.loops.with_header(block).is_some())
        }
        _ => false,
    };
    let inside = inside
        .take(FAR)
        .enumerate()
        .filter(|&(position, value)| position < NEAR || is_worth_going_far(value));
    let prelude = body
        .instructions(body.entry())
        .rev()
        .take(FAR)
        .filter(|&value| analysis.width_of(body.ty(value)).is_some());
    let candidate = |value: ValueId| {
        let evolution = analysis.evolution(value);
        let depth = flow.loop_of(value).map_or(0, |around| flow.loops[around].depth);
        let is_compound =
            !matches!(analysis.kind(evolution.expr), Kind::Constant(_) | Kind::Unknown(_));
        is_compound.then_some(Candidate { value, evolution, depth })
    };
    inside.map(|(_, value)| value).chain(prelude).filter_map(candidate).collect()
}
