//! What one body does itself, and what it leaves to its callees.

use chrec_analysis::{Aliasing, Code, Flow, aliasing, flow};
use chrec_ir::{AttributeFlags, Effects, Flags, FunctionFlags, Id, Op, SymbolId, Value, ValueId};
use salsa::Database;

use super::{Summary, Usage};
use crate::across::number;
use crate::utilities::catches_all;

/// A function as far as its effects go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skeleton {
    /// What it does apart from its direct calls.
    pub(super) own: Summary,
    pub(super) calls: Vec<CallEdge>,
    pub(super) must_progress: bool,
    pub(super) has_cycle: bool,
}

/// A direct call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct CallEdge {
    callee: SymbolId,
    /// What the call and the callee's declaration leave possible.
    pub(super) effects: Effects,
    /// The position of each pointer argument, what it points into, and what may be done with it.
    pub(super) pointers: Vec<(usize, Target, Usage)>,
    /// Whether it is an `invoke`.
    pub(super) is_caught: bool,
    /// Whether the function cannot return unless the call has.
    pub(super) is_unavoidable: bool,
}

/// What a pointer points into, as a caller sees that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    Parameter(usize),
    /// A local variable, or a constant.
    Private,
    Global,
    Unknown,
}

impl Skeleton {
    /// The callee of each call.
    pub fn callees(&self) -> impl Iterator<Item = SymbolId> {
        self.calls.iter().map(|call| call.callee)
    }

    /// For a function whose personality lets something past even a pad that catches all.
    pub fn assume_unwinding(&mut self) {
        self.own.effects |= Effects::MAY_UNWIND;
    }
}

/// The skeleton of a function.
#[salsa::tracked]
pub fn skeleton<'db>(db: &'db dyn Database, code: Code<'db>) -> Skeleton {
    let flow = flow(db, code);
    let body = &*flow.body;
    let order = flow.dominators.reverse_postorder();
    let returns: Vec<ValueId> = order
        .iter()
        .map(|&block| body.terminator(block))
        .filter(|&end| body.op(end) == Op::Return)
        .collect();
    let initial = |parameter: ValueId| {
        if body.ty(parameter).is_pointer() { Usage::empty() } else { Usage::all() }
    };
    let own = Summary {
        effects: Effects::empty(),
        by_callees: Effects::empty(),
        may_return: !returns.is_empty(),
        parameters: body.parameters().map(initial).collect(),
    };
    let skeleton = Skeleton {
        own,
        calls: Vec::new(),
        has_cycle: !flow.loops.is_empty() || flow.has_irreducible_cycle(),
        must_progress: body.has_attribute(FunctionFlags::MUST_PROGRESS),
    };
    let mut reader = Reader { flow, aliasing: aliasing(db, code), returns, skeleton };
    for value in order.iter().flat_map(|&block| body.instructions(block)) {
        reader.instruction(value);
    }
    reader.skeleton.calls.dedup();
    reader.skeleton
}

struct Reader<'a> {
    flow: &'a Flow,
    aliasing: &'a Aliasing,
    returns: Vec<ValueId>,
    skeleton: Skeleton,
}

