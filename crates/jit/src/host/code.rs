//! Executable memory.
//!
//! It is private to the process, so a forked child has its own. A page is writable only while new
//! code is copied into it, and stays executable meanwhile for the threads that run its other
//! blocks.

use std::ops::Range;
use std::sync::Arc;

use super::frame_table::FrameSlot;
use super::processor::{HAS_COHERENT_CODE, flush_code};
use super::region::{Block, Use};
use super::system::pages::{Access, page_size, protect};
use super::system::{Gate, barrier, tools};
use crate::{LinkError, Name};

/// A block of executable memory.
pub(crate) struct Code(Arc<Block>);

impl Code {
    /// Room for a function, which is filled once the addresses of all that it calls are known.
    pub(crate) fn for_function(length: usize) -> Result<Code, LinkError> {
        Ok(Code(Arc::new(Block::for_function(length)?)))
    }

    pub(super) fn frame(&self) -> Option<&FrameSlot> {
        self.0.frame.as_ref()
    }

    pub(crate) fn range(&self) -> Range<usize> {
        self.0.range()
    }
}

/// Code that has its addresses and is yet to be written, which takes two system calls for each run
/// of pages. Nothing may lead to it until then.
#[derive(Default)]
pub(crate) struct CodeBatch {
    /// It shares the blocks, so that none gets another owner before it is written.
    writes: Vec<(Arc<Block>, Vec<u8>)>,
    /// The functions that a debugger or a profiler is to be told of.
    symbols: Vec<(Name, Range<usize>)>,
}

impl CodeBatch {
    /// A block that is to hold `bytes`, once `relocate` has fitted them to its address.
    pub(super) fn add(
        &mut self,
        mut bytes: Vec<u8>,
        align: usize,
        relocate: impl FnOnce(&mut [u8], usize),
    ) -> Result<Code, LinkError> {
        let code = Code(Arc::new(Block::new(Use::Code, bytes.len(), align)?));
        relocate(&mut bytes, code.range().start);
        self.fill(&code, bytes);
        Ok(code)
    }

    /// Has `bytes` written to a block that nothing runs yet.
    pub(super) fn fill(&mut self, code: &Code, bytes: Vec<u8>) {
        assert!(bytes.len() <= code.range().len());
        self.writes.push((Arc::clone(&code.0), bytes));
    }

    /// Says that these offsets of `code` will hold a function, if any tool wants to know.
    pub(super) fn name(&mut self, code: &Code, name: &Name, offsets: Range<usize>) {
        if tools::are_wanted() {
            let start = code.range().start;
            self.symbols.push((name.clone(), start + offsets.start..start + offsets.end));
            // They take an address to have one name for good, so the block is never used again.
            std::mem::forget(Arc::clone(&code.0));
        }
    }

    pub(crate) fn write(mut self) -> Result<(), LinkError> {
        if self.writes.is_empty() {
            return Ok(());
        }
        self.writes.sort_unstable_by_key(|(block, _)| block.range().start);
        let page = page_size();
        let pages = |block: &Block| {
            let Range { start, end } = block.range();
            start - start % page..end.next_multiple_of(page)
        };
        // Another thread must not take the right to write away from a page that they share.
        let _gate = Gate::enter();
        for run in self.writes.chunk_by(|(low, _), (high, _)| pages(high).start <= pages(low).end) {
            let all = pages(&run[0].0).start..pages(&run[run.len() - 1].0).end;
            // SAFETY: The pages are the code region's and stay executable. Each block is long
            // enough for its bytes, and nothing runs it yet.
            unsafe {
                protect(all.clone(), Access::WriteAndExecute)?;
                for (block, bytes) in run {
                    (block.range().start as *mut u8).copy_from(bytes.as_ptr(), bytes.len());
                    flush_code(block.range());
                }
                protect(all, Access::Execute)?;
            }
        }
        if !HAS_COHERENT_CODE {
            barrier::refetch_code();
        }
        if !self.symbols.is_empty() {
            tools::announce(&self.symbols)?;
        }
        Ok(())
    }
}
