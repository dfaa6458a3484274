//! The index from names to items and their positions.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::Item;

/// The items of each name and their positions, in order. Only a module with errors has several.
#[derive(Debug, Default)]
pub struct Names {
    by_name: FxHashMap<SmolStr, SmallVec<[(Slot, Item); 1]>>,
    /// Where the empty items stand that removals have left, in order.
    blanks: Vec<Slot>,
    /// How many items come before the first function, global or the like. New types go there.
    preamble: usize,
}

/// A position among the module's items, in a form that a new type at the end of the preamble
/// leaves as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Slot(u32);

impl Slot {
    const FIRST_AFTER_PREAMBLE: usize = 1 << 31;

    fn new(position: usize, preamble: usize) -> Slot {
        match position.checked_sub(preamble) {
            Some(distance) => Slot((Slot::FIRST_AFTER_PREAMBLE + distance) as u32),
            None => Slot(position as u32),
        }
    }

    fn position(self, preamble: usize) -> usize {
        match (self.0 as usize).checked_sub(Slot::FIRST_AFTER_PREAMBLE) {
            Some(distance) => preamble + distance,
            None => self.0 as usize,
        }
    }
}

impl Names {
    /// The first item of this name.
    pub fn get(&self, name: &str) -> Option<&Item> {
        Some(&self.by_name.get(name)?[0].1)
    }

    /// Whether some item has this name.
    pub fn contains_key(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    /// How many items start before the first of this name, in the module's text.
    pub fn rank(&self, name: &str) -> Option<usize> {
        let position = self.position(name)?;
        // What comes before any item has position 0.
        Some(position - self.blanks_before(position) - 1)
    }

    /// An empty index for a module whose preamble has this many items.
    pub(super) fn new(preamble: usize) -> Names {
        Names { preamble, ..Names::default() }
    }

    pub(super) fn preamble(&self) -> usize {
        self.preamble
    }

    /// Where the first item of this name stands among the module's items.
    pub(super) fn position(&self, name: &str) -> Option<usize> {
        Some(self.by_name.get(name)?[0].0.position(self.preamble))
    }

    pub(super) fn insert(&mut self, name: SmolStr, position: usize, item: Item) {
        let (entries, slot) =
            (self.by_name.entry(name).or_default(), Slot::new(position, self.preamble));
        entries.insert(entries.partition_point(|entry| entry.0 < slot), (slot, item));
    }

    pub(super) fn remove(&mut self, name: SmolStr, item: Item) {
        if let Entry::Occupied(mut entries) = self.by_name.entry(name) {
            entries.get_mut().retain(|entry| entry.1 != item);
            if entries.get().is_empty() {
                entries.remove();
            }
        }
    }

    pub(super) fn has_blanks(&self, range: &Range<usize>) -> bool {
        self.blanks_before(range.start) < self.blanks_before(range.end)
    }

    pub(super) fn insert_blank(&mut self, position: usize) {
        self.blanks.insert(self.blanks_before(position), Slot::new(position, self.preamble));
    }

    pub(super) fn remove_blanks(&mut self, range: &Range<usize>) {
        self.blanks.drain(self.blanks_before(range.start)..self.blanks_before(range.end));
    }

    /// Records that the items at `moved` now stand from `to` on, and the preamble's new length.
    /// The items before them must stay on their side of the preamble's end.
    pub(super) fn shift(&mut self, moved: Range<usize>, to: usize, preamble: usize) {
        let old_preamble = std::mem::replace(&mut self.preamble, preamble);
        let first = Slot::new(moved.start, old_preamble);
        if moved.is_empty() || first == Slot::new(to, preamble) {
            return;
        }
        let named = self.by_name.values_mut().flatten().map(|entry| &mut entry.0);
        for slot in named.chain(&mut self.blanks) {
            if *slot >= first {
                *slot = Slot::new(slot.position(old_preamble) - moved.start + to, preamble);
            }
        }
    }

    fn blanks_before(&self, position: usize) -> usize {
        let slot = Slot::new(position, self.preamble);
        self.blanks.partition_point(|&blank| blank < slot)
    }
}
