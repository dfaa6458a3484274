//! Gathers lines into commands, calls and definitions.

use chrec_syntax::{SyntaxKind, parse, split_items};

pub enum Entry {
    /// `:list`, without the colon.
    Command(String),
    /// `@f(10)`, or `@counter`
    Call(String),
    /// Any LLVM IR. What is pasted together stays together, and so may refer ahead.
    Definitions(String),
}

#[derive(Default)]
pub struct Entries {
    all: Vec<Entry>,
    open_brackets: isize,
    /// Whether a `define` has yet to reach its closing brace.
    in_function: bool,
}

impl Entries {
    pub fn add_line(&mut self, line: &str) {
        use SyntaxKind::*;
        if let Some(command) = line.trim().strip_prefix(':') {
            return self.start(Entry::Command(command.to_owned()));
        }
        let tree = parse(line);
        let (root, tokens) = (tree.root(), tree.root().tokens());
        // Inside a function only the callee of a wrapped line could look like this, and is indented.
        let is_call =
            matches!(tokens, [name, open, ..] if name.kind == Global && open.kind == OpenParen);
        let is_variable = matches!(tokens, [name] if name.kind == Global) && self.is_complete();
        if is_variable || is_call && (self.is_complete() || line.starts_with('@')) {
            return self.start(Entry::Call(line.trim().to_owned()));
        }
        // Nothing that starts an item can stand inside another.
        let starts_item = split_items(line, 0).next().is_some();
        let is_complete = self.is_complete();
        match self.all.last_mut() {
            // An item that lacks a closing bracket must not take the next one down with it.
            Some(Entry::Definitions(text)) if is_complete || !starts_item => {
                text.extend([line, "\n"])
            }
            _ if tokens.is_empty() => {}
            _ => self.start(Entry::Definitions([line, "\n"].concat())),
        }
        // No later line can make IR of this one, so its brackets are not waited for.
        if is_complete && !starts_item {
            return;
        }
        self.in_function |= !tokens.is_empty() && root.word(0) == "define";
        for token in tokens {
            self.open_brackets += match token.kind {
                OpenParen | OpenBracket | OpenBrace => 1,
                CloseParen | CloseBracket | CloseBrace => -1,
                _ => 0,
            };
        }
        // A lone brace ends a function even if a typo has left a bracket open in it.
        let closes = tokens.last().is_some_and(|last| last.kind == CloseBrace);
        if closes && (self.open_brackets <= 0 || line.trim_end() == "}") {
            (self.open_brackets, self.in_function) = (0, false);
        }
    }

    pub fn is_complete(&self) -> bool {
        self.open_brackets <= 0 && !self.in_function
    }

    /// The entries so far, complete or not.
    pub fn take(&mut self) -> Vec<Entry> {
        std::mem::take(self).all
    }

    fn start(&mut self, entry: Entry) {
        self.all.push(entry);
        (self.open_brackets, self.in_function) = (0, false);
    }
}
