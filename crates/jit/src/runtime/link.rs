//! The symbol table: gives units their addresses and points the stubs at them.

use std::io;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Unit;
use super::calls::Placed;
use super::target::{Target, stand_in};
use crate::compile::Import;
use crate::host::{self, Code, Host, Storage, Stub};
use crate::{Address, Compiled, Image, Name, Signature};

/// What an initialiser holds in place of the address of a variable that is missing. Using it traps.
const NOWHERE: usize = 1 << 62;
const MAX_ALIAS_DEPTH: usize = 64;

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

/// One stub of a name.
struct Way {
    stub: Stub,
    /// `None` for the stub that is the function's address.
    signature: Option<Signature>,
    /// What it leads to if its signature does not fit.
    mismatch: Option<Target>,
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

    fn place_all(&mut self) -> io::Result<()> {
        self.names().cloned().collect::<Vec<_>>().iter().try_for_each(|name| self.place(name))
    }

    /// Brings a symbol's memory and target up to date with its unit and the addresses that it uses.
    fn place(&mut self, name: &Name) -> io::Result<()> {
        let target = match self.all[name].unit.clone() {
            Unit::Function(compiled) => {
                let imports = compiled.imports.iter().map(|import| self.import(import));
                match imports.collect::<Result<Vec<usize>, String>>() {
                    Ok(resolved) if self.all[name].resolved.as_ref() == Some(&resolved) => {
                        return Ok(());
                    }
                    Ok(resolved) => self.place_code(name, compiled, resolved)?,
                    Err(reason) => {
                        self.symbol(name).resolved = None;
                        Target::failure(format!("{name} cannot run: {reason}"))?
                    }
                }
            }
            Unit::External { is_function: true, .. } => self.external(name)?,
            Unit::Broken { reason, .. } => Target::failure(reason)?,
            unit => {
                if let Unit::Variable(image) = unit {
                    self.place_data(name, &image)?;
                }
                if self.all[name].stubs.is_empty() {
                    return Ok(());
                }
                Target::failure(format!("{name} is no longer a function"))?
            }
        };
        let old = self.symbol(name).target.replace(target);
        self.retired.extend(old);
        self.unpublished.push(name.clone());
        Ok(())
    }

    fn place_code(
        &mut self,
        name: &Name,
        compiled: Arc<Compiled>,
        resolved: Vec<usize>,
    ) -> io::Result<Target> {
        let code = Code::new(compiled.bytes.clone(), |bytes, address| {
            for relocation in &compiled.relocations {
                let target =
                    resolved[relocation.import].wrapping_add_signed(relocation.addend as isize);
                let (value, size) = match relocation.is_relative {
                    true => (target.wrapping_sub(address + relocation.offset), 4),
                    false => (target, 8),
                };
                bytes[relocation.offset..][..size].copy_from_slice(&value.to_le_bytes()[..size]);
            }
        })?;
        let (address, size) = (code.address(), code.size());
        self.placed.push(Placed {
            name: name.clone(),
            address,
            size,
            compiled: Arc::clone(&compiled),
        });
        self.symbol(name).resolved = Some(resolved);
        Ok(Target::Code(code, compiled))
    }

    /// Writes a new image. In an old one, only changes the pointers that the program has left alone.
    fn place_data(&mut self, name: &Name, image: &Image) -> io::Result<()> {
        let mut locate = |to: &Address| {
            self.address(&to.base)
                .map_or(NOWHERE, |base| base.wrapping_add_signed(to.offset as isize))
        };
        let resolved: Vec<usize> = image.pointers.iter().map(|(_, to)| locate(to)).collect();
        let distances = image.distances.iter().map(|(offset, [to, from])| {
            let distance = i32::try_from(locate(to).wrapping_sub(locate(from)) as isize);
            distance
                .map(|distance| (*offset, distance))
                .map_err(|_| io::Error::other(format!("{} is too far from {name}", to.base)))
        });
        let distances = distances.collect::<io::Result<Vec<_>>>()?;
        let symbol = self.symbol(name);
        let Some(storage) = symbol.storage.last() else { return Ok(()) };
        if symbol.resolved.is_none() {
            storage.write(0, &image.bytes);
        }
        for (position, (&(offset, _), new)) in image.pointers.iter().zip(&resolved).enumerate() {
            let mut present = [0; 8];
            storage.read(offset, &mut present);
            let present = usize::from_le_bytes(present);
            if present != *new
                && symbol.resolved.as_ref().is_none_or(|old| old[position] == present)
            {
                storage.write(offset, &new.to_le_bytes());
            }
        }
        distances
            .iter()
            .for_each(|(offset, distance)| storage.write(*offset, &distance.to_le_bytes()));
        symbol.resolved = Some(resolved);
        Ok(())
    }

    fn external(&self, name: &Name) -> io::Result<Target> {
        if let Some(host) = self.hosts.get(name) {
            return Ok(Target::Host(Arc::clone(host)));
        }
        match self.c_symbol(name) {
            Ok(address) => {
                Ok(Target::Native(host::native_thunk(address)?, stand_in(name).transpose()?))
            }
            Err(reason) => Target::failure(reason),
        }
    }

