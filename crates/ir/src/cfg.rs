//! A body's blocks and edges, and nothing else.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::FxBuildHasher;

use crate::{Adjacency, BlockId, Id};

/// The block graph. An edge occurs as often as its terminator names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cfg {
    hash: u64,
    successors: Adjacency<BlockId, BlockId>,
    predecessors: Adjacency<BlockId, BlockId>,
}

impl Cfg {
    /// A graph of this many blocks, from pairs of source and target.
    pub fn from_edges(
        blocks: usize,
        edges: impl Iterator<Item = (BlockId, BlockId)> + Clone,
    ) -> Cfg {
        let successors = Adjacency::new(blocks, edges);
        let reversed = (0..blocks)
            .map(BlockId::at)
            .flat_map(|from| successors[from].iter().map(move |&to| (to, from)));
        let predecessors = Adjacency::new(blocks, reversed);
        Cfg { hash: FxBuildHasher.hash_one(&successors), successors, predecessors }
    }

    /// How many blocks there are, reachable or not.
    pub fn block_count(&self) -> usize {
        self.successors.key_count()
    }

    /// All blocks, the entry first.
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> + Clone + use<> {
        (0..self.block_count()).map(BlockId::at)
    }

    /// One for each edge out of `block`.
    #[inline]
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        &self.successors[block]
    }

    /// In the order of the blocks, unreachable ones included.
    #[inline]
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors[block]
    }
}

impl Hash for Cfg {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}
