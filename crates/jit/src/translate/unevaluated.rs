//! The instructions that only `llvm.is.constant` asks about.
//!
//! C's `__builtin_constant_p(*p)` does not evaluate `*p`. clang emits the load all the same, and
//! counts on its being removed, so it must not run.

use chrec_ir::{Body, Intrinsic, Op, Table, ValueId};
use rustc_hash::FxHashSet;

pub(super) fn unevaluated(body: &Body) -> FxHashSet<ValueId> {
    let is_question = |&value: &ValueId| body.op(value) == Op::Intrinsic(Intrinsic::IsConstant);
    let mut pending: Vec<ValueId> = body.all_instructions().filter(is_question).collect();
    let mut found = FxHashSet::default();
    if pending.is_empty() {
        return found;
    }
    let mut uses = Table::filled(body.value_count(), 0_u32);
    for &operand in body.all_instructions().flat_map(|value| body.get(value).operands) {
        uses[operand] += 1;
    }
    while let Some(user) = pending.pop() {
        for &operand in body.get(user).operands {
            uses[operand] -= 1;
            let data = body.get(operand);
            // Edges pass a phi its values in any case, and another question has its own turn.
            let stays = data.is_phi() || is_question(&operand) || !data.is_removable();
            if uses[operand] == 0 && data.block.is_some() && !stays {
                found.insert(operand);
                pending.push(operand);
            }
        }
    }
    found
}
