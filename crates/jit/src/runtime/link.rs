//! One change to the symbol table, which happens as a whole or not at all.
//!
//! All that can fail is done on a draft: finding addresses, allocating, and writing code that
//! nothing leads to yet. What `commit` does after that cannot fail. Dropping the draft frees what
//! it allocated.

mod code;
mod commit;
mod data;
mod lookup;

use std::sync::Arc;

use chrec_ir::RuntimeFunction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::symbols::{Host, Symbol, Symbols, Target};
use super::{External, Unit};
use crate::data::Image;
use crate::host::{
    Builtin, Code, CodeBatch, Instance, Library, Mode, NativeSymbol, Routine, Storage, Stub,
    ThreadLocal,
};
use crate::linker::split_scope;
use crate::{LinkError, Name};
use data::DataWrite;
pub(super) use lookup::find_native;

pub(super) struct Link<'a> {
    installed: &'a mut Symbols,
    instance: &'a Arc<Instance>,
    libc: Option<Mode>,
    /// The symbols that are new or have changed.
    draft: FxHashMap<Name, Symbol>,
    /// Those among them whose calls go elsewhere now.
    retargeted: FxHashSet<Name>,
    new_host: Option<(Name, Host)>,
    /// The builtins that are new, or whose stubs are to be pointed anew.
    builtins: FxHashMap<Builtin, Arc<Stub>>,
    /// What the program gets to use of the libraries.
    natives: Vec<NativeSymbol>,
    libraries: Vec<Library>,
    /// The room for the functions whose callers need its address before it is filled.
    reserved: FxHashMap<Name, Code>,
    /// What fills such room if the function turns out not to be able to run.
    diversions: Vec<Routine>,
    code: CodeBatch,
    data: Vec<DataWrite>,
}

