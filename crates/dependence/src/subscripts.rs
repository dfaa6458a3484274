//! Turns "these two accesses overlap" into linear constraints on their iteration numbers.
//!
//! A flat subscript such as `i * n + j` is not linear, since `n` is unknown. But if all that is added
//! to the multiples of `n` stays below `n`, then two subscripts are equal only if the multiples are,
//! and the rests are. That gives one constraint for each dimension, and is called delinearisation.

use chrec_analysis::LoopId;
use chrec_ir::{Int, Predicate};
use chrec_scev::{Analysis, Expr, Kind};
use smallvec::SmallVec;

use crate::system::{Constraint, MAX_ITERATIONS, System, Variable, gcd};
use crate::{Access, Check, Obstacle, Place, Stride, Strides, rows, wrapping};

/// How many loops may lie around an access. It also keeps the solver's sums within 128 bits.
const MAX_DEPTH: u32 = 8;
/// How many strides and offsets of a pair may be unknown.
const MAX_UNITS: usize = 4;

/// One of the two accesses.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    First,
    Second,
}

/// A part of the second address less the first: `factor * unit * iteration`.
#[derive(Clone, Copy)]
pub(crate) struct Term<'db> {
    pub(crate) factor: i128,
    /// `None` stands for one.
    pub(crate) unit: Option<Expr<'db>>,
    /// The loop whose iteration number it is, when this access runs. `None` stands for one.
    pub(crate) iteration: Option<(LoopId, Side)>,
}

/// Two accesses through one pointer.
pub(crate) struct Pair<'a, 'db> {
    pub(crate) analysis: Analysis<'db>,
    pub(crate) root: LoopId,
    pub(crate) accesses: [&'a Access<'db>; 2],
    pub(crate) places: [Place<'db>; 2],
    /// The width of the addresses.
    pub(crate) width: u32,
}

/// The constraints under which two accesses overlap in one run of the loop `root`.
pub(crate) fn equations<'db>(
    analysis: Analysis<'db>,
    root: LoopId,
    first: &Access<'db>,
    second: &Access<'db>,
) -> Result<System, Obstacle> {
    let pair = Pair::of(analysis, root, first, second)?;
    let terms = pair.difference().ok_or(Obstacle::NotAffine)?;
    if !wrapping::is_exact(&pair, &terms) {
        return Err(Obstacle::MayWrap);
    }
    pair.system(terms, |unit, terms| pair.is_dimension(unit, terms))
}

/// The same for two flat subscripts, with the checks at run time that the constraints rest on.
pub(crate) fn checked_equations<'db>(
    analysis: Analysis<'db>,
    root: LoopId,
    first: &Access<'db>,
    second: &Access<'db>,
) -> Option<(System, Vec<Check<'db>>)> {
    let pair = Pair::of(analysis, root, first, second).ok()?;
    let terms = pair.difference()?;
    let checks = rows::row_checks(&pair, &terms)?;
    Some((pair.system(terms, |_, _| true).ok()?, checks))
}

impl<'a, 'db> Pair<'a, 'db> {
    fn of(
        analysis: Analysis<'db>,
        root: LoopId,
        first: &'a Access<'db>,
        second: &'a Access<'db>,
    ) -> Result<Self, Obstacle> {
        let loops = &analysis.flow.loops;
        let (one, other) = first.place.zip(second.place).ok_or(Obstacle::NotPlain)?;
        if loops.subtree(root).any(|id| loops[id].has_irreducible_cycle) {
            return Err(Obstacle::Irreducible);
        }
        if one.base != other.base {
            return Err(Obstacle::MayAlias);
        }
        let width = analysis.width(one.address);
        Ok(Pair { analysis, root, accesses: [first, second], places: [one, other], width })
    }

