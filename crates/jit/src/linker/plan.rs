//! Works out what has to be compiled, compiles it, and only then installs it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use chrec_lower::{Change, Extent, Item, ItemKind, Module, Read};
use chrec_program::{Diagnostics, Fault, has_startup_entries, on_threads};
use rustc_hash::FxHashSet;
use salsa::Database;

use super::Linker;
use super::modules::{Meaning, split_scope};
use crate::host::Mode;
use crate::runtime::Unit;
use crate::units::{Settings, reads_of, unit_of};
use crate::{LinkError, Name};

/// Less text than this is not worth starting a thread for.
const BYTES_PER_THREAD: usize = 4 << 10;

/// What would be installed.
#[derive(Default)]
pub(super) struct Plan {
    units: Vec<(Name, Unit)>,
    /// What each name that was asked for has read of the main module.
    reads: Vec<(Name, Vec<Read>)>,
    failing: Vec<Name>,
    /// Those of the failing that have code from an earlier text, which they keep.
    pub(super) outdated: Vec<(Name, Fault)>,
    has_new_constructors: bool,
}

impl Plan {
    pub(super) fn names(&self) -> impl Iterator<Item = &Name> {
        self.units.iter().map(|(name, _)| name)
    }
}

/// What has come of asking for one name.
struct Answer {
    name: Name,
    unit: Result<Unit, Fault>,
    reads: Vec<Read>,
}

impl Linker {
    pub(super) fn plan_update(
        &self,
        db: &(impl Database + Clone),
        module: Module,
        changes: &[Change],
    ) -> Plan {
        let mut items = changes.iter().filter_map(|change| module.names(db).get(&change.name));
        let has_new_constructors = items.any(|&item| has_startup_entries(db, item));
        Plan { has_new_constructors, ..self.plan(db, module, self.readers.affected_by(changes)) }
    }

