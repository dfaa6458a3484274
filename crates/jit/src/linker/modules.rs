//! The modules that are loaded beside the main one, and which definition each name stands for.
//!
//! In the runtime every module has names of its own: `@f` of the main module is `@f`, and that of
//! `b.ll` is `@f (b.ll)`. So internal names never meet. Where a module only declares a name, or has
//! a copy that gives way, its name is an alias of the definition that counts.

use std::ops::Index;

use chrec_ir::Linkage;
use chrec_lower::{Item, ItemKind, Module, placement, resolve, variable};
use chrec_program::{Definition, Diagnostics, Fault, Part, Retention, on_threads, parts};
use rustc_hash::FxHashMap;
use salsa::{Database, DatabaseImpl};
use smol_str::SmolStr;

use super::Linker;
use crate::data::Address;
use crate::runtime::{External, Runtime, Unit};
use crate::units::external;
use crate::{LinkError, Name};

/// The name by which the runtime knows a global of the module that has this scope.
pub(crate) fn scoped(name: &Name, scope: &str) -> Name {
    if scope.is_empty() { name.clone() } else { [name, scope].concat().into() }
}

/// The opposite of [`scoped`]. A name holds a space only in quotes, and no quote in those.
pub(crate) fn split_scope(name: &str) -> (&str, &str) {
    let after_quotes =
        name.strip_prefix("@\"").and_then(|rest| rest.find('"')).map_or(0, |end| end + 3);
    name.split_at(name[after_quotes..].find(' ').map_or(name.len(), |space| after_quotes + space))
}

/// A module that is never edited, in a database of its own.
pub(super) struct Loaded {
    pub(super) db: DatabaseImpl,
    pub(super) module: Module,
    pub(super) scope: SmolStr,
    /// Its names that are not internal.
    claims: FxHashMap<Name, Claim>,
}

#[derive(Default)]
pub(super) struct Modules {
    loaded: Vec<Loaded>,
    by_scope: FxHashMap<SmolStr, usize>,
    /// The positions of the modules that have a claim to each name, rising.
    claimants: FxHashMap<Name, Vec<usize>>,
}

/// What a module says of a name that others can see. The strongest counts, and among equals the
/// first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    WeakDeclaration,
    Declaration,
    /// A copy of what a library or another module should have.
    Available,
    Weak,
    /// With its size.
    Common(u64),
    Strong,
}

pub(super) enum Meaning {
    /// What this item of the name's own module compiles to.
    Own(Item),
    Other(Unit),
}

impl Claim {
    fn of(db: &dyn Database, module: Module, item: Item) -> Option<Claim> {
        let read = match item.kind(db) {
            ItemKind::Variable => variable(db, module, item),
            ItemKind::Declaration | ItemKind::Definition => None,
            _ => return None,
        };
        let is_declaration = item.kind(db) == ItemKind::Declaration
            || read.is_some_and(|read| read.initializer.is_none());
        Some(match placement(db, item).linkage {
            Linkage::Private | Linkage::Internal | Linkage::Appending => return None,
            Linkage::ExternWeak => Claim::WeakDeclaration,
            _ if is_declaration => Claim::Declaration,
            Linkage::AvailableExternally => Claim::Available,
            Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::Weak | Linkage::WeakOdr => {
                Claim::Weak
            }
            Linkage::Common => Claim::Common(read.and_then(|read| read.ty.size()).unwrap_or(0)),
            Linkage::External => Claim::Strong,
        })
    }
}

impl Index<usize> for Modules {
    type Output = Loaded;

    fn index(&self, position: usize) -> &Loaded {
        &self.loaded[position]
    }
}

impl Modules {
    pub(super) fn loaded(&self) -> &[Loaded] {
        &self.loaded
    }

    /// Which module a name of the runtime belongs to. `None` is the main one.
    pub(super) fn position_of(&self, name: &Name) -> Option<usize> {
        self.by_scope.get(split_scope(name).1).copied()
    }

