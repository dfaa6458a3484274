//! Tells the system's unwinder about compiled functions.
//!
//! The unwinder takes tables in the format of `.eh_frame`, with one *frame description entry* (FDE)
//! for each range of code. It wants few tables, since its time grows with the square of their
//! number, and they must not overlap. Nor can one be taken back safely while another thread
//! unwinds.
//!
//! So a table describes a slab of blocks, and is registered once. Each block keeps its entry and
//! its range for good. The rest of the entry is written anew for each function that moves into the
//! block, at a time when no frame can be in there.

use std::sync::LazyLock;

use super::exceptions::dispatching_personality;
use super::processor::backend::FRAME_ENTRY_SIZE as ENTRY_SIZE;
use super::system::unwinder::__register_frame;
use crate::compile::common_information_entry;

/// The fields of an entry: its length, the distance back to the common entry, the start and the
/// length of the code, and the length of what follows before the instructions.
const HEADER_SIZE: usize = 4 + 4 + 8 + 8 + 1;
const LSDA_SIZE: usize = size_of::<usize>();
/// How many bytes of call frame instructions an entry holds.
pub(crate) const MAX_FRAME_INSTRUCTIONS: usize = ENTRY_SIZE - HEADER_SIZE - LSDA_SIZE;

/// The address of one block's entry.
pub(super) struct FrameSlot(usize);

impl FrameSlot {
    /// Registers a table for `count` blocks of `size` bytes from `start` on, and gives their
    /// entries.
    pub(super) fn register_table(
        start: usize,
        size: usize,
        count: usize,
    ) -> impl DoubleEndedIterator<Item = FrameSlot> + ExactSizeIterator {
        static COMMON: LazyLock<Vec<u8>> = LazyLock::new(|| {
            common_information_entry(dispatching_personality as *const () as usize)
        });
        let mut table = Vec::with_capacity(COMMON.len() + count * ENTRY_SIZE + 4);
        table.extend(&*COMMON);
        for index in 0..count {
            let offset = table.len();
            table.extend((ENTRY_SIZE as u32 - 4).to_ne_bytes());
            table.extend((offset as u32 + 4).to_ne_bytes());
            table.extend((start + index * size).to_ne_bytes());
            table.extend(size.to_ne_bytes());
            table.push(LSDA_SIZE as u8);
            table.resize(offset + ENTRY_SIZE, 0);
        }
        // An entry of no length ends the table.
        table.extend([0; 4]);
        let table = table.leak().as_mut_ptr();
        // SAFETY: The table is well formed, and is never freed.
        unsafe { __register_frame(table) };
        let first = table as usize + COMMON.len();
        (0..count).map(move |index| FrameSlot(first + index * ENTRY_SIZE))
    }

    /// `lsda` is the address of the function's table of landing pads, or zero.
    ///
    /// # Safety
    ///
    /// No frame may be in the entry's block.
    pub(super) unsafe fn describe(&self, lsda: usize, instructions: &[u8]) {
        // Zero is the instruction that does nothing.
        let mut tail = [0; LSDA_SIZE + MAX_FRAME_INSTRUCTIONS];
        tail[..LSDA_SIZE].copy_from_slice(&lsda.to_ne_bytes());
        tail[LSDA_SIZE..][..instructions.len()].copy_from_slice(instructions);
        // SAFETY: These bytes are the entry's own, and are read only for a frame in its block.
        unsafe { ((self.0 + HEADER_SIZE) as *mut u8).copy_from(tail.as_ptr(), tail.len()) };
    }
}
