//! `globaldce`: finds the items that the output needs, and optimises no other function.
//!
//! A function is live if the optimised text of a live item names it. So one that all its callers
//! have inlined is never taken past the step at which they did.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use chrec_ir::PrintedFunction;
use chrec_lower::{Item, ItemKind, Module, placement};
use chrec_syntax::for_each_global;
use chrec_transform::{Pipeline, Schedule};
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::Database;
use smol_str::SmolStr;

use crate::optimized::schedule;
use crate::runs::{Part, Run, parts};
use crate::{Definition, Fault, Printed, Retention};

/// A search for live items that several threads can join.
pub struct LiveSearch<'a> {
    module: Module,
    pipeline: &'a Pipeline,
    retention: Retention,
    state: Mutex<State>,
    has_changed: Condvar,
}

#[derive(Default)]
struct State {
    live: FxHashSet<Item>,
    /// The live functions that are still to be optimised.
    pending: Vec<Item>,
    /// How many are being optimised.
    busy: usize,
    functions: FxHashMap<Item, Arc<PrintedFunction>>,
    faults: Vec<Fault>,
}

impl<'a> LiveSearch<'a> {
    /// Starts from the items that other modules can see. No item may have errors.
    pub fn new(
        db: &dyn Database,
        module: Module,
        pipeline: &'a Pipeline,
        retention: Retention,
    ) -> Self {
        let mut state = State::default();
        state.reach(db, module, roots(db, module));
        LiveSearch {
            module,
            pipeline,
            retention,
            state: Mutex::new(state),
            has_changed: Condvar::new(),
        }
    }

    /// Optimises live functions until none is left, or `goes_on` says no. It is told of each that is
    /// done. Gives whether any is left.
    pub fn work(&self, db: &dyn Database, mut goes_on: impl FnMut(Item) -> bool) -> bool {
        while let Some(item) = self.take() {
            // A cancellation unwinds through here, and must not leave the others waiting.
            let _busy = Busy(self);
            let outcome = Definition::with(db, self.module, item, self.retention, |definition| {
                match self.retention {
                    Retention::Everything => {
                        live_function(db, self.module, item, schedule(db, self.pipeline)).clone()
                    }
                    Retention::Bodies | Retention::Nothing => {
                        LiveFunction::of(definition, self.pipeline)
                    }
                }
            });
            let mut state = self.lock();
            match outcome {
                Ok(LiveFunction { text, references }) => {
                    state.functions.insert(item, text);
                    state.reach(db, self.module, &references);
                }
                Err(fault) => state.faults.push(fault),
            }
            if !goes_on(item) {
                return !state.pending.is_empty();
            }
        }
        false
    }

    /// What has been found, or the functions on which a pass has failed.
    pub fn finish(self) -> Result<Printed, Vec<Fault>> {
        let State { live, functions, faults, .. } =
            self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        if faults.is_empty() { Ok(Printed { functions, live: Some(live) }) } else { Err(faults) }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self) -> Option<Item> {
        let must_wait = |state: &mut State| state.pending.is_empty() && state.busy > 0;
        let mut state = self
            .has_changed
            .wait_while(self.lock(), must_wait)
            .unwrap_or_else(PoisonError::into_inner);
        let item = state.pending.pop()?;
        state.busy += 1;
        Some(item)
    }
}

struct Busy<'s, 'a>(&'s LiveSearch<'a>);

impl Drop for Busy<'_, '_> {
    fn drop(&mut self) {
        self.0.lock().busy -= 1;
        self.0.has_changed.notify_all();
    }
}

impl State {
    fn reach(&mut self, db: &dyn Database, module: Module, items: &[Item]) {
        let mut lists = vec![items];
        while let Some(items) = lists.pop() {
            for &item in items.iter().filter(|&&item| self.live.insert(item)) {
                match item.kind(db) {
                    ItemKind::Definition => self.pending.push(item),
                    ItemKind::Variable | ItemKind::Declaration => {
                        lists.push(own_references(db, module, item))
                    }
                    _ => {}
                }
            }
        }
    }
}

#[derive(Clone, Default, PartialEq, Eq, salsa::SalsaValue)]
struct LiveFunction {
    text: Arc<PrintedFunction>,
    references: Arc<[Item]>,
}

