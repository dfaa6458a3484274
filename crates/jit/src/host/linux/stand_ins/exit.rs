//! `exit`, its handlers, and the functions that call it or replace the process.

use std::ffi::{c_char, c_int, c_uint};
use std::ptr;

use super::{CCall, Outcome, signals};
use crate::host::activation::Activation;
use crate::host::exit::{ExitHandler, ExitKind};
use crate::host::processor::VaList;
use crate::host::system::flush_c_output;
use crate::{LinkError, TrapKind};

// SAFETY: These are the functions' signatures in glibc.
unsafe extern "C" {
    fn dprintf(file: c_int, format: *const c_char, ...) -> c_int;
    fn vasprintf(text: *mut *mut c_char, format: *const c_char, rest: *mut VaList) -> c_int;
    fn vwarn(format: *const c_char, rest: *mut VaList);
    fn vwarnx(format: *const c_char, rest: *mut VaList);
}

pub(super) fn exit(call: &mut CCall<'_>) -> Outcome {
    let [status] = call.arguments.words();
    call.instance().exit(ExitKind::Normal, status as i32)
}

pub(super) fn quick_exit(call: &mut CCall<'_>) -> Outcome {
    let [status] = call.arguments.words();
    call.instance().exit(ExitKind::Quick, status as i32)
}

pub(super) fn exit_at_once(call: &mut CCall<'_>) -> Outcome {
    let [status] = call.arguments.words();
    call.end(TrapKind::ExitedAtOnce(status as i32))
}

pub(super) fn atexit(call: &mut CCall<'_>) -> Outcome {
    let [function] = call.arguments.words();
    register(call, ExitKind::Normal, ExitHandler::plain(function))
}

pub(super) fn at_quick_exit(call: &mut CCall<'_>) -> Outcome {
    let [function] = call.arguments.words();
    register(call, ExitKind::Quick, ExitHandler::plain(function))
}

pub(super) fn cxa_atexit(call: &mut CCall<'_>) -> Outcome {
    let [function, argument, module] = call.arguments.words();
    register(call, ExitKind::Normal, ExitHandler::WithArgument { function, argument, module })
}

pub(super) fn cxa_thread_atexit(call: &mut CCall<'_>) -> Outcome {
    let [function, argument] = call.arguments.words();
    // SAFETY: The program vouches for its destructor, and this name has its code kept for good.
    unsafe { call.instance().at_thread_exit(function, argument) };
    Outcome::Return(0)
}

pub(super) fn on_exit(call: &mut CCall<'_>) -> Outcome {
    let [function, argument] = call.arguments.words();
    register(call, ExitKind::Normal, ExitHandler::WithStatus { function, argument })
}

fn register(call: &CCall<'_>, kind: ExitKind, handler: ExitHandler) -> Outcome {
    // SAFETY: The program vouches for its handler.
    unsafe { call.instance().at_exit(kind, handler) };
    Outcome::Return(0)
}

/// The real one would run the host's handlers for a null module.
pub(super) fn cxa_finalize(call: &mut CCall<'_>) -> Outcome {
    let [module] = call.arguments.words();
    call.instance()
        .run_handlers(ExitKind::Normal, 0, |handler| module == 0 || handler.is_of(module));
    Outcome::Return(0)
}

pub(super) fn assert_fail(call: &mut CCall<'_>) -> Outcome {
    let [condition, file, line] = call.arguments.words();
    flush_c_output();
    // SAFETY: The program vouches for its strings, as it would to the function that this replaces.
    unsafe {
        dprintf(2, c"%s:%u: assertion `%s` failed\n".as_ptr(), file, line as c_uint, condition)
    };
    signals::abort(call)
}

pub(super) fn assert_perror_fail(call: &mut CCall<'_>) -> Outcome {
    let [error, file, line] = call.arguments.words();
    flush_c_output();
    // SAFETY: As in `assert_fail`.
    unsafe {
        let reason = libc::strerror(error as c_int);
        dprintf(2, c"%s:%u: unexpected error: %s\n".as_ptr(), file, line as c_uint, reason);
    }
    signals::abort(call)
}

pub(super) fn err(call: &mut CCall<'_>) -> Outcome {
    let [status, format] = call.arguments.words();
    // SAFETY: The program vouches for the format and its arguments.
    call.arguments.with_rest(|rest| unsafe { vwarn(format as _, rest) });
    call.instance().exit(ExitKind::Normal, status as i32)
}

pub(super) fn errx(call: &mut CCall<'_>) -> Outcome {
    let [status, format] = call.arguments.words();
    // SAFETY: As in `err`.
    call.arguments.with_rest(|rest| unsafe { vwarnx(format as _, rest) });
    call.instance().exit(ExitKind::Normal, status as i32)
}

pub(super) fn verr(call: &mut CCall<'_>) -> Outcome {
    let [status, format, rest] = call.arguments.words();
    // SAFETY: As in `err`.
    unsafe { vwarn(format as _, rest as _) };
    call.instance().exit(ExitKind::Normal, status as i32)
}

pub(super) fn verrx(call: &mut CCall<'_>) -> Outcome {
    let [status, format, rest] = call.arguments.words();
    // SAFETY: As in `err`.
    unsafe { vwarnx(format as _, rest as _) };
    call.instance().exit(ExitKind::Normal, status as i32)
}

pub(super) fn error(call: &mut CCall<'_>) -> Outcome {
    let [status, error, format] = call.arguments.words();
    report_and_exit(call, status as i32, format, |format, text| [0, error, format, text, 0, 0])
}

pub(super) fn error_at_line(call: &mut CCall<'_>) -> Outcome {
    let [status, error, file, line, format] = call.arguments.words();
    report_and_exit(call, status as i32, format, |format, text| {
        [0, error, file, line, format, text]
    })
}

/// The real function has no form that takes a `va_list`. So it gets the finished text, and a status
/// of zero, with which it returns.
fn report_and_exit(
    call: &CCall<'_>,
    status: i32,
    format: usize,
    arguments: impl FnOnce(usize, usize) -> [usize; 6],
) -> Outcome {
    if status == 0 {
        return Outcome::Forward;
    }
    let mut text = ptr::null_mut();
    // SAFETY: The program vouches for the format and its arguments, and the text is freed once.
    unsafe {
        if call.arguments.with_rest(|rest| vasprintf(&raw mut text, format as _, rest)) >= 0 {
            call.call_native(arguments(c"%s".as_ptr() as usize, text as usize));
            libc::free(text.cast());
        }
    }
    call.instance().exit(ExitKind::Normal, status)
}

/// `exec` and `daemon` are for a child that the program has forked.
pub(super) fn replace_process(call: &mut CCall<'_>) -> Outcome {
    if Activation::current().is_some_and(|activation| !activation.is_forked()) {
        call.end(TrapKind::Unavailable(LinkError::WouldReplaceHost));
    }
    Outcome::Forward
}

pub(super) fn syscall(call: &mut CCall<'_>) -> Outcome {
    let [number, status] = call.arguments.words();
    let Some(activation) = Activation::current() else { return Outcome::Forward };
    match number as i64 {
        // The end of one thread would leave its record behind, so it counts as the end of all.
        libc::SYS_exit | libc::SYS_exit_group if !activation.is_forked() => {
            call.end(TrapKind::ExitedAtOnce(status as i32))
        }
        libc::SYS_execve | libc::SYS_execveat => replace_process(call),
        _ => Outcome::Forward,
    }
}
