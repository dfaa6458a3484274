//! Writes the items that a front end has built, and that therefore have no text to take names from.

use std::fmt::Write;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::constants::write_string;
use super::{DebugLocation, ModuleReader, Printer, Printing, write_constant};
use crate::types::write_number;
use crate::{
    ATTACHMENT_MARK, Annotations, Body, BuiltBody, BuiltContent, BuiltItem, BuiltVariable,
    Convention, Linkage, Name, Provider, Signature, SourceFunction, SourcePosition, Sources, Span,
    Symbols, Table, Type, ValueAnnotation, ValueId,
};

/// The attachment that holds the place in the front end's own source where a call was built.
pub const BUILT_AT: &str = "!chrec.built";

/// The numbers of subprograms: above those that front ends use, and below those that passes make.
const SUBPROGRAM_NUMBERS: Range<u64> = 10_000_000..1_000_000_000;

/// The text of a built item.
#[derive(Debug)]
pub(crate) struct PrintedItem {
    pub(crate) text: String,
    /// Where each parameter and instruction stands.
    pub(crate) ranges: Table<ValueId, Range<u32>>,
}

pub(crate) fn print_item(item: &BuiltItem) -> PrintedItem {
    let text = match &item.content {
        BuiltContent::Function(_, built) => return print_definition(item, built),
        BuiltContent::Declaration(signature) => print_declaration(item, signature),
        BuiltContent::Variable(variable) => print_variable(item, variable),
    };
    PrintedItem { text, ranges: Table::default() }
}

impl BuiltItem {
    /// The metadata node that the locations of a function lie in, if it has any: its name, and its
    /// text. That is an item of its own.
    pub fn subprogram(&self) -> Option<(Name, String)> {
        let subprogram = Subprogram::of(self, self.body()?)?;
        Some((format!("!{}", subprogram.number).into(), subprogram.definition()))
    }

    /// What the text of a function would say besides its code.
    pub fn annotations(&self, built: &BuiltBody) -> Annotations {
        let (body, subprogram) = (&built.body, Subprogram::of(self, built));
        let mut annotations = numbered(body);
        annotations.header.name = annotations.add(|out| out.push_str(&self.name));
        annotations.header.linkage = annotations.add(|out| write_linkage(self.linkage, out));
        annotations.header.attributes = annotations.add(|out| body.header().attributes.write(out));
        if let Some(Subprogram { number, .. }) = &subprogram {
            annotations.header.attachments =
                annotations.add(|out| _ = write!(out, "{ATTACHMENT_MARK}!dbg !{number}"));
        }
        for (value, site) in body.all_instructions().zip(&built.sites) {
            let has_callee = body.op(value).has_callee();
            if subprogram.is_none() && !has_callee {
                continue;
            }
            annotations.values[value].attachments = annotations.add(|out| {
                if let Some(subprogram) = &subprogram {
                    subprogram.attach_location(site.position.as_ref(), out);
                }
                if has_callee {
                    out.extend([ATTACHMENT_MARK, BUILT_AT, " !{!"]);
                    write_string(site.built_at.to_string().as_bytes(), out);
                    out.push('}');
                }
            });
        }
        annotations
    }
}

fn print_definition(item: &BuiltItem, built: &BuiltBody) -> PrintedItem {
    let function = Arc::new(SourceFunction {
        body: Arc::clone(&built.body),
        symbols: Arc::default(),
        annotations: item.annotations(built),
        provider: Provider::Text(Table::default()),
    });
    let sources = Sources::of(Arc::clone(&function));
    let mut printer = Printer::new(Printing {
        body: &function.body,
        symbols: &function.symbols,
        sources: &sources,
        origins: None,
        module: &NoModule,
        first_metadata_number: 0,
    });
    printer.header();
    let header = 0..printer.out.len() as u32;
    let mut ranges = Table::filled(built.body.parameters().len(), header);
    printer.blocks(|range| _ = ranges.push(range.start as u32..range.end as u32));
    PrintedItem { text: printer.out, ranges }
}

fn print_declaration(item: &BuiltItem, signature: &Signature) -> String {
    let mut out = String::from("declare");
    write_linkage(item.linkage, &mut out);
    out.push(' ');
    if signature.convention != Convention::C {
        out.extend([signature.convention.keyword(), " "]);
    }
    signature.result.write(&mut out);
    signature.result_type.write(&mut out);
    out.extend([" ", &item.name, "("]);
    let mut separator = "";
    for (ty, attributes) in signature.parameter_types.iter().zip(&signature.parameters) {
        out.push_str(std::mem::replace(&mut separator, ", "));
        ty.write(&mut out);
        out.push(' ');
        attributes.write(&mut out);
        out.pop();
    }
    if signature.is_variadic {
        out.extend([separator, "..."]);
    }
    out.push(')');
    signature.function.write(&mut out);
    out + "\n"
}

