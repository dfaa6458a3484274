//! The inputs: a module and its items.

use chrec_syntax::{ItemKind, split_items};
use rustc_hash::FxHashMap;
use salsa::{Database, Durability};
use smol_str::SmolStr;

/// One function, global, type, attribute group or metadata node, with the comments after it.
#[salsa::input(debug)]
pub struct Item {
    #[returns(deref)]
    pub text: String,
    #[returns(copy)]
    pub kind: ItemKind,
    /// With its sigil: `@f`, `%T`, `#0`, `!3`.
    pub name: Option<SmolStr>,
}

/// A file of LLVM IR. Its text is that of its items, joined.
#[salsa::input(debug)]
pub struct Module {
    #[returns(deref)]
    pub items: Vec<Item>,
    /// The first item of each name.
    pub names: FxHashMap<SmolStr, Item>,
    /// The items that may hold a `blockaddress`.
    #[returns(deref)]
    pub address_users: Vec<Item>,
}

impl Module {
    /// Splits `text` into items.
    pub fn from_text(db: &dyn Database, text: &str) -> Module {
        let _span = tracing::debug_span!("split").entered();
        let (mut items, mut names, mut address_users) =
            (Vec::new(), FxHashMap::default(), Vec::new());
        let finder = memchr::memmem::Finder::new("blockaddress");
        let mut add = |text: &str, kind: ItemKind, name: Option<SmolStr>| {
            let durability =
                if kind == ItemKind::Definition { Durability::LOW } else { Durability::HIGH };
            let item =
                Item::builder(text.to_owned(), kind, name.clone()).durability(durability).new(db);
            items.push(item);
            if let Some(name) = name {
                names.entry(name).or_insert(item);
            }
            if finder.find(text.as_bytes()).is_some() {
                address_users.push(item);
            }
        };
        let (mut start, mut kind, mut name) = (0, ItemKind::Other, None);
        for next in split_items(text, 0) {
            add(&text[start..next.offset], kind, name);
            (start, kind, name) = (next.offset, next.kind, next.name.map(SmolStr::from));
        }
        add(&text[start..], kind, name);
        Module::builder(items, names, address_users).durability(Durability::HIGH).new(db)
    }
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
    name.module(db).names(db).get(name.text(db)).copied()
}
