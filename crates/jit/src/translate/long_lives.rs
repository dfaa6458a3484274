//! Chooses the values of a huge function that are kept in memory from the start.
//!
//! The register allocator works for each value in each block that it is live in. With thousands of
//! values alive across thousands of blocks that takes gigabytes, only to spill nearly all of them.

use chrec_analysis::Flow;
use chrec_ir::{BlockId, Table, ValueId};

/// How many pairs of a value and a block any function may have, and how many more for each value.
const FREE_PAIRS: usize = 1 << 18;
const PAIRS_PER_VALUE: usize = 8;

#[derive(Clone, Copy, Default)]
struct Life {
    /// Positions in the order of the blocks.
    first: usize,
    last: usize,
    uses: usize,
}

/// The values that cover the most blocks for each use, until the rest are within the budget.
/// `order` has each loop in one piece.
pub(super) fn overlong_lives(flow: &Flow, order: &[BlockId]) -> Vec<ValueId> {
    let count = flow.body.value_count();
    let budget = FREE_PAIRS + PAIRS_PER_VALUE * count;
    if count * order.len() <= budget {
        return Vec::new();
    }
    let lives = lives(flow, order);
    let length = |value: ValueId| lives[value].last - lives[value].first;
    let mut values: Vec<ValueId> = lives.ids().filter(|&value| length(value) > 0).collect();
    let mut pairs: usize = values.iter().map(|&value| length(value)).sum();
    if pairs <= budget {
        return Vec::new();
    }
    values.sort_by_key(|&value| length(value) / lives[value].uses);
    let mut chosen = Vec::new();
    while let Some(value) = values.pop_if(|_| pairs > budget) {
        pairs -= length(value);
        chosen.push(value);
    }
    chosen
}

/// An estimate: a value lives from its block to its last use, or to the end of the loop around that.
fn lives(flow: &Flow, order: &[BlockId]) -> Table<ValueId, Life> {
    let (body, loops) = (&*flow.body, &flow.loops);
    let mut positions = Table::filled(body.block_count(), 0);
    for (position, &block) in order.iter().enumerate() {
        positions[block] = position;
    }
    let mut lives = Table::filled(body.value_count(), Life::default());
    let mut note_use = |value: ValueId, block: BlockId| {
        // Constants and the addresses of allocas are made again at each use.
        if body.get(value).is_constant() || body.op(value) == chrec_ir::Op::Alloca {
            return;
        }
        let home = body.block_of(value).unwrap_or(body.entry());
        let around = loops.ancestors(loops.innermost(block));
        let end = match around.take_while(|&id| !loops.contains(id, home)).last() {
            Some(id) => positions[loops[id].header] + loops.blocks(id).len(),
            None => positions[block],
        };
        let (life, first) = (&mut lives[value], positions[home]);
        *life = Life { first, last: life.last.max(end).max(first), uses: life.uses + 1 };
    };
    for &block in order {
        for data in body.instructions(block).map(|value| body.get(value)) {
            if data.is_phi() {
                data.incoming().for_each(|(from, value)| note_use(value, from));
            } else {
                data.operands.iter().for_each(|&value| note_use(value, block));
            }
        }
    }
    lives
}
