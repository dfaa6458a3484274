//! The rules of poison and undefined behaviour, for all analyses and passes.
//!
//! An instruction *propagates* poison if a poison operand makes its result poison, and *creates*
//! poison if its result may be poison although no operand is.

use crate::{
    AttributeFlags, Attributes, BinaryOp, CastOp, Effects, Flags, FunctionFlags, Intrinsic, Op,
    Type, Value, ValueId, Values,
};

/// How far back the operands of a value are searched for a source of poison.
const MAX_DEPTH: u32 = 4;

impl<'a> Value<'a> {
    /// Whether this is never poison and has no undef bits, by what it is and not by its operands.
    #[inline]
    pub fn is_well_defined(&self) -> bool {
        use Op::*;
        matches!(self.op, Int | WideInt | Float | WideFloat | Null | Global | Freeze | Alloca)
            || self.has(AttributeFlags::NOUNDEF)
    }

    /// The operands whose poison makes the result poison. For a vector this holds lane by lane.
    #[inline]
    pub fn poison_propagating_operands(&self) -> &'a [ValueId] {
        match self.op {
            Op::Binary(_) | Op::Cast(_) | Op::Compare(_) | Op::Gep => self.operands,
            Op::FloatBinary(_) | Op::FloatNegate | Op::FloatCompare(_) => self.operands,
            Op::Intrinsic(intrinsic) if intrinsic.is_arithmetic() => self.arguments(),
            Op::Select => &self.operands[..1],
            // The result of checked arithmetic is poison as a whole or not at all.
            Op::ExtractValue if self.values().resolved(self.operands[0]).is_arithmetic_call() => {
                self.operands
            }
            _ => &[],
        }
    }

    /// The operands that decide a branch, or divide. Behaviour is undefined if one is poison, so
    /// none is once the instruction has run. A nest's guard stands for a branch that has.
    #[inline]
    pub fn poison_trapping_operands(&self) -> &'a [ValueId] {
        match self.op {
            Op::Branch | Op::Switch => &self.operands[..1],
            Op::Guard(_) => self.operands,
            Op::Binary(op) if op.is_division() => &self.operands[1..],
            _ => &[],
        }
    }

    /// Whether it calls an intrinsic that is integer arithmetic, and does nothing else.
    #[inline]
    pub fn is_arithmetic_call(&self) -> bool {
        self.op.intrinsic().is_some_and(Intrinsic::is_arithmetic) && self.is_pure()
    }

    /// Whether it may create poison or undef bits, even once it has lost its flags.
    pub fn creates_poison_without_flags(&self) -> bool {
        let values = self.values();
        let is_set = |position: usize| values.resolved(self.operands[position]).int() != Some(0);
        match self.op {
            _ if self.has_poison_attributes() => true,
            Op::Binary(op) if op.is_shift() => {
                let amount = values.as_int_or_splat(self.operands[1]);
                amount.is_none_or(|amount| amount.unsigned() >= amount.width().into())
            }
            Op::Cast(op) => matches!(op, CastOp::FloatToSigned | CastOp::FloatToUnsigned),
            // Their second argument asks for poison at the least value, or at zero.
            Op::Intrinsic(Intrinsic::Abs | Intrinsic::LeadingZeros | Intrinsic::TrailingZeros) => {
                is_set(1)
            }
            Op::Intrinsic(_) => !self.is_arithmetic_call(),
            Op::Binary(_) | Op::Compare(_) | Op::Select | Op::Gep | Op::Freeze | Op::Phi => false,
            Op::FloatBinary(_) | Op::FloatNegate | Op::FloatCompare(_) => false,
            Op::ExtractValue | Op::InsertValue | Op::Aggregate | Op::Splat => false,
            _ => !self.is_well_defined(),
        }
    }

    /// Whether it may create poison or undef bits.
    pub fn creates_poison(&self) -> bool {
        self.flags.intersects(Flags::POISON_GENERATING) || self.creates_poison_without_flags()
    }

    /// Whether a call's result depends only on its operands and on memory, which it leaves as it
    /// is. Two such calls with nothing written between them can be merged.
    pub fn is_plain_function(&self) -> bool {
        let allowed = Effects::READS_ARGUMENTS | Effects::READS_OTHER | Effects::MAY_TRAP;
        let effects = self.effects();
        // What reads only state that no pointer reaches cannot be told from what changes that.
        let reads_hidden_state = effects & Effects::READS == Effects::READS_INACCESSIBLE;
        if !matches!(self.op, Op::Call | Op::Intrinsic(_))
            || !(allowed | Effects::READS_INACCESSIBLE).contains(effects)
            || reads_hidden_state
            || self.call_has(FunctionFlags::STRICT_FP | FunctionFlags::NO_MERGE)
            || matches!(self.ty, Type::Void | Type::Token)
            // Each call of an allocator gives another object.
            || self.has(AttributeFlags::NOALIAS)
            || self.is_must_tail()
            // Even a call that reads no memory may depend on the thread.
            || self.values().has_attribute(FunctionFlags::COROUTINE) && !self.is_pure()
        {
            return false;
        }
        let is_special =
            |attributes: &Attributes| attributes.by_value().is_some() || attributes.is_pinned();
        let mut arguments = self.arguments().iter().enumerate();
        arguments.all(|(position, &argument)| {
            *self.values().ty(argument) != Type::Metadata
                && !self.argument_attributes(position).any(is_special)
        })
    }

    /// Whether running the instruction can do nothing but give a result, whatever its operands
    /// are. One that is moved must still go through [`Editor::make_speculative`](crate::Editor).
    pub fn is_speculatable(&self) -> bool {
        match self.op {
            Op::Binary(op) if op.is_division() => {
                let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
                let divisor = self.values().as_int_or_splat(self.operands[1]);
                divisor.is_some_and(|by| !(by.is_zero() || is_signed && by.is_all_ones()))
            }
            Op::Freeze => true,
            _ if self.is_pure() => true,
            _ => self.effects().is_empty() && self.is_plain_function(),
        }
    }
}

impl Values {
    /// Whether `value` is never poison and has no undef bits, as a few steps back through its
    /// operands show.
    pub fn is_never_poison(&self, value: ValueId) -> bool {
        self.is_never_poison_within(value, MAX_DEPTH)
    }

    fn is_never_poison_within(&self, value: ValueId, depth: u32) -> bool {
        let data = self.resolved(value);
        if data.is_well_defined() {
            return true;
        }
        depth > 0
            && data.operands.len() <= 4
            && !data.creates_poison()
            && data.operands.iter().all(|&operand| self.is_never_poison_within(operand, depth - 1))
    }
}
