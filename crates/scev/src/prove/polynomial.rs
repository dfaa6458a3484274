//! Polynomials over the unbounded integers. An operation gives up when a number grows too large.

use smallvec::SmallVec;

use crate::Expr;

const MAX_TERMS: usize = 10;
const MAX_DEGREE: usize = 3;

/// An expression, read as a signed or an unsigned number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, salsa::SalsaValue)]
pub(super) struct Atom<'db> {
    pub(super) expr: Expr<'db>,
    pub(super) signed: bool,
}

/// A multiple of a product of atoms, which are in no particular order.
#[derive(Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(super) struct Monomial<'db> {
    pub(super) factor: i128,
    pub(super) atoms: Atoms<'db>,
}

pub(super) type Atoms<'db> = SmallVec<[Atom<'db>; 2]>;

#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub(super) struct Polynomial<'db> {
    pub(super) constant: i128,
    pub(super) terms: SmallVec<[Monomial<'db>; 3]>,
}

// A derived clone would copy the list item by item.
impl Clone for Monomial<'_> {
    #[inline]
    fn clone(&self) -> Self {
        Monomial { factor: self.factor, atoms: Atoms::from_slice(&self.atoms) }
    }
}

impl<'db> Monomial<'db> {
    /// The atoms that are left when those of `other` are taken out, if they are all there.
    pub(super) fn without(&self, other: &Monomial<'db>) -> Option<Atoms<'db>> {
        let mut rest = Atoms::from_slice(&self.atoms);
        for atom in &other.atoms {
            rest.remove(rest.iter().position(|own| own == atom)?);
        }
        Some(rest)
    }

    fn is_like(&self, other: &Monomial<'db>) -> bool {
        match (&self.atoms[..], &other.atoms[..]) {
            ([one], [other]) => one == other,
            (one, two) => one.len() == two.len() && self.without(other).is_some(),
        }
    }
}

impl<'db> Polynomial<'db> {
    pub(super) fn constant(constant: i128) -> Self {
        Polynomial { constant, terms: SmallVec::new() }
    }

    #[inline]
    pub(super) fn product(atoms: &[Atom<'db>]) -> Self {
        match atoms {
            [] => Polynomial::constant(1),
            _ => Polynomial {
                constant: 0,
                terms: smallvec::smallvec![Monomial { factor: 1, atoms: Atoms::from_slice(atoms) }],
            },
        }
    }

    pub(super) fn atoms(&self) -> impl Iterator<Item = Atom<'db>> + '_ {
        self.terms.iter().flat_map(|term| term.atoms.iter().copied())
    }

    #[inline]
    pub(super) fn plus(mut self, number: i128) -> Option<Self> {
        self.constant = self.constant.checked_add(number)?;
        Some(self)
    }

    /// `self + other * factor`
    #[inline]
    pub(super) fn add(mut self, other: &Self, factor: i128) -> Option<Self> {
        self.add_in_place(other, factor)?;
        Some(self)
    }

    fn add_in_place(&mut self, other: &Self, factor: i128) -> Option<()> {
        let scaled =
            |number: i128| if factor == 1 { Some(number) } else { number.checked_mul(factor) };
        for term in &other.terms {
            let factor = scaled(term.factor)?;
            match self.terms.iter().position(|own| own.is_like(term)) {
                Some(at) => match self.terms[at].factor.checked_add(factor)? {
                    0 => _ = self.terms.remove(at),
                    sum => self.terms[at].factor = sum,
                },
                None if factor != 0 => self.terms.push(Monomial { factor, ..term.clone() }),
                None => {}
            }
        }
        self.constant = self.constant.checked_add(scaled(other.constant)?)?;
        if self.terms.len() > MAX_TERMS { None } else { Some(()) }
    }

    pub(super) fn multiply(&self, other: &Self) -> Option<Self> {
        let mut total = Polynomial::constant(0).add(self, other.constant)?;
        for term in &other.terms {
            let mut part = self.clone();
            part.terms
                .push(Monomial { factor: std::mem::take(&mut part.constant), atoms: Atoms::new() });
            for own in &mut part.terms {
                own.atoms.extend_from_slice(&term.atoms);
                if own.atoms.len() > MAX_DEGREE {
                    return None;
                }
            }
            total = total.add(&part, term.factor)?;
        }
        Some(total)
    }

    /// Replaces all atoms at once.
    pub(super) fn substitute(
        &self,
        mut replace: impl FnMut(Atom<'db>) -> Option<Self>,
    ) -> Option<Self> {
        let mut total = Polynomial::constant(self.constant);
        for term in &self.terms {
            let mut product = replace(term.atoms[0])?;
            for &atom in &term.atoms[1..] {
                product = product.multiply(&replace(atom)?)?;
            }
            total = total.add(&product, term.factor)?;
        }
        Some(total)
    }

    /// A polynomial that is not negative exactly when `low < high`, or `low <= high` if not
    /// `strict`.
    pub(super) fn slack(low: &Self, high: Self, strict: bool) -> Option<Self> {
        high.add(low, -1)?.plus(-i128::from(strict))
    }

    /// A polynomial with smaller factors that is negative exactly when this one is.
    #[inline]
    pub(super) fn reduced(mut self) -> Self {
        let common =
            self.terms.iter().fold(0, |common, term| greatest_common_divisor(common, term.factor));
        if common > 1 {
            for term in &mut self.terms {
                term.factor /= common;
            }
            self.constant = self.constant.div_euclid(common);
        }
        self
    }
}

pub(super) fn greatest_common_divisor(one: i128, other: i128) -> i128 {
    let (mut one, mut other) = (one.unsigned_abs(), other.unsigned_abs());
    while other > 1 {
        (one, other) = (other, one % other);
    }
    if other == 1 { 1 } else { one.try_into().unwrap_or(1) }
}
