//! Typed indices, and dense tables keyed by them.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use la_arena::{Idx, RawIdx};

use crate::{BlockData, PackedValue};

/// A parameter, instruction or constant of one body.
pub type ValueId = Idx<PackedValue>;
/// A block of one body. The entry is the first.
pub type BlockId = Idx<BlockData>;

/// An index that counts from zero.
pub trait Id: Copy {
    /// The id of this number.
    fn at(index: usize) -> Self;
    /// The number of this id.
    fn index(self) -> usize;
}

impl<T> Id for Idx<T> {
    #[inline]
    fn at(index: usize) -> Self {
        Idx::from_raw(RawIdx::from_u32(index as u32))
    }

    #[inline]
    fn index(self) -> usize {
        self.into_raw().into_u32() as usize
    }
}

/// An optional id in the room of an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Packed<I>(u32, PhantomData<I>);

impl<I: Id> Packed<I> {
    pub const NONE: Self = Packed(u32::MAX, PhantomData);

    #[inline]
    pub fn get(self) -> Option<I> {
        (self.0 != u32::MAX).then(|| I::at(self.0 as usize))
    }
}

impl<I: Id> From<Option<I>> for Packed<I> {
    #[inline]
    fn from(id: Option<I>) -> Self {
        id.map_or(Packed::NONE, |id| Packed(id.index() as u32, PhantomData))
    }
}

/// One `T` for every id.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Table<I, T> {
    items: Vec<T>,
    key: PhantomData<fn(I)>,
}

impl<I: Id, T> Table<I, T> {
    /// A table with the same item for each of the first `length` ids.
    pub fn filled(length: usize, item: T) -> Self
    where
        T: Clone,
    {
        vec![item; length].into()
    }

    /// Adds an item, and gives its id.
    #[inline]
    pub fn push(&mut self, item: T) -> I {
        self.items.push(item);
        I::at(self.items.len() - 1)
    }

    /// Takes off the last item.
    pub fn pop(&mut self) -> Option<T> {
        self.items.pop()
    }

    /// Adds copies of `item` until there are at least `length` items.
    pub fn grow(&mut self, length: usize, item: T)
    where
        T: Clone,
    {
        if self.items.len() < length {
            self.items.resize(length, item);
        }
    }

    /// Makes room for this many more items.
    pub fn reserve(&mut self, more: usize) {
        self.items.reserve(more);
    }

    /// How many items there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether there is no item.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// `None` for an id past the end.
    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.items.get(id.index())
    }

    /// The ids in order. They do not borrow the table.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + use<I, T> {
        (0..self.items.len()).map(I::at)
    }

    /// The ids in order, with their items.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        self.ids().zip(&self.items)
    }

    /// The items, in the order of their ids.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// As [`Table::items`], to be changed.
    pub fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<I, T> From<Vec<T>> for Table<I, T> {
    fn from(items: Vec<T>) -> Self {
        Table { items, key: PhantomData }
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<I, T> Extend<T> for Table<I, T> {
    #[inline]
    fn extend<Items: IntoIterator<Item = T>>(&mut self, items: Items) {
        self.items.extend(items);
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.index()]
    }
}

/// A list for every id, all in one allocation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Adjacency<I, T> {
    starts: Vec<u32>,
    items: Vec<T>,
    key: PhantomData<fn(I)>,
}

impl<I: Id, T: Copy> Adjacency<I, T> {
    /// Groups `pairs` by their first part, keeping their order.
    pub fn new(length: usize, pairs: impl Iterator<Item = (I, T)> + Clone) -> Self {
        // Counts go two places on, so that filling moves each start into place.
        let mut starts = vec![0_u32; length + 2];
        pairs.clone().for_each(|(id, _)| starts[id.index() + 2] += 1);
        for index in 2..starts.len() {
            starts[index] += starts[index - 1];
        }
        let total = starts[length + 1] as usize;
        let mut items = pairs.clone().next().map_or(Vec::new(), |(_, item)| vec![item; total]);
        pairs.for_each(|(id, item)| {
            let next = &mut starts[id.index() + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        starts.pop();
        Adjacency { starts, items, key: PhantomData }
    }

    /// How many ids have a list.
    pub(crate) fn key_count(&self) -> usize {
        self.starts.len() - 1
    }
}

impl<I: Id, T> Index<I> for Adjacency<I, T> {
    type Output = [T];

    #[inline]
    fn index(&self, id: I) -> &[T] {
        &self.items[self.starts[id.index()] as usize..self.starts[id.index() + 1] as usize]
    }
}
