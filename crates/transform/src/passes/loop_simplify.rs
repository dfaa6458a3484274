//! `loop-simplify`: gives each loop a preheader, a single latch and exit blocks of its own.

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{BlockId, Editor, Instruction, Op, Origin, Position, ValueId};
use rustc_hash::FxHashMap;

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
        Splitter { flow, editor, block, detours: FxHashMap::default() }.run();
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
    let first_left = left.next().flatten();
    let is_shared_exit = left.any(|other| other != first_left);
    let is_untidy_header =
        header.is_some_and(|id| flow.preheader(id).is_none() || flow.loops[id].latch().is_none());
    (is_shared_exit || is_untidy_header) && can_split_edges_into(flow, block)
}

fn can_split_edges_into(flow: &Flow, block: BlockId) -> bool {
    let body = &*flow.body;
    // These go to an address, which would still be that of the old block.
    let is_indirect = |&from: &BlockId| {
        matches!(body.op(body.terminator(from)), Op::IndirectBranch | Op::CallBranch)
    };
    if flow.cfg.predecessors(block).iter().any(is_indirect) {
        return false;
    }
    // Of the pads, only a `landingpad` can be copied into the new blocks.
    let first = body.op(body.first_non_phi(block));
    !first.is_pad() || (first.is_landing_pad() && flow.loops.with_header(block).is_none())
}

/// Whether the edges into a block are back edges of the loop that it heads.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edges {
    Forward,
    Back,
}

/// Sorts out the edges into one block.
struct Splitter<'a> {
    flow: &'a Flow,
    editor: &'a mut Editor,
    block: BlockId,
    /// The new block for each edge that has been led through one, until the phis have followed.
    detours: FxHashMap<BlockId, BlockId>,
}

impl Splitter<'_> {
    fn run(mut self) {
        let (flow, block) = (self.flow, self.block);
        let mut predecessors = flow.cfg.predecessors(block).to_vec();
        predecessors.dedup();
        predecessors.retain(|&from| flow.dominators.is_reachable(from));
        // The edges that leave one loop get one exit block.
        predecessors.sort_by_key(|&from| left_loop(flow, from, block));
        let groups = predecessors
            .chunk_by(|&one, &other| left_loop(flow, one, block) == left_loop(flow, other, block));
        let header = flow.loops.with_header(block);
        let pad =
            Some(flow.body.first_non_phi(block)).filter(|&first| flow.body.op(first).is_pad());
        let is_latch = |from: BlockId| header.is_some_and(|id| flow.loops.contains(id, from));
        let (mut entries, mut latches, mut exits) = (Vec::new(), Vec::new(), Vec::new());
        for group in groups {
            if left_loop(flow, group[0], block).is_none() && pad.is_none() {
                latches.extend(group.iter().copied().filter(|&from| is_latch(from)));
                entries.extend(group.iter().copied().filter(|&from| !is_latch(from)));
            } else if is_latch(group[0]) {
                latches.push(self.split(group, "loopexit", Edges::Back));
            } else {
                let exit = self.split(group, "loopexit", Edges::Forward);
                entries.push(exit);
                exits.push(exit);
            }
        }
        self.split_phis();
        if let Some(pad) = pad {
            self.move_pad(pad, &exits);
        }
        if header.is_some() {
            if entries.len() > 1 || self.editor.op(self.editor.terminator(entries[0])) != Op::Jump {
                self.split(&entries, "preheader", Edges::Forward);
            }
            if latches.len() > 1 {
                self.split(&latches, "backedge", Edges::Back);
            }
            self.split_phis();
        }
    }

    /// Only a pad may be unwound to, so each new block gets a copy of it. A phi of those replaces it.
    fn move_pad(&mut self, pad: ValueId, new_blocks: &[BlockId]) {
        let (editor, data) = (&mut *self.editor, self.flow.body.get(pad));
        let mut copies = Vec::new();
        for &block in new_blocks {
            let origin = Origin::kept(pad).copied(editor.begin_copying(""));
            copies.push((
                block,
                editor.insert(editor.after_phis(block), data.to_instruction(), origin),
            ));
        }
        let phi = Instruction::phi(data.ty.clone(), copies);
        let phi = editor.insert(Position::Before(pad), phi, Origin::derived(pad, "merged"));
        editor.replace(pad, phi);
    }

    /// Leads the edges from `sources` through a new block. The phis are left to `split_phis`.
    fn split(&mut self, sources: &[BlockId], role: &'static str, edges: Edges) -> BlockId {
        let (block, origin) = (self.block, Origin::derived(self.block, role));
        let new = match (edges, sources.iter().max()) {
            (Edges::Back, Some(&last)) => self.editor.add_block_after(last, origin),
            _ => self.editor.add_block_before(block, origin),
        };
        for &from in sources {
            self.detours.insert(from, new);
            self.editor.redirect(from, block, new);
        }
        let agreed = if edges == Edges::Back { self.agreeing_latch(sources) } else { None };
        let hints = agreed.and_then(|latch| self.editor.get(latch).loop_hints());
        let model = agreed.unwrap_or(self.editor.terminator(sources[0]));
        let origin = self.editor.derived(model, "jump");
        let jump = self.editor.at(Position::End(new)).with_origin(origin).jump(block);
        self.editor.set_loop_hints(jump, hints);
        if edges == Edges::Back {
            self.clear_hints(sources);
        }
        new
    }

    /// Gives each phi one entry from each new block, for all those whose edges lead through it.
    /// Thousands of loops may leave to one phi, so this is done for all of them at once.
    fn split_phis(&mut self) {
        let (editor, detours) = (&mut *self.editor, std::mem::take(&mut self.detours));
        if detours.is_empty() {
            return;
        }
        for phi in editor.phis(self.block) {
            let mut entries = Vec::new();
            let mut moved: FxHashMap<BlockId, Vec<(BlockId, ValueId)>> = FxHashMap::default();
            for (from, value) in editor.get(phi).incoming() {
                let Some(&new) = detours.get(&from) else {
                    entries.push((from, value));
                    continue;
                };
                let group = moved.entry(new).or_default();
                if group.is_empty() {
                    entries.push((new, value));
                }
                group.push((from, value));
            }
            for (from, value) in &mut entries {
                let group = moved.remove(from).unwrap_or_default();
                if group.iter().any(|&(_, other)| other != *value) {
                    let merge = Instruction::phi(editor.ty(phi).clone(), group);
                    let position = Position::Before(editor.terminator(*from));
                    *value = editor.insert(position, merge, Origin::derived(phi, "merged"));
                }
            }
            editor.set_incoming(phi, entries);
        }
    }

    /// The terminator of one of the latches, if all have the same hints. `mustprogress` and the like
    /// hold for the loop only if every way round it says so.
    fn agreeing_latch(&self, latches: &[BlockId]) -> Option<ValueId> {
        let hints = |latch: BlockId| self.editor.get(self.editor.terminator(latch)).loop_hints();
        let &last = latches.last()?;
        let agree = latches.iter().all(|&latch| hints(latch) == hints(last));
        agree.then(|| self.editor.terminator(last))
    }

    /// One that is a latch of an inner loop as well keeps the hints, for that one.
    fn clear_hints(&mut self, former_latches: &[BlockId]) {
        let loops = &self.flow.loops;
        for &from in former_latches {
            let closes_inner_loop = loops.innermost(from).is_some_and(|id| {
                loops[id].header != self.block && loops[id].latches.contains(&from)
            });
            if !closes_inner_loop {
                self.editor.set_loop_hints(self.editor.terminator(from), None);
            }
        }
    }
}
