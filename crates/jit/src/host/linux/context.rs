//! The registers that a signal or `setjmp` has saved. Their layout belongs to the system and to the
//! processor alike.

use std::arch::asm;
use std::ffi::{c_int, c_void};

use super::mask::SignalSet;
use crate::host::processor::encode::{SHORT_INSTRUCTION, SYSTEM_CALL};
use crate::host::processor::leave;

pub(super) struct Context(*mut libc::ucontext_t);

impl Context {
    /// # Safety
    ///
    /// `context` must be the third argument of the signal handler that is running.
    pub(super) unsafe fn new(context: *mut c_void) -> Context {
        Context(context.cast())
    }

    pub(super) fn instruction(&self) -> usize {
        self.get(libc::REG_RIP)
    }

    pub(super) fn stack_pointer(&self) -> usize {
        self.get(libc::REG_RSP)
    }

    /// The general registers, and the address of the instruction.
    pub(super) fn registers(&self) -> impl Iterator<Item = usize> {
        (libc::REG_R8..=libc::REG_RIP).map(|register| self.get(register))
    }

    pub(super) fn signal_mask(&self) -> SignalSet {
        // SAFETY: The kernel's context ends with the first word of the mask.
        SignalSet(unsafe { (&raw const (*self.0).uc_sigmask).cast::<u64>().read() })
    }

    /// Whether the signal woke the thread from a system call. `syscall` leaves the address of the
    /// next instruction in rcx, and the kernel either steps back to restart the call or fails it.
    pub(super) fn was_blocked(&self) -> bool {
        let (at, next) = (self.instruction(), self.get(libc::REG_RCX));
        let has_failed = at == next && self.get(libc::REG_RAX) as i64 == -i64::from(libc::EINTR);
        // SAFETY: The thread is about to run the instruction there.
        let will_restart = at + SHORT_INSTRUCTION == next
            && unsafe { (at as *const [u8; 2]).read() } == SYSTEM_CALL;
        has_failed || will_restart
    }

    /// Makes the thread step over the fault in `stack_exhausted`.
    pub(super) fn skip_stack_check(&mut self) {
        self.set(libc::REG_RIP, self.instruction() + SHORT_INSTRUCTION);
    }

    /// Makes the thread go on in [`leave`] when the handler returns.
    ///
    /// # Safety
    ///
    /// As for `leave`.
    pub(super) unsafe fn leave(&mut self, stack_pointer: usize) {
        self.set(libc::REG_RIP, leave as *const () as usize);
        self.set(libc::REG_RDI, stack_pointer);
        self.set(libc::REG_RSP, stack_pointer);
    }

    fn get(&self, register: c_int) -> usize {
        // SAFETY: The context is valid for as long as the handler runs.
        unsafe { (*self.0).uc_mcontext.gregs[register as usize] as usize }
    }

    fn set(&mut self, register: c_int, value: usize) {
        // SAFETY: As in `get`.
        unsafe { (*self.0).uc_mcontext.gregs[register as usize] = value as i64 };
    }
}

/// The stack pointer in a `jmp_buf`. glibc scrambles it with a word of the thread control block.
///
/// # Safety
///
/// `buffer` must be a `jmp_buf`.
pub(super) unsafe fn saved_stack_pointer(buffer: *const usize) -> usize {
    const STACK_POINTER: usize = 6;
    let guard: usize;
    // SAFETY: Every thread has the word, and the caller vouches for the buffer.
    unsafe {
        asm!("mov {}, fs:[0x30]", out(reg) guard, options(readonly, nostack, preserves_flags));
        buffer.add(STACK_POINTER).read_unaligned().rotate_right(17) ^ guard
    }
}
