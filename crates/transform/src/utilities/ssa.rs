//! Puts a variable that is assigned in several blocks into SSA form.
//!
//! Phis may go on the iterated dominance frontier of the assignments (Cytron et al.), but each is
//! made only when a use reaches it. So no phi is dead, and liveness is computed only to cut short
//! a frontier that grows large.

use chrec_ir::{
    Adjacency, BlockId, Cfg, DominatorTree, Editor, Instruction, Origin, Position, Table, Type,
    ValueId,
};
use rustc_hash::FxHashSet;

/// How many joins a variable may have before those where it is dead are left out.
const MAX_UNPRUNED: usize = 64;
/// How many blocks a frontier may have on average. In a ladder of `goto`s it has most of them.
const MAX_FRONTIER: usize = 32;

/// What all variables of one block graph share.
pub struct SsaBuilder<'a> {
    cfg: &'a Cfg,
    dominators: &'a DominatorTree,
    /// `None` if they are too large. Then a variable gets a phi at each join where it is live.
    frontiers: Option<Adjacency<BlockId, BlockId>>,
    /// One past the last position in the dominator tree's preorder that each block dominates.
    ends: Table<BlockId, u32>,
    /// Only the entries of `marked` are set.
    marks: Table<BlockId, Mark>,
    marked: Vec<BlockId>,
    /// The blocks in which the current variable will be asked for.
    uses: Vec<BlockId>,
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
pub enum Access {
    /// A load, to be replaced.
    Read(ValueId),
    /// The value that the variable has from here on.
    Write(ValueId),
}

impl<'a> SsaBuilder<'a> {
    /// Prepares for the variables of a function with this graph.
    pub fn new(cfg: &'a Cfg, dominators: &'a DominatorTree) -> Self {
        let mut ends = Table::filled(cfg.block_count(), 0);
        for &block in dominators.preorder().iter().rev() {
            ends[block] = ends[block].max(dominators.position(block) + 1);
            if let Some(parent) = dominators.parent(block) {
                ends[parent] = ends[parent].max(ends[block]);
            }
        }
        SsaBuilder {
            cfg,
            dominators,
            frontiers: frontiers(cfg, dominators),
            ends,
            marks: Table::filled(cfg.block_count(), Mark::default()),
            marked: Vec::new(),
            uses: Vec::new(),
            spans: Vec::new(),
            variable: (Type::Void, Origin::fresh("")),
            unfilled: Vec::new(),
        }
    }

    /// Turns to another variable. Of several values for one block, the last counts. Its value may
    /// then be asked for in the blocks of `uses`.
    pub(crate) fn define(
        &mut self,
        ty: Type,
        origin: Origin<ValueId>,
        assignments: impl Iterator<Item = (BlockId, ValueId)>,
        uses: impl Iterator<Item = BlockId>,
    ) {
        self.variable = (ty, origin);
        self.uses.clear();
        self.uses.extend(uses);
        self.marked.drain(..).for_each(|block| self.marks[block] = Mark::default());
        for (block, value) in assignments.filter(|entry| self.dominators.is_reachable(entry.0)) {
            if self.marks[block].assigned.replace(value).is_none() {
                self.marked.push(block);
            }
        }
        self.spans.clear();
    }

    /// A bound on the entries of a variable's phis, if one of at most `limit` can be found in about
    /// so many steps. `reading` has the blocks that use it before they assign it.
    pub(crate) fn phi_entries_within(
        &self,
        assigning: &FxHashSet<BlockId>,
        reading: &[BlockId],
        limit: usize,
    ) -> Option<usize> {
        let entries = |block: BlockId| self.cfg.predecessors(block).len();
        if let (1, Some(&only)) = (assigning.len(), assigning.iter().next())
            && reading.iter().all(|&block| block != only && self.dominators.dominates(only, block))
        {
            return Some(0);
        }
        // Phis are only where the variable is live.
        let (mut live, mut pending, mut total) = (FxHashSet::default(), reading.to_vec(), 0);
        while let Some(block) = pending.pop_if(|_| total <= limit) {
            if live.insert(block) {
                total += entries(block);
                pending.extend(
                    self.cfg.predecessors(block).iter().filter(|from| !assigning.contains(from)),
                );
            }
        }
        let where_live = (total <= limit).then_some(total);
        // They are also only on the iterated frontier of the assignments.
        let (Some(frontiers), limit) = (&self.frontiers, where_live.unwrap_or(limit)) else {
            return where_live;
        };
        let (mut joins, mut pending, mut total) =
            (FxHashSet::default(), Vec::from_iter(assigning.iter().copied()), 0);
        while let Some(block) = pending.pop_if(|_| total <= limit) {
            for &join in frontiers[block].iter().filter(|&&join| joins.insert(join)) {
                total += entries(join);
                pending.push(join);
            }
        }
        if total <= limit { Some(total) } else { where_live }
    }

