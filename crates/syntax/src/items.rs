//! Cuts a file into top-level items without parsing it.
//!
//! The tokens that start an item cannot occur inside another, so no brackets are counted and a
//! function with a missing brace ends where the next item begins.

use crate::SyntaxKind::*;
use crate::lexer::Lexer;
use crate::skim::Skimmer;
use crate::{Token, canonical_name};

/// What a top-level item is, as far as its first tokens tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ItemKind {
    /// `define`
    Definition,
    /// `declare`
    Declaration,
    /// A global variable, alias or ifunc.
    Variable,
    /// `%T = type`
    Type,
    /// `attributes #0`
    AttributeGroup,
    /// A named or numbered metadata node.
    Metadata,
    /// Anything else, such as a comdat, the data layout, or the comments that open a file.
    Other,
}

/// Where an item begins. It runs to the start of the next, so it owns the comments after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItemStart {
    /// Of its first token, in bytes.
    pub offset: usize,
    /// What it is.
    pub kind: ItemKind,
    /// The name by which other items refer to it, with its sigil: `@f`, `%T`, `#0`, `!3`, `$c`.
    /// The target's two lines are `datalayout` and `triple`.
    pub name: Option<std::string::String>,
}

/// The items that begin at or after `from`, which must not lie inside a token or a comment.
pub fn split_items(text: &str, from: usize) -> impl Iterator<Item = ItemStart> + '_ {
    let (mut lexer, mut skimmer) = (Lexer::new(text, from), Skimmer::new(text));
    std::iter::from_fn(move || {
        loop {
            let token = lexer.significant();
            if token.kind == End {
                return None;
            }
            let item = item_at(text, token, &lexer);
            lexer = Lexer::new(text, skimmer.skip(token.end as usize));
            if let Some((kind, name)) = item {
                let name = name.map(|name| match name.kind {
                    Word => name.text(text).to_owned(),
                    _ => {
                        let (sigil, rest) = name.text(text).split_at(1);
                        [sigil, &canonical_name(rest)].concat()
                    }
                });
                return Some(ItemStart { offset: token.start as usize, kind, name });
            }
        }
    })
}

/// The kind and name of the item that `first` begins, if it begins one.
#[inline]
pub(crate) fn item_at(text: &str, first: Token, rest: &Lexer) -> Option<(ItemKind, Option<Token>)> {
    let assigned = || {
        let mut rest = rest.clone();
        // Most names are followed by a comma, which saves lexing ahead.
        let comma = text.as_bytes().get(first.end as usize) == Some(&b',');
        (!comma && rest.significant().kind == Equals).then_some(rest)
    };
    let named = |kind| assigned().map(|_| (kind, Some(first)));
    let second = || rest.clone().significant();
    match first.kind {
        Local => (assigned()?.significant().text(text) == "type")
            .then_some((ItemKind::Type, Some(first))),
        Global => named(ItemKind::Variable),
        MetadataId => named(ItemKind::Metadata),
        ComdatName => named(ItemKind::Other),
        MetadataName => assigned().map(|_| (ItemKind::Metadata, None)),
        SummaryId => assigned().map(|_| (ItemKind::Other, None)),
        Word => match first.text(text) {
            "define" => Some((ItemKind::Definition, function_name(text, rest.clone()))),
            "declare" => Some((ItemKind::Declaration, function_name(text, rest.clone()))),
            "attributes" => {
                Some((ItemKind::AttributeGroup, Some(second()).filter(|id| id.kind == GroupId)))
            }
            "target" => matches!(second().text(text), "datalayout" | "triple")
                .then(|| (ItemKind::Other, Some(second()))),
            "source_filename" | "module" => Some((ItemKind::Other, None)),
            _ => None,
        },
        _ => None,
    }
}

/// The first global name, unless it belongs to the next item.
fn function_name(text: &str, mut lexer: Lexer) -> Option<Token> {
    loop {
        let token = lexer.significant();
        let keyword = matches!(token.text(text), "define" | "declare");
        if token.kind == End || keyword || item_at(text, token, &lexer).is_some() {
            return None;
        }
        if token.kind == Global {
            return Some(token);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skimming_misses_no_item() {
        let pieces = [
            "%a = add", "%a", "@g", "$c", "=", "type", "define", "; x = y", "; define", "\"", "/*",
            "*/",
        ];
        let separators = [" ", "\n", "\r", "\n  "];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200_000 {
            let mut text = std::string::String::new();
            for _ in 0..10 {
                text += pieces[random.usize(..pieces.len())];
                text += separators[random.usize(..separators.len())];
            }
            let mut lexer = Lexer::new(&text, 0);
            let lexed = std::iter::from_fn(|| {
                let token = Some(lexer.significant()).filter(|token| token.kind != End)?;
                Some(item_at(&text, token, &lexer).map(|_| token.start as usize))
            });
            assert!(lexed.flatten().eq(split_items(&text, 0).map(|item| item.offset)), "{text:?}");
        }
    }
}
