//! Locks that `fork` and signal handlers cannot catch in the wrong state.
//!
//! Every [`Lock`] of the process is taken behind one reentrant [`Gate`], so there is no order of
//! locks to keep. `fork` takes the gate too, so a child never inherits a lock from a thread that it
//! lacks. A thread behind the gate blocks signals, so a handler never finds a lock held by the code
//! that it has interrupted. Nothing on the usual path of a call takes a lock.

use std::cell::Cell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use super::mask::SignalSet;
use super::process;
use crate::host::thread::Thread;

static GATE: Mutex<()> = Mutex::new(());

type Held = ManuallyDrop<(MutexGuard<'static, ()>, SignalSet)>;

// Neither needs dropping, so both can be used while a thread is being torn down.
thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    /// The gate itself, and the signals that were blocked before.
    static HELD: Cell<Option<Held>> = const { Cell::new(None) };
}

/// Keeps all other threads from taking a [`Lock`]. The host's code must not run while it is held.
pub(in crate::host) struct Gate(PhantomData<*const ()>);

impl Gate {
    pub(in crate::host) fn enter() -> Gate {
        if DEPTH.get() == 0 {
            prepare_for_fork();
            let mask = SignalSet::ALL_BUT_FAULTS.block();
            HELD.set(Some(ManuallyDrop::new((lock(&GATE), mask))));
        }
        DEPTH.set(DEPTH.get() + 1);
        Gate(PhantomData)
    }

    pub(super) fn is_held_here() -> bool {
        DEPTH.get() > 0
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        DEPTH.set(DEPTH.get() - 1);
        if DEPTH.get() == 0
            && let Some(held) = HELD.take()
        {
            let (guard, mask) = ManuallyDrop::into_inner(held);
            drop(guard);
            mask.set_as_mask();
        }
    }
}

fn prepare_for_fork() {
    extern "C" fn before() {
        std::mem::forget(Gate::enter());
    }
    extern "C" fn in_parent() {
        drop(Gate(PhantomData));
    }
    extern "C" fn in_child() {
        process::note_id();
        Thread::after_fork();
        drop(Gate(PhantomData));
    }
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| {
        process::note_id();
        // SAFETY: The handlers run on the thread that forks, and leave the gate as they found it.
        unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) };
    });
}

#[derive(Default)]
pub(in crate::host) struct Lock<T>(Mutex<T>);

pub(in crate::host) struct Guard<'a, T> {
    /// It comes first, so that it is released while the gate is still held.
    data: MutexGuard<'a, T>,
    _gate: Gate,
}

impl<T> Lock<T> {
    pub(in crate::host) const fn new(data: T) -> Lock<T> {
        Lock(Mutex::new(data))
    }

    pub(in crate::host) fn lock(&self) -> Guard<'_, T> {
        let gate = Gate::enter();
        Guard { data: lock(&self.0), _gate: gate }
    }

    pub(in crate::host) fn get_mut(&mut self) -> &mut T {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Deref for Guard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.data
    }
}

impl<T> DerefMut for Guard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.data
    }
}

/// No invariant spans a panic, so a poisoned lock is as good as any.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
