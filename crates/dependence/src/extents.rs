//! Checks that keep two accesses apart through a whole nest.

use chrec_analysis::{Code, LoopId};
use chrec_ir::{Effects, Op, Predicate, Type, ValueId};
use chrec_scev::{Analysis, Expr, Kind};
use salsa::Database;
use smallvec::SmallVec;

use crate::{Check, Place};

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

/// The checks under which the accesses of each pair touch no common byte in a whole run of a loop
/// that [`is_rectangular`].
#[salsa::tracked]
pub fn disjointness_checks<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    root: LoopId,
    pairs: Vec<(ValueId, ValueId)>,
) -> Result<Vec<Check<'db>>, Inseparable> {
    let analysis = Analysis::new(db, code).within(root);
    let mut extents: Vec<Extent<'db>> = Vec::new();
    let mut apart = Vec::new();
    for (first, second) in pairs {
        let mut positions = [0; 2];
        for (position, access) in positions.iter_mut().zip([first, second]) {
            let extent = Extent::of(db, code, root, access).ok_or(Inseparable(access))?;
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

    let mut checks = Vec::new();
    for ([one, other], access) in apart {
        let (one, other) = (extents[one], extents[other]);
        let [length, other_length] = [one, other].map(|own| analysis.subtract(own.last, own.first));
        // They overlap if `other.last - one.first` is from zero to the sum of the lengths.
        let (left, right) =
            (analysis.subtract(other.last, one.first), analysis.add(length, other_length));
        Check { predicate: Predicate::Ugt, left, right }
            .add_to(analysis, &mut checks)
            .ok_or(Inseparable(access))?;
    }
    Ok(checks)
}

/// The lowest and the highest byte that some accesses touch.
///
/// An access that runs at all runs at both ends, and stays in one object. So nothing here wraps,
/// unless it never runs; and then it does not matter what a check says.
#[derive(Clone, Copy)]
struct Extent<'db> {
    first: Expr<'db>,
    last: Expr<'db>,
}

impl<'db> Extent<'db> {
    fn of(db: &'db dyn Database, code: Code<'db>, root: LoopId, access: ValueId) -> Option<Self> {
        let analysis = Analysis::new(db, code).within(root);
        let place = Place::of(analysis, analysis.body().get(access))?;
        if !is_rectangular(db, code, root) || *analysis.body().ty(place.pointer) != Type::POINTER {
            return None;
        }
        let Strides { start, steps } = strides(db, code, root, access)?;
        let (mut first, mut last) = (*start, analysis.plus(*start, i128::from(place.size) - 1));
        let (width, zero) = (analysis.width(first), analysis.number(analysis.width(first), 0));
        for &Stride { id, step } in steps {
            let count = analysis.resize(analysis.trip_count(id).exact.ok()?, width, false);
            let travel = analysis.multiply(step, count);
            let (down, up) = match analysis.range(step) {
                range if range.is_non_negative() => (zero, travel),
                range if range.is_negative() => (travel, zero),
                _ => (analysis.smin(&[travel, zero]), analysis.smax(&[travel, zero])),
            };
            (first, last) = (analysis.add(first, down), analysis.add(last, up));
        }
        Some(Extent { first, last })
    }

    /// Grows to cover `other` too, if both its ends are a few bytes from its own.
    fn absorb(&mut self, analysis: Analysis<'db>, other: Extent<'db>) -> bool {
        let gap = |from, to| {
            analysis
                .constant_difference(to, from)
                .map(|gap| gap.signed())
                .filter(|gap| gap.abs() <= 256)
        };
        let Some((lower, higher)) = gap(self.first, other.first).zip(gap(self.last, other.last))
        else {
            return false;
        };
        self.first = analysis.plus(self.first, lower.min(0));
        self.last = analysis.plus(self.last, higher.max(0));
        true
    }
}
