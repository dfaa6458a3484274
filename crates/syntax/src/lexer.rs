//! Text to tokens. Every byte belongs to exactly one token.

use crate::SyntaxKind::{self, *};
use crate::Token;

const NAME_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte] = may_be_in_name(byte as u8);
        byte += 1;
    }
    table
};

/// Without branches or a table, so that many bytes can be tested at once.
#[inline]
const fn may_be_in_name(byte: u8) -> bool {
    ((byte | 0x20).wrapping_sub(b'a') < 26)
        | (byte.wrapping_sub(b'0') < 10)
        | (byte.wrapping_sub(b'-') < 2)
        | (byte == b'$')
        | (byte == b'_')
}

#[inline]
pub(crate) fn is_name_byte(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

#[derive(Clone)]
pub(crate) struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub(crate) fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    /// The next token that is not trivia; `End` for ever once the text runs out.
    pub(crate) fn significant(&mut self) -> Token {
        self.significant_inline()
    }

    /// The same, for the one loop that lexes whole functions.
    #[inline(always)]
    pub(crate) fn significant_inline(&mut self) -> Token {
        loop {
            let token = match self.peek() {
                Some(b' ' | b'\n') => {
                    self.at += 1;
                    continue;
                }
                _ => self.token(),
            };
            if !token.kind.is_trivia() {
                return token;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn token(&mut self) -> Token {
        let start = self.at;
        let kind = self.scan();
        Token { kind, start: start as u32, end: self.at as u32 }
    }

    #[inline(always)]
    fn scan(&mut self) -> SyntaxKind {
        let Some(first) = self.peek() else { return End };
        self.at += 1;
        match first {
            b'%' => self.name(Local),
            b',' => Comma,
            b'=' => Equals,
            b'@' => self.name(Global),
            b'!' => self.metadata(),
            b'(' => OpenParen,
            b')' => CloseParen,
            b'[' => OpenBracket,
            b']' => CloseBracket,
            b'{' => OpenBrace,
            b'}' => CloseBrace,
            b'<' => Less,
            b'>' => Greater,
            b'*' => Star,
            b'|' => Pipe,
            b':' => Colon,
            b'^' => self.name(SummaryId),
            b'#' if self.peek().is_some_and(|byte| byte.is_ascii_digit()) => self.name(GroupId),
            b'#' => self.name(RecordName),
            b'"' => match self.string(String) {
                String if self.eat(b':') => Label,
                kind => kind,
            },
            b'c' if self.eat(b'"') => self.string(Bytes),
            b'$' if self.eat(b'"') => self.string(ComdatName),
            b';' => {
                self.at += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
                Comment
            }
            b'/' if self.eat(b'*') => self.block_comment(),
            _ if is_name_byte(first) || first == b'+' => self.bare(),
            _ if first.is_ascii_whitespace() => {
                self.skip_while(|byte| byte.is_ascii_whitespace());
                Whitespace
            }
            _ => {
                self.at = self.text.ceil_char_boundary(self.at);
                Unknown
            }
        }
    }

    /// A keyword, a number or a label: anything without a sigil or quotes.
    #[inline(always)]
    fn bare(&mut self) -> SyntaxKind {
        let start = self.at - 1;
        self.skip_while(is_name_byte);
        if self.eat(b':') {
            return Label;
        }
        match &self.text.as_bytes()[start..self.at] {
            [b'i', digits @ ..] if all_digits(digits) => IntType,
            [b'u' | b's', b'0', b'x', digits @ ..] if all_hex(digits) => Integer,
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => Word,
            [b'-', digits @ ..] | digits if all_digits(digits) => Integer,
            // The `x` of `[11x i8]` is a word of its own.
            [digits @ .., b'x'] if all_digits(digits) => {
                self.at -= 1;
                Integer
            }
            b"..." => Ellipsis,
            [b'$', _, ..] => ComdatName,
            [b'0', b'x', b'H' | b'K' | b'L' | b'M' | b'R', digits @ ..]
            | [b'0', b'x', digits @ ..]
                if all_hex(digits) =>
            {
                Float
            }
            word => {
                if matches!(word, [.., b'e' | b'E']) && self.eat(b'+') {
                    self.skip_while(is_name_byte);
                }
                let number = &self.text[start..self.at];
                if number.contains('.') && number.parse::<f64>().is_ok() { Float } else { Unknown }
            }
        }
    }

    #[inline(always)]
    fn name(&mut self, kind: SyntaxKind) -> SyntaxKind {
        if self.eat(b'"') {
            return self.string(kind);
        }
        let start = self.at;
        // Mangled names are long.
        while kind == Global
            && let Some(chunk) = self.rest().first_chunk::<16>()
            && chunk.iter().fold(true, |all, &byte| all & may_be_in_name(byte))
        {
            self.at += chunk.len();
        }
        self.skip_while(is_name_byte);
        if self.at == start { Unknown } else { kind }
    }

    #[inline(always)]
    fn metadata(&mut self) -> SyntaxKind {
        match self.peek() {
            Some(b'0'..=b'9') => {
                self.skip_while(|byte| byte.is_ascii_digit());
                MetadataId
            }
            Some(byte) if is_name_byte(byte) || byte == b'\\' => {
                self.skip_while(|byte| is_name_byte(byte) || byte == b'\\');
                MetadataName
            }
            _ => Bang,
        }
    }

    /// A string ends with its line, so that a missing quote cannot swallow other functions.
    #[inline(always)]
    fn string(&mut self, kind: SyntaxKind) -> SyntaxKind {
        self.at += memchr::memchr2(b'"', b'\n', self.rest()).unwrap_or(self.rest().len());
        if self.eat(b'"') { kind } else { Unknown }
    }

    #[inline(always)]
    fn block_comment(&mut self) -> SyntaxKind {
        let end = memchr::memmem::find(self.rest(), b"*/");
        self.at = end.map_or(self.text.len(), |end| self.at + end + 2);
        if end.is_some() { Comment } else { Unknown }
    }

    #[inline(always)]
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    #[inline]
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        if found {
            self.at += 1;
        }
        found
    }

    #[inline]
    fn skip_while(&mut self, keep: impl Fn(u8) -> bool) {
        let bytes = self.text.as_bytes();
        let mut at = self.at;
        while at < bytes.len() && keep(bytes[at]) {
            at += 1;
        }
        self.at = at;
    }
}

fn all_digits(bytes: &[u8]) -> bool {
    !bytes.is_empty() && bytes.iter().all(u8::is_ascii_digit)
}

fn all_hex(bytes: &[u8]) -> bool {
    !bytes.is_empty() && bytes.iter().all(u8::is_ascii_hexdigit)
}
