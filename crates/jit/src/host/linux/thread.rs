//! What the system has to do for a thread that runs generated code.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::mem::{self, ManuallyDrop};
use std::ops::Range;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicUsize};
use std::time::Duration;

use super::lock::Lock;
use super::mask::{INTERRUPT, SignalSet};
use super::pages::{Access, Mapping, page_size, protect};
use crate::host::thread::Thread;

/// Where the handlers run when the thread's own stack is full. The one that Rust gives its threads
/// has room for little more than the signal's frame, and the program's handlers run there too.
const SIGNAL_STACK_SIZE: usize = 128 << 10;
/// How soon a thread that could not be stopped is tried again.
const RETRY_AFTER: Duration = Duration::from_millis(1);

// Neither needs dropping: `detach` runs after the destructors of thread-local variables.
thread_local! {
    static SIGNAL_STACK: Cell<Option<ManuallyDrop<Mapping>>> = const { Cell::new(None) };
    /// The kernel's number for the timer that repeats [`INTERRUPT`].
    static TIMER: Cell<Option<c_int>> = const { Cell::new(None) };
}

/// A function that threads can have called when they end. Unlike a `thread_local!`, it works while
/// the thread is being torn down: it runs after the destructors of those, and again if it is asked
/// for again.
pub(in crate::host) struct ThreadEnd {
    handler: unsafe extern "C" fn(*mut c_void),
    key: Lock<Option<libc::pthread_key_t>>,
}

impl ThreadEnd {
    /// How often the system goes over the keys of a thread that ends:
    /// `PTHREAD_DESTRUCTOR_ITERATIONS`.
    pub(in crate::host) const ROUNDS: usize = 4;

    pub(in crate::host) const fn new(handler: unsafe extern "C" fn(*mut c_void)) -> ThreadEnd {
        ThreadEnd { handler, key: Lock::new(None) }
    }

    /// # Safety
    ///
    /// The handler must be safe to call with `argument`, which is not null, when this thread ends.
    pub(in crate::host) unsafe fn ask_for(&self, argument: *const c_void) {
        let (mut key, mut new) = (self.key.lock(), 0);
        // SAFETY: These calls touch only the key, and the caller vouches for the handler.
        unsafe {
            if key.is_none() && libc::pthread_key_create(&raw mut new, Some(self.handler)) == 0 {
                *key = Some(new);
            }
            if let Some(key) = *key {
                libc::pthread_setspecific(key, argument);
            }
        }
    }
}

/// The system's names for a thread. Both are zero while there is no such thread.
#[derive(Default)]
pub(in crate::host) struct SystemThread {
    id: AtomicI32,
    handle: AtomicUsize,
}

impl SystemThread {
    /// Makes this stand for the calling thread, and has `record` released when that ends.
    pub(in crate::host) fn attach(&self, record: &'static Thread) {
        extern "C" fn release(record: *mut c_void) {
            // SAFETY: It is the record that is set below.
            unsafe { &*record.cast::<Thread>() }.release();
        }
        static END: ThreadEnd = ThreadEnd::new(release);
        // SAFETY: `release` takes the record, which lasts as long as the process.
        unsafe { END.ask_for(ptr::from_ref(record).cast()) };
        self.identify();
        install_signal_stack();
        SignalSet::OURS.unblock();
    }

    /// Undoes [`SystemThread::attach`] on the thread that is ending.
    pub(in crate::host) fn detach(&self) {
        self.forget();
        SystemThread::cancel_retry();
        remove_signal_stack();
    }

    /// A forked child has another id than its parent, and none of its timers.
    pub(in crate::host) fn identify(&self) {
        self.id.store(own_id(), Relaxed);
        // SAFETY: It has no preconditions.
        self.handle.store(unsafe { libc::pthread_self() } as usize, Relaxed);
        TIMER.set(None);
    }

    pub(in crate::host) fn forget(&self) {
        self.id.store(0, Relaxed);
        self.handle.store(0, Relaxed);
    }

    pub(super) fn id(&self) -> libc::pid_t {
        self.id.load(Relaxed)
    }

    pub(super) fn handle(&self) -> usize {
        self.handle.load(Relaxed)
    }

    /// Makes the thread look at once whether it is to stop or to scan its stack.
    pub(in crate::host) fn interrupt(&self) {
        self.send(INTERRUPT);
    }

    /// Gives whether the thread was there to take the signal.
    pub(super) fn send(&self, signal: c_int) -> bool {
        // SAFETY: It touches no memory, and fails for a thread that has gone.
        self.id() != 0
            && unsafe { libc::syscall(libc::SYS_tgkill, libc::getpid(), self.id(), signal) } == 0
    }

    /// Has the calling thread interrupted again shortly. A signal handler may ask for it.
    pub(super) fn retry_soon() {
        // SAFETY: All zeros are valid for both structures, and the calls touch only what they are
        // given.
        unsafe {
            if TIMER.get().is_none() {
                let (mut event, mut timer): (libc::sigevent, c_int) = (mem::zeroed(), 0);
                event.sigev_notify = libc::SIGEV_THREAD_ID;
                event.sigev_signo = INTERRUPT;
                event.sigev_notify_thread_id = own_id();
                let clock = libc::CLOCK_MONOTONIC;
                if libc::syscall(libc::SYS_timer_create, clock, &raw const event, &raw mut timer)
                    == 0
                {
                    TIMER.set(Some(timer));
                }
            }
            if let Some(timer) = TIMER.get() {
                let once =
                    libc::itimerspec { it_interval: mem::zeroed(), it_value: time(RETRY_AFTER) };
                libc::syscall(libc::SYS_timer_settime, timer, 0, &raw const once, 0_usize);
            }
        }
    }

