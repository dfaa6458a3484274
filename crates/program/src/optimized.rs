//! What a pipeline makes of a function, as code and as text.

use std::hash::BuildHasher;
use std::sync::Arc;

use chrec_ir::{Body, Name, PrintedFunction, Printing, Symbols, print_function};
use chrec_lower::{Item, Module, ModuleMetadata};
use chrec_transform::across::ModulePasses;
use chrec_transform::{NestDump, Pipeline, Revision, Schedule, nest_dumps, optimize};
use salsa::Database;

use crate::across::{Build, Entity, Journal, finish, finished, replay};
use crate::trail::{Provenance, Step, Tracker};
use crate::{Definition, Retention};

/// New metadata is numbered from here up, far above what front ends use.
const FIRST_FRESH_METADATA: u32 = 1_000_000_000;

/// A function after a pipeline.
#[derive(Clone, Debug, PartialEq, Eq, salsa::SalsaValue)]
pub struct Optimized {
    /// Its code.
    pub body: Arc<Body>,
    /// The names of its symbols.
    pub symbols: Arc<Symbols>,
    pub(crate) trail: Vec<Step>,
}

impl Optimized {
    /// Whether code of other functions has been moved into it.
    pub fn has_inlined(&self) -> bool {
        self.trail.iter().any(|step| matches!(step, Step::Callees(_)))
    }

    fn advance(&mut self, db: &dyn Database, revision: &Revision<'_>) {
        self.body = Arc::clone(revision.code.body(db));
        self.trail.push(Step::Edits(revision.history.clone()));
    }
}

/// A pipeline as a key.
pub(crate) fn schedule<'db>(db: &'db dyn Database, pipeline: &Pipeline) -> Schedule<'db> {
    Schedule::new(db, &pipeline.passes, &pipeline.options)
}

impl<'db> Definition<'db> {
    /// What the pipeline makes of the function.
    pub fn optimized(&self, pipeline: &Pipeline) -> Optimized {
        self.optimized_until(pipeline, pipeline.passes.len())
    }

    /// What the first `count` passes of the pipeline make of it. Passes that run in several rounds
    /// are shown in their last.
    pub fn optimized_until(&self, pipeline: &Pipeline, count: usize) -> Optimized {
        let (function, rest) = self.before_last_phase(pipeline, count);
        self.run(function, &rest)
    }

    pub(crate) fn unoptimized(&self) -> Optimized {
        Optimized {
            body: Arc::clone(&self.source.body),
            symbols: Arc::clone(&self.source.symbols),
            trail: Vec::new(),
        }
    }

