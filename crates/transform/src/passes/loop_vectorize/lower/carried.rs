//! The values that one iteration hands to the next, and those that the last hands to the exit.

use chrec_dependence::{Extreme, Reduction, ReductionKind, reductions};
use chrec_ir::{Flags, Op, Type, ValueId};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Lowerer;
use crate::Declined;
use crate::passes::loop_vectorize::graph::{Counter, CounterId, NodeId, NodeKind};
use crate::utilities::needed_by;

/// A vector that goes round the loop, with the lanes of a header phi.
#[derive(Clone, Copy)]
pub(crate) struct Accumulator {
    pub(crate) phi: ValueId,
    pub(crate) current: NodeId,
    pub(crate) next: NodeId,
}

/// What the vector loop must hand on to the code after it.
pub(crate) enum Carried {
    /// The lanes are joined by `op`.
    Fold { op: Op, accumulator: Accumulator },
    /// One lane is chosen: that whose first member is best, and among those the one that was
    /// assigned last or first. A phi that is only ever assigned one counter needs no lanes, since
    /// the stamp tells its value.
    Choice {
        members: Vec<Accumulator>,
        counted: Vec<(ValueId, CounterId)>,
        stamp: Accumulator,
        better: Option<Op>,
        keeps_last: bool,
    },
    /// The phi of `flag` becomes `value` if any lane of that is set.
    Any { flag: Accumulator, value: ValueId },
    /// The last lane of `lanes`, as the next value of a phi or as a value for the exit.
    /// `previous` has the lanes of such a phi.
    LastLane { value: ValueId, lanes: NodeId, previous: Option<NodeId> },
}

/// Where the value for a phi of the exit block comes from.
#[derive(Clone, Copy)]
pub(crate) enum LiveOut {
    Invariant(ValueId),
    /// A counter, on the last iteration.
    Counter(CounterId),
    /// What is carried for this value.
    Carried(ValueId),
}

impl Carried {
    pub(crate) fn accumulators(&self) -> SmallVec<[Accumulator; 3]> {
        match self {
            Carried::Fold { accumulator, .. } | Carried::Any { flag: accumulator, .. } => {
                smallvec![*accumulator]
            }
            Carried::Choice { members, stamp, .. } => {
                members.iter().chain([stamp]).copied().collect()
            }
            Carried::LastLane { .. } => SmallVec::new(),
        }
    }

    /// The nodes that it needs.
    pub(super) fn nodes(&self) -> SmallVec<[NodeId; 4]> {
        match self {
            Carried::LastLane { lanes, previous, .. } => {
                previous.iter().chain([lanes]).copied().collect()
            }
            _ => self.accumulators().iter().flat_map(|own| [own.current, own.next]).collect(),
        }
    }
}

pub(super) fn needs_last_iteration(value: ValueId) -> Declined {
    Declined::about(value, "{} needs its own last value, and is no counter or reduction")
}

