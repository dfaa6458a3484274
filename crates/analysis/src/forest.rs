//! The natural loops of a block graph.

use std::ops::{Index, Range};
use std::sync::Arc;

use chrec_ir::{Adjacency, BlockId, Cfg, DominatorTree, Id, Table};
use la_arena::Idx;
use salsa::Database;
use smallvec::SmallVec;

use crate::{Graph, dominators};

/// How deep loops may nest. Much of the work on a loop is done again for each loop around it.
pub(crate) const MAX_LOOP_DEPTH: usize = 1000;

/// A loop of one block graph. Each is numbered just before those inside it.
pub type LoopId = Idx<Loop>;

/// A header, and the blocks that it dominates and that can reach it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    /// The block that dominates all others of the loop.
    pub header: BlockId,
    /// The innermost loop around it.
    pub parent: Option<LoopId>,
    /// One for an outermost loop.
    pub depth: u32,
    /// The blocks that branch back to the header.
    pub latches: SmallVec<[BlockId; 2]>,
    /// The only block outside the loop that branches to the header, if there is just one.
    pub entering: Option<BlockId>,
    /// Each pair of a block inside and a successor outside, in the order of the loop's blocks.
    pub exits: Vec<(BlockId, BlockId)>,
    /// Whether it holds a cycle that is not a loop, at any depth.
    pub has_irreducible_cycle: bool,
    /// Its part of [`LoopForest::blocks`].
    blocks: Range<u32>,
    /// One past the number of the last loop inside it.
    end: u32,
}

impl Loop {
    /// The latch, if there is only one.
    pub fn latch(&self) -> Option<BlockId> {
        if let [latch] = self.latches[..] { Some(latch) } else { None }
    }
}

/// All loops of a block graph.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct LoopForest {
    loops: Table<LoopId, Loop>,
    innermost: Table<BlockId, Option<LoopId>>,
    /// The blocks of all loops. Each loop's are together, and in a topological order.
    blocks: Vec<BlockId>,
}

/// The loop forest of a block graph.
#[salsa::tracked]
pub fn loops<'db>(db: &'db dyn Database, graph: Graph<'db>) -> Arc<LoopForest> {
    let _span = tracing::debug_span!("loops").entered();
    Arc::new(LoopForest::of(graph.cfg(db), dominators(db, graph)))
}

/// The header of a loop that lies deeper than [`MAX_LOOP_DEPTH`]. Unlike the forest, which lists an
/// exit for every loop that it leaves, this takes linear time.
pub(crate) fn too_deep_header(cfg: &Cfg, dominators: &DominatorTree) -> Option<BlockId> {
    let found = Discovery::run(cfg, dominators)?;
    let mut depths = Table::filled(cfg.block_count(), 0);
    let headers = dominators.preorder().iter().filter(|&&block| found.owner[block] == Some(block));
    headers.copied().find(|&header| {
        depths[header] = 1 + found.outer[header].map_or(0, |outer| depths[outer]);
        depths[header] > MAX_LOOP_DEPTH
    })
}

impl LoopForest {
    /// Whether there is no loop.
    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    /// How many loops there are, at any depth.
    pub fn len(&self) -> usize {
        self.loops.len()
    }

