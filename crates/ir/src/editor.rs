//! A scratch copy of a body, in which a pass makes its changes.
//!
//! Ids of the original stay valid while editing, so the answers of its analyses can be used.

mod finish;

use std::mem::{Discriminant, discriminant};
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::origins::{Lineages, Trace};
use crate::{
    BlockId, Body, Header, Id, Int, Op, Origin, OriginRef, Packed, Table, Type, ValueData, ValueId,
};

/// Builds a new body from an old one, or from nothing.
pub struct Editor {
    header: Header,
    values: Table<ValueId, ValueData>,
    slots: Table<ValueId, Slot>,
    blocks: Table<BlockId, BlockSlot>,
    last_block: Option<BlockId>,
    parameters: Vec<ValueId>,
    constants: FxHashMap<SharingKey, ValueId>,
    copyings: Vec<&'static str>,
    gone: Vec<(Trace<ValueId>, Packed<ValueId>)>,
    lineages: Lineages,
}

/// Where an instruction goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// First in the block, ahead of its phis too.
    Start(BlockId),
    /// Last in the block, behind its terminator too.
    End(BlockId),
    /// Just before this instruction.
    Before(ValueId),
    /// Just after this instruction.
    After(ValueId),
}

struct Slot {
    origin: Trace<ValueId>,
    previous: Packed<ValueId>,
    next: Packed<ValueId>,
    /// What stands in for the value; itself, unless it has been replaced.
    forward: ValueId,
    removed: bool,
    /// A new instruction has taken over its origin.
    retired: bool,
}

impl Slot {
    #[inline]
    fn new(value: ValueId, origin: Trace<ValueId>) -> Slot {
        let (previous, next) = (Packed::NONE, Packed::NONE);
        Slot { origin, previous, next, forward: value, removed: false, retired: false }
    }
}

struct BlockSlot {
    origin: Trace<BlockId>,
    first: Option<ValueId>,
    last: Option<ValueId>,
    previous: Option<BlockId>,
    next: Option<BlockId>,
    address_taken: bool,
}

impl Editor {
    /// A body with no parameters or blocks yet. The first block added is the entry.
    pub fn empty(header: Header) -> Editor {
        Editor {
            header,
            values: Table::default(),
            slots: Table::default(),
            blocks: Table::default(),
            last_block: None,
            parameters: Vec::new(),
            constants: FxHashMap::default(),
            copyings: Vec::new(),
            gone: Vec::new(),
            lineages: Lineages::default(),
        }
    }

    /// Makes room for this many more values and blocks.
    pub fn reserve(&mut self, values: usize, blocks: usize) {
        self.values.reserve(values);
        self.slots.reserve(values);
        self.blocks.reserve(blocks);
    }

    /// A copy of `body`, with the same ids.
    pub fn new(body: &Body) -> Editor {
        Editor::with_room(body, body.value_count() / 2)
    }

    /// As [`Editor::new`], for an edit that adds about this many values.
    pub fn with_room(body: &Body, room: usize) -> Editor {
        let mut editor = Editor::empty(body.header().clone());
        editor.reserve(body.value_count() + room, body.block_count() + room / 8 + 8);
        editor.values.extend(body.values().map(|(_, data)| data.clone()));
        let ids = (0..body.value_count()).map(ValueId::at);
        editor.slots.extend(ids.map(|value| Slot::new(value, Trace::kept(value))));
        editor.parameters.extend(body.parameters());
        for block in body.blocks() {
            editor.add_block(Origin::kept(block));
            editor.blocks[block].address_taken = body[block].address_taken;
            let mut previous = None;
            for value in body.instructions(block) {
                editor.join(block, previous.replace(value), Some(value));
            }
            editor.blocks[block].last = previous;
        }
        let constants = body.all_instructions().end().index()..body.value_count();
        editor.constants.reserve(constants.len() + 4);
        for value in constants.map(ValueId::at) {
            sharing_key(&body[value]).and_then(|key| editor.constants.insert(key, value));
        }
        editor
    }

