//! The dominator tree, by the Semi-NCA algorithm of Georgiadis.

use crate::{Adjacency, BlockId, Body, Cfg, Id, Op, Table, ValueId};

const NONE: u32 = u32::MAX;

/// Which blocks lie on every path from the entry to which others.
#[derive(Debug, PartialEq, Eq)]
pub struct DominatorTree {
    nodes: Table<BlockId, Node>,
    reverse_postorder: Vec<BlockId>,
    preorder: Vec<BlockId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Node {
    parent: u32,
    /// The position in the tree's preorder, and the size of the subtree.
    enter: u32,
    size: u32,
    /// The position in the graph's reverse postorder.
    rank: u32,
}

/// A depth-first search of the graph. Blocks are numbered in the order in which it finds them.
struct Search {
    number: Table<BlockId, u32>,
    blocks: Vec<BlockId>,
    parents: Vec<u32>,
    postorder: Vec<BlockId>,
}

impl DominatorTree {
    /// The tree of the blocks that the entry reaches.
    pub fn of(cfg: &Cfg) -> DominatorTree {
        let search = Search::run(cfg);
        let immediate = immediate_dominators(cfg, &search);
        let unreachable = Node { parent: NONE, enter: NONE, size: 0, rank: NONE };
        let mut nodes = Table::filled(cfg.block_count(), unreachable);
        for (number, &block) in search.blocks.iter().enumerate().rev() {
            nodes[block].size += 1;
            if number > 0 {
                let parent = search.blocks[immediate[number] as usize];
                nodes[block].parent = parent.index() as u32;
                nodes[parent].size += nodes[block].size;
            }
        }
        let mut reverse_postorder = search.postorder;
        reverse_postorder.reverse();
        // A parent comes before its children here, so each takes the next free part of its range.
        let mut free = search.number;
        let mut preorder = search.blocks;
        for (rank, &block) in reverse_postorder.iter().enumerate() {
            let mut enter = 0;
            if rank > 0 {
                let parent = BlockId::at(nodes[block].parent as usize);
                enter = free[parent];
                free[parent] += nodes[block].size;
            }
            (nodes[block].enter, nodes[block].rank) = (enter, rank as u32);
            free[block] = enter + 1;
            preorder[enter as usize] = block;
        }
        DominatorTree { nodes, reverse_postorder, preorder }
    }

    /// Whether a path leads from the entry to `block`.
    #[inline]
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.nodes[block].enter != NONE
    }

    /// The immediate dominator.
    #[inline]
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        let parent = self.nodes[block].parent;
        (parent != NONE).then(|| BlockId::at(parent as usize))
    }

    /// `block` and then its dominators, nearest first.
    pub fn ancestors(&self, block: BlockId) -> impl Iterator<Item = BlockId> + '_ {
        std::iter::successors(Some(block), |&block| self.parent(block))
    }

    /// A block dominates itself. Unreachable blocks neither dominate nor are dominated.
    #[inline]
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let above = self.nodes[above];
        self.nodes[below].enter.wrapping_sub(above.enter) < above.size
    }

    /// Whether every path to `block` takes the one edge from `from` to `to`.
    pub fn edge_dominates(&self, cfg: &Cfg, from: BlockId, to: BlockId, block: BlockId) -> bool {
        self.dominates(to, block) && self.only_way_in(cfg, to) == Some(from)
    }

    /// The source of the only edge by which `block` is first reached, if there is just one.
    pub fn only_way_in(&self, cfg: &Cfg, block: BlockId) -> Option<BlockId> {
        let outside = |from: &&BlockId| self.is_reachable(**from) && !self.dominates(block, **from);
        let mut ways = cfg.predecessors(block).iter().filter(outside);
        ways.next().copied().filter(|_| ways.next().is_none())
    }

    /// Whether `value` has been computed whenever the instruction `at` is about to run.
    #[inline]
    pub fn is_available(&self, body: &Body, value: ValueId, at: ValueId) -> bool {
        let data = body.get(value);
        let (Some(home), Some(block)) = (data.block, body.block_of(at)) else {
            return data.block.is_none();
        };
        match data.op {
            Op::Invoke => self.edge_dominates(body.cfg(), home, data.targets[0], block),
            _ if home == block => value < at,
            _ => self.dominates(home, block),
        }
    }

    /// The reachable blocks, each before its successors except along back edges.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.reverse_postorder
    }

    /// The position of `block` in [`DominatorTree::reverse_postorder`].
    #[inline]
    pub fn rank(&self, block: BlockId) -> u32 {
        self.nodes[block].rank
    }

    /// The reachable blocks, each followed at once by all that it dominates.
    pub fn preorder(&self) -> &[BlockId] {
        &self.preorder
    }

    /// The position of `block` in [`DominatorTree::preorder`].
    #[inline]
    pub fn position(&self, block: BlockId) -> u32 {
        self.nodes[block].enter
    }

    /// The blocks that each block dominates immediately.
    pub fn children(&self) -> Adjacency<BlockId, BlockId> {
        let pairs = self.preorder.iter().filter_map(|&block| Some((self.parent(block)?, block)));
        Adjacency::new(self.nodes.len(), pairs)
    }
}

