//! `loop-deletion`: removes loops that do nothing, and back edges that are never taken.

use chrec_analysis::LoopId;
use chrec_ir::{BlockId, Editor, Effects, Op};
use chrec_scev::Analysis;

use super::copy::cut_back_edge;
use super::shape::{Contents, Shape};
use crate::progress::{Declined, Progress};

enum Plan {
    /// Go straight to this exit block.
    Skip(BlockId),
    RunOnce,
}

pub(crate) fn delete(progress: &mut Progress<'_>) {
    let (analysis, flow) = (progress.analysis(), progress.flow());
    let mut editor: Option<Editor> = None;
    let mut deleted: Option<LoopId> = None;
    for id in flow.loops.ids() {
        if deleted.is_some_and(|outer| flow.loops.encloses(outer, id)) {
            progress.changed(id, "deleted with the loop around it");
            continue;
        }
        let shape = Shape::of(flow, id);
        match plan(analysis, id) {
            Err(reason) => progress.declined(id, reason),
            Ok(Plan::RunOnce) => {
                cut_back_edge(
                    editor.get_or_insert_with(|| progress.editor()),
                    shape.latch,
                    shape.header,
                );
                progress.changed(id, "removed the back edge, which is never taken");
            }
            Ok(Plan::Skip(exit)) => {
                let editor = editor.get_or_insert_with(|| progress.editor());
                editor.set_jump(shape.preheader, exit);
                flow.body.phis(exit).for_each(|phi| {
                    editor[phi].add_incoming(shape.preheader, flow.body[phi].operands[0])
                });
                deleted = Some(id);
                progress.changed(id, "deleted, since it has no effect and its results are known");
            }
        }
    }
    editor.into_iter().for_each(|editor| progress.commit_tidy(editor));
}

fn plan(analysis: Analysis<'_>, id: LoopId) -> Result<Plan, Declined> {
    // The inner loops ask for the basic count of an outer one anyway, and little else does for the full.
    let counter = analysis.lower().filter(|_| !analysis.flow.loops.is_leaf(id)).unwrap_or(analysis);
    let runs_once = || counter.trip_count(id).max == Some(0);
    exit_if_idle(analysis, id)
        .map(Plan::Skip)
        .or_else(|reason| if runs_once() { Ok(Plan::RunOnce) } else { Err(reason) })
}

fn exit_if_idle(analysis: Analysis<'_>, id: LoopId) -> Result<BlockId, Declined> {
    let (flow, body) = (analysis.flow, analysis.body());
    if Contents::of(flow, id).effects.intersects(Effects::OBSERVABLE) {
        return Err("it writes memory, or calls something that may not return".into());
    }
    let [exit] = flow.loops.exit_blocks(id)[..] else {
        return Err("it does not lead to exactly one place".into());
    };
    if body[body.first_non_phi(exit)].op == Op::LandingPad {
        return Err("it is left by unwinding".into());
    }
    for phi in body.phis(exit) {
        let first = body[phi].operands[0];
        if let Some(&result) =
            body[phi].operands.iter().find(|&&result| result != first || flow.is_inside(result, id))
        {
            return Err(Declined {
                message: "its result {} is used after it".into(),
                subject: Some(result),
            });
        }
    }
    if analysis.is_finite(id) { Ok(exit) } else { Err("it may run for ever".into()) }
}
