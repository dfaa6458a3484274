//! Passes over the lines that cannot begin an item, which are nearly all, without lexing them.
//!
//! An item shows by a keyword, or by a `=` that follows a name other than a local one or precedes
//! `type`. The lexer decides what such a sign means; a false one only costs time.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::lexer::is_name_byte;

/// A block comment counts too, since a line may start inside it.
static KEYWORDS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostFirst)
        .kind(Some(AhoCorasickKind::NoncontiguousNFA))
        .build(["define", "declare", "attributes", "target", "source_filename", "module", "/*"])
        .expect("the patterns are few and short")
});

/// How far ahead keywords are sought at once, so that a caller who wants one item pays for little more.
const WINDOW: usize = 8 << 10;
const LONGEST_KEYWORD: usize = "source_filename".len();

pub(crate) struct Skimmer<'a> {
    text: &'a [u8],
    /// No keyword starts between the lexer and this offset.
    clear_until: usize,
    /// The lexer has to get past this offset by itself.
    sign: usize,
}

impl<'a> Skimmer<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Skimmer { text: text.as_bytes(), clear_until: 0, sign: 0 }
    }

    /// Where a lexer that stands between two tokens at `at` may go on without missing an item.
    #[inline]
    pub(crate) fn skip(&mut self, at: usize) -> usize {
        if at <= self.sign { at } else { self.skip_to_next_sign(at) }
    }

    fn skip_to_next_sign(&mut self, at: usize) -> usize {
        let text = self.text;
        if self.clear_until < at {
            let end = text.len().min(at + WINDOW);
            let found = KEYWORDS.find(&text[at..text.len().min(end + LONGEST_KEYWORD)]);
            self.clear_until = found.map_or(end, |found| at + found.start());
        }
        let mut equals = memchr::memchr_iter(b'=', &text[at..self.clear_until]);
        let sign = equals.find(|&offset| !is_inside_item(text, at + offset));
        self.sign = sign.map_or(self.clear_until, |offset| at + offset);

        let mut line_starts =
            memchr::memrchr_iter(b'\n', &text[at..self.sign]).map(|end| at + end + 1);
        // Otherwise the name that a `=` belongs to may stand on an earlier line.
        let starts_with_token = |&start: &usize| {
            let first = text[start..].iter().find(|&&byte| byte != b' ' && byte != b'\t');
            first.is_some_and(|first| first.is_ascii_graphic() && !b"=;/".contains(first))
        };
        line_starts.find(starts_with_token).unwrap_or(at)
    }
}

/// Whether the `=` at `offset` is plainly that of an instruction, or of a comment on a block.
#[inline]
fn is_inside_item(text: &[u8], offset: usize) -> bool {
    let (Some((b' ', before)), [b'=', b' ', after @ ..]) =
        (text[..offset].split_last(), &text[offset..])
    else {
        return false;
    };
    let length =
        before.iter().rev().take_while(|&&byte| is_name_byte(byte) && byte != b'$').count();
    match (&before[..before.len() - length], after) {
        (_, [b't', b'y', ..]) => false,
        ([.., b'%'], [b'a'..=b'z', ..]) | ([.., b';', b' '], _) => length > 0,
        _ => false,
    }
}
