//! Chooses how many lanes a vector has, and how many vectors a round runs.

use chrec_ir::{BinaryOp, CastOp, Op, Table, Type, UnrollHint};

use super::candidate::Candidate;
use super::graph::{Memory, NodeId, NodeKind, Pattern};
use super::lower::{Carried, VectorBody};
use crate::Declined;
use crate::machine::{Machine, Operation, SecondOperand, scalar_cost};

/// The most lanes and vectors that a hint may ask for.
const MAX_LANES: u32 = 64;
const MAX_PARTS: u32 = 16;
/// How many registers the widest value may take.
const MAX_REGISTERS_PER_VALUE: u32 = 8;
/// How many registers all the accumulators of a round may take.
const ACCUMULATOR_REGISTERS: u32 = 8;
/// Vectors are added to a round while it costs no more than this.
const ROUND_BUDGET: u32 = 32;
/// What is left after rounds of this many iterations gets a vector loop of its own.
const LONG_ROUND: u32 = 16;

/// The shape of one vector loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Factor {
    pub(super) lanes: u32,
    /// How many vectors follow each other in a round.
    pub(super) parts: u32,
}

impl Factor {
    /// How many iterations a round runs. It is a power of two.
    pub(super) fn iterations(self) -> u32 {
        self.lanes * self.parts
    }
}

/// The prices of a loop, in scalars and in vectors.
pub(super) struct Costs<'a, 'db> {
    candidate: &'a Candidate<'db>,
    vector: &'a VectorBody<'db>,
    /// The width of each node's lanes. A mask is as wide as the lanes that were compared.
    bits: Table<NodeId, u32>,
}

impl<'a, 'db> Costs<'a, 'db> {
    pub(super) fn of(candidate: &'a Candidate<'db>, vector: &'a VectorBody<'db>) -> Self {
        let target = candidate.flow().body.target();
        let mut bits: Table<NodeId, u32> = Table::default();
        for node in vector.graph.nodes.items() {
            bits.push(match node.ty {
                Type::BOOL => node.operands.iter().map(|&operand| bits[operand]).max().unwrap_or(8),
                _ => target.bits(&node.ty).unwrap_or(64) as u32,
            });
        }
        Costs { candidate, vector, bits }
    }

    /// The nodes that are computed in each round.
    fn varying(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.vector.schedule.iter().copied().filter(|&id| !self.vector.graph.facts[id].is_invariant)
    }

    /// The number of lanes, of at most `most`, that costs least for each iteration.
    pub(super) fn best_lanes(&self, most: u32) -> Result<u32, Declined> {
        let (candidate, machine) = (self.candidate, self.candidate.machine);
        let widths = || self.varying().map(|id| self.bits[id]);
        let (narrowest, widest) = widths().min().zip(widths().max()).ok_or("it only counts")?;
        let trips = u32::try_from(candidate.max_count() + 1).unwrap_or(u32::MAX);
        let most = 1 << most.min(trips).min(MAX_LANES).ilog2();
        if most < 2 {
            return Err("it runs too few times".into());
        }
        if let Some(asked) = candidate.hints.vector_width {
            return Ok(most.min(1 << asked.ilog2()));
        }

        let fitting = (machine.register_bits / narrowest)
            .min(MAX_REGISTERS_PER_VALUE * machine.register_bits / widest);
        // A loop that is too short for full registers may still fill 128 bits.
        let least = if machine.has_short_vectors() { 128 / widest } else { fitting }.max(2);
        let choices = (1..=most.min(fitting).ilog2()).map(|power| 1 << power);
        let per_iteration = |lanes: u32| self.vector_cost(lanes) * (MAX_LANES / lanes);
        let allowed = choices.filter(|&lanes| lanes >= least || candidate.is_forced());
        let best = allowed.min_by_key(|&lanes| per_iteration(lanes));
        let best = best.ok_or("too few iterations can run at once to fill a vector")?;

        // The gain must also pay for the code, and for the work before and after the loop.
        if !candidate.is_forced() && 5 * per_iteration(best) > 4 * MAX_LANES * self.scalar_cost() {
            return Err("vectors would not be faster".into());
        }
        Ok(best)
    }

    /// The vector loops, in the order in which they run.
    pub(super) fn factors(&self, lanes: u32) -> Vec<Factor> {
        let candidate = self.candidate;
        let main = Factor { lanes, parts: self.parts(lanes) };
        // What the main loop leaves would take the scalar loop as long as hundreds take this one.
        let lanes = match main.iterations() {
            _ if !candidate.machine.has_short_vectors() => lanes,
            64.. => lanes.min(8),
            _ => lanes.min(4),
        };
        let count =
            candidate.analysis.as_constant(candidate.count).filter(|_| self.vector.found.is_none());
        let left = count.map(|count| (count.unsigned() + 1) % u128::from(main.iterations()));
        // The rows of a nest are often short, and pairs leave the scalar loop at most one iteration.
        let is_cheap = candidate.flow().loops[candidate.shape.id].parent.is_some() || lanes == 2;
        let is_worth_it = main.iterations() >= if is_cheap { LONG_ROUND / 2 } else { LONG_ROUND }
            && lanes < main.iterations()
            && left.is_none_or(|left| left >= lanes.into());
        if is_worth_it { vec![main, Factor { lanes, parts: 1 }] } else { vec![main] }
    }

