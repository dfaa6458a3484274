//! Lets Ctrl-C interrupt the calls of one instance.
//!
//! It has to happen in the signal's handler. The signal cuts a `sleep` of the program short, and by
//! the time that another thread had been told, the call would have gone on and perhaps returned.

use std::ffi::{c_int, c_void};
use std::sync::Arc;

use super::lock::Lock;
use super::signals::{Delivery, Handler, action_of, pass_to, preserving_errno, set_handler};
use crate::TrapKind;
use crate::host::stop::Stop;
use crate::host::{Instance, Urgency};

/// The instance, and the action that the signal had before.
static TARGET: Lock<Option<(Arc<Instance>, libc::sigaction)>> = Lock::new(None);

pub(crate) fn interrupt_on_ctrl_c(instance: Arc<Instance>) {
    let mut target = TARGET.lock();
    let (present, old) = (action_of(libc::SIGINT), target.take());
    let earlier = match &old {
        Some((_, earlier)) if present.sa_sigaction == handle as Handler as usize => *earlier,
        _ => present,
    };
    *target = Some((instance, earlier));
    set_handler(libc::SIGINT, handle);
    // To drop an instance runs the host's code, which must not happen behind the gate.
    drop(target);
    drop(old);
}

extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: These are the arguments of this handler.
    let delivery = unsafe { Delivery::new(signal, info, context) };
    preserving_errno(|| {
        if let Some(earlier) = interrupt() {
            pass_to(&earlier, &delivery);
        }
    });
}

/// Gives the earlier action if no call of the host was there to be interrupted.
fn interrupt() -> Option<libc::sigaction> {
    let target = TARGET.lock();
    let (instance, earlier) = target.as_ref()?;
    let is_repeated = instance.activations().any(|(_, activation)| activation.stop() != Stop::No);
    let urgency = if is_repeated { Urgency::Force } else { Urgency::Ask };
    instance.stop(&TrapKind::Interrupted.into(), urgency);
    if instance.is_stopping_a_call() { None } else { Some(*earlier) }
}
