//! The registers that Linux saves for a signal, and glibc for `setjmp`.

use std::arch::asm;
use std::ffi::c_int;

use super::leave;

/// The length of the `ud2` in `stack_exhausted`, and of `syscall`.
const SHORT_INSTRUCTION: usize = 2;
const SYSTEM_CALL: [u8; 2] = [0x0F, 0x05];

#[repr(transparent)]
pub(in crate::host) struct SavedRegisters(libc::mcontext_t);

impl SavedRegisters {
    pub(in crate::host) fn instruction(&self) -> usize {
        self.get(libc::REG_RIP)
    }

    pub(in crate::host) fn stack_pointer(&self) -> usize {
        self.get(libc::REG_RSP)
    }

    pub(in crate::host) fn frame_pointer(&self) -> usize {
        self.get(libc::REG_RBP)
    }

    /// Where a call leaves its return address, unless that is on the stack.
    pub(in crate::host) fn link_register(&self) -> Option<usize> {
        None
    }

    /// The general registers, and the address of the instruction.
    pub(in crate::host) fn all(&self) -> impl Iterator<Item = usize> {
        (libc::REG_R8..=libc::REG_RIP).map(|register| self.get(register))
    }

    /// Whether the signal woke the thread from a system call. `syscall` leaves the address of the
    /// next instruction in rcx, and the kernel either steps back to restart the call or fails it.
    pub(in crate::host) fn was_blocked(&self) -> bool {
        let (at, next) = (self.instruction(), self.get(libc::REG_RCX));
        let has_failed = at == next && self.get(libc::REG_RAX) as i64 == -i64::from(libc::EINTR);
        // SAFETY: The thread is about to run the instruction there.
        let will_restart = at + SHORT_INSTRUCTION == next
            && unsafe { (at as *const [u8; 2]).read() } == SYSTEM_CALL;
        has_failed || will_restart
    }

    /// Makes the thread step over the fault in `stack_exhausted`.
    pub(in crate::host) fn skip_stack_check(&mut self) {
        self.set(libc::REG_RIP, self.instruction() + SHORT_INSTRUCTION);
    }

    /// Makes the thread go on in [`leave`] when the handler returns.
    ///
    /// # Safety
    ///
    /// As for `leave`.
    pub(in crate::host) unsafe fn leave(&mut self, stack_pointer: usize) {
        self.set(libc::REG_RIP, leave as *const () as usize);
        self.set(libc::REG_RDI, stack_pointer);
        self.set(libc::REG_RSP, stack_pointer);
    }

    fn get(&self, register: c_int) -> usize {
        self.0.gregs[register as usize] as usize
    }

    fn set(&mut self, register: c_int, value: usize) {
        self.0.gregs[register as usize] = value as i64;
    }
}

/// The stack pointer in a `jmp_buf`. glibc scrambles it with a word of the thread control block.
///
/// # Safety
///
/// `buffer` must be a `jmp_buf`.
pub(in crate::host) unsafe fn saved_stack_pointer(buffer: *const usize) -> usize {
    const STACK_POINTER: usize = 6;
    let guard: usize;
    // SAFETY: Every thread has the word, and the caller vouches for the buffer.
    unsafe {
        asm!("mov {}, fs:[0x30]", out(reg) guard, options(readonly, nostack, preserves_flags));
        buffer.add(STACK_POINTER).read_unaligned().rotate_right(17) ^ guard
    }
}

/// The first spare word of a `__pthread_unwind_buf_t`, which starts as a `jmp_buf` does.
pub(in crate::host) const CLEANUP_LINK: usize = 9;
