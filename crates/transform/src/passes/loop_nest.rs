//! `loop-nest`: reorders a loop and the innermost loops that it holds.
//!
//! Jamming and interchange both take the outer loop's iterations a *strip* at a time, and go through the
//! inner loops once for the whole strip. No operation changes, so results are the same to the bit.
//!
//! | Step | Does |
//! | --- | --- |
//! | [`outline`] | Checks the shape, and lists the blocks that a strip goes through together |
//! | [`plan`] | The query that chooses a transform, or leaves the nest to `loop-vectorize` |
//! | [`order`] | Holds the new order against the dependences, and asks for checks at run time |
//! | [`strips`] | Puts a loop over strips before the old loop, which runs what that leaves |
//! | [`jam`] | Fills it with a copy of each block for each iteration of a short strip |
//! | [`interchange`] | Or with a loop around each block, over a long strip |
//! | [`split`] | Keeps the order, and cuts an inner loop in two where it overwrites what it reads |

mod interchange;
mod jam;
mod order;
mod outline;
mod plan;
mod split;
mod strips;

use super::licm;
use crate::PassContext;
use crate::utilities::SimpleLoop;
use outline::Outline;
use plan::{NestPlan, Reordering, nest_plan};
use strips::Strips;

super::pass!(
    LoopNest { targets_cranelift: bool, expansion_budget: u32, strip_length: u32 },
    "loop-nest",
    Nest,
    run
);

fn run(context: &mut PassContext<'_>, options: &LoopNest) {
    let (db, code, flow) = (context.db(), context.code(), context.flow());
    if flow.loops.len() < 2 {
        return;
    }
    let mut expander = None;
    for decision in nest_plan(db, code, options.clone()) {
        let plan = match &decision.plan {
            Ok(NestPlan::Strips(plan)) => plan,
            Ok(NestPlan::Split(plan)) => {
                plan.apply(
                    context.scalar_evolution(),
                    expander.get_or_insert_with(|| context.expander()),
                );
                context.changed(
                    plan.inner,
                    "split at the iteration that overwrites what all others load",
                );
                continue;
            }
            Err(reason) => {
                context.declined(decision.id, reason.clone());
                continue;
            }
        };
        let outline = Outline::of(db, code, SimpleLoop::of(flow, decision.id));
        let outline = outline.expect("the plan was made from it");
        let expander = expander.get_or_insert_with(|| context.expander());
        let strips = Strips::open(expander, &outline, plan);
        match &plan.reordering {
            Reordering::Jam(reuse) => jam::emit(strips, reuse),
            Reordering::Interchange { expanded } => interchange::emit(strips, expanded),
        }
        context.changed(decision.id, plan);
    }
    if let Some(expander) = expander {
        context.commit_tidy(expander.editor);
        // The checks have shown more loads and sums in memory to be out of the reach of stores.
        context.restore_loop_form();
        context.without_remarks(licm::run);
    }
}