impl<'db> Lowerer<'_, 'db> {
    /// Finds the reductions, and gives the counters. Any other phi must not depend on itself.
    pub(super) fn classify_phis(&mut self) -> Result<Vec<(ValueId, CounterId)>, Declined> {
        let (candidate, shape) = (self.candidate, self.candidate.shape);
        let mut counters = Vec::new();
        for phi in self.body.phis(shape.header) {
            if let Some(counter) = self.as_counter(phi) {
                counters.push((phi, counter));
                continue;
            }
            if !candidate.flow().loops.is_leaf(shape.id) {
                return Err(Declined::about(phi, "it holds other loops, and {} is no counter"));
            }
            self.reductions = reductions(candidate.db, candidate.code, shape.id);
            let reduction = self.reduction_of(phi);
            // In `sum = sum + i - i`, a counter would give each lane all of `sum + i`, not its part.
            let mut links = reduction.iter().flat_map(|reduction| &reduction.chain);
            if let Some(&link) = links.find(|&&link| self.as_counter(link).is_some()) {
                return Err(Declined::about(link, "{} is both a counter and part of a reduction"));
            }
            match reduction.map(|reduction| &reduction.kind) {
                Some(ReductionKind::Fold { is_ordered: true, .. }) => {
                    return Err(Declined::about(
                        phi,
                        "{} rounds, and no flag allows another order",
                    ));
                }
                // A search may end before the first comparison. Comparing the lanes afterwards would
                // then spread a poison start to the companions.
                Some(ReductionKind::Extreme(_)) if !candidate.searches.is_empty() => {
                    return Err(Declined::about(phi, "it searches, and keeps the extreme {}"));
                }
                Some(_) => {}
                None => {
                    let next = std::iter::once(self.next(phi));
                    if needed_by(candidate.flow(), shape.id, next, |_| false).contains(&phi) {
                        return Err(needs_last_iteration(phi));
                    }
                }
            }
        }
        Ok(counters)
    }

    fn next(&self, phi: ValueId) -> ValueId {
        self.candidate.shape.next(self.body.get(phi))
    }

    fn reduction_of(&self, value: ValueId) -> Option<&'db Reduction> {
        self.reductions.iter().find(|reduction| reduction.chain.contains(&value))
    }

    pub(super) fn lower_header_phi(&mut self, phi: ValueId) -> Result<NodeId, Declined> {
        let ty = self.body.ty(phi).clone();
        if self.reduction_of(phi).is_some() {
            return Ok(self.graph.add(NodeKind::Accumulator(phi), ty, &[]));
        }
        let next = self.lanes(self.next(phi))?;
        Ok(self.graph.add(NodeKind::Previous(phi), ty, &[next]))
    }

    /// Guards a link of a reduction against poison that only a lane of its own would meet, and
    /// gives the flags that an instruction keeps.
    pub(super) fn adapt_to_reduction(&mut self, value: ValueId, operands: &mut [NodeId]) -> Flags {
        let data = self.body.get(value);
        let Some(reduction) = self.reduction_of(value) else { return data.flags };
        let is_running = |position: usize| reduction.chain.contains(&data.operands[position]);
        let frozen: &[usize] = match (data.op, &reduction.kind) {
            // A later assignment in another lane would have replaced the poison.
            (Op::Select, ReductionKind::Last) => &[0],
            // In `any || x`, a true in another lane would have hidden a poison `x`.
            (Op::Select, ReductionKind::Fold { op: Op::Binary(_), .. }) if is_running(0) => &[1, 2],
            _ => &[],
        };
        for &position in frozen {
            if self.graph.as_constant(operands[position]).is_none() {
                operands[position] = self.graph.apply(Op::Freeze, &[operands[position]]);
            }
        }
        // The sum of every fourth term may overflow although no sum of the first terms does.
        data.flags - Flags::POISON_GENERATING
    }

    pub(super) fn lower_carried(
        &mut self,
        counters: &[(ValueId, CounterId)],
    ) -> Result<Vec<Carried>, Declined> {
        let mut carried = Vec::new();
        for phi in self.body.phis(self.candidate.shape.header) {
            self.graph.source = phi;
            match self.reduction_of(phi) {
                _ if counters.iter().any(|counter| counter.0 == phi) => {}
                Some(reduction) if reduction.phi != phi => {}
                Some(reduction) => carried.push(match &reduction.kind {
                    &ReductionKind::Fold { op, .. } => {
                        Carried::Fold { op, accumulator: self.accumulator(phi)? }
                    }
                    ReductionKind::Last => self.lower_last(reduction)?,
                    ReductionKind::Extreme(extreme) => self.lower_extreme(phi, extreme)?,
                }),
                None => {
                    let (previous, lanes) = (Some(self.lanes(phi)?), self.lanes(self.next(phi))?);
                    carried.push(Carried::LastLane { value: phi, lanes, previous });
                }
            }
        }
        Ok(carried)
    }

    fn accumulator(&mut self, phi: ValueId) -> Result<Accumulator, Declined> {
        Ok(Accumulator { phi, current: self.lanes(phi)?, next: self.lanes(self.next(phi))? })
    }

    /// The number of each lane's iteration, from one on.
    fn now(&mut self, source: ValueId) -> NodeId {
        let width = if self.candidate.max_count() < u32::MAX.into() { 32 } else { 64 };
        let one = self.candidate.analysis.number(width, 1);
        let counter = Counter { start: one, step: one, base: None, replaces: smallvec![], source };
        let counter = self.graph.counters.push(counter);
        self.graph.add(NodeKind::Counter(counter), Type::Int(width), &[])
    }

    fn lower_extreme(&mut self, phi: ValueId, extreme: &Extreme) -> Result<Carried, Declined> {
        let mut members = vec![self.accumulator(phi)?];
        let mut counted = Vec::new();
        for &companion in &extreme.companions {
            let assigned =
                self.body.operand(self.next(companion), if extreme.takes_if { 1 } else { 2 });
            match self.as_counter(assigned) {
                Some(counter) => counted.push((companion, counter)),
                None => members.push(self.accumulator(companion)?),
            }
        }
        let (condition, now) = (self.lanes(extreme.condition)?, self.now(phi));
        let current = self.graph.add(NodeKind::Stamp(phi), self.graph.nodes[now].ty.clone(), &[]);
        let [if_true, if_false] = if extreme.takes_if { [now, current] } else { [current, now] };
        let stamp =
            Accumulator { phi, current, next: self.graph.select(condition, if_true, if_false) };
        let Extreme { better, keeps_last, .. } = *extreme;
        Ok(Carried::Choice { members, counted, stamp, better: Some(better), keeps_last })
    }

    fn lower_last(&mut self, reduction: &Reduction) -> Result<Carried, Declined> {
        let (phi, body) = (reduction.phi, self.body);
        let arms =
            |&link: &ValueId| &body.get(link).operands[usize::from(!body.get(link).is_phi())..];
        let mut assigned =
            reduction.chain[1..].iter().flat_map(arms).filter(|arm| !reduction.chain.contains(arm));
        let only = assigned.next().copied().filter(|&first| assigned.all(|&other| other == first));
        // If it is always the same value, it only matters whether a lane was assigned.
        let fixed =
            only.filter(|&own| !self.candidate.flow().is_inside(own, self.candidate.shape.id));
        let now = match fixed {
            Some(_) => self.graph.number(self.narrowest_access(), -1),
            None => self.now(phi),
        };
        let current = self.graph.add(NodeKind::Stamp(phi), self.graph.nodes[now].ty.clone(), &[]);
        let mut stamps = FxHashMap::from_iter([(phi, current)]);
        let next = self.stamp(self.next(phi), reduction, now, &mut stamps)?;
        let stamp = Accumulator { phi, current, next };
        if let Some(value) = fixed {
            return Ok(Carried::Any { flag: stamp, value });
        }
        let (members, counted) = match only.and_then(|own| self.as_counter(own)) {
            Some(counter) => (Vec::new(), vec![(phi, counter)]),
            None => (vec![self.accumulator(phi)?], Vec::new()),
        };
        Ok(Carried::Choice { members, counted, stamp, better: None, keeps_last: true })
    }

    /// When a link of a last value was assigned. It takes the same ways as the value does.
    fn stamp(
        &mut self,
        value: ValueId,
        reduction: &Reduction,
        now: NodeId,
        stamps: &mut FxHashMap<ValueId, NodeId>,
    ) -> Result<NodeId, Declined> {
        if let Some(&known) = stamps.get(&value) {
            return Ok(known);
        }
        let data = self.body.get(value);
        let stamp = match *data.operands {
            _ if !reduction.chain.contains(&value) => now,
            [condition, if_true, if_false] if data.op == Op::Select => {
                let mut operands = [
                    self.lanes(condition)?,
                    self.stamp(if_true, reduction, now, stamps)?,
                    self.stamp(if_false, reduction, now, stamps)?,
                ];
                self.adapt_to_reduction(value, &mut operands);
                self.graph.apply(Op::Select, &operands)
            }
            _ => self.blend(value, |this, arm| this.stamp(arm, reduction, now, stamps))?,
        };
        stamps.insert(value, stamp);
        Ok(stamp)
    }

    /// `None` if the scalar loop must run the last iteration, to take an exit or to give a value.
    pub(super) fn lower_live_outs(
        &mut self,
        carried: &mut Vec<Carried>,
    ) -> Option<Vec<(ValueId, LiveOut)>> {
        let (body, shape) = (self.body, self.candidate.shape);
        if !self.skipped_stores.is_empty() {
            return None;
        }
        let (mut live_outs, mut last_lanes) = (Vec::new(), Vec::new());
        for exit_phi in body.phis(self.candidate.only_exit()?.outside) {
            let value = body.get(exit_phi).incoming_from(shape.latch)?;
            let live_out = if !self.candidate.flow().is_inside(value, shape.id) {
                LiveOut::Invariant(value)
            } else if let Some(counter) = self.as_counter(value) {
                LiveOut::Counter(counter)
            } else if !self.candidate.flow().loops.is_leaf(shape.id) {
                return None;
            } else if self.reduction_of(value).is_some() {
                LiveOut::Carried(body.phis(shape.header).find(|&phi| self.next(phi) == value)?)
            } else {
                let lanes = self.lanes(value).ok()?;
                last_lanes.push(Carried::LastLane { value: exit_phi, lanes, previous: None });
                LiveOut::Carried(exit_phi)
            };
            live_outs.push((exit_phi, live_out));
        }
        carried.append(&mut last_lanes);
        Some(live_outs)
    }
}
