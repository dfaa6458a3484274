//! One change to the symbol table, which happens as a whole or not at all.
//!
//! All that can fail is done on a draft: finding addresses, allocating, and writing code that
//! nothing leads to yet. What `commit` does after that cannot fail. Dropping the draft frees what
//! it allocated.

mod commit;
mod data;
mod lookup;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Unit;
use super::symbols::{Host, Symbol, Symbols, Target};
use crate::host::{Builtin, CSymbol, CodeBatch, Instance, Linkage, Routine, Storage, Stub};
use crate::{Compiled, Image, LinkError, Name};
use data::DataWrite;

pub(super) struct Link<'a> {
    installed: &'a mut Symbols,
    instance: &'a Arc<Instance>,
    libc: Option<Linkage>,
    /// The symbols that are new or have changed.
    draft: FxHashMap<Name, Symbol>,
    /// Those among them whose calls go elsewhere now.
    retargeted: FxHashSet<Name>,
    new_host: Option<(Name, Host)>,
    /// The builtins that are new, or whose stubs are to be pointed anew.
    builtins: FxHashMap<Builtin, Arc<Stub>>,
    /// What the program gets to use of C's library.
    c_symbols: Vec<CSymbol>,
    code: CodeBatch,
    data: Vec<DataWrite>,
}

