//! Finds the variables of a huge function that had better stay in memory.
//!
//! A thousand variables that live across a thousand joins need millions of phi entries, which every
//! later pass pays for, and which end up as spills.

use chrec_analysis::Flow;
use chrec_ir::{Adjacency, Editor, Intrinsic, Op, ValueId};
use rustc_hash::FxHashSet;

use crate::utilities::SsaBuilder;

/// A variable is cheap if its phis have no more than so many entries for each of its users.
const ENTRIES_PER_USER: usize = 8;
/// The others are all promoted if they stay within so many together, and otherwise none is. To
/// promote some would leave the next run of the pass a whole budget for more.
const MAX_ENTRIES: usize = 1 << 17;

/// The users of each variable must be in the order of their blocks.
pub(super) fn too_costly(
    editor: &Editor,
    flow: &Flow,
    ssa: &SsaBuilder<'_>,
    variables: &[ValueId],
    users: &Adjacency<ValueId, ValueId>,
) -> FxHashSet<ValueId> {
    let edges: usize = flow.cfg.blocks().map(|block| flow.cfg.predecessors(block).len()).sum();
    let (mut costly, mut total) = (FxHashSet::default(), 0);
    if edges * variables.len() <= MAX_ENTRIES {
        return costly;
    }
    for &variable in variables {
        let (mut assigning, mut reading) = (FxHashSet::default(), Vec::new());
        for &user in &users[variable] {
            let block = editor.block_of(user).expect("a user is an instruction");
            match editor.op(user) {
                Op::Store | Op::Intrinsic(Intrinsic::LifetimeStart) => _ = assigning.insert(block),
                Op::Load if !assigning.contains(&block) => reading.push(block),
                _ => {}
            }
        }
        let count = |limit| ssa.phi_entries_within(&assigning, &reading, limit);
        if count(ENTRIES_PER_USER * users[variable].len()).is_none() {
            costly.insert(variable);
            if total <= MAX_ENTRIES {
                total += count(edges).unwrap_or(edges);
            }
        }
    }
    if total <= MAX_ENTRIES { FxHashSet::default() } else { costly }
}
