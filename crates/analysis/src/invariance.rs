//! After how many iterations a loop's values stop changing.
//!
//! A value from outside has depth 0. A header phi has one more than what it takes from the latch,
//! and a pure instruction has the greatest depth among its operands. Peeling that many iterations
//! leaves a loop in which the value is invariant.

use chrec_ir::{Id, List, ValueId};
use rustc_hash::FxHashMap;
use salsa::Database;

use crate::{Code, Flow, LoopId, flow};

/// How a loop's header phis settle.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Invariance {
    /// Each phi, with its depth if it has one.
    pub depths: Vec<(ValueId, Option<u32>)>,
    /// The lengths of the cycles in which phis only hand values on to one another.
    pub periods: Vec<u32>,
}

/// The invariance depth of each of a loop's header phis.
#[salsa::tracked]
pub fn invariance_depth<'db>(db: &'db dyn Database, code: Code<'db>, id: LoopId) -> Invariance {
    let _span = tracing::debug_span!("invariance_depth").entered();
    let flow = flow(db, code);
    let mut depths = FxHashMap::default();
    let phis = flow.body.phis(flow.loops[id].header);
    Invariance {
        depths: phis.map(|phi| (phi, depth(flow, id, phi, &mut depths))).collect(),
        periods: periods(flow, id),
    }
}

/// What a header phi takes from the latches, if they agree.
fn carried(flow: &Flow, id: LoopId, phi: ValueId) -> Option<ValueId> {
    let mut values =
        flow.body.get(phi).incoming().filter(|&(from, _)| flow.loops.contains(id, from));
    let first = values.next()?.1;
    values.all(|(_, other)| other == first).then_some(first)
}

/// Works operands first. A value that is met again while it is open lies on a cycle, and its
/// entry still says that it has no depth.
fn depth(
    flow: &Flow,
    id: LoopId,
    root: ValueId,
    depths: &mut FxHashMap<ValueId, Option<u32>>,
) -> Option<u32> {
    let mut stack = vec![(root, false)];
    while let Some((value, operands_done)) = stack.pop() {
        let data = flow.body.get(value);
        let in_header = data.is_phi() && data.block == Some(flow.loops[id].header);
        let inputs: Option<List<ValueId>> = match in_header {
            true => carried(flow, id, value)
                .map(|next| [next].into_iter().filter(|&next| next != value).collect()),
            false => data.is_pure().then(|| data.operands.into()),
        };
        let mut inside = inputs.iter().flatten().filter(|&&input| flow.is_inside(input, id));
        if operands_done {
            let deepest = inside.try_fold(0, |deepest, input| Some(depths[input]?.max(deepest)));
            let settles = inputs.as_ref().is_some_and(|inputs| !inputs.is_empty());
            depths.insert(value, deepest.map(|deepest| deepest + u32::from(in_header && settles)));
        } else if let std::collections::hash_map::Entry::Vacant(entry) = depths.entry(value) {
            entry.insert(None);
            stack.extend(inputs.is_some().then_some((value, true)));
            stack.extend(inside.map(|&input| (input, false)));
        }
    }
    depths[&root]
}

fn periods(flow: &Flow, id: LoopId) -> Vec<u32> {
    let header = flow.loops[id].header;
    let phis: Vec<ValueId> = flow.body.phis(header).collect();
    let position =
        |value: ValueId| value.index().checked_sub(phis[0].index()).filter(|&at| at < phis.len());
    // The walk that reached each phi, and at which step.
    let mut visits = vec![None; phis.len()];
    let mut periods = Vec::new();
    for walk in 0..phis.len() {
        let (mut at, mut step) = (Some(walk), 0_u32);
        while let Some(current) = at {
            if let Some((earlier_walk, earlier_step)) = visits[current] {
                if earlier_walk == walk && step > earlier_step + 1 {
                    periods.push(step - earlier_step);
                }
                break;
            }
            visits[current] = Some((walk, step));
            (at, step) = (carried(flow, id, phis[current]).and_then(position), step + 1);
        }
    }
    periods
}
