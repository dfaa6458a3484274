//! `exit` for a program that shares the process with a host.
//!
//! The handlers belong to the instance and not to C's library, so they run when the program exits
//! and not when the host does, and go when the instance goes.

use std::cell::RefCell;
use std::mem;

use super::Instance;
use super::processor::Arguments;
use super::processor::abi::Class;
use super::stop::{end_call, poll};
use super::system::{flush_all_streams, process};
use crate::{Trap, TrapKind};

/// `exit`, or `quick_exit`. Each has its own handlers.
#[derive(Clone, Copy)]
pub(super) enum ExitKind {
    Normal,
    Quick,
}

#[derive(Clone, Copy)]
pub(super) enum ExitHandler {
    /// As `__cxa_atexit` takes it.
    WithArgument { function: usize, argument: usize, module: usize },
    /// As `on_exit` takes it.
    WithStatus { function: usize, argument: usize },
}

impl ExitHandler {
    pub(super) fn plain(function: usize) -> ExitHandler {
        ExitHandler::WithArgument { function, argument: 0, module: 0 }
    }

    pub(super) fn is_of(&self, wanted: usize) -> bool {
        matches!(*self, ExitHandler::WithArgument { module, .. } if module == wanted)
    }
}

/// The handlers for each [`ExitKind`], in the order in which they came.
#[derive(Default)]
pub(super) struct ExitHandlers([Vec<ExitHandler>; 2]);

impl ExitHandlers {
    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }
}

/// The destructor of a thread-local variable.
struct ThreadDestructor {
    instance: *const Instance,
    function: usize,
    argument: usize,
}

thread_local! {
    /// In the order in which they came. It needs no dropping, and so can be used while the thread
    /// ends.
    static THREAD_DESTRUCTORS: mem::ManuallyDrop<RefCell<Vec<ThreadDestructor>>> = const { mem::ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// Runs this thread's destructors of one program or of all, the latest first.
pub(super) fn run_thread_destructors(only: Option<&Instance>) {
    let take = |all: &mut Vec<ThreadDestructor>| {
        let is_wanted =
            |own: &ThreadDestructor| only.is_none_or(|only| std::ptr::eq(only, own.instance));
        let destructor = all.iter().rposition(is_wanted).map(|position| all.remove(position));
        if all.is_empty() {
            *all = Vec::new();
        }
        destructor
    };
    while let Some(destructor) = THREAD_DESTRUCTORS.with(|all| take(&mut all.borrow_mut())) {
        // SAFETY: Whoever added it has vouched for it.
        let function =
            unsafe { mem::transmute::<usize, extern "C-unwind" fn(usize)>(destructor.function) };
        function(destructor.argument);
        poll();
    }
}

/// Drops this thread's destructors of one program without running them.
pub(super) fn forget_thread_destructors(instance: &Instance) {
    THREAD_DESTRUCTORS.with(|all| {
        let mut all = all.borrow_mut();
        all.retain(|own| !std::ptr::eq(instance, own.instance));
        all.shrink_to_fit();
    });
}

impl Instance {
    /// Has `function` called when this thread ends, or when the program exits on it.
    ///
    /// # Safety
    ///
    /// It must be a function that takes `argument`, and that lasts as long as the process.
    pub(super) unsafe fn at_thread_exit(&self, function: usize, argument: usize) {
        extern "C" fn run_all(_: usize) {
            run_thread_destructors(None);
        }
        THREAD_DESTRUCTORS.with(|all| {
            if all.borrow().is_empty() {
                process::at_thread_exit(run_all);
            }
            all.borrow_mut().push(ThreadDestructor { instance: self, function, argument });
        });
    }

    /// # Safety
    ///
    /// The handler must be a function of its kind that lasts as long as the instance.
    pub(super) unsafe fn at_exit(&self, kind: ExitKind, handler: ExitHandler) {
        self.exit_handlers.lock().0[kind as usize].push(handler);
    }

    /// Runs the handlers on top of the program's frames, whose variables they may use, and only
    /// then ends the call.
    pub(super) fn exit(&self, kind: ExitKind, status: i32) -> ! {
        if let ExitKind::Normal = kind {
            run_thread_destructors(Some(self));
        }
        self.run_handlers(kind, status, |_| true);
        self.discard_exit_handlers();
        let kind = match kind {
            ExitKind::Normal => TrapKind::Exited(status),
            ExitKind::Quick => TrapKind::ExitedAtOnce(status),
        };
        end_call(self, kind.into())
    }

    /// Runs the wanted handlers, the latest first. Each is off the list before it runs, since it
    /// may add others or call `exit` again.
    pub(super) fn run_handlers(
        &self,
        kind: ExitKind,
        status: i32,
        is_wanted: impl Fn(&ExitHandler) -> bool,
    ) {
        while let Some(handler) = self.take_handler(kind, &is_wanted) {
            let (function, first, second) = match handler {
                ExitHandler::WithArgument { function, argument, .. } => (function, argument, 0),
                ExitHandler::WithStatus { function, argument } => {
                    (function, status as usize, argument)
                }
            };
            type Handler = Option<extern "C-unwind" fn(usize, usize)>;
            // SAFETY: Whoever added it has vouched for it. Arguments that it does not take do no
            // harm.
            if let Some(function) = unsafe { mem::transmute::<usize, Handler>(function) } {
                function(first, second);
            }
            poll();
        }
    }

    fn take_handler(
        &self,
        kind: ExitKind,
        is_wanted: impl Fn(&ExitHandler) -> bool,
    ) -> Option<ExitHandler> {
        let handlers = &mut self.exit_handlers.lock().0[kind as usize];
        let position = handlers.iter().rposition(is_wanted)?;
        Some(handlers.remove(position))
    }

    /// It frees no memory, so a signal handler may call it.
    pub(super) fn discard_exit_handlers(&self) {
        for handlers in &mut self.exit_handlers.lock().0 {
            handlers.clear();
        }
    }

    /// Runs the handlers that wait for `exit`, as a call of its own.
    pub(crate) fn run_exit_handlers(&self) -> Result<(), Trap> {
        extern "C-unwind" fn run(instance: &Instance) {
            run_thread_destructors(Some(instance));
            instance.run_handlers(ExitKind::Normal, 0, |_| true);
        }
        // Where no code can run, none has added a handler.
        if super::check_machine().is_err() {
            return Ok(());
        }
        let mut arguments = Arguments::default();
        arguments.push(Class::Integer(1), std::ptr::from_ref(self) as u128);
        // SAFETY: `run` takes the instance, and owns nothing.
        let result = unsafe { self.call_address(run as *const () as usize, &mut arguments, None) };
        flush_all_streams();
        result
    }
}
