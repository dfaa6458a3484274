//! Keeps a runtime in step with a module in a salsa database.

mod built_calls;
mod modules;
mod plan;
mod readers;
mod startup;

use std::path::Path;

use chrec_ir::AttributeFlags;
use chrec_lower::{Change, ChangeKind, ErrorKind, Module, resolve, symbol_detail};
use chrec_program::{Diagnostics, PROCESSORS, global_name};
use chrec_transform::Pipeline;
use chrec_transform::across::ModulePasses;
use rustc_hash::FxHashSet;
use salsa::Database;

use crate::host::flush_c_output;
use crate::runtime::{Runtime, Unit};
use crate::{
    ByValue, Error, Function, HostFunction, HostResult, Interrupter, LinkError, Name, Parameters,
    Signature, Trap, Value,
};
use modules::Modules;
pub(crate) use modules::{scoped, split_scope};
use readers::Readers;
use startup::Construction;

/// The JIT for those who have a salsa database of their own; others want `Jit`.
///
/// It holds the machine code, the globals and what the handles reach. It knows the module only by
/// names, so it outlives the renewal of a database. Call [`Linker::update`] after each edit.
/// Each other method does what that of its name on `Jit` does, which has the examples.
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
    jobs: usize,
    /// The modules besides the one that each method is given, which is the *main* module.
    modules: Modules,
    readers: Readers,
    /// The names that were needed, and whose present text could not be compiled.
    failing: FxHashSet<Name>,
    construction: Construction,
}

impl Default for Linker {
    fn default() -> Linker {
        Linker {
            runtime: Runtime::default(),
            pipeline: Pipeline::default(),
            jobs: *PROCESSORS,
            modules: Modules::default(),
            readers: Readers::default(),
            failing: FxHashSet::default(),
            construction: Construction::default(),
        }
    }
}

