//! `loop-vectorize`: runs several iterations of a loop at once, one in each lane.
//!
//! | Step | Does |
//! | --- | --- |
//! | [`candidate`] | Checks the loop's shape, and counts its iterations |
//! | [`lower`] | Turns its body into a [`graph`] of operations on lanes, with no branches |
//! | [`factor`] | Prices the graph, and chooses how many lanes and how many copies |
//! | [`order`] | Holds the graph's order of accesses against the dependences |
//! | [`outer`] | Does those two jobs for a loop that holds others |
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
mod outer;
mod plan;
mod selects;

use chrec_analysis::{Code, LoopId, flow};
use salsa::Database;

use super::licm;
use crate::PassContext;
use crate::utilities::SimpleLoop;
use plan::VectorPlan;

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
    let plans = choose_loops(context, options);
    if plans.is_empty() {
        return;
    }
    let mut expander = context.expander();
    for plan in plans.iter().rev() {
        emit::emit(&mut expander, plan);
        context.changed(plan.shape.id, plan);
    }
    context.commit_tidy(expander.editor);
    if plans.iter().any(|plan| plan.vector.nest.is_some()) {
        // Inner loops now hold splats that do not change, and sums in memory that no other access
        // touches. That needs no remark of its own.
        context.restore_loop_form();
        context.without_remarks(licm::run);
    }
}

/// Whether the pass could vectorise a loop, with no lanes or counts forced on it.
pub(super) fn can_vectorize<'db>(
    db: &'db dyn Database,
    code: Code<'db>,
    id: LoopId,
    targets_cranelift: bool,
    expansion_budget: u32,
) -> bool {
    let options = LoopVectorize {
        forced_vector_width: None,
        forced_interleave_count: None,
        targets_cranelift,
        expansion_budget,
    };
    let context = PassContext::new(db, code, false);
    plan::plan(&context, SimpleLoop::of(flow(db, code), id), &options).is_ok()
}

/// Plans for loops of which none holds another. An inner one is preferred, unless its lanes have to
/// be fetched one by one.
fn choose_loops<'db>(
    context: &mut PassContext<'db>,
    options: &LoopVectorize,
) -> Vec<VectorPlan<'db>> {
    let flow = context.flow();
    let mut plans: Vec<VectorPlan<'db>> = Vec::new();
    for id in flow.loops.ids().rev() {
        let is_inside = |plan: &VectorPlan<'db>| flow.loops.encloses(id, plan.shape.id);
        if plans.iter().any(|plan| is_inside(plan) && !plan.vector.has_sparse_access()) {
            context.declined(id, "a loop inside it is vectorised");
            continue;
        }
        match plan::plan(context, SimpleLoop::of(flow, id), options) {
            Ok(plan) if plan.vector.has_sparse_access() && plans.iter().any(is_inside) => {
                context.declined(id, "a loop inside it is vectorised");
            }
            Ok(plan) => {
                for inner in plans.extract_if(.., |plan| is_inside(plan)) {
                    context.declined(inner.shape.id, "a loop around it is vectorised");
                }
                plans.push(plan);
            }
            Err(reason) => context.declined(id, reason),
        }
    }
    plans
}
