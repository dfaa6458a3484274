//! The values that a run of stores needs, in bundles of one for each lane.

use chrec_analysis::Users;
use chrec_ir::{Body, Builder, Editor, Flags, Instruction, Op, Table, Type, ValueId};
use la_arena::Idx;
use smallvec::SmallVec;

use super::address::Address;
use crate::machine::{Machine, Operation, SecondOperand, scalar_cost};
use crate::utilities::{is_lane_type, lane_operands, lanewise};

/// How many bundles a tree may have.
const MAX_BUNDLES: usize = 48;

type BundleId = Idx<Bundle>;
type Lanes = SmallVec<[ValueId; 8]>;

pub(super) struct Tree<'a> {
    body: &'a Body,
    /// Lowest address first.
    pub(super) stores: &'a [ValueId],
    /// Each comes after its operands, and so the stored values are last.
    bundles: Table<BundleId, Bundle>,
    /// How many have been begun.
    size: usize,
}

struct Bundle {
    lanes: Lanes,
    kind: BundleKind,
}

/// How a bundle becomes a vector.
enum BundleKind {
    Constant,
    /// All lanes are one value.
    Splat,
    /// They are loaded from elements that follow each other.
    Load,
    /// They are one operation on the lanes of these bundles.
    Operation(SmallVec<[BundleId; 3]>),
    /// They stay scalars, and are inserted one by one.
    Gather,
}