    fn parts(&self, lanes: u32) -> u32 {
        let (candidate, hints) = (self.candidate, self.candidate.hints);
        let accumulators = self.vector.carried.iter().flat_map(Carried::accumulators);
        let registers: u32 =
            accumulators.map(|own| candidate.machine.registers(self.bits[own.next], lanes)).sum();
        let by_size = ROUND_BUDGET / self.vector_cost(lanes);
        let wanted = match hints.interleave_count {
            Some(count) => count.min(MAX_PARTS),
            None if hints.unroll == UnrollHint::Disable => 1,
            // Each accumulator waits for its last value, and several can wait at once.
            None if registers > 0 => (ACCUMULATOR_REGISTERS / registers).min(2 * by_size).min(4),
            None => by_size.min(4),
        };
        let vectors = (candidate.max_count() + 1) / u128::from(lanes);
        1 << vectors.min(wanted.into()).max(1).ilog2()
    }

    /// What one iteration costs as it is. A block that may be skipped is taken to run half the time.
    fn scalar_cost(&self) -> u32 {
        let (candidate, body) = (self.candidate, &self.candidate.flow().body);
        let mut halves = 0;
        for value in candidate.instructions() {
            let data = body.get(value);
            let always_runs = data.block.is_some_and(|block| candidate.always_runs(block));
            halves += scalar_cost(data) * if always_runs { 2 } else { 1 };
        }
        // Unrolling would leave about one instruction of the increments, the comparison and the branch.
        let increments = self.vector.counter_phis.iter().filter(|own| !body.ty(own.0).is_pointer());
        (halves / 2).saturating_sub(1 + increments.count() as u32).max(1)
    }

    /// What one vector of iterations costs.
    fn vector_cost(&self, lanes: u32) -> u32 {
        let test = self.vector.found.map_or(0, |_| 2);
        1 + test + self.varying().map(|id| self.node_cost(id, lanes)).sum::<u32>()
    }

    fn node_cost(&self, id: NodeId, lanes: u32) -> u32 {
        let (machine, node, bits) =
            (self.candidate.machine, &self.vector.graph.nodes[id], self.bits[id]);
        let registers = machine.registers(bits, lanes);
        match node.kind {
            NodeKind::Constant(_) | NodeKind::Invariant(_) => 0,
            NodeKind::Accumulator(_) | NodeKind::Stamp(_) => 0,
            NodeKind::Counter(_) => registers,
            NodeKind::Previous(_) => registers * machine.shuffle_cost(bits).min(2),
            NodeKind::Load(memory) => access_cost(machine, memory, false, lanes),
            NodeKind::Store(memory) => access_cost(machine, memory, true, lanes),
            NodeKind::Operation(op, _) => self.operation_cost(id, op, lanes),
        }
    }

    fn operation_cost(&self, id: NodeId, op: Op, lanes: u32) -> u32 {
        let (machine, graph, bits) = (self.candidate.machine, &self.vector.graph, self.bits[id]);
        let operands = &graph.nodes[id].operands;
        let last = operands[operands.len() - 1];
        let second = match graph.as_constant(last) {
            Some(_) => SecondOperand::Constant,
            None if graph.facts[last].is_invariant => SecondOperand::Uniform,
            None => SecondOperand::Varying,
        };
        let priced =
            |op, operand_bits| machine.cost(Operation { op, bits, operand_bits, second }, lanes);
        let operand_bits = self.bits[operands[0]];
        match op {
            Op::Select => {
                let is_zero_or_ones = |&arm: &NodeId| {
                    graph.as_constant(arm).is_some_and(|own| own.is_zero() || own.is_all_ones())
                };
                let is_bitwise = operands[1..].iter().any(is_zero_or_ones);
                let choice = priced(if is_bitwise { Op::Binary(BinaryOp::And) } else { op }, bits);
                // A mask must be brought to the width of the lanes that it chooses among.
                let fits = operand_bits == bits || graph.facts[operands[0]].is_invariant;
                choice + if fits { 0 } else { priced(Op::Cast(CastOp::SExt), operand_bits) }
            }
            Op::Binary(BinaryOp::Mul) if self.is_widening_product(id) => {
                machine.registers(bits, lanes)
            }
            Op::Cast(CastOp::SExt) if self.only_feeds_widening_products(id) => 0,
            _ => priced(op, operand_bits),
        }
    }

    /// A product of 16-bit numbers has instructions of its own, which also extend them.
    fn is_widening_product(&self, id: NodeId) -> bool {
        let graph = &self.vector.graph;
        graph.op(id) == Some(Op::Binary(BinaryOp::Mul))
            && self.bits[id] == 32
            && graph.nodes[id].operands.iter().all(|&operand| graph.fits(operand, 16, true))
    }

    fn only_feeds_widening_products(&self, id: NodeId) -> bool {
        let mut users =
            self.varying().filter(|&user| self.vector.graph.nodes[user].operands.contains(&id));
        users.all(|user| self.is_widening_product(user))
    }
}

/// What a load or a store of so many lanes costs.
pub(super) fn access_cost(machine: Machine, memory: Memory, is_store: bool, lanes: u32) -> u32 {
    let bits = memory.size * 8;
    let (registers, shuffle) = (machine.registers(bits, lanes), machine.shuffle_cost(bits));
    let Pattern::Dense { stride, below, above } = memory.pattern else {
        return if memory.pattern == Pattern::Uniform { 2 } else { 3 * lanes };
    };
    let each = match machine.masked_access_cost(bits) {
        _ if !memory.is_masked => 1,
        Some(cost) => cost,
        None => 4 * lanes,
    };
    let vectors = stride.unsigned_abs();
    let shuffles = if stride == 1 { 0 } else { (vectors - 1).max(1) * shuffle };
    if is_store {
        return registers * vectors * (each + shuffles);
    }
    // The loads of the fields of one element share their vectors.
    registers * ((vectors * each).div_ceil(below + above + 1) + shuffles)
}
