//! What a pipeline makes of a function, as code and as text.

use std::hash::BuildHasher;
use std::sync::Arc;

use chrec_ir::{Body, Origins, PrintedFunction, Printing, Sources, Symbols, print_function};
use chrec_lower::{Item, Module, ModuleMetadata};
use chrec_transform::{History, Pipeline, Schedule, nest_dumps, optimize};
use salsa::Database;

use crate::{Definition, Retention};

/// New metadata is numbered from here up, far above what front ends use.
const FIRST_FRESH_METADATA: u32 = 1_000_000_000;

/// A function after a pipeline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Optimized {
    /// Its code.
    pub body: Arc<Body>,
    /// The names of its symbols.
    pub symbols: Arc<Symbols>,
    history: History,
}

/// A pipeline as a key.
pub(crate) fn schedule<'db>(db: &'db dyn Database, pipeline: &Pipeline) -> Schedule<'db> {
    Schedule::new(db, &pipeline.passes, &pipeline.options)
}

impl Definition<'_> {
    /// What the pipeline makes of the function.
    pub fn optimized(&self, pipeline: &Pipeline) -> Optimized {
        let (body, history) =
            self.with_code(|db, code| match optimize(db, code, schedule(db, pipeline)) {
                Some(revision) => (Arc::clone(revision.code.body(db)), revision.history.clone()),
                None => (Arc::clone(&self.source.body), History::default()),
            });
        Optimized { body, symbols: Arc::clone(&self.source.symbols), history }
    }

    /// The functions whose text `optimized` comes from, and how it relates to them if it differs.
    pub fn provenance(&self, optimized: &Optimized) -> (Sources, Option<Arc<Origins>>) {
        let origins = match self.source.annotations.records.is_empty() {
            true => optimized.history.living_origins(),
            false => optimized.history.origins(),
        };
        (Sources::of(Arc::clone(&self.source)), origins)
    }

    /// The optimised function as text.
    pub fn printed(&self, pipeline: &Pipeline) -> Arc<PrintedFunction> {
        self.printed_with_salt(pipeline, 0)
    }

    /// New metadata is numbered by the function's name and by `salt`, so that its text does not
    /// depend on the other functions.
    pub(crate) fn printed_with_salt(&self, pipeline: &Pipeline, salt: u32) -> Arc<PrintedFunction> {
        match self.retention {
            Retention::Everything => Arc::clone(printed(
                self.db,
                self.module,
                self.item,
                schedule(self.db, pipeline),
                salt,
            )),
            Retention::Nothing => self.print(&self.optimized(pipeline), salt),
        }
    }

    /// The nests as a further nest pass would be given them, if the pipeline ends in a nest pass.
    pub fn printed_nests(&self, pipeline: &Pipeline) -> Vec<String> {
        let nests: Vec<Optimized> = self.with_code(|db, code| {
            let nest = |dump: chrec_transform::NestDump<'_>| Optimized {
                body: Arc::clone(dump.revision.code.body(db)),
                symbols: Arc::new(
                    dump.symbols.iter().map(|&id| self.source.symbols[id].clone()).collect(),
                ),
                history: dump.revision.history,
            };
            nest_dumps(db, code, schedule(db, pipeline)).into_iter().map(nest).collect()
        });
        nests.iter().map(|nest| self.print(nest, 0).text.clone()).collect()
    }

    fn print(&self, optimized: &Optimized, salt: u32) -> Arc<PrintedFunction> {
        let _span = tracing::debug_span!("print", name = self.name()).entered();
        let (sources, origins) = self.provenance(optimized);
        let hash = rustc_hash::FxBuildHasher.hash_one((self.item.name(self.db), salt));
        Arc::new(print_function(Printing {
            body: &optimized.body,
            symbols: &optimized.symbols,
            sources: &sources,
            origins: origins.as_deref(),
            module: &ModuleMetadata { db: self.db, module: self.module },
            first_metadata_number: FIRST_FRESH_METADATA + (hash % 3_000_000_000) as u32,
        }))
    }
}

/// An empty text if the function has errors, which its caller has ruled out for this version.
#[salsa::tracked]
fn printed<'db>(
    db: &'db dyn Database,
    module: Module,
    item: Item,
    schedule: Schedule<'db>,
    salt: u32,
) -> Arc<PrintedFunction> {
    let Ok(definition) = Definition::of(db, module, item, Retention::Everything) else {
        return Arc::default();
    };
    let pipeline =
        Pipeline { passes: schedule.passes(db).to_vec(), options: schedule.options(db).clone() };
    definition.print(&definition.optimized(&pipeline), salt)
}