impl Search {
    fn run(cfg: &Cfg) -> Search {
        let count = cfg.block_count();
        let entry = BlockId::at(0);
        let mut search = Search {
            number: Table::filled(count, NONE),
            blocks: Vec::with_capacity(count),
            parents: Vec::with_capacity(count),
            postorder: Vec::with_capacity(count),
        };
        search.find(entry, 0);
        // Last successor first, so that the reverse postorder follows the order of the targets.
        let mut stack = vec![(entry, cfg.successors(entry).iter().rev())];
        while let Some((block, successors)) = stack.last_mut() {
            let block = *block;
            match successors.find(|&&next| search.number[next] == NONE) {
                Some(&next) => {
                    search.find(next, search.number[block]);
                    stack.push((next, cfg.successors(next).iter().rev()));
                }
                None => {
                    search.postorder.push(block);
                    stack.pop();
                }
            }
        }
        search
    }

    fn find(&mut self, block: BlockId, parent: u32) {
        self.number[block] = self.blocks.len() as u32;
        self.blocks.push(block);
        self.parents.push(parent);
    }
}

/// Each block's immediate dominator, both by search number.
fn immediate_dominators(cfg: &Cfg, search: &Search) -> Vec<u32> {
    let count = search.blocks.len();
    let mut semi: Vec<u32> = (0..count as u32).collect();
    // The least semidominator on the compressed path from each block up to `ancestor`.
    let mut least = semi.clone();
    let mut ancestor = search.parents.clone();
    let mut path = Vec::new();
    for current in (1..count).rev() {
        for &predecessor in cfg.predecessors(search.blocks[current]) {
            let start = search.number[predecessor] as usize;
            if start == NONE as usize {
                continue;
            }
            let mut at = start;
            while at > current && ancestor[at] as usize > current {
                path.push(at);
                at = ancestor[at] as usize;
            }
            while let Some(below) = path.pop() {
                least[below] = least[below].min(least[at]);
                ancestor[below] = ancestor[at];
                at = below;
            }
            semi[current] = semi[current].min(least[start]);
        }
        least[current] = semi[current];
    }
    let mut immediate = search.parents.clone();
    // Each block also points to a dominator further up, at distances as in a skew-binary number,
    // so that a climb takes logarithmic time however many blocks make the same one.
    let (mut depth, mut far) = (least, ancestor);
    (depth[0], far[0]) = (0, 0);
    for current in 1..count {
        let mut above = immediate[current];
        while above > semi[current] {
            let leap = far[above as usize];
            above = if leap > semi[current] { leap } else { immediate[above as usize] };
        }
        let (near, middle) = (above as usize, far[above as usize] as usize);
        let is_even = depth[near] - depth[middle] == depth[middle] - depth[far[middle] as usize];
        far[current] = if is_even { far[middle] } else { above };
        (immediate[current], depth[current]) = (above, depth[near] + 1);
    }
    immediate
}