    /// One constraint for each unit, and one for the rest.
    fn system(
        &self,
        mut terms: Vec<Term<'db>>,
        is_dimension: impl Fn(Expr<'db>, &[Term<'db>]) -> bool,
    ) -> Result<System, Obstacle> {
        let mut unknowns = Unknowns::new(self);
        while terms.iter().any(|term| term.unit.is_some()) {
            let mut units = terms.iter().filter_map(|term| term.unit).take(2 * MAX_UNITS);
            let unit = units.find(|&unit| is_dimension(unit, &terms)).ok_or(Obstacle::Symbolic)?;
            let (multiples, rest): (Vec<_>, _) =
                terms.iter().partition(|term| term.unit == Some(unit));
            unknowns.require(&multiples, 0, 0);
            terms = rest;
        }
        let [one, other] = self.places.map(|place| i128::from(place.size));
        unknowns.require(&terms, 1 - other, one - 1);
        Ok(unknowns.system)
    }

    fn innermost(&self, side: Side) -> LoopId {
        let block = self.accesses[side as usize].block;
        self.analysis.flow.loops.innermost(block).unwrap_or(self.root)
    }

    /// The second address less the first, if both move by fixed steps.
    fn difference(&self) -> Option<Vec<Term<'db>>> {
        let analysis = self.analysis;
        let mut terms = Vec::new();
        let first = self.add_steps(Side::First, -1, &mut terms)?;
        let second = self.add_steps(Side::Second, 1, &mut terms)?;
        let offset = analysis.subtract(second, first);
        let fixed = |factor: Int, unit| Term { factor: factor.signed(), unit, iteration: None };
        match analysis.kind(offset) {
            Kind::Constant(constant) => terms.push(fixed(*constant, None)),
            Kind::Sum(constant, parts) => {
                terms.push(fixed(*constant, None));
                terms.extend(parts.iter().map(|part| fixed(part.factor, Some(part.expr))));
            }
            _ => terms.push(fixed(Int::one(self.width), Some(offset))),
        }
        Some(terms)
    }

    /// Adds a term for each loop in which an address moves, and gives where it starts.
    fn add_steps(&self, side: Side, sign: i128, terms: &mut Vec<Term<'db>>) -> Option<Expr<'db>> {
        let (analysis, loops) = (self.analysis, &self.analysis.flow.loops);
        let innermost = self.innermost(side);
        if loops[innermost].depth - loops[self.root].depth >= MAX_DEPTH {
            return None;
        }
        let (access, place) = (self.accesses[side as usize].value, self.places[side as usize]);
        let Strides { start, steps } = Strides::of(analysis, self.root, access, place)?;
        for Stride { id, step } in steps {
            let (factor, unit) = as_multiple(analysis, step);
            terms.push(Term { factor: sign * factor, unit, iteration: Some((id, side)) });
        }
        Some(start)
    }

    /// Whether the terms without `unit` are too small to make up for a step of those with it.
    fn is_dimension(&self, unit: Expr<'db>, terms: &[Term<'db>]) -> bool {
        let (multiples, rest): (Vec<Term<'db>>, Vec<_>) =
            terms.iter().partition(|term| term.unit == Some(unit));
        let stride = multiples.iter().fold(0, |divisor, term| gcd(divisor, term.factor));
        // rest + the second's size <= stride, and -rest + the first's size <= stride
        [(1, Side::Second), (-1, Side::First)].into_iter().all(|(sign, side)| {
            let size = self.places[side as usize].size.into();
            let mut greatest = vec![Term { factor: size, unit: None, iteration: None }];
            greatest.extend(rest.iter().map(|term| Term { factor: sign * term.factor, ..*term }));
            let other = if side == Side::First { Side::Second } else { Side::First };
            [side, other].into_iter().any(|view| self.is_at_most(&greatest, stride, unit, view))
        })
    }

    /// Whether the terms never add up to more than `stride * unit`, by what is known where the
    /// access `view` runs.
    fn is_at_most(&self, terms: &[Term<'db>], stride: i128, unit: Expr<'db>, view: Side) -> bool {
        let (id, width) = (self.innermost(view), self.width);
        let analysis = self.analysis.within(id);
        let number = |value: i128| analysis.number(width, value);
        let proves = |predicate, left, right| analysis.proves_on_entry(id, predicate, left, right);
        // Counted in elements and not in bytes, the sums are less likely to wrap.
        let element = terms.iter().fold(stride, |divisor, term| gcd(divisor, term.factor));

        let (mut constant, mut extent, mut magnitude) = (0, number(0), 0_i128);
        let mut parts = SmallVec::<[_; 2]>::new();
        for term in terms {
            let factor = term.factor / element;
            let mut part = term.unit.unwrap_or(number(1));
            let mut size = wrapping::magnitude(analysis, term.unit).saturating_mul(factor.abs());
            match term.iteration {
                None if term.unit.is_none() => {
                    constant += factor;
                    continue;
                }
                None => {}
                Some(_) if !proves(Predicate::Sge, part, number(0)) => return false,
                // It is greatest on the first iteration, where it is zero.
                Some(_) if factor < 0 => continue,
                Some((own, side)) => {
                    let Some(count) = self.count(own, side == view) else { return false };
                    let most = analysis.range(count).unsigned.1.unsigned() as i128;
                    (part, size) = (analysis.multiply(part, count), size.saturating_mul(most));
                }
            }
            extent = analysis.add(extent, analysis.multiply(part, number(factor)));
            magnitude = magnitude.saturating_add(size);
            parts.push((factor, term.unit.is_none()));
        }

        let stride = stride / element;
        let fits = |magnitude: i128| magnitude.saturating_add(constant.abs()) < 1 << (width - 1);
        if !fits(0) || !proves(Predicate::Sgt, unit, number(0)) {
            return false;
        }
        if fits(magnitude) && fits(wrapping::magnitude(analysis, Some(unit)).saturating_mul(stride))
        {
            let limit = analysis.multiply(unit, number(stride));
            return proves(Predicate::Sle, analysis.plus(extent, constant), limit);
        }
        // One count on its own cannot have wrapped, and neither can `unit - constant`.
        matches!(parts[..], [] | [(1, true)])
            && proves(Predicate::Sge, unit, number(constant))
            && proves(Predicate::Ule, extent, analysis.plus(unit, -constant))
    }

    /// A bound on a loop's iteration number. One that changes with an outer loop holds only for the
    /// access whose view is taken.
    fn count(&self, id: LoopId, is_own_view: bool) -> Option<Expr<'db>> {
        let analysis = self.analysis.within(id);
        let count = analysis.trip_count(id).symbolic_max?;
        let is_usable = is_own_view || analysis.is_invariant(count, self.root);
        (is_usable && analysis.width(count) <= self.width)
            .then(|| analysis.resize(count, self.width, false))
    }
}

