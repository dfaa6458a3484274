//! `loop-simplify`: gives each loop a preheader, a single latch and exit blocks of its own.

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{BlockId, Editor, Instruction, Op, Origin, Position};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::PassContext;

super::pass!(LoopSimplify, "loop-simplify", Function, run);

fn run(context: &mut PassContext<'_>) {
    if let Some(editor) = simplified(context.flow()) {
        context.commit(editor);
    }
}

/// The edit that gives the loops their form, if they lack it.
pub(crate) fn simplified(flow: &Flow) -> Option<Editor> {
    if flow.loops.is_empty() {
        return None;
    }
    let mut editor = None;
    // Edges from unreachable blocks would spoil the form, and any edit removes those blocks.
    let is_dead = |block: BlockId| {
        !flow.dominators.is_reachable(block) && !flow.body.successors(block).is_empty()
    };
    if flow.body.blocks().any(is_dead) {
        editor = Some(Editor::new(&flow.body));
    }
    for block in flow.body.blocks().filter(|&block| needs_work(flow, block)) {
        let editor = editor.get_or_insert_with(|| Editor::new(&flow.body));
        Splitter { flow, editor, block }.run();
    }
    if let Some(editor) = &mut editor {
        editor.prune();
    }
    editor
}

/// Whether the loop has the form.
pub(crate) fn is_simplified(flow: &Flow, id: LoopId) -> bool {
    let inside = |&from: &BlockId| flow.loops.contains(id, from);
    let dedicated = |exit: BlockId| flow.cfg.predecessors(exit).iter().all(inside);
    flow.preheader(id).is_some()
        && flow.loops[id].latch().is_some()
        && flow.loops.exit_blocks(id).into_iter().all(dedicated)
}

/// The innermost loop that the edge leaves.
fn left_loop(flow: &Flow, from: BlockId, to: BlockId) -> Option<LoopId> {
    flow.loops.innermost(from).filter(|&id| !flow.loops.contains(id, to))
}

fn needs_work(flow: &Flow, block: BlockId) -> bool {
    let predecessors = flow.cfg.predecessors(block);
    let header = flow.loops.with_header(block);
    let mut left = predecessors.iter().map(|&from| left_loop(flow, from, block));
    let first = left.next().flatten();
    let untidy = left.any(|other| other != first)
        || header
            .is_some_and(|id| flow.preheader(id).is_none() || flow.loops[id].latch().is_none());
    let can_move = |&from: &BlockId| {
        !matches!(flow.body.op(flow.body.terminator(from)), Op::IndirectBranch | Op::CallBranch)
    };
    untidy && predecessors.iter().all(can_move) && {
        let first = flow.body.op(flow.body.first_non_phi(block));
        !first.is_pad() || first.is_landing_pad() && header.is_none()
    }
}

/// Sorts out the edges into one block.
struct Splitter<'a> {
    flow: &'a Flow,
    editor: &'a mut Editor,
    block: BlockId,
}

impl Splitter<'_> {
    fn run(mut self) {
        let (flow, block) = (self.flow, self.block);
        let mut predecessors = flow.cfg.predecessors(block).to_vec();
        predecessors.dedup();
        predecessors.retain(|&from| flow.dominators.is_reachable(from));
        predecessors.sort_by_key(|&from| left_loop(flow, from, block));
        let groups = predecessors
            .chunk_by(|&one, &other| left_loop(flow, one, block) == left_loop(flow, other, block));
        let header = flow.loops.with_header(block);
        let pad =
            Some(flow.body.first_non_phi(block)).filter(|&first| flow.body.op(first).is_pad());
        let (mut entries, mut latches, mut pads) = (Vec::new(), Vec::new(), Vec::new());
        for group in groups {
            let is_latch = |from: BlockId| header.is_some_and(|id| flow.loops.contains(id, from));
            if left_loop(flow, group[0], block).is_none() && pad.is_none() {
                group.iter().for_each(|&from| {
                    if is_latch(from) { latches.push(from) } else { entries.push(from) }
                });
                continue;
            }
            let exit = self.split(group, "loopexit", is_latch(group[0]));
            if is_latch(group[0]) {
                latches.push(exit)
            } else {
                entries.push(exit)
            }
            // Only a pad may be unwound to, so each new block lands for itself.
            if let Some(pad) = pad {
                let origin = Origin::kept(pad).copied(self.editor.begin_copying(""));
                pads.push((
                    exit,
                    self.editor.insert(
                        self.editor.after_phis(exit),
                        flow.body.get(pad).to_instruction(),
                        origin,
                    ),
                ));
            }
        }
        if let Some(pad) = pad {
            let phi = Instruction::phi(flow.body.ty(pad).clone(), pads);
            let phi =
                self.editor.insert(Position::Before(pad), phi, Origin::derived(pad, "merged"));
            self.editor.replace(pad, phi);
        }
        if header.is_some() {
            if entries.len() > 1 || self.editor.op(self.editor.terminator(entries[0])) != Op::Jump {
                self.split(&entries, "preheader", false);
            }
            if latches.len() > 1 {
                self.split(&latches, "backedge", true);
            }
        }
    }

    /// Leads the edges from `sources` through a new block.
    fn split(&mut self, sources: &[BlockId], role: &'static str, is_latch: bool) -> BlockId {
        let (editor, block) = (&mut *self.editor, self.block);
        let origin = Origin::derived(block, role);
        let new = match is_latch {
            true => editor.add_block_after(sources.iter().copied().max().unwrap_or(block), origin),
            false => editor.add_block_before(block, origin),
        };
        let moved: FxHashSet<BlockId> = sources.iter().copied().collect();
        for phi in editor.phis(block) {
            let (taken, mut kept): (Vec<_>, Vec<_>) =
                editor.get(phi).incoming().partition(|entry| moved.contains(&entry.0));
            let mut value = taken[0].1;
            if taken.iter().any(|entry| entry.1 != value) {
                let merge = Instruction::phi(editor.ty(phi).clone(), taken);
                value = editor.insert(Position::End(new), merge, Origin::derived(phi, "merged"));
            }
            let first = editor.get(phi).targets.iter().position(|from| moved.contains(from));
            kept.insert(first.unwrap_or(0), (new, value));
            editor.set_incoming(phi, kept);
        }
        let mut jump_hints = None;
        let mut model = editor.terminator(sources[0]);
        for &from in sources {
            editor.redirect(from, block, new);
        }
        if is_latch {
            let mut hints = FxHashMap::default();
            for &from in sources {
                let terminator = editor.terminator(from);
                hints.insert(editor.get(terminator).loop_hints(), terminator);
                // A latch of an inner loop as well keeps the hints for that one.
                let inner = self
                    .flow
                    .loops
                    .innermost(from)
                    .filter(|&id| self.flow.loops[id].header != block);
                if inner.is_some_and(|id| self.flow.loops[id].latches.contains(&from)) {
                    continue;
                }
                editor.set_loop_hints(terminator, None);
            }
            // `mustprogress` and the like hold for the loop only if every way round it says so.
            if let [(hints, terminator)] = Vec::from_iter(hints)[..] {
                (jump_hints, model) = (hints, terminator);
            }
        }
        let origin = editor.derived(model, "jump");
        let jump = editor.at(Position::End(new)).with_origin(origin).jump(block);
        editor.set_loop_hints(jump, jump_hints);
        new
    }
}
