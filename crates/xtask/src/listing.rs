//! A module's functions, blocks and loops as LLVM sees them. Judging our output with this, and
//! not with our own parser and loop finder, keeps a mistake in those from hiding itself.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use crate::process;

/// The defined functions, by name.
pub struct Listing(pub BTreeMap<String, Function>);

#[derive(Default)]
pub struct Function {
    /// The lines of each block.
    blocks: BTreeMap<String, Vec<String>>,
    /// Each loop comes before those inside it.
    pub loops: Vec<Loop>,
}

pub struct Loop {
    pub depth: usize,
    /// The header comes first.
    blocks: Vec<String>,
}

impl Loop {
    pub fn header(&self) -> &str {
        &self.blocks[0]
    }
}

impl Listing {
    pub fn of(text: &str) -> Result<Listing> {
        let arguments = ["-S", "-passes=print<loops>"];
        let printed = process::run("opt-22", &arguments, text)?.succeeded()?;
        let mut functions = BTreeMap::<String, Function>::new();
        let mut lines = printed.stdout.lines();
        while let Some(header) = lines.find(|line| line.starts_with("define ")) {
            let name = header.split_once('@').and_then(|(_, rest)| leading_name(rest));
            let function = functions.entry(name.context("no name")?.to_owned()).or_default();
            let mut block = "";
            for line in lines.by_ref().take_while(|&line| line != "}") {
                match line.strip_prefix("  ") {
                    Some(line) => {
                        function.blocks.entry(block.to_owned()).or_default().push(line.to_owned())
                    }
                    None => block = leading_name(line).unwrap_or(block),
                }
            }
        }
        let mut function = None;
        for line in printed.stderr.lines() {
            if let Some(name) = line.strip_prefix("Loop info for function '") {
                function = functions.get_mut(name.trim_end_matches("':"));
            } else if let Some((_, rest)) = line.split_once("oop at depth ")
                && let Some((depth, blocks)) = rest.split_once(" containing: %")
            {
                let blocks = blocks.split(",%").filter_map(leading_name).map(str::to_owned);
                let found = Loop { depth: depth.parse()?, blocks: blocks.collect() };
                function.as_mut().with_context(|| format!("whose is: {line}"))?.loops.push(found);
            }
        }
        Ok(Listing(functions))
    }
}

impl Function {
    pub fn instructions(&self) -> impl Iterator<Item = &str> {
        self.blocks.values().flatten().map(String::as_str)
    }

    /// The instructions of a loop that are in no loop inside it.
    pub fn instructions_of<'a>(&'a self, outer: &'a Loop) -> impl Iterator<Item = &'a str> {
        let is_own = |block: &&String| {
            !self
                .loops
                .iter()
                .any(|other| other.depth > outer.depth && other.blocks.contains(block))
        };
        outer.blocks.iter().filter(is_own).flat_map(|block| &self.blocks[block]).map(String::as_str)
    }
}

/// An instruction without the name of its result.
pub fn operation(instruction: &str) -> &str {
    let assignment = instruction.split_once(" = ").filter(|_| instruction.starts_with('%'));
    assignment.map_or(instruction, |(_, operation)| operation)
}

pub fn opcode(instruction: &str) -> &str {
    operation(instruction).split(' ').next().unwrap_or_default()
}

/// The name with which `text` starts, without its quotes.
pub fn leading_name(text: &str) -> Option<&str> {
    match text.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => text.split(['(', ':', '<', ' ']).next().filter(|name| !name.is_empty()),
    }
}
