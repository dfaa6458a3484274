//! Which names of a module a result rests on.
//!
//! Salsa knows that, but can only be asked whether one result is still good. Whoever holds many
//! results outside the database, as the JIT does, needs the other direction: from an edit to the
//! results that it may bear on. So the queries that read an input say so here, and salsa gathers
//! what they said along its own edges.

use smol_str::SmolStr;

use crate::{Change, ChangeKind};

/// One thing that a query has read. A query's `accumulated` gives all those under it.
#[salsa::accumulator]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Read {
    /// An item's name, with its sigil. There need be no such item.
    pub name: SmolStr,
    /// How much of it was read.
    pub extent: Extent,
}

/// How much of an item a query has read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    /// Whether it exists, and all of it but a function's body.
    Interface,
    /// All of it.
    Whole,
    /// What other items say of it.
    Uses,
}

impl Change {
    /// The reads whose answers this change may have changed.
    pub fn invalidates(&self) -> impl Iterator<Item = Read> {
        let extents: &[Extent] = match self.kind {
            ChangeKind::Uses => &[Extent::Uses],
            ChangeKind::Body => &[Extent::Whole],
            ChangeKind::Edited | ChangeKind::Added | ChangeKind::Removed => {
                &[Extent::Interface, Extent::Whole]
            }
        };
        extents.iter().map(|&extent| Read { name: self.name.clone(), extent })
    }
}
