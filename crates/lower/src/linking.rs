//! What a function or a variable tells the linker.

use chrec_ir::{BuiltContent, BuiltItem, Linkage};
use chrec_syntax::{ItemKind, Node, SyntaxKind, parse_header, parse_variable, unescape};
use salsa::Database;
use smol_str::SmolStr;

use crate::lowerer::with_canonical_name;
use crate::{Item, Source};

/// How a function or a variable is linked and where it is put.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement {
    /// How it combines with others of its name.
    pub linkage: Linkage,
    /// Its stated alignment, in bytes.
    pub align: Option<u64>,
    /// The name of its section, without quotes.
    pub section: Option<SmolStr>,
    /// The name of its comdat, with the `$`.
    pub comdat: Option<SmolStr>,
    /// `dso_local`, or a linkage or visibility that implies it.
    pub is_dso_local: bool,
    /// `thread_local`
    pub is_thread_local: bool,
    /// `unnamed_addr`: its address means nothing, only its content.
    pub is_unnamed: bool,
    /// `externally_initialized`
    pub is_externally_initialized: bool,
    /// `prefix`, `prologue` or `gc`, whichever comes first.
    pub extra: Option<&'static str>,
}

/// Which part of a header an attribute belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HeaderPart {
    Linkage,
    Address,
    Placement,
    Personality,
    Attributes,
}

impl HeaderPart {
    #[inline]
    pub(crate) fn of(word: &str) -> HeaderPart {
        match word {
            "dso_local" | "dso_preemptable" | "default" | "hidden" | "protected" | "dllimport"
            | "dllexport" => HeaderPart::Linkage,
            "unnamed_addr" | "local_unnamed_addr" | "addrspace" => HeaderPart::Address,
            "section" | "partition" | "comdat" | "align" | "gc" | "prefix" | "prologue" => {
                HeaderPart::Placement
            }
            "personality" => HeaderPart::Personality,
            _ if Linkage::from_keyword(word).is_some() => HeaderPart::Linkage,
            _ => HeaderPart::Attributes,
        }
    }
}

/// The placement of a function or a variable. An item with errors gives what can be read of it.
#[salsa::tracked]
pub fn placement(db: &dyn Database, item: Item) -> Placement {
    if let Source::Built(built) = item.source(db) {
        return Placement::of_built(built);
    }
    let name = item.name(db).as_deref().unwrap_or("@");
    if item.kind(db) == ItemKind::Variable {
        let tree = parse_variable(item.text(db));
        return Placement::of(tree.root().child(SyntaxKind::Variable), name);
    }
    let tree = parse_header(item.text(db));
    let mut placement = Placement::of(tree.root().child(SyntaxKind::Header), name);
    // The header alone ends before any constant, whose braces could be taken for the body's.
    let rest = item.text(db)[tree.root().range().end as usize..].trim_start();
    let extra = ["prefix", "prologue"].into_iter().find(|word| rest.starts_with(word));
    placement.extra = placement.extra.or(extra);
    placement
}

impl Placement {
    pub(crate) fn of(holder: Option<Node<'_>>, name: &str) -> Placement {
        let mut placement = Placement {
            linkage: Linkage::External,
            align: None,
            section: None,
            comdat: None,
            is_dso_local: false,
            is_thread_local: false,
            is_unnamed: false,
            is_externally_initialized: false,
            extra: None,
        };
        for node in holder.into_iter().flat_map(|holder| holder.children_of(SyntaxKind::Attribute))
        {
            placement.read(node, name);
        }
        placement.is_dso_local |= placement.linkage.is_local();
        placement
    }

    pub(crate) fn of_built(built: &BuiltItem) -> Placement {
        let linkage = built.linkage;
        let mut placement =
            Placement { linkage, is_dso_local: linkage.is_local(), ..Placement::of(None, "@") };
        if let BuiltContent::Variable(variable) = &built.content {
            placement.align = variable.align.map(|logarithm| 1 << logarithm);
            placement.is_thread_local = variable.is_thread_local;
        }
        placement
    }

    fn read(&mut self, node: Node<'_>, name: &str) {
        match node.word(0) {
            "align" => self.align = node.word(1).parse().or(node.word(2).parse()).ok(),
            "section" => {
                self.section = Some(String::from_utf8_lossy(&unescape(node.word(1))).into())
            }
            "comdat" if node.word(2).is_empty() => {
                self.comdat = Some(["$", &name[1..]].concat().into())
            }
            "comdat" => self.comdat = Some(with_canonical_name(node.word(2)).into()),
            "dso_local" | "hidden" | "protected" => self.is_dso_local = true,
            "thread_local" => self.is_thread_local = true,
            "unnamed_addr" => self.is_unnamed = true,
            "externally_initialized" => self.is_externally_initialized = true,
            "gc" => self.extra = Some("gc"),
            word => self.linkage = Linkage::from_keyword(word).unwrap_or(self.linkage),
        }
    }
}
