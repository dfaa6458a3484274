//! Compiles chrec's IR with Cranelift, and keeps it callable while it is redefined.
//!
//! [`compile`] and [`Image::of`] are pure functions, so their results can be memoized. A [`Runtime`]
//! gives those addresses and runs them. Only the module `host` knows the machine and the system.
//!
//! This is not a sandbox: compiled code can do whatever the process can.

#[cfg(not(all(target_arch = "x86_64", target_os = "linux")))]
compile_error!("the JIT runs on x86-64 Linux only; build chrec without its `jit` feature");

mod compile;
mod data;
mod error;
#[expect(unsafe_code, reason = "running generated code cannot be done in safe Rust")]
mod host;
mod runtime;
mod signature;
mod translate;
mod trap;
mod typed;
mod value;

pub use compile::{Compiled, Listing, Unsupported, compile, listing};
pub use data::{Address, Constants, Image};
pub use error::{ArgumentError, LinkError, NotAValue};
pub use host::{PendingCall, flush_c_output};
pub use runtime::{Executable, Interrupter, ProgramNames, Runtime, Unit};
pub use signature::Signature;
pub use trap::{Trap, TrapKind};
pub use typed::{Function, HostFunction, Parameters, Scalar};
pub use value::Value;

/// A global's name, with its `@`.
pub type Name = smol_str::SmolStr;
