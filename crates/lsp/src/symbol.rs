//! What a name in the tree stands for, and where else it occurs.

use std::ops::Range;

use chrec::plain_name;
use chrec::syntax::{ItemKind, SourceItem, SyntaxKind, SyntaxNode, SyntaxToken};
use chrec_syntax::canonical_name;

use crate::document::View;

/// Something that has a name. Two spellings of one name are the same symbol.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Symbol {
    /// For a value or a block, the name of its function. These two share one set of names.
    pub(crate) function: Option<String>,
    /// With its sigil, and quoted only where it has to be.
    pub(crate) name: String,
}

/// One token that names a symbol.
pub(crate) struct Occurrence<'s> {
    pub(crate) item: SourceItem<'s>,
    pub(crate) token: SyntaxToken,
}

impl Symbol {
    /// The name as the analyses' reports have it.
    pub(crate) fn plain_name(&self) -> String {
        plain_name(&self.name[1..])
    }

    /// Whether it is worth parsing an item to look for it.
    fn may_occur_in(&self, item: &SourceItem<'_>, plain: &str) -> bool {
        match &self.function {
            Some(function) => item.name == Some(function) || item.text.contains("blockaddress"),
            // Any letter of a quoted name may be written as an escape.
            None => item.text.contains(plain) || item.text.contains('\\'),
        }
    }
}

impl<'s> Occurrence<'s> {
    /// All in one item, in order.
    pub(crate) fn all_in(item: SourceItem<'s>) -> impl Iterator<Item = (Symbol, Occurrence<'s>)> {
        tokens(&item.tree()).filter_map(move |token| Occurrence { item, token }.with_symbol())
    }

    fn with_symbol(self) -> Option<(Symbol, Occurrence<'s>)> {
        use SyntaxKind::*;
        let (text, parent) = (self.token.text(), self.token.parent()?.kind());
        let own_function = || self.item.name.map(str::to_owned);
        let (function, name) = match (self.token.kind(), parent) {
            (Label, BlockLabel) => (own_function(), spelled("%", text.strip_suffix(':')?)),
            (Local, Type | TypeDefinition) | (Global | MetadataId | GroupId | ComdatName, _) => {
                (None, spelled(&text[..1], &text[1..]))
            }
            (Local, _) => (
                function_of_block_address(&self.token).or_else(own_function),
                spelled("%", &text[1..]),
            ),
            _ => return None,
        };
        Some((Symbol { function, name }, self))
    }

    /// Its bytes in the file. Those of a label leave out the colon.
    pub(crate) fn bytes(&self) -> Range<usize> {
        let (start, colon) = (self.item.start, usize::from(self.token.kind() == SyntaxKind::Label));
        let range = self.token.text_range();
        start + usize::from(range.start())..start + usize::from(range.end()) - colon
    }

    /// Whether this is where the symbol gets its meaning.
    pub(crate) fn is_definition(&self) -> bool {
        use SyntaxKind::*;
        let Some(parent) = self.token.parent() else { return false };
        let is_first_of_its_kind = || {
            let mut own = parent.children_with_tokens().filter_map(|child| child.into_token());
            own.find(|other| other.kind() == self.token.kind()).as_ref() == Some(&self.token)
        };
        match (self.token.kind(), parent.kind()) {
            (Label, _) | (Local, Parameter) => true,
            (Global, Header) | (GroupId, AttributeGroup) => is_first_of_its_kind(),
            _ => {
                let mut later =
                    std::iter::successors(self.token.next_token(), SyntaxToken::next_token);
                later.find(is_significant).is_some_and(|next| next.kind() == Equals)
            }
        }
    }
}

impl<'a> View<'a> {
    /// The tokens that a position is in or next to, the later one first.
    pub(crate) fn tokens_at(&self, position: lsp_types::Position) -> Vec<Occurrence<'a>> {
        let offset = self.text.offset(position);
        let Some(item) = self.item_at(offset) else { return Vec::new() };
        let tokens = item.tree().token_at_offset(((offset - item.start) as u32).into());
        let mut found: Vec<_> = tokens.map(|token| Occurrence { item, token }).collect();
        found.reverse();
        found
    }

    pub(crate) fn symbol_at(
        &self,
        position: lsp_types::Position,
    ) -> Option<(Symbol, Occurrence<'a>)> {
        self.tokens_at(position).into_iter().find_map(Occurrence::with_symbol)
    }

    /// In the order of the file.
    pub(crate) fn occurrences(&self, symbol: &Symbol) -> Vec<Occurrence<'a>> {
        let plain = symbol.plain_name();
        let items = self.session.items().filter(|item| symbol.may_occur_in(item, &plain));
        items.flat_map(Occurrence::all_in).filter(|own| own.0 == *symbol).map(|own| own.1).collect()
    }

    pub(crate) fn definition(&self, symbol: &Symbol) -> Option<Occurrence<'a>> {
        let home = symbol.function.as_ref().unwrap_or(&symbol.name);
        let item = self.session.items().find(|item| item.name == Some(home))?;
        if symbol.function.is_some() && item.kind != ItemKind::Definition {
            return None;
        }
        let mut all = Occurrence::all_in(item);
        all.find(|(own, at)| own == symbol && at.is_definition()).map(|own| own.1)
    }
}

pub(crate) fn tokens(node: &SyntaxNode) -> impl Iterator<Item = SyntaxToken> + use<> {
    node.descendants_with_tokens().filter_map(|element| element.into_token())
}

pub(crate) fn is_significant(token: &SyntaxToken) -> bool {
    !matches!(token.kind(), SyntaxKind::Whitespace | SyntaxKind::Comment)
}

fn spelled(sigil: &str, name: &str) -> String {
    [sigil, &canonical_name(name)].concat()
}

/// For the `%block` of `blockaddress(@f, %block)`, which may stand anywhere, the name `@f`.
fn function_of_block_address(block: &SyntaxToken) -> Option<String> {
    let earlier = std::iter::successors(block.prev_token(), SyntaxToken::prev_token);
    let mut earlier = earlier.filter(is_significant);
    let function = earlier.nth(1).filter(|token| token.kind() == SyntaxKind::Global)?;
    (earlier.nth(1)?.text() == "blockaddress").then(|| spelled("@", &function.text()[1..]))
}
