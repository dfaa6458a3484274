//! From the bytes of a file to text.

use std::borrow::Cow;
use std::fmt;

/// The size of the largest module that is read: 1 GiB.
pub const MAX_INPUT_BYTES: usize = 1 << 30;

/// Why some bytes are not a text that can be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotText(String);

impl fmt::Display for NotText {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for NotText {}

/// Decodes UTF-8, or UTF-16 with a byte order mark.
///
/// ```
/// assert_eq!(chrec::decode(b"\xFF\xFE;\0")?, ";");
/// assert!(chrec::decode(b"BC\xC0\xDE").unwrap_err().to_string().contains("bitcode"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(NotText(format!("a module may have at most {MAX_INPUT_BYTES} bytes")));
    }
    if bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B") {
        return Err(NotText("this is LLVM bitcode; turn it into text with `llvm-dis`".to_owned()));
    }
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    if text.bytes().take(16).any(|byte| byte == 0) {
        let message =
            "this is a binary file, or UTF-16 without a byte order mark; save it as UTF-8";
        return Err(NotText(message.to_owned()));
    }
    if malformed {
        let line = text
            .split(char::REPLACEMENT_CHARACTER)
            .next()
            .map_or(0, |before| before.matches('\n').count())
            + 1;
        return Err(NotText(format!(
            "line {line} is not valid {}; save the file as UTF-8",
            encoding.name()
        )));
    }
    Ok(text)
}