    /// Finds the joins and the spans. Most variables never ask for them.
    fn place(&mut self) {
        self.mark_joins();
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

    fn mark_joins(&mut self) {
        let mark = |marks: &mut Table<BlockId, Mark>, marked: &mut Vec<BlockId>, join: BlockId| {
            if !std::mem::replace(&mut marks[join].is_join, true) && marks[join].assigned.is_none()
            {
                marked.push(join);
            }
        };
        let Some(frontiers) = &self.frontiers else {
            let live = self.live_blocks().into_iter();
            let joins = live.filter(|&block| self.cfg.predecessors(block).len() > 1);
            return joins.for_each(|join| mark(&mut self.marks, &mut self.marked, join));
        };
        let (mut next, mut live) = (0, None::<FxHashSet<BlockId>>);
        let limit = self.marked.len() + MAX_UNPRUNED;
        while let Some(&block) = self.marked.get(next) {
            next += 1;
            if next == limit {
                live = Some(self.live_blocks());
            }
            let is_wanted = |join: &&BlockId| live.as_ref().is_none_or(|live| live.contains(join));
            for &join in frontiers[block].iter().filter(is_wanted) {
                mark(&mut self.marks, &mut self.marked, join);
            }
        }
    }

    /// The blocks from whose start a use may be reached with no assignment on the way.
    fn live_blocks(&self) -> FxHashSet<BlockId> {
        let (mut live, mut pending) = (FxHashSet::default(), self.uses.clone());
        while let Some(block) = pending.pop() {
            if self.dominators.is_reachable(block) && live.insert(block) {
                let before = self.cfg.predecessors(block).iter();
                pending.extend(before.filter(|&&from| self.marks[from].assigned.is_none()));
            }
        }
        live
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
            None => editor.undef(self.variable.0.clone()),
        }
    }

    fn phi(&mut self, editor: &mut Editor, block: BlockId) -> ValueId {
        *self.marks[block].phi.get_or_insert_with(|| {
            let (ty, origin) = self.variable.clone();
            let phi = editor.insert(Position::Start(block), Instruction::phi(ty, []), origin);
            self.unfilled.push((phi, block));
            phi
        })
    }

    fn fill_phis(&mut self, editor: &mut Editor, result: ValueId) -> ValueId {
        while let Some((phi, block)) = self.unfilled.pop() {
            for &from in self.cfg.predecessors(block) {
                if self.dominators.is_reachable(from) {
                    let value = self.find(editor, from, true);
                    editor.add_incoming(phi, from, value);
                }
            }
        }
        result
    }

    /// Defines a variable by its writes and replaces its reads. The accesses of one block must
    /// be together and in order.
    pub fn rewrite(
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
        let runs = || accesses.chunk_by(|one, next| one.0 == next.0);
        let exposed = runs().map(|run| run[0]).filter(|first| matches!(first.1, Access::Read(_)));
        self.define(ty, origin, writes, exposed.map(|first| first.0));
        for run in runs() {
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

/// The joins that each block reaches but does not dominate, as Cooper, Harvey and Kennedy find them.
fn frontiers(cfg: &Cfg, dominators: &DominatorTree) -> Option<Adjacency<BlockId, BlockId>> {
    let mut last_join = Table::filled(cfg.block_count(), None);
    let mut pairs = Vec::new();
    for &block in dominators.preorder() {
        let parent = dominators.parent(block);
        for &from in cfg.predecessors(block).iter().filter(|&&from| dominators.is_reachable(from)) {
            for runner in dominators.ancestors(from).take_while(|&runner| Some(runner) != parent) {
                if last_join[runner].replace(block) == Some(block) {
                    break;
                }
                pairs.push((runner, block));
            }
        }
        if pairs.len() > MAX_FRONTIER * cfg.block_count() {
            return None;
        }
    }
    Some(Adjacency::new(cfg.block_count(), pairs.iter().copied()))
}
