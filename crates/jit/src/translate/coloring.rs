//! Stack coloring: static allocas whose lifetimes never overlap share their room.
//!
//! An alloca is live from a `llvm.lifetime.start` of it, along every path, up to a
//! `llvm.lifetime.end`. With the instructions in one line, that is a list of intervals. The allocas
//! are then packed, the largest first, into groups in which no two intervals meet.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use chrec_ir::{BlockId, Body, CastOp, Cfg, Intrinsic, Op, Table, ValueId};
use smallvec::{SmallVec, smallvec};

use super::numbering::Numbering;

/// How many blocks may be visited in all, for each instruction of the function. An alloca whose
/// lifetime takes more than its share of that gets room of its own.
const VISITS_PER_INSTRUCTION: usize = 16;
/// How many groups an alloca is tried in before it starts a new one.
const MAX_TRIES: usize = 64;

pub(super) struct StaticAlloca {
    pub(super) value: ValueId,
    pub(super) size: u64,
    pub(super) align: u64,
}

/// Allocas with one address.
pub(super) struct Group {
    pub(super) members: SmallVec<[ValueId; 2]>,
    pub(super) size: u64,
    pub(super) align: u64,
}

impl StaticAlloca {
    pub(super) fn alone(&self) -> Group {
        Group { members: smallvec![self.value], size: self.size, align: self.align }
    }
}

/// What the function does with one alloca. The lists are in the order of their positions.
#[derive(Clone, Default)]
struct Events {
    markers: Vec<u32>,
    starts: Vec<(BlockId, u32)>,
    writes: Vec<u32>,
    /// Whether an old-style marker speaks of only some of its bytes.
    has_partial_marker: bool,
}

/// `order` has the reachable blocks of `cfg`, each after its dominators.
pub(super) fn color(
    body: &Body,
    cfg: &Cfg,
    order: &[BlockId],
    allocas: &[StaticAlloca],
) -> Vec<Group> {
    let unshared = || allocas.iter().map(StaticAlloca::alone).collect();
    if allocas.len() < 2 {
        return unshared();
    }
    let numbering = Numbering::new(body, order);
    let Some(events) = find_events(body, order, &numbering, allocas) else { return unshared() };
    let (mut marked, unmarked): (Vec<_>, Vec<_>) = allocas
        .iter()
        .zip(&events)
        .partition(|(_, events)| !events.starts.is_empty() && !events.has_partial_marker);
    marked.sort_by_key(|(alloca, _)| Reverse(alloca.size));

    let mut alone: Vec<Group> = unmarked.into_iter().map(|(alloca, _)| alloca.alone()).collect();
    let mut walker = Walker {
        cfg,
        numbering: &numbering,
        visited_by: Table::filled(body.block_count(), None),
        budget: numbering.count * VISITS_PER_INSTRUCTION,
    };
    let mut packer = Packer::default();
    for (done, &(alloca, events)) in marked.iter().enumerate() {
        match walker.lifetime(alloca.value, events, marked.len() - done) {
            // A write to a dead alloca is undefined, but would be hard to find in another's
            // variable.
            Some(lifetime) if events.writes.iter().all(|&write| covers(&lifetime, write)) => {
                packer.add(alloca, lifetime);
            }
            _ => alone.push(alloca.alone()),
        }
    }
    alone.extend(packer.groups.into_iter().map(|(group, _)| group));
    alone
}

/// Gives `None` if there is a marker whose alloca cannot be told, since it could start any of them.
fn find_events(
    body: &Body,
    order: &[BlockId],
    numbering: &Numbering,
    allocas: &[StaticAlloca],
) -> Option<Vec<Events>> {
    let mut events = vec![Events::default(); allocas.len()];
    // The position among `allocas` of the one that a pointer is derived from.
    let mut bases: Table<ValueId, Option<usize>> = Table::filled(body.value_count(), None);
    for (index, alloca) in allocas.iter().enumerate() {
        bases[alloca.value] = Some(index);
    }
    for &block in order {
        for value in body.instructions(block) {
            let (data, position) = (body.get(value), numbering.values[value]);
            match (data.op, data.op.intrinsic()) {
                (Op::Gep | Op::Cast(CastOp::Bitcast), _) => bases[value] = bases[data.operands[0]],
                (_, Some(marker @ (Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))) => {
                    let pointer = *data.arguments().last()?;
                    let Some(index) = bases[pointer] else {
                        if body.get(pointer).is_constant() || matches!(body.op(pointer), Op::Alloca)
                        {
                            continue;
                        }
                        return None;
                    };
                    events[index].has_partial_marker |= !marks_whole(body, data, &allocas[index]);
                    events[index].markers.push(position);
                    if marker == Intrinsic::LifetimeStart {
                        events[index].starts.push((block, position));
                    }
                }
                (Op::Store, _) => {
                    if let Some(index) = bases[data.operands[1]] {
                        events[index].writes.push(position);
                    }
                }
                (
                    Op::Call | Op::Intrinsic(_) | Op::Invoke | Op::Atomic(_) | Op::CompareExchange,
                    _,
                ) => {
                    for index in data.operands.iter().filter_map(|&operand| bases[operand]) {
                        events[index].writes.push(position);
                    }
                }
                _ => {}
            }
        }
    }
    Some(events)
}

