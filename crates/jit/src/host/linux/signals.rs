//! Turns the faults of generated code into traps, stops it on request, and passes all other signals
//! on.

use std::ffi::{c_int, c_void};
use std::sync::{Once, OnceLock};
use std::{mem, ptr};

use super::context::Context;
use super::lock::Gate;
use super::mask::{FAULTS, INTERRUPT, SignalSet};
use super::thread::SystemThread;
use super::{barrier, process};
use crate::host::activation::Activation;
use crate::host::processor::stack_exhausted;
use crate::host::region::is_generated;
use crate::host::routine::site_at;
use crate::host::stack_walk::Start;
use crate::host::stop::Stop;
use crate::host::thread::Thread;
use crate::{Trap, TrapKind};

const SIGNALS: [c_int; 5] = [FAULTS[0], FAULTS[1], FAULTS[2], FAULTS[3], INTERRUPT];

/// A fault this close to the stack pointer is an overflow. Large frames are probed page by page.
const STACK_REACH: usize = 64 << 10;

/// The handlers that the process had, in the order of [`SIGNALS`].
static EARLIER: OnceLock<[libc::sigaction; SIGNALS.len()]> = OnceLock::new();

pub(super) type Handler = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

/// It comes before the first call, and before any thread can be interrupted.
pub(in crate::host) fn install_handlers() {
    static INSTALLED: Once = Once::new();
    let _gate = Gate::enter();
    INSTALLED.call_once(|| {
        barrier::detect();
        EARLIER.get_or_init(|| SIGNALS.map(action_of));
        for signal in SIGNALS {
            set_handler(signal, handle);
        }
    });
}

pub(super) fn action_of(signal: c_int) -> libc::sigaction {
    // SAFETY: All zeros are a valid `sigaction`, and nothing else is written.
    unsafe {
        let mut action = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &raw mut action);
        action
    }
}

pub(super) fn set_handler(signal: c_int, handler: Handler) {
    // SAFETY: All zeros are a valid `sigaction`, and the handler takes what `SA_SIGINFO` gives.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handler as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART;
        // No other handler may run on top of one that is half way through ending a call.
        action.sa_mask = SignalSet::ALL_BUT_FAULTS.to_c();
        libc::sigaction(signal, &raw const action, ptr::null_mut());
    }
}

/// A signal, as its handler gets it.
pub(super) struct Delivery {
    pub(super) signal: c_int,
    pub(super) info: *mut libc::siginfo_t,
    pub(super) raw_context: *mut c_void,
    pub(super) context: Context,
}

impl Delivery {
    /// # Safety
    ///
    /// These must be the arguments of the handler that is running.
    pub(super) unsafe fn new(
        signal: c_int,
        info: *mut libc::siginfo_t,
        raw_context: *mut c_void,
    ) -> Delivery {
        // SAFETY: The caller vouches for the context.
        Delivery { signal, info, raw_context, context: unsafe { Context::new(raw_context) } }
    }

    /// Whether the instruction raised it, as against somebody sending it.
    pub(super) fn is_fault(&self) -> bool {
        // SAFETY: The details are valid for as long as the handler runs.
        FAULTS.contains(&self.signal) && unsafe { (*self.info).si_code } > 0
    }

    /// Whether it is the runtime's own way to say that the stack is nearly full.
    pub(super) fn is_stack_check(&self) -> bool {
        self.is_fault() && self.context.instruction() == stack_exhausted as *const () as usize
    }

    /// What a fault means.
    pub(super) fn trap(&self) -> Trap {
        let site = site_at(self.context.instruction());
        let intended = site.as_ref().and_then(|site| site.intended_trap());
        // SAFETY: The details are valid for as long as the handler runs, and a fault has an
        // address.
        let address = unsafe { (*self.info).si_addr() } as usize;
        // A prologue may probe its whole frame before it moves the stack pointer.
        let reach = STACK_REACH + site.as_ref().map_or(0, |site| site.function.compiled.frame_size);
        let near_stack = self.context.stack_pointer().saturating_sub(reach)
            ..self.context.stack_pointer().saturating_add(STACK_REACH);
        let kind = match self.signal {
            _ if self.is_stack_check() => TrapKind::StackOverflow,
            libc::SIGILL | libc::SIGFPE => intended.unwrap_or(TrapKind::Signalled(self.signal)),
            _ if near_stack.contains(&address) => TrapKind::StackOverflow,
            _ => TrapKind::BadAddress(address),
        };
        Trap { function: site.map(|site| site.name), ..kind.into() }
    }

