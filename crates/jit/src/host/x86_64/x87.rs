//! `long double`, for which Cranelift has no instructions. Generated code holds one as an integer.
//!
//! A signal handler may unwind out of any of these functions, so each has an entry in the tables.

use std::arch::naked_asm;

macro_rules! operations {
    ($($name:ident $instruction:literal)*) => {$(
        // SAFETY: It keeps the C calling convention, whose red zone it works in.
        #[unsafe(naked)]
        pub(in crate::host) extern "C" fn $name(left: u128, right: u128) -> u128 {
            naked_asm!(
                ".cfi_startproc",
                "mov [rsp - 32], rdi; mov [rsp - 24], rsi; mov [rsp - 16], rdx; mov [rsp - 8], rcx",
                "fld tbyte ptr [rsp - 16]; fld tbyte ptr [rsp - 32]",
                concat!($instruction, " st(0), st(1); fstp st(1); jmp {pop}"),
                ".cfi_endproc",
                pop = sym x87_pop,
            )
        }
    )*};
}

operations!(x87_add "fadd" x87_sub "fsub" x87_mul "fmul" x87_div "fdiv");

/// Puts a result on the x87 stack, just before a return.
// SAFETY: Only generated code calls it, and then returns the value as the ABI says.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn x87_push(bits: u128) {
    naked_asm!(
        ".cfi_startproc",
        "mov [rsp - 16], rdi; mov [rsp - 8], rsi; fld tbyte ptr [rsp - 16]; ret",
        ".cfi_endproc",
    )
}

/// Takes a result off the x87 stack, just after a call.
// SAFETY: Only code that has been given a value there calls it.
#[unsafe(naked)]
pub(in crate::host) unsafe extern "C" fn x87_pop() -> u128 {
    naked_asm!(
        ".cfi_startproc",
        "fstp tbyte ptr [rsp - 16]; mov rax, [rsp - 16]; movzx edx, word ptr [rsp - 8]; ret",
        ".cfi_endproc",
    )
}
