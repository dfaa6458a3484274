//! The record of a thread that runs generated code.
//!
//! Records form a list that only grows, so a signal handler can walk it. One whose thread has ended
//! serves the next.

use std::cell::Cell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

use super::Instance;
use super::activation::Activation;
use super::exit::{forget_thread_destructors, run_thread_destructors};
use super::processor::abi::Class;
use super::processor::{Arguments, FloatMode, MAX_STACK_RESERVE, enter, set_stack_limit};
use super::stack_scan::StackScan;
use super::stop::Stop;
use super::system::cpp_runtime::Handlers;
use super::system::{
    Gate, Lock, SystemThread, Uncancellable, forget_key_values, install_handlers,
    run_key_destructors,
};

static NEWEST: AtomicPtr<Thread> = AtomicPtr::new(ptr::null_mut());

// They are read by `try_with`, which cannot fail here and, unlike `get`, is sure to be inlined.
thread_local! {
    static CURRENT: Cell<Option<&'static Thread>> = const { Cell::new(None) };
    /// The lowest and the highest address of this thread's own stack.
    static STACK: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
    /// The mode in which the function of a program's thread has returned. `enter` undoes it.
    static FINAL_MODE: Cell<Option<FloatMode>> = const { Cell::new(None) };
}

pub(super) struct Thread {
    /// The record for the outermost call. The others are chained to it.
    pub(super) first: Activation,
    pub(super) system: SystemThread,
    pub(super) scan: StackScan,
    is_taken: AtomicBool,
    /// `None` for a thread of the host. It is kept here and not on the thread's stack, since
    /// `pthread_exit` and cancellation skip the frames that start the thread.
    program: Lock<Option<ProgramThread>>,
    older: Option<&'static Thread>,
}

struct ProgramThread {
    instance: Arc<Instance>,
    function: usize,
    argument: usize,
}

