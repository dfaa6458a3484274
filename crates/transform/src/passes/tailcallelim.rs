//! `tailcallelim`: turns a function's call of itself, just before it returns, into a jump back.
//!
//! One operation may stand between the call and the `ret`, if its operands can be regrouped. Its
//! other operands are then gathered on the way down: `n * f(n - 1)` becomes a running product.

use chrec_ir::{
    BinaryOp, BlockId, Body, Editor, Effects, Int, Intrinsic, Op, Position, Symbol, TailKind, Type,
    ValueId,
};

use crate::PassContext;
use crate::utilities::{
    has_frame_state, is_promised_tail_call, is_static_alloca, marked_variables,
};

super::pass!(
    TailCallElim { has_host: bool, inline_externals: bool },
    "tailcallelim",
    Function,
    run
);

/// A call of the function itself, after which it only returns.
struct TailCall {
    call: ValueId,
    /// What joins the call's result with another value, and that value.
    accumulation: Option<(BinaryOp, ValueId)>,
}

fn run(context: &mut PassContext<'_>, options: &TailCallElim) {
    let body = &*context.flow().body;
    // A call of a replaceable function must reach its newest definition.
    let Some(own) = body
        .header()
        .recursion
        .filter(|own| !(own.is_external && options.has_host && !options.inline_externals))
    else {
        return;
    };
    if !can_share_frame(body)
        || body.header().attributes.string("disable-tail-calls") == Some("true")
    {
        return;
    }
    let has_variables = body.instructions(body.entry()).any(|value| body.op(value) == Op::Alloca);
    let may_jump = |tail: Option<TailKind>| match tail {
        Some(kind) => kind != TailKind::Never,
        // Without `tail`, the callee may use the caller's variables, which would be its own.
        None => !has_variables,
    };
    let is_own_call = |&value: &ValueId| {
        let data = body.get(value);
        data.op == Op::Call
            && body.get(data.operands[0]).symbol() == Some(Symbol::Numbered(own.symbol))
            && data.callee_signature().is_some_and(|signature| data.fits(signature))
            && data.call().is_some_and(|call| call.bundles.is_empty() && may_jump(call.tail))
    };
    let last_call =
        |&block: &BlockId| body.instructions(block).rev().find(|&value| body.op(value) == Op::Call);
    let candidates = context
        .flow()
        .dominators
        .reverse_postorder()
        .iter()
        .filter_map(last_call)
        .filter(is_own_call);
    let mut calls: Vec<TailCall> = candidates.filter_map(|call| as_tail_call(body, call)).collect();
    // What is gathered is joined in before each `ret`, where some calls must be the last thing done.
    let must_be_last =
        |value: ValueId| is_promised_tail_call(body.get(value)) || has_frame_state(body.get(value));
    let operation = calls
        .iter()
        .find_map(|call| Some(call.accumulation?.0))
        .filter(|_| !body.all_instructions().any(must_be_last));
    calls.retain(|call| call.accumulation.is_none_or(|(own, _)| Some(own) == operation));
    if calls.is_empty() {
        return;
    }
    for call in &calls {
        context.changed_instruction(call.call, "turned into a loop");
    }
    let mut editor = context.editor();
    make_loop(&mut editor, &calls, operation);
    context.commit(editor);
}

/// Whether all calls of the function can run in one frame.
fn can_share_frame(body: &Body) -> bool {
    let is_plain = |parameter: ValueId| {
        body.get(parameter).attributes().by_value().is_none() && !body.get(parameter).is_pinned()
    };
    let is_obstacle = |value: ValueId| {
        let data = body.get(value);
        // What must not be duplicated, such as `llvm.localescape`, may be meant to run once.
        let once = Effects::RETURNS_TWICE | Effects::CONVERGENT | Effects::NO_DUPLICATE;
        data.op == Op::Alloca && !is_static_alloca(body, value) || data.effects().intersects(once)
    };
    let [started, ended] = [Intrinsic::LifetimeStart, Intrinsic::LifetimeEnd]
        .map(|marker| marked_variables(body, marker));
    !body.header().is_variadic
        && body.parameters().all(is_plain)
        && !body.all_instructions().any(is_obstacle)
        // A variable that is only ended is alive on entry, but would be dead in the second round.
        && ended.is_subset(&started)
}

