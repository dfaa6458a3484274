//! The instructions for each function of an expression. None traps or makes poison.

use chrec_ir::{BinaryOp, CastOp, FunctionFlags, Int, Predicate};

use super::{InsertPoint, Planned, Planner};
use crate::expand::{Step, StepId, TooCostly};
use crate::{Expr, Function};

impl<'db> Planner<'_, 'db> {
    pub(super) fn function(
        &mut self,
        function: Function,
        operands: &[Expr<'db>],
        width: u32,
        place: InsertPoint,
    ) -> Planned {
        let analysis = self.analysis;
        if function == Function::Power {
            let bits = analysis
                .as_constant(operands[0])
                .and_then(Int::exact_log2)
                .ok_or(TooCostly::NoInstructions)?;
            let one = self.constant(width, 1);
            return self.shift(BinaryOp::Shl, one, operands[1], bits, width, place);
        }
        let first = self.integer(operands[0], place)?;
        let source_width = analysis.width(operands[0]);
        Ok(match function {
            Function::Truncate => self.resize(first, source_width, width, CastOp::ZExt),
            Function::Extend { signed } => {
                self.resize(first, source_width, width, CastOp::extension(signed))
            }
            Function::Product => {
                let mut product = first;
                for &next in &operands[1..] {
                    let next = self.integer(next, place)?;
                    product = self.push(Step::Binary(BinaryOp::Mul, product, next));
                }
                product
            }
            Function::Extreme { signed, greatest } => {
                let less = Predicate::less(signed, true);
                let beats = if greatest { less.swapped() } else { less };
                let mut best = first;
                for &next in &operands[1..] {
                    let next = self.integer(next, place)?;
                    best = self.choose(beats, [next, best, next, best]);
                }
                best
            }
            Function::Divide | Function::Remainder => {
                self.division(function, first, operands[1], place)?
            }
            Function::ShiftRight => {
                self.shift(BinaryOp::LShr, first, operands[1], 1, width, place)?
            }
            Function::BitLength if width <= 64 => {
                let wide = self.resize(first, width, 64, CastOp::ZExt);
                let all = self.constant(64, 64);
                let zeros = self.push(Step::LeadingZeros(wide));
                let length = self.push(Step::Binary(BinaryOp::Sub, all, zeros));
                self.resize(length, 64, width, CastOp::ZExt)
            }
            Function::SquareRoot
                if width <= 64
                    && !analysis.body().has_attribute(FunctionFlags::NO_NEW_FLOATS)
                    && analysis.range(operands[0]).unsigned.1.unsigned() >> 52 == 0 =>
            {
                let wide = self.resize(first, width, 64, CastOp::ZExt);
                let root = self.push(Step::SquareRoot(wide));
                let square = self.push(Step::Binary(BinaryOp::Mul, root, root));
                let above = self.binary(BinaryOp::Add, root, Int::one(64));
                let rounded = self.choose(Predicate::Ult, [square, wide, above, root]);
                self.resize(rounded, 64, width, CastOp::ZExt)
            }
            Function::BitLength | Function::SquareRoot | Function::Power => {
                return Err(TooCostly::NoInstructions);
            }
        })
    }

    /// Shifts by `amount * scale`, and gives zero where the instruction would give poison.
    fn shift(
        &mut self,
        op: BinaryOp,
        value: StepId,
        amount: Expr<'db>,
        scale: u32,
        width: u32,
        place: InsertPoint,
    ) -> Planned {
        let amount_width = self.analysis.width(amount);
        let amount = self.integer(amount, place)?;
        let wide = amount_width.max(width).max(8);
        let amount = self.resize(amount, amount_width, wide, CastOp::ZExt);
        let narrow = self.resize(amount, wide, width, CastOp::ZExt);
        let bits = self.scaled(narrow, Int::new(width, scale.into()));
        let shifted = self.push(Step::Binary(op, value, bits));
        let limit = self.constant(wide, width.div_ceil(scale.max(1)).into());
        let zero = self.constant(width, 0);
        Ok(self.choose(Predicate::Ult, [amount, limit, shifted, zero]))
    }

    /// A division that cannot trap, wherever it is put and whatever the divisor is.
    fn division(
        &mut self,
        function: Function,
        dividend: StepId,
        divisor: Expr<'db>,
        place: InsertPoint,
    ) -> Planned {
        let analysis = self.analysis;
        let width = analysis.width(divisor);
        let op = if function == Function::Divide { BinaryOp::UDiv } else { BinaryOp::URem };
        if let Some(by) = analysis.as_constant(divisor) {
            if let (Some(bits), BinaryOp::UDiv) = (by.exact_log2(), op) {
                return Ok(self.binary(BinaryOp::LShr, dividend, Int::new(width, bits.into())));
            }
            self.divides = true;
            return Ok(self.binary(op, dividend, by));
        }
        self.divides = true;
        let raw = self.integer(divisor, place)?;
        // Dividing by poison is undefined, and undef may pass the test for zero and still be zero.
        let by = self.push(Step::Freeze(raw));
        let zero = self.constant(width, 0);
        let one = self.constant(width, 1);
        let safe = self.choose(Predicate::Eq, [by, zero, one, by]);
        let result = self.push(Step::Binary(op, dividend, safe));
        Ok(if op == BinaryOp::URem {
            self.choose(Predicate::Eq, [by, zero, dividend, result])
        } else {
            result
        })
    }
}
