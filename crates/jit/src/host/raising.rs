//! Turns a host function's error or panic into an exception, so that landing pads run on its way to
//! the host's call.
//!
//! The call owns these exceptions. So one is freed even if a trap or an interrupt cuts its unwinding
//! short, and a pointer that the program hands back can be checked.

use std::cell::UnsafeCell;
use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::activation::Activation;
use super::callback::after_host;
use super::exceptions::Exception;
use super::stop::end_call;
use super::system::Uncancellable;
use super::system::unwinder::_Unwind_RaiseException;
use crate::TrapKind;

const CLASS: u64 = u64::from_be_bytes(*b"CHRCHOST");

/// The exceptions that one call's host functions have raised, and that have not been discarded.
///
/// Only the call's own thread uses it, and only while the call counts as in the host or has ended.
/// So nothing waits for the lock, and no trap leaves it held.
#[derive(Default)]
pub(super) struct Raised(Mutex<Vec<HostException>>);

pub(super) struct HostException {
    /// The unwinder and the program know it by its address.
    header: Box<UnsafeCell<Exception>>,
    kind: TrapKind,
}

impl Raised {
    fn all(&self) -> MutexGuard<'_, Vec<HostException>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn kind_of(&self, exception: *mut Exception) -> Option<TrapKind> {
        Some(self.all().iter().rfind(|own| own.header.get() == exception)?.kind.clone())
    }

    fn remove(&self, exception: *mut Exception) -> Option<HostException> {
        let mut all = self.all();
        let position = all.iter().rposition(|own| own.header.get() == exception)?;
        Some(all.remove(position))
    }

    /// Empties it, for a call that has ended.
    pub(super) fn take(&self) -> Vec<HostException> {
        std::mem::take(&mut *self.all())
    }
}

impl Activation {
    /// Makes the exception for a failure of the host function that this call is in.
    #[cold]
    pub(super) fn new_exception(&self, kind: TrapKind) -> *mut Exception {
        let header = Box::new(UnsafeCell::new(Exception::new(CLASS, free)));
        let mut all = self.raised.all();
        self.has_exit_work.store(true, Relaxed);
        all.push(HostException { header, kind });
        all[all.len() - 1].header.get()
    }

    /// Unwinds this thread's current call with one of its exceptions. The callers' frames must own
    /// nothing that needs dropping.
    #[cold]
    pub(super) fn raise(&self, exception: *mut Exception) -> ! {
        after_host(self);
        // Under `panic = "abort"`, no frame of Rust may be unwound.
        if cfg!(panic = "unwind") {
            // SAFETY: The exception lasts as long as the call, whose first frame catches it.
            unsafe { _Unwind_RaiseException(exception) };
        }
        // The unwinder has come back, because some frame on the way has no tables.
        let kind = self.host_failure(exception).expect("no landing pad has run");
        // SAFETY: The call is this thread's own.
        end_call(unsafe { self.instance() }, kind.into())
    }

    /// What an exception stands for, if a host function of this thread's current call has raised it.
    pub(super) fn host_failure(&self, exception: *mut Exception) -> Option<TrapKind> {
        self.as_host(|| self.raised.kind_of(exception))
    }

    fn as_host<T>(&self, work: impl FnOnce() -> T) -> T {
        let _uncancellable = Uncancellable::new();
        self.enter_host();
        let result = work();
        self.leave_host();
        result
    }
}

/// For a host function: what the exception at this address stands for, if its call has raised it.
pub(crate) fn raised_in_this_call(address: usize) -> Option<TrapKind> {
    let activation = Activation::innermost().filter(|activation| activation.is_in_host())?;
    activation.raised.kind_of(address as *mut Exception)
}

/// The unwinder calls it when the program is done with an exception that it has caught.
extern "C" fn free(_reason: c_int, exception: *mut Exception) {
    let Some(activation) = Activation::current() else { return };
    activation.as_host(|| {
        // To drop it runs the host's code, whose panic has nowhere to go.
        let caught = AssertUnwindSafe(activation.raised.remove(exception));
        std::mem::forget(catch_unwind(move || drop(caught)));
    });
    after_host(activation);
}