impl LiveFunction {
    fn of(definition: &Definition<'_>, pipeline: &Pipeline) -> LiveFunction {
        let text = definition.printed(pipeline);
        let tables = text.declarations.iter().map(|(_, line)| line.as_str());
        let references = references(
            definition.db,
            definition.module,
            definition.item,
            tables.chain([&*text.text]),
        );
        LiveFunction { references: references.into(), text }
    }
}

#[salsa::tracked]
fn live_function<'db>(
    db: &'db dyn Database,
    module: Module,
    item: Item,
    schedule: Schedule<'db>,
) -> LiveFunction {
    let pipeline =
        Pipeline { passes: schedule.passes(db).to_vec(), options: schedule.options(db).clone() };
    let definition = Definition::of(db, module, item, Retention::Everything);
    definition
        .map_or(LiveFunction::default(), |definition| LiveFunction::of(&definition, &pipeline))
}

#[salsa::tracked(returns(deref))]
fn own_references(db: &dyn Database, module: Module, item: Item) -> Vec<Item> {
    references(db, module, item, [item.text(db)].into_iter())
}

/// The items that the texts of `item` name. The linker keeps or drops a comdat as a whole, so the
/// other members of its comdat are among them.
fn references<'t>(
    db: &dyn Database,
    module: Module,
    item: Item,
    texts: impl Iterator<Item = &'t str>,
) -> Vec<Item> {
    let (names, mut seen, mut found) = (module.names(db), FxHashSet::default(), Vec::new());
    for text in texts {
        for_each_global(text, |name| {
            found.extend(names.get(&name).filter(|&&other| other != item && seen.insert(other)))
        });
    }
    if item.kind(db) != ItemKind::Declaration
        && let Some(comdat) = &placement(db, item).comdat
    {
        found.extend(names.get(comdat));
        found.extend(comdats(db, module).get(comdat).into_iter().flatten());
    }
    found
}

/// The members of each comdat that has several.
#[salsa::tracked]
fn comdats(db: &dyn Database, module: Module) -> FxHashMap<SmolStr, Vec<Item>> {
    let mut members = FxHashMap::<SmolStr, Vec<Item>>::default();
    for item in definitions(db, module) {
        if let Some(comdat) = &placement(db, item).comdat {
            members.entry(comdat.clone()).or_default().push(item);
        }
    }
    members.retain(|_, members| members.len() > 1);
    members
}

/// The functions, variables and aliases.
fn definitions(db: &dyn Database, module: Module) -> impl Iterator<Item = Item> {
    let is_defined = |part: &&Part<'_>| {
        matches!(part.first(db).kind(db), ItemKind::Definition | ItemKind::Variable)
    };
    parts(db, module).iter().filter(is_defined).flat_map(move |part| part.items(db)).copied()
}

/// What other modules can see, and what metadata or module-level assembly names.
#[salsa::tracked(returns(deref))]
fn roots(db: &dyn Database, module: Module) -> Vec<Item> {
    let mut roots: Vec<Item> = definitions(db, module)
        .filter(|&item| !placement(db, item).linkage.is_discardable())
        .collect();
    for part in parts(db, module) {
        if let Part::Run(run) = *part
            && matches!(run.first(db).kind(db), ItemKind::Metadata | ItemKind::Other)
        {
            roots.extend(named_in(db, module, run));
        }
    }
    // The search takes the last first.
    roots.reverse();
    roots
}

#[salsa::tracked(returns(deref))]
fn named_in<'db>(db: &'db dyn Database, module: Module, run: Run<'db>) -> Vec<Item> {
    let mut found = Vec::new();
    for item in run.items(db) {
        for_each_global(item.text(db), |name| {
            found.extend(chrec_lower::resolve(db, module, &name))
        });
    }
    found
}

/// Whether `item` is one that goes when nothing names it.
pub(crate) fn may_be_dropped(db: &dyn Database, item: Item) -> bool {
    match item.kind(db) {
        ItemKind::Definition | ItemKind::Declaration | ItemKind::Variable => true,
        _ => item.name(db).as_ref().is_some_and(|name| name.starts_with('$')),
    }
}
