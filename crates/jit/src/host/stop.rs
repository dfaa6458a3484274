//! Ends calls before they return: on a trap, on `exit`, and when they are interrupted.
//!
//! A call is marked, and its thread is sent a signal. In generated code the signal's handler ends
//! the call on the spot. In C's library and in host functions it must not, so the call polls when
//! it comes back from those.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::time::{Duration, Instant};

use super::Instance;
use super::activation::Activation;
use super::instance::Retention;
use super::processor::{leave, return_from_handler, stack_pointer};
use super::stack_walk::{Sites, Start};
use super::system::{Gate, SystemThread, barrier, forget_cleanups, pause, process};
use super::thread::Thread;
use crate::{Trap, TrapKind};

/// How many calls of the process are being stopped. While it is zero, a poll costs one comparison.
pub(super) static PENDING_STOPS: AtomicU32 = AtomicU32::new(0);

/// How long the threads of a program that has ended get to come out of C's library by themselves.
const GRACE: Duration = Duration::from_millis(20);
/// How long they are waited for at all. Only a thread that hides from the signal takes so long.
const PATIENCE: Duration = Duration::from_secs(10);
const WAIT_STEP: Duration = Duration::from_micros(200);

/// How far a call is from being stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stop {
    No,
    /// It ends as soon as it is in generated code.
    Asked,
    /// It also ends if it is blocked in a system call of C's library.
    Forced,
    /// It runs the program no more, and is about to drop its frames.
    Halted,
}

impl Stop {
    pub(super) const ALL: [Stop; 4] = [Stop::No, Stop::Asked, Stop::Forced, Stop::Halted];
}

#[derive(Clone, Copy)]
pub(crate) enum Urgency {
    Ask,
    Force,
}

impl Instance {
    /// Makes every running call and every thread of the program end with `trap`. It gives whether
    /// there was any, and does not wait. Each that it has counted is sure to end so.
    pub(crate) fn stop(&self, trap: &Trap, urgency: Urgency) -> bool {
        let _gate = Gate::enter();
        // `Activation::try_end` has the other half of this exchange.
        self.is_stopping.store(true, SeqCst);
        if Thread::any_other() {
            barrier::heavy();
        }
        let mut has_found_any = false;
        for (thread, activation) in self.activations() {
            activation.mark(trap, urgency);
            thread.system.interrupt();
            has_found_any = true;
        }
        self.is_stopping.store(false, Release);
        has_found_any
    }

    /// The threads of a program may hold pointers into each other's frames. So none drops its
    /// frames, which the host would go on to use, until the others run the program no more.
    /// A host function that has been lent such memory is waited for however long it takes.
    fn wait_for_other_threads(&self) {
        // A call that is in a host function now is sure to see its mark when it comes back.
        barrier::heavy();
        let start = Instant::now();
        loop {
            let gate = Gate::enter();
            let mut is_waiting = false;
            let is_lent = self.has_loans_elsewhere();
            for (thread, other) in self.activations() {
                if thread.is_current()
                    || other.is_in_host()
                    || matches!(other.stop(), Stop::No | Stop::Halted)
                {
                    continue;
                }
                is_waiting = true;
                // It may be waiting for a thread that has halted.
                if other.stop() == Stop::Asked && start.elapsed() > GRACE {
                    other.advance_stop(Stop::Forced);
                    thread.system.interrupt();
                }
            }
            drop(gate);
            if !is_lent && (!is_waiting || start.elapsed() > PATIENCE) {
                return;
            }
            pause(WAIT_STEP);
        }
    }

    /// Whether another thread that is being stopped is in a host function that holds a slice. Two
    /// such functions that have both called back, and halted there, do not wait for each other.
    fn has_loans_elsewhere(&self) -> bool {
        let lends_here =
            self.activations().any(|(thread, own)| thread.is_current() && own.is_lending());
        let has_halted =
            |thread: &'static Thread| thread.activations().any(|own| own.stop() == Stop::Halted);
        self.activations().any(|(thread, other)| {
            let waits_too = lends_here && has_halted(thread);
            !thread.is_current() && other.is_lending() && other.stop() != Stop::No && !waits_too
        })
    }

    /// Stops all else for a trap that has no caller of its own.
    fn stop_and_report(&self, trap: &Trap, urgency: Urgency) {
        let mut unreported = self.unreported.lock();
        self.stop(trap, urgency);
        if !self.is_stopping_a_call() {
            unreported.get_or_insert_with(|| trap.clone());
        }
    }

    /// Whether a call of the host is going to end with a trap. The caller holds the gate.
    pub(super) fn is_stopping_a_call(&self) -> bool {
        self.activations().any(|(_, call)| !call.is_program_thread() && call.stop() != Stop::No)
    }
}

impl Activation {
    /// The first reason to stop is the one that counts.
    fn mark(&self, trap: &Trap, urgency: Urgency) {
        let mut reason = self.trap.lock();
        reason.get_or_insert_with(|| trap.clone());
        self.advance_stop(match urgency {
            Urgency::Ask => Stop::Asked,
            Urgency::Force => Stop::Forced,
        });
    }

