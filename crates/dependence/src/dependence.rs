//! The `dependences` query: which accesses touch the same bytes, and how many iterations apart.
//!
//! As in Allen and Kennedy's *Optimizing Compilers for Modern Architectures*, the dependences of a
//! pair are told apart by the loop that carries them: the outermost whose distance is not zero.

use std::fmt;

use chrec_analysis::{Aliasing, Code, LoopId, aliasing};
use chrec_ir::{Effects, ValueId};
use chrec_scev::Analysis;
use salsa::Database;
use smallvec::SmallVec;

use crate::system::{MAX_ITERATIONS, System};
use crate::{Access, Check, accesses, subscripts};

/// The pairs of more accesses than this are not looked at.
const MAX_ACCESSES: usize = 128;

/// All the ways in which two accesses of a loop, of which one writes, may touch the same bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dependences {
    /// Those whose direction is known.
    pub known: Vec<Dependence>,
    /// The pairs of which nothing is known.
    pub unknown: Vec<UnknownDependence>,
}

/// `to` may touch bytes that `from` has touched before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dependence {
    /// The access that runs first.
    pub from: ValueId,
    /// The access that runs later.
    pub to: ValueId,
    /// Which of them write.
    pub kind: DependenceKind,
    /// The iteration of `to` less that of `from`, for each loop around both from the one that was
    /// asked about inwards. The first that is not zero is positive.
    pub distances: SmallVec<[Distance; 3]>,
}

/// Which of two accesses write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DependenceKind {
    /// A write, and then a read.
    Flow,
    /// A read, and then a write.
    Anti,
    /// Two writes.
    Output,
}

/// Bounds on a number of iterations. Their signs give the direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Distance {
    /// It is at least this.
    pub least: Option<i64>,
    /// It is at most this.
    pub greatest: Option<i64>,
}

/// Two accesses that may touch the same bytes on any iterations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownDependence {
    /// The one that comes first in an iteration.
    pub first: ValueId,
    /// The other, or the same.
    pub second: ValueId,
    /// Why no more is known.
    pub obstacle: Obstacle,
}

/// What stands in the way of a distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// One is a call, or is volatile or atomic.
    NotPlain,
    /// They go through different pointers, which may point into one object.
    MayAlias,
    /// An address does not move by a fixed step in each loop.
    NotAffine,
    /// A stride or an offset is known only at run time, and may be small.
    Symbolic,
    /// An address may wrap around.
    MayWrap,
    /// A cycle that is no loop may run them several times in one iteration.
    Irreducible,
}

impl Obstacle {
    /// A clause about the two accesses.
    pub fn clause(self) -> &'static str {
        match self {
            Obstacle::NotPlain => "one is not a plain load or store",
            Obstacle::MayAlias => "their pointers may point into one object",
            Obstacle::NotAffine => "an address does not move by a fixed step",
            Obstacle::Symbolic => "a stride or an offset is known only at run time",
            Obstacle::MayWrap => "an address may wrap around",
            Obstacle::Irreducible => "the loop holds a cycle with several entries",
        }
    }
}

impl DependenceKind {
    /// The kind for an earlier and a later access, of which at least one writes.
    pub fn of(from: &Access<'_>, to: &Access<'_>) -> DependenceKind {
        match (from.writes, to.writes) {
            (true, true) => DependenceKind::Output,
            (true, false) => DependenceKind::Flow,
            (false, _) => DependenceKind::Anti,
        }
    }

    /// `flow`, `anti` or `output`.
    pub fn name(self) -> &'static str {
        match self {
            DependenceKind::Flow => "flow",
            DependenceKind::Anti => "anti",
            DependenceKind::Output => "output",
        }
    }
}

impl Distance {
    /// The number, if there is only one.
    pub fn exact(self) -> Option<i64> {
        self.least.filter(|_| self.least == self.greatest)
    }

    /// Bounds that rest only on the limit to all iteration numbers are left out.
    fn between(least: i128, greatest: i128) -> Distance {
        let stated = |bound: i128| (bound.abs() < MAX_ITERATIONS >> 16).then_some(bound as i64);
        let sign_of_least = (least > 0).then_some(1);
        let sign_of_greatest = (greatest < 0).then_some(-1);
        Distance {
            least: stated(least).or(sign_of_least),
            greatest: stated(greatest).or(sign_of_greatest),
        }
    }
}

/// `2`, `1..=5`, `1..`, or `*` for any.
impl fmt::Display for Distance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.least, self.greatest) {
            (None, None) => out.write_str("*"),
            (Some(least), Some(greatest)) if least == greatest => write!(out, "{least}"),
            (Some(least), Some(greatest)) => write!(out, "{least}..={greatest}"),
            (Some(least), None) => write!(out, "{least}.."),
            (None, Some(greatest)) => write!(out, "..={greatest}"),
        }
    }
}

