//! What C's start-up code does: constructors, `main`, and `exit`.

use std::ffi::{CStr, c_char};
use std::mem;
use std::sync::Arc;

use super::call::PendingCall;
use super::exit::{ExitHandler, ExitKind};
use super::processor::abi::Class;
use super::processor::{Arguments, enter};
use super::stop::poll;
use super::system::process;
use super::{Instance, Storage, Stub};
use crate::{LinkError, Trap, TrapKind};

const WORD: usize = size_of::<usize>();

/// A program that is ready to start. Its functions take `(argc, argv, envp)`, or fewer of those.
pub(crate) struct Startup {
    pub(crate) instance: Arc<Instance>,
    /// Each in the order in which they run.
    pub(crate) constructors: Vec<Arc<Stub>>,
    pub(crate) destructors: Vec<Arc<Stub>>,
    /// `None` if only the constructors are to run.
    pub(crate) main: Option<Arc<Stub>>,
    /// How many of the low bits of `main`'s result are the status: zero if it gives no integer.
    pub(crate) status_bits: u32,
}

impl Startup {
    /// Runs the program as one call, and gives its exit status.
    pub(crate) fn run(&self, arguments: &[&[u8]], pending: &PendingCall) -> Result<i32, Trap> {
        extern "C-unwind" fn start(startup: &Startup, count: usize, table: usize) {
            startup.add_destructors();
            startup.instance.exit(ExitKind::Normal, startup.construct_and_run(count, table))
        }
        let result = self.call(start, arguments, Some(pending));
        // A program that has crashed runs no handlers, now or with the next program.
        self.instance.discard_exit_handlers();
        match result {
            Ok(()) => unreachable!("the call ends with `exit`"),
            Err(Trap {
                kind: TrapKind::Exited(status) | TrapKind::ExitedAtOnce(status), ..
            }) => Ok(status),
            Err(trap) => Err(trap),
        }
    }

    /// Runs the constructors as one call. The destructors then wait among the exit handlers.
    pub(crate) fn construct(&self) -> Result<(), Trap> {
        extern "C-unwind" fn start(startup: &Startup, count: usize, table: usize) {
            startup.add_destructors();
            startup.construct_and_run(count, table);
        }
        self.call(start, &[], None)
    }

    fn call(
        &self,
        start: extern "C-unwind" fn(&Startup, usize, usize),
        arguments: &[&[u8]],
        pending: Option<&PendingCall>,
    ) -> Result<(), Trap> {
        let table = self.copy_arguments(arguments).map_err(TrapKind::Unavailable)?;
        let mut words = self.words(arguments.len(), table);
        // SAFETY: `start` takes these arguments, and owns nothing.
        unsafe { self.instance.call_address(start as usize, &mut words, pending) }
    }

    /// They come first on the list, so they run after all the handlers that the program adds.
    fn add_destructors(&self) {
        for destructor in self.destructors.iter().rev() {
            // SAFETY: The instance keeps its stubs.
            unsafe {
                self.instance.at_exit(ExitKind::Normal, ExitHandler::plain(destructor.address()))
            };
        }
    }

    /// Gives the process to the program, which must have been linked for that.
    pub(crate) fn exec(&self, arguments: &[&[u8]]) -> ! {
        extern "C-unwind" fn start(startup: &Startup, count: usize, table: usize) {
            for destructor in startup.destructors.iter().rev() {
                // SAFETY: `exec` has the instance kept for good.
                unsafe { process::at_exit(destructor.address()) };
            }
            process::exit(startup.construct_and_run(count, table))
        }
        self.instance.keep_for_good();
        let table = self
            .copy_arguments(arguments)
            .unwrap_or_else(|error| process::end_natively(&TrapKind::Unavailable(error).into()));
        let name = match arguments {
            [] => c"",
            // SAFETY: The table starts with the address of a string, and both are kept for good.
            _ => unsafe { CStr::from_ptr((table as *const *const c_char).read()) },
        };
        let (mut words, mut stack_pointer) = (self.words(arguments.len(), table), 0);
        process::take_over(name);
        // SAFETY: `start` takes these arguments, and never returns.
        unsafe { enter(start as *const () as usize, &mut words, &raw mut stack_pointer) };
        unreachable!("the program ends with `exit`")
    }

    fn construct_and_run(&self, count: usize, table: usize) -> i32 {
        let call = |stub: &Stub| {
            type Main = extern "C-unwind" fn(usize, usize, usize) -> u64;
            // SAFETY: The stub leads to a function that takes these arguments or fewer.
            let function = unsafe { mem::transmute::<usize, Main>(stub.address()) };
            // A constructor may have changed the environment.
            let result = function(count, table, process::environment());
            poll();
            result
        };
        for constructor in &self.constructors {
            call(constructor);
        }
        let bits = self.main.as_deref().map_or(0, call) as i32;
        match self.status_bits {
            0 => 0,
            1 => bits & 1,
            width @ ..32 => bits << (32 - width) >> (32 - width),
            _ => bits,
        }
    }

    /// Gives `argv`. The instance keeps it, since C lets a program use it to the end.
    fn copy_arguments(&self, arguments: &[&[u8]]) -> Result<usize, LinkError> {
        let mut offset = (arguments.len() + 1) * WORD;
        let size = offset + arguments.iter().map(|argument| argument.len() + 1).sum::<usize>();
        let storage = Storage::new(size, WORD)?;
        let table = storage.address();
        for (position, argument) in arguments.iter().enumerate() {
            storage.write(position * WORD, &(table + offset).to_ne_bytes());
            storage.write(offset, argument);
            offset += argument.len() + 1;
        }
        self.instance.keep(Arc::new(storage));
        Ok(table)
    }

    fn words(&self, count: usize, table: usize) -> Arguments {
        let mut words = Arguments::default();
        for word in [std::ptr::from_ref(self) as usize, count, table] {
            words.push(Class::Integer(1), word as u128);
        }
        words
    }
}
