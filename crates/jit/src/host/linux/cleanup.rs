//! The list of clean-ups that C's library keeps for each thread, and runs when `pthread_exit`,
//! cancellation or `longjmp` passes their frames.

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::unwinder::_Unwind_GetCFA;
use crate::host::activation::Activation;
use crate::host::processor::{CLEANUP_LINK, saved_stack_pointer, stack_pointer};
use crate::host::thread::Thread;

type Routine = extern "C" fn(*mut c_void);

/// `struct _pthread_cleanup_buffer` of `<pthread.h>`.
#[repr(C)]
struct Cleanup {
    routine: Routine,
    argument: *mut c_void,
    cancel_type: c_int,
    previous: *mut Cleanup,
}

// SAFETY: These are the functions' signatures in glibc.
unsafe extern "C" {
    fn _pthread_cleanup_push(cleanup: *mut Cleanup, routine: Routine, argument: *mut c_void);
    fn _pthread_cleanup_pop(cleanup: *mut Cleanup, execute: c_int);
    fn _longjmp(buffer: *const usize, value: c_int) -> !;
}

/// Does `work`, and then calls `routine`, even if the thread exits or is cancelled in between.
///
/// # Safety
///
/// `work` must not panic, and `routine` must be safe to call with `argument`.
pub(super) unsafe fn with_cleanup<T>(
    routine: Routine,
    argument: *mut c_void,
    work: impl FnOnce() -> T,
) -> T {
    let mut cleanup = MaybeUninit::uninit();
    // SAFETY: The entry is off the list again before this frame ends.
    unsafe {
        _pthread_cleanup_push(cleanup.as_mut_ptr(), routine, argument);
        let result = work();
        _pthread_cleanup_pop(cleanup.as_mut_ptr(), 1);
        result
    }
}

/// Takes the entries that lie in `frames` off the list, since a trap is about to drop those frames.
/// They are not run: the one of `pthread_cond_wait` would wait for the mutex.
pub(in crate::host) fn forget_cleanups(frames: Range<usize>) {
    pop_cleanups(frames, false);
}

/// The same for the frames that an exception has left, before a landing pad overwrites them.
///
/// # Safety
///
/// `context` must be the unwinder's, in its second phase.
pub(in crate::host) unsafe fn forget_unwound_cleanups(context: *mut c_void) {
    if let Some(activation) = Activation::current() {
        // SAFETY: The caller vouches for the context.
        forget_cleanups(unsafe { unwound_frames(activation, context) });
    }
}

/// The frames of this thread's current call that the unwinder has passed.
///
/// # Safety
///
/// `context` must be the unwinder's.
unsafe fn unwound_frames(activation: &Activation, context: *mut c_void) -> Range<usize> {
    // SAFETY: The caller vouches for the context.
    let frame = unsafe { _Unwind_GetCFA(context) };
    // The unwinder may run on the stack of a signal or a coroutine, above the thread's own.
    let (stack, here, entry) = (Thread::own_stack(), stack_pointer(), activation.stack_pointer());
    let start = if stack.contains(&frame) && here > frame { stack.start } else { here };
    start..if entry > start { frame.min(entry) } else { frame }
}

fn pop_cleanups(frames: Range<usize>, runs_them: bool) {
    extern "C" fn nothing(_: *mut c_void) {}
    let mut probe = MaybeUninit::uninit();
    // SAFETY: Pushing an entry is the way to find the list. The others lie in frames that are
    // intact.
    unsafe {
        _pthread_cleanup_push(probe.as_mut_ptr(), nothing, std::ptr::null_mut());
        let mut next = (*probe.as_ptr()).previous;
        _pthread_cleanup_pop(probe.as_mut_ptr(), 0);
        while frames.contains(&(next as usize)) {
            _pthread_cleanup_pop(next, runs_them.into());
            next = (*next).previous;
        }
    }
}

/// Runs the entries in the frames that the unwinder has passed, such as the one by which `fprintf`
/// unlocks its stream. Then it jumps to the current call's latest handler of `pthread_cleanup_push`,
/// if the unwinder has come to its frame. `None` is the end of the stack.
///
/// # Safety
///
/// `context` must be the unwinder's, and the callers' frames must own nothing that needs dropping.
pub(in crate::host) unsafe fn enter_cleanup(context: Option<*mut c_void>) {
    let Some(activation) = Activation::current() else { return };
    if let Some(context) = context {
        // SAFETY: The caller vouches for the context.
        pop_cleanups(unsafe { unwound_frames(activation, context) }, true);
    }
    let buffer = activation.cleanup_buffer.load(Relaxed) as *const usize;
    // SAFETY: The program vouches for its buffer, whose frame is intact.
    unsafe {
        let is_there = |own| Thread::is_at_or_below(saved_stack_pointer(buffer), _Unwind_GetCFA(own));
        if !buffer.is_null() && context.is_none_or(is_there) {
            activation.cleanup_buffer.store(buffer.add(CLEANUP_LINK).read(), Relaxed);
            _longjmp(buffer, 1);
        }
    }
}