/// The dependences within one run of a loop. `None` if it has too many accesses.
#[salsa::tracked(returns(as_ref))]
pub fn dependences<'db>(db: &'db dyn Database, code: Code<'db>, id: LoopId) -> Option<Dependences> {
    let _span = tracing::debug_span!("dependences").entered();
    let all = accesses(db, code, id);
    let mut found = Dependences::default();
    if !all.iter().any(|access| access.writes) {
        return Some(found);
    }
    if all.len() > MAX_ACCESSES {
        return None;
    }
    let (analysis, aliasing) = (Analysis::new(db, code).within(id), aliasing(db, code));
    for (position, first) in all.iter().enumerate() {
        for second in &all[position..] {
            if !(first.writes || second.writes) || are_apart(analysis, aliasing, id, first, second)
            {
                continue;
            }
            match subscripts::equations(analysis, id, first, second) {
                Ok(system) => add_solutions(&system, first, second, &mut found.known),
                Err(obstacle) => found.unknown.push(UnknownDependence {
                    first: first.value,
                    second: second.value,
                    obstacle,
                }),
            }
        }
    }
    Some(found)
}

/// The dependences of a loop, if some checks before it pass.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct CheckedDependences<'db> {
    /// They have no unknown pair that is not unknown without the checks.
    pub dependences: Dependences,
    /// That the flat subscripts of those that are now known have rows, and do not wrap.
    pub checks: Vec<Check<'db>>,
}

/// The same as [`dependences`], for a caller that can test the lengths of rows at run time.
#[salsa::tracked(returns(as_ref))]
pub fn checked_dependences<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    id: LoopId,
) -> Option<CheckedDependences<'db>> {
    let Dependences { mut known, mut unknown } = dependences(db, code, id)?.clone();
    let (analysis, all) = (Analysis::new(db, code).within(id), accesses(db, code, id));
    let access = |value| all.iter().find(|own| own.value == value).expect("it is in the loop");
    let mut checks = Vec::new();
    unknown.retain(|pair| {
        let (first, second) = (access(pair.first), access(pair.second));
        let Some((system, needed)) = subscripts::checked_equations(analysis, id, first, second)
        else {
            return true;
        };
        add_solutions(&system, first, second, &mut known);
        for check in needed {
            if !checks.contains(&check) {
                checks.push(check);
            }
        }
        false
    });
    Some(CheckedDependences { dependences: Dependences { known, unknown }, checks })
}

/// Whether alias analysis keeps two accesses apart on all iterations.
fn are_apart(
    analysis: Analysis<'_>,
    aliasing: &Aliasing,
    id: LoopId,
    first: &Access<'_>,
    second: &Access<'_>,
) -> bool {
    let (plain, other) = if first.place.is_some() { (first, second) } else { (second, first) };
    let location = |access: &Access<'_>| {
        access.place?;
        let location = aliasing.accessed(analysis.body().get(access.value))?;
        Some(aliasing.across_iterations(location, id).anywhere())
    };
    match (location(plain), location(other)) {
        (Some(one), Some(two)) => {
            let only_reads = |access: &Access<'_>, at| !access.writes && aliasing.is_immutable(at);
            !aliasing.may_overlap(&one, &two) || only_reads(plain, &one) || only_reads(other, &two)
        }
        (Some(one), None) => {
            let wanted = if plain.writes { Effects::MEMORY } else { Effects::WRITES };
            !aliasing.may_touch(analysis.body().get(other.value), wanted, &one.untagged())
        }
        (None, _) => false,
    }
}

/// Tries each loop as the carrier, in both directions, and then no loop at all.
fn add_solutions(
    system: &System,
    first: &Access<'_>,
    second: &Access<'_>,
    found: &mut Vec<Dependence>,
) {
    let mut add = |system: System, sign: i128| {
        let Some(solved) = system.solve() else { return };
        let (from, to) = if sign > 0 { (first, second) } else { (second, first) };
        let distance = |(least, greatest): (i128, i128)| match sign {
            1 => Distance::between(least, greatest),
            _ => Distance::between(-greatest, -least),
        };
        found.push(Dependence {
            from: from.value,
            to: to.value,
            kind: DependenceKind::of(from, to),
            distances: solved.distances().map(distance).collect(),
        });
    };
    let is_one_access = first.value == second.value;
    let mut outer_are_zero = system.clone();
    for level in 0..system.levels() {
        add(outer_are_zero.with_distance(level, 1, MAX_ITERATIONS), 1);
        if !is_one_access {
            add(outer_are_zero.with_distance(level, -MAX_ITERATIONS, -1), -1);
        }
        outer_are_zero = outer_are_zero.with_distance(level, 0, 0);
    }
    if !is_one_access {
        add(outer_are_zero, 1);
    }
}
