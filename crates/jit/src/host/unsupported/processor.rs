//! No processor. It borrows the parts of one that are only tables.

#[path = "../aarch64/abi.rs"]
pub(crate) mod abi;
#[path = "../aarch64/backend.rs"]
pub(crate) mod backend;
#[path = "../aarch64/epilogue.rs"]
pub(crate) mod epilogue;
#[path = "../aarch64/relocation.rs"]
mod relocation;

use std::ops::Range;

use super::never;
pub(crate) use crate::host::arguments::Arguments;
pub(in crate::host) use crate::host::arguments::{Incoming, Registers, enter};
pub(crate) use relocation::RelocationKind;

pub(crate) const CALL_REACH: usize = 0;
pub(crate) const HAS_COHERENT_CODE: bool = true;
pub(crate) const MAX_STACK_RESERVE: usize = 0;

never! {
    [unsafe] fn enter_with(usize, *mut Registers, *mut usize, usize, *const u64);
    [unsafe] fn leave(usize) -> !;
    [unsafe] fn return_from_handler(usize) -> !;
    [unsafe] fn peek(usize) -> usize;
    [unsafe] fn flush_code(Range<usize>);
    [] fn stack_pointer() -> usize;
    [] fn allocate_stack();
    [] fn restore_stack();
    [] fn poll_preserving_registers();
}

pub(crate) fn set_stack_limit(_limit: usize) {}

pub(crate) fn helper(_name: &str) -> Option<usize> {
    None
}

#[derive(Clone, Copy)]
pub(crate) struct FloatMode;

impl FloatMode {
    pub(crate) const DEFAULT: FloatMode = FloatMode;

    pub(crate) fn current() -> FloatMode {
        FloatMode
    }

    pub(crate) fn install(self) {}
}

/// A thunk is made before the memory for it is asked for.
pub(crate) mod encode {
    use super::abi::Location;

    pub(crate) const STUB_SIZE: usize = 0;

    super::never! {
        [] fn stub(usize, usize) -> Vec<u8>;
        [] fn jump(usize, usize) -> Vec<u8>;
    }

    pub(crate) fn host_thunk(_function: usize, _context: usize) -> Vec<u8> {
        Vec::new()
    }

    pub(crate) fn jumping_thunk(_target: usize) -> Vec<u8> {
        Vec::new()
    }

    pub(crate) fn relay(_location: Location) -> Vec<u8> {
        Vec::new()
    }
}
