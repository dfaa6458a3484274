//! Carries out the expansion plans of scalar evolution.

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{
    BinaryOp, BlockId, CastOp, Editor, Flags, FloatKind, Instruction, Intrinsic, List, Op, Origin,
    Position, Table, Type, ValueId,
};
use chrec_scev::{Expansion, Step, StepId};
use rustc_hash::FxHashMap;

use super::SimpleLoop;

/// What two emitted instructions have in common if one can serve for both.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    block: BlockId,
    op: Op,
    ty: Type,
    operands: List<ValueId>,
}

/// An editor of a nest that can emit an [`Expansion`]. It does not emit the same instruction twice
/// in one block.
pub struct Expander<'a> {
    pub(crate) flow: &'a Flow,
    /// The editor, for any other changes and for the commit.
    pub editor: Editor,
    emitted: FxHashMap<Key, ValueId>,
}

impl<'a> Expander<'a> {
    /// Starts an edit of the nest.
    pub fn new(flow: &'a Flow) -> Self {
        Expander { flow, editor: Editor::new(&flow.body), emitted: FxHashMap::default() }
    }

    /// Emits a plan for the preheader of `before`, and gives its result. New values are named after
    /// `origin`.
    pub fn expand(
        &mut self,
        plan: &Expansion,
        before: LoopId,
        origin: &Origin<ValueId>,
    ) -> ValueId {
        self.expand_at(plan, before, SimpleLoop::of(self.flow, before).preheader, origin)
    }

    /// The same, with the steps that change inside the loop at the end of `inside`.
    pub fn expand_at(
        &mut self,
        plan: &Expansion,
        before: LoopId,
        inside: BlockId,
        origin: &Origin<ValueId>,
    ) -> ValueId {
        let preheader = SimpleLoop::of(self.flow, before).preheader;
        self.expand_between(plan, before, [preheader, inside], origin)
    }

    /// The same for an invariant, with `block` in place of the loop's own preheader, which must
    /// dominate it.
    pub(crate) fn expand_in(
        &mut self,
        plan: &Expansion,
        before: LoopId,
        block: BlockId,
        origin: &Origin<ValueId>,
    ) -> ValueId {
        self.expand_between(plan, before, [block, block], origin)
    }

    /// The preheader of the outermost loop around `id` that is deeper than `depth`.
    pub(crate) fn outer_preheader(&self, id: LoopId, depth: u32) -> Option<BlockId> {
        let loops = &self.flow.loops;
        let outer = loops.ancestors(loops[id].parent).find(|&id| loops[id].depth == depth + 1)?;
        Some(SimpleLoop::of(self.flow, outer).preheader)
    }

    fn expand_between(
        &mut self,
        plan: &Expansion,
        before: LoopId,
        [preheader, inside]: [BlockId; 2],
        origin: &Origin<ValueId>,
    ) -> ValueId {
        // A value that the plan reuses must be no more poisonous than the expression is.
        for &value in &plan.drops {
            self.editor.drop_flags(self.editor.resolve(value), Flags::POISON_GENERATING);
        }
        let loops = &self.flow.loops;
        let mut values: Table<StepId, ValueId> = Table::default();
        for (step, depth) in plan.steps.items() {
            // Each step goes before the outermost loop in which it does not change.
            let own = if *depth < loops[before].depth { preheader } else { inside };
            let block = self.outer_preheader(before, *depth).unwrap_or(own);
            let value = self.step(step, &values, block, origin);
            values.push(value);
        }
        values[plan.result]
    }

