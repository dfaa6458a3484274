//! Calls from Rust into generated code.

use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering::Release;

use super::activation::Activation;
use super::processor::abi::Class;
use super::processor::{Arguments, enter};
use super::stop::Stop;
use super::system::cpp_runtime::Handlers;
use super::system::{Gate, SystemThread, flush_all_streams, flush_c_output, unlock_own_streams};
use super::thread::Thread;
use super::{Instance, Stub};
use crate::{Trap, TrapKind};

/// A call whose function is still being compiled. It counts as running, so an interrupt that comes
/// meanwhile is not lost, and ends the call before it starts.
pub struct PendingCall {
    /// `None` once the call has begun.
    activation: Cell<Option<&'static Activation>>,
    instance: Arc<Instance>,
    /// The record belongs to this thread.
    _thread: PhantomData<*const ()>,
}

impl PendingCall {
    pub(crate) fn new(instance: &Arc<Instance>) -> PendingCall {
        let activation = Thread::idle_activation();
        activation.enter_host();
        activation.begin(instance);
        // It is in no code, so it holds none back.
        activation.epoch.store(u64::MAX, Release);
        let activation = Cell::new(Some(activation));
        PendingCall { activation, instance: Arc::clone(instance), _thread: PhantomData }
    }

    /// Gives way to the call itself, which has been made known already.
    fn hand_over(&self, call: &Activation) {
        if let Some(own) = self.activation.take() {
            let _gate = Gate::enter();
            call.inherit_stop(own);
            own.reset();
        }
    }
}

impl Drop for PendingCall {
    fn drop(&mut self) {
        // The call has never begun, so it cannot report what has ended the program's threads.
        if let Some(activation) = self.activation.take()
            && let Some(trap) = activation.reset().trap
            && trap.kind != TrapKind::Interrupted
        {
            self.instance.unreported.lock().get_or_insert(trap);
        }
    }
}

impl Instance {
    /// Calls what `stub` leads to, and leaves the result in `arguments`. The stub must be one of
    /// this instance's, made for the signature that the arguments have.
    #[inline(always)]
    pub(crate) fn call(
        &self,
        stub: &Stub,
        arguments: &mut Arguments,
        pending: Option<&PendingCall>,
    ) -> Result<(), Trap> {
        // SAFETY: The instance keeps the stub's target until the call has ended. What the generated
        // code does is up to its author, as the documentation says.
        unsafe { self.call_address(stub.address(), arguments, pending) }
    }

    /// # Safety
    ///
    /// As for [`enter`].
    #[inline(always)]
    pub(super) unsafe fn call_address(
        &self,
        target: usize,
        arguments: &mut Arguments,
        pending: Option<&PendingCall>,
    ) -> Result<(), Trap> {
        let outer = Activation::innermost();
        let likely = match outer {
            Some(outer) => outer.inner.get().copied(),
            None => Thread::current().map(|thread| &thread.first),
        };
        let activation = match likely {
            Some(activation) if !activation.is_running() => activation,
            _ => Thread::idle_activation(),
        };
        // The host or the call around this one may be in a handler of C++, which has to outlast a trap.
        let handlers = Handlers::save();
        Activation::set_innermost(Some(activation));
        activation.begin(self);
        if let Some(pending) = pending {
            pending.hand_over(activation);
        }
        if pending.is_none() || activation.stop() == Stop::No {
            // SAFETY: The caller vouches for the target, and the record is never freed.
            unsafe { enter(target, arguments, activation.stack_pointer.as_ptr()) };
        }
        let has_ended = activation.try_end(self);
        Activation::set_innermost(outer);
        if has_ended { Ok(()) } else { self.finish(activation, handlers) }
    }

    /// Ends a call that has trapped, or has more to do than usual. `handlers` are from its start.
    #[cold]
    pub(super) fn finish(&self, activation: &Activation, handlers: Handlers) -> Result<(), Trap> {
        // They are dropped last, since that runs the host's code.
        let _exceptions = activation.raised.take();
        let aftermath = activation.reset();
        if aftermath.trap.is_some() {
            handlers.restore();
        }
        SystemThread::cancel_retry();
        if aftermath.has_left_c_library {
            unlock_own_streams();
        }
        if let Some(mask) = aftermath.host_mask {
            mask.restore_for_host();
        }
        if let Some(Trap { kind: TrapKind::Exited(_), .. }) = aftermath.trap {
            flush_all_streams();
        }
        self.collect();
        let backtrace = aftermath.sites.frames().collect();
        aftermath.trap.map_or(Ok(()), |trap| Err(Trap { backtrace, ..trap }))
    }

    /// Runs a signal handler of the program on a thread that is in none of its calls. The record
    /// lies on the stack, since the signal may have come in the middle of `malloc`.
    ///
    /// # Safety
    ///
    /// `function` must take these arguments. It and all that it calls must be kept for good, since
    /// no other thread can see this call.
    pub(super) unsafe fn call_from_signal(&self, function: usize, words: [usize; 3]) {
        let (activation, outer) = (Activation::new(), Activation::innermost());
        let mut arguments = Arguments::default();
        for word in words {
            arguments.push(Class::Integer(1), word as u128);
        }
        activation.begin(self);
        Activation::set_innermost(Some(&activation));
        // SAFETY: The caller vouches for the function, and the record outlives the call.
        unsafe { enter(function, &mut arguments, activation.stack_pointer.as_ptr()) };
        Activation::set_innermost(outer);
        if activation.reset().trap.is_some() {
            flush_c_output();
        }
    }
}
