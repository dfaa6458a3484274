//! `loop-vectorize`: runs several iterations of an innermost loop at once, one in each lane.
//!
//! | Step | Does |
//! | --- | --- |
//! | [`candidate`] | Checks the loop's shape, and counts its iterations |
//! | [`lower`] | Turns its body into a [`graph`] of operations on lanes, with no branches |
//! | [`factor`] | Prices the graph, and chooses how many lanes and how many copies |
//! | [`order`] | Holds the graph's order of accesses against the dependences |
//! | [`plan`] | Joins these, and plans the code that runs before the loop |
//! | [`emit`] | Puts vector loops before the old one, which runs what they leave |
//!
//! Each step may decline but the last, and the cheap reasons to decline come first.

mod candidate;
mod emit;
mod factor;
mod graph;
mod lower;
mod narrow;
mod order;
mod plan;
mod selects;

use crate::PassContext;
use crate::utilities::SimpleLoop;

super::pass!(
    LoopVectorize {
        forced_vector_width: Option<u32>,
        forced_interleave_count: Option<u32>,
        targets_cranelift: bool,
        expansion_budget: u32,
    },
    "loop-vectorize",
    Nest,
    run
);

fn run(context: &mut PassContext<'_>, options: &LoopVectorize) {
    let flow = context.flow();
    let mut expander = None;
    for id in flow.loops.ids() {
        match plan::plan(context, SimpleLoop::of(flow, id), options) {
            Ok(plan) => {
                emit::emit(expander.get_or_insert_with(|| context.expander()), &plan);
                context.changed(id, &plan);
            }
            Err(reason) => context.declined(id, reason),
        }
    }
    if let Some(expander) = expander {
        context.commit_tidy(expander.editor);
    }
}