fn marks_whole(body: &Body, marker: chrec_ir::Value<'_>, alloca: &StaticAlloca) -> bool {
    match *marker.arguments() {
        [pointer] => pointer == alloca.value,
        [size, _] => body.as_int(size).is_some_and(|size| size.unsigned() >= alloca.size.into()),
        _ => false,
    }
}

/// Intervals that rise and do not touch.
type Lifetime = Vec<Range<u32>>;

fn covers(lifetime: &Lifetime, position: u32) -> bool {
    let next = lifetime.partition_point(|interval| interval.end <= position);
    lifetime.get(next).is_some_and(|interval| interval.contains(&position))
}

struct Walker<'a> {
    cfg: &'a Cfg,
    numbering: &'a Numbering,
    /// The last alloca that was found to be live at the start of each block.
    visited_by: Table<BlockId, Option<ValueId>>,
    budget: usize,
}

impl Walker<'_> {
    /// The budget is shared evenly with the allocas that are still `waiting`, this one included.
    fn lifetime(&mut self, alloca: ValueId, events: &Events, waiting: usize) -> Option<Lifetime> {
        let reserved = self.budget - self.budget / waiting;
        let (mut work, mut intervals) = (events.starts.clone(), Vec::new());
        while let Some((block, from)) = work.pop() {
            let end = self.numbering.blocks[block].end;
            // The walk ends at any marker, since a start has a walk of its own.
            let is_start = events.starts.binary_search_by_key(&from, |start| start.1).is_ok();
            let next =
                events.markers.partition_point(|&marker| marker < from + u32::from(is_start));
            if let Some(&marker) = events.markers.get(next).filter(|&&marker| marker < end) {
                intervals.push(from..marker);
                continue;
            }
            intervals.push(from..end);
            for &successor in self.cfg.successors(block) {
                if self.budget <= reserved {
                    return None;
                }
                self.budget -= 1;
                if self.visited_by[successor].replace(alloca) != Some(alloca) {
                    work.push((successor, self.numbering.blocks[successor].start));
                }
            }
        }
        Some(merged(intervals))
    }
}

fn merged(mut intervals: Vec<Range<u32>>) -> Lifetime {
    intervals.retain(|interval| !interval.is_empty());
    intervals.sort_unstable_by_key(|interval| interval.start);
    let mut lifetime = Lifetime::new();
    for interval in intervals {
        match lifetime.last_mut() {
            Some(last) if interval.start <= last.end => last.end = last.end.max(interval.end),
            _ => lifetime.push(interval),
        }
    }
    lifetime
}

#[derive(Default)]
struct Packer {
    /// Each with the start and the end of every interval in which it is in use.
    groups: Vec<(Group, BTreeMap<u32, u32>)>,
    /// The search goes on after the group that was used last. The variables of one scope follow
    /// each other, and so each finds room at its first try.
    next: usize,
}

impl Packer {
    /// The alloca must be no larger than any before it.
    fn add(&mut self, alloca: &StaticAlloca, lifetime: Lifetime) {
        let is_free = |used: &BTreeMap<u32, u32>, interval: &Range<u32>| {
            used.range(..interval.end).next_back().is_none_or(|(_, &end)| end <= interval.start)
        };
        let count = self.groups.len();
        let mut candidates = (0..count.min(MAX_TRIES)).map(|step| (self.next + step) % count);
        let found = candidates.find(|&index| {
            lifetime.iter().all(|interval| is_free(&self.groups[index].1, interval))
        });
        let index = found.unwrap_or(count);
        match self.groups.get_mut(index) {
            Some((group, _)) => {
                group.members.push(alloca.value);
                group.align = group.align.max(alloca.align);
            }
            None => self.groups.push((alloca.alone(), BTreeMap::new())),
        }
        self.groups[index]
            .1
            .extend(lifetime.into_iter().map(|interval| (interval.start, interval.end)));
        self.next = index + 1;
    }
}
