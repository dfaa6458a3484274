//! Makes poison visible at run time.
//!
//! Claims hold only for values that are not poison, and a machine does not mark those that are.
//! So every instruction loses its flags, every other source of poison is frozen, and beside each
//! value goes an `i1` that says whether it was defined in the program as it stood.

use chrec_ir::{
    Body, Builder, Editor, Flags, Id, Instruction, Op, Origin, Position, Table, Type, Value,
    ValueId,
};
use chrec_scev::{Analysis, Expansion, Step};
use rustc_hash::FxHashSet;

use super::{checks_at, poison};

pub(super) struct Shadow {
    /// Whether each value is defined. It is `None` where that cannot be told.
    defined: Table<ValueId, Option<ValueId>>,
    /// What stands in for each value, which is never poison.
    concrete: Table<ValueId, ValueId>,
    /// The freezes, which alone keep using what they freeze.
    freezes: FxHashSet<ValueId>,
}

impl Shadow {
    pub(super) fn add(analysis: Analysis<'_>, editor: &mut Editor) -> Shadow {
        let (flow, body) = (analysis.flow, analysis.body());
        let (yes, no) = (editor.bool(true), editor.bool(false));
        let is_plain_constant = |data: Value<'_>| {
            matches!(data.op, Op::Int | Op::WideInt | Op::Null | Op::Global)
                && analysis.width_of(data.ty).is_some()
        };
        let mut shadow = Shadow {
            defined: body
                .values()
                .map(|(_, data)| is_plain_constant(data).then_some(yes))
                .collect(),
            concrete: body.values().map(|(value, _)| value).collect(),
            freezes: FxHashSet::default(),
        };
        let preheader_start = editor.after_phis(body.successors(body.entry())[0]);
        let instructions =
            flow.dominators.reverse_postorder().iter().flat_map(|&block| body.instructions(block));
        let mut phis = Vec::new();
        for value in body.parameters().chain(instructions) {
            let data = body.get(value);
            if data.op.is_terminator() || *data.ty == Type::Void {
                continue;
            }
            let is_tracked = analysis.width_of(data.ty).is_some() && !data.is_pinned();
            let position = match data.block {
                Some(block) if data.is_phi() => {
                    if is_tracked {
                        let (phi, origin) =
                            (Instruction::phi(Type::BOOL, []), Origin::derived(value, "defined"));
                        let defined = editor.insert(Position::Start(block), phi, origin);
                        shadow.defined[value] = Some(defined);
                        phis.push((value, defined));
                    }
                    continue;
                }
                // The prelude is read-only, so the nest goes on with a copy of it.
                Some(block) if block == body.entry() => {
                    let origin = Origin::kept(value).copied(editor.begin_copying(""));
                    shadow.concrete[value] =
                        editor.insert(preheader_start, data.to_instruction(), origin);
                    preheader_start
                }
                Some(_) => Position::Before(ValueId::at(value.index() + 1)),
                None => preheader_start,
            };
            if is_tracked {
                shadow.track(analysis, &mut checks_at(editor, position), value);
            }
        }
        for (phi, defined) in phis {
            for (from, incoming) in body.get(phi).incoming() {
                editor.add_incoming(defined, from, shadow.defined[incoming].unwrap_or(no));
            }
        }
        shadow
    }

    /// Gives a parameter, or an instruction that is no phi, its concrete value and its `i1`.
    fn track(&mut self, analysis: Analysis<'_>, builder: &mut Builder<'_>, value: ValueId) {
        let (body, data) = (analysis.body(), analysis.body().get(value));
        let (yes, no) = (builder.editor.bool(true), builder.editor.bool(false));
        builder.editor.drop_flags(self.concrete[value], Flags::POISON_GENERATING - Flags::FAST);
        let inputs = inputs(body, data);
        // The analysis does not look into such an instruction, so whatever it gives counts as defined.
        let is_opaque = inputs.iter().any(|&input| analysis.width_of(body.ty(input)).is_none());
        if may_make_poison_without_flags(data.op) || (is_opaque && data.op != Op::Alloca) {
            let freeze = builder.freeze(self.concrete[value]);
            self.freezes.insert(freeze);
            self.concrete[value] = freeze;
        }
        if is_opaque {
            self.defined[value] = Some(yes);
            return;
        }
        let defined = |input: ValueId| self.defined[input].unwrap_or(no);
        let inputs_are_defined = match (data.op, inputs) {
            // The arm that is not chosen may be poison.
            (Op::Select, &[condition, if_true, if_false]) => {
                let arm = builder.select(condition, defined(if_true), defined(if_false));
                builder.logical_and(defined(condition), arm)
            }
            _ => inputs.iter().fold(yes, |all, &input| builder.logical_and(all, defined(input))),
        };
        self.defined[value] = poison::conditions(analysis, builder, value).map(|conditions| {
            conditions
                .into_iter()
                .fold(inputs_are_defined, |all, own| builder.logical_and(all, own))
        });
    }

    pub(super) fn defined(&self, value: ValueId) -> Option<ValueId> {
        self.defined[value]
    }

    /// Whether all that a plan starts from has a concrete value.
    pub(super) fn can_compute(&self, plan: &Expansion) -> bool {
        plan.steps.items().iter().all(
            |(step, _)| !matches!(step, Step::Existing(value) if self.defined[*value].is_none()),
        )
    }

    /// Makes all code after the prelude use the concrete values.
    pub(super) fn redirect_uses(&self, editor: &mut Editor) {
        let all: Vec<ValueId> =
            editor.blocks().skip(1).flat_map(|block| editor.instructions(block)).collect();
        for user in all.into_iter().filter(|user| !self.freezes.contains(user)) {
            // It must go on naming the `alloca` itself.
            if editor.op(user).is_lifetime_marker() {
                continue;
            }
            for operand in editor.operands_mut(user) {
                *operand = self.concrete.get(*operand).copied().unwrap_or(*operand);
            }
        }
    }
}

/// The values whose poison an instruction passes on.
fn inputs<'a>(body: &'a Body, data: Value<'a>) -> &'a [ValueId] {
    match data.op {
        Op::ExtractValue if body.get(data.operands[0]).is_arithmetic_call() => {
            body.get(data.operands[0]).arguments()
        }
        Op::Intrinsic(_) if data.is_arithmetic_call() => data.arguments(),
        Op::Intrinsic(_) => &[],
        _ if data.is_pure() => data.operands,
        _ => &[],
    }
}

/// It errs on the side of a needless `freeze`.
fn may_make_poison_without_flags(op: Op) -> bool {
    match op {
        Op::Compare(_) | Op::Select | Op::Gep | Op::Freeze | Op::Alloca => false,
        Op::Binary(op) => op.is_shift(),
        _ => true,
    }
}