    fn c_symbol(&self, name: &Name) -> Result<usize, String> {
        // A leading `\01` asks that the name be taken as it is.
        let bare = name[1..].trim_matches('"').trim_start_matches("\\01");
        match host::c_symbol(bare) {
            Some(address) if self.has_libc => Ok(address),
            Some(_) => {
                Err(format!("{name} is not defined; C's library has it, but is not enabled"))
            }
            None => Err(format!("{name} is not defined")),
        }
    }

    fn import(&mut self, import: &Import) -> Result<usize, String> {
        match import {
            Import::Address(name) => self.address(name),
            Import::Callee(name, signature) => self.entry(name, signature),
            Import::Helper(name) => {
                let address =
                    host::helper(name).ok_or_else(|| format!("the system lacks `{name}`"))?;
                host::native_thunk(address).map_err(|error| error.to_string())
            }
        }
    }

    /// What `name` stands for in the end, and at what distance from it.
    fn follow(&self, name: &Name) -> Result<(Name, isize), String> {
        let (mut base, mut offset) = (name, 0_isize);
        for _ in 0..MAX_ALIAS_DEPTH {
            match self.unit(base).ok_or_else(|| format!("{base} is not defined"))? {
                Unit::Alias(to) => {
                    (base, offset) = (&to.base, offset.wrapping_add(to.offset as isize))
                }
                _ => return Ok((base.clone(), offset)),
            }
        }
        Err(format!(
            "the alias {name} stands for itself, or leads through over {MAX_ALIAS_DEPTH} others"
        ))
    }

    pub(super) fn address(&mut self, name: &Name) -> Result<usize, String> {
        let (name, offset) = self.follow(name)?;
        let symbol = &self.all[&name];
        let base = match &symbol.unit {
            Unit::Variable(_) => symbol.storage.last().map_or(NOWHERE, Storage::address),
            Unit::Broken { is_function: false, reason } => return Err(reason.clone()),
            Unit::External { is_weak: true, .. }
                if !self.hosts.contains_key(&name) && self.c_symbol(&name).is_err() =>
            {
                0
            }
            Unit::External { is_function: false, .. } => self.c_symbol(&name)?,
            _ => self.stub(&name, None)?,
        };
        Ok(base.wrapping_add_signed(offset))
    }

    fn callee(&self, name: &Name) -> Result<Name, String> {
        match self.follow(name)? {
            (base, 0) if is_function(&self.all[&base].unit) => Ok(base),
            _ => Err(format!("{name} is not a function")),
        }
    }

    pub(super) fn signature(&self, name: &Name) -> Result<Option<Signature>, String> {
        match &self.all[&self.callee(name)?].target {
            Some(Target::Failure(_, reason)) => Err(reason.clone()),
            target => Ok(target.as_ref().and_then(Target::signature).cloned()),
        }
    }

    pub(super) fn entry(&mut self, name: &Name, signature: &Signature) -> Result<usize, String> {
        self.stub(&self.callee(name)?, Some(signature))
    }

    fn stub(&mut self, name: &Name, signature: Option<&Signature>) -> Result<usize, String> {
        let stubs = &mut self.symbol(name).stubs;
        if let Some(way) = stubs.iter().find(|way| way.signature.as_ref() == signature) {
            return Ok(way.stub.address());
        }
        let stub = Stub::new().map_err(|error| error.to_string())?;
        let address = stub.address();
        stubs.push(Way { stub, signature: signature.cloned(), mismatch: None });
        self.unpublished.push(name.clone());
        Ok(address)
    }

    /// Does `work`, and then makes any stub that it has added usable.
    pub(super) fn publishing<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, String>,
    ) -> Result<T, String> {
        let result = work(self);
        self.publish().map_err(|error| error.to_string()).and(result)
    }

    /// Points stubs at their targets. New ones go first, since the new code that the others lead
    /// to may call them at once.
    pub(super) fn publish(&mut self) -> io::Result<()> {
        self.unpublished.sort_unstable();
        self.unpublished.dedup();
        let mut stores = Vec::new();
        for name in &self.unpublished {
            let Some(Symbol { target: Some(target), stubs, .. }) = self.all.get_mut(name) else {
                continue;
            };
            for (position, way) in stubs.iter_mut().enumerate() {
                let both = target.signature().zip(way.signature.as_ref());
                let unfit = both.filter(|(own, call)| !own.accepts(call));
                let mismatch = unfit.map(|(own, call)| {
                    Target::failure(format!("{name} is `{own}`, but is called as `{call}`"))
                });
                self.retired.extend(std::mem::replace(&mut way.mismatch, mismatch.transpose()?));
                stores.push((
                    way.stub.is_set(),
                    name,
                    position,
                    way.mismatch.as_ref().unwrap_or(target).address(),
                ));
            }
        }
        stores.sort_unstable_by_key(|store| store.0);
        stores.into_iter().for_each(|(_, name, position, target)| {
            self.all[name].stubs[position].stub.set(target)
        });
        self.unpublished.clear();
        Ok(())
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
