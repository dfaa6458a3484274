//! Loads and stores. No lane may touch memory that its iteration could not have touched safely.

use chrec_analysis::aliasing;
use chrec_dependence::{Place, Progression, accesses, progression};
use chrec_ir::{BlockId, Body, FunctionFlags, Type, ValueId};
use smallvec::SmallVec;

use super::Lowerer;
use crate::Declined;
use crate::passes::loop_vectorize::graph::{Counter, CounterId, Memory, NodeId, NodeKind, Pattern};
use crate::utilities::is_lane_type;

/// The most elements from one iteration to the next for which whole vectors are moved.
const MAX_STRIDE: u32 = 4;

/// An access, and where it is on each iteration.
#[derive(Clone)]
pub(super) struct Stream {
    access: ValueId,
    block: BlockId,
    is_store: bool,
    ty: Type,
    size: u32,
    /// Accesses that are a constant apart share a counter.
    counter: CounterId,
    offset: i64,
    /// How many bytes it moves by, if that is a constant.
    step: Option<i128>,
}

/// How many elements of this size a step is, if they are few.
pub(super) fn dense_stride(step: i128, size: u32) -> Option<i32> {
    let size = i128::from(size);
    let is_dense = step % size == 0 && (1..=MAX_STRIDE.into()).contains(&(step / size).abs());
    is_dense.then_some((step / size) as i32)
}

/// The address and the size of an access, if there are vectors of what it moves.
pub(super) fn check_element(body: &Body, access: ValueId) -> Result<(ValueId, u32), Declined> {
    let (pointer, ty) = body.get(access).access().ok_or("it makes a call")?;
    // In a vector, lanes of other widths would be packed, and in an array they are not.
    match body.target().store_size(ty) {
        Some(size) if is_lane_type(body, ty) && *ty != Type::BOOL => Ok((pointer, size as u32)),
        _ => Err(Declined::about(pointer, "there are no vectors of what is at {}")),
    }
}

impl Stream {
    /// How many elements it moves by, if they are few.
    fn stride(&self) -> Option<i32> {
        dense_stride(self.step?, self.size)
    }

    /// How many elements after this one `other` is, if it is of the same array.
    fn elements_to(&self, other: &Stream) -> Option<i64> {
        let (gap, size) = (other.offset - self.offset, i64::from(self.size));
        (self.counter == other.counter && self.ty == other.ty && gap % size == 0)
            .then_some(gap / size)
    }
}

