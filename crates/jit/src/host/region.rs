//! One range of addresses for the whole process, which is handed out in blocks.
//!
//! Any two addresses in it are less than 32 bits apart, so a stub can reach its slot, and a table
//! can hold the distance to a function or a variable. All code is within the reach of a direct
//! call, and a signal handler can tell it by its address.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashMap;

use super::frame_table::FrameSlot;
use super::processor::CALL_REACH;
use super::system::Lock;
use super::system::pages::{self, Access, Mapping};
use crate::LinkError;

/// Under a limit on address space, the regions take one part in so many, and the program the rest.
const SHARE_OF_LIMIT: usize = 8;
const MIN_TOTAL_SIZE: usize = 4 << 20;
/// How far a 32-bit distance reaches.
const MAX_TOTAL_SIZE: usize = 1 << 31;
/// A region is made accessible in steps of this size, since only that counts as committed memory.
const GROWTH: usize = 64 << 10;
/// Blocks of this size and more start on a cache line. Smaller ones are aligned to their size.
const CACHE_LINE: usize = 64;
/// The bounds on a slab of blocks for code.
const MIN_SLAB: usize = 1 << 10;
const MAX_SLAB: usize = 1 << 20;

#[derive(Clone, Copy)]
pub(super) enum Use {
    Code,
    /// Where stubs keep their targets: away from variables, which are written often and may
    /// overflow.
    Slots,
    Data,
}

/// Where each region starts, in the order of [`Use`], and where the last ends. All zero at first.
static BOUNDS: [AtomicUsize; 4] = [const { AtomicUsize::new(0) }; 4];
static REGIONS: Lock<Option<[Region; 3]>> = Lock::new(None);

/// Whether this is the address of generated code or of a stub. A signal handler may ask.
pub(super) fn is_generated(address: usize) -> bool {
    code_range().contains(&address)
}

/// The addresses of all generated code. It is empty before the first block is made.
pub(super) fn code_range() -> Range<usize> {
    BOUNDS[0].load(Relaxed)..BOUNDS[1].load(Relaxed)
}

/// Whether a 32-bit distance leads from any block to this address.
pub(crate) fn is_near(address: usize) -> bool {
    (BOUNDS[0].load(Relaxed)..BOUNDS[3].load(Relaxed)).contains(&address)
}

struct Region {
    /// What has never been handed out.
    unused: Range<usize>,
    accessible_end: usize,
    /// The addresses of the free blocks of each size and alignment.
    free: FxHashMap<(usize, usize), Vec<usize>>,
    /// The blocks for functions, by their size.
    slabs: FxHashMap<usize, Slabs>,
    /// What is left of the latest slab for stubs and thunks, and how large all of those are.
    thunk_room: Range<usize>,
    thunk_bytes: usize,
}

/// Blocks of one size, each with its place in an unwind table. They are made many at a time, and
/// each slab is as large as all before it, so there are few tables.
#[derive(Default)]
struct Slabs {
    bytes: usize,
    free: Vec<(usize, FrameSlot)>,
}

/// Some bytes of a region. They may hold anything at first.
pub(super) struct Block {
    purpose: Use,
    address: usize,
    size: usize,
    align: usize,
    /// Only a function's block has one.
    pub(super) frame: Option<FrameSlot>,
}

impl Block {
    /// At least `length` bytes, at a multiple of `align`, which is a power of two. Code in such a
    /// block must only jump, and make no frame.
    pub(super) fn new(purpose: Use, length: usize, align: usize) -> Result<Block, LinkError> {
        let (size, least_align) = size_class(length);
        let align = align.max(least_align);
        with_region(purpose, |region| {
            let address = match region.free.get_mut(&(size, align)).and_then(Vec::pop) {
                Some(address) => address,
                None if matches!(purpose, Use::Code) => region.add_thunk(size, align)?,
                None => region.grow(purpose, size, align)?,
            };
            Ok(Block { purpose, address, size, align, frame: None })
        })
    }

    /// At least `length` bytes of code that the unwinder can find.
    pub(super) fn for_function(length: usize) -> Result<Block, LinkError> {
        let (purpose, (size, align)) = (Use::Code, size_class(length.max(16)));
        with_region(purpose, |region| {
            loop {
                if let Some((address, frame)) = region.slabs.entry(size).or_default().free.pop() {
                    return Ok(Block { purpose, address, size, align, frame: Some(frame) });
                }
                region.add_slab(size, align)?;
            }
        })
    }

