//! All that is particular to x86-64 Linux, and all `unsafe` code.

pub(crate) mod abi;
mod code;
mod entry;
mod helpers;
mod library;
mod region;
mod signals;
mod storage;

pub(crate) use code::{Code, Stub, native_thunk};
pub(crate) use entry::{Ending, Host, Registers, Signal, Thread, call};
pub(crate) use helpers::helper;
pub use library::flush_c_output;
pub(crate) use library::{c_symbol, report_failed_assertion};
pub(crate) use storage::Storage;
