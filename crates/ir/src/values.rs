//! How values are stored: 32 bytes each, with pools for what does not fit.
//!
//! Every pass copies a body, and salsa keeps every revision. So a value is plain data that one
//! `memcpy` moves, and revisions share the pools of types and details until one adds to them.

mod lists;
mod pools;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::{
    BinaryOp, BlockId, Flags, FunctionFlags, Header, Id, Instruction, Int, Marks, Op, Packed,
    SharedDetail, Table, Target, Type, Value, ValueId,
};
pub(crate) use pools::Translation;
use pools::{DetailId, Pools, TypeId};

/// How many operands a value holds in itself.
const INLINE: usize = 3;
/// In place of their number: the operands and the targets are in the pools.
const POOLED: u8 = u8::MAX;

/// A value as it is stored. [`Values::get`] gives it in a form that can be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PackedValue {
    pub(crate) op: Op,
    pub(crate) flags: Flags,
    pub(crate) marks: Marks,
    /// One more than the logarithm, or zero for none.
    align: u8,
    /// How many of `words` are operands, or [`POOLED`].
    inline: u8,
    /// Whether the pooled lists are followed by spare room, up to the next power of two.
    has_room: bool,
    ty: TypeId,
    detail: DetailId,
    pub(crate) block: Packed<BlockId>,
    /// The operands; or the two halves of a constant's bits; or the start and the length of the
    /// pooled operands, and the start of the pooled targets.
    words: [ValueId; INLINE],
}

const _: () = assert!(size_of::<PackedValue>() == 32);

/// The values of a [`Body`](crate::Body) or an [`Editor`](crate::Editor), which both dereference to
/// this. Code that only reads instructions takes it, and so serves both.
#[derive(Clone, Debug)]
pub struct Values {
    pub(crate) header: Arc<Header>,
    pub(crate) packed: Table<ValueId, PackedValue>,
    operands: Vec<ValueId>,
    /// Each list comes after its length. The first is empty.
    targets: Vec<BlockId>,
    pools: Arc<Pools>,
    /// What stands in for each value: itself, unless an editor has replaced it. Values past the
    /// end have not been replaced, and a body has no entries.
    pub(crate) forward: Vec<ValueId>,
}

impl Values {
    /// No values yet.
    pub fn new(header: Arc<Header>) -> Values {
        Values {
            header,
            packed: Table::default(),
            operands: Vec::new(),
            targets: vec![BlockId::at(0)],
            pools: Arc::default(),
            forward: Vec::new(),
        }
    }

    /// What the body says about itself.
    #[inline]
    pub fn header(&self) -> &Arc<Header> {
        &self.header
    }

    /// Gives it its header, which lowering knows only when it has seen all values.
    pub fn set_header(&mut self, header: Arc<Header>) {
        self.header = header;
    }

    /// The header's target.
    #[inline]
    pub fn target(&self) -> &Target {
        &self.header.target
    }

    /// Whether the function has any of these attributes.
    #[inline]
    pub fn has_attribute(&self, flags: FunctionFlags) -> bool {
        self.header.attributes.has(flags)
    }

