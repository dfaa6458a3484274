//! Finds the loads whose value an earlier load or store already has.
//!
//! The writes on the way down the dominator tree form a chain. Where paths meet, one link stands
//! for all writes between the block and its immediate dominator. A load is redundant if no link
//! back to an earlier access of the same address may write to it. Behind a copy, the search goes on
//! at the copy's source.

use chrec_analysis::{Aliasing, Flow, Location};
use chrec_ir::{BlockId, CastOp, Editor, Effects, Flags, Int, Op, Table, Type, Value, ValueId};
use la_arena::Idx;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How many earlier accesses of one address, or copies into one object, are considered.
const MAX_CANDIDATES: usize = 6;
/// Through how many copies a value is followed.
const MAX_COPIES: u32 = 4;

/// How many links and writes are examined for one load.
const MAX_CHECKS: usize = 96;
/// How many blocks are searched for the writes that one link stands for.
const MAX_BLOCKS: usize = 48;

type LinkId = Idx<Link>;

struct Link {
    previous: Option<LinkId>,
    writes: Writes,
}

enum Writes {
    One(ValueId),
    /// Those on the ways into this block, not yet searched for.
    Before(BlockId),
    /// Those on the ways into this block, if there are few.
    Found(BlockId, Option<Box<[ValueId]>>),
}

/// A load, a store, a copy or a fill, and the chain just after it.
#[derive(Clone, Copy)]
struct Earlier {
    access: ValueId,
    chain: Option<LinkId>,
}

/// The loads and stores of one address.
#[derive(Default)]
struct Accesses {
    /// Those that may still dominate, latest last.
    usable: SmallVec<[Earlier; 2]>,
    count: u32,
}

pub(super) struct Memory<'a> {
    flow: &'a Flow,
    aliasing: &'a Aliasing,
    links: Table<LinkId, Link>,
    chain: Option<LinkId>,
    at_end: Table<BlockId, Option<LinkId>>,
    accesses: FxHashMap<(ValueId, i32), Accesses>,
    /// The copies and fills at known offsets from each base, latest last.
    block_writes: FxHashMap<ValueId, Vec<Earlier>>,
    /// The loads for which no earlier value was found.
    unknown: Vec<ValueId>,
    /// For each block, the last block whose search has met it.
    searched_for: Table<BlockId, Option<BlockId>>,
    /// Whether an address has lost flags that the aliasing of it, and of others, may rest on.
    has_weakened_address: bool,
}

impl<'a> Memory<'a> {
    pub(super) fn new(flow: &'a Flow, aliasing: &'a Aliasing) -> Self {
        let count = flow.body.block_count();
        Memory {
            flow,
            aliasing,
            links: Table::default(),
            chain: None,
            at_end: Table::filled(count, None),
            accesses: FxHashMap::default(),
            block_writes: FxHashMap::default(),
            unknown: Vec::new(),
            searched_for: Table::filled(count, None),
            has_weakened_address: false,
        }
    }

    /// Takes note that `leader` now also stands for a later instruction.
    pub(super) fn merged_into(&mut self, editor: &Editor, leader: ValueId) {
        let advances = |data: Value<'_>| data.flags.contains(Flags::INBOUNDS | Flags::NUW);
        self.has_weakened_address |=
            advances(self.flow.body.get(leader)) && !advances(editor.get(leader));
    }

    pub(super) fn enter(&mut self, block: BlockId) {
        self.chain = self.flow.dominators.parent(block).and_then(|parent| self.at_end[parent]);
        if self.flow.cfg.predecessors(block).len() > 1 {
            self.extend(Writes::Before(block));
        }
    }

    pub(super) fn leave(&mut self, block: BlockId) {
        self.at_end[block] = self.chain;
    }

    fn extend(&mut self, writes: Writes) {
        self.chain = Some(self.links.push(Link { previous: self.chain, writes }));
    }

    /// Takes note of an instruction that touches memory. Gives its value if it is a redundant load,
    /// and removes it if it stores what is there already.
    pub(super) fn visit(
        &mut self,
        editor: &mut Editor,
        value: ValueId,
        effects: Effects,
        block: BlockId,
    ) -> Option<ValueId> {
        let data = editor.get(value);
        let Some(location) = self.accessed(data).filter(|_| data.is_unordered_access()) else {
            if effects.writes_accessible() {
                self.extend(Writes::One(value));
            }
            if let Some(written) =
                self.aliasing.written(data).filter(|written| written.size().is_some())
            {
                let base = editor.resolve(written.start().0);
                self.block_writes
                    .entry(base)
                    .or_default()
                    .push(Earlier { access: value, chain: self.chain });
            }
            return None;
        };
        let (flow, address) = (self.flow, address(editor, &location));
        let accesses = self.accesses.entry(address).or_default();
        while accesses.usable.last().is_some_and(|last| !is_usable(flow, last, block)) {
            accesses.usable.pop();
        }
        let earlier = accesses.usable.last().copied();
        accesses.count += 1;

        let mut known = None;
        if data.op == Op::Store {
            // A store also gives the bytes its type, which the earlier access may not have had.
            let is_repeat = |earlier: &Earlier| {
                data.is_plain_access()
                    && value_of(editor, earlier.access) == data.operands[0]
                    && editor.get(earlier.access).access_tag() == data.access_tag()
            };
            if earlier.filter(is_repeat).is_some_and(|earlier| {
                self.is_intact(location.untagged(), self.chain, earlier.chain, block)
            }) {
                editor.remove(value);
                return None;
            }
            self.extend(Writes::One(value));
        } else {
            let is_plain = data.is_plain_access();
            known = self.find(editor, value, location, self.chain, MAX_COPIES);
            if known.is_none() && is_plain {
                self.unknown.push(value);
            }
        }
        self.accesses
            .entry(address)
            .or_default()
            .usable
            .push(Earlier { access: value, chain: self.chain });
        known
    }

