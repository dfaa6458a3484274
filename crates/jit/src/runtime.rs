//! Installed code and data, and the handles that reach them.
//!
//! Every call goes through a stub, one for each name and signature, so a redefinition is a store to
//! each stub of that name. A stub whose signature no longer fits leads to an error instead.

mod calls;
mod link;
mod target;

use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use crate::host::Host;
use crate::host::abi::Class;
use crate::typed::serve;
use crate::{
    Address, Compiled, Function, HostFunction, Image, Name, Parameters, Scalar, Signature, Trap,
};
use calls::Calls;
use link::Symbols;

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unit {
    /// A function of the module.
    Function(Arc<Compiled>),
    /// A variable of the module. It keeps its value for as long as its image stays the same.
    Variable(Arc<Image>),
    /// Another name for an address.
    Alias(Address),
    /// Something that the host or C's library has.
    External {
        /// Whether it is a function.
        is_function: bool,
        /// Whether its address is null if nobody has it.
        is_weak: bool,
    },
    /// A function or a variable that cannot be used.
    Broken {
        /// Whether it is a function.
        is_function: bool,
        /// What is said to whoever needs it.
        reason: String,
    },
}

impl Unit {
    /// The names that must be installed with it or before it.
    pub fn uses(&self) -> Vec<&Name> {
        match self {
            Unit::Function(compiled) => compiled.uses().collect(),
            Unit::Variable(image) => {
                let pointers = image.pointers.iter().map(|(_, to)| to);
                let ends = image.distances.iter().flat_map(|(_, ends)| ends);
                pointers.chain(ends).map(|address| &address.base).collect()
            }
            Unit::Alias(address) => vec![&address.base],
            Unit::External { .. } | Unit::Broken { .. } => Vec::new(),
        }
    }
}

/// Holds machine code and variables under their names. Its errors are those of a system that
/// refuses memory.
#[derive(Default)]
pub struct Runtime(Arc<Shared>);

#[derive(Default)]
struct Shared {
    symbols: Mutex<Symbols>,
    calls: Calls,
}

impl Runtime {
    /// Lets external names reach C's library. `exit` and `abort` then end the call, not the process.
    pub fn enable_libc(&mut self) -> io::Result<()> {
        self.change(Symbols::enable_libc)
    }

    /// Makes `function` what the external function `name` stands for.
    pub fn register<P: Parameters, R: Scalar>(
        &mut self,
        name: Name,
        function: impl HostFunction<P, R>,
    ) -> io::Result<()> {
        let host = Host::new(move |registers| {
            serve(&function, registers);
            Ok(())
        })?;
        self.change(|symbols| symbols.register(name, Function::<P, R>::signature(), host))
    }

    /// Adds the units, or replaces those of their names. Running calls finish in the old code.
    pub fn install(&mut self, units: Vec<(Name, Unit)>) -> io::Result<()> {
        self.change(|symbols| symbols.install(units))
    }

    /// What is installed under this name.
    pub fn unit(&self, name: &str) -> Option<Unit> {
        self.symbols().unit(name).cloned()
    }

    /// Every name that is installed.
    pub fn names(&self) -> Vec<Name> {
        self.symbols().names().cloned().collect()
    }

    /// The address of a variable or a function, or why it has none.
    pub fn address(&mut self, name: &Name) -> Result<usize, String> {
        self.symbols().publishing(|symbols| symbols.address(name))
    }

    /// The signature of the function that a call of this name reaches, or why it reaches none.
    /// A function of C's library has no known signature.
    pub fn signature(&self, name: &Name) -> Result<Option<Signature>, String> {
        self.symbols().signature(name)
    }

    /// A handle that calls `name` with this signature.
    pub fn entry(&mut self, name: &Name, signature: Signature) -> Result<Entry, String> {
        let stub = self.symbols().publishing(|symbols| symbols.entry(name, &signature))?;
        Ok(Entry { shared: Arc::clone(&self.0), stub, signature: Arc::new(signature) })
    }

    /// A handle that calls `name` with the signature that `P` and `R` stand for.
    pub fn function<P: Parameters, R: Scalar>(
        &mut self,
        name: &Name,
    ) -> Result<Function<P, R>, String> {
        self.entry(name, Function::<P, R>::signature()).map(Function::new)
    }

    /// Copies the first bytes of a variable of the module, if it has so many.
    pub fn read(&self, name: &str, length: usize) -> Option<Vec<u8>> {
        let symbols = self.symbols();
        let (storage, mut bytes) = (symbols.storage(name, length)?, vec![0; length]);
        storage.read(0, &mut bytes);
        Some(bytes)
    }

    /// Overwrites the first bytes of a variable of the module, if it has so many.
    pub fn write(&mut self, name: &str, bytes: &[u8]) -> Option<()> {
        self.symbols().storage(name, bytes.len()).map(|storage| storage.write(0, bytes))
    }

    /// A means to stop calls from another thread.
    pub fn interrupter(&self) -> Interrupter {
        Interrupter(Arc::downgrade(&self.0))
    }

    /// How many bytes the compiled functions take, with the old ones that a call may still be in.
    pub fn code_size(&self) -> usize {
        self.0.calls.code_size()
    }

    fn symbols(&self) -> MutexGuard<'_, Symbols> {
        lock(&self.0.symbols)
    }

    fn change(&mut self, change: impl FnOnce(&mut Symbols) -> io::Result<()>) -> io::Result<()> {
        let mut symbols = self.symbols();
        let result = change(&mut symbols);
        // New code must be known before it can trap, and old code must be unreachable before it goes.
        self.0.calls.describe(std::mem::take(&mut symbols.placed));
        let published = symbols.publish();
        if published.is_ok() {
            self.0.calls.retire(std::mem::take(&mut symbols.retired));
        }
        result.and(published)
    }
}

/// A function with the signature that it is called by. It keeps the runtime alive.
#[derive(Clone)]
pub struct Entry {
    shared: Arc<Shared>,
    stub: usize,
    pub(crate) signature: Arc<Signature>,
}

impl Entry {
    pub(crate) fn call_with_bits(
        &self,
        arguments: impl IntoIterator<Item = (Class, u128)>,
        result: Class,
    ) -> Result<u128, Trap> {
        Ok(self.shared.calls.call(self.stub, arguments)?.result(result))
    }
}

/// Stops the calls that are running. It is for other threads, not for signal handlers.
///
/// ```
/// let mut jit = chrec::jit::Jit::new("define void @spin() { br label %l  l: br label %l }");
/// let spin = jit.function::<(), ()>("spin")?;
/// let caller = std::thread::spawn(move || spin.call(()));
/// while !caller.is_finished() {
///     jit.interrupter().interrupt();
///     std::thread::sleep(std::time::Duration::from_millis(1));
/// }
/// assert_eq!(caller.join().unwrap().unwrap_err().kind, chrec::jit::TrapKind::Interrupted);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Interrupter(Weak<Shared>);

impl Interrupter {
    /// Makes each call that is running now end with [`crate::TrapKind::Interrupted`], as soon as it
    /// is in compiled code. Gives whether there was one, and does not wait for it.
    pub fn interrupt(&self) -> bool {
        let Some(shared) = self.0.upgrade().filter(|shared| shared.calls.interrupt(true)) else {
            return false;
        };
        // A thread that was in a library when the signal came has to be asked again.
        std::thread::spawn(move || {
            while shared.calls.interrupt(false) {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
        });
        true
    }
}

/// No invariant spans a panic, so a poisoned lock is as good as any.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
