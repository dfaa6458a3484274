//! Conditions to test before a loop, which settle what cannot be known sooner.
//!
//! They cover the iterations up to [`counted_back_edges`], and hold however addresses wrap.

use chrec_analysis::{Code, LoopId};
use chrec_ir::{Int, Predicate, ValueId};
use chrec_scev::{Analysis, Expr, Function, Kind};
use salsa::Database;

use crate::Place;
use crate::subscripts::as_multiple;

/// A comparison of two expressions that do not change in the loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Check<'db> {
    /// How they must compare.
    pub predicate: Predicate,
    /// The left operand.
    pub left: Expr<'db>,
    /// The right operand.
    pub right: Expr<'db>,
}

/// An address that moves by a fixed step, if some checks pass.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Progression<'db> {
    /// The address on the first iteration.
    pub start: Expr<'db>,
    /// How many bytes each iteration adds.
    pub step: Expr<'db>,
    /// That its narrow indices do not wrap.
    pub wrap_checks: Vec<Check<'db>>,
    /// That a stride which is known only at run time is one.
    pub stride_check: Option<Check<'db>>,
}

/// An overlap that a transform must rule out: of `later` on any iteration, and `sooner` on an
/// iteration that comes `distances` after that one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub struct Hazard {
    /// The access that is moved ahead.
    pub sooner: ValueId,
    /// The access that it overtakes.
    pub later: ValueId,
    /// The least and the greatest number of iterations that it is moved by.
    pub distances: (u32, u32),
}

/// How many back edges a loop takes if only the exits that have an exact count are ever taken.
#[salsa::tracked(returns(copy))]
pub fn counted_back_edges<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    id: LoopId,
) -> Option<Expr<'db>> {
    let analysis = Analysis::new(db, code).within(id);
    let counts = analysis.trip_count(id);
    if let Ok(exact) = counts.exact {
        return Some(exact);
    }
    let exact = counts.exits.iter().filter_map(|exit| exit.exact.ok());
    let width = exact.clone().map(|count| analysis.width(count)).max()?;
    let exact: Vec<_> = exact.map(|count| analysis.resize(count, width, false)).collect();
    Some(analysis.umin(&exact))
}

/// How the address of a load or a store moves in an innermost loop.
#[salsa::tracked(returns(as_ref))]
pub fn progression<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    id: LoopId,
    access: ValueId,
) -> Option<Progression<'db>> {
    let analysis = Analysis::new(db, code).within(id);
    let place = Place::of(analysis, analysis.body().get(access))?;
    if analysis.flow.is_inside(place.base, id) {
        return None;
    }
    let count = counted_back_edges(db, code, id)?;
    let mut wrap_checks = Vec::new();
    let address = without_extensions(analysis, id, place.address, count, &mut wrap_checks)?;
    let width = analysis.width(address);
    let (start, mut step) = match analysis.as_affine(address, id) {
        Some(parts) => parts,
        None if analysis.is_invariant(address, id) => (address, analysis.number(width, 0)),
        None => return None,
    };

    // A stride that a caller passes is often one. That of an inner loop is the length of a row.
    let mut stride_check = None;
    if let (factor, Some(stride)) = as_multiple(analysis, step)
        && factor == place.size.into()
        && analysis.flow.loops[id].parent.is_none()
        && is_input(analysis, stride)
    {
        let is_one =
            Check { predicate: Predicate::Eq, left: stride, right: analysis.number(width, 1) };
        if is_one.outcome(analysis).is_none() {
            (step, stride_check) = (analysis.number(width, factor), Some(is_one));
        }
    }
    Some(Progression { start, step, wrap_checks, stride_check })
}

fn is_input<'db>(analysis: Analysis<'db>, expr: Expr<'db>) -> bool {
    match analysis.kind(expr) {
        Kind::Apply(Function::Extend { .. }, operands) => is_input(analysis, operands[0]),
        kind => matches!(kind, Kind::Unknown(_)),
    }
}

