//! The symbol table: what is installed under each name.

mod lookup;
mod placing;
mod stubs;

use std::io;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Unit;
use super::calls::Placed;
use super::target::Target;
use crate::host::{Host, Storage};
use crate::{Image, Name, Signature};
use stubs::Way;

/// What an initialiser holds in place of the address of a variable that is missing. Using it traps.
const NOWHERE: usize = 1 << 62;

struct Symbol {
    unit: Unit,
    target: Option<Target>,
    /// They stay when the name goes, since code and handles hold their addresses.
    stubs: Vec<Way>,
    /// A variable's is the last. Pointers to the earlier ones may still be about.
    storage: Vec<Storage>,
    /// What the unit's imports or pointers were when it was placed; `None` if it has not been.
    resolved: Option<Vec<usize>>,
}

#[derive(Default)]
pub(super) struct Symbols {
    all: FxHashMap<Name, Symbol>,
    hosts: FxHashMap<Name, Arc<(Signature, Host)>>,
    has_libc: bool,
    /// The names with stubs that are yet to be pointed at their targets.
    unpublished: Vec<Name>,
    pub(super) placed: Vec<Placed>,
    pub(super) retired: Vec<Target>,
}

impl Symbols {
    pub(super) fn unit(&self, name: &str) -> Option<&Unit> {
        self.all.get(name).map(|symbol| &symbol.unit)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &Name> {
        self.all.keys()
    }

    /// The storage of a variable that has at least `length` bytes.
    pub(super) fn storage(&self, name: &str, length: usize) -> Option<&Storage> {
        let symbol = self.all.get(name)?;
        let fits = matches!(&symbol.unit, Unit::Variable(image) if length <= image.size);
        symbol.storage.last().filter(|_| fits)
    }

    pub(super) fn enable_libc(&mut self) -> io::Result<()> {
        self.has_libc = true;
        self.place_all()
    }

    pub(super) fn register(
        &mut self,
        name: Name,
        signature: Signature,
        host: Host,
    ) -> io::Result<()> {
        self.hosts.insert(name.clone(), Arc::new((signature, host)));
        if self.all.contains_key(&name) { self.place_all() } else { Ok(()) }
    }

    pub(super) fn install(&mut self, units: Vec<(Name, Unit)>) -> io::Result<()> {
        let (mut changed, mut has_moved) = (Vec::new(), false);
        for (name, unit) in units {
            let old = self.all.get(&name).map(|symbol| &symbol.unit);
            if old == Some(&unit) {
                continue;
            }
            let stays = old.is_none_or(|old| is_plain_function(old) && is_plain_function(&unit));
            let fresh = || Symbol {
                unit: unit.clone(),
                target: None,
                stubs: Vec::new(),
                storage: Vec::new(),
                resolved: None,
            };
            let symbol = self.all.entry(name.clone()).or_insert_with(fresh);
            let was_variable = matches!(symbol.unit, Unit::Variable(_));
            let is_in_place = match &unit {
                Unit::Variable(image) => symbol.make_room(image)? && was_variable,
                _ => false,
            };
            has_moved |= !stays && !is_in_place;
            (symbol.unit, symbol.resolved) = (unit, None);
            changed.push(name);
        }
        if has_moved {
            self.place_all()
        } else {
            changed.iter().try_for_each(|name| self.place(name))
        }
    }

    fn symbol(&mut self, name: &Name) -> &mut Symbol {
        self.all.get_mut(name).expect("the caller has looked the name up")
    }
}

impl Symbol {
    /// Finds storage for `image`, and gives whether it is the storage that the variable had.
    fn make_room(&mut self, image: &Image) -> io::Result<bool> {
        let old = self.storage.last();
        if let Some(old) = old.filter(|old| old.fits(image.size, image.align)) {
            old.clear(image.bytes.len());
            return Ok(true);
        }
        // Doubling keeps all the old storage smaller than the new.
        let size = image.size.max(old.map_or(0, |old| old.size() * 2));
        self.storage.push(Storage::new(size, image.align).ok_or(io::ErrorKind::OutOfMemory)?);
        Ok(false)
    }
}

fn is_function(unit: &Unit) -> bool {
    matches!(
        unit,
        Unit::Function(_)
            | Unit::External { is_function: true, .. }
            | Unit::Broken { is_function: true, .. }
    )
}

/// Whether its address is that of its stub, whatever else is installed.
fn is_plain_function(unit: &Unit) -> bool {
    is_function(unit) && !matches!(unit, Unit::External { is_weak: true, .. })
}
