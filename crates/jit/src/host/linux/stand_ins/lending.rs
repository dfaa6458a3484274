//! The functions through which a program may lend a part of its stack to C's library for good.
//!
//! Natively `main`'s frame lasts as long as the process, or near enough. Here the host takes the
//! stack back and goes on, so C's library gets memory from the heap in its place, which is never
//! freed.

use super::{CCall, Outcome};
use crate::host::thread::Thread;

/// `BUFSIZ` of `<stdio.h>`.
const BUFFER_SIZE: usize = 8192;

pub(super) fn setvbuf(call: &mut CCall<'_>) -> Outcome {
    let [_, _, _, size] = call.arguments.words();
    with_lasting_buffer(call, size)
}

pub(super) fn setbuffer(call: &mut CCall<'_>) -> Outcome {
    let [_, _, size] = call.arguments.words();
    with_lasting_buffer(call, size)
}

pub(super) fn setbuf(call: &mut CCall<'_>) -> Outcome {
    with_lasting_buffer(call, BUFFER_SIZE)
}

/// The thread keeps the runtime's signal stack, which serves the program's handlers as well.
pub(super) fn sigaltstack(call: &mut CCall<'_>) -> Outcome {
    let [_, old] = call.arguments.words();
    // SAFETY: It only asks, and the program vouches for its pointer.
    Outcome::Return(unsafe { call.call_native([0, old, 0, 0, 0, 0]) })
}

/// For `putenv` and `openlog`, whose first argument is the string.
pub(super) fn with_lasting_string(call: &mut CCall<'_>) -> Outcome {
    let mut arguments: [usize; 6] = call.arguments.words();
    if !Thread::own_stack().contains(&arguments[0]) {
        return Outcome::Forward;
    }
    // SAFETY: The program vouches for its string and the other arguments.
    unsafe {
        arguments[0] = libc::strdup(arguments[0] as _) as usize;
        if arguments[0] == 0 {
            return Outcome::Return(-1);
        }
        Outcome::Return(call.call_native(arguments))
    }
}

/// The buffer is the second argument. Null is a valid one, should there be no memory.
fn with_lasting_buffer(call: &mut CCall<'_>, size: usize) -> Outcome {
    let mut arguments: [usize; 6] = call.arguments.words();
    if !Thread::own_stack().contains(&arguments[1]) {
        return Outcome::Forward;
    }
    // SAFETY: The new buffer has the size of the old, and the program vouches for the rest.
    unsafe {
        arguments[1] = libc::malloc(size) as usize;
        Outcome::Return(call.call_native(arguments))
    }
}
