//! A scratch copy of a body, in which a pass makes its changes.
//!
//! Ids of the original stay valid while editing, so the answers of its analyses can be used.
//! This file holds the layout: which instruction and which block comes after which.

mod changes;
mod constants;
mod edges;
mod finish;

use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::origins::{Lineages, Trace};
use crate::{
    BlockId, Body, Cfg, Header, Id, Instruction, Op, Origin, OriginRef, Packed, Roots, Table,
    ValueId, Values,
};

/// Builds a new body from an old one, or from nothing. It dereferences to its [`Values`].
///
/// The prelude of a nest is read-only, because its instructions have other users that the nest
/// does not see. Changing it is a bug in the pass, and panics. Only flags may be dropped there.
pub struct Editor {
    pub(crate) values: Values,
    slots: Table<ValueId, Slot>,
    blocks: Table<BlockId, BlockSlot>,
    last_block: Option<BlockId>,
    parameters: Vec<ValueId>,
    roots: Roots,
    prelude: Option<BlockId>,
    /// Each constant by its hash. Those of the original are entered when the first is asked for.
    constants: FxHashMap<u64, ValueId>,
    unindexed_constants: std::ops::Range<usize>,
    /// The original's graph, for as long as no block or edge has changed.
    graph: Option<Arc<Cfg>>,
    /// Whether all blocks are reachable and all phis fit their edges.
    is_pruned: bool,
    changes: u32,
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

#[derive(Clone, Copy)]
struct Slot {
    origin: Trace<ValueId>,
    previous: Packed<ValueId>,
    next: Packed<ValueId>,
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Present,
    Removed,
    /// It is removed, and a new instruction has taken over its origin.
    Retired,
}

impl Slot {
    #[inline]
    fn new(origin: Trace<ValueId>) -> Slot {
        Slot { origin, previous: Packed::NONE, next: Packed::NONE, state: State::Present }
    }
}

struct BlockSlot {
    origin: Trace<BlockId>,
    first: Packed<ValueId>,
    last: Packed<ValueId>,
    previous: Packed<BlockId>,
    next: Packed<BlockId>,
}

impl Editor {
    /// A body with no parameters or blocks yet. The first block added is the entry.
    pub fn empty(header: Arc<Header>) -> Editor {
        Editor::of(Values::new(header))
    }

    fn of(values: Values) -> Editor {
        Editor {
            values,
            slots: Table::default(),
            blocks: Table::default(),
            last_block: None,
            parameters: Vec::new(),
            roots: Roots::default(),
            prelude: None,
            constants: FxHashMap::default(),
            unindexed_constants: 0..0,
            graph: None,
            is_pruned: false,
            changes: 0,
            copyings: Vec::new(),
            gone: Vec::new(),
            lineages: Lineages::default(),
        }
    }

    /// A copy of `body`, with the same ids.
    pub fn new(body: &Body) -> Editor {
        Editor::with_room(body, body.value_count() / 4 + 8)
    }

    /// As [`Editor::new`], for an edit that adds about this many values.
    pub fn with_room(body: &Body, room: usize) -> Editor {
        let mut editor = Editor::of(body.copy_with_room(room));
        editor.slots.reserve(body.value_count() + room);
        // Instructions are numbered in order, so only the ends of the blocks need mending.
        editor.slots.extend((0..body.value_count()).map(|index| Slot {
            origin: Trace::kept(ValueId::at(index)),
            previous: Some(ValueId::at(index.wrapping_sub(1))).into(),
            next: Some(ValueId::at(index + 1)).into(),
            state: State::Present,
        }));
        editor.blocks.reserve(body.block_count() + room / 8 + 4);
        for block in body.blocks() {
            let (first, last) = (body.instructions(block).start(), body.terminator(block));
            (editor.slots[first].previous, editor.slots[last].next) = (Packed::NONE, Packed::NONE);
            editor.add_block(Origin::kept(block));
            let slot = &mut editor.blocks[block];
            (slot.first, slot.last) = (Some(first).into(), Some(last).into());
        }
        editor.parameters.extend(body.parameters());
        editor.roots = body.roots().clone();
        editor.prelude = body.header().is_nest.then(|| body.entry());
        editor.unindexed_constants = body.constants().start().index()..body.value_count();
        (editor.graph, editor.is_pruned) = (Some(Arc::clone(body.cfg())), body.is_pruned);
        editor.changes = 0;
        editor
    }

    /// Makes room for this many more values and blocks.
    pub fn reserve(&mut self, values: usize, blocks: usize) {
        self.values.reserve(values);
        self.slots.reserve(values);
        self.blocks.reserve(blocks);
    }

    /// How many changes have been made. A loop that repeats a step can stop when this stays.
    #[inline]
    pub fn changes(&self) -> u32 {
        self.changes
    }

    /// The block that runs first.
    #[inline]
    pub fn entry(&self) -> BlockId {
        BlockId::at(0)
    }

    /// The read-only block, if this is a nest.
    #[inline]
    pub fn prelude(&self) -> Option<BlockId> {
        self.prelude
    }

