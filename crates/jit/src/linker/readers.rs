//! From what an edit has changed to the installed units that have read it.

use std::collections::hash_map::Entry;

use chrec_lower::{Change, Read};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Name;

/// It holds only names, so it outlives the renewal of the database.
#[derive(Default)]
pub(super) struct Readers {
    by_read: FxHashMap<Read, FxHashSet<Name>>,
    by_unit: FxHashMap<Name, Vec<Read>>,
}

impl Readers {
    /// Records what the unit of this name has read, in place of what it had read before.
    pub(super) fn set(&mut self, name: Name, reads: Vec<Read>) {
        let old = self.by_unit.entry(name.clone()).or_default();
        if *old == reads {
            return;
        }
        for read in std::mem::replace(old, reads) {
            if let Entry::Occupied(mut readers) = self.by_read.entry(read) {
                readers.get_mut().remove(&name);
                if readers.get().is_empty() {
                    readers.remove();
                }
            }
        }
        for read in &self.by_unit[&name] {
            self.by_read.entry(read.clone()).or_default().insert(name.clone());
        }
    }

    /// What the installed unit of this name has read.
    pub(super) fn of(&self, name: &Name) -> &[Read] {
        self.by_unit.get(name).map_or(&[], Vec::as_slice)
    }

    /// The units that have to be asked for again. One may come several times.
    pub(super) fn affected_by(&self, changes: &[Change]) -> Vec<Name> {
        let reads = changes.iter().flat_map(Change::invalidates);
        reads.filter_map(|read| self.by_read.get(&read)).flatten().cloned().collect()
    }
}
