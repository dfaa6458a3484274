//! The block that reports a false claim. A nest can add no global, so it builds its message on the
//! stack, from words of eight bytes.

use chrec_ir::{BlockId, Editor, Int, Origin, Position, Predicate, Type, ValueId};

use super::checks_at;
use crate::utilities::add_scratch_at;

/// What a claim is about.
#[derive(Clone, Copy)]
pub(crate) enum Claim {
    Value,
    Range,
    Wrap,
    Count,
    Bound,
    Order,
}

impl Claim {
    /// The last word of the message, which is never zero.
    pub(crate) fn word(self, editor: &mut Editor) -> ValueId {
        let bytes = match self {
            Claim::Value => b" value\0\0",
            Claim::Range => b" range\0\0",
            Claim::Wrap => b" wrap\0\0\0",
            Claim::Count => b" count\0\0",
            Claim::Bound => b" bound\0\0",
            Claim::Order => b" order\0\0",
        };
        word(editor, *bytes)
    }
}

/// The `i64` that lies in memory as these bytes.
fn word(editor: &mut Editor, bytes: [u8; 8]) -> ValueId {
    let is_big_endian = editor.target().big_endian;
    let word = if is_big_endian { u64::from_be_bytes(bytes) } else { u64::from_le_bytes(bytes) };
    editor.int(Int::new(64, word.into()))
}

/// Splits each of these blocks just before its terminator, to report its verdict unless that is zero.
pub(crate) fn add_branches(
    editor: &mut Editor,
    message: &[u8; 40],
    verdicts: &[(BlockId, ValueId)],
) {
    let zero = editor.zero(Type::Int(64));
    let failure = editor.add_block(Origin::fresh("false.claim"));
    for &(block, verdict) in verdicts {
        let rest = editor.split_block(editor.terminator(block), "checked");
        let mut builder = checks_at(editor, Position::End(block));
        let holds = builder.compare(Predicate::Eq, verdict, zero);
        builder.branch(holds, rest, failure);
    }

    let (chunks, _) = message.as_chunks();
    let mut words: Vec<ValueId> = chunks.iter().map(|&bytes| word(editor, bytes)).collect();
    let mut builder = checks_at(editor, Position::End(failure));
    words.push(builder.phi(Type::Int(64), verdicts.iter().copied()));
    let (end, bytes) = (Position::End(failure), words.len() as u128 * 8);
    let size = editor.int(Int::new(64, bytes));
    let text = add_scratch_at(editor, end, size, Origin::fresh("check"));
    let mut builder = checks_at(editor, end);
    for (position, &word) in words.iter().enumerate() {
        let offset = builder.int(Int::new(64, position as u128 * 8));
        let address = builder.offset(text, offset);
        builder.store(word, address, Some(3));
    }
    let all_streams = builder.editor.zero(Type::POINTER);
    builder.call_named("@puts", Type::Int(32), &[text]);
    builder.call_named("@fflush", Type::Int(32), &[all_streams]);
    builder.call_named("@abort", Type::Void, &[]);
    builder.unreachable();
}
