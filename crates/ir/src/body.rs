//! A function's code, numbered canonically so that equal code is an equal value.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Index;
use std::sync::Arc;

use bitflags::bitflags;
use la_arena::{Arena, IdxRange};
use rustc_hash::FxBuildHasher;

use crate::{BlockId, Flags, Id, Int, Op, Target, Type, ValueData, ValueId};

/// A function or a loop nest. Values are numbered from zero: the parameters, the instructions
/// block by block, then the constants in the order of their first use.
#[derive(Debug, PartialEq, Eq)]
pub struct Body {
    // First, so that unequal bodies are told apart at once.
    hash: u64,
    header: Header,
    parameter_count: usize,
    blocks: Arena<BlockData>,
    values: Arena<ValueData>,
}

/// What a body says about itself as a whole.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Header {
    /// The type that it returns.
    pub result: Type,
    /// The attributes of what it returns.
    pub result_flags: Flags,
    /// Its own attributes.
    pub attributes: FunctionAttributes,
    /// What it needs of the module's data layout.
    pub target: Arc<Target>,
}

bitflags! {
    /// The attributes of a function that bear on its own code.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FunctionAttributes: u16 {
        /// `optnone`
        const NO_OPTIMIZATION = 1;
        /// `optsize` or `minsize`
        const SMALL = 1 << 1;
        /// `mustprogress`: every loop ends or has an observable effect.
        const MUST_PROGRESS = 1 << 2;
        /// `willreturn`: every loop ends.
        const WILL_RETURN = 1 << 3;
        /// `null_pointer_is_valid`
        const NULL_IS_VALID = 1 << 4;
        /// It takes more arguments than it names.
        const VARIADIC = 1 << 5;
        /// It names a `personality`, so it may have pads.
        const HAS_PERSONALITY = 1 << 6;
        /// It is no function, but one loop nest that was cut from one.
        const NEST = 1 << 7;
        /// `noimplicitfloat` or `strictfp`: integer work must not be done in floating point.
        const NO_NEW_FLOATS = 1 << 8;
        /// `presplitcoroutine`: it may go on in another thread after it suspends.
        const COROUTINE = 1 << 9;
        /// `win64cc`: its `va_list` is a single pointer.
        const WINDOWS_CONVENTION = 1 << 10;
    }
}

/// A basic block: phis, other instructions, then one terminator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockData {
    /// Their ids follow one another.
    pub instructions: IdxRange<ValueData>,
    /// A `blockaddress` names it, so it can be neither copied nor removed.
    pub address_taken: bool,
}

impl Body {
    /// Wraps values that are already numbered canonically. No block may be empty.
    pub fn new(header: Header, values: Arena<ValueData>, blocks: Arena<BlockData>) -> Body {
        let hash = FxBuildHasher.hash_one((&header, &values));
        let parameter_count = values.values().take_while(|data| data.op == Op::Parameter).count();
        Body { hash, header, parameter_count, blocks, values }
    }

    /// What the body says about itself.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// The header's target.
    pub fn target(&self) -> &Target {
        &self.header.target
    }

    /// Whether it has any of these attributes.
    pub fn has_attribute(&self, attributes: FunctionAttributes) -> bool {
        self.header.attributes.intersects(attributes)
    }

    /// How many parameters, instructions and constants there are.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// How many blocks there are, reachable or not.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// The block that runs first.
    pub fn entry(&self) -> BlockId {
        BlockId::at(0)
    }

    /// Every value, in the order of its id.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = (ValueId, &ValueData)> + Clone {
        self.values.iter()
    }

    /// The parameters, in order.
    pub fn parameters(&self) -> IdxRange<ValueData> {
        IdxRange::new(ValueId::at(0)..ValueId::at(self.parameter_count))
    }

    /// The blocks, in the order in which they are written.
    pub fn blocks(&self) -> IdxRange<BlockData> {
        IdxRange::new(BlockId::at(0)..BlockId::at(self.blocks.len()))
    }

    /// The instructions of every block, in order.
    pub fn all_instructions(&self) -> IdxRange<ValueData> {
        let start = ValueId::at(self.parameter_count);
        IdxRange::new(
            start..self.blocks.values().next_back().map_or(start, |last| last.instructions.end()),
        )
    }

    /// The instructions of one block, in order.
    #[inline]
    pub fn instructions(&self, block: BlockId) -> IdxRange<ValueData> {
        self.blocks[block].instructions.clone()
    }

    /// The phis that open a block.
    #[inline]
    pub fn phis(&self, block: BlockId) -> impl Iterator<Item = ValueId> + Clone + '_ {
        self.instructions(block).take_while(|&value| self[value].is_phi())
    }

    /// The first instruction after the phis.
    pub fn first_non_phi(&self, block: BlockId) -> ValueId {
        self.instructions(block)
            .find(|&value| !self[value].is_phi())
            .unwrap_or(self.terminator(block))
    }

    /// The last instruction of a block.
    #[inline]
    pub fn terminator(&self, block: BlockId) -> ValueId {
        ValueId::at(self.blocks[block].instructions.end().index() - 1)
    }

    /// The targets of a block's terminator. One may occur several times.
    #[inline]
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        &self[self.terminator(block)].targets
    }

    /// The integer that `value` is, if it is a constant of at most 128 bits.
    #[inline]
    pub fn as_int(&self, value: ValueId) -> Option<Int> {
        self[value].as_int(|word| &self[word])
    }
}

impl Hash for Body {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Index<ValueId> for Body {
    type Output = ValueData;

    #[inline]
    fn index(&self, value: ValueId) -> &ValueData {
        &self.values[value]
    }
}

impl Index<BlockId> for Body {
    type Output = BlockData;

    #[inline]
    fn index(&self, block: BlockId) -> &BlockData {
        &self.blocks[block]
    }
}
