//! All that is particular to x86-64 and its System V ABI.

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
mod x87;

use std::arch::asm;
use std::arch::x86_64::_rdtsc;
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

pub(super) const ELF_MACHINE: object::elf::Machine = object::elf::EM_X86_64;
/// How far a direct call reaches.
pub(super) const CALL_REACH: usize = 1 << 31;
/// Whether all cores run new code as soon as they can see it as data.
pub(super) const HAS_COHERENT_CODE: bool = true;

#[inline(always)]
pub(super) fn stack_pointer() -> usize {
    let address;
    // SAFETY: It only reads a register.
    unsafe { asm!("mov {}, rsp", out(reg) address, options(nomem, nostack, preserves_flags)) };
    address
}

/// Reads a word of the stack. Rust's own reads must not see padding or other frames' variables.
///
/// # Safety
///
/// The eight bytes at `address` must be mapped.
pub(super) unsafe fn peek(address: usize) -> usize {
    let word;
    // SAFETY: The caller vouches for the address.
    unsafe {
        asm!("mov {}, [{}]", out(reg) word, in(reg) address, options(readonly, nostack, preserves_flags));
    }
    word
}

/// Makes code that has just been written ready to run.
///
/// # Safety
///
/// `code` must be mapped.
pub(super) unsafe fn flush_code(_code: Range<usize>) {}

/// The address of a helper that only this processor has, or has in its own way.
pub(super) fn helper(name: &str) -> Option<usize> {
    use x87::*;
    super::helpers::by_name!(name;
        x87_add x87_sub x87_mul x87_div x87_push x87_pop read_cycle_counter extended_control_register
    )
}

/// `llvm.readcyclecounter` and `llvm.x86.rdtsc`
extern "C" fn read_cycle_counter() -> u64 {
    // SAFETY: Every x86-64 processor has the instruction.
    unsafe { _rdtsc() }
}

/// `llvm.x86.xgetbv`
extern "C" fn extended_control_register(number: u32) -> u64 {
    let (low, high): (u32, u32);
    // SAFETY: It only reads a register. Where there is none it faults, as the program's own would.
    unsafe {
        asm!("xgetbv", in("ecx") number, out("eax") low, out("edx") high, options(nomem, nostack))
    };
    u64::from(high) << 32 | u64::from(low)
}
