//! A call of a signal handler that can be cut short, as `x86_64::handler` describes it.

use std::arch::naked_asm;
use std::ffi::{c_int, c_void};

use crate::host::exceptions::handler_personality;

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
        "sub sp, sp, 176; .cfi_def_cfa_offset 176",
        ".irp n, 19,20,21,22,23,24,25,26,27,28,29,30",
        "str x\\n, [sp, 8 * \\n - 72]; .cfi_rel_offset x\\n, 8 * \\n - 72",
        ".endr",
        ".irp n, 8,9,10,11,12,13,14,15; str d\\n, [sp, 8 * \\n - 48]; .endr",
        "adr x9, 2f; str x9, [sp]",
        "mov x9, sp; str x9, [x4]; blr x3",
        "2:",
        ".irp n, 8,9,10,11,12,13,14,15; ldr d\\n, [sp, 8 * \\n - 48]; .endr",
        ".irp n, 19,20,21,22,23,24,25,26,27,28,29,30",
        "ldr x\\n, [sp, 8 * \\n - 72]; .cfi_restore x\\n",
        ".endr",
        "add sp, sp, 176; .cfi_def_cfa_offset 0",
        "ret",
        ".cfi_endproc",
        ".Lchrec_handler_personality: b {personality}",
        personality = sym handler_personality,
    )
}

/// # Safety
///
/// `return_point` must be what a running `call_handler` on this thread has stored, and the frames
/// below it must own nothing that needs dropping.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn return_from_handler(return_point: usize) -> ! {
    naked_asm!("mov sp, x0; ldr x30, [sp]; ret")
}
