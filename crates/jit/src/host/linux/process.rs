//! The process as a whole: whose it is, and how it ends.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::io::Write;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI32};

use super::mask::{FAULTS, SignalSet};
use super::signals::{Delivery, set_handler};
use super::streams::flush_c_output;
use super::thread::install_signal_stack;
use crate::host::stack_walk::Sites;
use crate::{Trap, TrapKind};

/// The status after a trap, and what a shell reports for a program that `SIGABRT` has ended.
const TRAPPED: c_int = 1;
const ABORTED: c_int = 134;

/// This process, as of the last `fork` that ran its handlers. `vfork` and `_Fork` run none.
static ID: AtomicI32 = AtomicI32::new(0);
/// The process that [`take_over`] has given to a program. Its children have other ids.
static OWNER: AtomicI32 = AtomicI32::new(0);
static IS_REPORTING: AtomicBool = AtomicBool::new(false);

// SAFETY: These are the declarations in glibc.
unsafe extern "C" {
    static mut environ: *mut *mut c_char;
    static mut program_invocation_name: *const c_char;
    static mut program_invocation_short_name: *const c_char;
    fn fcloseall() -> c_int;
    fn __cxa_atexit(handler: usize, argument: usize, module: usize) -> c_int;
    fn __cxa_thread_atexit_impl(
        handler: extern "C" fn(usize),
        argument: usize,
        module: usize,
    ) -> c_int;
}

pub(super) fn note_id() {
    ID.store(id(), Relaxed);
}

/// Whether this is a child of `vfork` or `_Fork`, in which nothing has been told of the fork.
pub(in crate::host) fn is_unannounced_child() -> bool {
    id() != ID.load(Relaxed)
}

pub(in crate::host) fn is_taken_over() -> bool {
    OWNER.load(Relaxed) != 0
}

pub(super) fn id() -> libc::pid_t {
    // SAFETY: It has no preconditions.
    unsafe { libc::getpid() }
}

pub(in crate::host) fn environment() -> usize {
    // SAFETY: Whoever changes the variable while other threads run has to use `unsafe` for it.
    unsafe { environ as usize }
}

/// Makes the process look to C's library as if `name` had just been started in it.
pub(in crate::host) fn take_over(name: &'static CStr) {
    OWNER.store(id(), Relaxed);
    install_signal_stack();
    for signal in FAULTS {
        set_handler(signal, report_fault);
    }
    let slash = name.to_bytes().iter().rposition(|&byte| byte == b'/');
    // SAFETY: The name lasts as long as the process, and Rust never reads these variables.
    unsafe {
        program_invocation_name = name.as_ptr();
        program_invocation_short_name = name.as_ptr().add(slash.map_or(0, |slash| slash + 1));
        *libc::__errno_location() = 0;
    }
}

/// Has C's `exit` call `handler`.
///
/// # Safety
///
/// `handler` must be a function that lasts as long as the process.
pub(in crate::host) unsafe fn at_exit(handler: usize) {
    // SAFETY: The caller vouches for the function.
    unsafe { __cxa_atexit(handler, 0, 0) };
}

/// Has `handler` called with the destructors of this thread's thread-local variables.
pub(in crate::host) fn at_thread_exit(handler: extern "C" fn(usize)) {
    // SAFETY: The last argument names the library that has to stay loaded, by any address in it.
    unsafe { __cxa_thread_atexit_impl(handler, 0, handler as usize) };
}

/// C's `exit`. Rust's may be called only once, and the program's handlers may call it again.
pub(in crate::host) fn exit(status: c_int) -> ! {
    // SAFETY: It runs the handlers, as the program has asked.
    unsafe { libc::exit(status) }
}

/// Ends the process as a native program would end, for a trap that has no caller to go to.
pub(in crate::host) fn end_natively(trap: &Trap) -> ! {
    match trap.kind {
        TrapKind::Exited(status) => {
            // This is what `exit` does to the streams. The rest of it would run the host's
            // handlers.
            // SAFETY: The process ends next.
            unsafe { fcloseall() };
            exit_at_once(status)
        }
        TrapKind::ExitedAtOnce(status) => exit_at_once(status),
        TrapKind::Aborted => die_by(libc::SIGABRT),
        TrapKind::Signalled(signal) => die_by(signal),
        _ if is_taken_over() => report(trap, &Sites::default()),
        _ => {
            write_line(format_args!("error: {trap}"));
            die_by(libc::SIGABRT)
        }
    }
}

/// The handler of faults in a process that a program owns.
extern "C" fn report_fault(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: These are the arguments of this handler.
    let delivery = unsafe { Delivery::new(signal, info, context) };
    // A child's parent looks at how it ended, and a signal that was sent is no trap.
    if id() != OWNER.load(Relaxed) || !delivery.is_fault() {
        die_by(signal);
    }
    report(&delivery.trap(), &Sites::walk(delivery.start(), usize::MAX));
}

/// Runs no exit handler, as a crash runs none. The output so far is flushed, to show how far it
/// got.
fn report(trap: &Trap, sites: &Sites) -> ! {
    // Threads that trap together give one message.
    if IS_REPORTING.swap(true, Relaxed) && id() == OWNER.load(Relaxed) {
        super::pause(std::time::Duration::from_secs(1));
    }
    if id() == OWNER.load(Relaxed) {
        flush_c_output();
    }
    write_line(format_args!("error: {trap}"));
    // The first line has said as much as one frame without a position.
    let says_more = sites.frames().enumerate().any(|(depth, frame)| depth > 0 || frame.position.is_some());
    for (depth, frame) in sites.frames().enumerate().filter(|_| says_more) {
        write_line(format_args!("{depth:3}: {frame:#}"));
    }
    exit_at_once(if trap.kind == TrapKind::Aborted { ABORTED } else { TRAPPED })
}

/// It neither allocates nor locks, since the fault may have come in the middle of either.
fn write_line(text: std::fmt::Arguments<'_>) {
    let mut buffer = [0; 2048];
    let mut line = std::io::Cursor::new(&mut buffer[..]);
    _ = writeln!(line, "{text}");
    let length = line.position() as usize;
    // SAFETY: The buffer holds so many bytes.
    unsafe { libc::write(libc::STDERR_FILENO, buffer.as_ptr().cast(), length) };
}

fn exit_at_once(status: c_int) -> ! {
    // SAFETY: It has no preconditions.
    unsafe { libc::_exit(status) }
}

pub(super) fn die_by(signal: c_int) -> ! {
    // SAFETY: All zeros are the default action, and these calls touch nothing else.
    unsafe {
        libc::sigaction(signal, &std::mem::zeroed(), ptr::null_mut());
        SignalSet::of(&[signal]).unblock();
        libc::raise(signal);
    }
    // The first process of a container is immune to its own signals.
    exit_at_once(128 + signal)
}
