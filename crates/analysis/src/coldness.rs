//! Which blocks seldom run.

use chrec_ir::{BlockId, FunctionFlags, Op, Table};
use salsa::Database;

use crate::{Code, Flow, flow};

/// An edge is rare if its weight is less than the terminator's whole by this factor.
const RARE: u64 = 100;

/// For each block, whether it is unreachable or lies on a path of failure: it must end in
/// `unreachable` or `resume` or call a `cold` function, or only such blocks, unwinding and rare edges
/// lead to it.
#[salsa::tracked]
pub fn cold_blocks<'db>(db: &'db dyn Database, code: Code<'db>) -> Table<BlockId, bool> {
    let flow = flow(db, code);
    let order = flow.dominators.reverse_postorder();
    let mut is_doomed = Table::filled(flow.body.block_count(), false);
    for &block in order.iter().rev() {
        is_doomed[block] = is_failing(flow, block, &is_doomed);
    }
    // A `main` that ends in `exit` is doomed from its start.
    if is_doomed[flow.body.entry()] {
        is_doomed.items_mut().fill(false);
    }
    let mut is_cold = Table::filled(flow.body.block_count(), true);
    is_cold[flow.body.entry()] = false;
    for &block in order {
        is_cold[block] |= is_doomed[block];
        if is_cold[block] {
            continue;
        }
        let end = flow.body.get(flow.body.terminator(block));
        let total: u64 = end.weights().iter().map(|&weight| u64::from(weight)).sum();
        for (position, &next) in end.targets.iter().enumerate() {
            let is_rare =
                end.weights().get(position).is_some_and(|&weight| u64::from(weight) * RARE < total);
            let unwinds = end.op == Op::Invoke && position == 1;
            if !is_rare && !unwinds && flow.dominators.rank(next) > flow.dominators.rank(block) {
                is_cold[next] = false;
            }
        }
    }
    is_cold
}

fn is_failing(flow: &Flow, block: BlockId, is_doomed: &Table<BlockId, bool>) -> bool {
    let body = &*flow.body;
    let end = body.get(body.terminator(block));
    let onward = if end.op == Op::Invoke { &end.targets[..1] } else { end.targets };
    matches!(end.op, Op::Unreachable | Op::Resume)
        || !onward.is_empty() && onward.iter().all(|&next| is_doomed[next])
        || body.instructions(block).any(|value| {
            body.op(value).has_callee() && body.get(value).call_has(FunctionFlags::COLD)
        })
}
