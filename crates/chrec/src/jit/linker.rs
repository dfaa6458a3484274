//! Keeps a runtime in step with a module in a salsa database.

mod plan;

use chrec_jit::{LinkError, Name, Runtime, Unit, flush_c_output};
use chrec_lower::{Change, ErrorKind, Module, resolve};
use chrec_program::{PROCESSORS, global_name};
use rustc_hash::FxHashSet;
use salsa::Database;

use super::units::unit;
use super::{
    Error, Function, HostFunction, Interrupter, Parameters, Scalar, Signature, Trap, Value,
};
use crate::{Diagnostics, Pipeline};

/// The JIT for those who have a salsa database of their own; others want [`super::Jit`].
///
/// It holds the machine code, the globals and what the handles reach. It knows the module only by
/// names, so it outlives the renewal of a database. Call [`Linker::update`] after each edit.
/// Each other method does what that of its name on [`super::Jit`] does, which has the examples.
///
/// ```
/// use chrec::database::{self, Module, salsa};
///
/// let (mut db, mut linker) = (salsa::DatabaseImpl::new(), chrec::jit::Linker::default());
/// let module = Module::from_text(&db, "define i32 @f() { ret i32 1 }");
/// let f = linker.function::<(), i32>(&db, module, "f")?;
/// let changes = database::define(&mut db, module, "define i32 @f() { ret i32 2 }")?;
/// linker.update(&db, module, &changes)?;
/// assert_eq!(f.call(())?, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Linker {
    pub(super) runtime: Runtime,
    pipeline: Pipeline,
    pub(super) jobs: usize,
    /// The names that were needed, and whose present text could not be compiled.
    failing: FxHashSet<Name>,
}

impl Default for Linker {
    fn default() -> Linker {
        Linker {
            runtime: Runtime::default(),
            pipeline: Pipeline::default(),
            jobs: *PROCESSORS,
            failing: FxHashSet::default(),
        }
    }
}

impl Linker {
    /// The passes that run before Cranelift. At first, `default`.
    pub fn pipeline(&self) -> &Pipeline {
        &self.pipeline
    }

    /// Changes the passes, and compiles again what has been compiled.
    pub fn set_pipeline(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        pipeline: Pipeline,
    ) -> Result<(), Diagnostics> {
        let old = std::mem::replace(&mut self.pipeline, pipeline);
        let result = self.apply(db, module, self.plan(db, module, self.runtime.names()));
        // Errors in the text leave the other functions updated, but a failed install changes nothing.
        if result.as_ref().is_err_and(|errors| errors.cause::<LinkError>().is_some()) {
            self.pipeline = old;
        }
        result
    }

    /// Lets the module's declarations reach C's library. `exit`, `abort` and a failed `assert` then
    /// end the call with a trap, not the process.
    pub fn enable_libc(&mut self) -> Result<(), Diagnostics> {
        Ok(self.runtime.enable_libc()?)
    }

    /// Makes a closure what the module's `declare` of this name stands for. A call with other types
    /// traps, and so does one in which the closure panics.
    pub fn register<P: Parameters, R: Scalar>(
        &mut self,
        name: &str,
        function: impl HostFunction<P, R>,
    ) -> Result<(), Diagnostics> {
        Ok(self.runtime.register(global_name(name).into(), function)?)
    }

    /// A handle to a function that takes the tuple `P` and gives `R`.
    pub fn function<P: Parameters, R: Scalar>(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
    ) -> Result<Function<P, R>, Diagnostics> {
        let name = self.link(db, module, name)?;
        Ok(self.runtime.function(&name)?)
    }

    /// Compiles a function, and gives its types.
    pub fn signature(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
    ) -> Result<Signature, Diagnostics> {
        let name = self.link(db, module, name)?;
        Ok(self.runtime.signature(&name)?.clone())
    }

    /// The address of a global variable or a function.
    pub fn address(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
    ) -> Result<usize, Diagnostics> {
        let name = self.link(db, module, name)?;
        Ok(self.runtime.address(&name)?)
    }

    /// The first `length` bytes of a global variable, as they are now.
    pub fn read(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
        length: usize,
    ) -> Result<Vec<u8>, Diagnostics> {
        let name = self.link(db, module, name)?;
        Ok(self.runtime.read(&name, length)?)
    }

    /// Overwrites the first bytes of a global variable.
    pub fn write(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
        bytes: &[u8],
    ) -> Result<(), Diagnostics> {
        let name = self.link(db, module, name)?;
        Ok(self.runtime.write(&name, bytes)?)
    }

    /// Calls a function whose types are known only at run time, and then flushes C's `stdout`.
    pub fn call(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        let pending = self.runtime.begin_call();
        let name = self.link(db, module, name)?;
        let result = self.runtime.call(&pending, &name, arguments)?;
        flush_c_output();
        Ok(result?)
    }

    /// Compiles and installs what an edit has changed. For a function's body, the time does not
    /// depend on the size of the module. A function that now has errors keeps its old code, and
    /// those errors are returned.
    pub fn update(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        changes: &[Change],
    ) -> Result<(), Diagnostics> {
        self.apply(db, module, self.plan(db, module, self.affected(changes)))
    }

    /// Runs the handlers that the program has given to `atexit`, and flushes C's streams.
    pub fn run_exit_handlers(&mut self) -> Result<(), Trap> {
        self.runtime.run_exit_handlers()
    }

    /// The trap that has ended the program's threads while no call was running, if there was one.
    pub fn take_thread_trap(&mut self) -> Option<Trap> {
        self.runtime.take_thread_trap()
    }

    /// A means to stop running calls from another thread.
    pub fn interrupter(&self) -> Interrupter {
        self.runtime.interrupter()
    }

    /// How many bytes of machine code there are. Old code counts until the calls that were running
    /// when it was replaced have ended.
    pub fn code_size(&self) -> usize {
        self.runtime.code_size()
    }

    /// Installs `name` and all that it uses, unless it is installed.
    pub(super) fn link(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
    ) -> Result<Name, Diagnostics> {
        let name = Name::from(global_name(name));
        if resolve(db, module, &name).is_none() {
            let errors =
                Diagnostics::new(ErrorKind::MissingSymbol, format!("`{name}` is not defined"));
            return Err(errors.because_of(LinkError::Undefined(name)));
        }
        if self.runtime.unit(&name).is_none() {
            self.apply(db, module, self.plan(db, module, vec![name.clone()]))?;
        }
        if let Some(Unit::Broken { kind, reason, .. }) = self.runtime.unit(&name)
            && let Err(fault) = unit(db, module, &self.pipeline, &name)
        {
            let errors = Diagnostics::in_items(db, module, [fault]);
            return Err(errors.because_of(LinkError::Uncompilable { name, kind, reason }));
        }
        Ok(name)
    }
}
