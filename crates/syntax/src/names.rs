//! Quoted names and strings.

use std::borrow::Cow;
use std::fmt::Write;

use crate::lexer::is_name_byte;

/// The bytes that a string stands for. Quotes around `text` are optional.
pub fn unescape(text: &str) -> Vec<u8> {
    let inner = text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text);
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut rest = inner.as_bytes();
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, length) = match *rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => match digit(high).zip(digit(low)) {
                Some((high, low)) => ((high * 16 + low) as u8, 3),
                None => (b'\\', 1),
            },
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// The one spelling of a name, given without its sigil: quoted only where it has to be.
#[inline]
pub fn canonical_name(name: &str) -> Cow<'_, str> {
    if name.starts_with('"') { Cow::Owned(requote(&unescape(name))) } else { Cow::Borrowed(name) }
}

/// Whether a name with these bytes is written without quotes.
pub fn is_bare_name(bytes: &[u8]) -> bool {
    let starts_well = bytes.first().is_some_and(|first| !first.is_ascii_digit());
    starts_well && bytes.iter().all(|&byte| is_name_byte(byte))
}

fn requote(bytes: &[u8]) -> String {
    if is_bare_name(bytes) {
        return bytes.iter().map(|&byte| char::from(byte)).collect();
    }
    let mut name = String::from('"');
    for &byte in bytes {
        if matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\') {
            name.push(char::from(byte));
        } else {
            _ = write!(name, "\\{byte:02X}");
        }
    }
    name + "\""
}
