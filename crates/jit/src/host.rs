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
mod exit;
mod helpers;
mod instance;
mod linux;
mod reclaim;
mod region;
mod routine;
mod stack_scan;
mod startup;
mod stop;
mod storage;
mod stub;
mod thread;
mod x86_64;

use linux as system;
use x86_64 as processor;

pub use call::PendingCall;
pub(crate) use code::CodeBatch;
pub(crate) use helpers::Builtin;
pub(crate) use instance::{Exposure, Instance, Linkage};
pub(crate) use processor::{Arguments, RelocationKind, abi};
pub(crate) use region::is_near;
pub(crate) use routine::Routine;
pub(crate) use startup::Startup;
pub(crate) use stop::Urgency;
pub(crate) use storage::Storage;
pub(crate) use stub::{EntryLayout, Stub};
pub use system::flush_c_output;
pub(crate) use system::{CSymbol, interrupt_on_ctrl_c, signal_description};
