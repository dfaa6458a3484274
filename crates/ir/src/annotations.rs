//! What a function's text says that its code does not depend on.

use smallvec::SmallVec;

use crate::{BlockId, Table, ValueId};

/// In a template, stands for the next operand.
pub const VALUE_HOLE: &str = "\x01";
/// In a template, stands for the next target; in a debug record, for its location.
pub const BLOCK_HOLE: &str = "\x02";
/// Comes before each of an instruction's attachments.
pub const ATTACHMENT_MARK: &str = "\x03";

/// Names, metadata and debug records, by the ids of the body as it was read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Annotations {
    /// The text that all spans point into.
    pub text: String,
    /// What the header says that the body does not hold.
    pub header: HeaderAnnotation,
    /// One for each parameter and instruction.
    pub values: Table<ValueId, ValueAnnotation>,
    /// Written as the names of values are.
    pub block_names: Table<BlockId, Span>,
    /// The name of each alias scope and domain, by its number: `!12`.
    pub scope_names: Vec<Span>,
    /// The calls of intrinsics whose names are not the ones that LLVM 22 gives them, in order.
    pub intrinsic_names: Vec<(ValueId, Span)>,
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

/// The parts of a header that are kept as text. Each word in them comes after a space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HeaderAnnotation {
    /// Linkage, visibility and their kin.
    pub linkage: Span,
    /// The function's name, with its `@`.
    pub name: Span,
    /// `unnamed_addr` and the address space.
    pub address: Span,
    /// The function's attributes as they were written, such as `#0`.
    pub attributes: Span,
    /// The section, comdat, alignment and what else comes before the personality.
    pub placement: Span,
    /// Its metadata attachments, each after an [`ATTACHMENT_MARK`].
    pub attachments: Span,
}

/// How one value was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ValueAnnotation {
    /// Without the `%`, and quoted only if it must be.
    pub name: Span,
    /// A call's function attributes as they were written, such as ` #5`.
    pub attributes: Span,
    /// Its metadata attachments, each after an [`ATTACHMENT_MARK`].
    pub attachments: Span,
}

/// A `#dbg_value` or one of its kin.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DebugRecord {
    /// The instruction that it precedes.
    pub before: ValueId,
    /// Its text, with a [`VALUE_HOLE`] for each operand and a [`BLOCK_HOLE`] for its location.
    pub template: Span,
    /// Its `!DILocation`.
    pub location: Span,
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

    /// As [`ValueAnnotation::name`] has it. A constant has none.
    #[inline]
    pub fn value_name(&self, value: ValueId) -> &str {
        self.values.get(value).map_or("", |annotation| self.get(annotation.name))
    }

    /// Without the `%`, and quoted only if it must be.
    #[inline]
    pub fn block_name(&self, block: BlockId) -> &str {
        self.get(self.block_names[block])
    }

    /// An instruction's attachments, each as its kind and its metadata: `("!dbg", "!12")`.
    #[inline]
    pub fn attachments(&self, value: ValueId) -> impl Iterator<Item = (&str, &str)> {
        let span = self.values.get(value).map_or(Span::default(), |own| own.attachments);
        self.attachments_in(span)
    }

    /// The attachments in a span.
    #[inline]
    pub fn attachments_in(&self, span: Span) -> impl Iterator<Item = (&str, &str)> {
        let mut rest = self.get(span);
        std::iter::from_fn(move || {
            let after_mark = rest.get(1..)?;
            let end = after_mark.bytes().position(|byte| byte == ATTACHMENT_MARK.as_bytes()[0]);
            let own;
            (own, rest) = after_mark.split_at(end.unwrap_or(after_mark.len()));
            let space = own.bytes().position(|byte| byte == b' ')?;
            Some((&own[..space], &own[space + 1..]))
        })
    }

    /// An instruction's `!dbg`.
    pub fn location(&self, value: ValueId) -> Option<&str> {
        self.attachments(value).find(|attachment| attachment.0 == "!dbg").map(|found| found.1)
    }
}
