//! Checks that keep two accesses apart through a whole nest.

use chrec_analysis::{Code, LoopId};
use chrec_ir::{Effects, Op, Type, ValueId};
use chrec_scev::{Analysis, Expr, Kind};
use salsa::Database;
use smallvec::SmallVec;

use crate::bounds::{Bounder, Bounds, End};
use crate::{Check, Iterations, Place};

/// An address that moves by a fixed step in a loop and in each of those inside it.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Strides<'db> {
    /// The address on the first iteration of all those loops.
    pub start: Expr<'db>,
    /// The step in each loop in which it moves, innermost first.
    pub steps: SmallVec<[Stride<'db>; 2]>,
}

/// How an address moves in one loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Stride<'db> {
    /// The loop.
    pub id: LoopId,
    /// How many bytes each of its iterations adds.
    pub step: Expr<'db>,
}

/// No check keeps this access apart from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Inseparable(pub ValueId);

/// How the address of a load or a store moves in the loop `root` and inside it.
#[salsa::tracked(returns(as_ref))]
pub fn strides<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    root: LoopId,
    access: ValueId,
) -> Option<Strides<'db>> {
    let analysis = Analysis::new(db, code).within(root);
    Strides::of(analysis, root, access, Place::of(analysis, analysis.body().get(access))?)
}

impl<'db> Strides<'db> {
    pub(crate) fn of(
        analysis: Analysis<'db>,
        root: LoopId,
        access: ValueId,
        place: Place<'db>,
    ) -> Option<Strides<'db>> {
        let (mut start, mut steps) = (place.address, SmallVec::new());
        while !analysis.is_invariant(start, root) {
            let &Kind::Recurrence(id, _) = analysis.kind(start) else { return None };
            let (first, step) = analysis.as_affine(start, id)?;
            if !analysis.is_invariant(step, root) || !analysis.flow.is_inside(access, id) {
                return None;
            }
            steps.push(Stride { id, step });
            start = first;
        }
        (!analysis.flow.is_inside(place.base, root)).then_some(Strides { start, steps })
    }
}

/// Whether all iterations of a loop take the same way through it: each loop in it has one exit, at
/// its latch, whose count is fixed, and no other condition changes. Each instruction then runs for
/// every combination of the iteration numbers around it, or for none.
#[salsa::tracked(returns(copy))]
pub fn is_rectangular<'db>(db: &'db dyn Database, code: Code<'db>, root: LoopId) -> bool {
    let analysis = Analysis::new(db, code);
    let (flow, body) = (analysis.flow, analysis.body());
    let ends_at_latch = |id: LoopId| match flow.loops[id].exits[..] {
        [(from, _)] => {
            flow.loops[id].latch() == Some(from) && flow.loops.innermost(from) == Some(id)
        }
        _ => false,
    };
    let is_fixed = |value: ValueId| {
        let data = body.get(value);
        let is_latch =
            || flow.loop_of(value).is_some_and(|id| flow.loops[id].latch() == data.block);
        match data.op {
            Op::Jump => true,
            Op::Branch => is_latch() || !flow.is_inside(data.operands[0], root),
            op if op.is_marker() || data.is_plain_access() || data.is_pure() => true,
            op => !op.is_terminator() && !data.effects().intersects(Effects::MAY_STOP),
        }
    };
    let has_fixed_count = |id: LoopId| {
        analysis.trip_count(id).exact.is_ok_and(|count| analysis.is_invariant(count, root))
    };
    flow.loops.subtree(root).all(|id| ends_at_latch(id) && !flow.loops[id].has_irreducible_cycle)
        && flow.instructions_of(root).all(is_fixed)
        && flow.loops.subtree(root).all(has_fixed_count)
}

/// The checks under which the accesses of each pair touch no common byte in a whole run of a loop.
#[salsa::tracked]
pub fn disjointness_checks<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    root: LoopId,
    pairs: Vec<(ValueId, ValueId)>,
) -> Result<Vec<Check<'db>>, Inseparable> {
    let analysis = Analysis::new(db, code).within(root);
    let mut bounder = Bounder::new(analysis, root, Iterations::All);
    let mut extents: Vec<Bounds<'db>> = Vec::new();
    let mut apart = Vec::new();
    for &(first, second) in &pairs {
        let mut positions = [0; 2];
        for (position, access) in positions.iter_mut().zip([first, second]) {
            let extent = extent(db, code, root, access, &mut bounder).ok_or(Inseparable(access))?;
            let known = extents.iter_mut().position(|other| other.absorb(analysis, extent));
            *position = known.unwrap_or(extents.len());
            if known.is_none() {
                extents.push(extent);
            }
        }
        positions.sort_unstable();
        if positions[0] == positions[1] {
            return Err(Inseparable(first));
        }
        if !apart.iter().any(|&(known, _)| known == positions) {
            apart.push((positions, first));
        }
    }

    for ([one, other], access) in apart {
        let (one, other) = (extents[one], extents[other]);
        let gaps = Bounds {
            least: analysis.subtract(other.least, one.greatest),
            greatest: analysis.subtract(other.greatest, one.least),
        };
        bounder.check(gaps.excludes_zero(analysis)).ok_or(Inseparable(access))?;
    }
    bounder.finish().ok_or_else(|| Inseparable(pairs[0].0))
}

