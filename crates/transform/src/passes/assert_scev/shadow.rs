//! Makes poison visible at run time.
//!
//! Claims hold only for values that are not poison, and a machine does not mark those that are.
//! So every instruction loses its flags, every other source of poison is frozen, and beside each
//! value goes an `i1` that says whether it was defined in the program as it stood.

use chrec_ir::{
    BinaryOp, Builder, CastOp, Editor, Flags, GepTerm, Id, Instruction, Int, Intrinsic, Op, Origin,
    Position, Predicate, Table, Type, ValueId,
};
use chrec_scev::{Analysis, Expansion, Range, Step};
use rustc_hash::FxHashSet;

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
        let (yes, no) = (editor.int(Int::from_bool(true)), editor.int(Int::from_bool(false)));
        let is_plain = |value: ValueId| {
            matches!(body.op(value), Op::Int | Op::WideInt | Op::Null | Op::Global)
                && analysis.width_of(body.ty(value)).is_some()
        };
        let defined = body.values().map(|(value, _)| is_plain(value).then_some(yes)).collect();
        let mut shadow = Shadow {
            defined,
            concrete: body.values().map(|(value, _)| value).collect(),
            freezes: FxHashSet::default(),
        };
        let start = editor.after_phis(body.successors(body.entry())[0]);
        let instructions =
            flow.dominators.reverse_postorder().iter().flat_map(|&block| body.instructions(block));
        let mut phis = Vec::new();
        for value in body
            .parameters()
            .chain(instructions)
            .filter(|&value| !body.op(value).is_terminator() && *body.ty(value) != Type::Void)
        {
            let (data, is_outside) =
                (body.get(value), body.block_of(value).is_none_or(|block| block == body.entry()));
            let has_width = analysis.width_of(data.ty).is_some() && !data.is_pinned();
            if let Some(block) = data.block.filter(|_| data.is_phi()) {
                let phi = has_width.then(|| {
                    editor.insert(
                        Position::Start(block),
                        Instruction::phi(Type::BOOL, []),
                        Origin::derived(value, "defined"),
                    )
                });
                shadow.defined[value] = phi;
                phis.extend(phi.map(|phi| (value, phi)));
                continue;
            }
            let position =
                if is_outside { start } else { Position::Before(ValueId::at(value.index() + 1)) };
            let mut builder = checks_at(editor, position);
            // The prelude is read-only, so the nest goes on with a copy of it.
            if data.block == Some(body.entry()) {
                shadow.concrete[value] = builder.editor.insert(
                    start,
                    data.to_instruction(),
                    Origin {
                        copies: [builder.editor.copying_count() as u32][..].into(),
                        ..Origin::kept(value)
                    },
                );
                builder.editor.begin_copying("");
            }
            if !has_width {
                continue;
            }
            builder
                .editor
                .drop_flags(shadow.concrete[value], Flags::POISON_GENERATING - Flags::FAST);
            let is_total = matches!(
                data.op,
                Op::Compare(_) | Op::Select | Op::Gep | Op::Freeze | Op::Alloca
            ) || matches!(data.op, Op::Binary(op) if !matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr));
            let inputs = match data.op {
                Op::ExtractValue if body.get(data.operands[0]).is_arithmetic_call() => {
                    body.get(data.operands[0]).arguments()
                }
                Op::Intrinsic(_) if data.is_arithmetic_call() => data.arguments(),
                Op::Intrinsic(_) => &[],
                _ if data.is_pure() => data.operands,
                _ => &[],
            };
            let is_leaf = inputs.iter().any(|&input| analysis.width_of(body.ty(input)).is_none());
            if !is_total || is_leaf && !matches!(data.op, Op::Alloca) {
                let freeze = builder.freeze(shadow.concrete[value]);
                shadow.freezes.insert(freeze);
                shadow.concrete[value] = freeze;
            }
            let known = |input: ValueId| shadow.defined[input].unwrap_or(no);
            let operands = match inputs {
                _ if is_leaf => yes,
                &[condition, one, other] if data.op == Op::Select => {
                    let arm = builder.select(condition, known(one), known(other));
                    builder.logical_and(known(condition), arm)
                }
                _ => inputs.iter().fold(yes, |all, &input| builder.logical_and(all, known(input))),
            };
            let own =
                if is_leaf { Some(Vec::new()) } else { conditions(analysis, &mut builder, value) };
            shadow.defined[value] = own.map(|own| {
                own.into_iter().fold(operands, |all, condition| builder.logical_and(all, condition))
            });
        }
        for (value, phi) in phis {
            for (from, incoming) in body.get(value).incoming() {
                editor.add_incoming(phi, from, shadow.defined[incoming].unwrap_or(no));
            }
        }
        shadow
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
            if editor.op(user).is_lifetime_marker() {
                continue;
            }
            for operand in editor.operands_mut(user) {
                *operand = self.concrete.get(*operand).copied().unwrap_or(*operand);
            }
        }
    }
}

