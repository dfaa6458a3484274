//! From the bytes of a file to text.

use std::borrow::Cow;
use std::fmt;

/// The size of the largest module that is read: 1 GiB.
pub const MAX_INPUT_BYTES: usize = 1 << 30;

/// Why some bytes are not a text that can be read.
///
/// ```
/// let error = chrec::decode(b"\n; caf\xE9").unwrap_err();
/// assert_eq!(error, chrec::NotText::Malformed { line: 2, encoding: "UTF-8" });
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NotText {
    /// There are more than [`MAX_INPUT_BYTES`].
    TooLarge,
    /// They are LLVM's bitcode.
    Bitcode,
    /// They are of some other binary form, or UTF-16 without a byte order mark.
    Binary,
    /// They break the rules of their encoding.
    Malformed {
        /// Where they first do, counted from one.
        line: usize,
        /// The name of the encoding.
        encoding: &'static str,
    },
}

impl fmt::Display for NotText {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            NotText::TooLarge => write!(out, "a module may have at most {MAX_INPUT_BYTES} bytes"),
            NotText::Bitcode => {
                out.write_str("this is LLVM bitcode; turn it into text with `llvm-dis`")
            }
            NotText::Binary => out.write_str(
                "this is a binary file, or UTF-16 without a byte order mark; save it as UTF-8",
            ),
            NotText::Malformed { line, encoding } => {
                write!(out, "line {line} is not valid {encoding}; save the file as UTF-8")
            }
        }
    }
}

impl std::error::Error for NotText {}

/// Decodes UTF-8, or UTF-16 with a byte order mark.
///
/// ```
/// assert_eq!(chrec::decode(b"\xFF\xFE;\0")?, ";");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(NotText::TooLarge);
    }
    if bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B") {
        return Err(NotText::Bitcode);
    }
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.bytes().take(16).any(|byte| byte == 0) {
        return Err(NotText::Binary);
    }
    if malformed {
        let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        let line = before.matches('\n').count() + 1;
        return Err(NotText::Malformed { line, encoding: encoding.name() });
    }
    Ok(text)
}
