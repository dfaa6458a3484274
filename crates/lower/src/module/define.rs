//! Edits by name, in time that does not depend on the size of the module.

use std::ops::Range;
use std::sync::Arc;

use chrec_ir::{BuiltContent, BuiltItem};
use chrec_syntax::{ItemKind, parse, split_items};
use rustc_hash::FxHashSet;
use salsa::Database;

use super::{Change, Item, Module, Piece, Source, pieces, without_byte_order_mark};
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
            let piece = old.as_ref().map(|(item, source)| Piece::like(db, *item, source));
            self.module.splice(db, range, piece.as_slice(), &mut Vec::new());
        }
    }
}

/// What takes a splice back: where its items stand, and what stood there.
struct Undo {
    range: Range<usize>,
    old: Option<(Item, Source)>,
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
        let mark = text.len() - without_byte_order_mark(text).len();
        let whole_lines = with_line_end(&text[mark..]);
        let mut pieces = pieces(&whole_lines, 0);
        let opening = pieces.next().map_or(0, |piece| piece.source.size());
        let stray = parse(&whole_lines[..opening]).errors.into_iter().map(ItemError::from);
        self.put_all(db, &Vec::from_iter(pieces), opening, stray.collect(), errors_of).map_err(
            |errors| {
                let shifted = |inner: u32| (mark + inner as usize).min(text.len()) as u32;
                let shift = |ItemError { kind, range, message }| {
                    ItemError::new(kind, shifted(range.start)..shifted(range.end), message)
                };
                errors.into_iter().map(shift).collect()
            },
        )
    }

    /// As [`Module::define_tentatively`], for items that a front end has built. The errors come
    /// with the text that their offsets are into.
    pub fn define_built(
        self,
        db: &mut dyn Database,
        items: &[Arc<BuiltItem>],
        errors_of: impl Fn(&dyn Database, Item) -> Vec<ItemError>,
    ) -> Result<Defined, (String, Vec<ItemError>)> {
        let subprograms = Vec::from_iter(items.iter().map(|item| item.subprogram()));
        let (mut pieces, mut numbers) = (Vec::new(), FxHashSet::default());
        for (item, subprogram) in items.iter().zip(&subprograms) {
            let kind = match item.content {
                BuiltContent::Function(..) => ItemKind::Definition,
                BuiltContent::Declaration(_) => ItemKind::Declaration,
                BuiltContent::Variable(_) => ItemKind::Variable,
            };
            let name = Some(item.name.clone());
            pieces.push(Piece { source: Source::Built(Arc::clone(item)), kind, name });
            // Two functions that happen to get one number share the node.
            if let Some((number, text)) = subprogram.as_ref().filter(|own| numbers.insert(&own.0)) {
                let (source, name) = (Source::Text(&**text), Some(number.clone()));
                pieces.push(Piece { source, kind: ItemKind::Metadata, name });
            }
        }
        self.put_all(db, &pieces, 0, Vec::new(), errors_of)
            .map_err(|errors| (pieces.iter().map(|piece| piece.source.text()).collect(), errors))
    }

    /// Puts in all of `pieces`, or none if there are `errors` or they have any. Offsets are into a
    /// text in which the pieces follow one another from `start` on.
    fn put_all(
        self,
        db: &mut dyn Database,
        pieces: &[Piece<'_>],
        start: usize,
        mut errors: Vec<ItemError>,
        errors_of: impl Fn(&dyn Database, Item) -> Vec<ItemError>,
    ) -> Result<Defined, Vec<ItemError>> {
        let _span = tracing::debug_span!("define").entered();
        let (mut changes, mut undo, mut placed) = (Vec::new(), Vec::new(), Vec::new());
        let mut seen = FxHashSet::default();
        for piece in pieces {
            // A second item of one name must not replace the first, but clash with it.
            let name = piece.name.as_ref().filter(|&name| seen.insert(name));
            let range = match name.and_then(|name| self.names(db).position(name)) {
                Some(position) => position..position + 1,
                None => self.place_for(db, piece),
            };
            if self.is_inside_comment(db, &range) {
                break;
            }
            let position = range.start;
            undo.extend(self.end_line_before(db, position));
            let text = piece.source.as_text().map(with_line_end);
            let source = text.as_deref().map_or(piece.source.clone(), Source::Text);
            undo.push(self.put(db, range, Piece { source, ..piece.clone() }, &mut changes));
            placed.push(self.items(db)[position]);
        }
        let mut found = Vec::from_iter(placed.iter().map(|&item| errors_of(db, item)));
        if placed.len() < pieces.len() {
            let message = "the module ends inside a `/*` comment";
            found.push(vec![ItemError::new(ErrorKind::Syntax, 0..0, message)]);
        }
        let defined = Defined { changes, module: self, splices: undo };
        if errors.is_empty() && found.iter().all(Vec::is_empty) {
            return Ok(defined);
        }
        defined.undo(db);
        let mut offset = start as u32;
        for (piece, own) in pieces.iter().zip(found) {
            errors.extend(own.into_iter().map(|error| error.shifted(offset)));
            offset += piece.source.text().len() as u32;
        }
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
                let blank = Piece { source: Source::Text(""), kind: ItemKind::Other, name: None };
                self.splice(db, position..position + 1, &[blank], &mut changes);
            } else {
                let kept = items[..position].iter().rposition(|item| !item.source(db).is_blank());
                self.splice(db, kept.unwrap_or(0) + 1..position + 1, &[], &mut changes);
            }
        }
        changes
    }

    /// LLVM wants the target first, and a type before its uses. Anything else goes at the end.
    fn place_for(self, db: &dyn Database, piece: &Piece<'_>) -> Range<usize> {
        let text = piece.source.as_text().unwrap_or_default();
        let position = if text.starts_with("target") || text.starts_with("source_filename") {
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
        let before = items[range.start - 1].source(db).as_text().unwrap_or_default();
        let swallows = || {
            let probe = [before, "\ndefine"].concat();
            split_items(&probe, 0).all(|item| item.offset <= before.len())
        };
        range.start == items.len() && before.contains("/*") && swallows()
    }

    /// Keeps what comes to stand at `position` from running on from the item before it.
    fn end_line_before(self, db: &mut dyn Database, position: usize) -> Option<Undo> {
        let item = self.items(db)[position - 1];
        let text = item.source(db).as_text()?;
        if text.trim_end_matches([' ', '\t']).bytes().next_back().is_none_or(|last| last == b'\n') {
            return None;
        }
        let source = Source::Text(with_line_end(text).into_owned());
        let piece = Piece::like(db, item, &source);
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
            self.items(db)[range.clone()].first().map(|&item| (item, item.source(db).clone()));
        self.splice(db, range.clone(), &[piece], changes);
        Undo { range: range.start..range.start + 1, old }
    }
}

fn with_line_end(text: &str) -> std::borrow::Cow<'_, str> {
    if text.ends_with('\n') { text.into() } else { [text, "\n"].concat().into() }
}