    /// The database and the module that a name of the runtime belongs to.
    pub(super) fn holder<'a>(
        &'a self,
        db: &'a dyn Database,
        main: Module,
        name: &Name,
    ) -> (&'a dyn Database, Module) {
        self.position_of(name)
            .map_or((db, main), |position| (&self[position].db, self[position].module))
    }

    /// Whether a loaded module offers a definition of this name.
    pub(super) fn defines(&self, name: &Name) -> bool {
        self.claims(name).any(|(claim, _)| claim > Claim::Declaration)
    }

    /// The names in the runtime of all that may refer to this external name.
    pub(super) fn in_every_scope(&self, name: &Name) -> impl Iterator<Item = Name> {
        let scopes = self.loaded.iter().map(|loaded| loaded.scope.as_str());
        [""].into_iter().chain(scopes).map(|scope| scoped(name, scope))
    }

    fn claims(&self, name: &Name) -> impl DoubleEndedIterator<Item = (Claim, &str)> {
        let positions = self.claimants.get(name).into_iter().flatten();
        positions.map(move |&position| (self[position].claims[name], self[position].scope.as_str()))
    }

    /// What a name of the runtime stands for.
    pub(super) fn meaning(
        &self,
        main_db: &dyn Database,
        main: Module,
        name: &Name,
        runtime: &Runtime,
    ) -> Meaning {
        let ((db, module), (plain, scope)) = (self.holder(main_db, main, name), split_scope(name));
        let (plain, item) = (Name::from(plain), resolve(db, module, plain));
        let is_available = |item: Item| {
            item.source(db).as_text().is_none_or(|text| text.contains("available_externally"))
                && placement(db, item).linkage == Linkage::AvailableExternally
        };
        let own = match item {
            // With one module, the linkage hardly ever matters.
            Some(item) if self.loaded.is_empty() && !is_available(item) => {
                return Meaning::Own(item);
            }
            Some(item) => match Claim::of(db, module, item) {
                None => return Meaning::Own(item),
                claim => claim,
            },
            None => None,
        };
        let of_main =
            resolve(main_db, main, &plain).and_then(|item| Claim::of(main_db, main, item));
        let claims = of_main.map(|claim| (claim, "")).into_iter().chain(self.claims(&plain));
        // Of equals this gives the last, and so the first module's.
        let (strongest, winner) =
            claims.rev().max_by_key(|entry| entry.0).unwrap_or((Claim::WeakDeclaration, scope));
        match item {
            // If nobody has it, its address is null, whatever the others expect.
            Some(item)
                if own == Some(Claim::WeakDeclaration) && strongest <= Claim::Declaration =>
            {
                Meaning::Own(item)
            }
            _ if winner != scope => Meaning::Other(Unit::Alias(Address {
                base: scoped(&plain, winner),
                label: None,
                offset: 0,
            })),
            Some(item) if strongest == Claim::Available && runtime.has_external(&plain) => {
                Meaning::Other(Unit::External(external(db, module, item)))
            }
            Some(item) => Meaning::Own(item),
            None => Meaning::Other(Unit::External(External::default())),
        }
    }

    /// Puts a module at the end, or in place of the one of its scope, and gives that.
    fn put(&mut self, loaded: Loaded) -> Option<Loaded> {
        let position = *self.by_scope.entry(loaded.scope.clone()).or_insert(self.loaded.len());
        for name in self.loaded.get(position).into_iter().flat_map(|old| old.claims.keys()) {
            self.claimants.entry(name.clone()).or_default().retain(|&other| other != position);
        }
        for name in loaded.claims.keys() {
            let positions = self.claimants.entry(name.clone()).or_default();
            positions.insert(positions.partition_point(|&other| other < position), position);
        }
        match self.loaded.get_mut(position) {
            Some(old) => Some(std::mem::replace(old, loaded)),
            None => {
                self.loaded.push(loaded);
                None
            }
        }
    }

    /// Takes back a [`Modules::put`] that gave `old`.
    fn restore(&mut self, old: Option<Loaded>) {
        if let Some(old) = old {
            self.put(old);
        } else if let Some(last) = self.loaded.pop() {
            self.by_scope.remove(&last.scope);
            for name in last.claims.keys() {
                self.claimants.entry(name.clone()).or_default().pop();
            }
        }
    }
}

