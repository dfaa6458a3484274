//! Names as users give them and as they are shown.

use chrec_syntax::{canonical_name, is_bare_name, unescape};

/// A name without its quotes and escapes, as JSON holds it. It comes without a sigil.
///
/// ```
/// assert_eq!(chrec::plain_name(r#""two\20words""#), "two words");
/// ```
pub fn plain_name(written: &str) -> String {
    String::from_utf8_lossy(&unescape(written)).into_owned()
}

/// A function's or a global's name as the module's index holds it. A name in quotes is read as IR,
/// with its escapes, and any other as it stands.
pub fn global_name(name: &str) -> String {
    let name = name.strip_prefix('@').unwrap_or(name);
    if is_bare_name(name.as_bytes()) {
        return ["@", name].concat();
    }
    let as_written =
        name.starts_with('"') || !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit());
    let written =
        if as_written { name.to_owned() } else { format!("\"{}\"", name.replace('\\', "\\\\")) };
    format!("@{}", canonical_name(&written))
}
