//! Takes a whole new text, and lexes only the part of it that differs.

use chrec_syntax::split_items;
use salsa::Database;

use super::{Change, Module, pieces, without_byte_order_mark};

impl Module {
    /// Makes `text` the module's text. An item whose text stays the same is not touched, even if
    /// it moves.
    pub fn set_text(self, db: &mut dyn Database, text: &str) -> Vec<Change> {
        let _span = tracing::debug_span!("set_text").entered();
        let text = without_byte_order_mark(text);
        let (items, bytes) = (self.items(db), text.as_bytes());
        let old = |position: usize| items[position].text(db).as_bytes();

        // The items at `first..last` give way to what is cut from `text[start..end]`.
        let (mut first, mut start) = (0, 0);
        while first < items.len() && bytes[start..].starts_with(old(first)) {
            (first, start) = (first + 1, start + old(first).len());
        }
        if first == items.len() && start == text.len() {
            return Vec::new();
        }
        let (mut last, mut end) = (items.len(), text.len());
        while last > first.max(1) && bytes[start..end].ends_with(old(last - 1)) {
            (last, end) = (last - 1, end - old(last - 1).len());
        }

        // The new text may be the continuation of an earlier item, so go back to a sure start.
        while first > 0 {
            (first, start) = (first - 1, start - old(first - 1).len());
            let still_starts =
                || split_items(text, start).next().is_some_and(|item| item.offset == start);
            if !old(first).is_empty() && still_starts() {
                break;
            }
        }

        // It may also swallow later ones, so go on until an item starts where one did before.
        let mut new = Vec::new();
        for piece in pieces(text, start).skip(usize::from(first > 0)) {
            start += piece.source.size();
            new.push(piece);
            while last < items.len() && (end < start || old(last).is_empty()) {
                (last, end) = (last + 1, end + old(last).len());
            }
            if end == start {
                break;
            }
        }
        let mut changes = Vec::new();
        self.splice(db, first..last, &new, &mut changes);
        changes
    }
}
