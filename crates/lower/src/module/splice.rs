//! Replaces a run of items. Every edit comes down to this.

use std::ops::Range;

use chrec_syntax::{ItemKind, parse_header};
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::{Database, Setter};
use smol_str::SmolStr;

use super::users::{Users, mentions};
use super::{Item, Module, Names, Piece, Source, end_of_preamble, sort_by_name};
use crate::symbols::block_addresses_in;

const NOTHING: Source<&str> = Source::Text("");

/// What an edit did to one item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The item's name, with its sigil.
    pub name: SmolStr,
    /// What became of it.
    pub kind: ChangeKind,
}

/// How an item changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    /// Its text is the same, but what other items say of it is not, as with a `blockaddress`.
    Uses,
    /// A function's text changed, but not the header, which is all that its callers read.
    Body,
    /// Its text changed in any other way.
    Edited,
    /// It is new.
    Added,
    /// It is gone.
    Removed,
}

impl Module {
    /// Puts `pieces` in place of the items at `range`, and sets only the inputs that differ.
    /// An old item lives on if a piece has its kind and name, wherever in the range that is.
    ///
    /// The index is gone through only if later items move, and not for a new type.
    pub(super) fn splice(
        self,
        db: &mut dyn Database,
        range: Range<usize>,
        pieces: &[Piece<'_>],
        changes: &mut Vec<Change>,
    ) {
        let old = self.items(db)[range.clone()].to_vec();
        let mut size = self.size(db);
        size.bytes -= old.iter().map(|item| item.source(db).size()).sum::<usize>();
        size.bytes += pieces.iter().map(|piece| piece.source.size()).sum::<usize>();

        let mut touches_addresses = false;
        let old_sources = old.iter().map(|item| item.source(db).borrowed());
        let sources = old_sources.chain(pieces.iter().map(|piece| piece.source.clone()));
        for source in sources.filter(Source::takes_block_address) {
            touches_addresses = true;
            let owners =
                block_addresses_in(source.text()).into_iter().map(|(function, _)| function.into());
            changes.extend(owners.map(|name| Change { name, kind: ChangeKind::Uses }));
        }

        let mut spare = FxHashMap::<_, Vec<Item>>::default();
        for &item in old.iter().rev() {
            spare.entry((item.kind(db), item.name(db).clone())).or_default().push(item);
        }
        let mut note = |name: &Option<SmolStr>, kind| {
            changes.extend(name.clone().map(|name| Change { name, kind }));
        };
        let mut new = Vec::with_capacity(pieces.len());
        let mut recounts = Vec::new();
        for piece in pieces {
            let reused = spare.get_mut(&(piece.kind, piece.name.clone())).and_then(Vec::pop);
            match reused {
                Some(item) if is_same(item.source(db), &piece.source) => {}
                Some(item) => {
                    let before = item.set_source(db).to(piece.source.owned());
                    let before = before.borrowed();
                    note(&piece.name, kind_of_edit(&before, piece));
                    recount(item, piece.name.as_ref(), &before, &piece.source, &mut recounts);
                }
                None => note(&piece.name, ChangeKind::Added),
            }
            new.push(reused.unwrap_or_else(|| {
                let item = piece.to_item(db);
                recount(item, piece.name.as_ref(), &NOTHING, &piece.source, &mut recounts);
                item
            }));
        }
        let retired: FxHashSet<Item> = spare.into_values().flatten().collect();
        for item in old.iter().filter(|item| retired.contains(item)) {
            note(item.name(db), ChangeKind::Removed);
            recount(
                *item,
                item.name(db).as_ref(),
                &item.source(db).borrowed(),
                &NOTHING,
                &mut recounts,
            );
            size.retired_items += 1;
            size.retired_bytes += item.source(db).size();
        }

        if !recounts.is_empty() {
            let mut users = self.set_users(db).to(Users::default());
            for (name, user, count) in recounts {
                changes.push(Change { name: name.clone(), kind: ChangeKind::Uses });
                users.set(name, user, count);
            }
            self.set_users(db).to(users);
        }
        // An empty item may have lived on with a text.
        if new != old || self.names(db).has_blanks(&range) {
            self.place(db, range, &old, &new);
        }
        if touches_addresses {
            self.update_address_users(db, &old, &new);
        }
        self.set_size(db).to(size);
    }

    /// A setter hands back the old value, so the list and the index are changed and not copied.
    fn place(self, db: &mut dyn Database, range: Range<usize>, old: &[Item], new: &[Item]) {
        let mut items = self.set_items(db).to(Vec::new());
        let mut names = self.set_names(db).to(Names::default());
        for &item in old {
            if let Some(name) = item.name(db) {
                names.remove(name.clone(), item);
            }
        }
        names.remove_blanks(&range);

        let moved = range.end..items.len();
        items.splice(range.clone(), new.iter().copied());
        let preamble = if range.start > names.preamble() {
            names.preamble()
        } else {
            end_of_preamble(db, &items, range.start)
        };
        names.shift(moved, range.start + new.len(), preamble);

        for (position, &item) in (range.start..).zip(new) {
            if let Some(name) = item.name(db) {
                names.insert(name.clone(), position, item);
            } else if position > 0 && item.source(db).is_blank() {
                names.insert_blank(position);
            }
        }
        self.set_items(db).to(items);
        self.set_names(db).to(names);
    }

    fn update_address_users(self, db: &mut dyn Database, old: &[Item], new: &[Item]) {
        let old: FxHashSet<&Item> = old.iter().collect();
        let mut users = self.address_users(db).to_vec();
        users.retain(|item| !old.contains(item));
        users.extend(new.iter().filter(|item| item.source(db).takes_block_address()));
        sort_by_name(db, &mut users);
        if users != self.address_users(db) {
            self.set_address_users(db).to(users);
        }
    }
}

/// Adds each name that the item mentions more or less often than it did, with the new count.
fn recount(
    item: Item,
    own: Option<&SmolStr>,
    before: &Source<&str>,
    after: &Source<&str>,
    recounts: &mut Vec<(SmolStr, Item, u32)>,
) {
    let mut old = mentions(before, own);
    for (name, count) in mentions(after, own) {
        if old.remove(&name) != Some(count) {
            recounts.push((name, item, count));
        }
    }
    recounts.extend(old.into_keys().map(|name| (name, item, 0)));
}

/// A whole new text leaves a built item alone if it says what that is printed as.
fn is_same(old: &Source, new: &Source<&str>) -> bool {
    match new {
        Source::Text(text) => old.text() == *text,
        Source::Built(_) => old.borrowed() == *new,
    }
}

fn kind_of_edit(before: &Source<&str>, after: &Piece<'_>) -> ChangeKind {
    let same_header = || match (before, &after.source) {
        (Source::Built(old), Source::Built(new)) => {
            (old.linkage, old.signature()) == (new.linkage, new.signature())
        }
        (old, new) => {
            parse_header(old.text()).root().text() == parse_header(new.text()).root().text()
        }
    };
    if after.kind == ItemKind::Definition && same_header() {
        ChangeKind::Body
    } else {
        ChangeKind::Edited
    }
}
