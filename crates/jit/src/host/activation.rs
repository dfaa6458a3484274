//! The record of one call in progress.
//!
//! Its own thread writes it with plain stores and no lock. Other threads read it at any time, and
//! change it only behind the gate. Records are never freed, so a late reader finds at worst one
//! that is idle or serves another call.

use std::cell::Cell;
use std::ptr;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{
    AtomicBool, AtomicI32, AtomicPtr, AtomicU8, AtomicU64, AtomicUsize, compiler_fence,
};

use super::raising::Raised;
use super::stack_walk::Sites;
use super::stop::{PENDING_STOPS, Stop};
use super::system::{Lock, SignalSet, barrier, process};
use super::thread::Thread;
use super::{Instance, reclaim};
use crate::Trap;

/// No real mask has `SIGKILL` in it.
const NO_MASK: u64 = u64::MAX;

// It is reached by `try_with`, which cannot fail here and, unlike `get`, is sure to be inlined.
thread_local! {
    /// The call that was entered last on this thread.
    static INNERMOST: Cell<*const Activation> = const { Cell::new(ptr::null()) };
}

/// It has its cache lines to itself, so that threads that call at once do not slow each other.
#[repr(C, align(128))]
pub(super) struct Activation {
    /// Null while the record is idle.
    instance: AtomicPtr<Instance>,
    /// The epoch in which the call began.
    pub(super) epoch: AtomicU64,
    /// Where a trap resets the stack to; zero on the way in and out.
    pub(super) stack_pointer: AtomicUsize,
    /// The epoch in which the call entered a host function, or zero. The host's faults are not
    /// ours, and its frames are never dropped.
    pub(super) in_host_since: AtomicU64,
    /// Whether the host function that it entered last takes a slice or a string.
    pub(super) lends_to_host: AtomicBool,
    /// The epoch in which the call began to wait in C's library, or zero.
    pub(super) asleep_since: AtomicU64,
    /// Whether there is more to do than usual when the call ends, and around a host function.
    pub(super) has_exit_work: AtomicBool,
    pub(super) has_host_work: AtomicBool,
    /// The record for a call that a host function makes from this one.
    pub(super) inner: OnceLock<&'static Activation>,

    stop: AtomicU8,
    /// Why it is being stopped.
    pub(super) trap: Lock<Option<Trap>>,
    /// Where it was then.
    pub(super) sites: Lock<Sites>,
    /// Where the exception that is on its way to the host was thrown.
    pub(super) thrower: Lock<Sites>,
    pub(super) raised: Raised,
    /// The buffer of the latest `pthread_cleanup_push` of C, or zero. C's library keeps these for a
    /// thread of the program.
    pub(super) cleanup_buffer: AtomicUsize,
    /// Where a running handler returns to, if its signal has interrupted native code; or zero.
    pub(super) handler_return: AtomicUsize,
    /// The fault whose handler is running, and which natively would be blocked; or zero.
    pub(super) handled_fault: AtomicI32,
    is_program_thread: AtomicBool,
    is_forked: AtomicBool,
    has_left_c_library: AtomicBool,
    /// The thread's signal mask from before the program changed it.
    host_mask: AtomicU64,
    deferred_signals: AtomicU64,
}

/// What is left to do for a call that has ended.
pub(super) struct Aftermath {
    pub(super) trap: Option<Trap>,
    pub(super) sites: Sites,
    pub(super) has_left_c_library: bool,
    pub(super) host_mask: Option<SignalSet>,
}

impl Activation {
    pub(super) fn new() -> Activation {
        Activation {
            instance: AtomicPtr::default(),
            epoch: AtomicU64::new(0),
            stack_pointer: AtomicUsize::new(0),
            in_host_since: AtomicU64::new(0),
            lends_to_host: AtomicBool::new(false),
            asleep_since: AtomicU64::new(0),
            has_exit_work: AtomicBool::new(false),
            has_host_work: AtomicBool::new(false),
            inner: OnceLock::new(),
            stop: AtomicU8::new(Stop::No as u8),
            trap: Lock::new(None),
            sites: Lock::default(),
            thrower: Lock::default(),
            raised: Raised::default(),
            cleanup_buffer: AtomicUsize::new(0),
            handler_return: AtomicUsize::new(0),
            handled_fault: AtomicI32::new(0),
            is_program_thread: AtomicBool::new(false),
            is_forked: AtomicBool::new(false),
            has_left_c_library: AtomicBool::new(false),
            host_mask: AtomicU64::new(NO_MASK),
            deferred_signals: AtomicU64::new(0),
        }
    }