    /// What the new body will say about itself.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// How many value ids there are, those of removed values included.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// How many block ids there are, those of emptied blocks included.
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    fn push(&mut self, data: ValueData, origin: Origin<ValueId>) -> ValueId {
        let value = self.values.push(data);
        self.slots.push(Slot::new(value, self.lineages.store(origin)))
    }

    /// A parameter after all others, with the type and attributes of `data`.
    pub fn add_parameter(&mut self, data: ValueData, origin: Origin<ValueId>) -> ValueId {
        let parameter = self.push(ValueData { op: Op::Parameter, block: None, ..data }, origin);
        self.parameters.push(parameter);
        parameter
    }

    /// A constant. Those that their data describes in full are shared.
    pub fn constant(&mut self, data: ValueData, origin: Origin<ValueId>) -> ValueId {
        let Some(key) = sharing_key(&data) else { return self.push(data, origin) };
        let next = ValueId::at(self.values.len());
        let value = *self.constants.entry(key).or_insert(next);
        if value == next { self.push(data, origin) } else { value }
    }

    /// A constant with no operands, such as [`Op::Poison`] or [`Op::Null`].
    pub fn simple_constant(&mut self, op: Op, ty: Type) -> ValueId {
        self.constant(ValueData::new(op, ty, &[]), Origin::fresh("constant"))
    }

    /// The shared constant for this integer.
    pub fn int(&mut self, value: Int) -> ValueId {
        let ty = Type::Int(value.width());
        if let Ok(small) = i64::try_from(value.signed()) {
            return self.simple_constant(Op::Int(small), ty);
        }
        let words = [0, 64].map(|shift| self.int(Int::new(64, value.unsigned() >> shift)));
        self.constant(ValueData::new(Op::WideInt, ty, &words), Origin::fresh("constant"))
    }

    /// The integer that `value` now means, if it is a constant one.
    pub fn as_int(&self, value: ValueId) -> Option<Int> {
        self[self.resolve(value)].as_int(|word| &self[word])
    }

    /// A new block at the end of the function.
    #[inline]
    pub fn add_block(&mut self, origin: Origin<BlockId>) -> BlockId {
        self.add_block_between(self.last_block, None, origin)
    }

    /// A new, empty block that is written after `block`.
    pub fn add_block_after(&mut self, block: BlockId, origin: Origin<BlockId>) -> BlockId {
        self.add_block_between(Some(block), self.blocks[block].next, origin)
    }

    /// `block` must not be the entry.
    pub fn add_block_before(&mut self, block: BlockId, origin: Origin<BlockId>) -> BlockId {
        self.add_block_between(self.blocks[block].previous, Some(block), origin)
    }

    #[inline]
    fn add_block_between(
        &mut self,
        previous: Option<BlockId>,
        next: Option<BlockId>,
        origin: Origin<BlockId>,
    ) -> BlockId {
        let origin = self.lineages.store(origin);
        let slot =
            BlockSlot { origin, first: None, last: None, previous, next, address_taken: false };
        let block = self.blocks.push(slot);
        if let Some(previous) = previous {
            self.blocks[previous].next = Some(block);
        }
        match next {
            Some(next) => self.blocks[next].previous = Some(block),
            None => self.last_block = Some(block),
        }
        block
    }

