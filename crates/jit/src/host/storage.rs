//! Memory that generated code reads and writes.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use super::region::{Block, Use};
use super::system::pages::{self, Access, Mapping};
use crate::LinkError;

/// Storage up to this size and alignment lies near the code, so that tables can hold distances to
/// it.
const MAX_NEAR_SIZE: usize = 16 << 20;
const MAX_NEAR_ALIGN: usize = 4096;
const MIN_ALIGN: usize = 16;
/// From this size on, it is cheaper to give pages back than to write zeros to them.
const MIN_DISCARDED: usize = 16 << 10;

/// Zeroed bytes at a fixed address, which take no memory until they are touched.
///
/// A program may be changing them at any time, so Rust holds no reference to them and every access
/// is atomic. Each is as wide as the alignment allows, so that no scalar is seen half written.
pub(crate) struct Storage {
    range: Range<usize>,
    owner: Owner,
}

enum Owner {
    Near { _block: Block },
    Far { _mapping: Mapping },
}

impl Storage {
    pub(crate) fn new(size: usize, align: usize) -> Result<Storage, LinkError> {
        let align = align.max(MIN_ALIGN);
        if size <= MAX_NEAR_SIZE
            && align <= MAX_NEAR_ALIGN
            && let Ok(block) = Block::new(Use::Data, size.max(MIN_ALIGN), align)
        {
            let storage = Storage { range: block.range(), owner: Owner::Near { _block: block } };
            storage.clear(0..storage.size());
            return Ok(storage);
        }
        let mapping = Mapping::new(size + align, Access::Write)?;
        let start = mapping.range().start.next_multiple_of(align);
        Ok(Storage { range: start..start + size, owner: Owner::Far { _mapping: mapping } })
    }

    pub(crate) fn address(&self) -> usize {
        self.range.start
    }

    pub(crate) fn size(&self) -> usize {
        self.range.len()
    }

    pub(crate) fn fits(&self, size: usize, align: usize) -> bool {
        size <= self.size() && self.address().is_multiple_of(align)
    }

    pub(crate) fn read(&self, offset: usize, bytes: &mut [u8]) {
        for (start, width) in self.pieces(offset, bytes.len()) {
            let address = self.address() + offset + start;
            // SAFETY: `pieces` keeps within the storage, and aligns each piece to its width.
            let word = unsafe {
                match width {
                    8 => AtomicU64::from_ptr(address as _).load(Acquire),
                    4 => AtomicU32::from_ptr(address as _).load(Acquire).into(),
                    2 => AtomicU16::from_ptr(address as _).load(Acquire).into(),
                    _ => AtomicU8::from_ptr(address as _).load(Acquire).into(),
                }
            };
            bytes[start..][..width].copy_from_slice(&word.to_le_bytes()[..width]);
        }
    }

    pub(crate) fn write(&self, offset: usize, bytes: &[u8]) {
        for (start, width) in self.pieces(offset, bytes.len()) {
            let mut word = [0; 8];
            word[..width].copy_from_slice(&bytes[start..][..width]);
            let (address, word) = (self.address() + offset + start, u64::from_le_bytes(word));
            // SAFETY: As in `read`.
            unsafe {
                match width {
                    8 => AtomicU64::from_ptr(address as _).store(word, Release),
                    4 => AtomicU32::from_ptr(address as _).store(word as u32, Release),
                    2 => AtomicU16::from_ptr(address as _).store(word as u16, Release),
                    _ => AtomicU8::from_ptr(address as _).store(word as u8, Release),
                }
            }
        }
    }

    /// Makes this storage, which is all zeros, start as `source` does. Pages of zeros stay
    /// untouched.
    pub(super) fn copy_onto_zeros(&self, source: &Storage) {
        let mut buffer = [0; 256];
        for offset in (0..source.size()).step_by(buffer.len()) {
            let piece = &mut buffer[..(source.size() - offset).min(256)];
            source.read(offset, piece);
            if piece.iter().any(|&byte| byte != 0) {
                self.write(offset, piece);
            }
        }
    }

    /// Replaces the pointer at `offset`, unless the program has put another there than `old`.
    pub(crate) fn replace_pointer(&self, offset: usize, old: usize, new: usize) {
        let (address, mut present) = (self.address() + offset, [0; 8]);
        self.read(offset, &mut present);
        if usize::from_le_bytes(present) != old {
            return;
        }
        if !address.is_multiple_of(8) {
            return self.write(offset, &new.to_le_bytes());
        }
        // SAFETY: `read` has checked the range, and the word is aligned.
        let word = unsafe { AtomicU64::from_ptr(address as _) };
        _ = word.compare_exchange(old as u64, new as u64, Release, Relaxed);
    }

    /// Zeroes these bytes, without making large runs of them resident.
    pub(crate) fn clear(&self, offsets: Range<usize>) {
        assert!(offsets.start <= offsets.end && offsets.end <= self.size());
        let all = self.address() + offsets.start..self.address() + offsets.end;
        match discard_pages_within(all.clone()) {
            Some(pages) => {
                self.write_zeros(all.start..pages.start);
                self.write_zeros(pages.end..all.end);
            }
            None => self.write_zeros(all),
        }
    }

    fn write_zeros(&self, addresses: Range<usize>) {
        static ZEROS: [u8; 4096] = [0; 4096];
        for start in addresses.clone().step_by(ZEROS.len()) {
            self.write(start - self.address(), &ZEROS[..ZEROS.len().min(addresses.end - start)]);
        }
    }

    /// The widest aligned accesses that cover `length` bytes at `offset`: where each starts among
    /// those bytes, and its width.
    fn pieces(&self, offset: usize, length: usize) -> impl Iterator<Item = (usize, usize)> {
        assert!(offset <= self.size() && length <= self.size() - offset);
        let (first, mut done) = (self.address() + offset, 0);
        std::iter::from_fn(move || {
            let fitting = (length - done).checked_ilog2()?;
            let width = 1 << fitting.min((first + done).trailing_zeros()).min(3);
            done += width;
            Some((done - width, width))
        })
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        if let Owner::Near { .. } = self.owner {
            discard_pages_within(self.range.clone());
        }
    }
}

/// Zeroes the whole pages in a part of some storage, if they are many, and gives them.
fn discard_pages_within(part: Range<usize>) -> Option<Range<usize>> {
    let page = pages::page_size();
    let pages = part.start.next_multiple_of(page)..part.end - part.end % page;
    // SAFETY: All storage lies in mappings, and Rust holds no reference to it.
    if pages.len() < MIN_DISCARDED || unsafe { pages::discard(pages.clone()) }.is_err() {
        return None;
    }
    Some(pages)
}
