//! The signal handlers of a program that shares the process with a host.
//!
//! The kernel is given [`run_handler`] in place of each, because it may pick any thread of the
//! host, while the handler expects to interrupt the program: it may call `exit`, or `siglongjmp` to
//! `main`.

use std::ffi::{c_int, c_void};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI32, AtomicPtr, AtomicUsize};
use std::{io, mem, ptr};

use super::lock::Gate;
use super::mask::{INTERRUPT, SignalSet};
use super::process;
use super::signals::{self, Delivery, Handler, action_of, preserving_errno, set_handler};
use super::thread::SystemThread;
use crate::TrapKind;
use crate::host::activation::Activation;
use crate::host::processor::call_handler;
use crate::host::region::is_generated;
use crate::host::stop::Stop;
use crate::host::thread::Thread;
use crate::host::{Instance, Urgency};

/// What each timer of `setitimer` sends, by its number.
pub(super) const TIMER_SIGNALS: [c_int; 3] = [libc::SIGALRM, libc::SIGVTALRM, libc::SIGPROF];

struct ProgramAction {
    /// The handler, or `SIG_DFL` for a timer's signal that is to end the program and not the host.
    function: AtomicUsize,
    flags: AtomicI32,
    instance: AtomicPtr<Instance>,
}

static ACTIONS: [ProgramAction; 65] = [const {
    ProgramAction {
        function: AtomicUsize::new(libc::SIG_DFL),
        flags: AtomicI32::new(0),
        instance: AtomicPtr::new(ptr::null_mut()),
    }
}; 65];

/// The action for `signal`, as the program should see it: without the runtime's own handlers.
pub(super) fn visible_action(signal: c_int) -> libc::sigaction {
    let mut action = action_of(signal);
    if action.sa_sigaction == run_handler as UnwindingHandler as usize {
        action.sa_sigaction = ACTIONS[signal as usize].function.load(Relaxed);
        action.sa_flags = ACTIONS[signal as usize].flags.load(Relaxed);
    } else if action.sa_sigaction == signals::handle as Handler as usize {
        // SAFETY: All zeros are the default action.
        action = unsafe { mem::zeroed() };
    }
    action
}

