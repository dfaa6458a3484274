//! Starts the lanes of reductions before a vector loop, and joins them after it.

use chrec_ir::{
    BinaryOp, BlockId, Builder, Flags, FloatKind, FloatOp, FloatPredicate, Instruction, Intrinsic,
    Op, Predicate, Type, ValueId,
};
use rustc_hash::FxHashMap;

use super::vector_loop::VectorLoop;
use crate::passes::loop_vectorize::graph::{CounterId, NodeId, NodeKind};
use crate::passes::loop_vectorize::lower::{Accumulator, Carried};

impl VectorLoop<'_, '_, '_> {
    /// The phi for an accumulator or a stamp. Each part has its own, so that none waits for another.
    pub(super) fn accumulator(&mut self, id: NodeId) -> ValueId {
        let (vector, lanes, part) = (&self.emitter.plan.vector, self.factor.lanes, self.part);
        let (carried, own) = vector
            .carried
            .iter()
            .find_map(|carried| {
                Some((carried, carried.accumulators().into_iter().find(|own| own.current == id)?))
            })
            .expect("an accumulator belongs to a reduction");
        let (node, start) = (&vector.graph.nodes[id], self.before.carried[&own.phi]);
        let mut builder = self.emitter.at(self.entry, own.phi, "start");
        let neutral = match carried {
            Carried::Fold { op, .. } => neutral_element(&mut builder, *op, &node.ty),
            _ => None,
        };
        let first = match (node.kind, neutral) {
            (NodeKind::Stamp(_), _) => builder.number(&node.ty.vector(lanes), 0),
            // The start must count once.
            (_, Some(neutral)) => {
                let neutral = builder.splat(neutral, lanes);
                if part == 0 { builder.insert_lane(neutral, 0, start) } else { neutral }
            }
            (_, None) => builder.splat(start, lanes),
        };
        let phi = self.add_phi(own.phi, first);
        self.phis.push((phi, own.next, part));
        phi
    }

    /// The scalar that each carried value has come to, in the loop's exit block.
    pub(super) fn reduce(&mut self, exit: BlockId, latch: BlockId) -> FxHashMap<ValueId, ValueId> {
        let mut scalars = FxHashMap::default();
        for carried in &self.emitter.plan.vector.carried {
            // For each part, the vectors of the accumulators.
            let mut parts: Vec<Vec<ValueId>> = Vec::new();
            for part in 0..self.parts.len() {
                let leaving = |own: &Accumulator| {
                    self.on_leaving(
                        exit,
                        latch,
                        [own.current, own.next].map(|id| self.vector(part, id)),
                    )
                };
                parts.push(carried.accumulators().iter().map(leaving).collect());
            }
            match *carried {
                Carried::Fold { op, accumulator: Accumulator { phi, .. } } => {
                    let mut builder = self.emitter.at(exit, phi, "joined");
                    scalars.insert(phi, fold(&mut builder, op, &parts.concat()));
                }
                Carried::Any { flag: Accumulator { phi, .. }, value } => {
                    let mut builder = self.emitter.at(exit, phi, "any");
                    let flags = fold(&mut builder, Op::Binary(BinaryOp::Or), &parts.concat());
                    let zero = builder.number(&builder.type_of(flags), 0);
                    let is_set = builder.compare(Predicate::Ne, flags, zero);
                    scalars.insert(phi, builder.select(is_set, value, self.before.carried[&phi]));
                }
                Carried::Choice { ref members, ref counted, stamp, better, keeps_last } => {
                    let lanes = self.factor.lanes;
                    let builder = self.emitter.at(exit, stamp.phi, "chosen");
                    let chosen = Tournament { builder, better, keeps_last }.run(parts, lanes);
                    for &(phi, counter) in counted {
                        let stamp = chosen[chosen.len() - 1];
                        scalars.insert(phi, self.counter_when_assigned(exit, phi, counter, stamp));
                    }
                    scalars.extend(members.iter().map(|member| member.phi).zip(chosen));
                }
                Carried::LastLane { value, lanes, .. } => {
                    let mut last = self.vector(self.part, lanes);
                    if let Some(&(phi, ..)) = self.previous_phis.iter().find(|own| own.1 == value) {
                        last = self.on_leaving(exit, latch, [phi, last]);
                    }
                    let lane = self.factor.lanes - 1;
                    scalars.insert(
                        value,
                        self.emitter.at(exit, value, "last").extract_lane(last, lane),
                    );
                }
            }
        }
        scalars
    }

    /// What a counter was on the iteration of a stamp. Without a stamp, the phi keeps its value.
    fn counter_when_assigned(
        &mut self,
        exit: BlockId,
        phi: ValueId,
        counter: CounterId,
        stamp: ValueId,
    ) -> ValueId {
        let mut builder = self.emitter.at(exit, phi, "when");
        let [zero, one] = [0, 1].map(|number| builder.number(&builder.type_of(stamp), number));
        let (was_assigned, iteration) =
            (builder.compare(Predicate::Ne, stamp, zero), builder.sub(stamp, one));
        let value = self.emitter.counter_at(exit, counter, iteration);
        self.emitter.at(exit, phi, "chosen").select(was_assigned, value, self.before.carried[&phi])
    }
}