impl Reader<'_> {
    fn target(&self, pointer: ValueId) -> Target {
        let Some(object) = self.aliasing.location(pointer, None).map(|all| all.object()) else {
            return Target::Unknown;
        };
        let data = self.flow.body.get(object);
        match data.op {
            Op::Parameter if data.ty.is_pointer() => Target::Parameter(object.index()),
            Op::Alloca => Target::Private,
            Op::Global if data.has(AttributeFlags::NOALIAS | AttributeFlags::READONLY) => {
                Target::Private
            }
            Op::Global => Target::Global,
            _ => Target::Unknown,
        }
    }

    fn instruction(&mut self, value: ValueId) {
        let data = self.flow.body.get(value);
        if data.op.is_marker() && data.call().is_none_or(|call| call.bundles.is_empty()) {
            return;
        }
        if data.op.is_call() {
            return self.call(value, data);
        }
        if data.op == Op::Resume {
            self.skeleton.own.effects |= Effects::MAY_UNWIND;
        } else if !data.is_unordered_access() {
            self.skeleton.own.effects |= data.effects() & (Effects::UNKNOWN - Effects::MAY_TRAP);
            // A volatile access counts as talking to another thread.
            self.skeleton
                .own
                .effects
                .extend(data.flags.contains(Flags::VOLATILE).then_some(Effects::MAY_FREE));
        }
        for (position, &operand) in data.operands.iter().enumerate() {
            if !self.flow.body.ty(operand).scalar().is_pointer() {
                continue;
            }
            let target = self.target(operand);
            let usage = match data.op {
                Op::Load if data.is_unordered_access() => Usage::READS,
                Op::Store if data.is_unordered_access() && position == 1 => Usage::WRITES,
                Op::Compare(_) => Usage::COMPARES,
                Op::Gep | Op::Phi | Op::Select
                    if data.ty.is_pointer() && self.target(value) == target =>
                {
                    continue;
                }
                _ => Usage::RETAINS,
            };
            self.skeleton.own.access(target, usage);
        }
    }

    fn call(&mut self, value: ValueId, data: Value<'_>) {
        let body = &*self.flow.body;
        let mut effects = data.effects() & (Effects::UNKNOWN - Effects::MAY_TRAP);
        let is_volatile =
            data.op.intrinsic().is_some() && effects.contains(Effects::MAY_NOT_RETURN);
        effects.extend(
            (is_volatile || data.effects().contains(Effects::CONVERGENT))
                .then_some(Effects::MAY_FREE),
        );
        let mut pointers = Vec::new();
        let first = usize::from(data.op.has_callee());
        for (position, &operand) in data.operands[first..].iter().enumerate() {
            if !body.ty(operand).scalar().is_pointer() {
                continue;
            }
            if data.copied_argument(position).is_some() {
                self.skeleton.own.access(self.target(operand), Usage::READS);
            } else {
                // A volatile copy or fill shows its addresses to the world, as a volatile store does.
                let usage = if is_volatile { Usage::all() } else { declared_usage(data, position) };
                pointers.push((position, self.target(operand), usage));
            }
        }
        // The unnamed arguments that it hands on are no operands, and may point anywhere.
        if data.call().is_some_and(|call| call.forwards_variadic) {
            pointers.push((data.arguments().len(), Target::Unknown, Usage::all()));
        }
        let is_plain = data.call().is_some_and(|call| call.bundles.is_empty())
            && data.callee_signature().is_some_and(|own| data.fits(own));
        let callee = data.callee().filter(|_| is_plain).and_then(|callee| number(body, callee));
        let call = CallEdge {
            callee: callee.unwrap_or(SymbolId::at(0)),
            effects,
            pointers,
            is_caught: data.op == Op::Invoke && !self.may_pass_by(data),
            is_unavoidable: self.returns.len() < 8
                && self.returns.iter().all(|&end| self.flow.is_available(value, end)),
        };
        if callee.is_some() {
            return self.skeleton.calls.push(call);
        }
        if let Some(pointer) = data.callee() {
            self.skeleton.own.access(self.target(pointer), Usage::RETAINS);
        }
        self.skeleton.own.add_call(&call, None);
        self.skeleton.own.effects |= effects & Effects::MAY_NOT_RETURN;
    }

    /// Whether an exception may be of no concern to the pad of this `invoke`. Even a clean-up that
    /// never resumes is passed by while the unwinder searches for a handler.
    fn may_pass_by(&self, invoke: Value<'_>) -> bool {
        let body = &*self.flow.body;
        !catches_all(body.get(body.first_non_phi(invoke.targets[1])))
    }
}

fn declared_usage(call: Value<'_>, position: usize) -> Usage {
    let has = |flag| call.argument_has(position, flag);
    let mut usage = Usage::all();
    usage.set(Usage::READS, !has(AttributeFlags::WRITEONLY));
    usage.set(Usage::WRITES, !has(AttributeFlags::READONLY));
    usage.set(Usage::COMPARES, !has(AttributeFlags::NOCAPTURE));
    usage.set(Usage::RETAINS, !has(AttributeFlags::UNRETAINED));
    usage
}
