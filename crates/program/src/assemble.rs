//! Joins the texts of a module's items.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use chrec_ir::PrintedFunction;
use chrec_lower::{Item, ItemKind, Module};
use chrec_syntax::as_constant;
use chrec_transform::Pipeline;
use chrec_transform::across::ModulePasses;
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::Database;

use crate::across::{Build, is_never_written};
use crate::liveness::may_be_dropped;
use crate::runs::{Part, Run, parts, read_run};
use crate::{Definition, Retention};

/// A module after the first passes of a pipeline.
#[derive(Clone, Copy)]
pub struct Output<'a> {
    /// The module.
    pub module: Module,
    /// The whole pipeline.
    pub pipeline: &'a Pipeline,
    /// How many of its passes have run.
    pub count: usize,
    /// What is kept of the work.
    pub retention: Retention,
}

/// The optimised functions of a module.
pub struct Printed {
    pub(crate) functions: FxHashMap<Item, Arc<PrintedFunction>>,
    /// The globals that stay, if any go.
    pub(crate) live: Option<FxHashSet<Item>>,
}

impl FromIterator<(Item, Arc<PrintedFunction>)> for Printed {
    fn from_iter<T: IntoIterator<Item = (Item, Arc<PrintedFunction>)>>(functions: T) -> Printed {
        Printed { functions: functions.into_iter().collect(), live: None }
    }
}

impl<'a> Output<'a> {
    /// The module after all of the pipeline.
    pub fn whole(module: Module, pipeline: &'a Pipeline, retention: Retention) -> Self {
        Output { module, pipeline, count: pipeline.passes.len(), retention }
    }

    /// Whether dead items go, so that its functions come from a [`LiveSearch`](crate::LiveSearch).
    /// That happens last, wherever `globaldce` stands.
    pub fn drops_dead_items(&self) -> bool {
        !self.pipeline.options.has_host
            && self.count == self.pipeline.passes.len()
            && self.pipeline.module_passes().contains(ModulePasses::GLOBAL_DCE)
    }

    /// The text of one function.
    pub fn print(&self, definition: &Definition<'_>) -> (Item, Arc<PrintedFunction>) {
        (definition.item, definition.printed_until(self.pipeline, self.count, 0))
    }

