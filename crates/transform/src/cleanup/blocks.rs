//! Joins blocks that follow one another, and leads edges past empty ones.

use chrec_ir::{BlockId, Editor, Op, Position, Table};
use smallvec::SmallVec;

/// How many edges a block may have for an empty block before it to be bypassed.
const MAX_EDGES: usize = 16;

/// Appends a block to its only predecessor if that just jumps to it and `allow` agrees.
/// No block may be unreachable. Says whether it merged any.
pub(crate) fn merge_blocks(
    editor: &mut Editor,
    mut allow: impl FnMut(&mut Editor, BlockId, BlockId) -> bool,
) -> bool {
    let mut edges_in = Table::filled(editor.block_count(), 0_u32);
    editor
        .blocks()
        .flat_map(|block| editor.successors(block))
        .for_each(|&next| edges_in[next] += 1);
    let mut merged = false;
    // Each chain is merged from its top, so that no instruction moves twice.
    for block in super::propagate::Walk::of(editor).order {
        while editor.first(block).is_some()
            && let jump = editor.terminator(block)
            && editor[jump].op == Op::Jump
            && let next = editor[jump].targets[0]
            && edges_in[next] == 1
            && !editor.is_address_taken(next)
            && allow(editor, block, next)
        {
            editor.remove(jump);
            while let Some(value) = editor.first(next) {
                match editor[value].op {
                    Op::Phi => editor.replace(value, editor[value].operands[0]),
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

/// Removes the blocks that only jump, where `allow` agrees. Says whether it removed any.
pub(crate) fn bypass_empty_blocks(
    editor: &mut Editor,
    allow: impl Fn(&Editor, BlockId) -> bool,
) -> bool {
    let mut predecessors = Table::filled(editor.block_count(), SmallVec::<[BlockId; 4]>::new());
    let blocks: Vec<BlockId> = editor.blocks().collect();
    for &block in &blocks {
        editor.successors(block).iter().for_each(|&next| predecessors[next].push(block));
    }
    let mut removed = false;
    for &block in &blocks[1..] {
        let Some(jump) = editor.first(block).filter(|&first| editor[first].op == Op::Jump) else {
            continue;
        };
        let next = editor[jump].targets[0];
        if next == block
            || editor[jump].notes.is_some()
            || editor.is_address_taken(block)
            || !allow(editor, block)
        {
            continue;
        }
        let phis = editor.phis(next);
        let is_plain = |&from: &BlockId| {
            matches!(
                editor[editor.terminator(from)].op,
                Op::Jump | Op::Branch | Op::Switch | Op::Invoke(_)
            )
        };
        // A phi cannot take two values from one block.
        let clashes = |from: &BlockId| predecessors[next].contains(from);
        let crowded = predecessors[block].len().max(predecessors[next].len()) > MAX_EDGES;
        if crowded
            || !predecessors[block].iter().all(is_plain)
            || !phis.is_empty() && predecessors[block].iter().any(clashes)
        {
            continue;
        }
        let sources = std::mem::take(&mut predecessors[block]);
        for phi in phis {
            let Some(value) = editor[phi].incoming_from(block) else { continue };
            editor[phi].retarget(block, sources[0]);
            sources[1..].iter().for_each(|&from| editor[phi].add_incoming(from, value));
        }
        sources.iter().for_each(|&from| editor.terminator_mut(from).retarget(block, next));
        predecessors[next].retain(|from| *from != block);
        predecessors[next].extend(sources);
        editor.remove(jump);
        removed = true;
    }
    removed
}
