//! `lcssa`: lets values leave their loops only through phis, which is loop-closed SSA form.
//!
//! A pass that copies a loop then has only those phis to mend, and not every later user.

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{Adjacency, BlockId, Editor, Instruction, Position, Type, ValueId};
use rustc_hash::FxHashMap;

use crate::PassContext;

super::pass!(Lcssa, "lcssa", Function, run);

/// Each value that leaves a loop may need a phi entry for each exit. A function gets this many
/// entries, and this many more for each value; a nest that needs more stays open and is not changed.
const MAX_ENTRIES: usize = 1 << 16;
const MAX_ENTRIES_PER_VALUE: usize = 16;

fn run(context: &mut PassContext<'_>) {
    if let Some(editor) = closed(context.flow()) {
        context.commit(editor);
    }
}

/// The edit that adds the missing phis, if any are missing.
pub(crate) fn closed(flow: &Flow) -> Option<Editor> {
    if flow.loops.is_empty() {
        return None;
    }
    let uses: Vec<OpenUse> = open_uses(flow).filter(|open| can_close(flow, open)).collect();
    if uses.is_empty() {
        return None;
    }
    let mut closer = Closer {
        flow,
        editor: Editor::new(&flow.body),
        children: flow.dominators.children(),
        frontiers: FxHashMap::default(),
        phis: FxHashMap::default(),
        unfilled: Vec::new(),
        entries: 0,
    };
    // The passes that are at work on a nest rely on its form.
    let is_limited = !flow.body.header().is_nest;
    let limit = MAX_ENTRIES + MAX_ENTRIES_PER_VALUE * flow.body.value_count();
    for open in uses {
        if is_limited && closer.entries > limit {
            break;
        }
        let closed = closer.value_at(open.value, open.block);
        closer.editor.set_operand(open.user, open.position, closed);
        closer.fill_phis();
    }
    Some(closer.editor)
}

/// A use outside the loop of the value that it uses.
pub(crate) struct OpenUse {
    pub(crate) value: ValueId,
    user: ValueId,
    position: usize,
    /// Where the value is needed: for a phi, at the end of the predecessor.
    block: BlockId,
}

pub(crate) fn open_uses(flow: &Flow) -> impl Iterator<Item = OpenUse> + '_ {
    let body = &*flow.body;
    body.all_instructions().flat_map(move |user| {
        let data = body.get(user);
        data.operands.iter().enumerate().filter_map(move |(position, &value)| {
            let id = flow.loop_of(value)?;
            let block = if data.is_phi() { data.targets[position] } else { data.block? };
            if flow.loops.contains(id, block) || !flow.dominators.is_reachable(block) {
                return None;
            }
            Some(OpenUse { value, user, position, block })
        })
    })
}

/// No phi may be a token or a `swifterror` value, and a lifetime marker must name its `alloca`.
fn can_close(flow: &Flow, open: &OpenUse) -> bool {
    let data = flow.body.get(open.value);
    *data.ty != Type::Token && !data.is_pinned() && !flow.body.op(open.user).is_lifetime_marker()
}

/// A phi that has no entries yet.
struct NewPhi {
    phi: ValueId,
    carries: ValueId,
    block: BlockId,
}

struct Closer<'a> {
    flow: &'a Flow,
    editor: Editor,
    children: Adjacency<BlockId, BlockId>,
    /// For each loop, the blocks outside it whose immediate dominators are inside, in preorder.
    frontiers: FxHashMap<LoopId, Vec<BlockId>>,
    /// The phi that carries a value into a block.
    phis: FxHashMap<(ValueId, BlockId), ValueId>,
    unfilled: Vec<NewPhi>,
    /// How many entries the new phis have been given.
    entries: usize,
}

impl Closer<'_> {
    /// What stands for `value` in `block`. It is a phi in the nearest block at or above `block`
    /// where paths out of the loop come together.
    fn value_at(&mut self, mut value: ValueId, block: BlockId) -> ValueId {
        let flow = self.flow;
        while let Some(id) = self.editor.block_of(value).and_then(|home| flow.loops.innermost(home))
            && !flow.loops.contains(id, block)
        {
            if !self.frontiers.contains_key(&id) {
                self.find_frontier(id);
            }
            // The value dominates `block`, so one of the frontier does: the last before it in preorder.
            let position = |block: BlockId| flow.dominators.position(block);
            let frontier = &self.frontiers[&id];
            let after = frontier.partition_point(|&child| position(child) <= position(block));
            value = self.phi_for(value, frontier[after - 1]);
        }
        value
    }

    /// Also notes the phis there that carry one value already.
    fn find_frontier(&mut self, id: LoopId) {
        let flow = self.flow;
        let children = flow.loops.blocks(id).iter().flat_map(|&inside| &self.children[inside]);
        let mut frontier: Vec<BlockId> =
            children.copied().filter(|&child| !flow.loops.contains(id, child)).collect();
        frontier.sort_by_key(|&child| flow.dominators.position(child));
        for &block in &frontier {
            for phi in flow.body.phis(block) {
                let data = flow.body.get(phi);
                // With fast-math flags, the phi may be poison where its value is not.
                if data.flags.is_empty() && data.operands.iter().all(|&own| own == data.operands[0])
                {
                    self.phis.insert((data.operands[0], block), phi);
                }
            }
        }
        self.frontiers.insert(id, frontier);
    }

    fn phi_for(&mut self, value: ValueId, block: BlockId) -> ValueId {
        *self.phis.entry((value, block)).or_insert_with(|| {
            let phi = Instruction::phi(self.editor.ty(value).clone(), []);
            let origin = self.editor.derived(value, "lcssa");
            let phi = self.editor.insert(Position::Start(block), phi, origin);
            self.unfilled.push(NewPhi { phi, carries: value, block });
            phi
        })
    }

    fn fill_phis(&mut self) {
        while let Some(NewPhi { phi, carries, block }) = self.unfilled.pop() {
            for &from in self.flow.cfg.predecessors(block) {
                if self.flow.dominators.is_reachable(from) {
                    let incoming = self.value_at(carries, from);
                    self.editor.add_incoming(phi, from, incoming);
                    self.entries += 1;
                }
            }
        }
    }
}
