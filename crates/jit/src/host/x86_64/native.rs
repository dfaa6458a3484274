//! The way from generated code into C's library, for a program that shares the process with a host.
//!
//! C's library must not be left in the middle of its work, since it may hold a lock that the host
//! needs, such as `malloc`'s. So a call checks first that the stack will not overflow in there, and
//! it polls for a request to stop on the way in and out.

use std::arch::{asm, naked_asm};

use crate::host::stop::{PENDING_STOPS, poll};

/// The most stack that is kept in reserve for C's library. `check_stack` spells it out.
pub(in crate::host) const MAX_STACK_RESERVE: usize = 0x8000;

/// Calls [`stack_exhausted`] if the stack pointer is just below the thread's limit. Further down it
/// is on another stack, such as a coroutine's, of which nothing is known. It changes only rax.
///
/// The limit is in the word that the ABI of split stacks reserves for one in the thread control
/// block. Assembly cannot reach a `thread_local!`, and a variable of the initial-exec model could
/// keep a host that is a shared library from being loaded.
macro_rules! check_stack {
    () => {
        "mov rax, fs:[0x70]; sub rax, rsp; cmp rax, 0x8000; jae 9f; call {stack_exhausted}; 9:"
    };
}

/// Polls, if any call of the process is being stopped. It changes only r10.
macro_rules! check_stop {
    () => {
        "mov r10, [rip + {pending}@GOTPCREL]; cmp dword ptr [r10], 0; je 9f; call {poll}; 9:"
    };
}

/// Makes a frame with the mark that `backtrace` looks for, and with r10 in it. It changes only rax.
macro_rules! enter_marked_frame {
    () => {
        "push rbp; .cfi_def_cfa_offset 16; .cfi_offset rbp, -16
        mov rbp, rsp; .cfi_def_cfa_register rbp
        mov rax, rbp; not rax; push rax; push r10"
    };
}

macro_rules! leave_marked_frame {
    () => {
        "mov qword ptr [rbp - 8], 0; leave; .cfi_def_cfa rsp, 8; .cfi_restore rbp"
    };
}

pub(super) use {check_stack, enter_marked_frame, leave_marked_frame};

/// Sets the address in this thread's stack below which generated code may not call out, or zero.
pub(in crate::host) fn set_stack_limit(limit: usize) {
    // SAFETY: Only code with split stacks uses the word otherwise, and Rust cannot be mixed with
    // that.
    unsafe { asm!("mov fs:[0x70], {}", in(reg) limit, options(nostack, preserves_flags)) };
}

/// Faults, so that the overflow is handled on the signal stack, where there is room. The handler
/// steps over the fault if the thread is in no call.
// SAFETY: It changes no register.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn stack_exhausted() {
    naked_asm!("ud2; ret")
}

/// Calls the function in r11, whose arguments take r10 words of the stack, an even number.
// SAFETY: Only a native thunk jumps here. The callee finds its arguments as the caller left them.
#[unsafe(naked)]
pub(super) unsafe extern "C" fn call_native() {
    naked_asm!(
        ".cfi_startproc",
        check_stack!(),
        enter_marked_frame!(),
        "test r10, r10; jz 3f",
        "2: push qword ptr [rbp + 8 + 8 * r10]; dec r10; jnz 2b",
        "3:",
        check_stop!(),
        "mov eax, 8; call r11",
        check_stop!(),
        leave_marked_frame!(),
        "ret",
        ".cfi_endproc",
        stack_exhausted = sym stack_exhausted,
        pending = sym PENDING_STOPS,
        poll = sym poll_preserving_registers,
    )
}

/// Jumps to the function in r11. It leaves no frame, and so cannot poll afterwards.
// SAFETY: Only a native thunk jumps here. The callee finds its arguments as the caller left them.
#[unsafe(naked)]
pub(super) unsafe extern "C" fn jump_native() {
    naked_asm!(
        ".cfi_startproc",
        check_stack!(),
        check_stop!(),
        "mov eax, 8; jmp r11",
        ".cfi_endproc",
        stack_exhausted = sym stack_exhausted,
        pending = sym PENDING_STOPS,
        poll = sym poll_preserving_registers,
    )
}

/// Calls [`poll`] by Cranelift's `preserve_all` convention, from a stack of any alignment.
// SAFETY: It restores every register that `poll` may change, except for the flags.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn poll_preserving_registers() {
    naked_asm!(
        ".cfi_startproc",
        "push rbp; .cfi_def_cfa_offset 16; .cfi_offset rbp, -16",
        "mov rbp, rsp; .cfi_def_cfa_register rbp; push rbp; not qword ptr [rsp]",
        ".irp name, rax,rcx,rdx,rsi,rdi,r8,r9,r10,r11; push \\name; .endr",
        check_stack!(),
        "sub rsp, 256; and rsp, -16",
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; movaps [rsp + 16 * \\n], xmm\\n; .endr",
        "call {poll}",
        ".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; movaps xmm\\n, [rsp + 16 * \\n]; .endr",
        "lea rsp, [rbp - 80]",
        ".irp name, r11,r10,r9,r8,rdi,rsi,rdx,rcx,rax; pop \\name; .endr",
        leave_marked_frame!(),
        "ret",
        ".cfi_endproc",
        stack_exhausted = sym stack_exhausted,
        poll = sym poll,
    )
}
