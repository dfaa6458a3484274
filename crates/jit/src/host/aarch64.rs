//! All that is particular to 64-bit Arm and its procedure call standard. It offers what `x86_64`
//! does, where each item is described.

pub(crate) mod abi;
pub(crate) mod backend;
pub(super) mod encode;
mod entry;
pub(crate) mod epilogue;
mod float_mode;
mod frame;
mod handler;
mod native;
mod relocation;
mod saved;

use std::arch::asm;
use std::ops::Range;

pub(super) use entry::{enter_host, enter_with, leave};
pub(super) use handler::{call_handler, return_from_handler};
pub(super) use float_mode::FloatMode;
pub(super) use frame::{allocate_stack, restore_stack};
pub(super) use native::{
    MAX_STACK_RESERVE, poll_preserving_registers, set_stack_limit, stack_exhausted,
};
pub(crate) use relocation::RelocationKind;
pub(super) use saved::{CLEANUP_LINK, SavedRegisters, saved_stack_pointer};

pub(super) use super::arguments::{Incoming, Registers, VaList, enter};
pub(crate) use super::arguments::Arguments;

pub(super) const ELF_MACHINE: object::elf::Machine = object::elf::EM_AARCH64;
pub(super) const CALL_REACH: usize = 128 << 20;
/// Another core may have fetched what a block held before.
pub(super) const HAS_COHERENT_CODE: bool = false;

#[inline(always)]
pub(super) fn stack_pointer() -> usize {
    let address;
    // SAFETY: It only reads a register.
    unsafe { asm!("mov {}, sp", out(reg) address, options(nomem, nostack, preserves_flags)) };
    address
}

/// # Safety
///
/// The eight bytes at `address` must be mapped.
pub(super) unsafe fn peek(address: usize) -> usize {
    let word;
    // SAFETY: The caller vouches for the address.
    unsafe {
        asm!("ldr {}, [{}]", out(reg) word, in(reg) address, options(readonly, nostack, preserves_flags));
    }
    word
}

/// # Safety
///
/// `code` must be mapped.
pub(super) unsafe fn flush_code(code: Range<usize>) {
    // SAFETY: This is the function's signature in libgcc.
    unsafe extern "C" {
        fn __clear_cache(start: usize, end: usize);
    }
    // SAFETY: The caller vouches for the range.
    unsafe { __clear_cache(code.start, code.end) }
}

pub(super) fn helper(name: &str) -> Option<usize> {
    super::helpers::by_name!(name; read_cycle_counter)
}

/// `llvm.readcyclecounter`
extern "C" fn read_cycle_counter() -> u64 {
    let count;
    // SAFETY: Linux lets every program read the register.
    unsafe { asm!("mrs {}, cntvct_el0", out(reg) count, options(nomem, nostack)) };
    count
}
