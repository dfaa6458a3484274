//! Whether the vector loop's order of accesses keeps every dependence.
//!
//! A vector access runs for all its lanes before the next one runs for any. So the one that is
//! emitted sooner overtakes the other on all earlier iterations of the same vector:
//!
//! ```text
//! a[i + 2] = a[i] + 1     The load of iteration 2 needs the store of iteration 0: two lanes at most.
//! ```
//!
//! The vectors of one round follow each other whole, so their number does not matter.

use chrec_dependence::{Check, DependenceKind, Dependences, Hazard, dependences, runtime_checks};
use chrec_ir::{Op, ValueId};

use super::candidate::Candidate;
use super::graph::NodeId;
use super::lower::VectorBody;
use crate::Declined;

/// A store is taken to have reached the cache after so many iterations.
const STORE_BUFFER_ITERATIONS: i64 = 64;

/// The dependences of a loop, held against its vector form.
pub(super) struct Order<'a, 'db> {
    candidate: &'a Candidate<'db>,
    vector: &'a VectorBody<'db>,
    dependences: &'db Dependences,
}

impl<'a, 'db> Order<'a, 'db> {
    pub(super) fn of(
        candidate: &'a Candidate<'db>,
        vector: &'a VectorBody<'db>,
    ) -> Result<Self, Declined> {
        let dependences = dependences(candidate.db, candidate.code, candidate.shape.id);
        Ok(Order { candidate, vector, dependences: dependences.ok_or("it has too many accesses")? })
    }

    /// Where two accesses are emitted, if both are.
    fn positions(&self, accesses: [ValueId; 2]) -> Option<(NodeId, NodeId)> {
        let position = |access: ValueId| {
            let node = self.vector.accesses.get(&access)?;
            self.vector.schedule.binary_search(node).is_ok().then_some(*node)
        };
        position(accesses[0]).zip(position(accesses[1]))
    }

    /// Whether `load` could miss what `store` would have written. Any other store is made good when
    /// the scalar loop runs the last iteration.
    fn needs_skipped_store(&self, store: ValueId, load: ValueId) -> bool {
        self.vector.skipped_stores.contains(&store)
            && self.candidate.flow().body.op(load) == Op::Load
    }

    /// Whether one iteration may run `first` and then `second`, which does not come before it.
    fn may_both_run(&self, first: ValueId, second: ValueId) -> bool {
        let block =
            |access| self.candidate.flow().body.block_of(access).expect("it is in the loop");
        self.candidate.has_path(block(first), block(second), &[])
    }

    /// The most lanes that the known dependences allow.
    pub(super) fn max_lanes(&self) -> Result<u32, Declined> {
        let mut most = u32::MAX;
        for dependence in &self.dependences.known {
            if self.needs_skipped_store(dependence.from, dependence.to) {
                return Err(self
                    .candidate
                    .about(dependence.to, "every iteration stores to {}, and loads from it"));
            }
            let Some((from, to)) = self.positions([dependence.from, dependence.to]) else {
                continue;
            };
            let distance = dependence.distances[0];
            let least = distance.least.unwrap_or(0);
            // The stores of one node keep their order.
            if from > to && (least > 0 || self.may_both_run(dependence.from, dependence.to)) {
                most = most.min(u32::try_from(least).unwrap_or(u32::MAX));
                if most < 2 {
                    let reason = "the access to {} depends on one just before it";
                    return Err(self.candidate.about(dependence.to, reason));
                }
            }
            // A load that spans two recent stores must wait until both have reached the cache.
            if let Some(distance @ 1..STORE_BUFFER_ITERATIONS) = distance.exact()
                && dependence.kind == DependenceKind::Flow
                && !self.candidate.is_forced()
            {
                most = most.min(1 << distance.trailing_zeros());
                if most < 2 {
                    let reason = "a vector load from {} would wait for two stores";
                    return Err(self.candidate.about(dependence.to, reason));
                }
            }
        }
        Ok(most)
    }

    /// The checks that settle the unknown dependences, for up to so many lanes.
    pub(super) fn checks(&self, lanes: u32) -> Result<&'db [Check<'db>], Declined> {
        let Candidate { db, code, shape, .. } = *self.candidate;
        let mut hazards = Vec::new();
        for unknown in &self.dependences.unknown {
            let (first, second) = (unknown.first, unknown.second);
            match self.positions([first, second]) {
                Some((one, other)) if one < other => {
                    hazards.push(Hazard {
                        sooner: first,
                        later: second,
                        distances: (1, lanes - 1),
                    });
                }
                // These two change places within one iteration too.
                Some((one, other)) if one > other => {
                    let least = if self.may_both_run(first, second) { 0 } else { 1 };
                    hazards.push(Hazard {
                        sooner: second,
                        later: first,
                        distances: (least, lanes - 1),
                    });
                }
                // One of them stands still, so the check covers the whole run.
                _ if self.needs_skipped_store(first, second)
                    || self.needs_skipped_store(second, first) =>
                {
                    hazards.push(Hazard { sooner: first, later: second, distances: (0, 0) });
                }
                _ => {}
            }
        }
        if hazards.is_empty() {
            return Ok(&[]);
        }
        let reason = "the access to {} may overlap another, and no check could rule that out";
        let checks = runtime_checks(db, code, shape.id, hazards).as_deref();
        checks.map_err(|hazard| self.candidate.about(hazard.later, reason))
    }
}