/// The value that changes nothing, for an operation by which a value changes itself.
fn neutral_element(builder: &mut Builder<'_>, op: Op, ty: &Type) -> Option<ValueId> {
    let float = |value: f32| match ty {
        Type::Float(FloatKind::Single) => Instruction::float(ty.clone(), value.to_bits().into()),
        _ => Instruction::float(ty.clone(), f64::from(value).to_bits()),
    };
    Some(match op {
        Op::Binary(BinaryOp::Add | BinaryOp::Xor) => builder.number(ty, 0),
        Op::Binary(BinaryOp::Mul) => builder.number(ty, 1),
        // A positive zero would turn a sum of negative ones positive.
        Op::FloatBinary(FloatOp::Add) => builder.editor.constant(float(-0.0)),
        Op::FloatBinary(_) => builder.editor.constant(float(1.0)),
        _ => return None,
    })
}

/// Joins all lanes of some vectors.
fn fold(builder: &mut Builder<'_>, op: Op, vectors: &[ValueId]) -> ValueId {
    let ty = builder.type_of(vectors[0]);
    let flags = if matches!(op, Op::FloatBinary(_)) { Flags::REASSOC } else { Flags::empty() };
    let joined = vectors[1..].iter().fold(vectors[0], |joined, &vector| {
        builder.insert(Instruction::new(op, ty.clone(), &[joined, vector]).with_flags(flags))
    });
    let intrinsic = match op {
        Op::Binary(BinaryOp::Add) => Intrinsic::ReduceAdd,
        Op::Binary(BinaryOp::Mul) => Intrinsic::ReduceMul,
        Op::Binary(BinaryOp::And) => Intrinsic::ReduceAnd,
        Op::Binary(BinaryOp::Or) => Intrinsic::ReduceOr,
        Op::Binary(BinaryOp::Xor) => Intrinsic::ReduceXor,
        Op::FloatBinary(FloatOp::Add) => Intrinsic::ReduceFloatAdd,
        Op::FloatBinary(FloatOp::Mul) => Intrinsic::ReduceFloatMul,
        Op::Intrinsic(Intrinsic::SMax) => Intrinsic::ReduceSMax,
        Op::Intrinsic(Intrinsic::SMin) => Intrinsic::ReduceSMin,
        Op::Intrinsic(Intrinsic::UMax) => Intrinsic::ReduceUMax,
        Op::Intrinsic(Intrinsic::UMin) => Intrinsic::ReduceUMin,
        Op::Intrinsic(Intrinsic::MaxNum) => Intrinsic::ReduceMaxNum,
        Op::Intrinsic(Intrinsic::MinNum) => Intrinsic::ReduceMinNum,
        Op::Intrinsic(Intrinsic::Maximum) => Intrinsic::ReduceMaximum,
        Op::Intrinsic(Intrinsic::Minimum) => Intrinsic::ReduceMinimum,
        _ => unreachable!("no reduction folds by {op:?}"),
    };
    let mut operands = vec![joined];
    if matches!(op, Op::FloatBinary(_)) {
        operands.splice(..0, neutral_element(builder, op, &ty.scalar()));
    }
    builder.insert(
        Instruction::new(Op::Intrinsic(intrinsic), ty.scalar(), &operands).with_flags(flags),
    )
}

/// Finds the lane that the scalar loop would have ended with. A contestant is a list of vectors:
/// first the one that `better` compares, and last the stamps.
struct Tournament<'e> {
    builder: Builder<'e>,
    better: Option<Op>,
    keeps_last: bool,
}

impl Tournament<'_> {
    /// The parts meet first, and then each lane meets the one half, a quarter, … of a vector away.
    fn run(mut self, parts: Vec<Vec<ValueId>>, lanes: u32) -> Vec<ValueId> {
        let best = parts.into_iter().reduce(|one, other| self.winners(&one, &other));
        let mut best = best.expect("a round has a part");
        for distance in (0..lanes.ilog2()).rev().map(|power| 1 << power) {
            let opposite: Vec<u32> = (0..lanes).map(|lane| lane ^ distance).collect();
            let others: Vec<ValueId> = best
                .iter()
                .map(|&vector| self.builder.shuffle(vector, vector, &opposite))
                .collect();
            best = self.winners(&best, &others);
        }
        best.into_iter().map(|vector| self.builder.extract_lane(vector, 0)).collect()
    }

    fn winners(&mut self, one: &[ValueId], other: &[ValueId]) -> Vec<ValueId> {
        let (builder, stamp) = (&mut self.builder, one.len() - 1);
        let by_time = if self.keeps_last { Predicate::Ugt } else { Predicate::Ult };
        let mut wins = builder.compare(by_time, one[stamp], other[stamp]);
        if let Some(better) = self.better {
            let equal = match better {
                Op::Compare(_) => Op::Compare(Predicate::Eq),
                _ => Op::FloatCompare(FloatPredicate::Oeq),
            };
            let mask = builder.type_of(wins);
            let [is_better, is_equal] = [better, equal]
                .map(|op| builder.insert(Instruction::new(op, mask.clone(), &[one[0], other[0]])));
            let wins_tie = builder.and(is_equal, wins);
            wins = builder.or(is_better, wins_tie);
        }
        one.iter().zip(other).map(|(&one, &other)| builder.select(wins, one, other)).collect()
    }
}
