//! Executable memory, and the few instructions that are written by hand.
//!
//! All code of the process lies in one region, so that any of it can call any other directly and
//! a signal handler can tell it by its address.

use std::io;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::{LazyLock, OnceLock};

use dashmap::DashMap;

use super::region::{Block, Region};

/// `mov al, 8`: tells a variadic callee that all float registers may hold arguments.
const SET_FLOAT_COUNT: [u8; 2] = [0xB0, 8];
/// `ud1 eax, eax`: asks the signal handler whether this thread is to stop.
pub(super) const POLL: [u8; 3] = [0x0F, 0xB9, 0xC0];

/// How many calls are being interrupted.
pub(super) static INTERRUPTIONS: AtomicU32 = AtomicU32::new(0);

static REGION: OnceLock<Option<Region>> = OnceLock::new();

/// Whether this is the address of generated code. A signal handler may ask.
pub(super) fn is_generated(address: usize) -> bool {
    let region = REGION.get().and_then(Option::as_ref);
    region.is_some_and(|region| region.contains(address))
}

/// A block of executable memory. Its owner drops it only when no thread can be inside it.
pub(crate) struct Code(Block);

impl Code {
    /// A block that holds `bytes`, once `relocate` has fitted them to its address.
    pub(crate) fn new(
        mut bytes: Vec<u8>,
        relocate: impl FnOnce(&mut [u8], usize),
    ) -> io::Result<Code> {
        let region = REGION.get_or_init(Region::for_code).as_ref();
        let region =
            region.ok_or_else(|| io::Error::other("the system refuses executable memory"))?;
        let block = region.allocate(bytes.len())?;
        relocate(&mut bytes, block.address());
        // SAFETY: The block is long enough, and nothing else owns or runs it.
        unsafe { block.writable().copy_from(bytes.as_ptr(), bytes.len()) };
        Ok(Code(block))
    }

    /// Code that jumps to `target` with `context` in r10.
    pub(super) fn closure(target: usize, context: usize) -> io::Result<Code> {
        Code::new([&[0x49, 0xBA][..], &context.to_le_bytes(), &jump(target)].concat(), |_, _| {})
    }

    pub(crate) fn address(&self) -> usize {
        self.0.address()
    }

    pub(crate) fn size(&self) -> usize {
        self.0.size
    }
}

/// `mov r11, value`
fn load_scratch(value: usize) -> Vec<u8> {
    [&[0x49, 0xBB][..], &value.to_le_bytes()].concat()
}

/// `mov r11, target; jmp r11`
fn jump(target: usize) -> Vec<u8> {
    [&load_scratch(target)[..], &[0x41, 0xFF, 0xE3]].concat()
}

/// A fixed address that jumps to a target that can be changed at any time.
pub(crate) struct Stub(Code);

impl Stub {
    /// Its target is null.
    pub(crate) fn new() -> io::Result<Stub> {
        // `jmp [rip]`, and then the target.
        let bytes = [&SET_FLOAT_COUNT[..], &[0xFF, 0x25, 0, 0, 0, 0], &[0; 8]].concat();
        Code::new(bytes, |_, _| {}).map(Stub)
    }

    pub(crate) fn address(&self) -> usize {
        self.0.address()
    }

    pub(crate) fn is_set(&self) -> bool {
        self.slot().load(Ordering::Relaxed) != 0
    }

    pub(crate) fn set(&self, target: usize) {
        self.slot().store(target, Ordering::SeqCst);
    }

    fn slot(&self) -> &AtomicUsize {
        // SAFETY: The stub owns these aligned bytes, and only the jump reads them otherwise.
        unsafe { AtomicUsize::from_ptr(self.0.0.writable().add(8).cast()) }
    }
}

/// The way from generated code to the native function at `target`. It lasts as long as the process.
///
/// A thread can be stopped only in generated code, so it polls: a loop around `sleep` is hardly
/// ever there.
pub(crate) fn native_thunk(target: usize) -> io::Result<usize> {
    static THUNKS: LazyLock<DashMap<usize, Code>> = LazyLock::new(DashMap::new);
    let make = || {
        // `cmp dword [r11], 0; je` over the poll.
        let skip = [0x41, 0x83, 0x3B, 0x00, 0x74, POLL.len() as u8];
        let counter = load_scratch(INTERRUPTIONS.as_ptr() as usize);
        Code::new([&counter[..], &skip, &POLL, &SET_FLOAT_COUNT, &jump(target)].concat(), |_, _| {})
    };
    Ok(THUNKS.entry(target).or_try_insert_with(make)?.address())
}
