//! Runs generated code. All `unsafe` code is here, all that is particular to a processor is in
//! `x86_64` and `aarch64`, and all that is particular to a system is in `linux`. On any other
//! machine `unsupported` takes the place of both.
//!
//! An [`Instance`] is one program's code and data. Every call of a function goes through a
//! [`Stub`], which leads to a [`Routine`]. A call in progress is an *activation*, and every thread
//! that has made a call has a record that lists its activations, so that other threads can stop
//! them and can tell which replaced routines they may still be in.
//!
//! The rest of the crate never hands over an address to jump to, only stubs and routines, whose
//! lives are managed here. What it is trusted for is the machine code itself.

mod activation;
mod arguments;
mod call;
mod callback;
mod code;
mod exceptions;
mod exit;
mod float_mode;
mod frame_table;
mod helpers;
mod host_call;
mod instance;
mod landing;
mod placement;
mod raising;
mod reclaim;
mod region;
mod routine;
mod soft_float;
mod stack_scan;
mod stack_walk;
mod startup;
mod stop;
mod storage;
mod stub;
mod thread;
mod thread_local;

cfg_select! {
    all(target_os = "linux", target_env = "gnu", target_arch = "x86_64") => {
        mod linux;
        mod x86_64;
        use {linux as system, x86_64 as processor};
    }
    all(target_os = "linux", target_env = "gnu", target_arch = "aarch64") => {
        mod aarch64;
        mod linux;
        use {aarch64 as processor, linux as system};
    }
    _ => {
        mod unsupported;
        use unsupported::{processor, system};
    }
}

pub(crate) use call::PendingCall;
pub(crate) use code::{Code, CodeBatch};
pub(crate) use frame_table::MAX_FRAME_INSTRUCTIONS;
pub(crate) use helpers::Builtin;
pub(crate) use host_call::HostCall;
pub(crate) use instance::{Exposure, Instance, Mode};
pub(crate) use processor::{Arguments, RelocationKind, abi, backend, epilogue};
pub(crate) use raising::raised_in_this_call;
pub(crate) use region::is_near;
pub(crate) use routine::Routine;
pub(crate) use soft_float::Format;
pub(crate) use startup::Startup;
pub(crate) use stop::Urgency;
pub(crate) use storage::Storage;
pub(crate) use stub::{EntryLayout, Stub};
pub(crate) use system::flush_c_output;
pub(crate) use system::{Library, NativeSymbol, interrupt_on_ctrl_c, signal_description};
pub(crate) use thread_local::ThreadLocal;

/// Fails on a machine that cannot run generated code.
pub(crate) fn check_machine() -> Result<(), crate::LinkError> {
    if system::IS_SUPPORTED { Ok(()) } else { Err(crate::LinkError::UnsupportedMachine) }
}

/// Makes this thread's stores so far visible to the others before any that follow. Generated code
/// reads a stub's target and a variable with plain loads, which some processors reorder.
pub(crate) fn publish() {
    if !abi::HAS_TOTAL_STORE_ORDER {
        system::barrier::heavy();
    }
}
