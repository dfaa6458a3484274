//! The ways into generated code and out of it, as `x86_64::entry` describes them.

use std::arch::naked_asm;
use std::mem::offset_of;

use super::Registers;
use super::abi::TAIL_CALL_WORDS;
use super::encode::{HOST_CONTEXT, HOST_FUNCTION};
use super::native::{check_stack, enter_marked_frame, leave_marked_frame, stack_exhausted};
use crate::host::exceptions::entry_personality;

/// Moves between the argument registers and the [`Registers`] at an address.
macro_rules! registers {
    ($pair:literal, $one:literal, $at:literal) => {
        concat!(
            $pair, " x0, x1, [", $at, "];", $pair, " x2, x3, [", $at, ", 16];",
            $pair, " x4, x5, [", $at, ", 32];", $pair, " x6, x7, [", $at, ", 48];",
            $pair, " d0, d1, [", $at, ", {floats}];", $pair, " d2, d3, [", $at, ", {floats} + 16];",
            $pair, " d4, d5, [", $at, ", {floats} + 32];", $pair, " d6, d7, [", $at, ", {floats} + 48];",
            $one, " x8, [", $at, ", {result_address}]"
        )
    };
}

/// Takes down the frame of [`enter_with`], from the stack pointer that it saved. Writing the
/// floating-point mode is slow, so that is done only if it has changed.
macro_rules! epilogue {
    () => {
        "ldp x9, x10, [sp]; mrs x11, fpcr; cmp x9, x11; b.eq 7f; msr fpcr, x9
        7: str xzr, [x10]
        ldp d8, d9, [sp, 16]; ldp d10, d11, [sp, 32]; ldp d12, d13, [sp, 48]; ldp d14, d15, [sp, 64]
        ldp x19, x20, [sp, 80]; ldp x21, x22, [sp, 96]; ldp x23, x24, [sp, 112]
        ldp x25, x26, [sp, 128]; ldp x27, x28, [sp, 144]; ldp x29, x30, [sp, 160]
        add sp, sp, 176; ret"
    };
}

// SAFETY: It saves every register that its caller relies on, and restores them however the call
// ends. To an unwinder it is the last frame of the stack, since nothing may unwind into the frames
// above.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn enter_with(
    target: usize,
    registers: *mut Registers,
    stack_pointer: *mut usize,
    stack_words: usize,
    stack: *const u64,
) {
    naked_asm!(
        ".cfi_startproc; .cfi_undefined x30",
        // The encoding is that of a 32-bit distance.
        ".cfi_personality 0x1b, .Lchrec_entry_personality",
        "sub sp, sp, 176; stp x29, x30, [sp, 160]; add x29, sp, 160",
        "stp x19, x20, [sp, 80]; stp x21, x22, [sp, 96]; stp x23, x24, [sp, 112]",
        "stp x25, x26, [sp, 128]; stp x27, x28, [sp, 144]",
        "stp d8, d9, [sp, 16]; stp d10, d11, [sp, 32]; stp d12, d13, [sp, 48]; stp d14, d15, [sp, 64]",
        "mrs x9, fpcr; stp x9, x2, [sp]",
        "mov x9, sp; str x9, [x2]; mov x11, x0; mov x19, x1",
        // The callee may be of `tailcc`.
        "sub sp, sp, 8 * {tail_call_words}",
        "cbz x3, 3f; add x4, x4, x3, lsl 3",
        "2: ldp x9, x10, [x4, -16]!; stp x9, x10, [sp, -16]!; subs x3, x3, 2; b.ne 2b",
        "3:",
        registers!("ldp", "ldr", "x19"),
        "blr x11",
        registers!("stp", "str", "x19"),
        "sub sp, x29, 160",
        epilogue!(),
        ".cfi_endproc",
        ".Lchrec_entry_personality: b {personality}",
        personality = sym entry_personality,
        tail_call_words = const TAIL_CALL_WORDS,
        floats = const offset_of!(Registers, floats),
        result_address = const offset_of!(Registers, result_address),
    )
}

/// # Safety
///
/// `stack_pointer` must be what a running `enter` on this thread has saved, and the frames below it
/// must own nothing that needs dropping.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn leave(stack_pointer: usize) -> ! {
    naked_asm!("mov sp, x0", epilogue!())
}

/// The host thunk's address comes in x11.
// SAFETY: Only a host thunk jumps here, and the C calling convention is kept.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn enter_host() {
    naked_asm!(
        ".cfi_startproc",
        check_stack!(),
        enter_marked_frame!(),
        "sub sp, sp, {size}",
        registers!("stp", "str", "sp"),
        "add x9, sp, {upper_floats}",
        ".irp n, 0,1,2,3,4,5,6,7; st1 {{v\\n\\().d}}[1], [x9], 8; .endr",
        "ldr x0, [x11, {context}]; mov x1, sp; add x2, x29, 16",
        "ldr x11, [x11, {function}]; blr x11; mov x16, x0",
        registers!("ldp", "ldr", "sp"),
        leave_marked_frame!(),
        "cbnz x16, 2f; ret",
        "2: br x16",
        ".cfi_endproc",
        size = const size_of::<Registers>().next_multiple_of(16),
        floats = const offset_of!(Registers, floats),
        result_address = const offset_of!(Registers, result_address),
        upper_floats = const offset_of!(Registers, upper_floats),
        function = const HOST_FUNCTION,
        context = const HOST_CONTEXT,
        stack_exhausted = sym stack_exhausted,
    )
}
