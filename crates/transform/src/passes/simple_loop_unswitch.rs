//! `simple-loop-unswitch`: takes out of a loop the tests that go the same way on every iteration.
//!
//! An exit that is tested before the loop does anything just moves to the preheader, which is called
//! *trivial*. For any other test the loop is copied, once for each outcome.

mod trivial;

use chrec_analysis::{Flow, Junction, LoopId};
use chrec_ir::{BlockId, Editor, Effects, FunctionFlags, Op, Origin, ValueId};

use super::licm;
use crate::remark::counted;
use crate::utilities::{LoopCloner, LoopContents, SimpleLoop, version_loop};
use crate::{Declined, PassContext};

super::pass!(SimpleLoopUnswitch { unswitch_budget: u32 }, "simple-loop-unswitch", Nest, run);

/// A test that has left one loop may leave the next, and may let `licm` hoist another.
const MAX_ROUNDS: usize = 4;
/// How many of a loop's invariant tests are costed.
const MAX_CANDIDATES: usize = 8;
/// The whole loop is copied before each version loses the other's part. It may be this many times
/// the budget.
const COPYING_FACTOR: u32 = 4;

struct UnswitchPlan {
    /// An `i1` from outside the loop.
    condition: ValueId,
    /// The size of what both versions keep.
    growth: u32,
}

fn run(context: &mut PassContext<'_>, options: &SimpleLoopUnswitch) {
    let mut budget = options.unswitch_budget;
    for round in 0..MAX_ROUNDS {
        if !hoist_exits(context) && !split_loops(context, &mut budget, round == 0) {
            break;
        }
        // What the test has guarded now runs on every iteration, and so may be safe to hoist.
        context.restore_loop_form();
        context.without_remarks(licm::run);
        context.restore_loop_form();
    }
}

/// Unswitches all that is trivial. Says whether there was any.
fn hoist_exits(context: &mut PassContext<'_>) -> bool {
    let flow = context.flow();
    let mut editor = None;
    for id in flow.loops.ids() {
        let shape = SimpleLoop::of(flow, id);
        let exits = trivial::invariant_exits(flow, shape);
        if !exits.is_empty() {
            trivial::hoist(flow, editor.get_or_insert_with(|| context.editor()), shape, &exits);
            context.changed(
                id,
                format_args!("moved {} before it", counted(exits.len(), "invariant exit")),
            );
        }
    }
    let Some(editor) = editor else { return false };
    context.commit_tidy(editor);
    true
}

/// Copies the outermost loops that `budget` allows, and pays from it. Says whether there were any.
fn split_loops(context: &mut PassContext<'_>, budget: &mut u32, gives_reasons: bool) -> bool {
    let flow = context.flow();
    let mut editor = None;
    let mut latest: Option<LoopId> = None;
    for id in flow.loops.ids() {
        if latest.is_some_and(|outer| flow.loops.encloses(outer, id)) {
            continue;
        }
        match plan(flow, id, *budget) {
            Ok(plan) => {
                plan.apply(
                    flow,
                    editor.get_or_insert_with(|| context.editor()),
                    SimpleLoop::of(flow, id),
                );
                *budget -= plan.growth;
                latest = Some(id);
                context.changed(id, "made a version for each outcome of an invariant test");
            }
            Err(reason) if gives_reasons => context.declined(id, reason),
            Err(_) => {}
        }
    }
    let Some(editor) = editor else { return false };
    context.commit_tidy(editor);
    true
}

