//! Chooses what a nest sees of its function: its parameters and its prelude.
//!
//! Everything is added in the order in which the loop first needs it, so the nest's key does not
//! depend on where things stand in the function.

use chrec_analysis::Operand;
use chrec_ir::{Instruction, Op, Origin, Position, Type, ValueId};

use super::cut::Cutter;
use super::summary::summary;
use super::surroundings::{Condition, Finding};

/// How many instructions a prelude may have.
pub(super) const MAX_INSTRUCTIONS: u32 = 256;
/// How many of those are kept from values that the loop does not use, so that the guards have room.
const RESERVED_INSTRUCTIONS: u32 = 16;
/// How long a chain of them may be.
const MAX_DEPTH: u32 = 12;
const MAX_GUARDS: usize = 32;
/// How many dominating conditions and costly values are looked at.
const MAX_FINDINGS: usize = 256;
/// How many instructions may lie between the nest's inputs and a guard or a value on the side.
const MAX_SIDE_DEPTH: u32 = 3;
/// How many blocks and instructions before the loop are searched for cheap values to reuse.
const NEAR_BLOCKS: usize = 2;
const NEAR_INSTRUCTIONS: usize = 16;

impl Cutter<'_> {
    /// The nest's value for one of the function's.
    #[inline]
    pub(super) fn input(&mut self, value: ValueId) -> ValueId {
        self.import(value, MAX_DEPTH)
    }

    fn import(&mut self, value: ValueId, depth: u32) -> ValueId {
        if self.cloner.mapped(value).is_some() || self.flow.body.get(value).is_constant() {
            return self.cloner.import(&mut self.editor, value);
        }
        if self.is_transparent(value) && depth > 0 && self.room > 0 {
            self.room -= 1;
            for &operand in self.flow.body.get(value).operands {
                self.import(operand, depth - 1);
            }
            let end = Position::End(self.editor.entry());
            return self.cloner.copy(&mut self.editor, value, end, Origin::kept(value));
        }
        let parameter = summary(self.flow, self.aliasing, value, self.above);
        let inside = self.editor.add_parameter(parameter, Origin::kept(value));
        self.cloner.map_value(value, inside);
        inside
    }

    /// Whether the analyses can learn anything from how `value` is computed.
    fn is_transparent(&self, value: ValueId) -> bool {
        let body = &self.flow.body;
        let data = body.get(value);
        let is_scalar = |ty: &Type| matches!(ty, Type::Int(_) | Type::Pointer(_));
        let is_call = |value: ValueId| body.get(value).is_arithmetic_call();
        match data.op {
            // An earlier loop's exit test can name its values, but those belong to that nest.
            _ if !data.is_pure() || self.flow.loop_of(value).is_some() => false,
            Op::ExtractValue => is_call(data.operands[0]),
            _ => {
                (is_scalar(data.ty) || is_call(value))
                    && data.operands.iter().all(|&operand| is_scalar(body.ty(operand)))
            }
        }
    }

    /// Whether `value` is made of constants and what the nest has already.
    fn is_within_reach(&self, value: ValueId, depth: u32) -> bool {
        let data = self.flow.body.get(value);
        if self.cloner.mapped(value).is_some() || data.is_constant() {
            return true;
        }
        depth > 0
            && self.is_transparent(value)
            && data.operands.iter().all(|&operand| self.is_within_reach(operand, depth - 1))
    }

    /// Adds the values that an expansion might reuse, and then the guards.
    pub(super) fn add_surroundings(&mut self) {
        let (flow, body, above) = (self.flow, &*self.flow.body, self.above);
        let outside = flow
            .dominators
            .ancestors(above)
            .take_while(|&block| flow.loops.innermost(block).is_none());
        let near = outside.take(NEAR_BLOCKS).flat_map(|block| body.instructions(block).rev());
        for value in near.take(NEAR_INSTRUCTIONS) {
            if body.ty(value).int_width().is_some_and(|width| width > 1) {
                self.add_side_value(value);
            }
        }
        let mut guards = Vec::new();
        for finding in self.surroundings.at(above).take(MAX_FINDINGS) {
            match finding {
                Finding::Costly(value) => self.add_side_value(value),
                Finding::Condition(condition) => {
                    if guards.len() < MAX_GUARDS
                        && let Some(guard) = self.guard(condition)
                        && !guards.contains(&guard)
                    {
                        guards.push(guard);
                    }
                }
            }
        }
        let end = Position::End(self.editor.entry());
        for guard in guards {
            self.editor.insert(end, guard, Origin::fresh("guard"));
        }
    }

    /// Adds a value that the loop does not use, if that needs no further parameter.
    fn add_side_value(&mut self, value: ValueId) {
        if self.room > RESERVED_INSTRUCTIONS && self.is_within_reach(value, MAX_SIDE_DEPTH) {
            self.input(value);
        }
    }

    /// The instruction that states a condition, if that needs no further parameter.
    fn guard(&mut self, condition: Condition) -> Option<Instruction> {
        if !condition.values().all(|value| self.is_within_reach(value, MAX_SIDE_DEPTH)) {
            return None;
        }
        let right = match condition.right {
            Operand::Value(right) => self.input(right),
            Operand::Bool(truth) => self.editor.bool(truth),
        };
        let left = self.input(condition.left);
        Some(Instruction::new(Op::Guard(condition.predicate), Type::Void, &[left, right]))
    }
}
