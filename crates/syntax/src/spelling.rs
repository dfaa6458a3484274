//! Writes a node on one line with standard spacing, so that output never depends on how the
//! input was laid out. Typed pointers become `ptr`.

use std::fmt::Write;
use std::ops::Range;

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
    let mut speller = Speller {
        out,
        source: node.tree.text,
        pending: 0..0,
        last_start: 0,
        previous: OpenParen,
        tight_braces: Vec::new(),
    };
    speller.node(node, &mut substitute);
    speller.flush();
}

struct Speller<'o, 't> {
    out: &'o mut std::string::String,
    source: &'t str,
    /// The latest tokens. Most text has standard spacing already, and is copied in long runs.
    pending: Range<usize>,
    /// Where the last of them starts.
    last_start: usize,
    previous: SyntaxKind,
    /// For each open brace, whether it is a metadata tuple's, which has no padding.
    tight_braces: Vec<bool>,
}

impl<'t> Speller<'_, 't> {
    fn node(
        &mut self,
        node: Node<'t>,
        substitute: &mut impl FnMut(Node<'t>) -> Option<&'static str>,
    ) {
        let data = node.data;
        let mut at = data.first_token;
        if data.kind == Type && node.tokens().last().is_some_and(|token| token.kind == Star) {
            return self.pointer(node);
        }
        for child in node.children() {
            self.tokens(node, at, child.data.first_token);
            at = child.data.end_token;
            match substitute(child) {
                Some("") if self.previous == Comma => {
                    self.flush();
                    self.out.pop();
                    self.previous = Word;
                }
                Some("") => {}
                Some(text) => self.insert(Local, text),
                None => self.node(child, substitute),
            }
        }
        self.tokens(node, at, data.end_token);
    }

    fn pointer(&mut self, node: Node<'t>) {
        self.insert(IntType, "ptr");
        if let [.., keyword, _, _, _, _] = node.tokens()
            && node.text_of(*keyword) == "addrspace"
        {
            let star = node.data.end_token - 1;
            self.tokens(node, star - 4, star);
        }
    }

    #[inline]
    fn tokens(&mut self, node: Node<'t>, from: u32, to: u32) {
        for &token in &node.tree.tokens[from as usize..to as usize] {
            match token.kind {
                Elements => self.elements(node, token),
                _ => self.token(token),
            }
        }
    }

    #[cold]
    fn elements(&mut self, array: Node<'t>, run: Token) {
        let mut text = std::string::String::new();
        spell(array.parse_elements(run).root(), &mut text, keep_all);
        self.insert(Elements, &text);
    }

    #[inline]
    fn token(&mut self, Token { kind, start, end }: Token) {
        let (start, end, bytes) = (start as usize, end as usize, self.source.as_bytes());
        let spaced = self.space_before(kind);
        let follows = start == self.pending.end + usize::from(spaced)
            && (!spaced || bytes[start - 1] == b' ');
        // Control characters are escaped so that callers can use them as markers.
        let is_quoted = bytes[end - 1] == b'"' || bytes[start] == b'"';
        if is_quoted && bytes[start..end].iter().any(|&byte| byte < b' ') {
            return self.insert(kind, &escape_controls(&self.source[start..end]));
        }
        if !follows {
            self.flush();
            self.out.extend(spaced.then_some(' '));
            self.pending.start = start;
        }
        (self.last_start, self.pending.end) = (start, end);
        self.note(kind);
    }

    /// Writes a token that is not in the source.
    #[inline]
    fn insert(&mut self, kind: SyntaxKind, text: &str) {
        let spaced = self.space_before(kind);
        self.flush();
        self.out.extend(spaced.then_some(' '));
        self.out.push_str(text);
        self.note(kind);
    }

    #[inline]
    fn flush(&mut self) {
        if !self.pending.is_empty() {
            self.out.push_str(&self.source[self.pending.clone()]);
            (self.pending.start, self.last_start) = (self.pending.end, self.pending.end);
        }
    }

    #[inline]
    fn note(&mut self, kind: SyntaxKind) {
        match kind {
            OpenBrace => self.tight_braces.push(self.previous == Bang),
            CloseBrace => _ = self.tight_braces.pop(),
            _ => {}
        }
        // `"key"="value"` is written as tightly as the inside of a bracket.
        self.previous = if kind == Equals && self.previous == String { OpenParen } else { kind };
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
                let word = &self.source[self.last_start..self.pending.end];
                word != "target" && is_type_word(word)
                    || is_constant_operator(word)
                    || matches!(word, "inbounds" | "nuw" | "nsw" | "nusw")
            }
            (OpenBrace, _) | (_, CloseBrace) => !tight(),
            _ => true,
        }
    }
}

fn keep_all(_: Node<'_>) -> Option<&'static str> {
    None
}

#[cold]
fn escape_controls(text: &str) -> std::string::String {
    let mut escaped = std::string::String::new();
    for character in text.chars() {
        match character {
            ..' ' => _ = write!(escaped, "\\{:02X}", u32::from(character)),
            _ => escaped.push(character),
        }
    }
    escaped
}
