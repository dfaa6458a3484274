//! A recursive-descent parser. This file is the machinery; the grammar is in the submodules.
//!
//! A rule returns `Err` after recording an error. Open nodes close on the way out, and the
//! nearest instruction or item skips to the next one, so there is always a whole tree.

mod instructions;
mod items;
mod operands;

use crate::SyntaxKind::{self, *};
use crate::lexer::Lexer;
use crate::tree::NodeData;
use crate::{Node, SyntaxError, Token, Tree, tables};

/// How deep types, constants and inline metadata may nest.
pub const MAX_NESTING: u32 = 256;

/// Parses any number of top-level items. The text must be shorter than 4 GiB.
pub fn parse(text: &str) -> Tree<'_> {
    Parser::run(text, text.len(), |_| false, Parser::items)
}

/// Parses a function's signature and attributes, without reading the rest of its text.
pub fn parse_header(text: &str) -> Tree<'_> {
    let (mut named, mut depth) = (false, 0);
    let ends_header = move |token: Token| {
        named |= token.kind == Global;
        depth += i32::from(token.kind == OpenParen) - i32::from(token.kind == CloseParen);
        let ends = token.kind == OpenBrace || crate::words::takes_constant(token.text(text));
        named && depth == 0 && ends
    };
    Parser::run(text, text.len().min(256), ends_header, |parser| _ = parser.header())
}

/// Parses one metadata operand, such as `!{i32 1}`.
pub fn parse_metadata(text: &str) -> Tree<'_> {
    Parser::run(text, text.len(), |_| false, |parser| _ = parser.metadata())
}

/// As [`parse`], for a variable. A long array in it holds only [`Elements`] tokens.
pub fn parse_variable(text: &str) -> Tree<'_> {
    if !tables::may_have_table(text) {
        return parse(text);
    }
    Parser::run_on(text, tables::tokens_with_runs(text), Parser::items)
}

impl<'t> Node<'t> {
    /// Parses an [`Elements`] token of this tree. The root's children are a type and a value for each
    /// element, and offsets are into the same text.
    pub fn parse_elements(self, run: Token) -> Tree<'t> {
        let (text, mut tokens) = (self.tree.text, self.lex_elements(run));
        // An error at the end of the run is about the comma or the bracket after it.
        tokens.push(Token { kind: End, ..Lexer::new(text, run.end as usize).significant() });
        Parser::run_on(text, tokens, |parser| _ = parser.elements())
    }

    /// The tokens that an [`Elements`] token of this tree stands for.
    pub fn lex_elements(self, run: Token) -> Vec<Token> {
        let text = &self.tree.text[..run.end as usize];
        lex(Lexer::new(text, run.start as usize), run.text(text).len(), |_| false)
    }
}

/// `length` is about how much of the text comes before `stop` holds.
#[inline]
fn lex(mut lexer: Lexer<'_>, length: usize, mut stop: impl FnMut(Token) -> bool) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(length.min(1 << 24) / 4 + 4);
    loop {
        let token = lexer.significant_inline();
        if token.kind == End || stop(token) {
            return tokens;
        }
        tokens.push(token);
    }
}

/// An error has been recorded.
struct Failed;

type Parsed = Result<(), Failed>;

struct Parser<'a> {
    tree: Tree<'a>,
    at: usize,
    depth: u32,
}

