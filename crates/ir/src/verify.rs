//! Checks that a body is well formed: its types, its phis and the dominance of its definitions.

use rustc_hash::FxHashSet;

use crate::{
    BlockId, Body, CastOp, Cfg, DominatorTree, Flags, FunctionAttributes, Intrinsic, Op, Shape,
    Type, ValueData, ValueId,
};

/// Where a rule is broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// An instruction as a whole.
    Instruction(ValueId),
    /// An instruction, and the operand of which the message speaks.
    Operand(ValueId, ValueId),
    /// An instruction, and the block of which the message speaks.
    Target(ValueId, BlockId),
}

/// A broken rule. The message reads on from the name of the operand or block, if there is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// Where it is broken.
    pub place: Place,
    /// What is wrong there.
    pub message: String,
}

/// Every rule that `body` breaks.
pub fn verify(body: &Body, cfg: &Cfg, dominators: &DominatorTree) -> Vec<Violation> {
    let mut verifier = Verifier { body, cfg, dominators, violations: Vec::new() };
    body.blocks().for_each(|block| verifier.block(block));
    for (value, data) in body.values() {
        if let Err(message) = check_types(body, data) {
            // A constant has no place of its own, so its first user, or the function, stands in.
            let user =
                || body.all_instructions().find(|&user| body[user].operands.contains(&value));
            let at =
                data.block.map(|_| value).or_else(user).unwrap_or(body.terminator(body.entry()));
            verifier.report(Place::Instruction(at), message);
        }
    }
    verifier.violations
}

struct Verifier<'a> {
    body: &'a Body,
    cfg: &'a Cfg,
    dominators: &'a DominatorTree,
    violations: Vec<Violation>,
}

impl Verifier<'_> {
    #[cold]
    fn report(&mut self, place: Place, message: impl Into<String>) {
        self.violations.push(Violation { place, message: message.into() });
    }

    fn block(&mut self, block: BlockId) {
        let body = self.body;
        let (first, last) = (body.first_non_phi(block), body.terminator(block));
        for value in body.instructions(block) {
            let data = &body[value];
            let here = Place::Instruction(value);
            if data.op.is_terminator() != (value == last) {
                self.report(here, "a block must end with its only terminator");
            }
            if data.op.is_pad() && value != first {
                self.report(here, "an exception pad must come first in its block, after any phis");
            }
            if data.op.is_pad() && !body.has_attribute(FunctionAttributes::HAS_PERSONALITY) {
                self.report(here, "an exception pad needs a function with a `personality`");
            }
            if data.is_phi() {
                if value > first {
                    self.report(here, "phis must come first in their block");
                }
                self.phi(block, value);
                continue;
            }
            for &operand in &data.operands {
                if !self.dominators.is_available(body, self.cfg, operand, value)
                    && self.dominators.is_reachable(block)
                {
                    let message = "is not defined on every path to this use";
                    self.report(Place::Operand(value, operand), message);
                }
            }
        }
        for (position, &target) in body[last].targets.iter().enumerate() {
            let pad = body[body.first_non_phi(target)].op.is_pad();
            let message = match (&body[last].op, position) {
                _ if target == body.entry() => "is the entry block, which nothing may branch to",
                (Op::CatchSwitch | Op::FuncletReturn, _) => continue,
                (Op::Invoke(_), 1) if pad => continue,
                (Op::Invoke(_), 1) => "must start with an exception pad",
                _ if pad => "starts with an exception pad, so only unwinding may lead to it",
                _ => continue,
            };
            self.report(Place::Target(last, target), message);
        }
    }

    fn phi(&mut self, block: BlockId, phi: ValueId) {
        let body = self.body;
        let mut incoming: smallvec::SmallVec<[_; 8]> = body[phi].incoming().collect();
        incoming.sort_unstable();
        let predecessors = self.cfg.predecessors(block);
        for position in 0..incoming.len().max(predecessors.len()) {
            let (from, expected) =
                (incoming.get(position).map(|entry| entry.0), predecessors.get(position));
            match (from, expected) {
                (Some(from), Some(&expected)) if from == expected => {}
                (_, Some(&expected)) if from.is_none_or(|from| from > expected) => {
                    let message = "leads here, but the phi has no value for that edge";
                    return self.report(Place::Target(phi, expected), message);
                }
                _ => {
                    let message = "has more entries in this phi than it has edges to this block";
                    return self.report(Place::Target(phi, from.unwrap_or(block)), message);
                }
            }
        }
        for (position, &(from, value)) in incoming.iter().enumerate() {
            if position > 0 && incoming[position - 1].0 == from && incoming[position - 1].1 != value
            {
                self.report(Place::Target(phi, from), "has two different values in this phi");
            }
            let end = body.terminator(from);
            let on_edge = value == end
                && (body[end].targets[0] == block || !matches!(body[end].op, Op::Invoke(_)));
            if !on_edge
                && !self.dominators.is_available(body, self.cfg, value, end)
                && self.dominators.is_reachable(from)
            {
                let message =
                    "is not defined on every path to the edge that this phi takes it from";
                self.report(Place::Operand(phi, value), message);
            }
        }
    }
}