    /// `values` holds the results of the earlier steps.
    fn step(
        &mut self,
        step: &Step,
        values: &Table<StepId, ValueId>,
        block: BlockId,
        origin: &Origin<ValueId>,
    ) -> ValueId {
        let ty = |step: StepId| self.editor.ty(values[step]).clone();
        let instruction = |op: Op, ty: Type, steps: &[StepId]| {
            let operands: List<_> = steps.iter().map(|&step| values[step]).collect();
            Instruction::new(op, ty, &operands)
        };
        let instruction = match *step {
            Step::Existing(value) => return value,
            Step::Constant(constant) => return self.editor.int(constant),
            Step::Counter(id, start, step) => {
                let shape = SimpleLoop::of(self.flow, id);
                return self.counter(shape, values[start], values[step], origin);
            }
            Step::SquareRoot(operand) => return self.square_root(block, values[operand], origin),
            Step::Binary(op, left, right) => instruction(Op::Binary(op), ty(left), &[left, right]),
            Step::Cast(op, operand, width) => {
                instruction(Op::Cast(op), Type::Int(width), &[operand])
            }
            Step::Compare(predicate, left, right) => {
                instruction(Op::Compare(predicate), Type::BOOL, &[left, right])
            }
            Step::Select(condition, if_true, if_false) => {
                instruction(Op::Select, ty(if_true), &[condition, if_true, if_false])
            }
            Step::Freeze(operand) => instruction(Op::Freeze, ty(operand), &[operand]),
            Step::Offset(pointer, bytes) => instruction(Op::Gep, ty(pointer), &[pointer, bytes]),
            Step::LeadingZeros(operand) => {
                let zero_is_poison = self.editor.bool(false);
                let operands = [values[operand], zero_is_poison];
                Instruction::new(Op::Intrinsic(Intrinsic::LeadingZeros), Type::Int(64), &operands)
            }
        };
        self.emit(block, instruction, origin)
    }

    /// A `double` holds the operand exactly, since the plan keeps it below 2^52.
    fn square_root(
        &mut self,
        block: BlockId,
        operand: ValueId,
        origin: &Origin<ValueId>,
    ) -> ValueId {
        const DOUBLE: Type = Type::Float(FloatKind::Double);
        let mut emit = |op, ty, value| self.emit(block, Instruction::new(op, ty, &[value]), origin);
        let square = emit(Op::Cast(CastOp::UnsignedToFloat), DOUBLE, operand);
        let root = emit(Op::Intrinsic(Intrinsic::Sqrt), DOUBLE, square);
        emit(Op::Cast(CastOp::FloatToUnsigned), Type::Int(64), root)
    }

    /// Adds an instruction with no flags at the end of `block`, unless it is there already.
    pub(crate) fn emit(
        &mut self,
        block: BlockId,
        instruction: Instruction,
        origin: &Origin<ValueId>,
    ) -> ValueId {
        let Instruction { op, ty, operands, .. } = &instruction;
        let key = Key { block, op: *op, ty: ty.clone(), operands: operands.clone() };
        let end = self.editor.before_terminator(block);
        let insert = || self.editor.insert(end, instruction, origin.clone());
        *self.emitted.entry(key).or_insert_with(insert)
    }

    /// Emits an integer plus another, or a pointer plus a number of bytes, in the same way.
    pub(crate) fn emit_sum(
        &mut self,
        block: BlockId,
        value: ValueId,
        addend: ValueId,
        origin: &Origin<ValueId>,
    ) -> ValueId {
        let ty = self.editor.ty(value).clone();
        let op = if ty.is_pointer() { Op::Gep } else { Op::Binary(BinaryOp::Add) };
        self.emit(block, Instruction::new(op, ty, &[value, addend]), origin)
    }

    /// A phi that starts at `start` and has `step` added at the end of the latch.
    pub(crate) fn counter(
        &mut self,
        shape: SimpleLoop,
        start: ValueId,
        step: ValueId,
        origin: &Origin<ValueId>,
    ) -> ValueId {
        let ty = self.editor.ty(start).clone();
        let operands = List::from_slice(&[start, step]);
        let key = Key { block: shape.header, op: Op::Phi, ty: ty.clone(), operands };
        if let Some(&phi) = self.emitted.get(&key) {
            return phi;
        }
        let (role, next_role) =
            if ty.is_pointer() { ("ptr", "ptr.next") } else { ("iv", "iv.next") };
        let editor = &mut self.editor;
        let phi = editor
            .at(Position::Start(shape.header))
            .with_origin(origin.clone())
            .role(role)
            .phi(ty, [(shape.preheader, start)]);
        let end = editor.before_terminator(shape.latch);
        let next = editor.at(end).with_origin(origin.clone()).role(next_role).advance(phi, step);
        editor.add_incoming(phi, shape.latch, next);
        self.emitted.insert(key, phi);
        phi
    }
}
