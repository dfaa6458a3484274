//! The list of clean-ups that C's library keeps for each thread, and runs when `pthread_exit`,
//! cancellation or `longjmp` passes their frames.

use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::ops::Range;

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
pub(super) fn forget_cleanups(frames: Range<usize>) {
    extern "C" fn nothing(_: *mut c_void) {}
    let mut probe = MaybeUninit::uninit();
    // SAFETY: Pushing an entry is the way to find the list. The others lie in frames that are
    // intact.
    unsafe {
        _pthread_cleanup_push(probe.as_mut_ptr(), nothing, std::ptr::null_mut());
        let mut next = (*probe.as_ptr()).previous;
        _pthread_cleanup_pop(probe.as_mut_ptr(), 0);
        while frames.contains(&(next as usize)) {
            _pthread_cleanup_pop(next, 0);
            next = (*next).previous;
        }
    }
}
