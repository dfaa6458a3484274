//! Puts a variable that is assigned in several blocks into SSA form.
//!
//! Phis may go on the iterated dominance frontier of the assignments (Cytron et al.), but each is
//! made only when a use reaches it. So no phi is dead and no liveness is computed.

use chrec_ir::{
    Adjacency, BlockId, Cfg, DominatorTree, Editor, Op, Origin, Position, Table, Type, ValueData,
    ValueId,
};

/// What all variables of one block graph share.
pub(crate) struct Ssa<'a> {
    cfg: &'a Cfg,
    dominators: &'a DominatorTree,
    frontiers: Adjacency<BlockId, BlockId>,
    /// One past the last position in the dominator tree's preorder that each block dominates.
    ends: Table<BlockId, u32>,
    /// Only the entries of `marked` are set.
    marks: Table<BlockId, Mark>,
    marked: Vec<BlockId>,
    /// From each position in the preorder on, the nearest marked dominator.
    spans: Vec<(u32, Option<BlockId>)>,
    /// The current variable's type, and the origin of its phis.
    variable: (Type, Origin<ValueId>),
    unfilled: Vec<(ValueId, BlockId)>,
}

/// What happens to the current variable in one block.
#[derive(Clone, Copy, Default)]
struct Mark {
    assigned: Option<ValueId>,
    is_join: bool,
    phi: Option<ValueId>,
}

/// One use of a variable that lives in memory.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    /// A load, to be replaced.
    Read(ValueId),
    /// The value that the variable has from here on.
    Write(ValueId),
}

impl<'a> Ssa<'a> {
    pub(crate) fn new(cfg: &'a Cfg, dominators: &'a DominatorTree) -> Self {
        let mut ends = Table::filled(cfg.block_count(), 0);
        let mut last_join = Table::filled(cfg.block_count(), None);
        let mut frontiers = Vec::new();
        for &block in dominators.preorder().iter().rev() {
            ends[block] = ends[block].max(dominators.position(block) + 1);
            let Some(parent) = dominators.parent(block) else { continue };
            ends[parent] = ends[parent].max(ends[block]);
            for &from in cfg.predecessors(block).iter().filter(|&&at| dominators.is_reachable(at)) {
                for runner in dominators.ancestors(from).take_while(|&runner| runner != parent) {
                    if last_join[runner].replace(block) == Some(block) {
                        break;
                    }
                    frontiers.push((runner, block));
                }
            }
        }
        Ssa {
            cfg,
            dominators,
            frontiers: Adjacency::new(cfg.block_count(), frontiers.iter().copied()),
            ends,
            marks: Table::filled(cfg.block_count(), Mark::default()),
            marked: Vec::new(),
            spans: Vec::new(),
            variable: (Type::Void, Origin::fresh("")),
            unfilled: Vec::new(),
        }
    }

    /// Turns to another variable. Of several values for one block, the last counts.
    pub(crate) fn define(
        &mut self,
        ty: Type,
        origin: Origin<ValueId>,
        assignments: impl Iterator<Item = (BlockId, ValueId)>,
    ) {
        self.variable = (ty, origin);
        self.marked.drain(..).for_each(|block| self.marks[block] = Mark::default());
        for (block, value) in assignments.filter(|entry| self.dominators.is_reachable(entry.0)) {
            if self.marks[block].assigned.replace(value).is_none() {
                self.marked.push(block);
            }
        }
        self.spans.clear();
    }

    /// Finds the joins and the spans. Most variables never ask for them.
    fn place(&mut self) {
        let mut next = 0;
        while let Some(&block) = self.marked.get(next) {
            next += 1;
            for &join in &self.frontiers[block] {
                let mark = &mut self.marks[join];
                if !std::mem::replace(&mut mark.is_join, true) && mark.assigned.is_none() {
                    self.marked.push(join);
                }
            }
        }
        self.marked.sort_unstable_by_key(|&block| self.dominators.position(block));
        self.spans.push((0, None));
        let mut open: Vec<BlockId> = Vec::new();
        for block in self.marked.iter().copied().map(Some).chain([None]) {
            let position = block.map_or(u32::MAX, |block| self.dominators.position(block));
            while let Some(closed) = open.pop_if(|&mut above| self.ends[above] <= position) {
                self.spans.push((self.ends[closed], open.last().copied()));
            }
            self.spans.push((position, block));
            open.extend(block);
        }
    }

    /// The variable's value before the first instruction of `block`.
    pub(crate) fn on_entry(&mut self, editor: &mut Editor, block: BlockId) -> ValueId {
        let value = self.find(editor, block, false);
        self.fill_phis(editor, value)
    }

    /// The variable's value after the last instruction of `block`.
    pub(crate) fn on_exit(&mut self, editor: &mut Editor, block: BlockId) -> ValueId {
        let value = self.find(editor, block, true);
        self.fill_phis(editor, value)
    }

    fn find(&mut self, editor: &mut Editor, block: BlockId, at_end: bool) -> ValueId {
        if self.spans.is_empty() {
            self.place();
        }
        if !at_end && self.marks[block].is_join {
            return self.phi(editor, block);
        }
        let from = if at_end { Some(block) } else { self.dominators.parent(block) };
        let nearest = from.and_then(|from| {
            let position = self.dominators.position(from);
            self.spans[self.spans.partition_point(|span| span.0 <= position) - 1].1
        });
        match nearest {
            Some(block) => self.marks[block].assigned.unwrap_or_else(|| self.phi(editor, block)),
            None => editor.simple_constant(Op::Undef, self.variable.0.clone()),
        }
    }

    fn phi(&mut self, editor: &mut Editor, block: BlockId) -> ValueId {
        *self.marks[block].phi.get_or_insert_with(|| {
            let (ty, origin) = self.variable.clone();
            let phi = editor.insert(Position::Start(block), ValueData::phi(ty, []), origin);
            self.unfilled.push((phi, block));
            phi
        })
    }

    fn fill_phis(&mut self, editor: &mut Editor, result: ValueId) -> ValueId {
        while let Some((phi, block)) = self.unfilled.pop() {
            for &from in self.cfg.predecessors(block) {
                if self.dominators.is_reachable(from) {
                    let value = self.find(editor, from, true);
                    editor[phi].add_incoming(from, value);
                }
            }
        }
        result
    }

    /// Defines a variable by its writes and replaces its reads. The accesses of one block must
    /// be together and in order.
    pub(crate) fn rewrite(
        &mut self,
        editor: &mut Editor,
        ty: Type,
        origin: Origin<ValueId>,
        accesses: &[(BlockId, Access)],
    ) {
        let writes = accesses.iter().filter_map(|&(block, access)| match access {
            Access::Write(value) => Some((block, value)),
            Access::Read(_) => None,
        });
        self.define(ty, origin, writes);
        for run in accesses.chunk_by(|one, next| one.0 == next.0) {
            let mut current = None;
            for &(block, access) in run {
                match access {
                    Access::Write(value) => current = Some(value),
                    Access::Read(load) => {
                        let value = *current.get_or_insert_with(|| self.on_entry(editor, block));
                        editor.replace(load, value);
                    }
                }
            }
        }
    }
}
