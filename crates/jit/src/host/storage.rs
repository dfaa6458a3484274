//! Memory that generated code reads and writes.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::LazyLock;

use super::region::{BLOCK_ALIGN, Block, Region};

/// Storage up to this size lies close together, so that tables can hold 32-bit distances to it.
const MAX_NEAR_SIZE: usize = 1 << 20;

/// Zeroed bytes at a fixed address. Rust holds no reference to them, since a program may be
/// changing them at any time.
pub(crate) struct Storage {
    address: usize,
    layout: Layout,
    /// `None` if it came from the system's allocator.
    block: Option<Block>,
}

impl Storage {
    pub(crate) fn new(size: usize, align: usize) -> Option<Storage> {
        let layout = Layout::from_size_align(size.max(1), align.max(16)).ok()?;
        static NEAR: LazyLock<Option<Region>> = LazyLock::new(Region::for_data);
        let near = NEAR.as_ref().filter(|_| size <= MAX_NEAR_SIZE && align <= BLOCK_ALIGN);
        if let Some(block) = near.and_then(|region| region.allocate(size.max(align)).ok()) {
            let storage = Storage { address: block.address(), layout, block: Some(block) };
            storage.clear(0);
            return Some(storage);
        }
        // SAFETY: The size is not zero.
        let address = unsafe { System.alloc_zeroed(layout) } as usize;
        (address != 0).then(|| Storage { address, layout, block: None })
    }

    pub(crate) fn address(&self) -> usize {
        self.address
    }

    pub(crate) fn size(&self) -> usize {
        self.layout.size()
    }

    pub(crate) fn fits(&self, size: usize, align: usize) -> bool {
        size <= self.size() && self.address.is_multiple_of(align)
    }

    pub(crate) fn write(&self, offset: usize, bytes: &[u8]) {
        // SAFETY: `at` checks the range.
        unsafe { self.at(offset, bytes.len()).copy_from(bytes.as_ptr(), bytes.len()) }
    }

    pub(crate) fn read(&self, offset: usize, bytes: &mut [u8]) {
        // SAFETY: `at` checks the range.
        unsafe { self.at(offset, bytes.len()).copy_to(bytes.as_mut_ptr(), bytes.len()) }
    }

    /// Zeroes the bytes from `offset` on.
    pub(crate) fn clear(&self, offset: usize) {
        let length = self.size() - offset;
        // SAFETY: `at` checks the range.
        unsafe { self.at(offset, length).write_bytes(0, length) }
    }

    fn at(&self, offset: usize, length: usize) -> *mut u8 {
        assert!(offset <= self.size() && length <= self.size() - offset);
        (self.address + offset) as *mut u8
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if self.block.is_none() {
            // SAFETY: `new` allocated it with this layout.
            unsafe { System.dealloc(self.address as *mut u8, self.layout) }
        }
    }
}