    /// Compiles `wanted`, and then whatever that uses and is not installed.
    pub(super) fn plan(
        &self,
        db: &(impl Database + Clone),
        module: Module,
        mut wanted: Vec<Name>,
    ) -> Plan {
        let (mut plan, mut seen) = (Plan::default(), FxHashSet::default());
        while !wanted.is_empty() {
            wanted.retain(|name| seen.insert(name.clone()));
            for Answer { name, unit, reads } in self.ask(db, module, std::mem::take(&mut wanted)) {
                if self.runtime.mode() == Mode::Embedded {
                    plan.reads.push((name.clone(), reads));
                }
                plan.failing.extend(unit.is_err().then(|| name.clone()));
                let unit = match (unit, self.runtime.unit(&name)) {
                    (Ok(unit), _) => unit,
                    (Err(fault), Some(Unit::Function(_) | Unit::Variable { .. }))
                        if !self.has_absorbed_removed(db, module, &name) =>
                    {
                        plan.outdated.push((name, fault));
                        continue;
                    }
                    (Err(fault), _) => {
                        broken(self.modules.holder(db, module, &name).0, &name, &fault)
                    }
                };
                if let Unit::Function(function) = &unit {
                    for (name, image) in &function.tables {
                        if self.runtime.unit(name).is_none() && seen.insert(name.clone()) {
                            plan.units.push((
                                name.clone(),
                                Unit::Variable { image: Arc::clone(image), is_thread_local: false },
                            ));
                        }
                    }
                }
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

    /// Whether the installed code of `name` rests on the body of a function that is gone. It must
    /// not be kept then, since it would go on running that function where a call would trap.
    fn has_absorbed_removed(&self, db: &dyn Database, module: Module, name: &Name) -> bool {
        let is_removed = |read: &Read| {
            read.extent == Extent::Whole
                && read.name.starts_with('@')
                && !module.names(db).contains_key(&read.name)
        };
        self.readers.of(name).iter().any(is_removed)
    }

    /// What one name stands for now, whatever is installed.
    pub(super) fn plan_one(
        &self,
        db: &(impl Database + Clone),
        module: Module,
        name: &Name,
    ) -> Result<Unit, Fault> {
        self.ask(db, module, vec![name.clone()]).remove(0).unit
    }

    fn ask(&self, db: &(impl Database + Clone), module: Module, names: Vec<Name>) -> Vec<Answer> {
        let (mut answers, mut by_module) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for name in names {
            match self.modules.meaning(db, module, &name, &self.runtime) {
                Meaning::Own(item) => {
                    by_module.entry(self.modules.position_of(&name)).or_default().push((name, item))
                }
                Meaning::Other(unit) => {
                    answers.push(Answer { reads: vec![interface(&name)], name, unit: Ok(unit) })
                }
            }
        }
        for (position, items) in by_module {
            answers.extend(match position.map(|position| &self.modules[position]) {
                None => self.compile(db, module, "", items),
                Some(loaded) => self.compile(&loaded.db, loaded.module, &loaded.scope, items),
            });
        }
        answers
    }

    /// Compiles items of one module, on several threads.
    fn compile(
        &self,
        db: &(impl Database + Clone),
        module: Module,
        scope: &str,
        mut items: Vec<(Name, Item)>,
    ) -> Vec<Answer> {
        let bytes: usize = items.iter().map(|(_, item)| item.source(db).size()).sum();
        let threads = self.jobs.min(items.len()).min(bytes / BYTES_PER_THREAD);
        // Large ones first, so that no thread is left with one at the end.
        items.sort_by_cached_key(|(name, item)| (Reverse(item.source(db).size()), name.clone()));
        let (next, pipeline, mode) = (AtomicUsize::new(0), &self.pipeline, self.runtime.mode());
        // Only the main module of a program that has a host is ever edited.
        let may_be_edited = scope.is_empty() && mode == Mode::Embedded;
        on_threads(db, threads, |db| {
            let settings = Settings::of(db, module, scope, pipeline, mode);
            let answer = |(name, item): &(Name, Item)| {
                let unit = unit_of(db, settings, *item);
                let mut reads =
                    if may_be_edited { reads_of(db, settings, *item) } else { Vec::new() };
                reads.push(interface(name));
                Answer { name: name.clone(), unit, reads }
            };
            std::iter::from_fn(|| items.get(next.fetch_add(1, Ordering::Relaxed)))
                .map(answer)
                .collect()
        })
    }

    /// Gives the plan's outdated units. If it fails, nothing has changed.
    pub(super) fn install(&mut self, plan: Plan) -> Result<Vec<(Name, Fault)>, LinkError> {
        let names: Vec<Name> = plan.names().cloned().collect();
        self.runtime.install(plan.units)?;
        for name in names {
            self.failing.remove(&name);
        }
        self.failing.extend(plan.failing);
        for (name, reads) in plan.reads {
            self.readers.set(name, reads);
        }
        self.construction.is_due |= plan.has_new_constructors;
        Ok(plan.outdated)
    }

    /// The errors that lie in the same module as the first.
    pub(super) fn report(
        &self,
        db: &dyn Database,
        module: Module,
        faults: Vec<(Name, Fault)>,
    ) -> Result<(), Diagnostics> {
        let Some((first, _)) = faults.first().cloned() else { return Ok(()) };
        let (db, module) = self.modules.holder(db, module, &first);
        let same =
            faults.into_iter().filter(|(name, _)| split_scope(name).1 == split_scope(&first).1);
        Err(Diagnostics::in_items(db, module, same.map(|(_, fault)| fault)))
    }
}

/// Which module's definition a name stands for depends on what the main module says of it.
fn interface(name: &Name) -> Read {
    Read { name: split_scope(name).0.into(), extent: Extent::Interface }
}

fn broken(db: &dyn Database, name: &Name, (item, errors): &Fault) -> Unit {
    let first = &errors[0];
    let reason = match first.message.contains(split_scope(name).0) {
        true => first.message.as_str().into(),
        false => format!("{name} has an error: {}", first.message).into(),
    };
    Unit::Broken { is_function: item.kind(db) != ItemKind::Variable, kind: first.kind, reason }
}
