//! Whether a loop that holds other loops may be vectorised, and whether that pays.

use chrec_dependence::{Check, Dependence, accesses, checked_dependences, disjointness_checks};
use chrec_ir::{Op, Type, ValueId};

use super::candidate::Candidate;
use super::factor::{Factor, access_cost};
use super::lower::{NestBody, Widening};
use crate::Declined;
use crate::machine::{Operation, SecondOperand, scalar_cost};
use crate::utilities::lane_operands;

/// How many instructions could run in the time that a float operation takes to give its result.
const FLOAT_LATENCY: u32 = 9;
/// How many rows a round may walk along at once. Each takes a register and a way of the cache.
const MAX_ROWS: u32 = 8;
/// How many iterations a round of the second vector loop runs.
const SHORT_ROUND: u32 = 4;
/// How many registers the phis of an inner loop may take.
const PHI_REGISTERS: u32 = 8;

/// The vector loops, and the checks that they need.
pub(super) fn plan<'db>(
    candidate: &Candidate<'db>,
    nest: &NestBody,
) -> Result<(Vec<Factor>, Vec<Check<'db>>), Declined> {
    let mut main = choose_factor(candidate, nest, u32::MAX)?;
    let (db, code, id) = (candidate.db, candidate.code, candidate.shape.id);
    let checked = checked_dependences(db, code, id).ok_or("it has too many accesses")?;
    let found = &checked.dependences;
    for dependence in &found.known {
        let most = max_iterations(candidate, dependence);
        if most < 2 {
            return Err(
                candidate.about(dependence.to, "the access to {} depends on the iteration before")
            );
        }
        if most < main.iterations() {
            main = choose_factor(candidate, nest, most)?;
        }
    }
    let pairs = found.unknown.iter().map(|pair| (pair.first, pair.second)).collect();
    let reason = "the access to {} may overlap another, and no check could rule that out";
    let checks = disjointness_checks(db, code, id, pairs).clone();
    let mut checks = checks.map_err(|access| candidate.about(access.0, reason))?;
    checks.extend(&checked.checks);

    // Each iteration that is left costs a whole inner loop.
    let mut factors = vec![main];
    if main.iterations() > SHORT_ROUND {
        let lanes = main.lanes.min(SHORT_ROUND);
        factors.push(Factor { lanes, parts: SHORT_ROUND / lanes });
    }
    Ok((factors, checks))
}

/// How many iterations may run side by side. They go through the inner loops in step, and each
/// access is done for all of them before the next is done for any.
fn max_iterations(candidate: &Candidate<'_>, dependence: &Dependence) -> u32 {
    let all = accesses(candidate.db, candidate.code, candidate.shape.id);
    let position = |value: ValueId| all.iter().position(|access| access.value == value);
    let (outer, inner) = (dependence.distances[0], &dependence.distances[1..]);
    let keeps_its_order = position(dependence.from) < position(dependence.to)
        && inner.iter().all(|distance| distance.least.is_some_and(|least| least >= 0));
    match outer.least.unwrap_or(0) {
        0 => u32::MAX,
        _ if keeps_its_order => u32::MAX,
        least => u32::try_from(least).unwrap_or(u32::MAX),
    }
}

/// A factor of at most `most` iterations. Only the deepest loops are priced.
fn choose_factor(
    candidate: &Candidate<'_>,
    nest: &NestBody,
    most: u32,
) -> Result<Factor, Declined> {
    let (flow, body, hints) = (candidate.flow(), &candidate.flow().body, candidate.hints);
    let depth = |value: ValueId| flow.loop_of(value).map_or(0, |id| flow.loops[id].depth);
    let deepest = candidate.instructions().map(depth).max().unwrap_or(0);
    let hot: Vec<ValueId> =
        candidate.instructions().filter(|&value| depth(value) == deepest).collect();
    let widened = || hot.iter().filter_map(|value| Some((*value, *nest.vectors.get(value)?)));

    let widest = widened().map(|(value, _)| lane_bits(candidate, value)).max();
    let widest = widest.ok_or("its inner loops do the same for each of its iterations")?;
    let has_rows = widened().any(|own| own.1.is_sparse());
    let trips = u32::try_from(candidate.max_count() + 1).unwrap_or(u32::MAX);
    let most = most.min(trips).min(if has_rows { MAX_ROWS } else { 64 });
    let full =
        (candidate.machine.register_bits / widest).min(if has_rows { MAX_ROWS / 2 } else { 16 });
    let lanes = 1 << hints.vector_width.unwrap_or(full).min(most).ilog2();
    let phis = widened().filter(|own| body.op(own.0) == Op::Phi).count().max(2) as u32;
    let parts = hints.interleave_count.unwrap_or(PHI_REGISTERS / phis).clamp(1, most / lanes);
    let factor = Factor { lanes, parts: 1 << parts.ilog2() };
    if lanes < 2 {
        return Err("it runs too few times".into());
    }
    if candidate.is_forced() {
        return Ok(factor);
    }

    let waits = widened()
        .any(|(value, _)| matches!(body.ty(value), Type::Float(_)) && body.op(value) == Op::Phi);
    let scalar: u32 = hot.iter().map(|&value| scalar_cost(body.get(value))).sum();
    let scalar = scalar.saturating_sub(2).max(if waits { FLOAT_LATENCY } else { 1 });
    let cost = |&value: &ValueId| match nest.vectors.get(&value) {
        Some(&widening) => factor.parts * vector_cost(candidate, nest, value, widening, lanes),
        None => scalar_cost(body.get(value)),
    };
    if 3 * hot.iter().map(cost).sum::<u32>() > 2 * scalar * factor.iterations() {
        return Err("vectors would not be faster".into());
    }
    Ok(factor)
}

/// The width of a value, or of what is stored or compared.
fn lane_bits(candidate: &Candidate<'_>, value: ValueId) -> u32 {
    let body = &candidate.flow().body;
    let is_own = !matches!(body.op(value), Op::Store | Op::Compare(_) | Op::FloatCompare(_));
    let ty = body.ty(if is_own { value } else { body.operand(value, 0) });
    body.target().bits(ty).map_or(64, |bits| bits.max(8) as u32)
}

fn vector_cost(
    candidate: &Candidate<'_>,
    nest: &NestBody,
    value: ValueId,
    widening: Widening,
    lanes: u32,
) -> u32 {
    let (machine, data) = (candidate.machine, candidate.flow().body.get(value));
    match (widening, lane_operands(data)) {
        (Widening::Access(memory), _) => access_cost(machine, memory, data.op == Op::Store, lanes),
        (_, Some(operands @ [first, ..])) => {
            let last = operands[operands.len() - 1];
            let second = match data.values().as_int(last) {
                Some(_) => SecondOperand::Constant,
                None if nest.vectors.contains_key(&last) => SecondOperand::Varying,
                None => SecondOperand::Uniform,
            };
            let [bits, operand_bits] = [value, *first].map(|own| lane_bits(candidate, own));
            machine.cost(Operation { op: data.op, bits, operand_bits, second }, lanes)
        }
        _ => 0,
    }
}
