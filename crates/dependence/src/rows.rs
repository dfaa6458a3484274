//! Checks at run time that a flat subscript has rows.
//!
//! ```text
//! for j in 0..width { for i in 1..height { a[i * stride + j] += a[(i - 1) * stride + j] } }
//! ```
//!
//! The columns are independent if `width <= stride`, and if the products do not wrap. Nothing in the
//! code says either.

use chrec_ir::Predicate;

use crate::bounds::{Bounder, End};
use crate::subscripts::{Pair, Term};
use crate::system::gcd;
use crate::{Check, Iterations};

/// With these and a small count, a term is at most 2^59, and the sum of all cannot wrap.
const MAX_ROW_STEP: i128 = 1 << 28;
const MAX_TERMS: usize = 12;

/// The checks under which the terms add up without wrapping, and those without a unit stay within
/// one step of the others. `None` unless these have one unit, which some loop steps by.
pub(crate) fn row_checks<'db>(
    pair: &Pair<'_, 'db>,
    terms: &[Term<'db>],
) -> Option<Vec<Check<'db>>> {
    let analysis = pair.analysis;
    let unit = terms.iter().filter(|term| term.iteration.is_some()).find_map(|term| term.unit)?;
    let (multiples, rest): (Vec<Term<'db>>, Vec<_>) =
        terms.iter().partition(|term| term.unit == Some(unit));
    let largest =
        |terms: &[Term<'db>]| terms.iter().map(|term| term.factor.abs()).fold(1, i128::max);
    if pair.width != 64
        || terms.len() > MAX_TERMS
        || largest(terms) > MAX_ROW_STEP
        || rest.iter().any(|term| term.unit.is_some())
    {
        return None;
    }

    let mut bounder = Bounder::new(analysis, pair.root, Iterations::All);
    let number = |value: i128| analysis.number(64, value);
    let longest = number(MAX_ROW_STEP / largest(&multiples));
    bounder.check(Check { predicate: Predicate::Ule, left: unit, right: longest })?;
    for (id, _) in multiples.iter().filter_map(|term| term.iteration) {
        bounder.count(id)?;
    }
    let stride = multiples.iter().fold(0, |divisor, term| gcd(divisor, term.factor));
    // rest + the second's size <= stride * unit, and -rest + the first's size <= stride * unit
    for (sign, place) in [(1, pair.places[1]), (-1, pair.places[0])] {
        let mut greatest = number(place.size.into());
        for term in &rest {
            let factor = sign * term.factor;
            let part = match term.iteration {
                None => number(1),
                Some(_) if factor < 0 => continue,
                Some((id, _)) => {
                    let count = bounder.count(id)?;
                    let most = bounder.bound(count, End::Greatest, pair.root)?;
                    // The bound of a count that changes is small only if a loop is entered there.
                    let small =
                        Check { predicate: Predicate::Ule, left: most, right: number(1 << 31) };
                    bounder.check(small)?;
                    most
                }
            };
            greatest = analysis.add(greatest, analysis.multiply(part, number(factor)));
        }
        let row = analysis.multiply(unit, number(stride));
        bounder.check(Check { predicate: Predicate::Sle, left: greatest, right: row })?;
    }
    bounder.finish()
}