impl Linker {
    /// Links a module with the main one and with those that were added before. It takes the place
    /// of an earlier one of this name. Its constructors run with [`Linker::run_constructors`].
    ///
    /// If it has errors, or defines what another module defines, nothing changes.
    pub fn add_module(
        &mut self,
        db: &(impl Database + Clone),
        module: Module,
        name: &str,
        text: &str,
    ) -> Result<(), Diagnostics> {
        let loaded = self.read_module(name, text)?;
        self.check_for_clash(db, module, &loaded)?;
        let (scope, mut external): (_, Vec<Name>) =
            (loaded.scope.clone(), loaded.claims.keys().cloned().collect());
        let old = self.modules.put(loaded);

        let mut affected = Vec::new();
        if let Some(old) = &old {
            external.extend(old.claims.keys().cloned());
            affected.extend(
                self.runtime.names().into_iter().filter(|name| split_scope(name).1 == scope),
            );
        }
        let everywhere = external.iter().flat_map(|name| self.modules.in_every_scope(name));
        affected.extend(everywhere.filter(|name| self.runtime.unit(name).is_some()));
        if let Err(error) = self.install(self.plan(db, module, affected)) {
            self.modules.restore(old);
            return Err(error.into());
        }
        self.construction.start_again(&scope);
        Ok(())
    }

    /// Whether [`Linker::add_module`] has been given this name.
    pub fn has_module(&self, name: &str) -> bool {
        self.modules.by_scope.contains_key(&scope_of(name))
    }

    fn read_module(&self, name: &str, text: &str) -> Result<Loaded, Diagnostics> {
        let db = DatabaseImpl::new();
        let module = Module::from_text(&db, text);
        let next = std::sync::atomic::AtomicUsize::new(0);
        let faults: Vec<Fault> = on_threads(&db, self.jobs, |db| {
            let taken = std::iter::from_fn(|| {
                parts(db, module).get(next.fetch_add(1, std::sync::atomic::Ordering::Relaxed))
            });
            let faults = |part: &Part<'_>| match *part {
                Part::Definition(item) => Vec::from_iter(
                    Definition::with(db, module, item, Retention::Everything, |_| {}).err(),
                ),
                Part::Run(run) => run.faults(db),
            };
            taken.flat_map(faults).collect()
        });
        if !faults.is_empty() {
            return Err(Diagnostics::in_items(&db, module, faults));
        }
        let claim = |&item: &Item| Some((item.name(&db).clone()?, Claim::of(&db, module, item)?));
        let claims = module.items(&db).iter().filter_map(claim).collect();
        Ok(Loaded { db, module, scope: scope_of(name), claims })
    }

    fn check_for_clash(
        &self,
        db: &dyn Database,
        main: Module,
        new: &Loaded,
    ) -> Result<(), LinkError> {
        // The module's own order makes the error the same every time.
        let names = new.module.items(&new.db).iter().filter_map(|item| item.name(&new.db).as_ref());
        for name in names.filter(|&name| new.claims.get(name) == Some(&Claim::Strong)) {
            let of_main = main.names(db).get(name).and_then(|&item| Claim::of(db, main, item));
            let mut claims =
                of_main.map(|claim| (claim, "")).into_iter().chain(self.modules.claims(name));
            if let Some((_, other)) =
                claims.find(|&(claim, scope)| claim == Claim::Strong && scope != new.scope)
            {
                return Err(LinkError::Clash {
                    name: name.clone(),
                    modules: [other, &new.scope].map(module_name),
                });
            }
        }
        Ok(())
    }
}

fn scope_of(module_name: &str) -> SmolStr {
    format!(" ({module_name})").into()
}

fn module_name(scope: &str) -> String {
    scope
        .strip_prefix(" (")
        .and_then(|rest| rest.strip_suffix(')'))
        .unwrap_or("the main module")
        .to_owned()
}