    /// All blocks, in the order in which they are written.
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> + Clone + '_ {
        std::iter::successors(self.blocks.ids().next(), |&block| self.blocks[block].next)
    }

    /// As [`BlockData::address_taken`](crate::BlockData::address_taken).
    pub fn is_address_taken(&self, block: BlockId) -> bool {
        self.blocks[block].address_taken
    }

    /// The instructions that the block now has, in order.
    pub fn instructions(&self, block: BlockId) -> impl Iterator<Item = ValueId> + Clone + '_ {
        std::iter::successors(self.blocks[block].first, |&value| self.next(value))
    }

    /// A list, so that the caller can edit while going through it.
    pub fn phis(&self, block: BlockId) -> SmallVec<[ValueId; 8]> {
        self.instructions(block).take_while(|&value| self[value].is_phi()).collect()
    }

    /// `None` if the block is empty.
    #[inline]
    pub fn first(&self, block: BlockId) -> Option<ValueId> {
        self.blocks[block].first
    }

    /// The instruction after `value` in its block.
    #[inline]
    pub fn next(&self, value: ValueId) -> Option<ValueId> {
        self.slots[value].next.get()
    }

    /// The last instruction of a block, which must not be empty.
    #[inline]
    pub fn terminator(&self, block: BlockId) -> ValueId {
        self.blocks[block].last.expect("a block in use has a terminator")
    }

    /// The data of [`Editor::terminator`].
    pub fn terminator_mut(&mut self, block: BlockId) -> &mut ValueData {
        let terminator = self.terminator(block);
        &mut self[terminator]
    }

    /// None if the block has been emptied.
    #[inline]
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.blocks[block].last.map_or(&[], |last| &self[last].targets)
    }

    /// The first place in `block` for an ordinary instruction: after its phis and its pad.
    pub fn after_phis(&self, block: BlockId) -> Position {
        let ordinary = |&value: &ValueId| !self[value].is_phi() && !self[value].op.is_pad();
        self.instructions(block).find(ordinary).map_or(Position::End(block), Position::Before)
    }

    /// The last place in `block` for an ordinary instruction.
    pub fn before_terminator(&self, block: BlockId) -> Position {
        Position::Before(self.terminator(block))
    }

    /// Adds an instruction.
    pub fn insert(
        &mut self,
        position: Position,
        data: ValueData,
        origin: Origin<ValueId>,
    ) -> ValueId {
        let value = self.push(data, origin);
        self.link(value, position);
        value
    }

    /// Moves an instruction, or brings back a removed one.
    pub fn move_to(&mut self, value: ValueId, position: Position) {
        self.remove(value);
        self.slots[value].removed = false;
        self.link(value, position);
    }

    #[inline]
    fn link(&mut self, value: ValueId, position: Position) {
        let home = |anchor: ValueId| self[anchor].block.expect("the anchor is an instruction");
        let (block, previous, next) = match position {
            Position::Start(block) => (block, None, self.blocks[block].first),
            Position::End(block) => (block, self.blocks[block].last, None),
            Position::Before(next) => (home(next), self.slots[next].previous.get(), Some(next)),
            Position::After(previous) => (home(previous), Some(previous), self.next(previous)),
        };
        self.values[value].block = Some(block);
        self.join(block, previous, Some(value));
        self.join(block, Some(value), next);
    }

    #[inline]
    fn join(&mut self, block: BlockId, previous: Option<ValueId>, next: Option<ValueId>) {
        match previous {
            Some(previous) => self.slots[previous].next = next.into(),
            None => self.blocks[block].first = next,
        }
        match next {
            Some(next) => self.slots[next].previous = previous.into(),
            None => self.blocks[block].last = previous,
        }
    }

    /// Takes an instruction out of its block. Its data can still be read.
    pub fn remove(&mut self, value: ValueId) {
        let Slot { previous, next, removed, .. } = self.slots[value];
        if let Some(block) = self[value].block.filter(|_| !removed) {
            self.join(block, previous.get(), next.get());
            self.slots[value].removed = true;
        }
    }

    /// Whether `value` has been removed or replaced.
    #[inline]
    pub fn is_removed(&self, value: ValueId) -> bool {
        self.slots[value].removed
    }

    /// Removes `old`. Operands that name it, now or later, mean `new`.
    pub fn replace(&mut self, old: ValueId, new: ValueId) {
        let new = self.resolve(new);
        if old != new {
            self.remove(old);
            self.slots[old].forward = new;
        }
    }

    /// What `value` means after all replacements so far.
    #[inline]
    pub fn resolve(&self, mut value: ValueId) -> ValueId {
        while self.slots[value].forward != value {
            value = self.slots[value].forward;
        }
        value
    }

    /// The operand of `value` at `position`, resolved.
    #[inline]
    pub fn operand(&self, value: ValueId, position: usize) -> ValueId {
        self.resolve(self[value].operands[position])
    }

    /// Rewrites the operands of `value` to what they now mean.
    #[inline]
    pub fn resolve_operands(&mut self, value: ValueId) {
        for operand in &mut self.values[value].operands {
            let mut old = *operand;
            while self.slots[*operand].forward != *operand {
                *operand = self.slots[*operand].forward;
            }
            // Shortens the chain, so that a long run of replacements is followed only once.
            while old != *operand {
                old = std::mem::replace(&mut self.slots[old].forward, *operand);
            }
        }
    }

    /// Turns the terminator of `block`, which must have no result or effect, into a jump.
    /// Phis need no care for the edges that this removes.
    pub fn set_jump(&mut self, block: BlockId, target: BlockId) {
        let terminator = self.terminator_mut(block);
        let hints = terminator.loop_hints();
        *terminator = ValueData { block: Some(block), ..ValueData::jump(target) };
        if hints.is_some() {
            terminator.edit_notes(|notes| notes.loop_hints = hints);
        }
    }

    /// Makes the phis of `block` take from `to` what they took from `from`.
    pub fn rename_predecessor(&mut self, block: BlockId, from: BlockId, to: BlockId) {
        self.phis(block).into_iter().for_each(|phi| self[phi].retarget(from, to));
    }

    /// What `value` was made from.
    pub fn origin(&self, value: ValueId) -> OriginRef<'_, ValueId> {
        self.lineages.get(self.slots[value].origin)
    }

    /// The origin of a new value that takes its name and debug location from `value`.
    pub fn derived(&self, value: ValueId, role: &'static str) -> Origin<ValueId> {
        Origin { role, ..self.origin(value).owned() }
    }

    /// The origin of a new block that is named after `block`.
    pub fn derived_block(&self, block: BlockId, role: &'static str) -> Origin<BlockId> {
        Origin { role, ..self.block_origin(block).owned() }
    }

    /// What `block` was made from.
    pub fn block_origin(&self, block: BlockId) -> OriginRef<'_, BlockId> {
        self.lineages.get(self.blocks[block].origin)
    }

    /// Starts one copy of a region, and gives the number to add to the copies' origins.
    pub fn begin_copying(&mut self, role: &'static str) -> u32 {
        self.copyings.push(role);
        self.copyings.len() as u32 - 1
    }

    /// How often [`Editor::begin_copying`] has been called.
    pub fn copying_count(&self) -> usize {
        self.copyings.len()
    }

    /// Records for debug information what became of an instruction that is not in this editor.
    pub fn record_gone(&mut self, origin: Origin<ValueId>, replacement: Option<ValueId>) {
        self.gone.push((self.lineages.store(origin), replacement.into()));
    }

    /// Removes an instruction whose origin a new one takes over.
    pub fn retire(&mut self, value: ValueId) {
        self.remove(value);
        self.slots[value].retired = true;
    }

    /// Makes two blocks trade origins, and so names.
    pub fn swap_block_origins(&mut self, one: BlockId, other: BlockId) {
        let origin = self.blocks[one].origin;
        self.blocks[one].origin = std::mem::replace(&mut self.blocks[other].origin, origin);
    }
}

/// A constant's kind, bits and type.
type SharingKey = (Discriminant<Op>, u64, Type);

/// What tells a constant from others, if its data says all that there is to it.
#[inline]
fn sharing_key(data: &ValueData) -> Option<SharingKey> {
    let bits = match (&data.op, &data.operands[..]) {
        (&Op::Int(number), _) => number as u64,
        (&Op::Float(bits), _) => bits,
        (Op::Null | Op::Undef | Op::Poison, _) => 0,
        (Op::WideInt, &[low, high]) => (high.index() as u64) << 32 | low.index() as u64,
        _ => return None,
    };
    Some((discriminant(&data.op), bits, data.ty.clone()))
}

impl Index<ValueId> for Editor {
    type Output = ValueData;

    #[inline]
    fn index(&self, value: ValueId) -> &ValueData {
        &self.values[value]
    }
}

impl IndexMut<ValueId> for Editor {
    #[inline]
    fn index_mut(&mut self, value: ValueId) -> &mut ValueData {
        &mut self.values[value]
    }
}
