//! C's streams, which the program shares with the host.

use std::ffi::{c_int, c_void};

use libc::FILE;

// SAFETY: These are the signatures in glibc, which has exported all of them since version 2.2.
unsafe extern "C" {
    static mut stdout: *mut FILE;
    static mut stderr: *mut FILE;
    fn ftrylockfile(stream: *mut FILE) -> c_int;
    fn funlockfile(stream: *mut FILE);
    fn __fpending(stream: *mut FILE) -> usize;
    fn _IO_list_lock();
    fn _IO_list_unlock();
    fn _IO_iter_begin() -> *mut c_void;
    fn _IO_iter_end() -> *mut c_void;
    fn _IO_iter_next(position: *mut c_void) -> *mut c_void;
    fn _IO_iter_file(position: *mut c_void) -> *mut FILE;
}

/// The offset of `_lock` in the `FILE` of `<bits/types/struct_FILE.h>`.
const LOCK_OFFSET: usize = 17 * size_of::<usize>();

/// What that points to.
#[repr(C)]
struct StreamLock {
    _futex: c_int,
    _depth: c_int,
    owner: libc::pthread_t,
}

/// Writes out what C's `stdout` and `stderr` have buffered, unless another thread is using them.
pub fn flush_c_output() {
    // SAFETY: The standard streams stay valid even when they are closed.
    unsafe {
        flush(stdout);
        flush(stderr);
    }
}

/// As `fflush(NULL)`, but does not wait for a stream that another thread holds, as a reader does.
/// It leaves out the streams that have no file: those write to memory, which may be a frame that
/// has gone.
pub(in crate::host) fn flush_all_streams() {
    // SAFETY: A stream on the list is open.
    for_each_stream(|stream| unsafe {
        if libc::fileno(stream) >= 0 {
            flush(stream);
        }
    });
}

/// Releases the streams that this thread held when it was taken out of C's library.
pub(in crate::host) fn unlock_own_streams() {
    // SAFETY: A stream on the list is open. Only this thread can make itself the owner of a lock or
    // end that, so the comparison holds whatever other threads store.
    for_each_stream(|stream| unsafe {
        let lock = stream.byte_add(LOCK_OFFSET).cast::<*const StreamLock>().read();
        while !lock.is_null() && (&raw const (*lock).owner).read_volatile() == libc::pthread_self()
        {
            funlockfile(stream);
        }
    });
}

/// # Safety
///
/// `stream` must be valid.
unsafe fn flush(stream: *mut FILE) {
    // SAFETY: The caller vouches for the stream.
    unsafe {
        if ftrylockfile(stream) != 0 {
            return;
        }
        if __fpending(stream) > 0 {
            libc::fflush(stream);
        }
        funlockfile(stream);
    }
}

fn for_each_stream(mut work: impl FnMut(*mut FILE)) {
    // SAFETY: No stream is opened or closed while the list is locked.
    unsafe {
        _IO_list_lock();
        let mut position = _IO_iter_begin();
        while position != _IO_iter_end() {
            work(_IO_iter_file(position));
            position = _IO_iter_next(position);
        }
        _IO_list_unlock();
    }
}
