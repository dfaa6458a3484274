//! The personalities of compiled functions and of the host's call, after the Itanium C++ ABI.
//!
//! An unwinder first searches the stack for a handler, and then goes over it again to run the
//! clean-ups. In both phases it asks each frame's *personality* what that frame wants.

use std::cell::UnsafeCell;
use std::ffi::{c_int, c_void};

use super::activation::Activation;
use super::processor::abi::Class;
use super::processor::{Arguments, enter};
use super::stop::end_call;
use super::system::unwinder::*;
use super::system::{cpp_runtime, enter_cleanup, forget_unwound_cleanups};
use crate::TrapKind;

/// `_Unwind_Action`
pub(super) const SEARCH_PHASE: c_int = 1;
const HANDLER_FRAME: c_int = 4;
pub(super) const FORCE_UNWIND: c_int = 8;
const END_OF_STACK: c_int = 16;

/// `_Unwind_Reason_Code`
const NO_REASON: c_int = 0;
pub(super) const HANDLER_FOUND: c_int = 6;
pub(super) const CONTINUE_UNWIND: c_int = 8;

/// `_Unwind_Exception`
#[repr(C, align(16))]
pub(super) struct Exception {
    pub(super) class: u64,
    cleanup: usize,
    private: [usize; 6],
}

impl Exception {
    pub(super) fn new(class: u64, free: extern "C" fn(c_int, *mut Exception)) -> Exception {
        Exception { class, cleanup: free as usize, private: [0; 6] }
    }
}

/// Whose runtime has thrown an exception.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Language {
    Cpp,
    Rust,
    Other,
}

/// A class spells a name, in an order of bytes on which runtimes do not agree.
pub(super) fn language_of(class: u64) -> Language {
    let spells = |name: &[u8]| {
        class.to_be_bytes().starts_with(name) || class.to_le_bytes().starts_with(name)
    };
    if spells(b"GNUCC++") {
        Language::Cpp
    } else if spells(b"MOZ\0RUST") {
        Language::Rust
    } else {
        Language::Other
    }
}

pub(super) type Personality =
    unsafe extern "C" fn(c_int, c_int, u64, *mut Exception, *mut c_void) -> c_int;
pub(super) type Continuation = extern "C-unwind" fn() -> !;
pub(super) type StopFunction = unsafe extern "C-unwind" fn(
    c_int,
    c_int,
    u64,
    *mut Exception,
    *mut c_void,
    Continuation,
) -> c_int;

/// The personality of every compiled function. One that has landing pads holds the address of its
/// own personality just before its table of those.
pub(super) unsafe extern "C" fn dispatching_personality(
    version: c_int,
    actions: c_int,
    class: u64,
    exception: *mut Exception,
    context: *mut c_void,
) -> c_int {
    if let Some(activation) = Activation::current().filter(|_| actions & SEARCH_PHASE == 0) {
        activation.forget_fault();
        // SAFETY: The context is the unwinder's.
        unsafe { forget_unwound_cleanups(context) };
    }
    // SAFETY: The arguments are the unwinder's, and the table is laid out as `compile` has made it.
    unsafe {
        let table = _Unwind_GetLanguageSpecificData(context);
        // A pad expects the registers and the slots of its call, but its range in the table also
        // covers the code before that. So a frame that a signal has interrupted there has no pad.
        let mut is_interrupted = 0;
        _Unwind_GetIPInfo(context, &raw mut is_interrupted);
        if is_interrupted != 0 || table.is_null() {
            return CONTINUE_UNWIND;
        }
        // Cancellation, or a signal handler that throws, may be unwinding out of a sleep. A call
        // that still counted as asleep would not hold back the code that its pads go on to run.
        if let Some(activation) = Activation::current() {
            activation.wake();
        }
        table.sub(1).read()(version, actions, class, exception, context)
    }
}

/// The personality of the frame that calls a signal handler on top of native code. A handler that
/// catches what it has thrown never comes here, and can still return to that code.
pub(super) extern "C" fn handler_personality(_version: c_int, actions: c_int) -> c_int {
    if let Some(activation) = Activation::current().filter(|_| actions & SEARCH_PHASE == 0) {
        activation.forget_handler();
    }
    CONTINUE_UNWIND
}

