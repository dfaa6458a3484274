//! A fixed address that jumps to a target that can be changed at any time.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use super::code::{Code, CodeBatch};
use super::processor::encode::{self, STUB_SIZE};
use super::region::{Block, Use};
use super::system::Lock;
use super::{Routine, reclaim};
use crate::LinkError;

/// What a program can see of a function through its address, which is that of a stub.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EntryLayout {
    /// A power of two, and no less than that of [`EntryLayout::PLAIN`].
    pub(crate) align: usize,
    /// The bytes just before the address.
    pub(crate) prefix: Vec<u8>,
}

impl EntryLayout {
    /// What every stub and every function's own code has.
    pub(crate) const PLAIN: EntryLayout = EntryLayout { align: 16, prefix: Vec::new() };
}

/// Writing code takes two system calls, so stubs of the plain layout are written so many at a time.
const STUBS_PER_WRITE: usize = 64;

/// The stubs of the plain layout that have been written, and never used.
static SPARE: Lock<Vec<Stub>> = Lock::new(Vec::new());

pub(crate) struct Stub {
    address: usize,
    _code: Code,
    /// The word that the jump reads. It is data, so a redefinition changes no code that is running.
    slot: Block,
    target: Lock<Option<Published>>,
}

/// A routine that a stub leads to.
pub(super) struct Published {
    pub(super) routine: Arc<Routine>,
    /// The epoch in which the stub began to.
    pub(super) since: u64,
}

impl Stub {
    /// Its target is null until `Instance::redirect` gives it one.
    pub(crate) fn new(batch: &mut CodeBatch, layout: &EntryLayout) -> Result<Stub, LinkError> {
        if *layout != EntryLayout::PLAIN {
            return Stub::add_to(batch, layout);
        }
        let mut spare = SPARE.lock();
        if spare.is_empty() {
            let mut batch = CodeBatch::default();
            let stubs = (0..STUBS_PER_WRITE).map(|_| Stub::add_to(&mut batch, layout));
            let stubs = stubs.collect::<Result<_, _>>()?;
            batch.write()?;
            *spare = stubs;
        }
        Ok(spare.pop().expect("it has been filled"))
    }

    fn add_to(batch: &mut CodeBatch, layout: &EntryLayout) -> Result<Stub, LinkError> {
        let slot = Block::new(Use::Slots, size_of::<usize>(), align_of::<usize>())?;
        let entry = layout.prefix.len().next_multiple_of(layout.align);
        let mut bytes = vec![0; entry + STUB_SIZE];
        bytes[entry - layout.prefix.len()..entry].copy_from_slice(&layout.prefix);
        let code = batch.add(bytes, layout.align, |bytes, start| {
            bytes[entry..].copy_from_slice(&encode::stub(start + entry, slot.range().start));
        })?;
        let stub = Stub {
            address: code.range().start + entry,
            _code: code,
            slot,
            target: Lock::new(None),
        };
        stub.slot().store(0, SeqCst);
        Ok(stub)
    }

    #[inline]
    pub(crate) fn address(&self) -> usize {
        self.address
    }

    pub(crate) fn has_target(&self) -> bool {
        self.slot().load(SeqCst) != 0
    }

    /// Gives the old target, which calls may still be in.
    #[must_use]
    pub(super) fn set(&self, routine: Arc<Routine>) -> Option<Published> {
        let (mut target, since) = (self.target.lock(), reclaim::epoch());
        self.slot().store(routine.address(), SeqCst);
        target.replace(Published { routine, since })
    }

    fn slot(&self) -> &AtomicUsize {
        // SAFETY: The stub owns these aligned bytes, and only the jump reads them otherwise.
        unsafe { AtomicUsize::from_ptr(self.slot.range().start as *mut usize) }
    }
}
