//! All that is particular to x86-64 and its System V ABI.

pub(crate) mod abi;
pub(super) mod encode;
mod entry;
pub(crate) mod epilogue;
mod float_mode;
mod frame;
mod native;
mod registers;
mod relocation;
pub(super) mod x87;

use std::arch::asm;
use std::arch::x86_64::_rdtsc;

pub(super) use entry::{enter, enter_host, leave};
pub(super) use float_mode::FloatMode;
pub(super) use frame::{allocate_stack, restore_stack};
pub(super) use native::{
    MAX_STACK_RESERVE, poll_preserving_registers, set_stack_limit, stack_exhausted,
};
pub(crate) use registers::Arguments;
pub(super) use registers::{Incoming, Registers, VaList};
pub(crate) use relocation::RelocationKind;

pub(super) const PAGE_SIZE: usize = 4096;
/// How far a direct call, or a 32-bit distance in a table, reaches.
pub(super) const REACH: usize = 1 << 31;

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

/// `llvm.x86.sse2.pause`
pub(super) extern "C" fn pause() {
    std::hint::spin_loop();
}

/// `llvm.readcyclecounter` and `llvm.x86.rdtsc`
pub(super) extern "C" fn read_cycle_counter() -> u64 {
    // SAFETY: Every x86-64 processor has the instruction.
    unsafe { _rdtsc() }
}

/// `llvm.x86.xgetbv`
pub(super) extern "C" fn extended_control_register(number: u32) -> u64 {
    let (low, high): (u32, u32);
    // SAFETY: It only reads a register. Where there is none it faults, as the program's own would.
    unsafe {
        asm!("xgetbv", in("ecx") number, out("eax") low, out("edx") high, options(nomem, nostack))
    };
    u64::from(high) << 32 | u64::from(low)
}