/// The lowest and the highest byte that an access touches.
fn extent<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    root: LoopId,
    access: ValueId,
    bounder: &mut Bounder<'db>,
) -> Option<Bounds<'db>> {
    let analysis = Analysis::new(db, code).within(root);
    let place = flat_place(analysis, access)?;
    let Strides { start, steps } = strides(db, code, root, access)?;
    let last_byte = |address| analysis.plus(address, i128::from(place.size) - 1);
    if !is_rectangular(db, code, root) {
        let Bounds { least, greatest } = bounder.bounds(place.address)?;
        return Some(Bounds { least, greatest: last_byte(greatest) });
    }
    // An access that runs at all runs at both ends, and stays in one object. So nothing here wraps,
    // unless it never runs; and then it does not matter what a check says.
    let (mut least, mut greatest) = (*start, last_byte(*start));
    let (width, zero) = (analysis.width(least), analysis.number(analysis.width(least), 0));
    for &Stride { id, step } in steps {
        let count = analysis.resize(analysis.trip_count(id).exact.ok()?, width, false);
        let travel = analysis.multiply(step, count);
        let (down, up) = match analysis.range(step) {
            range if range.is_non_negative() => (zero, travel),
            range if range.is_negative() => (travel, zero),
            _ => (analysis.smin(&[travel, zero]), analysis.smax(&[travel, zero])),
        };
        (least, greatest) = (analysis.add(least, down), analysis.add(greatest, up));
    }
    Some(Bounds { least, greatest })
}

/// The place of an access, if its address can be compared with any other's.
fn flat_place(analysis: Analysis<'_>, access: ValueId) -> Option<Place<'_>> {
    let place = Place::of(analysis, analysis.body().get(access))?;
    (*analysis.body().ty(place.pointer) == Type::POINTER).then_some(place)
}

/// The checks under which the first access of each pair may run ahead of the second by any of these
/// `distances` in `root`, on all but its last iteration. The loops in `root` must be innermost, and the
/// first access is taken to get no further in its own than that goes on the iteration overtaken.
///
/// ```text
/// for i in 0..n { for k in 0..i { sum -= l[i][k] * x[k] }  x[i] = sum }
/// ```
///
/// All of `x` is both read and written. But while `k < i`, the loads of later iterations do not
/// reach the store to `x[i]`.
#[salsa::tracked]
pub fn overtaking_checks<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    root: LoopId,
    pairs: Vec<(ValueId, ValueId)>,
    distances: (u32, u32),
) -> Result<Vec<Check<'db>>, Inseparable> {
    let analysis = Analysis::new(db, code).within(root);
    let mut bounder = Bounder::new(analysis, root, Iterations::AllButLast);
    for &(sooner, later) in &pairs {
        let gaps = overtaking_gaps(db, code, root, [sooner, later], distances, &mut bounder);
        let check = gaps.map(|gaps| gaps.excludes_zero(analysis));
        check.and_then(|check| bounder.check(check)).ok_or(Inseparable(sooner))?;
    }
    bounder.finish().ok_or_else(|| Inseparable(pairs[0].0))
}

/// Bounds on the address of a byte of `sooner` less that of a byte of `later`.
fn overtaking_gaps<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    root: LoopId,
    [sooner, later]: [ValueId; 2],
    distances: (u32, u32),
    bounder: &mut Bounder<'db>,
) -> Option<Bounds<'db>> {
    let analysis = Analysis::new(db, code).within(root);
    let zero = analysis.number(64, 0);
    let steps = &strides(db, code, root, sooner)?.steps;
    let own_step = steps.iter().find(|own| own.id == root).map_or(zero, |own| own.step);
    strides(db, code, root, later)?;
    let mut in_one_iteration = |access: ValueId, end: End| {
        let place = flat_place(analysis, access).filter(|own| analysis.width(own.address) == 64)?;
        let address = match analysis.flow.loop_of(access).filter(|&id| id != root) {
            Some(inner) => bounder.bound(place.address, end, inner)?,
            None => place.address,
        };
        Some(analysis.plus(address, if end == End::Least { 0 } else { i128::from(place.size) - 1 }))
    };
    let mut gap = |own: End, other: End| {
        Some(analysis.subtract(in_one_iteration(sooner, own)?, in_one_iteration(later, other)?))
    };
    let gaps = [gap(End::Least, End::Greatest)?, gap(End::Greatest, End::Least)?];

    let mut over_all_iterations = |gap: Expr<'db>, end: End| {
        // With `sooner` on iteration `i` and `later` on `i - d`, the gap is `gap(i - d)` plus `d` of
        // the first's own steps. So it has a step in `d`.
        let step = analysis.as_affine(gap, root).map_or(zero, |(_, step)| step);
        let step = analysis.subtract(own_step, step);
        let [least, more] =
            [distances.0, distances.1 - distances.0].map(|own| analysis.number(64, own.into()));
        let gap = bounder.after_steps(
            analysis.add(gap, analysis.multiply(step, least)),
            step,
            more,
            end,
        )?;
        bounder.bound(gap, end, root)
    };
    let least = over_all_iterations(gaps[0], End::Least)?;
    Some(Bounds { least, greatest: over_all_iterations(gaps[1], End::Greatest)? })
}