    pub(super) fn range(&self) -> Range<usize> {
        self.address..self.address + self.size
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        if let Some(regions) = &mut *REGIONS.lock() {
            let region = &mut regions[self.purpose as usize];
            match self.frame.take() {
                Some(frame) => {
                    region.slabs.entry(self.size).or_default().free.push((self.address, frame))
                }
                None => region.free.entry((self.size, self.align)).or_default().push(self.address),
            }
        }
    }
}

/// The size and the least alignment of a block for `length` bytes. There are four sizes for each
/// doubling, so that freed blocks are used again and little is wasted.
fn size_class(length: usize) -> (usize, usize) {
    let rounded = length.next_power_of_two();
    let align = rounded.clamp(8, CACHE_LINE);
    (length.max(1).next_multiple_of(align.max(rounded / 8)), align)
}

fn with_region<T>(
    purpose: Use,
    work: impl FnOnce(&mut Region) -> Result<T, LinkError>,
) -> Result<T, LinkError> {
    let mut regions = REGIONS.lock();
    let regions = match &mut *regions {
        Some(regions) => regions,
        none => none.insert(reserve()?),
    };
    work(&mut regions[purpose as usize])
}

impl Region {
    fn add_slab(&mut self, size: usize, align: usize) -> Result<(), LinkError> {
        let count = (self.next_slab_size(self.slabs[&size].bytes) / size).max(1);
        let start = self.grow(Use::Code, count * size, align)?;
        let slabs = self.slabs.entry(size).or_default();
        slabs.bytes += count * size;
        let frames = FrameSlot::register_table(start, size, count).enumerate().rev();
        slabs.free.extend(frames.map(|(index, frame)| (start + index * size, frame)));
        Ok(())
    }

    /// A signal may come in a stub, so the unwinder must find that too. One entry without
    /// instructions serves a whole slab of them, since the stack is as their caller has left it.
    fn add_thunk(&mut self, size: usize, align: usize) -> Result<usize, LinkError> {
        if self.thunk_room.start.next_multiple_of(align) + size > self.thunk_room.end {
            let bytes = self.next_slab_size(self.thunk_bytes).max(size);
            let start = self.grow(Use::Code, bytes, align)?;
            _ = FrameSlot::register_table(start, bytes, 1);
            self.thunk_room = start..start + bytes;
            self.thunk_bytes += bytes;
        }
        let address = self.thunk_room.start.next_multiple_of(align);
        self.thunk_room.start = address + size;
        Ok(address)
    }

    /// The last of the room must not go to blocks that nobody may need.
    fn next_slab_size(&self, bytes_so_far: usize) -> usize {
        bytes_so_far.clamp(MIN_SLAB, MAX_SLAB).min(self.unused.len() / 64)
    }

    fn grow(&mut self, purpose: Use, size: usize, align: usize) -> Result<usize, LinkError> {
        let start = self.unused.start.next_multiple_of(align);
        if size > self.unused.end.saturating_sub(start) {
            return Err(LinkError::OutOfAddressSpace);
        }
        if start + size > self.accessible_end {
            let end = (start + size).next_multiple_of(GROWTH).min(self.unused.end);
            let access = match purpose {
                Use::Code => Access::Execute,
                Use::Slots | Use::Data => Access::Write,
            };
            // SAFETY: The pages are the region's, and nobody could access them before.
            unsafe { pages::protect(self.accessible_end..end, access)? };
            self.accessible_end = end;
        }
        self.unused.start = start + size;
        Ok(start)
    }
}

fn reserve() -> Result<[Region; 3], LinkError> {
    let wanted =
        (pages::address_space_limit() / SHARE_OF_LIMIT).clamp(MIN_TOTAL_SIZE, MAX_TOTAL_SIZE);
    let mut total = 1 << wanted.ilog2();
    let mapping = loop {
        match Mapping::new(total, Access::None) {
            Ok(mapping) => break mapping,
            Err(error) if total == MIN_TOTAL_SIZE => return Err(error.into()),
            Err(_) => total /= 2,
        }
    };
    let Range { start, end } = mapping.range();
    std::mem::forget(mapping);
    // The last page stays out of use, so that even the end of a block is within reach.
    let code_end = start + CALL_REACH.min(total / 2);
    let bounds = [start, code_end, code_end + total / 16, end - pages::page_size()];
    for (bound, address) in BOUNDS.iter().zip(bounds) {
        bound.store(address, Relaxed);
    }
    Ok(std::array::from_fn(|index| Region {
        unused: bounds[index]..bounds[index + 1],
        accessible_end: bounds[index],
        free: FxHashMap::default(),
        slabs: FxHashMap::default(),
        thunk_room: 0..0,
        thunk_bytes: 0,
    }))
}