fn as_tail_call(body: &Body, call: ValueId) -> Option<TailCall> {
    let mut block = body.block_of(call)?;
    let mut rest = body
        .instructions(block)
        .filter(|&value| value > call && !body.op(value).is_lifetime_marker());
    let (mut result, mut next, mut accumulation) = (call, rest.next()?, None);
    if let Op::Binary(op) = body.op(next)
        && op.is_commutative()
        && body.ty(next).int_width().is_some_and(|width| width <= Int::MAX_WIDTH)
    {
        accumulation = match *body.get(next).operands {
            [one, other] | [other, one] if one == call && other != call => Some((op, other)),
            _ => return None,
        };
        (result, next) = (next, rest.next()?);
    }
    // Front ends often share one `ret`, whose block then holds no more than a phi.
    if body.op(next) == Op::Jump {
        let from = std::mem::replace(&mut block, body.get(next).targets[0]);
        next = body
            .instructions(block)
            .find(|&value| body.op(value) != Op::Phi && !body.op(value).is_lifetime_marker())?;
        let is_result = |&phi: &ValueId| {
            body.get(next).operands == [phi] && body.get(phi).incoming_from(from) == Some(result)
        };
        result = body.phis(block).find(is_result).unwrap_or(result);
    }
    let returns_it = body.op(next) == Op::Return
        && body.get(next).operands.iter().all(|&returned| returned == result);
    // A function that returns nothing has no use for a sum.
    (returns_it && (accumulation.is_none() || body.header().result != Type::Void))
        .then_some(TailCall { call, accumulation })
}

fn make_loop(editor: &mut Editor, calls: &[TailCall], operation: Option<BinaryOp>) {
    let entry = editor.entry();
    let variables: Vec<ValueId> =
        editor.instructions(entry).filter(|&value| editor.op(value) == Op::Alloca).collect();
    let header = editor.split_block(editor.first(entry).expect("no block is empty"), "again");
    for variable in variables {
        editor.move_to(variable, Position::End(entry));
    }
    editor.at(Position::End(entry)).jump(header);

    let instructions: Vec<ValueId> = editor.all_instructions().collect();
    let parameters = editor.parameters().to_vec();
    let mut phis = Vec::new();
    for &parameter in &parameters {
        let (ty, origin) = (editor.ty(parameter).clone(), editor.derived(parameter, "phi"));
        phis.push(
            editor.at(Position::Start(header)).with_origin(origin).phi(ty, [(entry, parameter)]),
        );
    }
    let current =
        |value: ValueId| parameters.binary_search(&value).map_or(value, |position| phis[position]);
    for &user in &instructions {
        for operand in editor.operands_mut(user) {
            *operand = current(*operand);
        }
        // An alias scope speaks of one call, and the loop is about to join several.
        if editor.get(user).scopes().is_some() && !editor.op(user).is_marker() {
            editor.set_scopes(user, None);
        }
    }
    let accumulator = operation.map(|op| {
        let ty = editor.header().result.clone();
        let (start, origin) =
            (editor.int(identity(op, &ty)), editor.derived(calls[0].call, "accumulator"));
        (op, editor.at(Position::Start(header)).with_origin(origin).phi(ty, [(entry, start)]))
    });

    for &TailCall { call, accumulation } in calls {
        let block = editor.block_of(call).expect("a call is in a block");
        for (&phi, argument) in phis.iter().zip(editor.get(call).arguments().to_vec()) {
            editor.add_incoming(phi, block, argument);
        }
        if let Some((op, phi)) = accumulator {
            let next = accumulation.map_or(phi, |(_, term)| {
                editor.before(call, "accumulated").binary(op, phi, current(term))
            });
            editor.add_incoming(phi, block, next);
        }
        editor.before(call, "jump").jump(header);
        let rest: Vec<ValueId> =
            std::iter::successors(Some(call), |&value| editor.next(value)).collect();
        rest.into_iter().for_each(|value| editor.remove(value));
    }
    if let Some((op, phi)) = accumulator {
        accumulate_results(editor, &instructions, op, phi);
    }
}

/// Makes each `ret` that is left give its own result joined with all that has been gathered.
fn accumulate_results(
    editor: &mut Editor,
    instructions: &[ValueId],
    op: BinaryOp,
    gathered: ValueId,
) {
    for &ret in instructions {
        if editor.op(ret) == Op::Return && !editor.is_removed(ret) {
            let own = editor.operand(ret, 0);
            let result = editor.before(ret, "result").binary(op, gathered, own);
            editor.set_operand(ret, 0, result);
        }
    }
}

fn identity(op: BinaryOp, ty: &Type) -> Int {
    let width = ty.int_width().expect("only integers are accumulated");
    match op {
        BinaryOp::Mul => Int::one(width),
        BinaryOp::And => Int::all_ones(width),
        _ => Int::zero(width),
    }
}
