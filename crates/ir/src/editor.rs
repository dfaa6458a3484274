//! A scratch copy of a body, in which a pass makes its changes.
//!
//! Ids of the original stay valid while editing, so the answers of its analyses can be used.

mod finish;

use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{BlockId, Body, Header, Id, Int, Op, Origin, Table, Type, ValueData, ValueId};

/// Builds a new body from an old one, or from nothing.
pub struct Editor {
    header: Header,
    values: Table<ValueId, ValueData>,
    slots: Table<ValueId, Slot>,
    blocks: Table<BlockId, BlockSlot>,
    last_block: Option<BlockId>,
    parameters: Vec<ValueId>,
    constants: FxHashMap<(Op, Type, SmallVec<[ValueId; 4]>), ValueId>,
    copyings: Vec<&'static str>,
    gone: Vec<(Origin<ValueId>, Option<ValueId>)>,
}

/// Where an instruction goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Start(BlockId),
    End(BlockId),
    Before(ValueId),
    After(ValueId),
}

struct Slot {
    origin: Origin<ValueId>,
    previous: Option<ValueId>,
    next: Option<ValueId>,
    /// What stands in for the value; itself, unless it has been replaced.
    forward: ValueId,
    removed: bool,
}

struct BlockSlot {
    origin: Origin<BlockId>,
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
        }
    }

    pub fn new(body: &Body) -> Editor {
        let mut editor = Editor::empty(body.header().clone());
        let room = body.value_count() + body.value_count() / 2;
        (editor.values, editor.slots) =
            (Vec::with_capacity(room).into(), Vec::with_capacity(room).into());
        editor.parameters.extend(body.parameters());
        editor.blocks = Vec::with_capacity(body.block_count() + 8).into();
        editor.constants.reserve(body.value_count() - body.all_instructions().end().index());
        for block in body.blocks() {
            editor.add_block(Origin::kept(block));
            editor.blocks[block].address_taken = body[block].address_taken;
        }
        for (value, data) in body.values() {
            editor.push(data.clone(), Origin::kept(value));
            if is_self_contained(&data.op) {
                let key = (data.op.clone(), data.ty.clone(), SmallVec::from_slice(&data.operands));
                editor.constants.insert(key, value);
            }
        }
        for block in body.blocks() {
            let mut previous = None;
            for value in body.instructions(block) {
                editor.join(block, previous.replace(value), Some(value));
            }
            editor.blocks[block].last = previous;
        }
        editor
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// How many value ids there are, those of removed values included.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    fn push(&mut self, data: ValueData, origin: Origin<ValueId>) -> ValueId {
        let forward = self.values.push(data);
        self.slots.push(Slot { origin, previous: None, next: None, forward, removed: false })
    }

    pub fn add_parameter(&mut self, data: ValueData, origin: Origin<ValueId>) -> ValueId {
        let parameter = self.push(ValueData { op: Op::Parameter, block: None, ..data }, origin);
        self.parameters.push(parameter);
        parameter
    }

    /// A constant. Those that their data describes in full are shared.
    pub fn constant(&mut self, data: ValueData, origin: Origin<ValueId>) -> ValueId {
        if !is_self_contained(&data.op) {
            return self.push(data, origin);
        }
        let key = (data.op.clone(), data.ty.clone(), SmallVec::from_slice(&data.operands));
        let next = ValueId::at(self.values.len());
        let value = *self.constants.entry(key).or_insert(next);
        if value == next { self.push(data, origin) } else { value }
    }

    /// A constant with no operands, such as [`Op::Poison`] or [`Op::Null`].
    pub fn simple_constant(&mut self, op: Op, ty: Type) -> ValueId {
        self.constant(ValueData::new(op, ty, &[]), Origin::fresh("constant"))
    }

    pub fn int(&mut self, value: Int) -> ValueId {
        let ty = Type::Int(value.width());
        if let Ok(small) = i64::try_from(value.signed()) {
            return self.simple_constant(Op::Int(small), ty);
        }
        let words = [0, 64].map(|shift| self.int(Int::new(64, value.unsigned() >> shift)));
        self.constant(ValueData::new(Op::WideInt, ty, &words), Origin::fresh("constant"))
    }

    pub fn as_int(&self, value: ValueId) -> Option<Int> {
        self[self.resolve(value)].as_int(|word| &self[word])
    }

    /// A new block at the end of the function.
    pub fn add_block(&mut self, origin: Origin<BlockId>) -> BlockId {
        self.add_block_between(self.last_block, None, origin)
    }

    pub fn add_block_after(&mut self, block: BlockId, origin: Origin<BlockId>) -> BlockId {
        self.add_block_between(Some(block), self.blocks[block].next, origin)
    }

    /// `block` must not be the entry.
    pub fn add_block_before(&mut self, block: BlockId, origin: Origin<BlockId>) -> BlockId {
        self.add_block_between(self.blocks[block].previous, Some(block), origin)
    }

    fn add_block_between(
        &mut self,
        previous: Option<BlockId>,
        next: Option<BlockId>,
        origin: Origin<BlockId>,
    ) -> BlockId {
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

    pub fn is_address_taken(&self, block: BlockId) -> bool {
        self.blocks[block].address_taken
    }

    pub fn instructions(&self, block: BlockId) -> impl Iterator<Item = ValueId> + Clone + '_ {
        std::iter::successors(self.blocks[block].first, |&value| self.slots[value].next)
    }

    /// A list, so that the caller can edit while going through it.
    pub fn phis(&self, block: BlockId) -> SmallVec<[ValueId; 8]> {
        self.instructions(block).take_while(|&value| self[value].is_phi()).collect()
    }

    #[inline]
    pub fn first(&self, block: BlockId) -> Option<ValueId> {
        self.blocks[block].first
    }

    /// The instruction after `value` in its block.
    #[inline]
    pub fn next(&self, value: ValueId) -> Option<ValueId> {
        self.slots[value].next
    }

    #[inline]
    pub fn terminator(&self, block: BlockId) -> ValueId {
        self.blocks[block].last.expect("a block in use has a terminator")
    }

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

    pub fn before_terminator(&self, block: BlockId) -> Position {
        Position::Before(self.terminator(block))
    }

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
            Position::Before(next) => (home(next), self.slots[next].previous, Some(next)),
            Position::After(previous) => {
                (home(previous), Some(previous), self.slots[previous].next)
            }
        };
        self.values[value].block = Some(block);
        self.join(block, previous, Some(value));
        self.join(block, Some(value), next);
    }

    #[inline]
    fn join(&mut self, block: BlockId, previous: Option<ValueId>, next: Option<ValueId>) {
        match previous {
            Some(previous) => self.slots[previous].next = next,
            None => self.blocks[block].first = next,
        }
        match next {
            Some(next) => self.slots[next].previous = previous,
            None => self.blocks[block].last = previous,
        }
    }

    /// Takes an instruction out of its block. Its data can still be read.
    pub fn remove(&mut self, value: ValueId) {
        let Slot { previous, next, removed, .. } = self.slots[value];
        if let Some(block) = self[value].block.filter(|_| !removed) {
            self.join(block, previous, next);
            self.slots[value].removed = true;
        }
    }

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
        for position in 0..self[value].operands.len() {
            let mut operand = self[value].operands[position];
            let resolved = self.resolve(operand);
            self[value].operands[position] = resolved;
            // Shortens the chain, so that a long run of replacements is followed only once.
            while operand != resolved {
                operand = std::mem::replace(&mut self.slots[operand].forward, resolved);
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

    pub fn origin(&self, value: ValueId) -> &Origin<ValueId> {
        &self.slots[value].origin
    }

    /// The origin of a new value that takes its name and debug location from `value`.
    pub fn derived(&self, value: ValueId, role: &'static str) -> Origin<ValueId> {
        Origin { role, ..self.slots[value].origin.clone() }
    }

    /// The origin of a new block that is named after `block`.
    pub fn derived_block(&self, block: BlockId, role: &'static str) -> Origin<BlockId> {
        Origin { role, ..self.blocks[block].origin.clone() }
    }

    pub fn block_origin(&self, block: BlockId) -> &Origin<BlockId> {
        &self.blocks[block].origin
    }

    /// Starts one copy of a region, and gives the number to add to the copies' origins.
    pub fn begin_copying(&mut self, role: &'static str) -> u32 {
        self.copyings.push(role);
        self.copyings.len() as u32 - 1
    }

    pub fn copying_count(&self) -> usize {
        self.copyings.len()
    }

    /// Records for debug information what became of an instruction that is not in this editor.
    pub fn record_gone(&mut self, origin: Origin<ValueId>, replacement: Option<ValueId>) {
        self.gone.push((origin, replacement));
    }

    /// Removes an instruction whose origin a new one takes over.
    pub fn retire(&mut self, value: ValueId) {
        self.remove(value);
        self.slots[value].origin.role = "retired";
    }

    /// Makes two blocks trade origins, and so names.
    pub fn swap_block_origins(&mut self, one: BlockId, other: BlockId) {
        let origin = self.blocks[one].origin.clone();
        self.blocks[one].origin = std::mem::replace(&mut self.blocks[other].origin, origin);
    }
}

/// Whether a constant's data says all that there is to it.
fn is_self_contained(op: &Op) -> bool {
    matches!(op, Op::Int(_) | Op::WideInt | Op::Float(_) | Op::Null | Op::Undef | Op::Poison)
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
