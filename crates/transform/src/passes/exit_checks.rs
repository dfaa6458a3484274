//! `exit-checks`: removes checks after a loop that what the loop leaves behind always passes.
//!
//! ```text
//! while i < length && text[i] != ' ' { i += 1 }
//! if i > length { panic() }
//! ```
//!
//! No nest holds such a check, so this is a function pass. It asks about the same nests that the
//! next nest pass is given, and changes none of them.

use chrec_analysis::{Code, Flow, cold_blocks, flow};
use chrec_ir::{BlockId, Op, Origin, Predicate, ValueId};
use chrec_scev::{Analysis, Range};
use salsa::Database;

use crate::utilities::{merge_blocks, propagate, remove_dead_code};
use crate::{Nest, PassContext, loop_form, nests};

super::pass!(ExitChecks, "exit-checks", Function, run);

/// How many checks of one function are tried.
const MAX_CHECKS: usize = 32;
/// How many values may meet in the phis between the loops and a check.
const MAX_SOURCES: usize = 12;

/// A comparison outside all loops that leads to a cold block unless `result predicate bound`.
struct Check {
    compare: ValueId,
    /// What the comparison gives when the check passes.
    passes_if: bool,
    predicate: Predicate,
    /// What the result may be, each with the block that hands it on.
    sources: Vec<(BlockId, ValueId)>,
    bound: ValueId,
}

fn run(context: &mut PassContext<'_>) {
    let db = context.db();
    // Few functions have any, and the others are spared the loop form.
    if context.flow().loops.is_empty() || checks(db, context.code()).is_empty() {
        return;
    }
    let formed = loop_form(db, context.code());
    let code = formed.map_or(context.code(), |revision| revision.code);
    let (flow, nests) = (flow(db, code), nests(db, code));
    let mut passing = checks(db, code);
    passing.retain(|check| {
        check.sources.iter().all(|&source| always_passes(db, flow, nests, check, source))
    });
    if passing.is_empty() {
        return;
    }

    context.restore_loop_form();
    let mut editor = context.editor();
    for check in passing {
        let truth = editor.bool(check.passes_if);
        // Two branches may test one comparison.
        if !editor.is_removed(check.compare) {
            editor.replace(check.compare, truth);
            context.changed_instruction(
                check.compare,
                "removed, since what the loop leaves always passes it",
            );
        }
    }
    propagate(&mut editor);
    merge_blocks(&mut editor, |_, _, _| true);
    remove_dead_code(&mut editor);
    context.commit(editor);
}

fn checks<'db>(db: &'db dyn Database, code: Code<'db>) -> Vec<Check> {
    let flow = flow(db, code);
    let body = &*flow.body;
    let check = |&block: &BlockId| {
        let branch = body.get(body.terminator(block));
        if branch.op != Op::Branch || flow.loops.innermost(block).is_some() {
            return None;
        }
        let compare = branch.operands[0];
        let Op::Compare(written) = body.op(compare) else { return None };
        if written.is_equality() || flow.loop_of(compare).is_some() {
            return None;
        }
        let [left, right] = [0, 1].map(|side| body.operand(compare, side));
        let (predicate, sources, bound) = match sources(flow, block, left) {
            Some(sources) => (written, sources, right),
            None => (written.swapped(), sources(flow, block, right)?, left),
        };
        let [if_true, if_false] = [0, 1].map(|side| cold_blocks(db, code)[branch.targets[side]]);
        // In a cycle that is no loop, a phi may bring a result that was held to an earlier bound.
        let may_change = flow.loop_of(bound).is_some()
            || flow.has_irreducible_cycle() && body.block_of(bound).is_some();
        if if_true == if_false || may_change {
            return None;
        }
        let predicate = if if_false { predicate } else { predicate.inverse() };
        Some(Check { compare, passes_if: if_false, predicate, sources, bound })
    };
    flow.dominators.reverse_postorder().iter().filter_map(check).take(MAX_CHECKS).collect()
}

/// What `result` may be in `block`, if that is only constants and values of loops, and not only
/// constants.
fn sources(flow: &Flow, block: BlockId, result: ValueId) -> Option<Vec<(BlockId, ValueId)>> {
    let (mut pending, mut sources) = (vec![(block, result)], Vec::new());
    for _ in 0..MAX_SOURCES {
        let Some((from, value)) = pending.pop() else { break };
        let data = flow.body.get(value);
        if data.op.is_int() || flow.loop_of(value).is_some() {
            sources.push((from, value));
        } else if data.is_phi() {
            pending.extend(data.incoming());
        } else {
            return None;
        }
    }
    let has_loop = sources.iter().any(|&(_, value)| flow.loop_of(value).is_some());
    (pending.is_empty() && has_loop).then_some(sources)
}

fn always_passes<'db>(
    db: &'db dyn Database,
    flow: &Flow,
    nests: &[Nest<'db>],
    check: &Check,
    (from, value): (BlockId, ValueId),
) -> bool {
    let bound = flow.body.as_int(check.bound).map(Range::single);
    if flow.body.op(value).is_int() {
        return flow.body.as_int(value).is_some_and(|number| {
            Range::single(number)
                .always(check.predicate, &bound.unwrap_or(Range::full(number.width())))
        });
    }
    let Some(nest) = nests.iter().find(|nest| flow.loops.contains(nest.outermost, from)) else {
        return false;
    };
    let analysis = Analysis::new(db, nest.code);
    let in_nest = |wanted: ValueId| {
        let mut values = analysis.body().values().map(|(own, _)| own);
        values.find(|&own| nest.history.value(Origin::kept(own)).as_kept() == Some(wanted))
    };
    let exiting = analysis
        .body()
        .blocks()
        .find(|&own| nest.history.block(Origin::kept(own)).as_kept() == Some(from));
    let (Some(value), Some(exiting), None) = (in_nest(value), exiting, nest.frozen) else {
        return false;
    };
    match bound {
        Some(bound) => analysis.value_range(value).always(check.predicate, &bound),
        None => in_nest(check.bound)
            .is_some_and(|bound| analysis.proves(check.predicate, [value, bound], exiting)),
    }
}