/// Makes `zext {a,+,1}` into `{zext a,+,1}`, and adds the check that the counter does not wrap.
fn without_extensions<'db>(
    analysis: Analysis<'db>,
    id: LoopId,
    expr: Expr<'db>,
    count: Expr<'db>,
    checks: &mut Vec<Check<'db>>,
) -> Option<Expr<'db>> {
    match analysis.kind(expr) {
        _ if analysis.is_invariant(expr, id) => Some(expr),
        Kind::Recurrence(..) => Some(expr),
        Kind::Sum(constant, terms) => {
            let mut sum = analysis.constant(*constant);
            for term in terms {
                let part = without_extensions(analysis, id, term.expr, count, checks)?;
                sum = analysis.add(sum, analysis.scale(part, term.factor));
            }
            Some(sum)
        }
        &Kind::Apply(Function::Extend { signed }, ref operands) => {
            let (start, step) = analysis.as_affine(operands[0], id)?;
            let (step, narrow) = (analysis.as_constant(step)?, analysis.width(start));
            // A counter of a few bits is meant to wrap.
            if narrow < 8 {
                return None;
            }
            let (room, stride) = if step.is_negative() {
                (analysis.offset(start, -Int::least(narrow, signed)), -step)
            } else {
                (analysis.subtract(analysis.constant(Int::greatest(narrow, signed)), start), step)
            };
            let steps = analysis.divide(room, analysis.constant(stride));
            Check::at_most(analysis, count, steps).add_to(analysis, checks)?;
            let width = analysis.width(expr);
            let step = analysis.constant(step.resize(width, true));
            Some(analysis.recurrence(id, &[analysis.resize(start, width, signed), step]))
        }
        _ => None,
    }
}

/// The checks that rule out these hazards in an innermost loop, given those of each access's
/// [`progression`]. The error is a hazard that no check rules out.
#[salsa::tracked]
pub fn runtime_checks<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    id: LoopId,
    hazards: Vec<Hazard>,
) -> Result<Vec<Check<'db>>, Hazard> {
    let analysis = Analysis::new(db, code).within(id);
    let mut zones: Vec<Zone<'db>> = Vec::new();
    for &hazard in &hazards {
        let zone = Zone::of(db, code, id, hazard).ok_or(hazard)?;
        if !zones.iter_mut().any(|other| other.absorb(analysis, zone)) {
            zones.push(zone);
        }
    }
    let mut checks = Vec::new();
    for zone in zones {
        let count = counted_back_edges(db, code, id).ok_or(zone.hazard)?;
        zone.add_checks(analysis, count, &mut checks).ok_or(zone.hazard)?;
    }
    Ok(checks)
}

/// The values that the difference of two first addresses must not have.
#[derive(Clone, Copy)]
struct Zone<'db> {
    hazard: Hazard,
    difference: Expr<'db>,
    least: i128,
    greatest: i128,
    /// How far the zone grows downwards and upwards with each back edge.
    below: i128,
    above: i128,
}

impl<'db> Zone<'db> {
    fn of(db: &'db dyn Database, code: Code<'db>, id: LoopId, hazard: Hazard) -> Option<Self> {
        let analysis = Analysis::new(db, code).within(id);
        let body = analysis.body();
        let describe = |access: ValueId| {
            let (place, moves) =
                (Place::of(analysis, body.get(access))?, progression(db, code, id, access)?);
            let step = analysis.as_constant(moves.step)?.signed();
            Some((body.ty(place.pointer), moves.start, step, i128::from(place.size)))
        };
        let (sooner_type, sooner_start, sooner_step, sooner_size) = describe(hazard.sooner)?;
        let (later_type, later_start, later_step, later_size) = describe(hazard.later)?;
        if sooner_type != later_type {
            return None;
        }
        let difference = analysis.subtract(later_start, sooner_start);
        let (least, greatest) = (1 - later_size, sooner_size - 1);
        let mut zone = Zone { hazard, difference, least, greatest, below: 0, above: 0 };
        if sooner_step == later_step {
            // They keep their distance, so only the few iterations of the hazard matter.
            let [near, far] = [hazard.distances.0, hazard.distances.1]
                .map(|distance| sooner_step * i128::from(distance));
            zone.least += near.min(far);
            zone.greatest += near.max(far);
        } else {
            zone.below = (-sooner_step).max(0) + later_step.max(0);
            zone.above = sooner_step.max(0) + (-later_step).max(0);
        }
        Some(zone)
    }

