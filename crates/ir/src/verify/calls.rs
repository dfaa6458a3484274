//! The rules that tie a call to the function around it. Code that is moved between functions
//! without care breaks them.

use crate::{Body, CastOp, Id, Intrinsic, Op, ValueId};

pub(super) fn check_call(body: &Body, call: ValueId) -> Result<(), &'static str> {
    let (data, header) = (body.get(call), body.header());
    if data.is_must_tail() && !is_returned_at_once(body, call) {
        return Err("a `musttail` call must be followed by a `ret` of its result");
    }
    if data.call().is_some_and(|own| own.forwards_variadic)
        && !(data.is_must_tail() && header.is_variadic)
    {
        return Err("only a `musttail` call in a variadic function can hand on `...`");
    }
    match (data.op, data.arguments()) {
        (Op::Intrinsic(Intrinsic::VaStart), _) if !header.is_variadic => {
            Err("`llvm.va_start` needs a variadic function")
        }
        // The older form, with a size, takes any pointer. A nest is handed its function's allocas.
        (op, &[object]) if op.is_lifetime_marker() => match body.op(object) {
            Op::Alloca | Op::Poison => Ok(()),
            Op::Parameter if header.is_nest => Ok(()),
            _ => Err("a lifetime marker needs an `alloca`"),
        },
        _ => Ok(()),
    }
}

fn is_returned_at_once(body: &Body, call: ValueId) -> bool {
    let end = body.block_of(call).map(|block| body.terminator(block));
    let after = |value: ValueId| ValueId::at(value.index() + 1);
    if end == Some(call) {
        return false;
    }
    let is_cast =
        body.op(after(call)) == Op::Cast(CastOp::Bitcast) && body.operand(after(call), 0) == call;
    let result = if is_cast { after(call) } else { call };
    let next = body.get(after(result));
    let is_result = |&returned: &ValueId| {
        returned == result || matches!(body.op(returned), Op::Undef | Op::Poison)
    };
    next.op == Op::Return && next.operands.iter().all(is_result)
}
