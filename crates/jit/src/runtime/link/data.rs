//! Puts a variable's contents into memory, with the addresses that it holds.

use std::ops::Range;
use std::sync::Arc;

use super::Link;
use crate::data::{Address, Distance, Image};
use crate::host::{Storage, ThreadLocal, is_near};
use crate::runtime::Unit;
use crate::{LinkError, Name};

/// What an initialiser holds in place of the address of a variable that is missing. Using it traps.
const NOWHERE: usize = 1 << 62;

/// What is to be written to a variable.
pub(super) struct DataWrite {
    pub(super) storage: Arc<Storage>,
    pub(super) state: State,
    /// If the storage is the template of this variable, its copies are written too.
    thread_local: Option<Arc<ThreadLocal>>,
    image: Arc<Image>,
    /// One for each of the image's pointers, and then one for each of its distances.
    resolved: Arc<[usize]>,
}

pub(super) enum State {
    /// The storage is all zeros, and no code knows of it.
    New,
    /// It holds an earlier definition, which the program may be using.
    Redefined,
    /// It holds this image, made with these addresses and distances.
    Relocated(Arc<[usize]>),
}

impl Link<'_> {
    pub(super) fn place_data(&mut self, name: &Name, image: &Arc<Image>) -> Result<(), LinkError> {
        let mut resolved = Vec::new();
        for (_, to) in &image.pointers {
            resolved.push(self.locate(to)?);
        }
        for distance in &image.distances {
            resolved.push(self.distance(name, distance)? as usize);
        }
        let resolved: Arc<[usize]> = resolved.into();
        let storage = self.symbol(name).storage.clone().expect("a variable has storage");
        let old_storage = self.installed.all.get(name).and_then(|old| old.storage.as_ref());
        let is_in_place = old_storage.is_some_and(|old| Arc::ptr_eq(old, &storage));
        let state = match self.symbol_mut(name).resolved.replace(Arc::clone(&resolved)) {
            Some(old) => State::Relocated(old),
            None if is_in_place => State::Redefined,
            None => State::New,
        };
        let symbol = self.symbol(name);
        let is_thread_local = matches!(symbol.unit, Unit::Variable { is_thread_local: true, .. });
        let thread_local = symbol.thread_local.clone().filter(|_| is_thread_local);
        self.data.push(DataWrite {
            storage,
            state,
            thread_local,
            image: Arc::clone(image),
            resolved,
        });
        Ok(())
    }

    fn locate(&mut self, address: &Address) -> Result<usize, LinkError> {
        let base = match &address.label {
            Some(label) => self.label_number(&address.base, label),
            None => self.address(&address.base),
        };
        match base {
            Ok(base) => Ok(base.wrapping_add_signed(address.offset as isize)),
            Err(error) if error.is_of_system() => Err(error),
            Err(_) => Ok(NOWHERE),
        }
    }

    /// Whatever lies outside the region is refused even if it happens to be close, so that the
    /// answer does not depend on where the system has put it.
    fn distance(
        &mut self,
        table: &Name,
        Distance { size, to, from, .. }: &Distance,
    ) -> Result<isize, LinkError> {
        let too_far =
            |end: &Address| LinkError::TooFar { table: table.clone(), target: end.base.clone() };
        let is_between_labels = to.label.is_some() && from.label.is_some();
        let mut locate_near = |end: &Address| match self.locate(end)? {
            address if *size == size_of::<usize>() || is_between_labels || is_near(address) => {
                Ok(address as isize)
            }
            _ => Err(too_far(end)),
        };
        let distance = locate_near(to)?.wrapping_sub(locate_near(from)?);
        let spare = isize::BITS - *size as u32 * 8;
        if distance << spare >> spare == distance { Ok(distance) } else { Err(too_far(to)) }
    }
}

impl DataWrite {
    pub(super) fn apply(&self) {
        self.apply_to(&self.storage);
        if let Some(variable) = &self.thread_local {
            variable.change_copies(|copy| self.apply_to(copy));
        }
    }

    fn apply_to(&self, storage: &Storage) {
        match &self.state {
            State::Relocated(old) => self.relocate(storage, old),
            State::New | State::Redefined => self.initialize(storage),
        }
    }

    /// Writes each byte once, so that a running thread never finds a pointer null in between.
    fn initialize(&self, storage: &Storage) {
        let pointers = self.image.pointers.iter().map(|&(offset, _)| (offset, size_of::<usize>()));
        let distances =
            self.image.distances.iter().map(|distance| (distance.offset, distance.size));
        let mut fields: Vec<_> = pointers.chain(distances).zip(self.resolved.iter()).collect();
        fields.sort_unstable();
        let mut done = 0;
        for ((offset, width), value) in fields {
            self.fill(storage, done..offset);
            storage.write(offset, &value.to_le_bytes()[..width]);
            done = offset + width;
        }
        self.fill(storage, done..self.image.size);
    }

    fn fill(&self, storage: &Storage, part: Range<usize>) {
        let bytes = &self.image.bytes;
        let zeros_start = bytes.len().clamp(part.start, part.end);
        storage.write(part.start, bytes.get(part.start..zeros_start).unwrap_or_default());
        if let State::Redefined = self.state {
            storage.clear(zeros_start..part.end);
        }
    }

    /// Changes only the pointers that the program has left alone.
    fn relocate(&self, storage: &Storage, old: &[usize]) {
        let count = self.image.pointers.len();
        for (position, (&old, &new)) in old.iter().zip(self.resolved.iter()).enumerate() {
            if old == new {
                continue;
            }
            match position.checked_sub(count) {
                None => storage.replace_pointer(self.image.pointers[position].0, old, new),
                Some(index) => {
                    let Distance { offset, size, .. } = self.image.distances[index];
                    storage.write(offset, &new.to_le_bytes()[..size]);
                }
            }
        }
    }
}