impl Linker {
    /// Sets how many threads may compile at once.
    pub fn set_jobs(&mut self, jobs: std::num::NonZeroUsize) {
        self.jobs = jobs.get();
    }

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
        // Errors in the text leave the other functions updated, but a failed install changes
        // nothing.
        let outdated = self
            .install(self.plan(db, module, self.runtime.names()))
            .inspect_err(|_| self.pipeline = old)?;
        self.report(db, module, outdated)
    }

    /// Lets declarations reach the libraries of C and C++ and the unwinder. `exit`, `abort` and a
    /// failed `assert` then end the call with a trap, not the process.
    pub fn enable_libc(&mut self) -> Result<(), Diagnostics> {
        Ok(self.runtime.enable_libc()?)
    }

    /// Lets declarations reach a shared library, which is never unloaded. A path without a slash is
    /// looked for as the system does.
    pub fn load_library(&mut self, path: impl AsRef<Path>) -> Result<(), Diagnostics> {
        Ok(self.runtime.load_library(path.as_ref())?)
    }

    /// Makes a closure or an `extern "C"` pointer what the module's `declare` of this name stands
    /// for. A call with other types traps. An error or a panic unwinds the compiled code.
    pub fn register<P: Parameters, R: HostResult>(
        &mut self,
        name: &str,
        function: impl HostFunction<P, R>,
    ) -> Result<(), Diagnostics> {
        let name = Name::from(global_name(name));
        let users = self.modules.in_every_scope(&name).collect();
        Ok(self.runtime.register(name, function, users)?)
    }

    /// A handle to a function that takes the tuple `P` and gives `R`.
    pub fn function<P: Parameters, R: ByValue>(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
    ) -> Result<Function<P, R>, Diagnostics> {
        let name = self.prepare(db, module, name)?;
        Ok(self.runtime.function(&name)?)
    }

    /// Compiles a function, and gives its types.
    pub fn signature(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
    ) -> Result<Signature, Diagnostics> {
        let name = self.link_one(db, module, name)?;
        Ok(self.runtime.signature(&name)?.clone())
    }

    /// The address of a global variable or a function.
    pub fn address(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
    ) -> Result<usize, Diagnostics> {
        let name = self.prepare(db, module, name)?;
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
        let name = self.prepare(db, module, name)?;
        Ok(self.runtime.read(&name, length)?)
    }

    /// Overwrites the first bytes of a global variable. A `constant` is refused if the pipeline may
    /// fold loads from it; define it anew instead.
    pub fn write(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
        bytes: &[u8],
    ) -> Result<(), Diagnostics> {
        let name = self.prepare(db, module, name)?;
        let variable = self.runtime.behind_aliases(&name)?;
        let (holder, home) = self.modules.holder(db, module, &variable);
        let constant = symbol_detail(holder, home, split_scope(&variable).0)
            .is_some_and(|own| own.attributes.has(AttributeFlags::READONLY));
        if constant && self.pipeline.module_passes().contains(ModulePasses::GLOBAL_OPT) {
            let message = format!(
                "`{name}` is a constant, whose value may be part of compiled code; define it anew instead"
            );
            return Err(Diagnostics::new(ErrorKind::Request, message));
        }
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
        let name = self.prepare(db, module, name)?;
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
        let outdated = self.install(self.plan_update(db, module, changes))?;
        self.report(db, module, outdated)?;
        self.check_built_calls(db, module, rewritten(changes))
    }

    /// As [`Linker::update`], but errors in the text are passed over. To show those takes time in
    /// proportion to the module.
    pub fn update_quietly(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        changes: &[Change],
    ) -> Result<(), Diagnostics> {
        self.install(self.plan_update(db, module, changes))?;
        Ok(())
    }

    /// As [`Linker::update`], but nothing is installed if the edit has broken what worked. The
    /// caller must then take the edit back.
    pub fn update_or_refuse(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        changes: &[Change],
    ) -> Result<(), Diagnostics> {
        self.check_built_calls(db, module, rewritten(changes))?;
        let mut plan = self.plan_update(db, module, changes);
        let edited: FxHashSet<&Name> = changes.iter().map(|change| &change.name).collect();
        let mut broken = std::mem::take(&mut plan.outdated);
        broken.retain(|(name, _)| !self.failing.contains(name) || edited.contains(name));
        self.report(db, module, broken)?;
        self.install(plan)?;
        Ok(())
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

    /// Makes `name` ready for use: it is installed, and all constructors have run.
    fn prepare(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
    ) -> Result<Name, Diagnostics> {
        let name = self.link_one(db, module, name)?;
        self.run_constructors(db, module)?;
        Ok(name)
    }

    fn link_one(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
    ) -> Result<Name, Diagnostics> {
        let name = self.find(db, module, name)?;
        self.link(db, module, std::slice::from_ref(&name))?;
        Ok(name)
    }

    /// A name as the user gives it, if the main module has it or another one offers it.
    fn find(&self, db: &dyn Database, module: Module, name: &str) -> Result<Name, Diagnostics> {
        let name = Name::from(global_name(name));
        if resolve(db, module, &name).is_none() && !self.modules.defines(&name) {
            let errors =
                Diagnostics::new(ErrorKind::MissingSymbol, format!("`{name}` is not defined"));
            return Err(errors.because_of(LinkError::Undefined(name)));
        }
        Ok(name)
    }

    /// Installs `names` and all that they use, unless they are installed. It fails if one has
    /// errors.
    fn link(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        names: &[Name],
    ) -> Result<(), Diagnostics> {
        let missing: Vec<Name> =
            names.iter().filter(|name| self.runtime.unit(name).is_none()).cloned().collect();
        if !missing.is_empty() {
            let plan = self.plan(db, module, missing);
            self.check_built_calls(db, module, plan.names())?;
            self.install(plan)?;
        }
        for name in names {
            if let Some(Unit::Broken { kind, reason, .. }) = self.runtime.unit(name) {
                let cause = LinkError::Uncompilable {
                    name: name.clone(),
                    kind: *kind,
                    reason: reason.clone(),
                };
                let outdated =
                    self.plan_one(db, module, name).err().map(|fault| (name.clone(), fault));
                self.report(db, module, Vec::from_iter(outdated))
                    .map_err(|errors| errors.because_of(cause))?;
            }
        }
        Ok(())
    }
}

/// The names whose own text has changed.
fn rewritten(changes: &[Change]) -> impl Iterator<Item = &Name> {
    changes.iter().filter(|change| change.kind != ChangeKind::Uses).map(|change| &change.name)
}
