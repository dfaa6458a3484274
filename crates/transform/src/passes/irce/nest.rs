//! Tests before a nest that all its range checks will pass, and then runs it without them.
//!
//! ```text
//! for i in 0..m { for j in 0..n { check(i * n + j < length); … } }
//!
//! if m * n - 1 < length, and m and n are small { the nest without the check } else { the nest }
//! ```
//!
//! The nest then has no exits but its latches, so its loops may be reordered.

use chrec_analysis::{Flow, LoopId, users};
use chrec_dependence::{Comparison, Iterations, comparison_checks};
use chrec_ir::{BlockId, Body, Op, Origin, Type, ValueId};
use chrec_scev::{Analysis, Request, Variation};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Irce, check_worth_copying};
use crate::passes::licm;
use crate::remark::counted;
use crate::utilities::{
    ExitBranch, LoopCloner, LoopContents, PlannedChecks, SimpleLoop, is_cold_exit, needed_by,
    remainder_hints, set_hints, version_loop,
};
use crate::{Declined, Expander, PassContext, Revision};

/// How many tests may come before a nest.
const MAX_CHECKS: usize = 24;
const MAY_BE_POISON: &str = "its bounds may be poison";

struct HoistPlan<'db> {
    shape: SimpleLoop,
    range_checks: Vec<(BlockId, ExitBranch)>,
    checks: PlannedChecks<'db>,
}

/// Versions the outermost loops that hold others and allow it.
pub(super) fn hoist_checks(context: &mut PassContext<'_>, options: &Irce) {
    freeze_inputs(context, options);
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

/// Freezes the inputs of the outermost loops for which nothing else stands in the way.
fn freeze_inputs(context: &mut PassContext<'_>, options: &Irce) {
    let (flow, mut latest) = (context.flow(), None);
    // Freezing changes no block, so each revision has the same loops.
    for id in flow.loops.ids().filter(|&id| !flow.loops.is_leaf(id)) {
        if latest.is_some_and(|outer| flow.loops.encloses(outer, id)) {
            continue;
        }
        let shape = SimpleLoop::of(context.flow(), id);
        match plan(context, shape, options) {
            Ok(_) => latest = Some(id),
            Err(reason) if reason.message == MAY_BE_POISON => {
                let Some(frozen) = with_frozen_inputs(context, shape) else { continue };
                let trial = PassContext::new(context.db(), frozen.code, false);
                if plan(&trial, SimpleLoop::of(trial.flow(), id), options).is_ok() {
                    context.advance(&frozen);
                    latest = Some(id);
                }
            }
            Err(_) => {}
        }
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
        // Where the comparison is poison, its only `freeze` may as well say that the check passes.
        let (mut condition, users) = (exit.condition, users(context.db(), context.code()));
        if flow.body.op(condition) == Op::Freeze
            && flow.is_inside(condition, id)
            && users[condition].len() == 1
        {
            condition = flow.body.operand(condition, 0);
        }
        let comparison = Comparison::of(analysis, condition, exit.stays_if);
        comparisons.push(comparison.ok_or_else(|| unbounded(exit))?);
    }
    let checks = comparison_checks(context.db(), context.code(), id, Iterations::All, comparisons);
    let checks = checks.as_ref().map_err(|&position| unbounded(&range_checks[position].1))?;
    // A bound may be poison if a check fails before the loop gets to test it.
    match PlannedChecks::of(analysis, id, checks, options.expansion_budget) {
        Some(checks) if !checks.are_consistent() => Err(MAY_BE_POISON.into()),
        Some(checks) if checks.len() <= MAX_CHECKS => Ok(HoistPlan { shape, range_checks, checks }),
        _ => Err("its bounds are too costly to compute".into()),
    }
}

/// All exits but that of its latch, if they are those of failed checks.
fn range_checks(flow: &Flow, shape: SimpleLoop) -> Result<Vec<(BlockId, ExitBranch)>, Declined> {
    let body = &*flow.body;
    let mut found = Vec::new();
    for &(block, _) in flow.loops[shape.id].exits.iter().filter(|exit| exit.0 != shape.latch) {
        let exit = shape.exit_branch(flow, block).ok_or("it has an exit that is no branch")?;
        if !only_fails(body, exit.outside) {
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

/// Whether all ways on from a block leave the nest as a failed check does.
fn only_fails(body: &Body, from: BlockId) -> bool {
    let (mut seen, mut pending) = (FxHashSet::default(), vec![from]);
    while let Some(block) = pending.pop() {
        if body.successors(block).is_empty() && !is_cold_exit(body, block) {
            return false;
        }
        pending.extend(body.successors(block).iter().filter(|&&next| seen.insert(next)));
    }
    true
}

/// Freezes what the branches of a loop take from outside, where that may be poison. A length that
/// `licm` has loaded early is such a value. `None` if there is none.
fn with_frozen_inputs<'db>(context: &PassContext<'db>, shape: SimpleLoop) -> Option<Revision<'db>> {
    let (flow, body) = (context.flow(), &*context.flow().body);
    let analysis = context.scalar_evolution().within(shape.id);
    let may_be_poison = |value: ValueId| {
        let plan = || analysis.expansion(Request::new(analysis.evolution(value).expr, shape.id));
        matches!(body.ty(value), Type::Int(..=64))
            && !flow.is_inside(value, shape.id)
            && plan().is_ok_and(|plan| plan.freezes() || plan.may_hold_undef)
    };
    let branches = flow.loops.blocks(shape.id).iter().map(|&block| body.terminator(block));
    let needed = needed_by(flow, shape.id, branches, |value| body.op(value) == Op::Load);
    let (mut editor, mut frozen) = (context.editor(), FxHashMap::default());
    for user in flow.instructions_of(shape.id).filter(|user| needed.contains(user)) {
        for (position, &input) in body.get(user).operands.iter().enumerate() {
            if may_be_poison(input) {
                let end = editor.before_terminator(shape.preheader);
                let freeze =
                    || editor.at(end).with_origin(Origin::derived(input, "frozen")).freeze(input);
                let copy = *frozen.entry(input).or_insert_with(freeze);
                editor.set_operand(user, position, copy);
            }
        }
    }
    (!frozen.is_empty()).then(|| Revision::of(context.db(), editor))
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