    /// The parameters, in order.
    pub fn parameters(&self) -> &[ValueId] {
        &self.parameters
    }

    /// How many block ids there are, those of emptied blocks included.
    #[inline]
    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// A parameter after all others.
    pub fn add_parameter(&mut self, parameter: Instruction, origin: Origin<ValueId>) -> ValueId {
        let value = self.values.push(Instruction { op: Op::Parameter, ..parameter }, None);
        self.add_slot(origin);
        self.parameters.push(value);
        self.changes += 1;
        value
    }

    /// Gives the value that was just pushed its slot.
    #[inline]
    pub(crate) fn add_slot(&mut self, origin: Origin<ValueId>) {
        self.slots.push(Slot::new(self.lineages.store(origin)));
    }

    /// A new block at the end of the function.
    #[inline]
    pub fn add_block(&mut self, origin: Origin<BlockId>) -> BlockId {
        self.add_block_between(self.last_block, None, origin)
    }

    /// A new, empty block that is written after `block`.
    pub fn add_block_after(&mut self, block: BlockId, origin: Origin<BlockId>) -> BlockId {
        self.add_block_between(Some(block), self.blocks[block].next.get(), origin)
    }

    /// A new, empty block that is written before `block`, which must not be the entry.
    pub fn add_block_before(&mut self, block: BlockId, origin: Origin<BlockId>) -> BlockId {
        self.add_block_between(self.blocks[block].previous.get(), Some(block), origin)
    }

    #[inline]
    fn add_block_between(
        &mut self,
        previous: Option<BlockId>,
        next: Option<BlockId>,
        origin: Origin<BlockId>,
    ) -> BlockId {
        let block = self.blocks.push(BlockSlot {
            origin: self.lineages.store(origin),
            first: Packed::NONE,
            last: Packed::NONE,
            previous: previous.into(),
            next: next.into(),
        });
        if let Some(previous) = previous {
            self.blocks[previous].next = Some(block).into();
        }
        match next {
            Some(next) => self.blocks[next].previous = Some(block).into(),
            None => self.last_block = Some(block),
        }
        self.edges_change();
        block
    }

    /// All blocks, in the order in which they are written. One that has been emptied is among them.
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> + Clone + '_ {
        std::iter::successors(self.blocks.ids().next(), |&block| self.blocks[block].next.get())
    }

    /// The personality and the labels.
    pub fn roots(&self) -> &Roots {
        &self.roots
    }

    /// Whether a `blockaddress` names `block`, so that it can be neither copied nor removed.
    #[inline]
    pub fn is_address_taken(&self, block: BlockId) -> bool {
        self.roots.label(block).is_some()
    }

