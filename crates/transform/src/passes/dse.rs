//! `dse`: removes the stores, copies and fills whose bytes nothing reads.

mod objects;

use chrec_analysis::{Aliasing, Flow, Location, Operation, Operations, memory_operations};
use chrec_ir::{Effects, Intrinsic, LibraryFunction, Op, Value};

use crate::PassContext;
use crate::utilities::remove_dead_code;

super::pass!(Dse, "dse", Function, run);

/// How many operations after a write are searched for one that makes it dead.
const MAX_OPERATIONS: usize = 24;
/// How many jumps that search follows.
const MAX_JUMPS: usize = 2;

fn run(context: &mut PassContext<'_>) {
    let (flow, operations) = (context.flow(), memory_operations(context.db(), context.code()));
    let writes = |operation: &Operation| operation.effects.writes_accessible();
    // After a second return from `setjmp`, code reads what was written later than it ran.
    if !operations.all().any(writes)
        || operations.all().any(|operation| operation.effects.contains(Effects::RETURNS_TWICE))
    {
        return;
    }
    let aliasing = context.aliasing();
    let mut dead = objects::find_dead(flow, aliasing, operations);
    for operation in operations.all().filter(|operation| writes(operation)) {
        if let Some(written) = aliasing.written(flow.body.get(operation.value))
            && is_overwritten(flow, aliasing, operations, operation, &written)
        {
            dead.writes.push(operation.value);
        }
    }
    if dead.writes.is_empty() && dead.objects.is_empty() {
        return;
    }
    let mut editor = context.editor();
    dead.remove(&flow.body, &mut editor);
    remove_dead_code(&mut editor);
    context.commit(editor);
}

/// Whether what `write` has written is written again, or ceases to exist, before anything can see it.
fn is_overwritten(
    flow: &Flow,
    aliasing: &Aliasing,
    operations: &Operations,
    write: &Operation,
    written: &Location,
) -> bool {
    let body = &*flow.body;
    let is_variable = body.op(written.object()) == Op::Alloca;
    let mut block = body.block_of(write.value).expect("an operation is in a block");
    let (mut later, mut budget) = (operations.around(write.value).1, MAX_OPERATIONS);
    for _ in 0..=MAX_JUMPS {
        for operation in later {
            let data = body.get(operation.value);
            if ends_object(data, written) {
                return true;
            }
            // If the function is left here, its caller sees all but its variables.
            let is_seen = operation.effects.intersects(Effects::MAY_STOP) && !is_variable;
            let may_read = operation.effects.reads() && !data.op.is_lifetime_marker();
            if budget == 0
                || is_seen
                || may_read && aliasing.may_touch(data, Effects::READS, written)
            {
                return false;
            }
            if aliasing.written(data).is_some_and(|again| again.offset_of(written).is_some()) {
                return true;
            }
            budget -= 1;
        }
        let end = body.get(body.terminator(block));
        match end.op {
            Op::Return => return is_variable,
            // Over a back edge, the same value would be another address.
            Op::Jump if flow.dominators.rank(end.targets[0]) > flow.dominators.rank(block) => {
                block = end.targets[0]
            }
            _ => return false,
        }
        later = operations.of(block);
    }
    false
}

/// Whether the instruction ends the life of the very object that `location` lies in.
fn ends_object(data: Value<'_>, location: &Location) -> bool {
    let ended = match data.op {
        Op::Intrinsic(Intrinsic::LifetimeEnd) => data.operands.last(),
        // A `realloc` reads, but `free` does not. An `operator delete` may be the program's own.
        Op::Call
            if data.library_function() == Some(LibraryFunction::Free)
                && !data.effects().intersects(Effects::OTHER_MEMORY) =>
        {
            data.arguments().first()
        }
        _ => None,
    };
    // In a loop, an offset pointer may lie in an earlier object of the same instruction.
    ended == Some(&location.start().0)
        && (data.op == Op::Call || data.values().op(location.start().0) == Op::Alloca)
}
