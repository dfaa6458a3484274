//! Works out what has to be compiled, compiles it, and only then installs it.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};

use chrec_jit::{Name, Unit};
use chrec_lower::{Change, ChangeKind, ItemKind, Module, resolve};
use chrec_program::{Fault, on_threads};
use rustc_hash::FxHashSet;
use salsa::Database;

use super::Linker;
use crate::Diagnostics;
use crate::jit::units::unit;

/// Less text than this is not worth starting a thread for.
const BYTES_PER_THREAD: usize = 4 << 10;

/// What would be installed.
#[derive(Default)]
pub(super) struct Plan {
    units: Vec<(Name, Unit)>,
    failing: Vec<Name>,
    /// Those of the failing that have code from an earlier text, which they keep.
    outdated: Vec<(Name, Fault)>,
}

impl Linker {
    /// As [`Linker::update`], but installs nothing if the edit has broken what worked.
    pub(in crate::jit) fn update_or_refuse(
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

    /// The installed names whose units these changes may bear on.
    pub(super) fn affected(&self, changes: &[Change]) -> Vec<Name> {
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
    pub(super) fn plan(
        &self,
        db: &(impl Database + Clone),
        module: Module,
        mut wanted: Vec<Name>,
    ) -> Plan {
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
                        Unit::Broken {
                            is_function: item.kind(db) != ItemKind::Variable,
                            kind: errors[0].kind,
                            reason,
                        }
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
        on_threads(db, threads, |db| {
            let taken = std::iter::from_fn(|| names.get(next.fetch_add(1, Ordering::Relaxed)));
            taken.map(|name| (name.clone(), unit(db, module, pipeline, name))).collect()
        })
    }

    pub(super) fn apply(
        &mut self,
        db: &dyn Database,
        module: Module,
        plan: Plan,
    ) -> Result<(), Diagnostics> {
        let names: Vec<Name> = plan.units.iter().map(|(name, _)| name.clone()).collect();
        self.runtime.install(plan.units)?;
        for name in names {
            self.failing.remove(&name);
        }
        self.failing.extend(plan.failing);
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
