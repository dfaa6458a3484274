//! Writes the items that a front end has built, and that therefore have no text to take names from.

use std::fmt::Write;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::constants::write_string;
use super::{DebugLocation, ModuleReader, Printing, print_function, write_constant};
use crate::types::write_number;
use crate::{
    ATTACHMENT_MARK, Annotations, Body, Convention, Linkage, Signature, SourceFunction, Sources,
    Span, Symbols, Table, Type, ValueAnnotation, ValueId, Values,
};

/// The attachment that holds the place in the front end's own source where a call was built.
pub const BUILT_AT: &str = "!chrec.built";

/// The numbers of subprograms: above those that front ends use, and below those that passes make.
const SUBPROGRAM_NUMBERS: Range<u64> = 10_000_000..1_000_000_000;

/// A place in the program that a front end translates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourcePosition {
    /// The file's name.
    pub file: Arc<str>,
    /// Counted from one.
    pub line: u32,
    /// Counted from one; zero if it is not known.
    pub column: u16,
}

/// Where an instruction of a built function comes from.
#[derive(Clone, Debug)]
pub struct Site {
    /// The line of Rust that has built it.
    pub built_at: &'static std::panic::Location<'static>,
    /// What it has been translated from.
    pub position: Option<SourcePosition>,
}

/// Writes a function whose globals are all [named](crate::Editor::named_global). `name` comes with
/// its `@`.
pub fn print_definition<'a>(
    name: &str,
    linkage: Linkage,
    body: Body,
    site_of: impl Fn(ValueId) -> &'a Site,
) -> String {
    let first_position = body.all_instructions().find_map(|value| site_of(value).position.as_ref());
    let subprogram = first_position.map(|position| Subprogram::new(name, position));

    let mut annotations = numbered(&body);
    annotations.header.name = annotations.add(|out| out.push_str(name));
    annotations.header.linkage = annotations.add(|out| write_linkage(linkage, out));
    annotations.header.attributes = annotations.add(|out| body.header().attributes.write(out));
    if let Some(Subprogram { number, .. }) = &subprogram {
        annotations.header.attachments =
            annotations.add(|out| _ = write!(out, "{ATTACHMENT_MARK}!dbg !{number}"));
    }
    for value in body.all_instructions() {
        let site = site_of(value);
        annotations.values[value].attachments = annotations.add(|out| {
            if let Some(subprogram) = &subprogram {
                subprogram.attach_location(site.position.as_ref(), out);
            }
            if body.op(value).has_callee() {
                out.extend([ATTACHMENT_MARK, BUILT_AT, " !{!"]);
                write_string(site.built_at.to_string().as_bytes(), out);
                out.push('}');
            }
        });
    }

    let (body, symbols, ranges) = (Arc::new(body), Arc::default(), Table::default());
    let function = Arc::new(SourceFunction { body, symbols, annotations, ranges });
    let printed = print_function(Printing {
        body: &function.body,
        symbols: &function.symbols,
        sources: &Sources::of(Arc::clone(&function)),
        origins: None,
        module: &NoModule,
        first_metadata_number: 0,
    });
    let mut text = printed.text;
    if let Some(subprogram) = subprogram {
        subprogram.define(&mut text);
    }
    text
}

/// Writes a `declare`. `name` comes with its `@`.
pub fn print_declaration(name: &str, linkage: Linkage, signature: &Signature) -> String {
    let mut out = String::from("declare");
    write_linkage(linkage, &mut out);
    out.push(' ');
    if signature.convention != Convention::C {
        out.extend([signature.convention.keyword(), " "]);
    }
    signature.result.write(&mut out);
    signature.result_type.write(&mut out);
    out.extend([" ", name, "("]);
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

/// What the definition of a global variable says, besides its initialiser.
#[derive(Clone, Debug)]
pub struct VariableHeader {
    /// With its `@`.
    pub name: String,
    /// The type of what it holds.
    pub ty: Type,
    /// How it combines with others of its name.
    pub linkage: Linkage,
    /// Whether nothing writes it.
    pub is_constant: bool,
    /// Whether each thread has its own.
    pub is_thread_local: bool,
    /// The base-two logarithm of its alignment, if that is not the type's own.
    pub align: Option<u8>,
}

/// Writes a global variable. One that has no initialiser is defined elsewhere.
pub fn print_variable(header: &VariableHeader, initializer: Option<(&Values, ValueId)>) -> String {
    let mut out = format!("{} =", header.name);
    if header.linkage != Linkage::External || initializer.is_none() {
        out.extend([" ", header.linkage.keyword()]);
    }
    if header.is_thread_local {
        out.push_str(" thread_local");
    }
    out.push_str(if header.is_constant { " constant " } else { " global " });
    header.ty.write(&mut out);
    if let Some((constants, value)) = initializer {
        out.push(' ');
        write_constant(constants, &Symbols::default(), value, &mut out);
    }
    if let Some(align) = header.align {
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
    fn new(name: &'a str, start: &'a SourcePosition) -> Subprogram<'a> {
        let Range { start: first, end } = SUBPROGRAM_NUMBERS;
        Subprogram { number: first + FxBuildHasher.hash_one(name) % (end - first), name, start }
    }

    /// Line zero stands for no position.
    fn attach_location(&self, position: Option<&SourcePosition>, out: &mut String) {
        let (line, column) = position.map_or((0, 0), |position| (position.line, position.column));
        _ = write!(
            out,
            "{ATTACHMENT_MARK}!dbg !DILocation(line: {line}, column: {column}, scope: "
        );
        match position.filter(|position| position.file != self.start.file) {
            None => _ = write!(out, "!{})", self.number),
            Some(elsewhere) => {
                _ = write!(out, "!DILexicalBlockFile(scope: !{}, file: ", self.number);
                write_file(&elsewhere.file, out);
                out.push_str(", discriminator: 0))");
            }
        }
    }

    fn define(&self, out: &mut String) {
        // The name is escaped already, and has its quotes if it needs any.
        let (number, name) = (self.number, self.name[1..].trim_matches('"'));
        _ = write!(out, "!{number} = distinct !DISubprogram(name: \"{name}\", file: ");
        write_file(&self.start.file, out);
        _ = writeln!(out, ", line: {}, spFlags: DISPFlagDefinition)", self.start.line);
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
