//! Guesses which blocks hardly ever run. Cranelift puts those at the end of the code.

use chrec_analysis::Flow;
use chrec_ir::{BlockId, Body, FunctionFlags, Intrinsic, Op, Predicate, Table, ValueId};

/// An edge is cold if another is taken so many times as often. `__builtin_expect` says 2,000.
const COLD_RATIO: u64 = 1000;

pub(super) struct Likelihood {
    is_cold: Table<BlockId, bool>,
}

impl Likelihood {
    pub(super) fn of(flow: &Flow) -> Likelihood {
        let (body, order) = (&*flow.body, flow.dominators.reverse_postorder());
        let mut is_cold = Table::filled(body.block_count(), false);
        // A block is cold if it leads only to cold ones. Going backwards once leaves loops warm.
        for &block in order[1..].iter().rev() {
            let successors = body.successors(block);
            is_cold[block] = is_cold_itself(body, block)
                || !successors.is_empty() && successors.iter().all(|&to| is_cold[to]);
        }
        // So is one that only cold blocks and edges lead to.
        let mut is_entered_warm = Table::filled(body.block_count(), false);
        is_entered_warm[body.entry()] = true;
        for &block in order {
            is_cold[block] |= !is_entered_warm[block];
            if is_cold[block] {
                continue;
            }
            let unlikely = unlikely_target(body, body.terminator(block));
            for (position, &to) in body.successors(block).iter().enumerate() {
                // What follows a loop is as warm as what comes before it.
                is_entered_warm[to] |= unlikely != Some(position) || is_only_exit(flow, block, to);
            }
        }
        Likelihood { is_cold }
    }

    pub(super) fn is_cold(&self, block: BlockId) -> bool {
        self.is_cold[block]
    }
}

fn is_only_exit(flow: &Flow, from: BlockId, to: BlockId) -> bool {
    flow.loops.innermost(from).is_some_and(|id| flow.loops[id].exits == [(from, to)])
}

fn is_cold_itself(body: &Body, block: BlockId) -> bool {
    body.instructions(block).any(|value| match body.op(value) {
        Op::Unreachable => true,
        Op::Call | Op::Invoke => body.get(value).call_has(FunctionFlags::COLD),
        op => op.is_pad(),
    })
}

/// The position of the target that a branch is said hardly ever to take.
fn unlikely_target(body: &Body, terminator: ValueId) -> Option<usize> {
    let branch = body.get(terminator);
    if branch.op != Op::Branch {
        return None;
    }
    if let &[first, second] = branch.weights() {
        let (least, most) = (u64::from(first.min(second)), u64::from(first.max(second)));
        return (least * COLD_RATIO < most).then_some(usize::from(second < first));
    }
    expected_outcome(body, branch.operands[0]).map(usize::from)
}

/// What `llvm.expect` says of a condition.
fn expected_outcome(body: &Body, condition: ValueId) -> Option<bool> {
    let expected = |value: ValueId| match body.op(value) {
        Op::Intrinsic(Intrinsic::Expect) => body.as_int(body.operand(value, 1)),
        _ => None,
    };
    match body.op(condition) {
        Op::Compare(predicate @ (Predicate::Eq | Predicate::Ne)) => Some(
            expected(body.operand(condition, 0))?
                .compare(predicate, body.as_int(body.operand(condition, 1))?),
        ),
        _ => Some(!expected(condition)?.is_zero()),
    }
}
