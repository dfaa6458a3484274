//! Writes a node on one line with standard spacing, so that output never depends on how the
//! input was laid out. Typed pointers become `ptr`.

use std::fmt::Write;

use crate::SyntaxKind::{self, *};
use crate::words::{is_constant_operator, is_type_word};
use crate::{Node, Token};

/// Appends `node` to `out`. `substitute` may give other text for any node below it; an empty
/// text leaves that node out, with the comma before it.
pub fn spell<'t>(
    node: Node<'t>,
    out: &mut std::string::String,
    mut substitute: impl FnMut(Node<'t>) -> Option<&'static str>,
) {
    let mut speller = Speller { out, previous: OpenParen, previous_text: "", tight_braces: vec![] };
    speller.node(node, &mut substitute);
}

struct Speller<'o, 't> {
    out: &'o mut std::string::String,
    previous: SyntaxKind,
    previous_text: &'t str,
    /// For each open brace, whether it is a metadata tuple's, which has no padding.
    tight_braces: Vec<bool>,
}

impl<'t> Speller<'_, 't> {
    fn node(
        &mut self,
        node: Node<'t>,
        substitute: &mut impl FnMut(Node<'t>) -> Option<&'static str>,
    ) {
        let data = node.data();
        let mut at = data.first_token;
        if data.kind == Type && node.tokens().last().is_some_and(|token| token.kind == Star) {
            return self.pointer(node);
        }
        for child in node.children() {
            self.tokens(node, at, child.data().first_token);
            at = child.data().end_token;
            match substitute(child) {
                Some("") if self.previous == Comma => {
                    self.out.pop();
                    self.previous = Word;
                }
                Some("") => {}
                Some(text) => self.token(Local, text),
                None => self.node(child, substitute),
            }
        }
        self.tokens(node, at, data.end_token);
    }

    fn pointer(&mut self, node: Node<'t>) {
        self.token(Word, "ptr");
        if let [.., keyword, _, _, _, _] = node.tokens()
            && node.text_of(*keyword) == "addrspace"
        {
            let star = node.data().end_token - 1;
            self.tokens(node, star - 4, star);
        }
    }

    fn tokens(&mut self, node: Node<'t>, from: u32, to: u32) {
        let tokens: &[Token] = &node.tree.tokens[from as usize..to as usize];
        for &token in tokens {
            self.token(token.kind, node.text_of(token));
        }
    }

    #[inline]
    fn token(&mut self, kind: SyntaxKind, text: &'t str) {
        if self.space_before(kind) {
            self.out.push(' ');
        }
        match kind {
            OpenBrace => self.tight_braces.push(self.previous == Bang),
            CloseBrace => _ = self.tight_braces.pop(),
            _ => {}
        }
        // Control characters are escaped so that callers can use them as markers.
        if text.len() > 1 && text.contains('"') && text.bytes().any(|byte| byte < b' ') {
            for character in text.chars() {
                match character {
                    ..' ' => _ = write!(self.out, "\\{:02X}", u32::from(character)),
                    _ => self.out.push(character),
                }
            }
        } else {
            self.out.push_str(text);
        }
        // `"key"="value"` is written as tightly as the inside of a bracket.
        self.previous = if kind == Equals && self.previous == String { OpenParen } else { kind };
        self.previous_text = text;
    }

    #[inline]
    fn space_before(&self, kind: SyntaxKind) -> bool {
        let tight = || self.tight_braces.last() == Some(&true);
        match (self.previous, kind) {
            (OpenParen | OpenBracket | Less | Bang, _)
            | (_, Comma | CloseParen | CloseBracket | Greater | Star | Colon)
            | (String, Equals)
            | (OpenBrace, CloseBrace)
            | (Global | Local | MetadataName | RecordName | String, OpenParen) => false,
            (Word, OpenParen) => {
                let word = self.previous_text;
                word != "target" && is_type_word(word)
                    || is_constant_operator(word)
                    || matches!(word, "inbounds" | "nuw" | "nsw" | "nusw")
            }
            (OpenBrace, _) | (_, CloseBrace) => !tight(),
            _ => true,
        }
    }
}