    /// The instructions that the block now has, in order.
    #[inline]
    pub fn instructions(&self, block: BlockId) -> impl Iterator<Item = ValueId> + Clone + '_ {
        std::iter::successors(self.first(block), |&value| self.next(value))
    }

    /// The instructions of every block, in order.
    pub fn all_instructions(&self) -> impl Iterator<Item = ValueId> + Clone + '_ {
        self.blocks().flat_map(|block| self.instructions(block))
    }

    /// The phis of a block. It is a list, so that the caller can edit while going through it.
    #[inline]
    pub fn phis(&self, block: BlockId) -> SmallVec<[ValueId; 8]> {
        self.instructions(block).take_while(|&value| self.op(value) == Op::Phi).collect()
    }

    /// `None` if the block is empty.
    #[inline]
    pub fn first(&self, block: BlockId) -> Option<ValueId> {
        self.blocks[block].first.get()
    }

    /// `None` if the block is empty.
    #[inline]
    pub fn last(&self, block: BlockId) -> Option<ValueId> {
        self.blocks[block].last.get()
    }

    /// The instruction after the instruction `value` in its block.
    #[inline]
    pub fn next(&self, value: ValueId) -> Option<ValueId> {
        self.slots[value].next.get()
    }

    /// The instruction before the instruction `value` in its block.
    #[inline]
    pub fn previous(&self, value: ValueId) -> Option<ValueId> {
        self.slots[value].previous.get()
    }

    /// The last instruction of a block, which must not be empty.
    #[inline]
    pub fn terminator(&self, block: BlockId) -> ValueId {
        self.last(block).expect("a block in use has a terminator")
    }

    /// The targets of the block's terminator; none if the block has been emptied.
    #[inline]
    pub fn successors(&self, block: BlockId) -> &[BlockId] {
        self.last(block).map_or(&[], |last| self.get(last).targets)
    }

    /// The first place in `block` for an ordinary instruction: after its phis and its pad.
    pub fn after_phis(&self, block: BlockId) -> Position {
        let is_ordinary = |&value: &ValueId| self.op(value) != Op::Phi && !self.op(value).is_pad();
        self.instructions(block).find(is_ordinary).map_or(Position::End(block), Position::Before)
    }

    /// The last place in `block` for an ordinary instruction.
    #[inline]
    pub fn before_terminator(&self, block: BlockId) -> Position {
        Position::Before(self.terminator(block))
    }

    /// Adds an instruction. [`Editor::at`] is the shorter way to do so.
    #[inline]
    pub fn insert(
        &mut self,
        position: Position,
        instruction: Instruction,
        origin: Origin<ValueId>,
    ) -> ValueId {
        let value = self.values.push(instruction, None);
        self.add_slot(origin);
        self.link(value, position);
        value
    }

    /// Moves an instruction, or brings back a removed one.
    #[inline]
    pub fn move_to(&mut self, value: ValueId, position: Position) {
        self.remove(value);
        self.slots[value].state = State::Present;
        self.link(value, position);
    }

    #[inline]
    pub(crate) fn link(&mut self, value: ValueId, position: Position) {
        let home = |anchor: ValueId| self.block_of(anchor).expect("the anchor is an instruction");
        let (block, previous, next) = match position {
            Position::Start(block) => (block, None, self.first(block)),
            Position::End(block) => (block, self.last(block), None),
            Position::Before(next) => (home(next), self.previous(next), Some(next)),
            Position::After(previous) => (home(previous), Some(previous), self.next(previous)),
        };
        self.values.packed[value].block = Some(block).into();
        self.join(block, previous, Some(value));
        self.join(block, Some(value), next);
        self.touch_with_edges(value);
    }

    #[inline]
    fn join(&mut self, block: BlockId, previous: Option<ValueId>, next: Option<ValueId>) {
        match previous {
            Some(previous) => self.slots[previous].next = next.into(),
            None => self.blocks[block].first = next.into(),
        }
        match next {
            Some(next) => self.slots[next].previous = previous.into(),
            None => self.blocks[block].last = previous.into(),
        }
    }

    /// Takes an instruction out of its block. It can still be read.
    #[inline]
    pub fn remove(&mut self, value: ValueId) {
        let Slot { previous, next, state, .. } = self.slots[value];
        if let (Some(block), State::Present) = (self.block_of(value), state) {
            self.touch(value);
            if self.op(value).is_terminator() {
                self.edges_change();
            }
            self.join(block, previous.get(), next.get());
            self.slots[value].state = State::Removed;
        }
    }

    /// Whether `value` has been removed or replaced.
    #[inline]
    pub fn is_removed(&self, value: ValueId) -> bool {
        self.slots[value].state != State::Present
    }

    /// Removes `old`. Operands that name it, now or later, mean `new`.
    #[inline]
    pub fn replace(&mut self, old: ValueId, new: ValueId) {
        let new = self.resolve(new);
        if old == new {
            return;
        }
        self.remove(old);
        self.changes += 1;
        let (forward, count) = (&mut self.values.forward, self.slots.len());
        if forward.len() <= old.index() {
            forward.extend((forward.len()..count).map(ValueId::at));
        }
        forward[old.index()] = new;
    }

    /// Counts a change to `value`, and refuses it if that is in the prelude.
    #[inline]
    fn touch(&mut self, value: ValueId) {
        self.changes += 1;
        assert!(
            self.prelude.is_none() || self.block_of(value) != self.prelude,
            "a pass must not change the prelude of a nest"
        );
    }

    /// The same for a change that may reach its targets.
    #[inline]
    fn touch_with_edges(&mut self, value: ValueId) {
        self.touch(value);
        match self.op(value) {
            Op::Phi => self.is_pruned = false,
            op if op.is_terminator() => self.edges_change(),
            _ => {}
        }
    }

    #[inline]
    fn edges_change(&mut self) {
        self.changes += 1;
        (self.graph, self.is_pruned) = (None, false);
    }
}

/// Origins.
impl Editor {
    /// What `value` was made from.
    #[inline]
    pub fn origin(&self, value: ValueId) -> OriginRef<'_, ValueId> {
        self.lineages.get(self.slots[value].origin)
    }

    /// The origin of a new value that takes its name and debug location from `value`.
    pub fn derived(&self, value: ValueId, role: &'static str) -> Origin<ValueId> {
        Origin { role, ..self.origin(value).owned() }
    }

    /// What `block` was made from.
    pub fn block_origin(&self, block: BlockId) -> OriginRef<'_, BlockId> {
        self.lineages.get(self.blocks[block].origin)
    }

    /// The origin of a new block that is named after `block`.
    pub fn derived_block(&self, block: BlockId, role: &'static str) -> Origin<BlockId> {
        Origin { role, ..self.block_origin(block).owned() }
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
        self.slots[value].state = State::Retired;
    }

    /// Makes two blocks trade origins, and so names.
    pub fn swap_block_origins(&mut self, one: BlockId, other: BlockId) {
        let origin = self.blocks[one].origin;
        self.blocks[one].origin = std::mem::replace(&mut self.blocks[other].origin, origin);
    }
}

impl Deref for Editor {
    type Target = Values;

    #[inline]
    fn deref(&self) -> &Values {
        &self.values
    }
}
