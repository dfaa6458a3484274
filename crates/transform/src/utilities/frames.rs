//! What ties an instruction to the frame of its function.

use chrec_ir::{
    AttributeFlags, Body, CastOp, Convention, Editor, FunctionFlags, Instruction, Int, Intrinsic,
    Op, Origin, Position, TailKind, Type, Value, ValueId,
};
use rustc_hash::FxHashSet;

/// Gives a nest so many bytes of the frame. The `alloca` goes in its first preheader, from where
/// splicing takes it to the function's entry.
pub(crate) fn add_scratch(editor: &mut Editor, bytes: u64, origin: Origin<ValueId>) -> ValueId {
    let preheader = editor.successors(editor.entry())[0];
    let size = editor.int(Int::new(64, bytes.into()));
    add_scratch_at(editor, editor.after_phis(preheader), size, origin)
}

/// Takes `size` bytes of the stack each time that `position` is reached. The pointer to them is in
/// address space 0, wherever the stack is.
pub(crate) fn add_scratch_at(
    editor: &mut Editor,
    position: Position,
    size: ValueId,
    origin: Origin<ValueId>,
) -> ValueId {
    let space = editor.target().stack_space;
    let alloca = Instruction::new(Op::Alloca, Type::Pointer(space), &[size]).with_align(Some(4));
    let mut builder = editor.at(position).with_origin(origin);
    let room = builder.insert(alloca);
    if space == 0 { room } else { builder.cast(CastOp::AddressSpace, room, Type::POINTER) }
}

/// Whether LLVM would go wrong if the function gained a dynamic `alloca`.
pub(crate) fn has_rigid_frame(function: &Body) -> bool {
    let header = function.header();
    // That takes a frame pointer, in whose register GHC and HiPE pass an argument.
    matches!(header.convention.keyword(), "ghccc" | "cc10" | "cc 10" | "cc11" | "cc 11")
        // A coroutine's frame has a fixed size.
        || header.attributes.has(FunctionFlags::COROUTINE)
        // So does one whose size goes into a collector's tables.
        || header.has_collector
        // On a split stack the room may come from the heap, and `stackrestore` does not free that.
        || header.attributes.string("split-stack").is_some()
        // A leaf would come to save its return address, and a shadow stack takes a register for that.
        || header.attributes.unknown().iter().any(|word| word == "shadowcallstack")
        || function.all_instructions().any(|value| may_need_frame_registers(function.get(value)))
}

/// Such a frame reserves a frame pointer, and a base pointer too if it is aligned. Assembly may
/// overwrite either or need every register, and LLVM does not always save them around a call whose
/// convention uses them. `__builtin_longjmp` overwrites the first before it has read all of its
/// buffer, which may lie in the frame.
fn may_need_frame_registers(data: Value<'_>) -> bool {
    if !data.op.has_callee() {
        return false;
    }
    data.callee_assembly().is_some()
        || data.call().is_some_and(|call| call.function.has(FunctionFlags::LOADS_FRAME_POINTER))
        || data.call().is_some_and(|call| matches!(call.convention, Convention::Other(_)))
}

/// Whether an `alloca` takes the same room, once, in every call.
pub(crate) fn is_static_alloca(body: &Body, alloca: ValueId) -> bool {
    let data = body.get(alloca);
    data.block == Some(body.entry()) && is_fixed_alloca(data)
}

/// Whether this is an `alloca` that is static if it is in the entry block. One for `inalloca`
/// arguments is not: it must be on top of the stack, and the callee pops it.
pub(crate) fn is_fixed_alloca(data: Value<'_>) -> bool {
    data.op == Op::Alloca
        && data.operands.iter().all(|&count| data.values().resolved(count).op == Op::Int)
        && !data.has(AttributeFlags::IN_ALLOCA)
}

/// The variables that some call of this lifetime marker names.
pub(crate) fn marked_variables(body: &Body, marker: Intrinsic) -> FxHashSet<ValueId> {
    let calls = body.all_instructions().filter(|&value| body.op(value) == Op::Intrinsic(marker));
    calls.filter_map(|call| body.get(call).operands.last().copied()).collect()
}

/// Whether a program may count on this call to take the place of its caller's frame. `musttail`
/// promises that, and so does `tail` under the conventions that are made for it.
pub(crate) fn is_promised_tail_call(data: Value<'_>) -> bool {
    data.call().is_some_and(|call| match call.tail {
        Some(TailKind::Must) => true,
        Some(TailKind::Tail) => {
            call.convention == Convention::Tail || call.convention.keyword() == "swifttailcc"
        }
        _ => false,
    })
}

/// Whether no exception gets past a pad: it has `catch ptr null`, or a filter that allows nothing.
/// A filter of nulls is all zeros too, but allows everything.
pub(crate) fn catches_all(pad: Value<'_>) -> bool {
    let stops_all = |&clause: &ValueId| {
        let clause = pad.values().resolved(clause);
        clause.op == Op::Null && clause.ty.member(0).is_none()
    };
    pad.op.is_landing_pad() && pad.operands.iter().any(stops_all)
}

/// Whether a call carries the state of its frame, from which other code may go on.
pub(crate) fn has_frame_state(data: Value<'_>) -> bool {
    data.call().is_some_and(|call| call.bundles.iter().any(|bundle| bundle.tag == "\"deopt\""))
}
