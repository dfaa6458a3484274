//! `@counter`

use anyhow::{Context, Result};
use chrec::ir::Shape;
use chrec::jit::{Jit, Type, Value};

use super::state::in_module;

/// How much of a long array is shown.
const MAX_BYTES: u64 = 1024;

/// What a global variable holds now.
pub fn show(jit: &mut Jit, name: &str) -> Result<String> {
    let whole = in_module(jit.variable_type(name))?;
    let cannot_show = || format!("a value of type {} cannot be shown", whole.ty());
    let size = whole.size().with_context(cannot_show)?;
    let Some(&Shape::Array { length: length @ 1.., ref element }) = whole.ty().shape() else {
        let bytes = in_module(jit.read(name, size.min(1 << 20) as usize))?;
        return Ok(Value::from_bytes(whole.ty(), &bytes).with_context(cannot_show)?.to_string());
    };

    let stride = (size / length).clamp(1, 1 << 20);
    let shown = length.min(MAX_BYTES.div_ceil(stride));
    let bytes = in_module(jit.read(name, size.min(shown * stride) as usize))?;
    if let Some(text) = as_text(&bytes).filter(|_| *element == Type::Int(8) && shown == length) {
        return Ok(format!("{text:?}"));
    }
    let elements = bytes.chunks(stride as usize).map(|bytes| Value::from_bytes(element, bytes));
    let text = Value::Array(elements.collect::<Option<_>>().with_context(cannot_show)?);
    Ok(if shown < length {
        format!("{text} and {} more", length - shown)
    } else {
        text.to_string()
    })
}

/// The text of a C string that is followed by nothing but zeros.
fn as_text(bytes: &[u8]) -> Option<&str> {
    let text = str::from_utf8(bytes.strip_suffix(b"\0")?).ok()?.trim_end_matches('\0');
    let is_plain = text.chars().all(|letter| !letter.is_control() || letter.is_whitespace());
    (is_plain && text.contains(char::is_alphanumeric)).then_some(text)
}
