//! What the passes say about each loop or instruction, under the names of the input.

use std::fmt;
use std::ops::Range;

use chrec_analysis::{Code, LoopForest, flow};
use chrec_ir::{BlockId, SourceFunction, Sources, ValueId};
use chrec_transform::{History, Pipeline, Topic, explain};
use rustc_hash::FxHashSet;
use salsa::Database;

use crate::Definition;
use crate::across::{Journal, replay};
use crate::optimized::schedule;
use crate::trail::{Provenance, Step};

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
    /// The function whose text holds the loop or the instruction, if that has been inlined.
    pub inlined_from: Option<String>,
    /// The name of the loop's header in the input, without its `%`. Empty if the remark is about
    /// an instruction.
    pub header: String,
    /// The instruction that it is about, as in `%x` or `the call of @g`.
    pub instruction: Option<String>,
    /// The bytes of that instruction in the function's own text, unless it has been inlined there.
    pub range: Option<Range<usize>>,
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
        let mut copy =
            self.inlined_from.as_ref().map_or(String::new(), |callee| format!(" of @{callee}"));
        copy += if self.is_copy { " (a copy)" } else { "" };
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
        let (mut function, late) = match self.entity(pipeline) {
            Some(entity) => (
                replay(entity, self, &mut Journal { explains: true, ..Journal::default() }),
                pipeline.phases().late,
            ),
            None => (self.unoptimized(), pipeline.clone()),
        };
        let last = self.retention.with_code(self.db, &function.body, |db, code| {
            explain(db, code, schedule(db, &late)).to_vec()
        });
        function.trail.push(Step::Remarks(last));

        let (mut tracker, mut placed) = (self.tracker(pipeline), Vec::new());
        for step in &function.trail {
            tracker.follow(step);
            if let Step::Remarks(remarks) = step {
                placed
                    .extend(remarks.iter().map(|remark| self.place(tracker.provenance(), remark)));
            }
        }
        // A call that stays is judged in every round, and only the last verdict counts.
        let mut is_judged = FxHashSet::default();
        placed.reverse();
        placed.retain(|(subject, remark)| {
            remark.pass != "inline" || is_judged.insert(*subject) || remark.changed
        });
        placed.reverse();
        placed.sort_by_key(|(subject, _)| match subject {
            Subject::Instruction(_) => None,
            Subject::Loop(header) => Some(*header),
        });
        placed.into_iter().map(|(_, remark)| remark).collect()
    }

    /// Puts a remark on a body into the words of the text that the body comes from.
    fn place(
        &self,
        provenance: &Provenance,
        remark: &chrec_transform::Remark,
    ) -> (Subject, Remark) {
        let sources = &provenance.sources;
        let remark =
            remark.through(&provenance.origins.clone().map_or(History::default(), History::from));
        let mut placed = Remark {
            function: self.name()[1..].to_owned(),
            inlined_from: None,
            header: String::new(),
            instruction: None,
            range: None,
            is_copy: false,
            pass: remark.pass,
            changed: remark.changed,
            message: remark.message.replace(
                "{}",
                &describe(sources, remark.subject.and_then(|subject| subject.source)),
            ),
        };
        let (subject, frame) = match &remark.topic {
            Topic::Instruction(value) => {
                placed.instruction = Some(describe_instruction(sources, value.source));
                placed.is_copy = !value.copies.is_empty();
                // The ids of inlined code go on from the function's own.
                let range = value.source.and_then(|value| self.source.range(value));
                placed.range = range.map(|range| range.start as usize..range.end as usize);
                (
                    Subject::Instruction(value.source),
                    value.source.map(|value| sources.frame_of(value)),
                )
            }
            Topic::Loop(header) => {
                let input = header.source.map(|block| {
                    let (frame, own) = sources.locate_block(block);
                    let find = |db: &dyn Database, code: Code<'_>| {
                        input_header(&flow(db, code).loops, own, header.role)
                    };
                    frame.start.block(self.retention.with_code(self.db, &frame.function.body, find))
                });
                placed.header = input.map_or("", |header| sources.block_name(header)).to_owned();
                placed.is_copy = !header.copies.is_empty();
                (Subject::Loop(input), input.map(|header| sources.frame_of_block(header)))
            }
        };
        let callee =
            frame.filter(|&frame| frame > 0).map(|frame| &sources.frames()[frame].function);
        placed.inlined_from = callee.map(|callee| callee.name()[1..].to_owned());
        (subject, placed)
    }
}

/// What a remark is about, among the sources of its function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Instruction(Option<ValueId>),
    Loop(Option<BlockId>),
}

/// How a remark speaks of a value of the input.
fn describe(sources: &Sources, value: Option<ValueId>) -> String {
    let Some(value) = value else { return "a new value".to_owned() };
    match (sources.value_name(value), sources.block_of(value)) {
        ("", Some(block)) => format!("an instruction in %{}", sources.block_name(block)),
        ("", None) => "a constant".to_owned(),
        (name, _) => format!("%{name}"),
    }
}

/// The same, but a direct call goes by its callee.
fn describe_instruction(sources: &Sources, value: Option<ValueId>) -> String {
    let call = value.and_then(|value| {
        let (frame, own) = sources.locate(value);
        let SourceFunction { body, symbols, .. } = &*frame.function;
        let callee = body.get(body.get(own).callee()?).symbol()?.name(symbols);
        Some(format!("the call of {callee} in %{}", sources.block_name(sources.block_of(value)?)))
    });
    call.unwrap_or_else(|| describe(sources, value))
}

/// The header that a loop had in the input. Rotation makes another of its blocks the header.
fn input_header(loops: &LoopForest, block: BlockId, role: &str) -> BlockId {
    let id = match loops.with_header(block) {
        // A preheader is named after an inner loop's header, but lies outside that loop.
        Some(inner) if role == "preheader" => loops[inner].parent,
        _ => loops.innermost(block),
    };
    id.map_or(block, |id| loops[id].header)
}
