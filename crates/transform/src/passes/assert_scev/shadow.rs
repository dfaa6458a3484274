//! Makes poison visible at run time.
//!
//! Claims hold only for values that are not poison, and a machine does not mark those that are.
//! So every instruction loses its flags, every other source of poison is frozen, and beside each
//! value goes an `i1` that says whether it was defined in the program as it stood.

use chrec_ir::{
    BinaryOp, CastOp, Editor, Flags, GepTerm, Id, Int, Intrinsic, Op, Origin, Position, Predicate,
    Table, Type, ValueData, ValueId,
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
            matches!(body[value].op, Op::Int(_) | Op::WideInt | Op::Null | Op::Global)
                && analysis.width_of(&body[value].ty).is_some()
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
            .filter(|&value| !body[value].op.is_terminator() && body[value].ty != Type::Void)
        {
            let (data, is_outside) =
                (&body[value], body[value].block.is_none_or(|block| block == body.entry()));
            let has_width =
                analysis.width_of(&data.ty).is_some() && !data.flags.contains(Flags::PINNED);
            if let Some(block) = data.block.filter(|_| data.is_phi()) {
                let phi = has_width.then(|| {
                    editor.insert(
                        Position::Start(block),
                        ValueData::phi(Type::BOOL, []),
                        Origin::derived(value, "defined"),
                    )
                });
                shadow.defined[value] = phi;
                phis.extend(phi.map(|phi| (value, phi)));
                continue;
            }
            let mut builder = Builder {
                editor,
                position: if is_outside {
                    start
                } else {
                    Position::Before(ValueId::at(value.index() + 1))
                },
            };
            // The prelude is read-only, so the nest goes on with a copy of it.
            if data.block == Some(body.entry()) {
                shadow.concrete[value] = builder.editor.insert(
                    start,
                    data.clone(),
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
            builder.editor[shadow.concrete[value]].flags -= Flags::POISON_GENERATING & !Flags::FAST;
            let is_total = matches!(
                data.op,
                Op::Compare(_) | Op::Select | Op::Gep(_) | Op::Freeze | Op::Alloca(_)
            ) || matches!(data.op, Op::Binary(op) if !matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr));
            let inputs = match data.op {
                Op::ExtractValue(_) if body[data.operands[0]].is_pure() => {
                    body[data.operands[0]].arguments()
                }
                Op::Call(_) if data.is_pure() => data.arguments(),
                _ if data.is_pure() => &data.operands[..],
                _ => &[],
            };
            let is_leaf = inputs.iter().any(|&input| analysis.width_of(&body[input].ty).is_none());
            if !is_total || is_leaf && !matches!(data.op, Op::Alloca(_)) {
                let freeze = builder.add(ValueData::new(
                    Op::Freeze,
                    data.ty.clone(),
                    &[shadow.concrete[value]],
                ));
                shadow.freezes.insert(freeze);
                shadow.concrete[value] = freeze;
            }
            let known = |input: ValueId| shadow.defined[input].unwrap_or(no);
            let operands = match inputs {
                _ if is_leaf => yes,
                &[condition, one, other] if data.op == Op::Select => {
                    let arm = builder.select(condition, known(one), known(other));
                    builder.and(known(condition), arm)
                }
                _ => inputs.iter().fold(yes, |all, &input| builder.and(all, known(input))),
            };
            let own =
                if is_leaf { Some(Vec::new()) } else { conditions(analysis, &mut builder, value) };
            shadow.defined[value] = own.map(|own| {
                own.into_iter().fold(operands, |all, condition| builder.and(all, condition))
            });
        }
        for (value, phi) in phis {
            body[value].incoming().for_each(|(from, incoming)| {
                editor[phi].add_incoming(from, shadow.defined[incoming].unwrap_or(no))
            });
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
            if matches!(
                editor[user].op.intrinsic(),
                Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd)
            ) {
                continue;
            }
            editor[user].operands.iter_mut().for_each(|operand| {
                *operand = self.concrete.get(*operand).copied().unwrap_or(*operand)
            });
        }
    }
}