/// What must hold for an instruction with defined operands not to be poison.
fn conditions(
    analysis: Analysis<'_>,
    builder: &mut Builder<'_>,
    value: ValueId,
) -> Option<Vec<ValueId>> {
    let (body, data) = (analysis.body(), analysis.body().get(value));
    let width = analysis.width_of(data.ty)?;
    let mut all = Vec::new();
    let readings =
        [false, true].into_iter().filter(|&signed| data.flags.contains(Flags::no_wrap(signed)));
    match (data.op, data.operands) {
        (Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)), &[left, right]) => {
            for signed in readings {
                let wide = [64, 128].into_iter().find(|&wide| wide >= 2 * width)?;
                let [left, right, result] =
                    [left, right, value].map(|part| builder.resize(part, wide, signed));
                let exact = builder.binary(op, left, right);
                all.push(builder.compare(Predicate::Eq, exact, result));
            }
        }
        (Op::Binary(op), &[left, right]) => {
            if matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr) {
                let most = builder.editor.int(Int::new(width, (width - 1).into()));
                all.push(builder.compare(Predicate::Ule, right, most));
            }
            let undoing =
                readings.map(|signed| if signed { BinaryOp::AShr } else { BinaryOp::LShr });
            let exact = data.flags.contains(Flags::EXACT).then_some(if op.is_division() {
                BinaryOp::Mul
            } else {
                BinaryOp::Shl
            });
            for undo in undoing
                .chain(exact)
                .chain(data.flags.contains(Flags::DISJOINT).then_some(BinaryOp::Sub))
            {
                let undone = builder.binary(undo, value, right);
                all.push(builder.compare(Predicate::Eq, undone, left));
            }
        }
        (Op::Cast(CastOp::Trunc), &[source]) => {
            for signed in readings {
                let undone = builder.resize(value, body.ty(source).int_width()?, signed);
                all.push(builder.compare(Predicate::Eq, undone, source));
            }
        }
        (Op::Cast(CastOp::ZExt), &[source]) if data.flags.contains(Flags::NNEG) => {
            all.push(is_non_negative(builder, source))
        }
        (Op::Compare(_), &[left, right]) if data.flags.contains(Flags::SAMESIGN) => {
            let signs = [left, right].map(|side| is_non_negative(builder, side));
            all.push(builder.compare(Predicate::Eq, signs[0], signs[1]));
        }
        (Op::Gep, &[base, ..]) if data.flags.intersects(Flags::NUSW | Flags::NUW) => {
            (width <= 64 && analysis.is_comparable(data.ty)).then_some(())?;
            for signed in [false, true].into_iter().filter(|&signed| {
                data.flags.contains(if signed { Flags::NUSW } else { Flags::NUW })
            }) {
                let [mut exact, result] =
                    [as_integer(builder, base, width)?, as_integer(builder, value, width)?]
                        .map(|address| builder.resize(address, 128, false));
                for term in data.gep_terms()? {
                    let part = match term {
                        GepTerm::Offset(bytes) => builder.editor.int(Int::new(128, bytes.into())),
                        GepTerm::Scaled(index, size) => {
                            let (index, size) = (
                                builder.resize(index, width, true),
                                builder.editor.int(Int::new(128, size.into())),
                            );
                            let index = builder.resize(index, 128, signed);
                            builder.binary(BinaryOp::Mul, index, size)
                        }
                    };
                    all.extend(is_in_range(
                        builder,
                        part,
                        Range::arc(
                            Int::least(width, signed).resize(128, signed),
                            Int::greatest(width, signed).resize(128, signed),
                        ),
                    ));
                    exact = builder.binary(BinaryOp::Add, exact, part);
                }
                all.push(builder.compare(Predicate::Eq, exact, result));
            }
        }
        (Op::Intrinsic(_), _) if data.is_arithmetic_call() && data.has_poison_attributes() => {
            return None;
        }
        (Op::Intrinsic(_), &[operand, is_poison])
            if body.as_int(is_poison) == Some(Int::from_bool(true)) =>
        {
            let excluded = match data.op.intrinsic() {
                Some(Intrinsic::Abs) => Some(Int::least(width, true)),
                Some(Intrinsic::LeadingZeros | Intrinsic::TrailingZeros) => Some(Int::zero(width)),
                _ => None,
            };
            let excluded = excluded.map(|excluded| builder.editor.int(excluded));
            all.extend(excluded.map(|excluded| builder.compare(Predicate::Ne, operand, excluded)));
        }
        _ => {}
    }
    if analysis.stated_range(value) != Range::full(width) {
        let number = as_integer(builder, value, width)?;
        all.extend(is_in_range(builder, number, analysis.stated_range(value)));
    }
    Some(all)
}

/// A builder for the instructions that check.
pub(super) fn checks_at(editor: &mut Editor, position: Position) -> Builder<'_> {
    editor.at(position).with_origin(Origin::fresh("check"))
}

/// An integer itself, or a pointer's address.
pub(super) fn as_integer(builder: &mut Builder<'_>, value: ValueId, width: u32) -> Option<ValueId> {
    let Type::Pointer(space) = builder.type_of(value) else { return Some(value) };
    builder
        .editor
        .target()
        .pointer(space)
        .integral
        .then(|| builder.cast(CastOp::PointerToInt, value, Type::Int(width)))
}

fn is_non_negative(builder: &mut Builder<'_>, value: ValueId) -> ValueId {
    let zero = builder.editor.zero(builder.type_of(value));
    builder.compare(Predicate::Sge, value, zero)
}

/// `None` if every value is.
pub(super) fn is_in_range(
    builder: &mut Builder<'_>,
    value: ValueId,
    range: Range,
) -> Option<ValueId> {
    let (width, mut tests) = (range.width(), Vec::new());
    for (low, high) in [range.unsigned, range.signed] {
        if !(high - low).is_all_ones() {
            let (start, span) = (builder.int(low), builder.int(high - low));
            let above = builder.sub(value, start);
            tests.push(builder.compare(Predicate::Ule, above, span));
        }
    }
    if range.zeros > 0 {
        let mask = builder.int(Int::all_ones(range.zeros.min(width)).resize(width, false));
        let (low_bits, zero) = (builder.and(value, mask), builder.int(Int::zero(width)));
        tests.push(builder.compare(Predicate::Eq, low_bits, zero));
    }
    tests.into_iter().reduce(|all, test| builder.logical_and(all, test))
}
