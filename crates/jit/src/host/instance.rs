//! What one program owns, and how long that lives.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::activation::Activation;
use super::exit::ExitHandlers;
use super::reclaim::Retired;
use super::system::Lock;
use super::thread::Thread;
use super::{Routine, Storage, Stub, ThreadLocal};
use crate::Trap;

/// Whether a program has a host.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    /// It shares the process with a host, which may edit and interrupt it. So it calls through
    /// stubs, and reaches C's library through polls and stand-ins.
    #[default]
    Embedded,
    /// It has the process to itself and is never edited. It calls as native code would.
    OwnProcess,
}

/// Whether a function can be reached from a function pointer, and so by C's library.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Exposure {
    #[default]
    CalledByName,
    ReachableFromPointer,
}

/// One program's stubs, code and data. Handles and the program's threads keep it alive.
pub(crate) struct Instance {
    /// Set for as long as [`Instance::stop`] is looking for calls.
    pub(super) is_stopping: AtomicBool,
    pub(super) code_size: Arc<AtomicUsize>,
    pub(super) retired: Lock<Retired>,
    pub(super) exit_handlers: Lock<ExitHandlers>,
    /// The keys of thread-specific data that the program has made, each with its destructor.
    pub(super) key_destructors: Lock<Vec<(u32, usize)>>,
    /// What ended the program's threads at a time when there was no call to report it to.
    pub(super) unreported: Lock<Option<Trap>>,
    owned: Lock<Owned>,
}

/// What lasts as long as the instance, since code, data and handles hold its addresses.
#[derive(Default)]
struct Owned {
    stubs: Vec<Arc<Stub>>,
    storage: Vec<Arc<Storage>>,
    thread_locals: Vec<Arc<ThreadLocal>>,
    /// Code that is called with no stub, and old code that C's library may be running outside any
    /// call.
    routines: Vec<Arc<Routine>>,
    retention: Retention,
}

impl Instance {
    pub(crate) fn new() -> Arc<Instance> {
        Arc::new(Instance {
            is_stopping: AtomicBool::new(false),
            code_size: Arc::default(),
            retired: Lock::default(),
            exit_handlers: Lock::default(),
            key_destructors: Lock::default(),
            unreported: Lock::default(),
            owned: Lock::default(),
        })
    }

    /// Makes `stub` lead to `routine`, and keeps the stub. The code of both must have been written.
    /// The old target is freed by a later [`Instance::collect`], once nothing can be in it.
    pub(crate) fn redirect(&self, stub: &Arc<Stub>, routine: Arc<Routine>, exposure: Exposure) {
        let mut owned = self.owned.lock();
        match stub.set(routine) {
            None => owned.stubs.push(Arc::clone(stub)),
            Some(old)
                if exposure == Exposure::ReachableFromPointer
                    && owned.retention >= Retention::Code =>
            {
                owned.routines.push(old.routine);
            }
            Some(old) => self.retired.lock().push(old),
        }
    }

    pub(crate) fn keep(&self, storage: Arc<Storage>) {
        self.owned.lock().storage.push(storage);
    }

    pub(crate) fn keep_thread_local(&self, variable: Arc<ThreadLocal>) {
        self.owned.lock().thread_locals.push(variable);
    }

    pub(crate) fn keep_routine(&self, routine: Arc<Routine>) {
        self.owned.lock().routines.push(routine);
    }

    /// Whether anything but the program's own data may hold a pointer that a finished call was
    /// given.
    pub(crate) fn may_hold_pointers(&self) -> bool {
        self.retention() >= Retention::Data
            || self.has_threads()
            || !self.exit_handlers.lock().is_empty()
    }

    /// Prepares for a program that reaches C's library with no stand-ins, and so may do anything.
    pub(crate) fn keep_for_good(self: &Arc<Instance>) {
        self.retain(Retention::Stacks);
    }

    /// C's library cannot be asked whether it still holds a pointer, so what it may hold is never
    /// freed.
    pub(super) fn retain(self: &Arc<Instance>, retention: Retention) {
        let mut owned = self.owned.lock();
        if retention >= Retention::Code && owned.retention < Retention::Code {
            std::mem::forget(Arc::clone(self));
        }
        owned.retention = owned.retention.max(retention);
    }

    pub(super) fn retention(&self) -> Retention {
        self.owned.lock().retention
    }

    /// How many bytes the compiled functions take, with the old ones that a call may still be in.
    pub(crate) fn code_size(&self) -> usize {
        self.collect();
        self.code_size.load(Ordering::Relaxed)
    }

    pub(crate) fn take_unreported_trap(&self) -> Option<Trap> {
        self.unreported.lock().take()
    }

    /// The calls that are running, and the program's threads. A signal handler may ask.
    pub(super) fn activations(
        &self,
    ) -> impl Iterator<Item = (&'static Thread, &'static Activation)> {
        let all = Thread::all()
            .flat_map(|thread| thread.activations().map(move |activation| (thread, activation)));
        all.filter(|(_, activation)| activation.is_in(self))
    }

    pub(super) fn has_threads(&self) -> bool {
        self.activations().any(|(_, activation)| activation.is_program_thread())
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        let owned = self.owned.get_mut();
        if owned.retention >= Retention::Data {
            std::mem::forget(std::mem::take(&mut owned.storage));
            std::mem::forget(std::mem::take(&mut owned.thread_locals));
        }
    }
}

/// What C's library may still use after one of its functions has returned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Retention {
    #[default]
    Nothing,
    /// A pointer to the program's data.
    Data,
    /// A pointer to a function, which it may call at any time and on any thread.
    Code,
    /// As `Code`, and the program may have frames on other stacks than those of its threads.
    Stacks,
}
