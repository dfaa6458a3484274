//! The meaning of the metadata that the optimiser reads.

use chrec_ir::{
    AccessTag, DebugLocation, Detail, Int, LoopHints, ModuleReader, Payload, SharedDetail,
    UnrollHint, VALUE_HOLE, VectorizeHint,
};
use chrec_syntax::{Node, SyntaxKind, parse, parse_metadata, spell};
use salsa::Database;
use std::hash::BuildHasher;

use crate::Module;
use crate::item::well_formed;
use crate::lowerer::spelled;
use crate::module::{Name, named_item};
use crate::numbers::integer;
use crate::symbols::symbol;

/// Lets the printer read a module's metadata.
#[derive(Clone, Copy)]
pub struct ModuleMetadata<'db> {
    /// The database that holds the module.
    pub db: &'db dyn Database,
    /// The module whose nodes are read.
    pub module: Module,
}

impl ModuleReader for ModuleMetadata<'_> {
    fn operands(&self, metadata: &str) -> &[String] {
        operands(self.db, Name::new(self.db, self.module, metadata))
    }

    fn location(&self, metadata: &str) -> Option<&DebugLocation> {
        debug_location(self.db, Name::new(self.db, self.module, metadata))
    }

    fn has_sized_lifetime_markers(&self) -> bool {
        ["@llvm.lifetime.start.p0", "@llvm.lifetime.end.p0"].into_iter().any(|name| {
            match symbol(self.db, Name::new(self.db, self.module, name))
                .map(|detail| &detail.payload)
            {
                Some(Payload::Global(global)) => {
                    global.signature.as_ref().is_some_and(|own| own.parameters.len() == 2)
                }
                _ => false,
            }
        })
    }
}

/// What `read` makes of a node, which is given by its number or in place.
pub(crate) fn with_node<'db, T>(
    db: &'db dyn Database,
    metadata: Name<'db>,
    read: impl FnOnce(Node<'_>) -> Option<T>,
) -> Option<T> {
    let text = metadata.text(db);
    if text.as_bytes().get(1).is_some_and(|first| first.is_ascii_digit()) {
        let tree = parse(named_item(db, metadata)?.text(db));
        return read(
            well_formed(&tree, SyntaxKind::MetadataDefinition)?.child(SyntaxKind::Metadata)?,
        );
    }
    read(well_formed(&parse_metadata(text), SyntaxKind::Metadata)?)
}

/// The offset at which the value of a field such as `line:` starts to be looked for.
pub(crate) fn end_of_label(node: Node<'_>, label: &str) -> Option<u32> {
    node.own_tokens().find(|&token| node.text_of(token) == label).map(|token| token.end)
}

/// The first node after a field's label.
pub(crate) fn node_after<'t>(node: Node<'t>, label: &str) -> Option<Node<'t>> {
    let end = end_of_label(node, label)?;
    node.children().find(|child| child.range().start >= end)
}

/// The operands of a tuple; none for any other metadata.
#[salsa::tracked(returns(deref))]
pub(crate) fn operands<'db>(db: &'db dyn Database, metadata: Name<'db>) -> Vec<String> {
    let read = |node: Node<'_>| {
        (node.word(1) == "{")
            .then(|| node.children().map(|operand| spelled(operand).into_owned()).collect())
    };
    with_node(db, metadata, read).unwrap_or_default()
}

#[salsa::tracked(returns(as_ref))]
fn debug_location<'db>(db: &'db dyn Database, metadata: Name<'db>) -> Option<DebugLocation> {
    with_node(db, metadata, |node| {
        let outer = node_after(node, "inlinedAt:");
        let mut text = String::new();
        let is_outer = |part: Node<'_>| outer.is_some_and(|outer| outer.range() == part.range());
        spell(node, &mut text, |part| is_outer(part).then_some(VALUE_HOLE));
        let fields = text.strip_prefix("!DILocation(")?.strip_suffix(')')?.split(", ");
        let fields: Vec<&str> = fields.filter(|field| !field.ends_with(VALUE_HOLE)).collect();
        let inlined_at =
            outer.map(|outer| spelled(outer).into_owned()).filter(|text| text != "null");
        Some(DebugLocation { fields: fields.join(", "), inlined_at })
    })
}

/// The scopes in a list, each as its domain and itself.
#[salsa::tracked(returns(deref))]
pub(crate) fn scope_list<'db>(db: &'db dyn Database, list: Name<'db>) -> Vec<(String, String)> {
    let with_domain = |scope: &String| {
        let domain = operands(db, Name::new(db, list.module(db), scope.as_str())).get(1)?;
        Some((domain.clone(), scope.clone()))
    };
    operands(db, list).iter().map(with_domain).collect::<Option<_>>().unwrap_or_default()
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

