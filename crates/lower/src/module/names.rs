//! The index from names to items.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::Item;

/// The items of each name and their positions, in order. Only a module with errors has several.
#[derive(Debug, Default)]
pub struct Names(FxHashMap<SmolStr, SmallVec<[(u32, Item); 1]>>);

impl Names {
    /// The first item of this name.
    pub fn get(&self, name: &str) -> Option<&Item> {
        Some(&self.0.get(name)?[0].1)
    }

    /// Whether some item has this name.
    pub fn contains_key(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Where the first item of this name stands among the module's items.
    pub(super) fn position(&self, name: &str) -> Option<usize> {
        Some(self.0.get(name)?[0].0 as usize)
    }

    pub(super) fn insert(&mut self, name: SmolStr, position: usize, item: Item) {
        let (entries, position) = (self.0.entry(name).or_default(), position as u32);
        entries.insert(entries.partition_point(|entry| entry.0 < position), (position, item));
    }

    pub(super) fn remove(&mut self, name: SmolStr, item: Item) {
        if let Entry::Occupied(mut entries) = self.0.entry(name) {
            entries.get_mut().retain(|entry| entry.1 != item);
            if entries.get().is_empty() {
                entries.remove();
            }
        }
    }

    /// Records that the items from position `from` on now stand from `to` on.
    pub(super) fn shift(&mut self, from: usize, to: usize) {
        let (from, to) = (from as u32, to as u32);
        let moved = self.0.values_mut().flatten().filter(|entry| entry.0 >= from);
        moved.for_each(|entry| entry.0 = entry.0 - from + to);
    }
}
