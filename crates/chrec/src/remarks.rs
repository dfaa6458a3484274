//! What the passes say about each loop, under the names of the input.

use std::fmt;

use chrec_analysis::{LoopForest, flow};
use chrec_ir::{BlockId, Id, Origin};
use chrec_lower::{Item, Module};
use chrec_transform::{Schedule, explain};
use salsa::Database;

use crate::queries::function;

/// What one pass did to one loop, or why it did nothing.
///
/// ```
/// let session = chrec::Session::new("define void @f() { br label %spin  spin: br label %spin }");
/// let remark = &session.remarks(&"loop-deletion".parse()?)[0];
/// assert_eq!((&*remark.header, remark.pass, remark.changed), ("spin", "loop-deletion", false));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// The function's name, without its `@`.
    pub function: String,
    /// The name of the loop's header in the input, without its `%`.
    pub header: String,
    /// Whether the remark is about a copy of that loop, which an earlier pass made.
    pub is_copy: bool,
    /// The name of the pass.
    pub pass: &'static str,
    /// Whether the pass changed the loop.
    pub changed: bool,
    /// What it did, or why it declined.
    pub message: String,
}

impl fmt::Display for Remark {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Remark { function, header, pass, message, .. } = self;
        let copy = if self.is_copy { " (a copy)" } else { "" };
        let verdict = if self.changed { "changed" } else { "declined" };
        write!(out, "@{function}: loop %{header}{copy}: {pass}: {verdict}: {message}")
    }
}

/// A function's remarks, loop by loop.
pub(crate) fn remarks(
    db: &dyn Database,
    module: Module,
    item: Item,
    schedule: Schedule<'_>,
) -> Vec<Remark> {
    let Some((function, code)) = function(db, module, item) else {
        return Vec::new();
    };
    let (names, loops) = (&function.annotations, &flow(db, code).loops);
    let mut remarks: Vec<_> = explain(db, code, schedule).iter().collect();
    let header = |remark: &chrec_transform::Remark| input_header(loops, &remark.header);
    remarks.sort_by_key(|remark| header(remark).map(Id::index));
    let name = |remark: &chrec_transform::Remark| {
        let subject = match remark.subject.as_ref().and_then(|subject| subject.source) {
            Some(value) if !names.value_name(value).is_empty() => {
                format!("%{}", names.value_name(value))
            }
            Some(value) => match function.body[value].block {
                Some(block) => format!("an instruction in %{}", names.block_name(block)),
                None => "a constant".to_owned(),
            },
            None => "a new value".to_owned(),
        };
        Remark {
            function: item.name(db).as_ref().map_or("", |name| &name[1..]).to_owned(),
            header: header(remark).map_or("", |header| names.block_name(header)).to_owned(),
            is_copy: !remark.header.copies.is_empty(),
            pass: remark.pass,
            changed: remark.changed,
            message: remark.message.replace("{}", &subject),
        }
    };
    remarks.into_iter().map(name).collect()
}

/// The header that a loop had in the input. Rotation makes another of its blocks the header.
fn input_header(loops: &LoopForest, header: &Origin<BlockId>) -> Option<BlockId> {
    let block = header.source?;
    let id = match loops.with_header(block) {
        // A preheader is named after an inner loop's header, but lies outside that loop.
        Some(inner) if header.role == "preheader" => loops[inner].parent,
        _ => loops.innermost(block),
    };
    Some(id.map_or(block, |id| loops[id].header))
}