    /// Outer loops before inner ones, and a loop before those that it dominates.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = LoopId> + ExactSizeIterator + use<> {
        self.loops.ids()
    }

    /// The loops that lie in no other.
    pub fn outermost(&self) -> impl Iterator<Item = LoopId> + '_ {
        self.siblings(0, self.loops.len() as u32)
    }

    /// The loops directly inside this one.
    pub fn children(&self, id: LoopId) -> impl Iterator<Item = LoopId> + '_ {
        self.siblings(id.index() as u32 + 1, self[id].end)
    }

    fn siblings(&self, first: u32, end: u32) -> impl Iterator<Item = LoopId> + '_ {
        let at = move |index: u32| (index < end).then(|| LoopId::at(index as usize));
        std::iter::successors(at(first), move |&id| at(self[id].end))
    }

    /// `id` and the loops inside it.
    pub fn subtree(&self, id: LoopId) -> impl DoubleEndedIterator<Item = LoopId> + use<> {
        (id.index()..self[id].end as usize).map(LoopId::at)
    }

    /// `id` and the loops around it, innermost first.
    pub fn ancestors(&self, id: Option<LoopId>) -> impl Iterator<Item = LoopId> + '_ {
        std::iter::successors(id, |&id| self[id].parent)
    }

    /// Whether no loop lies inside this one.
    pub fn is_leaf(&self, id: LoopId) -> bool {
        self[id].end as usize == id.index() + 1
    }

    /// The innermost loop that holds `block`.
    #[inline]
    pub fn innermost(&self, block: BlockId) -> Option<LoopId> {
        self.innermost.get(block).copied().flatten()
    }

    /// The loop whose header is `block`.
    pub fn with_header(&self, block: BlockId) -> Option<LoopId> {
        self.innermost(block).filter(|&id| self[id].header == block)
    }

    /// Whether `inner` is `outer` or lies inside it.
    #[inline]
    pub fn encloses(&self, outer: LoopId, inner: LoopId) -> bool {
        (outer.index()..self[outer].end as usize).contains(&inner.index())
    }

    /// False for a block that the graph does not have, such as one that an editor has added.
    #[inline]
    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.innermost(block).is_some_and(|inner| self.encloses(id, inner))
    }

    /// The header first, and each block before its successors except along back edges.
    pub fn blocks(&self, id: LoopId) -> &[BlockId] {
        &self.blocks[self[id].blocks.start as usize..self[id].blocks.end as usize]
    }

    /// The blocks that the loop's exits lead to, each once.
    pub fn exit_blocks(&self, id: LoopId) -> Vec<BlockId> {
        let mut seen = rustc_hash::FxHashSet::default();
        self[id].exits.iter().map(|exit| exit.1).filter(|&block| seen.insert(block)).collect()
    }

    fn of(cfg: &Cfg, dominators: &DominatorTree) -> LoopForest {
        let Some(found) = Discovery::run(cfg, dominators) else { return LoopForest::default() };
        let mut forest = LoopForest {
            innermost: Table::filled(cfg.block_count(), None),
            ..LoopForest::default()
        };
        forest.number(cfg, dominators, &found);
        forest.place_blocks(dominators, &found);
        for position in 0..forest.blocks.len() {
            let from = forest.blocks[position];
            for &to in cfg.successors(from) {
                let irreducible =
                    dominators.rank(to) <= dominators.rank(from) && !dominators.dominates(to, from);
                let mut around = forest.innermost(from);
                while let Some(id) = around {
                    if !forest.contains(id, to) {
                        let exits = &mut forest.loops[id].exits;
                        if !exits
                            .iter()
                            .rev()
                            .take_while(|exit| exit.0 == from)
                            .any(|exit| exit.1 == to)
                        {
                            exits.push((from, to));
                        }
                    } else if irreducible {
                        forest.loops[id].has_irreducible_cycle = true;
                    } else {
                        break;
                    }
                    around = forest[id].parent;
                }
            }
        }
        forest
    }

    /// Makes the loops, in preorder.
    fn number(&mut self, cfg: &Cfg, dominators: &DominatorTree, found: &Discovery) {
        let is_header = |block: &BlockId| found.owner[*block] == Some(*block);
        let headers = dominators.reverse_postorder().iter().copied().filter(is_header);
        let nested = headers.clone().filter_map(|header| Some((found.outer[header]?, header)));
        let children = Adjacency::new(cfg.block_count(), nested);
        let mut pending: Vec<BlockId> =
            headers.rev().filter(|&header| found.outer[header].is_none()).collect();
        while let Some(header) = pending.pop() {
            let parent = found.outer[header].and_then(|outer| self.innermost[outer]);
            let reachable =
                cfg.predecessors(header).iter().filter(|&&from| dominators.is_reachable(from));
            let (mut latches, mut entering): (SmallVec<_>, SmallVec<_>) =
                reachable.copied().partition(|&from| dominators.dominates(header, from));
            latches.dedup();
            entering.dedup();
            self.innermost[header] = Some(self.loops.push(Loop {
                header,
                parent,
                depth: parent.map_or(1, |parent| self[parent].depth + 1),
                latches,
                entering: (entering.len() == 1).then(|| entering[0]),
                exits: Vec::new(),
                has_irreducible_cycle: false,
                blocks: 0..0,
                end: self.loops.len() as u32 + 1,
            }));
            pending.extend(children[header].iter().rev());
        }
    }

    /// Lays out the blocks in reverse postorder, with each loop whole at its header's place.
    fn place_blocks(&mut self, dominators: &DominatorTree, found: &Discovery) {
        let mut sizes = Table::filled(self.loops.len(), 0_u32);
        for &block in dominators.reverse_postorder() {
            self.innermost[block] = found.owner[block].and_then(|header| self.innermost[header]);
            self.innermost[block].inspect(|&id| sizes[id] += 1);
        }
        let total = sizes.items().iter().sum::<u32>();
        for id in self.ids().rev() {
            if let Some(parent) = self[id].parent {
                sizes[parent] += sizes[id];
                self.loops[parent].end = self[parent].end.max(self[id].end);
            }
        }
        self.blocks = vec![BlockId::at(0); total as usize];
        let mut free = 0;
        for &block in dominators.reverse_postorder() {
            let Some(id) = self.innermost[block] else { continue };
            if self[id].header == block {
                let cursor =
                    self[id].parent.map_or(&mut free, |parent| &mut self.loops[parent].blocks.end);
                let start = std::mem::replace(cursor, *cursor + sizes[id]);
                self.loops[id].blocks = start..start;
            }
            let cursor = &mut self.loops[id].blocks.end;
            self.blocks[*cursor as usize] = block;
            *cursor += 1;
        }
    }
}