fn print_variable(item: &BuiltItem, variable: &BuiltVariable) -> String {
    let mut out = format!("{} =", item.name);
    if item.linkage != Linkage::External || variable.initializer.is_none() {
        out.extend([" ", item.linkage.keyword()]);
    }
    if variable.is_thread_local {
        out.push_str(" thread_local");
    }
    out.push_str(if variable.is_constant { " constant " } else { " global " });
    variable.ty.write(&mut out);
    if let Some(value) = variable.initializer {
        out.push(' ');
        write_constant(&variable.constants, &Symbols::default(), value, &mut out);
    }
    if let Some(align) = variable.align {
        out.push_str(", align ");
        write_number(&mut out, 1_u64 << align);
    }
    out + "\n"
}

fn write_linkage(linkage: Linkage, out: &mut String) {
    if linkage != Linkage::External {
        out.extend([" ", linkage.keyword()]);
    }
}

/// Annotations that number the values and blocks in order, as LLVM does.
fn numbered(body: &Body) -> Annotations {
    let (mut annotations, mut numbers) = (Annotations::default(), 0_u32..);
    let mut next_name = |annotations: &mut Annotations| {
        annotations.add(|out| write_number(out, numbers.next().expect("the range has no end")))
    };
    for _ in body.parameters() {
        let name = next_name(&mut annotations);
        annotations.values.push(ValueAnnotation { name, ..ValueAnnotation::default() });
    }
    for block in body.blocks() {
        let name = next_name(&mut annotations);
        annotations.block_names.push(name);
        for value in body.instructions(block) {
            let has_result = *body.ty(value) != Type::Void;
            let name = if has_result { next_name(&mut annotations) } else { Span::default() };
            annotations.values.push(ValueAnnotation { name, ..ValueAnnotation::default() });
        }
    }
    annotations
}

/// The `!DISubprogram` that a function's locations lie in.
struct Subprogram<'a> {
    /// It follows from the function's name, so that a new version replaces the old one's node.
    number: u64,
    name: &'a str,
    start: &'a SourcePosition,
}

impl<'a> Subprogram<'a> {
    fn of(item: &'a BuiltItem, built: &'a BuiltBody) -> Option<Subprogram<'a>> {
        let (name, Range { start: first, end }) = (item.name.as_str(), SUBPROGRAM_NUMBERS);
        let start = built.sites.iter().find_map(|site| site.position.as_ref())?;
        Some(Subprogram {
            number: first + FxBuildHasher.hash_one(name) % (end - first),
            name,
            start,
        })
    }

    /// Each location names its own file, since two functions may happen to get one number. Line
    /// zero stands for no position.
    fn attach_location(&self, position: Option<&SourcePosition>, out: &mut String) {
        let number = self.number;
        out.extend([ATTACHMENT_MARK, "!dbg !DILocation("]);
        let Some(SourcePosition { file, line, column }) = position else {
            _ = write!(out, "line: 0, scope: !{number})");
            return;
        };
        _ = write!(out, "line: {line}, column: {column}, ");
        _ = write!(out, "scope: !DILexicalBlockFile(scope: !{number}, file: ");
        write_file(file, out);
        out.push_str(", discriminator: 0))");
    }

    fn definition(&self) -> String {
        // The name is escaped already, and has its quotes if it needs any.
        let (number, name) = (self.number, self.name[1..].trim_matches('"'));
        let mut out = format!("!{number} = distinct !DISubprogram(name: \"{name}\", file: ");
        write_file(&self.start.file, &mut out);
        _ = writeln!(out, ", line: {}, spFlags: DISPFlagDefinition)", self.start.line);
        out
    }
}

fn write_file(file: &str, out: &mut String) {
    out.push_str("!DIFile(filename: ");
    write_string(file.as_bytes(), out);
    out.push_str(", directory: \"\")");
}

/// A function that no pass has changed is written without a look at its module.
struct NoModule;

impl ModuleReader for NoModule {
    fn operands(&self, _: &str) -> &[String] {
        &[]
    }

    fn location(&self, _: &str) -> Option<&DebugLocation> {
        None
    }

    fn has_sized_lifetime_markers(&self) -> bool {
        false
    }
}
