//! The rounding mode and the masks of floating-point exceptions.

use std::arch::asm;

/// MXCSR, and the x87 control word.
#[derive(Clone, Copy)]
pub(in crate::host) struct FloatMode(u32, u16);

impl FloatMode {
    /// What a process starts with, and what Rust assumes: round to nearest, and mask all
    /// exceptions.
    const DEFAULT: FloatMode = FloatMode(0x1F80, 0x037F);

    /// Does `work` in the default mode. It is not inlined, since the compiler would be free to move
    /// its arithmetic across the switch.
    pub(in crate::host) fn with_default<T>(work: impl FnOnce() -> T) -> T {
        #[inline(never)]
        fn apart<T>(work: impl FnOnce() -> T) -> T {
            std::hint::black_box(work)()
        }
        let programs = FloatMode::current();
        FloatMode::DEFAULT.install();
        let result = std::hint::black_box(apart(work));
        programs.install();
        result
    }

    fn current() -> FloatMode {
        let mut mode = FloatMode::DEFAULT;
        // SAFETY: It writes only the two fields.
        unsafe {
            asm!("stmxcsr [{}]; fnstcw [{}]", in(reg) &raw mut mode.0, in(reg) &raw mut mode.1, options(nostack));
        }
        mode
    }

    /// `fldcw` would raise an x87 exception that is pending and unmasked, so those are cleared
    /// first.
    fn install(self) {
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