    /// Takes note of an instruction that has been folded. A call of `memmove` has become an
    /// intrinsic, which the walk will not meet, and which writes all the same.
    pub(super) fn visit_folded(&mut self, value: ValueId) {
        if self.flow.body.get(value).effects().writes_accessible() {
            self.extend(Writes::One(value));
        }
    }

    fn accessed(&self, access: Value<'_>) -> Option<Location> {
        let location = self.aliasing.accessed(access)?;
        Some(if self.has_weakened_address { location.unbounded() } else { location })
    }

    /// The loads that have stayed although their address is accessed elsewhere too.
    pub(super) fn repeated_loads(&self, editor: &Editor) -> Vec<(ValueId, Location)> {
        let located =
            self.unknown.iter().filter_map(|&load| Some((load, self.accessed(editor.get(load))?)));
        located
            .filter(|(_, location)| {
                self.accesses.get(&address(editor, location)).is_some_and(|all| all.count > 1)
            })
            .collect()
    }

    /// The value that `load` would have got from `location` when the chain was `at`.
    fn find(
        &mut self,
        editor: &mut Editor,
        load: ValueId,
        location: Location,
        at: Option<LinkId>,
        copies: u32,
    ) -> Option<ValueId> {
        let (flow, block, address) =
            (self.flow, editor.block_of(load)?, address(editor, &location));
        // Links are numbered as they are made, and all that dominate the load lie on its chain.
        let is_earlier =
            |earlier: &&Earlier| earlier.chain <= at && is_usable(flow, earlier, block);
        let accesses = self.accesses.get(&address).map_or(&[][..], |accesses| &accesses.usable);
        // In a race a plain access gives undef, which an `unordered` load never does.
        let is_atomic = !editor.get(load).is_plain_access();
        if let Some(&earlier) = accesses.iter().rev().take(MAX_CANDIDATES).find(is_earlier)
            && !(is_atomic && editor.get(earlier.access).is_plain_access())
            && let known = value_of(editor, earlier.access)
            && let Some(conversion) =
                conversion(editor, editor.ty(known), editor.ty(load), earlier.access)
            && self.is_intact(location.clone(), at, earlier.chain, block)
        {
            if known == earlier.access {
                editor.weaken_for(known, load);
            }
            let ty = editor.ty(load).clone();
            return Some(
                conversion.map_or(known, |op| editor.before(load, "known").cast(op, known, ty)),
            );
        }

        if is_atomic {
            return None;
        }
        let writes =
            self.block_writes.get(&address.0)?.iter().rev().take(MAX_CANDIDATES).filter(is_earlier);
        let covers = |&write: &Earlier| {
            Some((write, self.aliasing.written(editor.get(write.access))?.offset_of(&location)?))
        };
        let (write, offset) = writes.filter_map(covers).next()?;
        if !self.is_intact(location.clone(), at, write.chain, block) {
            return None;
        }
        let Some(source) = self.aliasing.copied(editor.get(write.access)) else {
            return filling(editor, write.access, load);
        };
        let before_copy = self.links[write.chain?].previous;
        let source = source.part(offset, location.size()?)?.unbounded();
        let known = copies
            .checked_sub(1)
            .and_then(|copies| self.find(editor, load, source, before_copy, copies));
        // If all loads from a variable go to the source, the copy into it is dead.
        let is_worth_it = self.aliasing.is_private(&location)
            && editor.op(location.object()) == Op::Alloca
            || editor.contents_at(editor.get(write.access).operands[1]).is_some();
        known.or_else(|| {
            (is_worth_it && editor.block_of(write.access) != editor.prelude())
                .then(|| load_from_source(editor, write.access, offset, load))
        })
    }

