//! Reads many items that are not function definitions as one. A memo for each would take more time
//! and memory than the reading does.

use std::ops::Range;

use salsa::Database;

use crate::item::{errors_in_names, read_into};
use crate::{Item, Module, ReadItem, Source};

/// What a run of items says, if they parse and lower.
#[derive(Debug, PartialEq, Eq)]
pub struct ReadRun {
    /// The items as they are to be written.
    pub text: String,
    references: Vec<Range<u32>>,
    /// Where the references of each item end, and where its text does.
    ends: Vec<(u32, u32)>,
}

impl ReadRun {
    /// `None` if an item has an error. [`read_item`](crate::read_item) then says what it is.
    pub fn of(db: &dyn Database, module: Module, items: &[Item]) -> Option<ReadRun> {
        let mut read = ReadItem::default();
        read.text.reserve(items.iter().map(|item| item.source(db).size()).sum());
        let read_one = |&item: &Item| {
            read_into(db, module, item, &mut read);
            if let Source::Built(built) = item.source(db) {
                read.text += built.text();
            }
            read.errors.is_empty().then_some((read.references.len() as u32, read.text.len() as u32))
        };
        let ends = items.iter().map(read_one).collect::<Option<_>>()?;
        read.references.shrink_to_fit();
        Some(ReadRun { text: read.text, references: read.references, ends })
    }

    /// The text of each item.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.ends.iter().scan(0, |start, &(_, end)| {
            Some(&self.text[std::mem::replace(start, end as usize)..end as usize])
        })
    }

    /// Whether none of the same `items` has [`reference_errors`](crate::reference_errors).
    pub fn names_are_sound(&self, db: &dyn Database, module: Module, items: &[Item]) -> bool {
        let (names, mut start) = (module.names(db), 0);
        items.iter().zip(&self.ends).all(|(&item, &(end, _))| {
            let own = std::mem::replace(&mut start, end as usize)..end as usize;
            errors_in_names(db, names, item, &self.references[own]).is_empty()
        })
    }
}
