//! Shields the host's code from a floating-point mode that the program has set.

use super::processor::FloatMode;

impl FloatMode {
    /// Does `work` in the default mode. It is not inlined, since the compiler would be free to move
    /// its arithmetic across the switch.
    pub(super) fn with_default<T>(work: impl FnOnce() -> T) -> T {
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
}
