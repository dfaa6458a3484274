//! Linear constraints over bounded integers.
//!
//! The solver joins the two classic tests: Banerjee's, which bounds each variable by the bounds of
//! the others, and the test of the greatest common divisor. It may find room for a solution where
//! there is none, but never loses one.

use smallvec::SmallVec;

/// No loop takes this many back edges: at one in a nanosecond, that would be two years.
pub(crate) const MAX_ITERATIONS: i128 = 1 << 56;
/// How often the bounds are narrowed.
const MAX_ROUNDS: usize = 8;

/// A position in a system's variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Variable(usize);

/// `least <= the sum of the terms <= greatest`
#[derive(Clone, Debug)]
pub(crate) struct Constraint {
    terms: SmallVec<[(Variable, i128); 4]>,
    least: i128,
    greatest: i128,
}

/// When two accesses touch the same bytes.
#[derive(Clone, Debug, Default)]
pub(crate) struct System {
    bounds: SmallVec<[(i128, i128); 4]>,
    /// The distance in each loop around both accesses, outermost first.
    distances: SmallVec<[Variable; 4]>,
    constraints: Vec<Constraint>,
}

impl Constraint {
    pub(crate) fn between(least: i128, greatest: i128) -> Constraint {
        Constraint { terms: SmallVec::new(), least, greatest }
    }

    pub(crate) fn add(&mut self, variable: Variable, factor: i128) {
        match self.terms.iter_mut().find(|term| term.0 == variable) {
            Some(term) => term.1 += factor,
            None => self.terms.push((variable, factor)),
        }
        self.terms.retain(|term| term.1 != 0);
    }

    /// Narrows the bounds of its variables. `None` if it cannot be met.
    fn narrow(&self, bounds: &mut [(i128, i128)]) -> Option<()> {
        let (mut least, mut greatest) = (self.least, self.greatest);
        let (mut divisor, mut low_sum, mut high_sum) = (0, 0, 0);
        let mut free = SmallVec::<[_; 4]>::new();
        for &(variable, factor) in &self.terms {
            let (low, high) = scaled(bounds[variable.0], factor);
            if low == high {
                (least, greatest) = (least - low, greatest - low);
            } else {
                (divisor, low_sum, high_sum) =
                    (gcd(divisor, factor), low_sum + low, high_sum + high);
                free.push((variable, factor, low, high));
            }
        }
        if divisor != 0 {
            let (first, last) = quotients((least, greatest), divisor);
            (least, greatest) = (first * divisor, last * divisor);
        }
        if least.max(low_sum) > greatest.min(high_sum) {
            return None;
        }
        for (variable, factor, low, high) in free {
            let room = (least - (high_sum - high), greatest - (low_sum - low));
            let ((first, last), own) = (quotients(room, factor), &mut bounds[variable.0]);
            *own = (own.0.max(first), own.1.min(last));
            if own.0 > own.1 {
                return None;
            }
        }
        Some(())
    }
}

impl System {
    /// A new variable for the iteration number of a loop that takes at most `max` back edges.
    pub(crate) fn add_iteration(&mut self, max: i128) -> Variable {
        self.bounds.push((0, max));
        Variable(self.bounds.len() - 1)
    }

    /// A new variable for how much later than on `iteration` the second access runs.
    pub(crate) fn add_distance(&mut self, iteration: Variable) -> Variable {
        let (max, distance) = (self.bounds[iteration.0].1, Variable(self.bounds.len()));
        self.bounds.push((-max, max));
        self.distances.push(distance);
        let mut stays_in_loop = Constraint::between(0, max);
        stays_in_loop.add(iteration, 1);
        stays_in_loop.add(distance, 1);
        self.require(stays_in_loop);
        distance
    }

    pub(crate) fn require(&mut self, constraint: Constraint) {
        self.constraints.push(constraint);
    }

    pub(crate) fn levels(&self) -> usize {
        self.distances.len()
    }

    pub(crate) fn distances(&self) -> impl Iterator<Item = (i128, i128)> + '_ {
        self.distances.iter().map(|distance| self.bounds[distance.0])
    }

    /// The same with one distance held within these bounds too.
    pub(crate) fn with_distance(&self, level: usize, least: i128, greatest: i128) -> System {
        let mut system = self.clone();
        let own = &mut system.bounds[self.distances[level].0];
        *own = (own.0.max(least), own.1.min(greatest));
        system
    }

    /// The same with narrower bounds, or `None` if it has no solution.
    pub(crate) fn solve(mut self) -> Option<System> {
        if self.bounds.iter().any(|(least, greatest)| least > greatest) {
            return None;
        }
        for _ in 0..MAX_ROUNDS {
            let before = self.bounds.clone();
            for constraint in &self.constraints {
                constraint.narrow(&mut self.bounds)?;
            }
            if self.bounds == before {
                break;
            }
        }
        Some(self)
    }
}

fn scaled((low, high): (i128, i128), factor: i128) -> (i128, i128) {
    if factor > 0 { (low * factor, high * factor) } else { (high * factor, low * factor) }
}

/// The first and the last number whose product with `factor` lies within the bounds.
fn quotients((low, high): (i128, i128), factor: i128) -> (i128, i128) {
    if factor < 0 {
        return quotients((-high, -low), -factor);
    }
    (-(-low).div_euclid(factor), high.div_euclid(factor))
}

/// The greatest common divisor, which is zero only for two zeros.
pub(crate) fn gcd(mut one: i128, mut other: i128) -> i128 {
    while other != 0 {
        (one, other) = (other, one % other);
    }
    one.abs()
}
