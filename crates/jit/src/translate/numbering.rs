//! Puts the instructions of a body in one line.

use std::ops::Range;

use chrec_ir::{BlockId, Body, Table, ValueId};

/// Positions that rise through the blocks in some order. Parameters, and all that is not in those
/// blocks, are at zero.
pub(super) struct Numbering {
    pub(super) values: Table<ValueId, u32>,
    pub(super) blocks: Table<BlockId, Range<u32>>,
    pub(super) count: usize,
}

impl Numbering {
    pub(super) fn new(body: &Body, order: &[BlockId]) -> Numbering {
        let mut values = Table::filled(body.value_count(), 0);
        let mut blocks = Table::filled(body.block_count(), 0..0);
        let mut next = 1;
        for &block in order {
            let start = next;
            for value in body.instructions(block) {
                values[value] = next;
                next += 1;
            }
            blocks[block] = start..next;
        }
        Numbering { values, blocks, count: next as usize }
    }
}