impl<'a> Tree<'a> {
    pub(super) fn of(body: &'a Body, stores: &'a [ValueId]) -> Tree<'a> {
        let mut tree = Tree { body, stores, bundles: Table::default(), size: 0 };
        tree.add(stores.iter().map(|&store| body.operand(store, 0)).collect());
        tree
    }

    /// The values of a block are numbered in their order.
    pub(super) fn last_store(&self) -> ValueId {
        self.stores.iter().copied().fold(self.stores[0], ValueId::max)
    }

    pub(super) fn loads(&self) -> impl Iterator<Item = ValueId> + '_ {
        let loads =
            self.bundles.items().iter().filter(|bundle| matches!(bundle.kind, BundleKind::Load));
        loads.flat_map(|bundle| bundle.lanes.iter().copied())
    }

    fn add(&mut self, lanes: Lanes) -> BundleId {
        if let Some((known, _)) = self.bundles.iter().find(|(_, bundle)| bundle.lanes == lanes) {
            return known;
        }
        self.size += 1;
        let (body, first) = (self.body, self.body.get(lanes[0]));
        let block = body.block_of(self.stores[0]);
        let is_alike = |&lane: &ValueId| body.op(lane) == first.op && body.block_of(lane) == block;
        let kind =
            if lanes.iter().all(|&lane| matches!(body.op(lane), Op::Int | Op::Float | Op::Null)) {
                BundleKind::Constant
            } else if lanes.iter().all(|&lane| lane == lanes[0]) {
                BundleKind::Splat
            } else if self.size > MAX_BUNDLES || !lanes.iter().all(is_alike) {
                BundleKind::Gather
            } else if first.op == Op::Load && self.are_neighbours(&lanes) {
                BundleKind::Load
            } else if let Some(operands) = self.operand_lanes(&lanes) {
                BundleKind::Operation(operands.into_iter().map(|own| self.add(own)).collect())
            } else {
                BundleKind::Gather
            };
        self.bundles.push(Bundle { lanes, kind })
    }

    fn are_neighbours(&self, loads: &[ValueId]) -> bool {
        let (body, ty) = (self.body, self.body.ty(loads[0]));
        let address = |load: ValueId| Address::of(body, body.operand(load, 0));
        let size = body.target().store_size(ty).map(|size| size as i64);
        *ty != Type::BOOL
            && loads.iter().all(|&load| body.get(load).is_plain_access())
            && loads.windows(2).all(|pair| address(pair[0]).bytes_to(&address(pair[1])) == size)
    }

    /// For each operand of like instructions, its value in each of them.
    fn operand_lanes(&self, lanes: &[ValueId]) -> Option<SmallVec<[Lanes; 3]>> {
        let (body, first) = (self.body, self.body.get(lanes[0]));
        // Two uses of a `freeze` must agree, and the scalar may stay beside the vector.
        let model = lane_operands(first).filter(|_| first.is_pure() && first.op != Op::Freeze)?;
        let mut operands: SmallVec<[Lanes; 3]> = model.iter().map(|_| Lanes::new()).collect();
        for &lane in lanes {
            let mut own: SmallVec<[ValueId; 3]> = lane_operands(body.get(lane))?.into();
            let likeness = |one: ValueId, other: ValueId| {
                if one == other { 2 } else { u32::from(body.op(one) == body.op(other)) }
            };
            if matches!(first.op, Op::Binary(op) if op.is_commutative())
                && likeness(own[1], model[0]) + likeness(own[0], model[1])
                    > likeness(own[0], model[0]) + likeness(own[1], model[1])
            {
                own.swap(0, 1);
            }
            for ((operand, value), &wanted) in operands.iter_mut().zip(own).zip(model) {
                if body.ty(value) != body.ty(wanted) || !is_lane_type(body, body.ty(value)) {
                    return None;
                }
                operand.push(value);
            }
        }
        Some(operands)
    }

    /// The width of a bundle's lanes. A mask is as wide as the lanes that were compared.
    fn bits(&self, id: BundleId) -> u32 {
        let (bundle, target) = (&self.bundles[id], self.body.target());
        match (self.body.ty(bundle.lanes[0]), &bundle.kind) {
            (&Type::BOOL, BundleKind::Operation(operands)) => self.bits(operands[0]),
            (ty, _) => target.bits(ty).map_or(64, |bits| bits.max(8) as u32),
        }
    }

    pub(super) fn vector_cost(&self, machine: Machine) -> u32 {
        let lanes = self.stores.len() as u32;
        let cost = |(id, bundle): (BundleId, &Bundle)| match &bundle.kind {
            BundleKind::Constant | BundleKind::Load => machine.registers(self.bits(id), lanes),
            BundleKind::Splat => 2,
            BundleKind::Gather => 2 * lanes,
            BundleKind::Operation(operands) => {
                let last = &self.bundles[operands[operands.len() - 1]];
                let second = match last.kind {
                    BundleKind::Splat => SecondOperand::Uniform,
                    _ if last.lanes.iter().all(|&lane| lane == last.lanes[0]) => {
                        SecondOperand::Constant
                    }
                    _ => SecondOperand::Varying,
                };
                let (op, bits, operand_bits) =
                    (self.body.op(bundle.lanes[0]), self.bits(id), self.bits(operands[0]));
                machine.cost(Operation { op, bits, operand_bits, second }, lanes)
            }
        };
        1 + self.bundles.iter().map(cost).sum::<u32>()
    }

    /// What the scalars cost that nothing needs any more.
    pub(super) fn saving(&self, users: &Users) -> u32 {
        let (mut replaced, mut kept) = (Vec::new(), Vec::new());
        for bundle in self.bundles.items() {
            let is_replaced = matches!(bundle.kind, BundleKind::Load | BundleKind::Operation(_));
            if is_replaced { &mut replaced } else { &mut kept }.extend_from_slice(&bundle.lanes);
        }
        replaced.sort_unstable();
        replaced.dedup();
        let mut dead = self.stores.to_vec();
        for &value in replaced.iter().rev() {
            if !kept.contains(&value)
                && users[value].iter().take(dead.len() + 1).all(|user| dead.contains(user))
            {
                dead.push(value);
            }
        }
        dead.iter().map(|&value| scalar_cost(self.body.get(value))).sum()
    }

    pub(super) fn emit(&self, editor: &mut Editor) {
        let mut builder = editor.before(self.last_store(), "lanes");
        let mut vectors: Table<BundleId, ValueId> = Table::default();
        for bundle in self.bundles.items() {
            let vector = self.emit_bundle(&mut builder, bundle, &vectors);
            vectors.push(vector);
        }
        let (first, stored) = (self.body.get(self.stores[0]), vectors.items()[vectors.len() - 1]);
        builder.store(stored, first.operands[1], first.align.or(Some(0)));
        for &store in self.stores {
            editor.remove(store);
        }
    }

    fn emit_bundle(
        &self,
        builder: &mut Builder<'_>,
        bundle: &Bundle,
        vectors: &Table<BundleId, ValueId>,
    ) -> ValueId {
        let (lanes, first) = (&bundle.lanes, self.body.get(bundle.lanes[0]));
        let ty = first.ty.vector(lanes.len() as u32);
        match &bundle.kind {
            BundleKind::Constant if lanes.iter().any(|&lane| lane != lanes[0]) => {
                builder.editor.constant(Instruction::new(Op::Aggregate, ty, lanes))
            }
            BundleKind::Constant | BundleKind::Splat => builder.splat(lanes[0], lanes.len() as u32),
            BundleKind::Load => builder.load(ty, first.operands[0], first.align.or(Some(0))),
            BundleKind::Operation(operands) => {
                let flags = lanes
                    .iter()
                    .fold(Flags::all(), |shared, &lane| shared & self.body.get(lane).flags);
                lanewise(
                    builder,
                    first.op,
                    flags,
                    ty,
                    operands.iter().map(|&own| vectors[own]).collect(),
                )
            }
            BundleKind::Gather => {
                let empty = builder.editor.poison(ty);
                (0..)
                    .zip(lanes)
                    .fold(empty, |vector, (lane, &value)| builder.insert_lane(vector, lane, value))
            }
        }
    }
}