    /// Grows to cover `other` too, if that is about nearly the same difference or its negative.
    fn absorb(&mut self, analysis: Analysis<'db>, other: Zone<'db>) -> bool {
        /// Zones that are further apart than this many bytes leave a gap worth keeping.
        const MAX_GAP: i128 = 256;
        let mirrored = Zone {
            difference: analysis.negate(other.difference),
            least: -other.greatest,
            greatest: -other.least,
            below: other.above,
            above: other.below,
            ..other
        };
        for other in [other, mirrored] {
            // A constant is decided on its own, and may lie between two zones.
            if analysis.as_constant(self.difference).is_none()
                && let Some(gap) = analysis.constant_difference(self.difference, other.difference)
                && gap.signed().abs() <= MAX_GAP
            {
                self.least = self.least.min(other.least + gap.signed());
                self.greatest = self.greatest.max(other.greatest + gap.signed());
                (self.below, self.above) =
                    (self.below.max(other.below), self.above.max(other.above));
                return true;
            }
        }
        false
    }

    /// One unsigned comparison tests both ends: `difference - bottom > top - bottom`.
    fn add_checks(
        &self,
        analysis: Analysis<'db>,
        count: Expr<'db>,
        checks: &mut Vec<Check<'db>>,
    ) -> Option<()> {
        let width = analysis.width(self.difference);
        let (length, growth) = (self.greatest - self.least, self.below + self.above);
        let room = (1 << width) - 1 - length;
        if room < 0 {
            return None;
        }
        if growth > 0 {
            // The zone must not grow round the whole address space.
            Check::at_most(analysis, count, analysis.number(width, room / growth))
                .add_to(analysis, checks)?;
        }
        let count = analysis.resize(count, width, false);
        let times = |factor: i128| analysis.multiply(count, analysis.number(width, factor));
        let left = analysis.plus(analysis.add(self.difference, times(self.below)), -self.least);
        let right = analysis.plus(times(growth), length);
        Check { predicate: Predicate::Ugt, left, right }.add_to(analysis, checks)
    }
}

impl<'db> Check<'db> {
    /// For unsigned numbers of any widths.
    fn at_most(analysis: Analysis<'db>, left: Expr<'db>, right: Expr<'db>) -> Check<'db> {
        let width = analysis.width(left).max(analysis.width(right));
        let [left, right] = [left, right].map(|side| analysis.resize(side, width, false));
        Check { predicate: Predicate::Ule, left, right }
    }

    /// Its result, if ranges decide that.
    fn outcome(&self, analysis: Analysis<'db>) -> Option<bool> {
        let (left, right) = (analysis.range(self.left), analysis.range(self.right));
        if left.always(self.predicate, &right) {
            return Some(true);
        }
        left.always(self.predicate.inverse(), &right).then_some(false)
    }

    /// Adds it unless it always passes. `None` if it never does.
    pub(crate) fn add_to(
        self,
        analysis: Analysis<'db>,
        checks: &mut Vec<Check<'db>>,
    ) -> Option<()> {
        match self.outcome(analysis) {
            Some(false) => return None,
            None if !checks.contains(&self) => checks.push(self),
            _ => {}
        }
        Some(())
    }
}