    /// How many value ids there are. In an editor, that includes those of removed values.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.packed.len()
    }

    /// Every value, in the order of its id.
    #[inline]
    pub fn values(&self) -> impl DoubleEndedIterator<Item = (ValueId, Value<'_>)> + Clone {
        (0..self.value_count()).map(ValueId::at).map(|value| (value, self.get(value)))
    }

    /// One value.
    #[inline(always)]
    pub fn get(&self, value: ValueId) -> Value<'_> {
        let packed = &self.packed[value];
        Value {
            op: packed.op,
            ty: self.pools.ty(packed.ty),
            flags: packed.flags,
            marks: packed.marks,
            align: packed.align.checked_sub(1),
            operands: self.operands_of(packed),
            targets: self.targets_of(packed),
            block: packed.block.get(),
            detail: self.pools.detail(packed.detail),
            bits: packed.bits(),
            values: self,
        }
    }

    /// What `value` is or does.
    #[inline]
    pub fn op(&self, value: ValueId) -> Op {
        self.packed[value].op
    }

    /// The type of `value`.
    #[inline]
    pub fn ty(&self, value: ValueId) -> &Type {
        self.pools.ty(self.packed[value].ty)
    }

    /// The block that holds `value`. Parameters and constants have none.
    #[inline]
    pub fn block_of(&self, value: ValueId) -> Option<BlockId> {
        self.packed[value].block.get()
    }

    /// What `value` means after all replacements so far. In a body that is `value` itself.
    #[inline]
    pub fn resolve(&self, mut value: ValueId) -> ValueId {
        while let Some(&next) = self.forward.get(value.index())
            && next != value
        {
            value = next;
        }
        value
    }

    /// The value that `value` now means.
    #[inline(always)]
    pub fn resolved(&self, value: ValueId) -> Value<'_> {
        self.get(self.resolve(value))
    }

    /// The operand of `value` at `position`, resolved.
    #[inline]
    pub fn operand(&self, value: ValueId, position: usize) -> ValueId {
        self.resolve(self.operands_of(&self.packed[value])[position])
    }

    /// The integer that `value` now means, if it is a constant of at most 128 bits.
    #[inline]
    pub fn as_int(&self, value: ValueId) -> Option<Int> {
        let value = self.resolve(value);
        let packed = &self.packed[value];
        match packed.op {
            // Every rule asks this, so the common case makes no view.
            Op::Int => {
                let width = self.ty(value).int_width().filter(|&width| width <= Int::MAX_WIDTH)?;
                Some(Int::from_signed(width, (packed.bits() as i64).into()))
            }
            Op::WideInt => self.get(value).as_int(),
            _ => None,
        }
    }

    /// The same, or the integer that a constant vector has in every lane.
    #[inline]
    pub fn as_int_or_splat(&self, value: ValueId) -> Option<Int> {
        let data = self.resolved(value);
        match (data.op, data.ty) {
            (Op::Splat, _) => self.as_int(data.operands[0]),
            (Op::Null, Type::Vector(vector)) => {
                vector.element().int_width().filter(|&width| width <= Int::MAX_WIDTH).map(Int::zero)
            }
            _ => data.as_int(),
        }
    }

    /// The resolved operands of `value`, if it is the operation `op`.
    #[inline]
    pub fn as_binary(&self, value: ValueId, op: BinaryOp) -> Option<[ValueId; 2]> {
        if self.op(value) != Op::Binary(op) {
            return None;
        }
        Some([self.operand(value, 0), self.operand(value, 1)])
    }

    /// The operand of `xor x, -1`.
    #[inline]
    pub fn negated(&self, value: ValueId) -> Option<ValueId> {
        let [operand, mask] = self.as_binary(value, BinaryOp::Xor)?;
        self.as_int(mask)?.is_all_ones().then_some(operand)
    }

    /// Makes room for this many more values.
    pub fn reserve(&mut self, more: usize) {
        self.packed.reserve(more);
    }

    /// Adds a value. Only lowering builds values without an editor.
    #[inline]
    pub fn push(&mut self, instruction: Instruction, block: Option<BlockId>) -> ValueId {
        let packed = self.pack(instruction, block);
        self.packed.push(packed)
    }

    /// Puts another value in the place of one.
    #[inline]
    pub fn set(&mut self, value: ValueId, instruction: Instruction, block: Option<BlockId>) {
        self.packed[value] = self.pack(instruction, block);
    }

    /// Adds values that are to be [set](Values::set) later, until there are `count`.
    pub fn pad(&mut self, count: usize) {
        let blank = self.pack(Instruction::new(Op::Poison, Type::Void, &[]), None);
        self.packed.grow(count, blank);
    }

    /// Takes back the last value.
    pub(crate) fn pop(&mut self) {
        self.packed.pop();
    }

    #[inline]
    fn pack(&mut self, instruction: Instruction, block: Option<BlockId>) -> PackedValue {
        let Instruction { op, ty, flags, marks, align, operands, targets, detail, bits } =
            instruction;
        let mut packed = PackedValue {
            op,
            flags,
            marks,
            align: align.map_or(0, |align| align + 1),
            inline: 0,
            has_room: false,
            ty: Pools::add_type(&mut self.pools, &ty),
            detail: Pools::add_detail(&mut self.pools, detail),
            block: block.into(),
            words: [ValueId::at(0); INLINE],
        };
        packed.set_bits(bits);
        if !operands.is_empty() || !targets.is_empty() {
            self.store_lists(&mut packed, &operands, &targets);
        }
        packed
    }

    pub(crate) fn set_align(&mut self, value: ValueId, align: Option<u8>) {
        self.packed[value].align = align.map_or(0, |align| align + 1);
    }

    pub(crate) fn set_detail(&mut self, value: ValueId, detail: Option<SharedDetail>) {
        self.packed[value].detail = Pools::add_detail(&mut self.pools, detail);
    }

    /// A copy, with room for `more` values.
    pub(crate) fn copy_with_room(&self, more: usize) -> Values {
        fn copy<T: Copy>(items: &[T], more: usize) -> Vec<T> {
            let mut copy = Vec::with_capacity(items.len() + more);
            copy.extend_from_slice(items);
            copy
        }
        Values {
            header: Arc::clone(&self.header),
            packed: copy(self.packed.items(), more).into(),
            operands: copy(&self.operands, more),
            targets: copy(&self.targets, more),
            pools: Arc::clone(&self.pools),
            forward: Vec::new(),
        }
    }

    /// The values of `order` alone, in that order, with new ids for their operands and blocks.
    pub(crate) fn renumbered(
        &self,
        order: &[ValueId],
        new_value: impl Fn(ValueId) -> ValueId,
        new_block: impl Fn(BlockId) -> BlockId,
    ) -> Values {
        let pooled = order.iter().map(|&value| &self.packed[value]).filter(|at| at.is_pooled());
        let (operand_count, target_count) = pooled.fold((0, 1), |(operands, targets), packed| {
            (operands + self.operands_of(packed).len(), targets + self.targets_of(packed).len() + 1)
        });
        let mut new = Values {
            header: Arc::clone(&self.header),
            packed: Vec::with_capacity(order.len()).into(),
            operands: Vec::with_capacity(operand_count),
            targets: Vec::with_capacity(target_count),
            pools: Arc::clone(&self.pools),
            forward: Vec::new(),
        };
        new.targets.push(BlockId::at(0));
        for &value in order {
            let old = &self.packed[value];
            let mut packed = *old;
            packed.block = old.block.get().map(&new_block).into();
            if old.is_pooled() {
                let operands = self.operands_of(old).iter().map(|&operand| new_value(operand));
                let targets = self.targets_of(old).iter().map(|&target| new_block(target));
                new.pool_lists(&mut packed, operands, targets);
            } else {
                for operand in &mut packed.words[..usize::from(old.inline)] {
                    *operand = new_value(*operand);
                }
            }
            new.packed.push(packed);
        }
        new
    }

    /// Adds a copy of one of its own values, in no block.
    #[inline]
    pub(crate) fn duplicate(&mut self, value: ValueId) -> ValueId {
        let mut packed = self.packed[value];
        if packed.is_pooled() {
            self.move_lists(&mut packed, 0);
        }
        self.packed.push(packed)
    }

    /// Adds a copy of a value of another body, with the operands and targets that it has there.
    #[inline]
    pub(crate) fn import(
        &mut self,
        source: &Values,
        value: ValueId,
        translation: &mut Translation,
    ) -> ValueId {
        let old = &source.packed[value];
        let mut packed = *old;
        (packed.ty, packed.detail) =
            translation.translate(&source.pools, &mut self.pools, old.ty, old.detail);
        if old.is_pooled() {
            let (operands, targets) = (source.operands_of(old), source.targets_of(old));
            self.pool_lists(&mut packed, operands.iter().copied(), targets.iter().copied());
        }
        self.packed.push(packed)
    }

    /// Feeds all that tells values apart to `state`, but not where in the pools it lies.
    pub(crate) fn hash_content(&self, state: &mut impl Hasher) {
        for packed in self.packed.items() {
            packed.op.hash(state);
            let small = u64::from(packed.flags.bits()) << 8 | u64::from(packed.align);
            state.write_u64(small << 32 ^ self.pools.type_hash(packed.ty));
            if let Some(detail) = self.pools.detail(packed.detail) {
                detail.hash(state);
            }
            state.write_u64(packed.bits());
            for operand in self.operands_of(packed) {
                operand.hash(state);
            }
            for target in self.targets_of(packed) {
                target.hash(state);
            }
        }
    }
}

/// Both must hold the same values, wherever in their pools those lie.
impl PartialEq for Values {
    fn eq(&self, other: &Values) -> bool {
        self.value_count() == other.value_count()
            && self.header == other.header
            && self.values().zip(other.values()).all(|((_, one), (_, other))| one == other)
    }
}

impl Eq for Values {}

impl PackedValue {
    #[inline]
    fn is_pooled(&self) -> bool {
        self.inline == POOLED
    }

    /// Zero for a value that has operands or targets.
    #[inline(always)]
    fn bits(&self) -> u64 {
        if self.inline != 0 {
            return 0;
        }
        (self.words[1].index() as u64) << 32 | self.words[0].index() as u64
    }

    #[inline]
    pub(crate) fn set_bits(&mut self, bits: u64) {
        self.words[0] = ValueId::at(bits as u32 as usize);
        self.words[1] = ValueId::at((bits >> 32) as usize);
    }
}