impl Thread {
    #[inline(always)]
    pub(super) fn current() -> Option<&'static Thread> {
        CURRENT.try_with(Cell::get).ok()?
    }

    #[inline(always)]
    pub(super) fn own_stack() -> Range<usize> {
        let (start, end) = STACK.try_with(Cell::get).unwrap_or_default();
        start..end
    }

    /// Addresses on different stacks, as those of signals and coroutines are, have no order.
    pub(super) fn is_at_or_below(address: usize, other: usize) -> bool {
        let stack = Thread::own_stack();
        address <= other && stack.contains(&address) == stack.contains(&other)
    }

    pub(super) fn all() -> impl Iterator<Item = &'static Thread> {
        // SAFETY: Records are never freed.
        std::iter::successors(unsafe { NEWEST.load(Acquire).as_ref() }, |thread| thread.older)
    }

    /// Whether another thread could be starting or ending a call. The caller holds the gate.
    pub(super) fn any_other() -> bool {
        Thread::all().any(|thread| thread.is_taken.load(Relaxed) && !thread.is_current())
    }

    pub(super) fn is_current(&self) -> bool {
        Thread::current().is_some_and(|current| ptr::eq(current, self))
    }

    pub(super) fn is_programs(&self) -> bool {
        self.program.lock().is_some()
    }

    /// All its records for calls, idle ones included.
    pub(super) fn activations(&'static self) -> impl Iterator<Item = &'static Activation> {
        std::iter::successors(Some(&self.first), |activation| activation.inner.get().copied())
    }

    /// A record for a new call on this thread. It allocates only for the first call at some depth.
    #[cold]
    pub(super) fn idle_activation() -> &'static Activation {
        let thread = Thread::current().unwrap_or_else(|| {
            let thread = Thread::take();
            thread.attach();
            thread
        });
        let mut activation = &thread.first;
        while activation.is_running() {
            activation = activation.inner.get_or_init(|| Box::leak(Box::new(Activation::new())));
        }
        activation
    }

    fn take() -> &'static Thread {
        install_handlers();
        let _gate = Gate::enter();
        if let Some(free) = Thread::all().find(|thread| !thread.is_taken.load(Relaxed)) {
            free.is_taken.store(true, Relaxed);
            return free;
        }
        let thread = Box::leak(Box::new(Thread {
            first: Activation::new(),
            system: SystemThread::default(),
            scan: StackScan::default(),
            is_taken: AtomicBool::new(true),
            program: Lock::new(None),
            older: Thread::all().next(),
        }));
        NEWEST.store(ptr::from_ref(&*thread).cast_mut(), Release);
        thread
    }

    fn attach(&'static self) {
        let stack = SystemThread::own_stack();
        STACK.set((stack.start, stack.end));
        set_stack_limit(stack.start + MAX_STACK_RESERVE.min(stack.len() / 4));
        CURRENT.set(Some(self));
        self.system.attach(self);
    }

    /// Gives the record up, on its own thread, which is ending.
    pub(super) fn release(&'static self) {
        Activation::set_innermost(None);
        CURRENT.set(None);
        // The next thread may get the same control block.
        set_stack_limit(0);
        self.system.detach();
        self.discard();
    }

    /// Gives up a record whose thread has ended, or could not be started.
    pub(super) fn discard(&'static self) {
        let program = self.clear();
        // This may be the end of the instance, which runs the host's destructors.
        let _uncancellable = Uncancellable::new();
        _ = catch_unwind(AssertUnwindSafe(|| drop(program)));
    }

    fn clear(&'static self) -> Option<ProgramThread> {
        let mut program = self.program.lock();
        for activation in self.activations() {
            activation.reset();
        }
        self.scan.forget();
        self.system.forget();
        self.is_taken.store(false, Relaxed);
        program.take()
    }

    /// Brings the records up to date in a child, which has only the thread that forked.
    pub(super) fn after_fork() {
        for thread in Thread::all() {
            if !thread.is_current() {
                // The host's destructors must not run inside `fork`.
                std::mem::forget(thread.clear());
                continue;
            }
            thread.system.identify();
            thread.scan.forget();
            for activation in thread.activations().filter(|activation| activation.is_running()) {
                activation.mark_as_forked();
            }
        }
    }

    /// The record for a thread that is about to be started. It counts as a call from now on.
    ///
    /// # Safety
    ///
    /// `function` must be one that the program has given, and that takes `argument`.
    pub(super) unsafe fn for_program(
        instance: Arc<Instance>,
        function: usize,
        argument: usize,
    ) -> &'static Thread {
        let thread = Thread::take();
        let mut program = thread.program.lock();
        let root = &thread.first;
        root.mark_as_program_thread();
        // Until it starts, it is like a call in a host function: nobody has to wait for it to stop.
        root.enter_host();
        root.begin(&instance);
        if let Some(creator) = Activation::current() {
            root.inherit_stop(creator);
            if creator.is_forked() {
                root.mark_as_forked();
            }
        }
        *program = Some(ProgramThread { instance, function, argument });
        thread
    }

    /// Runs the thread's function, on that thread. It gives `None` if the thread was stopped.
    pub(super) fn run_program(&'static self) -> Option<usize> {
        extern "C-unwind" fn run(function: usize, argument: usize) -> usize {
            type Function = extern "C-unwind" fn(usize) -> usize;
            // SAFETY: The program vouches for its function.
            let result = unsafe { std::mem::transmute::<usize, Function>(function)(argument) };
            FINAL_MODE.set(Some(FloatMode::current()));
            result
        }
        self.attach();
        let (function, argument) =
            self.program.lock().as_ref().map(|start| (start.function, start.argument))?;
        let (root, mut arguments) = (&self.first, Arguments::default());
        arguments.push(Class::Integer(1), function as u128);
        arguments.push(Class::Integer(1), argument as u128);
        root.leave_host();
        if root.stop() == Stop::No {
            // SAFETY: `run` takes these two and owns nothing, and the record keeps the instance
            // alive.
            unsafe {
                enter(run as *const () as usize, &mut arguments, root.stack_pointer.as_ptr())
            };
        }
        match root.stop() {
            Stop::No => Some(arguments.result(Class::Integer(1)) as usize),
            _ => None,
        }
    }

    /// Gives whether the thread's function has been left by unwinding, and notes that its frames
    /// are gone.
    pub(super) fn note_unwinding(&self) -> bool {
        self.first.stack_pointer.swap(0, Relaxed) != 0
    }

    /// Ends the call that [`Thread::run_program`] has made, whether that has returned or not.
    /// The thread's data is destroyed as the last part of the call, since nothing would wait for C's
    /// library to do that. A thread that has been stopped destroys nothing, as when a process ends.
    pub(super) fn finish_program(&self) {
        extern "C-unwind" fn destroy_data(instance: &Instance) {
            run_thread_destructors(Some(instance));
            run_key_destructors(instance);
        }
        // It is for good: to allow asynchronous cancellation again would unwind these frames.
        std::mem::forget(Uncancellable::new());
        let root = &self.first;
        let instance = self.program.lock().as_ref().map(|program| Arc::clone(&program.instance));
        // It may have been cancelled in a sleep.
        root.wake();
        root.leave_host();
        if let Some(instance) = &instance
            && root.stop() == Stop::No
        {
            let mut arguments = Arguments::default();
            arguments.push(Class::Integer(1), Arc::as_ptr(instance) as u128);
            let own = FloatMode::current();
            FINAL_MODE.take().unwrap_or(own).install();
            // SAFETY: `destroy_data` takes the instance, and owns nothing.
            unsafe {
                enter(
                    destroy_data as *const () as usize,
                    &mut arguments,
                    root.stack_pointer.as_ptr(),
                )
            };
            own.install();
        }
        Activation::set_innermost(None);
        if let Some(instance) = instance {
            forget_thread_destructors(&instance);
            forget_key_values(&instance);
            // Freeing old code runs the host's destructors. A trap has been reported when it
            // happened.
            _ = catch_unwind(AssertUnwindSafe(|| {
                instance.finish(&self.first, Handlers::default())
            }));
        }
    }
}
