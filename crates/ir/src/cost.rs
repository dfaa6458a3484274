//! What instructions cost, for every pass that weighs code.

use crate::{CastOp, Effects, Op, Value};

impl Value<'_> {
    /// About how many machine instructions it becomes. Zero if it is folded into its users, or is
    /// only a hint.
    pub fn size(&self) -> u32 {
        use CastOp::{Bitcast, IntToPointer, PointerToInt, Trunc};
        let is_constant = |&index: &_| self.values().resolved(index).is_constant();
        match self.op {
            Op::Phi | Op::Jump | Op::Freeze | Op::ExtractValue => 0,
            Op::Cast(Trunc | Bitcast | PointerToInt | IntToPointer) => 0,
            Op::Gep if self.operands[1..].iter().all(is_constant) => 0,
            op if op.is_marker() => 0,
            // A switch tests for each case.
            _ => self.targets.len().saturating_sub(1).max(1) as u32,
        }
    }

    /// Whether it may run where it did not, and takes about one cycle.
    pub fn is_cheap(&self) -> bool {
        match self.op {
            Op::Binary(op) => !op.is_division(),
            Op::FloatBinary(_) => false,
            Op::Freeze => true,
            Op::Intrinsic(_) => self.is_arithmetic_call(),
            _ => self.is_pure(),
        }
    }

    /// Whether it is a call that the machine really makes, as against an instruction in disguise.
    pub fn is_real_call(&self) -> bool {
        self.op.is_call()
            && !self.op.is_marker()
            && self.effects().intersects(Effects::MEMORY | Effects::MAY_STOP)
    }
}
