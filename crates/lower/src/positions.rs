//! The file, the line and the function that a `!dbg` names.

use std::sync::Arc;

use chrec_ir::SourcePosition;
use chrec_syntax::{Node, unescape};
use salsa::Database;

use crate::Module;
use crate::lowerer::spelled;
use crate::metadata::{end_of_label, node_after, with_node};
use crate::module::Name;

/// How many scopes, and how many inlined calls, are followed. It also ends a walk round a cycle.
const MAX_DEPTH: usize = 256;

/// A place in the source that the IR was made from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DebugPosition {
    /// The function's symbol, or else its name in the source.
    pub function: Arc<str>,
    /// `None` if the code belongs to no line.
    pub position: Option<SourcePosition>,
}

/// Where a `!DILocation` is, and then each call that it has been inlined at.
pub fn source_positions(db: &dyn Database, module: Module, location: &str) -> Vec<DebugPosition> {
    let (mut positions, mut next) = (Vec::new(), Some(location.to_owned()));
    while let Some(location) = next.take().filter(|_| positions.len() < MAX_DEPTH) {
        positions.extend(with_node(db, Name::new(db, module, location.as_str()), |node| {
            let (function, file) =
                scope_names(db, Name::new(db, module, reference(node, "scope:")?.as_str()))
                    .clone()?;
            let line = word_after(node, "line:")
                .and_then(|own| own.parse().ok())
                .filter(|&line| line != 0);
            let column = word_after(node, "column:").and_then(|own| own.parse().ok()).unwrap_or(0);
            next = reference(node, "inlinedAt:");
            Some(DebugPosition {
                function,
                position: line.map(|line| SourcePosition { file, line, column }),
            })
        }));
    }
    positions
}

/// The names of the function that a scope lies in, and of its file.
#[salsa::tracked]
fn scope_names<'db>(db: &'db dyn Database, scope: Name<'db>) -> Option<(Arc<str>, Arc<str>)> {
    let named = |text: String| Name::new(db, scope.module(db), text.as_str());
    let (mut scope, mut file) = (scope, None);
    for _ in 0..MAX_DEPTH {
        let (function, own_file, outer) = with_node(db, scope, |node| {
            let function = string(node, "linkageName:").or_else(|| string(node, "name:"));
            Some((function, reference(node, "file:"), reference(node, "scope:")))
        })?;
        file = file.or_else(|| with_node(db, named(own_file?), |node| string(node, "filename:")));
        match function {
            Some(function) => return Some((function, file.unwrap_or_default())),
            None => scope = named(outer?),
        }
    }
    None
}

fn word_after<'t>(node: Node<'t>, label: &str) -> Option<&'t str> {
    let end = end_of_label(node, label)?;
    node.tokens().iter().find(|token| token.start >= end).map(|&token| node.text_of(token))
}

fn string(node: Node<'_>, label: &str) -> Option<Arc<str>> {
    Some(String::from_utf8_lossy(&unescape(word_after(node, label)?)).into())
}

/// The node that a field names, by its number or in place.
fn reference(node: Node<'_>, label: &str) -> Option<String> {
    word_after(node, label).filter(|&word| word != "null")?;
    Some(spelled(node_after(node, label)?).into_owned())
}
