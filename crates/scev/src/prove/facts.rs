//! The polynomials that dominating conditions show not to be negative.

use std::sync::Arc;

use chrec_analysis::{Condition, LoopId, Operand};
use chrec_ir::{BlockId, Predicate, ValueId};
use salsa::Database;

use super::limits;
use super::polynomial::Polynomial;
use super::search::Prover;
use crate::analysis::{Scope, with_stack};
use crate::{Analysis, Variation};

/// How many facts are kept: those nearest to the entry, and those nearest to the block.
const FIRST_FACTS: usize = 24;
const LAST_FACTS: usize = 24;

pub(super) type Facts<'db> = Arc<Vec<Arc<Polynomial<'db>>>>;

/// The facts at the start of a block.
#[salsa::tracked]
pub(super) fn facts<'db>(db: &'db dyn Database, scope: Scope<'db>, block: BlockId) -> Facts<'db> {
    let analysis = Analysis::of(db, scope);
    let flow = analysis.flow;
    let id = flow.loops.innermost(block);
    let is_around = |&above: &BlockId| {
        flow.loops.innermost(above).is_none_or(|other| flow.loops.contains(other, block))
    };
    let Some(above) = flow.dominators.ancestors(block).skip(1).find(is_around) else {
        return Facts::default();
    };
    let mut conditions = Vec::new();
    analysis.conditions_assumed(above, &mut conditions);
    analysis.conditions_at_start(block, &mut conditions);
    // In an innermost loop, a test of loaded data says nothing about any counter or count.
    if id.is_some_and(|id| flow.loops.is_leaf(id) && flow.loops[id].header != block) {
        conditions.retain(|&condition| analysis.tests_counter(condition));
    }
    let inherited = with_stack(|| facts(db, scope, above));
    let carried =
        flow.loops.with_header(block).map_or(Vec::new(), |id| analysis.carried_conditions(id));
    if conditions.is_empty() && carried.is_empty() {
        return Arc::clone(inherited);
    }
    let mut prover = Prover::with_facts(analysis.within(id), Arc::clone(inherited));
    for condition in conditions {
        prover.assume(condition);
    }
    // What holds on entry and on every back edge holds at the header.
    for (on_entry, always) in carried {
        if prover.holds_briefly(on_entry) {
            prover.assume(always);
        }
    }
    let mut all = prover.facts;
    if all.len() > FIRST_FACTS + LAST_FACTS {
        let end = all.len() - LAST_FACTS;
        Arc::make_mut(&mut all).drain(FIRST_FACTS..end);
    }
    all
}

impl Analysis<'_> {
    /// The latch's tests of what phis are about to be, as tests of their starts and of the phis.
    /// A rotated loop keeps its condition only in this form. Recurrences need no such help.
    fn carried_conditions(self, id: LoopId) -> Vec<(Condition, Condition)> {
        let Some(latch) = self.flow.loops[id].latch() else { return Vec::new() };
        let header = self.flow.loops[id].header;
        let mut conditions = Vec::new();
        self.conditions_on_edge(latch, header, &mut conditions);
        let side = |value: ValueId| {
            let taking = |phi: ValueId| {
                self.start_and_next(phi, id)
                    .filter(|&(start, next)| next == value && self.is_in_scope(start, header))
                    .map(|(start, _)| (start, phi))
            };
            if self.flow.is_inside(value, id) {
                self.body().phis(header).find_map(taking)
            } else {
                Some((value, value))
            }
        };
        let carry = |condition: Condition| {
            let Operand::Value(right) = condition.right else { return None };
            if condition.predicate.is_equality() {
                return None;
            }
            let (left_start, left_phi) = side(condition.left)?;
            let (right_start, right_phi) = side(right)?;
            let is_irregular = |&phi: &ValueId| {
                self.flow.is_inside(phi, id)
                    && self.variations()[phi] == Variation::Phis
                    && self.is_comparable(self.body().ty(phi))
                    && !self.node(self.evolution(phi).expr).has_recurrence
            };
            let of = |left, right| Condition { left, right: Operand::Value(right), ..condition };
            [left_phi, right_phi]
                .iter()
                .any(is_irregular)
                .then(|| (of(left_start, right_start), of(left_phi, right_phi)))
        };
        conditions.into_iter().filter_map(carry).collect()
    }
}

impl<'db> Prover<'db> {
    /// Whether a short search shows that an order test holds.
    fn holds_briefly(&mut self, condition: Condition) -> bool {
        let Condition { predicate, left, right: Operand::Value(right) } = condition else {
            return false;
        };
        let (low, high) = if predicate.is_greater() { (right, left) } else { (left, right) };
        let sides = self
            .lift_value(high, predicate.is_signed())
            .zip(self.lift_value(low, predicate.is_signed()));
        let gap =
            sides.and_then(|(high, low)| Polynomial::slack(&low, high, predicate.is_strict()));
        gap.is_some_and(|gap| self.prove_briefly(&gap))
    }

    pub(super) fn add_fact(&mut self, fact: Polynomial<'db>) {
        if !fact.terms.is_empty() {
            Arc::make_mut(&mut self.facts).push(Arc::new(fact.reduced()));
        }
    }

    pub(super) fn assume(&mut self, condition: Condition) {
        let Condition { predicate, left, right: Operand::Value(right) } = condition else { return };
        let Some(sides) = self.analysis.sides(condition) else { return };
        let width = self.analysis.width(sides.0);
        let counts = self.analysis.node(sides.0).has_recurrence
            || self.analysis.node(sides.1).has_recurrence;
        let readings: &[bool] = match predicate {
            Predicate::Eq | Predicate::Ne if counts => &[false, true],
            _ => &[predicate.is_signed()],
        };
        for &signed in readings {
            let Some((left, right)) =
                self.lift_value(left, signed).zip(self.lift_value(right, signed))
            else {
                return;
            };
            let gaps = [left.clone().add(&right, -1), right.clone().add(&left, -1)];
            for (gap, is_greater) in gaps.into_iter().zip([true, false]) {
                let holds = |gap: &Polynomial<'db>| match predicate {
                    Predicate::Eq => true,
                    // `a != b` makes a known `a >= b` strict.
                    Predicate::Ne => self.prove_briefly(gap),
                    _ => predicate.is_greater() == is_greater,
                };
                let fact =
                    gap.filter(holds).and_then(|gap| gap.plus(-i128::from(predicate.is_strict())));
                if let Some(fact) = fact {
                    self.add_fact(fact);
                }
            }
            // A side that flags took apart is known to fit its type, which its parts do not show.
            let (least, greatest) = limits(width, signed);
            for side in [left, right].into_iter().filter(|side| side.terms.len() > 1) {
                let margins = [Polynomial::constant(greatest).add(&side, -1), side.plus(-least)];
                for room in margins.into_iter().flatten() {
                    if !self.is_evident(&room) {
                        self.add_fact(room);
                    }
                }
            }
        }
    }
}
