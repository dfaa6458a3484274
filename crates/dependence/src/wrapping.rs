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

use chrec_ir::{BinaryOp, CastOp, Flags, GepTerm, Op, Value, ValueId};
use chrec_scev::{Analysis, Expr, Function, Kind};
use smallvec::SmallVec;

use crate::subscripts::{Pair, Term, max_iteration};

/// How many instructions of an address are looked at.
const MAX_INSTRUCTIONS: usize = 32;

/// Whether the addresses are equal only where the terms of their difference add up to zero.
pub(crate) fn is_exact<'db>(pair: &Pair<'_, 'db>, terms: &[Term<'db>]) -> bool {
    is_too_small_to_wrap(pair, terms) || walks_one_object(pair, terms) || is_exact_by_flags(pair)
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

/// Whether neither address wraps where it is used, and their difference was folded without wrapping.
fn is_exact_by_flags(pair: &Pair<'_, '_>) -> bool {
    let [one, other] = pair.places.map(|place| sum_of_constants(pair.analysis, place.address));
    fits_signed(one.saturating_add(other), pair.width)
        && pair
            .places
            .iter()
            .all(|place| has_no_signed_wrap(pair.analysis, place.pointer, &mut SmallVec::new()))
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
    let Some(width) = analysis.width_of(data.ty).filter(|_| seen.len() <= MAX_INSTRUCTIONS) else {
        return false;
    };
    match analysis.kind(analysis.evolution(value).expr) {
        Kind::Sum(..) | Kind::Recurrence(..) | Kind::Apply(Function::Product, _) => {}
        // The solver does not look inside.
        Kind::Constant(_) | Kind::Unknown(_) | Kind::Apply(..) => return true,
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
    is_exact
        && data.operands.iter().all(|&operand| has_no_signed_wrap(analysis, operand, seen))
        && fits_signed(greatest_folded_constant(analysis, data), width)
}

/// A bound on the constants that come of folding an instruction, if nothing were to wrap.
///
/// Flags speak of values, and not of an expression's start or step. With `%i = {-4,+,1}`, this is
/// `{0,+,2^62}`. It is zero on the fifth iteration, the only one that uses it:
///
/// ```text
/// %offset = shl nsw i64 %i, 62
/// ```
fn greatest_folded_constant(analysis: Analysis<'_>, data: Value<'_>) -> u128 {
    let of = |value: ValueId| sum_of_constants(analysis, analysis.evolution(value).expr);
    let operands = data.operands.iter().map(|&operand| of(operand));
    match data.op {
        Op::Binary(BinaryOp::Mul) => operands.fold(1, u128::saturating_mul),
        Op::Binary(BinaryOp::Shl) => {
            let amount = analysis.as_constant(analysis.evolution(data.operands[1]).expr);
            let bits = amount.map_or(0, |amount| amount.unsigned().min(127));
            of(data.operands[0]).saturating_mul(1 << bits)
        }
        Op::Gep => {
            let Some(terms) = data.gep_terms() else { return u128::MAX };
            let bytes = terms.into_iter().map(|term| match term {
                GepTerm::Offset(bytes) => bytes.into(),
                GepTerm::Scaled(index, size) => of(index).saturating_mul(size.into()),
            });
            bytes.fold(of(data.operands[0]), u128::saturating_add)
        }
        _ => operands.fold(0, u128::saturating_add),
    }
}

/// The absolute values of an expression's constants, factors and steps, added up.
fn sum_of_constants<'db>(analysis: Analysis<'db>, expr: Expr<'db>) -> u128 {
    let of = |part: Expr<'db>| sum_of_constants(analysis, part);
    match analysis.kind(expr) {
        Kind::Constant(constant) => constant.signed().unsigned_abs(),
        Kind::Sum(constant, terms) => terms
            .iter()
            .map(|term| of(term.expr).saturating_mul(term.factor.signed().unsigned_abs()))
            .fold(constant.signed().unsigned_abs(), u128::saturating_add),
        Kind::Recurrence(_, parts) => {
            parts.iter().map(|&part| of(part)).fold(0, u128::saturating_add)
        }
        Kind::Unknown(_) | Kind::Apply(..) => 1,
    }
}

fn fits_signed(magnitude: u128, width: u32) -> bool {
    magnitude < 1 << (width - 1)
}
