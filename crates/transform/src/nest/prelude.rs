//! Chooses what a nest sees of its function: its parameters and its prelude.
//!
//! Everything is added in the order in which the loop first needs it, so the nest's key does not
//! depend on where things stand in the function.

use chrec_analysis::Operand;
use chrec_ir::{Instruction, Op, Origin, Position, Type, ValueId};

use super::cut::Cutter;
use super::summary::summary;
use super::surroundings::{Condition, Finding};

/// How many instructions a prelude may have, and how long a chain of them.
pub(super) const MAX_INSTRUCTIONS: u32 = 256;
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
        self.cloner.mapped(value).is_some()
            || data.is_constant()
            || depth > 0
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
        let mut guards: Vec<(Op, [ValueId; 2])> = Vec::new();
        for finding in self.surroundings.at(above).take(MAX_FINDINGS) {
            match finding {
                Finding::Costly(value) => self.add_side_value(value),
                Finding::Condition(condition) if guards.len() < MAX_GUARDS => {
                    let guard = self.guard(condition).filter(|guard| !guards.contains(guard));
                    guards.extend(guard);
                }
                Finding::Condition(_) => {}
            }
        }
        for (op, operands) in guards {
            self.editor.insert(
                Position::End(self.editor.entry()),
                Instruction::new(op, Type::Void, &operands),
                Origin::fresh("guard"),
            );
        }
    }

    fn add_side_value(&mut self, value: ValueId) {
        if self.room > 16 && self.is_within_reach(value, MAX_SIDE_DEPTH) {
            self.input(value);
        }
    }

    fn guard(&mut self, condition: Condition) -> Option<(Op, [ValueId; 2])> {
        let reachable = |value| self.is_within_reach(value, MAX_SIDE_DEPTH);
        let right = match condition.right {
            _ if !reachable(condition.left) => return None,
            Operand::Value(right) if !reachable(right) => return None,
            Operand::Value(right) => self.input(right),
            Operand::Bool(truth) => self.editor.bool(truth),
        };
        Some((Op::Guard(condition.predicate), [self.input(condition.left), right]))
    }
}
