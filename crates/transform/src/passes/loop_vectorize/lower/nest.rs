//! Lowers a loop that holds other loops, so that each lane runs a whole iteration of it.
//!
//! ```text
//! for j in 0..n { sum = 0; for k in 0..n { sum += a[k] * b[k * n + j] }  c[j] = sum }
//! ```
//!
//! The inner loop waits for each addition, and may not reorder them. But the sums for several `j`
//! can be made side by side, each in its own order. All lanes take the same branches, so the control
//! flow stays as it is. It is run for the first lane, and only what gets stored needs vectors.

use chrec_analysis::users;
use chrec_dependence::{accesses, is_rectangular, strides};
use chrec_ir::{FunctionFlags, Op, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Lowerer;
use super::memory::{check_element, dense_stride};
use crate::Declined;
use crate::passes::loop_vectorize::graph::{Counter, Memory, NodeId, Pattern};
use crate::utilities::{is_lane_type, lane_operands};

/// The instructions of a nest that become vectors.
#[derive(Default)]
pub(crate) struct NestBody {
    pub(crate) vectors: FxHashMap<ValueId, Widening>,
    /// For each access, a number that it shares with those through the same pointer.
    pub(crate) objects: FxHashMap<ValueId, usize>,
}

/// How an instruction gets its lanes.
#[derive(Clone, Copy)]
pub(crate) enum Widening {
    /// It is a counter of the outer loop, and this node has them.
    Counter(NodeId),
    /// Only the step of its counter is used. The first lane's address is computed as it was.
    Access(Memory),
    /// The same instruction on vectors.
    Operation,
}

impl Widening {
    /// Whether it is an access that is done lane by lane.
    pub(crate) fn is_sparse(self) -> bool {
        matches!(self, Widening::Access(Memory { pattern: Pattern::Sparse, .. }))
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn lower_nest(&mut self) -> Result<NestBody, Declined> {
        let (db, code, shape) = (self.candidate.db, self.candidate.code, self.candidate.shape);
        if !is_rectangular(db, code, shape.id) {
            return Err(
                "its iterations may take different ways through the loops that it holds".into()
            );
        }
        let (mut nest, mut bases, mut pending) = (NestBody::default(), Vec::new(), Vec::new());
        for access in accesses(db, code, shape.id) {
            let base = access.place.ok_or("it has an access that is not understood")?.base;
            if !bases.contains(&base) {
                bases.push(base);
            }
            nest.objects
                .extend(bases.iter().position(|&own| own == base).map(|at| (access.value, at)));
            if access.writes {
                pending.push(access.value);
            }
        }
        if pending.is_empty() {
            return Err("it stores nothing".into());
        }

        let varying = self.varying_values();
        while let Some(value) = pending.pop() {
            if nest.vectors.contains_key(&value) {
                continue;
            }
            let data = self.body.get(value);
            let (widening, operands) = match data.op {
                Op::Store => (Widening::Access(self.nest_access(value)?), &data.operands[..1]),
                _ if !is_lane_type(self.body, data.ty) => {
                    return Err(Declined::about(value, "there are no vectors of the type of {}"));
                }
                Op::Load => (Widening::Access(self.nest_access(value)?), &[][..]),
                Op::Phi if data.block == Some(shape.header) => {
                    (Widening::Counter(self.lanes(value)?), &[][..])
                }
                Op::Phi => (Widening::Operation, data.operands),
                _ => match lane_operands(data) {
                    Some(operands)
                        if operands
                            .iter()
                            .all(|&own| is_lane_type(self.body, self.body.ty(own))) =>
                    {
                        (Widening::Operation, operands)
                    }
                    _ => return Err(Declined::about(value, "{} has no vector form")),
                },
            };
            nest.vectors.insert(value, widening);
            pending.extend(operands.iter().filter(|operand| varying.contains(operand)));
        }
        Ok(nest)
    }

    /// The values that may differ from lane to lane: all that depend on the outer loop's phis.
    fn varying_values(&self) -> FxHashSet<ValueId> {
        let (flow, shape) = (self.candidate.flow(), self.candidate.shape);
        let users = users(self.candidate.db, self.candidate.code);
        let (mut varying, mut pending) =
            (FxHashSet::default(), Vec::from_iter(self.body.phis(shape.header)));
        while let Some(value) = pending.pop() {
            if flow.is_inside(value, shape.id) && varying.insert(value) {
                pending.extend(&users[value]);
            }
        }
        varying
    }

    fn nest_access(&mut self, access: ValueId) -> Result<Memory, Declined> {
        let (candidate, analysis) = (self.candidate, self.candidate.analysis);
        let data = self.body.get(access);
        let (pointer, size) = check_element(self.body, access)?;
        let Some(strides) = strides(candidate.db, candidate.code, candidate.shape.id, access)
        else {
            return Err(Declined::about(pointer, "the address {} does not move by a fixed step"));
        };
        let start = analysis.number(analysis.width(strides.start), 0);
        let step = strides
            .steps
            .iter()
            .find(|own| own.id == candidate.shape.id)
            .map_or(start, |own| own.step);
        let bytes = analysis.as_constant(step).map(|step| step.signed());
        let may_have_gaps =
            data.op == Op::Load && !self.body.has_attribute(FunctionFlags::SANITIZED);
        let pattern = match bytes.and_then(|bytes| dense_stride(bytes, size)) {
            Some(stride) if stride.abs() == 1 || may_have_gaps => {
                Pattern::Dense { stride, below: 0, above: 0 }
            }
            _ if bytes != Some(0) => Pattern::Sparse,
            _ if data.op == Op::Load => Pattern::Uniform,
            _ => return Err(Declined::about(pointer, "every iteration stores to {}")),
        };
        let counter =
            Counter { start, step, base: None, replaces: SmallVec::new(), source: access };
        let (counter, align) = (self.graph.counters.push(counter), data.align.unwrap_or(0));
        let align = align.min(size.trailing_zeros() as u8);
        Ok(Memory { access, counter, offset: 0, size, align, pattern, is_masked: false })
    }
}
