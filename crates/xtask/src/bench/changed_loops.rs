//! How many loops a pipeline changes, by one method for chrec and for LLVM.
//!
//! The input gets a name for every block and is put in loop-simplify form first. A loop counts as
//! changed if the output has no loop with its header and the same operations, or has a new loop
//! that is named after it: of an unrolled loop and its remainder, LLVM gives the old name to the
//! first and chrec to the second. Operations are compared by opcode, predicate and first type, so
//! that flags, operands, order and the jumps and phis of loop form make no difference. A loop that
//! is only peeled is therefore missed, on both sides.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use crate::listing::{Function, Listing, Loop, operation};
use crate::process;
use crate::setup::LLVM_LOOPS;

pub struct ChangedLoops {
    pub all: usize,
    pub ours: usize,
    pub llvm: usize,
    /// The loops that one of chrec's remarks calls changed.
    pub remarked: usize,
}

pub fn changed_loops(chrec: &Path, text: &str) -> Result<ChangedLoops> {
    let text = process::output("opt-22", &["-S", "-passes=loop-simplify,instnamer"], text)?;
    let arguments = ["opt", "-", "--passes", "loops", "--remarks"];
    let ours = process::run(chrec, &arguments, &text)?.succeeded()?;
    let llvm = process::output("opt-22", &["-S", "-passes", LLVM_LOOPS], &text)?;
    let before = Listing::of(&text)?;
    let remarked: BTreeSet<Vec<&str>> = (ours.stderr.lines())
        .filter(|line| line.contains(": changed: "))
        .map(|line| {
            line.split(": ").take(2).map(|part| part.trim_end_matches(" (a copy)")).collect()
        })
        .collect();
    Ok(ChangedLoops {
        all: before.0.values().map(|function| function.loops.len()).sum(),
        ours: count(&before, &Listing::of(&ours.stdout)?),
        llvm: count(&before, &Listing::of(&llvm)?),
        remarked: remarked.len(),
    })
}

fn count(before: &Listing, after: &Listing) -> usize {
    let changed_in = |(name, old): (&String, &Function)| {
        let new = &after.0[name];
        let survives = |id: &&Loop| {
            let same = new.loops.iter().find(|other| other.header() == id.header());
            same.is_some_and(|same| operations(new, same) == operations(old, id))
                && !has_twin(old, new, id)
        };
        old.loops.len() - old.loops.iter().filter(survives).count()
    };
    before.0.iter().map(changed_in).sum()
}

/// Whether run-time unrolling has put a second loop beside this one.
fn has_twin(old: &Function, new: &Function, id: &Loop) -> bool {
    let is_twin = |name: &str| {
        let role = name.strip_prefix(id.header().trim_end_matches('"'));
        role.is_some_and(|role| {
            [".unrolled", ".epil", ".prol"].contains(&role.trim_end_matches('"'))
        }) && old.loops.iter().all(|other| other.header() != name)
    };
    new.loops.iter().any(|other| is_twin(other.header()))
}

fn operations<'a>(function: &'a Function, id: &'a Loop) -> Vec<Vec<&'a str>> {
    const FLAGS: [&str; 8] =
        ["nuw", "nsw", "nusw", "exact", "inbounds", "disjoint", "nneg", "samesign"];
    let is_form = |line: &&str| {
        line.starts_with("br label") || line.starts_with("phi ") && line.matches('[').count() == 1
    };
    let outline = |line: &'a str| {
        let length = if line.starts_with("icmp ") { 3 } else { 2 };
        line.split(' ').filter(|word| !FLAGS.contains(word)).take(length).collect()
    };
    let lines = function.instructions_of(id).map(operation).filter(|line| !is_form(line));
    let mut operations: Vec<_> = lines.map(outline).collect();
    operations.sort();
    operations
}
