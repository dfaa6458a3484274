//! Folds instructions and branches in reverse postorder, so that constants flow through at once.

use chrec_ir::{BlockId, Editor, Int, Op, Table, ValueId, Values};

use super::BlockOrder;
use super::simplify::{fold, only_incoming, simplify, simplify_branch, weigh_by_expectation};

/// A further round sees the loops that lost their back edges in the one before.
const MAX_ROUNDS: usize = 4;

/// Folds what it can and removes the blocks that become unreachable. In a nest it keeps the phis
/// that LCSSA may need. In a function it also brings instructions into their canonical forms.
/// Says whether it changed anything.
pub(crate) fn propagate(editor: &mut Editor) -> bool {
    editor.prune();
    let before = editor.changes();
    for _ in 0..MAX_ROUNDS {
        if !round(editor) {
            break;
        }
        editor.prune();
    }
    editor.changes() != before
}

/// Says whether an edge has gone.
fn round(editor: &mut Editor) -> bool {
    let prelude = editor.prelude();
    let walk = BlockOrder::of(editor);
    let BlockOrder { order, is_cycle_head } = &walk;
    let mut live = is_cycle_head.clone();
    live[order[0]] = true;
    // For a block that has been passed and has lost edges, the successor that it still has.
    let mut reduced: Table<BlockId, Option<Option<BlockId>>> =
        Table::filled(editor.block_count(), None);
    let mut any_branch = false;
    for &block in order {
        if !live[block] {
            reduced[block] = Some(None);
            continue;
        }
        if prelude.is_none() {
            weigh_by_expectation(editor, block);
        }
        let mut next = editor.first(block).filter(|_| Some(block) != prelude);
        while let Some(value) = next {
            next = editor.next(value);
            editor.resolve_operands(value);
            let folded = match editor.op(value) {
                Op::Phi => {
                    let is_outside = |only: &ValueId| {
                        editor.block_of(*only).is_none_or(|home| Some(home) == prelude)
                    };
                    only_incoming(editor, value, |from| {
                        reduced[from].is_none_or(|only| only == Some(block))
                    })
                    .filter(|only| prelude.is_none() || is_cycle_head[block] || is_outside(only))
                }
                Op::Branch | Op::Switch => {
                    if prelude.is_none() {
                        simplify_branch(editor, value);
                    }
                    if let Some(target) = only_target(editor, value) {
                        let hints = walk.hints_towards(editor.get(value), target);
                        editor.set_loop_hints(value, hints);
                        editor.set_jump(block, target);
                        (reduced[block], any_branch) = (Some(Some(target)), true);
                    }
                    None
                }
                _ if prelude.is_some() => fold(editor, value),
                _ => simplify(editor, value),
            };
            if let Some(folded) = folded {
                editor.replace(value, folded);
            }
        }
        for &after in editor.successors(block) {
            live[after] = true;
        }
    }
    any_branch
}

fn only_target(editor: &Editor, terminator: ValueId) -> Option<BlockId> {
    let targets = editor.get(terminator).targets;
    match editor.as_int(editor.get(terminator).operands[0]) {
        Some(tested) => Some(target_for(editor, terminator, tested)),
        None => targets.iter().all(|&target| target == targets[0]).then_some(targets[0]),
    }
}

/// Where a `br` or a `switch` goes when what it tests is `tested`.
pub(crate) fn target_for(editor: &Values, terminator: ValueId, tested: Int) -> BlockId {
    let data = editor.get(terminator);
    if data.op == Op::Branch {
        return data.targets[usize::from(tested.is_zero())];
    }
    let case = data.incoming().skip(1).find(|&(_, case)| editor.as_int(case) == Some(tested));
    case.map_or(data.targets[0], |(target, _)| target)
}
