//! The inputs: a module and its items.
//!
//! No input has low durability. Salsa reclaims what a low-durability query interns as soon as a few
//! revisions pass without its being read, and that would lose the results of every function that
//! nobody happened to ask for.

mod define;
mod names;
mod set_text;
mod source;
mod splice;
mod users;

use chrec_syntax::{ItemKind, split_items};
use salsa::{Accumulator, Database, Durability};
use smol_str::SmolStr;

use crate::{Extent, Read};

pub use define::Defined;
pub use names::Names;
pub use source::Source;
pub use splice::{Change, ChangeKind};
use users::Users;
pub use users::users;

/// One function, global, type, attribute group or metadata node, with the comments after it.
#[salsa::input(debug)]
pub struct Item {
    pub source: Source,
    #[returns(copy)]
    pub kind: ItemKind,
    /// With its sigil: `@f`, `%T`, `#0`, `!3`.
    pub name: Option<SmolStr>,
}

impl Item {
    /// Its text. A built item is printed for this.
    pub fn text(self, db: &dyn Database) -> &str {
        self.source(db).text()
    }
}

/// A file of LLVM IR. Its text is that of its items, joined.
///
/// Change it only through [`Module::set_text`], [`Module::define`] and [`Module::remove`], which
/// keep the fields in step.
#[salsa::input(debug)]
pub struct Module {
    /// The first holds what comes before any item. An empty one stands where an item was removed.
    #[returns(deref)]
    pub items: Vec<Item>,
    pub names: Names,
    users: Users,
    /// The items that may hold a `blockaddress`, ordered by name.
    #[returns(deref)]
    pub address_users: Vec<Item>,
    #[returns(copy)]
    pub size: ModuleSize,
}

/// How much a module's inputs hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ModuleSize {
    /// The sum of the items' [sizes](Source::size).
    pub bytes: usize,
    /// The items that have left the module. Salsa never frees an input, or what was read from it.
    pub retired_items: usize,
    /// The size of those.
    pub retired_bytes: usize,
}

impl Module {
    /// Splits `text` into items.
    pub fn from_text(db: &dyn Database, text: &str) -> Module {
        let _span = tracing::debug_span!("split").entered();
        Module::from_pieces(db, pieces(without_byte_order_mark(text), 0))
    }

    /// The same module in another database.
    pub fn copy(self, db: &dyn Database, other: &dyn Database) -> Module {
        let (opening, items) = self.items(db).split_at(1);
        let items = opening.iter().chain(items.iter().filter(|item| !item.source(db).is_blank()));
        Module::from_pieces(other, items.map(|&item| Piece::like(db, item, item.source(db))))
    }

    fn from_pieces<'t>(db: &dyn Database, pieces: impl Iterator<Item = Piece<'t>>) -> Module {
        let (mut items, mut address_users) = (Vec::new(), Vec::new());
        let (mut users, mut size) = (Users::default(), ModuleSize::default());
        for piece in pieces {
            let item = piece.to_item(db);
            for (name, count) in users::mentions(&piece.source, piece.name.as_ref()) {
                users.set(name, item, count);
            }
            items.push(item);
            size.bytes += piece.source.size();
            if piece.source.takes_block_address() {
                address_users.push(item);
            }
        }
        sort_by_name(db, &mut address_users);
        let mut names = Names::new(end_of_preamble(db, &items, 0));
        for (position, &item) in items.iter().enumerate() {
            if let Some(name) = item.name(db) {
                names.insert(name.clone(), position, item);
            }
        }
        Module::builder(items, names, users, address_users, size)
            .durability(Durability::HIGH)
            .size_durability(Durability::MEDIUM)
            .new(db)
    }

    /// The text as it stands after all edits.
    pub fn text(self, db: &dyn Database) -> String {
        let mut text = String::with_capacity(self.size(db).bytes);
        text.extend(self.items(db).iter().map(|item| item.text(db)));
        text
    }
}

/// What becomes an item.
#[derive(Clone)]
struct Piece<'t> {
    source: Source<&'t str>,
    kind: ItemKind,
    name: Option<SmolStr>,
}

impl<'t> Piece<'t> {
    /// A piece of the item's kind and name.
    fn like(db: &dyn Database, item: Item, source: &'t Source) -> Piece<'t> {
        Piece { source: source.borrowed(), kind: item.kind(db), name: item.name(db).clone() }
    }

    fn to_item(&self, db: &dyn Database) -> Item {
        // Functions are edited most, and then nothing that reads only other items is checked again.
        let durability =
            if self.kind == ItemKind::Definition { Durability::MEDIUM } else { Durability::HIGH };
        Item::builder(self.source.owned(), self.kind, self.name.clone())
            .durability(Durability::NEVER_CHANGE)
            .source_durability(durability)
            .new(db)
    }
}

/// Cuts up the text from `start` on. The first piece, often empty, is what precedes the first item.
fn pieces(text: &str, mut start: usize) -> impl Iterator<Item = Piece<'_>> {
    let mut starts = split_items(text, start);
    let mut current = Some((ItemKind::Other, None));
    std::iter::from_fn(move || {
        let (kind, name) = current.take()?;
        let next = starts.next();
        let end = next.as_ref().map_or(text.len(), |next| next.offset);
        current = next.map(|next| (next.kind, next.name.map(SmolStr::from)));
        let source = Source::Text(&text[std::mem::replace(&mut start, end)..end]);
        Some(Piece { source, kind, name })
    })
}

/// The preamble is the target, the types and their like that open a module. It reaches at least to
/// the position `known`.
fn end_of_preamble(db: &dyn Database, items: &[Item], known: usize) -> usize {
    let belongs = |item: &&Item| {
        matches!(item.kind(db), ItemKind::Other | ItemKind::Type) && !item.source(db).is_blank()
    };
    let start = known.max(1);
    start + items[start..].iter().take_while(belongs).count()
}

/// An order that is the same however the module came about, and takes no look at other items.
fn sort_by_name(db: &dyn Database, items: &mut [Item]) {
    items.sort_by_key(|item| (item.name(db), item.text(db)));
}

fn without_byte_order_mark(text: &str) -> &str {
    text.trim_start_matches('\u{FEFF}')
}

/// A name in a module, or a piece of inline metadata: the key of the small queries.
#[salsa::interned(revisions = usize::MAX)]
pub(crate) struct Name<'db> {
    #[returns(copy)]
    pub(crate) module: Module,
    #[returns(deref)]
    pub(crate) text: String,
}

/// The item of this name. Only a change to that answer reaches the query that asks.
pub fn resolve(db: &dyn Database, module: Module, name: &str) -> Option<Item> {
    named_item(db, Name::new(db, module, name))
}

#[salsa::tracked(returns(copy))]
pub(crate) fn named_item<'db>(db: &'db dyn Database, name: Name<'db>) -> Option<Item> {
    Read { name: name.text(db).into(), extent: Extent::Interface }.accumulate(db);
    name.module(db).names(db).get(name.text(db)).copied()
}