    /// The call that was entered last on this thread. The reference must not outlive the caller's
    /// frame, since the record of a signal handler's call lies on the stack.
    #[inline(always)]
    pub(super) fn innermost() -> Option<&'static Activation> {
        // SAFETY: Whoever sets the pointer takes it back before the record goes.
        unsafe { INNERMOST.try_with(Cell::get).ok()?.as_ref() }
    }

    #[inline(always)]
    pub(super) fn set_innermost(activation: Option<&Activation>) {
        _ = INNERMOST
            .try_with(|innermost| innermost.set(activation.map_or(ptr::null(), ptr::from_ref)));
        // A signal handler on this thread must see the stores around this one in their order.
        compiler_fence(Release);
    }

    /// The call that a trap would end: the innermost one, if the thread is running the program or
    /// C's library for it.
    #[inline(always)]
    pub(super) fn current() -> Option<&'static Activation> {
        Activation::innermost()
            .filter(|activation| activation.stack_pointer() != 0 && !activation.is_in_host())
    }

    /// Makes the call known to other threads. After the barrier, either an edit sees the call, or
    /// the call sees the edit's new code and never enters the old.
    #[inline(always)]
    pub(super) fn begin(&self, instance: &Instance) {
        self.epoch.store(reclaim::epoch(), Release);
        self.instance.store(ptr::from_ref(instance).cast_mut(), Release);
        barrier::light();
    }

    /// Makes the record idle, and gives whether that was all. If not, [`Activation::reset`] must
    /// follow.
    ///
    /// A `stop` that has seen the call running did so after its own barrier. So it is either still
    /// under way, or has marked the call by now.
    #[inline(always)]
    pub(super) fn try_end(&self, instance: &Instance) -> bool {
        if self.has_exit_work.load(Relaxed) {
            return false;
        }
        self.instance.store(ptr::null_mut(), Release);
        barrier::light();
        !instance.is_stopping.load(Acquire) && !self.has_exit_work.load(Relaxed)
    }

    /// Makes the record as good as new.
    pub(super) fn reset(&self) -> Aftermath {
        let mut trap = self.trap.lock();
        self.instance.store(ptr::null_mut(), Release);
        if self.stop.swap(Stop::No as u8, Relaxed) != Stop::No as u8 {
            PENDING_STOPS.fetch_sub(1, Relaxed);
        }
        self.stack_pointer.store(0, Relaxed);
        self.cleanup_buffer.store(0, Relaxed);
        self.forget_handler();
        for word in [&self.in_host_since, &self.asleep_since, &self.deferred_signals] {
            word.store(0, Relaxed);
        }
        for flag in [
            &self.lends_to_host,
            &self.has_exit_work,
            &self.has_host_work,
            &self.is_program_thread,
            &self.is_forked,
        ] {
            flag.store(false, Relaxed);
        }
        *self.thrower.lock() = Sites::default();
        let mask = self.host_mask.swap(NO_MASK, Relaxed);
        Aftermath {
            trap: trap.take(),
            sites: std::mem::take(&mut self.sites.lock()),
            has_left_c_library: self.has_left_c_library.swap(false, Relaxed),
            host_mask: if mask == NO_MASK { None } else { Some(SignalSet(mask)) },
        }
    }

    #[inline(always)]
    pub(super) fn is_running(&self) -> bool {
        !self.instance.load(Acquire).is_null()
    }

    pub(super) fn is_in(&self, instance: &Instance) -> bool {
        ptr::eq(self.instance.load(Acquire), instance)
    }

    /// # Safety
    ///
    /// The call must be running on this thread, which keeps its instance alive.
    pub(super) unsafe fn instance(&self) -> &Instance {
        // SAFETY: The caller vouches for it.
        unsafe { &*self.instance.load(Relaxed) }
    }

    #[inline(always)]
    pub(super) fn stack_pointer(&self) -> usize {
        self.stack_pointer.load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn is_in_host(&self) -> bool {
        self.in_host_since.load(Acquire) != 0
    }

    /// Whether a host function holds a reference to memory that the program has given it.
    pub(super) fn is_lending(&self) -> bool {
        self.is_in_host() && self.lends_to_host.load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn enter_host(&self) {
        self.in_host_since.store(reclaim::epoch(), Release);
        compiler_fence(Release);
    }

    /// After the barrier, whoever has taken the call to be in the host has made its own stores
    /// visible.
    #[inline(always)]
    pub(super) fn leave_host(&self) {
        // A host that switches between stacks may have entered other calls, and not left them yet.
        Activation::set_innermost(Some(self));
        self.in_host_since.store(0, Release);
        barrier::light();
    }

    pub(super) fn fall_asleep(&self) {
        self.asleep_since.store(reclaim::epoch(), Release);
        barrier::light();
    }

    pub(super) fn wake(&self) {
        self.asleep_since.store(0, Release);
        barrier::light();
    }

    /// A jump to this stack pointer may take the thread out of a signal handler.
    pub(super) fn note_jump(&self, target: usize) {
        if Thread::is_at_or_below(target, self.handler_return.load(Relaxed)) {
            self.forget_fault();
        } else {
            self.forget_handler();
        }
    }

    /// The thread has left the signal handler that it was in, if any.
    pub(super) fn forget_handler(&self) {
        self.handler_return.store(0, Relaxed);
        self.forget_fault();
    }

    /// The next fault does not count as one in its own handler.
    pub(super) fn forget_fault(&self) {
        self.handled_fault.store(0, Relaxed);
    }

    pub(super) fn stop(&self) -> Stop {
        Stop::ALL[usize::from(self.stop.load(Acquire))]
    }

    /// Moves the stop on to `stage`, unless it is further already. The caller holds the gate.
    pub(super) fn advance_stop(&self, stage: Stop) {
        if self.stop.fetch_max(stage as u8, Release) == Stop::No as u8 {
            PENDING_STOPS.fetch_add(1, Release);
        }
        self.has_exit_work.store(true, Release);
        self.has_host_work.store(true, Release);
    }

    /// Whether this is the whole life of a thread that the program has started.
    pub(super) fn is_program_thread(&self) -> bool {
        self.is_program_thread.load(Acquire)
    }

    pub(super) fn mark_as_program_thread(&self) {
        self.is_program_thread.store(true, Release);
        // Such a thread can be cancelled, which a host function has to be shielded from.
        self.has_host_work.store(true, Release);
    }

    /// Whether the call began in another process. It has no host to go back to when it exits or
    /// traps.
    pub(super) fn is_forked(&self) -> bool {
        self.is_forked.load(Relaxed) || process::is_unannounced_child()
    }

    pub(super) fn mark_as_forked(&self) {
        self.is_forked.store(true, Relaxed);
        self.has_exit_work.store(true, Relaxed);
    }

    pub(super) fn note_left_c_library(&self) {
        self.has_left_c_library.store(true, Relaxed);
    }

    /// Has the thread's mask set back to `mask` when the call ends, unless an earlier one is known.
    /// A thread of the program keeps its own to the end.
    pub(super) fn remember_mask(&self, mask: SignalSet) {
        if self.is_program_thread() {
            return;
        }
        _ = self.host_mask.compare_exchange(NO_MASK, mask.0, Relaxed, Relaxed);
        self.has_exit_work.store(true, Relaxed);
    }

    /// Has `signals` raised when the host function returns.
    pub(super) fn defer(&self, signals: SignalSet) {
        self.deferred_signals.fetch_or(signals.0, Relaxed);
        self.has_exit_work.store(true, Relaxed);
        self.has_host_work.store(true, Relaxed);
    }

    pub(super) fn take_deferred(&self) -> Option<SignalSet> {
        if self.deferred_signals.load(Relaxed) == 0 {
            return None;
        }
        Some(SignalSet(self.deferred_signals.swap(0, Relaxed)))
    }
}
