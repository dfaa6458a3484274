//! Dynamic allocas on the native stack, which Cranelift does not have.
//!
//! Cranelift addresses its frame from rsp and expects rsp to stay put. So these helpers move the
//! whole frame along with rsp, and the function goes on in the copy:
//!
//! ```text
//!  rbp ─▶ │ frame as the prologue made it │   left intact, for the epilogue and the unwinder
//!         │ the function's fixed locals   │   allocated first, since their addresses must last
//!         │ dynamic allocas               │
//!  rsp ─▶ │ the working copy of the frame │   spills, scratch slots, outgoing arguments
//! ```
//!
//! A frame's size is a multiple of 16. Neither helper ever leaves a live byte below rsp, where a
//! signal handler would overwrite it. Such a handler may also unwind. It then needs only the return
//! address, since the caller's frame is found through rbp.

use std::arch::naked_asm;

use crate::host::placement::LEAST_PAGE;

/// Gives `size` bytes, aligned to `align` ≥ 16, and moves the caller's frame below them. They may
/// take the place of the first `reusable` bytes of that frame.
// SAFETY: Only generated code calls it, and then holds no address of its frame. Each new page is
// touched in turn, so too large a size ends at the guard page.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn allocate_stack(
    size: usize,
    align: usize,
    frame_size: usize,
    reusable: usize,
) -> usize {
    naked_asm!(
        ".cfi_startproc",
        "pop r11; .cfi_def_cfa_offset 0; .cfi_register rip, r11",
        "mov r8, rsp",
        // The room starts at rax and the new frame at r9, which is zero if either would be
        // negative.
        "xor r9d, r9d; lea rax, [rsp + rcx]; sub rax, rdi; jb 2f",
        "neg rsi; and rax, rsi; mov rcx, rax; sub rcx, rdx; cmovae r9, rcx",
        "2: lea rcx, [rsp - {page}]; cmp rcx, r9; jb 3f",
        "mov rsp, rcx; test [rsp], al; jmp 2b",
        "3: mov rsp, r9; test [rsp], al",
        // The two frames may overlap, and the new one is lower.
        "xor ecx, ecx; jmp 5f",
        "4: movaps xmm0, [r8 + rcx]; movaps [rsp + rcx], xmm0; add rcx, 16",
        "5: cmp rcx, rdx; jb 4b",
        "push r11; .cfi_def_cfa_offset 8; .cfi_offset rip, -8",
        "ret",
        ".cfi_endproc",
        page = const LEAST_PAGE,
    )
}

/// Moves the caller's frame back up to `stack_pointer`, which frees what was allocated since.
// SAFETY: Only generated code calls it, with a place at which its frame has been.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn restore_stack(stack_pointer: usize, frame_size: usize) {
    naked_asm!(
        ".cfi_startproc",
        "pop r11; .cfi_def_cfa_offset 0; .cfi_register rip, r11",
        "jmp 3f",
        "2: movaps xmm0, [rsp + rsi]; movaps [rdi + rsi], xmm0",
        "3: sub rsi, 16; jae 2b",
        "mov rsp, rdi",
        "push r11; .cfi_def_cfa_offset 8; .cfi_offset rip, -8",
        "ret",
        ".cfi_endproc",
    )
}