/// As `sigaction`.
///
/// # Safety
///
/// `instance` must never be dropped, and the action must be one that the program has asked for.
pub(super) unsafe fn set_action(
    instance: &Instance,
    signal: c_int,
    mut action: libc::sigaction,
) -> io::Result<()> {
    let _gate = Gate::enter();
    let is_ours = SignalSet::OURS.contains(signal);
    let is_programs = is_generated(action.sa_sigaction)
        || TIMER_SIGNALS.contains(&signal) && action.sa_sigaction == libc::SIG_DFL;
    if is_programs && let Some(entry) = ACTIONS.get(signal as usize) {
        entry.function.store(action.sa_sigaction, Relaxed);
        entry.flags.store(action.sa_flags, Relaxed);
        entry.instance.store(ptr::from_ref(instance).cast_mut(), Release);
        action.sa_sigaction = run_handler as UnwindingHandler as usize;
        // The handler is reset only once the signal has reached the right thread.
        action.sa_flags = action.sa_flags & !libc::SA_RESETHAND | libc::SA_SIGINFO;
        action.sa_mask = SignalSet::from_c(&action.sa_mask).without(SignalSet::OURS).to_c();
        if is_ours {
            action.sa_flags |= libc::SA_ONSTACK;
        }
        // A fault that is blocked would kill the host, in the handler or after a jump out of it.
        if SignalSet::FAULTS.contains(signal) {
            action.sa_flags |= libc::SA_NODEFER;
        }
    } else if is_ours {
        // The other calls of the process still need their traps and interrupts.
        set_handler(signal, signals::handle);
        return Ok(());
    }
    // SAFETY: The handler is `run_handler`, or what the program has asked for.
    match unsafe { libc::sigaction(signal, &raw const action, ptr::null_mut()) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// A handler of the program may throw, or end its thread.
type UnwindingHandler = extern "C-unwind" fn(c_int, *mut libc::siginfo_t, *mut c_void);

extern "C-unwind" fn run_handler(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: These are the arguments of this handler.
    let mut delivery = unsafe { Delivery::new(signal, info, context) };
    if signal == INTERRUPT && preserving_errno(|| signals::handle_interrupt(&mut delivery)) {
        return;
    }
    let action = &ACTIONS[signal as usize];
    // SAFETY: `set_action` has stored it before it installed this handler, and it is never dropped.
    let instance = unsafe { &*action.instance.load(Acquire) };
    let function = action.function.load(Relaxed);
    let activation = Activation::innermost().filter(|activation| activation.is_in(instance));
    let is_in_program = activation.is_some() && Activation::current().is_some();
    // Natively, a fault in its own handler ends the process, and so does one that keeps coming.
    let is_fatal = activation.is_some_and(|own| own.handled_fault.load(Relaxed) == signal)
        || delivery.context.is_deep_in_handlers();
    if delivery.is_fault() && (!is_in_program || is_fatal || delivery.is_stack_check()) {
        return signals::handle(signal, info, context);
    }
    if function == libc::SIG_DFL {
        if activation.is_some_and(Activation::is_forked) {
            process::die_by(signal);
        }
        preserving_errno(|| instance.stop(&TrapKind::Signalled(signal).into(), Urgency::Force));
        return;
    }
    match activation {
        // The host's frames must not be jumped over, so the signal waits for them to return.
        Some(activation) if activation.is_in_host() => activation.defer(SignalSet::of(&[signal])),
        Some(activation) if is_in_program => {
            // The call may end inside the handler, where the signal is blocked.
            activation.remember_mask(delivery.context.signal_mask());
            reset_if_asked(instance, signal);
            let outer_fault = activation.handled_fault.load(Relaxed);
            if delivery.is_fault() && action.flags.load(Relaxed) & libc::SA_NODEFER == 0 {
                activation.handled_fault.store(signal, Relaxed);
            }
            // SAFETY: The program has given it as a handler, and its code is kept for good.
            unsafe { interrupt_program(activation, function, &delivery) };
            activation.handled_fault.store(outer_fault, Relaxed);
        }
        _ => preserving_errno(|| {
            if !forward(instance, &delivery) {
                reset_if_asked(instance, signal);
                // SAFETY: As above.
                unsafe {
                    instance.call_from_signal(
                        function,
                        [signal as usize, info as usize, context as usize],
                    )
                };
            }
        }),
    }
}

/// Runs a handler on top of the program's own frames.
///
/// # Safety
///
/// `function` must be a handler, and `activation` this thread's current call.
unsafe fn interrupt_program(activation: &Activation, function: usize, delivery: &Delivery) {
    let Delivery { signal, info, raw_context, ref context } = *delivery;
    // After a fault or in `abort`, the interrupted code cannot go on. If it is blocked, it need not.
    let is_over = delivery.is_fault() || signal == libc::SIGABRT || context.was_blocked();
    if is_over || is_generated(context.instruction()) {
        // SAFETY: The caller vouches for it.
        let function = unsafe { mem::transmute::<usize, UnwindingHandler>(function) };
        return function(signal, info, raw_context);
    }
    let (slot, outer) = (&activation.handler_return, activation.handler_return.load(Relaxed));
    // SAFETY: As above. The slot is cleared on every way out of the handler.
    unsafe { call_handler(signal, info.cast(), raw_context, function, slot.as_ptr()) };
    slot.store(outer, Relaxed);
    if activation.stop() != Stop::No {
        preserving_errno(SystemThread::retry_soon);
    }
}

/// Sends a signal that was meant for the process on to a thread that runs the program, if any does.
fn forward(instance: &Instance, delivery: &Delivery) -> bool {
    // SAFETY: The details are valid for as long as the handler runs.
    if unsafe { (*delivery.info).si_code } == libc::SI_TKILL {
        return false;
    }
    let mut running =
        instance.activations().filter(|(_, activation)| activation.stack_pointer() != 0);
    running.any(|(thread, _)| {
        let (id, signal) = (thread.system.id(), delivery.signal);
        // The kernel lets the details go along only if they do not claim to be its own.
        // SAFETY: It only reads the details.
        let queue = || unsafe {
            libc::syscall(libc::SYS_rt_tgsigqueueinfo, process::id(), id, signal, delivery.info)
        };
        !thread.is_current() && (queue() == 0 || thread.system.send(signal))
    })
}

fn reset_if_asked(instance: &Instance, signal: c_int) {
    if ACTIONS[signal as usize].flags.load(Relaxed) & libc::SA_RESETHAND != 0 {
        // SAFETY: All zeros are the default action, and the instance has installed a handler.
        _ = unsafe { set_action(instance, signal, mem::zeroed()) };
    }
}

/// Raises the signals that came while this thread was in a host function.
pub(in crate::host) fn raise_deferred(thread: &Thread, signals: SignalSet) {
    for signal in (1..=64).filter(|&signal| signals.contains(signal)) {
        thread.system.send(signal);
    }
}
