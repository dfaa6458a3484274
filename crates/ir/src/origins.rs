//! Where each value and block of a new body came from.

use smallvec::SmallVec;

use crate::{BlockId, Table, ValueId};

/// How one value or block relates to the earlier body.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Origin<I> {
    /// What it is, is a copy of, or is named after.
    pub source: Option<I>,
    /// Empty for the source itself or a copy of it. Otherwise the thing is new, and this says in
    /// a word what it is for; the word goes into its name.
    pub role: &'static str,
    /// The copyings that led to it, earliest first, as positions in [`Origins::copyings`].
    pub copies: SmallVec<[u32; 4]>,
}

// A derived clone would copy the list item by item.
impl<I: Copy> Clone for Origin<I> {
    #[inline]
    fn clone(&self) -> Self {
        Origin { copies: SmallVec::from_slice(&self.copies), ..*self }
    }
}

impl<I: Copy> Origin<I> {
    #[inline]
    pub fn kept(source: I) -> Self {
        Origin::derived(source, "")
    }

    /// Something new that takes its name and debug location from `source`.
    #[inline]
    pub fn derived(source: I, role: &'static str) -> Self {
        Origin { source: Some(source), role, copies: SmallVec::new() }
    }

    pub fn fresh(role: &'static str) -> Self {
        Origin { source: None, role, copies: SmallVec::new() }
    }

    /// The source, if this is the source itself.
    #[inline]
    pub fn as_kept(&self) -> Option<I> {
        self.as_instance().filter(|_| self.copies.is_empty())
    }

    /// The source, if this is the source itself or a copy of it.
    #[inline]
    pub fn as_instance(&self) -> Option<I> {
        self.source.filter(|_| self.role.is_empty())
    }

    /// This origin in terms of a yet earlier body, to which `earlier` relates its source.
    /// `copyings` is how many copyings came before this one's.
    #[inline]
    pub fn through(&self, copyings: usize, earlier: impl FnOnce(I) -> Origin<I>) -> Origin<I> {
        let mut origin = self.source.map_or(Origin::fresh(self.role), earlier);
        if !self.role.is_empty() {
            origin.role = self.role;
        }
        self.copies.iter().for_each(|&copy| origin.copies.push(copy + copyings as u32));
        origin
    }
}

/// How a new body relates to an earlier one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origins {
    pub values: Table<ValueId, Origin<ValueId>>,
    pub blocks: Table<BlockId, Origin<BlockId>>,
    /// Instructions and copies of them that are no more, each with the value that replaced it.
    pub gone: Vec<(Origin<ValueId>, Option<ValueId>)>,
    /// For each time that a region was copied, the word that goes into the copies' names.
    pub copyings: Vec<&'static str>,
}

impl Origins {
    /// The origins of the body that `later` describes, in terms of this one's earlier body.
    pub fn then(&self, later: &Origins) -> Origins {
        let copyings = self.copyings.len();
        let value =
            |origin: &Origin<ValueId>| origin.through(copyings, |id| self.values[id].clone());
        let block =
            |origin: &Origin<BlockId>| origin.through(copyings, |id| self.blocks[id].clone());
        let mut successors = Table::filled(self.values.len(), None);
        let instances = later.values.iter().map(|(id, origin)| (origin, Some(id)));
        for (origin, now) in instances.chain(later.gone.iter().map(|(origin, now)| (origin, *now)))
        {
            if let Some(source) = origin.as_kept() {
                successors[source] = now;
            }
        }
        let earlier_gone =
            self.gone.iter().map(|(origin, by)| (origin.clone(), by.and_then(|by| successors[by])));
        let later_gone = later.gone.iter().map(|(origin, by)| (value(origin), *by));
        let mut gone = Vec::with_capacity(self.gone.len() + later.gone.len());
        gone.extend(earlier_gone.chain(later_gone.filter(|gone| gone.0.role.is_empty())));
        Origins {
            values: later.values.items().iter().map(value).collect(),
            blocks: later.blocks.items().iter().map(block).collect(),
            gone,
            copyings: [&self.copyings[..], &later.copyings[..]].concat(),
        }
    }
}
