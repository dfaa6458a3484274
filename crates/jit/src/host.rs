//! Runs generated code. All `unsafe` code is here, all that is particular to a processor is in
//! `x86_64`, and all that is particular to a system is in `linux`.
//!
//! An [`Instance`] is one program's code and data. Every call of a function goes through a
//! [`Stub`], which leads to a [`Routine`]. A call in progress is an *activation*, and every thread
//! that has made a call has a record that lists its activations, so that other threads can stop
//! them and can tell which replaced routines they may still be in.
//!
//! The rest of the crate never hands over an address to jump to, only stubs and routines, whose
//! lives are managed here. What it is trusted for is the machine code itself.

mod activation;
mod call;
mod callback;
mod code;
mod exceptions;
mod exit;
mod frame_table;
mod helpers;
mod host_call;
mod instance;
mod landing;
mod linux;
mod raising;
mod reclaim;
mod region;
mod routine;
mod soft_float;
mod stack_scan;
mod startup;
mod stop;
mod storage;
mod stub;
mod thread;
mod thread_local;
mod x86_64;

use linux as system;
use x86_64 as processor;

pub(crate) use call::PendingCall;
pub(crate) use code::{Code, CodeBatch};
pub(crate) use frame_table::MAX_FRAME_INSTRUCTIONS;
pub(crate) use helpers::Builtin;
pub(crate) use host_call::HostCall;
pub(crate) use instance::{Exposure, Instance, Mode};
pub(crate) use processor::{Arguments, RelocationKind, abi, epilogue};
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
