//! C's library.

use std::ffi::{CString, c_char, c_uint};

/// The address of a function or a variable in the C or the mathematics library.
pub(crate) fn c_symbol(name: &str) -> Option<usize> {
    // The shared library lacks it, since every program has its own.
    if name == "atexit" {
        return Some(libc::atexit as *const () as usize);
    }
    let name = CString::new(name).ok()?;
    [c"libc.so.6", c"libm.so.6"].into_iter().find_map(|library| {
        // SAFETY: The strings end in a zero, and loading the system's own libraries is harmless.
        let (own, first) = unsafe {
            let library = libc::dlopen(library.as_ptr(), libc::RTLD_LAZY);
            let own = (!library.is_null()).then(|| libc::dlsym(library, name.as_ptr()))?;
            (own as usize, libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) as usize)
        };
        // The program may have put its own `malloc` or `stdout` first, which the library then uses too.
        (own != 0).then_some(if first == 0 { own } else { first })
    })
}

/// Writes out what C's `stdout` and other streams have buffered.
pub fn flush_c_output() {
    // SAFETY: Null stands for all streams.
    unsafe { libc::fflush(std::ptr::null_mut()) };
}

/// Prints what `__assert_fail` would, given the addresses of its two strings.
pub(crate) fn report_failed_assertion(condition: usize, file: usize, line: c_uint) {
    flush_c_output();
    let format = c"%s:%u: assertion `%s` failed\n".as_ptr();
    // SAFETY: The program vouches for its strings, as it would to the function that this replaces.
    unsafe { dprintf(2, format, file as *const c_char, line, condition as *const c_char) };
}

// SAFETY: This is the function's signature in POSIX.
unsafe extern "C" {
    fn dprintf(file: std::ffi::c_int, format: *const c_char, ...) -> std::ffi::c_int;
}
