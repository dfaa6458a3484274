//! Writes a body as LLVM IR, under the names and with the metadata of the text that it came from.

mod attachments;
mod calls;
mod constants;
mod instructions;
mod items;
mod names;
mod new_metadata;
mod records;
mod variables;

use crate::{
    Annotations, BlockId, Body, Convention, Global, OriginRef, Origins, Sources, Symbols, Value,
    ValueId,
};
pub use constants::write_constant;
pub use items::BUILT_AT;
pub(crate) use items::{PrintedItem, print_item};
use names::Names;
use new_metadata::NewMetadata;
use records::Records;

/// What comes before each instruction.
const INDENT: &str = "  ";

/// What the printer asks of the module around a function.
pub trait ModuleReader {
    /// The operands of a tuple, each as it is written. `metadata` is `!12` or `!{...}`.
    fn operands(&self, metadata: &str) -> &[String];

    /// What a `!DILocation` says. `metadata` is `!12` or the node itself.
    fn location(&self, metadata: &str) -> Option<&DebugLocation>;

    /// Whether the module declares the lifetime markers with a size, as LLVM did before 22.
    fn has_sized_lifetime_markers(&self) -> bool;
}

/// A `!DILocation`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DebugLocation {
    /// Its fields as they are written, but for `inlinedAt`.
    pub fields: String,
    /// Its `inlinedAt`.
    pub inlined_at: Option<String>,
}

/// What to print.
#[derive(Clone, Copy)]
pub struct Printing<'a> {
    /// The function or the nest.
    pub body: &'a Body,
    /// The names of its symbols.
    pub symbols: &'a Symbols,
    /// The functions that it comes from, as they were read.
    pub sources: &'a Sources,
    /// How it relates to those. `None` if it is the first of them.
    pub origins: Option<&'a Origins>,
    /// Where metadata is looked up.
    pub module: &'a dyn ModuleReader,
    /// The number of the first metadata node that has to be made. The rest follow on.
    pub first_metadata_number: u32,
}

/// A function's text, followed by any metadata that it alone uses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrintedFunction {
    /// The definition, followed by its new metadata.
    pub text: String,
    /// The numbers of that metadata.
    pub metadata_numbers: std::ops::Range<u32>,
    /// Each function that a pass made a call to, and each table that one made: its name with the `@`,
    /// and a line that declares or defines it.
    pub declarations: Vec<(String, String)>,
}

/// Prints one function.
pub fn print_function(view: Printing<'_>) -> PrintedFunction {
    let mut printer = Printer::new(view);
    printer.header();
    printer.blocks(|_| {});
    printer.define_tables();
    let Printer { mut out, metadata, declarations, .. } = printer;
    let metadata_numbers = metadata.finish(&mut out);
    out.shrink_to_fit();
    PrintedFunction { text: out, metadata_numbers, declarations }
}

/// An instruction as it was read.
#[derive(Clone, Copy)]
struct Written<'a> {
    /// Its id in its own function.
    id: ValueId,
    value: Value<'a>,
    annotations: &'a Annotations,
}

impl<'a> Printing<'a> {
    /// Those of the function itself.
    fn annotations(self) -> &'a Annotations {
        &self.sources.function().annotations
    }

    #[inline]
    fn origin(self, value: ValueId) -> OriginRef<'a, ValueId> {
        self.origins.map_or(OriginRef::unchanged(value), |origins| origins.value(value))
    }

    #[inline]
    fn block_origin(self, block: BlockId) -> OriginRef<'a, BlockId> {
        self.origins.map_or(OriginRef::unchanged(block), |origins| origins.block(block))
    }

    /// The instruction of the text that `source` is.
    #[inline]
    fn written(self, source: ValueId) -> Written<'a> {
        let (frame, id) = self.sources.locate(source);
        Written { id, value: frame.function.body.get(id), annotations: &frame.function.annotations }
    }
}

struct Printer<'a> {
    view: Printing<'a>,
    names: Names<'a>,
    metadata: NewMetadata<'a>,
    declarations: Vec<(String, String)>,
    out: String,
}

impl<'a> Printer<'a> {
    fn new(view: Printing<'a>) -> Printer<'a> {
        let estimate = view.body.value_count() * 48 + view.annotations().text.len();
        Printer {
            view,
            names: Names::choose(view),
            metadata: NewMetadata::new(view),
            declarations: Vec::new(),
            out: String::with_capacity(estimate),
        }
    }

    fn header(&mut self) {
        let (body, annotations) = (self.view.body, self.view.annotations());
        let (header, written) = (body.header(), annotations.header);
        if header.is_nest {
            self.out.extend(["nest in ", annotations.get(written.name)]);
            return self.parameters();
        }
        self.out.extend(["define", annotations.get(written.linkage), " "]);
        if header.convention != Convention::C {
            self.out.extend([header.convention.keyword(), " "]);
        }
        header.result_attributes.write(&mut self.out);
        header.result.write(&mut self.out);
        self.out.extend([" ", annotations.get(written.name)]);
        self.parameters();
        self.out.push_str(annotations.get(written.address));
        match header.attributes.additions_to(&self.view.sources.function().body.header().attributes)
        {
            Some(additions) => {
                additions.write(&mut self.out);
                self.out.push_str(annotations.get(written.attributes));
            }
            None => header.attributes.write(&mut self.out),
        }
        self.out.push_str(annotations.get(written.placement));
        if let Some(personality) = body.roots().personality {
            self.out.push_str(" personality ");
            self.typed(personality);
        }
        for (kind, metadata) in annotations.attachments_in(written.attachments) {
            self.out.extend([" ", kind, " ", metadata]);
        }
    }

    /// Defines the constant tables that passes have made.
    fn define_tables(&mut self) {
        let body = self.view.body;
        for constant in body.constants().map(|constant| body.get(constant)) {
            if let Some(Global { name: Some(name), contents: Some(contents), .. }) =
                constant.global()
            {
                let mut line = format!(
                    "{name} = private unnamed_addr constant [{} x i8] ",
                    contents.bytes().len()
                );
                constants::write_bytes(contents.bytes(), &mut line);
                line += &format!(", align {}\n", 1_u64 << constant.known_align().unwrap_or(0));
                self.declarations.push((name.to_string(), line));
            }
        }
    }

    fn parameters(&mut self) {
        let body = self.view.body;
        self.out.push('(');
        let mut separator = "";
        for parameter in body.parameters() {
            self.out.push_str(std::mem::replace(&mut separator, ", "));
            self.with_attributes(parameter, body.get(parameter).attributes());
        }
        if body.header().is_variadic {
            self.out.extend([separator, "..."]);
        }
        self.out.push(')');
    }

    /// `note_range` is told where each instruction has come to stand.
    fn blocks(&mut self, mut note_range: impl FnMut(std::ops::Range<usize>)) {
        let body = self.view.body;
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
                let start = self.out.len() + INDENT.len();
                self.instruction(value);
                self.attachments(value);
                note_range(start..self.out.len());
                self.out.push('\n');
            }
        }
        self.out.push_str("}\n");
    }
}
