//! Finds the global names in a text, without lexing the lines that have none.

use std::borrow::Cow;

use crate::SyntaxKind::{End, Global};
use crate::canonical_name;
use crate::lexer::{Lexer, is_name_byte};

/// Calls `report` with each global name outside comments and strings, in its one spelling.
pub fn for_each_global<'t>(text: &'t str, mut report: impl FnMut(Cow<'t, str>)) {
    let bytes = text.as_bytes();
    // Only such a comment can make a line start inside a token.
    let is_line_by_line =
        memchr::memchr_iter(b'*', bytes).all(|star| star == 0 || bytes[star - 1] != b'/');
    let mut at = 0;
    while let Some(found) = memchr::memchr(b'@', &bytes[at..]) {
        let sigil = at + found;
        let line = memchr::memrchr(b'\n', &bytes[at..sigil]).map_or(at, |end| at + end + 1);
        let is_plain =
            is_line_by_line && memchr::memchr2(b'"', b';', &bytes[line..sigil]).is_none();
        let mut lexer = Lexer::new(
            text,
            if is_plain {
                sigil
            } else if is_line_by_line {
                line
            } else {
                at
            },
        );
        while at <= sigil {
            let token = lexer.token();
            at = if token.kind == End { return } else { token.end as usize };
            if token.kind == Global {
                report(spelling(token.text(text)));
            }
        }
    }
}

/// The text of a variable with `constant` for its `global`.
pub fn as_constant(text: &str) -> String {
    let mut lexer = Lexer::new(text, 0);
    let mut tokens = std::iter::repeat_with(|| lexer.token()).take_while(|token| token.kind != End);
    match tokens.find(|token| token.text(text) == "global") {
        Some(token) => {
            [&text[..token.start as usize], "constant", &text[token.end as usize..]].concat()
        }
        None => text.to_owned(),
    }
}

fn spelling(written: &str) -> Cow<'_, str> {
    if is_name_byte(written.as_bytes()[1]) {
        return Cow::Borrowed(written);
    }
    Cow::Owned(["@", &canonical_name(&written[1..])].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_the_lexer_finds() {
        let pieces =
            ["@a", "@\"b c\"", "\"", "; ", "/*", "*/", "x", "@", "\n", " ", "c\"@z\"", "\r\n"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let text: String = (0..10).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let mut lexer = Lexer::new(&text, 0);
            let tokens =
                std::iter::from_fn(|| Some(lexer.token()).filter(|token| token.kind != End));
            let lexed: Vec<_> = tokens
                .filter(|token| token.kind == Global)
                .map(|token| spelling(token.text(&text)))
                .collect();
            let mut found = Vec::new();
            for_each_global(&text, |name| found.push(name));
            assert_eq!(found, lexed, "{text:?}");
        }
    }
}
