//! Takes away the edges that are never followed, and the code that only leads to `unreachable`.

use chrec_ir::{BlockId, Editor, Effects, FunctionFlags, Intrinsic, Op, ValueId};

/// Says whether it changed anything. Unreachable blocks are left for the caller.
pub(super) fn cut_dead_ends(editor: &mut Editor) -> bool {
    let before = editor.changes();
    let blocks: Vec<BlockId> =
        editor.blocks().filter(|&block| editor.first(block).is_some()).collect();
    for &block in &blocks {
        end_at_first_stop(editor, block);
    }
    // From the bottom, since a block whose only way on is dead is a dead end too.
    for &block in blocks.iter().rev() {
        drop_idle_unwinding(editor, block);
        avoid_unreachable(editor, block);
        clear_way_to_unreachable(editor, block);
    }
    editor.changes() != before
}

/// Ends the block after a call that does not return, or an assumption that is false.
fn end_at_first_stop(editor: &mut Editor, block: BlockId) {
    let stops = |&value: &ValueId| match editor.op(value) {
        Op::Call => {
            editor.get(value).call_has(FunctionFlags::NO_RETURN)
                && !editor.get(value).is_must_tail()
        }
        Op::Intrinsic(Intrinsic::Assume) => {
            editor.resolved(editor.get(value).operands[0]).int() == Some(0)
        }
        _ => false,
    };
    let next = editor.instructions(block).find(stops).and_then(|stop| editor.next(stop));
    if let Some(next) = next.filter(|&next| editor.op(next) != Op::Unreachable) {
        editor.split_block(next, "dead");
        let origin = editor.derived(next, "unreachable");
        editor.at(chrec_ir::Position::End(block)).with_origin(origin).unreachable();
    }
}

/// Makes a `call` of an `invoke` whose callee does not unwind, or whose pad does nothing about it.
fn drop_idle_unwinding(editor: &mut Editor, block: BlockId) {
    let invoke = editor.terminator(block);
    let data = editor.get(invoke);
    // Under Windows' structured exceptions a fault unwinds too, whatever the callee says.
    if data.op != Op::Invoke
        || !editor.instructions(data.targets[1]).any(|value| editor.op(value).is_landing_pad())
    {
        return;
    }
    if !data.effects().contains(Effects::MAY_UNWIND) || only_resumes(editor, data.targets[1]) {
        editor.remove_unwind_edge(invoke);
    }
}

/// Whether a pad catches nothing, and hands on the exception with nothing cleaned up.
fn only_resumes(editor: &Editor, block: BlockId) -> bool {
    let mut rest = editor
        .instructions(block)
        .filter(|&value| !editor.op(value).is_marker() && editor.op(value) != Op::Phi);
    let (Some(pad), Some(end)) = (rest.next(), rest.next()) else { return false };
    if !editor.get(pad).operands.is_empty() {
        return false;
    }
    let resumed = |end: ValueId| (editor.op(end) == Op::Resume).then(|| editor.operand(end, 0));
    if editor.op(end) != Op::Jump {
        return resumed(end) == Some(pad);
    }
    // Many pads share one `resume`.
    let shared = editor.get(end).targets[0];
    let last = editor
        .instructions(shared)
        .find(|&value| !editor.op(value).is_marker() && editor.op(value) != Op::Phi);
    let phi = last
        .and_then(resumed)
        .filter(|&phi| editor.op(phi) == Op::Phi && editor.block_of(phi) == Some(shared));
    phi.and_then(|phi| editor.get(phi).incoming_from(block))
        .is_some_and(|taken| editor.resolve(taken) == pad)
}

/// Leads the edges to a bare `unreachable` somewhere else, since they are never taken.
fn avoid_unreachable(editor: &mut Editor, block: BlockId) {
    let is_bare = |target: BlockId| {
        editor.first(target).is_some_and(|first| editor.op(first) == Op::Unreachable)
    };
    let terminator = editor.terminator(block);
    let data = editor.get(terminator);
    if !data.targets.iter().any(|&target| is_bare(target)) {
        return;
    }
    match (data.op, data.targets) {
        (Op::Jump | Op::Branch, targets) if targets.iter().all(|&target| is_bare(target)) => {
            editor.before(terminator, "unreachable").unreachable();
            editor.remove(terminator);
        }
        (Op::Branch, &[first, second]) if data.loop_hints().is_none() => {
            editor.set_jump(block, if is_bare(first) { second } else { first })
        }
        // A longer switch is better off with no test for its default.
        (Op::Switch, &[default, _, last]) if is_bare(default) => {
            editor.targets_mut(terminator)[0] = last;
            editor.swap_remove_incoming(terminator, 2);
            editor.set_weights(terminator, &[]);
        }
        _ => {}
    }
}

/// Removes what is certain to go on to the block's `unreachable`, and so never runs.
fn clear_way_to_unreachable(editor: &mut Editor, block: BlockId) {
    let end = editor.terminator(block);
    while editor.op(end) == Op::Unreachable
        && let Some(last) = editor.previous(end)
        && (editor.get(last).is_removable()
            || editor.op(last).is_marker()
            || editor.get(last).is_plain_access())
    {
        editor.remove(last);
    }
}
