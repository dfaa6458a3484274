//! Tests before a nest that all its range checks will pass, and then runs it without them.
//!
//! ```text
//! for i in 0..m { for j in 0..n { check(i * n + j < length); … } }
//!
//! if m * n - 1 < length, and m and n are small { the nest without the check } else { the nest }
//! ```
//!
//! The nest then has no exits but its latches, so its loops may be reordered.

use chrec_analysis::{Flow, LoopId};
use chrec_dependence::{Comparison, Iterations, comparison_checks};
use chrec_ir::{BlockId, Op, ValueId};
use chrec_scev::{Analysis, Variation};

use super::{Irce, check_worth_copying};
use crate::passes::licm;
use crate::remark::counted;
use crate::utilities::{
    ExitBranch, LoopCloner, LoopContents, PlannedChecks, SimpleLoop, is_cold_exit, remainder_hints,
    set_hints, version_loop,
};
use crate::{Declined, Expander, PassContext};

/// How many tests may come before a nest.
const MAX_CHECKS: usize = 24;

struct HoistPlan<'db> {
    shape: SimpleLoop,
    range_checks: Vec<(BlockId, ExitBranch)>,
    checks: PlannedChecks<'db>,
}

/// Versions the outermost loops that hold others and allow it.
pub(super) fn hoist_checks(context: &mut PassContext<'_>, options: &Irce) {
    let flow = context.flow();
    let (mut expander, mut latest) = (None, None);
    for id in flow.loops.ids().filter(|&id| !flow.loops.is_leaf(id)) {
        if latest.is_some_and(|outer| flow.loops.encloses(outer, id)) {
            continue;
        }
        match plan(context, SimpleLoop::of(flow, id), options) {
            Ok(plan) => {
                plan.apply(expander.get_or_insert_with(|| context.expander()));
                latest = Some(id);
                let removed = counted(plan.range_checks.len(), "range check");
                context.changed(id, format_args!("made a version of the nest without {removed}"));
            }
            Err(reason) => context.declined(id, reason),
        }
    }
    if let Some(expander) = expander {
        context.commit_tidy(expander.editor);
        // What the checks have guarded now runs on every iteration, and so may be safe to hoist.
        context.restore_loop_form();
        context.without_remarks(licm::run);
        context.restore_loop_form();
    }
}

fn plan<'db>(
    context: &PassContext<'db>,
    shape: SimpleLoop,
    options: &Irce,
) -> Result<HoistPlan<'db>, Declined> {
    let (flow, id) = (context.flow(), shape.id);
    let range_checks = range_checks(flow, shape)?;
    if LoopContents::of(flow, id).has_calls {
        return Err("its calls cost more than its checks".into());
    }
    let analysis = context.scalar_evolution().within(id);
    check_worth_copying(analysis, id, options)?;
    if skips_by_counter(analysis, id) {
        return Err("a test of a counter may keep a range check from failing".into());
    }

    let unbounded = |exit: &ExitBranch| {
        Declined::about(exit.condition, "no test before it would show that {} always passes")
    };
    let mut comparisons = Vec::new();
    for (_, exit) in &range_checks {
        let comparison = Comparison::of(analysis, exit.condition, exit.stays_if);
        comparisons.push(comparison.ok_or_else(|| unbounded(exit))?);
    }
    let checks = comparison_checks(context.db(), context.code(), id, Iterations::All, comparisons);
    let checks = checks.as_ref().map_err(|&position| unbounded(&range_checks[position].1))?;
    // A bound may be poison if a check fails before the loop gets to test it.
    match PlannedChecks::of(analysis, id, checks, options.expansion_budget) {
        Some(checks) if checks.len() <= MAX_CHECKS && checks.are_consistent() => {
            Ok(HoistPlan { shape, range_checks, checks })
        }
        _ => Err("its bounds are too costly to compute, or may be poison".into()),
    }
}

/// All exits but that of its latch, if they are those of failed checks.
fn range_checks(flow: &Flow, shape: SimpleLoop) -> Result<Vec<(BlockId, ExitBranch)>, Declined> {
    let body = &*flow.body;
    let mut found = Vec::new();
    for &(block, _) in flow.loops[shape.id].exits.iter().filter(|exit| exit.0 != shape.latch) {
        let exit = shape.exit_branch(flow, block).ok_or("it has an exit that is no branch")?;
        // Loops of several depths may each have an exit block of their own before one stub.
        let mut stub = exit.outside;
        while let (&[next], None) = (body.successors(stub), flow.loops.innermost(stub)) {
            stub = next;
        }
        if !is_cold_exit(body, stub) {
            return Err("it has an exit that is no range check".into());
        }
        found.push((block, exit));
    }
    let is_in_leaf = |block| flow.loops.innermost(block).is_some_and(|id| flow.loops.is_leaf(id));
    let is_in_own_loop = |block| flow.loops.innermost(block) == Some(shape.id);
    if !found.iter().any(|&(block, _)| is_in_leaf(block) || is_in_own_loop(block)) {
        return Err("it has no range check".into());
    }
    if flow.loops.subtree(shape.id).any(|id| flow.loops[id].has_irreducible_cycle) {
        return Err("it holds a cycle with several entries".into());
    }
    Ok(found)
}

/// Whether there is a test like that in `if x > 0 { a[x - 1] }`, for which the test before the nest
/// would always fail. That before a triangular loop is harmless.
fn skips_by_counter<'db>(analysis: Analysis<'db>, root: LoopId) -> bool {
    let (flow, body) = (analysis.flow, analysis.body());
    let is_triangular = |id: LoopId| {
        let exit = flow.loops[id].latch().and_then(|latch| analysis.trip_count(id).exit(latch));
        exit.and_then(|exit| exit.exact.ok())
            .is_some_and(|count| !analysis.is_invariant(count, root))
    };
    let is_on_counter = |condition: ValueId| {
        let is_fixed = |own: Comparison<'db>| {
            [own.left, own.right].iter().all(|&side| analysis.is_invariant(side, root))
        };
        flow.is_inside(condition, root)
            && analysis.variations()[condition] == Variation::Phis
            && !Comparison::of(analysis, condition, true).is_some_and(is_fixed)
    };
    flow.loops.blocks(root).iter().any(|&block| {
        let (branch, id) =
            (body.get(body.terminator(block)), flow.loops.innermost(block).unwrap_or(root));
        branch.op == Op::Branch
            && branch.targets.iter().all(|&target| flow.loops.contains(id, target))
            && is_on_counter(branch.operands[0])
            && !flow.loops.children(id).any(is_triangular)
    })
}

impl HoistPlan<'_> {
    fn apply(&self, expander: &mut Expander<'_>) {
        let (flow, shape) = (expander.flow, self.shape);
        let model = flow.body.terminator(self.range_checks[0].0);
        if let Some(passes) = self.checks.emit(expander, shape.preheader, model) {
            let mut cloner = LoopCloner::new(flow);
            version_loop(flow, &mut expander.editor, &mut cloner, shape, passes, "checked");
            for id in flow.loops.subtree(shape.id) {
                let latch = cloner.block(flow.loops[id].latches[0]);
                set_hints(&mut expander.editor, latch, remainder_hints(flow, id));
            }
        }
        for &(block, exit) in &self.range_checks {
            expander.editor.set_jump(block, exit.inside);
        }
    }
}
