//! What a function's text says that its code does not depend on.

use smallvec::SmallVec;

use crate::{BlockId, Table, ValueId};

/// In a template, stands for the next operand.
pub const VALUE_HOLE: &str = "\x01";
/// In a template, stands for the next target.
pub const BLOCK_HOLE: &str = "\x02";
/// Comes before each of an instruction's attachments.
pub const ATTACHMENT_MARK: &str = "\x03";

/// Names, spellings, metadata and debug records, by the ids of the body as it was read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Annotations {
    /// The text that all spans point into.
    pub text: String,
    /// Everything before the opening brace, with a hole for each parameter's name.
    pub header: Span,
    /// One for each value of the body as it was read.
    pub values: Table<ValueId, ValueAnnotation>,
    /// Written as the names of values are.
    pub block_names: Table<BlockId, Span>,
    /// In the order of the text.
    pub records: Vec<DebugRecord>,
}

/// A part of [`Annotations::text`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    /// The offset of its first byte.
    pub start: u32,
    /// The offset after its last byte.
    pub end: u32,
}

/// How one value was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ValueAnnotation {
    /// Without the `%`, and quoted only if it must be.
    pub name: Span,
    /// A constant's text, or the template of an instruction that says more than its model does.
    pub spelling: Span,
    /// Its metadata attachments, each after an [`ATTACHMENT_MARK`].
    pub attachments: Span,
}

/// A `#dbg_value` or one of its kin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DebugRecord {
    /// The instruction that it precedes.
    pub before: ValueId,
    /// Its text, with a [`VALUE_HOLE`] for each operand.
    pub template: Span,
    /// The parameters and instructions that it names.
    pub operands: SmallVec<[ValueId; 2]>,
}

impl Annotations {
    /// The text of a span.
    #[inline]
    pub fn get(&self, span: Span) -> &str {
        &self.text[span.start as usize..span.end as usize]
    }

    /// Stores what `write` appends.
    #[inline]
    pub fn add(&mut self, write: impl FnOnce(&mut String)) -> Span {
        let start = self.text.len() as u32;
        write(&mut self.text);
        Span { start, end: self.text.len() as u32 }
    }

    /// As [`ValueAnnotation::name`] has it.
    pub fn value_name(&self, value: ValueId) -> &str {
        self.get(self.values[value].name)
    }

    /// Without the `%`, and quoted only if it must be.
    pub fn block_name(&self, block: BlockId) -> &str {
        self.get(self.block_names[block])
    }

    /// A constant's text; for a global, its name with the `@`.
    pub fn spelling(&self, value: ValueId) -> &str {
        self.get(self.values[value].spelling)
    }

    /// An instruction's attachments, each as its kind and its metadata: `("!dbg", "!12")`.
    pub fn attachments(&self, value: ValueId) -> impl Iterator<Item = (&str, &str)> {
        let all = self.get(self.values[value].attachments);
        all.split(char::from(ATTACHMENT_MARK.as_bytes()[0])).filter_map(|text| text.split_once(' '))
    }
}