impl<'a> Link<'a> {
    pub(super) fn new(installed: &'a mut Symbols, instance: &'a Arc<Instance>) -> Link<'a> {
        Link {
            libc: installed.libc,
            installed,
            instance,
            draft: FxHashMap::default(),
            retargeted: FxHashSet::default(),
            new_host: None,
            builtins: FxHashMap::default(),
            c_symbols: Vec::new(),
            code: CodeBatch::default(),
            data: Vec::new(),
        }
    }

    pub(super) fn set_libc(&mut self, linkage: Linkage) -> Result<(), LinkError> {
        self.libc = Some(linkage);
        self.builtins = self.installed.builtins.clone();
        let externals = self
            .installed
            .all
            .iter()
            .filter(|(_, symbol)| matches!(symbol.unit, Unit::External { .. }));
        let externals: Vec<Name> = externals.map(|(name, _)| name.clone()).collect();
        self.place_externals(externals)
    }

    pub(super) fn register(&mut self, name: Name, host: Host) -> Result<(), LinkError> {
        self.new_host = Some((name.clone(), host));
        match self.get(&name) {
            Some(Symbol { unit: Unit::External { .. }, .. }) => self.place_externals(vec![name]),
            _ => Ok(()),
        }
    }

    pub(super) fn install(&mut self, units: Vec<(Name, Unit)>) -> Result<(), LinkError> {
        let (mut changed, mut moved) = (Vec::new(), Vec::new());
        for (name, unit) in units {
            let old = self.get(&name);
            if old.is_some_and(|old| old.unit == unit) {
                continue;
            }
            let (stubs, mut storage) =
                old.map(|old| (old.stubs.clone(), old.storage.clone())).unwrap_or_default();
            let mut stays =
                old.is_some_and(|old| old.unit.is_plain_function()) && unit.is_plain_function();
            if let Unit::Variable(image) = &unit {
                if storage.as_ref().is_some_and(|storage| storage.fits(image.size, image.align)) {
                    stays = old.is_some_and(|old| matches!(old.unit, Unit::Variable(_)));
                } else {
                    storage = Some(Arc::new(new_storage(image, storage.as_deref())?));
                }
            }
            if !stays {
                moved.push(name.clone());
            }
            let target = Target::Failure(LinkError::NotAFunction(name.clone()));
            self.draft
                .insert(name.clone(), Symbol { unit, target, stubs, storage, resolved: None });
            self.retargeted.insert(name.clone());
            changed.push(name);
        }
        self.place_with_users(changed, moved)
    }

    /// Places external names whose meaning has changed.
    fn place_externals(&mut self, names: Vec<Name>) -> Result<(), LinkError> {
        let has_moved =
            |name: &&Name| self.get(name).is_some_and(|symbol| !symbol.unit.is_plain_function());
        let moved = names.iter().filter(has_moved).cloned().collect();
        self.place_with_users(names, moved)
    }

    /// Places `names`, and whatever holds the address of a `moved` name, directly or through
    /// aliases.
    fn place_with_users(
        &mut self,
        mut names: Vec<Name>,
        mut moved: Vec<Name>,
    ) -> Result<(), LinkError> {
        let mut seen: FxHashSet<Name> = moved.iter().cloned().collect();
        while let Some(name) = moved.pop() {
            for user in self.installed.users.get(&name).into_iter().flatten() {
                names.push(user.clone());
                let is_alias = matches!(self.get(user), Some(Symbol { unit: Unit::Alias(_), .. }));
                if is_alias && seen.insert(user.clone()) {
                    moved.push(user.clone());
                }
            }
        }
        seen.clear();
        for name in names {
            if seen.insert(name.clone()) {
                self.place(&name)?;
            }
        }
        Ok(())
    }

    /// Brings a symbol's memory and target up to date with its unit and the addresses that it uses.
    fn place(&mut self, name: &Name) -> Result<(), LinkError> {
        let target = match self.symbol(name).unit.clone() {
            Unit::Function(compiled) => return self.place_code(name, &compiled),
            Unit::Variable(image) => return self.place_data(name, &image),
            Unit::Alias(_) | Unit::External { is_function: false, .. } => return Ok(()),
            Unit::External { is_function: true, .. } => match self.host(name) {
                Some(host) => Target::Host(host.clone()),
                None => self.c_symbol(name).map_or_else(Target::Failure, Target::Native),
            },
            Unit::Broken { kind, reason, .. } => {
                Target::Failure(LinkError::Uncompilable { name: name.clone(), kind, reason })
            }
        };
        self.retarget(name, target, None);
        Ok(())
    }

    fn place_code(&mut self, name: &Name, compiled: &Arc<Compiled>) -> Result<(), LinkError> {
        let imports: Result<Arc<[usize]>, _> =
            compiled.imports.iter().map(|import| self.import(import)).collect();
        match imports {
            Ok(imports) if self.symbol(name).resolved.as_ref() == Some(&imports) => {}
            Ok(imports) => {
                let routine =
                    Routine::compiled(&mut self.code, self.instance, name, compiled, &imports)?;
                self.retarget(
                    name,
                    Target::Code(Arc::new(routine), Arc::clone(compiled)),
                    Some(imports),
                );
            }
            Err(error) if error.is_of_system() => return Err(error),
            Err(cause) => {
                let error = LinkError::CannotRun { name: name.clone(), cause: Box::new(cause) };
                self.retarget(name, Target::Failure(error), None);
            }
        }
        Ok(())
    }

    fn retarget(&mut self, name: &Name, target: Target, resolved: Option<Arc<[usize]>>) {
        let symbol = self.symbol_mut(name);
        (symbol.target, symbol.resolved) = (target, resolved);
        self.retargeted.insert(name.clone());
    }

    fn get(&self, name: &Name) -> Option<&Symbol> {
        self.draft.get(name).or_else(|| self.installed.all.get(name))
    }

    fn symbol(&self, name: &Name) -> &Symbol {
        self.get(name).expect("the caller has looked the name up")
    }

    fn symbol_mut(&mut self, name: &Name) -> &mut Symbol {
        self.draft.entry(name.clone()).or_insert_with(|| self.installed.all[name].clone())
    }
}

/// The old storage stays, since pointers to it may still be about. Doubling keeps all of that
/// smaller than the new.
fn new_storage(image: &Image, old: Option<&Storage>) -> Result<Storage, LinkError> {
    Storage::new(image.size.max(old.map_or(0, |old| old.size() * 2)), image.align)
}
