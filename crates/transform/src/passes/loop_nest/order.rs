//! Whether the iterations of a strip may go through the chain together.
//!
//! Each block of the chain runs for all iterations of the strip in turn, before the next block runs
//! or an inner loop goes round. So an access overtakes all that earlier iterations do later:
//!
//! ```text
//! for i { for j { a[i][j] = a[i - 1][j + 1] } }    The load needs a store of a later j.
//! ```

use chrec_dependence::{
    Check, Dependence, Inseparable, accesses, checked_dependences, disjointness_checks,
    overtaking_checks,
};
use chrec_ir::ValueId;

use super::outline::{Outline, Slope};
use crate::Declined;

/// What the new order rests on.
pub(super) struct Order<'db> {
    pub(super) checks: Vec<Check<'db>>,
    /// The pairs of accesses that may touch the same bytes although the checks have passed.
    meeting: Vec<[ValueId; 2]>,
    /// The stores that are done once after the jammed loop, in place of on each iteration.
    pub(super) sunk: Vec<ValueId>,
}

impl<'db> Order<'db> {
    /// For strips of up to `span` iterations. The tail is taken to run for one iteration after the
    /// other, unless `joins_tail` makes it a part of the chain.
    pub(super) fn of(
        outline: &Outline<'db>,
        span: u32,
        joins_tail: bool,
    ) -> Result<Self, Declined> {
        let (db, code, id) = (outline.db, outline.code, outline.shape.id);
        let checked = checked_dependences(db, code, id).ok_or("it has too many accesses")?;
        let schedule = Schedule { outline, span, joins_tail };
        let (mut meeting, mut disjoint, mut overtaking) = (Vec::new(), Vec::new(), Vec::new());

        for dependence in &checked.dependences.known {
            let Dependence { from, to, .. } = *dependence;
            meeting.push([from, to]);
            if schedule.keeps(dependence) {
                continue;
            }
            // The solver does not know that a triangular loop stops short of the diagonal.
            let is_apart = outline.slope != Slope::Level
                && overtaking_checks(db, code, id, vec![(to, from)], (1, span - 1)).is_ok();
            if !is_apart {
                return Err(forbidden_by(outline, dependence));
            }
            overtaking.push((to, from));
        }
        let base =
            |value| Some(accesses(db, code, id).iter().find(|own| own.value == value)?.place?.base);
        for pair in &checked.dependences.unknown {
            let (first, second) = (pair.first, pair.second);
            if outline.slope == Slope::Level || base(first) != base(second) {
                disjoint.push((first, second));
                continue;
            }
            meeting.push([first, second]);
            let both_ways = [(first, second), (second, first)].into_iter();
            overtaking
                .extend(both_ways.filter(|&(sooner, later)| schedule.may_overtake(sooner, later)));
        }

        let inseparable = |&Inseparable(access): &Inseparable| {
            let reason = "the access to {} may overlap another, and no check could rule that out";
            Declined::about(address(outline, access), reason)
        };
        let mut checks = checked.checks.clone();
        checks.extend(disjointness_checks(db, code, id, disjoint).as_ref().map_err(inseparable)?);
        let mut order = Order { checks, meeting, sunk: Vec::new() };
        let separated = order.sink_stores(outline, span);
        overtaking.retain(|pair| !separated.contains(pair));
        order.checks.extend(
            overtaking_checks(db, code, id, overtaking, (1, span - 1))
                .as_ref()
                .map_err(inseparable)?,
        );
        Ok(order)
    }

    /// A triangular loop may keep its sum in the very array that it reads:
    ///
    /// ```text
    /// for k in 0..i { x[i] -= l[i][k] * x[k] }
    /// ```
    ///
    /// If no load of the jammed loop reaches any copy's sum, the stores can wait until it ends. Gives
    /// the pairs that the new checks keep apart.
    fn sink_stores(&mut self, outline: &Outline<'db>, span: u32) -> Vec<(ValueId, ValueId)> {
        let (db, code, id, body) = (outline.db, outline.code, outline.shape.id, outline.body());
        let inner = outline.last_loop();
        let mut stores = accesses(db, code, inner.id).iter().filter(|access| access.writes);
        let (Some(store), None) = (stores.next(), stores.next()) else { return Vec::new() };
        let is_fixed =
            store.place.is_some_and(|own| !outline.flow().is_inside(own.pointer, inner.id));
        if outline.slope == Slope::Level || !is_fixed {
            return Vec::new();
        }
        let store = store.value;
        let loads = self
            .partners(store)
            .filter(|&own| own != store && body.block_of(own) == Some(inner.header));
        let pairs: Vec<_> = loads.flat_map(|load| [(load, store), (store, load)]).collect();
        let Ok(checks) = overtaking_checks(db, code, id, pairs.clone(), (0, span - 1)) else {
            return Vec::new();
        };
        self.checks.extend(checks);
        self.sunk.push(store);
        pairs
    }

    /// The accesses that may touch the bytes of this one.
    pub(super) fn partners(&self, access: ValueId) -> impl Iterator<Item = ValueId> + '_ {
        let pairs = self.meeting.iter().filter(move |pair| pair.contains(&access));
        pairs.map(move |&[one, other]| if one == access { other } else { one })
    }
}

struct Schedule<'a, 'db> {
    outline: &'a Outline<'db>,
    span: u32,
    joins_tail: bool,
}

impl Schedule<'_, '_> {
    /// The number of an access's block among those that a strip goes through together. The rest of
    /// the tail has one number after those, and a block that the guards skip has none.
    fn stage(&self, access: ValueId) -> Option<usize> {
        let Outline { chain, tail, .. } = self.outline;
        let block = self.outline.body().block_of(access)?;
        let position = chain.iter().chain(tail).position(|&own| own == block)?;
        Some(if self.joins_tail { position } else { position.min(chain.len()) })
    }

    /// Whether `sooner` may come to run before `later` does on an earlier iteration.
    fn may_overtake(&self, sooner: ValueId, later: ValueId) -> bool {
        let Some((own, other)) = self.stage(sooner).zip(self.stage(later)) else { return false };
        own < other
            || own == other && self.outline.flow().loop_of(sooner) != Some(self.outline.shape.id)
    }

    fn keeps(&self, dependence: &Dependence) -> bool {
        let strips_apart = dependence.distances[0].least.unwrap_or(0);
        // In one inner loop, an iteration overtakes only what the others do on later rounds of that.
        let is_forward = dependence.distances.get(1).is_some_and(|inner| inner.least >= Some(0));
        dependence.distances[0].exact() == Some(0)
            || strips_apart >= self.span.into()
            || is_forward
            || !self.may_overtake(dependence.to, dependence.from)
    }
}

fn address(outline: &Outline<'_>, access: ValueId) -> ValueId {
    outline.body().get(access).access().expect("it is a load or a store").0
}

fn forbidden_by(outline: &Outline<'_>, dependence: &Dependence) -> Declined {
    let distances: Vec<String> = dependence.distances.iter().map(ToString::to_string).collect();
    let (kind, distances) = (dependence.kind.name(), distances.join(", "));
    Declined {
        message: format!(
            "it would reverse the {kind} dependence of {{}} at distance ({distances})"
        )
        .into(),
        subject: Some(address(outline, dependence.to)),
    }
}
