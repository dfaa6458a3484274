//! An order for the blocks of an editor, whose graph no query knows.

use chrec_ir::{BlockId, Editor, LoopHints, Table, Value};

/// What a depth-first search of an editor's reachable blocks finds.
pub(crate) struct BlockOrder {
    /// Reverse postorder.
    pub(crate) order: Vec<BlockId>,
    /// Whether an edge from later in the order leads to the block.
    pub(crate) is_cycle_head: Table<BlockId, bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotYet,
    OnStack,
    Done,
}

impl BlockOrder {
    pub(crate) fn of(editor: &Editor) -> BlockOrder {
        let mut is_cycle_head = Table::filled(editor.block_count(), false);
        let mut visits = Table::filled(editor.block_count(), Visit::NotYet);
        let mut order = Vec::with_capacity(editor.block_count());
        let mut stack = Vec::with_capacity(editor.block_count());
        stack.push((editor.entry(), editor.successors(editor.entry()).iter().rev()));
        visits[editor.entry()] = Visit::OnStack;
        while let Some((block, successors)) = stack.last_mut() {
            match successors.next() {
                Some(&next) if visits[next] == Visit::NotYet => {
                    visits[next] = Visit::OnStack;
                    stack.push((next, editor.successors(next).iter().rev()));
                }
                Some(&next) => is_cycle_head[next] |= visits[next] == Visit::OnStack,
                None => {
                    visits[*block] = Visit::Done;
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        BlockOrder { order, is_cycle_head }
    }

    /// The hints that a terminator keeps when only `target` is left of its targets. Those of one
    /// loop must not end up on the latch of another.
    pub(crate) fn hints_towards(
        &self,
        terminator: Value<'_>,
        target: BlockId,
    ) -> Option<LoopHints> {
        let hints = terminator.loop_hints()?;
        let is_head = |block: BlockId| self.is_cycle_head.get(block) == Some(&true);
        terminator.targets.iter().all(|&other| is_head(other) == (other == target)).then_some(hints)
    }
}
