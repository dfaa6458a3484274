//! A module's text as items, each with a lossless [rowan](https://docs.rs/rowan) tree.
//!
//! ```
//! use chrec::syntax::SyntaxKind;
//!
//! let session = chrec::Session::new("@a = global i8 1\ndefine i8 @f() { ret i8 2 } ; two\n");
//! let function = session.items().last().unwrap();
//! assert_eq!((function.name, function.start), (Some("@f"), 17));
//! assert_eq!(function.tree().to_string(), function.text);
//! assert!(function.tree().descendants().any(|node| node.kind() == SyntaxKind::Instruction));
//! ```

use chrec_lower::Item;
use chrec_syntax::{GreenNode, parse};
pub use chrec_syntax::{ItemKind, SyntaxKind, SyntaxNode, SyntaxToken};
use salsa::Database;

use crate::Session;

/// A function, a global, a type, an attribute group or a metadata node, as it is written.
#[derive(Clone, Copy)]
pub struct SourceItem<'s> {
    /// What it is.
    pub kind: ItemKind,
    /// Its name with the sigil, quoted only where it has to be.
    pub name: Option<&'s str>,
    /// Where it starts in [`Session::text`], in bytes.
    pub start: usize,
    /// Its text, with the comments after it.
    pub text: &'s str,
    db: &'s dyn Database,
    item: Item,
}

impl SourceItem<'_> {
    /// Its tree, which has every byte of its text even if that has errors. Offsets in it count from
    /// the item's start.
    pub fn tree(&self) -> SyntaxNode {
        SyntaxNode::new_root(syntax_tree(self.db, self.item))
    }
}

impl Session {
    /// The items, in order. Their texts make up the module's.
    pub fn items(&self) -> impl Iterator<Item = SourceItem<'_>> {
        let (db, mut end) = (self.db(), 0);
        self.module.items(db).iter().map(move |&item| {
            let (start, text) = (end, item.text(db));
            end += text.len();
            SourceItem {
                kind: item.kind(db),
                name: item.name(db).as_deref(),
                start,
                text,
                db,
                item,
            }
        })
    }
}

/// A tree takes many times the memory of its text, so only the latest are kept.
#[salsa::tracked(returns(clone), lru = 64)]
fn syntax_tree(db: &dyn Database, item: Item) -> GreenNode {
    parse(item.text(db)).to_green()
}
