//! How to get the earlier versions of the module's text back.
//!
//! Noting an edit costs as much as the items that it touches. Only taking it back reads the module.

use std::collections::{HashMap, VecDeque};

use chrec::Session;
use chrec_syntax::split_items;

/// How many edits can be taken back.
const DEPTH: usize = 1000;

#[derive(Default)]
pub struct History(VecDeque<Undo>);

/// What takes one edit back.
pub enum Undo {
    Definition {
        /// For each name that was defined, its text before, if it had one.
        old: HashMap<String, Option<String>>,
        /// The items without a name, such as `module asm`, which are always added.
        unnamed: Vec<String>,
    },
    Removal {
        position: usize,
        old: String,
    },
    /// `old` stood between so many pieces at the start and at the end.
    Load {
        leading: usize,
        trailing: usize,
        old: String,
    },
}

/// An item, or what comes before the first.
struct Piece<'t> {
    name: Option<String>,
    text: &'t str,
}

impl History {
    pub fn push(&mut self, undo: Undo) {
        if self.0.len() == DEPTH {
            self.0.pop_front();
        }
        self.0.push_back(undo);
    }

    pub fn pop(&mut self) -> Option<Undo> {
        self.0.pop_back()
    }
}

impl Undo {
    /// For a definition of `text` that is about to be made. `None` if it will change nothing.
    pub fn of_definition(session: &Session, text: &str) -> Option<Undo> {
        let (mut old, mut unnamed) = (HashMap::new(), Vec::new());
        for piece in pieces(text).into_iter().skip(1) {
            let Some(name) = piece.name else {
                unnamed.push(piece.text.trim_end().to_owned());
                continue;
            };
            let before = session.item_text(&name);
            if before != Some(piece.text) {
                old.insert(name, before.map(str::to_owned));
            }
        }
        if old.is_empty() && unnamed.is_empty() {
            return None;
        }
        Some(Undo::Definition { old, unnamed })
    }

    /// For a removal that is about to be made. `None` if there is nothing of this name.
    pub fn of_removal(session: &Session, name: &str) -> Option<Undo> {
        let old = session.source(name)?.to_owned();
        Some(Undo::Removal { position: session.position(name)?, old })
    }

    /// For a whole new text. `None` if it is the same.
    pub fn of_load(before: &str, after: &str) -> Option<Undo> {
        if before == after {
            return None;
        }
        let (old, new) = (pieces(before), pieces(after));
        let same = |(old, new): &(&Piece<'_>, &Piece<'_>)| old.text == new.text;
        let leading = old.iter().zip(&new).take_while(same).count();
        let (old, new) = (&old[leading..], &new[leading..]);
        let trailing = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
        let old = old[..old.len() - trailing].iter().map(|piece| piece.text).collect();
        Some(Undo::Load { leading, trailing, old })
    }

    /// The module before the edit, given the module after it.
    pub fn apply(&self, text: &str) -> String {
        let mut pieces = pieces(text);
        match self {
            Undo::Definition { old, unnamed } => {
                for piece in &mut pieces {
                    if let Some(before) = piece.name.as_ref().and_then(|name| old.get(name)) {
                        piece.text = before.as_deref().unwrap_or_default();
                    }
                }
                for added in unnamed {
                    if let Some(piece) = pieces.iter_mut().rfind(|it| it.text.trim_end() == added) {
                        piece.text = "";
                    }
                }
            }
            Undo::Removal { position, old } => {
                let position = pieces.len().min(position + 1);
                pieces.insert(position, Piece { name: None, text: old });
            }
            Undo::Load { leading, trailing, old } => {
                let end = pieces.len().saturating_sub(*trailing);
                pieces.splice(end.min(*leading)..end, [Piece { name: None, text: old }]);
            }
        }
        pieces.iter().map(|piece| piece.text).collect()
    }
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut name, mut start) = (Vec::new(), None, 0);
    for item in split_items(text, 0) {
        pieces.push(Piece { name, text: &text[start..item.offset] });
        (name, start) = (item.name, item.offset);
    }
    pieces.push(Piece { name, text: &text[start..] });
    pieces
}