impl<'a> Link<'a> {
    pub(super) fn new(installed: &'a mut Symbols, instance: &'a Arc<Instance>) -> Link<'a> {
        Link {
            libc: installed.libc,
            libraries: installed.libraries.clone(),
            installed,
            instance,
            draft: FxHashMap::default(),
            retargeted: FxHashSet::default(),
            new_host: None,
            builtins: FxHashMap::default(),
            natives: Vec::new(),
            reserved: FxHashMap::default(),
            diversions: Vec::new(),
            code: CodeBatch::default(),
            data: Vec::new(),
        }
    }

    pub(super) fn set_libc(&mut self, mode: Mode) -> Result<(), LinkError> {
        self.libc = Some(mode);
        self.builtins = self.installed.builtins.clone();
        self.place_all_externals()
    }

    pub(super) fn add_library(&mut self, library: Library) -> Result<(), LinkError> {
        self.libraries.push(library);
        self.place_all_externals()
    }

    /// `users` has the names by which the modules may know the function.
    pub(super) fn register(
        &mut self,
        name: Name,
        host: Host,
        mut users: Vec<Name>,
    ) -> Result<(), LinkError> {
        self.new_host = Some((name, host));
        users.retain(|user| matches!(self.get(user), Some(Symbol { unit: Unit::External(_), .. })));
        self.place_externals(users)
    }

    pub(super) fn install(&mut self, units: Vec<(Name, Unit)>) -> Result<(), LinkError> {
        let (mut changed, mut moved) = (Vec::new(), Vec::new());
        for (name, unit) in units {
            if self.get(&name).is_some_and(|old| old.unit == unit) {
                continue;
            }
            let symbol = self.symbol_for(&name, unit)?;
            if !self.get(&name).is_some_and(|old| old.has_address_of(&symbol)) {
                moved.push(name.clone());
            }
            self.draft.insert(name.clone(), symbol);
            self.retargeted.insert(name.clone());
            changed.push(name);
        }
        self.place_with_users(changed, moved)
    }

    /// A symbol that has its memory, but is yet to be placed. It takes over what it can of the old
    /// one's.
    fn symbol_for(&mut self, name: &Name, unit: Unit) -> Result<Symbol, LinkError> {
        let old = self.get(name);
        let mut symbol = Symbol {
            unit,
            target: Target::Failure(LinkError::NotAFunction(name.clone())),
            stubs: old.map(|old| old.stubs.clone()).unwrap_or_default(),
            storage: old.and_then(|old| old.storage.clone()),
            thread_local: old.and_then(|old| old.thread_local.clone()),
            labels: old.map(|old| Arc::clone(&old.labels)).unwrap_or_default(),
            entry: None,
            resolved: None,
        };
        match &symbol.unit {
            Unit::Variable { image, is_thread_local } => {
                let storage = match symbol.storage.take() {
                    Some(storage) if storage.fits(image.size, image.align) => storage,
                    old => Arc::new(new_storage(image, old.as_deref())?),
                };
                if *is_thread_local
                    && !symbol
                        .thread_local
                        .as_ref()
                        .is_some_and(|old| old.is_made_from(&storage, image.align))
                {
                    symbol.thread_local =
                        Some(ThreadLocal::new(self.instance, Arc::clone(&storage), image.align));
                }
                symbol.storage = Some(storage);
            }
            Unit::Function(function) if self.libc == Some(Mode::OwnProcess) => {
                let code = Code::for_function(function.compiled.bytes.len())?;
                symbol.entry = Some(code.range().start + function.compiled.entry);
                self.reserved.insert(name.clone(), code);
            }
            // The variable of a library is found when it is first used.
            Unit::External(_) => symbol.thread_local = None,
            _ => {}
        }
        Ok(symbol)
    }

    fn place_all_externals(&mut self) -> Result<(), LinkError> {
        let externals = self
            .installed
            .all
            .iter()
            .filter(|(_, symbol)| matches!(symbol.unit, Unit::External(_)));
        self.place_externals(externals.map(|(name, _)| name.clone()).collect())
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
            Unit::Function(function) => return self.place_code(name, &function),
            Unit::Variable { image, .. } => return self.place_data(name, &image),
            Unit::Alias(_) if !self.symbol(name).stubs.is_empty() => self.forwarding(name)?,
            Unit::Alias(_) | Unit::External(External { is_variable: true, .. }) => return Ok(()),
            Unit::External(_) => self.external_target(name),
            Unit::Broken { kind, reason, .. } => {
                Target::Failure(LinkError::Uncompilable { name: name.clone(), kind, reason })
            }
        };
        self.retarget(name, target, None);
        Ok(())
    }

    fn external_target(&self, name: &Name) -> Target {
        if let Some(host) = self.host(name) {
            return Target::Host(host.clone());
        }
        match RuntimeFunction::from_keyword(split_scope(name).0) {
            Some(function) => Target::Builtin(function.into()),
            None => self.native(name).map_or_else(Target::Failure, Target::Native),
        }
    }

    /// Where the stubs lead that an alias has from the time when it was a function. Handles and
    /// function pointers still hold those.
    fn forwarding(&mut self, alias: &Name) -> Result<Target, LinkError> {
        let stubs = self.symbol(alias).stubs.clone();
        match stubs.iter().map(|(kind, _)| self.callee(alias, kind.signature())).collect() {
            Ok(targets) => Ok(Target::Forward(targets)),
            Err(error) if error.is_of_system() => Err(error),
            Err(error) => Ok(Target::Failure(error)),
        }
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

impl Symbol {
    /// Whether code that was linked with this symbol is right for `new` too.
    fn has_address_of(&self, new: &Symbol) -> bool {
        fn is_same<T>(old: &Option<Arc<T>>, new: &Option<Arc<T>>) -> bool {
            old.as_ref().map(Arc::as_ptr) == new.as_ref().map(Arc::as_ptr)
        }
        match (&self.unit, &new.unit) {
            (
                Unit::Variable { is_thread_local: was, .. },
                Unit::Variable { is_thread_local: is, .. },
            ) => {
                was == is
                    && is_same(&self.storage, &new.storage)
                    && is_same(&self.thread_local, &new.thread_local)
            }
            (old, new) => {
                old.is_plain_function() && new.is_plain_function() && old.layout() == new.layout()
            }
        }
    }
}

/// The old storage stays, since pointers to it may still be about. Doubling keeps all of that
/// smaller than the new.
fn new_storage(image: &Image, old: Option<&Storage>) -> Result<Storage, LinkError> {
    Storage::new(image.size.max(old.map_or(0, |old| old.size() * 2)), image.align)
}