    /// Keeps a late retry from cutting short a sleep of the next call, or of the host.
    pub(in crate::host) fn cancel_retry() {
        if let Some(timer) = TIMER.take() {
            // SAFETY: The timer is this thread's own.
            unsafe { libc::syscall(libc::SYS_timer_delete, timer) };
        }
    }

    /// The stack of the calling thread without its guard. It is empty if the system cannot tell.
    pub(in crate::host) fn own_stack() -> Range<usize> {
        let (mut start, mut size) = (ptr::null_mut(), 0);
        // SAFETY: The attributes are read only after they have been filled in.
        unsafe {
            let mut attributes = mem::zeroed();
            if libc::pthread_getattr_np(libc::pthread_self(), &raw mut attributes) == 0 {
                libc::pthread_attr_getstack(&raw const attributes, &raw mut start, &raw mut size);
                libc::pthread_attr_destroy(&raw mut attributes);
            }
        }
        start as usize..start as usize + size
    }

    /// Where the signal handlers of the calling thread run.
    pub(in crate::host) fn signal_stack_start() -> usize {
        signal_stack().ss_sp as usize
    }

    pub(in crate::host) fn is_main() -> bool {
        // SAFETY: It has no preconditions.
        own_id() == unsafe { libc::getpid() }
    }
}

pub(super) fn own_id() -> libc::pid_t {
    // SAFETY: It has no preconditions.
    unsafe { libc::syscall(libc::SYS_gettid) as libc::pid_t }
}

/// Sleeps until the time is up or a signal comes. Unlike C's `nanosleep`, it is no cancellation
/// point.
pub(in crate::host) fn pause(duration: Duration) {
    let time = time(duration);
    // SAFETY: It only reads `time`.
    unsafe { libc::syscall(libc::SYS_nanosleep, &raw const time, 0_usize) };
}

fn time(duration: Duration) -> libc::timespec {
    libc::timespec { tv_sec: duration.as_secs() as i64, tv_nsec: duration.subsec_nanos().into() }
}

/// Without the memory for one, the thread keeps the signal stack that it has.
pub(super) fn install_signal_stack() {
    let present = signal_stack();
    let is_large = present.ss_flags & libc::SS_DISABLE == 0 && present.ss_size >= SIGNAL_STACK_SIZE;
    if is_large || present.ss_flags & libc::SS_ONSTACK != 0 {
        return;
    }
    let Ok(mapping) = Mapping::new(page_size() + SIGNAL_STACK_SIZE, Access::None) else { return };
    let usable = mapping.range().start + page_size()..mapping.range().end;
    let stack =
        libc::stack_t { ss_sp: usable.start as *mut c_void, ss_flags: 0, ss_size: usable.len() };
    // SAFETY: The pages are new, and stay mapped until the system has given them back.
    unsafe {
        if protect(usable, Access::Write).is_ok()
            && libc::sigaltstack(&raw const stack, ptr::null_mut()) == 0
        {
            SIGNAL_STACK.set(Some(ManuallyDrop::new(mapping)));
        }
    }
}

fn remove_signal_stack() {
    let Some(mapping) = SIGNAL_STACK.take() else { return };
    let is_installed = mapping.range().contains(&(signal_stack().ss_sp as usize));
    let none = libc::stack_t { ss_sp: ptr::null_mut(), ss_flags: libc::SS_DISABLE, ss_size: 0 };
    // SAFETY: It only turns the stack off.
    if !is_installed || unsafe { libc::sigaltstack(&raw const none, ptr::null_mut()) } == 0 {
        drop(ManuallyDrop::into_inner(mapping));
    }
}

fn signal_stack() -> libc::stack_t {
    let mut present = libc::stack_t { ss_sp: ptr::null_mut(), ss_flags: 0, ss_size: 0 };
    // SAFETY: It writes only `present`.
    unsafe { libc::sigaltstack(ptr::null(), &raw mut present) };
    present
}

/// While it lives, `pthread_cancel` has to wait. Cancellation must not unwind the host's frames.
pub(in crate::host) struct Uncancellable(c_int);

// SAFETY: This is the function's signature in POSIX.
unsafe extern "C" {
    fn pthread_setcancelstate(state: c_int, old: *mut c_int) -> c_int;
}

impl Uncancellable {
    pub(in crate::host) fn new() -> Uncancellable {
        const DISABLE: c_int = 1;
        let mut old = 0;
        // SAFETY: It writes only `old`.
        unsafe { pthread_setcancelstate(DISABLE, &raw mut old) };
        Uncancellable(old)
    }
}

impl Drop for Uncancellable {
    fn drop(&mut self) {
        // SAFETY: It writes only the field.
        unsafe { pthread_setcancelstate(self.0, &raw mut self.0) };
    }
}
