//! A module, and everything that has been worked out about it.

use std::num::NonZeroUsize;

use chrec_analysis::violations;
use chrec_lower::{Item, ItemKind, Module};
use chrec_transform::{Pipeline, Schedule};
use salsa::{Database, DatabaseImpl};

use crate::assemble::assemble;
use crate::parallel::warm_up;
use crate::queries::{item_errors, optimized, printed};
use crate::remarks::remarks;
use crate::{Diagnostic, Diagnostics, Remark};

/// A module of LLVM IR. Nothing is computed until it is asked for, and nothing twice.
pub struct Session {
    db: DatabaseImpl,
    module: Module,
    jobs: usize,
}

impl Session {
    /// Takes the text of a module. Errors in it come out when a result is asked for.
    pub fn new(text: &str) -> Session {
        let db = DatabaseImpl::new();
        let module = Module::from_text(&db, text.trim_start_matches('\u{FEFF}'));
        Session {
            db,
            module,
            jobs: std::thread::available_parallelism().map_or(1, NonZeroUsize::get),
        }
    }

    /// Sets how many threads may work at once. The results do not depend on it.
    pub fn set_jobs(&mut self, jobs: NonZeroUsize) {
        self.jobs = jobs.get();
    }

    /// Parses and verifies the module.
    pub fn check(&self) -> Result<(), Diagnostics> {
        self.prepare(|_, _| {})
    }

    /// The module after the pipeline, as LLVM IR.
    pub fn optimize(&self, pipeline: &Pipeline) -> Result<String, Diagnostics> {
        let module = self.module;
        self.prepare(|db, item| _ = printed(db, module, item, schedule(db, pipeline), 0))?;
        Ok(assemble(&self.db, module, schedule(&self.db, pipeline)))
    }

    /// What each pass of the pipeline did to each loop, or why it did nothing.
    pub fn remarks(&self, pipeline: &Pipeline) -> Vec<Remark> {
        let schedule = schedule(&self.db, pipeline);
        self.definitions().flat_map(|item| remarks(&self.db, self.module, item, schedule)).collect()
    }

    /// Verifies every function after every pass, and names the first pass that breaks one.
    /// That is a bug in chrec.
    pub fn verify_each(&self, pipeline: &Pipeline) -> Result<(), String> {
        let db = &self.db;
        for (position, pass) in pipeline.passes.iter().enumerate() {
            let schedule =
                Schedule::new(db, pipeline.passes[..=position].to_vec(), pipeline.options.clone());
            for item in self.definitions() {
                let revision = optimized(db, self.module, item, schedule)
                    .and_then(|(_, outcome)| outcome.revision.as_ref());
                if let Some(violation) =
                    revision.and_then(|revision| violations(db, revision.code).first())
                {
                    let name = item.name(db).as_deref().unwrap_or_default();
                    return Err(format!(
                        "{} broke {name}: {:?} {}",
                        pass.name(),
                        violation.place,
                        violation.message
                    ));
                }
            }
        }
        Ok(())
    }

    pub(crate) fn db(&self) -> &dyn Database {
        &self.db
    }

    pub(crate) fn module(&self) -> Module {
        self.module
    }

    /// Does `work` for each definition on several threads, if there are several.
    pub(crate) fn warm_up(
        &self,
        work: impl Fn(&dyn Database, Item) + Sync,
    ) -> Result<(), Diagnostics> {
        self.prepare(work)
    }

    pub(crate) fn definitions(&self) -> impl Iterator<Item = Item> + '_ {
        self.module
            .items(&self.db)
            .iter()
            .copied()
            .filter(|item| item.kind(&self.db) == ItemKind::Definition)
    }

    /// Checks every item. With several threads, it also does `work` for each definition.
    fn prepare(&self, work: impl Fn(&dyn Database, Item) + Sync) -> Result<(), Diagnostics> {
        let (db, module) = (&self.db, self.module);
        warm_up(db, module.items(db), self.jobs, |db, item| {
            if item_errors(db, module, item).is_empty() && item.kind(db) == ItemKind::Definition {
                work(db, item);
            }
        });
        if module.items(db).iter().all(|&item| item_errors(db, module, item).is_empty()) {
            return Ok(());
        }
        let text: String = module.items(db).iter().map(|item| item.text(db)).collect();
        let (mut diagnostics, mut offset) = (Vec::new(), 0);
        let (mut line, mut counted) = (1, 0);
        for &item in module.items(db) {
            for error in item_errors(db, module, item) {
                let range = offset + error.range.start as usize..offset + error.range.end as usize;
                line += text[counted..range.start].matches('\n').count();
                counted = range.start;
                diagnostics.push(Diagnostic::new(error.message.clone(), &text, range, line));
            }
            offset += item.text(db).len();
        }
        Err(Diagnostics(diagnostics))
    }
}

fn schedule<'db>(db: &'db dyn Database, pipeline: &Pipeline) -> Schedule<'db> {
    Schedule::new(db, &pipeline.passes, &pipeline.options)
}
