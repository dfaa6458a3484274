//! What generated code uses besides the module's own names.

use std::sync::atomic::Ordering::Relaxed;

use super::activation::Activation;
use super::landing::{catch_all_personality, discard_exception, rethrow_exception};
use super::processor::abi::Location;
use super::processor::{self, allocate_stack, encode, poll_preserving_registers, restore_stack};
use super::region::code_range;
use super::soft_float::*;
use super::stop::{PENDING_STOPS, poll};
use super::system::system_symbol;
use super::thread_local::thread_local_address;
use super::{CodeBatch, Mode, Routine};
use crate::{LinkError, Name};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Builtin {
    /// A function of the runtime or of C's library that stands in for an instruction.
    Helper(Name),
    /// Jumps to the function whose address is passed here, for a call through a pointer that
    /// Cranelift cannot make by itself.
    Relay(Location),
    /// No function. This instruction takes the place of its call.
    Instruction(u32),
    /// A 32-bit count of the calls in the process that are being stopped.
    PendingStops,
    /// Ends the call if it is one of those, and otherwise changes no register.
    Poll,
    /// Where generated code starts and ends.
    CodeStart,
    CodeEnd,
}

impl Builtin {
    /// Its name in listings.
    pub(crate) fn label(&self) -> &str {
        match self {
            Builtin::Helper(name) => name,
            Builtin::Relay(_) => "relay",
            Builtin::Instruction(_) => "bridge",
            Builtin::PendingStops => "pending_stops",
            Builtin::Poll => "poll",
            Builtin::CodeStart => "code_start",
            Builtin::CodeEnd => "code_end",
        }
    }

    /// Its address, if generated code holds that in full and needs no stub.
    pub(crate) fn fixed_address(&self) -> Option<usize> {
        match self {
            Builtin::PendingStops => Some(PENDING_STOPS.as_ptr() as usize),
            Builtin::Poll => Some(poll_preserving_registers as *const () as usize),
            Builtin::Instruction(_) => Some(0),
            Builtin::CodeStart => Some(code_range().start),
            Builtin::CodeEnd => Some(code_range().end),
            Builtin::Helper(_) | Builtin::Relay(_) => None,
        }
    }

    pub(crate) fn check_exists(&self) -> Result<(), LinkError> {
        match self {
            Builtin::Helper(name) if helper(name).is_none() => {
                Err(LinkError::NoHelper(name.clone()))
            }
            _ => Ok(()),
        }
    }

    /// What its stub leads to.
    pub(crate) fn routine(&self, batch: &mut CodeBatch, mode: Mode) -> Result<Routine, LinkError> {
        if let Builtin::Relay(location) = *self {
            // SAFETY: The thunk holds no address.
            return unsafe { Routine::thunk(batch, encode::relay(location)) };
        }
        let address =
            helper(self.label()).ok_or_else(|| LinkError::NoHelper(self.label().into()))?;
        // SAFETY: A helper is a function of this crate, or of C's library, which is never unloaded.
        unsafe {
            match mode {
                Mode::OwnProcess => Ok(Routine::external(address)),
                // A loop around `memmove` is hardly ever in generated code, where a signal could
                // stop it.
                Mode::Embedded => Routine::thunk(batch, encode::jumping_thunk(address)),
            }
        }
    }
}

/// The address of the one among some functions that has this name.
macro_rules! by_name {
    ($name:expr; $($function:ident)*) => {
        match $name {
            $(stringify!($function) => Some($function as *const () as usize),)*
            _ => None,
        }
    };
}
pub(super) use by_name;

/// The address of a helper. Any other name is one from C's library.
///
/// A signal handler may unwind out of a helper at any instruction. Rust's personality allows that
/// only in a function without landing pads, and one of `extern "C"` has a pad if it may panic.
fn helper(name: &str) -> Option<usize> {
    let own = by_name!(name;
        wide_umul_overflows wide_smul_overflows
        catch_all_personality discard_exception rethrow_exception
        convert_float integer_to_float float_to_integer compare_floats
        allocate_stack restore_stack landed thread_local_address pause
    );
    own.or_else(|| processor::helper(name)).or_else(|| system_symbol(name))
}

macro_rules! one_liners {
    ($($name:ident($($parameter:ident: $ty:ty),*) -> $result:ty = $value:expr;)*) => {
        $(extern "C" fn $name($($parameter: $ty),*) -> $result { $value })*
    };
}

one_liners! {
    pause() -> () = std::hint::spin_loop();
    wide_umul_overflows(a: u128, b: u128) -> u8 = a.checked_mul(b).is_none().into();
    wide_smul_overflows(a: i128, b: i128) -> u8 = a.checked_mul(b).is_none().into();
}

/// Generated code calls it wherever it may have been reached by a jump out of C's library, as after
/// `setjmp`. A signal handler or cancellation may have jumped out of a sleep, which is then over.
extern "C-unwind" fn landed() {
    if let Some(activation) = Activation::current() {
        activation.wake();
        activation.note_jump(processor::stack_pointer());
    }
    if PENDING_STOPS.load(Relaxed) != 0 {
        poll();
    }
}
