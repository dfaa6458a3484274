//! Traces every pointer of a body back to the object that it is based on.

use chrec_ir::{
    AttributeFlags, CastOp, Flags, Id, Intrinsic, LibraryFunction, Op, Provenance, Table, Value,
    ValueId,
};

use crate::Flow;

/// How often the guess that a loop's phi stays in one object may be corrected.
const MAX_GUESSES: usize = 4;

/// How one pointer is derived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pointer {
    /// What is left when offsets, and phis that stay in one object, are taken away.
    pub(crate) object: ValueId,
    /// The pointer is `base` plus `offset` bytes.
    pub(crate) base: ValueId,
    pub(crate) offset: i32,
    /// `base` lies at least this many bytes after `object`.
    pub(crate) least: Option<i32>,
}

impl Pointer {
    fn root(value: ValueId) -> Pointer {
        Pointer { object: value, base: value, offset: 0, least: Some(0) }
    }
}

/// Offsets stay so small that their differences cannot wrap in a 32-bit address space.
pub(crate) fn advance(offset: i32, step: i64) -> Option<i32> {
    step.checked_add(offset.into()).filter(|sum| sum.unsigned_abs() < 1 << 29).map(|sum| sum as i32)
}

/// How each value is derived. Entries for values that are no pointers mean nothing.
pub(crate) fn trace(flow: &Flow) -> Table<ValueId, Pointer> {
    let body = &*flow.body;
    let mut pointers: Table<ValueId, Pointer> =
        (0..body.value_count()).map(|index| Pointer::root(ValueId::at(index))).collect();
    let mut mixed = Table::filled(body.value_count(), false);
    // A constant is numbered after its operands.
    let constants = body.constants();
    let blocks = flow.dominators.reverse_postorder().iter();
    let all = constants.chain(blocks.flat_map(|&block| body.instructions(block)));
    let may_be_derived = |&value: &ValueId| {
        let op = body.op(value);
        matches!(op, Op::Gep | Op::Cast(CastOp::Bitcast) | Op::Intrinsic(_) | Op::Select | Op::Phi)
            && body.ty(value).is_pointer()
    };
    let mut order = Vec::with_capacity(body.value_count() / 4);
    order.extend(all.filter(may_be_derived));
    for round in 0..=MAX_GUESSES {
        let mut guessed = Vec::new();
        for &value in &order {
            let data = body.get(value);
            let merged = |mut sources: &mut dyn Iterator<Item = ValueId>| {
                let object = pointers[sources.next()?].object;
                Iterator::all(&mut sources, |other| pointers[other].object == object)
                    .then_some(Pointer { object, base: value, offset: 0, least: None })
            };
            let derived = match (data.op, data.block) {
                (Op::Gep, _) => Some(stepped(flow, value, pointers[data.operands[0]])),
                (Op::Cast(CastOp::Bitcast), _) if body.ty(data.operands[0]).is_pointer() => {
                    Some(pointers[data.operands[0]])
                }
                (Op::Intrinsic(Intrinsic::ThreadLocalAddress | Intrinsic::PointerMask), _) => {
                    merged(&mut data.operands[..1].iter().copied())
                }
                (Op::Select, _) => merged(&mut data.operands[1..].iter().copied()),
                (Op::Phi, Some(block)) if !mixed[value] => {
                    let rank = |block| flow.dominators.rank(block);
                    let mut forward = data.incoming().filter(|entry| rank(entry.0) < rank(block));
                    let is_guess = forward.clone().count() < data.operands.len();
                    let derived = merged(&mut forward.by_ref().map(|entry| entry.1))
                        .filter(|_| !is_guess || round < MAX_GUESSES);
                    guessed.extend(derived.filter(|_| is_guess).map(|_| value));
                    derived
                }
                _ => None,
            };
            pointers[value] = derived.unwrap_or(Pointer::root(value));
        }
        guessed.retain(|&phi| {
            body.get(phi)
                .operands
                .iter()
                .any(|&source| pointers[source].object != pointers[phi].object)
        });
        if guessed.is_empty() {
            break;
        }
        for phi in guessed {
            mixed[phi] = true;
        }
    }
    pointers
}

fn stepped(flow: &Flow, gep: ValueId, from: Pointer) -> Pointer {
    let body = &*flow.body;
    let step = body.get(gep).constant_offset();
    match step.and_then(|step| advance(from.offset, step.into())) {
        Some(offset) => Pointer { offset, ..from },
        None => {
            let forward =
                from.least.filter(|_| body.get(gep).flags.contains(Flags::NUW | Flags::INBOUNDS));
            let least = forward.and_then(|least| advance(least, from.offset.into()));
            Pointer { object: from.object, base: gep, offset: 0, least }
        }
    }
}

/// What kind of object each value that is one is.
pub(crate) fn classify(
    flow: &Flow,
    pointers: &Table<ValueId, Pointer>,
) -> Table<ValueId, Provenance> {
    let body = &*flow.body;
    let mut kinds = Table::filled(body.value_count(), Provenance::Unknown);
    for value in kinds.ids().filter(|&value| body.ty(value).is_pointer()) {
        kinds[value] = own_kind(body.get(value));
    }
    let is_local = |kind: &Provenance| *kind == Provenance::Local { escapes: false };
    if !kinds.items().iter().any(is_local) {
        return kinds;
    }
    for user in body.all_instructions() {
        let data = body.get(user);
        for (position, &operand) in data.operands.iter().enumerate() {
            let object = pointers[operand].object;
            if !is_local(&kinds[object]) || pointers[user].object == object {
                continue;
            }
            let keeps_it = match data.op {
                _ if data.flags.contains(Flags::VOLATILE) => false,
                Op::Load | Op::Compare(_) | Op::Guard(_) => true,
                Op::Store => position == 1,
                // A nest's summaries already say what the rest of the function does.
                Op::Exit(_) => body.op(object) == Op::Parameter,
                Op::Call | Op::Invoke
                    if position == 1 && data.library_function() == Some(LibraryFunction::Free) =>
                {
                    true
                }
                op if op.is_call() => {
                    position.checked_sub(usize::from(op.has_callee())).is_some_and(|argument| {
                        // The callee gets a copy of what is passed `byval`, and never the address.
                        data.argument_has(argument, AttributeFlags::UNRETAINED)
                            || data.copied_argument(argument).is_some()
                    })
                }
                _ => false,
            };
            if !keeps_it {
                kinds[object] = Provenance::Local { escapes: true };
            }
        }
    }
    kinds
}

fn own_kind(data: Value<'_>) -> Provenance {
    if let Some(summarized) = data.metadata().provenance {
        return summarized;
    }
    let is_own = data.has(AttributeFlags::NOALIAS) || data.attributes().by_value().is_some();
    match data.op {
        Op::Global if is_own => Provenance::Global,
        Op::Alloca => Provenance::Local { escapes: false },
        Op::Parameter | Op::Call | Op::Invoke if is_own => Provenance::Local { escapes: false },
        Op::Parameter => Provenance::Argument,
        // An address gets into memory, a callee, an aggregate or an integer only by escaping.
        Op::Load | Op::Call | Op::Invoke | Op::Intrinsic(_) | Op::Global => Provenance::Foreign,
        Op::ExtractValue | Op::Cast(CastOp::IntToPointer) => Provenance::Foreign,
        _ => Provenance::Unknown,
    }
}
