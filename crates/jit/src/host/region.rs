//! Address ranges that are reserved once for the process, and handed out in blocks.

use std::io;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// Any two addresses in a region are less than 32 bits apart.
const REGION_SIZE: usize = 1 << 30;
/// A cache line. Smaller blocks are aligned to their size.
pub(super) const BLOCK_ALIGN: usize = 64;

pub(super) struct Region {
    start: usize,
    /// Where the same bytes can be written.
    writable: usize,
    blocks: Mutex<Blocks>,
}

#[derive(Default)]
struct Blocks {
    end: usize,
    /// The offsets of the free blocks of each size.
    free: FxHashMap<usize, Vec<usize>>,
}

/// Some bytes of a region.
pub(super) struct Block {
    region: &'static Region,
    offset: usize,
    pub(super) size: usize,
}

impl Region {
    /// It is mapped twice, once to be run and once to be written, so that no page ever changes its
    /// protection under a running thread.
    pub(super) fn for_code() -> Option<Region> {
        // SAFETY: These calls concern only a new file.
        let (start, writable) = unsafe {
            let file = libc::memfd_create(c"chrec-code".as_ptr(), libc::MFD_CLOEXEC);
            let is_ready = file >= 0 && libc::ftruncate(file, REGION_SIZE as libc::off_t) == 0;
            let view = |access| map(access, libc::MAP_SHARED, file).filter(|_| is_ready);
            let views = (view(libc::PROT_EXEC), view(libc::PROT_WRITE));
            libc::close(file);
            views
        };
        Some(Region { start: start?, writable: writable?, blocks: Mutex::default() })
    }

    pub(super) fn for_data() -> Option<Region> {
        let start = map(
            libc::PROT_WRITE,
            libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE,
            -1,
        )?;
        Some(Region { start, writable: start, blocks: Mutex::default() })
    }

    pub(super) fn contains(&self, address: usize) -> bool {
        address.wrapping_sub(self.start) < REGION_SIZE
    }

    /// A block of at least `length` bytes, which may hold anything.
    pub(super) fn allocate(&'static self, length: usize) -> io::Result<Block> {
        // Four sizes for each doubling, so that freed blocks are used again and little is wasted.
        let rounded = length.next_power_of_two();
        let size =
            length.max(1).next_multiple_of((rounded / 8).max(rounded.clamp(16, BLOCK_ALIGN)));
        let mut blocks = self.blocks.lock().unwrap_or_else(PoisonError::into_inner);
        let reused = blocks.free.get_mut(&size).and_then(Vec::pop);
        let offset = reused.unwrap_or(blocks.end.next_multiple_of(size.min(BLOCK_ALIGN)));
        if offset + size > REGION_SIZE {
            return Err(io::Error::other("there is more than 1 GiB of machine code"));
        }
        blocks.end = blocks.end.max(offset + size);
        Ok(Block { region: self, offset, size })
    }
}

fn map(access: libc::c_int, flags: libc::c_int, file: libc::c_int) -> Option<usize> {
    // SAFETY: The system picks addresses that nothing uses.
    let start = unsafe {
        libc::mmap(std::ptr::null_mut(), REGION_SIZE, access | libc::PROT_READ, flags, file, 0)
    };
    (start != libc::MAP_FAILED).then_some(start as usize)
}

impl Block {
    pub(super) fn address(&self) -> usize {
        self.region.start + self.offset
    }

    pub(super) fn writable(&self) -> *mut u8 {
        (self.region.writable + self.offset) as *mut u8
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        let mut blocks = self.region.blocks.lock().unwrap_or_else(PoisonError::into_inner);
        blocks.free.entry(self.size).or_default().push(self.offset);
    }
}
