//! The signals that a program sends to itself, handles and blocks.

use std::sync::atomic::Ordering::Relaxed;
use std::ffi::c_int;
use std::{io, mem};

use super::{CCall, Outcome};
use crate::TrapKind;
use crate::host::activation::Activation;
use crate::host::linux::mask::SignalSet;
use crate::host::linux::process;
use crate::host::linux::program_signals::{TIMER_SIGNALS, set_action, visible_action};
use crate::host::linux::thread::own_id;
use crate::host::region::is_generated;

/// The signals whose default action is to do nothing, or to stop the process for a while.
const HARMLESS: SignalSet = SignalSet::of(&[
    libc::SIGCHLD,
    libc::SIGCONT,
    libc::SIGURG,
    libc::SIGWINCH,
    libc::SIGSTOP,
    libc::SIGTSTP,
    libc::SIGTTIN,
    libc::SIGTTOU,
]);

/// A handler of the program's own runs first, as it does natively. The host's does not.
pub(super) fn abort(call: &mut CCall<'_>) -> Outcome {
    if is_generated(visible_action(libc::SIGABRT).sa_sigaction) {
        SignalSet::of(&[libc::SIGABRT]).unblock();
        // SAFETY: It runs the program's handler.
        unsafe { libc::raise(libc::SIGABRT) };
    }
    call.end(TrapKind::Aborted)
}

pub(super) fn raise(call: &mut CCall<'_>) -> Outcome {
    let [signal] = call.arguments.words();
    send_within_process(call, signal as c_int)
}

pub(super) fn pthread_kill(call: &mut CCall<'_>) -> Outcome {
    let [_, signal] = call.arguments.words();
    send_within_process(call, signal as c_int)
}

pub(super) fn tgkill(call: &mut CCall<'_>) -> Outcome {
    let [target, _, signal] = call.arguments.words();
    if target as libc::pid_t != process::id() {
        return Outcome::Forward;
    }
    send_within_process(call, signal as c_int)
}

pub(super) fn kill(call: &mut CCall<'_>) -> Outcome {
    let [target, signal] = call.arguments.words().map(|word| word as c_int);
    if target != process::id() {
        return Outcome::Forward;
    }
    let is_blocked = SignalSet::blocked().contains(signal);
    let is_handled = is_generated(visible_action(signal).sa_sigaction);
    // The kernel could pick one of the host's threads. A signal that the program has blocked would
    // kill the process there, and one that it handles would come too late: POSIX has it arrive
    // before `kill` returns.
    if is_blocked && is_fatal(signal) || !is_blocked && is_handled {
        // SAFETY: It touches no memory.
        return Outcome::Return(
            unsafe { libc::syscall(libc::SYS_tgkill, target, own_id(), signal) } as isize,
        );
    }
    send_within_process(call, signal)
}

/// Ends the call if the signal would end the process.
fn send_within_process(call: &CCall<'_>, signal: c_int) -> Outcome {
    if is_fatal(signal) && !SignalSet::blocked().contains(signal) {
        call.end(if signal == libc::SIGABRT {
            TrapKind::Aborted
        } else {
            TrapKind::Signalled(signal)
        });
    }
    Outcome::Forward
}

fn is_fatal(signal: c_int) -> bool {
    (1..=libc::SIGRTMAX()).contains(&signal)
        && !HARMLESS.contains(signal)
        && visible_action(signal).sa_sigaction == libc::SIG_DFL
}

pub(super) fn sigaction(call: &mut CCall<'_>) -> Outcome {
    let [signal, new, old] = call.arguments.words();
    let (signal, new, old) =
        (signal as c_int, new as *const libc::sigaction, old as *mut libc::sigaction);
    if !(1..=libc::SIGRTMAX()).contains(&signal) {
        return Outcome::Forward;
    }
    let present = visible_action(signal);
    // SAFETY: The program vouches for its pointers, and to link this function keeps the instance.
    unsafe {
        if !new.is_null()
            && let Err(error) = set_action(call.instance(), signal, new.read())
        {
            return fail(&error);
        }
        if !old.is_null() {
            old.write(present);
        }
    }
    Outcome::Return(0)
}

pub(super) fn bsd_signal(call: &mut CCall<'_>) -> Outcome {
    signal(call, libc::SA_RESTART)
}

pub(super) fn sysv_signal(call: &mut CCall<'_>) -> Outcome {
    signal(call, libc::SA_RESETHAND | libc::SA_NODEFER)
}

