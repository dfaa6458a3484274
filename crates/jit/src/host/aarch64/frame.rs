//! Dynamic allocas on the native stack, as `x86_64::frame` describes them.

use std::arch::naked_asm;

use crate::host::placement::LEAST_PAGE;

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
        "mov x4, sp; mov x5, xzr; add x3, x4, x3",
        // The room starts at x0 and the new frame at x5, which is zero if either would be negative.
        "subs x0, x3, x0; b.lo 2f",
        "neg x1, x1; and x0, x0, x1; subs x3, x0, x2; csel x5, x3, x5, hs",
        "2: sub x3, sp, {step}; cmp x3, x5; b.lo 3f",
        "mov sp, x3; ldr xzr, [sp]; b 2b",
        "3: mov sp, x5; ldr xzr, [sp]",
        // The two frames may overlap, and the new one is lower.
        "b 5f",
        "4: ldp x6, x7, [x4], 16; stp x6, x7, [x5], 16",
        "5: subs x2, x2, 16; b.hs 4b",
        "ret",
        ".cfi_endproc",
        step = const LEAST_PAGE,
    )
}

// SAFETY: Only generated code calls it, with a place at which its frame has been.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn restore_stack(stack_pointer: usize, frame_size: usize) {
    naked_asm!(
        ".cfi_startproc",
        "b 3f",
        "2: ldr q0, [sp, x1]; str q0, [x0, x1]",
        "3: subs x1, x1, 16; b.hs 2b",
        "mov sp, x0; ret",
        ".cfi_endproc",
    )
}
