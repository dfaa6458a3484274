//! Carries out expansion plans.

use std::sync::Arc;

use chrec_analysis::{Flow, LoopId};
use chrec_ir::{
    BinaryOp, BlockId, Call, CastOp, Editor, Effects, Flags, FloatKind, Int, Intrinsic, List, Op,
    Origin, Passing, Position, Stored, Table, Type, ValueData, ValueId,
};
use chrec_scev::{Expansion, Step, StepId};
use rustc_hash::FxHashMap;

use super::shape::Shape;

/// An instruction's block, operation, type and operands.
type Key = (BlockId, Op, Type, List<ValueId>);

/// An editor that does not emit the same instruction twice in one preheader.
pub(crate) struct Emitter<'a> {
    pub(crate) flow: &'a Flow,
    pub(crate) editor: Editor,
    emitted: FxHashMap<Key, ValueId>,
}

impl<'a> Emitter<'a> {
    pub(crate) fn new(flow: &'a Flow) -> Self {
        Emitter { flow, editor: Editor::new(&flow.body), emitted: FxHashMap::default() }
    }

    /// Emits a plan for the preheader of `before`. New values are named after `origin`.
    pub(crate) fn expand(
        &mut self,
        plan: &Expansion,
        before: LoopId,
        origin: &Origin<ValueId>,
    ) -> ValueId {
        self.expand_at(plan, before, Shape::of(self.flow, before).preheader, origin)
    }

    /// The same, with the steps that change inside the loop at the end of `inside`.
    pub(crate) fn expand_at(
        &mut self,
        plan: &Expansion,
        before: LoopId,
        inside: BlockId,
        origin: &Origin<ValueId>,
    ) -> ValueId {
        for &value in &plan.drops {
            let value = self.editor.resolve(value);
            self.editor[value].flags -= Flags::POISON_GENERATING;
        }
        let flow = self.flow;
        let mut values: Table<StepId, ValueId> = Table::default();
        for (step, depth) in plan.steps.items() {
            let around =
                flow.loops.ancestors(Some(before)).find(|&id| flow.loops[id].depth == depth + 1);
            let block = around.map_or(inside, |around| Shape::of(flow, around).preheader);
            let ty = |step: StepId| self.editor[values[step]].ty.clone();
            let data = |op: Op, ty: Type, steps: &[StepId]| ValueData {
                operands: steps.iter().map(|&step| values[step]).collect(),
                ..ValueData::new(op, ty, &[])
            };
            let data = match *step {
                Step::Binary(op, left, right) => Ok(data(Op::Binary(op), ty(left), &[left, right])),
                Step::Cast(op, operand, width) => {
                    Ok(data(Op::Cast(op), Type::Int(width), &[operand]))
                }
                Step::Compare(predicate, left, right) => {
                    Ok(data(Op::Compare(predicate), Type::BOOL, &[left, right]))
                }
                Step::Select(condition, one, other) => {
                    Ok(data(Op::Select, ty(one), &[condition, one, other]))
                }
                Step::Freeze(operand) => Ok(data(Op::Freeze, ty(operand), &[operand])),
                Step::Offset(pointer, bytes) => {
                    Ok(data(Op::Gep(Stored::BYTE), ty(pointer), &[pointer, bytes]))
                }
                Step::Existing(value) => Err(value),
                Step::Constant(constant) => Err(self.editor.int(constant)),
                Step::Counter(id, start, step) => {
                    Err(self.counter(Shape::of(flow, id), values[start], values[step], origin))
                }
                Step::LeadingZeros(operand) => {
                    let zero_is_poison = self.editor.int(Int::from_bool(false));
                    let arguments = [values[operand], zero_is_poison];
                    Ok(outside_call(
                        &mut self.editor,
                        "llvm.ctlz.i64",
                        Effects::empty(),
                        Type::Int(64),
                        &arguments,
                    ))
                }
                Step::SquareRoot(operand) => {
                    let double = Type::Float(FloatKind::Double);
                    let number = self.emit(
                        block,
                        ValueData::new(
                            Op::Cast(CastOp::UnsignedToFloat),
                            double.clone(),
                            &[values[operand]],
                        ),
                        origin,
                    );
                    let call = outside_call(
                        &mut self.editor,
                        "llvm.sqrt.f64",
                        Effects::empty(),
                        double,
                        &[number],
                    );
                    Ok(ValueData::new(
                        Op::Cast(CastOp::FloatToUnsigned),
                        Type::Int(64),
                        &[self.emit(block, call, origin)],
                    ))
                }
            };
            values.push(data.map_or_else(|ready| ready, |data| self.emit(block, data, origin)));
        }
        values[plan.result]
    }

    /// Adds an instruction with no flags at the end of `block`, unless it is there already.
    pub(crate) fn emit(
        &mut self,
        block: BlockId,
        data: ValueData,
        origin: &Origin<ValueId>,
    ) -> ValueId {
        let key = (block, data.op.clone(), data.ty.clone(), data.operands.clone());
        *self.emitted.entry(key).or_insert_with(|| {
            self.editor.insert(self.editor.before_terminator(block), data, origin.clone())
        })
    }

    /// A phi that starts at `start` and has `step` added at the end of the latch.
    pub(crate) fn counter(
        &mut self,
        shape: Shape,
        start: ValueId,
        step: ValueId,
        origin: &Origin<ValueId>,
    ) -> ValueId {
        let ty = self.editor[start].ty.clone();
        let key = (shape.header, Op::Phi, ty.clone(), List::from_slice(&[start, step]));
        if let Some(&phi) = self.emitted.get(&key) {
            return phi;
        }
        let role = if ty.is_pointer() { "ptr" } else { "iv" };
        let phi = ValueData::phi(ty, [(shape.preheader, start)]);
        let phi = self.editor.insert(
            Position::Start(shape.header),
            phi,
            Origin { role, ..origin.clone() },
        );
        let role = if role == "ptr" { "ptr.next" } else { "iv.next" };
        let next = self.editor.insert(
            self.editor.before_terminator(shape.latch),
            sum(&self.editor, phi, step),
            Origin { role, ..origin.clone() },
        );
        self.editor[phi].add_incoming(shape.latch, next);
        self.emitted.insert(key, phi);
        phi
    }
}

/// An integer plus another, or a pointer plus a number of bytes.
pub(crate) fn sum(editor: &Editor, value: ValueId, addend: ValueId) -> ValueData {
    let ty = editor[value].ty.clone();
    ValueData::new(
        if ty.is_pointer() { Op::Gep(Stored::BYTE) } else { Op::Binary(BinaryOp::Add) },
        ty,
        &[value, addend],
    )
}

/// A call of an intrinsic or a C function, which the module need not have declared.
pub(crate) fn outside_call(
    editor: &mut Editor,
    name: &'static str,
    effects: Effects,
    result: Type,
    arguments: &[ValueId],
) -> ValueData {
    let callee =
        editor.constant(ValueData::new(Op::Global, Type::Pointer(0), &[]), Origin::fresh(name));
    let passing = vec![Passing::default(); arguments.len()];
    let call = Call {
        intrinsic: Intrinsic::from_name(name),
        effects,
        arguments: passing,
        fixed_arguments: None,
    };
    ValueData::new(Op::Call(Arc::new(call)), result, &[&[callee], arguments].concat())
}
