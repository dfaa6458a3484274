//! Keeps a runtime in step with a module in a salsa database.

use std::cmp::Reverse;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};

use chrec_jit::{Name, Runtime, Unit, flush_c_output};
use chrec_lower::{Change, ChangeKind, ItemKind, Module, resolve};
use rustc_hash::FxHashSet;
use salsa::Database;

use super::units::{Fault, unit};
use super::{Error, Function, HostFunction, Interrupter, Parameters, Scalar, Signature, Value};
use crate::names::global_name;
use crate::{Diagnostics, Pipeline};

/// Less text than this is not worth starting a thread for.
const BYTES_PER_THREAD: usize = 4 << 10;

/// The JIT for those who have a salsa database of their own; others want [`super::Jit`].
///
/// It holds the machine code, the globals and what the handles reach. It knows the module only by
/// names, so it outlives the renewal of a database. Call [`Linker::update`] after each edit.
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

/// What would be installed.
#[derive(Default)]
struct Plan {
    units: Vec<(Name, Unit)>,
    failing: Vec<Name>,
    /// Those of the failing that have code from an earlier text, which they keep.
    outdated: Vec<(Name, Fault)>,
}

impl Default for Linker {
    fn default() -> Linker {
        let jobs = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        Linker {
            runtime: Runtime::default(),
            pipeline: Pipeline::default(),
            jobs,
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
        self.runtime.enable_libc().map_err(request_error)
    }

    /// Makes a closure what the module's `declare` of this name stands for. A call with other types
    /// traps, and so does one in which the closure panics.
    pub fn register<P: Parameters, R: Scalar>(
        &mut self,
        name: &str,
        function: impl HostFunction<P, R>,
    ) -> Result<(), Diagnostics> {
        self.runtime.register(global_name(name).into(), function).map_err(request_error)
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
            return Err(request_error(format!("{name} is `{own}`, but is wanted as `{wanted}`")));
        }
        self.runtime.function(&name).map_err(request_error)
    }

    /// Compiles a function, and gives its types.
    pub fn signature(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
    ) -> Result<Signature, Diagnostics> {
        let name = self.link(db, module, name)?;
        let signature = self.runtime.signature(&name).map_err(request_error)?;
        signature.ok_or_else(|| {
            request_error(format!("{name} is C's, and only compiled code can call it"))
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
        self.runtime.address(&name).map_err(request_error)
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
        let signature = signature.map_err(|reason| request_error(format!("{name} {reason}")))?;
        let result = self.runtime.entry(&name, signature).map_err(request_error)?.call(arguments);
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

    /// As [`Linker::update`], but installs nothing if the edit has broken what worked.
    pub(super) fn update_or_refuse(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        changes: &[Change],
    ) -> Result<(), Diagnostics> {
        let mut plan = self.plan(db, module, self.affected(changes));
        let is_edited = |name: &Name| changes.iter().any(|change| change.name == *name);
        plan.outdated.retain(|(name, _)| !self.failing.contains(name) || is_edited(name));
        report(db, module, std::mem::take(&mut plan.outdated))?;
        self.apply(db, module, plan)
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

    pub(super) fn unit(&self, name: &str) -> Option<Unit> {
        self.runtime.unit(name)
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
            return Err(request_error(format!("`{name}` is not defined")));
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

    /// The installed names whose units these changes may bear on.
    fn affected(&self, changes: &[Change]) -> Vec<Name> {
        let mut names = Vec::new();
        for Change { name, kind } in changes {
            let is_installed = self.runtime.unit(name).is_some();
            match kind {
                ChangeKind::Body => names.extend(is_installed.then(|| name.clone())),
                // Whatever used this name before it was there had errors.
                ChangeKind::Added
                    if name.starts_with(['@', '!', '%'])
                        && !is_installed
                        && !name.starts_with("@llvm.") =>
                {
                    names.extend(self.failing.iter().cloned());
                }
                _ => return self.runtime.names(),
            }
        }
        names
    }

    /// Compiles `wanted`, and then whatever that uses and is not installed.
    fn plan(&self, db: &(impl Database + Clone), module: Module, mut wanted: Vec<Name>) -> Plan {
        let (mut plan, mut seen) = (Plan::default(), FxHashSet::default());
        while !wanted.is_empty() {
            wanted.retain(|name| seen.insert(name.clone()));
            for (name, result) in self.compile_all(db, module, std::mem::take(&mut wanted)) {
                plan.failing.extend(result.is_err().then(|| name.clone()));
                let unit = match (result, self.runtime.unit(&name)) {
                    (Ok(unit), _) => unit,
                    (Err(fault), Some(Unit::Function(_) | Unit::Variable(_))) => {
                        plan.outdated.push((name, fault));
                        continue;
                    }
                    (Err((item, errors)), _) => {
                        let message = errors.first().map_or("", |error| &error.message);
                        let reason = if message.contains(&*name) {
                            message.to_owned()
                        } else {
                            format!("{name} has an error: {message}")
                        };
                        Unit::Broken { is_function: item.kind(db) != ItemKind::Variable, reason }
                    }
                };
                wanted.extend(
                    unit.uses()
                        .into_iter()
                        .filter(|used| self.runtime.unit(used).is_none())
                        .cloned(),
                );
                plan.units.push((name, unit));
            }
        }
        plan
    }

    fn compile_all(
        &self,
        db: &(impl Database + Clone),
        module: Module,
        mut names: Vec<Name>,
    ) -> Vec<(Name, Result<Unit, Fault>)> {
        let size = |name: &Name| resolve(db, module, name).map_or(0, |item| item.text(db).len());
        let threads = self
            .jobs
            .min(names.len())
            .min(names.iter().map(size).sum::<usize>() / BYTES_PER_THREAD);
        // Large ones first, so that no thread is left with one at the end.
        names.sort_by_cached_key(|name| (Reverse(size(name)), name.clone()));
        let (next, pipeline) = (AtomicUsize::new(0), &self.pipeline);
        let drain = |db: &dyn Database| {
            let taken = std::iter::from_fn(|| names.get(next.fetch_add(1, Ordering::Relaxed)));
            taken.map(|name| (name.clone(), unit(db, module, pipeline, name))).collect::<Vec<_>>()
        };
        std::thread::scope(|scope| {
            let helpers: Vec<_> = (1..threads)
                .map(|_| db.clone())
                .map(|db| scope.spawn(move || drain(&db)))
                .collect();
            let mut results = drain(db);
            for helper in helpers {
                results.extend(
                    helper.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload)),
                );
            }
            results
        })
    }

    fn apply(&mut self, db: &dyn Database, module: Module, plan: Plan) -> Result<(), Diagnostics> {
        plan.units.iter().for_each(|(name, _)| _ = self.failing.remove(name));
        self.failing.extend(plan.failing);
        self.runtime.install(plan.units).map_err(request_error)?;
        report(db, module, plan.outdated)
    }
}

fn report(
    db: &dyn Database,
    module: Module,
    faults: Vec<(Name, Fault)>,
) -> Result<(), Diagnostics> {
    match faults.is_empty() {
        true => Ok(()),
        false => Err(Diagnostics::in_items(db, module, faults.into_iter().map(|(_, fault)| fault))),
    }
}

fn too_short(name: &str, length: usize) -> Diagnostics {
    request_error(format!("{name} is no variable of {length} bytes or more"))
}

pub(super) fn request_error(message: impl ToString) -> Diagnostics {
    Diagnostics::of_request(message.to_string())
}
