//! Installed code and data, and the handles that reach them.
//!
//! Every call goes through a stub, one for each name and signature, so a redefinition is a store to
//! each stub of that name. A stub whose signature no longer fits leads to an error instead. Only a
//! program that owns the process, and so is never edited, calls its functions directly.

mod entry;
mod interrupter;
mod link;
mod program;
mod symbols;
mod unit;

use std::path::Path;
use std::sync::Arc;

use crate::host::{CodeBatch, Instance, Library, Mode, PendingCall, Routine};
use crate::{
    ByValue, Function, HostFunction, HostResult, LinkError, Name, Parameters, Signature, Trap,
    Value,
};
pub(crate) use entry::Entry;
pub use interrupter::Interrupter;
use link::{Link, find_native};
pub use program::Executable;
pub(crate) use program::StartupNames;
use symbols::{Host, Symbols, follow_aliases};
pub(crate) use unit::{External, FunctionUnit, Unit};

/// Holds machine code and variables under their names. A method that fails has changed nothing.
pub(crate) struct Runtime {
    symbols: Symbols,
    instance: Arc<Instance>,
}

impl Default for Runtime {
    fn default() -> Runtime {
        Runtime { symbols: Symbols::default(), instance: Instance::new() }
    }
}

impl Runtime {
    /// Lets external names reach C's library. `exit` and `abort` then end the call, not the
    /// process.
    pub(crate) fn enable_libc(&mut self) -> Result<(), LinkError> {
        if self.symbols.libc.is_some() {
            return Ok(());
        }
        self.link(|link| link.set_libc(Mode::Embedded))
    }

    /// Lets external names reach a shared library, before C's and after those that came earlier.
    pub(crate) fn load_library(&mut self, path: &Path) -> Result<(), LinkError> {
        let library = Library::open(path)?;
        self.link(|link| link.add_library(library))
    }

    pub(crate) fn mode(&self) -> Mode {
        self.symbols.libc.unwrap_or_default()
    }

    /// Whether the host or a library has this name.
    pub(crate) fn has_external(&self, name: &Name) -> bool {
        self.symbols.hosts.contains_key(name)
            || find_native(name, &self.symbols.libraries, self.symbols.libc).is_ok()
    }

    /// The types of the host function of this name.
    pub(crate) fn host_signature(&self, name: &Name) -> Option<&Signature> {
        Some(&self.symbols.hosts.get(name)?.signature)
    }

    /// Makes `function` what the external function `name` stands for. `users` has that name in each
    /// scope.
    pub(crate) fn register<P: Parameters, R: HostResult>(
        &mut self,
        name: Name,
        function: impl HostFunction<P, R>,
        users: Vec<Name>,
    ) -> Result<(), LinkError> {
        let (signature, mut batch) = (Function::<P, R::Value>::signature()?, CodeBatch::default());
        let routine = Arc::new(Routine::host(&mut batch, &self.instance, function)?);
        batch.write()?;
        self.link(|link| link.register(name, Host { signature, routine }, users))
    }

    /// Adds the units, or replaces those of their names. Running calls finish in the old code. The
    /// time depends on these units and on the users of those that move, and not on what else is
    /// installed.
    pub(crate) fn install(&mut self, units: Vec<(Name, Unit)>) -> Result<(), LinkError> {
        self.link(|link| link.install(units))
    }

    /// What is installed under this name.
    pub(crate) fn unit(&self, name: &str) -> Option<&Unit> {
        self.symbols.all.get(name).map(|symbol| &symbol.unit)
    }

    /// The name of what an installed name stands for in the end.
    pub(crate) fn behind_aliases(&self, name: &Name) -> Result<Name, LinkError> {
        Ok(follow_aliases(name, |name| self.symbols.all.get(name))?.0)
    }

    /// Every name that is installed.
    pub(crate) fn names(&self) -> Vec<Name> {
        self.symbols.all.keys().cloned().collect()
    }

