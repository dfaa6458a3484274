//! The parser's output: tokens, and nodes in preorder that cover ranges of them.

use std::ops::Range;

use crate::SyntaxKind;

/// A token's kind and its byte offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// What it is.
    pub kind: SyntaxKind,
    /// The offset of its first byte.
    pub start: u32,
    /// The offset after its last byte.
    pub end: u32,
}

impl Token {
    /// The token's text, given the text that was lexed.
    #[inline]
    pub fn text(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }
}

/// Something that the grammar does not allow, with its byte offsets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The bytes at fault.
    pub range: Range<u32>,
    /// What is wrong with them.
    pub message: String,
    /// Whether the text may be valid, but goes past a limit of this parser.
    pub is_limit: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct NodeData {
    pub(crate) kind: SyntaxKind,
    pub(crate) first_token: u32,
    pub(crate) end_token: u32,
    /// The index of its first descendant, and the one just past its last.
    pub(crate) first_node: u32,
    pub(crate) end_node: u32,
}

/// A parsed text. It holds no trivia, which is whatever lies between the tokens.
pub struct Tree<'a> {
    pub(crate) text: &'a str,
    pub(crate) tokens: Vec<Token>,
    pub(crate) nodes: Vec<NodeData>,
    /// Each place where the parser had to recover.
    pub errors: Vec<SyntaxError>,
}

impl Tree<'_> {
    /// The node that holds all others.
    pub fn root(&self) -> Node<'_> {
        Node { tree: self, data: &self.nodes[0] }
    }
}

/// A place in a [`Tree`].
#[derive(Clone, Copy)]
pub struct Node<'t> {
    pub(crate) tree: &'t Tree<'t>,
    pub(crate) data: &'t NodeData,
}

impl<'t> Node<'t> {
    /// What it is.
    #[inline]
    pub fn kind(self) -> SyntaxKind {
        self.data.kind
    }

    /// The nodes directly below it, in order.
    #[inline]
    pub fn children(self) -> impl Iterator<Item = Node<'t>> + Clone + use<'t> {
        let (mut index, nodes) =
            (self.data.first_node, &self.tree.nodes[..self.data.end_node as usize]);
        std::iter::from_fn(move || {
            let data = nodes.get(index as usize)?;
            index = data.end_node;
            Some(Node { data, ..self })
        })
    }

    /// The children of one kind.
    #[inline]
    pub fn children_of(self, kind: SyntaxKind) -> impl Iterator<Item = Node<'t>> + Clone + use<'t> {
        self.children().filter(move |child| child.kind() == kind)
    }

    /// The first child of this kind.
    #[inline]
    pub fn child(self, kind: SyntaxKind) -> Option<Node<'t>> {
        self.children_of(kind).next()
    }

    /// Every node below this one, in the order of the text.
    pub fn descendants(self) -> impl Iterator<Item = Node<'t>> + use<'t> {
        let below = &self.tree.nodes[self.data.first_node as usize..self.data.end_node as usize];
        below.iter().map(move |data| Node { data, ..self })
    }

    /// All tokens that the node covers, its descendants' included.
    #[inline]
    pub fn tokens(self) -> &'t [Token] {
        let data = self.data;
        &self.tree.tokens[data.first_token as usize..data.end_token as usize]
    }

    /// The tokens that belong to no child.
    pub fn own_tokens(self) -> impl Iterator<Item = Token> + use<'t> {
        let mut children = self.children().map(|child| child.data).peekable();
        let NodeData { first_token: mut at, end_token, .. } = *self.data;
        std::iter::from_fn(move || {
            while let Some(child) = children.next_if(|child| child.first_token == at) {
                at = child.end_token;
            }
            at += 1;
            (at <= end_token).then(|| self.tree.tokens[at as usize - 1])
        })
    }

    /// The text of the token at `position` in [`Node::tokens`], or nothing past the end.
    #[inline]
    pub fn word(self, position: usize) -> &'t str {
        let index = self.data.first_token as usize + position;
        if index < self.data.end_token as usize {
            self.text_of(self.tree.tokens[index])
        } else {
            ""
        }
    }

    /// A node that covers no token gives the one after it.
    #[inline]
    pub fn first_token(self) -> Token {
        self.tree.tokens[self.data.first_token as usize]
    }

    /// The text of any token of the tree.
    #[inline]
    pub fn text_of(self, token: Token) -> &'t str {
        token.text(self.tree.text)
    }

    /// Byte offsets, without the trivia around the node.
    #[inline]
    pub fn range(self) -> Range<u32> {
        let start = self.first_token().start;
        start..self.tokens().last().map_or(start, |token| token.end)
    }

    /// Its text as it was written.
    #[inline]
    pub fn text(self) -> &'t str {
        let range = self.range();
        &self.tree.text[range.start as usize..range.end as usize]
    }
}