fn is_int(ty: &Type) -> bool {
    matches!(ty.scalar(), Type::Int(_))
}

fn is_float(ty: &Type) -> bool {
    matches!(ty.scalar(), Type::Float(_))
}

fn check_types(body: &Body, data: &ValueData) -> Result<(), String> {
    let ty = &data.ty;
    let types: smallvec::SmallVec<[&Type; 4]> =
        data.operands.iter().map(|&operand| &body[operand].ty).collect();
    let all = |ty: &Type| types.iter().all(|&other| other == ty);
    let compares =
        |left: &Type| all(left) && *ty.scalar() == Type::BOOL && ty.lanes() == left.lanes();
    let keywords = Flags::POISON_GENERATING | Flags::FAST | Flags::VOLATILE;
    if data.flags.intersects(keywords - Flags::allowed(&data.op, ty)) {
        return Err("this instruction cannot take one of its flags".into());
    }
    let (holds, rule) = match (&data.op, types.as_slice()) {
        (Op::Binary(_), _) => (is_int(ty) && all(ty), "needs two integers of one type"),
        (Op::FloatBinary(_) | Op::FloatNegate, _) => {
            (is_float(ty) && all(ty), "needs floats of one type")
        }
        (Op::Compare(_) | Op::Guard(_), [left, _]) => (
            (is_int(left) || left.scalar().is_pointer())
                && (compares(left) || *ty == Type::Void && all(left)),
            "needs two integers or two pointers of one type",
        ),
        (Op::FloatCompare(_), [left, _]) => {
            (is_float(left) && compares(left), "needs two floats of one type")
        }
        (Op::Cast(op), [from]) => {
            let valid = is_valid_cast(body, *op, from, ty);
            return valid
                .then_some(())
                .ok_or_else(|| format!("`{}` cannot turn {from} into {ty}", op.keyword()));
        }
        (Op::Select, [condition, left, right]) => (
            *condition.scalar() == Type::BOOL
                && condition.lanes().is_none_or(|lanes| ty.lanes() == Some(lanes))
                && (*left, *right) == (ty, ty),
            "needs an i1 and two values of one type",
        ),
        (Op::Phi | Op::Freeze, _) => (
            all(ty) && ty.is_first_class() && *ty != Type::Token,
            "needs values of one ordinary type",
        ),
        (Op::Gep(source), [base, indices @ ..]) => (
            base.scalar().is_pointer()
                && base.scalar() == ty.scalar()
                && indices.iter().all(|index| is_int(index))
                && types
                    .iter()
                    .all(|operand| operand.lanes().is_none() || operand.lanes() == ty.lanes())
                && (indices.is_empty() || indices_fit(body, &source.ty(), &data.operands[2..])),
            "needs a pointer, and integer indices that fit its type",
        ),
        (Op::ExtractValue(path), [whole]) => {
            (member(whole, path) == Some(ty), "needs indices inside its operand")
        }
        (Op::InsertValue(path), [whole, part]) => (
            *whole == ty && member(whole, path) == Some(part),
            "needs a value of the member's type",
        ),
        (Op::ExtractElement, [vector, index]) => (
            vector.lanes().is_some() && vector.scalar() == ty && index.int_width().is_some(),
            "needs a vector and an integer",
        ),
        (Op::InsertElement, [vector, element, index]) => (
            *vector == ty
                && ty.lanes().is_some()
                && ty.scalar() == *element
                && index.int_width().is_some(),
            "needs a vector, a value of its element type and an integer",
        ),
        (Op::ShuffleVector, [left, right, mask]) => (
            left == right
                && left.lanes().is_some()
                && mask.lanes().is_some()
                && *mask.scalar() == Type::Int(32)
                && body[data.operands[2]].is_constant(),
            "needs two vectors of one type and a constant vector of i32",
        ),
        (Op::Alloca(stored), count) => (
            stored.ty().is_sized() && count.iter().all(|count| count.int_width().is_some()),
            "needs a type with a size, and an integer count",
        ),
        (Op::Load, [address]) => {
            (address.is_pointer() && ty.is_sized(), "needs a pointer, and a type with a size")
        }
        (Op::Store, [value, address]) | (Op::Atomic(_), [address, value]) => {
            (address.is_pointer() && value.is_sized(), "needs a pointer, and a value with a size")
        }
        (Op::CompareExchange, [address, old, new]) => {
            (address.is_pointer() && old == new, "needs a pointer and two values of one type")
        }
        (Op::VaArg | Op::IndirectBranch, [address]) => (address.is_pointer(), "needs a pointer"),
        (Op::Call(call) | Op::Invoke(call) | Op::CallBranch(call), [callee, rest @ ..]) => (
            callee.is_pointer()
                && call.intrinsic.is_none_or(|intrinsic| {
                    fits_intrinsic(intrinsic, ty, &rest[..call.arguments.len()])
                }),
            "needs a function, and arguments that fit it",
        ),
        (Op::Branch, [condition]) => (**condition == Type::BOOL, "needs an i1 as its condition"),
        (Op::Switch, [tested, ..]) => {
            let mut seen = FxHashSet::default();
            let mut new = |case: ValueId| {
                matches!(body[case].op, Op::Int(_) | Op::WideInt) && seen.insert(case)
            };
            (
                tested.int_width().is_some()
                    && all(tested)
                    && data.operands[1..].iter().all(|&case| new(case)),
                "needs an integer, and distinct constants of its type as cases",
            )
        }
        (Op::Return, _) => {
            let (found, result) =
                (types.first().copied().unwrap_or(&Type::Void), &body.header().result);
            return (found == result)
                .then_some(())
                .ok_or_else(|| format!("the function returns {result}, not {found}"));
        }
        (
            Op::Cast(_) | Op::Select | Op::Load | Op::Store | Op::Atomic(_) | Op::CompareExchange,
            _,
        )
        | (Op::ExtractValue(_) | Op::InsertValue(_) | Op::Gep(_), _)
        | (Op::ExtractElement | Op::InsertElement | Op::ShuffleVector, _) => {
            (false, "has the wrong number of operands")
        }
        _ => return Ok(()),
    };
    if holds { Ok(()) } else { Err(format!("this instruction {rule}")) }
}

