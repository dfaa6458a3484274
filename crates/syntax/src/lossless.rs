//! The rowan tree, which holds every byte of the text.

pub use rowan::GreenNode;
use rowan::GreenNodeBuilder;

use crate::lexer::Lexer;
use crate::{Node, SyntaxKind, Tree};

/// Ties [`SyntaxKind`] to rowan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LlvmLanguage {}

impl rowan::Language for LlvmLanguage {
    type Kind = SyntaxKind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        SyntaxKind::ALL[usize::from(raw.0)]
    }

    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        rowan::SyntaxKind(kind as u16)
    }
}

/// A node of the lossless tree.
pub type SyntaxNode = rowan::SyntaxNode<LlvmLanguage>;

/// A token of the lossless tree.
pub type SyntaxToken = rowan::SyntaxToken<LlvmLanguage>;

impl Tree<'_> {
    /// The same tree with comments and spacing: its text is exactly the text that was parsed.
    pub fn to_rowan(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.to_green())
    }

    /// The part of [`Tree::to_rowan`] that threads can share.
    pub fn to_green(&self) -> GreenNode {
        let mut sink = Sink { text: self.text, written: 0, builder: GreenNodeBuilder::new() };
        sink.node(self.root(), self.text.len() as u32);
        sink.builder.finish()
    }
}

struct Sink<'a> {
    text: &'a str,
    written: u32,
    builder: GreenNodeBuilder<'static>,
}

impl Sink<'_> {
    fn node(&mut self, node: Node, end: u32) {
        self.builder.start_node(rowan::SyntaxKind(node.kind() as u16));
        for child in node.children() {
            let range = child.range();
            self.tokens_until(range.start);
            self.node(child, range.end);
        }
        self.tokens_until(end);
        self.builder.finish_node();
    }

    fn tokens_until(&mut self, end: u32) {
        let mut lexer = Lexer::new(self.text, self.written as usize);
        while self.written < end {
            let token = lexer.token();
            self.builder.token(rowan::SyntaxKind(token.kind as u16), token.text(self.text));
            self.written = token.end;
        }
    }
}