/// What must hold for an instruction with defined operands not to be poison.
fn conditions(
    analysis: Analysis<'_>,
    builder: &mut Builder<'_>,
    value: ValueId,
) -> Option<Vec<ValueId>> {
    let (body, data) = (analysis.body(), &analysis.body()[value]);
    let width = analysis.width_of(&data.ty)?;
    let mut all = Vec::new();
    let readings =
        [false, true].into_iter().filter(|&signed| data.flags.contains(Flags::no_wrap(signed)));
    match (&data.op, &data.operands[..]) {
        (&Op::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul)), &[left, right]) => {
            for signed in readings {
                let wide = [64, 128].into_iter().find(|&wide| wide >= 2 * width)?;
                let [left, right, result] =
                    [left, right, value].map(|part| builder.resize(part, wide, signed));
                let exact = builder.binary(op, left, right);
                all.push(builder.compare(Predicate::Eq, exact, result));
            }
        }
        (&Op::Binary(op), &[left, right]) => {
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
                let undone = builder.resize(value, body[source].ty.int_width()?, signed);
                all.push(builder.compare(Predicate::Eq, undone, source));
            }
        }
        (Op::Cast(CastOp::ZExt), &[source]) if data.flags.contains(Flags::NNEG) => {
            all.push(builder.is_non_negative(source))
        }
        (Op::Compare(_), &[left, right]) if data.flags.contains(Flags::SAMESIGN) => {
            let signs = [left, right].map(|side| builder.is_non_negative(side));
            all.push(builder.compare(Predicate::Eq, signs[0], signs[1]));
        }
        (Op::Gep(_), &[base, ..]) if data.flags.intersects(Flags::NUSW | Flags::NUW) => {
            (width <= 64 && analysis.is_comparable(&data.ty)).then_some(())?;
            for signed in [false, true].into_iter().filter(|&signed| {
                data.flags.contains(if signed { Flags::NUSW } else { Flags::NUW })
            }) {
                let [mut exact, result] =
                    [builder.as_integer(base, width)?, builder.as_integer(value, width)?]
                        .map(|address| builder.resize(address, 128, false));
                for term in data.gep_terms(|index| &body[index])? {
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
                    all.extend(builder.is_in_range(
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
        (Op::Call(_), _) if data.is_pure() && data.notes.is_some() => return None,
        (Op::Call(call), &[_, operand, is_poison])
            if body.as_int(is_poison) == Some(Int::from_bool(true)) =>
        {
            let excluded = match call.intrinsic {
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
        let number = builder.as_integer(value, width)?;
        all.extend(builder.is_in_range(number, analysis.stated_range(value)));
    }
    Some(all)
}

/// Adds instructions at one place.
pub(super) struct Builder<'a> {
    pub(super) editor: &'a mut Editor,
    pub(super) position: Position,
}

impl Builder<'_> {
    pub(super) fn add(&mut self, data: ValueData) -> ValueId {
        self.editor.insert(self.position, data, Origin::fresh("check"))
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: ValueId, right: ValueId) -> ValueId {
        self.add(ValueData::new(Op::Binary(op), self.editor[left].ty.clone(), &[left, right]))
    }

    pub(super) fn compare(
        &mut self,
        predicate: Predicate,
        left: ValueId,
        right: ValueId,
    ) -> ValueId {
        self.add(ValueData::new(Op::Compare(predicate), Type::BOOL, &[left, right]))
    }

    pub(super) fn select(&mut self, condition: ValueId, one: ValueId, other: ValueId) -> ValueId {
        self.add(ValueData::new(Op::Select, self.editor[one].ty.clone(), &[condition, one, other]))
    }

    /// The right side may be poison if the left is false.
    pub(super) fn and(&mut self, left: ValueId, right: ValueId) -> ValueId {
        let no = self.editor.int(Int::from_bool(false));
        self.select(left, right, no)
    }

    pub(super) fn resize(&mut self, value: ValueId, width: u32, signed: bool) -> ValueId {
        match self.editor[value].ty.int_width().unwrap_or(width) {
            own if own == width => value,
            own => self.add(ValueData::new(
                Op::Cast(if own > width { CastOp::Trunc } else { CastOp::extension(signed) }),
                Type::Int(width),
                &[value],
            )),
        }
    }

    /// An integer itself, or a pointer's address.
    pub(super) fn as_integer(&mut self, value: ValueId, width: u32) -> Option<ValueId> {
        let Type::Pointer(space) = self.editor[value].ty else { return Some(value) };
        self.editor.header().target.pointer(space).integral.then(|| {
            self.add(ValueData::new(Op::Cast(CastOp::PointerToInt), Type::Int(width), &[value]))
        })
    }

    fn is_non_negative(&mut self, value: ValueId) -> ValueId {
        let ty = self.editor[value].ty.clone();
        let zero =
            self.editor.simple_constant(if ty.is_pointer() { Op::Null } else { Op::Int(0) }, ty);
        self.compare(Predicate::Sge, value, zero)
    }

    /// `None` if every value is.
    pub(super) fn is_in_range(&mut self, value: ValueId, range: Range) -> Option<ValueId> {
        let (width, mut tests) = (range.width(), Vec::new());
        for (low, high) in [range.unsigned, range.signed]
            .into_iter()
            .filter(|&(low, high)| !(high - low).is_all_ones())
        {
            let (low, span) = (self.editor.int(low), self.editor.int(high - low));
            let above = self.binary(BinaryOp::Sub, value, low);
            tests.push(self.compare(Predicate::Ule, above, span));
        }
        if range.zeros > 0 {
            let (mask, zero) = (
                self.editor.int(Int::all_ones(range.zeros.min(width)).resize(width, false)),
                self.editor.int(Int::zero(width)),
            );
            let low_bits = self.binary(BinaryOp::And, value, mask);
            tests.push(self.compare(Predicate::Eq, low_bits, zero));
        }
        tests.into_iter().reduce(|all, test| self.and(all, test))
    }
}
