//! What stands for the processor and the system on a machine that the JIT does not run on.
//!
//! The library keeps its whole interface there, so that programs which use it still build. Making
//! code and getting memory for it both fail with [`crate::LinkError::UnsupportedMachine`]. So what
//! only running code can lead to is never reached, and the rest has nothing to do.

pub(super) mod processor;
pub(super) mod system;

/// Declares functions that are never reached.
macro_rules! never {
    ($([$($qualifier:tt)*] fn $name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        $(pub(crate) $($qualifier)* fn $name($(_: $parameter),*) $(-> $result)? {
            unreachable!("no code has been made")
        })*
    };
}
use never;