/// The personality of the frame in which the host's call begins. It catches every exception, and
/// makes a trap of it. A program that owns the process is in no call, and ends as it would
/// natively. So does a child that the call has forked, unless a host function has failed.
pub(super) unsafe extern "C" fn entry_personality(
    _version: c_int,
    actions: c_int,
    class: u64,
    exception: *mut Exception,
) -> c_int {
    let Some(activation) = Activation::current().filter(|_| actions & FORCE_UNWIND == 0) else {
        return CONTINUE_UNWIND;
    };
    if actions & SEARCH_PHASE != 0 {
        if activation.is_forked() && activation.host_failure(exception).is_none() {
            return CONTINUE_UNWIND;
        }
        // The clean-ups will have dropped the frames by the time that the call ends.
        activation.note_thrower();
        return HANDLER_FOUND;
    }
    if actions & HANDLER_FRAME == 0 {
        return CONTINUE_UNWIND;
    }
    activation.blame_thrower();
    // SAFETY: The exception is ours now, and the call is this thread's own. The unwinder holds no
    // lock while it asks a personality, so its frames may be dropped with the others.
    unsafe {
        let uncaught = || TrapKind::Uncaught(dispose_of(class, exception));
        let kind = activation.host_failure(exception).unwrap_or_else(uncaught);
        end_call(activation.instance(), kind.into())
    }
}

/// Frees an exception that has been caught, and says what it was.
///
/// # Safety
///
/// Nothing may use the exception afterwards.
pub(super) unsafe fn dispose_of(class: u64, exception: *mut Exception) -> String {
    // SAFETY: The class tells whose exception it is.
    unsafe {
        if language_of(class) == Language::Cpp
            && let Some(description) = cpp_runtime::catch(exception.cast(), class)
        {
            return description;
        }
        // Rust ends the process if anything but its own `catch_unwind` frees a panic.
        if language_of(class) == Language::Rust {
            return "a Rust panic".to_owned();
        }
        call_destroying(_Unwind_DeleteException as *const () as usize, exception as usize);
    }
    "an exception".to_owned()
}

/// Calls a function that runs an exception's destructor. That may throw, but the frames above must
/// not be unwound. So it gets a first frame of its own, where a new exception ends the call.
///
/// # Safety
///
/// `function` must take `argument`, or nothing.
pub(super) unsafe fn call_destroying(function: usize, argument: usize) {
    let (mut arguments, mut stack_pointer) = (Arguments::default(), 0);
    arguments.push(Class::Integer(1), argument as u128);
    // SAFETY: The caller vouches for the function. A trap leaves by the call's own stack pointer.
    unsafe { enter(function, &mut arguments, &raw mut stack_pointer) };
}

/// Runs the clean-ups of all frames of this thread's current call, as `pthread_exit` does, and goes
/// on in `then`. The callers' frames must own nothing that needs dropping.
pub(super) fn unwind_call(then: Continuation) -> ! {
    unsafe extern "C-unwind" fn stop(
        _: c_int,
        actions: c_int,
        _: u64,
        _: *mut Exception,
        context: *mut c_void,
        then: Continuation,
    ) -> c_int {
        // SAFETY: The context is the unwinder's, whose frames own nothing.
        unsafe { enter_cleanup((actions & END_OF_STACK == 0).then_some(context)) };
        if actions & END_OF_STACK != 0 { then() } else { NO_REASON }
    }
    // Each clean-up drops the frames below it, so the exception cannot lie in one of those.
    thread_local! {
        static EXCEPTION: UnsafeCell<Exception> = const { UnsafeCell::new(Exception { class: 0, cleanup: 0, private: [0; 6] }) };
    }
    // SAFETY: The exception lasts as long as the thread, and the stack ends at the host's call.
    unsafe { _Unwind_ForcedUnwind(EXCEPTION.with(UnsafeCell::get), stop, then) };
    then()
}
