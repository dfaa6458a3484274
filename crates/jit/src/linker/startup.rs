//! Constructors, destructors and `main`.

use chrec_lower::{ErrorKind, ItemError, ItemKind, Module, placement, resolve};
use chrec_program::{Diagnostics, Phase, global_name, startup_entries};
use rustc_hash::FxHashSet;
use salsa::Database;

use super::modules::Meaning;
use super::{Linker, scoped, split_scope};
use crate::host::flush_c_output;
use crate::runtime::StartupNames;
use crate::{Error, Executable, LinkError, Name};

/// How far the program has been started.
pub(super) struct Construction {
    /// Whether there may be constructors that have not run.
    pub(super) is_due: bool,
    /// The constructors that have run, and the destructors that wait among the exit handlers.
    done: FxHashSet<(Name, bool)>,
    /// Whether the program has run to its end, so that the next run starts with all constructors
    /// again.
    has_exited: bool,
}

impl Default for Construction {
    fn default() -> Construction {
        Construction { is_due: true, done: FxHashSet::default(), has_exited: false }
    }
}

impl Construction {
    /// Makes the constructors of one module due, whether an earlier version has run its own or not.
    pub(super) fn start_again(&mut self, scope: &str) {
        self.done.retain(|(name, is_constructor)| !is_constructor || split_scope(name).1 != scope);
        self.is_due = true;
    }

    fn mark_as_done(&mut self, names: &StartupNames) {
        self.done.extend(names.constructors.iter().map(|name| (name.clone(), true)));
        self.done.extend(names.destructors.iter().map(|name| (name.clone(), false)));
        self.is_due = false;
    }
}

impl Linker {
    /// Runs the constructors of all modules that have not run yet, and leaves their destructors
    /// among the exit handlers. The methods that reach a function or a variable do so by
    /// themselves.
    pub fn run_constructors(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
    ) -> Result<(), Diagnostics> {
        if !self.construction.is_due {
            return Ok(());
        }
        let names = self.link_startup(db, module, None)?;
        let is_empty = names.constructors.is_empty() && names.destructors.is_empty();
        let result = if is_empty { Ok(()) } else { self.runtime.construct(&names)? };
        // One that has trapped has done a part of its work, and must not do that again.
        self.construction.mark_as_done(&names);
        if !is_empty {
            flush_c_output();
        }
        Ok(result.map_err(|trap| LinkError::Constructor(Box::new(trap)))?)
    }

    /// Runs the constructors, then `entry` as C's `main`, then the exit handlers and the
    /// destructors, and gives the exit status. `arguments` starts with the program's name.
    pub fn run_main(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        entry: &str,
        arguments: &[String],
    ) -> Result<i32, Error> {
        let pending = self.runtime.begin_call();
        if self.construction.has_exited {
            self.construction = Construction::default();
        }
        let names = self.link_startup(db, module, Some(entry))?;
        let arguments: Vec<&[u8]> = arguments.iter().map(String::as_bytes).collect();
        let result = self.runtime.run_program(&pending, &names, &arguments)?;
        self.construction.mark_as_done(&names);
        self.construction.has_exited = true;
        flush_c_output();
        Ok(result?)
    }

    /// Compiles the modules as a program that has the process to itself, and is never edited.
    pub fn into_executable(
        mut self,
        db: &(impl Database + Clone),
        module: Module,
        entry: &str,
    ) -> Result<Executable, Diagnostics> {
        // The host may have written to internal variables already, or be about to call an internal function.
        let is_internal = resolve(db, module, &global_name(entry))
            .is_some_and(|item| placement(db, item).linkage.is_local());
        self.pipeline.options.has_host |= is_internal || !self.runtime.names().is_empty();
        self.pipeline.options.inline_externals = true;
        self.runtime.own_process()?;
        // The exit handlers that stand-ins have gathered are not those of the process.
        self.construction.done.retain(|&(_, is_constructor)| is_constructor);
        let names = self.link_startup(db, module, Some(entry))?;
        let executable = self.runtime.executable(&names)?;
        // The program's code is kept for good by now, and to free the rest would only delay its
        // start.
        std::mem::forget(self);
        Ok(executable)
    }

    /// Compiles all that the program has yet to start from, so that none of it fails half way
    /// through.
    fn link_startup(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        main: Option<&str>,
    ) -> Result<StartupNames, Diagnostics> {
        let mut names = self.pending_startup(db, module)?;
        names.main = main.map(|main| self.find(db, module, main)).transpose()?;
        let all: Vec<Name> = names
            .main
            .iter()
            .chain(&names.constructors)
            .chain(&names.destructors)
            .cloned()
            .collect();
        self.link(db, module, &all)?;
        Ok(names)
    }

    fn pending_startup(
        &self,
        main_db: &dyn Database,
        main: Module,
    ) -> Result<StartupNames, Diagnostics> {
        let loaded = self
            .modules
            .loaded()
            .iter()
            .map(|loaded| (&loaded.db as &dyn Database, loaded.module, loaded.scope.as_str()));
        let mut entries = Vec::new();
        for (db, module, scope) in [(main_db, main, "")].into_iter().chain(loaded) {
            refuse_meaningful_assembly(db, module)?;
            // Each module that has a copy of a variable also has a constructor for it.
            let is_kept = |owner: &str| {
                matches!(
                    self.modules.meaning(
                        main_db,
                        main,
                        &scoped(&owner.into(), scope),
                        &self.runtime
                    ),
                    Meaning::Own(_)
                )
            };
            let kept = startup_entries(db, module)?
                .into_iter()
                .filter(|entry| entry.owner.is_none_or(is_kept));
            entries.extend(kept.map(|entry| {
                (
                    entry.priority,
                    scoped(&entry.function.into(), scope),
                    entry.phase == Phase::Construction,
                )
            }));
        }
        entries.sort_by_key(|entry| entry.0);
        let mut names = StartupNames::default();
        for (_, name, is_constructor) in entries {
            if !self.construction.done.contains(&(name.clone(), is_constructor)) {
                if is_constructor { &mut names.constructors } else { &mut names.destructors }
                    .push(name);
            }
        }
        names.destructors.reverse();
        Ok(names)
    }
}

/// `module asm` is never assembled. A symbol that it defines is missing, which shows when that is
/// used. But nothing would show that it was to run code at the start, or to choose a symbol's
/// version.
fn refuse_meaningful_assembly(db: &dyn Database, module: Module) -> Result<(), Diagnostics> {
    const DIRECTIVES: [&str; 6] = [".init", ".preinit", ".fini", ".ctors", ".dtors", ".symver"];
    for &item in module.items(db).iter().filter(|item| item.kind(db) == ItemKind::Other) {
        let line = item
            .text(db)
            .lines()
            .next()
            .filter(|line| line.starts_with("module"))
            .unwrap_or_default();
        if let Some(directive) = DIRECTIVES.into_iter().find(|directive| line.contains(directive)) {
            let message =
                format!("the JIT cannot assemble `module asm`, and this has `{directive}`");
            let error = ItemError::new(ErrorKind::Unsupported, 0..line.len() as u32, message);
            return Err(Diagnostics::in_items(db, module, [(item, vec![error])]));
        }
    }
    Ok(())
}
