//! `globalopt` and `ipsccp`: how one function uses each global. From all users of an internal one,
//! it follows whether a variable is never written, and which arguments of a function never differ.

use chrec_analysis::Code;
use chrec_ir::{
    AttributeFlags, Body, Flags, Id, Instruction, Op, Symbol, SymbolId, Table, Type, Value, ValueId,
};
use salsa::Database;

use crate::across::number;

/// All that one function does with one global.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GlobalUse {
    /// It only loads from it.
    Read,
    /// It only calls it, with these arguments.
    Called(Vec<Passed>),
    /// Anything else.
    Other,
}

/// What all calls pass for one parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Passed {
    /// The caller's own parameter at the same position, which in a recursion says nothing new.
    Own,
    /// This number or null.
    Constant(Instruction),
    /// The address of this global.
    Global(SymbolId),
    /// Different things.
    Varying,
}

/// How the function uses each global that it names, in the order of their numbers.
#[salsa::tracked(returns(deref))]
pub fn global_uses<'db>(db: &'db dyn Database, code: Code<'db>) -> Vec<(SymbolId, GlobalUse)> {
    let body: &Body = code.body(db);
    let mut uses: Table<ValueId, Option<GlobalUse>> = Table::filled(body.value_count(), None);

    let objects = objects(body);
    if let Some(personality) = body.roots().personality {
        uses[objects[personality]] = Some(GlobalUse::Other);
    }
    for (value, user) in body.values() {
        for (position, &operand) in user.operands.iter().enumerate() {
            let global = objects[operand];
            if body.op(global) == Op::Global && objects[value] != global {
                let new = classify(user, position, global == operand);
                uses[global] = Some(match uses[global].take() {
                    Some(old) => old.join(new),
                    None => new,
                });
            }
        }
    }
    let found = body
        .constants()
        .filter_map(|constant| Some((number(body, constant)?, uses[constant].clone()?)));
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|entry| entry.0);
    found
}

/// What each address is an offset from. One whose base comes after it in the text is its own
/// object, and so counts as any other use of that base.
fn objects(body: &Body) -> Table<ValueId, ValueId> {
    let mut objects: Table<ValueId, ValueId> = body.values().map(|(value, _)| value).collect();
    for value in body.constants().chain(body.all_instructions()) {
        let data = body.get(value);
        if data.op == Op::Gep && data.ty.is_pointer() {
            objects[value] = objects[data.operands[0]];
        }
    }
    objects
}

fn classify(user: Value<'_>, position: usize, is_whole: bool) -> GlobalUse {
    match user.op {
        Op::Load if !user.flags.contains(Flags::VOLATILE) && user.atomic().is_none() => {
            GlobalUse::Read
        }
        // A volatile copy, like a volatile load, expects a writer that the program does not show.
        Op::Intrinsic(intrinsic)
            if intrinsic.is_block_copy() && position == 1 && user.is_plain_block_operation() =>
        {
            GlobalUse::Read
        }
        Op::Call | Op::Invoke
            if position == 0
                && is_whole
                && user.callee_signature().is_some_and(|own| user.fits(own)) =>
        {
            let passed =
                |(position, &argument): (usize, &ValueId)| passed(user, position, argument);
            GlobalUse::Called(user.arguments().iter().enumerate().map(passed).collect())
        }
        _ => GlobalUse::Other,
    }
}

fn passed(call: Value<'_>, position: usize, argument: ValueId) -> Passed {
    let data = call.values().get(argument);
    match (data.op, data.symbol()) {
        // The callee gets the address of a copy.
        _ if call.argument_attributes(position).any(|own| own.pointee().is_some()) => {
            Passed::Varying
        }
        (Op::Parameter, _) if argument.index() == position => Passed::Own,
        (Op::Int | Op::Float | Op::Null, _) => Passed::Constant(data.to_instruction()),
        // The callee may promise to touch no memory but through its arguments. That stays true only
        // of an address through which nothing is written, and nothing read that could be.
        (Op::Global, Some(Symbol::Numbered(id)))
            if *data.ty == Type::POINTER && is_immutable(data) =>
        {
            Passed::Global(id)
        }
        _ => Passed::Varying,
    }
}

fn is_immutable(global: Value<'_>) -> bool {
    let is_thread_local = global.global().is_some_and(|own| own.is_thread_local);
    !is_thread_local && (global.signature().is_some() || global.has(AttributeFlags::READONLY))
}

impl GlobalUse {
    fn join(self, other: GlobalUse) -> GlobalUse {
        match (self, other) {
            (GlobalUse::Read, GlobalUse::Read) => GlobalUse::Read,
            (GlobalUse::Called(one), GlobalUse::Called(other)) => {
                let join = |(one, other): (Passed, Passed)| {
                    if one == other { one } else { Passed::Varying }
                };
                GlobalUse::Called(one.into_iter().zip(other).map(join).collect())
            }
            _ => GlobalUse::Other,
        }
    }
}
