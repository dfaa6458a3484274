//! Finds the loads whose value an earlier load or store already has.
//!
//! The writes on the way down the dominator tree form a chain. Where paths meet, one link stands
//! for all writes between the block and its immediate dominator. A load is redundant if no link
//! back to an earlier access of the same address may write to it.

use chrec_analysis::{Aliasing, Flow, Location};
use chrec_ir::{BlockId, Editor, Effects, Flags, Op, Table, Value, ValueId};
use la_arena::Idx;
use rustc_hash::FxHashMap;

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

/// A load or a store, and the chain just after it.
#[derive(Clone, Copy)]
struct Earlier {
    access: ValueId,
    chain: Option<LinkId>,
}

pub(super) struct Memory<'a> {
    flow: &'a Flow,
    aliasing: &'a Aliasing,
    links: Table<LinkId, Link>,
    chain: Option<LinkId>,
    at_end: Table<BlockId, Option<LinkId>>,
    /// For each address, the accesses that may still dominate, latest last.
    accesses: FxHashMap<(ValueId, i32), smallvec::SmallVec<[Earlier; 2]>>,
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

    /// Takes note of an instruction that touches memory. Gives its value if it is a redundant load.
    pub(super) fn visit(
        &mut self,
        editor: &mut Editor,
        value: ValueId,
        block: BlockId,
    ) -> Option<ValueId> {
        let flow = self.flow;
        let data = editor.get(value);
        if data.effects().writes_accessible() {
            self.extend(Writes::One(value));
        }
        let location = self.aliasing.accessed(data).filter(|_| data.is_plain_access())?;
        let location = if self.has_weakened_address { location.unbounded() } else { location };
        let (base, offset) = location.start();
        let address = (editor.resolve(base), offset);
        let accesses = self.accesses.entry(address).or_default();
        let is_usable = |earlier: &Earlier| {
            flow.body
                .block_of(earlier.access)
                .is_some_and(|home| super::is_usable(flow, home, block))
        };
        while accesses.last().is_some_and(|last| !is_usable(last)) {
            accesses.pop();
        }
        let earlier = accesses.last().copied();
        accesses.push(Earlier { access: value, chain: self.chain });

        let earlier = earlier.filter(|_| data.op == Op::Load)?;
        let is_stored = editor.op(earlier.access) == Op::Store;
        let known = if is_stored {
            editor.operand(earlier.access, 0)
        } else {
            editor.resolve(earlier.access)
        };
        if editor.ty(known) != data.ty || !self.is_intact(location, earlier.chain, block) {
            return None;
        }
        if !is_stored && known == earlier.access {
            editor.weaken_for(known, value);
        }
        Some(known)
    }

    /// Whether nothing has written to `location` since the chain was `since`.
    fn is_intact(&mut self, mut location: Location, since: Option<LinkId>, block: BlockId) -> bool {
        let (flow, aliasing) = (self.flow, self.aliasing);
        if aliasing.is_immutable(&location) {
            return true;
        }
        let (mut at, mut checks) = (self.chain, 0);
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
