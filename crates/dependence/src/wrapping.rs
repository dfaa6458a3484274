//! Whether addresses can be compared as unbounded integers.
//!
//! Expressions wrap, and the solver's numbers do not. This store hits one byte on every fourth
//! iteration, although its step is not zero:
//!
//! ```text
//! %offset = shl i64 %i, 62
//! %p = getelementptr i8, ptr %base, i64 %offset
//! br i1 %is_fourth, label %store, label %latch
//! ```

use chrec_ir::{BinaryOp, CastOp, Flags, Op, ValueId};
use chrec_scev::{Analysis, Expr, Function, Kind};
use smallvec::SmallVec;

use crate::subscripts::{Pair, Term, max_iteration};

/// How many instructions of an address are looked at.
const MAX_INSTRUCTIONS: usize = 32;
/// A larger constant may have wrapped when it was folded with others.
const MAX_CONSTANT: u128 = 1 << 20;

/// Whether the addresses are equal only where the terms of their difference add up to zero.
pub(crate) fn is_exact<'db>(pair: &Pair<'_, 'db>, terms: &[Term<'db>]) -> bool {
    is_too_small_to_wrap(pair, terms)
        || walks_one_object(pair, terms)
        || pair
            .places
            .iter()
            .all(|place| has_no_signed_wrap(pair.analysis, place.pointer, &mut SmallVec::new()))
}

/// The greatest absolute value of a unit.
pub(crate) fn magnitude<'db>(analysis: Analysis<'db>, unit: Option<Expr<'db>>) -> i128 {
    let Some(unit) = unit else { return 1 };
    let (least, greatest) = analysis.range(unit).signed;
    least.signed().abs().max(greatest.signed().abs())
}

fn is_too_small_to_wrap<'db>(pair: &Pair<'_, 'db>, terms: &[Term<'db>]) -> bool {
    let mut total = i128::from(pair.places[0].size.max(pair.places[1].size));
    for term in terms {
        let iterations = term.iteration.map_or(1, |(id, _)| max_iteration(pair.analysis, id));
        let step = magnitude(pair.analysis, term.unit).saturating_mul(term.factor.abs());
        total = total.saturating_add(step.saturating_mul(iterations));
    }
    total < 1 << pair.width
}

/// Accesses that run on every iteration never leave their object, which fills less than half of
/// the address space. So each step, and the offset between them, is what it is as a signed number.
fn walks_one_object<'db>(pair: &Pair<'_, 'db>, terms: &[Term<'db>]) -> bool {
    let flow = pair.analysis.flow;
    let Some(latch) = flow.loops[pair.root].latch() else { return false };
    flow.loops.is_leaf(pair.root)
        && terms.iter().all(|term| term.unit.is_none())
        && pair.accesses.iter().all(|access| flow.dominators.dominates(access.block, latch))
}

/// Whether flags make `value` poison wherever the arithmetic in its expression wraps.
fn has_no_signed_wrap(
    analysis: Analysis<'_>,
    value: ValueId,
    seen: &mut SmallVec<[ValueId; 8]>,
) -> bool {
    if seen.contains(&value) {
        return true;
    }
    seen.push(value);
    let data = analysis.body().get(value);
    if seen.len() > MAX_INSTRUCTIONS || analysis.width_of(data.ty).is_none() {
        return false;
    }
    match analysis.kind(analysis.evolution(value).expr) {
        Kind::Constant(constant) => return constant.signed().unsigned_abs() < MAX_CONSTANT,
        Kind::Sum(..) | Kind::Recurrence(..) | Kind::Apply(Function::Product, _) => {}
        // The solver does not look inside.
        Kind::Unknown(_) | Kind::Apply(..) => return true,
    }
    let is_exact = match data.op {
        Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::Shl) => {
            data.flags.contains(Flags::NSW)
        }
        Op::Binary(BinaryOp::Or) => data.flags.contains(Flags::DISJOINT),
        Op::Cast(CastOp::ZExt) => data.flags.contains(Flags::NNEG),
        Op::Gep => data.flags.contains(Flags::NUSW),
        Op::Cast(CastOp::SExt) | Op::Phi => true,
        _ => false,
    };
    is_exact && data.operands.iter().all(|&operand| has_no_signed_wrap(analysis, operand, seen))
}
