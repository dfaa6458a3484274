//! A call of a signal handler that can be cut short.

use std::arch::naked_asm;
use std::ffi::{c_int, c_void};

use crate::host::exceptions::handler_personality;

/// Calls `handler` with the first three arguments, once it has stored where that will return to.
// SAFETY: It saves every register that its caller relies on, and an unwinder can pass its frame.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C-unwind" fn call_handler(
    signal: c_int,
    info: *mut c_void,
    context: *mut c_void,
    handler: usize,
    return_point: *mut usize,
) {
    naked_asm!(
        ".cfi_startproc",
        // The encoding is that of a 32-bit distance.
        ".cfi_personality 0x1b, .Lchrec_handler_personality",
        ".irp name, rbp,rbx,r12,r13,r14,r15",
        "push \\name; .cfi_adjust_cfa_offset 8; .cfi_rel_offset \\name, 0",
        ".endr",
        "lea rax, [rip + 2f]; push rax; .cfi_adjust_cfa_offset 8",
        "mov [r8], rsp; call rcx",
        "2: pop rax; .cfi_adjust_cfa_offset -8",
        ".irp name, r15,r14,r13,r12,rbx,rbp",
        "pop \\name; .cfi_adjust_cfa_offset -8; .cfi_restore \\name",
        ".endr",
        "ret",
        ".cfi_endproc",
        ".Lchrec_handler_personality: jmp {personality}",
        personality = sym handler_personality,
    )
}

/// Returns from [`call_handler`] at once.
///
/// # Safety
///
/// `return_point` must be what a running `call_handler` on this thread has stored, and the frames
/// below it must own nothing that needs dropping.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn return_from_handler(return_point: usize) -> ! {
    naked_asm!("mov rsp, rdi; jmp [rsp]")
}