impl<'db> Lowerer<'_, 'db> {
    pub(super) fn find_streams(&mut self) -> Result<(), Declined> {
        let (db, code, id) = (self.candidate.db, self.candidate.code, self.candidate.shape.id);
        for access in accesses(db, code, id) {
            let (pointer, size) = check_element(self.body, access.value)?;
            let typed =
                if access.writes { self.body.operand(access.value, 0) } else { access.value };
            if access.writes && !self.candidate.searches.is_empty() {
                return Err("it stores, and has an exit without a count".into());
            }
            let Some((place, moves)) = access.place.zip(progression(db, code, id, access.value))
            else {
                return Err(Declined::about(
                    pointer,
                    "the address {} does not move by a fixed step",
                ));
            };
            self.guesses_stride |= moves.stride_check.is_some();
            for check in moves.wrap_checks.iter().chain(&moves.stride_check) {
                if !self.checks.contains(check) {
                    self.checks.push(*check);
                }
            }
            let (counter, offset) = self.address_counter(place, moves);
            // A poison address is undefined behaviour only if the access runs.
            if self.is_certain(access.block) {
                self.graph.counters[counter].replaces.push(pointer);
            }
            self.streams.push(Stream {
                access: access.value,
                block: access.block,
                is_store: access.writes,
                ty: self.body.ty(typed).clone(),
                size,
                counter,
                offset,
                step: self.candidate.analysis.as_constant(moves.step).map(|step| step.signed()),
            });
        }
        Ok(())
    }

    /// The width of the narrowest elements, which most masks have too.
    pub(super) fn narrowest_access(&self) -> u32 {
        self.streams.iter().map(|stream| 8 * stream.size).min().unwrap_or(32)
    }

    /// Whether the scalar loop would have run this block for each lane of each round.
    fn is_certain(&self, block: BlockId) -> bool {
        self.candidate.searches.is_empty() && self.candidate.always_runs(block)
    }

    fn address_counter(&mut self, place: Place<'db>, moves: &Progression<'db>) -> (CounterId, i64) {
        let (start, step, base) = (moves.start, moves.step, Some(place.base));
        for counter in self.streams.iter().map(|stream| stream.counter) {
            let known = &self.graph.counters[counter];
            if (known.base, known.step) == (base, step)
                && let Some(gap) = self.candidate.analysis.constant_difference(start, known.start)
                && gap.signed().abs() < 1 << 24
            {
                return (counter, gap.signed() as i64);
            }
        }
        let is_constant = self.body.get(place.pointer).is_constant();
        let source = if is_constant { self.graph.source } else { place.pointer };
        (
            self.graph.counters.push(Counter {
                start,
                step,
                base,
                replaces: SmallVec::new(),
                source,
            }),
            0,
        )
    }

    /// Lowers all accesses in their order, and gives the stores.
    pub(super) fn lower_accesses(&mut self) -> Result<Vec<NodeId>, Declined> {
        let mut stores = Vec::new();
        for stream in self.streams.clone() {
            if stream.is_store {
                self.graph.source = stream.access;
                stores.extend(self.lower_store(&stream)?);
            } else {
                self.lanes(stream.access)?;
            }
        }
        Ok(stores)
    }

    fn memory(&self, stream: &Stream, pattern: Pattern) -> Memory {
        // What an access says of its alignment holds only where it runs.
        let stated = self.body.get(stream.access).align.filter(|_| self.is_certain(stream.block));
        let align = stated.unwrap_or(0).min(stream.size.trailing_zeros() as u8);
        let Stream { access, counter, offset, size, .. } = *stream;
        Memory { access, counter, offset, size, align, pattern, is_masked: false }
    }

    pub(super) fn lower_load(&mut self, load: ValueId) -> Result<NodeId, Declined> {
        let stream = self.streams.iter().find(|stream| stream.access == load);
        let stream = stream.expect("each load has a stream").clone();
        let is_safe = self.is_always_touched(&stream) || self.is_always_readable(&stream);
        // The elements between two that can be read are in the same object.
        let may_read_gaps = !self.body.has_attribute(FunctionFlags::SANITIZED);
        let pattern = match stream.stride() {
            Some(stride) if stride.abs() == 1 || may_read_gaps => {
                self.with_neighbours(&stream, stride)
            }
            _ if stream.step == Some(0) => Pattern::Uniform,
            _ => Pattern::Sparse,
        };
        let mut memory = self.memory(&stream, pattern);
        let mut mask = None;
        if !is_safe {
            let reason = "{} may lie outside its object in a lane that would not have loaded it";
            if !self.candidate.searches.is_empty() || !self.can_mask(&stream) {
                return Err(Declined::about(load, reason));
            }
            mask = self.block_mask(stream.block)?;
            memory.is_masked = mask.is_some();
        }
        let node = self.graph.add(NodeKind::Load(memory), stream.ty, mask.as_slice());
        self.accesses.insert(load, node);
        Ok(node)
    }

    fn can_mask(&self, stream: &Stream) -> bool {
        let has_masks = self.candidate.machine.masked_access_cost(stream.size * 8).is_some();
        matches!(stream.stride(), Some(1 | -1)) && (has_masks || self.candidate.is_forced())
    }

    /// The loads of the fields of one element take in each other's, so that they can share vectors.
    fn with_neighbours(&self, stream: &Stream, stride: i32) -> Pattern {
        let (mut below, mut above) = (0, 0);
        for other in self.streams.iter().filter(|other| self.is_certain(other.block)) {
            if let Some(gap) = stream.elements_to(other)
                && above.max(gap) + below.max(-gap) < stride.abs().into()
            {
                (below, above) = (below.max(-gap), above.max(gap));
            }
        }
        Pattern::Dense { stride, below: below as u32, above: above as u32 }
    }

    /// Whether each iteration touches the same bytes, whichever way it goes.
    fn is_always_touched(&self, stream: &Stream) -> bool {
        let same = self.streams.iter().filter(|other| stream.elements_to(other) == Some(0));
        let blocks: Vec<BlockId> = same.map(|other| other.block).collect();
        self.candidate.searches.is_empty() && self.candidate.always_runs_one_of(&blocks)
    }

    /// Whether the address stays in an object of known size up to the loop's count.
    fn is_always_readable(&self, stream: &Stream) -> bool {
        let (candidate, analysis) = (self.candidate, self.candidate.analysis);
        let Counter { start, base: Some(base), .. } = self.graph.counters[stream.counter] else {
            return false;
        };
        let readable = aliasing(candidate.db, candidate.code).readable(base, candidate.shape.latch);
        let (Some(readable), Some(step)) = (readable, stream.step) else { return false };
        let first = analysis.range(analysis.subtract(start, analysis.evolution(base).expr)).signed;
        let travel = step.saturating_mul(candidate.max_count() as i128);
        let [lowest, highest] =
            [(first.0, travel.min(0)), (first.1, travel.max(0))].map(|(first, travel)| {
                travel.saturating_add(first.signed() + i128::from(stream.offset))
            });
        !self.body.has_attribute(FunctionFlags::SANITIZED)
            && lowest >= 0
            && highest <= i128::from(readable.bytes) - i128::from(stream.size)
    }

    /// Gives nothing for a store that is done along with a later one, or not at all.
    fn lower_store(&mut self, stream: &Stream) -> Result<Option<NodeId>, Declined> {
        let pointer = self.body.operand(stream.access, 1);
        if stream.step == Some(0) {
            // Only the last store counts, and the scalar loop is left to do that one.
            if self.candidate.only_exit().is_none() || !self.candidate.always_runs(stream.block) {
                return Err(Declined::about(
                    pointer,
                    "the last iteration may not store to {}, which others do",
                ));
            }
            self.skipped_stores.push(stream.access);
            return Ok(None);
        }
        let alone = vec![vec![stream.clone()]];
        let (fields, pattern) = match stream.stride().zip(self.store_group(stream)) {
            Some((stride, fields)) => {
                let above = fields.len() as u32 - 1;
                (fields, Pattern::Dense { stride, below: 0, above })
            }
            None => (alone, Pattern::Sparse),
        };
        let is_member =
            |other: &&Stream| fields.iter().flatten().any(|own| own.access == other.access);
        if self.streams.iter().rfind(is_member).is_some_and(|last| last.access != stream.access) {
            return Ok(None);
        }

        let mut memory = Memory { access: stream.access, ..self.memory(&fields[0][0], pattern) };
        let mut operands = SmallVec::<[NodeId; 4]>::new();
        for stores in &fields {
            operands.push(self.stored_last(stores)?);
        }
        // To write back what was there would race with other threads, and fault on constants.
        if !self.is_always_stored(&fields[0]) {
            if !self.can_mask(stream) {
                let reason =
                    "only some iterations store to {}, and the target has no masked store for it";
                return Err(Declined::about(pointer, reason));
            }
            let masks: Result<_, _> =
                fields[0].iter().map(|own| self.block_mask(own.block)).collect();
            let mask = self.union(masks?);
            memory.is_masked = mask.is_some();
            operands.extend(mask);
        }
        let node = self.graph.add(NodeKind::Store(memory), stream.ty.clone(), &operands);
        self.accesses.extend(fields.iter().flatten().map(|member| (member.access, node)));
        Ok(Some(node))
    }

    /// For each element of one stride, lowest first, the stores to it that become one with this.
    fn store_group(&self, stream: &Stream) -> Option<Vec<Vec<Stream>>> {
        let stores_at = |gap: i64| -> Vec<Stream> {
            let is_there =
                |other: &&Stream| other.is_store && stream.elements_to(other) == Some(gap);
            self.streams.iter().filter(is_there).cloned().collect()
        };
        let length = i64::from(stream.stride()?.abs());
        if length == 1 {
            let same = stores_at(0);
            let needs_blend = same.iter().any(|store| !self.candidate.always_runs(store.block));
            return Some(vec![if needs_blend { same } else { vec![stream.clone()] }]);
        }
        // Each member must find the same group, so strides are counted from the lowest store.
        let stores = self.streams.iter().filter(|other| other.is_store);
        let lowest = stores.filter_map(|other| stream.elements_to(other)).min()?;
        let fields: Vec<_> = (0..length).map(|field| stores_at(lowest % length + field)).collect();
        fields.iter().all(|stores| self.is_always_stored(stores)).then_some(fields)
    }

    fn is_always_stored(&self, stores: &[Stream]) -> bool {
        let blocks: Vec<BlockId> = stores.iter().map(|store| store.block).collect();
        self.candidate.always_runs_one_of(&blocks)
    }

    /// In each lane, the value of the last of these stores that runs.
    fn stored_last(&mut self, stores: &[Stream]) -> Result<NodeId, Declined> {
        let mut stored = self.lanes(self.body.operand(stores[0].access, 0))?;
        for store in &stores[1..] {
            let lanes = self.lanes(self.body.operand(store.access, 0))?;
            stored = match self.block_mask(store.block)? {
                Some(mask) => self.graph.select(mask, lanes, stored),
                None => lanes,
            };
        }
        Ok(stored)
    }
}