fn member<'t>(whole: &'t Type, path: &[u32]) -> Option<&'t Type> {
    path.iter().try_fold(whole, |ty, &index| ty.member(index.into())).filter(|_| !path.is_empty())
}

fn indices_fit(body: &Body, source: &Type, indices: &[ValueId]) -> bool {
    let inside = indices.iter().try_fold(source, |ty, &index| match ty.shape()? {
        Shape::Array { element, .. } | Shape::Vector { element, .. } => Some(element),
        _ => {
            let lane = body[index]
                .operands
                .first()
                .filter(|_| matches!(body[index].op, Op::Splat | Op::Aggregate));
            match body[*lane.unwrap_or(&index)].op {
                Op::Int(field) => ty.member(field as u64),
                Op::Null => ty.member(0),
                _ => None,
            }
        }
    });
    source.is_sized() && inside.is_some()
}

fn is_valid_cast(body: &Body, op: CastOp, from: &Type, to: &Type) -> bool {
    use Type::{Float, Int, Pointer};
    let fits = match (op, from.scalar(), to.scalar()) {
        (CastOp::Bitcast, Pointer(from_space), Pointer(to_space)) => {
            let length = |ty: &Type| ty.lanes().unwrap_or((1, false));
            return from_space == to_space && length(from) == length(to);
        }
        (CastOp::Bitcast, Pointer(_), _) | (CastOp::Bitcast, _, Pointer(_)) => false,
        (CastOp::Bitcast, ..) => {
            let opaque = |ty: &Type| ty.shape() == Some(&Shape::Opaque);
            let bits = |ty| body.target().bits(ty);
            return opaque(from) || opaque(to) || bits(from).is_some() && bits(from) == bits(to);
        }
        (CastOp::Trunc, Int(from), Int(to)) => from > to,
        (CastOp::ZExt | CastOp::SExt, Int(from), Int(to)) => from < to,
        (CastOp::FloatTrunc, Float(from), Float(to)) => from.bits() > to.bits(),
        (CastOp::FloatExt, Float(from), Float(to)) => from.bits() < to.bits(),
        (CastOp::FloatToSigned | CastOp::FloatToUnsigned, Float(_), Int(_))
        | (CastOp::SignedToFloat | CastOp::UnsignedToFloat, Int(_), Float(_))
        | (CastOp::PointerToInt | CastOp::PointerToAddress, Pointer(_), Int(_))
        | (CastOp::IntToPointer, Int(_), Pointer(_)) => true,
        (CastOp::AddressSpace, Pointer(from), Pointer(to)) => from != to,
        _ => false,
    };
    fits && from.lanes() == to.lanes()
}

