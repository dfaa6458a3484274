//! Reads one item.

use std::ops::Range;
use std::sync::Arc;

use chrec_ir::{BuiltContent, BuiltItem, SourceFunction};
use chrec_syntax::{
    ItemKind, Node, SyntaxError, SyntaxKind, Token, Tree, canonical_name, parse, parse_variable,
    spell,
};
use salsa::{Accumulator, Database};

use crate::built::Binder;
use crate::lowerer::{Lowerer, with_canonical_name};
use crate::{Extent, Item, Module, Names, Read, Source, types};

/// Something wrong in an item. The offsets are into the item's own text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItemError {
    /// What sort of fault it is.
    pub kind: ErrorKind,
    /// The bytes at fault.
    pub range: Range<u32>,
    /// What is wrong with them.
    pub message: String,
}

/// What sort of error something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text does not follow the grammar.
    Syntax,
    /// It breaks another rule of the LangRef, such as one of types or of dominance.
    Invalid,
    /// A name is used or asked for that nothing defines.
    MissingSymbol,
    /// It is valid IR that chrec does not read, or that the JIT does not compile.
    Unsupported,
    /// The request does not fit the module, as a call with the wrong types does not.
    Request,
    /// The operating system has refused something, such as memory.
    System,
    /// A user's pass has panicked, or has made IR that is not well formed.
    Pass,
    /// A bug in chrec.
    Bug,
}

impl ItemError {
    /// An error at these bytes of its item.
    pub fn new(kind: ErrorKind, range: Range<u32>, message: impl Into<String>) -> ItemError {
        ItemError { kind, range, message: message.into() }
    }

    /// The same error in a text that has so many more bytes before it.
    pub fn shifted(self, offset: u32) -> ItemError {
        ItemError { range: offset + self.range.start..offset + self.range.end, ..self }
    }
}

impl From<SyntaxError> for ItemError {
    fn from(error: SyntaxError) -> ItemError {
        let kind = if error.is_limit { ErrorKind::Unsupported } else { ErrorKind::Syntax };
        ItemError::new(kind, error.range, error.message)
    }
}

/// What an item says.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct ReadItem {
    /// The function that it defines, unless there are errors.
    pub function: Option<Arc<SourceFunction>>,
    /// Any other item that was given as text, as it is to be written.
    pub text: String,
    /// Errors of syntax, types and local names, in the order of the text.
    pub errors: Vec<ItemError>,
    /// The names in it whose meaning was not needed, but which must be defined.
    pub(crate) references: Vec<Range<u32>>,
}

/// Parses and lowers an item.
#[salsa::tracked]
pub fn read_item(db: &dyn Database, module: Module, item: Item) -> ReadItem {
    if let Some(name) = item.name(db) {
        Read { name: name.clone(), extent: Extent::Whole }.accumulate(db);
    }
    ReadItem::of(db, module, item)
}

impl ReadItem {
    /// As [`read_item`], but the result is the caller's to drop.
    pub fn of(db: &dyn Database, module: Module, item: Item) -> ReadItem {
        let _span = tracing::debug_span!("read_item", name = item.name(db).as_deref()).entered();
        let mut read = ReadItem::default();
        read_into(db, module, item, &mut read);
        read
    }
}

/// Adds to the text and the references of `read`, and sets its errors.
pub(crate) fn read_into(db: &dyn Database, module: Module, item: Item, read: &mut ReadItem) {
    let tree = match item.source(db) {
        Source::Text(text) if item.kind(db) == ItemKind::Variable => parse_variable(text),
        Source::Text(text) => parse(text),
        // The type of a callee then depends on the layout, which the builder has not known.
        Source::Built(built)
            if built.body().is_some() && types::data_layout(db, module).program_space != 0 =>
        {
            parse(built.text())
        }
        Source::Built(built) => return read_built(db, module, built, read),
    };
    if !tree.errors.is_empty() {
        read.errors = tree.errors.into_iter().map(ItemError::from).collect();
        return;
    }
    let defines = item.kind(db) == ItemKind::Definition;
    add_references(tree.root(), tree.root().tokens(), defines, &mut read.references);
    for node in tree.root().children().filter(|node| node.kind() != SyntaxKind::UseListOrder) {
        if !defines {
            spell(node, &mut read.text, |_| None);
            read.text.push('\n');
        }
        if matches!(node.kind(), SyntaxKind::MetadataDefinition | SyntaxKind::AttributeGroup) {
            continue;
        }
        let mut lowerer = Lowerer::new(db, module);
        match node.kind() {
            SyntaxKind::Function if defines => {
                read.function = lowerer.function(node).ok().map(Arc::new)
            }
            SyntaxKind::Variable => _ = lowerer.variable(node),
            SyntaxKind::Directive if node.word(1) == "datalayout" => {
                if let Err(message) = types::parse_layout(db, module) {
                    _ = lowerer.error::<()>(node, message);
                }
            }
            _ => {
                let types = node.descendants().filter(|part| part.kind() == SyntaxKind::Type);
                types.for_each(|ty| _ = lowerer.ty(ty));
            }
        }
        read.errors.append(&mut lowerer.errors);
    }
    read.errors.sort_by_key(|error| error.range.start);
    read.errors.dedup();
}

