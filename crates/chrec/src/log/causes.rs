//! Which of the changed items a function reads.
//!
//! Salsa keeps its edges to itself, so this follows the names in the text as lowering does: into a
//! callee's header, a global's type, attribute groups, other types and tuples of metadata. For a
//! function that takes code or facts from others, it also follows calls.

use std::collections::{BTreeMap, BTreeSet};

use chrec_lower::{ChangeKind, ItemKind, Module};
use chrec_syntax::{SyntaxKind, Tree, canonical_name, for_each_global, parse, parse_header};
use salsa::Database;
use smol_str::SmolStr;

/// How many globals are searched for the edit that has reached a function.
const MAX_GLOBALS: usize = 1_000;

/// The changed items that bear on how a function is read.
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

/// The changed globals nearest to a function that has imported from others: those that it names,
/// or else those that name it, or else those that it reaches through further calls.
pub(super) fn imported_causes(
    db: &dyn Database,
    module: Module,
    function: &str,
    changed: &BTreeMap<SmolStr, ChangeKind>,
) -> Vec<String> {
    let named_by = |name: &str| {
        let mut named = BTreeSet::new();
        if let Some(item) = module.names(db).get(name) {
            for_each_global(item.text(db), |other| _ = named.insert(other.into_owned()));
        }
        named
    };
    let changed_among = |names: &BTreeSet<String>| -> Vec<String> {
        names.iter().filter(|name| changed.contains_key(name.as_str())).cloned().collect()
    };
    let changed_users_of = |used: &dyn Fn(&String) -> bool| -> Vec<String> {
        let users = changed.keys().filter(|user| named_by(user).iter().any(used));
        users.map(|user| user.to_string()).collect()
    };

    let own = named_by(function);
    let mut found = changed_among(&own);
    if found.is_empty() {
        // A caller decides which arguments are constant, and which call is the last.
        found = changed_users_of(&|name| name == function);
    }
    let (mut seen, mut level) = (own.clone(), own.clone());
    while found.is_empty() && !level.is_empty() && seen.len() < MAX_GLOBALS {
        let next = level.iter().flat_map(|name| named_by(name));
        level = next.filter(|name| seen.insert(name.clone())).collect();
        found = changed_among(&level);
    }
    if found.is_empty() {
        // So does another user of a callee, and one that writes to a variable.
        found = changed_users_of(&|name| own.contains(name));
    }
    found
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