impl<'a> Parser<'a> {
    fn run(
        text: &'a str,
        length: usize,
        stop: impl FnMut(Token) -> bool,
        rule: impl FnOnce(&mut Self),
    ) -> Tree<'a> {
        Parser::run_on(text, lex(Lexer::new(text, 0), length, stop), rule)
    }

    fn run_on(text: &'a str, mut tokens: Vec<Token>, rule: impl FnOnce(&mut Self)) -> Tree<'a> {
        // An error at the end of the text points just past the last token.
        let end = tokens.last().map_or(0, |last| last.end);
        tokens.push(Token { kind: End, start: end, end });
        let nodes = Vec::with_capacity(tokens.len() * 3 / 4);
        let tree = Tree { text, tokens, nodes, errors: Vec::new() };
        let mut parser = Parser { tree, at: 0, depth: 0 };
        _ = parser.node(File, |parser| {
            rule(parser);
            Ok(())
        });
        parser.tree
    }

    #[inline]
    fn node(&mut self, kind: SyntaxKind, rule: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        let index = self.tree.nodes.len();
        let first_token = self.at as u32;
        self.tree.nodes.push(NodeData {
            kind,
            first_token,
            end_token: 0,
            first_node: index as u32 + 1,
            end_node: 0,
        });
        let result = rule(self);
        let end_node = self.tree.nodes.len() as u32;
        let node = &mut self.tree.nodes[index];
        (node.end_token, node.end_node) = (self.at as u32, end_node);
        result
    }

    /// A node that may hold another of its kind.
    #[inline]
    fn nested(&mut self, kind: SyntaxKind, rule: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        self.depth += 1;
        let result = if self.depth > MAX_NESTING {
            self.fail(format!("nesting is limited to {MAX_NESTING} levels"))
        } else {
            self.node(kind, rule)
        };
        self.depth -= 1;
        result
    }

    #[inline]
    fn nth(&self, ahead: usize) -> Token {
        let tokens = &self.tree.tokens;
        tokens[(self.at + ahead).min(tokens.len() - 1)]
    }

    #[inline]
    fn kind(&self) -> SyntaxKind {
        self.tree.tokens[self.at].kind
    }

    /// The current keyword, or nothing if the token is not one.
    #[inline]
    fn word(&self) -> &'a str {
        let token = self.tree.tokens[self.at];
        if token.kind == Word { token.text(self.tree.text) } else { "" }
    }

    #[inline]
    fn bump(&mut self) -> Parsed {
        self.at += usize::from(self.kind() != End);
        Ok(())
    }

    #[inline]
    fn eat(&mut self, kind: SyntaxKind) -> bool {
        let found = self.kind() == kind;
        // Not `+= usize::from(found)`: once a caller branches on the result, rustc 1.95 deletes
        // the comparison in optimised builds and loses the step.
        if found {
            self.at += 1;
        }
        found
    }

    #[inline]
    fn eat_word(&mut self, word: &str) -> bool {
        self.eat_if(|found| found == word)
    }

    #[inline]
    fn eat_if(&mut self, accept: impl Fn(&str) -> bool) -> bool {
        self.kind() == Word && accept(self.word()) && self.eat(Word)
    }

    #[inline]
    fn expect(&mut self, kind: SyntaxKind) -> Parsed {
        if self.eat(kind) { Ok(()) } else { self.expected(describe(kind)) }
    }

    fn expect_word(&mut self, word: &str) -> Parsed {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("`{word}`")) }
    }

    /// Elements between commas, up to and including `close`.
    fn list(&mut self, close: SyntaxKind, mut element: impl FnMut(&mut Self) -> Parsed) -> Parsed {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            element(self)?;
            if !self.eat(Comma) {
                return self.expect(close);
            }
        }
    }

    /// Anything between a pair of round brackets.
    fn balanced(&mut self) -> Parsed {
        self.expect(OpenParen)?;
        let mut depth = 1;
        while depth > 0 {
            match self.kind() {
                OpenParen => depth += 1,
                CloseParen => depth -= 1,
                End | Unknown => return self.expected("`)`"),
                _ => {}
            }
            self.bump()?;
        }
        Ok(())
    }

    fn starts_line(&self) -> bool {
        let after = self.at.checked_sub(1).map_or(0, |previous| self.tree.tokens[previous].end);
        self.tree.text[after as usize..self.nth(0).start as usize].contains('\n')
    }

    /// Wraps in an error node the tokens up to where `resumes` holds, moving past `start`.
    fn recover(&mut self, start: usize, resumes: impl Fn(&Self) -> bool) {
        _ = self.node(Error, |parser| {
            while parser.kind() != End && (parser.at == start || !resumes(parser)) {
                parser.bump()?;
            }
            Ok(())
        });
    }

    #[cold]
    fn expected(&mut self, what: &str) -> Parsed {
        let text = self.nth(0).text(self.tree.text);
        let message = match self.kind() {
            End if text.is_empty() => format!("expected {what}, but the text ends"),
            Unknown if text.starts_with("/*") => "this comment never ends".to_owned(),
            Unknown if text.contains('"') => "this string does not end on its line".to_owned(),
            // A code may also split a token.
            _ if text.starts_with('\x1b')
                || self.tree.text[self.nth(0).end as usize..].starts_with('\x1b') =>
            {
                "found a terminal colour code; save the IR without colours".to_owned()
            }
            _ => {
                let shown: std::string::String = text.chars().take(40).collect();
                let odd = !shown.is_ascii() || shown.contains(char::is_control);
                let shown = if odd { shown.escape_default().to_string() } else { shown };
                format!("expected {what}, found `{shown}`")
            }
        };
        self.fail(message)
    }

    #[cold]
    fn fail(&mut self, message: std::string::String) -> Parsed {
        let token = self.nth(0);
        if self.tree.errors.last().is_none_or(|last| last.range.start != token.start) {
            let (range, is_limit) = (token.start..token.end, self.depth > MAX_NESTING);
            self.tree.errors.push(SyntaxError { range, message, is_limit });
        }
        Err(Failed)
    }
}

fn describe(kind: SyntaxKind) -> &'static str {
    match kind {
        Local => "a name starting with `%`",
        Global => "a name starting with `@`",
        GroupId => "an attribute group such as `#0`",
        Integer => "an integer",
        String => "a string",
        OpenParen => "`(`",
        CloseParen => "`)`",
        OpenBracket => "`[`",
        CloseBracket => "`]`",
        OpenBrace => "`{`",
        CloseBrace => "`}`",
        Greater => "`>`",
        Equals => "`=`",
        Comma => "`,`",
        Star => "`*`",
        _ => "a keyword",
    }
}
