//! The registers that Linux saves for a signal, and glibc for `setjmp`.

use std::arch::naked_asm;

use super::leave;
use crate::host::placement::LEAST_PAGE;

const INSTRUCTION: usize = 4;
/// `svc 0`
const SYSTEM_CALL: u32 = 0xD400_0001;

#[repr(transparent)]
pub(in crate::host) struct SavedRegisters(libc::mcontext_t);

impl SavedRegisters {
    pub(in crate::host) fn instruction(&self) -> usize {
        self.0.pc as usize
    }

    pub(in crate::host) fn stack_pointer(&self) -> usize {
        self.0.sp as usize
    }

    pub(in crate::host) fn frame_pointer(&self) -> usize {
        self.0.regs[29] as usize
    }

    pub(in crate::host) fn link_register(&self) -> Option<usize> {
        Some(self.0.regs[30] as usize)
    }

    pub(in crate::host) fn all(&self) -> impl Iterator<Item = usize> {
        self.0.regs.iter().chain([&self.0.pc]).map(|&register| register as usize)
    }

    /// The kernel either fails the call or steps back to restart it. The latter looks like a call
    /// that is about to be made, so those that `malloc` makes under its lock do not count.
    pub(in crate::host) fn was_blocked(&self) -> bool {
        use libc::{SYS_brk, SYS_madvise, SYS_mmap, SYS_mprotect, SYS_mremap, SYS_munmap};
        let (at, result, number) = (self.instruction(), self.0.regs[0] as i64, self.0.regs[8] as i64);
        // SAFETY: The thread is about to run the instruction at `at`, and both lie in one page.
        let is_system_call = |address: usize| unsafe { (address as *const u32).read() == SYSTEM_CALL };
        let has_failed = result == -i64::from(libc::EINTR) && at % LEAST_PAGE != 0 && is_system_call(at - INSTRUCTION);
        let may_block = ![SYS_brk, SYS_madvise, SYS_mmap, SYS_mprotect, SYS_mremap, SYS_munmap].contains(&number);
        has_failed || may_block && is_system_call(at)
    }

    pub(in crate::host) fn skip_stack_check(&mut self) {
        self.0.pc += INSTRUCTION as u64;
    }

    /// # Safety
    ///
    /// As for [`leave`].
    pub(in crate::host) unsafe fn leave(&mut self, stack_pointer: usize) {
        self.0.pc = leave as *const () as u64;
        (self.0.regs[0], self.0.sp) = (stack_pointer as u64, stack_pointer as u64);
    }
}

/// The stack pointer's place in a `jmp_buf`, which is scrambled with a secret word.
const JUMP_STACK_POINTER: usize = 13;

/// # Safety
///
/// `buffer` must be a `jmp_buf`.
pub(in crate::host) unsafe fn saved_stack_pointer(buffer: *const usize) -> usize {
    // SAFETY: The caller vouches for the buffer.
    unsafe { buffer.add(JUMP_STACK_POINTER).read_unaligned() ^ secret() }
}

/// glibc does not export the word, but a buffer that is filled at a known stack pointer tells it.
// SAFETY: It keeps the C calling convention, and nothing jumps to the buffer.
#[unsafe(naked)]
extern "C" fn secret() -> usize {
    naked_asm!(
        "stp x29, x30, [sp, -16]!; sub sp, sp, 320",
        "mov x0, sp; bl _setjmp",
        "ldr x0, [sp, 8 * {place}]; mov x1, sp; eor x0, x0, x1",
        "add sp, sp, 320; ldp x29, x30, [sp], 16; ret",
        place = const JUMP_STACK_POINTER,
    )
}

/// The first spare word of a `__pthread_unwind_buf_t`, which starts as a `jmp_buf` does.
pub(in crate::host) const CLEANUP_LINK: usize = 23;