    /// Stops this new call if `origin` is being stopped. A later stop finds it by itself.
    pub(super) fn inherit_stop(&self, origin: &Activation) {
        if let Some(trap) = &*origin.trap.lock() {
            self.mark(trap, Urgency::Ask);
        }
    }

    /// Notes the frames of this thread's current call for a backtrace, unless that has been done.
    fn note_frames(&self, start: Start) {
        let mut sites = self.sites.lock();
        if sites.is_empty() {
            *sites = Sites::walk(start, self.stack_pointer());
        }
    }

    /// Notes the frames of an exception that no handler of this thread's current call wants. They
    /// are no backtrace yet, since a clean-up may trap or never resume.
    pub(super) fn note_thrower(&self) {
        *self.thrower.lock() = Sites::walk(Start::here(), self.stack_pointer());
        self.has_exit_work.store(true, Release);
    }

    /// Makes those frames the backtrace, once the exception has come through.
    pub(super) fn blame_thrower(&self) {
        *self.sites.lock() = std::mem::take(&mut self.thrower.lock());
    }

    /// Does all that has to come before this thread's current call drops its frames. It allocates
    /// nothing for the kinds of trap that a signal handler has.
    pub(super) fn halt(&self, trap: Trap, start: Start) {
        forget_cleanups(start.stack_pointer..self.stack_pointer());
        // SAFETY: The call is this thread's own.
        let instance = unsafe { self.instance() };
        let gate = Gate::enter();
        let has_threads = instance.has_threads();
        self.note_reason(trap, start);
        self.advance_stop(Stop::Halted);
        drop(gate);
        if has_threads {
            instance.wait_for_other_threads();
        }
    }

    /// Marks this thread's current call, and what else ends with it. The caller holds the gate.
    fn note_reason(&self, trap: Trap, start: Start) {
        // SAFETY: The call is this thread's own.
        let instance = unsafe { self.instance() };
        if self.stop() == Stop::No {
            if matches!(
                trap.kind,
                TrapKind::ExitedAtOnce(_) | TrapKind::Aborted | TrapKind::Signalled(_)
            ) {
                instance.discard_exit_handlers();
            }
            self.note_frames(start);
            self.mark(&trap, Urgency::Ask);
            let is_signal_handler =
                !instance.activations().any(|(_, other)| std::ptr::eq(other, self));
            if self.is_program_thread() || is_signal_handler {
                instance.stop_and_report(&trap, Urgency::Ask);
            } else if instance.has_threads() {
                instance.stop(&trap, Urgency::Ask);
            }
        } else if let Some(reason) = &mut *self.trap.lock()
            && reason.kind == TrapKind::Interrupted
        {
            // Whoever interrupts cannot know where the call is.
            reason.function = trap.function;
            self.note_frames(start);
        }
    }

    /// Native code that a signal has interrupted may hold a lock that the host needs, such as that of
    /// `malloc` or of the unwinder. So a handler that ends the call returns to that code instead, and
    /// the call ends as one does that has been interrupted.
    fn end_after_native_code(&self, trap: Trap, handler_return: usize) -> ! {
        forget_cleanups(stack_pointer()..handler_return);
        let gate = Gate::enter();
        self.note_reason(trap, Start::here());
        self.advance_stop(Stop::Forced);
        drop(gate);
        // SAFETY: The handler is still running, and the frames in between are as in `end`.
        unsafe { return_from_handler(handler_return) }
    }

    fn end(&self, trap: Trap) -> ! {
        if let handler_return @ 1.. = self.handler_return.swap(0, Relaxed) {
            self.end_after_native_code(trap, handler_return);
        }
        self.halt(trap, Start::here());
        // SAFETY: The call is the current one, so only generated code, C's library and stand-ins
        // lie in between, and `halt` has consumed the trap.
        unsafe { leave(self.stack_pointer()) }
    }
}

/// Ends this thread's current call if it is being stopped.
// Inlining would give its callers its landing pad.
#[inline(never)]
pub(super) extern "C" fn poll() {
    if let Some(activation) = Activation::current()
        && activation.stop() != Stop::No
    {
        activation.end(TrapKind::Interrupted.into());
    }
}

/// Ends this thread's current call, for something that code of `instance` has done. The callers'
/// frames must own nothing that needs dropping.
pub(super) fn end_call(instance: &Instance, trap: Trap) -> ! {
    match Activation::current() {
        Some(activation) if activation.is_forked() => process::end_natively(&trap),
        Some(activation) => activation.end(trap),
        None if is_callback_thread(instance) => {
            // There is nothing to return to, and the frames below are not ours to drop. A call may
            // be waiting for this thread to end.
            instance.stop_and_report(&trap, Urgency::Force);
            loop {
                pause(Duration::from_secs(3600));
            }
        }
        None => process::end_natively(&trap),
    }
}

/// For a thread that runs generated code outside any call: whether C's library has called back, as
/// for a timer. Otherwise the host has called a function pointer, or the
/// program owns the process.
fn is_callback_thread(instance: &Instance) -> bool {
    let is_hosts =
        SystemThread::is_main() || Thread::current().is_some_and(|thread| !thread.is_programs());
    !is_hosts && !process::is_taken_over() && instance.retention() >= Retention::Code
}
