//! Calls from generated code into the host's closures.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, SeqCst};
use std::sync::{Arc, Weak};

use super::activation::Activation;
use super::processor::{FloatMode, Registers, stack_pointer};
use super::stop::{end_call, poll};
use super::system::{Uncancellable, raise_deferred};
use super::thread::Thread;
use super::{CodeBatch, HostCall, Instance, Routine};
use crate::typed::InRegisters;
use crate::{
    ByValue, HostError, HostFunction, HostResult, LinkError, PanicPayload, Parameters, TrapKind,
};

/// A host function is not entered with less stack than this, since Rust cannot survive an overflow.
const HOST_STACK: usize = 64 << 10;

/// Whether any program of the process can change the floating-point mode. Reading the mode would
/// double the cost of a host function's call, so it is done only then.
static FLOAT_MODE_MAY_CHANGE: AtomicBool = AtomicBool::new(false);

pub(super) fn note_float_mode_may_change() {
    FLOAT_MODE_MAY_CHANGE.store(true, SeqCst);
}

/// Why a host function has no result.
enum Failure {
    Error(HostError),
    Panic(Box<dyn Any + Send>),
}

struct Callback<T> {
    payload: T,
    instance: Weak<Instance>,
}

impl Routine {
    /// A routine that calls `function`. Only stubs whose signature fits it may lead there, or those
    /// that the program calls through a pointer, for which it vouches itself.
    pub(crate) fn host<P: Parameters, R: HostResult, F: HostFunction<P, R>>(
        batch: &mut CodeBatch,
        instance: &Arc<Instance>,
        function: F,
    ) -> Result<Routine, LinkError> {
        let callback = Callback { payload: function, instance: Arc::downgrade(instance) };
        Routine::calling_rust(batch, run::<P, R, F>, callback)
    }

    /// A routine that traps.
    pub(crate) fn failure(
        batch: &mut CodeBatch,
        instance: &Arc<Instance>,
        reason: LinkError,
    ) -> Result<Routine, LinkError> {
        extern "C-unwind" fn fail(
            callback: &Callback<LinkError>,
            _: &mut Registers,
            _: *const u64,
        ) -> usize {
            trap(&callback.instance, TrapKind::Unavailable(callback.payload.clone()))
        }
        Routine::calling_rust(
            batch,
            fail,
            Callback { payload: reason, instance: Arc::downgrade(instance) },
        )
    }
}

extern "C-unwind" fn run<P: Parameters, R: HostResult, F: HostFunction<P, R>>(
    callback: &Callback<F>,
    registers: &mut Registers,
    stack: *const u64,
) -> usize {
    let activation = Activation::current();
    if let Some(activation) = activation {
        activation.lends_to_host.store(P::BORROWS, Relaxed);
    }
    match activation {
        Some(activation)
            if !activation.has_host_work.load(Relaxed)
                && !FLOAT_MODE_MAY_CHANGE.load(Relaxed)
                && has_room() =>
        {
            activation.enter_host();
            if let Err(failure) = serve(&callback.payload, registers, stack) {
                let exception = activation.new_exception(failure.into());
                activation.leave_host();
                activation.raise(exception);
            }
            activation.leave_host();
            if activation.has_host_work.load(Acquire) {
                after_host(activation);
            }
        }
        _ => run_with_care(&callback.instance, &mut || serve(&callback.payload, registers, stack)),
    }
    0
}

#[inline(always)]
fn serve<P: Parameters, R: HostResult>(
    function: &impl HostFunction<P, R>,
    registers: &mut Registers,
    stack: *const u64,
) -> Result<(), Failure> {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        // SAFETY: `Parameters` is sealed, and takes one argument for each type of its signature.
        let mut call = unsafe { HostCall::new(registers, stack) };
        let result = function.apply(P::take(&mut call)?).into_result()?;
        result.into_fields().give_back(&mut call);
        Ok(())
    }));
    outcome.map_err(Failure::Panic)?.map_err(Failure::Error)
}

/// On another stack than the thread's own, nothing is known and the function is let in.
#[inline(always)]
fn has_room() -> bool {
    stack_pointer().wrapping_sub(Thread::own_stack().start) >= HOST_STACK
}

#[cold]
fn run_with_care(instance: &Weak<Instance>, serve: &mut dyn FnMut() -> Result<(), Failure>) {
    if !has_room() {
        trap(instance, TrapKind::StackOverflow);
    }
    poll();
    let activation = Activation::current();
    let uncancellable = Uncancellable::new();
    if let Some(activation) = activation {
        activation.enter_host();
    }
    // It may not come back for a long time.
    if let Some(thread) = Thread::current() {
        thread.answer_scan_here();
    }
    let result = match FLOAT_MODE_MAY_CHANGE.load(Relaxed) {
        true => FloatMode::with_default(serve),
        false => serve(),
    };
    let failure = result.err().map(TrapKind::from);
    let Some(activation) = activation else {
        drop(uncancellable);
        match failure {
            Some(kind) => trap(instance, kind),
            None => return,
        }
    };
    let exception = failure.map(|kind| activation.new_exception(kind));
    activation.leave_host();
    drop(uncancellable);
    match exception {
        Some(exception) => activation.raise(exception),
        None => after_host(activation),
    }
}

#[cold]
pub(super) fn after_host(activation: &Activation) {
    poll();
    if let Some(thread) = Thread::current()
        && let Some(signals) = activation.take_deferred()
    {
        raise_deferred(thread, signals);
    }
}

impl From<Failure> for TrapKind {
    #[cold]
    fn from(failure: Failure) -> TrapKind {
        match failure {
            Failure::Error(error) => TrapKind::HostError(error),
            Failure::Panic(payload) => {
                let formatted = payload.downcast_ref::<String>().map(String::as_str);
                match formatted.or(payload.downcast_ref::<&str>().copied()) {
                    Some(message) => TrapKind::HostPanic(message.to_owned()),
                    None => TrapKind::HostPanicPayload(PanicPayload::new(payload)),
                }
            }
        }
    }
}

#[cold]
fn trap(instance: &Weak<Instance>, kind: TrapKind) -> ! {
    // SAFETY: Only the instance's own stubs lead to its routines, and they go when it goes.
    end_call(unsafe { &*instance.as_ptr() }, kind.into())
}