fn signal(call: &mut CCall<'_>, flags: c_int) -> Outcome {
    let [signal, handler] = call.arguments.words();
    let (signal, old) = (signal as c_int, visible_action(signal as c_int).sa_sigaction);
    if handler == libc::SIG_ERR {
        return Outcome::Forward;
    }
    // SAFETY: All zeros are a valid `sigaction`, and to link this function keeps the instance.
    let result = unsafe {
        let action = libc::sigaction { sa_sigaction: handler, sa_flags: flags, ..mem::zeroed() };
        set_action(call.instance(), signal, action)
    };
    match result {
        Ok(()) => Outcome::Return(old as isize),
        Err(error) => fail(&error),
    }
}

/// As `signal`, but it also changes the mask.
pub(super) fn sigset(call: &mut CCall<'_>) -> Outcome {
    const SIG_HOLD: usize = 2;
    let [number, handler] = call.arguments.words();
    if handler == SIG_HOLD {
        return change_mask(call);
    }
    let (outcome, mask) = (signal(call, 0), SignalSet::blocked());
    if !mask.contains(number as c_int) {
        return outcome;
    }
    if let Some(activation) = Activation::current() {
        activation.remember_mask(mask);
    }
    SignalSet::of(&[number as c_int]).unblock();
    Outcome::Return(SIG_HOLD as isize)
}

/// Traps and interrupts need their handlers.
pub(super) fn sigignore(call: &mut CCall<'_>) -> Outcome {
    let [signal] = call.arguments.words();
    if SignalSet::OURS.contains(signal as c_int) { Outcome::Return(0) } else { Outcome::Forward }
}

pub(super) fn start_alarm(call: &mut CCall<'_>) -> Outcome {
    start_timer(call, libc::SIGALRM)
}

pub(super) fn setitimer(call: &mut CCall<'_>) -> Outcome {
    let [which] = call.arguments.words();
    match TIMER_SIGNALS.get(which as u32 as usize) {
        Some(&signal) => start_timer(call, signal),
        None => Outcome::Forward,
    }
}

/// A timer is how a program limits its own time. When that is up, it ends and the host does not.
fn start_timer(call: &CCall<'_>, signal: c_int) -> Outcome {
    let action = visible_action(signal);
    if action.sa_sigaction == libc::SIG_DFL {
        // SAFETY: It is the action as the program sees it, and to link a timer keeps the instance.
        _ = unsafe { set_action(call.instance(), signal, action) };
    }
    Outcome::Forward
}

/// As [`sigprocmask`], for the older functions that take no set.
pub(super) fn change_mask(call: &mut CCall<'_>) -> Outcome {
    if let Some(activation) = Activation::current() {
        activation.remember_mask(SignalSet::blocked());
    }
    let arguments = call.arguments.words();
    // SAFETY: These are the program's own arguments.
    let result = unsafe { call.call_native(arguments) };
    SignalSet::OURS.unblock();
    Outcome::Return(result)
}

/// Never blocks what traps and interrupts need, and notes the mask that the host is to get back.
pub(super) fn sigprocmask(call: &mut CCall<'_>) -> Outcome {
    let [how, new, old] = call.arguments.words();
    // SAFETY: The program vouches for its pointer.
    let Some(new) = (unsafe { (new as *const libc::sigset_t).as_ref() }) else {
        return Outcome::Forward;
    };
    let (wanted, unblocks) = (SignalSet::from_c(new), how as c_int == libc::SIG_UNBLOCK);
    let new = if unblocks { wanted } else { wanted.without(SignalSet::OURS) }.to_c();
    if let Some(activation) = Activation::current() {
        activation.remember_mask(SignalSet::blocked());
        let is_named = wanted.contains(activation.handled_fault.load(Relaxed));
        if unblocks && is_named || how as c_int == libc::SIG_SETMASK && !is_named {
            activation.handled_fault.store(0, Relaxed);
        }
    }
    // SAFETY: These are the program's arguments, but for a copy of its set.
    Outcome::Return(unsafe { call.call_native([how, &raw const new as usize, old, 0, 0, 0]) })
}

/// Fails as C does. -1 is also `SIG_ERR`.
fn fail(error: &io::Error) -> Outcome {
    // SAFETY: Every thread has an `errno`.
    unsafe { *libc::__errno_location() = error.raw_os_error().unwrap_or(libc::EINVAL) };
    Outcome::Return(-1)
}