/// Adds the names among some tokens of `root` that lowering does not always look up.
fn add_references(root: Node<'_>, tokens: &[Token], defines: bool, found: &mut Vec<Range<u32>>) {
    for &token in tokens {
        let is_reference = match token.kind {
            SyntaxKind::MetadataId | SyntaxKind::ComdatName => true,
            SyntaxKind::Global => !defines,
            // The search spares a table of numbers the lexer.
            SyntaxKind::Elements if root.text_of(token).contains('@') => {
                add_references(root, &root.lex_elements(token), defines, found);
                false
            }
            _ => false,
        };
        // The first token of an item names the item itself.
        if is_reference && token.start > 0 {
            found.push(token.start..token.end);
        }
    }
}

fn read_built(db: &dyn Database, module: Module, built: &Arc<BuiltItem>, read: &mut ReadItem) {
    let mut binder = Binder::new(db, module, built);
    match &built.content {
        BuiltContent::Function(_, body) => read.function = binder.function(body).map(Arc::new),
        BuiltContent::Declaration(signature) => _ = binder.signature(signature),
        BuiltContent::Variable(variable) => _ = binder.variable(variable),
    }
    read.errors = binder.errors;
}

/// The item's uses of names that nothing defines, and its own name if that is taken.
///
/// This stands apart from [`read_item`] because it depends on every name in the module.
pub fn reference_errors(
    db: &dyn Database,
    module: Module,
    item: Item,
    read: &ReadItem,
) -> Vec<ItemError> {
    errors_in_names(db, module.names(db), item, &read.references)
}

/// What [`reference_errors`] rests on besides the item itself. Salsa sees only that it reads all names.
pub fn item_reads(db: &dyn Database, module: Module, item: Item) -> impl Iterator<Item = Read> {
    read_item(db, module, item).references.iter().map(move |range| Read {
        name: with_canonical_name(&item.text(db)[range.start as usize..range.end as usize]).into(),
        extent: Extent::Interface,
    })
}

pub(crate) fn errors_in_names(
    db: &dyn Database,
    names: &Names,
    item: Item,
    references: &[Range<u32>],
) -> Vec<ItemError> {
    let mut errors = Vec::new();
    // LLVM merges attribute groups of one number, and takes the last layout; both are mistakes.
    if let Some(name) = item.name(db).as_ref().filter(|&name| names.get(name) != Some(&item)) {
        let text = item.text(db);
        let start = text.find(name.as_str()).unwrap_or(0);
        let length = if text[start..].starts_with(name.as_str()) { name.len() } else { 0 };
        let range = start as u32..(start + length) as u32;
        errors.push(ItemError::new(
            ErrorKind::Invalid,
            range,
            format!("`{name}` is defined twice"),
        ));
    }
    for range in references {
        let name = &item.text(db)[range.start as usize..range.end as usize];
        let canonical = || [&name[..1], &canonical_name(&name[1..])].concat();
        if !names.contains_key(name) && !names.contains_key(canonical().as_str()) {
            errors.push(ItemError::new(
                ErrorKind::MissingSymbol,
                range.clone(),
                format!("`{name}` is not defined"),
            ));
        }
    }
    errors
}

/// The item's node, if it has no syntax errors and is of this kind.
pub(crate) fn well_formed<'t>(tree: &'t Tree<'t>, kind: SyntaxKind) -> Option<Node<'t>> {
    tree.root().child(kind).filter(|_| tree.errors.is_empty())
}
