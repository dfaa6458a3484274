//! The rounding mode and the masks of floating-point exceptions.

use std::arch::asm;

/// FPCR.
#[derive(Clone, Copy)]
pub(in crate::host) struct FloatMode(u64);

impl FloatMode {
    pub(in crate::host) const DEFAULT: FloatMode = FloatMode(0);

    pub(in crate::host) fn current() -> FloatMode {
        let mode;
        // SAFETY: It only reads a register.
        unsafe { asm!("mrs {}, fpcr", out(reg) mode, options(nostack)) };
        FloatMode(mode)
    }

    pub(in crate::host) fn install(self) {
        // SAFETY: The mode is the default one, or goes back to the generated code that had set it.
        // No Rust code on the way there computes with floats.
        unsafe { asm!("msr fpcr, {}", in(reg) self.0, options(nostack)) };
    }
}
