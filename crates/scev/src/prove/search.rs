//! The search for a proof that a polynomial is not negative.
//!
//! It is a goal-directed form of Fourier-Motzkin elimination, with case splits and induction. A
//! fact is a polynomial that is not negative, so `goal - k * fact >= 0` implies `goal >= 0` for any
//! multiplier `k` that is not negative.

use std::rc::Rc;
use std::sync::Arc;

use chrec_analysis::LoopId;
use chrec_ir::{BlockId, Predicate};
use smallvec::SmallVec;

use super::facts::{Facts, facts};
use super::polynomial::{Atom, Monomial, Polynomial, greatest_common_divisor};
use crate::fold::multiply_bounds;
use crate::{Analysis, Expr, Kind};

/// How many goals a whole proof may look at, and a side condition on the way to one.
const FUEL: u32 = 160;
/// How many a question about counts may look at. Those are many, and their proofs are short.
const COUNT_FUEL: u32 = 40;
const BRIEF_FUEL: u32 = 24;
/// How many facts one line of argument may use.
const MAX_DEPTH: u32 = 4;

pub(super) struct Prover<'db> {
    pub(super) analysis: Analysis<'db>,
    pub(super) facts: Facts<'db>,
    pub(super) nested_sums: u32,
    /// Expressions whose unknowns may be poison.
    pub(super) maybe_poison: Vec<Expr<'db>>,
    fuel: u32,
    /// Whether a deeper search, or one with induction, might have found more.
    was_cut_short: bool,
    /// How many inductions may still be started inside one another.
    inductions: u32,
    bounds: SmallVec<[(Atom<'db>, (i128, i128)); 6]>,
    axioms: Vec<(Atom<'db>, Rc<[Polynomial<'db>]>)>,
    cases: Vec<(Atom<'db>, Option<Rc<[Polynomial<'db>]>>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum InductionCase {
    Base,
    Step,
}

type Sides<'db> = Option<(Polynomial<'db>, Polynomial<'db>)>;

impl<'db> Prover<'db> {
    pub(super) fn at(analysis: Analysis<'db>, block: BlockId) -> Self {
        Prover::with_facts(
            analysis,
            Arc::clone(facts(analysis.db, analysis.within(None).scope, block)),
        )
    }

    pub(super) fn with_facts(analysis: Analysis<'db>, facts: Facts<'db>) -> Self {
        Prover {
            analysis,
            facts,
            nested_sums: 0,
            maybe_poison: Vec::new(),
            fuel: FUEL,
            was_cut_short: false,
            inductions: 2,
            bounds: SmallVec::new(),
            axioms: Vec::new(),
            cases: Vec::new(),
        }
    }

    /// Whether the sides that `lift` gives for a signedness compare so.
    pub(super) fn compare(
        &mut self,
        predicate: Predicate,
        mut lift: impl FnMut(&mut Self, bool) -> Sides<'db>,
    ) -> bool {
        let mut ordered = |prover: &mut Self, predicate: Predicate, signed: bool| {
            let Some((left, right)) = lift(prover, signed) else { return false };
            let (low, high) = if predicate.is_greater() { (right, left) } else { (left, right) };
            // Signed order is unsigned order too if the lower side is not negative.
            let goal = Polynomial::slack(&low, high, predicate.is_strict());
            (signed == predicate.is_signed() || prover.prove_briefly(&low))
                && goal.is_some_and(|goal| prover.prove(&goal))
        };
        match predicate {
            Predicate::Eq => {
                ordered(self, Predicate::Ule, false) && ordered(self, Predicate::Uge, false)
            }
            Predicate::Ne => [Predicate::Ult, Predicate::Slt, Predicate::Ugt, Predicate::Sgt]
                .into_iter()
                .any(|order| ordered(self, order, order.is_signed())),
            _ => {
                ordered(self, predicate, predicate.is_signed())
                    || !predicate.is_signed() && ordered(self, predicate, true)
            }
        }
    }

    pub(super) fn prove(&mut self, goal: &Polynomial<'db>) -> bool {
        self.fuel = if self.maybe_poison.is_empty() { FUEL } else { COUNT_FUEL };
        self.deepen(goal)
    }

    /// A short search with fuel of its own and no induction.
    pub(super) fn prove_briefly(&mut self, goal: &Polynomial<'db>) -> bool {
        let saved = (self.fuel, self.inductions);
        (self.fuel, self.inductions) = (BRIEF_FUEL, 0);
        let proved = self.search(goal, 2);
        (self.fuel, self.inductions) = saved;
        proved
    }

    /// Short proofs first, so that a wrong turn does not use up the fuel.
    fn deepen(&mut self, goal: &Polynomial<'db>) -> bool {
        let inductions = std::mem::take(&mut self.inductions);
        self.was_cut_short = false;
        let direct = self.search(goal, 2);
        self.inductions = inductions;
        direct || self.was_cut_short && self.search(goal, MAX_DEPTH)
    }

    pub(super) fn bounds_of(&mut self, atom: Atom<'db>) -> (i128, i128) {
        if let Some(&(_, bounds)) = self.bounds.iter().find(|entry| entry.0 == atom) {
            return bounds;
        }
        let bounds = self.analysis.range(atom.expr).numbers(atom.signed).expect("atoms are narrow");
        self.bounds.push((atom, bounds));
        bounds
    }

    /// The least and the greatest value, each if it is not too large to say.
    fn extremes(&mut self, polynomial: &Polynomial<'db>) -> (Option<i128>, Option<i128>) {
        let mut total = (Some(polynomial.constant), Some(polynomial.constant));
        for term in &polynomial.terms {
            let multiply = |product, &atom| multiply_bounds(product, self.bounds_of(atom));
            let (low, high) = match term.atoms.iter().try_fold((term.factor, term.factor), multiply)
            {
                Some((low, high)) => (Some(low), Some(high)),
                None if term.atoms.iter().any(|&atom| self.bounds_of(atom).0 < 0) => (None, None),
                None => ((term.factor > 0).then_some(0), (term.factor < 0).then_some(0)),
            };
            let add = |sum: Option<i128>, part: Option<i128>| sum?.checked_add(part?);
            total = (add(total.0, low), add(total.1, high));
        }
        total
    }

    pub(super) fn is_evident(&mut self, goal: &Polynomial<'db>) -> bool {
        self.extremes(goal).0.is_some_and(|least| least >= 0)
    }

    fn search(&mut self, goal: &Polynomial<'db>, depth: u32) -> bool {
        match self.extremes(goal) {
            (Some(0..), _) => return true,
            (_, Some(..0)) => return false,
            _ if self.fuel == 0 => return false,
            _ => self.fuel -= 1,
        }
        if depth == 0 {
            self.was_cut_short = true;
            return false;
        }
        // What varies most, or is built from the rest, goes first.
        let rank = |atom: &Atom<'db>| {
            (self.analysis.node(atom.expr).depth, self.analysis.node(atom.expr).height)
        };
        let mut terms: SmallVec<[_; 4]> =
            goal.terms.iter().map(|term| (term.atoms.iter().map(rank).max(), term)).collect();
        terms.sort_by_key(|term| std::cmp::Reverse(term.0));
        self.was_cut_short |= terms.first().is_some_and(|term| matches!(term.0, Some((1.., _))));
        let facts = Arc::clone(&self.facts);

        for (position, &(_, term)) in terms.iter().enumerate().take(if depth > 2 { 2 } else { 4 }) {
            let mentions = |fact: &&Arc<Polynomial<'db>>| {
                fact.atoms().any(|atom| term.atoms.iter().any(|own| own.expr == atom.expr))
            };
            if facts
                .iter()
                .rev()
                .filter(mentions)
                .any(|fact| self.eliminate(goal, term, fact, depth))
            {
                return true;
            }
            for &atom in term.atoms.iter().take(self.fuel as usize) {
                if self.axioms_of(atom).iter().any(|axiom| self.eliminate(goal, term, axiom, depth))
                    || self.split(goal, atom, depth)
                {
                    return true;
                }
            }
            if position == 0 && self.inductions > 0 && self.induction(goal) {
                return true;
            }
        }
        false
    }

    fn axioms_of(&mut self, atom: Atom<'db>) -> Rc<[Polynomial<'db>]> {
        if let Some((_, axioms)) = self.axioms.iter().find(|entry| entry.0 == atom) {
            return Rc::clone(axioms);
        }
        // Empty for now, since lifting the parts of an atom may search in turn.
        let position = self.axioms.len();
        self.axioms.push((atom, Rc::default()));
        self.axioms[position].1 = self.axioms(atom).into();
        Rc::clone(&self.axioms[position].1)
    }

    /// Takes from the goal a multiple of `fact` that cancels `term`, and proves the rest.
    fn eliminate(
        &mut self,
        goal: &Polynomial<'db>,
        term: &Monomial<'db>,
        fact: &Polynomial<'db>,
        depth: u32,
    ) -> bool {
        let mut rest = || {
            if self.fuel == 0 {
                return None;
            }
            let renamed;
            let mut fact = fact;
            if fact.atoms().any(|atom| atom.signed && self.bounds_of(atom).0 >= 0) {
                renamed = fact.substitute(|atom| Some(self.atom(atom.expr, atom.signed)))?;
                fact = &renamed;
            }
            let mut alike =
                fact.terms.iter().filter(|other| (other.factor > 0) == (term.factor > 0));
            let (other, extra) = alike.find_map(|other| Some((other, term.without(other)?)))?;
            // A negative multiplier would turn the fact round.
            if extra.iter().any(|&atom| self.bounds_of(atom).0 < 0) {
                return None;
            }
            let common = greatest_common_divisor(term.factor, other.factor);
            let own = other.factor.checked_abs()? / common;
            let theirs = term.factor.checked_abs()? / common;
            // An integer is not negative if `own` times it is above `-own`.
            let scaled = if own == 1 {
                goal.clone()
            } else {
                Polynomial::constant(own - 1).add(goal, own)?
            };
            if extra.is_empty() {
                scaled.add(fact, -theirs)
            } else {
                scaled.add(&fact.multiply(&Polynomial::product(&extra))?, -theirs)
            }
        };
        rest().is_some_and(|rest| self.search(&rest.reduced(), depth - 1))
    }

    fn split(&mut self, goal: &Polynomial<'db>, atom: Atom<'db>, depth: u32) -> bool {
        let position = self.cases.iter().position(|entry| entry.0 == atom).unwrap_or_else(|| {
            let position = self.cases.len();
            self.cases.push((atom, None));
            self.cases[position].1 = self.cases(atom).map(Rc::from);
            position
        });
        self.cases[position].1.clone().is_some_and(|cases| {
            cases.iter().all(|case| {
                let replaced = goal.substitute(|other| {
                    Some(if other == atom { case.clone() } else { Polynomial::product(&[other]) })
                });
                replaced.is_some_and(|replaced| self.search(&replaced, depth - 1))
            })
        })
    }

    /// The goal holds when its innermost loop is entered, and each back edge keeps it.
    fn induction(&mut self, goal: &Polynomial<'db>) -> bool {
        let analysis = self.analysis;
        let loops = &analysis.flow.loops;
        let depth = goal.atoms().map(|atom| analysis.node(atom.expr).depth).max();
        let Some(id) =
            loops.ancestors(analysis.scope.within).find(|&id| Some(loops[id].depth) == depth)
        else {
            return false;
        };
        let header = loops[id].header;
        let Some(latch) = loops[id].latch() else { return false };
        let is_carried = |atom: Atom<'db>| match *analysis.kind(atom.expr) {
            _ if analysis.is_invariant(atom.expr, id) => true,
            Kind::Unknown(_) if self.may_be_poison(atom) => false,
            Kind::Unknown(value) => {
                let data = analysis.body().get(value);
                data.is_phi()
                    && data.block == Some(header)
                    && !analysis.related_operands(value).is_empty()
            }
            _ => analysis.as_affine(atom.expr, id).is_some(),
        };
        if !goal.atoms().all(is_carried) {
            return false;
        }
        let base = Prover { inductions: self.inductions - 1, ..self.nested_at(id, header) };
        if !self.prove_case(base, goal, id, InductionCase::Base) {
            return false;
        }
        let mut step = Prover { inductions: 0, ..self.nested_at(id, latch) };
        let mut conditions = Vec::new();
        analysis.conditions_assumed(latch, &mut conditions);
        analysis.conditions_on_edge(latch, header, &mut conditions);
        for condition in conditions {
            step.assume(condition);
        }
        step.add_fact(goal.clone());
        self.prove_case(step, goal, id, InductionCase::Step)
    }

    /// A prover with the facts of `block`, and what is left of this one's fuel.
    fn nested_at(&self, id: LoopId, block: BlockId) -> Self {
        Prover {
            fuel: self.fuel,
            maybe_poison: self.maybe_poison.clone(),
            ..Prover::at(self.analysis.within(id), block)
        }
    }

    fn prove_case(
        &mut self,
        mut prover: Self,
        goal: &Polynomial<'db>,
        id: LoopId,
        case: InductionCase,
    ) -> bool {
        let goal = goal.substitute(|atom| prover.in_case(atom, id, case));
        let proved = goal.is_some_and(|goal| prover.deepen(&goal));
        self.fuel = prover.fuel;
        proved
    }

    /// What `atom` is on the loop's first iteration, or on the next one.
    fn in_case(
        &mut self,
        atom: Atom<'db>,
        id: LoopId,
        case: InductionCase,
    ) -> Option<Polynomial<'db>> {
        let next = case == InductionCase::Step;
        let analysis = self.analysis;
        match *analysis.kind(atom.expr) {
            _ if analysis.is_invariant(atom.expr, id) => Some(self.atom(atom.expr, atom.signed)),
            Kind::Unknown(phi) => {
                let (first, carried) = analysis.start_and_next(phi, id)?;
                let value = if next { carried } else { first };
                if !analysis.is_in_scope(value, analysis.flow.loops[id].header) {
                    return None;
                }
                self.lift_value(value, atom.signed)
            }
            _ if next && !atom.signed && atom.expr == analysis.iteration_number(id) => {
                Polynomial::product(&[atom]).plus(1)
            }
            _ => {
                let (start, step) = analysis.as_affine(atom.expr, id)?;
                self.lift(if next { analysis.add(atom.expr, step) } else { start }, atom.signed)
            }
        }
    }
}