/// Whether a call has the shape that the analyses assume of this intrinsic.
fn fits_intrinsic(intrinsic: Intrinsic, result: &Type, arguments: &[&Type]) -> bool {
    use Intrinsic::*;
    let same = |count: usize| {
        is_int(result) && arguments.len() == count && arguments.iter().all(|&ty| ty == result)
    };
    match (intrinsic, arguments) {
        (Abs | LeadingZeros | TrailingZeros, [value, flag]) => {
            is_int(result) && *value == result && **flag == Type::BOOL
        }
        (CountOnes | ByteSwap | BitReverse, _) => same(1),
        (SMax | SMin | UMax | UMin | Expect | DecrementLoopCounter, _) => same(2),
        (UAddSaturate | SAddSaturate | USubSaturate | SSubSaturate, _) => same(2),
        (FunnelLeft | FunnelRight, _) => same(3),
        (Assume | Guard, [condition, ..]) => **condition == Type::BOOL,
        (LifetimeStart | LifetimeEnd, [.., object]) => object.is_pointer(),
        (MemoryCopy | MemoryMove, [to, from, length, _, ..]) => {
            to.is_pointer() && from.is_pointer() && is_int(length)
        }
        (MemorySet, [to, byte, length, _, ..]) => to.is_pointer() && is_int(byte) && is_int(length),
        (ScopeDeclaration, []) => true,
        (VectorScale, []) => is_int(result),
        (_, [left, right]) if intrinsic.checked_operation().is_some() => {
            let flag = result.member(1).map(Type::scalar);
            is_int(left)
                && left == right
                && result.member(0) == Some(left)
                && flag == Some(&Type::BOOL)
        }
        _ => false,
    }
}
