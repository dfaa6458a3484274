//! All that is particular to Linux and the GNU C library.

pub(super) mod barrier;
mod c_functions;
mod cleanup;
mod context;
pub(super) mod cpp_runtime;
mod ctrl_c;
mod library;
mod lock;
mod mask;
pub(super) mod pages;
pub(super) mod process;
mod program_signals;
mod signals;
mod stand_ins;
mod streams;
mod thread;
pub(super) mod tools;
pub(super) mod unwinder;

pub(super) use cleanup::{enter_cleanup, forget_cleanups, forget_unwound_cleanups};
pub(crate) use ctrl_c::interrupt_on_ctrl_c;
pub(super) use library::system_symbol;
pub(crate) use library::{Library, NativeSymbol, signal_description};
pub(super) use lock::{Gate, Lock};
pub(super) use mask::SignalSet;
pub(super) use program_signals::raise_deferred;
pub(super) use signals::install_handlers;
pub(super) use stand_ins::keys::{forget_key_values, run_key_destructors};
pub(crate) use streams::flush_c_output;
pub(super) use streams::{flush_all_streams, unlock_own_streams};
pub(super) use thread::{SystemThread, ThreadEnd, Uncancellable, pause};

pub(super) const IS_SUPPORTED: bool = true;
