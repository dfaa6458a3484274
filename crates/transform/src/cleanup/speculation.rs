//! Which instructions may run where they did not.

use chrec_ir::{
    BinaryOp, Editor, Effects, Flags, FunctionAttributes, Op, Passing, Type, ValueData, ValueId,
};

/// Whether a call's result depends only on its operands and on memory, which it leaves as it is.
pub(crate) fn is_plain_function(editor: &Editor, value: ValueId) -> bool {
    let data = &editor[value];
    let Op::Call(call) = &data.op else { return false };
    let is_ordinary =
        |passed: &Passing| passed.by_value.is_none() && !passed.flags.contains(Flags::PINNED);
    // What reads memory that no pointer reaches cannot be told from what changes it.
    let reach = Effects::ANY_MEMORY | Effects::ARGUMENT_MEMORY;
    let reads_hidden_state =
        call.effects.contains(Effects::READS) && !call.effects.intersects(reach);
    (Effects::READS | Effects::MAY_TRAP | reach).contains(call.effects)
        && !reads_hidden_state
        // Even a call that reads no memory may depend on the thread.
        && !editor.header().attributes.contains(FunctionAttributes::COROUTINE)
        && !data.flags.intersects(Flags::HIDDEN_ARGUMENTS | Flags::NOALIAS)
        && !matches!(data.ty, Type::Void | Type::Token)
        && call.arguments.iter().all(is_ordinary)
}

/// Whether running the instruction can do nothing but give a result, whatever its operands are.
/// One that is moved must still go through [`ValueData::make_speculative`].
pub(crate) fn is_speculatable(editor: &Editor, value: ValueId) -> bool {
    let data = &editor[value];
    match data.op {
        Op::Binary(op) if op.is_division() => {
            let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
            let divisor = editor.as_int(data.operands[1]);
            divisor.is_some_and(|by| !(by.is_zero() || is_signed && by.is_all_ones()))
        }
        Op::Call(_) => data.effects().is_empty() && is_plain_function(editor, value),
        Op::Freeze => true,
        _ => data.is_pure(),
    }
}

/// Whether the instruction is speculatable and takes about one cycle.
pub(crate) fn is_cheap(data: &ValueData) -> bool {
    match data.op {
        Op::Binary(op) => !op.is_division(),
        Op::FloatBinary(_) => false,
        Op::Freeze => true,
        _ => data.is_pure() && data.effects().is_empty(),
    }
}