fn plan(flow: &Flow, id: LoopId, budget: u32) -> Result<UnswitchPlan, Declined> {
    let tests = flow
        .loops
        .blocks(id)
        .iter()
        .filter_map(|&block| Some((block, invariant_test(flow, id, block)?)));
    let candidates: Vec<(BlockId, ValueId)> = tests.take(MAX_CANDIDATES).collect();
    if candidates.is_empty() {
        return Err("it has no branch on an invariant".into());
    }
    let contents = LoopContents::of(flow, id);
    check_worth_copying(flow, id, &contents)?;
    let over_budget = || {
        Declined::about(candidates[0].1, "a version for each value of {} would be over the budget")
    };
    if contents.size > budget.saturating_mul(COPYING_FACTOR) {
        return Err(over_budget());
    }
    let plans = candidates.iter().map(|&(block, condition)| UnswitchPlan {
        condition,
        growth: contents.size.saturating_sub(size_of_arms(flow, id, block, condition)).max(1),
    });
    plans
        .min_by_key(|plan| plan.growth)
        .filter(|plan| plan.growth <= budget)
        .ok_or_else(over_budget)
}

/// An invariant that `block` branches on, alone or as one side of an `and` or an `or`.
fn invariant_test(flow: &Flow, id: LoopId, block: BlockId) -> Option<ValueId> {
    let branch = flow.body.get(flow.body.terminator(block));
    if branch.op != Op::Branch {
        return None;
    }
    let is_invariant =
        |&value: &ValueId| !flow.is_inside(value, id) && !flow.body.get(value).is_constant();
    let condition = branch.operands[0];
    if !flow.is_inside(condition, id) {
        return Some(condition).filter(is_invariant);
    }
    let junction = Junction::of(&flow.body, condition)?;
    [junction.left, junction.right].into_iter().find(is_invariant)
}

fn check_worth_copying(flow: &Flow, id: LoopId, contents: &LoopContents) -> Result<(), Declined> {
    contents.check_copyable()?;
    let hints = flow.hints(id);
    let reason = if flow.body.has_attribute(FunctionFlags::SMALL) {
        "the function is optsize"
    } else if flow.body.has_attribute(FunctionFlags::SANITIZE_MEMORY) {
        // It would report the early test of an uninitialised value.
        "the function is sanitized"
    } else if hints.only_forced {
        "a hint allows only forced transforms"
    } else if contents.effects.contains(Effects::CONVERGENT) {
        // Threads that met at one operation could come to be in different copies of it.
        "it holds a convergent operation"
    } else if contents.has_calls {
        "its calls cost more than its tests"
    } else {
        return Ok(());
    };
    Err(reason.into())
}

/// The size of the blocks that only one outcome of `condition` reaches from `block`.
fn size_of_arms(flow: &Flow, id: LoopId, block: BlockId, condition: ValueId) -> u32 {
    let body = &*flow.body;
    let branch = body.get(body.terminator(block));
    if branch.operands[0] != condition {
        return 0;
    }
    let is_in_arm = |&&inner: &&BlockId| {
        branch
            .targets
            .iter()
            .any(|&arm| flow.dominators.edge_dominates(&flow.cfg, block, arm, inner))
    };
    let instructions =
        flow.loops.blocks(id).iter().filter(is_in_arm).flat_map(|&inner| body.instructions(inner));
    instructions.map(|value| body.get(value).size()).sum()
}

impl UnswitchPlan {
    fn apply(&self, flow: &Flow, editor: &mut Editor, shape: SimpleLoop) {
        // The loop may never get as far as its test, and then the condition may be poison:
        //
        //   br i1 %is_wanted, label %test, label %latch
        let mut tested = self.condition;
        if !flow.body.is_never_poison(tested) {
            let end = editor.before_terminator(shape.preheader);
            tested = editor.at(end).with_origin(Origin::derived(tested, "frozen")).freeze(tested);
        }
        let mut cloner = LoopCloner::new(flow);
        version_loop(flow, editor, &mut cloner, shape, tested, "else");

        let [yes, no] = [true, false].map(|truth| editor.bool(truth));
        for value in flow.instructions_of(shape.id) {
            let data = flow.body.get(value);
            if data.is_phi() {
                continue;
            }
            for (position, &operand) in data.operands.iter().enumerate() {
                if operand == self.condition {
                    editor.set_operand(value, position, yes);
                    editor.set_operand(cloner.value(value), position, no);
                }
            }
        }
    }
}
