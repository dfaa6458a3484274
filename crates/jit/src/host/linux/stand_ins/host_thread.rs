//! The program's view of a thread of the host, which must not really end.

use std::ffi::c_int;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::keys::{forget_key_values, run_key_destructors};
use super::{CCall, Outcome};
use crate::host::activation::Activation;
use crate::host::exceptions::unwind_call;
use crate::host::exit::ExitKind;
use crate::host::linux::pause;
use crate::host::processor::CLEANUP_LINK;
use crate::host::stop::poll;
use crate::host::thread::Thread;

/// `thrd_error` of `<threads.h>`.
pub(super) const THRD_ERROR: c_int = 2;

/// A thread of the host is to the program what its main thread would be: when that exits, the
/// program goes on until its other threads have ended, and then exits with zero.
pub(super) fn pthread_exit(_: &mut CCall<'_>) -> Outcome {
    if call_of_host().is_none() {
        return Outcome::Forward;
    }
    unwind_call(wait_and_exit)
}

/// `pthread_cleanup_push` in C without exceptions. On a thread of the host the call keeps the list,
/// since [`pthread_exit`] does not go through C's library.
pub(super) fn push_cleanup(call: &mut CCall<'_>) -> Outcome {
    let [buffer] = call.arguments.words();
    let Some(own) = call_of_host() else { return Outcome::Forward };
    // SAFETY: The program vouches for its buffer.
    unsafe { (buffer as *mut usize).add(CLEANUP_LINK).write(own.cleanup_buffer.load(Relaxed)) };
    own.cleanup_buffer.store(buffer, Relaxed);
    Outcome::Return(0)
}

pub(super) fn pop_cleanup(call: &mut CCall<'_>) -> Outcome {
    let [buffer] = call.arguments.words();
    let Some(own) = call_of_host() else { return Outcome::Forward };
    // SAFETY: As in `push_cleanup`.
    own.cleanup_buffer.store(unsafe { (buffer as *const usize).add(CLEANUP_LINK).read() }, Relaxed);
    Outcome::Return(0)
}

fn call_of_host() -> Option<&'static Activation> {
    Activation::current().filter(|activation| !activation.is_program_thread())
}

extern "C-unwind" fn wait_and_exit() -> ! {
    let activation = Activation::current().expect("only the call's own frames have been unwound");
    // SAFETY: The call is this thread's own.
    let instance = unsafe { activation.instance() };
    run_key_destructors(instance);
    forget_key_values(instance);
    // This thread may be one of the program's that has come through a host function.
    let is_other_thread =
        |(thread, other): (&Thread, &Activation)| other.is_program_thread() && !thread.is_current();
    while instance.activations().any(is_other_thread) {
        activation.fall_asleep();
        pause(Duration::from_millis(1));
        activation.wake();
        poll();
    }
    instance.exit(ExitKind::Normal, 0)
}

/// Whether `thread` is the host's, and is the one that this `pthread_t` names.
fn is_host_thread(thread: &Thread, handle: usize) -> bool {
    thread.system.handle() == handle && !thread.is_programs()
}

/// Cancellation would end one of the host's threads without its knowing.
pub(super) fn pthread_cancel(call: &mut CCall<'_>) -> Outcome {
    let [target] = call.arguments.words();
    if Thread::all().any(|thread| is_host_thread(thread, target)) {
        return Outcome::Return(libc::ESRCH as isize);
    }
    Outcome::Forward
}

/// A thread of the host outlives its call, which may itself be waiting for the one that joins.
pub(super) fn join<const ERROR: c_int>(call: &mut CCall<'_>) -> Outcome {
    let [target] = call.arguments.words();
    let is_target = |thread: &Thread| is_host_thread(thread, target) && !thread.is_current();
    if call.instance().activations().any(|(thread, _)| is_target(thread)) {
        return Outcome::Return(ERROR as isize);
    }
    Outcome::Forward
}
