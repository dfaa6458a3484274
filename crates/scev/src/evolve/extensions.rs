//! Extends a value, using the flags of the instructions that compute it.
//!
//! This is where `nsw` enters an expression. If `add nsw a, b` is not poison, its sign extension
//! is the sum of those of `a` and `b`; if it is poison, nothing is claimed. So the flag of one
//! instruction never reaches another that computes the same sum.

use chrec_ir::{BinaryOp, CastOp, Flags, Int, Op, ValueId};
use salsa::Database;

use crate::analysis::{Scope, with_stack};
use crate::{Analysis, Expr, Kind};

#[salsa::tracked(returns(copy))]
fn extended_value<'db>(
    db: &'db dyn Database,
    scope: Scope<'db>,
    value: ValueId,
    width: u32,
    signed: bool,
) -> Expr<'db> {
    let analysis = Analysis::of(db, scope);
    let expr = analysis.evolution(value).expr;
    let has_recurrence = analysis.node(expr).has_recurrence;
    let hides_recurrence =
        |wide| has_recurrence && !matches!(analysis.kind(wide), Kind::Recurrence(..));
    let by_flags = |signed| {
        analysis.extend_by_flags(value, width, signed).filter(|&wide| !analysis.is_too_large(wide))
    };
    with_stack(|| {
        let flagged = by_flags(signed);
        if let Some(wide) = flagged
            && !hides_recurrence(wide)
        {
            return wide;
        }
        let plain = analysis.resize(expr, width, signed);
        if has_recurrence && !hides_recurrence(plain) {
            return plain;
        }
        if let Some(wide) = flagged {
            return wide;
        }
        // Both extensions of a value that is not negative are the same, so either flag will do.
        if has_recurrence
            && let Some(wide) = by_flags(!signed)
            && analysis.value_range(value).is_non_negative()
        {
            return wide;
        }
        plain
    })
}

impl<'db> Analysis<'db> {
    /// What `value` is in another width, unless it is poison.
    pub fn resize_value(self, value: ValueId, width: u32, signed: bool) -> Expr<'db> {
        let expr = self.evolution(value).expr;
        if width <= self.width(expr)
            || matches!(self.kind(expr), Kind::Constant(_) | Kind::Unknown(_))
        {
            return self.resize(expr, width, signed);
        }
        let here = self.within(self.flow.loop_of(value).or(self.scope.within));
        extended_value(self.db, here.scope, value, width, signed)
    }

    fn extend_by_flags(self, value: ValueId, width: u32, signed: bool) -> Option<Expr<'db>> {
        let data = self.body().get(value);
        let evolution = self.evolution(value);
        let operand = |position: usize| self.resize_value(data.operands[position], width, signed);
        let flagged = data.flags.intersects(Flags::no_wrap(signed) | Flags::DISJOINT);
        // Taking an invariant product or sum apart would only hide it from its guards and from
        // reuse. The prover, which asks for the greatest width, wants all the parts.
        let has_offset =
            || data.operands.iter().any(|&operand| self.body().as_int(operand).is_some());
        let worthwhile = self.node(evolution.expr).has_recurrence || width == Int::MAX_WIDTH;
        Some(match data.op {
            Op::Binary(BinaryOp::Add | BinaryOp::Or) if flagged && (worthwhile || has_offset()) => {
                self.add(operand(0), operand(1))
            }
            Op::Binary(BinaryOp::Sub) if flagged && worthwhile => {
                self.subtract(operand(0), operand(1))
            }
            Op::Binary(BinaryOp::Mul) if flagged && worthwhile => {
                self.multiply(operand(0), operand(1))
            }
            Op::Binary(BinaryOp::Shl) if flagged && worthwhile => {
                let bits = self.body().as_int(data.operands[1])?.unsigned();
                self.scale(operand(0), Int::new(width, 1_u128.checked_shl(bits.try_into().ok()?)?))
            }
            Op::Cast(CastOp::Trunc) => {
                let source = data.operands[0];
                if self.width_of(self.body().ty(source)) == Some(Int::MAX_WIDTH) {
                    return None;
                }
                // Extending undoes a truncation that has lost nothing.
                let is_lossless =
                    flagged || self.value_range(source).fits(self.width(evolution.expr), signed);
                if !is_lossless {
                    return None;
                }
                operand(0)
            }
            Op::Cast(CastOp::SExt) if signed => operand(0),
            Op::Cast(CastOp::ZExt) => self.resize_value(data.operands[0], width, false),
            Op::Phi => {
                let id = self.flow.loops.with_header(data.block?)?;
                let (_, step) = self.as_affine(evolution.expr, id)?;
                let step_signed = evolution.no_wrap.step_reading(signed)?;
                let start = self.resize_value(self.start_and_next(value, id)?.0, width, signed);
                self.recurrence(id, &[start, self.resize(step, width, step_signed)])
            }
            _ => return None,
        })
    }
}
