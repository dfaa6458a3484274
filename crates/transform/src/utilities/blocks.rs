//! Joins blocks that follow one another, and leads edges past empty ones.

use chrec_ir::{BlockId, Editor, Effects, Intrinsic, Op, Position, Table, Type, Value, ValueId};
use smallvec::SmallVec;

use super::BlockOrder;

/// How many edges a block with phis may have for an empty block before it to be bypassed.
const MAX_EDGES: usize = 64;
/// How long a switch may be for its targets to be searched once for each of them.
const MAX_CASES: usize = 1024;

/// Appends a block to its only predecessor if that just jumps to it and `allow` agrees.
/// No block may be unreachable. Says whether it merged any.
pub(crate) fn merge_blocks(
    editor: &mut Editor,
    mut allow: impl FnMut(&mut Editor, BlockId, BlockId) -> bool,
) -> bool {
    let mut edges_in = Table::filled(editor.block_count(), 0_u32);
    for &next in editor.blocks().flat_map(|block| editor.successors(block)) {
        edges_in[next] += 1;
    }
    let mut merged = false;
    let mut entry_saves_stack = saves_stack(editor, editor.entry());
    // Each chain is merged from its top, so that no instruction moves twice.
    for block in BlockOrder::of(editor).order {
        while Some(block) != editor.prelude()
            && editor.first(block).is_some()
            && let jump = editor.terminator(block)
            && editor.op(jump) == Op::Jump
            && let next = editor.get(jump).targets[0]
            && edges_in[next] == 1
            && !editor.is_address_taken(next)
            && !editor.instructions(next).any(|value| controls_convergence(editor.get(value)))
            && (block != editor.entry() || may_join_entry(editor, next, entry_saves_stack))
            && allow(editor, block, next)
        {
            entry_saves_stack |= block == editor.entry() && saves_stack(editor, next);
            editor.remove(jump);
            while let Some(value) = editor.first(next) {
                match editor.op(value) {
                    Op::Phi => editor.replace(value, editor.get(value).operands[0]),
                    _ => editor.move_to(value, Position::End(block)),
                }
            }
            for after in SmallVec::<[BlockId; 4]>::from_slice(editor.successors(block)) {
                editor.rename_predecessor(after, next, block);
            }
            merged = true;
        }
    }
    merged
}

fn saves_stack(editor: &Editor, block: BlockId) -> bool {
    editor.instructions(block).any(|value| editor.op(value) == Op::Intrinsic(Intrinsic::StackSave))
}

/// In the entry block an `alloca` may become static, and then no `stackrestore` gives its room back.
fn may_join_entry(editor: &Editor, block: BlockId, entry_saves_stack: bool) -> bool {
    let allocates = editor.instructions(block).any(|value| editor.op(value) == Op::Alloca);
    !allocates || !entry_saves_stack && !saves_stack(editor, block)
}

/// Whether it makes a convergence token, which no convergent call in its block may precede.
fn controls_convergence(data: Value<'_>) -> bool {
    matches!(data.ty, Type::Token) && data.effects().contains(Effects::CONVERGENT)
}

/// The blocks that lead to each block, once for each edge.
pub(crate) type Predecessors = Table<BlockId, SmallVec<[BlockId; 4]>>;

pub(crate) fn predecessors(editor: &Editor, blocks: &[BlockId]) -> Predecessors {
    let mut predecessors = Table::filled(editor.block_count(), SmallVec::new());
    for &block in blocks {
        for &next in editor.successors(block) {
            predecessors[next].push(block);
        }
    }
    predecessors
}

/// Removes the blocks that only jump, and hand their phis on to other phis, where `allow` agrees.
/// No block may be unreachable. Says whether it removed any.
pub(crate) fn bypass_empty_blocks(
    editor: &mut Editor,
    walk: &BlockOrder,
    allow: impl Fn(&Editor, BlockId) -> bool,
) -> bool {
    let mut predecessors = predecessors(editor, &walk.order);
    let mut needed = None;
    let mut removed = false;
    // From the bottom, so that each edge moves once, to where it ends up.
    for &block in walk.order[1..].iter().rev() {
        let jump = editor.terminator(block);
        let own = editor.phis(block);
        let is_empty =
            own.last().map_or(editor.first(block), |&phi| editor.next(phi)) == Some(jump);
        let is_plain = |&from: &BlockId| {
            let end = editor.get(editor.terminator(from));
            matches!(end.op, Op::Jump | Op::Branch | Op::Switch | Op::Invoke)
                && end.targets.len() <= MAX_CASES
        };
        if !is_empty
            || editor.op(jump) != Op::Jump
            || editor.get(jump).detail.is_some()
            || walk.is_cycle_head[block]
            || editor.is_address_taken(block)
            || !allow(editor, block)
            || !predecessors[block].iter().all(is_plain)
            || own.iter().any(|&phi| needed.get_or_insert_with(|| needed_in_place(editor))[phi])
        {
            continue;
        }
        let next = editor.get(jump).targets[0];
        let Some(entries) = forwarded_entries(editor, block, next, &predecessors[block]) else {
            continue;
        };
        for (phi, from, value) in entries {
            editor.add_incoming(phi, from, value);
        }
        let mut sources = std::mem::take(&mut predecessors[block]);
        sources.dedup();
        for from in sources {
            editor.redirect(from, block, next);
        }
        for phi in editor.phis(next) {
            // The last entry takes the place, so a block with one edge in keeps its position.
            if let Some(position) = editor.get(phi).targets.iter().position(|&from| from == block) {
                editor.swap_remove_incoming(phi, position);
            }
        }
        for value in own.into_iter().chain([jump]) {
            editor.remove(value);
        }
        removed = true;
    }
    removed
}

/// The entries that the phis of `next` need if `sources` lead there and not to `block`.
fn forwarded_entries(
    editor: &Editor,
    block: BlockId,
    next: BlockId,
    sources: &[BlockId],
) -> Option<Vec<(ValueId, BlockId, ValueId)>> {
    let mut entries = Vec::new();
    for phi in editor.phis(next) {
        if editor.get(phi).targets.len() + sources.len() > MAX_EDGES {
            return None;
        }
        let handed = editor.resolve(editor.get(phi).incoming_from(block)?);
        for &from in sources {
            let value = match editor.block_of(handed) == Some(block) {
                true => editor.resolve(editor.get(handed).incoming_from(from)?),
                false => handed,
            };
            // A phi cannot take two values from one block.
            if editor
                .get(phi)
                .incoming_from(from)
                .is_some_and(|other| editor.resolve(other) != value)
            {
                return None;
            }
            entries.push((phi, from, value));
        }
    }
    Some(entries)
}

/// Which values have a use other than by a phi on an edge out of their own block.
fn needed_in_place(editor: &Editor) -> Table<ValueId, bool> {
    let mut needed = Table::filled(editor.value_count(), false);
    for user in editor.blocks().flat_map(|block| editor.instructions(block)) {
        let data = editor.get(user);
        for position in 0..data.operands.len() {
            let used = editor.operand(user, position);
            needed[used] |= !data.is_phi() || editor.block_of(used) != Some(data.targets[position]);
        }
    }
    needed
}
