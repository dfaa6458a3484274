//! The instructions for each function of an expression. None traps or makes poison.

use chrec_ir::{BinaryOp, FunctionFlags, Int, Predicate};

use super::{Place, Planned, Planner};
use crate::expand::{Step, StepId, TooCostly};
use crate::{Expr, Function};

impl<'db> Planner<'_, 'db> {
    pub(super) fn function(
        &mut self,
        function: Function,
        operands: &[Expr<'db>],
        width: u32,
        place: Place,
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
        let (first, source_width) =
            (self.integer(operands[0], place)?, analysis.width(operands[0]));
        Ok(match function {
            Function::Truncate => self.resize(first, source_width, width, false),
            Function::Extend { signed } => self.resize(first, source_width, width, signed),
            Function::Product | Function::Extreme { .. } => {
                operands[1..].iter().try_fold(first, |all, &next| {
                    let next = self.integer(next, place)?;
                    let Function::Extreme { signed, greatest } = function else {
                        return Ok(self.push(Step::Binary(BinaryOp::Mul, all, next)));
                    };
                    let less = Predicate::less(signed, true);
                    Ok(self.choose(
                        if greatest { less.swapped() } else { less },
                        [next, all, next, all],
                    ))
                })?
            }
            Function::Divide | Function::Remainder => {
                self.division(function, first, operands[1], place)?
            }
            Function::ShiftRight => {
                self.shift(BinaryOp::LShr, first, operands[1], 1, width, place)?
            }
            Function::BitLength if width <= 64 => {
                let wide = self.resize(first, width, 64, false);
                let (all, zeros) = (self.constant(64, 64), self.push(Step::LeadingZeros(wide)));
                let length = self.push(Step::Binary(BinaryOp::Sub, all, zeros));
                self.resize(length, 64, width, false)
            }
            Function::SquareRoot
                if width <= 64
                    && !analysis.body().has_attribute(FunctionFlags::NO_NEW_FLOATS)
                    && analysis.range(operands[0]).unsigned.1.unsigned() >> 52 == 0 =>
            {
                let wide = self.resize(first, width, 64, false);
                let root = self.push(Step::SquareRoot(wide));
                let (square, above) = (
                    self.push(Step::Binary(BinaryOp::Mul, root, root)),
                    self.binary(BinaryOp::Add, root, Int::one(64)),
                );
                let rounded = self.choose(Predicate::Ult, [square, wide, above, root]);
                self.resize(rounded, 64, width, false)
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
        place: Place,
    ) -> Planned {
        let (amount_width, amount) = (self.analysis.width(amount), self.integer(amount, place)?);
        let wide = amount_width.max(width).max(8);
        let amount = self.resize(amount, amount_width, wide, false);
        let narrow = self.resize(amount, wide, width, false);
        let bits = self.scaled(narrow, Int::new(width, scale.into()));
        let (shifted, limit, zero) = (
            self.push(Step::Binary(op, value, bits)),
            self.constant(wide, width.div_ceil(scale.max(1)).into()),
            self.constant(width, 0),
        );
        Ok(self.choose(Predicate::Ult, [amount, limit, shifted, zero]))
    }

    /// A division that cannot trap, wherever it is put and whatever the divisor is.
    fn division(
        &mut self,
        function: Function,
        dividend: StepId,
        divisor: Expr<'db>,
        place: Place,
    ) -> Planned {
        let (analysis, width) = (self.analysis, self.analysis.width(divisor));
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
        let (by, zero, one) =
            (self.push(Step::Freeze(raw)), self.constant(width, 0), self.constant(width, 1));
        let safe = self.choose(Predicate::Eq, [by, zero, one, by]);
        let result = self.push(Step::Binary(op, dividend, safe));
        Ok(if op == BinaryOp::URem {
            self.choose(Predicate::Eq, [by, zero, dividend, result])
        } else {
            result
        })
    }
}
