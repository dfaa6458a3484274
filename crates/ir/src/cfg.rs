//! A body's blocks and edges, and nothing else.

use crate::{Adjacency, BlockId, Body, Id};

/// The block graph. An edge occurs as often as its terminator names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cfg {
    successors: Adjacency<BlockId, BlockId>,
    predecessors: Adjacency<BlockId, BlockId>,
}

impl Cfg {
    /// The graph of a body.
    pub fn of(body: &Body) -> Cfg {
        let edges =
            body.blocks().flat_map(|from| body.successors(from).iter().map(move |&to| (from, to)));
        Cfg::from_edges(body.block_count(), edges)
    }

    /// A graph of this many blocks, from pairs of source and target.
    pub fn from_edges(
        blocks: usize,
        edges: impl Iterator<Item = (BlockId, BlockId)> + Clone,
    ) -> Cfg {
        Cfg {
            successors: Adjacency::new(blocks, edges.clone()),
            predecessors: Adjacency::new(blocks, edges.map(|(from, to)| (to, from))),
        }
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
