//! Writes a body as LLVM IR, under the names and with the metadata of the text that it came from.

mod instructions;
mod metadata;
mod names;
mod promises;
mod records;
mod variables;

use crate::{Annotations, BlockId, Body, OriginRef, Origins, ValueId};
use metadata::FreshMetadata;
use names::Names;
use records::Records;

/// Reads the metadata of the module around a function.
pub trait MetadataSource {
    /// The operands of a tuple, each as it is written. `metadata` is `!12` or `!{...}`.
    fn operands(&self, metadata: &str) -> Vec<String>;
}

/// What to print.
#[derive(Clone, Copy)]
pub struct Printing<'a> {
    /// The function as it was read.
    pub source: &'a Body,
    /// How that was written.
    pub annotations: &'a Annotations,
    /// What passes made of it, if they changed it.
    pub revised: Option<(&'a Body, &'a Origins)>,
    /// Where loop ids and alias scopes are looked up.
    pub metadata: &'a dyn MetadataSource,
    /// The number of the first metadata node that copies need. The rest follow on.
    pub first_metadata_number: u32,
}

/// A function's text, followed by any metadata that it alone uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrintedFunction {
    /// The definition, followed by its new metadata.
    pub text: String,
    /// The numbers of that metadata.
    pub metadata_numbers: std::ops::Range<u32>,
    /// Each function that a pass made a call to: its name with the `@`, and a line that declares it.
    pub declarations: Vec<(String, String)>,
}

/// Prints one function.
pub fn print_function(printing: Printing<'_>) -> PrintedFunction {
    let body = printing.revised.map_or(printing.source, |(body, _)| body);
    let view = View { printing, body, origins: printing.revised.map(|(_, origins)| origins) };
    let mut printer = Printer {
        view,
        names: Names::choose(view),
        fresh: FreshMetadata::new(view),
        declarations: Vec::new(),
        out: String::with_capacity(printing.annotations.text.len() + body.value_count() * 48),
    };
    printer.function();
    let Printer { mut out, fresh, declarations, .. } = printer;
    let metadata_numbers = fresh.finish(&mut out);
    out.shrink_to_fit();
    PrintedFunction { text: out, metadata_numbers, declarations }
}

/// The body to print, with the way back to its source.
#[derive(Clone, Copy)]
struct View<'a> {
    printing: Printing<'a>,
    body: &'a Body,
    origins: Option<&'a Origins>,
}

impl<'a> View<'a> {
    #[inline]
    fn origin(self, value: ValueId) -> OriginRef<'a, ValueId> {
        self.origins.map_or(OriginRef::unchanged(value), |origins| origins.value(value))
    }

    #[inline]
    fn block_origin(self, block: BlockId) -> OriginRef<'a, BlockId> {
        self.origins.map_or(OriginRef::unchanged(block), |origins| origins.block(block))
    }

    /// The constant's text or the instruction's template, if it was read with one.
    #[inline]
    fn spelling(self, value: ValueId) -> Option<&'a str> {
        let source = self.origin(value).as_instance()?;
        Some(self.printing.annotations.spelling(source)).filter(|text| !text.is_empty())
    }
}

struct Printer<'a> {
    view: View<'a>,
    names: Names<'a>,
    fresh: FreshMetadata<'a>,
    declarations: Vec<(String, String)>,
    out: String,
}

impl Printer<'_> {
    fn function(&mut self) {
        let (body, annotations) = (self.view.body, self.view.printing.annotations);
        let parameters: Vec<ValueId> = body.parameters().collect();
        self.template(annotations.get(annotations.header), &parameters, &[]);
        self.out.push_str(" {\n");
        let mut records = Records::new(self.view);
        for block in body.blocks() {
            if block != body.entry() {
                self.out.push('\n');
            }
            if block != body.entry() || !self.names.entry_is_implicit {
                self.out.push_str(self.names.block(block));
                self.out.push_str(":\n");
            }
            for value in body.instructions(block) {
                if let Some(records) = &mut records {
                    records.write_before(value, self);
                }
                self.instruction(value);
                self.attachments(value);
                self.out.push('\n');
            }
        }
        self.out.push_str("}\n");
    }
}
