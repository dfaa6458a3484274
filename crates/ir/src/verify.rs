//! Checks that a body is well formed: its types, its phis and the dominance of its definitions.

mod calls;
mod types;

use crate::{BlockId, Body, DominatorTree, Id, Op, ValueId};
pub use types::check_types;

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

impl Violation {
    /// The instruction at fault.
    pub fn instruction(&self) -> ValueId {
        let (Place::Instruction(at) | Place::Operand(at, _) | Place::Target(at, _)) = self.place;
        at
    }

    /// The message for a body that has no text, with ids in place of names.
    pub fn describe(&self, body: &Body) -> String {
        let subject = match self.place {
            Place::Instruction(_) => String::new(),
            Place::Operand(_, value) => format!("value {} ({:?}) ", value.index(), body.op(value)),
            Place::Target(_, block) => format!("block {} ", block.index()),
        };
        let at = self.instruction();
        format!("at value {} ({:?}), {subject}{}", at.index(), body.op(at), self.message)
    }
}

/// Every rule that `body` breaks.
pub fn verify(body: &Body, dominators: &DominatorTree) -> Vec<Violation> {
    let mut verifier = Verifier { body, dominators, violations: Vec::new() };
    for block in body.blocks() {
        verifier.block(block);
    }
    let mut exceptions = body.exception_types();
    if let Some((_, first)) = exceptions.next()
        && let Some((other, _)) = exceptions.find(|(_, ty)| *ty != first)
    {
        let message = "every `landingpad` and `resume` of a function must have the same type";
        verifier.report(Place::Instruction(other), message);
    }
    for (value, data) in body.values() {
        if let Err(message) = check_types(body, data) {
            // A constant has no place of its own, so its first user, or the function, stands in.
            let user =
                || body.all_instructions().find(|&user| body.get(user).operands.contains(&value));
            let at =
                data.block.map(|_| value).or_else(user).unwrap_or(body.terminator(body.entry()));
            verifier.report(Place::Instruction(at), message);
        }
    }
    verifier.violations
}

struct Verifier<'a> {
    body: &'a Body,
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
            let data = body.get(value);
            let here = Place::Instruction(value);
            if data.op.is_terminator() != (value == last) {
                self.report(here, "a block must end with its only terminator");
            }
            if data.op.is_pad() && value != first {
                self.report(here, "an exception pad must come first in its block, after any phis");
            }
            if data.op.is_pad() && body.roots().personality.is_none() && !body.header().is_nest {
                self.report(here, "an exception pad needs a function with a `personality`");
            }
            if data.op.is_call()
                && let Err(message) = calls::check_call(body, value)
            {
                self.report(here, message);
            }
            if data.is_phi() {
                if value > first {
                    self.report(here, "phis must come first in their block");
                }
                self.phi(block, value);
                continue;
            }
            for &operand in data.operands {
                if !self.dominators.is_available(body, operand, value)
                    && self.dominators.is_reachable(block)
                {
                    let message = "is not defined on every path to this use";
                    self.report(Place::Operand(value, operand), message);
                }
            }
        }
        for (position, &target) in body.get(last).targets.iter().enumerate() {
            let pad = body.get(body.first_non_phi(target)).op.is_pad();
            let message = match (body.get(last).op, position) {
                _ if target == body.entry() => "is the entry block, which nothing may branch to",
                (Op::CatchSwitch | Op::FuncletReturn, _) => continue,
                (Op::Invoke, 1) if pad => continue,
                (Op::Invoke, 1) => "must start with an exception pad",
                _ if pad => "starts with an exception pad, so only unwinding may lead to it",
                _ => continue,
            };
            self.report(Place::Target(last, target), message);
        }
    }

    fn phi(&mut self, block: BlockId, phi: ValueId) {
        let body = self.body;
        let mut incoming: smallvec::SmallVec<[_; 8]> = body.get(phi).incoming().collect();
        incoming.sort_unstable();
        let predecessors = body.cfg().predecessors(block);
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
                && (body.get(end).targets[0] == block || !matches!(body.get(end).op, Op::Invoke));
            if !on_edge
                && !self.dominators.is_available(body, value, end)
                && self.dominators.is_reachable(from)
            {
                let message =
                    "is not defined on every path to the edge that this phi takes it from";
                self.report(Place::Operand(phi, value), message);
            }
        }
    }
}
