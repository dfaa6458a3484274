//! The order in which blocks are translated and laid out.
//!
//! It is a reverse postorder in which each loop is in one piece, and in which a branch is followed
//! by its likelier target. The register allocator works along this order, and tells loops by its
//! backward edges.

use std::cmp::Reverse;

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{BlockId, Table};
use rustc_hash::FxHashMap;

use super::likelihood::Likelihood;

pub(super) fn block_order(flow: &Flow, likelihood: &Likelihood) -> Vec<BlockId> {
    let (loops, postorder) = (&flow.loops, postorder(flow, likelihood));
    // For the function and for each loop: its own blocks, and the headers of the loops right inside
    // it.
    let mut members = FxHashMap::<Option<LoopId>, Vec<BlockId>>::default();
    for &block in &postorder {
        let owner = loops.with_header(block).map_or(loops.innermost(block), |id| loops[id].parent);
        members.entry(owner).or_default().push(block);
    }
    let (mut order, mut work) =
        (Vec::with_capacity(postorder.len()), members.remove(&None).unwrap_or_default());
    while let Some(block) = work.pop() {
        order.push(block);
        if let Some(id) = loops.with_header(block) {
            work.extend(members.remove(&Some(id)).unwrap_or_default());
        }
    }
    order
}

/// The successor that is to come first in the reverse is visited last.
fn postorder(flow: &Flow, likelihood: &Likelihood) -> Vec<BlockId> {
    let body = &*flow.body;
    let mut is_seen = Table::filled(body.block_count(), false);
    let (mut postorder, mut work) = (Vec::new(), vec![(body.entry(), false)]);
    let mut successors = Vec::new();
    while let Some((block, is_finished)) = work.pop() {
        if is_finished {
            postorder.push(block);
        } else if !std::mem::replace(&mut is_seen[block], true) {
            work.push((block, true));
            let weights = body.get(body.terminator(block)).weights();
            let rank = |(position, &to): (usize, &BlockId)| {
                (likelihood.is_cold(to), Reverse(weights.get(position)), to)
            };
            successors.extend(body.successors(block).iter().enumerate().map(rank));
            successors.sort_unstable();
            work.extend(
                successors
                    .drain(..)
                    .filter(|entry| !is_seen[entry.2])
                    .map(|entry| (entry.2, false)),
            );
        }
    }
    postorder
}
