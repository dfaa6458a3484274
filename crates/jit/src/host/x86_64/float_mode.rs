//! The rounding mode and the masks of floating-point exceptions.

use std::arch::asm;

/// MXCSR, and the x87 control word.
#[derive(Clone, Copy)]
pub(in crate::host) struct FloatMode(u32, u16);

impl FloatMode {
    /// What a process starts with, and what Rust assumes: round to nearest, and mask all
    /// exceptions.
    pub(in crate::host) const DEFAULT: FloatMode = FloatMode(0x1F80, 0x037F);

    pub(in crate::host) fn current() -> FloatMode {
        let mut mode = FloatMode::DEFAULT;
        // SAFETY: It writes only the two fields.
        unsafe {
            asm!("stmxcsr [{}]; fnstcw [{}]", in(reg) &raw mut mode.0, in(reg) &raw mut mode.1, options(nostack));
        }
        mode
    }

    /// `fldcw` would raise an x87 exception that is pending and unmasked, so those are cleared
    /// first.
    pub(in crate::host) fn install(self) {
        // SAFETY: The mode is the default one, or goes back to the generated code that had set it.
        // No Rust code on the way there computes with floats.
        unsafe {
            asm!(
                "ldmxcsr [{}]; fnclex; fldcw [{}]",
                in(reg) &raw const self.0,
                in(reg) &raw const self.1,
                options(nostack),
            );
        }
    }
}
