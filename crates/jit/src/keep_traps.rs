//! Turns the undefined behaviour for which the JIT promises a trap into traps, before any other
//! pass can rely on its not happening.
//!
//! ```llvm
//! %q = udiv i32 1, %x       ; becomes      %zero = icmp eq i32 %x, 0
//!                                          br i1 %zero, label %trap, label %rest
//!                                        trap:
//!                                          call void @llvm.trap() "chrec-trap"="division by zero"
//!                                          unreachable
//!                                        rest:
//!                                          %q = udiv i32 1, %x
//! ```

use std::sync::Arc;

use chrec_ir::{
    BinaryOp, Body, Builder, Call, Editor, Effects, Id, Instruction, Int, Intrinsic, Op, Payload,
    Position, Predicate, Type, Value, ValueId,
};
use chrec_transform::{PassContext, Transform, Unit};
use cranelift_codegen::ir::TrapCode;

use crate::Signature;
use crate::translate::{ABORTED, UNREACHABLE};

/// The attribute by which a call of `llvm.trap` says what it stands for, and its values.
const TRAP_KEY: &str = "chrec-trap";
const TRAPS: [(&str, TrapCode); 3] = [
    ("division by zero", TrapCode::INTEGER_DIVISION_BY_ZERO),
    ("overflow", TrapCode::INTEGER_OVERFLOW),
    ("unreachable", UNREACHABLE),
];
/// The attribute of a call that was written with the name of a function that has other types.
const CHECKED_KEY: &str = "chrec-checked";

/// The pass. The linker puts it first in the pipeline of a program that has a host.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct KeepTraps;

impl Transform for KeepTraps {
    fn name(&self) -> &'static str {
        "keep-traps"
    }

    fn unit(&self) -> Unit {
        Unit::Function
    }

    fn run(&self, context: &mut PassContext<'_>) {
        let body = context.code().body(context.db());
        let mut editor = None;
        // Going backwards, each split of a block moves only what no earlier split has moved.
        for value in body.all_instructions().rev() {
            let change: fn(&mut Editor, ValueId) = match body.op(value) {
                Op::Binary(op) if op.is_division() && may_fail(body, op, value) => check_division,
                Op::Unreachable if !follows_call_that_may_stay(body, value) => {
                    |editor, value| add_trap(&mut editor.before(value, "trap"), UNREACHABLE)
                }
                Op::Call | Op::Invoke if has_other_types_than_callee(body.get(value)) => {
                    mark_as_checked
                }
                _ => continue,
            };
            change(editor.get_or_insert_with(|| context.editor()), value);
        }
        if let Some(editor) = editor {
            context.commit(editor);
        }
    }
}

/// What a call of `llvm.trap` or its kin stands for.
pub(crate) fn trap_code(call: Value<'_>) -> TrapCode {
    let stated = call.call().and_then(|call| call.function.string(TRAP_KEY));
    TRAPS.iter().find(|entry| Some(entry.0) == stated).map_or(ABORTED, |entry| entry.1)
}

/// Whether a call whose callee has other types was written so. Otherwise a pass has made it direct.
pub(crate) fn is_checked_call(call: &Call) -> bool {
    call.function.string(CHECKED_KEY).is_some()
}

fn is_signed(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::SDiv | BinaryOp::SRem)
}

fn may_fail(body: &Body, op: BinaryOp, division: ValueId) -> bool {
    // The JIT refuses a wider one anyway.
    let is_compiled = body.ty(division).scalar().int_width() <= Some(Int::MAX_WIDTH);
    let divisor = body.as_int_or_splat(body.operand(division, 1));
    is_compiled
        && divisor.is_none_or(|divisor| divisor.is_zero() || is_signed(op) && divisor.is_all_ones())
}

/// No pass removes the way to a call that may not return, and the `unreachable` behind it then
/// traps by itself. That leaves most functions as they are.
fn follows_call_that_may_stay(body: &Body, unreachable: ValueId) -> bool {
    let previous = unreachable.index().checked_sub(1).map(|index| body.get(ValueId::at(index)));
    previous.is_some_and(|previous| {
        let is_opaque = previous.op.intrinsic().is_some()
            || previous.call_has(chrec_ir::FunctionFlags::NO_RETURN);
        previous.block == body.block_of(unreachable)
            && is_opaque
            && previous.effects().contains(Effects::MAY_NOT_RETURN)
    })
}

fn has_other_types_than_callee(call: Value<'_>) -> bool {
    call.callee_signature().is_some_and(|declared| {
        !Signature::of_declaration(declared).accepts(&Signature::of_call(call))
    })
}

fn mark_as_checked(editor: &mut Editor, call: ValueId) {
    editor.edit_detail(call, |detail| {
        if let Payload::Call(call) = &mut detail.payload {
            Arc::make_mut(call.function.unknown.get_or_insert_default())
                .push(format!("\"{CHECKED_KEY}\"").into());
        }
    });
}

fn check_division(editor: &mut Editor, division: ValueId) {
    let (Op::Binary(op), ty) = (editor.op(division), editor.ty(division).clone()) else { return };
    let [dividend, divisor] = [0, 1].map(|position| editor.operand(division, position));
    let mut builder = editor.before(division, "check");
    let mut equals = |value: ValueId, number: i128| {
        let number = builder.number(&ty, number);
        builder.compare(Predicate::Eq, value, number)
    };
    let is_zero = equals(divisor, 0);
    let overflows = is_signed(op).then(|| {
        let least = Int::least(ty.scalar().int_width().unwrap_or(1), true);
        (equals(divisor, -1), equals(dividend, least.signed()))
    });
    // With any other divisor, a dividend that is poison gives only poison.
    let overflows =
        overflows.map(|(is_minus_one, is_least)| builder.logical_and(is_minus_one, is_least));
    trap_if(editor, division, is_zero, TrapCode::INTEGER_DIVISION_BY_ZERO);
    if let Some(overflows) = overflows {
        trap_if(editor, division, overflows, TrapCode::INTEGER_OVERFLOW);
    }
}

/// Traps just before `value` if any lane of `condition` is set.
fn trap_if(editor: &mut Editor, value: ValueId, mut condition: ValueId, code: TrapCode) {
    if editor.ty(condition).lanes().is_some() {
        condition =
            editor.before(value, "check").intrinsic(Intrinsic::ReduceOr, Type::BOOL, &[condition]);
    }
    let (block, origin) =
        (editor.block_of(value).expect("it is an instruction"), editor.derived(value, "trap"));
    let rest = editor.split_block(value, "checked");
    let trap = editor.add_block_after(block, editor.derived_block(block, "trap"));
    editor.at(Position::End(block)).with_origin(origin.clone()).branch(condition, trap, rest);
    let mut builder = editor.at(Position::End(trap)).with_origin(origin);
    add_trap(&mut builder, code);
    builder.unreachable();
}

fn add_trap(builder: &mut Builder<'_>, code: TrapCode) {
    let (name, _) = TRAPS.iter().find(|entry| entry.1 == code).expect("it is one of the table's");
    let mut call = Call::plain(0);
    call.function.unknown = Some(Arc::new(vec![format!("\"{TRAP_KEY}\"=\"{name}\"").into()]));
    let trap = Instruction::new(Op::Intrinsic(Intrinsic::Trap), Type::Void, &[]);
    builder.insert(trap.with_payload(Payload::Call(Box::new(call))));
}
