//! The content keys, and the queries that follow directly from them.

use std::sync::Arc;

use chrec_ir::{
    Adjacency, BlockId, Body, Cfg, DominatorTree, LoopHints, Place, ValueId, Violation, verify,
};
use salsa::Database;

use crate::forest::{MAX_LOOP_DEPTH, too_deep_header};
use crate::{LoopForest, LoopId, loops};

/// One revision of a function or a loop nest. Equal bodies are the same key.
#[salsa::interned(revisions = usize::MAX, debug)]
pub struct Code<'db> {
    pub body: Arc<Body>,
}

/// A block graph. It outlives every edit and pass that keeps a body's shape.
#[salsa::interned(revisions = usize::MAX, debug)]
pub struct Graph<'db> {
    pub cfg: Arc<Cfg>,
}

/// The dominator tree of a block graph.
#[salsa::tracked]
pub fn dominators<'db>(db: &'db dyn Database, graph: Graph<'db>) -> Arc<DominatorTree> {
    let _span = tracing::debug_span!("dominators").entered();
    Arc::new(DominatorTree::of(graph.cfg(db)))
}

/// A body with the answers about its control flow, which nearly every other query starts from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flow {
    /// The body that the rest is about.
    pub body: Arc<Body>,
    /// Its blocks and edges.
    pub cfg: Arc<Cfg>,
    /// The answer of [`dominators`].
    pub dominators: Arc<DominatorTree>,
    /// The answer of [`loops`].
    pub loops: Arc<LoopForest>,
}

/// Gathers [`dominators`] and [`loops`] for a body.
#[salsa::tracked]
pub fn flow<'db>(db: &'db dyn Database, code: Code<'db>) -> Flow {
    Flow::of(db, Arc::clone(code.body(db)))
}

impl Flow {
    /// For a body that is only a step on the way to another, and is not worth keeping as a key.
    pub fn of(db: &dyn Database, body: Arc<Body>) -> Flow {
        let graph = Graph::new(db, Arc::clone(body.cfg()));
        Flow {
            body,
            cfg: Arc::clone(graph.cfg(db)),
            dominators: Arc::clone(dominators(db, graph)),
            loops: Arc::clone(loops(db, graph)),
        }
    }

    /// Whether `value` has been computed whenever the instruction `at` is about to run.
    #[inline]
    pub fn is_available(&self, value: ValueId, at: ValueId) -> bool {
        self.dominators.is_available(&self.body, value, at)
    }

    /// The innermost loop in which `value` is computed.
    #[inline]
    pub fn loop_of(&self, value: ValueId) -> Option<LoopId> {
        self.loops.innermost(self.body.block_of(value)?)
    }

    /// Whether `value` is computed inside the loop.
    #[inline]
    pub fn is_inside(&self, value: ValueId, id: LoopId) -> bool {
        self.body.block_of(value).is_some_and(|block| self.loops.contains(id, block))
    }

    /// The loop's instructions, each after those that dominate it.
    pub fn instructions_of(
        &self,
        id: LoopId,
    ) -> impl DoubleEndedIterator<Item = ValueId> + Clone + '_ {
        self.loops.blocks(id).iter().flat_map(|&block| self.body.instructions(block))
    }

    /// The block outside the loop whose only successor is the header, if all entries go through it.
    pub fn preheader(&self, id: LoopId) -> Option<BlockId> {
        let jumps =
            |&block: &BlockId| self.body.op(self.body.terminator(block)) == chrec_ir::Op::Jump;
        self.loops[id].entering.filter(jumps)
    }

    /// Whether the body has a cycle that is no loop, because it can be entered at two blocks.
    pub fn has_irreducible_cycle(&self) -> bool {
        let tree = &*self.dominators;
        let goes_back = |from: BlockId, to: BlockId| {
            tree.rank(to) <= tree.rank(from) && !tree.dominates(to, from)
        };
        tree.reverse_postorder()
            .iter()
            .any(|&from| self.cfg.successors(from).iter().any(|&to| goes_back(from, to)))
    }

    /// The loop's hints, if all its latches agree on them.
    pub fn hints(&self, id: LoopId) -> LoopHints {
        let mut all = self.loops[id]
            .latches
            .iter()
            .map(|&latch| self.body.get(self.body.terminator(latch)).loop_hints());
        let first = all.next().flatten();
        first.filter(|_| all.all(|other| other == first)).unwrap_or_default()
    }
}

/// For each value, the instructions that use it, once for each use and in order.
pub type Users = Adjacency<ValueId, ValueId>;

/// Who uses each value.
#[salsa::tracked]
pub fn users<'db>(db: &'db dyn Database, code: Code<'db>) -> Users {
    let body: &Body = code.body(db);
    let uses = body
        .all_instructions()
        .flat_map(|user| body.get(user).operands.iter().map(move |&used| (used, user)));
    Adjacency::new(body.value_count(), uses)
}

/// The rules of well-formed IR, and the limits, that a body breaks.
#[salsa::tracked(returns(deref))]
pub fn violations<'db>(db: &'db dyn Database, code: Code<'db>) -> Vec<Violation> {
    let _span = tracing::debug_span!("verify").entered();
    let body = code.body(db);
    if body.block_count() > MAX_LOOP_DEPTH {
        let graph = Graph::new(db, Arc::clone(body.cfg()));
        if let Some(header) = too_deep_header(graph.cfg(db), dominators(db, graph)) {
            let message = format!("loops may nest at most {MAX_LOOP_DEPTH} deep");
            return vec![Violation { place: Place::Instruction(body.terminator(header)), message }];
        }
    }
    let flow = flow(db, code);
    verify(&flow.body, &flow.dominators)
}
