//! Takes out of a call's text what no longer holds once the call is merged or speculated.

use crate::Flags;

/// The attributes that make a value poison or a call undefined when they are broken.
const PROMISES: [&str; 7] = [
    "noundef",
    "nonnull",
    "align",
    "range",
    "nofpclass",
    "dereferenceable",
    "dereferenceable_or_null",
];

/// The template of a call without those attributes, and with the fast-math flags in `flags`.
/// The call must pass nothing `byval`, where `align` is part of the convention.
pub(super) fn without_promises(template: &str, flags: Flags) -> String {
    let mut out = String::with_capacity(template.len());
    let mut rest = template;
    while !rest.is_empty() {
        let (word, after) = rest.split_at(word_length(rest));
        let is_fast_math = Flags::from_keyword(word).is_some_and(|flag| Flags::FAST.contains(flag));
        rest = after;
        if PROMISES.contains(&word) || is_fast_math {
            rest = match rest.strip_prefix('(') {
                Some(inside) => inside.split_once(')').map_or("", |(_, after)| after),
                None => {
                    rest.trim_start().trim_start_matches(|letter: char| letter.is_ascii_digit())
                }
            }
            .trim_start();
            continue;
        }
        out.push_str(word);
        if word == "call" {
            flags.keywords().for_each(|keyword| out.extend([" ", keyword]));
        }
    }
    out
}

/// The length of the keyword, name, string or single sign with which `text` starts.
fn word_length(text: &str) -> usize {
    if let Some(inside) = text.strip_prefix('"') {
        return inside.find('"').map_or(text.len(), |end| end + 2);
    }
    let ends_word = |letter: char| !letter.is_alphanumeric() && !"%!$._-".contains(letter);
    text.find(ends_word).map_or(text.len(), |end| end.max(text.ceil_char_boundary(1)))
}
