//! The meaning of the metadata that the optimiser reads.

use std::hash::BuildHasher;
use std::sync::Arc;

use chrec_ir::{AccessTag, Int, LoopHints, MetadataSource, Notes, UnrollHint};
use chrec_syntax::{Node, SyntaxKind, parse, parse_metadata, spell};
use salsa::Database;

use crate::Module;
use crate::item::well_formed;
use crate::module::{Name, named_item};
use crate::numbers::integer;

/// Lets the printer read a module's metadata.
#[derive(Clone, Copy)]
pub struct ModuleMetadata<'db> {
    /// The database that holds the module.
    pub db: &'db dyn Database,
    /// The module whose nodes are read.
    pub module: Module,
}

impl MetadataSource for ModuleMetadata<'_> {
    fn operands(&self, metadata: &str) -> Vec<String> {
        operands(self.db, Name::new(self.db, self.module, metadata)).to_vec()
    }
}

/// The operands of a tuple; none for any other metadata.
#[salsa::tracked(returns(deref))]
pub(crate) fn operands<'db>(db: &'db dyn Database, metadata: Name<'db>) -> Vec<String> {
    let inline = metadata.text(db).starts_with("!{");
    let tree = match inline {
        true => parse_metadata(metadata.text(db)),
        false => parse(named_item(db, metadata).map_or("", |item| item.text(db))),
    };
    let holder =
        if inline { Some(tree.root()) } else { well_formed(&tree, SyntaxKind::MetadataDefinition) };
    let tuple = holder
        .and_then(|holder| holder.child(SyntaxKind::Metadata))
        .filter(|node| node.word(1) == "{");
    let spelled = |operand: Node<'_>| {
        let mut text = String::new();
        spell(operand, &mut text, |_| None);
        text
    };
    tuple.into_iter().flat_map(Node::children).map(spelled).collect()
}

/// `i32 7` as a number.
fn typed_integer(operand: &str) -> Option<Int> {
    let (ty, value) = operand.split_once(' ')?;
    integer(value, ty.strip_prefix('i')?.parse().ok().filter(|&width| width > 0)?)
}

/// One range that holds all those of a `!range`.
#[salsa::tracked(returns(copy))]
pub(crate) fn value_range<'db>(db: &'db dyn Database, metadata: Name<'db>) -> Option<(Int, Int)> {
    let bounds: Vec<Int> =
        operands(db, metadata).iter().map(|bound| typed_integer(bound)).collect::<Option<_>>()?;
    let (low, end) = (*bounds.first()?, *bounds.last()?);
    let well_formed =
        bounds.len().is_multiple_of(2) && bounds.iter().all(|bound| bound.width() == low.width());
    (well_formed && low != end).then(|| (low, end - Int::one(low.width())))
}

#[salsa::tracked(returns(deref))]
pub(crate) fn branch_weights<'db>(db: &'db dyn Database, metadata: Name<'db>) -> Vec<u32> {
    match operands(db, metadata) {
        [kind, weights @ ..] if kind == "!\"branch_weights\"" => weights
            .iter()
            .filter_map(|weight| Some(typed_integer(weight)?.unsigned() as u32))
            .collect(),
        _ => Vec::new(),
    }
}

#[salsa::tracked(returns(copy))]
pub(crate) fn loop_hints<'db>(db: &'db dyn Database, metadata: Name<'db>) -> LoopHints {
    let mut hints = LoopHints::default();
    for property in operands(db, metadata).iter().skip(1) {
        let [name, rest @ ..] = operands(db, Name::new(db, metadata.module(db), property.as_str()))
        else {
            continue;
        };
        let number =
            rest.first().and_then(|number| u32::try_from(typed_integer(number)?.unsigned()).ok());
        let unroll = match (name.trim_matches(['!', '"']).strip_prefix("llvm.loop."), number) {
            (Some("unroll.disable"), _) | (Some("unroll.count"), Some(1)) => UnrollHint::Disable,
            (Some("unroll.count"), Some(count @ 2..)) => UnrollHint::Count(count),
            (Some("unroll.full"), _) => UnrollHint::Full,
            (Some("unroll.enable"), _) if hints.unroll == UnrollHint::Unspecified => {
                UnrollHint::Enable
            }
            (name, number) => {
                match name {
                    Some("unroll.runtime.disable") => hints.no_runtime_unroll = true,
                    Some("disable_nonforced") => hints.only_forced = true,
                    Some("mustprogress") => hints.must_progress = true,
                    Some("peeled.count") => hints.peeled = number.unwrap_or(0),
                    _ => {}
                }
                continue;
            }
        };
        if hints.unroll != UnrollHint::Disable {
            hints.unroll = unroll;
        }
    }
    hints
}

/// How deeply the types of a `!tbaa` may nest. It also ends a walk round a cycle.
const MAX_TYPE_DEPTH: usize = 32;

/// Notes that hold the meaning of a `!tbaa` tag, for all accesses with that tag to share.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn access_notes<'db>(db: &'db dyn Database, tag: Name<'db>) -> Option<Arc<Notes>> {
    let node = |text: &str| Name::new(db, tag.module(db), text);
    let number = |text: &String| u64::try_from(typed_integer(text)?.unsigned()).ok();
    let is_string = |text: &String| text.starts_with("!\"");
    let (mut ty, mut offset, accessed) = match operands(db, tag) {
        // In the oldest form, a scalar type is its own tag.
        [name, ..] if is_string(name) => (tag, 0, tag),
        [base, accessed, offset, ..] => (node(base), number(offset)?, node(accessed)),
        _ => return None,
    };
    let mut path = Vec::new();
    let mut reached = false;
    while path.len() < MAX_TYPE_DEPTH {
        let (name, members) = operands(db, ty).split_first().filter(|parts| is_string(parts.0))?;
        let offsets: Vec<u64> = match members.len() {
            // A scalar names only its parent, and perhaps says that it is immutable.
            1 | 2 => vec![0],
            _ => members.iter().skip(1).step_by(2).map(number).collect::<Option<_>>()?,
        };
        path.push((rustc_hash::FxBuildHasher.hash_one((name, &offsets)), offset));
        reached |= ty == accessed;
        if members.is_empty() {
            let access = (reached && offset == 0).then(|| AccessTag { path: path.into() })?;
            return Some(Arc::new(Notes { access: Some(access), ..Notes::default() }));
        }
        let member = offsets.iter().rposition(|&start| start <= offset)?;
        (ty, offset) = (node(&members[2 * member]), offset - offsets[member]);
    }
    None
}