    /// The address of a variable or a function, as the calling thread sees it.
    pub(crate) fn address(&mut self, name: &Name) -> Result<usize, LinkError> {
        self.link(|link| match link.thread_local(name) {
            Ok(Some((variable, offset))) => Ok(variable.address()?.wrapping_add_signed(offset)),
            _ => link.address(name),
        })
    }

    /// The signature of the function that a call of this name reaches.
    pub(crate) fn signature(&self, name: &Name) -> Result<&Signature, LinkError> {
        self.symbols.signature(name)
    }

    /// A handle that calls `name` with the signature that `P` and `R` stand for.
    pub(crate) fn function<P: Parameters, R: ByValue>(
        &mut self,
        name: &Name,
    ) -> Result<Function<P, R>, LinkError> {
        let own = self.signature(name)?;
        let wanted = Function::<P, R>::signature()?.for_callee(own);
        if !own.accepts(&wanted) {
            return Err(LinkError::wrong_signature(name, own, &wanted));
        }
        Ok(Function::new(self.entry(name, &wanted)?))
    }

    /// Announces a call, ahead of the compiling for it.
    pub(crate) fn begin_call(&self) -> PendingCall {
        PendingCall::new(&self.instance)
    }

    /// Calls a function whose types are known only at run time. The outer error says that the call
    /// could not be made.
    pub(crate) fn call(
        &mut self,
        pending: &PendingCall,
        name: &Name,
        arguments: &[Value],
    ) -> Result<Result<Value, Trap>, LinkError> {
        let signature = self.signature(name)?.for_arguments(arguments);
        let signature = signature.map_err(|problem| LinkError::Arguments {
            name: name.clone(),
            problem: Box::new(problem),
        })?;
        self.entry(name, &signature)?.call_with_values(pending, &signature, arguments)
    }

    /// Runs the handlers that the program has given to `atexit` and its kin, and flushes C's
    /// streams.
    pub(crate) fn run_exit_handlers(&self) -> Result<(), Trap> {
        self.instance.run_exit_handlers()
    }

    /// The trap that has ended the program's threads while no call was running, if there was one.
    pub(crate) fn take_thread_trap(&self) -> Option<Trap> {
        self.instance.take_unreported_trap()
    }

    /// Copies the first bytes of a variable of the module.
    pub(crate) fn read(&self, name: &Name, length: usize) -> Result<Vec<u8>, LinkError> {
        let ((storage, offset), mut bytes) = (self.symbols.storage(name, length)?, vec![0; length]);
        storage.read(offset, &mut bytes);
        Ok(bytes)
    }

    /// Overwrites the first bytes of a variable of the module.
    pub(crate) fn write(&mut self, name: &Name, bytes: &[u8]) -> Result<(), LinkError> {
        let (storage, offset) = self.symbols.storage(name, bytes.len())?;
        storage.write(offset, bytes);
        Ok(())
    }

    /// A means to stop calls from another thread.
    pub(crate) fn interrupter(&self) -> Interrupter {
        Interrupter::new(&self.instance)
    }

    /// How many bytes the compiled functions take, with the old ones that a call may still be in.
    pub(crate) fn code_size(&self) -> usize {
        self.instance.code_size()
    }

    fn entry(&mut self, name: &Name, signature: &Signature) -> Result<Entry, LinkError> {
        let stub = self.link(|link| link.callee(name, Some(signature)))?;
        Ok(Entry { instance: Arc::clone(&self.instance), stub })
    }

    /// Does `work` on a draft of the symbols, and takes the draft over if all has gone well.
    fn link<T>(
        &mut self,
        work: impl FnOnce(&mut Link<'_>) -> Result<T, LinkError>,
    ) -> Result<T, LinkError> {
        let mut link = Link::new(&mut self.symbols, &self.instance);
        let result = work(&mut link)?;
        link.commit()?;
        Ok(result)
    }
}
