//! A function's code, numbered canonically so that equal code is an equal value.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use la_arena::{Arena, IdxRange};
use rustc_hash::FxHasher;
use smol_str::SmolStr;

use crate::{
    Attributes, BlockId, Cfg, Convention, FunctionAttributes, Id, Op, PackedValue, Target, Type,
    ValueId, Values,
};

/// A function or a loop nest. Values are numbered from zero: the parameters, the instructions
/// block by block, then the constants in the order of their first use.
#[derive(Debug)]
pub struct Body {
    hash: u64,
    values: Values,
    parameter_count: usize,
    blocks: Arena<BlockData>,
    roots: Roots,
    cfg: Arc<Cfg>,
    /// Whether every block is known to be reachable, as it is after any edit.
    pub(crate) is_pruned: bool,
}

/// What a body says about itself as a whole.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Header {
    /// How its arguments travel.
    pub convention: Convention,
    /// The type that it returns.
    pub result: Type,
    /// The attributes of what it returns.
    pub result_attributes: Attributes,
    /// Whether it takes more arguments than it names.
    pub is_variadic: bool,
    /// Its own attributes.
    pub attributes: FunctionAttributes,
    /// Whether it names a garbage collector with `gc`.
    pub has_collector: bool,
    /// Whether it is no function, but one loop nest that was cut from one.
    pub is_nest: bool,
    /// For a nest, whether its function can take no `alloca` that it does not have already.
    pub has_rigid_frame: bool,
    /// What it needs of the module's data layout.
    pub target: Arc<Target>,
    /// The numbers of its alias scopes and their domains lie below this.
    pub scope_count: u32,
    /// The function's own name, if it uses that and the linker cannot give the name to another.
    pub recursion: Option<Recursion>,
}

/// How a function names itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Recursion {
    /// The number of its name.
    pub symbol: crate::SymbolId,
    /// Whether it has external linkage, so that a JIT may replace it while it runs.
    pub is_external: bool,
}

impl Header {
    /// The header of a function of C's convention that has no attributes.
    pub fn new(result: Type, target: Arc<Target>) -> Header {
        Header {
            convention: Convention::C,
            result,
            result_attributes: Attributes::NONE,
            is_variadic: false,
            attributes: FunctionAttributes::NONE,
            has_collector: false,
            is_nest: false,
            has_rigid_frame: false,
            target,
            scope_count: 0,
            recursion: None,
        }
    }
}

/// The value and the blocks of a function that are named from outside its instructions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Roots {
    /// Its `personality`, a constant. Only with one may it have pads.
    pub personality: Option<ValueId>,
    /// The blocks that a `blockaddress` names, in order, each with that name. They can be neither
    /// copied nor removed.
    pub labels: Vec<(BlockId, SmolStr)>,
}

impl Roots {
    /// The name by which a `blockaddress` knows `block`, if one does.
    #[inline]
    pub fn label(&self, block: BlockId) -> Option<&SmolStr> {
        let position = self.labels.binary_search_by_key(&block, |entry| entry.0).ok()?;
        Some(&self.labels[position].1)
    }
}

/// A basic block: phis, other instructions, then one terminator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockData {
    /// Their ids follow one another.
    pub instructions: IdxRange<PackedValue>,
}

impl Body {
    /// Wraps values that are already numbered canonically. No block may be empty.
    pub fn new(values: Values, blocks: Arena<BlockData>, roots: Roots) -> Body {
        Body::with_graph(values, blocks, roots, None)
    }

    /// The same, for a caller who may know the graph already.
    pub(crate) fn with_graph(
        values: Values,
        blocks: Arena<BlockData>,
        roots: Roots,
        cfg: Option<Arc<Cfg>>,
    ) -> Body {
        let mut hasher = FxHasher::default();
        values.header.hash(&mut hasher);
        values.hash_content(&mut hasher);
        let parameter_count =
            values.packed.items().iter().take_while(|packed| packed.op == Op::Parameter).count();
        let cfg = cfg.unwrap_or_else(|| {
            let edges = blocks.iter().flat_map(|(from, data)| {
                let terminator = ValueId::at(data.instructions.end().index() - 1);
                values.get(terminator).targets.iter().map(move |&to| (from, to))
            });
            Arc::new(Cfg::from_edges(blocks.len(), edges))
        });
        Body {
            hash: hasher.finish(),
            values,
            parameter_count,
            blocks,
            roots,
            cfg,
            is_pruned: false,
        }
    }

    /// The same graph with other values, of which each is in the place of one of its own.
    pub fn with_values(&self, values: Values) -> Body {
        let (blocks, roots) = (self.blocks.clone(), self.roots.clone());
        let body = Body::with_graph(values, blocks, roots, Some(Arc::clone(&self.cfg)));
        Body { is_pruned: self.is_pruned, ..body }
    }