impl Index<LoopId> for LoopForest {
    type Output = Loop;

    #[inline]
    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id]
    }
}

/// The nesting of loops, in terms of their headers.
struct Discovery {
    /// The header of each block's innermost loop.
    owner: Table<BlockId, Option<BlockId>>,
    /// For a header, that of the loop around its own.
    outer: Table<BlockId, Option<BlockId>>,
}

impl Discovery {
    /// Walks back from the latches of each header, inner loops first, stepping over those found.
    fn run(cfg: &Cfg, dominators: &DominatorTree) -> Option<Discovery> {
        let is_back_edge =
            |header: BlockId| move |from: &&BlockId| dominators.dominates(header, **from);
        let latches =
            |header: BlockId| cfg.predecessors(header).iter().filter(is_back_edge(header));
        let mut headers = dominators
            .preorder()
            .iter()
            .rev()
            .filter(|&&block| latches(block).next().is_some())
            .peekable();
        headers.peek()?;
        let none = Table::filled(cfg.block_count(), None);
        let mut found = Discovery { owner: none.clone(), outer: none.clone() };
        // Like `outer`, but shortened as it is followed.
        let mut shortcut = none;
        let mut pending: Vec<BlockId> = Vec::new();
        for &header in headers {
            found.owner[header] = Some(header);
            pending.extend(latches(header));
            while let Some(mut block) = pending.pop() {
                if let Some(owner) = found.owner[block] {
                    block = owner;
                    while let Some(above) = shortcut[block] {
                        shortcut[block] = Some(header);
                        block = above;
                    }
                    if block == header {
                        continue;
                    }
                    (found.outer[block], shortcut[block]) = (Some(header), Some(header));
                } else {
                    found.owner[block] = Some(header);
                }
                pending.extend(
                    cfg.predecessors(block).iter().filter(|&&from| dominators.is_reachable(from)),
                );
            }
        }
        Some(found)
    }
}
