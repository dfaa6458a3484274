//! Keeps a runtime in step with a module in a salsa database.

mod plan;

use chrec_jit::{Name, Runtime, Unit, flush_c_output};
use chrec_lower::{Change, Module, resolve};
use rustc_hash::FxHashSet;
use salsa::Database;

use super::units::unit;
use super::{Error, Function, HostFunction, Interrupter, Parameters, Scalar, Signature, Value};
use crate::names::global_name;
use crate::{Diagnostics, Pipeline, parallel};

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
    runtime: Runtime,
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
            jobs: *parallel::PROCESSORS,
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
        self.pipeline = pipeline;
        self.apply(db, module, self.plan(db, module, self.runtime.names()))
    }

    /// Lets the module's declarations reach C's library. `exit`, `abort` and a failed `assert` then
    /// end the call with a trap, not the process.
    pub fn enable_libc(&mut self) -> Result<(), Diagnostics> {
        self.runtime.enable_libc().map_err(Diagnostics::of_request)
    }

    /// Makes a closure what the module's `declare` of this name stands for. A call with other types
    /// traps, and so does one in which the closure panics.
    pub fn register<P: Parameters, R: Scalar>(
        &mut self,
        name: &str,
        function: impl HostFunction<P, R>,
    ) -> Result<(), Diagnostics> {
        self.runtime.register(global_name(name).into(), function).map_err(Diagnostics::of_request)
    }

    /// A handle to a function that takes the tuple `P` and gives `R`.
    pub fn function<P: Parameters, R: Scalar>(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
    ) -> Result<Function<P, R>, Diagnostics> {
        let (own, wanted) = (self.signature(db, module, name)?, Function::<P, R>::signature());
        let name = Name::from(global_name(name));
        if !own.accepts(&wanted) {
            return Err(Diagnostics::of_request(format!(
                "{name} is `{own}`, but is wanted as `{wanted}`"
            )));
        }
        self.runtime.function(&name).map_err(Diagnostics::of_request)
    }

    /// Compiles a function, and gives its types.
    pub fn signature(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
    ) -> Result<Signature, Diagnostics> {
        let name = self.link(db, module, name)?;
        let signature = self.runtime.signature(&name).map_err(Diagnostics::of_request)?;
        signature.ok_or_else(|| {
            Diagnostics::of_request(format!("{name} is C's, and only compiled code can call it"))
        })
    }

    /// The address of a global variable or a function.
    pub fn address(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
    ) -> Result<usize, Diagnostics> {
        let name = self.link(db, module, name)?;
        self.runtime.address(&name).map_err(Diagnostics::of_request)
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
        self.runtime.read(&name, length).ok_or_else(|| too_short(&name, length))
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
        self.runtime.write(&name, bytes).ok_or_else(|| too_short(&name, bytes.len()))
    }

    /// Calls a function whose types are known only at run time, and then flushes C's output.
    pub fn call(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
        arguments: &[Value],
    ) -> Result<Value, Error> {
        let signature = self.signature(db, module, name)?.for_arguments(arguments);
        let name = Name::from(global_name(name));
        let signature =
            signature.map_err(|reason| Diagnostics::of_request(format!("{name} {reason}")))?;
        let result =
            self.runtime.entry(&name, signature).map_err(Diagnostics::of_request)?.call(arguments);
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
    fn link(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
    ) -> Result<Name, Diagnostics> {
        let name = Name::from(global_name(name));
        if resolve(db, module, &name).is_none() {
            return Err(Diagnostics::of_request(format!("`{name}` is not defined")));
        }
        if self.runtime.unit(&name).is_none() {
            self.apply(db, module, self.plan(db, module, vec![name.clone()]))?;
        }
        if let Some(Unit::Broken { .. }) = self.runtime.unit(&name) {
            unit(db, module, &self.pipeline, &name)
                .map_err(|fault| Diagnostics::in_items(db, module, [fault]))?;
        }
        Ok(name)
    }
}

fn too_short(name: &str, length: usize) -> Diagnostics {
    Diagnostics::of_request(format!("{name} is no variable of {length} bytes or more"))
}