    /// The same with these blocks named from outside.
    pub fn with_labels(mut self, labels: Vec<(BlockId, SmolStr)>) -> Body {
        self.roots.labels = labels;
        self
    }

    /// Its blocks and edges. Revisions that differ in neither share one graph.
    #[inline]
    pub fn cfg(&self) -> &Arc<Cfg> {
        &self.cfg
    }

    /// Its personality and its labels.
    pub fn roots(&self) -> &Roots {
        &self.roots
    }

    /// Whether a `blockaddress` names `block`, so that it can be neither copied nor removed.
    #[inline]
    pub fn is_address_taken(&self, block: BlockId) -> bool {
        self.roots.label(block).is_some()
    }

    /// How many blocks there are, reachable or not.
    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The block that runs first. In a nest that is the prelude.
    #[inline]
    pub fn entry(&self) -> BlockId {
        BlockId::at(0)
    }

    /// The parameters, in order.
    pub fn parameters(&self) -> IdxRange<PackedValue> {
        IdxRange::new(ValueId::at(0)..ValueId::at(self.parameter_count))
    }

    /// The blocks, in the order in which they are written.
    pub fn blocks(&self) -> IdxRange<BlockData> {
        IdxRange::new(BlockId::at(0)..BlockId::at(self.blocks.len()))
    }

    /// The instructions of every block, in order.
    pub fn all_instructions(&self) -> IdxRange<PackedValue> {
        let start = ValueId::at(self.parameter_count);
        let last = self.blocks.values().next_back();
        IdxRange::new(start..last.map_or(start, |last| last.instructions.end()))
    }

    /// The constants, each after its operands.
    pub fn constants(&self) -> IdxRange<PackedValue> {
        IdxRange::new(self.all_instructions().end()..ValueId::at(self.value_count()))
    }

    /// The instructions of one block, in order.
    #[inline]
    pub fn instructions(&self, block: BlockId) -> IdxRange<PackedValue> {
        self.blocks[block].instructions.clone()
    }

    /// The phis that open a block.
    #[inline]
    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = ValueId> + Clone + '_ {
        self.instructions(block).take_while(|&value| self.op(value) == Op::Phi)
    }

    /// The first instruction after the phis.
    #[inline]
    pub fn first_non_phi(&self, block: BlockId) -> ValueId {
        let mut instructions = self.instructions(block);
        instructions.find(|&value| self.op(value) != Op::Phi).unwrap_or(self.terminator(block))
    }

    /// Each `landingpad` and `resume`, with the type of its exception.
    pub fn exception_types(&self) -> impl Iterator<Item = (ValueId, &Type)> {
        self.blocks().flat_map(|block| {
            let (start, end) = (self.first_non_phi(block), self.terminator(block));
            let landed = self.op(start).is_landing_pad().then(|| (start, self.ty(start)));
            let resumed =
                (self.op(end) == Op::Resume).then(|| (end, self.ty(self.operand(end, 0))));
            landed.into_iter().chain(resumed)
        })
    }

    /// The last instruction of a block.
    #[inline]
    pub fn terminator(&self, block: BlockId) -> ValueId {
        ValueId::at(self.blocks[block].instructions.end().index() - 1)
    }

    /// The targets of a block's terminator. One may occur several times.
    #[inline]
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.cfg.successors(block)
    }

    /// Whether all that comes after `call` is to return its result, or nothing. Shared returns and
    /// inlining put jumps and phis in between.
    pub fn returns_after(&self, call: ValueId) -> bool {
        const MAX_JUMPS: usize = 16;
        let Some(mut block) = self.block_of(call) else { return false };
        let (mut last, mut results) = (call, vec![call]);
        for jumps in 0..=MAX_JUMPS {
            let all = self.instructions(block);
            let first = if jumps == 0 { ValueId::at(call.index() + 1) } else { all.start() };
            let mut rest = IdxRange::new(first..all.end());
            let next = rest.find(|&value| !self.op(value).is_marker() && self.op(value) != Op::Phi);
            last = next.unwrap_or(last);
            if self.op(last) != Op::Jump {
                break;
            }
            let from = std::mem::replace(&mut block, self.get(last).targets[0]);
            for phi in self.phis(block) {
                if self.get(phi).incoming_from(from).is_some_and(|taken| results.contains(&taken)) {
                    results.push(phi);
                }
            }
        }
        self.op(last) == Op::Return
            && self.get(last).operands.iter().all(|returned| results.contains(returned))
    }
}

impl Deref for Body {
    type Target = Values;

    #[inline]
    fn deref(&self) -> &Values {
        &self.values
    }
}

impl PartialEq for Body {
    fn eq(&self, other: &Body) -> bool {
        self.hash == other.hash && self.roots == other.roots && self.values == other.values
    }
}

impl Eq for Body {}

impl Hash for Body {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}
