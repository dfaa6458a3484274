//! Folds instructions and branches in reverse postorder, so that constants flow through at once.

use chrec_ir::{BlockId, Editor, Id, Int, LoopHints, Op, Table, ValueData, ValueId};

use super::branches::{simplify_branch, weigh_by_expectation};
use super::canonical::simplify;
use super::fold::{fold, only_incoming};

/// A further round sees the loops that lost their back edges in the one before.
const MAX_ROUNDS: usize = 4;

/// A depth-first walk of an editor's reachable blocks.
pub(crate) struct Walk {
    /// Reverse postorder.
    pub(crate) order: Vec<BlockId>,
    /// Whether an edge from later in the order leads to the block.
    pub(crate) is_cycle_head: Table<BlockId, bool>,
}

impl Walk {
    pub(crate) fn of(editor: &Editor) -> Walk {
        let mut is_cycle_head = Table::filled(editor.block_count(), false);
        // `Some(true)` while a block is on the stack.
        let mut open = Table::filled(editor.block_count(), None);
        let mut order = Vec::with_capacity(editor.block_count());
        let entry = BlockId::at(0);
        let mut stack = Vec::with_capacity(editor.block_count());
        stack.push((entry, editor.successors(entry).iter().rev()));
        open[entry] = Some(true);
        while let Some((block, successors)) = stack.last_mut() {
            match successors.next() {
                Some(&next) if open[next].is_none() => {
                    open[next] = Some(true);
                    stack.push((next, editor.successors(next).iter().rev()));
                }
                Some(&next) => is_cycle_head[next] |= open[next] == Some(true),
                None => {
                    open[*block] = Some(false);
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        Walk { order, is_cycle_head }
    }

    /// The hints that a terminator keeps when only `target` is left of its targets. Those of one
    /// loop must not end up on the latch of another.
    pub(crate) fn hints_towards(
        &self,
        terminator: &ValueData,
        target: BlockId,
    ) -> Option<LoopHints> {
        let hints = terminator.loop_hints()?;
        let is_head = |block: BlockId| self.is_cycle_head.get(block) == Some(&true);
        terminator.targets.iter().all(|&other| is_head(other) == (other == target)).then_some(hints)
    }
}

/// Folds what it can and removes the blocks that become unreachable. Given a nest's prelude, it
/// leaves that alone and keeps the phis that LCSSA may need. Without one, it also brings
/// instructions into their canonical forms. Says whether it changed anything.
pub(crate) fn propagate(editor: &mut Editor, prelude: Option<BlockId>) -> bool {
    let mut changed = false;
    editor.prune();
    for _ in 0..MAX_ROUNDS {
        let (any_value, any_branch) = round(editor, prelude);
        changed |= any_value || any_branch;
        if !any_branch {
            break;
        }
        editor.prune();
    }
    changed
}

fn round(editor: &mut Editor, prelude: Option<BlockId>) -> (bool, bool) {
    let walk = Walk::of(editor);
    let Walk { order, is_cycle_head } = &walk;
    let mut live = is_cycle_head.clone();
    live[order[0]] = true;
    // For a block that has been passed and has lost edges, the successor that it still has.
    let mut reduced: Table<BlockId, Option<Option<BlockId>>> =
        Table::filled(editor.block_count(), None);
    let (mut any_value, mut any_branch) = (false, false);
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
            let folded = match editor[value].op {
                Op::Phi => {
                    let is_outside = |only: &ValueId| {
                        editor[*only].block.is_none_or(|home| Some(home) == prelude)
                    };
                    only_incoming(editor, value, |from| {
                        reduced[from].is_none_or(|only| only == Some(block))
                    })
                    .filter(|only| prelude.is_none() || is_cycle_head[block] || is_outside(only))
                }
                Op::Branch | Op::Switch => {
                    any_value |= prelude.is_none() && simplify_branch(editor, value);
                    if let Some(target) = only_target(editor, value) {
                        let hints = walk.hints_towards(&editor[value], target);
                        editor[value].edit_notes(|notes| notes.loop_hints = hints);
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
                any_value = true;
            }
        }
        editor.successors(block).iter().for_each(|&after| live[after] = true);
    }
    (any_value, any_branch)
}

fn only_target(editor: &Editor, terminator: ValueId) -> Option<BlockId> {
    let targets = &editor[terminator].targets;
    match editor.as_int(editor[terminator].operands[0]) {
        Some(tested) => Some(target_for(editor, terminator, tested)),
        None => targets.iter().all(|&target| target == targets[0]).then_some(targets[0]),
    }
}

/// Where a `br` or a `switch` goes when what it tests is `tested`.
pub(crate) fn target_for(editor: &Editor, terminator: ValueId, tested: Int) -> BlockId {
    let data = &editor[terminator];
    if data.op == Op::Branch {
        return data.targets[usize::from(tested.is_zero())];
    }
    let case = data.incoming().skip(1).find(|&(_, case)| editor.as_int(case) == Some(tested));
    case.map_or(data.targets[0], |(target, _)| target)
}