    /// Whether nothing has written to `location` from when the chain was `since` until it was `at`.
    fn is_intact(
        &mut self,
        mut location: Location,
        mut at: Option<LinkId>,
        since: Option<LinkId>,
        block: BlockId,
    ) -> bool {
        let (flow, aliasing) = (self.flow, self.aliasing);
        if aliasing.is_immutable(&location) {
            return true;
        }
        let mut checks = 0;
        while let Some(id) = at.filter(|_| at != since) {
            if let Writes::Before(join) = self.links[id].writes {
                self.links[id].writes = Writes::Found(join, self.search(join));
            }
            // The writes before a join in a loop may be those of an earlier iteration.
            if let Writes::Found(join, _) = self.links[id].writes
                && let Some(around) = flow.loops.innermost(join)
            {
                location = aliasing.across_iterations(location, around);
            }
            let writes = match &self.links[id].writes {
                Writes::One(write) => std::slice::from_ref(write),
                Writes::Found(join, Some(writes)) if !self.is_other_nest(*join, block) => writes,
                _ => return false,
            };
            checks += writes.len().max(1);
            let clobbers = |&write: &ValueId| {
                aliasing.may_touch(flow.body.get(write), Effects::WRITES, &location)
            };
            if checks > MAX_CHECKS || writes.iter().any(clobbers) {
                return false;
            }
            at = self.links[id].previous;
        }
        true
    }

    /// Whether `other` lies in a loop, and `block` in no loop at all or in another nest.
    fn is_other_nest(&self, other: BlockId, block: BlockId) -> bool {
        let loops = &self.flow.loops;
        loops.innermost(other).is_some()
            && !loops.ancestors(loops.innermost(other)).any(|id| loops.contains(id, block))
    }

    /// The writes on the paths from the immediate dominator of `join` to it.
    fn search(&mut self, join: BlockId) -> Option<Box<[ValueId]>> {
        let (flow, body) = (self.flow, &*self.flow.body);
        let top = flow.dominators.parent(join);
        let (mut found, mut writes) = (vec![join], Vec::new());
        let mut next = 0;
        while let Some(&block) = found.get(next) {
            next += 1;
            for &from in flow.cfg.predecessors(block) {
                if Some(from) == top || self.searched_for[from].replace(join) == Some(join) {
                    continue;
                }
                found.push(from);
                writes.extend(
                    body.instructions(from)
                        .filter(|&at| body.get(at).effects().writes_accessible()),
                );
                if found.len() > MAX_BLOCKS
                    || writes.len() > MAX_CHECKS
                    || self.is_other_nest(from, join)
                {
                    return None;
                }
            }
        }
        Some(writes.into())
    }
}

fn address(editor: &Editor, location: &Location) -> (ValueId, i32) {
    let (base, offset) = location.start();
    (editor.resolve(base), offset)
}

fn is_usable(flow: &Flow, earlier: &Earlier, block: BlockId) -> bool {
    flow.body.block_of(earlier.access).is_some_and(|home| super::is_usable(flow, home, block))
}

/// What a load has given, or a store has written.
fn value_of(editor: &Editor, access: ValueId) -> ValueId {
    if editor.op(access) == Op::Store { editor.operand(access, 0) } else { editor.resolve(access) }
}

/// How what `access` has moved becomes what a load of the same address gives, if it can. No integer
/// becomes a pointer, since it has no provenance.
fn conversion(editor: &Editor, from: &Type, to: &Type, access: ValueId) -> Option<Option<CastOp>> {
    match (from, to) {
        _ if from == to => Some(None),
        // One byte of poison would spoil all of a wider load, and it may promise what this does not.
        _ if editor.op(access) != Op::Store => None,
        (&Type::Int(wide), &Type::Int(narrow))
            if narrow < wide && (wide | narrow) % 8 == 0 && !editor.target().big_endian =>
        {
            Some(Some(CastOp::Trunc))
        }
        (&Type::Int(width), Type::Float(kind)) | (Type::Float(kind), &Type::Int(width))
            if kind.bits() == width && width <= 64 =>
        {
            Some(Some(CastOp::Bitcast))
        }
        _ => None,
    }
}

/// What `load` gives where `fill` has written a constant byte.
fn filling(editor: &mut Editor, fill: ValueId, load: ValueId) -> Option<ValueId> {
    let (byte, ty) =
        (editor.as_int(editor.get(fill).operands[1])?.unsigned() as u8, editor.ty(load).clone());
    match ty {
        Type::Pointer(1..) => None,
        _ if byte == 0 && ty.is_scalar() => Some(editor.zero(ty)),
        Type::Int(width) if width % 8 == 0 && width <= Int::MAX_WIDTH => {
            Some(editor.int(Int::new(width, u128::from_ne_bytes([byte; 16]))))
        }
        _ => None,
    }
}

/// Loads, just before `copy`, the bytes that it is about to read `offset` bytes into its source.
fn load_from_source(editor: &mut Editor, copy: ValueId, offset: u64, load: ValueId) -> ValueId {
    let align = editor.get(copy).argument_attributes(1).find_map(|attributes| attributes.align);
    let (mut address, ty) = (editor.operand(copy, 1), editor.ty(load).clone());
    let origin = editor.derived(load, "source");
    let mut builder = editor.at(chrec_ir::Position::Before(copy)).with_origin(origin);
    if offset > 0 {
        let offset = builder.int(Int::new(64, offset.into()));
        address = builder.offset_with(Flags::INBOUNDS | Flags::NUSW, address, offset);
    }
    builder.load(ty, address, Some(align.unwrap_or(0).min(offset.trailing_zeros() as u8)))
}