    /// Hands `finish` the text of the module, in pieces. No item may have errors.
    pub fn assemble<T>(
        self,
        db: &dyn Database,
        printed: Printed,
        finish: impl FnOnce(&[Cow<'_, str>]) -> T,
    ) -> T {
        let _span = tracing::debug_span!("assemble").entered();
        let Printed { mut functions, live } = printed;
        let (parts, mut additions) = (parts(db, self.module), Additions::new(db, self));
        for item in parts.iter().filter_map(|part| part.as_definition()) {
            if let Some(function) = functions.get_mut(&item) {
                additions.add(item, function);
            }
        }
        let has_imported = self.count > self.pipeline.rounds().start;
        let build = Build::of(db, self.module, self.retention, &self.pipeline.phases())
            .filter(|_| has_imported);

        let (mut pieces, mut previous) =
            (Vec::<Cow<'_, str>>::with_capacity(parts.len() * 2), None);
        for &part in parts {
            let (start, kind) = (pieces.len(), part.first(db).kind(db));
            if previous.is_some_and(|previous| previous != kind || kind == ItemKind::Definition) {
                pieces.push("\n".into());
            }
            let after_gap = pieces.len();
            match part {
                Part::Definition(item) => pieces
                    .extend(functions.get(&item).map(|function| function.text.as_str().into())),
                Part::Run(run) => add_run(db, run, build, live.as_ref(), &mut pieces),
            }
            if pieces[after_gap..].iter().all(|piece| piece.is_empty()) {
                pieces.truncate(start);
            } else {
                previous = Some(kind);
            }
        }
        pieces.extend(additions.declarations().map(Cow::from));
        finish(&pieces)
    }
}

/// Adds the items of a run that stay. A variable that is never written becomes a constant, since
/// what is inferred of its readers takes it for one.
fn add_run<'db>(
    db: &'db dyn Database,
    run: Run<'db>,
    build: Option<Build<'db>>,
    live: Option<&FxHashSet<Item>>,
    pieces: &mut Vec<Cow<'db, str>>,
) {
    let Some(read) = read_run(db, run) else { return };
    let (kind, texts) = (run.first(db).kind(db), read.texts(db, run.items(db)));
    if !matches!(kind, ItemKind::Variable | ItemKind::Declaration | ItemKind::Other)
        || build.is_none() && live.is_none()
    {
        return pieces.extend(texts.map(Cow::from));
    }
    let constants = build
        .filter(|_| kind == ItemKind::Variable)
        .map_or(&[][..], |build| never_written(db, build, run));
    for (&item, text) in run.items(db).iter().zip(texts) {
        if live.is_none_or(|live| live.contains(&item) || !may_be_dropped(db, item)) {
            pieces.push(if constants.contains(&item) {
                as_constant(text).into()
            } else {
                text.into()
            });
        }
    }
}

#[salsa::tracked(returns(deref))]
fn never_written<'db>(db: &'db dyn Database, build: Build<'db>, run: Run<'db>) -> Vec<Item> {
    let is_constant = |item: &Item| {
        item.name(db).as_ref().is_some_and(|name| is_never_written(db, build.entity(db, name)))
    };
    // The search spares most constants a query.
    run.items(db)
        .iter()
        .copied()
        .filter(|item| item.text(db).contains("global"))
        .filter(is_constant)
        .collect()
}

/// One optimised function, followed by what it needs and the module lacks.
pub fn function_text(definition: &Definition<'_>, pipeline: &Pipeline, count: usize) -> String {
    let output =
        Output { module: definition.module, pipeline, count, retention: definition.retention };
    let mut additions = Additions::new(definition.db, output);
    let (_, mut function) = output.print(definition);
    additions.add(definition.item, &mut function);
    std::iter::once(&*function.text).chain(additions.declarations()).collect()
}

/// What optimised functions add to a module: metadata, whose numbers must be kept apart from all
/// others, and the declarations of functions that passes call.
struct Additions<'db> {
    db: &'db dyn Database,
    output: Output<'db>,
    /// The start and end of each function's numbers.
    taken: BTreeMap<u32, u32>,
    /// The line for each name.
    declarations: BTreeMap<String, String>,
}

impl<'db> Additions<'db> {
    fn new(db: &'db dyn Database, output: Output<'db>) -> Self {
        Additions { db, output, taken: BTreeMap::new(), declarations: BTreeMap::new() }
    }

    /// Takes note of what a function adds. If its numbers are taken, it is printed with others.
    fn add(&mut self, item: Item, function: &mut Arc<PrintedFunction>) {
        let mut salt = 0;
        while !self.claim(function.metadata_numbers.clone())
            && let Ok(definition) =
                Definition::of(self.db, self.output.module, item, self.output.retention)
        {
            salt += 1;
            *function = definition.printed_until(self.output.pipeline, self.output.count, salt);
        }
        let names = self.output.module.names(self.db);
        self.declarations.extend(
            function.declarations.iter().filter(|(name, _)| !names.contains_key(name)).cloned(),
        );
    }

    fn declarations(&self) -> impl Iterator<Item = &str> {
        let gap = (!self.declarations.is_empty()).then_some("\n");
        gap.into_iter().chain(self.declarations.values().map(String::as_str))
    }

    fn claim(&mut self, numbers: Range<u32>) -> bool {
        if numbers.is_empty() {
            return true;
        }
        let (names, mut name) = (self.output.module.names(self.db), String::new());
        let is_defined = |number: u32| {
            name.clear();
            _ = write!(name, "!{number}");
            names.contains_key(&name)
        };
        let before = self.taken.range(..numbers.end).next_back();
        let free =
            before.is_none_or(|(_, &end)| end <= numbers.start) && !numbers.clone().any(is_defined);
        if free {
            self.taken.insert(numbers.start, numbers.end);
        }
        free
    }
}
