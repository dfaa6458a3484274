//! Edits by name, in time that does not depend on the size of the module.

use std::ops::Range;

use chrec_syntax::{ItemKind, parse, split_items};
use rustc_hash::FxHashSet;
use salsa::Database;

use super::{Change, Item, Module, Piece, pieces, without_byte_order_mark};
use crate::{ErrorKind, ItemError};

/// Items that have been put into a module, and can be taken out again until its next edit.
pub struct Defined {
    /// What they have changed.
    pub changes: Vec<Change>,
    module: Module,
    splices: Vec<Undo>,
}

impl Defined {
    /// Gives the module the items that it had before.
    pub fn undo(self, db: &mut dyn Database) {
        for Undo { range, old } in self.splices.into_iter().rev() {
            let piece = old.as_ref().map(|(item, text)| like(db, *item, text));
            self.module.splice(db, range, piece.as_slice(), &mut Vec::new());
        }
    }
}

/// What takes a splice back: where its items stand, and what stood there.
struct Undo {
    range: Range<usize>,
    old: Option<(Item, String)>,
}

impl Module {
    /// Adds the items in `text`. Each takes the place of the item of its name, if there is one.
    ///
    /// If `errors_of` finds fault with any, the module is left as it was. The errors' offsets are
    /// then into `text`. It must report at least the errors of [`read_item`](crate::read_item).
    pub fn define(
        self,
        db: &mut dyn Database,
        text: &str,
        errors_of: impl Fn(&dyn Database, Item) -> Vec<ItemError>,
    ) -> Result<Vec<Change>, Vec<ItemError>> {
        Ok(self.define_tentatively(db, text, errors_of)?.changes)
    }

    /// As [`Module::define`], for a caller who has checks of its own to make.
    pub fn define_tentatively(
        self,
        db: &mut dyn Database,
        text: &str,
        errors_of: impl Fn(&dyn Database, Item) -> Vec<ItemError>,
    ) -> Result<Defined, Vec<ItemError>> {
        let _span = tracing::debug_span!("define").entered();
        let mut offset = text.len() - without_byte_order_mark(text).len();
        let whole_lines = with_line_end(&text[offset..]);
        let mut pieces = pieces(&whole_lines, 0);
        let opening = pieces.next().map_or("", |piece| piece.text);
        let located = |offset: usize, error: ItemError| {
            let shifted = |inner: u32| (offset + inner as usize).min(text.len()) as u32;
            ItemError { range: shifted(error.range.start)..shifted(error.range.end), ..error }
        };
        let stray = parse(opening).errors.into_iter();
        let mut errors: Vec<_> = stray.map(|error| located(offset, error.into())).collect();
        offset += opening.len();

        let (mut changes, mut undo, mut placed) = (Vec::new(), Vec::new(), Vec::new());
        let mut seen = FxHashSet::default();
        for piece in pieces {
            // A second item of one name must not replace the first, but clash with it.
            let name = piece.name.as_ref().filter(|&name| seen.insert(name.clone()));
            let range = match name.and_then(|name| self.names(db).position(name)) {
                Some(position) => position..position + 1,
                None => self.place_for(db, &piece),
            };
            let start = range.start;
            if self.is_inside_comment(db, &range) {
                errors.push(located(
                    offset,
                    ItemError::new(
                        ErrorKind::Syntax,
                        0..0,
                        "the module ends inside a `/*` comment",
                    ),
                ));
                break;
            }
            undo.extend(self.end_line_before(db, start));
            let text = with_line_end(piece.text);
            undo.push(self.put(db, range, Piece { text: &text, ..piece.clone() }, &mut changes));
            placed.push((offset, self.items(db)[start]));
            offset += piece.text.len();
        }
        for (offset, item) in placed {
            let found = errors_of(db, item).into_iter();
            errors.extend(found.map(|error| located(offset, error)));
        }
        let defined = Defined { changes, module: self, splices: undo };
        if errors.is_empty() {
            return Ok(defined);
        }
        defined.undo(db);
        errors.sort_by_key(|error| error.range.start);
        Err(errors)
    }

    /// Removes the item of this name, with the comments after it. No change means there was none.
    pub fn remove(self, db: &mut dyn Database, name: &str) -> Vec<Change> {
        let mut changes = Vec::new();
        while let Some(position) = self.names(db).position(name) {
            self.end_line_before(db, position);
            let items = self.items(db);
            if position + 1 < items.len() {
                // An empty item keeps the later ones in their places.
                let blank = Piece { text: "", kind: ItemKind::Other, name: None };
                self.splice(db, position..position + 1, &[blank], &mut changes);
            } else {
                let kept = items[..position].iter().rposition(|item| !item.text(db).is_empty());
                self.splice(db, kept.unwrap_or(0) + 1..position + 1, &[], &mut changes);
            }
        }
        changes
    }

    /// LLVM wants the target first, and a type before its uses. Anything else goes at the end.
    fn place_for(self, db: &dyn Database, piece: &Piece<'_>) -> Range<usize> {
        let position =
            if piece.text.starts_with("target") || piece.text.starts_with("source_filename") {
                1
            } else if piece.kind == ItemKind::Type {
                self.names(db).preamble()
            } else {
                self.items(db).len()
            };
        position..position
    }

    /// A comment that is never closed runs to the end of the module, and would swallow a new item.
    fn is_inside_comment(self, db: &dyn Database, range: &Range<usize>) -> bool {
        let items = self.items(db);
        let before = items[range.start - 1].text(db);
        let swallows = || {
            let probe = [before, "\ndefine"].concat();
            split_items(&probe, 0).all(|item| item.offset <= before.len())
        };
        range.start == items.len() && before.contains("/*") && swallows()
    }

    /// Keeps what comes to stand at `position` from running on from the item before it.
    fn end_line_before(self, db: &mut dyn Database, position: usize) -> Option<Undo> {
        let item = self.items(db)[position - 1];
        if item
            .text(db)
            .trim_end_matches([' ', '\t'])
            .bytes()
            .next_back()
            .is_none_or(|last| last == b'\n')
        {
            return None;
        }
        let text = with_line_end(item.text(db)).into_owned();
        let piece = like(db, item, &text);
        Some(self.put(db, position - 1..position, piece, &mut Vec::new()))
    }

    /// Puts one piece in place of one item or none.
    fn put(
        self,
        db: &mut dyn Database,
        range: Range<usize>,
        piece: Piece<'_>,
        changes: &mut Vec<Change>,
    ) -> Undo {
        let old =
            self.items(db)[range.clone()].first().map(|&item| (item, item.text(db).to_owned()));
        self.splice(db, range.clone(), &[piece], changes);
        Undo { range: range.start..range.start + 1, old }
    }
}

/// A piece of the item's kind and name.
fn like<'t>(db: &dyn Database, item: Item, text: &'t str) -> Piece<'t> {
    Piece { text, kind: item.kind(db), name: item.name(db).clone() }
}

fn with_line_end(text: &str) -> std::borrow::Cow<'_, str> {
    if text.ends_with('\n') { text.into() } else { [text, "\n"].concat().into() }
}
