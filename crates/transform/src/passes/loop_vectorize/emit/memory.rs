//! Emits the loads and stores of a vector loop.
//!
//! Elements are numbered from the address of the first lane. An access with a stride of two that
//! has one neighbour above it touches, with four lanes:
//!
//! ```text
//! element   0 1 2 3   4 5 6 7      two vectors
//! lane      0 . 1 .   2 . 3 .      one shuffle
//! ```
//!
//! Without the neighbour, the second vector would start at element 3, and end with the last lane.

use chrec_ir::{Builder, Intrinsic, Type, ValueId};

use super::vector_loop::VectorLoop;
use crate::passes::loop_vectorize::graph::{Memory, Pattern};

/// One lane of one of several vectors.
#[derive(Clone, Copy)]
struct Pick {
    vector: usize,
    lane: u32,
}

impl VectorLoop<'_, '_, '_> {
    /// The address on the round's first iteration, plus a number of bytes.
    fn address(&mut self, memory: Memory, bytes: i64) -> ValueId {
        let first = match self.addresses.get(&memory.counter) {
            Some(&first) => first,
            None => self.emitter.counter_at(self.body, memory.counter, self.index),
        };
        self.addresses.insert(memory.counter, first);
        let [_, step] = self.emitter.counters[memory.counter];
        let mut builder = self.emitter.at(self.body, memory.access, "address");
        let bytes = builder.number(&builder.type_of(step), bytes.into());
        builder.offset(first, bytes)
    }

    /// The address of one lane of the part that is being emitted.
    fn lane_address(&mut self, memory: Memory, lane: u32) -> ValueId {
        let (first, [_, step]) =
            (self.address(memory, memory.offset), self.emitter.counters[memory.counter]);
        let iterations = self.part as u32 * self.factor.lanes + lane;
        let mut builder = self.emitter.at(self.entry, memory.access, "offset");
        let iterations = builder.number(&builder.type_of(step), iterations.into());
        let travel = builder.mul(step, iterations);
        self.emitter.at(self.body, memory.access, "address").offset(first, travel)
    }

    /// The first element of each vector that a dense access moves, lowest first.
    fn vector_starts(&self, stride: i32, below: u32, above: u32) -> Vec<i64> {
        let lanes = i64::from(self.factor.lanes);
        let last_lane = i64::from(stride) * (lanes - 1);
        let (lowest, highest) =
            (last_lane.min(0) - i64::from(below), last_lane.max(0) + i64::from(above));
        (lowest..=highest)
            .step_by(lanes as usize)
            .map(|start| start.min(highest + 1 - lanes))
            .collect()
    }

    /// How many bytes an element of the part that is being emitted lies after the round's address.
    fn offset_of(&self, memory: Memory, stride: i32, element: i64) -> i64 {
        let earlier_parts = self.part as i64 * i64::from(self.factor.lanes) * i64::from(stride);
        memory.offset + (earlier_parts + element) * i64::from(memory.size)
    }

    /// The mask of an access whose stride is one or minus one, in the order of the elements.
    fn element_mask(&mut self, memory: Memory, stride: i32, mask: ValueId) -> ValueId {
        if stride == 1 {
            return mask;
        }
        let reversed: Vec<u32> = (0..self.factor.lanes).rev().collect();
        self.emitter.at(self.body, memory.access, "mask").shuffle(mask, mask, &reversed)
    }

    pub(super) fn load(
        &mut self,
        memory: Memory,
        lane_type: &Type,
        mask: Option<ValueId>,
    ) -> ValueId {
        let (lanes, align) = (self.factor.lanes, Some(memory.align));
        let ty = lane_type.vector(lanes);
        match memory.pattern {
            Pattern::Uniform => {
                let address = self.address(memory, memory.offset);
                let mut builder = self.emitter.at(self.body, memory.access, "lanes");
                let loaded = builder.load(lane_type.clone(), address, align);
                builder.splat(loaded, lanes)
            }
            Pattern::Sparse => {
                let mut vector = self.emitter.editor.poison(ty);
                for lane in 0..lanes {
                    let address = self.lane_address(memory, lane);
                    let mut builder = self.emitter.at(self.body, memory.access, "lane");
                    let loaded = builder.load(lane_type.clone(), address, align);
                    vector = builder.insert_lane(vector, lane, loaded);
                }
                vector
            }
            Pattern::Dense { stride, below, above } => {
                let starts = self.vector_starts(stride, below, above);
                let mask = mask.map(|mask| self.element_mask(memory, stride, mask));
                let mut vectors = Vec::new();
                for &start in &starts {
                    vectors.push(self.load_vector(
                        memory,
                        self.offset_of(memory, stride, start),
                        &ty,
                        mask,
                    ));
                }
                let pick = |lane: u32| {
                    let element = i64::from(stride) * i64::from(lane);
                    let vector =
                        starts.partition_point(|start| start + i64::from(lanes) <= element);
                    Pick { vector, lane: (element - starts[vector]) as u32 }
                };
                let picks: Vec<Pick> = (0..lanes).map(pick).collect();
                gather(&mut self.emitter.at(self.body, memory.access, "lanes"), &vectors, &picks)
            }
        }
    }

    fn load_vector(
        &mut self,
        memory: Memory,
        offset: i64,
        ty: &Type,
        mask: Option<ValueId>,
    ) -> ValueId {
        let key = (memory.counter, offset, ty.clone());
        if let Some(&loaded) = self.loaded.get(&key) {
            return loaded;
        }
        let address = self.address(memory, offset);
        let mut builder = self.emitter.at(self.body, memory.access, "lanes");
        if let Some(mask) = mask {
            let otherwise = builder.editor.poison(ty.clone());
            return builder.intrinsic(
                Intrinsic::MaskedLoad,
                ty.clone(),
                &[address, mask, otherwise],
            );
        }
        let loaded = builder.load(ty.clone(), address, Some(memory.align));
        self.loaded.insert(key, loaded);
        loaded
    }

    /// `fields` has the lanes for each element of one stride.
    pub(super) fn store(&mut self, memory: Memory, fields: &[ValueId], mask: Option<ValueId>) {
        self.loaded.clear();
        let (lanes, align) = (self.factor.lanes, Some(memory.align));
        let Pattern::Dense { stride, below, above } = memory.pattern else {
            for lane in 0..lanes {
                let address = self.lane_address(memory, lane);
                let mut builder = self.emitter.at(self.body, memory.access, "lane");
                let value = builder.extract_lane(fields[0], lane);
                builder.store(value, address, align);
            }
            return;
        };
        let mask = mask.map(|mask| self.element_mask(memory, stride, mask));
        for start in self.vector_starts(stride, below, above) {
            let pick = |element: i64| {
                let field = element.rem_euclid(stride.into());
                Pick {
                    vector: field as usize,
                    lane: ((element - field) / i64::from(stride)) as u32,
                }
            };
            let picks: Vec<Pick> = (start..start + i64::from(lanes)).map(pick).collect();
            let address = self.address(memory, self.offset_of(memory, stride, start));
            let mut builder = self.emitter.at(self.body, memory.access, "lanes");
            let vector = gather(&mut builder, fields, &picks);
            match mask {
                Some(mask) => {
                    builder.intrinsic(Intrinsic::MaskedStore, Type::Void, &[vector, address, mask])
                }
                None => builder.store(vector, address, align),
            };
        }
    }
}

/// A vector of these lanes. Each shuffle takes in those of one more vector.
fn gather(builder: &mut Builder<'_>, vectors: &[ValueId], picks: &[Pick]) -> ValueId {
    let length = picks.len() as u32;
    let mut result = vectors[0];
    // Where each lane is in the result so far. Those that are yet to come hold anything.
    let mut places: Vec<u32> = picks.iter().map(|pick| pick.lane).collect();
    for (number, &vector) in vectors.iter().enumerate().skip(1) {
        for (place, pick) in places.iter_mut().zip(picks) {
            if pick.vector == number {
                *place = length + pick.lane;
            }
        }
        result = builder.shuffle(result, vector, &places);
        places = (0..length).collect();
    }
    if places.iter().copied().eq(0..length) {
        result
    } else {
        builder.shuffle(result, result, &places)
    }
}
