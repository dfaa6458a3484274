//! The operands or the targets of one value.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};

use thin_vec::ThinVec;

use crate::Id;

const INLINE: usize = 3;

/// A list of ids in 16 bytes. Every pass copies two of these for each value and every revision
/// keeps them, and the small vectors of libraries take 24 bytes and copy item by item.
#[derive(Clone)]
pub struct List<I>(Storage<I>);

#[derive(Clone)]
enum Storage<I> {
    Inline(u8, [I; INLINE]),
    Heap(ThinVec<I>),
}

impl<I: Id> List<I> {
    /// A list of these ids.
    #[inline]
    pub fn from_slice(ids: &[I]) -> Self {
        let item = |position: usize| ids.get(position).copied().unwrap_or(I::at(0));
        List(match ids.len() {
            length @ ..=INLINE => Storage::Inline(length as u8, std::array::from_fn(item)),
            _ => Storage::Heap(ids.into()),
        })
    }

    /// Adds an id at the end.
    #[inline]
    pub fn push(&mut self, id: I) {
        match &mut self.0 {
            Storage::Inline(length, items) if usize::from(*length) < INLINE => {
                items[usize::from(*length)] = id;
                *length += 1;
            }
            Storage::Inline(_, items) => {
                let mut all = ThinVec::with_capacity(INLINE * 2);
                all.extend(items.iter().copied().chain([id]));
                self.0 = Storage::Heap(all);
            }
            Storage::Heap(all) => all.push(id),
        }
    }

    /// Keeps at most this many ids.
    #[inline]
    pub fn truncate(&mut self, most: usize) {
        match &mut self.0 {
            Storage::Inline(length, _) => *length = usize::from(*length).min(most) as u8,
            Storage::Heap(all) => all.truncate(most),
        }
    }

    /// Takes off the last id.
    pub fn pop(&mut self) -> Option<I> {
        let last = *self.last()?;
        self.truncate(self.len() - 1);
        Some(last)
    }

    /// Puts the last id in the place of the one at `position`.
    pub fn swap_remove(&mut self, position: usize) {
        let last = self.len() - 1;
        self.swap(position, last);
        self.truncate(last);
    }
}

impl<I: Id> Default for List<I> {
    #[inline]
    fn default() -> Self {
        List::from_slice(&[])
    }
}

impl<I> Deref for List<I> {
    type Target = [I];

    #[inline]
    fn deref(&self) -> &[I] {
        match &self.0 {
            // The bound spares a check that could panic.
            Storage::Inline(length, items) => &items[..usize::from(*length & 3)],
            Storage::Heap(all) => all,
        }
    }
}

impl<I> DerefMut for List<I> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [I] {
        match &mut self.0 {
            Storage::Inline(length, items) => &mut items[..usize::from(*length & 3)],
            Storage::Heap(all) => all,
        }
    }
}

impl<I: Id> Extend<I> for List<I> {
    #[inline]
    fn extend<Ids: IntoIterator<Item = I>>(&mut self, ids: Ids) {
        ids.into_iter().for_each(|id| self.push(id));
    }
}

impl<I: Id> FromIterator<I> for List<I> {
    #[inline]
    fn from_iter<Ids: IntoIterator<Item = I>>(ids: Ids) -> Self {
        let mut list = List::default();
        list.extend(ids);
        list
    }
}

impl<'a, I> IntoIterator for &'a List<I> {
    type Item = &'a I;
    type IntoIter = std::slice::Iter<'a, I>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, I> IntoIterator for &'a mut List<I> {
    type Item = &'a mut I;
    type IntoIter = std::slice::IterMut<'a, I>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<I: PartialEq> PartialEq for List<I> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<I: Eq> Eq for List<I> {}

impl<I: Hash> Hash for List<I> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl<I: fmt::Debug> fmt::Debug for List<I> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(out)
    }
}