/// An expression as a constant times a unit, where `None` stands for one.
pub(crate) fn as_multiple<'db>(
    analysis: Analysis<'db>,
    expr: Expr<'db>,
) -> (i128, Option<Expr<'db>>) {
    match analysis.kind(expr) {
        Kind::Constant(constant) => (constant.signed(), None),
        Kind::Sum(constant, terms) if constant.is_zero() && terms.len() == 1 => {
            (terms[0].factor.signed(), Some(terms[0].expr))
        }
        _ => (1, Some(expr)),
    }
}

/// The greatest iteration number of a loop.
pub(crate) fn max_iteration(analysis: Analysis<'_>, id: LoopId) -> i128 {
    analysis
        .trip_count(id)
        .max
        .map_or(MAX_ITERATIONS, |max| max.min(MAX_ITERATIONS as u128) as i128)
}

/// A system under construction, and what its variables stand for.
struct Unknowns<'db> {
    analysis: Analysis<'db>,
    system: System,
    /// A loop, its iteration number, and the distance if it lies around both accesses. The number
    /// is then that of the first access.
    loops: SmallVec<[(LoopId, Variable, Option<Variable>); 4]>,
}

impl<'db> Unknowns<'db> {
    fn new(pair: &Pair<'_, 'db>) -> Self {
        let (analysis, forest) = (pair.analysis, &pair.analysis.flow.loops);
        let is_common = |&id: &LoopId| {
            forest.encloses(pair.root, id) && forest.encloses(id, pair.innermost(Side::Second))
        };
        let common: SmallVec<[LoopId; 4]> =
            forest.ancestors(Some(pair.innermost(Side::First))).filter(is_common).collect();
        let (mut system, mut loops) = (System::default(), SmallVec::new());
        for &id in common.iter().rev() {
            let iteration = system.add_iteration(max_iteration(analysis, id));
            loops.push((id, iteration, Some(system.add_distance(iteration))));
        }
        Unknowns { analysis, system, loops }
    }

    /// Holds the sum of the terms, without their unit, within these bounds.
    fn require(&mut self, terms: &[Term<'db>], least: i128, greatest: i128) {
        let fixed = terms.iter().filter(|term| term.iteration.is_none());
        let constant: i128 = fixed.map(|term| term.factor).sum();
        let mut constraint = Constraint::between(least - constant, greatest - constant);
        for term in terms {
            let Some((id, side)) = term.iteration else { continue };
            let (iteration, distance) = self.variables(id);
            constraint.add(iteration, term.factor);
            if let (Some(distance), Side::Second) = (distance, side) {
                constraint.add(distance, term.factor);
            }
        }
        self.system.require(constraint);
    }

    fn variables(&mut self, id: LoopId) -> (Variable, Option<Variable>) {
        if let Some(&(_, iteration, distance)) = self.loops.iter().find(|entry| entry.0 == id) {
            return (iteration, distance);
        }
        let iteration = self.system.add_iteration(max_iteration(self.analysis, id));
        self.loops.push((id, iteration, None));
        (iteration, None)
    }
}
