//! Compiles a module with Cranelift, and keeps it callable while it is redefined.
//!
//! Three layers lead from text to a call. `units` has the queries that say what each name compiles
//! to, with no addresses yet. A `Runtime` gives those units addresses and runs them. The [`Linker`]
//! asks the one what to put into the other. Only the module `host` knows the machine and the
//! system.
//!
//! This is not a sandbox: compiled code can do whatever the process can.

// Most of the runtime has nothing to call it on a machine that cannot run code.
#![cfg_attr(
    not(all(
        target_os = "linux",
        target_env = "gnu",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )),
    allow(dead_code, private_interfaces, unreachable_code, unused_imports, unused_variables)
)]

mod backtrace;
mod compile;
mod compiled;
mod data;
mod error;
#[expect(unsafe_code, reason = "running generated code cannot be done in safe Rust")]
mod host;
mod host_error;
mod keep_traps;
mod linker;
mod runtime;
mod signature;
mod translate;
mod trap;
mod typed;
mod units;
mod value;

pub use backtrace::{Backtrace, Frame};
pub use compile::Listing;
pub use error::{ArgumentError, Error, LinkError, NotAValue};
pub use host_error::{HostError, PanicPayload};
pub use linker::Linker;
pub use runtime::{Executable, Interrupter};
pub use signature::Signature;
pub use trap::{Trap, TrapKind};
pub use typed::{
    Argument, ByValue, Caught, Fields, Function, HostFunction, HostResult, Parameters, Scalar,
};
pub use units::listing;
pub use value::Value;

/// A global's name, with its `@`. One of a module that was loaded beside the main one is followed
/// by that module's name in brackets.
pub type Name = smol_str::SmolStr;

/// A symbol of Rust or of C++ as its programmer would write it.
fn demangle(symbol: &str) -> Option<String> {
    match rustc_demangle::try_demangle(symbol) {
        Ok(rust) => Some(format!("{rust:#}")),
        Err(_) if symbol.starts_with("_Z") => {
            cpp_demangle::Symbol::new(symbol).ok()?.demangle().ok()
        }
        Err(_) => None,
    }
}