    /// Where the thread was.
    pub(super) fn start(&self) -> Start {
        Start {
            instruction: self.context.instruction(),
            stack_pointer: self.context.stack_pointer(),
            frame_pointer: self.context.frame_pointer(),
            link: self.context.link_register(),
        }
    }

    /// Ends the call, with `trap` unless it has been stopped for another reason.
    pub(super) fn end_call(&mut self, activation: &Activation, trap: Trap) {
        let entry = activation.stack_pointer();
        if !is_generated(self.context.instruction()) {
            activation.note_left_c_library();
        }
        activation.halt(trap, self.start());
        // SAFETY: The activation is this thread's current one, so no host function lies in between.
        unsafe { self.context.leave(entry) };
    }
}

pub(super) extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: These are the arguments of this handler.
    let mut delivery = unsafe { Delivery::new(signal, info, context) };
    preserving_errno(|| {
        let was_ours = match signal {
            INTERRUPT => handle_interrupt(&mut delivery),
            _ => handle_fault(&mut delivery),
        };
        if !was_ours {
            pass_on(&delivery);
        }
    });
}

pub(super) fn preserving_errno<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: Every thread has an `errno`.
    unsafe {
        let errno = *libc::__errno_location();
        let result = work();
        *libc::__errno_location() = errno;
        result
    }
}

fn handle_fault(delivery: &mut Delivery) -> bool {
    // Behind the gate the fault is the runtime's own, and leaving would keep the gate shut.
    if !delivery.is_fault() || Gate::is_held_here() {
        return false;
    }
    // The check is coarse, and may have caught a coroutine's stack that lies just below the
    // thread's.
    if delivery.is_stack_check() && !Thread::own_stack().contains(&delivery.context.stack_pointer())
    {
        delivery.context.skip_stack_check();
        return true;
    }
    match Activation::current() {
        // Its parent looks at how it ended, and there is no host to go back to.
        Some(activation) if activation.is_forked() => process::die_by(delivery.signal),
        Some(activation) => delivery.end_call(activation, delivery.trap()),
        None if delivery.is_stack_check() => delivery.context.skip_stack_check(),
        None => return false,
    }
    true
}

/// Gives whether there was anything to do.
pub(super) fn handle_interrupt(delivery: &mut Delivery) -> bool {
    let Some(thread) = Thread::current() else { return false };
    let context = &delivery.context;
    let has_scanned = thread.answer_scan(context.stack_pointer(), context.all());
    let Some(activation) = Activation::innermost() else { return has_scanned };
    let can_leave = match activation.stop() {
        Stop::No => return has_scanned,
        // The call ends by itself from here.
        Stop::Halted => return true,
        _ if activation.is_in_host() => return true,
        // Anywhere else the thread may hold a lock, or be on its way in or out.
        Stop::Asked => is_generated(context.instruction()),
        Stop::Forced => is_generated(context.instruction()) || context.was_blocked(),
    };
    if can_leave && Activation::current().is_some() {
        let function = site_at(context.instruction()).map(|site| site.name);
        delivery.end_call(activation, Trap { function, ..TrapKind::Interrupted.into() });
    } else if !context.was_blocked() {
        // It may be just about to block, or to enter a loop that never polls.
        SystemThread::retry_soon();
    }
    true
}

/// Does what the process would have done without our handler.
fn pass_on(delivery: &Delivery) {
    let position = SIGNALS.iter().position(|&signal| signal == delivery.signal);
    if let (Some(earlier), Some(position)) = (EARLIER.get(), position) {
        pass_to(&earlier[position], delivery);
    }
}

pub(super) fn pass_to(earlier: &libc::sigaction, delivery: &Delivery) {
    let signal = delivery.signal;
    match earlier.sa_sigaction {
        libc::SIG_DFL | libc::SIG_IGN if signal == INTERRUPT => {}
        libc::SIG_IGN if !delivery.is_fault() => {}
        libc::SIG_DFL | libc::SIG_IGN => process::die_by(signal),
        handler => {
            // It may never return, so it gets the mask that the kernel would have given it.
            let blocked = delivery.context.signal_mask().0 | SignalSet::from_c(&earlier.sa_mask).0;
            SignalSet(blocked | SignalSet::of(&[signal]).0).set_as_mask();
            // SAFETY: It was the handler. One that takes only the number ignores the other
            // registers.
            let handler = unsafe { mem::transmute::<usize, Handler>(handler) };
            handler(signal, delivery.info, delivery.raw_context);
        }
    }
}
