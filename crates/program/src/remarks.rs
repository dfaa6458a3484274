//! What the passes say about each loop or instruction, under the names of the input.

use std::fmt;

use chrec_analysis::{LoopForest, flow};
use chrec_ir::{BlockId, Origin, SourceFunction, ValueId};
use chrec_transform::{Pipeline, Topic, explain};

use crate::Definition;
use crate::optimized::schedule;

/// What one pass did to one loop or instruction, or why it did nothing.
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
    /// The name of the loop's header in the input, without its `%`. Empty if the remark is about
    /// an instruction.
    pub header: String,
    /// The instruction that it is about, as in `%x` or `the call of @g`.
    pub instruction: Option<String>,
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
        match &self.instruction {
            Some(instruction) => {
                write!(out, "@{function}: {instruction}{copy}: {pass}: {verdict}: {message}")
            }
            None => write!(out, "@{function}: loop %{header}{copy}: {pass}: {verdict}: {message}"),
        }
    }
}

impl Definition<'_> {
    /// The function's remarks: those on instructions, and then loop by loop.
    pub fn remarks(&self, pipeline: &Pipeline) -> Vec<Remark> {
        let (mut remarks, loops) = self.with_code(|db, code| {
            (explain(db, code, schedule(db, pipeline)).to_vec(), flow(db, code).loops.clone())
        });
        let header = |topic: &Topic| match topic {
            Topic::Loop(header) => input_header(&loops, header),
            Topic::Instruction(_) => None,
        };
        remarks.sort_by_key(|remark| header(&remark.topic));
        let name = |remark: chrec_transform::Remark| {
            let (instruction, copies) = match &remark.topic {
                Topic::Loop(header) => (None, &header.copies),
                Topic::Instruction(value) => {
                    (Some(describe(&self.source, value.source)), &value.copies)
                }
            };
            let subject = describe(&self.source, remark.subject.and_then(|subject| subject.source));
            Remark {
                function: self.name()[1..].to_owned(),
                header: header(&remark.topic)
                    .map_or("", |header| self.source.annotations.block_name(header))
                    .to_owned(),
                instruction,
                is_copy: !copies.is_empty(),
                pass: remark.pass,
                changed: remark.changed,
                message: remark.message.replace("{}", &subject),
            }
        };
        remarks.into_iter().map(name).collect()
    }
}

/// How a remark speaks of a value of the input.
fn describe(source: &SourceFunction, value: Option<ValueId>) -> String {
    let Some(value) = value else { return "a new value".to_owned() };
    match (source.annotations.value_name(value), source.body.block_of(value)) {
        ("", Some(block)) => format!("an instruction in %{}", source.annotations.block_name(block)),
        ("", None) => "a constant".to_owned(),
        (name, _) => format!("%{name}"),
    }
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
