//! The threads that a program starts. Each counts as a call from its start to its end.

use std::ffi::c_void;
use std::ptr;
use std::time::Duration;

use super::{CCall, Outcome};
use crate::host::activation::Activation;
use crate::host::exceptions::unwind_call;
use crate::host::exit::ExitKind;
use crate::host::linux::cleanup::with_cleanup;
use crate::host::linux::pause;
use crate::host::stop::poll;
use crate::host::thread::Thread;

/// What `pthread_join` gives for a thread that was stopped: `PTHREAD_CANCELED`.
const CANCELLED: usize = usize::MAX;

pub(super) fn pthread_create(call: &mut CCall<'_>) -> Outcome {
    let [id, attributes, function, argument] = call.arguments.words();
    create(call, id, function, argument, |run, thread| [id, attributes, run, thread, 0, 0])
}

pub(super) fn thrd_create(call: &mut CCall<'_>) -> Outcome {
    let [id, function, argument] = call.arguments.words();
    create(call, id, function, argument, |run, thread| [id, run, thread, 0, 0, 0])
}

/// The thread's record is made before the thread, so that it counts as running when this returns.
fn create(
    call: &CCall<'_>,
    id: usize,
    function: usize,
    argument: usize,
    arguments: impl FnOnce(usize, usize) -> [usize; 6],
) -> Outcome {
    // SAFETY: The real function writes there too. A bad address must trap before there is a record.
    unsafe { (id as *mut libc::pthread_t).write_volatile(0) };
    let Some(instance) = call.context.instance.upgrade() else { return Outcome::Forward };
    // SAFETY: The program vouches for its function.
    let thread = unsafe { Thread::for_program(instance, function, argument) };
    let arguments = arguments(run as *const () as usize, ptr::from_ref(thread) as usize);
    // SAFETY: `run` takes the record, and the other arguments are the program's.
    let result = unsafe { call.call_native(arguments) };
    if result as i32 != 0 {
        thread.discard();
    }
    Outcome::Return(result)
}

extern "C" fn run(thread: &'static Thread) -> usize {
    extern "C" fn finish(thread: *mut c_void) {
        // SAFETY: It is the record that is given below.
        unsafe { &*thread.cast::<Thread>() }.finish_program();
    }
    let record = ptr::from_ref(thread).cast_mut().cast();
    // SAFETY: `finish` takes the record, and nothing in `run_program` panics.
    unsafe { with_cleanup(finish, record, || thread.run_program()) }.unwrap_or(CANCELLED)
}

/// A thread of the host is to the program what its main thread would be: when that exits, the
/// program goes on until its other threads have ended, and then exits with zero.
pub(super) fn pthread_exit(_: &mut CCall<'_>) -> Outcome {
    let Some(activation) = Activation::current() else { return Outcome::Forward };
    if activation.is_program_thread() {
        return Outcome::Forward;
    }
    unwind_call(wait_and_exit)
}

extern "C-unwind" fn wait_and_exit() -> ! {
    let activation = Activation::current().expect("only the call's own frames have been unwound");
    // SAFETY: The call is this thread's own.
    let instance = unsafe { activation.instance() };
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

/// Cancellation would end one of the host's threads without its knowing.
pub(super) fn pthread_cancel(call: &mut CCall<'_>) -> Outcome {
    let [target] = call.arguments.words();
    if Thread::all().any(|thread| thread.system.handle() == target && !thread.is_programs()) {
        return Outcome::Return(libc::ESRCH as isize);
    }
    Outcome::Forward
}
