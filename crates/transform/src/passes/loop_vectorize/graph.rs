//! A loop's body as operations on lanes, for any number of lanes.
//!
//! Each node stands for one vector, whose lanes belong to consecutive iterations. Nodes are emitted
//! in the order in which they were added, so that is also the order of the loads and stores.

use chrec_ir::{Flags, Int, Op, Predicate, Table, Type, ValueId};
use chrec_scev::Expr;
use la_arena::Idx;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(super) type NodeId = Idx<Node>;
/// A position in [`Graph::counters`].
pub(super) type CounterId = Idx<Counter<'static>>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub(super) kind: NodeKind,
    /// The type of a lane. For a store, that of what is stored.
    pub(super) ty: Type,
    pub(super) operands: SmallVec<[NodeId; 3]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum NodeKind {
    /// The same number in each lane.
    Constant(Int),
    /// The same value from outside the loop in each lane.
    Invariant(ValueId),
    /// An integer counter.
    Counter(CounterId),
    /// Each lane's own copy of a reduction's phi.
    Accumulator(ValueId),
    /// When each lane of that accumulator was last assigned, or zero.
    Stamp(ValueId),
    /// A phi that holds what the operand was one iteration earlier.
    Previous(ValueId),
    /// An operation on the operands.
    Operation(Op, Flags),
    /// The operand, if any, is a mask.
    Load(Memory),
    /// The operands are the values for each element of one stride, and then any mask.
    Store(Memory),
}

/// The bytes that a load or a store touches.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Memory {
    /// The scalar access. It keeps two equal ones apart.
    pub(super) access: ValueId,
    /// The address is this counter, plus `offset` bytes.
    pub(super) counter: CounterId,
    pub(super) offset: i64,
    /// How many bytes an element has.
    pub(super) size: u32,
    pub(super) align: u8,
    pub(super) pattern: Pattern,
    pub(super) is_masked: bool,
}

/// How the addresses of the lanes lie.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pattern {
    /// They are all the same.
    Uniform,
    /// They are so close that whole vectors are moved, and shuffled unless the stride is one.
    Dense {
        /// How many elements lie from one lane to the next, upwards or downwards.
        stride: i32,
        /// How many more elements below and above its own each iteration touches.
        below: u32,
        above: u32,
    },
    /// Each lane has an access of its own.
    Sparse,
}

/// An integer or an address that moves by a fixed step.
pub(super) struct Counter<'db> {
    pub(super) start: Expr<'db>,
    pub(super) step: Expr<'db>,
    /// For an address, the pointer that it is based on.
    pub(super) base: Option<ValueId>,
    /// The values that it stands in for. It may be poison where they all are.
    pub(super) replaces: SmallVec<[ValueId; 2]>,
    /// The value after which it is named.
    pub(super) source: ValueId,
}

/// What is known of a node.
#[derive(Clone, Copy)]
pub(super) struct Facts {
    /// The value after which it is named.
    pub(super) source: ValueId,
    /// Whether it is the same in all lanes and rounds.
    pub(super) is_invariant: bool,
    /// The bounds of an integer, read as signed.
    pub(super) bounds: Option<(i128, i128)>,
}

pub(super) struct Graph<'db> {
    pub(super) nodes: Table<NodeId, Node>,
    pub(super) facts: Table<NodeId, Facts>,
    pub(super) counters: Table<CounterId, Counter<'db>>,
    /// The value that is being lowered.
    pub(super) source: ValueId,
    known: FxHashMap<Node, NodeId>,
    /// The results of [`Graph::truncate`].
    pub(super) truncated: FxHashMap<(NodeId, u32), NodeId>,
    /// The comparisons that [`Graph::compare`] has narrowed, as they were. They are not known by
    /// their nodes: two that differ in a flag, and so in when they are poison, may share one.
    pub(super) wide_compares: FxHashMap<ValueId, (Predicate, [NodeId; 2])>,
}

impl Graph<'_> {
    pub(super) fn new(source: ValueId) -> Self {
        let (nodes, facts, counters, known, truncated, wide_compares) = Default::default();
        Graph { nodes, facts, counters, source, known, truncated, wide_compares }
    }

    /// Adds a node, unless there is an equal one.
    pub(super) fn add(&mut self, kind: NodeKind, ty: Type, operands: &[NodeId]) -> NodeId {
        let node = Node { kind, ty, operands: operands.into() };
        if let Some(&known) = self.known.get(&node) {
            return known;
        }
        let is_invariant = match kind {
            NodeKind::Constant(_) | NodeKind::Invariant(_) => true,
            NodeKind::Operation(..) => operands.iter().all(|&id| self.facts[id].is_invariant),
            _ => false,
        };
        self.facts.push(Facts { source: self.source, is_invariant, bounds: self.bounds_of(&node) });
        let id = self.nodes.push(node.clone());
        self.known.insert(node, id);
        id
    }

    /// An operation with no flags.
    pub(super) fn operation(&mut self, op: Op, ty: Type, operands: &[NodeId]) -> NodeId {
        self.add(NodeKind::Operation(op, Flags::empty()), ty, operands)
    }

    /// The same, with the type of its last operand.
    pub(super) fn apply(&mut self, op: Op, operands: &[NodeId]) -> NodeId {
        self.operation(op, self.nodes[operands[operands.len() - 1]].ty.clone(), operands)
    }

    pub(super) fn number(&mut self, width: u32, value: i128) -> NodeId {
        self.add(NodeKind::Constant(Int::from_signed(width, value)), Type::Int(width), &[])
    }

    pub(super) fn as_constant(&self, id: NodeId) -> Option<Int> {
        if let NodeKind::Constant(value) = self.nodes[id].kind { Some(value) } else { None }
    }

    /// The operation of a node, if it is one.
    pub(super) fn op(&self, id: NodeId) -> Option<Op> {
        if let NodeKind::Operation(op, _) = self.nodes[id].kind { Some(op) } else { None }
    }

    /// The nodes that `roots` need, in order.
    pub(super) fn needed_by(&self, roots: impl Iterator<Item = NodeId>) -> Vec<NodeId> {
        let mut is_needed = Table::filled(self.nodes.len(), false);
        for root in roots {
            is_needed[root] = true;
        }
        for (id, node) in self.nodes.iter().rev() {
            if is_needed[id] {
                for &operand in &node.operands {
                    is_needed[operand] = true;
                }
            }
        }
        self.nodes.ids().filter(|&id| is_needed[id]).collect()
    }
}
