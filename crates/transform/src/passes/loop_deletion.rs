//! `loop-deletion`: removes loops that do nothing, and back edges that are never taken.

use chrec_analysis::LoopId;
use chrec_ir::{BlockId, Editor, Effects};
use chrec_scev::Analysis;

use crate::utilities::{LoopContents, SimpleLoop, cut_back_edge};
use crate::{Declined, PassContext};

super::pass!(LoopDeletion, "loop-deletion", Nest, run);

enum Deletion {
    /// Go straight to this exit block.
    Skip(BlockId),
    RunOnce,
}

fn run(context: &mut PassContext<'_>) {
    let (analysis, flow) = (context.scalar_evolution(), context.flow());
    let mut editor: Option<Editor> = None;
    let mut deleted: Option<LoopId> = None;
    for id in flow.loops.ids() {
        if deleted.is_some_and(|outer| flow.loops.encloses(outer, id)) {
            context.changed(id, "deleted with the loop around it");
            continue;
        }
        let shape = SimpleLoop::of(flow, id);
        match plan(analysis, id) {
            Err(reason) => context.declined(id, reason),
            Ok(Deletion::RunOnce) => {
                let editor = editor.get_or_insert_with(|| context.editor());
                cut_back_edge(editor, shape.latch, shape.header);
                context.changed(id, "removed the back edge, which is never taken");
            }
            Ok(Deletion::Skip(exit)) => {
                let editor = editor.get_or_insert_with(|| context.editor());
                editor.set_jump(shape.preheader, exit);
                for phi in flow.body.phis(exit) {
                    editor.add_incoming(phi, shape.preheader, flow.body.operand(phi, 0));
                }
                deleted = Some(id);
                context.changed(id, "deleted, since it has no effect and its results are known");
            }
        }
    }
    if let Some(editor) = editor {
        context.commit_tidy(editor);
    }
}

fn plan(analysis: Analysis<'_>, id: LoopId) -> Result<Deletion, Declined> {
    match exit_if_dead(analysis, id) {
        Ok(exit) => Ok(Deletion::Skip(exit)),
        Err(_) if runs_once(analysis, id) => Ok(Deletion::RunOnce),
        Err(reason) => Err(reason),
    }
}

fn runs_once(analysis: Analysis<'_>, id: LoopId) -> bool {
    // The basic count of an outer loop is known already, since its inner loops ask for it. Little
    // else asks for its full count, so that is spared.
    let level = match analysis.lower() {
        Some(basic) if !analysis.flow.loops.is_leaf(id) => basic,
        _ => analysis,
    };
    level.trip_count(id).max == Some(0)
}

/// The block that the loop leads to, if going straight there would be the same.
fn exit_if_dead(analysis: Analysis<'_>, id: LoopId) -> Result<BlockId, Declined> {
    let (flow, body) = (analysis.flow, analysis.body());
    if LoopContents::of(flow, id).effects.intersects(Effects::OBSERVABLE) {
        return Err("it writes memory, or calls something that may not return".into());
    }
    let [exit] = flow.loops.exit_blocks(id)[..] else {
        return Err("it does not lead to exactly one place".into());
    };
    if body.op(body.first_non_phi(exit)).is_landing_pad() {
        return Err("it is left by unwinding".into());
    }
    for phi in body.phis(exit) {
        // Which entry the phi takes depends on the loop, so all must be one value from outside it.
        let results = body.get(phi).operands;
        for &result in results {
            if result != results[0] || flow.is_inside(result, id) {
                return Err(Declined::about(result, "its result {} is used after it"));
            }
        }
    }
    // Never ending is an effect too: what comes after the loop may be undefined.
    if !analysis.is_finite(id) {
        return Err("it may run for ever".into());
    }
    Ok(exit)
}
