//! The ways into generated code and out of it.
//!
//! A trap leaves by resetting the stack pointer to where [`enter`] saved it. In between lie only
//! frames of generated code, of C, and of stand-ins, which own nothing that needs dropping: a host
//! function's frames have returned by then.

use std::arch::naked_asm;
use std::mem::offset_of;

use super::abi::TAIL_CALL_WORDS;
use super::encode::{HOST_CONTEXT, HOST_FUNCTION};
use super::Registers;
use super::native::{check_stack, enter_marked_frame, leave_marked_frame, stack_exhausted};
use crate::host::exceptions::entry_personality;

/// Moves between the argument registers and the [`Registers`] at an address.
macro_rules! registers {
    (load $at:literal) => {
        concat!(
            ".irp base, ", $at, "
            mov rdi, [\\base]; mov rsi, [\\base + 8]; mov rdx, [\\base + 16]; mov rcx, [\\base + 24]
            mov r8, [\\base + 32]; mov r9, [\\base + 40]
            .endr
            .irp n, 0,1,2,3,4,5,6,7; movq xmm\\n, [", $at, " + {floats} + 8 * \\n]; .endr"
        )
    };
    (store) => {
        "mov [rsp], rdi; mov [rsp + 8], rsi; mov [rsp + 16], rdx; mov [rsp + 24], rcx
        mov [rsp + 32], r8; mov [rsp + 40], r9
        .irp n, 0,1,2,3,4,5,6,7; movq [rsp + {floats} + 8 * \\n], xmm\\n; .endr"
    };
}

/// Takes down the frame of [`enter_with`], from the stack pointer that it saved. The control bits
/// of MXCSR and the x87 control word are callee-saved, and Rust relies on them. `fldcw` would raise
/// an exception that the program has unmasked and left pending, so those are cleared first.
macro_rules! epilogue {
    () => {
        "ldmxcsr [rsp]
        fnstcw [rsp + 6]; movzx eax, word ptr [rsp + 6]; cmp ax, [rsp + 4]; jne 8f
        7: mov rdx, [rsp + 16]; mov qword ptr [rdx], 0
        add rsp, 24; pop r15; pop r14; pop r13; pop r12; pop rbx; pop rbp; ret
        8: fnclex; fldcw [rsp + 4]; jmp 7b"
    };
}

/// Does the work of `enter`. The number of stack words is even.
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
        ".cfi_startproc; .cfi_undefined rip",
        // The encoding is that of a 32-bit distance.
        ".cfi_personality 0x1b, .Lchrec_entry_personality",
        "push rbp; mov rbp, rsp; push rbx; push r12; push r13; push r14; push r15; push rdx",
        "sub rsp, 16; stmxcsr [rsp]; fnstcw [rsp + 4]",
        "mov [rdx], rsp; mov r11, rdi; mov rbx, rsi",
        // The callee may be of `tailcc`.
        "sub rsp, 8 * {tail_call_words}",
        "test rcx, rcx; jz 3f",
        "2: push qword ptr [r8 + 8 * rcx - 8]; dec rcx; jnz 2b",
        "3:",
        registers!(load "rbx"),
        "call r11",
        "mov [rbx], rax; mov [rbx + 8], rdx; mov [rbx + 16], rcx",
        "movq [rbx + {floats}], xmm0; movq [rbx + {floats} + 8], xmm1",
        "lea rsp, [rbp - 64]",
        epilogue!(),
        ".cfi_endproc",
        ".Lchrec_entry_personality: jmp {personality}",
        personality = sym entry_personality,
        tail_call_words = const TAIL_CALL_WORDS,
        floats = const offset_of!(Registers, floats),
    )
}

/// Returns from [`enter`] at once.
///
/// # Safety
///
/// `stack_pointer` must be what a running `enter` on this thread has saved, and the frames below it
/// must own nothing that needs dropping.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn leave(stack_pointer: usize) -> ! {
    // C's library may have been caught with the direction flag set, or with values on the x87
    // stack.
    naked_asm!("mov rsp, rdi; cld; fninit", epilogue!())
}

/// Hands the arguments of a call to the Rust function of the host thunk in r10, as
/// `function(context, registers, stack arguments)`. That gives zero to return to the caller, or the
/// address of a function that takes the call over.
///
/// The thunk's address stays on the stack meanwhile, which is how a scan finds the routine in use.
// SAFETY: Only a host thunk jumps here, and the C calling convention is kept.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn enter_host() {
    naked_asm!(
        ".cfi_startproc",
        check_stack!(),
        enter_marked_frame!(),
        "sub rsp, {size}",
        registers!(store),
        "mov rdi, [r10 + {context}]; mov rsi, rsp; lea rdx, [rbp + 16]",
        "call [r10 + {function}]",
        "test rax, rax; jnz 2f",
        "mov rax, [rsp]; mov rdx, [rsp + 8]; mov rcx, [rsp + 16]",
        "movq xmm0, [rsp + {floats}]; movq xmm1, [rsp + {floats} + 8]",
        ".cfi_remember_state",
        leave_marked_frame!(),
        "ret",
        "2: .cfi_restore_state; mov r11, rax",
        registers!(load "rsp"),
        leave_marked_frame!(),
        "mov eax, 8; jmp r11",
        ".cfi_endproc",
        size = const size_of::<Registers>().next_multiple_of(16),
        floats = const offset_of!(Registers, floats),
        function = const HOST_FUNCTION,
        context = const HOST_CONTEXT,
        stack_exhausted = sym stack_exhausted,
    )
}
