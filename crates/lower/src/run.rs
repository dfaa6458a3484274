//! Reads many items that are not function definitions as one. A memo for each would take more time
//! and memory than the reading does.

use std::ops::Range;

use salsa::Database;

use crate::item::{errors_in_names, read_into};
use crate::{Item, Module, ReadItem, Source};

/// What a run of items says, if they parse and lower.
#[derive(Debug, PartialEq, Eq)]
pub struct ReadRun {
    /// The texts that differ from their items' own. What a front end has written seldom does.
    respelled: String,
    references: Vec<Range<u32>>,
    entries: Vec<Entry>,
}

/// One item's part in a [`ReadRun`].
#[derive(Debug, PartialEq, Eq)]
struct Entry {
    references_end: u32,
    /// Of the text that is to be written.
    length: u32,
    /// If not, that text is the start of the item's own.
    is_respelled: bool,
}

impl ReadRun {
    /// `None` if an item has an error. [`read_item`](crate::read_item) then says what it is.
    pub fn of(db: &dyn Database, module: Module, items: &[Item]) -> Option<ReadRun> {
        let (mut read, mut entries) = (ReadItem::default(), Vec::with_capacity(items.len()));
        for &item in items {
            let start = read.text.len();
            read_into(db, module, item, &mut read);
            if !read.errors.is_empty() {
                return None;
            }
            let (length, is_respelled) = match item.source(db) {
                Source::Built(built) => (built.text().len(), false),
                Source::Text(own) => {
                    (read.text.len() - start, !own.starts_with(&read.text[start..]))
                }
            };
            if !is_respelled {
                read.text.truncate(start);
            }
            let references_end = read.references.len() as u32;
            entries.push(Entry { references_end, length: length as u32, is_respelled });
        }
        read.text.shrink_to_fit();
        read.references.shrink_to_fit();
        Some(ReadRun { respelled: read.text, references: read.references, entries })
    }

    /// The text of each of the same `items`, as it is to be written.
    pub fn texts<'a>(
        &'a self,
        db: &'a dyn Database,
        items: &'a [Item],
    ) -> impl Iterator<Item = &'a str> {
        let mut rest = self.respelled.as_str();
        items.iter().zip(&self.entries).map(move |(item, entry)| {
            if !entry.is_respelled {
                return &item.text(db)[..entry.length as usize];
            }
            let text;
            (text, rest) = rest.split_at(entry.length as usize);
            text
        })
    }

    /// Whether none of the same `items` has [`reference_errors`](crate::reference_errors).
    pub fn names_are_sound(&self, db: &dyn Database, module: Module, items: &[Item]) -> bool {
        let (names, mut start) = (module.names(db), 0);
        items.iter().zip(&self.entries).all(|(&item, entry)| {
            let end = entry.references_end as usize;
            let own = std::mem::replace(&mut start, end)..end;
            errors_in_names(db, names, item, &self.references[own]).is_empty()
        })
    }
}