    /// The function in the build of `pipeline`, if that may bring anything into it.
    pub(crate) fn entity(&self, pipeline: &Pipeline) -> Option<Entity<'db>> {
        let (passes, body) =
            (pipeline.module_passes() & ModulePasses::IMPORTING, &self.source.body);
        // The steps across functions are a tenth of the time that a light pipeline takes.
        let has_calls = || body.all_instructions().any(|value| body.op(value).has_callee());
        if passes.is_empty() || passes == ModulePasses::ALWAYS_INLINE && !has_calls() {
            return None;
        }
        let build = Build::of(self.db, self.module, self.retention, &pipeline.phases())?;
        Some(build.entity(self.db, &Name::from(self.name())))
    }

    /// The function as it enters the phase in which the first `count` passes end, and those of them
    /// that are left.
    fn before_last_phase(&self, pipeline: &Pipeline, count: usize) -> (Optimized, Pipeline) {
        let (rounds, part) = (pipeline.rounds(), |start: usize| pipeline.part(start..count));
        let Some(entity) = self.entity(pipeline).filter(|_| count > rounds.start) else {
            return (self.unoptimized(), part(0));
        };
        if count < rounds.end {
            let mut journal = Journal::default();
            replay(entity, self, &mut journal);
            return (
                journal.last_import.expect("every function is cleaned up"),
                part(rounds.start),
            );
        }
        let function = match self.retention {
            Retention::Everything => finished(self.db, entity).cloned(),
            Retention::Bodies | Retention::Nothing => finish(self.db, entity),
        };
        (function.expect("the name stands for this definition"), part(rounds.end))
    }

    fn run(&self, mut function: Optimized, passes: &Pipeline) -> Optimized {
        let body = Arc::clone(&function.body);
        self.retention.with_code(self.db, &body, |db, code| {
            if let Some(revision) = optimize(db, code, schedule(db, passes)) {
                function.advance(db, revision);
            }
        });
        function
    }

    pub(crate) fn tracker(&self, pipeline: &Pipeline) -> Tracker<'db> {
        Tracker::new(
            self.db,
            self.entity(pipeline).map(|entity| entity.build(self.db)),
            &self.source,
        )
    }

    /// Where the values of `function`, which `pipeline` has made, come from.
    pub fn provenance(&self, pipeline: &Pipeline, function: &Optimized) -> Provenance {
        let mut tracker = self.tracker(pipeline);
        function.trail.iter().for_each(|step| tracker.follow(step));
        tracker.finish()
    }

    /// The optimised function as text.
    pub fn printed(&self, pipeline: &Pipeline) -> Arc<PrintedFunction> {
        self.printed_until(pipeline, pipeline.passes.len(), 0)
    }

    /// The text after the first `count` passes. New metadata is numbered by the function's name and
    /// by `salt`, so that its text does not depend on the other functions.
    pub(crate) fn printed_until(
        &self,
        pipeline: &Pipeline,
        count: usize,
        salt: u32,
    ) -> Arc<PrintedFunction> {
        match self.retention {
            Retention::Everything => Arc::clone(printed(
                self.db,
                self.module,
                self.item,
                schedule(self.db, pipeline),
                count,
                salt,
            )),
            Retention::Bodies | Retention::Nothing => {
                self.print(pipeline, &self.optimized_until(pipeline, count), salt)
            }
        }
    }

    /// The nests as a further nest pass would be given them after the first `count` passes, if the
    /// last of those is a nest pass.
    pub fn printed_nests(&self, pipeline: &Pipeline, count: usize) -> Vec<String> {
        let (function, rest) = self.before_last_phase(pipeline, count);
        let nests: Vec<Optimized> =
            self.retention.with_code(self.db, &function.body, |db, code| {
                let nest = |dump: NestDump<'_>| {
                    let symbols =
                        dump.symbols.iter().map(|&id| function.symbols[id].clone()).collect();
                    let mut nest = Optimized { symbols: Arc::new(symbols), ..function.clone() };
                    nest.advance(db, &dump.revision);
                    nest
                };
                nest_dumps(db, code, schedule(db, &rest)).into_iter().map(nest).collect()
            });
        nests.iter().map(|nest| self.print(pipeline, nest, 0).text.clone()).collect()
    }

    fn print(&self, pipeline: &Pipeline, function: &Optimized, salt: u32) -> Arc<PrintedFunction> {
        let _span = tracing::debug_span!("print", name = self.name()).entered();
        let provenance = self.provenance(pipeline, function);
        let hash = rustc_hash::FxBuildHasher.hash_one((self.item.name(self.db), salt));
        Arc::new(print_function(Printing {
            body: &function.body,
            symbols: &function.symbols,
            sources: &provenance.sources,
            origins: provenance.origins.as_deref(),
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
    count: usize,
    salt: u32,
) -> Arc<PrintedFunction> {
    let Ok(definition) = Definition::of(db, module, item, Retention::Everything) else {
        return Arc::default();
    };
    let pipeline =
        Pipeline { passes: schedule.passes(db).to_vec(), options: schedule.options(db).clone() };
    definition.print(&pipeline, &definition.optimized_until(&pipeline, count), salt)
}
