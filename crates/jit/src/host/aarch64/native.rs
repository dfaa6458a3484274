//! The way from generated code into C's library, as `x86_64::native` describes it.

use std::arch::{asm, naked_asm};

use crate::host::stop::{PENDING_STOPS, poll};

/// `check_stack` spells it out.
pub(in crate::host) const MAX_STACK_RESERVE: usize = 0x8000;

/// It changes only x9, x10, x16 and x17. The limit is in the second word of the thread control
/// block, which C's library reserves and never uses.
macro_rules! check_stack {
    () => {
        "mrs x9, tpidr_el0; ldr x9, [x9, 8]; mov x10, sp; sub x9, x9, x10; cmp x9, 0x8000; b.hs 9f
        mov x10, x30; bl {stack_exhausted}; mov x30, x10; 9:"
    };
}

/// It changes only x9, x10, x16 and x17.
macro_rules! check_stop {
    () => {
        "adrp x9, :got:{pending}; ldr x9, [x9, :got_lo12:{pending}]; ldr w9, [x9]; cbz w9, 9f
        mov x10, x30; bl {poll}; mov x30, x10; 9:"
    };
}

/// Makes a frame with the mark that `backtrace` looks for, and with x11 in it. It changes only x9.
macro_rules! enter_marked_frame {
    () => {
        "stp x29, x30, [sp, -16]!; .cfi_def_cfa_offset 16; .cfi_offset x29, -16; .cfi_offset x30, -8
        mov x29, sp; .cfi_def_cfa_register x29
        mvn x9, x29; stp x11, x9, [sp, -16]!"
    };
}

macro_rules! leave_marked_frame {
    () => {
        "stur xzr, [x29, -8]; mov sp, x29; ldp x29, x30, [sp], 16
        .cfi_def_cfa sp, 0; .cfi_restore x29; .cfi_restore x30"
    };
}

pub(super) use {check_stack, enter_marked_frame, leave_marked_frame};

pub(in crate::host) fn set_stack_limit(limit: usize) {
    // SAFETY: Nothing else uses the word.
    unsafe {
        asm!(
            "mrs {block}, tpidr_el0; str {limit}, [{block}, 8]",
            block = out(reg) _,
            limit = in(reg) limit,
            options(nostack, preserves_flags),
        )
    };
}

// SAFETY: It changes no register.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn stack_exhausted() {
    naked_asm!("udf 0; ret")
}

/// Calls the function in x11, whose arguments take x12 words of the stack, an even number.
// SAFETY: Only a native thunk jumps here. The callee finds its arguments as the caller left them.
#[unsafe(naked)]
pub(super) unsafe extern "C" fn call_native() {
    naked_asm!(
        ".cfi_startproc",
        check_stack!(),
        enter_marked_frame!(),
        "cbz x12, 3f; add x13, x29, x12, lsl 3",
        "2: ldp x9, x10, [x13], -16; stp x9, x10, [sp, -16]!; subs x12, x12, 2; b.ne 2b",
        "3:",
        check_stop!(),
        "blr x11",
        check_stop!(),
        leave_marked_frame!(),
        "ret",
        ".cfi_endproc",
        stack_exhausted = sym stack_exhausted,
        pending = sym PENDING_STOPS,
        poll = sym poll_preserving_registers,
    )
}

/// Jumps to the function in x11.
// SAFETY: Only a native thunk jumps here. The callee finds its arguments as the caller left them.
#[unsafe(naked)]
pub(super) unsafe extern "C" fn jump_native() {
    naked_asm!(
        ".cfi_startproc",
        check_stack!(),
        check_stop!(),
        "mov x16, x11; br x16",
        ".cfi_endproc",
        stack_exhausted = sym stack_exhausted,
        pending = sym PENDING_STOPS,
        poll = sym poll_preserving_registers,
    )
}

// SAFETY: It restores every register that `poll` may change, except for the flags, and for x16 and
// x17, in which Cranelift keeps nothing.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn poll_preserving_registers() {
    naked_asm!(
        "stp x29, x30, [sp, -16]!; mov x29, sp; sub sp, sp, 656",
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; str x\\n, [sp, 512 + 8 * \\n]; .endr",
        "mvn x9, x29; stur x9, [x29, -8]",
        check_stack!(),
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; str q\\n, [sp, 16 * \\n]; .endr",
        ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31; str q\\n, [sp, 16 * \\n]; .endr",
        "bl {poll}",
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; ldr q\\n, [sp, 16 * \\n]; .endr",
        ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31; ldr q\\n, [sp, 16 * \\n]; .endr",
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; ldr x\\n, [sp, 512 + 8 * \\n]; .endr",
        "stur xzr, [x29, -8]; mov sp, x29; ldp x29, x30, [sp], 16; ret",
        stack_exhausted = sym stack_exhausted,
        poll = sym poll,
    )
}