/// `None` for a node that only says where the loop is. Passes keep a latch that has hints in place,
/// and debug information must not change the code.
#[salsa::tracked(returns(copy))]
pub(crate) fn loop_hints<'db>(db: &'db dyn Database, metadata: Name<'db>) -> Option<LoopHints> {
    let properties = operands(db, metadata).get(1..).unwrap_or_default();
    let is_location = |property: &String| {
        operands(db, Name::new(db, metadata.module(db), property.as_str())).is_empty()
    };
    if !properties.is_empty() && properties.iter().all(is_location) {
        return None;
    }
    let mut hints = LoopHints::default();
    for property in properties {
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
                    Some("isvectorized") if number != Some(0) => {
                        hints.vectorize = VectorizeHint::Done;
                    }
                    Some("vectorize.enable") if hints.vectorize != VectorizeHint::Done => {
                        let is_off = rest.first().is_some_and(|flag| flag == "i1 false");
                        hints.vectorize = match is_off || number == Some(0) {
                            true => VectorizeHint::Disable,
                            false => VectorizeHint::Enable,
                        };
                    }
                    Some("vectorize.width") => {
                        hints.vector_width = number.filter(|&lanes| lanes > 0)
                    }
                    Some("interleave.count") => {
                        hints.interleave_count = number.filter(|&count| count > 0);
                    }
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
    Some(hints)
}

/// How deeply the types of a `!tbaa` may nest. It also ends a walk round a cycle.
const MAX_TYPE_DEPTH: usize = 32;

/// A type of `!tbaa`.
#[derive(PartialEq, Eq)]
struct AccessType {
    /// A hash of its name and its offsets.
    identity: u64,
    /// Its members, each after its offset, in order. A scalar's one member is its parent.
    members: Vec<(u64, String)>,
}

fn is_string(operand: &str) -> bool {
    operand.starts_with("!\"")
}

fn offset(operand: &str) -> Option<u64> {
    u64::try_from(typed_integer(operand)?.unsigned()).ok()
}

/// It is a query of its own, since a struct with many members has as many tags.
#[salsa::tracked(returns(as_ref))]
fn access_type<'db>(db: &'db dyn Database, ty: Name<'db>) -> Option<AccessType> {
    let (name, rest) = operands(db, ty).split_first().filter(|parts| is_string(parts.0))?;
    let members: Vec<(u64, String)> = match rest {
        // A scalar names only its parent, and perhaps says that it is immutable.
        [parent] | [parent, _] => vec![(0, parent.clone())],
        _ => rest
            .chunks(2)
            .map(|pair| Some((offset(pair.get(1)?)?, pair[0].clone())))
            .collect::<Option<_>>()?,
    };
    let offsets: Vec<u64> = members.iter().map(|member| member.0).collect();
    let identity = rustc_hash::FxBuildHasher.hash_one((name, &offsets));
    offsets.is_sorted().then_some(AccessType { identity, members })
}

/// A detail that holds the meaning of a `!tbaa` tag, for all accesses with that tag to share.
#[salsa::tracked(returns(as_ref))]
pub(crate) fn access_detail<'db>(db: &'db dyn Database, tag: Name<'db>) -> Option<SharedDetail> {
    let node = |text: &str| Name::new(db, tag.module(db), text);
    let (mut ty, mut at, accessed) = match operands(db, tag) {
        // A tag of constant memory is left unmodelled, so that inlining drops it.
        [_, _, _, is_constant] if offset(is_constant) == Some(1) => return None,
        [name, _, is_constant] if is_string(name) && offset(is_constant) == Some(1) => return None,
        // In the oldest form, a scalar type is its own tag.
        [name, ..] if is_string(name) => (tag, 0, tag),
        [base, accessed, at, ..] => (node(base), offset(at)?, node(accessed)),
        _ => return None,
    };
    let mut path = Vec::new();
    let mut is_reached = false;
    while path.len() < MAX_TYPE_DEPTH {
        let AccessType { identity, members } = access_type(db, ty)?;
        path.push((*identity, at));
        is_reached |= ty == accessed;
        if members.is_empty() {
            let mut detail = Detail::default();
            detail.metadata.access =
                (is_reached && at == 0).then(|| AccessTag { path: path.into() });
            return detail.share();
        }
        let (start, member) = members[..members.partition_point(|member| member.0 <= at)].last()?;
        (ty, at) = (node(member), at - start);
    }
    None
}
