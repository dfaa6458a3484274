//! Which of the changed items a function reads.
//!
//! Salsa keeps its edges to itself, so this follows the names in the text as lowering does: into a
//! callee's header, a global's type, attribute groups, other types and tuples of metadata.

use std::collections::{BTreeMap, BTreeSet};

use chrec_lower::{ChangeKind, ItemKind, Module};
use chrec_syntax::{SyntaxKind, Tree, canonical_name, parse, parse_header};
use salsa::Database;
use smol_str::SmolStr;

pub(super) fn causes(
    db: &dyn Database,
    module: Module,
    function: &str,
    changed: &BTreeMap<SmolStr, ChangeKind>,
) -> Vec<String> {
    if changed.contains_key(function) {
        return vec![function.to_owned()];
    }
    let names = module.names(db);
    let Some(item) = names.get(function).filter(|_| !changed.is_empty()) else { return Vec::new() };
    let mut pending = mentions(&parse(item.text(db)));
    let mut read = BTreeSet::from(["datalayout".to_owned(), "triple".to_owned()]);
    while let Some(name) = pending.pop() {
        let item = names.get(&name).copied();
        if let Some(item) = item.filter(|_| !read.contains(&name)) {
            let text = item.text(db);
            let tree = match item.kind(db) {
                ItemKind::Definition => parse_header(text),
                ItemKind::Metadata if !text.contains("!{") => parse(""),
                _ => parse(text),
            };
            pending.extend(mentions(&tree).into_iter().filter(|name| !name.starts_with('@')));
        }
        read.insert(name);
    }
    let bears_on_users =
        |name: &String| changed.get(name.as_str()).is_some_and(|&kind| kind != ChangeKind::Body);
    read.into_iter().filter(bears_on_users).collect()
}

/// The names in a text that may be those of items, other than debug locations.
fn mentions(tree: &Tree<'_>) -> Vec<String> {
    use SyntaxKind::{Global, GroupId, Local, MetadataId};
    let root = tree.root();
    let named = root.tokens().windows(2).filter(|pair| {
        matches!(pair[1].kind, Global | Local | GroupId | MetadataId)
            && root.text_of(pair[0]) != "!dbg"
    });
    let canonical = |written: &str| [&written[..1], &canonical_name(&written[1..])].concat();
    named.map(|pair| canonical(root.text_of(pair[1]))).collect()
}
